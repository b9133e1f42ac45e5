"""Fast, exact support vector machines, as scikit-learn estimators."""

from . import _native, svm
from ._loading import load
from ._native import default_threads, instruction_sets
from .svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

__version__: str = _native.version()

__all__ = [
    "SVC",
    "SVR",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "default_threads",
    "instruction_sets",
    "load",
    "svm",
]
