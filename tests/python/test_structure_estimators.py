"""What PCA, k-means and neighbours all owe: parameters, forms of arrays, files and interruption."""

import os
import pickle
import signal
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sklearn.cluster
import sklearn.decomposition
import sklearn.neighbors
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import margent as m
from learners import FORMS, STRUCTURE, each, task_for
from samples import blobs

#: With what the defaults leave unused.
VARIED = [
    m.PCA(0.9, whiten=True, random_state=1),
    m.TruncatedSVD(3, algorithm="arpack", tol=1e-8, random_state=1),
    m.KMeans(4, init="random", n_init=3, random_state=1),
    m.KNeighborsClassifier(3, weights="distance", metric="cosine"),
    m.KNeighborsRegressor(4, p=1, algorithm="ball_tree"),
]


def answers(model, X):
    names = (name for name in ("transform", "predict_proba", "predict") if hasattr(model, name))
    return getattr(model, next(names))(X)


def namesake(model):
    name = type(model).__name__
    (module,) = (n for n in ("cluster", "decomposition", "neighbors") if name in vars(vars(m)[n]))
    return getattr(getattr(sklearn, module), name)


@pytest.mark.oldest
@each(STRUCTURE)
def test_it_has_scikit_learns_parameters_methods_and_attributes(model):
    assert namesake(model)().get_params() | {"n_jobs": None} == type(model)().get_params()
    X, y = task_for(model)
    theirs, ours = namesake(model)().fit(X, y), type(model)().fit(X, y)
    public = [name for name in dir(theirs) if name[0] != "_" and hasattr(theirs, name)]
    assert [name for name in public if not hasattr(ours, name)] in ([], ["radius"])


@each(STRUCTURE)
def test_every_form_of_an_array_gives_the_same_model_and_is_left_untouched(model):
    X, y = task_for(model, d=6)
    X = np.where(np.abs(X) > 0.5, X, 0).astype(np.float32).astype(np.float64)
    plain = clone(model).fit(X, y)
    for form in FORMS:
        given = form(X)
        before = pickle.dumps(given)
        assert_allclose(answers(clone(model).fit(given, y), X), answers(plain, X), atol=1e-9)
        assert_allclose(answers(plain, given), answers(plain, X), atol=1e-6)
        assert pickle.dumps(given) == before


@each(STRUCTURE)
def test_very_wide_sparse_data_equals_its_used_columns(model):
    X, y = task_for(model)
    narrow = scipy.sparse.csr_matrix(X)
    wide = scipy.sparse.csr_matrix((narrow.data, narrow.indices * 49_999_999, narrow.indptr))
    expected = answers(clone(model).fit(X, y), X)
    assert_allclose(answers(clone(model).fit(wide, y), wide), expected, atol=1e-7)


@pytest.mark.parametrize("form", [np.asarray, np.float32, np.asfortranarray])
@each(STRUCTURE)
def test_python_makes_no_copy_of_the_input(model, form):
    X, y = task_for(model, 1000, d=200)
    X = form(X)
    tracemalloc.start()
    answers(clone(model).fit(X, y), X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 5


@each(STRUCTURE)
def test_a_row_alone_gets_the_same_bits_as_in_a_batch(model):
    X, y = task_for(model, 400, d=37)
    fitted = clone(model).fit(X, y)
    assert_array_equal([answers(fitted, x[None])[0] for x in X[::9]], answers(fitted, X)[::9])


@each(STRUCTURE)
def test_eight_fits_at_once_give_the_same_bits(model):
    X, y = task_for(model, 600, d=20)
    with ThreadPoolExecutor(8) as pool:
        results = set(pool.map(lambda _: answers(clone(model).fit(X, y), X).tobytes(), range(8)))
    assert len(results) == 1


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("rows", [20, 3000])
@each(STRUCTURE)
def test_a_bad_value_is_named_and_leaves_the_fitted_model(model, rows, form):
    X, y = task_for(model, rows)
    fitted = clone(model).fit(X, y)
    before = answers(fitted, X)
    for value, cause in ((np.nan, "is NaN"), (-np.inf, "is infinity"), (1e200, ".*too large")):
        bad = X.copy()
        bad[-3, 1] = value
        for use in (lambda X: fitted.fit(X, y), lambda X: answers(fitted, X)):
            with pytest.raises(ValueError, match=f"row {rows - 3}: column 1 {cause}"):
                use(form(bad))
    with pytest.raises(ValueError, match=r"X has 2 features.* expecting 3"):
        answers(fitted, form(X[:, :2]))
    assert_array_equal(answers(fitted, X), before)


@pytest.mark.parametrize("unit", [1e-100, 1e-30, 1e30, 1e90])
@each(STRUCTURE)
def test_the_unit_of_the_features_changes_nothing_else(model, unit):
    """The seeds of k-means depend on the values, so its first centres are given."""
    X, y = task_for(model, 300, d=40)

    def answers_for(X):
        start = {"init": X[:3]} if type(model) is m.KMeans else {}
        return answers(clone(model).set_params(**start).fit(X, y), X)

    found = answers_for(X * unit) / (unit if hasattr(model, "transform") else 1)
    assert_allclose(found, answers_for(X), atol=1e-7)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@each(VARIED)
def test_files_and_pickles_keep_every_bit_unless_they_are_damaged(model, form, tmp_path):
    X, y = task_for(model, d=5)
    fitted = clone(model).fit(form(X), y)
    fitted.save(path := tmp_path / "model")
    for copy in (m.load(path), pickle.loads(pickle.dumps(fitted))):
        assert (type(copy), copy.get_params()) == (type(model), model.get_params())
        assert_array_equal(answers(copy, X + 1), answers(fitted, X + 1))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ValueError, match="model: "):
        m.load(path)


@pytest.mark.oldest
@each(STRUCTURE + VARIED)
def test_to_sklearn_gives_its_namesake_with_the_same_answers(model):
    X, y = task_for(model)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    fitted = clone(model).fit(frame, y)
    pickled = pickle.dumps(fitted.to_sklearn())
    assert b"margent" not in pickled
    theirs = pickle.loads(pickled)
    assert type(theirs) is namesake(model)
    assert_allclose(answers(theirs, frame + 1), answers(fitted, frame + 1), atol=1e-9, strict=True)


@pytest.mark.oldest
def test_they_work_together_in_a_search_on_frames():
    X, y = blobs(150, k=3, s=8, d=6)
    stages = m.PCA(), m.KMeans(3), m.KNeighborsClassifier()
    pipeline = make_pipeline(*stages).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"pca__n_components": [1, 4]}, cv=2, error_score="raise")
    best = search.fit(pd.DataFrame(X), y).best_estimator_
    assert search.best_score_ == 1
    assert list(best[-1].feature_names_in_) == ["kmeans0", "kmeans1", "kmeans2"]


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (m.PCA(svd_solver="full"), (2500, 2500)),
        (m.PCA(900, svd_solver="randomized"), (2500, 2500)),
        (m.KMeans(3000, n_init=50), (200_000, 20)),
        (m.KNeighborsRegressor(), (200_000, 40)),
    ],
    ids=str,
)
def test_ctrl_c_stops_a_long_call_which_has_released_the_gil(model, shape):
    X, y = blobs(shape[0], d=shape[1])
    model = clone(model)
    call = model.fit if hasattr(model, "transform") else model.fit(X, y).predict
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call(X)
    assert not hasattr(model, "stop_reason_") or call == model.predict
