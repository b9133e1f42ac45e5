"""A linear model's `coef_` and `intercept_`, which may be edited, replaced or set with no fit.

The library's model is immutable. So the caller gets copies, and each later use of the model first
takes over what has changed in them. That check ends once the caller has let go of them.
"""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._arrays import Floats, as_dense, from_native, read_only
from ._classes import encode_labels
from ._model import ModelEstimator, Targets

if TYPE_CHECKING:
    from typing_extensions import Self


def _still_in_use(arrays: dict[str, Floats]) -> dict[str, Floats]:
    """Empties `arrays`, and returns those that something else refers to."""
    references = {name: weakref.ref(array) for name, array in list(arrays.items())}
    arrays.clear()
    return {name: array for name, find in references.items() if (array := find()) is not None}


def _is_view(view: NDArray[Any], array: Floats) -> bool:
    """Whether it shows all of `array`, in the same order."""
    return np.may_share_memory(view, array) and np.array_equal(view.ravel(), array.ravel())


class Coefficients(ModelEstimator):
    #: Whether there is one output, which is shown without an axis for it.
    _flat_output = False
    #: Whether the intercept keeps that axis even so.
    _intercept_has_axis = False
    #: Whether `coef_` is shown as a sparse matrix.
    _sparse_coef = False
    #: The caller's copies by attribute, with an axis for the outputs. Before a fit, what was set.
    _lent: dict[str, Floats] | None = None

    def _method(self, features: int) -> Any:
        """The library's options for this estimator."""
        raise NotImplementedError

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self) or not self._lacking()

    def __getstate__(self) -> dict[str, Any]:
        """Holds the edits in the model, and not the copies beside it."""
        if "_model" in vars(self) and self._lent:
            self._take_edits()
        state: dict[str, Any] = dict(super().__getstate__())
        state["_lent"] = None if "_model" in state else self._lent
        return state

    @property
    def _fitted(self) -> _native.Model:
        if not self._lent:
            return self._model if "_model" in self.__dict__ else super()._fitted
        if "_model" not in vars(self):
            self._assemble()
        self._take_edits()
        return self._model

    @property
    def _parts(self) -> _native.LinearParts:
        parts = self._fitted.linear
        assert parts is not None
        return parts

    def _accept(self, model: _native.Model, X: Any, targets: Targets) -> None:
        super()._accept(model, X, targets)
        self._lent, self._sparse_coef = None, False

    def _each(self, field: str) -> NDArray[Any]:
        return np.array([getattr(output, field) for output in self._parts.outputs])

    def _shaped(self, by_output: Any) -> Any:
        return by_output[0] if self._flat_output else by_output

    def _held(self) -> dict[str, Floats]:
        """What the library's model holds, without any edits that it has yet to take."""
        parts = self._model.linear
        assert parts is not None
        biases = np.array([output.bias for output in parts.outputs])
        return {"coef_": from_native(parts.weights), "intercept_": biases}

    def _take_edits(self) -> None:
        lent = self._lent or {}
        held = self._held()
        edited = {n: a for n, a in list(lent.items()) if not np.array_equal(a, as_dense(held[n]))}
        if edited:
            self._replace(held | edited)
        edited.clear()
        lent.update(_still_in_use(lent))

    def _replace(self, arrays: dict[str, Floats]) -> None:
        weights = as_dense(arrays["coef_"]).ravel()
        self._model = _native.with_weights(self._model, weights, arrays["intercept_"])

    def _lacking(self) -> list[str]:
        """What has still to be set, for a model with no fit."""
        needed = ["coef_", "intercept_"] + (["classes_"] if is_classifier(self) else [])
        return [name for name in needed if name not in vars(self) | (self._lent or {})]

    def _assemble(self) -> None:
        if lacking := self._lacking():
            name = type(self).__name__
            raise NotFittedError(f"This {name} is not fitted yet, and lacks {', '.join(lacking)}.")
        assert self._lent is not None
        weights, biases = self._lent["coef_"], self._lent["intercept_"]
        outputs, features = weights.shape
        if len(biases) not in (1, outputs):
            raise ValueError(f"intercept_ must have shape ({outputs},), got {biases.shape}")
        biases = biases if len(biases) == outputs else biases.repeat(outputs)
        labels = Targets(np.empty(0))
        if is_classifier(self):
            labels = encode_labels(np.asarray(self.classes_))
        assert labels.values is not None
        model = _native.linear_model_of(
            self._method(features), weights.ravel(), features, [*biases], [*labels.values]
        )
        model.class_names = list(labels.names)
        self._model, self.n_features_in_ = model, features
        self._lent = {"coef_": weights, "intercept_": biases}
        if labels.classes is not None:
            self.classes_ = labels.classes

    def _lend(self, name: str) -> Floats:
        lent = self._lent = self._lent or {}
        if (array := lent.get(name)) is None:
            if "_model" not in vars(self):
                raise NotFittedError(f"This {type(self).__name__} is not fitted yet.")
            array = lent[name] = np.array(as_dense(self._held()[name]))
        return array

    def _set(self, name: str, value: Any) -> None:
        array = np.array(as_dense(value), dtype=np.float64, order="C", ndmin=1)
        if "_model" not in vars(self):
            if array.ndim > (2 if name == "coef_" else 1):
                raise ValueError(f"{name} cannot have the shape {array.shape}")
            if name == "coef_":
                self._flat_output = array.ndim == 1 and not is_classifier(self)
                array = np.atleast_2d(array).copy()
            self._lent = (self._lent or {}) | {name: array}
            return
        shape = self._held()[name].shape
        if name == "intercept_" and np.ndim(value) == 0:
            array = np.full(shape, value, dtype=np.float64)
        if array.shape != shape and array.squeeze().shape != tuple(n for n in shape if n != 1):
            raise ValueError(f"{name} must have shape {np.shape(getattr(self, name))}")
        lent = self._lent or {}
        self._replace(self._held() | lent | {name: array.reshape(shape)})
        # After `coef_ *= 2` the caller's array is still the model's.
        if name in lent and not (isinstance(value, np.ndarray) and _is_view(value, lent[name])):
            del lent[name]

    def _sparse_weights(self) -> Any:
        weights = scipy.sparse.csr_matrix(from_native(self._parts.weights))
        weights.eliminate_zeros()
        return weights

    @property
    def coef_(self) -> Any:
        """The weights, with a row for each output."""
        parts = self._model.linear if "_model" in vars(self) else None
        kernel = getattr(parts.method, "kernel", None) if parts else None
        if kernel is not None and kernel.type != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        if self._sparse_coef and self.__sklearn_is_fitted__():
            return read_only(self._sparse_weights())
        return self._shaped(self._lend("coef_"))

    @coef_.setter
    def coef_(self, value: Any) -> None:
        self._set("coef_", value)
        self._sparse_coef = scipy.sparse.issparse(value)

    @property
    def intercept_(self) -> Any:
        biases = self._lend("intercept_")
        return biases if self._intercept_has_axis else self._shaped(biases)

    @intercept_.setter
    def intercept_(self, value: Any) -> None:
        self._set("intercept_", value)


class SparseCoefficients(Coefficients):
    def _show_sparse(self, sparse: bool) -> Self:
        check_is_fitted(self)
        self._sparse_coef = sparse
        return self

    def sparsify(self) -> Self:
        """Makes `coef_` a read-only CSR matrix, until `densify` or the next fit."""
        return self._show_sparse(True)

    def densify(self) -> Self:
        """Makes `coef_` an array again."""
        return self._show_sparse(False)
