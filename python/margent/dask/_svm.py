"""The estimators: a fit over the cluster, and lazy prediction."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import dask
import dask.array
import numpy as np
from sklearn.base import is_classifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.validation import validate_data

from .. import _native, svm
from .._arrays import Samples, as_column
from .._base import BaseSVM
from .._classes import set_class_weights
from .._parameters import flag, threads_for, to_options, wants_probability
from .._phrases import add_phrase
from ._partitions import Partitions, current_client, head_of, partitions_of
from ._rounds import Crew, Round

if TYPE_CHECKING:
    from typing_extensions import Self


def refuse_local_options(parameters: Mapping[str, Any]) -> None:
    if callable(parameters["kernel"]) or parameters["kernel"] == "precomputed":
        raise ValueError("on a cluster, kernel must be 'rbf', 'linear', 'poly' or 'sigmoid'")
    if wants_probability(parameters.get("probability", False)):
        advice = "calibrate the fitted model on held-out rows instead"
        raise ValueError(f"on a cluster, probability must be False; {advice}")
    if flag("warm_start", parameters.get("warm_start", False)):
        raise ValueError("on a cluster, warm_start must be False")


def is_scalar(value: Any) -> bool:
    return value is not None and not dask.is_dask_collection(value) and np.ndim(value) == 0


def score_of(estimator: Any, X: Samples, y: Any, sample_weight: Any) -> float:
    """Only y, the weights and the predictions come to the client."""
    columns = [y, estimator.predict(X), sample_weight]
    lazy = {i: partitions_of(one) for i, one in enumerate(columns) if dask.is_dask_collection(one)}
    for i, parts in dask.compute(lazy)[0].items():
        columns[i] = np.concatenate([np.asarray(part) for part in parts if len(part) > 0])
    truth, predicted, weights = columns
    metric = accuracy_score if is_classifier(estimator) else r2_score
    return float(metric(truth, predicted, sample_weight=weights))


def _answer(model: Any, method: str, part: Samples, number: int, nothing: Any) -> Any:
    try:
        return getattr(model, method)(part) if part.shape[0] > 0 else nothing
    except ValueError as error:
        raise ValueError(f"partition {number}: {error}") from None


class _OnCluster(BaseSVM):
    _local: ClassVar[type[BaseSVM]]
    #: What each round of the fit cost.
    rounds_: list[Round]

    def fit(self, X: Samples, y: Any = None, sample_weight: Any = None) -> Self:
        """Fits the model on the current client's workers, to the optimum over all the rows.

        Parameters
        ----------
        X : Dask array or data frame of shape (n_samples, n_features)
            An array's blocks may be SciPy sparse matrices.
        y, sample_weight : Dask arrays or series of shape (n_samples,)
            They go with the rows of X by position, however they are partitioned.
        """
        refuse_local_options(vars(self))
        to_options(self._svm_type, vars(self), 1)  # So that a wrong type shows before any loading.
        threads, watcher = threads_for(self.n_jobs), self._watcher()
        if y is None:
            as_column(y, self)
        weight = float(sample_weight) if is_scalar(sample_weight) else None
        columns = {"y": y, "sample_weight": sample_weight if weight is None else None}
        client = current_client()
        partitions = Partitions(client, X, columns)
        head = partitions.head
        try:
            crew = Crew(client, partitions, is_classifier(self), weight)
            del partitions  # The shards have their own copy.
            options = to_options(self._svm_type, vars(self), head.shape[1])
            if is_classifier(self):
                set_class_weights(options, self.class_weight, crew.labels)
            coordinator = _native.Coordinator(options, crew.surveys)
            rounds = crew.solve(coordinator, threads, watcher)
        except ValueError as error:
            add_phrase(error, None)
            raise
        self._accept(coordinator.model(), head, crew.labels)
        self._keep()
        self.rounds_ = rounds
        self._report_fit()
        return self

    def to_local(self) -> Any:
        """The same model as `margent.SVC` or `margent.SVR`, whose pickle does not need Dask."""
        local = self._local()
        local.__dict__.update({name: v for name, v in vars(self).items() if name != "rounds_"})
        return local

    def score(self, X: Samples, y: Any, sample_weight: Any = None) -> float:
        """A classifier's accuracy, or a regression's R²."""
        return score_of(self, X, y, sample_weight)

    def _lazily(self, method: str, X: Samples) -> Any:
        local = self.to_local()
        if not dask.is_dask_collection(X):
            return getattr(local, method)(X)
        width = self._fitted.features
        if X.ndim != 2:
            raise ValueError("X must have two dimensions, with a row for each sample")
        if not np.isnan(X.shape[1]):
            validate_data(self, head_of(X), reset=False, skip_check_array=True)
        unnamed = copy.copy(local)
        vars(unnamed).pop("feature_names_in_", None)
        nothing = getattr(unnamed, method)(np.zeros((1, width)))[:0]

        local.n_jobs = 1  # Each of a worker's threads has a partition of its own.
        model = dask.delayed(local, traverse=False)
        parts = partitions_of(X)
        sizes = X.chunks[0] if isinstance(X, dask.array.Array) else [np.nan] * len(parts)
        blocks = [
            dask.array.from_delayed(
                dask.delayed(_answer)(model, method, part, number, nothing),
                (size, *nothing.shape[1:]),
                meta=nothing,
            )
            for number, (part, size) in enumerate(zip(parts, sizes, strict=True))
        ]
        return dask.array.concatenate(blocks)


class SVC(_OnCluster, svm.SVC):
    """`margent.SVC`, fitted on a cluster. `n_jobs` and `cache_size` are those of the client."""

    _local = svm.SVC

    def fit(self, X: Samples, y: Any = None, sample_weight: Any = None) -> Self:
        self._check_shape()
        flag("break_ties", self.break_ties)
        return super().fit(X, y, sample_weight)

    def predict(self, X: Samples) -> Any:
        """Each row's class. For a Dask collection it is a lazy array."""
        return self._lazily("predict", X)

    def decision_function(self, X: Samples) -> Any:
        """As for `margent.SVC`. For a Dask collection it is a lazy array."""
        return self._lazily("decision_function", X)


class SVR(_OnCluster, svm.SVR):
    """`margent.SVR`, fitted on a cluster. `n_jobs` and `cache_size` are those of the client."""

    _local = svm.SVR

    def predict(self, X: Samples) -> Any:
        """The fitted function's value at each row. For a Dask collection it is a lazy array."""
        return self._lazily("predict", X)
