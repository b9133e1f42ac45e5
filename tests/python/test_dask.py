"""Training on worker processes, judged by the one-machine fit and by the optimality conditions."""

import os
import pickle
import signal
import subprocess
import sys
import time

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GroupKFold

import margent
import margent.dask
from certificate import certify
from margent.dask import _rounds

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    settings["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster) as client,
    ):
        yield client


def blobs(rows=6000, classes=2, apart=2.5, features=4):
    y = np.arange(rows) % classes
    X = np.random.RandomState(0).randn(rows, features)
    X[:, 0] += apart * y
    return X, y


def waves(rows=5000):
    random = np.random.RandomState(0)
    X = random.randn(rows, 3)
    return X, np.sin(2 * X[:, 0]) + X[:, 1] + 0.1 * random.randn(rows)


def cut(values, sizes=1000):
    return da.from_array(values, chunks=(sizes, *values.shape[1:]), asarray=False)


def check_optimum(model, X, y, weights=None):
    local = getattr(margent, type(model).__name__)(**model.get_params()).fit(X, y, weights)
    certificate = certify(model, X, y, weights)
    assert model.stop_reason_ == "converged"
    assert certificate.gap <= model.tol
    assert certificate.infeasibility < 1e-10
    assert model.kkt_gap_ == pytest.approx(certificate.gap, abs=1e-7)
    assert model.objective_ == pytest.approx(certificate.objective, rel=1e-5)
    assert model.objective_ == pytest.approx(local.objective_, rel=1e-4)
    assert model._gamma == pytest.approx(local._gamma, rel=1e-12)
    assert (model.support_vectors_ != X[model.support_]).sum() == 0
    method = "decision_function" if hasattr(model, "classes_") else "predict"
    assert_allclose(getattr(model, method)(X[::20]), getattr(local, method)(X[::20]), atol=0.03)


def before_round(monkeypatch, number, act):
    """Calls `act(crew)` once, just before that round's orders are sent."""
    send, calls = _rounds.Crew._send, iter(range(10**6))

    def interfere(crew, *arguments):
        if next(calls) == number:
            act(crew)
        return send(crew, *arguments)

    monkeypatch.setattr(_rounds.Crew, "_send", interfere)


@pytest.mark.parametrize("sizes", [1000, (3000, 3000), (0, 1, 5200, 0, 799, 0), (6000,)], ids=str)
def test_sorted_uneven_and_empty_partitions_reach_the_optimum(sizes):
    X, y = blobs()
    order = np.argsort(y, kind="stable")
    X, y = X[order], y[order]
    check_optimum(margent.dask.SVC().fit(cut(X, sizes), cut(y, sizes)), X, y)


@pytest.mark.parametrize(
    "options",
    [
        {"kernel": "linear"},
        {"kernel": "poly", "coef0": 1},
        {"C": 300, "gamma": 0.1},
        {"tol": 1e-8},
        {"shrinking": False, "gamma": "auto"},
    ],
    ids=str,
)
def test_each_kernel_and_precision_reaches_the_optimum(options):
    X, y = blobs()
    check_optimum(margent.dask.SVC(**options).fit(cut(X), cut(y)), X, y)


@pytest.mark.parametrize("class_weight", ["balanced", {"a": 3, "c": 0}], ids=str)
def test_many_classes_with_names_and_weights(class_weight):
    X, codes = blobs(classes=4)
    y = np.array(["d", "a", "c", "b"])[codes]
    weights = np.random.RandomState(1).randint(0, 4, len(y)).astype(float)
    weights[:3000] = 0
    model = margent.dask.SVC(class_weight=class_weight, decision_function_shape="ovo")
    check_optimum(model.fit(cut(X, 3000), cut(y, 700), weights), X, y, weights)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_regression_with_weights_and_large_targets(kernel):
    X, y = waves()
    y, weights = y + 1e6, np.random.RandomState(1).rand(len(y))
    model = margent.dask.SVR(C=3, kernel=kernel).fit(cut(X), cut(y), cut(weights))
    check_optimum(model, X, y, weights)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_features_far_from_zero_change_nothing(kernel):
    X, y = blobs()
    model = margent.dask.SVC(kernel=kernel, gamma=0.2).fit(cut(X + 1e8), cut(y))
    local = margent.SVC(kernel=kernel, gamma=0.2).fit(X, y)
    assert_allclose(model.decision_function(X + 1e8), local.decision_function(X), atol=0.02)


