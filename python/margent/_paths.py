"""Regularisation paths: the weights at each strength of the penalty."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from . import _native
from ._arrays import Floats, Samples, as_dense, as_samples
from ._linear_base import BaseLinear
from ._linear_parameters import choice
from ._linear_svm import LinearSVC
from ._model import Targets
from ._parameters import integer, number, threads_for
from ._softmax import LogisticRegression

#: The first alpha of a path on which no weight ever moves.
_LEAST_ALPHA = 1e-100


class RegularizationPath(NamedTuple):
    """`coefs[i]`, `intercepts[i]` and the fitted `estimators[i]` belong to `alphas[i]`."""

    alphas: Floats
    coefs: Floats
    intercepts: Floats
    estimators: list[Any]


def _problem(
    estimator: BaseLinear, X: Samples, y: Any, sample_weight: ArrayLike | None
) -> tuple[Samples, _native.Answers, _native.LinearOptions, Targets]:
    samples = as_samples(X, estimator)
    options = estimator._method(samples.shape[1])
    if not isinstance(options, _native.LinearOptions):
        raise ValueError(f"{type(estimator).__name__} has no regularisation path")
    targets = estimator._targets(y, options)
    return samples, estimator._answers(targets, sample_weight, samples.shape[0]), options, targets


def regularization_path(
    estimator: BaseLinear,
    X: Samples,
    y: Any,
    alphas: int | ArrayLike = 100,
    *,
    eps: float = 1e-3,
    sample_weight: ArrayLike | None = None,
) -> RegularizationPath:
    """Fits copies of the estimator for many alphas, each starting from the last.

    Parameters
    ----------
    estimator : Ridge, Lasso, ElasticNet, BestSubset, LinearSVC, LinearSVR or LogisticRegression
        For those that take `C`, alpha is 1 / C.
    alphas : int or array, default=100
        The strengths, or how many to take: from one that leaves no weight, down to `eps` times it.
    """
    strength = "C" if "C" in vars(estimator) else "alpha"
    if not isinstance(estimator, BaseLinear) or strength not in vars(estimator):
        raise ValueError(f"{type(estimator).__name__} has no regularisation path")
    template = clone(estimator).set_params(**{strength: 1.0})
    samples, answers, options, targets = _problem(template, X, y, sample_weight)
    threads = threads_for(template.n_jobs)
    if np.ndim(alphas) == 0:
        count = integer("alphas", alphas, 1, 100_000)
        alphas = _native.path_alphas(samples, answers, options, count, number("eps", eps), threads)
    strengths = np.ascontiguousarray(alphas, dtype=np.float64).ravel()

    estimators = []
    models = _native.fit_linear_path(samples, answers, options, strengths, threads)
    for alpha, model in zip(strengths.tolist(), models, strict=True):
        value = alpha if strength == "alpha" else 1 / alpha if alpha else np.inf
        estimators.append(type(template)(**template.get_params() | {strength: value}))
        estimators[-1]._accept(model, X, targets)
        estimators[-1]._report_fit()
    coefs = np.array([one._shaped(as_dense(one._held()["coef_"])) for one in estimators])
    intercepts = np.array([one.intercept_ for one in estimators])
    return RegularizationPath(strengths, coefs, intercepts, estimators)


def l1_min_c(
    X: Samples,
    y: Any,
    *,
    loss: str = "squared_hinge",
    fit_intercept: bool = True,
    intercept_scaling: float | None = None,
) -> float:
    """The largest C at which the L1 penalty leaves a classifier no weight.

    Parameters
    ----------
    loss : 'squared_hinge' or 'log', default='squared_hinge'
        For `LinearSVC` or for `LogisticRegression`.
    fit_intercept, intercept_scaling
        As in that classifier. A penalised intercept counts as a weight.
    """
    kinds = {"squared_hinge": LinearSVC, "log": LogisticRegression}
    kind = kinds[choice("loss", loss, tuple(kinds))]
    model = kind("l1", fit_intercept=fit_intercept, intercept_scaling=intercept_scaling)
    samples, answers, options, _ = _problem(model, X, y, None)
    alpha = float(_native.path_alphas(samples, answers, options, 1, 1.0, 0)[0])
    if alpha <= _LEAST_ALPHA:
        raise ValueError("Ill-posed l1_min_c calculation: on this data no C gives any weight")
    return 1 / alpha
