"""What PCA, the truncated SVD and LSA share: a model whose last step gives the components."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Floats, Samples, as_samples
from ._components import components_of, variance_shares_of
from ._export import reducer, scaling_vectors
from ._parameters import Seed, number, seed_for, threads_for
from ._transformer import Transformer, shaped_like


class Reduction(Transformer):
    n_components: Any
    tol: float
    random_state: Seed

    def _set_precision(self, options: _native.PcaOptions | _native.LsaOptions) -> None:
        options.tol = number("tol", self.tol) or options.tol
        options.seed = seed_for(self.random_state)

    @classmethod
    def _parameters_for(cls, model: _native.Model) -> dict[str, Any]:
        """The parameters of a model that another interface has fitted."""
        pca = model.steps[-1]
        assert isinstance(pca, _native.Pca)
        options = pca.parts.options
        return {
            "n_components": "mle"
            if options.likeliest
            else options.variance_share or pca.components,
            "whiten": options.whiten,
            "tol": 0.0 if options.tol == _native.PcaOptions().tol else options.tol,
            "random_state": options.seed,
        }

    @property
    def _pca(self) -> _native.Pca:
        pca = self._fitted.steps[-1]
        assert isinstance(pca, _native.Pca)
        return pca

    @property
    def steps_(self) -> list[_native.Step]:
        """A loaded model's steps before its own. The other attributes describe their output."""
        return self._fitted.steps[:-1]

    @property
    def n_components_(self) -> int:
        return self._pca.components

    _n_features_out = n_components_

    @property
    def components_(self) -> Floats:
        """A row of length 1 for each component. Its entry of largest size is positive."""
        return components_of(self._pca.parts)

    @property
    def singular_values_(self) -> Floats:
        return self._pca.parts.singular_values

    @property
    def explained_variance_(self) -> Floats:
        """The variance of the training samples along each component."""
        return self._pca.parts.variances

    @property
    def explained_variance_ratio_(self) -> Floats:
        """The same, as shares of the variance of all features."""
        return variance_shares_of(self._pca.parts)

    def transform(self, X: Samples) -> NDArray[Any]:
        """Each sample's coordinate along each component."""
        return self._transformed(_native.reduce, X)

    def inverse_transform(self, X: Samples) -> NDArray[Any]:
        """The points of the components' span that have these coordinates."""
        count, given = self.n_components_, as_samples(X, self)
        if given.shape[1] != count:
            raise ValueError(f"X has {given.shape[1]} columns, but there are {count} components")
        values = given
        for step in reversed(self._fitted.steps):
            if isinstance(step, _native.Pca):
                values = step.restore(values, threads_for(self.n_jobs))
                values = values.reshape(given.shape[0], -1)
            elif isinstance(step, _native.Scaling):
                shifts, divisors = scaling_vectors(step)
                values = np.add(values * divisors, shifts)
            else:
                raise ValueError("this model has a polynomial step, which cannot be undone")
        return shaped_like(given, values)

    def _exported(self) -> Any:
        return reducer(self._pca, self.get_params())
