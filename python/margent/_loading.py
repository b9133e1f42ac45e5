"""Turns a model file into a fitted estimator."""

import inspect
import json
import os

from . import _native
from ._parameters import from_options
from .svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

_ESTIMATORS = {kind._svm_type: kind for kind in (SVC, NuSVC, SVR, NuSVR, OneClassSVM)}


def load(path: str | os.PathLike[str]) -> SVC | NuSVC | SVR | NuSVR | OneClassSVM:
    """Reads a model saved by Python, C++ or the command line. No code in the file is run.

    Its preparation steps, such as scaling, apply to every input. Raises `OSError` if the file
    cannot be read, and `ValueError` if it is not a whole model.
    """
    model = _native.load_model(path)
    note = json.loads(model.notes.get("python", "{}"))
    kind = _ESTIMATORS[model.parts.options.type]
    known = from_options(model.parts.options) | note.get("parameters", {})
    accepted = inspect.signature(kind).parameters
    estimator: SVC | NuSVC | SVR | NuSVR | OneClassSVM
    estimator = kind(**{name: value for name, value in known.items() if name in accepted})
    estimator._adopt(model, note)
    return estimator
