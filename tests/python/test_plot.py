"""What margent.plot draws is where the model has it."""

import subprocess
import sys

import matplotlib
import numpy as np
import pytest
import scipy.sparse
from matplotlib import pyplot
from matplotlib.contour import ContourSet
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.base import clone

import margent as m
from samples import blobs, wave

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def test_the_lines_are_the_boundary_and_the_margins_and_the_rings_the_support_vectors():
    X, y = blobs()
    model = m.SVC().fit(X, y)
    ax = m.plot.boundary(model, X, y)
    lines = [one for one in ax.collections if isinstance(one, ContourSet) and not one.filled]
    assert sorted(line.levels[0] for line in lines) == [-1, 0, 1]
    for line in lines:
        values = model.decision_function(line.get_paths()[0].vertices)
        assert_allclose(values, line.levels[0], atol=0.01)
    assert_allclose(
        np.sort(ax.collections[-1].get_offsets(), 0), np.sort(model.support_vectors_, 0)
    )


@pytest.mark.parametrize("features", [1, 2, 5])
@pytest.mark.parametrize(
    "model",
    [m.SVC(), m.SVR(), m.OneClassSVM(), m.KNeighborsClassifier(), m.Ridge(), m.KMeans(3)],
    ids=str,
)
def test_every_kind_of_model_can_be_drawn(model, features):
    X, y = blobs(k=3, d=features)
    given = None if isinstance(model, m.KMeans | m.OneClassSVM) else y
    ax = m.plot.boundary(clone(model).fit(X, y), X, given)
    assert ("projection" in ax.get_title()) == (features > 2)
    assert any(isinstance(one, ContourSet) for one in ax.collections)


def test_wide_sparse_data_is_projected():
    X, y = scipy.sparse.random(80, 50_000, 0.001, format="csr", random_state=0), np.arange(80) % 2
    assert "projection" in m.plot.boundary(m.SVC().fit(X, y), X, y).get_title()


def test_the_animation_ends_on_the_perceptrons_own_line():
    X, y = np.array([[3.0, 3], [4, 3], [1, 1]]), [1, 1, -1]
    ax = pyplot.subplots()[1]
    assert "animation" in m.plot.updates(m.PLA().fit(X, y), X, y, ax=ax).to_jshtml()
    assert ax.get_title() == "update 7 of 7"
    assert_allclose(ax.lines[0].get_xydata().sum(axis=1), 3)


def test_the_support_path_is_scikit_learns():
    X, y = blobs()
    line = m.plot.support_path(m.SVC(gamma=0.5).fit(X, y), X, y).lines[0]
    expected = [
        svm.SVC(C=c, gamma=0.5, tol=1e-7).fit(X, y).n_support_.sum() for c in line.get_xdata()
    ]
    assert_allclose(line.get_ydata(), expected, atol=2)


def test_tables_and_bars_hold_the_numbers_and_labels_stay_text():
    X, y = blobs()
    y = np.array(["$x^$", "_b"])[y]
    search = m.SVCCV(Cs=[1, 10], gammas=[0.1, 1, 10]).fit(X, y)
    scores = search.cv_results_["mean_test_score"].reshape(2, 3)
    assert_allclose(m.plot.tuning(search).images[0].get_array(), scores)
    table = m.plot.confusion(search, X, y)
    assert table.images[0].get_array().trace() == (search.predict(X) == y).sum()
    bars = m.plot.votes(m.explain(search, X[0]), top=3)
    assert_allclose(sum(bar.get_width() for bar in bars.patches), search.decision_function(X[:1]))
    picture = m.plot.boundary(search, X, y)
    assert len(picture.get_legend().texts) == 2
    for ax in (table, bars, picture):
        ax.figure.canvas.draw()  # Bad mathematics would raise here.


def test_scree_and_rolling_scores():
    X, y = wave()
    pca = m.PCA().fit(X)
    heights = [bar.get_height() for bar in m.plot.scree(pca).patches]
    assert_allclose(heights, 100 * pca.explained_variance_ratio_)
    result = m.prequential(m.OnlineSVR(), X, y)
    assert_allclose(m.plot.rolling(result, y).lines[0].get_ydata()[-1], result.rmse)
    result = m.prequential(m.OnlineSVC(), X, y > 0)
    right = np.ma.filled(result.predictions == (y > 0), False)
    assert_array_equal(m.plot.rolling(result, y > 0, 4).lines[0].get_ydata()[-1], right[-4:].mean())


def test_without_matplotlib_the_extra_is_named():
    code = "import sys; sys.modules['matplotlib'] = None; import margent as m;"
    code += "m.plot.scree(m.PCA().fit([[0, 1], [1, 3]]))"
    assert (
        b"margent[plot]" in subprocess.run([sys.executable, "-c", code], capture_output=True).stderr
    )


@pytest.mark.parametrize("model", [m.SVC(), m.LinearSVC(loss="hinge")], ids=str)
def test_only_the_training_rows_get_rings(model):
    X, y = blobs()
    model = clone(model).fit(X, y)
    rings = [
        len(m.plot.boundary(model, rows, y).collections[-1].get_offsets()) for rows in (X, X * 1.5)
    ]
    assert rings == [np.count_nonzero(m.roles(model, X, y).alpha), 0]
