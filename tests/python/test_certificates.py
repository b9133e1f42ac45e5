"""Evidence that can be checked: separating planes, common points, Lipschitz constants and radii."""

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, logsumexp

import margent
from margent import SingleLayerClassifier, separable
from samples import blobs

ACTIVATIONS = ["softmax", "sigmoid", "tanh", "relu", "identity"]


def check_evidence(result, X, y):
    first, second = (y == label for label in result.classes)
    if result.separable:
        values = X @ result.coef + result.intercept
        assert values[first].max() < 0 < values[second].min()
        return
    assert (result.weights >= 0).all()
    for side in (first, second):
        assert result.weights[side].sum() == pytest.approx(1)
        miss = result.weights[side] @ (X[side] - result.point)
        assert (abs(miss) <= 1e-8 * X.std(axis=0) + 1e-14 * abs(X).max(axis=0)).all()


def test_xor_is_not_separable_and_its_hulls_meet_in_the_middle():
    X, y = np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array(["a", "a", "b", "b"])
    result = separable(X, y)
    assert result.separable is False
    assert result.point == pytest.approx([0.5, 0.5])
    check_evidence(result, X, y)
    assert separable(X, y, sample_weight=[1, 1, 1, 0])


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 12), st.booleans(), st.sampled_from([0, 1e6]))
def test_the_verdict_is_a_linear_programs_with_valid_evidence(seed, features, on_grid, offset):
    random = np.random.RandomState(seed)
    rows = 2 * features + 2  # Where half of all labellings are separable.
    X = random.randint(0, 3, (rows, features)) * 1.0 if on_grid else random.randn(rows, features)
    y = np.arange(rows) % 2
    sided = (2 * y - 1)[:, None] * np.column_stack([X, np.ones(rows)])
    program = scipy.optimize.linprog(
        np.zeros(features + 1), -sided, -np.ones(rows), bounds=(None, None)
    )
    X = (X + offset) * 2.0 ** random.randint(-20, 20, features)
    result = separable(scipy.sparse.csr_matrix(X) if seed % 2 else X, y)
    assert result.separable == program.success
    check_evidence(result, X, y)


@pytest.mark.parametrize("gap", [1e-6, -1e-6])
def test_a_hair_decides(gap):
    X = np.random.RandomState(0).randn(2000, 3)
    X[:2] = [[gap, 0, 0], [-gap, 0, 0]]
    y = X[:, 0] > 0
    y[:2] = True, False
    X[2:10] = [[1e-7 * side, a, b] for side in (1, -1) for a in (1, -1) for b in (1, -1)]
    y[2:10] = X[2:10, 0] > 0
    result = separable(X, y)
    assert result.separable == (gap > 0)
    check_evidence(result, X, y)


def test_several_classes_are_judged_in_pairs():
    X, y = blobs(60, k=3, s=10)
    assert [pair.classes for pair in separable(X, y).pairs] == [(0, 1), (0, 2), (1, 2)]
    X[1] = X[2]
    result = separable(X, y)
    assert (result.separable, result.classes) == (False, (1, 2))
    for pair in result.pairs:
        check_evidence(pair, X, y)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.sampled_from([*ACTIVATIONS, "LinearSVC", "LogisticRegression"]),
    st.integers(2, 5),
    st.integers(0, 1000),
)
def test_no_change_inside_the_radius_flips_an_answer_and_one_just_outside_does(name, classes, seed):
    random = np.random.RandomState(seed)
    y = np.arange(50) % classes
    X = random.randn(classes, 3)[y] * 2 + random.randn(50, 3)
    model = SingleLayerClassifier(name) if name in ACTIVATIONS else getattr(margent, name)()
    answers = model.fit(X, y).predict(X)
    radii = model.certified_radius(X)[:, None]
    W = model.coef_ if len(model.coef_) > 1 else np.vstack([-model.coef_, model.coef_])
    flipped = np.zeros(50, bool)
    for towards in [*(w - W[answers] + 1e-100 for w in W), *random.randn(10, 50, 3)]:
        change = radii * towards / np.linalg.norm(towards, axis=1, keepdims=True)
        assert (model.predict(X + change) == answers).all()
        flipped |= model.predict(X + change * (1 + 1e-6)) != answers
    assert flipped.all()

    slope = {"softmax": 0.5, "sigmoid": 0.25}.get(name, 1)
    assert 1 <= model.lipschitz_ / (slope * np.linalg.norm(model.coef_, 2)) <= 1 + 1e-9
    outputs = model.outputs if name in ACTIVATIONS else model.decision_function
    change = 0.01 * random.randn(50, 3)
    moved = np.linalg.norm((outputs(X + change) - outputs(X)).reshape(50, -1), axis=1)
    assert (moved <= model.lipschitz_ * np.linalg.norm(change, axis=1)).all()


@pytest.mark.parametrize("norm", ["spectral", "frobenius"])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_general_optimiser_cannot_improve_on_a_layer(activation, norm):
    X, y = blobs(60, k=3)
    X[:, 1] += 2 * (y == 1)
    own = y[:, None] == np.arange(3)

    def objective(v):
        W = v[:6].reshape(3, 2)
        z = X @ W.T + v[6:]
        loss = {
            "softmax": logsumexp(z, axis=1) - z[own],
            "sigmoid": -np.log(expit(np.where(own, z, -z))),
            "tanh": (np.tanh(z) - (2 * own - 1)) ** 2 / 2,
            "relu": (np.maximum(z, 0) - own) ** 2 / 2,
            "identity": (z - own) ** 2 / 2,
        }[activation]
        return loss.sum() / 60 + 0.05 * np.linalg.norm(W, 2 if norm == "spectral" else "fro") ** 2

    model = SingleLayerClassifier(activation, norm=norm, alpha=0.1).fit(X, y)
    ours = np.append(model.coef_, model.intercept_)
    best = scipy.optimize.minimize(objective, ours, method="Nelder-Mead").fun
    assert objective(ours) <= best * (1 + (1e-2 if activation == "relu" else 1e-3))
    assert model.objective_ == pytest.approx(objective(ours), rel=2e-3)
    assert (
        SingleLayerClassifier(activation, norm=norm, alpha=1).fit(X, y).lipschitz_
        < model.lipschitz_
    )
