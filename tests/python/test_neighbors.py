"""Nearest neighbours, against a brute-force search in double and against scikit-learn."""

import pickle

import numpy as np
import pytest
import scipy.sparse
import sklearn.neighbors
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.base import clone

import margent
from learners import FAR, NEIGHBORS, THREADS, WORDS, each, task_for
from margent import KNeighborsClassifier, KNeighborsRegressor
from samples import blobs

ROUTES = ["auto", "brute", "kd_tree"]


def split(rows, features, asked=150):
    X, _ = blobs(rows + asked, k=4, d=features)
    return X[:rows], X[rows:]


def indexed(X, **parameters):
    return KNeighborsRegressor(**parameters).fit(X, np.zeros(X.shape[0]))


def assert_nearest(found, distances):
    """Of equally near rows, the earlier comes first."""
    rows = np.argsort(distances, axis=1, kind="stable")[:, : found[1].shape[1]]
    assert_array_equal(found[1], rows)
    assert_allclose(found[0], np.take_along_axis(distances, rows, axis=1), rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("offset", [0, FAR])
@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("shape", [(9, 1), (3000, 3), (1500, 14), (700, 130)], ids=str)
def test_the_neighbours_are_those_of_brute_force_at_any_thread_count(shape, route, offset):
    X, asked = (part + offset for part in split(*shape))
    distances = cdist(asked, X)
    for n_jobs in THREADS:
        model = indexed(X, n_neighbors=7, algorithm=route, n_jobs=n_jobs)
        assert_nearest(model.kneighbors(asked), distances)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("route", ROUTES)
def test_groups_far_apart_keep_their_fine_detail(route, form):
    """No one origin serves both, and float cannot tell the rows of a group apart."""
    X, asked = (part + FAR * (np.arange(len(part)) % 2)[:, None] for part in split(800, 20))
    assert_nearest(indexed(form(X), algorithm=route).kneighbors(form(asked)), cdist(asked, X))


@pytest.mark.parametrize("offset", [0, FAR])
def test_sparse_rows_with_a_column_of_timestamps(offset):
    X, asked = (part * (np.abs(part) > 2) for part in split(600, 400))
    for part in (X, asked):
        part[:, 5] = offset + np.sin(np.arange(len(part)) + len(part))
    for form in (np.asarray, scipy.sparse.csr_matrix):
        found = indexed(scipy.sparse.csr_matrix(X)).kneighbors(form(asked))
        assert_nearest(found, cdist(asked, X))


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("count", [1, 40, 499])
def test_on_a_grid_ties_go_to_the_earlier_row_and_no_row_is_its_own_neighbour(count, route):
    X = np.random.RandomState(0).randint(4, size=(500, 3)).astype(float)
    model, distances = indexed(X, n_neighbors=count, algorithm=route), cdist(X, X)
    assert_nearest(model.kneighbors(X), distances)
    np.fill_diagonal(distances, np.inf)
    assert_nearest(model.kneighbors(), distances)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("route", ["brute", "kd_tree"])
@pytest.mark.parametrize(
    ("parameters", "scipys"),
    [
        ({"metric": "manhattan"}, {"metric": "cityblock"}),
        ({"p": np.inf}, {"metric": "chebyshev"}),
        ({"metric_params": {"p": 3}}, {"metric": "minkowski", "p": 3}),
        ({"metric": "cosine"}, {"metric": "cosine"}),
    ],
    ids=str,
)
def test_other_distances_match_brute_force(parameters, scipys, route, form):
    X, asked = split(400, 5)
    model = indexed(form(X), algorithm=route, **parameters)
    assert_nearest(model.kneighbors(form(asked)), cdist(asked, X, **scipys))


@pytest.mark.parametrize("weights", ["uniform", "distance", lambda d: np.exp(-d)], ids=str)
@pytest.mark.parametrize("outputs", [1, 2])
@each(NEIGHBORS)
def test_votes_agree_with_scikit_learn(model, outputs, weights):
    """Five votes for two classes cannot tie. Some rows that are asked about are at distance 0."""
    X, y = task_for(model, 200, k=2)
    y = y if outputs == 1 else np.column_stack([y, np.roll(y, 7)])
    kinds = type(model), getattr(sklearn.neighbors, type(model).__name__)
    ours, theirs = (kind(weights=weights).fit(X[:150], y[:150]) for kind in kinds)
    for asked in (X[140:], None):
        if hasattr(ours, "classes_"):
            assert_array_equal(ours.predict(asked), theirs.predict(asked), strict=True)
            assert_allclose(ours.predict_proba(asked), theirs.predict_proba(asked), strict=True)
        else:
            assert_allclose(ours.predict(asked), theirs.predict(asked), strict=True)
        for mode in ("connectivity", "distance"):
            graphs = (one.kneighbors_graph(asked, 3, mode).toarray() for one in (ours, theirs))
            assert_allclose(*graphs, strict=True)


def test_a_tied_vote_goes_to_the_nearer_class():
    model = KNeighborsClassifier(4).fit([[0], [1], [2], [3]], ["b", "a", "a", "b"])
    asked, winners = [[-1], [0.4], [0.6], [2.6]], ["b", "b", "a", "b"]
    assert_array_equal(model.predict(asked), winners)
    assert_allclose(model.predict_proba(asked), 0.5, rtol=1e-15)
    assert_array_equal(model.classes_[model.predict_proba(asked).argmax(axis=1)], winners)


def test_neighbours_take_any_number_of_classes():
    y = np.random.RandomState(0).permutation(np.arange(15_000) // 3)
    model = margent.KNeighborsClassifier(3).fit(y[:, None], y)
    assert_array_equal(model.classes_, np.arange(5000))
    assert_array_equal(model.predict(y[:, None] + 0.25), y)


@each(NEIGHBORS)
def test_the_vote_can_be_changed_with_no_new_fit(model, tmp_path):
    X, y = task_for(model)
    vote = {"n_neighbors": 9, "weights": "distance"}
    changed = clone(model).fit(X, y).set_params(**vote)
    changed.save(tmp_path / "model")
    expected = clone(model).set_params(**vote).fit(X, y).predict(X + 0.5)
    for one in (changed, margent.load(tmp_path / "model")):
        assert_array_equal(one.predict(X + 0.5), expected)


def test_a_later_change_to_the_training_array_changes_nothing():
    X, asked = split(50, 3)
    model, distances = indexed(X), cdist(asked, X)
    X[:] = 0
    assert_nearest(model.kneighbors(asked), distances)


@pytest.mark.parametrize("targets", [1, 3])
def test_a_file_keeps_the_columns_of_the_target(targets, tmp_path):
    X, _ = blobs(d=3)
    KNeighborsRegressor(1).fit(X, X[:, :targets]).save(tmp_path / "model")
    assert_array_equal(margent.load(tmp_path / "model").predict(X), X[:, :targets], strict=True)


def test_what_a_file_cannot_hold_is_left_to_pickle(tmp_path):
    X, y = blobs()
    by_function = KNeighborsClassifier(weights=np.exp).fit(X, y)
    for model in (by_function, KNeighborsClassifier().fit(X, np.c_[WORDS[y], WORDS[2 - y]])):
        with pytest.raises(ValueError, match="use pickle"):
            model.save(tmp_path / "model")
        assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))


