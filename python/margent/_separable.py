"""Decides linear separability, with evidence."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Samples, as_column, as_samples, as_weights, from_native
from ._classes import encode_labels
from ._parameters import threads_for


@dataclass(frozen=True)
class Separability:
    """The verdict on `classes`. It is true or false as `separable` is.

    If they are separable, `X @ coef + intercept` is negative on the first class and positive on the
    second. If not, `point` lies in both convex hulls: it is `weights @ X` over the rows of either
    class, whose weights add up to 1.

    With more than two classes, `pairs` has the verdict on each pair, up to the first that is not
    separable. The other fields are those of the last.
    """

    separable: bool
    classes: tuple[Any, Any]
    coef: Floats | None = None
    intercept: float | None = None
    point: Floats | None = None
    weights: Floats | None = None
    pairs: tuple["Separability", ...] = ()

    def __bool__(self) -> bool:
        return self.separable


def _verdict(found: _native.Separation, label_of: dict[float, Any], rows: int) -> Separability:
    classes = label_of[found.first], label_of[found.second]
    if found.separable:
        return Separability(True, classes, from_native(found.weights).toarray()[0], found.bias)
    weights = np.zeros(rows)
    weights[found.rows] = found.shares
    return Separability(
        False, classes, point=from_native(found.point).toarray()[0], weights=weights
    )


def separable(
    X: Samples, y: Any, sample_weight: ArrayLike | None = None, *, n_jobs: int | None = None
) -> Separability:
    """Whether a plane separates each class from each other. Rows of weight 0 are left out."""
    samples = as_samples(X, "separable")
    rows = samples.shape[0]
    targets = encode_labels(as_column(y, "separable"))
    assert targets.values is not None
    answers = _native.Answers(targets.values, as_weights(sample_weight, rows), 1)
    found = _native.separate(samples, answers, threads_for(n_jobs))
    label_of = dict(zip(np.unique(targets.values).tolist(), targets.classes.tolist(), strict=True))
    pairs = tuple(_verdict(one, label_of, rows) for one in found)
    return replace(pairs[-1], pairs=pairs if len(label_of) > 2 else ())
