"""What the linear estimators share: fitting, their weights, and prediction."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin

from . import _native
from ._arrays import (
    Floats,
    Samples,
    as_column,
    as_dense,
    as_samples,
    as_targets,
    as_weights,
    check_length,
)
from ._classes import class_weight_of, encode_labels, set_class_weights
from ._coefficients import Coefficients, SparseCoefficients
from ._export import attributes_of, counterpart
from ._linear_parameters import from_method, to_method
from ._model import ModelClassifier, Targets
from ._parameters import flag, threads_for

if TYPE_CHECKING:
    from typing_extensions import Self


def _flat(values: ArrayLike | None) -> Floats | None:
    return None if values is None else np.ascontiguousarray(values, dtype=np.float64).ravel()


class BaseLinear(Coefficients):
    #: The model's name on the command line.
    _name: ClassVar[str]
    #: scikit-learn's class of the same name, or the nearest that predicts the same.
    _counterpart: ClassVar[type]
    #: The parameters that `_translate` turns into options itself.
    _translated: ClassVar[tuple[str, ...]] = ()

    def _translate(self, options: Any) -> None:
        """Sets the options that are not simply a parameter."""

    @classmethod
    def _parameters_for(cls, options: Any) -> dict[str, Any]:
        """The parameters of a model that another interface has fitted."""
        return from_method(options)

    def _targets(self, y: Any, options: Any) -> Targets:
        """Checks y, and sets the options that depend on it. Several targets come as rows."""
        raise NotImplementedError

    def _method(self, features: int) -> Any:
        plain = {
            name: value
            for name, value in vars(self).items()
            if name[0] != "_" and name[-1] != "_" and name not in self._translated
        }
        options = to_method(self._name, plain, features)
        self._translate(options)
        return options

    @staticmethod
    def _answers(targets: Targets, sample_weight: Any, rows: int) -> _native.Answers:
        assert targets.values is not None
        check_length(rows, targets.values.shape[-1])
        count = targets.values.size // rows
        return _native.Answers(targets.values.ravel(), as_weights(sample_weight, rows), count)

    def _earlier(self, targets: Targets) -> _native.Model | None:
        """The model that a warm start or `partial_fit` goes on from. It may be only a `coef_`."""
        if "coef_" not in (lacking := self._lacking()) and "_model" not in vars(self):
            if "intercept_" in lacking:
                self.intercept_ = 0
            if "classes_" in lacking:
                self.classes_ = targets.classes
        return self._fitted if self.__sklearn_is_fitted__() else None

    def _fit(
        self,
        X: Samples,
        y: Any,
        sample_weight: ArrayLike | None,
        coef: ArrayLike | None = None,
        intercept: ArrayLike | None = None,
    ) -> Self:
        samples = as_samples(X, self)
        options = self._method(samples.shape[1])
        targets = self._targets(y, options)
        if coef is not None and np.shape(coef)[-1:] != samples.shape[1:]:
            raise ValueError(f"coef_init needs {samples.shape[1]} columns, got {np.shape(coef)}")
        warm = flag("warm_start", vars(self).get("warm_start", False))
        model = _native.fit_linear(
            samples,
            self._answers(targets, sample_weight, samples.shape[0]),
            options,
            threads_for(self.n_jobs),
            self._watcher(),
            _flat(coef),
            _flat(intercept),
            self._earlier(targets) if warm and coef is None and intercept is None else None,
        )
        self._accept(model, X, targets)
        self._report_fit(stacklevel=4)
        return self

    def fit(self, X: Samples, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Fits the model. If that fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : array or sparse matrix of shape (n_samples, n_features)
        y : array of shape (n_samples,)
            Labels or targets. Least squares also takes (n_samples, n_targets).
        sample_weight : array of shape (n_samples,), optional
            Weight 5 acts as five copies of the row, and weight 0 as none.
        """
        return self._fit(X, y, sample_weight)

    @property
    def n_iter_(self) -> Any:
        """Newton steps, or passes over the samples: the most that any output took."""
        return self._fitted.summary.iterations

    @property
    def objective_(self) -> float:
        """What the fit minimised, summed over the outputs."""
        return self._fitted.summary.objective

    @property
    def lipschitz_(self) -> float:
        """The outputs change by at most this times the change in a sample, by Euclidean length."""
        model = self._fitted
        try:
            return _native.lipschitz_constant(model)
        except ValueError as error:
            raise AttributeError(str(error)) from None

    def _exported_parameters(self) -> dict[str, Any]:
        """Another class's parameters mean other things, and its intercept is always scaled."""
        parameters: dict[str, Any] = self.get_params()
        if not any(kind.__name__ == self._counterpart.__name__ for kind in type(self).__mro__):
            return {"fit_intercept": parameters["fit_intercept"]}
        return parameters | {"intercept_scaling": parameters.get("intercept_scaling") or 1}

    def _exported(self) -> Any:
        weights = self._shaped(as_dense(self._held()["coef_"]))
        names = ["intercept_", "classes_", "n_iter_", "t_", "rank_", "singular_", "dual_gap_"]
        return counterpart(
            self._counterpart,
            self._exported_parameters(),
            coef_=weights,
            n_features_in_=self._parts.features,
            **attributes_of(self, names),
        )

    def _note(self) -> dict[str, Any]:
        shapes = {"flat": self._flat_output, "intercept_axis": self._intercept_has_axis}
        return super()._note() | shapes


