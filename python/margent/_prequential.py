"""Test-then-train: each row is first predicted, and later learned."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_classifier

from ._arrays import Samples
from ._online_base import BaseOnline
from ._online_parameters import count


@dataclass(frozen=True, kw_only=True)
class PrequentialResult:
    """Accuracies are shares from 0 to 1. Scores that do not fit the model's kind are None.

    "No change" always repeats the last label that has arrived. Times are for one row, predicting
    and learning together.
    """

    accuracy: float | None = None
    no_change_accuracy: float | None = None
    rmse: float | None = None
    no_change_rmse: float | None = None
    mae: float | None = None
    mean_us: float
    p50_us: float
    p99_us: float
    p999_us: float
    max_us: float
    #: Masked where the model held no sample. There a classifier is wrong, and a regressor says 0.
    predictions: NDArray[Any] = field(repr=False)


def prequential(
    model: BaseOnline, X: Samples, y: Any, delay: int = 0, t: Any = None
) -> PrequentialResult:
    """Predicts each row and then learns it. The model goes on from where it is, and keeps all.

    Parameters
    ----------
    model : OnlineSVC, OnlineSVR, OnlineKNN or AdaptiveSVC
    X : array or sparse matrix of shape (n_samples, n_features)
    y : array of shape (n_samples,)
    delay : int
        Each label arrives after this many further rows have been predicted.
    t : array of shape (n_samples,), optional
        The rows' dates.
    """
    if not isinstance(model, BaseOnline):
        raise TypeError(
            f"model must be one of margent's online learners, got {type(model).__name__}"
        )
    rows_late = count("delay", delay)
    stream, batch = model._prepare(X, y, t, afresh=False)
    model._stream = stream
    values, figures = stream.learner.prequential(*batch, rows_late)
    model._check_optimum()
    silent = np.isnan(values)
    predictions = np.ma.array(model._decode(np.where(silent, batch.y.min(), values)), mask=silent)
    scores = ("accuracy",) if is_classifier(model) else ("rmse", "mae")
    wanted = {name: value for name, value in figures.items() if name.endswith((*scores, "_us"))}
    return PrequentialResult(**wanted, predictions=predictions)
