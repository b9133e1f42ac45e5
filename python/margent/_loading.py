"""Turns a model file into a fitted estimator."""

import inspect
import json
import os
from typing import Any

from . import _native, linear_model
from ._online_parameters import from_online_options
from ._parameters import from_options
from .online import AdaptiveSVC, OnlineKNN, OnlineSVC, OnlineSVR
from .svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM

_ESTIMATORS = {kind._svm_type: kind for kind in (SVC, NuSVC, SVR, NuSVR, OneClassSVM)}
_LINEAR = {
    kind._name: kind
    for kind in (LinearSVC, LinearSVR, *vars(linear_model).values())
    if hasattr(kind, "_name")
}
_LEARNERS = {kind._type: kind for kind in (OnlineSVC, OnlineSVR, OnlineKNN, AdaptiveSVC)}


def load(path: str | os.PathLike[str]) -> Any:
    """Reads a model or an online learner saved by any interface. No code in the file is run.

    Its preparation steps, such as scaling, apply to every input. Raises `OSError` if the file
    cannot be read, and `ValueError` if it is not a whole model.
    """
    saved = _native.load(path)
    note = json.loads(saved.notes.get("python", "{}"))
    kind: Any
    if isinstance(saved, _native.Model) and saved.linear is not None:
        kind = _LINEAR[saved.linear.name]
        known = kind._parameters_for(saved.linear.method)
    elif isinstance(saved, _native.Model):
        kind, known = _ESTIMATORS[saved.parts.options.type], from_options(saved.parts.options)
    else:
        kind, known = _LEARNERS[saved.options.type], from_online_options(saved.options)
    known |= note.get("parameters", {})
    accepted = inspect.signature(kind).parameters
    estimator = kind(**{name: value for name, value in known.items() if name in accepted})
    estimator._adopt(saved, note)
    return estimator
