"""Exact nearest neighbours, with the names and parameters of `sklearn.neighbors`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
import sklearn.neighbors
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.utils import check_array

from . import _native
from ._arrays import Floats, Samples, as_column, as_dense, as_samples, as_targets
from ._classes import encode_labels
from ._docs import documented_structure
from ._model import ModelClassifier, Targets
from ._nearest import BaseNeighbors

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["KNeighborsClassifier", "KNeighborsRegressor"]


def _values(labels: Targets) -> Floats:
    assert labels.values is not None
    return labels.values


def _voter(labels: Targets) -> _native.Model:
    """A model that only counts the votes for one more output, and so needs no features."""
    options = _native.NeighborsOptions()
    options.neighbors, options.route = 1, "tiles"
    blank = scipy.sparse.csr_matrix((len(_values(labels)), 1))
    return _native.fit_neighbors(blank, _native.Answers(_values(labels), None, 1), options, 1)


@documented_structure
class KNeighborsClassifier(ModelClassifier, BaseNeighbors):
    """The class with most votes among the nearest training samples. A tie goes to the nearer."""

    _task = "knn"
    _counterpart = sklearn.neighbors.KNeighborsClassifier

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def fit(self, X: Samples, y: Any) -> Self:
        """Copies and indexes the samples. If that fails, the estimator stays as it was.

        Parameters
        ----------
        X : array or sparse matrix of shape (n_samples, n_features)
        y : array of shape (n_samples,) or (n_samples, n_outputs)
        """
        samples, y = as_samples(X, self), as_dense(y)
        shape = np.asarray(y).shape
        if len(shape) == 2 and shape[1] > 1:
            columns = list(check_array(y, dtype=None, ensure_all_finite=False, input_name="y").T)
        else:
            columns = [as_column(y, self)]
        first, *others = outputs = [encode_labels(column) for column in columns]
        model, voters = self._index(samples, _values(first)), [*map(_voter, others)]
        self._accept(model, X, first)
        if others:
            self.classes_ = [labels.classes for labels in outputs]
            self._count_with([model, *voters])
        return self

    def _hold(self, model: _native.Model) -> None:
        super()._hold(model)
        self._count_with([model])

    def _count_with(self, voters: list[_native.Model]) -> None:
        self._more_voters = voters[1:]
        #: For each output, the numbers by which the library knows its classes.
        self._codes = [np.array(voter.classes) for voter in voters]

    @property
    def _outputs(self) -> list[_native.Model]:
        """A model for each output. Only the first has the samples."""
        return [self._fitted, *self._more_voters]

    @property
    def outputs_2d_(self) -> bool:
        return len(self._outputs) > 1

    def _labels(self, values: list[Floats]) -> NDArray[Any]:
        """From the library's numbers for each output."""
        if len(values) == 1:
            labels: NDArray[Any] = self.classes_.take(
                self._codes[0].searchsorted(values[0].ravel())
            )
            return labels
        outputs = zip(self.classes_, self._codes, values, strict=True)
        return np.column_stack([names[codes.searchsorted(v)] for names, codes, v in outputs])

    def predict(self, X: Samples | None) -> NDArray[Any]:
        """The winning class of each row. For None, of each training row by the others."""
        return self._labels(self._tally(X, self._outputs, shares=False))

    def predict_proba(self, X: Samples | None) -> Floats | list[Floats]:
        """Each class's share of the votes. With several outputs, a list of such tables.

        Tied shares may differ in their last bit, so that `argmax` agrees with `predict`.
        """
        tables = self._tally(X, self._outputs, shares=True)
        return tables[0] if len(tables) == 1 else tables

    def _training_targets(self) -> NDArray[Any]:
        return self._labels([voter.neighbors.y for voter in self._outputs if voter.neighbors])

    def _to_save(self) -> _native.Model:
        if self.outputs_2d_:
            raise ValueError("a model file cannot hold several columns of labels; use pickle")
        return super()._to_save()


@documented_structure
class KNeighborsRegressor(RegressorMixin, BaseNeighbors):
    """The mean of the targets of the nearest training samples."""

    _task = "knn-regression"
    _counterpart = sklearn.neighbors.KNeighborsRegressor

    def fit(self, X: Samples, y: Any) -> Self:
        """Copies and indexes the samples. If that fails, the estimator stays as it was.

        Parameters
        ----------
        X : array or sparse matrix of shape (n_samples, n_features)
        y : array of shape (n_samples,) or (n_samples, n_targets)
        """
        samples, targets = as_samples(X, self), as_targets(y, self)
        self._accept(self._index(samples, targets), X, Targets(None))
        self._flat_output = targets.ndim == 1
        return self

    def _adopt(self, model: _native.Model, note: dict[str, Any]) -> None:
        super()._adopt(model, note)
        self._flat_output = note.get("flat", len(self._parts.y) == self.n_samples_fit_)

    def _note(self) -> dict[str, Any]:
        return super()._note() | {"flat": self._flat_output}

    def predict(self, X: Samples | None) -> Floats:
        """The weighted mean for each row. For None, for each training row by the others."""
        (values,) = self._tally(X, [self._fitted], shares=False)
        return values[:, 0] if self._flat_output else values

    def _training_targets(self) -> NDArray[Any]:
        y = self._parts.y
        return y if self._flat_output else y.reshape(-1, self.n_samples_fit_).T
