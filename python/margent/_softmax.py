"""The linear classifiers that can give probabilities."""

import warnings
from typing import Any

import numpy as np
import sklearn.linear_model
from numpy.typing import NDArray
from sklearn.utils.metaestimators import available_if

from . import _native
from ._arrays import Floats, Samples, logarithms
from ._docs import documented_linear
from ._export import counterpart
from ._linear_base import Convex, LinearClassifier
from ._linear_parameters import choice, from_method, penalty_named
from ._parameters import ClassWeight, Seed, number


def _has_probabilities(estimator: Any) -> bool:
    if vars(estimator).get("activation", "softmax") not in ("softmax", "sigmoid"):
        raise AttributeError("predict_proba needs the softmax or sigmoid activation")
    return True


class _Probable(LinearClassifier):
    @available_if(_has_probabilities)
    def predict_proba(self, X: Samples) -> Floats:
        """A column for each of `classes_`."""
        return self._apply(_native.Model.probabilities, X)

    @available_if(_has_probabilities)
    def predict_log_proba(self, X: Samples) -> Floats:
        """The logarithm of `predict_proba`."""
        return logarithms(self.predict_proba(X))

    def _with_separate_outputs(self, fitted: Any, loss: str) -> Any:
        """The same weights in the scikit-learn class that takes no softmax of them."""
        attributes = {name: value for name, value in vars(fitted).items() if name.endswith("_")}
        kept = {name: self.get_params()[name] for name in ("fit_intercept", "class_weight")}
        return counterpart(sklearn.linear_model.SGDClassifier, kept | {"loss": loss}, **attributes)


@documented_linear.but(
    penalty="'l1', 'l2', 'elasticnet' or None. By default `l1_ratio` and `C` decide.",
    C="The price of an error. Raise it to follow the data more closely. Infinity is no penalty.",
)
class LogisticRegression(_Probable, Convex):
    """Minimises C × Σ logistic loss + the penalty. Several classes share one softmax."""

    _name = "logistic"
    _counterpart = sklearn.linear_model.LogisticRegression
    _translated = ("C", "l1_ratio", "penalty")
    _SOLVERS = ("lbfgs", "liblinear", "newton-cg", "newton-cholesky", "sag", "saga")
    penalty: str | None
    C: float
    l1_ratio: float | None
    solver: str

    def __init__(
        self,
        penalty: str | None = "deprecated",
        *,
        C: float = 1.0,
        l1_ratio: float | None = 0.0,
        dual: bool = False,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        intercept_scaling: float | None = None,
        class_weight: ClassWeight = None,
        random_state: Seed = None,
        solver: str = "lbfgs",
        max_iter: int = 100,
        verbose: bool | int = 0,
        warm_start: bool = False,
        bound: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _translate(self, options: Any) -> None:
        choice("solver", self.solver, self._SOLVERS)
        options.l1_ratio = 0.0 if self.l1_ratio is None else number("l1_ratio", self.l1_ratio)
        by_ratio = {0.0: "l2", 1.0: "l1"}.get(options.l1_ratio, "elasticnet")
        options.penalty = penalty_named(by_ratio if self.penalty == "deprecated" else self.penalty)
        if number("C", self.C) == np.inf:
            options.penalty = "none"
        else:
            options.c = float(self.C)
        if options.l1_ratio != 0 and self.penalty not in ("deprecated", "elasticnet", by_ratio):
            self._warn_of_overridden("l1_ratio")
        if self.penalty is None and self.C not in (1, np.inf):
            self._warn_of_overridden("C")

    def _warn_of_overridden(self, name: str) -> None:
        value = getattr(self, name)
        warnings.warn(f"{name}={value} has no effect with penalty={self.penalty!r}", stacklevel=6)

    @classmethod
    def _parameters_for(cls, options: Any) -> dict[str, Any]:
        ratio = {"l1": 1.0, "elastic_net": options.l1_ratio}.get(options.penalty, 0.0)
        price = np.inf if options.penalty == "none" else options.c
        own = {"penalty": "deprecated", "l1_ratio": ratio, "C": price}
        return super()._parameters_for(options) | own

    def _exported_parameters(self) -> dict[str, Any]:
        options = self._parts.method
        # With 'liblinear', scikit-learn and its converters would not take the softmax.
        chosen = {"solver": "saga" if options.penalty in ("l1", "elastic_net") else "lbfgs"}
        parameters = super()._exported_parameters() | chosen | {"dual": False}
        if self._counterpart().penalty != "deprecated":  # Before scikit-learn 1.8.
            parameters["penalty"] = from_method(options)["penalty"]
            parameters["l1_ratio"] = options.l1_ratio if options.penalty == "elastic_net" else None
        return parameters

    def _exported(self) -> Any:
        fitted = super()._exported()
        options: Any = self._parts.method
        separate = options.one_against_rest and len(self.classes_) > 2
        return self._with_separate_outputs(fitted, "log_loss") if separate else fitted

    @property
    def n_iter_(self) -> NDArray[np.int32]:
        """The number of Newton steps, in an array of one."""
        return np.array([self._fitted.summary.iterations], dtype=np.int32)


@documented_linear.but(
    alpha="The strength of the penalty. Raise it to lower `lipschitz_`.",
    tol="Stop when the gradient, over standardised features, is this short.",
)
class SingleLayerClassifier(_Probable):
    """f(Wx + b), with an output for each class. Minimises the mean loss + ½ alpha ‖W‖²."""

    _name = "single-layer"
    _counterpart = sklearn.linear_model.LogisticRegression

    def __init__(
        self,
        activation: str = "softmax",
        *,
        norm: str = "spectral",
        alpha: float = 1e-3,
        fit_intercept: bool = True,
        class_weight: ClassWeight = None,
        tol: float = 1e-4,
        max_iter: int = 5000,
        warm_start: bool = False,
        verbose: bool | int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _exported(self) -> Any:
        """With two classes there is one output there, which is the difference of ours."""
        activation = self._parts.method.activation
        fitted = super()._exported()
        if len(self.classes_) == 2:
            # Two sigmoids mirror each other, so their log odds are half of the difference.
            share = 0.5 if activation == "sigmoid" else 1
            fitted.coef_ = share * np.diff(fitted.coef_, axis=0)
            fitted.intercept_ = share * np.diff(fitted.intercept_)
        if activation == "softmax":
            return fitted
        loss = "log_loss" if activation == "sigmoid" else "squared_error"
        return self._with_separate_outputs(fitted, loss)

    def outputs(self, X: Samples) -> Floats:
        """f(Wx + b), with a column for each of `classes_`."""
        return self._apply(_native.Model.class_scores, X)
