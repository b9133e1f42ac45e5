"""The rules that correct their weights one sample at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import sklearn.linear_model
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, Samples, as_column, as_samples, from_native
from ._classes import encode_labels, set_class_weights
from ._docs import documented_stepwise
from ._export import kernel_perceptron
from ._linear_base import BaseLinear, LinearClassifier, LinearRegressor
from ._linear_parameters import choice
from ._model import Targets
from ._parameters import ClassWeight, Seed, flag, number, threads_for

if TYPE_CHECKING:
    from typing_extensions import Self


class Updates(NamedTuple):
    """Each update's training row, counted from 0, and without a kernel w and b after it."""

    rows: NDArray[np.int64]
    coef: Floats | None
    intercept: Floats | None


class Novikoff(NamedTuple):
    """R and γ of the vectors (x, 1), and the most updates that they allow, (R/γ)²."""

    radius: float
    margin: float
    bound: float


class _Stepwise(BaseLinear):
    def fit(  # type: ignore[override]
        self,
        X: Samples,
        y: Any,
        coef_init: ArrayLike | None = None,
        intercept_init: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Fits the model, from zero or the given weights. A sample's weight scales its step."""
        return self._fit(X, y, sample_weight, coef_init, intercept_init)

    def _continue(self, X: Samples, y: Any, sample_weight: Any, classes: Any = None) -> Self:
        samples = self._samples(X) if "_model" in vars(self) else as_samples(X, self)
        options = self._method(samples.shape[1])
        targets, codes = self._batch_targets(y, classes, options)
        earlier = self._earlier(targets)
        answers = self._answers(targets, sample_weight, samples.shape[0])
        threads = threads_for(self.n_jobs)
        model = _native.continue_linear(earlier, samples, answers, options, codes, threads)
        if earlier is None:
            self._accept(model, X, targets)
        self._model, self._lent = model, None
        return self

    def _batch_targets(self, y: Any, classes: Any, options: Any) -> tuple[Targets, Floats | None]:
        """The targets of some of the samples, and the codes of all classes."""
        return self._targets(y, options), None

    @property
    def t_(self) -> int:
        """The number of samples visited, plus one."""
        return self._parts.visits + 1


class _Perceptron(_Stepwise, LinearClassifier):
    def _one_or_each(self, values: Any) -> Any:
        return values[0] if len(values) == 1 else values

    @property
    def converged_(self) -> bool:
        """Whether a whole pass ended with no mistake, for every class."""
        return self.stop_reason_ == "converged"

    @property
    def n_updates_(self) -> int:
        """The number of updates, over all classes."""
        return int(self._each("updates").sum())

    @property
    def n_mistakes_(self) -> int:
        """The training rows that are left on the wrong side, summed over the classes."""
        return int(self._each("mistakes").sum())


@documented_stepwise
class PLA(_Perceptron):
    """The perceptron learning algorithm: at each mistake, w += eta y x and b += eta y.

    With several classes each meets the rest, and `alpha_`, `updates_` and `novikoff_` have an
    element for each.
    """

    _name = "pla"
    _counterpart = sklearn.linear_model.Perceptron
    order: str

    def __init__(
        self,
        form: str = "primal",
        eta: float = 1.0,
        *,
        variant: str = "plain",
        order: str = "cyclic",
        kernel: str = "linear",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        cache_size: float = 200,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        record: bool = False,
        novikoff: bool = False,
        class_weight: ClassWeight = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _translate(self, options: Any) -> None:
        if callable(vars(self)["kernel"]):
            raise ValueError("kernel must be a name; for a function's values, use 'precomputed'")
        options.shuffle = choice("order", self.order, ("cyclic", "random")) == "random"

    @classmethod
    def _parameters_for(cls, options: Any) -> dict[str, Any]:
        order = "random" if options.shuffle else "cyclic"
        return super()._parameters_for(options) | {"order": order, "eta": options.eta or 1.0}

    def _exported(self) -> Any:
        parts = self._parts
        if parts.method.kernel.type in ("linear", "precomputed"):
            return super()._exported()
        vectors, weights = from_native(parts.vectors), from_native(parts.weights)
        return kernel_perceptron(
            parts.method.kernel, vectors, weights, self._each("bias"), self.classes_
        )

    @property
    def alpha_(self) -> Floats:
        """For each training row, eta times its updates: w = Σ alpha y x from a start at zero."""
        count = max(len(output.votes) for output in self._parts.outputs)
        votes = [np.resize(output.votes, count) for output in self._parts.outputs]
        alphas: Floats = self._one_or_each(np.array(votes))
        return alphas

    @property
    def updates_(self) -> Updates | list[Updates]:
        """Every update in turn. Needs `record=True`."""
        if not self._parts.method.record:
            raise AttributeError("updates_ is only available when fitted with record=True")
        linear = self._parts.method.kernel.type == "linear"
        width = self._parts.weights[3][1] + 1
        records = []
        for output in self._parts.outputs:
            path = output.path.reshape(-1, width)
            planes = (path[:, :-1], path[:, -1]) if linear else (None, None)
            records.append(Updates(output.updated_rows.astype(np.int64), *planes))
        updates: Updates | list[Updates] = self._one_or_each(records)
        return updates

    @property
    def novikoff_(self) -> Novikoff | list[Novikoff | None] | None:
        """Novikoff's bound, or None if the classes are not separable. Needs `novikoff=True`.

        It covers the plain variant, in either form and any order, from a start at zero.
        """
        if not self._parts.method.novikoff:
            raise AttributeError("novikoff_ is only available when fitted with novikoff=True")
        found = [output.novikoff for output in self._parts.outputs]
        bounds: Novikoff | list[Novikoff | None] | None = self._one_or_each(
            [None if one is None else Novikoff(one.radius, one.margin, one.bound) for one in found]
        )
        return bounds


@documented_stepwise
class Perceptron(_Perceptron):
    """The perceptron as scikit-learn has it: shuffled, and stopping when its loss stalls."""

    _name = "perceptron"
    _counterpart = sklearn.linear_model.Perceptron
    early_stopping: bool
    validation_fraction: float

    def __init__(
        self,
        *,
        penalty: str | None = None,
        alpha: float = 1e-4,
        l1_ratio: float = 0.15,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        tol: float | None = 1e-3,
        shuffle: bool = True,
        verbose: bool | int = 0,
        eta0: float = 1.0,
        n_jobs: int | None = None,
        random_state: Seed = 0,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 5,
        class_weight: ClassWeight = None,
        warm_start: bool = False,
    ) -> None:
        self._store_parameters(locals())

    def _translate(self, options: Any) -> None:
        share = number("validation_fraction", self.validation_fraction)
        if flag("early_stopping", self.early_stopping):
            options.validation_share = share

    @classmethod
    def _parameters_for(cls, options: Any) -> dict[str, Any]:
        return super()._parameters_for(options) | {"eta0": options.eta or 1.0}

    def partial_fit(
        self, X: Samples, y: Any, classes: Any = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """One pass over these samples. The first call needs all the `classes`."""
        return self._continue(X, y, sample_weight, classes)

    def _batch_targets(self, y: Any, classes: Any, options: Any) -> tuple[Targets, Floats | None]:
        known = vars(self).get("classes_")
        if classes is None and known is None:
            raise ValueError("classes must be passed on the first call to partial_fit")
        every = encode_labels(np.unique(np.asarray(known if classes is None else classes)))
        if known is not None and not np.array_equal(every.classes, known):
            raise ValueError(f"classes={classes!r} is not the same as on the last call: {known!r}")
        set_class_weights(options, self.class_weight, every)
        labels = as_column(y, self)
        if not (found := np.isin(labels, every.classes)).all():
            row = int(found.argmin())
            raise ValueError(f"row {row}: the label {labels[row]} is not among the classes")
        assert every.values is not None
        values = every.values[np.searchsorted(every.classes, labels)]
        return every._replace(values=values), every.values


@documented_stepwise.but(
    eta="The step size. None is one that cannot diverge: 0.1 over the largest ‖(x, 1)‖² so far, "
    "or 0.1 if normalised.",
    tol="Stop when the error has fallen by less than this share, for `n_iter_no_change` passes. "
    "None runs all `max_iter`.",
)
class LMS(_Stepwise, LinearRegressor):
    """Least mean squares, the rule of Widrow and Hoff: w += eta (y - w·x - b) x for each sample."""

    _name = "lms"
    _counterpart = sklearn.linear_model.LinearRegression
    normalized: bool

    def __init__(
        self,
        eta: float | None = None,
        *,
        normalized: bool = False,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        tol: float | None = 1e-3,
        n_iter_no_change: int = 5,
        shuffle: bool = False,
        random_state: Seed = None,
        warm_start: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _translate(self, options: Any) -> None:
        options.variant = "normalized" if flag("normalized", self.normalized) else "plain"

    @classmethod
    def _parameters_for(cls, options: Any) -> dict[str, Any]:
        return super()._parameters_for(options) | {"normalized": options.variant != "plain"}

    def partial_fit(self, X: Samples, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """One pass over these samples. If it diverges, the model stays as it was."""
        return self._continue(X, y, sample_weight)
