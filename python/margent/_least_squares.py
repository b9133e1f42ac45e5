"""Least squares, alone and under each penalty."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import sklearn.linear_model
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._arrays import Floats, Samples, from_native
from ._docs import documented_linear
from ._linear_base import Convex, LinearRegressor
from ._linear_parameters import choice
from ._model import Targets
from ._parameters import Seed, integer, number
from ._paths import regularization_path

if TYPE_CHECKING:
    from typing_extensions import Self


@documented_linear
class LinearRegression(LinearRegressor, Convex):
    """Least squares. Where columns are dependent, it gives the shortest weights that fit best."""

    _name = "least-squares"
    _counterpart = sklearn.linear_model.LinearRegression

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        copy_X: bool = True,
        tol: float = 1e-6,
        n_jobs: int | None = None,
        positive: bool = False,
    ) -> None:
        self._store_parameters(locals())

    def _accept(self, model: _native.Model, X: Samples, targets: Targets) -> None:
        super()._accept(model, X, targets)
        # A pickled model lacks its factor.
        self._factor = from_native(self._parts.factor)
        self._samples_seen = np.shape(targets.values)[-1]  # type: ignore[arg-type]

    @property
    def rank_(self) -> int:
        """The rank of the centred samples, if the fit factorised them."""
        if (rank := self._parts.rank) is None:
            raise AttributeError("rank_ is not available, as this fit did not factorise X")
        return rank

    @property
    def singular_(self) -> Floats:
        """Their singular values, computed when asked for. A model file does not keep them."""
        if not np.size(vars(self).get("_factor", ())):
            raise AttributeError("singular_ is only available after a fit that factorised X")
        values: Floats = np.linalg.svd(self._factor, compute_uv=False)
        return values[: min(self._samples_seen, self.n_features_in_)]


@documented_linear
class Ridge(LinearRegressor, Convex):
    """Minimises ‖y - Xw - b‖² + alpha ‖w‖². `objective_` is half of that."""

    _name = "ridge"
    _counterpart = sklearn.linear_model.Ridge
    _translated = ("alpha", "max_iter")
    _SOLVERS = ("auto", "svd", "cholesky", "lsqr", "sparse_cg", "sag", "saga", "lbfgs")
    alpha: Any
    max_iter: int | None
    solver: str

    def __init__(
        self,
        alpha: float | ArrayLike = 1.0,
        *,
        fit_intercept: bool = True,
        copy_X: bool = True,
        max_iter: int | None = None,
        tol: float = 1e-4,
        solver: str = "auto",
        positive: bool = False,
        random_state: Seed = None,
        bound: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _translate(self, options: Any) -> None:
        choice("solver", self.solver, self._SOLVERS)
        alphas = [number("alpha", alpha) for alpha in np.ravel(self.alpha).tolist()]
        if len(alphas) == 1:
            options.alpha = alphas[0]
        else:
            options.target_alphas = alphas or [np.nan]
        if self.max_iter is not None:
            options.max_iterations = integer("max_iter", self.max_iter, 1, 2**63 - 1)

    @classmethod
    def _parameters_for(cls, options: Any) -> dict[str, Any]:
        return super()._parameters_for(options) | {"alpha": options.target_alphas or options.alpha}

    @property
    def n_iter_(self) -> NDArray[np.int64]:
        """The corrections or Newton steps for each target."""
        return np.array([output.summary.iterations for output in self._parts.outputs])

    @property
    def solver_(self) -> str:
        """Always 'auto', as `solver` is only a hint."""
        check_is_fitted(self)
        return "auto"


class _Sparse(LinearRegressor, Convex):
    __metadata_request__fit: ClassVar = {"check_input": UNUSED}

    @staticmethod
    def path(
        X: Samples,
        y: Any,
        *,
        l1_ratio: float = 0.5,
        eps: float = 1e-3,
        n_alphas: int = 100,
        alphas: int | ArrayLike | None = None,
        precompute: Any = "auto",
        Xy: Any = None,
        copy_X: bool = True,
        coef_init: Any = None,
        verbose: bool | int = False,
        return_n_iter: bool = False,
        positive: bool = False,
        check_input: bool = True,
        **params: Any,
    ) -> tuple[Any, ...]:
        """scikit-learn's `enet_path`, for one target: the elastic net's path, with no intercept.

        As there, `Lasso.path` is the same function, and needs `l1_ratio=1`. `precompute`, `Xy`,
        `copy_X`, `coef_init` and `check_input` are hints. `params` are `sample_weight` and those
        of `ElasticNet`.

        Returns the falling alphas, the weights with a column for each, the duality gaps and, with
        `return_n_iter`, the Newton steps.
        """
        if np.ndim(y) > 1:
            raise ValueError(f"y must have one dimension, got the shape {np.shape(y)}")
        weights = params.pop("sample_weight", None)
        net = ElasticNet(l1_ratio=l1_ratio, fit_intercept=False, positive=positive, **params)
        alphas = n_alphas if alphas is None else alphas
        alphas = np.sort(alphas)[::-1] if np.ndim(alphas) else alphas
        path = regularization_path(net, X, y, alphas, eps=eps, sample_weight=weights)
        for fitted in path.estimators if verbose else []:
            fitted._print_summary()
        results = path.alphas, path.coefs.T, np.array([one.dual_gap_ for one in path.estimators])
        return (*results, [one.n_iter_ for one in path.estimators]) if return_n_iter else results

    def fit(
        self, X: Samples, y: Any, sample_weight: ArrayLike | None = None, check_input: bool = True
    ) -> Self:
        """Fits the model. The input is checked whatever `check_input` says, at no extra cost."""
        return self._fit(X, y, sample_weight)

    @property
    def n_iter_(self) -> Any:
        """The Newton steps, for each target."""
        return self._shaped([summary.iterations for summary in self._each("summary")])

    @property
    def sparse_coef_(self) -> Any:
        return self._sparse_weights()

    @property
    def dual_gap_(self) -> Any:
        """How far the objective can be above its minimum, for each target."""
        summaries = self._each("summary")
        return self._shaped(np.array([summary.gap * summary.objective for summary in summaries]))


@documented_linear
class Lasso(_Sparse):
    """Minimises the mean of ½ (y - w·x - b)², plus alpha ‖w‖₁."""

    _name = "lasso"
    _counterpart = sklearn.linear_model.Lasso
    l1_ratio = 1.0

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        fit_intercept: bool = True,
        precompute: Any = False,
        copy_X: bool = True,
        max_iter: int = 1000,
        tol: float = 1e-4,
        warm_start: bool = False,
        positive: bool = False,
        random_state: Seed = None,
        selection: str = "cyclic",
        bound: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())


@documented_linear
class ElasticNet(_Sparse):
    """Minimises the mean of ½ (y - w·x - b)², plus alpha times a mix of ‖w‖₁ and ½ ‖w‖²."""

    _name = "elastic-net"
    _counterpart = sklearn.linear_model.ElasticNet

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        l1_ratio: float = 0.5,
        fit_intercept: bool = True,
        precompute: Any = False,
        max_iter: int = 1000,
        copy_X: bool = True,
        tol: float = 1e-4,
        warm_start: bool = False,
        positive: bool = False,
        random_state: Seed = None,
        selection: str = "cyclic",
        bound: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())


@documented_linear.but(
    alpha="The price of each feature, beside the mean of ½ (y - w·x - b)².",
    bound="The most features to use. Without it or `alpha`, it is the root of their number.",
)
class BestSubset(LinearRegressor):
    """Least squares on the few features that serve best: the L0 penalty.

    Branch and bound finds the best subset of up to 25 features, and of up to 32 unless it warns.
    Beyond, features are added greedily and then exchanged until no single exchange helps.
    """

    _name = "best-subset"
    _counterpart = sklearn.linear_model.LinearRegression
    _translated = ("alpha", "bound")
    alpha: float | None
    bound: int | None

    def __init__(
        self,
        bound: int | None = None,
        *,
        alpha: float | None = None,
        fit_intercept: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _method(self, features: int) -> Any:
        options = super()._method(features)
        if self.alpha is not None and self.bound is not None:
            raise ValueError("BestSubset takes bound or alpha, not both")
        if self.alpha is not None:
            options.alpha = number("alpha", self.alpha)
        else:
            most = np.ceil(features**0.5) if self.bound is None else self.bound
            options.bound = number("bound", most)
        return options

    @classmethod
    def _parameters_for(cls, options: Any) -> dict[str, Any]:
        bounded = {"alpha": None, "bound": int(options.bound)} if options.bound else {}
        return super()._parameters_for(options) | bounded

    @property
    def support_(self) -> NDArray[np.bool_]:
        """Whether each feature is used."""
        used: NDArray[np.bool_] = self.coef_ != 0
        return used

    @property
    def exact_(self) -> bool:
        """Whether the search proved that no other subset is better."""
        return self.stop_reason_ == "converged"
