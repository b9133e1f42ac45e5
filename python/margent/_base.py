"""What all the kernel machines share: fitting, preparing input, and saving."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import validate_data

from . import _native
from ._arrays import Floats, Samples, as_samples, as_weights, is_readable
from ._fitted import FittedAttributes
from ._parameters import Estimator, flag, threads_for, to_options

if TYPE_CHECKING:
    from typing_extensions import Self

Kernel: TypeAlias = str | Callable[[Any, Any], Any]

#: Parameters that the library's options do not hold. A model file keeps them in a note.
_NOTED = ("decision_function_shape", "break_ties", "warm_start")


class Targets(NamedTuple):
    """y as the library takes it, and for a classifier the classes that its values stand for."""

    values: Floats | None
    classes: Any = None
    names: tuple[str, ...] = ()


class _ProgressPrinter:
    def __init__(self) -> None:
        self._due = 1.0

    def __call__(self, progress: _native.Progress) -> None:
        if progress.seconds >= self._due:
            self._due = progress.seconds + 1
            print(
                f"[margent] {progress.seconds:.0f} s: {progress.problems_done} of "
                f"{progress.problems} problems, {progress.iterations} steps, "
                f"gap {progress.gap:.3g}",
                file=sys.stderr,
            )


class BaseSVM(FittedAttributes, Estimator):
    _svm_type: ClassVar[str]
    kernel: Kernel
    gamma: float | str
    verbose: bool | int
    warm_start: bool
    n_jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = True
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
        samples = self._kernel_values(X, X) if callable(self.kernel) else as_samples(X, self)
        options = to_options(self._svm_type, vars(self), samples.shape[1])
        targets = self._targets(y, options)
        model = _native.fit_svm(
            samples,
            targets.values,
            as_weights(sample_weight, samples.shape[0]),
            targets.names,
            options,
            threads_for(self.n_jobs),
            _ProgressPrinter() if self.verbose else None,
            vars(self).get("_model") if flag("warm_start", self.warm_start) else None,
        )
        if is_readable(X):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            validate_data(self, X, skip_check_array=True)
        model.class_names = list(targets.names)
        self._keep(model, X if callable(self.kernel) else None)
        if targets.classes is not None:
            self.classes_ = targets.classes
        self._report_fit()
        return self

    def _keep(self, model: _native.Model, training_samples: Samples = None) -> None:
        self._model = model
        self._training_samples = training_samples
        # The model has gamma's value, but not the rule that chose it.
        self._gamma_rule = {"gamma": self.gamma} if isinstance(self.gamma, str) else {}

    def _report_fit(self) -> None:
        if self.verbose:
            summary = self._model.parts.summary
            print(
                f"[margent] {summary.reason} in {summary.seconds:.3g} s: {summary.iterations} "
                f"steps, objective {summary.objective:.8g}, gap {summary.gap:.3g}",
                file=sys.stderr,
            )
        if (warning := self._model.warning) is not None:
            warnings.warn(warning, ConvergenceWarning, stacklevel=3)

    def _kernel_values(self, X: Samples, training_samples: Samples) -> Samples:
        if not callable(self.kernel):
            raise ValueError("kernel was a function when this model was fitted; fit it again")
        return as_samples(self.kernel(X, training_samples), self)

    def _apply(self, method: Callable[[_native.Model, Any, int], Floats], X: Samples) -> Floats:
        """Runs one of the model's methods, and returns one row per sample."""
        model = self._fitted
        if self._training_samples is not None:
            samples = self._kernel_values(X, self._training_samples)
        else:
            samples = as_samples(X, self)
            plain = samples is X and (is_readable(X) or scipy.sparse.issparse(X))
            if not plain or X.shape[1] != self.n_features_in_ or "feature_names_in_" in vars(self):
                validate_data(self, X, reset=False, skip_check_array=True)
        return method(model, samples, threads_for(self.n_jobs)).reshape(samples.shape[0], -1)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file that `margent.load`, the command line and C++ all read.

        The file is replaced in one step, so a failure leaves the old one whole.
        """
        model = self._fitted.copy()
        if self._training_samples is not None:
            raise ValueError("a model file cannot hold a Python kernel function; use pickle")
        noted = {name: np.asarray(vars(self)[name]).item() for name in _NOTED if name in vars(self)}
        note: dict[str, Any] = {"parameters": noted | self._gamma_rule}
        if "classes_" in vars(self):
            note["label_type"] = self.classes_.dtype.str
        model.notes = {**model.notes, "python": json.dumps(note)}
        model.feature_names = list(vars(self).get("feature_names_in_", []))
        model.save(path)

    def _adopt(self, model: _native.Model, note: dict[str, Any]) -> None:
        """Becomes the fitted estimator that was saved as `model`."""
        self._keep(model)
        self.n_features_in_ = model.parts.features
        if model.feature_names:
            self.feature_names_in_ = np.array(model.feature_names, dtype=object)
