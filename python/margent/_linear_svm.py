"""The linear support vector machines, for data of any size."""

from typing import Any

import sklearn.svm

from ._docs import documented_linear
from ._linear_base import Convex, LinearClassifier, LinearRegressor
from ._linear_parameters import choice
from ._parameters import ClassWeight, Seed
from ._phrases import LINEAR_LIMIT, with_phrase


class _LinearSVM(Convex):
    max_iter: int

    def _warning(self) -> str | None:
        warning = super()._warning()
        # scikit-learn warns of every fit that takes all its steps.
        if self._model.summary.iterations < self.max_iter:
            return warning
        cause = warning or f"the fit met tol, but took all of max_iter={self.max_iter} steps"
        return with_phrase(cause, LINEAR_LIMIT)


@documented_linear
class LinearSVC(LinearClassifier, _LinearSVM):
    """Linear support vector classification: minimises C × Σ loss + the penalty."""

    _name = "linear-svc"
    _counterpart = sklearn.svm.LinearSVC
    _translated = ("loss",)
    loss: str
    multi_class: str

    def __init__(
        self,
        penalty: str = "l2",
        loss: str = "squared_hinge",
        *,
        dual: bool | str = "auto",
        tol: float = 1e-4,
        C: float = 1.0,
        multi_class: str = "ovr",
        fit_intercept: bool = True,
        intercept_scaling: float | None = None,
        class_weight: ClassWeight = None,
        verbose: bool | int = 0,
        random_state: Seed = None,
        max_iter: int = 1000,
        l1_ratio: float = 0.5,
        bound: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _translate(self, options: Any) -> None:
        options.loss = choice("loss", self.loss, ("hinge", "squared_hinge"))
        if choice("multi_class", self.multi_class, ("ovr", "crammer_singer")) != "ovr":
            options.loss = "crammer_singer"

    @classmethod
    def _parameters_for(cls, options: Any) -> dict[str, Any]:
        known = super()._parameters_for(options)
        joint = {"loss": "squared_hinge", "multi_class": "crammer_singer"}
        return known | (joint if options.loss == "crammer_singer" else {})


@documented_linear
class LinearSVR(LinearRegressor, _LinearSVM):
    """Linear support vector regression: minimises C × Σ loss + the penalty."""

    _name = "linear-svr"
    _counterpart = sklearn.svm.LinearSVR
    _intercept_has_axis = True
    _translated = ("loss",)
    loss: str

    def __init__(
        self,
        *,
        epsilon: float = 0.0,
        tol: float = 1e-4,
        C: float = 1.0,
        loss: str = "epsilon_insensitive",
        fit_intercept: bool = True,
        intercept_scaling: float | None = None,
        dual: bool | str = "auto",
        verbose: bool | int = 0,
        random_state: Seed = None,
        max_iter: int = 1000,
        penalty: str = "l2",
        l1_ratio: float = 0.5,
        bound: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _translate(self, options: Any) -> None:
        losses = ("epsilon_insensitive", "squared_epsilon_insensitive")
        options.loss = choice("loss", self.loss, losses)
