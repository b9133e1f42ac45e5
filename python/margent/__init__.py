"""Fast, exact support vector machines and online learners, as scikit-learn estimators."""

from . import _native, svm
from ._loading import load
from ._native import default_threads, instruction_sets
from ._prequential import PrequentialResult, prequential
from .online import AdaptiveSVC, OnlineKNN, OnlineSVC, OnlineSVR
from .svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

__version__: str = _native.version()

__all__ = [
    "SVC",
    "SVR",
    "AdaptiveSVC",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "OnlineKNN",
    "OnlineSVC",
    "OnlineSVR",
    "PrequentialResult",
    "default_threads",
    "instruction_sets",
    "load",
    "prequential",
    "svm",
]
