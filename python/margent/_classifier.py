"""What SVC and NuSVC share: labels, class weights, votes and probabilities."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if

from . import _native
from ._arrays import Floats, Samples, as_column, logarithms
from ._base import BaseSVM
from ._classes import class_weight_of, encode_labels, set_class_weights
from ._model import ModelClassifier, Targets
from ._parameters import ClassWeight, flag, wants_probability

_CERTAIN_LOG_ODDS = 40.0


def _has_probabilities(estimator: "BaseSVC") -> bool:
    if not wants_probability(estimator.probability):
        raise AttributeError("predict_proba is not available when probability=False")
    return True


class BaseSVC(ModelClassifier, BaseSVM):
    probability: bool
    class_weight: ClassWeight
    decision_function_shape: str
    break_ties: bool

    def _targets(self, y: Any, options: _native.SvmOptions) -> Targets:
        self._check_shape()
        flag("break_ties", self.break_ties)
        targets = encode_labels(as_column(y, self))
        set_class_weights(options, self.class_weight, targets)
        return targets

    def _check_shape(self) -> None:
        if self.decision_function_shape not in ("ovr", "ovo"):
            got = self.decision_function_shape
            raise ValueError(f"decision_function_shape must be 'ovr' or 'ovo', got {got!r}")

    def _adopt(self, model: _native.Model, note: dict[str, Any]) -> None:
        super()._adopt(model, note)
        parts = model.parts
        factors = parts.class_factors
        self.class_weight = class_weight_of(parts.options, parts.classes, self.classes_, factors)

    def _exported(self, **attributes: Any) -> Any:
        parts = self._fitted.parts
        offsets = self.probB_
        for i, machine in enumerate(parts.machines[: len(offsets)]):
            if machine.calibration is None:  # One of its classes has no weight, and surely loses.
                offsets[i] = np.copysign(_CERTAIN_LOG_ODDS, machine.bias)
        attributes |= {"classes_": self.classes_, "class_weight_": self.class_weight_}
        return super()._exported(_probA=self.probA_, _probB=offsets, **attributes)

    def predict(self, X: Samples) -> NDArray[Any]:
        """The class with the most votes, for each row. It does not depend on `probability`."""
        break_ties = flag("break_ties", self.break_ties)
        if break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        codes = self._fitted.parts.classes
        if break_ties and len(codes) > 2:
            winners = self._apply(_native.Model.class_scores, X).argmax(axis=1)
        else:
            winners = np.array(codes).searchsorted(self._apply(_native.Model.predict, X)[:, 0])
        labels: NDArray[Any] = self.classes_.take(winners)
        return labels

    def decision_function(self, X: Samples) -> Floats:
        """With two classes, a value per row that is positive for `classes_[1]`.

        With more, a column per class ('ovr'), or per pair of classes ('ovo').
        """
        self._check_shape()
        if self._sign > 0:
            return self._apply(_native.Model.decision_values, X)[:, 0]
        if self.decision_function_shape == "ovr":
            return self._apply(_native.Model.class_scores, X)
        values = self._apply(_native.Model.decision_values, X)
        return np.negative(values, out=values)

    @available_if(_has_probabilities)
    def predict_proba(self, X: Samples) -> Floats:
        """A column for each of `classes_`. Needs `probability=True`."""
        if not self._fitted.parts.options.probability:
            raise NotFittedError(
                "predict_proba is not available when fitted with probability=False"
            )
        return self._apply(_native.Model.probabilities, X)

    @available_if(_has_probabilities)
    def predict_log_proba(self, X: Samples) -> Floats:
        """The logarithm of `predict_proba`."""
        return logarithms(self.predict_proba(X))

    @property
    def class_weight_(self) -> Floats:
        """The factor on each class's weights."""
        return np.array(self._fitted.parts.class_factors)

    def _calibrations(self, field: str) -> Floats:
        parts = self._fitted.parts
        machines = parts.machines if parts.options.probability else []
        return np.array([getattr(machine.calibration, field, 0.0) for machine in machines])

    @property
    def probA_(self) -> Floats:
        """A in P(first class) = 1 / (1 + exp(A f + B)), where f is positive for that class."""
        return -self._calibrations("slope")

    @property
    def probB_(self) -> Floats:
        """B in the same formula."""
        return self._calibrations("offset")
