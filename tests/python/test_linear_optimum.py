"""Every loss under every penalty reaches the optimum that an independent solver finds."""

import itertools

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import linear_model, svm

import margent
from linear_objective import losses, penalty

RATIOS = {"l2": 0.0, "l1": 1.0, "elasticnet": 0.5}
CLASS_LOSSES = ["hinge", "squared_hinge", "crammer_singer", "logistic"]
LOSSES = [*CLASS_LOSSES, "epsilon_insensitive", "squared_epsilon_insensitive", "squared"]


def problem(rows, features, classes=0, seed=0, density=1.0):
    random = np.random.RandomState(seed)
    X = (random.randn(rows, features) + 0.5) * (random.rand(rows, features) < density)
    z = X[:, :5] @ random.randn(min(5, features), max(classes, 1))
    z += 0.5 * random.randn(*z.shape)
    if not classes:
        return X, z[:, 0] + 3
    y = (z - z.mean(axis=0)).argmax(axis=1)
    y[:classes] = range(classes)
    return X, y


def estimator(loss, name, C, rows, **more):
    """Minimises C × Σ loss + the penalty, or a multiple of that."""
    if loss == "squared":
        return margent.ElasticNet(1 / (C * rows), l1_ratio=RATIOS[name], **more)
    if loss == "logistic":
        return margent.LogisticRegression(C=C, l1_ratio=RATIOS[name], **more)
    if loss == "crammer_singer":
        return margent.LinearSVC(name, C=C, multi_class=loss, **more)
    if loss in CLASS_LOSSES:
        return margent.LinearSVC(name, loss, C=C, **more)
    return margent.LinearSVR(C=C, loss=loss, epsilon=0.2, penalty=name, **more)


def objective(loss, ratio, C, X, y, weights, coef, intercept):
    coef = np.atleast_2d(coef)
    return C * weights @ losses(loss, X @ coef.T + intercept, y, 0.2) + penalty(coef, ratio)


def reference(loss, ratio, C, X, y, weights, outputs):
    """SLSQP on the smooth form: w = plus - minus, and a slack above each piece of the loss."""
    rows, features = X.shape
    size = outputs * features
    own = np.arange(max(2, outputs))[-outputs:] == y[:, None]
    slacks = 0 if loss in ("logistic", "squared") else rows * (outputs if "hinge" in loss else 1)

    def unpack(v):
        coef = (v[:size] - v[size : 2 * size]).reshape(outputs, features)
        intercept = v[2 * size : 2 * size + outputs]
        return coef, intercept, X @ coef.T + intercept, v[2 * size + outputs :].reshape(rows, -1)

    def value(v):
        coef, _, z, slack = unpack(v)
        own = (slack ** (1 + ("squared" in loss))).sum(axis=1) if slacks else losses(loss, z, y)
        return C * weights @ own + ratio * v[: 2 * size].sum() + (1 - ratio) * penalty(coef, 0)

    def room(v):
        _, _, z, slack = unpack(v)
        if loss == "crammer_singer":
            return (slack - (z + ~own - z[own][:, None])).ravel()
        if "hinge" in loss:
            return (slack - 1 + np.where(own, z, -z)).ravel()
        return (slack + 0.2 + [1, -1] * (z - y[:, None])).ravel()

    bounds = [(0, None)] * 2 * size + [(None, None)] * outputs + [(0, None)] * slacks
    found = scipy.optimize.minimize(
        value,
        np.zeros(len(bounds)),
        method="SLSQP",
        bounds=bounds,
        constraints=[{"type": "ineq", "fun": room}] if slacks else [],
        options={"ftol": 1e-11, "maxiter": 500},
    )
    return objective(loss, ratio, C, X, y, weights, *unpack(found.x)[:2])


@pytest.mark.parametrize(("loss", "name"), list(itertools.product(LOSSES, RATIOS)))
def test_each_loss_and_penalty_reaches_the_optimum_and_its_gap_is_a_bound(loss, name):
    classes = 3 if loss in CLASS_LOSSES else 0
    X, y = problem(21, 3, classes)
    weights = np.linspace(0.5, 1.5, 21)
    best = reference(loss, RATIOS[name], 0.7, X, y, weights, max(classes, 1))
    for tol in (1e-4, 0.3):
        model = estimator(loss, name, 0.7, 21, tol=tol).fit(X, y, sample_weight=weights)
        found = objective(loss, RATIOS[name], 0.7, X, y, weights, model.coef_, model.intercept_)
        assert found * (1 - model.gap_) <= best * (1 + 1e-9)
        assert model.gap_ <= max(tol**2, tol / 100)
        assert model.objective_ * (0.7 * 21 if loss == "squared" else 1) == pytest.approx(found)


