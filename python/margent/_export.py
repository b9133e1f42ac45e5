"""Builds fitted scikit-learn objects, which hold nothing of margent's."""

import copy
import inspect
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import is_classifier
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Perceptron
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from . import _native
from ._arrays import Floats, Samples, as_dense
from ._components import components_of, mean_of, noise_variance_of, variance_shares_of
from ._parameters import kernel_parameters


def counterpart(kind: Any, parameters: Mapping[str, Any], **attributes: Any) -> Any:
    """A `kind` with the parameters that it knows, and copies of the fitted attributes."""
    known = inspect.signature(kind).parameters.keys() - {"n_jobs"}
    estimator = kind(**{name: value for name, value in parameters.items() if name in known})
    vars(estimator).update(copy.deepcopy(attributes))
    return estimator


def attributes_of(source: object, names: Sequence[str]) -> dict[str, Any]:
    """Those that it has."""
    return {name: getattr(source, name) for name in names if hasattr(source, name)}


def scaler(shifts: Floats, divisors: Floats, rows: int) -> Any:
    """With no shift it takes sparse input too."""
    return counterpart(
        StandardScaler,
        {"with_mean": bool(shifts.any())},
        mean_=shifts,
        scale_=divisors,
        var_=divisors**2,
        n_samples_seen_=rows,
        n_features_in_=len(shifts),
    )


def products(parameters: Mapping[str, Any], features: int) -> Any:
    return PolynomialFeatures(**parameters).fit(scipy.sparse.csr_matrix((1, features)))


def scaling_vectors(step: _native.Scaling) -> tuple[Floats, Floats]:
    """The shift and the divisor of every feature."""
    shifts, divisors = np.zeros(step.columns), np.ones(step.columns)
    shifts[step.features], divisors[step.features] = step.shifts, step.divisors
    return shifts, divisors


def reducer(pca: _native.Pca, parameters: Mapping[str, Any]) -> Any:
    """A `PCA` or a `TruncatedSVD`, and then a scaler if that would not whiten in the same way."""
    parts, gains = pca.parts, pca.gains
    fitted: dict[str, Any] = {
        "components_": components_of(parts),
        "singular_values_": parts.singular_values,
        "explained_variance_": parts.variances,
        "explained_variance_ratio_": variance_shares_of(parts),
        "n_features_in_": parts.features,
    }
    whitens = False
    if parts.options.centre:
        deviations = np.maximum(np.sqrt(parts.variances), np.finfo(float).eps)
        whitens = parts.options.whiten and np.allclose(gains * deviations, 1, rtol=1e-12, atol=0)
        fitted |= {
            "mean_": mean_of(parts),
            "noise_variance_": noise_variance_of(parts),
            "n_components_": pca.components,
            "n_samples_": parts.training_rows,
        }
    kind = PCA if parts.options.centre else TruncatedSVD
    stage = counterpart(kind, {**parameters, "whiten": whitens}, **fitted)
    if whitens or not parts.options.whiten:
        return stage
    return make_pipeline(stage, scaler(np.zeros(len(gains)), 1 / gains, parts.training_rows))


def transformer_for(step: "_native.Step", rows: int) -> Any:
    if isinstance(step, _native.Polynomial):
        flags = {"interaction_only": step.interactions_only, "include_bias": step.constant}
        return products({"degree": step.degree} | flags, step.columns)
    if isinstance(step, _native.Pca):
        return reducer(step, {"n_components": step.components})
    return scaler(*scaling_vectors(step), rows)


def chain(source: object, stages: Sequence[Any]) -> Any:
    """The only stage or a pipeline of all, which expects the columns that `source` does."""
    stages = [one for stage in stages for one in (stage if type(stage) is Pipeline else [stage])]
    vars(stages[0]).update(copy.deepcopy(attributes_of(source, ["feature_names_in_"])))
    return stages[0] if len(stages) == 1 else make_pipeline(*stages)


class Expansion(NamedTuple):
    """A kernel machine, in the layout and with the signs of scikit-learn's public attributes."""

    vectors: Samples
    rows: NDArray[Any]
    counts: Sequence[int] | NDArray[Any]
    coefficients: Samples
    intercepts: Floats
    gamma: float | None
    shape_fit: tuple[int, int]

    @classmethod
    def of(
        cls, X: Samples, groups: NDArray[Any], table: Floats, intercepts: Any, gamma: float | None
    ) -> "Expansion":
        """From a column of `table` for every row of X, each of which is in a class or group."""
        rows = np.argsort(groups, kind="stable")
        rows = rows[table[:, rows].any(axis=0)]
        counts = np.bincount(groups[rows], minlength=len(table) + 1)
        return cls(X[rows], rows, counts, table[:, rows], np.array(intercepts), gamma, X.shape)


def _with_every_entry(table: Floats) -> Any:
    """scikit-learn reads a sparse table's values as if it were dense."""
    matrix = scipy.sparse.csr_matrix(np.ones(table.shape))
    matrix.data = table.flatten()
    return matrix


def kernel_machine(
    kind: Any, parameters: Mapping[str, Any], expansion: Expansion, **attributes: Any
) -> Any:
    """One of `sklearn.svm`'s five. What it predicts from is private, so the tests watch it."""
    # Even False draws a warning from a later fit, in the releases that deprecate the parameter.
    parameters = {n: value for n, value in parameters.items() if n != "probability" or value}
    sparse = scipy.sparse.issparse(expansion.vectors)
    table = np.ascontiguousarray(as_dense(expansion.coefficients))
    shown = _with_every_entry if sparse else np.ascontiguousarray
    classifies = is_classifier(kind())
    sign = -1 if classifies and len(table) == 1 else 1
    vectors = expansion.vectors
    fitted = {
        "support_": expansion.rows.astype(np.int32),
        "support_vectors_": scipy.sparse.csr_matrix(vectors) if sparse else shown(vectors),
        "dual_coef_": shown(table),
        "intercept_": expansion.intercepts,
        "shape_fit_": expansion.shape_fit,
        "n_features_in_": expansion.shape_fit[1],
        "fit_status_": 0,
        "_sparse": sparse,
        "_gamma": expansion.gamma or 0.0,
        "_n_support": np.array(expansion.counts if classifies else [table.size] * 2, np.int32),
        "_dual_coef_": shown(sign * table),
        "_intercept_": sign * expansion.intercepts,
        "_probA": np.empty(0),
        "_probB": np.empty(0),
        "_effective_probability": "probability" in parameters,
    }
    if classifies:
        fitted["class_weight_"] = np.ones(len(table) + 1)
    return counterpart(kind, parameters, **fitted | attributes)


def kernel_perceptron(
    kernel: _native.Kernel, vectors: Samples, table: Floats, biases: Floats, classes: NDArray[Any]
) -> Any:
    """A classifier with a row of `table` for each class, or one for two classes."""
    parameters = kernel_parameters(kernel)
    if len(table) == 1:
        expansion = Expansion.of(vectors, (table[0] > 0).astype(int), table, biases, kernel.gamma)
        return kernel_machine(SVC, parameters, expansion, classes_=classes)
    # A OneVsRestClassifier of those would do, but skl2onnx 1.20 reverses its signs.
    sums = counterpart(
        Nystroem,
        parameters | {"n_components": len(table)},
        components_=vectors,
        normalization_=table,
        n_features_in_=vectors.shape[1],
        _n_features_out=len(table),
    )
    planes = {"coef_": np.eye(len(table)), "intercept_": biases, "n_features_in_": len(table)}
    return make_pipeline(sums, counterpart(Perceptron, {}, classes_=classes, **planes))
