"""Where each training sample stands to an SVM's margin."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, Samples
from ._parameters import threads_for
from ._training_data import Unwrapped, labels_of, training_data


@dataclass(frozen=True, kw_only=True, eq=False)
class Roles:
    """The arrays but `suspects` have an entry for each of `rows`.

    With over two classes, a row is described in the machine that leaves it the least margin.
    """

    #: All the rows of X, but for those of a table that have no target.
    rows: NDArray[np.intp] = field(repr=False)
    #: 'outside_margin', 'on_margin', 'inside_margin' or 'misclassified'. A regression has
    #: 'inside_tube', 'on_tube' and 'outside_tube', and one-class has 'outlier'.
    role: NDArray[np.str_] = field(repr=False)
    alpha: Floats = field(repr=False)
    #: y f(x), which should be at least 1. For a regression it is ε - |y - f(x)|, and for one-class
    #: f(x), which should both be at least 0.
    margin: Floats = field(repr=False)
    #: By how much it is not.
    slack: Floats = field(repr=False)
    #: The label on the other side.
    rival: NDArray[Any] = field(repr=False)
    #: The rows whose labels the others contradict, the most firmly first.
    suspects: NDArray[np.intp]
    #: The optimum lies between these two objectives.
    primal: float
    dual: float

    @property
    def gap(self) -> float:
        return self.primal - self.dual


def roles(model: Any, X: Samples, y: Any = None, sample_weight: ArrayLike | None = None) -> Roles:
    """The role of each training row in a kernel or linear SVM, and the likeliest wrong labels.

    The arguments after `model` must be those of its fit.
    """
    inner = Unwrapped.of(model)
    samples, answers, rows = training_data(inner, X, y, sample_weight)
    estimator = inner.trained
    found = _native.roles_of(estimator._fitted, samples, answers, threads_for(estimator.n_jobs))
    return Roles(
        rows=rows,
        role=np.array(found.roles()),
        alpha=found.alphas(),
        margin=found.margins(),
        slack=found.slacks(),
        rival=labels_of(estimator, found.rivals()),
        suspects=rows[found.suspects],
        primal=found.primal,
        dual=found.dual,
    )
