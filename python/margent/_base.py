"""What all the kernel machines share: fitting, preparing input, and saving."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Samples, as_samples, as_weights, count_rows
from ._export import Expansion, attributes_of, kernel_machine
from ._fitted import FittedAttributes
from ._model import Targets
from ._parameters import flag, kernel_parameters, threads_for, to_options
from ._phrases import add_phrase, kernel_limit, with_phrase

if TYPE_CHECKING:
    from typing_extensions import Self

Kernel: TypeAlias = str | Callable[[Any, Any], Any]

#: Parameters that the library's options do not hold. A model file keeps them in a note.
_NOTED = ("decision_function_shape", "break_ties", "warm_start")


class BaseSVM(FittedAttributes):
    _svm_type: ClassVar[str]
    #: scikit-learn's class of the same name.
    _counterpart: ClassVar[type]
    kernel: Kernel
    gamma: float | str
    verbose: bool | int
    warm_start: bool

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def _targets(self, y: Any, options: _native.SvmOptions) -> Targets:
        """Checks y, and sets the options that depend on it."""
        return Targets(None)

    def fit(self, X: Samples, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fits the model. If that fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : array or sparse matrix of shape (n_samples, n_features)
            With a precomputed kernel, the symmetric matrix of shape (n_samples, n_samples).
        y : array of shape (n_samples,)
            Labels or targets. `OneClassSVM` takes none.
        sample_weight : array of shape (n_samples,), optional
            Weight 5 acts as five copies of the row, and weight 0 as none.
        """
        if self.kernel == "precomputed" and scipy.sparse.issparse(X):
            raise TypeError("Sparse precomputed kernels are not supported; pass X.toarray()")
        samples = self._kernel_values(X, X) if callable(self.kernel) else as_samples(X, self)
        options = to_options(self._svm_type, vars(self), samples.shape[1])
        targets = self._targets(y, options)
        weights = as_weights(sample_weight, samples.shape[0])
        threads = threads_for(self.n_jobs)
        earlier = vars(self).get("_model") if flag("warm_start", self.warm_start) else None
        try:
            model = _native.fit_svm(
                samples,
                targets.values,
                weights,
                targets.names,
                options,
                threads,
                self._watcher(),
                earlier,
            )
        except ValueError as error:
            add_phrase(error, weights)
            raise
        self._accept(model, X, targets)
        self._keep(X if callable(self.kernel) else None)
        self._report_fit()
        return self

    def _warning(self) -> str | None:
        warning = super()._warning()
        if warning is None or self.stop_reason_ != "iteration_limit":
            return warning
        return with_phrase(warning, kernel_limit(self._model.parts.options.max_iterations))

    def _keep(self, training_samples: Samples = None) -> None:
        self._training_samples = training_samples
        # The model has gamma's value, but not the rule that chose it.
        self._gamma_rule = {"gamma": self.gamma} if isinstance(self.gamma, str) else {}

    def _kernel_values(self, X: Samples, training_samples: Samples) -> Samples:
        if not callable(self.kernel):
            raise ValueError("kernel was a function when this model was fitted; fit it again")
        values = as_samples(self.kernel(X, training_samples), self)
        shape = count_rows(X), count_rows(training_samples)
        if values.shape != shape:
            raise ValueError(
                f"the kernel function must return the shape {shape}, got {values.shape}"
            )
        return values

    def _samples(self, X: Samples) -> Samples:
        if self._training_samples is None:
            return super()._samples(X)
        return self._kernel_values(X, self._training_samples)

    def _exported(self, **attributes: Any) -> Any:
        options = self._fitted.parts.options
        parameters = self.get_params(deep=False) | kernel_parameters(options.kernel)
        parameters |= self._gamma_rule | {"probability": options.probability}
        attributes |= attributes_of(self, ["n_iter_", "fit_status_", "offset_"])
        if self._training_samples is not None:
            parameters["kernel"] = self.kernel
            attributes["_BaseLibSVM__Xfit"] = self._training_samples
            attributes |= attributes_of(self, ["n_features_in_"])
        expansion = Expansion(
            self.support_vectors_,
            self.support_,
            self.n_support_,
            self.dual_coef_,
            self.intercept_,
            self._gamma,
            self.shape_fit_,
        )
        return kernel_machine(self._counterpart, parameters, expansion, **attributes)

    def _note(self) -> dict[str, Any]:
        if self._training_samples is not None:
            raise ValueError("a model file cannot hold a Python kernel function; use pickle")
        noted = {name: np.asarray(vars(self)[name]).item() for name in _NOTED if name in vars(self)}
        return {"parameters": noted | self._gamma_rule}

    def _adopt(self, model: _native.Model, note: dict[str, Any]) -> None:
        super()._adopt(model, note)
        self._keep()
