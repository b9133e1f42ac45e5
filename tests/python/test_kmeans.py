"""k-means, against distances recomputed in double and against scikit-learn."""

import numpy as np
import pytest
import scipy.sparse
import sklearn.cluster
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_blobs
from sklearn.exceptions import ConvergenceWarning

from learners import FAR, THREADS
from margent import KMeans, load
from samples import blobs

#: Data, and a number of clusters for which the runs end at many different optima.
TASKS = {
    "digits": (load_digits().data, 10),
    "overlapping": (make_blobs(3000, 2, centers=40, cluster_std=0.6, random_state=0)[0], 40),
    "shapeless": (np.random.RandomState(0).rand(1500, 6), 25),
}


def inertia(X, centres):
    return (cdist(X, centres).min(axis=1) ** 2).sum()


@pytest.mark.parametrize("offset", [0, FAR])
@pytest.mark.parametrize("task", TASKS)
def test_over_ten_seeds_the_inertia_is_no_worse_than_scikit_learns(task, offset):
    X, clusters = TASKS[task]
    X = X + offset

    def mean_inertia(kind):
        models = (kind(clusters, random_state=seed).fit(X) for seed in range(10))
        return np.mean([inertia(X, model.cluster_centers_) for model in models])

    assert mean_inertia(KMeans) <= mean_inertia(sklearn.cluster.KMeans)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("offset", [0, FAR])
@pytest.mark.parametrize("task", TASKS)
def test_the_labels_are_the_nearest_centres_at_any_thread_count(task, offset, form):
    X, clusters = TASKS[task]
    X = X + offset
    given = form(X)
    model, *others = (KMeans(clusters, n_jobs=n).fit(given) for n in THREADS)
    distances = cdist(X, model.cluster_centers_)
    assert_array_equal(model.labels_, distances.argmin(axis=1))
    assert_array_equal(model.predict(given), model.labels_)
    assert_allclose(model.transform(given), distances, rtol=1e-9)
    assert_allclose([model.inertia_, -model.score(given)], inertia(X, model.cluster_centers_))
    assert_array_equal(model.cluster_sizes_, np.bincount(model.labels_))
    for other in others:
        assert_array_equal(other.cluster_centers_, model.cluster_centers_)
        assert_array_equal(other.predict(given), other.labels_)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix])
@pytest.mark.parametrize("features", [3, 300])
def test_from_given_centres_it_takes_lloyds_steps(features, form):
    X, _ = blobs(900, k=6, d=features)
    X[:, 3:] *= np.abs(X[:, 3:]) > 2
    weights = 1 + np.arange(900) % 3 / 2
    settings = {"init": X[:7], "n_init": 1, "tol": 0}
    ours = KMeans(7, **settings).fit(form(X), sample_weight=weights)
    theirs = sklearn.cluster.KMeans(7, **settings).fit(X, sample_weight=weights)
    assert_array_equal(ours.labels_, theirs.labels_, strict=True)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-12)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.score(form(X), sample_weight=weights) == pytest.approx(-theirs.inertia_)


def test_a_fit_that_is_cut_short_says_so_and_its_labels_still_fit_its_centres():
    X, clusters = TASKS["shapeless"]
    with pytest.warns(ConvergenceWarning):
        model = KMeans(clusters, init="random", max_iter=2).fit(X)
    assert (model.n_iter_, model.stop_reason_) == (2, "iteration_limit")
    assert_array_equal(model.labels_, cdist(X, model.cluster_centers_).argmin(axis=1))


def test_a_looser_tolerance_ends_sooner():
    X, clusters = TASKS["shapeless"]
    loose, strict = (KMeans(clusters, init=X[:clusters], tol=tol).fit(X) for tol in (0.1, 0))
    assert loose.n_iter_ < strict.n_iter_
    assert_array_equal(loose.predict(X), loose.labels_)


def anywhere(X, clusters, random_state):
    return random_state.rand(clusters, X.shape[1])


