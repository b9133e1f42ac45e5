"""Fast, exact SVMs, linear and online models, PCA, k-means and neighbours, for scikit-learn."""

from . import _native, cluster, decomposition, linear_model, neighbors, plot, svm
from ._explain import explain, explain_each
from ._explanation import Explanation, Tally
from ._loading import load
from ._minimize import Minimum, minimize
from ._native import default_threads, instruction_sets
from ._polynomial import PolynomialFeatures
from ._prequential import PrequentialResult, prequential
from ._roles import Roles, roles
from ._separable import Separability, separable
from ._tuning import SVCCV, SVRCV
from .cluster import KMeans
from .decomposition import LSA, PCA, TruncatedSVD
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
from .neighbors import KNeighborsClassifier, KNeighborsRegressor
from .online import AdaptiveSVC, OnlineKNN, OnlineSVC, OnlineSVR
from .svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM, l1_min_c

__version__: str = _native.version()

__all__ = [
    "LMS",
    "LSA",
    "PCA",
    "PLA",
    "SVC",
    "SVCCV",
    "SVR",
    "SVRCV",
    "AdaptiveSVC",
    "BestSubset",
    "ElasticNet",
    "Explanation",
    "KMeans",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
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
    "Roles",
    "Separability",
    "SingleLayerClassifier",
    "Tally",
    "TruncatedSVD",
    "cluster",
    "decomposition",
    "default_threads",
    "explain",
    "explain_each",
    "instruction_sets",
    "l1_min_c",
    "linear_model",
    "load",
    "minimize",
    "neighbors",
    "plot",
    "prequential",
    "regularization_path",
    "roles",
    "separable",
    "svm",
]
