"""The linear models, with the names and parameters of `sklearn.linear_model` where it has them."""

from ._least_squares import BestSubset, ElasticNet, Lasso, LinearRegression, Ridge
from ._paths import RegularizationPath, regularization_path
from ._softmax import LogisticRegression, SingleLayerClassifier
from ._stepwise import LMS, PLA, Perceptron

__all__ = [
    "LMS",
    "PLA",
    "BestSubset",
    "ElasticNet",
    "Lasso",
    "LinearRegression",
    "LogisticRegression",
    "Perceptron",
    "RegularizationPath",
    "Ridge",
    "SingleLayerClassifier",
    "regularization_path",
]
