"""The labels and class weights of a classifier, as the library takes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets

from ._model import Targets
from ._parameters import ClassWeight, number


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


def set_class_weights(options: Any, class_weight: ClassWeight, targets: Targets) -> None:
    if isinstance(class_weight, Mapping):
        labels = targets.classes.tolist()
        code_of = {label: i if targets.names else label for i, label in enumerate(labels)}
        for key, weight in class_weight.items():
            if key not in code_of:
                raise ValueError(f"class_weight has the key {key!r}, which is not a class")
            if not 0 <= number(f"class_weight[{key!r}]", weight) < np.inf:
                rule = "must be finite and not negative"
                raise ValueError(f"class_weight[{key!r}] {rule}, got {weight}")
        options.class_weights = {
            float(code_of[key]): float(weight) for key, weight in class_weight.items()
        }
    elif class_weight is not None:
        if not isinstance(class_weight, str) or class_weight != "balanced":
            choices = "None, 'balanced' or a dict"
            raise ValueError(f"class_weight must be {choices}, got {class_weight!r}")
        options.balance_classes = True


def class_weight_of(
    options: Any, codes: list[float], classes: NDArray[Any], factors: list[float] | None = None
) -> ClassWeight:
    """The reverse. Weights on top of balancing need each class's whole factor."""
    label_of = dict(zip(codes, classes.tolist(), strict=True))
    if options.balance_classes and options.class_weights and factors:
        return dict(zip(classes.tolist(), factors, strict=True))
    weights = {label_of[code]: weight for code, weight in options.class_weights.items()}
    return weights or ("balanced" if options.balance_classes else None)
