"""PCA and the truncated SVD, against LAPACK's SVD and scikit-learn."""

import numpy as np
import pytest
import scipy.sparse
import scipy.stats
import sklearn.decomposition
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer

from learners import FAR, THREADS
from margent import PCA, TruncatedSVD

SHAPES = [(700, 12), (600, 150), (90, 500), (40, 40)]


def fading(rows, features):
    """Variances that fall slowly, along turned axes, about a mean that is not zero."""
    random = np.random.RandomState(0)
    rank = min(rows, features)
    axes = np.linalg.qr(random.randn(features, rank))[0]
    return random.randn(rows, rank) * (10 / np.arange(2, rank + 2)) @ axes.T + random.randn(
        features
    )


def mostly_zero(rows, features):
    X = fading(rows, features)
    return scipy.sparse.csr_matrix(X * (np.random.RandomState(1).rand(rows, features) < 0.05))


def centred(X):
    """The first subtraction is exact for data far from zero."""
    return X - X[0] - (X - X[0]).mean(axis=0)


def lapack(X, count):
    """The singular values and the right vectors, each with its largest entry positive."""
    _, values, vectors = np.linalg.svd(X, full_matrices=False)
    largest = np.take_along_axis(vectors, np.abs(vectors).argmax(axis=1)[:, None], axis=1)
    return values[:count], (vectors * np.sign(largest))[:count]


def assert_matches_lapack(model, given, X):
    """X is dense, and centred if the model centres."""
    values, vectors = lapack(X, model.n_components_)
    assert_allclose(model.singular_values_, values, rtol=1e-9)
    assert_allclose(model.components_, vectors, atol=1e-7)
    degrees = int(type(model) is PCA)
    variances = (X @ vectors.T).var(axis=0, ddof=degrees)
    assert_allclose(model.explained_variance_, variances, rtol=1e-7)
    shares = variances / X.var(axis=0, ddof=degrees).sum()
    assert_allclose(model.explained_variance_ratio_, shares, rtol=1e-7)
    assert_allclose(model.transform(given), X @ vectors.T, atol=1e-5)


@pytest.mark.parametrize("offset", [0, FAR])
@pytest.mark.parametrize("solver", ["auto", "full", "randomized"])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_components_and_variances_match_lapack_at_any_thread_count(shape, solver, offset):
    X = fading(*shape) + offset
    first, *others = (PCA(8, svd_solver=solver, n_jobs=n).fit(X) for n in THREADS)
    assert_matches_lapack(first, X, centred(X))
    assert_allclose(first.mean_, X.mean(axis=0), rtol=1e-13, atol=1e-13)
    for other in others:
        assert_array_equal(other.components_, first.components_)
        assert_array_equal(other.transform(X), first.transform(X))


@pytest.mark.parametrize("solver", ["auto", "full", "randomized"])
@pytest.mark.parametrize("shape", [(900, 200), (150, 1200)], ids=str)
def test_sparse_data_matches_lapack_with_a_column_of_timestamps(shape, solver):
    X = mostly_zero(*shape).toarray()
    X[:, 3] = FAR + np.random.RandomState(2).randn(len(X))
    sparse = scipy.sparse.csr_matrix(X)
    assert_matches_lapack(PCA(6, svd_solver=solver).fit(sparse), sparse, centred(X))


@pytest.mark.parametrize("make", [fading, mostly_zero])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_the_truncated_svd_matches_lapack_at_any_thread_count(shape, make):
    X = make(*shape)
    first, *others = (TruncatedSVD(10, n_jobs=n).fit(X) for n in THREADS)
    assert_matches_lapack(first, X, X if make is fading else X.toarray())
    for other in others:
        assert_array_equal(other.transform(X), first.transform(X))


@pytest.mark.parametrize("shape", [(300, 12), (30, 200)], ids=str)
def test_the_truncated_svd_sees_past_a_huge_mean(shape):
    """LAPACK's own error here is about 1e-16 of the first value."""
    X = fading(*shape) + FAR
    values, vectors = lapack(X, 5)
    model = TruncatedSVD(5).fit(X)
    assert_allclose(model.singular_values_, values, rtol=1e-4)
    assert_allclose(model.components_, vectors, atol=1e-3)


def test_timestamps_do_not_swamp_the_variances():
    X = np.random.RandomState(0).randn(200, 3) * [3, 2, 1] + FAR
    assert_allclose(PCA().fit(X).explained_variance_, [9.4257, 4.1034, 0.9318], atol=1e-4)


