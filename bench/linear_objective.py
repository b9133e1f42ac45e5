"""Recomputes a linear model's objective from its weights, with NumPy alone."""

from typing import Any

import numpy as np
from scipy.special import logsumexp

from cases import Case


def losses(loss: str, z: Any, y: Any, epsilon: float = 0) -> Any:
    """Each row's loss. For classes, y numbers them from 0 and z has a column for each, or one."""
    if loss == "squared":
        return (y - z[:, 0]) ** 2 / 2
    if loss.endswith("epsilon_insensitive"):
        return np.maximum(abs(y - z[:, 0]) - epsilon, 0) ** (1 + loss.startswith("squared"))
    own = np.arange(max(2, z.shape[1]))[-z.shape[1] :] == y[:, None]
    if loss == "logistic":
        z = z if z.shape[1] > 1 else np.column_stack([np.zeros(len(z)), z])
        return logsumexp(z, axis=1) - z[np.arange(len(z)), y]
    if loss == "crammer_singer":
        return (z + ~own).max(axis=1) - z[own]
    return (np.maximum(1 - np.where(own, z, -z), 0) ** (1 + (loss == "squared_hinge"))).sum(axis=1)


def penalty(coef: Any, l1_ratio: float) -> float:
    return float(l1_ratio * abs(coef).sum() + (1 - l1_ratio) * (coef**2).sum() / 2)


def objective_of(case: Case, model: Any, X: Any, y: Any) -> float:
    """With a free intercept. A perceptron has no objective, and gets its training error rate."""
    given = case.parameters
    if case.estimator == "Perceptron":
        return float((model.predict(X) != y).mean())
    coef = np.reshape(model.coef_, (-1, X.shape[1])).astype(np.float64)
    z = X @ coef.T + np.ravel(model.intercept_)
    if not case.regression:
        y = np.unique(y, return_inverse=True)[1]
    usual = {"LinearSVC": "squared_hinge", "LinearSVR": "epsilon_insensitive"}
    loss = "logistic" if case.estimator == "LogisticRegression" else usual.get(case.estimator)
    loss = given.get("multi_class", given.get("loss", loss or "squared"))
    total = float(losses(loss, z, y).sum()) * given.get("C", 1)
    if case.estimator in ("Lasso", "ElasticNet"):
        total /= len(y)
    l1 = case.estimator == "Lasso" or given.get("penalty") == "l1"
    ratio = given.get("l1_ratio", 0.5 if case.estimator == "ElasticNet" else float(l1))
    alpha = given.get("alpha", case.estimator != "LinearRegression")
    return float(total + alpha * penalty(coef, ratio))