@pytest.mark.parametrize("name", RATIOS)
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(("rows", "features"), [(1500, 70), (150, 2500)])
def test_dense_and_sparse_routes_agree(loss, name, rows, features):
    X, y = problem(rows, features, 3 if loss in CLASS_LOSSES else 0, density=0.1)
    values = [
        objective(loss, RATIOS[name], 1, X, y, np.ones(rows), model.coef_, model.intercept_)
        for form in (X, scipy.sparse.csr_matrix(X))
        for model in [estimator(loss, name, 1, rows).fit(form, y)]
    ]
    assert values[0] == pytest.approx(values[1], rel=2e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "classes", "parameters"),
    [
        ("LinearSVC", 2, {"intercept_scaling": 2}),
        ("LinearSVC", 3, {"intercept_scaling": 1, "class_weight": {0: 3, 2: 0.5}}),
        ("LinearSVC", 2, {"intercept_scaling": 1, "penalty": "l1", "C": 0.1}),
        ("LinearSVC", 3, {"intercept_scaling": 1, "loss": "hinge"}),
        ("LinearSVC", 2, {"intercept_scaling": 1, "multi_class": "crammer_singer"}),
        ("LinearSVC", 4, {"fit_intercept": False, "multi_class": "crammer_singer"}),
        ("LinearSVR", 0, {"intercept_scaling": 1, "epsilon": 0.1}),
        ("LogisticRegression", 2, {"class_weight": "balanced"}),
        ("LogisticRegression", 4, {"C": 3}),
        ("LogisticRegression", 3, {"C": np.inf}),
        ("Ridge", 0, {"alpha": 20}),
        ("Ridge", 0, {"alpha": 20, "positive": True}),
        ("Lasso", 0, {"alpha": 0.1}),
        ("Lasso", 0, {"alpha": 0.1, "positive": True, "fit_intercept": False}),
        ("ElasticNet", 0, {"alpha": 0.1, "l1_ratio": 0.3}),
        ("LinearRegression", 0, {"positive": True}),
    ],
)
def test_the_weights_are_those_of_scikit_learn(name, classes, parameters):
    X, y = problem(200, 6, classes)
    X += np.random.RandomState(1).randn(*X.shape)
    strict = {} if name == "LinearRegression" else {"tol": 1e-9, "max_iter": 10**5}
    theirs = getattr(svm if "SV" in name else linear_model, name)(**parameters, **strict).fit(X, y)
    ours = getattr(margent, name)(**parameters, tol=1e-7).fit(X, y)
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=2e-3)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=5e-3)
    if hasattr(ours, "predict_proba"):
        assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-4)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from(["squared", "squared_hinge", "logistic", "hinge"]),
    st.sampled_from(list(RATIOS)),
    st.floats(0.05, 3),
    st.integers(0, 1000),
)
def test_the_bound_and_penalty_forms_agree(loss, name, C, seed):
    X, y = problem(40, 5, 0 if loss == "squared" else 2, seed)
    penalised = estimator(loss, name, C, 40, tol=1e-8).fit(X, y)
    size = (
        np.linalg.norm(penalised.coef_) if name == "l2" else penalty(penalised.coef_, RATIOS[name])
    )
    if size < 1e-9:
        return
    if loss == "squared" and name == "l2":
        bounded = margent.Ridge(bound=size).fit(X, y)
    else:
        bounded = estimator(loss, name, 1, 40, bound=size).fit(X, y)
    assert penalty(bounded.coef_, RATIOS[name]) <= penalty(penalised.coef_, RATIOS[name]) * (
        1 + 1e-12
    )
    ones = np.ones(40)
    found, best = (
        objective(loss, RATIOS[name], C, X, y, ones, model.coef_, model.intercept_)
        for model in (bounded, penalised)
    )
    assert found == pytest.approx(best, rel=1e-7)
    if loss != "hinge":  # Its optimum need not be unique.
        assert bounded.coef_ == pytest.approx(penalised.coef_, abs=1e-4)


def test_a_bound_finds_its_alpha_and_a_loose_one_changes_nothing():
    X, y = problem(60, 5)
    lasso = margent.Lasso(0.1).fit(X, y)
    assert margent.Lasso(bound=abs(lasso.coef_).sum()).fit(X, y).alpha_ == pytest.approx(0.1, 1e-5)
    loose = margent.Ridge(bound=1e3).fit(X, y)
    assert loose.alpha_ == 0
    assert loose.coef_ == pytest.approx(margent.LinearRegression().fit(X, y).coef_)


