"""What the online classifiers share: labels that appear as the stream goes on, and scores."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin

from ._arrays import Floats, Samples
from ._online_base import BaseOnline
from ._stream import Sample, Stream

if TYPE_CHECKING:
    from typing_extensions import Self


class OnlineClassifier(ClassifierMixin, BaseOnline):
    _empty_prediction = None

    def _learn(self, stream: Stream, x: Sample, y: Any, t: float | None) -> int:
        labels = stream.labels
        try:
            code = labels.codes[y]
        except (KeyError, TypeError):
            labels = labels.copy()
            code = labels.code_of(y)
        sample_id = stream.learner.learn(x, stream.columns, stream.grows, code, t)
        stream.labels = labels
        return sample_id

    def _encode(self, stream: Stream, y: NDArray[Any]) -> Floats:
        return stream.labels.encode(y)

    def _decode(self, values: Floats) -> NDArray[Any]:
        return self._started.labels.decode(values, self._started.learner.classes)

    def partial_fit(
        self, X: Samples, y: Any, classes: ArrayLike | None = None, *, t: Any = None
    ) -> Self:
        """Learns the rows in order, with the dates `t`. If any is bad, none is learned.

        New classes may appear at any time. Those in `classes` get their column at once.
        """
        stream, batch = self._prepare(X, y, t, afresh=False)
        declared = [] if classes is None else stream.labels.encode(np.asarray(classes)).tolist()
        self._stream = stream
        stream.learner.learn_rows(*batch)
        for code in declared:
            stream.learner.declare_class(code)
        self._check_optimum()
        return self

    @property
    def classes_(self) -> NDArray[Any]:
        """Every label that was ever learned, sorted."""
        labels, codes = self._started.labels, self._started.learner.classes
        return labels.array(codes[place] for place in labels.order(codes))

    def _by_label(self, values: Floats) -> Floats:
        """The library's values, which are by code, with a row for each sample."""
        order = self._started.labels.order(self._started.learner.classes)
        if len(order) > 2:
            return values.reshape(-1, len(order))[:, order]
        return 0 - values if order == [1, 0] else values

    def decision_function(self, X: Samples) -> Floats:
        """With two classes, a value per row that is positive for `classes_[1]`.

        With more, a score for each of `classes_`.
        """
        return self._by_label(self._started.learner.decide_rows(self._rows(X)))

    def decision_one(self, x: Sample) -> float | Floats:
        """`decision_function` for one sample, in any form that `predict_one` takes."""
        stream = self._started
        values = stream.learner.decide(stream.read(x), stream.columns, stream.grows)
        decision: float | Floats = self._by_label(np.array(values))[0]
        return decision
