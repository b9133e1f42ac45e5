"""What the online estimators share: learning, forgetting and predicting, by sample or by batch."""

from __future__ import annotations

import os
from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils.validation import validate_data

from . import _native
from ._arrays import Floats, Samples, as_column, as_samples, check_length, is_readable
from ._online_fitted import OnlineAttributes
from ._online_parameters import count, to_online_options
from ._parameters import Estimator, number
from ._river import RiverProtocol
from ._stream import Sample, Stream, as_sample, entries_per_row
from ._times import Date, as_date, as_dates, is_calendar_duration

if TYPE_CHECKING:
    from typing_extensions import Self

#: A check of the gap costs about as much as an easy update.
_SAMPLES_PER_CHECK = 32


class Batch(NamedTuple):
    """Rows that have passed every check, as the library takes them."""

    X: Samples
    y: Floats
    dates: Floats | None


class BaseOnline(OnlineAttributes, RiverProtocol, Estimator):
    _type: ClassVar[str]
    _values_of: ClassVar[attrgetter[Any]]
    _empty_prediction: ClassVar[float | None] = 0.0
    #: Where `advance` has set the clock before the first sample.
    _first_time: float | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if names := cls._get_param_names():
            cls._values_of = attrgetter(*names)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _begin(self, features: int, time: float | None) -> Stream:
        """A new learner with no features yet. The estimator takes it only once it has learned."""
        learner = _native.Learner(to_online_options(self._type, vars(self), features))
        if time is not None:
            learner.advance(time)
        return Stream(learner, self._values_of(self))

    def _check_parameters(self, stream: Stream) -> None:
        if stream.parameters != self._values_of(self):
            raise ValueError(
                "a parameter has changed since this learner began; call fit to start again, or "
                "give a new learner the samples_"
            )

    def _check_clock(self, time: Any) -> None:
        """`time` is the first that a learner gets."""
        for name in ("max_age", "half_life"):
            if time is None and is_calendar_duration(getattr(self, name, None)):
                raise ValueError(f"{name} is a length of time, so the samples need dates in t")

    def _begin_on_sample(self, x: Sample) -> Stream:
        sparse = scipy.sparse.issparse(x)
        features = x.shape[1] if sparse else len(x)
        stream = self._begin(features, self._first_time)
        stream.grows = type(x) is dict
        if not stream.grows:
            if features == 0:
                raise ValueError("x has no features")
            stream.learner.widen(features, x.nnz if sparse else features)
        return stream

    def _learn(self, stream: Stream, x: Sample, y: Any, t: float | None) -> int:
        target = y if type(y) is float else number("y", y)
        return stream.learner.learn(x, stream.columns, stream.grows, target, t)

    def learn_one(self, x: Sample, y: Any, t: Date | None = None) -> int:
        """Adds a sample, and returns its id for `forget`. After an error nothing has changed.

        Parameters
        ----------
        x : dict, sequence or array
            A learner that begins on dicts takes new keys at any time, and an absent key is zero.
        y : label or number
        t : number or date, optional
            Dates may come in any order, and one that is ahead of the clock advances it. With none
            the sample gets the clock's time. Until a date is given, the clock counts samples.
        """
        stream = self._stream
        if stream is None:
            self._check_clock(self._first_time if t is None else t)
            x = as_sample(x)
            stream = self._begin_on_sample(x)
        self._check_parameters(stream)
        sample_id = self._learn(stream, stream.read(x), y, None if t is None else as_date(t))
        self._stream = stream
        if not sample_id % _SAMPLES_PER_CHECK:
            self._check_optimum()
        return sample_id

    def predict_one(self, x: Sample) -> Any:
        """A label or a value. With no sample held, a classifier gives None and a regressor 0."""
        stream = self._stream
        if stream is None:
            return self._empty_prediction
        value = stream.learner.predict(stream.read(x), stream.columns, stream.grows)
        return self._empty_prediction if value is None else stream.labels.by_code.get(value, value)

    def forget(self, id: int) -> None:
        """Removes a sample. Raises `ValueError` if it is not held."""
        self._started.learner.forget(count("id", id))

    def advance(self, t: Date) -> None:
        """Moves the clock forward to `t`, which expires and fades samples."""
        time = as_date(t)
        stream = self._stream or self._begin(1, self._first_time)
        self._check_parameters(stream)
        stream.learner.advance(time)
        if self._stream is None:
            self._first_time = stream.learner.status.time

    def step(self, work: int | None = None) -> bool:
        """Spends about `work` operations on the backlog, or all that it takes.

        Returns whether any is left.
        """
        operations = 2**64 - 1 if work is None else count("work", work)
        return self._stream is not None and self._stream.learner.step(operations)

    def _encode(self, stream: Stream, y: NDArray[Any]) -> Floats:
        return np.ascontiguousarray(y, dtype=np.float64)

    def _rows(self, X: Samples) -> Samples:
        """X, which must have the learner's features."""
        stream = self._started
        # The order in which dicts brought their keys means nothing.
        if stream.grows and set(getattr(X, "columns", ())) == stream.columns.keys():
            X = X[list(stream.columns)]
        rows = as_samples(X, self)
        if not is_readable(X) or stream.columns or X.shape[1] != stream.learner.features:
            validate_data(self, X, reset=False, skip_check_array=True)
        return rows

    def _prepare(self, X: Samples, y: Any, t: Any, *, afresh: bool) -> tuple[Stream, Batch]:
        """Checks a batch, and changes nothing. Returns the stream that is ready to take it."""
        if self._stream is None or afresh:
            rows = as_samples(X, self)
            first_time = None if afresh else self._first_time
            self._check_clock(first_time if t is None else t)
            stream = self._begin(rows.shape[1], first_time)
            stream.learner.widen(rows.shape[1], entries_per_row(rows))
            named = Estimator()
            validate_data(named, X, skip_check_array=True)
            stream.name_features(getattr(named, "feature_names_in_", []))
        else:
            rows = self._rows(X)
            stream = replace(self._stream, labels=self._stream.labels.copy())
            self._check_parameters(stream)
        targets = as_column(y, self)
        check_length(rows.shape[0], len(targets))
        batch = Batch(rows, self._encode(stream, targets), as_dates(t, rows.shape[0]))
        stream.learner.check_rows(*batch)
        return stream, batch

    def fit(self, X: Samples, y: Any, *, t: Any = None) -> Self:
        """Starts again, and learns the rows in order. If that fails, nothing has changed."""
        stream, batch = self._prepare(X, y, t, afresh=True)
        stream.learner.learn_rows(*batch)
        self._stream = stream
        self._check_optimum()
        return self

    def partial_fit(self, X: Samples, y: Any, *, t: Any = None) -> Self:
        """Learns the rows in order, with the dates `t`. If any is bad, none is learned."""
        self._stream, batch = self._prepare(X, y, t, afresh=False)
        self._stream.learner.learn_rows(*batch)
        self._check_optimum()
        return self

    def predict(self, X: Samples) -> NDArray[Any]:
        """A label or a value for each row. Raises `ValueError` if no sample is held."""
        learner = self._started.learner
        predictions = learner.predict_rows(self._rows(X))
        if np.isnan(predictions).any():
            raise ValueError("the learner holds no sample to predict from")
        return self._decode(predictions)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file from which `margent.load`, the command line, C and C++ all resume.

        The file is replaced in one step, so a failure or a crash leaves the old one whole.
        """
        self._started.save(path)

    def _adopt(self, learner: _native.Learner, note: dict[str, Any]) -> None:
        """Becomes the estimator that was saved as `learner`."""
        if learner.features > 0 or learner.status.learned > 0:
            self._stream = Stream.resume(learner, note, self._values_of(self))
