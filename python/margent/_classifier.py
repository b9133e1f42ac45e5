"""What SVC and NuSVC share: labels, class weights, votes and probabilities."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from . import _native
from ._arrays import Floats, Samples, as_column
from ._base import BaseSVM, Targets
from ._parameters import flag, number, wants_probability


def encode_labels(y: NDArray[Any]) -> Targets:
    """Numbers that a double holds exactly stand for themselves, and other labels are numbered."""
    if y.dtype.kind == "f" and not np.isfinite(y).all():
        row = int(np.argmin(np.isfinite(y)))
        raise ValueError(f"row {row}: the label is {y[row]}; it must not be NaN or infinity")
    if y.dtype.kind == "O":
        is_text = [isinstance(label, str) for label in y]
        if any(is_text) and not all(is_text):
            row = is_text.index(False)
            raise ValueError(f"row {row}: the label is {y[row]!r}, among labels that are text")
    whole = y.dtype.kind in "biu" or (y.dtype.kind == "f" and (y == np.trunc(y)).all())
    if not whole:
        check_classification_targets(y)
    classes = np.unique(y)
    if whole and (np.abs(classes.astype(np.float64)) < 2**53).all():
        return Targets(np.ascontiguousarray(y, dtype=np.float64), classes)
    numbers = np.searchsorted(classes, y).astype(np.float64)
    return Targets(numbers, classes, tuple(classes.astype(str).tolist()))


def _has_probabilities(estimator: "BaseSVC") -> bool:
    if not wants_probability(estimator.probability):
        raise AttributeError("predict_proba is not available when probability=False")
    return True


class BaseSVC(ClassifierMixin, BaseSVM):
    probability: bool
    class_weight: Mapping[Any, float] | str | None
    decision_function_shape: str
    break_ties: bool

    def _targets(self, y: Any, options: _native.SvmOptions) -> Targets:
        self._check_shape()
        targets = encode_labels(as_column(y, self))
        if isinstance(self.class_weight, Mapping):
            labels = targets.classes.tolist()
            code_of = {label: i if targets.names else label for i, label in enumerate(labels)}
            for key, weight in self.class_weight.items():
                if key not in code_of:
                    raise ValueError(f"class_weight has the key {key!r}, which is not a class")
                if not 0 <= number(f"class_weight[{key!r}]", weight) < np.inf:
                    rule = "must be finite and not negative"
                    raise ValueError(f"class_weight[{key!r}] {rule}, got {weight}")
            options.class_weights = {
                float(code_of[key]): float(weight) for key, weight in self.class_weight.items()
            }
        elif self.class_weight is not None:
            if not isinstance(self.class_weight, str) or self.class_weight != "balanced":
                choices = "None, 'balanced' or a dict"
                raise ValueError(f"class_weight must be {choices}, got {self.class_weight!r}")
            options.balance_classes = True
        return targets

    def _check_shape(self) -> None:
        if self.decision_function_shape not in ("ovr", "ovo"):
            got = self.decision_function_shape
            raise ValueError(f"decision_function_shape must be 'ovr' or 'ovo', got {got!r}")

    def _adopt(self, model: _native.Model, note: dict[str, Any]) -> None:
        super()._adopt(model, note)
        labels = np.array(model.class_names or model.parts.classes)
        self.classes_ = labels.astype(note.get("label_type", labels.dtype))
        label_of = dict(zip(model.parts.classes, self.classes_.tolist(), strict=True))
        options = model.parts.options
        if options.balance_classes and not options.class_weights:
            self.class_weight = "balanced"
        elif options.class_weights:
            factors = dict(zip(model.parts.classes, model.parts.class_factors, strict=True))
            weighted = factors if options.balance_classes else options.class_weights
            self.class_weight = {label_of[code]: factors[code] for code in weighted}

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
        with np.errstate(divide="ignore"):
            logarithms: Floats = np.log(self.predict_proba(X))
        return logarithms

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