def test_a_path_starts_with_no_weight_and_matches_single_fits():
    X, y = problem(80, 12)
    path = margent.regularization_path(margent.Lasso(), X, y)
    alphas, coefs, _ = linear_model.lasso_path(X - X.mean(0), y - y.mean(), tol=1e-12)
    assert path.alphas == pytest.approx(alphas)
    assert path.coefs == pytest.approx(coefs.T, abs=1e-6)
    assert not path.coefs[0].any()

    X, y = problem(80, 12, 3)
    path = margent.regularization_path(margent.LogisticRegression(l1_ratio=1), X, y, 5, eps=0.01)
    assert not path.coefs[0].any()
    assert path.coefs[1].any()
    alone = margent.LogisticRegression(l1_ratio=1, C=1 / path.alphas[3]).fit(X, y)
    assert path.estimators[3].predict_proba(X) == pytest.approx(alone.predict_proba(X), abs=1e-4)


@pytest.mark.parametrize("name", ["SVC", "NuSVC", "SVR", "OneClassSVM"])
@pytest.mark.parametrize("sparse", [False, True])
def test_the_linear_kernel_on_many_rows_matches_its_gram_matrix(name, sparse):
    X, y = problem(1200, 8, 0 if name == "SVR" else 3, density=0.3)
    X[:, 0] += 3
    kind = getattr(margent, name)
    ours = kind(kernel="linear", tol=1e-5).fit(scipy.sparse.csr_matrix(X) if sparse else X, y)
    by_gram = kind(kernel="precomputed", tol=1e-5).fit(X @ X.T, y)
    assert ours.kkt_gap_ <= 1e-5
    assert ours.objective_ == pytest.approx(by_gram.objective_, rel=1e-5)
    assert ours.intercept_ == pytest.approx(by_gram.intercept_, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("name", ["l1", "l2", None])
def test_a_wild_warm_start_does_no_harm(name):
    X, y = problem(200, 5, 2)
    X += np.random.RandomState(1).randn(*X.shape)
    warm = margent.LogisticRegression(name, warm_start=True).fit(X, y).fit(X * 1e4 + 1e5, y)
    cold = margent.LogisticRegression(name).fit(X * 1e4 + 1e5, y)
    assert warm.objective_ == pytest.approx(cold.objective_)


def test_a_loss_that_is_flat_at_its_optimum_ends_at_the_median():
    for seed in range(200):
        random = np.random.RandomState(seed)
        X, y = random.randn(11, 2), random.randn(11)
        model = margent.LinearSVR(C=1e-4).fit(X, y)
        assert model.intercept_ == pytest.approx([np.median(y)], abs=0.01)


def test_an_exact_fit_converges_under_an_offset_or_a_loose_bound():
    X = np.random.RandomState(1).randn(300, 20).round()
    assert margent.LinearSVR(C=100).fit(X, X.sum(1) / 100 + 1000).coef_ == pytest.approx(
        [0.01] * 20
    )
    assert margent.LinearSVC(loss="hinge", bound=10).fit(X, np.arange(300) < 2).alpha_ == 0


@pytest.mark.parametrize("loss", CLASS_LOSSES)
@pytest.mark.parametrize("name", ["l1", "l2"])
def test_rare_classes_and_unlike_scales_converge(loss, name):
    X, y = problem(1500, 6, 4)
    y[y == 3] = 0
    y[:6] = 3
    assert estimator(loss, name, 100, 1500).fit(X * np.geomspace(1, 1e4, 6), y).gap_ <= 1e-6


@pytest.mark.parametrize("name", ["LogisticRegression", "LinearSVC", "Ridge", "Perceptron"])
def test_unused_features_between_the_used_ones_get_no_weight(name):
    narrow = scipy.sparse.random(60, 300, 0.05, "csr", random_state=0)
    wide = scipy.sparse.csr_matrix((narrow.data, 70 * narrow.indices, narrow.indptr), (60, 21_000))
    y = np.arange(60) % 3
    expected, found = (getattr(margent, name)(random_state=0).fit(X, y) for X in (narrow, wide))
    assert np.count_nonzero(found.coef_) == np.count_nonzero(expected.coef_)
    np.testing.assert_allclose(found.coef_[..., ::70], expected.coef_, atol=1e-3)
