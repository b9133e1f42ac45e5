"""What the two neighbour models share: their index, the search, and the weights of the votes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import MultiOutputMixin

from . import _native
from ._arrays import Floats, Samples, as_dense, check_length, from_native
from ._distances import metric_of, set_metric
from ._export import counterpart
from ._linear_parameters import choice
from ._model import ModelEstimator
from ._parameters import count, flag, threads_for
from ._phrases import NO_VOTES, neighbor_limit, phrased, with_phrase

_ROUTES = {"auto": "auto", "brute": "tiles", "kd_tree": "tree", "ball_tree": "tree"}


def _checked_votes(given: Any, shape: tuple[int, ...]) -> Floats:
    votes = np.ascontiguousarray(given, dtype=np.float64)
    if votes.shape != shape:
        raise ValueError(f"the weights function must return the shape {shape}, got {votes.shape}")
    usable = (np.isfinite(votes) & (votes >= 0)).all(axis=1)
    if not usable.all():
        row = int(usable.argmin())
        raise ValueError(f"row {row}: weights must be finite and not negative, got {votes[row]}")
    if not (heard := votes.any(axis=1)).all():
        raise ValueError(with_phrase(f"row {heard.argmin()}: every weight is zero", NO_VOTES))
    return votes.ravel()


class BaseNeighbors(MultiOutputMixin, ModelEstimator):
    #: The model's name on the command line.
    _task: ClassVar[str]
    #: scikit-learn's class of the same name.
    _counterpart: ClassVar[type]
    n_neighbors: int
    weights: Any
    algorithm: str
    leaf_size: int
    p: float
    metric: str
    metric_params: dict[str, Any] | None

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        weights: str | Callable[[Floats], Any] | None = "uniform",
        algorithm: str = "auto",
        leaf_size: int = 30,
        p: float = 2,
        metric: str = "minkowski",
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _by_distance(self) -> bool:
        if callable(self.weights):
            return False
        return bool(choice("weights", self.weights, ("uniform", "distance", None)) == "distance")

    def _options(self) -> _native.NeighborsOptions:
        options = _native.NeighborsOptions()
        options.task = self._task
        options.neighbors = count("n_neighbors", self.n_neighbors)
        options.by_distance = self._by_distance()
        options.route = _ROUTES[choice("algorithm", self.algorithm, tuple(_ROUTES))]
        count("leaf_size", self.leaf_size)
        set_metric(options, self.metric, self.p, self.metric_params)
        return options

    @classmethod
    def _parameters_for(cls, model: _native.Model) -> dict[str, Any]:
        """The parameters of a model that another interface has fitted."""
        assert model.neighbors is not None
        options = model.neighbors.options
        return {
            "n_neighbors": options.neighbors,
            "weights": "distance" if options.by_distance else "uniform",
            "algorithm": {"tiles": "brute", "tree": "kd_tree"}.get(options.route, "auto"),
            "metric": options.metric,
            "p": options.p,
        }

    def _index(self, samples: Samples, y: Floats) -> _native.Model:
        """A model of the samples. Several targets come as rows."""
        options, threads, rows = self._options(), threads_for(self.n_jobs), samples.shape[0]
        check_length(rows, y.shape[-1])
        answers = _native.Answers(y.ravel(), None, y.size // rows)
        with phrased(neighbor_limit(options.neighbors, rows, rows)):
            return _native.fit_neighbors(samples, answers, options, threads)

    def _hold(self, model: _native.Model) -> None:
        super()._hold(model)
        known = self._parameters_for(model)
        #: The library's model votes so. `set_params` may ask for another vote with no new fit.
        self._voting = known["n_neighbors"], known["weights"]

    @property
    def _parts(self) -> _native.NeighborsParts:
        parts = self._fitted.neighbors
        assert parts is not None
        return parts

    @property
    def n_samples_fit_(self) -> int:
        return self._parts.training_rows

    @property
    def effective_metric_(self) -> str:
        return metric_of(self._parts.options)[0]

    @property
    def effective_metric_params_(self) -> dict[str, Any]:
        return metric_of(self._parts.options)[1]

    def _nearest(self, X: Samples | None, n_neighbors: int | None = None) -> _native.Nearest:
        model, rows = self._fitted, self.n_samples_fit_
        wanted = count("n_neighbors", self.n_neighbors if n_neighbors is None else n_neighbors)
        samples = None if X is None else self._samples(X)
        with phrased(neighbor_limit(wanted, rows, None if samples is None else samples.shape[0])):
            return _native.nearest(model, samples, wanted, threads_for(self.n_jobs))

    def _votes(self, found: _native.Nearest) -> Floats | None:
        if callable(self.weights):
            return _checked_votes(self.weights(found.distances.copy()), found.rows.shape)
        return found.votes_by_distance() if self._by_distance() else None

    def _tally(self, X: Samples | None, voters: list[_native.Model], shares: bool) -> list[Floats]:
        """Each voter's predictions, or its classes' shares of the vote, with a row per sample."""
        if X is not None and len(voters) == 1 and (self.n_neighbors, self.weights) == self._voting:
            return [
                self._apply(_native.Model.probabilities if shares else _native.Model.predict, X)
            ]
        found = self._nearest(X)
        votes, rows = self._votes(found), len(found.rows)
        return [_native.vote(voter, found, votes, shares).reshape(rows, -1) for voter in voters]

    def kneighbors(
        self, X: Samples | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Floats, NDArray[np.int64]] | NDArray[np.int64]:
        """The distances and the training rows of each sample's neighbours, the nearest first.

        Of equally near ones the earlier comes first. With no X, the samples are the training rows,
        and none is its own neighbour.
        """
        found = self._nearest(X, n_neighbors)
        with_distances = flag("return_distance", return_distance)
        return (found.distances, found.rows) if with_distances else found.rows

    def kneighbors_graph(
        self, X: Samples | None = None, n_neighbors: int | None = None, mode: str = "connectivity"
    ) -> Any:
        """A CSR matrix of samples by training rows: 1 for each neighbour, or its 'distance'."""
        choice("mode", mode, ("connectivity", "distance"))
        found = self._nearest(X, n_neighbors)
        rows, width = found.rows.shape
        values = found.distances.ravel() if mode == "distance" else np.ones(rows * width)
        arrays = values, found.rows.ravel(), np.arange(rows + 1) * width
        return scipy.sparse.csr_matrix(arrays, shape=(rows, self.n_samples_fit_))

    def _training_targets(self) -> NDArray[Any]:
        """y, as `fit` took it."""
        raise NotImplementedError

    def _exported(self) -> Any:
        metric, extra = metric_of(self._parts.options)
        samples = from_native(self._parts.samples)
        # scikit-learn has only these for sparse data, and only this route for all of them.
        samples = samples if metric in ("euclidean", "manhattan", "cosine") else as_dense(samples)
        parameters = {"metric": metric, "p": extra.get("p", 2), "metric_params": None}
        parameters = self.get_params(deep=False) | parameters | {"algorithm": "auto"}
        theirs = counterpart(self._counterpart, parameters)
        return theirs.fit(samples.copy(), self._training_targets().copy())

    def _to_save(self) -> _native.Model:
        if callable(self.weights):
            raise ValueError("a model file cannot hold a Python weights function; use pickle")
        return super()._to_save()

    def _to_explain(self) -> _native.Model:
        if callable(self.weights) or getattr(self, "outputs_2d_", False):
            raise ValueError("this needs one column of labels, and 'uniform' or 'distance' weights")
        model = super()._to_explain()
        if (self.n_neighbors, self.weights) == self._voting:
            return model
        neighbors = count("n_neighbors", self.n_neighbors)
        return _native.with_voting(model, neighbors, self._by_distance())

    def _note(self) -> dict[str, Any]:
        note = super()._note()
        if self.metric_params:
            note["parameters"]["p"] = self._parts.options.p
        return note
