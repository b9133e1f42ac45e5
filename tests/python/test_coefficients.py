"""A linear model's weights can be edited, set, shown sparse, and traced along a path."""

import copy
import pickle

import numpy as np
import pytest
import scipy.sparse
import sklearn.linear_model
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError

import margent as m
from learners import WORDS, ignore_perceptrons_mistakes
from samples import blobs, outputs, wave

pytestmark = [pytest.mark.oldest, ignore_perceptrons_mistakes]

X, Y = blobs(k=3, d=4)
MODELS = [m.LinearSVC(), m.LogisticRegression(), m.Perceptron(), m.LinearSVR(), m.Ridge(), m.LMS()]


def fitted(model):
    return clone(model).fit(X, WORDS[Y] if is_classifier(model) else Y)


def by_hand(model):
    return X @ model.coef_.T + model.intercept_


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_an_edit_in_place_counts_everywhere(model, tmp_path):
    model = fitted(model)
    model.coef_[..., 1] = 0
    model.intercept_ += 2
    expected = by_hand(model)
    assert not model.coef_[..., 1].any()
    model.save(tmp_path / "model")
    for same in (pickle.loads(pickle.dumps(model)), m.load(tmp_path / "model"), model):
        assert_allclose(outputs(same, X), expected)


def test_a_view_stays_tied_to_the_model_until_the_next_fit():
    model = fitted(m.LinearSVC())
    twin, row, before = copy.copy(model), model.coef_[2], outputs(model, X)
    for value in (5, 7):
        row[:] = value
        assert_allclose(outputs(model, X)[:, 2], value * X.sum(axis=1) + model.intercept_[2])
    assert_array_equal(outputs(twin, X), before)
    model.fit(X, Y)
    row[:] = 9
    assert_array_equal(outputs(model, X), before)


def test_prediction_stops_watching_weights_that_nobody_holds():
    model = fitted(m.Ridge())
    model.coef_[0] = 3
    model.predict(X)
    assert not model._lent
    assert model.coef_[0] == 3


def test_bad_weights_are_refused():
    model = fitted(m.LinearSVC())
    with pytest.raises(ValueError, match=r"coef_ must have shape \(3, 4\)"):
        model.coef_ = model.coef_.T
    model.coef_[0, 0] = np.nan
    with pytest.raises(ValueError, match="weights must be finite"):
        model.predict(X)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_model_can_be_set_with_no_fit(model, tmp_path):
    source, blank = fitted(model), clone(model)
    blank.coef_ = source.coef_
    with pytest.raises(NotFittedError, match="lacks intercept_"):
        blank.predict(X)
    blank.intercept_ = source.intercept_
    if is_classifier(model):
        blank.classes_ = source.classes_
    pickled = pickle.loads(pickle.dumps(blank))
    blank.save(tmp_path / "model")
    for same in (blank, pickled, m.load(tmp_path / "model"), blank.to_sklearn()):
        assert_allclose(outputs(same, X), outputs(source, X), atol=1e-12, strict=True)
        assert np.shape(same.intercept_) == np.shape(source.intercept_)
    assert_array_equal(blank.predict(X), source.predict(X))


def test_learning_goes_on_from_weights_that_were_set():
    start = np.arange(12.0).reshape(3, 4)
    expected = m.Perceptron(shuffle=False, max_iter=1, tol=None).fit(X, Y, start, np.ones(3)).coef_
    for method in ("fit", "partial_fit"):
        model = m.Perceptron(shuffle=False, max_iter=1, tol=None, warm_start=True)
        model.coef_, model.intercept_, model.classes_ = start, 1, np.arange(3)
        assert_allclose(getattr(model, method)(X, Y).coef_, expected)


@pytest.mark.parametrize("model", [m.LinearSVC("l1", C=0.05), m.LogisticRegression("l1", C=0.1)])
def test_sparsify_and_densify(model):
    with pytest.raises(NotFittedError):
        model.sparsify()
    model = fitted(model)
    dense, before = model.coef_.copy(), outputs(model, X)
    assert model.sparsify().coef_.nnz == np.count_nonzero(dense) < dense.size
    assert_array_equal(outputs(model, X), before)
    with pytest.raises(ValueError, match="read-only"):
        model.coef_.data[0] = 1
    model.coef_ = 2 * model.coef_
    assert scipy.sparse.issparse(model.coef_)
    assert_array_equal(model.densify().coef_, 2 * dense, strict=True)
    assert_array_equal(model.sparsify().fit(X, WORDS[Y]).coef_, dense, strict=True)


