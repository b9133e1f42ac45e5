"""Brings a fitted estimator and its training data to the library again."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.pipeline import Pipeline

from . import _native
from ._arrays import Floats, Samples, as_column, as_targets, as_weights, check_length
from ._model import ModelEstimator
from ._tables import as_table_column


class Unwrapped(NamedTuple):
    """An estimator out of its searches and pipelines, and the steps that came before it."""

    estimator: Any
    steps: list[Pipeline]

    @classmethod
    def of(cls, model: Any) -> "Unwrapped":
        steps = []
        while isinstance(model, Pipeline) or hasattr(model, "best_estimator_"):
            if isinstance(model, Pipeline):
                steps += [model[:-1]] if len(model) > 1 else []
                model = model[-1]
            else:
                model = model.best_estimator_
        return cls(model, steps)

    @property
    def trained(self) -> ModelEstimator:
        if not isinstance(self.estimator, ModelEstimator):
            kind = type(self.estimator).__name__
            raise TypeError(
                f"model must be one of margent's estimators, fitted at once, got {kind}"
            )
        return self.estimator

    def transform(self, X: Samples) -> Samples:
        for step in self.steps:
            X = step.transform(X)
        return X


class TrainingData(NamedTuple):
    samples: Samples
    answers: _native.Answers
    #: The caller's number for each row, as a table's rows with no target are left out.
    rows: NDArray[np.intp]


def codes_of(estimator: Any, y: Any) -> Floats:
    """y as the library knows it. Several targets come as rows."""
    model = estimator._fitted
    if estimator._reads_table and (not model.classes or estimator._has_classes_of_table()):
        cells = as_column(np.asarray(y, dtype=object), estimator)
        codes, unknown = _native.targets_for(model, as_table_column(cells, "y", as_text=True))
    elif model.classes:
        cells = as_column(y, estimator)
        code_of = dict(zip(estimator.classes_.tolist(), model.classes, strict=True))
        codes = np.array([code_of.get(label, np.nan) for label in cells.tolist()])
        unknown = np.isnan(codes).nonzero()[0].astype(np.uint32)
    else:
        return as_targets(y, estimator)
    if len(unknown):
        raise ValueError(f"row {unknown[0]}: the model has no class {cells[unknown[0]]!r}")
    return codes


def training_data(model: Unwrapped, X: Samples, y: Any, sample_weight: Any = None) -> TrainingData:
    estimator = model.trained
    estimator._fitted  # noqa: B018 - It raises if there is no fit.
    samples = estimator._samples(model.transform(X))
    rows = np.arange(samples.shape[0])
    weights = as_weights(sample_weight, len(rows))
    if y is None:
        return TrainingData(samples, _native.Answers(np.empty(0), weights, 1), rows)
    codes = codes_of(estimator, y)
    check_length(len(rows), codes.shape[-1])
    if estimator._reads_table:
        rows = rows[~np.isnan(codes)]
        samples, codes = samples[rows], codes[rows]
        weights = None if weights is None else weights[rows]
    return TrainingData(
        samples, _native.Answers(codes.ravel(), weights, codes.size // len(rows)), rows
    )


def labels_of(estimator: Any, codes: Floats) -> NDArray[Any]:
    """The reverse, for a classifier's labels. NaN becomes None."""
    classes = estimator._fitted.classes
    if not classes:
        return codes
    labels: NDArray[Any] = estimator.classes_.take(np.searchsorted(classes, codes), mode="clip")
    return np.where(np.isnan(codes), np.array(None), labels) if np.isnan(codes).any() else labels