def test_features_in_very_different_units_keep_their_smallest_variances():
    X, _ = load_breast_cancer(return_X_y=True)
    model = PCA(whiten=True).fit(X)
    assert_allclose(model.singular_values_, lapack(centred(X), 30)[0], rtol=1e-6)
    assert_allclose(np.cov(model.transform(X).T), np.eye(30), atol=1e-5)


@pytest.mark.parametrize("solver", ["full", "randomized"])
@pytest.mark.parametrize("shape", [(60, 9), (9, 60)], ids=str)
def test_beyond_the_rank_the_components_are_orthonormal_and_have_no_variance(shape, solver):
    random = np.random.RandomState(0)
    X = random.randn(shape[0], 3) @ random.randn(3, shape[1])
    model = PCA(9, whiten=True, svd_solver=solver).fit(X)
    assert_allclose(model.components_ @ model.components_.T, np.eye(9), atol=1e-10)
    assert_allclose(model.explained_variance_[3:], 0, atol=1e-12)
    assert_allclose(model.transform(X).var(axis=0, ddof=1), np.arange(9) < 3, atol=1e-9)
    assert_allclose(model.inverse_transform(model.transform(X)), X, atol=1e-9)


def test_identical_rows_have_no_variance():
    X = np.full((7, 3), 0.1)
    model = PCA(2, whiten=True).fit(X)
    assert_array_equal(model.explained_variance_ratio_, 0)
    assert_allclose(model.transform(X), 0, atol=1e-15)


@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("wanted", [None, 4, 0.5, 0.95, "mle"])
def test_each_way_to_choose_the_number_agrees_with_scikit_learn(wanted, whiten):
    X = fading(300, 20)[:, :12] + np.random.RandomState(1).randn(300, 12)
    kinds = PCA, sklearn.decomposition.PCA
    ours, theirs = (kind(wanted, whiten=whiten, svd_solver="full").fit(X) for kind in kinds)
    for name in (name for name in vars(theirs) if name.endswith("_")):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9, err_msg=name)
    coordinates = theirs.transform(X)
    assert_allclose(ours.transform(X), coordinates, atol=1e-9)
    assert_allclose(ours.inverse_transform(coordinates), theirs.inverse_transform(coordinates))


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("wanted", [3, 6])
def test_the_likelihood_is_that_of_a_normal_distribution(wanted, whiten, form):
    X = fading(80, 6)
    model = PCA(wanted, whiten=whiten).fit(X)
    covariance = sklearn.decomposition.PCA(wanted).fit(X).get_covariance()
    assert_allclose(model.get_covariance(), covariance, atol=1e-10)
    assert_allclose(model.get_precision() @ covariance, np.eye(6), atol=1e-10)
    expected = scipy.stats.multivariate_normal(X.mean(axis=0), covariance).logpdf(X + 1)
    assert_allclose(model.score_samples(form(X + 1)), expected)
    assert model.score(form(X + 1)) == pytest.approx(expected.mean())


def test_a_singular_covariance_has_no_inverse():
    model = PCA().fit(fading(4, 9))
    assert model.score(fading(4, 9)) == -np.inf
    with pytest.raises(np.linalg.LinAlgError, match="use fewer components"):
        model.get_precision()


@pytest.mark.parametrize("kind", [PCA, TruncatedSVD])
@pytest.mark.parametrize("shape", [(30, 7), (7, 30)], ids=str)
def test_too_many_components_is_an_error_that_gives_the_limit(shape, kind):
    assert kind(7).fit(fading(*shape)).n_components_ == 7
    with pytest.raises(ValueError, match=r"at most 7\b.*min\(n_samples, n_features\)=7"):
        kind(8).fit(fading(*shape))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (PCA(0), "n_components must be an integer of at least 1, got 0"),
        (PCA(1.0), "a share between 0 and 1"),
        (PCA("mle"), "n_samples >= n_features"),
        (PCA(tol=-1), "tol must be"),
        (TruncatedSVD(0.5), "n_components must be an integer"),
    ],
    ids=str,
)
def test_a_bad_option_names_itself_and_its_rule(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(fading(5, 9))


def test_the_way_back_takes_one_column_for_each_component():
    with pytest.raises(ValueError, match="X has 3 columns, but there are 2 components"):
        PCA(2).fit(fading(9, 3)).inverse_transform(fading(9, 3))
