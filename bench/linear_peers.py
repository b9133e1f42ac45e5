"""Gives scikit-learn's interface to the linear peers that have another.

Each function takes the parameters of a case, and raises `NotImplementedError` for one that its peer
cannot fit. Only the peer's own work is timed, where its input can be converted beforehand.
"""

import importlib
from typing import Any

import numpy as np
import scipy.sparse

import margent


class Multicore:
    """liblinear-multicore, by its primal solvers where it has them, with a free intercept there."""

    def __init__(self, solver: int, C: float = 1) -> None:
        free = "-R" if solver in (0, 2, 5, 6) else ""
        self._options = f"-s {solver} -c {C} -B 1 {free} -m {margent.default_threads()} -q"
        self._problem: Any = None

    def prepare(self, X: Any, y: Any) -> None:
        from liblinear import liblinear

        self._classes, labels = np.unique(y, return_inverse=True)
        self._problem = liblinear.problem(labels, scipy.sparse.csr_matrix(X), bias=1)

    def fit(self, X: Any, y: Any) -> None:
        from liblinear import liblinearutil

        self._model = liblinearutil.train(self._problem, self._options)

    def _weights(self) -> Any:
        labels = self._model.get_labels()
        count = 1 if len(labels) == 2 else len(labels)
        table = np.ctypeslib.as_array(self._model.w, (self._model.nr_feature + 1, count)).T
        return table[np.argsort(labels)] if count > 1 else table * (1 if labels[0] else -1)

    @property
    def coef_(self) -> Any:
        return self._weights()[:, :-1]

    @property
    def intercept_(self) -> Any:
        return self._weights()[:, -1]

    def predict(self, X: Any) -> Any:
        """By NumPy, as the package's own prediction is a Python loop."""
        z = X @ self.coef_.T + self.intercept_
        return self._classes[z.argmax(axis=1) if z.shape[1] > 1 else (z[:, 0] > 0).astype(int)]


def multicore(estimator: str, given: dict[str, Any], classes: int) -> Any:
    l1 = given.get("penalty") == "l1" or given.get("l1_ratio") == 1
    if estimator == "LinearSVC" and "multi_class" not in given:
        return Multicore(5 if l1 else 3 if "loss" in given else 2, given.get("C", 1))
    if estimator == "LogisticRegression" and classes == 2:
        return Multicore(6 if l1 else 0)
    raise NotImplementedError


def skglm(estimator: str, given: dict[str, Any], classes: int) -> Any:
    if estimator not in ("Lasso", "ElasticNet"):
        raise NotImplementedError  # Its LinearSVC has no intercept.
    return getattr(importlib.import_module("skglm"), estimator)(**given)


def snapml(estimator: str, given: dict[str, Any], classes: int) -> Any:
    import snapml

    common = {"fit_intercept": True, "n_jobs": margent.default_threads()}
    if estimator == "Ridge":
        return snapml.LinearRegression(regularizer=1.0, **common)
    if estimator == "LogisticRegression" and classes == 2 and "l1_ratio" not in given:
        return snapml.LogisticRegression(regularizer=1.0, **common)
    if estimator == "LinearSVC" and "multi_class" not in given and "penalty" not in given:
        loss = given.get("loss", "squared_hinge")
        return snapml.SupportVectorMachine(regularizer=1 / given.get("C", 1), loss=loss, **common)
    raise NotImplementedError


def own(estimator: str, given: dict[str, Any], classes: int) -> Any:
    return getattr(margent, estimator)(**given)


def sklearn(estimator: str, given: dict[str, Any], classes: int) -> Any:
    from sklearn import linear_model, svm

    return getattr(svm if "SV" in estimator else linear_model, estimator)(**given)


def onedal(estimator: str, given: dict[str, Any], classes: int) -> Any:
    from sklearnex import linear_model

    if not hasattr(linear_model, estimator) or "solver" in given:
        raise NotImplementedError
    return getattr(linear_model, estimator)(**given)
