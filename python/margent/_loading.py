"""Turns a model file into a fitted estimator."""

import inspect
import json
import os
from typing import Any

from . import _native, linear_model
from ._online_parameters import from_online_options
from ._parameters import from_options
from .cluster import KMeans
from .decomposition import LSA, PCA, TruncatedSVD
from .neighbors import KNeighborsClassifier, KNeighborsRegressor
from .online import AdaptiveSVC, OnlineKNN, OnlineSVC, OnlineSVR
from .svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM

_ESTIMATORS = {kind._svm_type: kind for kind in (SVC, NuSVC, SVR, NuSVR, OneClassSVM)}
_LINEAR = {
    kind._name: kind
    for kind in (LinearSVC, LinearSVR, *vars(linear_model).values())
    if hasattr(kind, "_name")
}
_LEARNERS = {kind._type: kind for kind in (OnlineSVC, OnlineSVR, OnlineKNN, AdaptiveSVC)}
_NEIGHBORS = {kind._task: kind for kind in (KNeighborsClassifier, KNeighborsRegressor)}


def _kind_of(model: _native.Model, path: str | os.PathLike[str]) -> Any:
    """For a model that is neither an SVM nor linear."""
    if model.kmeans is not None:
        return KMeans
    if model.neighbors is not None and model.neighbors.options.task in _NEIGHBORS:
        return _NEIGHBORS[model.neighbors.options.task]
    steps = model.steps
    if not steps or not isinstance(last := steps[-1], _native.Pca):
        raise ValueError(f"{os.fspath(path)}: this is {model.kind}, which no estimator stands for")
    if last.parts.options.centre:
        return PCA
    return LSA if model.text is not None and len(steps) == 1 else TruncatedSVD


def load(path: str | os.PathLike[str]) -> Any:
    """Reads a model or an online learner saved by any interface. No code in the file is run.

    Its preparation steps, such as scaling, apply to every input. A model of text takes documents,
    and one of a table takes a data frame. Raises `OSError` if the file cannot be read, and
    `ValueError` if it is not a whole model.
    """
    saved = _native.load(path)
    note = json.loads(saved.notes.get("python", "{}"))
    kind: Any
    if isinstance(saved, _native.Model) and saved.linear is not None:
        kind = _LINEAR[saved.linear.name]
        known = kind._parameters_for(saved.linear.method)
    elif isinstance(saved, _native.Model) and saved.svm is not None:
        kind, known = _ESTIMATORS[saved.svm.options.type], from_options(saved.svm.options)
    elif isinstance(saved, _native.Model):
        kind = _kind_of(saved, path)
        known = kind._parameters_for(saved)
    else:
        kind, known = _LEARNERS[saved.options.type], from_online_options(saved.options)
    known |= note.get("parameters", {})
    accepted = inspect.signature(kind).parameters
    estimator = kind(**{name: value for name, value in known.items() if name in accepted})
    estimator._adopt(saved, note)
    return estimator
