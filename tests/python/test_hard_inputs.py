"""Numbers, weights and arrays on which other tools go wrong."""

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning

import margent
from learners import FORMS, unsorted_csr
from margent import SVC, SVR, NuSVC, OneClassSVM
from samples import NAMES, blobs, data_for, outputs, wave


@pytest.mark.parametrize("offset", [0, 1e5, 1.7e9])
def test_a_linear_svc_does_not_depend_on_the_origin(offset):
    X, y = blobs()
    model = SVC(kernel="linear").fit(X + offset, y)
    assert_allclose(model.coef_[0], [1.01351, 0.15961], atol=1e-5)
    assert model.score(X + offset, y) == pytest.approx(0.767, abs=1e-3)


@pytest.mark.parametrize("rows", [60, 1500])
@pytest.mark.parametrize("name", NAMES)
def test_rbf_does_not_depend_on_the_origin(name, rows):
    X, y = wave(rows) if "SVR" in name else blobs(rows)
    near, far = (outputs(getattr(margent, name)().fit(Z, y), Z) for Z in (X, X + 1.7e9))
    assert_allclose(far, near, atol=5e-3)


def test_regression_does_not_depend_on_the_origin_of_the_target():
    X, y = wave()
    assert_allclose(SVR().fit(X, y + 1e9).predict(X) - 1e9, SVR().fit(X, y).predict(X), atol=1e-5)


def test_a_badly_scaled_problem_is_solved():
    X, y = blobs(s=1)
    model = SVC(kernel="linear").fit(X * 1e4, y)
    assert_allclose([*model.coef_[0] * 1e4, *model.intercept_], [0.825, 0.099, -0.224], atol=1e-3)


def test_a_hopelessly_scaled_problem_names_the_scale():
    X, y = blobs(40, s=1)
    with pytest.warns(ConvergenceWarning, match="feature scale"):
        SVC(kernel="poly").fit(X + 1000, y)


def test_overflow_is_an_error_in_fitting_and_in_prediction():
    X, y = blobs()
    with pytest.raises(ValueError, match="poly kernel overflows"):
        SVC(kernel="poly", degree=30, gamma=1).fit(X * 100, y)
    with pytest.raises(ValueError, match="row 1: the kernel overflows"):
        SVC(kernel="poly", degree=9).fit(X, y).predict([[0, 0], [1e90, 1e90]])


def test_a_point_far_from_all_others_gets_the_intercept():
    model = SVC().fit(*blobs(3000))
    far = np.tile([[1e30, -1e30], [1e90, 1]], (200, 1))
    assert_allclose(model.decision_function(far), model.intercept_[0])
    assert_array_equal(model.predict(far), int(model.intercept_[0] > 0))


@pytest.mark.parametrize("classes", [2, 3])
def test_labels_are_right_where_float_overflows(classes):
    model = SVC(kernel="poly", degree=9, decision_function_shape="ovo").fit(
        *blobs(300, classes, 1, 5)
    )
    far = np.random.RandomState(1).randn(2000, 5) * 1e4
    assert_array_equal(model.predict(far), [model.predict(row[None])[0] for row in far])


def test_a_rare_feature_may_be_a_timestamp():
    X = scipy.sparse.random(300, 1000, 0.01, random_state=0).toarray()
    X[:20, 0] = np.random.RandomState(0).randn(20)
    y, offset = np.arange(300) % 2, np.outer(np.arange(300) < 20, np.arange(1000) == 0)
    near, far = (
        outputs(SVC(gamma=0.5).fit(Z, y), Z) for Z in (X + 20 * offset, X + 1.7e9 * offset)
    )
    assert_allclose(far, near, atol=1e-5)


def test_the_nu_forms_do_not_depend_on_the_unit_of_the_features():
    X, y = blobs(1100, d=5)
    expected = outputs(NuSVC(kernel="linear").fit(X, y), X)
    for unit in (1e-5, 1e6):
        assert_allclose(
            outputs(NuSVC(kernel="linear").fit(X * unit, y), X * unit), expected, atol=0.02
        )
    outliers = OneClassSVM(kernel="linear").fit_predict((X + 3) * 1e-5) == -1
    assert outliers.mean() == pytest.approx(0.5, abs=0.01)


def test_a_linear_model_of_many_classes_predicts_from_its_support_vectors():
    X = scipy.sparse.random(600, 200_000, 5e-4, format="csr", random_state=np.random.default_rng(0))
    model = SVC(kernel="linear", decision_function_shape="ovo").fit(X, np.arange(600) % 40)
    expected = (X[:9] @ model.coef_.T).toarray() + model.intercept_
    assert_allclose(model.decision_function(X[:9]), expected, atol=1e-12)


def test_a_hard_margin_on_overlapping_classes_is_an_error():
    with pytest.raises(ValueError, match=r"not separable.*finite C"):
        SVC(kernel="linear", C=np.inf).fit(*blobs(s=1))


