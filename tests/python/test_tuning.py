"""SVCCV and SVRCV, against scikit-learn's GridSearchCV over LIBSVM."""

import numpy as np
import pytest
import scipy.sparse
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.utils.estimator_checks import check_estimator

import margent
from margent import SVCCV, SVRCV
from samples import blobs, wave

CS, GAMMAS = [10, 0.1, 1], [0.02, 0.5]


def fold_scores(search):
    return np.array([search.cv_results_[f"split{i}_test_score"] for i in range(search.n_splits_)])


def assert_like_grid_search(kind, X, y, cv=3, scoring=None, gammas=GAMMAS, groups=None, **fixed):
    ours = kind(Cs=CS, gammas=gammas, cv=cv, scoring=scoring, tol=1e-5, **fixed)
    grid = {"C": CS} | ({"gamma": gammas} if gammas else {})
    machine = getattr(sklearn.svm, kind.__name__[:3])(tol=1e-7, **fixed)
    theirs = GridSearchCV(machine, grid, cv=cv, scoring=scoring).fit(X, y, groups=groups)
    ours.fit(X, y, groups=groups)
    assert ours.cv_results_["params"] == theirs.cv_results_["params"]
    assert_allclose(fold_scores(ours), fold_scores(theirs), atol=1e-3)
    assert ours.best_params_ == theirs.best_params_
    assert ours.best_score_ == pytest.approx(theirs.best_score_, abs=1e-3)
    assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-3)


@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kernel": "poly", "degree": 2, "coef0": 2},
        {"kernel": "linear", "gammas": None},
        {"class_weight": {1: 2}, "scoring": "balanced_accuracy"},
        {
            "class_weight": {0: 3},
            "cv": ShuffleSplit(2, train_size=0.5, test_size=0.3, random_state=0),
        },
    ],
    ids=str,
)
def test_a_grid_gives_grid_searchs_scores(classes, options):
    X, y = blobs(150, k=classes, s=1, d=3)
    assert_like_grid_search(SVCCV, X[y + X[:, 1] > -0.3], y[y + X[:, 1] > -0.3], **options)


@pytest.mark.parametrize(
    "scoring",
    [None, "neg_mean_squared_error", "neg_root_mean_squared_error", "neg_mean_absolute_error"],
)
def test_so_does_a_regression(scoring):
    assert_like_grid_search(SVRCV, *wave(120), cv=TimeSeriesSplit(3), scoring=scoring)


def test_so_do_roc_areas_groups_and_precomputed_kernels():
    X, y = blobs(120, s=1)
    assert_like_grid_search(SVCCV, X, y, GroupKFold(3), "roc_auc", groups=np.arange(120) // 7)
    assert_like_grid_search(SVCCV, (X @ X.T + 1) ** 2, y, gammas=None, kernel="precomputed")


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix])
def test_so_does_wide_data_which_shares_its_distances(classes, form):
    X, y = blobs(150, k=classes, s=6, d=300)
    assert_like_grid_search(SVCCV, form(X), y, gammas=[1e-4, 1e-3, 1e-2])


def test_classes_are_balanced_within_each_fold():
    """With every coefficient at its bound the bias is not unique, so LIBSVM may choose another."""
    X, y = blobs(150, k=3, s=1)
    X, y = X[y + X[:, 1] > 0], y[y + X[:, 1] > 0]
    ours = SVCCV(Cs=CS, gammas=GAMMAS, cv=3, class_weight="balanced", tol=1e-5).fit(X, y)
    plain = GridSearchCV(margent.SVC(class_weight="balanced"), {"C": CS, "gamma": GAMMAS}, cv=3)
    assert_allclose(fold_scores(ours), fold_scores(plain.fit(X, y)))


def test_a_small_cache_gives_the_same_scores():
    X, y = blobs(1500, s=1, d=4)
    roomy, tight = (SVCCV(Cs=CS, gammas=[0.3], cv=2, cache_size=s).fit(X, y) for s in (1000, 1))
    assert_allclose(fold_scores(roomy), fold_scores(tight), atol=0.002)


