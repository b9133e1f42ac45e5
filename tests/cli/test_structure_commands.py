"""reduce, cluster, train --pca and the neighbours models, against NumPy and scikit-learn."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from results import report, table_of
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from samples import blobs, csv_text, svm_text, wave

X = np.random.RandomState(0).randn(40, 5) * [5, 4, 3, 2, 1] + 3
NEW = np.random.RandomState(1).randn(6, 5)
POINTS, GROUPS = blobs(90, k=3, s=10, d=3)


def write(name, rows, labels=None):
    labels = np.zeros(len(rows)) if labels is None else labels
    Path(name).write_bytes((csv_text if name.endswith(".csv") else svm_text)(rows, labels))


def svd_of(rows, count):
    """Singular values and axes, each axis with its largest entry positive."""
    _, values, axes = np.linalg.svd(rows, full_matrices=False)
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return values[:count], (axes * signs[:, None])[:count]


@pytest.mark.parametrize("solver", ["exact", "randomized"])
@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_reduce_matches_lapack(run, solver, offset):
    write("data", X + offset)
    centred = (X + offset - offset) - (X + offset - offset).mean(axis=0)
    values, axes = svd_of(centred, 3)
    found = report(run, f"reduce data --components 3 --solver {solver} --csv out.csv")
    assert_allclose(found["singular_values"], values)
    assert_allclose(found["variances"], values**2 / 39)
    assert_allclose(found["shares"], values**2 / (centred**2).sum())
    assert_allclose(found["axes"], axes, atol=1e-7)
    assert Path("out.csv").read_text().startswith("component_1,component_2,component_3\n")
    assert_allclose(np.loadtxt("out.csv", delimiter=",", skiprows=1), centred @ axes.T, atol=1e-6)


def test_reduce_without_centring_is_the_truncated_svd(run):
    write("data", X)
    coordinates = table_of(run("reduce data --components 2 --no-centre --csv -"))
    assert_allclose(coordinates, X @ svd_of(X, 2)[1].T, atol=1e-8)


def test_a_saved_pca_projects_new_rows(run):
    write("data", X)
    write("new", NEW)
    found = report(run, "reduce data --components 0.7 --whiten --scale standard -o pca")
    peer = make_pipeline(StandardScaler(), PCA(0.7, whiten=True)).fit(X)
    assert found["components"] == peer[1].n_components_
    assert report(run, "inspect pca") == found
    assert_allclose(table_of(run("predict pca new")), peer.transform(NEW), atol=1e-8)
    assert_allclose(report(run, "predict pca new")["predictions"], peer.transform(NEW), atol=1e-8)


def test_very_wide_data_is_reported_by_its_indices(run):
    data = b"7:3\n7:-3\n90000000:1\n90000000:-1\n"
    axes = report(run, "reduce - --components 1", input=data)["axes"]
    assert axes == [pytest.approx({"7": 1, "90000000": 0})]
    found = report(run, "cluster - --clusters 4", input=data)
    assert (found["sizes"], found["inertia"]) == ([1, 1, 1, 1], 0)


def test_a_weight_acts_as_copies(run):
    weights = np.arange(40) % 3
    write("data", X)
    np.savetxt("weights", weights)
    copies = X.repeat(weights, axis=0)
    variances = report(run, "reduce data --weights weights")["variances"]
    assert_allclose(variances, PCA().fit(copies).explained_variance_)
    centres = report(run, "cluster data --clusters 1 --weights weights")["centres"]
    assert_allclose(centres, [copies.mean(axis=0)])


@pytest.mark.parametrize("flags", ["", "--init random --restarts 20 --seed 3", "--pca 3"])
def test_cluster_finds_what_scikit_learn_finds(run, flags):
    write("data", POINTS + 1.7e9)
    found = report(run, f"cluster data --clusters 3 {flags} --csv out.csv -o model")
    labels = np.loadtxt("out.csv", skiprows=1, dtype=int)
    peer = KMeans(3, n_init=3, random_state=0).fit(POINTS)
    assert adjusted_rand_score(labels, peer.labels_) == 1
    assert found["inertia"] == pytest.approx(peer.inertia_)
    assert found["sizes"] == np.bincount(labels).tolist()
    assert report(run, "predict model data")["predictions"] == labels.tolist()
    assert report(run, "evaluate model data")["inertia"] == pytest.approx(peer.inertia_)


def test_new_rows_go_to_the_nearest_centre(run):
    write("data", X)
    write("new", 4 * NEW)
    run("cluster data --clusters 4 -o model")
    distances = pairwise_distances(4 * NEW, report(run, "inspect model")["centres"])
    assert report(run, "predict model new")["predictions"] == distances.argmin(axis=1).tolist()


def test_a_run_that_is_cut_short_says_so(run):
    write("data", wave(300)[0])
    assert "warning" in run("cluster data --init random --max-iter 1").stderr


@pytest.mark.parametrize("command", ["reduce", "cluster"])
def test_the_thread_count_changes_no_digit(run, command):
    write("data", wave(3000, d=20)[0])
    first, second = (run(f"{command} data --csv - --threads {n}").stdout for n in (1, 3))
    assert first == second


def test_a_table_is_read_as_the_libsvm_file_is(run):
    write("data", X)
    write("data.csv", X)
    found = report(run, "reduce data.csv --ignore label -o model")
    assert found.pop("columns") == list("abcde")
    assert found == report(run, "reduce data")


def test_a_model_finds_its_columns_by_name(run):
    run("cluster - --clusters 2 --ignore id -o model", input=b"id,x,y\np,0,9\nq,1,9\nr,9,0\n")
    first, _, last = report(run, "predict model -", input=b"0,9\n1,9\n9,0\n")["predictions"]
    assert first != last
    moved = report(run, "predict model -", input=b"Y;note;x\n0;new;8,5\n9;old;0\n")
    assert moved["predictions"] == [last, first]
    assert "no column 'y'" in run("predict model -", input=b"x,z\n1,2\n", status=1).stderr
    assert "--ignore" in run("predict model -", input=b"1,2,3,4\n", status=1).stderr


@pytest.mark.parametrize("header", ["", "height\n", "Survey\n\nheight\n"])
def test_one_column_is_a_table(run, header):
    data = f"{header}1\n2\n10.5\n11.5\n".encode()
    found = report(run, "cluster - --clusters 2 -o model", input=data)
    assert sorted(found["centres"]) == [[1.5], [11]]
    assert report(run, "evaluate model -", input=data) == {"rows": 4, "inertia": 1}


def test_a_closing_delimiter_is_no_column(run):
    assert report(run, "cluster - --clusters 1", input=b"1,2,\n3,4,\n")["centres"] == [[2, 3]]


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        ("1,2\n3,4\n5,6\n7,8.5\n16,20.5\n", "line 5: this row is the sum of the others"),
        ("1,2x\n3,4\n5,6\n", "line 1: this row is read as a header"),
    ],
)
def test_a_row_that_may_be_misread_gets_a_warning(run, table, warning):
    assert warning in run("reduce - -q", input=table.encode()).stderr


def test_train_keeps_its_pca_and_applies_it(run):
    rows, y = blobs(80, d=6)
    write("train", rows[:60], y[:60])
    write("test", rows[60:], y[60:])
    found = report(run, "train train -o model --scale standard --pca 3 --tol 1e-8")
    assert found["steps"] == ["standard scaling", "PCA to dimension 3"]
    peer = make_pipeline(StandardScaler(), PCA(3), SVC(tol=1e-8)).fit(rows[:60], y[:60])
    decisions = table_of(run("predict model test --decision-values"))["decision"]
    assert_allclose(decisions, peer.decision_function(rows[60:]), atol=1e-5)
    assert "PCA" in run("convert model -o out", status=2).stderr


def test_a_linear_model_has_its_pca_folded_into_its_weights(run):
    rows, y = wave(d=5)
    write("data", rows, y)
    found = report(run, "train data -o model --model ridge --pca 2 --scale none")
    expected = make_pipeline(PCA(2), Ridge()).fit(rows, y).predict(rows)
    assert_allclose(rows @ found["weights"] + found["bias"], expected, atol=1e-8)
    run("convert model -o theirs")
    run("liblinear-predict data theirs out")
    assert_allclose(np.loadtxt("out"), expected, atol=1e-8)


@pytest.mark.parametrize(
    ("flags", "parameters"),
    [
        ("", {}),
        ("--neighbors 3 --votes distance", {"n_neighbors": 3, "weights": "distance"}),
        ("--metric manhattan", {"p": 1}),
        ("--metric chebyshev", {"metric": "chebyshev"}),
        ("--metric cosine", {"metric": "cosine"}),
        ("--metric 3", {"p": 3}),
    ],
)
def test_neighbours_match_scikit_learn(run, flags, parameters):
    rows, y = blobs(100, s=1, d=4)
    write("train", rows[:70], y[:70])
    write("test", rows[70:], y[70:])
    run(f"train train -o model --model knn --scale none {flags}")
    peer = KNeighborsClassifier(**parameters).fit(rows[:70], y[:70])
    found = report(run, "predict model test --probability")
    assert found["predictions"] == peer.predict(rows[70:]).tolist()
    assert_allclose(found["probabilities"], peer.predict_proba(rows[70:]))
    assert report(run, "evaluate model test")["accuracy"] == peer.score(rows[70:], y[70:])


def test_neighbours_regress_after_scaling_and_pca(run):
    rows, y = wave(100, d=4)
    rows *= [1, 1000, 1, 1]
    write("train", rows[:70], y[:70])
    write("test", rows[70:], y[70:])
    run("train train -o model --model knn-regression --pca 3 --neighbors 4")
    peer = make_pipeline(StandardScaler(), PCA(3), KNeighborsRegressor(4)).fit(rows[:70], y[:70])
    assert_allclose(report(run, "predict model test")["predictions"], peer.predict(rows[70:]))
    assert_allclose(report(run, "evaluate model test")["r2"], peer.score(rows[70:], y[70:]))
    assert report(run, "inspect model")["neighbors"] == 4


def test_a_tied_vote_goes_to_the_nearer_class(run):
    run("train - -o model --model knn --neighbors 2", input=b"1 1:0\n2 1:3\n")
    assert report(run, "predict model -", input=b"1:1\n1:2\n")["predictions"] == [1, 2]


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ("reduce tall --components 6", 5),
        ("reduce wide --components 4", 3),
        ("cluster tall --clusters 41", 40),
        ("cluster tall --pca 6", 5),
        ("train tall --pca 6", 5),
        ("train tall --model knn --neighbors 41", 40),
        ("train wide --model knn-regression --neighbors 4", 3),
    ],
)
def test_asking_for_too_many_gives_the_limit(run, arguments, limit):
    write("tall", X, np.arange(40) % 2)
    write("wide", X[:3])
    assert f"at most {limit}," in run(f"{arguments} -o model", status=1).stderr
    assert not Path("model").exists()


def test_the_defaults_shrink_to_fit_small_data(run):
    write("data", X[:3], [0, 1, 1])
    assert report(run, "reduce data")["components"] == 3
    assert report(run, "cluster data")["clusters"] == 3
    assert report(run, "train data -o model --model knn")["neighbors"] == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("reduce data --components 0", "--components must be a whole number from 1"),
        ("reduce data --components 2.5", "between 0 and 1"),
        ("reduce data --solver svd", "randomized"),
        ("reduce data --ignore 1", "no columns"),
        ("reduce data --csv data", "would be overwritten"),
        ("reduce data --csv out -o ./out", "must differ"),
        ("reduce data --csv - --json", "standard output"),
        ("cluster data --clusters 0", "--clusters"),
        ("cluster data --tol -1", "tol"),
        ("cluster data --scale unit", "--scale must be"),
        ("train data -o out --neighbors 3", "--neighbors does not apply to --model svc"),
        ("train data -o out --model knn --C 3", "--C does not apply to --model knn"),
        ("train data -o out --model knn --weights data", "--weights does not apply"),
        ("train data -o out --model knn --votes equal", "uniform or distance"),
        ("train data -o out --model knn --metric 0.5", "at least 1"),
        ("train data -o out --kernel precomputed --pca 2", "--pca does not apply"),
    ],
)
def test_bad_usage_is_refused(run, arguments, cause):
    write("data", X)
    assert cause in run(arguments, status=2).stderr


@pytest.mark.parametrize(
    ("fit", "use", "cause"),
    [
        ("reduce", "evaluate model data", "a PCA, which predicts nothing"),
        ("reduce", "predict model data --probability", "no probabilities"),
        ("reduce", "convert model -o out", "a PCA, which a LIBSVM file cannot hold"),
        ("reduce", "topics model", "has no topics"),
        ("cluster", "predict model data --decision-values", "has no decision values"),
        ("cluster", "predict model data --text 1", "only to a model of text"),
        ("cluster", "convert model -o out --to liblinear", "a LIBLINEAR file cannot hold"),
        ("train --model knn", "predict model data --radius", "needs a linear classifier"),
        ("train --model knn", "train data -o out --warm-start model", "of the same kind"),
    ],
)
def test_a_model_says_what_it_cannot_do(run, fit, use, cause):
    write("data", POINTS, GROUPS)
    run(f"{fit} data -o model")
    assert cause in run(use, status=2).stderr


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("a,b\n", "without a sample"),
        ("a\n" + "".join(f"{n}.5\n" for n in range(30)) + "about 2\n", "line 32: column 'a'"),
        ("a,b,kind\n1,2,cat\n", "no column to learn from"),
        ("a,b\n1,2\n3,4,5\n", "line 3: the row has 3 cells"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(run, table, cause):
    assert cause in run("cluster -", input=table.encode(), status=1).stderr
