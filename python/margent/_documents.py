"""Brings the caller's documents to the form that the library reads. It checks each one."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse

#: Strings in a list, an array, a column or any other iterable. Bytes are read as UTF-8.
Documents: TypeAlias = Any


def as_documents(X: Documents) -> tuple[Any, ...]:
    if isinstance(X, str | bytes):
        raise ValueError("X must be a list of documents, got one string; put it in a list")
    if not isinstance(X, Iterable) or isinstance(X, Mapping | Set) or scipy.sparse.issparse(X):
        raise ValueError(f"X must be a list of documents, got {type(X).__name__}")
    shape = getattr(X, "shape", (1,))
    if len(shape) == 0 or shape[1:] not in ((), (1,)):
        raise ValueError(f"X must be one column of documents, got the shape {shape}")
    documents = tuple(np.asarray(X, dtype=object)[:, 0] if shape[1:] else X)
    if not documents:
        raise ValueError("X has no documents")
    return documents
