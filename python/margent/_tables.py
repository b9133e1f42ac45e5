"""Brings a data frame, or any other set of columns, to a model that reads tables."""

import contextlib
import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _native
from ._arrays import Samples, from_native

#: A data frame, a dict of columns, a structured array, or rows with their cells in order.
Table: TypeAlias = Any


def _columns_of(X: Table) -> tuple[list[str], Callable[[int], Any]]:
    """The names, which are empty if it has none, and a way to get the column at a place."""
    if isinstance(X, Mapping):
        labels = list(X)
    elif hasattr(X, "columns"):
        labels = list(X.columns)
    elif getattr(getattr(X, "dtype", None), "names", None):
        labels = list(X.dtype.names)
    else:
        rows = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
        if rows.ndim != 2:
            kind = "a data frame, a dict of columns or a list of rows"
            raise ValueError(f"X must be {kind}, got {type(X).__name__} of shape {rows.shape}")
        return [""] * rows.shape[1], lambda place: rows[:, place]
    # These are the labels that pandas gives a file with no header.
    numbered = labels == list(range(len(labels)))
    names = ["" if numbered else str(label) for label in labels]
    return names, lambda place: X[labels[place]]


def _text_of(cell: Any) -> str:
    """Numbers, dates and pandas's NA print in forms that the library reads."""
    text = cell.decode() if isinstance(cell, bytes) else str(cell)
    return "" if cell is None or text == "NaT" else text


def as_table_column(cells: Any, name: str, as_text: bool) -> _native.Column:
    values = np.asarray(cells.tolist() if np.ma.isMaskedArray(cells) else cells)
    if values.ndim != 1:
        raise ValueError(f"{name} must be a list of cells, got the shape {values.shape}")
    if values.dtype.kind == "M":
        since = values.astype("datetime64[us]") - np.datetime64(0, "us")
        return _native.Column.dates(np.ascontiguousarray(since / np.timedelta64(1, "s")))
    # As doubles, long codes would lose digits, and a float32 would gain some.
    if values.dtype.kind in "biuf" and not as_text:
        return _native.Column.numbers(np.ascontiguousarray(values, dtype=np.float64))
    return _native.Column.text([cell if type(cell) is str else _text_of(cell) for cell in values])


def encoded(encoding: _native.Encoding, X: Table) -> Samples:
    """The features of X. It warns of categories that training did not see."""
    if scipy.sparse.issparse(X):
        raise ValueError("this model reads a table, so X cannot be a sparse matrix")
    names, column_at = _columns_of(X)
    table, wanted = _native.Table(names), encoding.columns
    for column, place in zip(wanted, encoding.locate(table), strict=True):
        table.fill(place, as_table_column(column_at(place), column.label, column.type == "text"))
    matrix, unseen = encoding.apply(table)
    if matrix[3][0] == 0:
        raise ValueError("X has no rows")
    for column, new in zip(wanted, unseen, strict=True):
        if new.cells:
            cause = f"has a category that training did not see in {new.cells} of its cells"
            warnings.warn(f"{column.label} {cause}, such as {new.example!r}", stacklevel=5)
    return from_native(matrix)


def labels_named(names: list[str]) -> NDArray[Any]:
    """A table's classes as pandas reads them, which is as flags, as numbers or as text."""
    if [name.lower() for name in names] == ["false", "true"]:
        return np.array([False, True])
    with contextlib.suppress(ValueError):
        if len(np.unique(numbers := np.array(names).astype(np.float64))) == len(names):
            return numbers
    return np.array(names)
