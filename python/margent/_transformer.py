"""What the estimators that give new features share: their names, and their precision."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from . import _native
from ._arrays import Floats, Samples
from ._model import ModelEstimator
from ._parameters import threads_for


def is_single(samples: Samples) -> bool:
    return bool(getattr(samples, "dtype", None) == np.float32)


def shaped_like(samples: Samples, values: Floats) -> NDArray[Any]:
    """A row for each sample, rounded to float32 if they are."""
    table = values.reshape(samples.shape[0], -1)
    return table.astype(np.float32) if is_single(samples) else table


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ModelEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _transformed(
        self, method: Callable[[_native.Model, Any, int], Floats], X: Samples
    ) -> NDArray[Any]:
        model = self._fitted
        samples = self._samples(X)
        return shaped_like(samples, method(model, samples, threads_for(self.n_jobs)))
