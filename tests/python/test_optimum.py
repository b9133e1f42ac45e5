"""Fits reach the optimum, as judged by the optimality conditions and by scikit-learn."""

import warnings

import numpy as np
import pytest
import sklearn.svm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.exceptions import ConvergenceWarning

import margent
from certificate import certify
from samples import NAMES, blobs, data_for, outputs, wave

KERNELS = [{"kernel": "rbf"}, {"kernel": "linear"}, {"kernel": "poly", "coef0": 1}]


def assert_certified(model, X, y, limit, weights=None, agreement=1e-9):
    certificate = certify(model, X, y, weights)
    assert certificate.infeasibility < 1e-11
    assert certificate.gap <= limit
    assert model.kkt_gap_ == pytest.approx(certificate.gap, abs=agreement)
    return certificate


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel["kernel"])
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("rows", "limit"), [(150, 1e-9), (2500, 1e-3)], ids=["polished", "float"])
def test_matches_scikit_learn(name, kernel, rows, limit):
    X, y = data_for(name, rows)
    X = X + 1
    ours = getattr(margent, name)(**kernel).fit(X, y)
    theirs = getattr(sklearn.svm, name)(**kernel).fit(X, y)
    objective = assert_certified(ours, X, y, limit, agreement=1e-8).objective
    reference = certify(theirs, X, y).objective
    assert objective <= reference + 1e-5 * abs(reference)
    if name != "NuSVC":  # Its objective_ is in the units of the decision value.
        assert ours.objective_ == pytest.approx(objective, rel=1e-6)
    if name in ("SVC", "NuSVC"):
        ours.decision_function_shape = theirs.decision_function_shape = "ovo"
    expected = outputs(theirs, X)
    assert_allclose(outputs(ours, X), expected, atol=0.01 * np.abs(expected).max())


@pytest.mark.parametrize("name", NAMES)
def test_fitted_attributes_match_scikit_learn(name):
    X, y = data_for(name, 90)
    ours = getattr(margent, name)(kernel="linear").fit(X + 3, y)
    theirs = getattr(sklearn.svm, name)(kernel="linear", tol=1e-9).fit(X + 3, y)
    for attribute in ("support_", "n_support_", "support_vectors_", "shape_fit_", "fit_status_"):
        assert_array_equal(getattr(ours, attribute), getattr(theirs, attribute))
    for attribute in ("dual_coef_", "coef_", "intercept_"):
        assert_allclose(getattr(ours, attribute), getattr(theirs, attribute), atol=2e-3, rtol=1e-4)
    assert np.shape(ours.n_iter_) == np.shape(theirs.n_iter_)
    assert_allclose(outputs(ours, X), outputs(theirs, X), atol=2e-3, rtol=1e-4)


@pytest.mark.parametrize("C", [100, 1e12, 1e20])
def test_nu_svr_interpolates_when_it_has_room_to_spare(C):
    X, y = wave(40)
    model = margent.NuSVR(C=C, gamma=2).fit(X, y)
    assert_certified(model, X, y, 1e-9)
    assert_allclose(model.predict(X), y, atol=1e-9)


def test_the_textbook_hard_margin():
    model = margent.SVC(kernel="linear", C=np.inf).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    alpha = np.zeros(3)
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    assert_allclose(alpha, [0.25, 0, 0.25], atol=1e-15)
    assert_allclose(model.coef_, [[0.5, 0.5]], atol=1e-15)
    assert_allclose(model.intercept_, [-2], atol=1e-14)


def test_real_data_gives_scikit_learns_labels():
    X, y = load_digits(return_X_y=True)
    ours, theirs = (kind(C=10).fit(X[:1200], y[:1200]) for kind in (margent.SVC, sklearn.svm.SVC))
    assert_certified(ours, X[:1200], y[:1200], 1e-3)
    assert (ours.predict(X[1200:]) == theirs.predict(X[1200:])).mean() > 0.997


@pytest.mark.parametrize("C", [1, 1e4])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_unscaled_real_data_is_solved(kernel, C):
    X, y = load_breast_cancer(return_X_y=True)
    X, y = np.vstack([X, X * 1.001]), np.tile(y, 2)
    assert_certified(margent.SVC(kernel=kernel, C=C).fit(X, y), X, y, 1e-3, agreement=2e-4)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    name=st.sampled_from(NAMES),
    kernel=st.sampled_from([*KERNELS, {"kernel": "sigmoid"}]),
    rows=st.sampled_from([4, 9, 40, 130, 1100]),
    features=st.integers(1, 6),
    log_c=st.integers(-3, 3),
    nu=st.sampled_from([0.02, 0.3, 1.0]),
    grid=st.booleans(),
    seed=st.integers(0, 999),
)
def test_any_problem_is_solved(name, kernel, rows, features, log_c, nu, grid, seed):
    random = np.random.RandomState(seed)
    X = random.randn(rows, features) + 0.5
    X = X.round() if grid else X  # Many duplicates, some with opposite labels.
    y = np.arange(rows) % 2
    X[:, 0] += 3 * y
    y = y + random.randn(rows) if "SVR" in name else y
    weights = random.choice([0, 0.5, 1, 3], rows)
    weights[:2] = 1
    model = getattr(margent, name)(**kernel)
    chosen = {"C": 10.0**log_c, "nu": nu}
    model.set_params(**{key: value for key, value in chosen.items() if hasattr(model, key)})
    try:
        model.fit(X, y, weights)
    except (ValueError, ConvergenceWarning) as error:
        if name == "NuSVC" and ("infeasible" in str(error) or "too small" in str(error)):
            return
        raise
    certificate = certify(model, X, y, weights)
    assert certificate.infeasibility < 1e-9
    assert certificate.gap <= 1e-3


