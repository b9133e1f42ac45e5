"""The library's online learner, with what only Python knows: keys, label objects and parameters."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse

from . import _native
from ._arrays import Samples, as_samples
from ._labels import Labels

#: A dict, a list, a tuple, a one-dimensional array, a series, or a sparse matrix with one row.
Sample: TypeAlias = Any

_DOUBLE = np.dtype(np.float64)


def as_sample(x: Sample) -> Sample:
    """x as a dict, a sequence, an array of doubles or a CSR matrix."""
    if isinstance(x, list | tuple):
        return x
    if isinstance(x, Mapping) or (np.ndim(x) == 1 and hasattr(x, "items")):
        return dict(x.items())
    if scipy.sparse.issparse(x):
        rows = x.reshape(1, -1) if x.ndim == 1 else x
    else:
        rows = np.atleast_2d(x)
    if rows.ndim != 2 or rows.shape[0] != 1:
        raise ValueError(f"x must be one sample, got the shape {rows.shape}")
    if hasattr(x, "columns"):
        return dict(zip(x.columns, rows[0], strict=True))
    rows = as_samples(rows, "the learner")
    return rows if scipy.sparse.issparse(rows) else rows[0].astype(_DOUBLE)


def entries_per_row(X: Samples) -> int:
    return int(X.nnz // X.shape[0] if scipy.sparse.issparse(X) else X.shape[1])


@dataclass
class Stream:
    learner: _native.Learner
    #: The values of the estimator's parameters when the learner began.
    parameters: Any
    #: The feature of each key. Empty if they have no names.
    columns: dict[Any, int] = field(default_factory=dict)
    #: It began on dicts, so it takes new keys, and one that is absent is zero.
    grows: bool = False
    labels: Labels = field(default_factory=Labels)

    def name_features(self, keys: Iterable[Any]) -> None:
        """Names that repeat are as good as none."""
        columns = {key: column for column, key in enumerate(keys)}
        self.columns = columns if len(columns) == self.learner.features else {}

    def read(self, x: Sample) -> Sample:
        """x in a form that the library reads. The usual forms cost next to nothing."""
        kind = type(x)
        if (
            kind is list
            or kind is tuple
            or (kind is np.ndarray and x.ndim == 1 and x.dtype is _DOUBLE)
        ):
            return x
        if kind is dict and self.columns:
            return x
        x = as_sample(x)
        features = self.learner.features
        if type(x) is dict and not self.columns and not self.grows:
            if list(x) != list(range(features)):
                raise ValueError(
                    f"this learner began on {features} features with no names, so x must be a "
                    "list or an array"
                )
            return list(x.values())
        if scipy.sparse.issparse(x) and x.shape[1] != features:
            raise ValueError(
                f"the sample has {x.shape[1]} features, and the learner has {features}"
            )
        return x

    def save(self, path: str | os.PathLike[str]) -> None:
        keys = [key.item() if isinstance(key, np.generic) else key for key in self.columns]
        for key in keys:
            if not isinstance(key, str | int):
                raise ValueError(f"a model file cannot hold the key {key!r}; use pickle")
        note = {
            "grows": self.grows,
            "integer_keys": [column for column, key in enumerate(keys) if isinstance(key, int)],
            "boolean_labels": any(isinstance(label, bool) for label in self.labels.codes),
        }
        self.learner.save(
            path,
            self.labels.names(self.learner.classes),
            [key if isinstance(key, str) else str(int(key)) for key in keys],
            self.learner.notes | {"python": json.dumps(note)},
        )

    @classmethod
    def resume(cls, learner: _native.Learner, note: dict[str, Any], parameters: Any) -> "Stream":
        keys: list[Any] = learner.feature_names
        for column in note.get("integer_keys", []) if keys else []:
            keys[column] = int(keys[column])
        truth = note.get("boolean_labels")
        labels = Labels.from_names(learner.classes, learner.class_names, truth)
        stream = cls(learner, parameters, labels=labels)
        stream.name_features(keys)
        stream.grows = note.get("grows", False) and len(stream.columns) == learner.features
        return stream