def test_wide_sparse_partitions():
    random = np.random.RandomState(0)
    X = scipy.sparse.random(3000, 600, density=0.02, format="csr", random_state=random)
    y = (X @ random.randn(600) > 0).astype(int)
    model = margent.dask.SVC().fit(cut(X), cut(y))
    assert scipy.sparse.issparse(model.support_vectors_)
    check_optimum(model, X, y)
    assert_array_equal(model.predict(cut(X)).compute(), model.predict(X))


def test_a_filtered_data_frame_gives_an_ordinary_model(tmp_path):
    X, codes = blobs(classes=3)
    names = list("pqrs")
    table = pd.DataFrame(X, columns=names).assign(kind=np.array(["u", "v", "w"])[codes])
    frame = dd.from_pandas(table.assign(row=table.index), npartitions=5)
    frame, table = frame[frame.row >= 1500], table[1500:]
    model = margent.dask.SVC().fit(frame[names], frame.kind)
    assert certify(model, X[1500:], table.kind.to_numpy()).gap <= model.tol
    assert list(model.feature_names_in_) == names

    expected = model.predict(table[names])
    assert_array_equal(model.predict(frame[names]).compute(), expected)
    assert model.score(frame[names], frame.kind) == np.mean(expected == table.kind)
    model.save(tmp_path / "model")
    assert b"dask" not in pickle.dumps(model.to_local())
    copies = margent.load(tmp_path / "model"), pickle.loads(pickle.dumps(model)), model.to_sklearn()
    for copy in copies:
        assert_array_equal(copy.predict(table[names]), expected)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame[names[::-1]])


def test_unknown_chunk_sizes_and_lazy_prediction():
    X, y = blobs(classes=3)
    kept = X[:, 1] > -1
    lazy = da.from_array(X.astype(np.float32), chunks=(1000, 2))[cut(kept)]
    model = margent.dask.SVC().fit(lazy, cut(y)[cut(kept)], sample_weight=2)
    X, y = X[kept].astype(np.float32), y[kept]
    check_optimum(model, X, y, np.full(len(y), 2.0))
    assert_array_equal(model.decision_function(lazy).compute(), model.decision_function(X))

    X[2500, 1] = np.nan
    predictions = model.predict(cut(X))
    assert predictions.chunks == cut(y).chunks
    assert_array_equal(predictions[:2000].compute(), model.predict(X[:2000]))
    with pytest.raises(ValueError, match="partition 2: row 500"):
        predictions.compute()


def test_traffic_follows_the_support_vectors_and_not_the_rows():
    def traffic(rows, apart):
        X, y = blobs(rows, apart=apart)
        model = margent.dask.SVC().fit(cut(X, rows // 4), cut(y, rows // 4))
        return sum(one.sent + one.received for one in model.rounds_), X.nbytes

    few, _ = traffic(20_000, 9)
    many, size = traffic(200_000, 9)
    overlapping, _ = traffic(20_000, 1)
    assert many < min(2.5 * few, size / 4)
    assert overlapping > 3 * few


def test_large_orders_travel_between_the_workers(monkeypatch):
    monkeypatch.setattr(_rounds, "_MOST_INLINE_BYTES", 0)
    X, y = blobs()
    check_optimum(margent.dask.SVC().fit(X, y), X, y)


@pytest.mark.parametrize(
    ("part", "value", "message"),
    [
        (0, np.nan, "row 4321: column 0 is NaN"),
        (1, np.nan, "row 4321: the label is nan"),
        (2, -1, "row 4321: a sample weight must not be negative"),
    ],
)
def test_an_error_names_the_row_in_the_whole_data(part, value, message):
    X, y = blobs()
    data = [X, y.astype(float), np.ones(len(y))]
    data[part][4321] = value
    with pytest.raises(ValueError, match=message):
        margent.dask.SVC().fit(*map(cut, data))


def test_what_cannot_be_done_is_refused():
    X, y = blobs(apart=1)
    for options in ({"probability": True}, {"warm_start": True}, {"kernel": "precomputed"}):
        with pytest.raises(ValueError, match=f"on a cluster, {next(iter(options))} must be"):
            margent.dask.SVC(**options).fit(cut(X), cut(y))
    for data, message in [
        ((X, y[1:]), "X has 6000 rows, and y has 5999"),
        ((X, 0 * y), "two classes"),
        ((X[:0], y[:0]), "no samples"),
        ((X, y, 0 * y), "every sample weight is zero"),
    ]:
        with pytest.raises(ValueError, match=message):
            margent.dask.SVC().fit(*data)
    with pytest.raises(ValueError, match="not separable"):
        margent.dask.SVC(C=np.inf, kernel="linear").fit(X, y)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"max_iter": 50}, "iteration_limit"),
        ({"time_limit": 1e-6}, "time_limit"),
        ({"tol": 1e-18}, "precision_limit"),
    ],
)
def test_a_fit_that_stops_short_tells_its_true_gap(options, reason):
    X, y = blobs(3000)
    with pytest.warns(ConvergenceWarning):
        model = margent.dask.SVC(**options).fit(cut(X), cut(y))
    assert model.stop_reason_ == reason
    assert model.kkt_gap_ == pytest.approx(certify(model, X, y).gap, abs=1e-9)


