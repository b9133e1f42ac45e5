"""k-means, with the name and parameters of `sklearn.cluster`."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import sklearn.cluster
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClusterMixin

from . import _native
from ._arrays import Floats, Samples, as_dense, as_samples, as_weights, from_native, read_only
from ._docs import documented_structure
from ._export import attributes_of, counterpart
from ._linear_parameters import choice
from ._model import Targets
from ._parameters import Seed, count, flag, number, seed_for, threads_for
from ._phrases import cluster_limit, empty_clusters, phrased, with_phrase
from ._transformer import Transformer, is_single

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["KMeans"]

#: How often a function for `init` is called, if `n_init` does not say.
_RUNS_FROM_A_FUNCTION = 10


@documented_structure.but(
    tol="A run ends when the centres' squared moves add up to at most this times the features' "
    "mean variance, or no sample changes its cluster.",
    random_state="Draws the first centres. None is the same as 0.",
)
class KMeans(ClusterMixin, Transformer):
    """The centres that leave the least sum of squared distances from each sample to its nearest."""

    n_clusters: int
    init: Any
    n_init: int | str
    max_iter: int
    tol: float
    random_state: Seed
    copy_x: bool
    algorithm: str
    #: Whether it was fitted on float32, which scikit-learn's centres must then be.
    _single = False

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: bool | int = 0,
        random_state: Seed = None,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _options(self) -> _native.KMeansOptions:
        options = _native.KMeansOptions()
        options.clusters = count("n_clusters", self.n_clusters)
        if isinstance(self.init, str | None):
            options.seeding = choice("init", self.init, ("k-means++", "random"))
        if self.n_init != "auto":
            options.restarts = count("n_init", self.n_init)
        options.max_iterations = count("max_iter", self.max_iter)
        options.tol = number("tol", self.tol)
        options.seed = seed_for(self.random_state)
        flag("copy_x", self.copy_x)
        choice("algorithm", self.algorithm, ("lloyd", "elkan"))
        return options

    @classmethod
    def _parameters_for(cls, model: _native.Model) -> dict[str, Any]:
        """The parameters of a model that another interface has fitted."""
        assert model.kmeans is not None
        options = model.kmeans.options
        return {
            "n_clusters": options.clusters,
            "init": options.seeding,
            "n_init": options.restarts or "auto",
            "max_iter": options.max_iterations,
            "tol": options.tol,
            "random_state": options.seed,
        }

    def _checked_start(self, centres: Any, features: int) -> Floats:
        table = np.array(as_dense(centres), dtype=np.float64)
        if table.shape != (self.n_clusters, features):
            rows_fit = table.shape[:1] == (self.n_clusters,)
            wanted = (
                f"features of the data {features}" if rows_fit else f"clusters {self.n_clusters}"
            )
            message = f"init must have the shape {(self.n_clusters, features)}, got {table.shape}"
            phrase = (
                f"The shape of the initial centers {table.shape} does not match the number of "
                f"{wanted}."
            )
            raise ValueError(with_phrase(message, phrase))
        return table

    def _starts(self, samples: Samples, options: _native.KMeansOptions) -> Iterator[Floats | None]:
        """The first centres for each call of the library, or None where it draws them."""
        if isinstance(self.init, str):
            yield None
        elif callable(self.init):
            random = np.random.RandomState(options.seed % 2**32)
            for _ in range(options.restarts or _RUNS_FROM_A_FUNCTION):
                centres = self.init(samples, self.n_clusters, random_state=random)
                yield self._checked_start(centres, samples.shape[1])
        else:
            if (options.restarts or 1) > 1:
                message = f"init gives the centres, so there is one run and not {self.n_init}"
                phrase = "Explicit initial center position passed: performing only one init"
                warnings.warn(with_phrase(message, phrase), RuntimeWarning, stacklevel=4)
            yield self._checked_start(self.init, samples.shape[1])

    def fit(self, X: Samples, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Finds the centres. If that fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : array or sparse matrix of shape (n_samples, n_features)
        y : ignored
        sample_weight : array of shape (n_samples,), optional
            Weight 5 acts as five copies of the row, and weight 0 as none.
        """
        samples = as_samples(X, self)
        rows = samples.shape[0]
        options, weights = self._options(), as_weights(sample_weight, rows)
        threads, watcher = threads_for(self.n_jobs), self._watcher()
        runs = (
            _native.fit_kmeans(samples, options, weights, start, threads, watcher)
            for start in self._starts(samples, options)
        )
        with phrased(cluster_limit(options.clusters, rows)):
            model, labels = min(runs, key=lambda run: run[0].summary.objective)
        self._accept(model, X, Targets(None))
        self.labels_, self._single = labels, is_single(samples)
        self._report_fit()
        return self

    def _warning(self) -> str | None:
        warning, sizes = super()._warning(), self._parts.sizes
        if warning is None or sizes.all():
            return warning
        return with_phrase(warning, empty_clusters(int(np.count_nonzero(sizes)), len(sizes)))

    @property
    def _parts(self) -> _native.KMeansParts:
        parts = self._fitted.kmeans
        assert parts is not None
        return parts

    @property
    def _n_features_out(self) -> int:
        return len(self._parts.sizes)

    @property
    def cluster_centers_(self) -> Floats:
        centres: Floats = read_only(as_dense(from_native(self._parts.centres)))
        return centres

    @property
    def cluster_sizes_(self) -> Floats:
        """The summed weight of each cluster's training samples."""
        return self._parts.sizes

    @property
    def inertia_(self) -> float:
        """The weighted sum of each training sample's squared distance from its centre."""
        return self._fitted.summary.objective

    @property
    def n_iter_(self) -> int:
        return self._fitted.summary.iterations

    def predict(self, X: Samples) -> NDArray[np.int32]:
        """The nearest centre of each row. For the training rows, that is `labels_`."""
        return _native.assign(self._fitted, self._samples(X), threads_for(self.n_jobs))

    def fit_predict(
        self, X: Samples, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> NDArray[np.int32]:
        """Fits, and returns `labels_`."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def transform(self, X: Samples) -> NDArray[Any]:
        """The distance from each row to each centre."""
        return self._transformed(_native.distances_to_centres, X)

    def fit_transform(
        self, X: Samples, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> NDArray[Any]:
        """`fit` and then `transform`."""
        self.fit(X, sample_weight=sample_weight)
        return self._transformed(_native.distances_to_centres, X)

    def score(self, X: Samples, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the inertia of X."""
        model, samples = self._fitted, self._samples(X)
        weights = as_weights(sample_weight, samples.shape[0])
        return -_native.inertia(model, samples, weights, threads_for(self.n_jobs))

    def _note(self) -> dict[str, Any]:
        return super()._note() | {"single": self._single}

    def _adopt(self, model: _native.Model, note: dict[str, Any]) -> None:
        super()._adopt(model, note)
        self._single = note.get("single", False)

    def _exported(self) -> Any:
        return counterpart(
            sklearn.cluster.KMeans,
            self.get_params(deep=False),
            cluster_centers_=self.cluster_centers_.astype(np.float32 if self._single else float),
            n_features_in_=self._parts.features,
            _n_threads=_native.default_threads(),
            **attributes_of(self, ["labels_", "inertia_", "n_iter_", "_n_features_out"]),
        )