class Convex(BaseLinear):
    """A convex loss plus a penalty."""

    @property
    def gap_(self) -> float:
        """How far `objective_` can be above its minimum, as a share of it: the worst output's."""
        return self._fitted.summary.gap

    @property
    def alpha_(self) -> Any:
        """The factor on the penalty, for each output. With `bound`, the fit finds it."""
        return self._shaped(self._each("alpha"))


class LinearClassifier(ModelClassifier, SparseCoefficients, BaseLinear):
    class_weight: Any

    def _targets(self, y: Any, options: Any) -> Targets:
        targets = encode_labels(as_column(y, self))
        set_class_weights(options, self.class_weight, targets)
        return targets

    def _adopt(self, model: _native.Model, note: dict[str, Any]) -> None:
        super()._adopt(model, note)
        self.class_weight = class_weight_of(self._parts.method, model.classes, self.classes_)

    def predict(self, X: Samples) -> NDArray[Any]:
        """The class with the largest value, for each row."""
        places = self._apply(_native.classify, X)
        labels: NDArray[Any] = self.classes_.take(places[:, 0], mode="clip")
        return labels

    def decision_function(self, X: Samples) -> Floats:
        """w·x + b for each class. With two, one value per row, positive for `classes_[1]`."""
        values = self._apply(_native.Model.decision_values, X)
        if len(self.classes_) > 2:
            return values
        return values[:, 0] if values.shape[1] == 1 else values[:, 1] - values[:, 0]

    def certified_radius(self, X: Samples) -> Floats:
        """For each row, a distance such that no shorter change to it can alter its prediction."""
        return self._apply(_native.certified_radii, X)[:, 0]


class LinearRegressor(RegressorMixin, BaseLinear):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = self._name != "linear-svr"
        return tags

    def _targets(self, y: Any, options: Any) -> Targets:
        return Targets(as_targets(y, self, several=self._name != "linear-svr"))

    def _accept(self, model: _native.Model, X: Samples, targets: Targets) -> None:
        super()._accept(model, X, targets)
        assert targets.values is not None
        # In scikit-learn, only the unpenalised model keeps the axis of a single column.
        squeezed = self._name != "least-squares" and len(targets.values) == 1
        self._flat_output = targets.values.ndim == 1 or squeezed
        self._intercept_has_axis = targets.values.ndim == 2 or type(self)._intercept_has_axis

    def _adopt(self, model: _native.Model, note: dict[str, Any]) -> None:
        super()._adopt(model, note)
        self._flat_output = note.get("flat", len(self._parts.outputs) == 1)
        self._intercept_has_axis |= note.get("intercept_axis", False)

    def predict(self, X: Samples) -> Floats:
        """w·x + b for each row."""
        values = self._apply(_native.Model.predict, X)
        return values[:, 0] if self._flat_output else values
