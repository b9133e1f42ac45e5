"""PCA, with the normal distribution that it describes, and the truncated SVD."""

from __future__ import annotations

from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arrays import Floats, Samples, as_dense, as_samples, from_native
from ._components import mean_of, noise_variance_of
from ._docs import documented_structure
from ._linear_parameters import choice
from ._model import Targets
from ._parameters import Seed, count, flag, threads_for
from ._phrases import MLE_NEEDS_ROWS, component_limit, phrased
from ._reduction import Reduction

if TYPE_CHECKING:
    from typing_extensions import Self

_SOLVERS = {
    "auto": "auto",
    "full": "exact",
    "covariance_eigh": "exact",
    "arpack": "randomized",
    "randomized": "randomized",
}
#: Likelihoods are worked out for this many values of X at a time, which bounds their memory.
_BLOCK_VALUES = 2**18


class _OfArrays(Reduction):
    n_oversamples: int
    power_iteration_normalizer: str

    def _translate(self, options: _native.PcaOptions) -> None:
        """Sets the options that are this class's own."""
        raise NotImplementedError

    def _limit_phrase(self, shape: tuple[int, int]) -> str | None:
        """scikit-learn's words, if data of this shape cannot give the components."""
        if self.n_components == "mle":
            return MLE_NEEDS_ROWS if shape[0] < shape[1] else None
        too_many = self.n_components is not None and self.n_components > min(shape)
        return component_limit(self.n_components, shape) if too_many else None

    def fit(self, X: Samples, y: Any = None) -> Self:
        """Finds the components. If that fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : array or sparse matrix of shape (n_samples, n_features)
            It is not copied, and a sparse matrix is not made dense.
        y : ignored
        """
        samples = as_samples(X, self)
        options = _native.PcaOptions()
        self._translate(options)
        self._set_precision(options)
        count("n_oversamples", self.n_oversamples)
        normalizers = ("auto", "QR", "LU", "none")
        choice("power_iteration_normalizer", self.power_iteration_normalizer, normalizers)
        threads = threads_for(self.n_jobs)
        with phrased(self._limit_phrase(samples.shape)):
            model = _native.fit_pca(samples, options, threads)
        self._accept(model, X, Targets(None))
        self._report_fit()
        return self


@documented_structure
class PCA(_OfArrays):
    """Principal components: the directions along which the samples vary most."""

    whiten: bool
    copy: bool
    svd_solver: str
    iterated_power: int | str

    def __init__(
        self,
        n_components: int | float | str | None = None,
        *,
        copy: bool = True,
        whiten: bool = False,
        svd_solver: str = "auto",
        tol: float = 0.0,
        iterated_power: int | str = "auto",
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _translate(self, options: _native.PcaOptions) -> None:
        wanted = self.n_components
        if isinstance(wanted, Integral):
            options.components = count("n_components", wanted)
        elif isinstance(wanted, Real) and 0 < float(wanted) < 1:
            options.variance_share = float(wanted)
        elif isinstance(wanted, str) and wanted == "mle":
            options.likeliest = True
        elif wanted is not None:
            choices = "an integer, a share between 0 and 1, 'mle' or None"
            raise ValueError(f"n_components must be {choices}, got {wanted!r}")
        options.whiten = flag("whiten", self.whiten)
        options.solver = _SOLVERS[choice("svd_solver", self.svd_solver, tuple(_SOLVERS))]
        flag("copy", self.copy)
        if self.iterated_power != "auto":
            count("iterated_power", self.iterated_power, 0)

    @property
    def mean_(self) -> Floats:
        return mean_of(self._pca.parts)

    @property
    def n_samples_(self) -> int:
        return self._pca.parts.training_rows

    @property
    def noise_variance_(self) -> float:
        """The mean variance of the components that were left out."""
        return noise_variance_of(self._pca.parts)

    # Tipping and Bishop's model is a normal distribution, with each component's variance along it
    # and the noise variance in every other direction.

    def _spectrum(self) -> tuple[Floats, float, bool]:
        """The variances along the components and across them, and whether any of them is 0."""
        parts = self._pca.parts
        noise = noise_variance_of(parts)
        along = np.maximum(parts.variances, noise)
        return along, noise, not along.all() or (noise == 0 and len(along) < parts.features)

    def _matrix_with(self, along: Floats, across: float) -> Floats:
        components = self.components_
        matrix: Floats = (components.T * (along - across)) @ components
        matrix[np.diag_indices_from(matrix)] += across
        return matrix

    def get_covariance(self) -> Floats:
        """The covariance of the features under the model. It does not depend on `whiten`."""
        return self._matrix_with(*self._spectrum()[:2])

    def get_precision(self) -> Floats:
        """The inverse of `get_covariance()`."""
        along, across, singular = self._spectrum()
        if singular:
            raise np.linalg.LinAlgError("the covariance is singular; use fewer components")
        return self._matrix_with(1 / along, 1 / across if across else 0.0)

    def score_samples(self, X: Samples) -> Floats:
        """Each sample's log-likelihood under the model, or -inf if its covariance is singular."""
        along, across, singular = self._spectrum()
        samples, threads = self._samples(X), threads_for(self.n_jobs)
        coordinates = _native.reduce(self._model, samples, threads).reshape(-1, len(along))
        if singular:
            return np.full(len(coordinates), -np.inf)
        coordinates /= self._pca.gains
        surprise: Floats = coordinates**2 @ (1 / along) + np.log(2 * np.pi * along).sum()
        if others := self._pca.parts.features - len(along):
            if self.steps_:
                samples = from_native(_native.before_last_step(self._model, samples, threads))
            elif self._reads_text:
                samples = from_native(samples.arrays)
            surprise += self._squared_residuals(samples, coordinates) / across
            surprise += others * np.log(2 * np.pi * across)
        return -surprise / 2

    def _squared_residuals(self, samples: Samples, coordinates: Floats) -> Floats:
        mean, components = self.mean_, self.components_
        squares = np.empty(len(coordinates))
        size = max(_BLOCK_VALUES // len(mean), 1)
        for rows in (slice(start, start + size) for start in range(0, len(squares), size)):
            residuals = as_dense(samples[rows]) - mean - coordinates[rows] @ components
            squares[rows] = np.einsum("ij,ij->i", residuals, residuals)
        return squares

    def score(self, X: Samples, y: Any = None) -> float:
        """The mean of `score_samples`."""
        return float(self.score_samples(X).mean())


@documented_structure.but(n_components="How many components to keep.")
class TruncatedSVD(_OfArrays):
    """The largest singular values and their right singular vectors: PCA without centring."""

    algorithm: str
    n_iter: int

    def __init__(
        self,
        n_components: int = 2,
        *,
        algorithm: str = "randomized",
        n_iter: int = 5,
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: Seed = None,
        tol: float = 0.0,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def _translate(self, options: _native.PcaOptions) -> None:
        options.centre = False
        options.components = count("n_components", self.n_components)
        choice("algorithm", self.algorithm, ("arpack", "randomized"))
        count("n_iter", self.n_iter, 0)