@pytest.mark.parametrize("rows", [200, 3000])
@pytest.mark.parametrize("nu", [1e-5, 0.01, 0.5, 1])
def test_at_most_a_share_nu_are_outliers(nu, rows):
    X, _ = blobs(rows)
    model = OneClassSVM(nu=nu).fit(X)
    assert (model.predict(X) == -1).mean() <= nu <= len(model.support_) / rows


def test_an_infeasible_nu_names_the_pair_and_the_largest_that_works():
    X, _ = blobs()
    y = np.where(np.arange(60) < 6, "rare", "usual")
    with pytest.raises(ValueError, match=r"specified nu is infeasible.*rare and usual.* 0\.2,"):
        NuSVC().fit(X, y)
    assert NuSVC(nu=0.2, gamma=5).fit(X, y).n_support_[0] == 6


def test_a_pair_with_no_margin_is_reported_and_the_others_still_work():
    X, y = blobs(90, k=3, s=0)
    X[y == 2] += 10
    with pytest.warns(ConvergenceWarning, match=r"told apart: nu = 0\.1 is too small"):
        model = NuSVC(nu=0.1, kernel="linear", probability=True).fit(X, y)
    assert ((model.predict(X) == 2) == (y == 2)).all()


def test_a_class_of_weight_zero_is_as_if_absent():
    X, y = blobs(k=3, s=4)
    model = SVC(probability=True).fit(X, y, sample_weight=y != 0)
    without = SVC(probability=True).fit(X[y != 0], y[y != 0])
    assert_array_equal(model.classes_, [0, 1, 2])
    assert_array_equal(model.predict(X), without.predict(X))
    assert_array_equal(model.decision_function(X).argmax(axis=1), without.predict(X))
    assert_array_equal(model.support_, np.flatnonzero(y != 0)[without.support_])
    assert_allclose(
        model.predict_proba(X), np.c_[np.zeros(60), without.predict_proba(X)], atol=1e-8
    )


@pytest.mark.parametrize("name", NAMES)
def test_a_whole_weight_equals_that_many_copies(name):
    X, y = data_for(name)
    weights = np.random.RandomState(0).choice([0, 1, 5], len(y))
    model = getattr(margent, name)(**({"class_weight": "balanced"} if "SVC" in name else {}))
    weighted = outputs(model.fit(X, y, weights), X)
    assert_allclose(
        weighted, outputs(model.fit(X.repeat(weights, 0), y.repeat(weights)), X), atol=1e-8
    )


@pytest.mark.parametrize("kind", [SVC, NuSVC])
def test_a_class_weight_equals_the_same_sample_weights(kind):
    X, y = blobs()
    by_class = kind(gamma=1, class_weight={"b": 2}).fit(X, np.array(["a", "b"])[y])
    assert_allclose(outputs(by_class, X), outputs(kind(gamma=1).fit(X, y, 1 + y), X), atol=1e-9)
    assert np.abs(outputs(by_class, X) - outputs(kind(gamma=1).fit(X, y), X)).max() > 0.1


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("features", "threshold"), [(5, 0), (40, 1.2), (400, 2.2)])
def test_every_form_of_an_array_gives_the_same_bits(form, features, threshold):
    X, y = blobs(1100, d=features)
    X = np.where(np.abs(X) > threshold, X, 0).astype(np.float32).astype(np.float64)
    expected = SVC().fit(X, y)
    model = SVC().fit(form(X), y)
    assert_array_equal(model.decision_function(form(X)), expected.decision_function(X))
    assert_array_equal(model.predict(X), expected.predict(form(X)))


def test_unsorted_sparse_input_is_left_untouched():
    X, y = blobs()
    matrix = unsorted_csr(X)
    before = matrix.indices.copy()
    SVC().fit(matrix, y).predict(matrix)
    assert_array_equal(matrix.indices, before)


def test_very_wide_sparse_data_equals_its_used_columns():
    X, y = blobs()
    narrow = scipy.sparse.csr_matrix(X)
    wide = scipy.sparse.csr_matrix((narrow.data, narrow.indices * 99_999_999, narrow.indptr))
    for settings in ({"gamma": 1}, {"kernel": "linear"}):
        expected = SVC(**settings).fit(X, y).decision_function(X)
        assert_allclose(SVC(**settings).fit(wide, y).decision_function(wide), expected, atol=1e-9)


@pytest.mark.parametrize("name", ["SVC", "SVR", "NuSVR", "OneClassSVM"])
def test_identical_rows_give_a_constant_model(name):
    values = outputs(
        getattr(margent, name)().fit(np.ones((8, 2)), np.arange(8) % 2), np.ones((3, 2))
    )
    assert np.isfinite(values).all()
    assert np.ptp(values) == 0


def test_a_regression_that_needs_no_support_vectors():
    model = SVR(epsilon=5).fit([[0], [1]], [1, 3])
    assert len(model.support_) == 0
    assert_array_equal(model.predict([[7]]), [2])
