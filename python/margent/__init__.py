"""Fast, exact SVMs, linear models and online learners, as scikit-learn estimators."""

from . import _native, linear_model, svm
from ._loading import load
from ._minimize import Minimum, minimize
from ._native import default_threads, instruction_sets
from ._polynomial import PolynomialFeatures
from ._prequential import PrequentialResult, prequential
from ._separable import Separability, separable
from .linear_model import (
    LMS,
    PLA,
    BestSubset,
    ElasticNet,
    Lasso,
    LinearRegression,
    LogisticRegression,
    Perceptron,
    RegularizationPath,
    Ridge,
    SingleLayerClassifier,
    regularization_path,
)
from .online import AdaptiveSVC, OnlineKNN, OnlineSVC, OnlineSVR
from .svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM, l1_min_c

__version__: str = _native.version()

__all__ = [
    "LMS",
    "PLA",
    "SVC",
    "SVR",
    "AdaptiveSVC",
    "BestSubset",
    "ElasticNet",
    "Lasso",
    "LinearRegression",
    "LinearSVC",
    "LinearSVR",
    "LogisticRegression",
    "Minimum",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "OnlineKNN",
    "OnlineSVC",
    "OnlineSVR",
    "Perceptron",
    "PolynomialFeatures",
    "PrequentialResult",
    "RegularizationPath",
    "Ridge",
    "Separability",
    "SingleLayerClassifier",
    "default_threads",
    "instruction_sets",
    "l1_min_c",
    "linear_model",
    "load",
    "minimize",
    "prequential",
    "regularization_path",
    "separable",
    "svm",
]