def test_ctrl_c_leaves_nothing_behind(client, monkeypatch):
    X, y = blobs()
    model = margent.dask.SVC()
    before_round(monkeypatch, 2, lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        model.fit(cut(X), cut(y))
    assert not hasattr(model, "support_")
    check_optimum(model.fit(cut(X), cut(y)), X, y)
    for _ in range(600):
        if not any(str(key).startswith(("Shard", "_make_shard")) for key in client.who_has()):
            return
        time.sleep(0.05)
    pytest.fail("the workers still hold shards")


@pytest.mark.parametrize(
    ("name", "rows", "options"),
    [
        ("SVCCV", 600, {"Cs": [0.1, 1, 10], "gammas": [0.03, 0.3], "class_weight": "balanced"}),
        ("SVCCV", 6500, {"Cs": [1], "cv": 2}),
        ("SVRCV", 400, {"gammas": [0.3], "epsilons": [0.1], "cv": GroupKFold(3)}),
    ],
)
def test_tuning_gives_the_local_scores(name, rows, options):
    X, y = blobs(rows, classes=3, apart=4) if name == "SVCCV" else waves(rows)
    groups = np.arange(rows) % 7 if name == "SVRCV" else None
    local = getattr(margent, name)(**options).fit(X, y, groups=groups)
    search = getattr(margent.dask, name)(**options).fit(cut(X, 250), cut(y, 250), groups=groups)
    assert search.cv_results_["params"] == local.cv_results_["params"]
    scores = [one.cv_results_["mean_test_score"] for one in (search, local)]
    assert_allclose(*scores, atol=2e-3)
    assert search.best_params_ == local.best_params_
    assert search.best_estimator_.rounds_
    assert isinstance(search.predict(cut(X, 250)), da.Array)


def test_tuning_out_of_time_still_chooses():
    X, y = blobs(600)
    with pytest.warns(ConvergenceWarning, match="time_limit"):
        search = margent.dask.SVCCV(time_limit=1e-6).fit(cut(X, 250), cut(y, 250))
    assert search.score(X, y) > 0.8


def kill_first_worker(client):
    def kill(crew):
        home = crew._homes[0]
        os.kill(client.run(os.getpid, workers=[home])[home], signal.SIGKILL)

    client.wait_for_workers(2)
    return kill


def test_a_killed_worker_costs_only_time(client, monkeypatch):
    X, y = blobs(20_000, classes=3)
    before_round(monkeypatch, 3, kill_first_worker(client))
    model = margent.dask.SVC().fit(cut(X, 2500), cut(y, 2500))
    assert sum(one.restored for one in model.rounds_) >= 1
    check_optimum(model, X, y)


def test_rows_that_cannot_be_recomputed_are_an_error(client, monkeypatch):
    unseeded = [dask.delayed(lambda: np.random.default_rng().random((3000, 2)))() for _ in "ab"]
    X = da.concatenate([da.from_delayed(part, (3000, 2), float) for part in unseeded])
    before_round(monkeypatch, 1, kill_first_worker(client))
    with pytest.raises(RuntimeError, match="other rows"):
        margent.dask.SVC().fit(X, X[:, 0] > 0.5)


def test_without_dask_only_the_subpackage_fails_and_names_the_extra():
    script = "import sys; sys.modules['dask'] = None; import margent; print(1); import margent.dask"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "1\n"
    assert "margent[dask]" in result.stderr.splitlines()[-1]
