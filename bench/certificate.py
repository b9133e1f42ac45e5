"""Recomputes a fitted SVM's optimality gap and dual objective in double.

It reads only scikit-learn's public attributes and shares no code with margent, so it judges
margent and its peers alike. The tests use it too.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import pairwise_kernels


class Certificate(NamedTuple):
    #: The largest violation by a pair of samples, in the units of the decision value.
    gap: float
    #: As it is minimised. For NuSVC it is that of the problem in which each α is at most 1.
    objective: float
    #: How far the coefficients are from their bounds and sums, relative to their size.
    infeasibility: float


def dense(matrix: Any) -> Any:
    return matrix.toarray() if scipy.sparse.issparse(matrix) else np.asarray(matrix)


def kernel_values(model: Any, A: Any, B: Any) -> Any:
    if model.kernel == "rbf" and not scipy.sparse.issparse(A) and A.shape[1] <= 100:
        return np.exp(-model._gamma * cdist(A, B, "sqeuclidean"))  # This cannot cancel.
    settings = {"gamma": model._gamma, "degree": model.degree, "coef0": model.coef0}
    return pairwise_kernels(A, B, metric=model.kernel, filter_params=True, **settings)


def _kernel_sums(model: Any, X: Any, rows: Any, beta: Any) -> Any:
    support = rows[beta != 0]
    if len(support) == 0:
        return np.zeros(len(rows))
    if model.kernel == "precomputed":
        return X[np.ix_(rows, support)] @ beta[beta != 0]
    vectors = X[support]
    pieces = np.array_split(rows, 1 + len(rows) // 2000)
    return np.concatenate([kernel_values(model, X[p], vectors) @ beta[beta != 0] for p in pieces])


def _machines(model: Any, y: Any, weights: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Each machine's rows, their coefficients, and their targets."""
    coefficients = dense(model.dual_coef_)
    table = np.zeros((len(coefficients), len(weights)))
    table[:, model.support_] = coefficients
    if not hasattr(model, "classes_"):
        rows = np.flatnonzero(weights)
        yield rows, table[0, rows], None if y is None else y[rows]
        return
    labels = np.searchsorted(model.classes_, y)
    sign = 1 if len(model.classes_) == 2 else -1
    for first, second in combinations(np.unique(labels[weights > 0]), 2):
        rows = np.flatnonzero(np.isin(labels, (first, second)) & (weights > 0))
        is_second = labels[rows] == second
        beta = sign * np.where(is_second, table[first, rows], table[second - 1, rows])
        yield rows, beta, np.where(is_second, 1.0, -1.0)


def _gap(scores: Any, values: Any, lower: Any, upper: Any) -> float:
    slack = 1e-10 * np.minimum(upper - lower, np.abs(values).max(initial=0))
    highest = scores[values < upper - slack].max(initial=-np.inf)
    lowest = scores[values > lower + slack].min(initial=np.inf)
    return float(max(0, highest - lowest))


def _certify_machine(model: Any, sums: Any, beta: Any, targets: Any, weights: Any) -> Certificate:
    kind = type(model).__name__
    quadratic, length, total = beta @ sums / 2, np.abs(beta).sum(), 0.0
    if kind == "OneClassSVM":
        limits, total = weights, model.nu * weights.sum()
        gap, objective = _gap(-sums, beta, 0 * limits, limits), quadratic
    elif kind == "SVC":
        limits = model.C * weights
        ends = np.sort([0 * targets, targets * limits], axis=0)
        gap, objective = _gap(targets - sums, beta, *ends), quadratic - length
    elif kind == "NuSVC":
        c = length / (model.nu * weights.sum())
        limits = c * weights
        ends = np.sort([0 * targets, targets * limits], axis=0)
        gap = max(_gap(-sums[s], beta[s], *ends[:, s]) for s in (targets > 0, targets < 0))
        objective = quadratic / c**2
    else:
        limits, tube = model.C * weights, model.epsilon if kind == "SVR" else 0
        up = (targets - sums - tube, np.maximum(beta, 0), np.zeros_like(limits), limits)
        down = (targets - sums + tube, np.minimum(beta, 0), -limits, np.zeros_like(limits))
        # Where NuSVR uses all that nu allows, the tube's width frees one side from the other.
        apart = kind == "NuSVR" and length > model.nu * limits.sum() * (1 - 1e-9)
        gap = max(_gap(*up), _gap(*down)) if apart else _gap(*np.hstack([up, down]))
        objective = quadratic - targets @ beta + tube * length
    excess = max(abs(beta.sum() - total), (np.abs(beta) - limits).max())
    if kind == "NuSVR":
        excess = max(excess, length - model.nu * limits.sum())
    return Certificate(gap, objective, excess / max(length, 1e-300))


def certify(model: Any, X: Any, y: Any = None, sample_weight: Any = None) -> Certificate:
    """The worst gap and infeasibility of all the model's machines, and their summed objective."""
    X = X.astype(np.float64, copy=False)
    weights = np.ones(X.shape[0]) if sample_weight is None else np.asarray(sample_weight, float)
    if hasattr(model, "classes_"):
        weights = weights * model.class_weight_[np.searchsorted(model.classes_, y)]
    each = [
        _certify_machine(model, _kernel_sums(model, X, rows, beta), beta, targets, weights[rows])
        for rows, beta, targets in _machines(model, y, weights)
    ]
    gaps, objectives, infeasibilities = zip(*each, strict=True)
    return Certificate(max(gaps), sum(objectives), max(infeasibilities))
