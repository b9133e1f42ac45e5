"""Learners with a short-term memory: they take one dated sample at a time, and forget on time."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.svm import SVC, SVR

from ._arrays import Floats, Samples
from ._docs import documented_online
from ._export import Expansion, kernel_machine
from ._online_base import BaseOnline
from ._online_classifier import OnlineClassifier
from ._online_fitted import SVMAttributes
from ._river import register_with_river
from ._times import Duration

__all__ = ["AdaptiveSVC", "OnlineKNN", "OnlineSVC", "OnlineSVR"]


@documented_online
class OnlineSVC(SVMAttributes, OnlineClassifier):
    """A support vector classifier that is, after each change, the optimum of what it holds."""

    _type = "svc"

    def __init__(
        self,
        *,
        window: int = 1000,
        max_age: Duration | None = None,
        half_life: Duration | None = None,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        scale: bool = True,
        budget: int | None = None,
        budget_policy: str = "project",
        update_work: int | None = None,
        cache_size: float = 32,
    ) -> None:
        self._store_parameters(locals())

    def coefficients(self, first: Any = None, second: Any = None) -> tuple[Floats, float]:
        """β for each of `samples_`, and b, in f(x) = Σ βᵢ k(xᵢ, x) + b, whatever the budget.

        The machine is that of two labels, and positive for the second. With two classes they may
        be left out.
        """
        labels = self.classes_.tolist()
        if first is None and second is None and len(labels) == 2:
            first, second = labels
        if first == second or first not in labels or second not in labels:
            raise ValueError(f"a machine needs two of {labels}, got {first!r} and {second!r}")
        place_of, codes = self._started.learner.classes.index, self._started.labels.codes
        return self._machine(place_of(codes[first]), place_of(codes[second]))

    def _exported(self, parameters: dict[str, Any], X: Samples, y: NDArray[Any]) -> Any:
        labels = self.classes_.tolist()
        if len(labels) < 2:
            raise ValueError("scikit-learn's SVC needs two classes, and the learner knows one")
        groups = np.array([labels.index(label) for label in y.tolist()])
        sign = -1 if len(labels) > 2 else 1
        table, intercepts = np.zeros((len(labels) - 1, len(y))), []
        for first, second in combinations(range(len(labels)), 2):
            betas, bias = self.coefficients(labels[first], labels[second])
            table[second - 1] += sign * betas * (groups == first)
            table[first] += sign * betas * (groups == second)
            intercepts.append(sign * bias)
        expansion = Expansion.of(X, groups, table, intercepts, self.gamma_)
        return kernel_machine(SVC, parameters, expansion, classes_=self.classes_)


@documented_online
class OnlineSVR(SVMAttributes, RegressorMixin, BaseOnline):
    """Support vector regression that is, after each change, the optimum of what it holds."""

    _type = "svr"

    def __init__(
        self,
        *,
        window: int = 1000,
        max_age: Duration | None = None,
        half_life: Duration | None = None,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        scale: bool = True,
        budget: int | None = None,
        budget_policy: str = "project",
        update_work: int | None = None,
        cache_size: float = 32,
    ) -> None:
        self._store_parameters(locals())

    def coefficients(self) -> tuple[Floats, float]:
        """β for each of `samples_`, and b, in f(x) = Σ βᵢ k(xᵢ, x) + b, whatever the budget."""
        return self._machine(0, 1)

    def _exported(self, parameters: dict[str, Any], X: Samples, y: NDArray[Any]) -> Any:
        betas, bias = self.coefficients()
        expansion = Expansion.of(X, np.zeros(len(y), int), betas[None], [bias], self.gamma_)
        return kernel_machine(SVR, parameters, expansion)


@documented_online
class OnlineKNN(OnlineClassifier):
    """A vote of the nearest samples in a dated memory. A tie goes to the nearer class."""

    _type = "knn"

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        window: int = 1000,
        max_age: Duration | None = None,
        half_life: Duration | None = None,
        scale: bool = True,
        budget: int | None = None,
    ) -> None:
        self._store_parameters(locals())


@documented_online
class AdaptiveSVC(OnlineClassifier):
    """A classifier for drifting streams, with nothing to tune.

    It learns how far to trust SVMs with several windows and kernels, linear classifiers, and the
    nearest samples in a long memory, which knows the situations that return.
    """

    _type = "adaptive"

    def __init__(self, *, update_work: int | None = None) -> None:
        self._store_parameters(locals())


register_with_river(OnlineClassifier, OnlineSVR)
