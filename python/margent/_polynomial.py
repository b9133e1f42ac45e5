"""Products of the features, on which a linear model is a polynomial."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._arrays import Samples, as_samples, from_native
from ._export import chain, products
from ._linear_parameters import choice
from ._parameters import Estimator, flag, integer

if TYPE_CHECKING:
    from typing_extensions import Self


class PolynomialFeatures(TransformerMixin, Estimator):
    """Every product of the features up to a degree, in float64: 1, a, b, a², ab, b², ...

    Parameters
    ----------
    degree : int or (lowest, highest), default=2
    interaction_only : bool, default=False
        Use no feature twice in a product.
    include_bias : bool, default=True
        Begin with a column of ones.
    order : 'C' or 'F', default='C'
        The layout of dense output. Sparse input stays sparse.
    """

    degree: Any
    interaction_only: bool
    include_bias: bool
    order: Any

    def __init__(
        self,
        degree: int | tuple[int, int] = 2,
        *,
        interaction_only: bool = False,
        include_bias: bool = True,
        order: str = "C",
    ) -> None:
        self._store_parameters(locals())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Samples, y: Any = None) -> Self:
        """Notes the number of features."""
        lowest, highest = self.degree if np.ndim(self.degree) else (0, self.degree)
        highest = integer("degree", highest, 0, 100)
        lowest = integer("the lowest degree", lowest, 0, highest)
        choice("order", self.order, ("C", "F"))
        bias = flag("include_bias", self.include_bias)
        if highest == 0 and not bias:
            raise ValueError("degree 0 without include_bias leaves no feature")
        features = validate_data(self, X, accept_sparse="csr").shape[1]
        self._shape = (
            features,
            max(highest, 1),
            flag("interaction_only", self.interaction_only),
            bias,
        )
        factors = _native.Polynomial(*self._shape).factors().reshape(-1, self._shape[1])
        degrees = (factors >= 0).sum(axis=1)
        self._kept = (degrees == 0) | ((degrees >= lowest) & (degrees <= highest))
        self._factors = factors[self._kept]
        self.n_output_features_ = len(self._factors)
        return self

    def transform(self, X: Samples) -> Samples:
        check_is_fitted(self)
        samples = as_samples(X, self)
        validate_data(self, X, reset=False, skip_check_array=True)
        terms = from_native(_native.Polynomial(*self._shape).apply(samples))
        terms = terms if self._kept.all() else terms[:, self._kept]
        return np.asarray(terms, order=self.order) if type(terms) is np.ndarray else terms

    def to_sklearn(self) -> Any:
        """scikit-learn's fitted `PolynomialFeatures`, with the same output."""
        check_is_fitted(self)
        return chain(self, [products(self.get_params(), self._shape[0])])

    @property
    def powers_(self) -> NDArray[np.int64]:
        """For each output, the power of each input."""
        check_is_fitted(self)
        powers: NDArray[np.int64] = (self._factors[..., None] == np.arange(self._shape[0])).sum(1)
        return powers

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """Names such as 'x0^2 x1'."""
        names = OneToOneFeatureMixin.get_feature_names_out(self, input_features)

        def name_of(factors: NDArray[np.int32]) -> str:
            used = zip(*np.unique(factors[factors >= 0], return_counts=True), strict=True)
            return " ".join(names[j] + (f"^{power}" if power > 1 else "") for j, power in used)

        return np.array([name_of(factors) or "1" for factors in self._factors], dtype=object)