@pytest.mark.parametrize("name", NAMES)
def test_a_precomputed_or_callable_kernel_equals_the_built_in_one(name):
    X, y = data_for(name)
    kind = getattr(margent, name)
    expected = outputs(kind(kernel="poly", gamma=1, coef0=1, degree=2).fit(X, y), X[:7] + 1)

    def square(A, B):
        return (A @ B.T + 1) ** 2

    precomputed = kind(kernel="precomputed").fit(square(X, X), y)
    assert_allclose(outputs(precomputed, square(X[:7] + 1, X)), expected, atol=1e-7)
    assert_allclose(outputs(kind(kernel=square).fit(X, y), X[:7] + 1), expected, atol=1e-7)


@pytest.mark.parametrize("classes", [2, 5])
def test_labels_on_the_boundary_follow_the_decision_values_in_double(classes):
    X, y = blobs(3000, k=classes, s=1, d=8)
    model = margent.SVC(C=100, decision_function_shape="ovo").fit(X, y)
    pairs = np.triu_indices(classes, 1)

    def elect(points):
        values = model.decision_function(points).reshape(len(points), -1)
        second_wins = values > 0 if classes == 2 else values < 0
        winners = np.where(second_wins, pairs[1], pairs[0])
        return (winners[:, :, None] == np.arange(classes)).sum(axis=1).argmax(axis=1)

    near, far = X[elect(X) == 0][:300], X[elect(X) == 1][:300]
    for _ in range(30):
        middle = (near + far) / 2
        same = (elect(middle) == 0)[:, None]
        near, far = np.where(same, middle, near), np.where(same, far, middle)
    points = np.vstack([near, far])
    assert_array_equal(model.predict(points), elect(points))


@pytest.mark.parametrize("name", NAMES)
def test_a_warm_start_reaches_the_same_optimum_sooner(name):
    X, y = data_for(name, 2000)
    kind = getattr(margent, name)
    cold = kind(gamma=0.3).fit(X, y)
    warm = kind(gamma=0.3, warm_start=True).fit(X[:1980], y[:1980]).fit(X, y)
    assert_certified(warm, X, y, 1e-3)
    assert np.sum(warm.n_iter_) < np.sum(cold.n_iter_)
    assert np.sum(warm.fit(X, y).n_iter_) < 0.1 * np.sum(cold.n_iter_)


@pytest.mark.parametrize("name", NAMES)
def test_a_warm_start_from_unrelated_data_is_harmless(name):
    X, y = data_for(name, 200)
    model = getattr(margent, name)(warm_start=True).fit(X[::-1, :2], y[::-1])
    assert_certified(model.fit(X[:150], y[:150]), X[:150], y[:150], 1e-9)


@pytest.mark.parametrize("C", [1e8, 1e12])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_warm_start_from_huge_coefficients_stays_feasible(C):
    model = margent.SVC(kernel="linear", C=C, warm_start=True).fit(*blobs(1500, d=5))
    X, y = blobs(1500, s=12, d=5)
    assert_certified(model.fit(X, y), X, y, 1e-3)


@pytest.mark.parametrize(
    ("limit", "reason"), [({"max_iter": 20}, "iteration"), ({"time_limit": 1e-9}, "time")]
)
@pytest.mark.parametrize("name", NAMES)
def test_a_fit_that_stops_short_says_so(name, limit, reason):
    X, y = data_for(name, 2000)
    with pytest.warns(ConvergenceWarning, match=f"short of tol.*{reason} limit"):
        model = getattr(margent, name)(**limit).fit(X, y)
    assert (model.fit_status_, model.stop_reason_) == (1, f"{reason}_limit")
    assert certify(model, X, y).infeasibility < 1e-11
    assert model.kkt_gap_ > model.tol


def test_a_tol_below_rounding_error_is_reported_as_missed():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = margent.SVC(tol=1e-20, C=np.inf).fit(*blobs(s=8))
    assert "rounding error" in str(caught[0].message)
    assert model.kkt_gap_ < 1e-12
