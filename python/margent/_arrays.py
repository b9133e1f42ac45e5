"""Brings the caller's arrays to a form that the library reads in place, and its arrays back."""

from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils import check_array, column_or_1d

Floats: TypeAlias = NDArray[np.float64]
#: An array, a data frame, nested lists or a SciPy sparse matrix, with one row per sample.
Samples: TypeAlias = Any

_READABLE = (np.dtype(np.float64), np.dtype(np.float32))
_CSR = (scipy.sparse.csr_matrix, scipy.sparse.csr_array)


def _has_samples(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and 0 not in shape


def is_readable(X: Samples) -> bool:
    """Whether X is a plain array that needs no conversion. This is far quicker than checking."""
    return (
        type(X) is np.ndarray
        and X.ndim == 2
        and X.size > 0
        and X.dtype in _READABLE
        and X.flags.aligned
    )


def as_samples(X: Samples, estimator: object) -> Samples:
    """X as a float array or CSR matrix, copied only if it is neither. The library checks values."""
    if is_readable(X) or (type(X) in _CSR and X.dtype in _READABLE and _has_samples(X.shape)):
        return X
    X = check_array(
        X,
        accept_sparse="csr",
        dtype=list(_READABLE),
        ensure_all_finite=False,
        estimator=estimator,
        input_name="X",
    )
    return X if scipy.sparse.issparse(X) else np.require(X, requirements="A")


def as_column(y: Any, estimator: object) -> NDArray[Any]:
    if y is None:
        name = estimator if isinstance(estimator, str) else type(estimator).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None")
    if type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind != "c":
        return y
    column: NDArray[Any] = column_or_1d(y, warn=True)
    return column


def as_targets(y: Any, estimator: object, several: bool = True) -> Floats:
    """A regression's targets. Those of a table come as its rows."""
    if y is not None and several and np.asarray(y).ndim == 2:
        table = check_array(y, dtype=np.float64, ensure_all_finite=False, input_name="y")
        return np.ascontiguousarray(table.T)
    return np.ascontiguousarray(as_column(y, estimator), dtype=np.float64)


def check_length(rows: int, y_rows: int) -> None:
    if y_rows != rows:
        raise ValueError(f"X has {rows} rows, and y has {y_rows}")


def as_weights(sample_weight: Any, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64, order="C")
    if weights.ndim == 0:
        return np.full(rows, weights)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight must have shape ({rows},), got {weights.shape}")
    return weights


def logarithms(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        result: Floats = np.log(probabilities)
    return result


def count_rows(X: Samples) -> int:
    """X may also be a sequence of anything, for a kernel function."""
    return int(X.shape[0] if hasattr(X, "shape") else len(X))


def as_dense(matrix: Any) -> Any:
    return matrix.toarray() if scipy.sparse.issparse(matrix) else matrix


def read_only(matrix: Samples) -> Samples:
    """For a copy, so that a change to it fails, and does not go unnoticed."""
    (matrix.data if scipy.sparse.issparse(matrix) else matrix).flags.writeable = False
    return matrix


def from_native(matrix: tuple[Floats, Any, Any, tuple[int, int]]) -> Samples:
    values, indices, row_starts, shape = matrix
    if indices is None:
        return values.reshape(shape)
    return scipy.sparse.csr_matrix((values, indices, row_starts), shape=shape, copy=True)
