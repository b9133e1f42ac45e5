"""What can be read from an online estimator. Each attribute is current when it is asked for."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from ._arrays import Floats, Samples, as_dense, from_native
from ._export import chain, scaler
from ._online_parameters import from_online_options
from ._stream import Stream


class HeldSamples(NamedTuple):
    """From the earliest date to the latest. `X` is as it was given, unscaled."""

    X: Samples
    y: NDArray[Any]
    ids: NDArray[np.int64]
    dates: Floats


class Scaling(NamedTuple):
    """A feature becomes (x - shift) / divisor. One that has not varied has an infinite divisor."""

    shifts: Floats
    divisors: Floats

    def transform(self, X: Samples) -> Floats:
        """X as the kernel sees it, dense."""
        scaled: Floats = (np.asarray(as_dense(X)) - self.shifts) / self.divisors
        return scaled


class OnlineAttributes:
    _stream: Stream | None = None

    def __sklearn_is_fitted__(self) -> bool:
        return self._stream is not None

    @property
    def _started(self) -> Stream:
        if self._stream is None:
            name = type(self).__name__
            raise NotFittedError(f"This {name} is not fitted yet. Call 'learn_one' or 'fit' first.")
        return self._stream

    def _check_optimum(self) -> None:
        """Warns if learning has fallen short of what the parameters ask."""

    def _decode(self, values: Floats) -> NDArray[Any]:
        """Targets or labels, from the library's numbers."""
        return values

    @property
    def n_features_in_(self) -> int:
        return self._started.learner.features

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        keys = self._started.columns
        if not keys or not all(isinstance(key, str) for key in keys):
            raise AttributeError("the features have no names")
        return np.array(list(keys), dtype=object)

    @property
    def samples_(self) -> HeldSamples:
        """A copy of what the memory holds."""
        matrix, y, ids, dates = self._started.learner.samples
        X = from_native(matrix).copy()
        return HeldSamples(X, self._decode(np.array(y)), np.array(ids, np.int64), np.array(dates))

    @property
    def n_samples_(self) -> int:
        """How many samples are held."""
        return self._started.learner.status.samples

    @property
    def n_samples_seen_(self) -> int:
        """How many were ever learned, which is also the next id."""
        return self._started.learner.status.learned

    @property
    def time_(self) -> float:
        """The latest date or time that was given."""
        return self._started.learner.status.time

    @property
    def scaling_(self) -> Scaling:
        """The scaling in force."""
        scaling = self._started.learner.scaling
        return Scaling(np.array(scaling.shifts), np.array(scaling.divisors))

    @property
    def n_epochs_(self) -> int:
        """How often the scaling has changed."""
        return self._started.learner.status.epochs

    @property
    def backlog_(self) -> int:
        """Removals not yet made, and machines not yet solved or brought within the budget."""
        return self._started.learner.status.backlog

    @property
    def work_(self) -> int:
        """The operations spent so far, in the units of `update_work` and `step`."""
        return self._started.learner.status.work

    def to_sklearn(self) -> Any:
        """Raises `ValueError`: of the online learners, only the SVMs have a counterpart."""
        raise ValueError(
            f"no scikit-learn estimator votes as {type(self).__name__} does; fit one to samples_"
        )


class SVMAttributes(OnlineAttributes):
    tol: float

    def _check_optimum(self) -> None:
        if (warning := self._started.learner.warning) is not None:
            warnings.warn(warning, ConvergenceWarning, stacklevel=3)

    @property
    def kkt_gap_(self) -> float:
        """The worst optimality gap over all class pairs. While there is a backlog, a bound."""
        return self._started.learner.gap

    @property
    def gamma_(self) -> float:
        """The gamma in force."""
        return self._started.learner.gamma

    @property
    def n_support_vectors_(self) -> int:
        return self._started.learner.support_vectors

    @property
    def budget_error_(self) -> float:
        """|w - w'| / |w| in the kernel's feature space, where w' is the model within the budget."""
        return self._started.learner.budget_error

    def _machine(self, first: int, second: int) -> tuple[Floats, float]:
        values = self._started.learner.coefficients(min(first, second), max(first, second))
        values = values if first < second else 0 - values
        return values[:-1], float(values[-1])

    def _exported(self, parameters: dict[str, Any], X: Samples, y: NDArray[Any]) -> Any:
        """The machines as scikit-learn's, given the scaled samples that are held."""
        raise NotImplementedError

    def to_sklearn(self) -> Any:
        """The present model as a fitted `SVC` or `SVR`, in a `Pipeline` if there is a scaling.

        Raises `ValueError` if there is a `budget`, a backlog, or no sample.
        """
        options = self._started.learner.options
        if options.budget is not None:
            raise ValueError("scikit-learn has no counterpart of a model within a budget")
        if self.backlog_ > 0:
            raise ValueError("the learner has a backlog; call step() first")
        if self.n_samples_ == 0:
            raise ValueError("the learner holds no sample to predict from")
        held, scaling = self.samples_, self.scaling_
        scales = scaling.shifts.any() or (scaling.divisors != 1).any()
        steps = [scaler(*scaling, self.n_samples_seen_)] if scales else []
        X = as_dense(held.X) if scaling.shifts.any() else held.X
        X = steps[0].transform(X) if steps else X
        parameters = from_online_options(options) | {"gamma": self.gamma_}
        return chain(self, [*steps, self._exported(parameters, X, held.y)])
