"""Roles and objectives, against the definitions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import scale

import margent as m
from samples import blobs, wave


def test_the_textbook_hard_margin():
    X, y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    found = m.roles(m.SVC(kernel="linear", C=np.inf).fit(X, y), X, y)
    assert found.role.tolist() == ["on_margin", "outside_margin", "on_margin"]
    assert_allclose([found.alpha, found.margin], [[0.25, 0, 0.25], [1, 1.5, 1]])
    assert_allclose([found.primal, found.dual], 0.25)
    assert found.rival.tolist() == [-1, -1, 1]


def test_roles_and_objectives_follow_their_definitions():
    X, y = blobs(1500, s=1.5)
    weights = 1.0 + np.arange(len(y)) % 2
    model = m.SVC(C=3, gamma=0.5, tol=0.01).fit(X, y, weights)
    found = m.roles(model, X, y, weights)
    beta = np.zeros(len(y))
    beta[model.support_] = model.dual_coef_[0]
    K, bound = rbf_kernel(X, gamma=0.5), 3 * weights
    margin = (2 * y - 1) * (K @ beta + model.intercept_)
    slack = np.maximum(1 - margin, 0)
    assert_allclose([found.alpha, found.margin, found.slack], [abs(beta), margin, slack], atol=1e-9)
    assert_allclose(found.primal, beta @ K @ beta / 2 + bound @ slack)
    assert_allclose(found.dual, abs(beta).sum() - beta @ K @ beta / 2)
    assert 0 < found.gap < 0.01 * found.primal
    assert_array_equal(found.role == "misclassified", model.predict(X) != y)
    assert_array_equal(found.role == "outside_margin", beta == 0)
    assert_array_equal(found.role == "on_margin", (beta != 0) & (abs(beta) < bound))


@pytest.mark.parametrize(
    "model",
    [
        m.SVC(class_weight="balanced"),
        m.SVC(kernel="poly"),
        m.NuSVC(),
        m.SVR(C=3),
        m.NuSVR(),
        m.OneClassSVM(),
        m.LinearSVC(),
        m.LinearSVC(loss="hinge"),
        m.LinearSVC(multi_class="crammer_singer"),
        m.LinearSVR(epsilon=0.2),
    ],
    ids=str,
)
def test_the_gap_closes_at_the_optimum(model):
    X, y = (
        wave(100) if "SVR" in str(model) else blobs(100, k=2 if str(model) == "LinearSVC()" else 3)
    )
    weights = np.arange(100) % 4
    model = clone(model).fit(X, y, weights)
    found = m.roles(model, X, y, weights)
    assert abs(found.gap) < 1e-6 * abs(found.primal)
    if not isinstance(model, m.NuSVC):  # Its own objective lacks the term that ν holds fixed.
        assert_allclose(found.dual, model.objective_ * (1 if "Linear" in str(model) else -1), 1e-6)
    clear = np.isin(found.role, ["outside_margin", "inside_tube"])
    assert 0 < clear.sum() < 100
    assert_allclose(found.alpha[clear], 0, atol=1e-9)
    assert (found.alpha[(found.slack > 0.01) & (weights > 0)] > 0).all()


@pytest.mark.parametrize(
    "model", [m.SVC(), m.SVC(C=10), m.SVC(kernel="linear"), m.LinearSVC()], ids=str
)
def test_most_of_the_top_suspects_are_flipped_labels(model):
    X, y = load_breast_cancer(return_X_y=True)
    flipped = np.random.RandomState(0).choice(len(y), 28, replace=False)
    X, y[flipped] = scale(X), 1 - y[flipped]
    suspects = m.roles(clone(model).fit(X, y), X, y).suspects
    assert np.isin(suspects[:28], flipped).mean() > 0.55


def test_other_data_and_other_models_are_refused():
    X, y = blobs()
    with pytest.raises(ValueError, match="other sizes or weights"):
        m.roles(m.SVC().fit(X, y, 1 + y), X, y)
    with pytest.raises(ValueError, match="larger weight"):
        m.roles(m.SVR().fit(X, y, 1 + y), X, y)
    with pytest.raises(ValueError, match="is no SVM"):
        m.roles(m.Ridge().fit(X, y), X, y)


@pytest.mark.parametrize("model", [m.LinearSVC(), m.LogisticRegression()], ids=str)
def test_of_many_classes_only_the_wrongly_predicted_are_misclassified(model):
    X, y = blobs(k=3)
    found, wrong = m.roles(model := clone(model).fit(X, y), X, y), model.predict(X) != y
    assert_array_equal(found.role == "misclassified", wrong)
    assert_array_equal(np.sort(found.suspects), wrong.nonzero()[0])
    assert_array_equal(found.rival[wrong], model.predict(X)[wrong])
