"""Judges components, centres and neighbours in double, without the libraries that are timed."""

from typing import Any

import numpy as np
import scipy.sparse
from scipy.sparse.linalg import LinearOperator, svds

#: Neighbours are checked for this many test rows.
CHECKED_ROWS = 500


def singular_values(X: Any, count: int, centre: bool) -> Any:
    """The largest, from LAPACK or, for a sparse matrix, ARPACK."""
    mean = np.asarray(X.mean(axis=0)).ravel() * centre
    if not scipy.sparse.issparse(X):
        return np.linalg.svd(X - mean, compute_uv=False)[:count]
    centred = LinearOperator(
        X.shape,
        lambda v: X @ v.ravel() - mean @ v.ravel(),
        lambda u: X.T @ u.ravel() - mean * u.sum(),
        dtype=np.float64,
    )
    return np.sort(svds(centred, count, return_singular_vectors=False, random_state=0))[::-1]


def singular_value_error(found: Any, exact: Any) -> float:
    """The worst relative error. Values under a millionth of the largest count as that large."""
    return float(np.max(np.abs(found - exact) / np.maximum(exact, 1e-6 * exact[0])))


def _dense(X: Any) -> Any:
    return X.toarray() if scipy.sparse.issparse(X) else X


def _squared_lengths(X: Any) -> Any:
    if scipy.sparse.issparse(X):
        return np.asarray(X.multiply(X).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", X, X)


def _squared_distances(A: Any, B: Any) -> Any:
    return _squared_lengths(A)[:, None] - 2 * _dense(A @ B.T) + _squared_lengths(B)


def inertia(X: Any, centres: Any) -> float:
    centres = np.asarray(centres, dtype=np.float64)
    blocks = (X[start : start + 2000] for start in range(0, X.shape[0], 2000))
    return float(sum(_squared_distances(block, centres).min(axis=1).sum() for block in blocks))


def share_of_right_neighbors(X: Any, asked: Any, found: Any) -> float:
    """A neighbour is right unless it is farther than the last true one by more than rounding."""
    squares = _squared_distances(asked, X)
    last = np.partition(squares, found.shape[1] - 1, axis=1)[:, found.shape[1] - 1]
    limit = last + 1e-13 * (_squared_lengths(asked) + np.abs(last))
    return float((np.take_along_axis(squares, found, axis=1) <= limit[:, None]).mean())