def test_weights_act_as_copies_in_the_fits_and_the_scores():
    X, y = blobs(90, k=3, s=1)
    weights = np.random.RandomState(0).randint(0, 4, 90)
    copies = np.repeat(np.arange(90), weights)

    def search(rows, weights=None):
        cv = [(np.flatnonzero(rows % 4 != i), np.flatnonzero(rows % 4 == i)) for i in range(4)]
        return SVCCV(Cs=CS, gammas=GAMMAS, cv=cv, tol=1e-6).fit(X[rows], y[rows], weights)

    assert_allclose(fold_scores(search(np.arange(90), weights)), fold_scores(search(copies)))


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_it_finds_the_range_in_any_unit(unit):
    X, y = wave(200)
    grid = {"C": [0.25, 1, 4, 16, 64], "gamma": [0.03, 0.1, 0.3, 1]}
    best = GridSearchCV(margent.SVR(), grid, cv=3).fit(X, y).best_score_
    ours = SVRCV(cv=3).fit(X * unit + 100 * unit, y / unit)
    assert ours.best_score_ > best - 0.01
    again = cross_val_score(ours.best_estimator_, X * unit + 100 * unit, y / unit, cv=3)
    assert ours.best_score_ == pytest.approx(again.mean(), abs=1e-3)


def test_it_climbs_past_its_first_grid_and_drops_the_hopeless():
    X = np.random.RandomState(0).rand(1500, 2)
    y = np.floor(X * 8).sum(axis=1) % 2  # A chessboard needs a narrow kernel.
    search = SVCCV().fit(X, y)
    assert search.best_params_["gamma"] > 8 / X.var(axis=0).sum()
    assert search.best_score_ > 0.85
    dropped = np.isnan(search.cv_results_["mean_test_score"])
    assert dropped.mean() > 0.4
    assert search.cv_results_["rank_test_score"][search.best_index_] == 1


def test_the_seed_matters_and_the_threads_do_not():
    X, y = blobs(400, k=3, s=1)
    one, three, other = (
        fold_scores(SVCCV(n_jobs=jobs, random_state=seed).fit(X, y))
        for jobs, seed in [(1, 0), (3, 0), (3, 1)]
    )
    assert_array_equal(one, three)
    assert not np.array_equal(one, other, equal_nan=True)


def test_the_baseline_is_the_commonest_class():
    X, y = blobs(100, k=3)
    expected = cross_val_score(DummyClassifier(), X, y > 0, cv=4).mean()
    assert SVCCV(Cs=[1], gammas=[1], cv=4).fit(X, y > 0).baseline_score_ == pytest.approx(expected)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("labels", ["aaaaaaab", "aaaabbbc", "ab"])
def test_a_class_may_be_missing_from_a_fold(labels, kernel):
    X, y = np.arange(len(labels))[:, None], list(labels)
    search = SVCCV(kernel=kernel).fit(X, y)
    assert search.best_score_ < 1
    assert_array_equal(search.classes_, sorted(set(labels)))


def test_a_time_limit_still_gives_a_model():
    X, y = blobs(200, s=4)
    with pytest.warns(ConvergenceWarning, match="time_limit"):
        search = SVCCV(time_limit=1e-9).fit(X, y)
    assert search.score(X, y) > 0.9


def test_the_best_model_can_be_saved_or_skipped(tmp_path):
    X, y = blobs()
    search = SVCCV(probability=True).fit(X, y)
    search.save(tmp_path / "m")
    assert_array_equal(margent.load(tmp_path / "m").predict_proba(X), search.predict_proba(X))
    with pytest.raises(NotFittedError, match="refit=True"):
        search.set_params(refit=False).fit(X, y).predict(X)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"Cs": [1, -1]}, "C must be positive"),
        ({"Cs": 10}, "list of numbers"),
        ({"gammas": ["scale"]}, "each of gammas must be a number"),
        ({"gammas": [1], "kernel": "linear"}, "no gamma"),
        ({"scoring": "r2"}, "not for a classifier"),
        ({"scoring": "f1"}, "must be one of accuracy"),
        ({"scoring": "roc_auc"}, "needs two classes"),
        ({"cv": [([0, 1], [60])]}, "not a list of the 60 rows"),
        ({"cv": []}, "no folds"),
        ({"time_limit": 0}, "time limit must be positive"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        SVCCV(**options).fit(*blobs(k=3))


@pytest.mark.oldest
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", [SVCCV, SVRCV])
def test_scikit_learns_checks(kind):
    results = check_estimator(kind(Cs=[1, 10], gammas=[0.01, 0.1]), on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
