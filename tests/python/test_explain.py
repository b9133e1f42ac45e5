"""Explanations add up to the model's own values, and each part is the textbook's."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, neighbors, svm
from sklearn.base import clone
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import margent as m
from samples import blobs, wave

pytestmark = pytest.mark.filterwarnings("ignore:the (perceptron did not converge|error was still)")

CLASSIFIERS = [
    *(m.SVC(kernel=k, decision_function_shape="ovo") for k in ("rbf", "linear", "poly", "sigmoid")),
    m.NuSVC(decision_function_shape="ovo"),
    m.LinearSVC(),
    m.LinearSVC(loss="hinge", class_weight="balanced"),
    m.LinearSVC(penalty="l1", C=0.1),
    m.LinearSVC(multi_class="crammer_singer"),
    m.LinearSVC(intercept_scaling=2),
    m.LinearSVC(fit_intercept=False),
    m.LogisticRegression(),
    m.LogisticRegression(l1_ratio=0.5),
    m.Perceptron(),
    m.Perceptron(penalty="l2", alpha=0.01),
    m.Perceptron(penalty="l1", alpha=0.01),
    *(m.PLA(max_iter=9, variant=v) for v in ("plain", "pocket", "averaged", "normalized")),
    m.PLA(max_iter=9, form="dual"),
    m.PLA(form="dual", kernel="rbf", gamma=2, order="random"),
    m.KNeighborsClassifier(),
    m.KNeighborsClassifier(weights="distance"),
]
REGRESSORS = [
    m.SVR(),
    m.NuSVR(),
    m.LinearSVR(epsilon=0.1),
    m.LinearSVR(loss="squared_epsilon_insensitive"),
    m.LinearRegression(),
    m.LinearRegression(fit_intercept=False),
    m.Ridge(3),
    m.BestSubset(bound=2),
    m.LMS(),
    m.KNeighborsRegressor(weights="distance"),
]


def own_values(model, x):
    if hasattr(model, "decision_function"):
        return model.decision_function(x[None])[0]
    return getattr(model, "predict_proba", model.predict)(x[None])[0]


def assert_adds_up(found, expected, remainder=1e-9):
    """The remainder could hide anything, so it too must be next to nothing."""
    scale = np.abs(found.contributions).sum(axis=0) + np.abs(found.bias)
    assert np.shape(found.bias) == np.shape(expected)
    assert (abs(found.contributions.sum(axis=0) + found.bias - expected) <= 1e-9 * scale).all()
    assert (np.abs(found.remainder) <= remainder * scale).all()
    assert_allclose(found.value, expected, rtol=1e-12, atol=1e-14)
    assert len(set(found.indices)) == len(found.indices) == len(found.contributions)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("model", CLASSIFIERS, ids=str)
def test_a_classifiers_parts_add_up(model, classes, form):
    X, y = blobs(90, k=classes, d=4)
    y = np.array(["d", "b", "c", "a"])[y]
    model = clone(model).fit(form(X), y)
    for x in X[:3] + 0.3:
        for data in (None, (form(X), y)):
            found = m.explain(model, x, data)
            assert_adds_up(found, own_values(model, x))
            assert found.prediction == model.predict([x])[0]
            assert found.prediction in (found.decisive.positive, found.decisive.negative)
        assert found.voters == "rows"
        assert_array_equal(found.labels, y[found.indices])


@pytest.mark.parametrize("shape", [(80, 4), (30, 150)], ids=["tall", "wide"])
@pytest.mark.parametrize("model", [*REGRESSORS, m.OneClassSVM()], ids=str)
def test_other_models_parts_add_up(model, shape):
    X, y = wave(*shape)
    weights = None if "Neighbors" in str(model) else np.arange(len(y)) % 4
    data = (X, y) if weights is None else (X, y, weights)
    model = clone(model).fit(X, y, **({} if weights is None else {"sample_weight": weights}))
    for x in X[:2] + 0.3:
        # On wide data a loss with a corner leaves too few rows to make its weights exactly.
        loose = shape[1] > shape[0] and isinstance(model, m.LinearSVR)
        assert_adds_up(m.explain(model, x), own_values(model, x))
        assert_adds_up(
            found := m.explain(model, x, data), own_values(model, x), 1e-3 if loose else 1e-9
        )
        assert weights is None or weights[found.indices].all()


def by_row(found, rows):
    parts = np.zeros(rows)
    parts[found.indices] = found.contributions
    return parts


@pytest.mark.parametrize("kernel", ["rbf", "poly", "linear"])
def test_a_support_vectors_part_is_its_coefficient_times_the_kernel(kernel):
    X, y = blobs()
    x, given = np.array([0.7, -0.2]), {"kernel": kernel, "gamma": 0.4, "tol": 1e-9}
    theirs = svm.SVC(**given).fit(X, y)
    expected = np.zeros(len(y))
    likeness = pairwise_kernels(
        [x], theirs.support_vectors_, kernel, filter_params=True, gamma=0.4, coef0=0
    )
    expected[theirs.support_] = (theirs.dual_coef_ * likeness)[0]
    found = m.explain(m.SVC(**given).fit(X, y), x)
    assert_allclose(by_row(found, len(y)), expected, atol=1e-4)
    assert (np.diff(np.abs(found.contributions)) <= 0).all()


def test_a_precomputed_kernel_gives_the_same_parts():
    X, y = blobs()
    K = rbf_kernel(X, gamma=0.5)
    for kind, given in [(m.SVC, {}), (m.PLA, {"form": "dual", "max_iter": 5})]:
        plain = m.explain(kind(kernel="rbf", gamma=0.5, **given).fit(X, y), X[3])
        found = m.explain(kind(kernel="precomputed", **given).fit(K, y), K[3])
        assert_allclose(by_row(found, len(y)), by_row(plain, len(y)), atol=1e-8)


def test_a_linear_svm_finds_the_coefficients_of_the_dual():
    X, y = blobs()
    theirs = svm.SVC(kernel="linear", C=2, tol=1e-9).fit(X, y)
    model = m.LinearSVC(loss="hinge", C=2).fit(X, y)
    found = m.explain(model, X[0], (X, y))
    assert_array_equal(np.sort(found.indices), np.sort(theirs.support_))
    assert_allclose(
        found.weights[np.argsort(found.indices)],
        theirs.dual_coef_[0][np.argsort(theirs.support_)],
        atol=1e-3,
    )
    assert_allclose(found.bias, model.intercept_[0])


def test_the_textbook_perceptrons_votes():
    X, y = np.array([[3.0, 3], [4, 3], [1, 1]]), [1, 1, -1]
    found = m.explain(m.PLA().fit(X, y), [2, 4], (X, y))
    assert (found.indices.tolist(), found.weights.tolist()) == ([0, 2], [2, -5])
    assert (found.contributions.tolist(), found.bias) == ([36, -30], -3)


@pytest.mark.parametrize("shape", [(40, 3), (12, 120)], ids=["tall", "wide"])
@pytest.mark.parametrize("name", ["LinearRegression", "Ridge"])
def test_each_target_gets_the_weight_that_a_unit_target_alone_would_predict(name, shape):
    X, y = wave(*shape)
    X[:, 2] = X[:, 0]
    x, weights = np.linspace(-1, 2, X.shape[1]), 1 + np.arange(len(y)) % 3
    expected = getattr(linear_model, name)().fit(X, np.eye(len(y)), weights).predict([x])[0]
    for offset in (0, 1e5):
        model = getattr(m, name)().fit(X + offset, y, weights)
        found = m.explain(model, x + offset, (X + offset, y, weights))
        assert_allclose(found.weights, expected[found.indices], atol=1e-8)
        assert_allclose(found.contributions, found.weights * y[found.indices])


@pytest.mark.parametrize(
    "model", [m.Lasso(0.05), m.ElasticNet(0.05), m.Lasso(100), m.Ridge(positive=True)], ids=str
)
def test_a_penalty_with_corners_leaves_only_its_tolerance(model):
    X, y = wave(80, 6)
    found = m.explain(clone(model).fit(X, y), X[0], (X, y))
    assert_adds_up(found, clone(model).fit(X, y).predict(X[:1])[0], remainder=1e-4)
    assert_allclose(found.weights.sum(), 1)


def test_wide_sparse_data_and_several_targets():
    X = scipy.sparse.random(300, 20_000, 0.002, format="csr", random_state=0)
    Y = np.random.RandomState(0).randn(300, 2)
    model = m.Ridge().fit(X, Y)
    for found, expected in zip(
        m.explain_each(model, X[:2], (X, Y)), model.predict(X[:2]), strict=True
    ):
        assert_adds_up(found, expected, remainder=1e-3)
    model = m.LinearSVC().fit(X, Y[:, 0] > 0)
    assert_adds_up(m.explain(model, X[0], (X, Y[:, 0] > 0)), model.decision_function(X[0])[0], 1e-3)


def test_neighbours_are_scikit_learns_and_follow_set_params():
    X, y = blobs(k=3)
    found = m.explain(m.KNeighborsClassifier().fit(X, y).set_params(n_neighbors=7), [1, 0])
    distances, rows = neighbors.NearestNeighbors().fit(X).kneighbors([[1, 0]], 7)
    assert_array_equal(found.indices[np.argsort(found.distances)], rows[0])
    assert_allclose(np.sort(found.distances), distances[0])
    assert_allclose(found.contributions, np.eye(3)[y[found.indices]] / 7)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_features_part_is_its_weight_times_its_value(classes):
    X, y = blobs(k=classes, d=3)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    for model in (m.LogisticRegression(), m.SingleLayerClassifier()):
        found = m.explain(model.fit(frame, y), frame.iloc[4])
        assert_adds_up(found, model.decision_function(frame[4:5])[0])
        assert_array_equal(found.names, frame.columns[found.indices])
    found = m.explain(model := m.LinearSVC().fit(X, y), X[4])
    assert_allclose(found.contributions, (model.coef_ * X[4]).T[found.indices].squeeze())


def test_pipelines_and_searches_are_looked_into():
    X, y = blobs()
    model = make_pipeline(StandardScaler(), m.SVCCV(Cs=[1, 4], gammas=[0.5])).fit(X * 50, y)
    found = m.explain(model, X[0] * 50, (X * 50, y))
    assert_adds_up(found, model.decision_function(X[:1] * 50)[0])
    assert "bias" in repr(found)


def test_a_tables_rows_are_counted_as_the_frame_has_them(run):
    X, y = blobs()
    frame = pd.DataFrame({"a": X[:, 0] * 100, "town": np.where(X[:, 1] > 0, "Oslo", "Bodø")})
    frame["y"] = np.where(y, "yes", "no")
    frame.loc[[0, 7], "y"] = frame.loc[3, "a"] = None
    frame.to_csv("t.csv", index=False)
    for kind in ("svc", "linear-svc"):
        run(f"train t.csv --target y --model {kind} -o {kind}")
        model = m.load(kind)
        found = m.explain(model, frame.iloc[3], (frame, frame["y"]))
        assert_adds_up(found, model.decision_function(frame[3:4])[0])
        assert_array_equal(found.labels, frame["y"][found.indices])
    assert_array_equal(
        m.explain(m.load("svc"), frame.iloc[3]).labels,
        frame["y"][m.explain(m.load("svc"), frame.iloc[3]).indices],
    )
    found = m.explain(model, {"a": None, "town": "Oslo"})
    assert sorted(found.names) == ["a", "town=Oslo"]
    assert_adds_up(found, model.decision_function({"a": [None], "town": ["Oslo"]})[0])


@pytest.mark.parametrize(
    "model", [m.SVC(), m.LinearSVC(), m.Perceptron(), m.Ridge(), m.KNeighborsClassifier()], ids=str
)
def test_other_data_than_the_fits_is_refused(model):
    X, y = blobs(s=1)
    model = clone(model).fit(X, y)
    for data in [(X[1:], y[1:]), (X * 1.5, y), (X, y[::-1]), (X[:, :1], y)]:
        with pytest.raises(ValueError, match=r"not the data|other rows|features"):
            m.explain(model, X[0], data)


def test_what_cannot_be_explained_says_why():
    X, y = blobs()
    with pytest.raises(ValueError, match="does not predict by a vote"):
        m.explain(m.KMeans(2).fit(X), X[0])
    with pytest.raises(ValueError, match="no sum of training rows"):
        m.explain(m.LogisticRegression(C=np.inf).fit(X, y), X[0], (X, y))
    with pytest.raises(ValueError, match="one sample, got 2"):
        m.explain(m.SVC().fit(X, y), X[:2])
    with pytest.raises(ValueError, match="NaN"):
        m.explain(m.SVC().fit(X, y), [np.nan, 1])
    with pytest.raises(TypeError, match="margent's estimators"):
        m.explain(svm.SVC().fit(X, y), X[0])
    with pytest.raises(ValueError, match="not fitted"):
        m.explain(m.SVC(), X[0])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "learner",
    [
        m.OnlineSVC(window=50),
        m.OnlineSVC(window=90, half_life=70, budget=12),
        m.OnlineSVC(window=90, budget=12, budget_policy="newest"),
        m.OnlineSVR(max_age=100),
        m.OnlineKNN(half_life=40),
        m.AdaptiveSVC(),
    ],
    ids=str,
)
def test_an_online_learners_parts_add_up_and_have_ages(learner, classes):
    X, y = blobs(200, k=classes)
    y = y if isinstance(learner, m.OnlineSVR) else np.array(["c", "a", "b"])[y]
    learner, twin = (clone(learner).fit(X, y, t=2.0 * np.arange(200)) for _ in range(2))
    for x, found in zip(X[:8], m.explain_each(learner, X[:8]), strict=True):
        assert_array_equal(found.ages, 2 * (199 - found.indices))
        assert_array_equal(found.labels, y[found.indices])
        assert found.prediction == learner.predict([x])[0]
        if isinstance(learner, m.OnlineSVC) and classes > 2:
            assert_adds_up(found, found.value)
            wins = [t.positive if t.value > 0 else t.negative for t in found.tallies]
            assert [wins.count(c) for c in "abc"] == learner.decision_one(x).round().tolist()
        else:
            # Its two linear voters have margins within ±1, and weights that stay near a third.
            is_adaptive = isinstance(learner, m.AdaptiveSVC)
            assert_adds_up(found, own_values(learner, x), 1 if is_adaptive else 0)
            assert np.abs(found.remainder).max() < 3
    for model in (learner, twin):
        model.partial_fit(X[:20], y[:20])
    assert_array_equal(own_values(learner, X[0]), own_values(twin, X[0]))


def test_an_online_learner_with_one_class_or_dicts():
    learner = m.OnlineSVC(window=2)
    for x, label in [({"a": 1}, "u"), ({"b": 1}, "v"), ({"a": 2}, "v")]:
        learner.learn_one(x, label)
        assert_adds_up(m.explain(learner, {"a": 1}), learner.decision_one({"a": 1}))


@pytest.mark.parametrize(
    "model", [m.SVC(kernel="linear"), m.LinearSVC(), m.LogisticRegression()], ids=str
)
def test_votes_are_the_same_far_from_zero(model):
    X, y = blobs()
    near, far = (m.explain(clone(model).fit(X + o, y), X[0] + o, (X + o, y)) for o in (1e3, 1.7e9))
    assert_allclose(by_row(far, 60), by_row(near, 60), atol=0.01)
    assert abs(far.contributions.sum() + far.bias - far.value) < 1e-12
    assert abs(far.remainder) < 1e-5


def test_a_model_that_gave_up_knows_its_data_and_moved_targets_are_noticed():
    X, y = blobs()
    rare = np.arange(60) % 10 == 0
    model = m.LinearSVC(loss="hinge").fit(X, rare)
    assert_adds_up(m.explain(model, X[0], (X, rare)), model.decision_function(X[:1])[0], 1e-6)
    for model in (m.Ridge(), m.SVR()):
        with pytest.raises(ValueError, match=r"not the data|other rows"):
            m.explain(model.fit(X, y), X[0], (X, y + 100))