@pytest.mark.parametrize("init", ["k-means++", "random", anywhere])
def test_restarts_keep_the_best_run(init):
    X, clusters = TASKS["shapeless"]
    once, often = (
        np.array(
            [
                KMeans(clusters, init=init, n_init=n, random_state=s).fit(X).inertia_
                for s in range(3)
            ]
        )
        for n in (1, 8)
    )
    assert (often <= once).all()
    assert often.sum() < once.sum()


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize("choices", [[0, 1, 5], [0, 0, 0, 0, 2]])
def test_a_whole_weight_equals_that_many_copies_and_no_weight_equals_none(init, choices):
    X, _ = blobs(200, k=4)
    weights = np.random.RandomState(0).choice(choices, 200)
    wild = np.where(weights[:, None] > 0, X, 1e12)
    weighted = KMeans(6, init=init).fit(wild, sample_weight=weights)
    copied = KMeans(6, init=init).fit(X.repeat(weights, axis=0))
    assert_allclose(weighted.cluster_centers_, copied.cluster_centers_, atol=1e-9)
    assert weighted.inertia_ == pytest.approx(copied.inertia_)
    assert_array_equal(weighted.labels_, weighted.predict(wild))


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1])
def test_a_bad_weight_is_an_error_that_names_its_row(bad):
    X, weights = blobs()[0], np.where(np.arange(60) == 17, bad, 1)
    for method in (KMeans().fit, KMeans().fit(X).score):
        with pytest.raises(ValueError, match=r"row 17: .*sample weight"):
            method(X, sample_weight=weights)


def test_centres_that_start_with_no_rows_are_moved_to_some():
    X, _ = blobs(k=3, s=20)
    model = KMeans(3, init=[[0, 0], [1e6, 0], [1e6, 0]]).fit(X)
    assert model.cluster_sizes_.all()


def test_fewer_distinct_rows_than_clusters_is_a_warning():
    X = np.tile([[0.1, 0], [0.2, 7], [3, 3]], (9, 1))
    with pytest.warns(ConvergenceWarning, match=r"distinct clusters \(3\)"):
        model = KMeans(5).fit(X)
    assert model.inertia_ == pytest.approx(0, abs=1e-25)
    assert_array_equal(model.predict(X), model.labels_)


def test_too_many_clusters_is_an_error_that_gives_the_limit():
    X, y = blobs(12)
    assert KMeans(12).fit(X).inertia_ == pytest.approx(0, abs=1e-25)
    with pytest.raises(ValueError, match=r"at most 12\b.*n_samples=12 should be >= n_clusters=13"):
        KMeans(13).fit(X)
    with pytest.raises(ValueError, match=r"at most 6\b"):
        KMeans(7).fit(X, sample_weight=y)


def test_given_centres_must_be_usable_and_make_one_run():
    X, _ = blobs()
    with pytest.raises(ValueError, match=r"init must have the shape \(3, 2\), got \(2, 2\)"):
        KMeans(3, init=X[:2]).fit(X)
    with pytest.raises(ValueError, match=r"(init|centre).*NaN"):
        KMeans(2, init=[[0, 0], [np.nan, 1]]).fit(X)
    with pytest.warns(RuntimeWarning, match="one run and not 4") as caught:
        KMeans(2, init=X[:2], n_init=4).fit(X)
    assert caught[0].filename == __file__


def test_a_saved_model_of_float32_is_exported_for_float32(tmp_path):
    X = np.float32(blobs()[0])
    model = KMeans(3).fit(X)
    model.save(tmp_path / "model")
    assert_array_equal(load(tmp_path / "model").to_sklearn().predict(X), model.labels_)


@pytest.mark.parametrize("clusters", [3, 9, 70])
@pytest.mark.parametrize("features", [900, 20_000])
def test_sparse_rows_end_at_the_means_of_their_nearest(features, clusters):
    X = scipy.sparse.random(160, features, 12 / features, "csr", random_state=0)
    model = KMeans(clusters, tol=0, random_state=0).fit(X)
    dense, centres = X.toarray(), model.cluster_centers_
    assert_allclose(centres, [dense[model.labels_ == c].mean(0) for c in range(clusters)], 0, 1e-14)
    distances = cdist(dense, centres)
    assert_allclose(distances[np.arange(160), model.predict(X)], distances.min(axis=1), 0, 1e-12)