@pytest.mark.parametrize("shape", [(60,), (60, 1), (60, 2)], ids=str)
@pytest.mark.parametrize("name", ["LinearRegression", "Ridge", "Lasso", "ElasticNet"])
def test_the_shapes_are_scikit_learns(name, shape):
    y = np.random.RandomState(1).randn(*shape)
    ours, theirs = (getattr(module, name)().fit(X, y) for module in (m, sklearn.linear_model))
    assert np.shape(ours.intercept_) == np.shape(theirs.intercept_)
    assert ours.coef_.shape == theirs.coef_.shape
    assert ours.predict(X).shape == theirs.predict(X).shape


def test_singular_values_with_no_intercept():
    singular = m.LinearRegression(fit_intercept=False).fit(X, Y).singular_
    assert_allclose(singular, np.linalg.svd(X, compute_uv=False))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "settings",
    [{"l1_ratio": 1, "eps": 0.01}, {"alphas": [0.01, 0.3, 0.1], "positive": True}],
    ids=str,
)
def test_path_is_scikit_learns(settings):
    X, y = wave(d=5)
    alphas, coefs, gaps, steps = m.ElasticNet.path(X, y, return_n_iter=True, tol=1e-8, **settings)
    theirs = sklearn.linear_model.ElasticNet.path(X, y, tol=1e-12, **settings)
    assert_allclose(alphas, theirs[0], rtol=1e-8)
    assert_allclose(coefs, theirs[1], atol=1e-7)
    assert len(steps) == len(gaps) == len(alphas)
    assert gaps.max() < 1e-9
    assert m.Lasso.path is m.ElasticNet.path


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("intercept", [{}, {"fit_intercept": False}, {"intercept_scaling": 30}])
@pytest.mark.parametrize(
    ("loss", "kind"), [("squared_hinge", m.LinearSVC), ("log", m.LogisticRegression)]
)
def test_l1_min_c_is_where_the_first_weight_appears(loss, kind, intercept, classes):
    y = np.minimum(np.arange(60) % 4, classes - 1)
    least = m.svm.l1_min_c(X + 1, y, loss=loss, **intercept)
    for C, empty in ((least, True), (1.01 * least, False)):
        model = kind("l1", C=C, **intercept).fit(X + 1, y)
        assert (not model.coef_.any() and not (intercept and model.intercept_.any())) == empty
    if intercept and (classes == 2 or loss != "log"):
        assert least == pytest.approx(sklearn.svm.l1_min_c(X + 1, y, loss=loss, **intercept))


def test_l1_min_c_of_features_that_tell_nothing():
    with pytest.raises(ValueError, match="Ill-posed"):
        m.svm.l1_min_c([[0, 0], [0, 0]], [0, 1])


@pytest.mark.parametrize("kind", [m.LogisticRegression, m.SVC])
@pytest.mark.parametrize("fitted_to", [[0, 1], ["a", "b"]])
@pytest.mark.parametrize("classes", [[20, 10], ["no", "yes"], [True, False], [0, 1]])
def test_replaced_classes_are_saved(kind, fitted_to, classes, tmp_path):
    X, y = blobs()
    model = kind().fit(X, np.array(fitted_to)[y])
    model.classes_ = np.array(classes)
    model.save(tmp_path / "model")
    assert m.load(tmp_path / "model").predict(X).tolist() == model.predict(X).tolist()


def test_weights_alone_are_a_start():
    model = m.Perceptron()
    model.coef_ = [[5.0, 5.0]]
    assert model.partial_fit([[1, 1]], [1], classes=[0, 1]).coef_.tolist() == [[5, 5]]


def test_a_bad_edit_can_be_replaced_and_an_array_outlives_its_own_assignment():
    model = m.Ridge().fit(*blobs())
    model.coef_[0] = np.nan
    model.coef_, model.intercept_ = [1, 2], 0
    weights = model.coef_
    model.coef_ *= 2
    weights[0] = 0
    assert model.predict([[1, 1]]) == 4


@pytest.mark.parametrize("name", ["coef_", "dual_coef_", "intercept_"])
def test_an_edit_to_a_kernel_machine_does_not_pass_unnoticed(name):
    with pytest.raises(ValueError, match="read-only"):
        getattr(m.SVC(kernel="linear").fit(*blobs()), name)[0] += 1