@each(NEIGHBORS)
def test_too_many_neighbours_is_an_error_that_gives_the_limit(model, tmp_path):
    X, y = task_for(model, 12)
    with pytest.raises(ValueError, match=r"at most 12\b.*n_samples_fit = 12"):
        clone(model).set_params(n_neighbors=13).fit(X, y)
    fitted = clone(model).set_params(n_neighbors=12).fit(X, y)
    with pytest.raises(ValueError, match=r"at most 11\b"):
        fitted.kneighbors()
    for count in (13, 10**30):
        with pytest.raises(ValueError, match=r"at most 12\b"):
            fitted.set_params(n_neighbors=count).predict(X)
        with pytest.raises(ValueError, match=r"at most 12\b"):
            fitted.save(tmp_path / "model")


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"p": 0.5}, "p must be at least 1, got 0.5"),
        ({"metric": "precomputed"}, "metric must be one of 'minkowski'"),
        ({"metric_params": {"w": [1, 2]}}, "metric_params has the key 'w'"),
        ({"weights": np.negative}, "row 0: weights must be finite and not negative"),
        ({"weights": np.zeros_like}, "row 0: every weight is zero"),
        ({"weights": np.transpose}, r"must return the shape \(60, 5\), got \(5, 60\)"),
    ],
    ids=str,
)
def test_a_bad_option_names_itself_and_its_rule(parameters, cause):
    X, y = blobs()
    with pytest.raises(ValueError, match=cause):
        KNeighborsClassifier(**parameters).fit(X, y).predict(X)
