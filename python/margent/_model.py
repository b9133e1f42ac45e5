"""What every estimator around a trained model shares: its input, its report, and saving."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Callable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.validation import validate_data

from . import _native
from ._arrays import Floats, Samples, as_column, as_samples, as_weights, check_length, is_readable
from ._documents import as_documents
from ._export import chain, transformer_for
from ._parameters import Estimator, threads_for
from ._tables import as_table_column, encoded, labels_named


class Targets(NamedTuple):
    """y as the library takes it, and for a classifier the classes that its values stand for."""

    values: Floats | None
    classes: Any = None
    names: tuple[str, ...] = ()


def _table_classes(model: _native.Model) -> NDArray[Any]:
    return labels_named(model.class_names) if model.class_names else np.array(model.classes)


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


class ModelEstimator(Estimator):
    _model: _native.Model
    #: Whether its input is documents.
    _reads_text = False
    #: Whether it is the columns of a table.
    _reads_table = False
    n_jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = vars(self).get("kernel") == "precomputed"
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    @property
    def _fitted(self) -> _native.Model:
        try:
            return self._model
        except AttributeError:
            name = type(self).__name__
            raise NotFittedError(f"This {name} is not fitted yet. Call 'fit' first.") from None

    @property
    def stop_reason_(self) -> str:
        """'converged', 'precision_limit', 'iteration_limit', 'time_limit' or 'stalled'."""
        return self._fitted.summary.reason

    @property
    def steps_(self) -> list[_native.Step]:
        """The preparation steps of a loaded model. The other attributes describe their output."""
        return self._fitted.steps

    @property
    def encoded_features_(self) -> list[str]:
        """What a model of a table makes of its columns, such as 'age' and 'town=Oslo'."""
        if (encoding := self._fitted.encoding) is None:
            raise AttributeError("only a model that was trained on a table has encoded_features_")
        return encoding.feature_names

    def _watcher(self) -> _ProgressPrinter | None:
        verbose = vars(self).get("verbose")
        if verbose and not isinstance(verbose, Integral | np.bool_):
            raise ValueError(f"verbose must be True, False or an integer, got {verbose!r}")
        return _ProgressPrinter() if verbose else None

    def _hold(self, model: _native.Model) -> None:
        """Takes a model that was fitted or loaded."""
        self._model, self._reads_text = model, model.text is not None
        self._reads_table = model.encoding is not None

    def _accept(self, model: _native.Model, X: Samples, targets: Targets) -> None:
        """Becomes fitted, with a model of X."""
        if is_readable(X):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        elif model.text is None:
            validate_data(self, X, skip_check_array=True)
        model.class_names = list(targets.names)
        self._hold(model)
        if targets.classes is not None:
            self.classes_ = targets.classes

    def _warning(self) -> str | None:
        """Why the fit stopped short, if it did."""
        return self._model.warning

    def _print_summary(self) -> None:
        summary = self._model.summary
        print(
            f"[margent] {summary.reason} in {summary.seconds:.3g} s: {summary.iterations} "
            f"steps, objective {summary.objective:.8g}, gap {summary.gap:.3g}",
            file=sys.stderr,
        )

    def _report_fit(self, stacklevel: int = 3) -> None:
        if vars(self).get("verbose"):
            self._print_summary()
        if (warning := self._warning()) is not None:
            warnings.warn(warning, ConvergenceWarning, stacklevel=stacklevel)

    def _samples(self, X: Samples) -> Samples:
        """X as the model takes it, if it has the features of the fit."""
        if self._reads_text and (text := self._model.text) is not None:
            return text.apply(as_documents(X), threads_for(self.n_jobs))
        encoding = self._model.encoding if self._reads_table else None
        if encoding is not None and not (encoding.is_plain and scipy.sparse.issparse(X)):
            return encoded(encoding, X)
        samples = as_samples(X, self)
        plain = samples is X and (is_readable(X) or scipy.sparse.issparse(X))
        if not plain or X.shape[1] != self.n_features_in_ or "feature_names_in_" in vars(self):
            validate_data(self, X, reset=False, skip_check_array=True)
        return samples

    def _apply(self, method: Callable[[_native.Model, Any, int], Any], X: Samples) -> Floats:
        """Runs one of the model's methods, and returns one row per sample."""
        model = self._fitted
        samples = self._samples(X)
        table: Floats = method(model, samples, threads_for(self.n_jobs))
        return table.reshape(samples.shape[0], -1)

    def _exported(self) -> Any:
        """The learner as scikit-learn's, without the steps."""
        raise NotImplementedError

    def to_sklearn(self) -> Any:
        """A fitted scikit-learn estimator that predicts the same, and needs nothing of margent.

        A loaded model with `steps_` becomes a `Pipeline`.
        """
        model = self._fitted
        if self._reads_text:
            cause = "nothing in scikit-learn splits text into the same terms"
            raise ValueError(f"a model that reads documents cannot be exported: {cause}")
        if model.encoding is not None and not model.encoding.is_plain:
            cause = "nothing in scikit-learn reads categories, dates and missing cells the same way"
            raise ValueError(f"this model of a table cannot be exported: {cause}")
        steps = [transformer_for(step, model.training_rows) for step in self.steps_]
        return chain(self, [*steps, self._exported()])

    def _note(self) -> dict[str, Any]:
        """What `load` needs beside the model, such as the parameters that its options lack."""
        plain = (str, int, float, np.generic, type(None))
        parameters = {
            name: np.asarray(value).item()
            for name, value in self.get_params().items()
            if isinstance(value, plain) and name not in ("n_jobs", "verbose")
        }
        return {"parameters": parameters}

    def _has_classes_of_table(self) -> bool:
        """Whether it reads tables, and `classes_` has not been replaced."""
        return self._reads_table and np.array_equal(self.classes_, _table_classes(self._model))

    def _to_explain(self) -> _native.Model:
        """A copy of the model that predicts as this does, with the names of its features."""
        model = self._fitted.copy()
        if not self._reads_text and not self._reads_table:
            model.feature_names = list(vars(self).get("feature_names_in_", []))
        return model

    def _to_save(self) -> _native.Model:
        """A copy of the model, which `save` may add to."""
        return self._to_explain()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file that `margent.load`, the command line and C++ all read.

        The file is replaced in one step, so a failure leaves the old one whole.
        """
        model = self._to_save()
        note = self._note()
        if "classes_" in vars(self) and not self._has_classes_of_table():
            classes = np.asarray(self.classes_)
            note["label_type"] = classes.dtype.str
            # `classes_` may have been replaced since the fit.
            plain = classes.tolist() == model.classes
            model.class_names = [] if plain else classes.astype(str).tolist()
        model.notes = {**model.notes, "python": json.dumps(note)}
        model.save(path)

    def _adopt(self, model: _native.Model, note: dict[str, Any]) -> None:
        """Becomes the fitted estimator that was saved as `model`."""
        self._hold(model)
        if not self._reads_text:
            self.n_features_in_ = model.features
        if model.feature_names and not self._reads_text:
            self.feature_names_in_ = np.array(model.feature_names, dtype=object)
        if model.encoding is not None:
            names = [column.name for column in model.encoding.columns]
            self.n_features_in_ = len(names)
            if any(names):
                self.feature_names_in_ = np.array(names, dtype=object)
        if model.classes and self._reads_table and "label_type" not in note:
            self.classes_ = _table_classes(model)
        elif model.classes:
            labels = np.array(model.class_names or model.classes)
            kind = np.dtype(note.get("label_type", labels.dtype))
            named_flags = kind.kind == "b" and model.class_names
            self.classes_ = labels == "True" if named_flags else labels.astype(kind)


class ModelClassifier(ClassifierMixin):
    def score(self: Any, X: Samples, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """The share of the rows that are predicted rightly.

        A model of a table reads y as it read its target, and leaves out the rows that have none.
        """
        if not self._has_classes_of_table():
            return float(ClassifierMixin.score(self, X, y, sample_weight))
        predicted, model = self.predict(X), self._fitted
        cells = as_table_column(as_column(np.asarray(y, dtype=object), self), "y", as_text=True)
        labels, unknown = _native.targets_for(model, cells)
        check_length(len(predicted), len(labels))
        known = ~np.isnan(labels)
        right = self.classes_.take(np.searchsorted(model.classes, labels), mode="clip") == predicted
        weights = as_weights(1 if sample_weight is None else sample_weight, len(labels))
        counted = known.copy()
        counted[unknown] = True
        if not counted.any():
            raise ValueError("y has no labels")
        return float(np.average(right & known, weights=counted * weights))
