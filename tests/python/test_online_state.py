"""An online estimator's state survives errors, files, threads and interruption."""

import lzma
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.exceptions import NotFittedError

import margent
from margent import AdaptiveSVC, OnlineKNN, OnlineSVC, OnlineSVR
from samples import blobs

X, Y = blobs(150, k=3)
DICTS = [{"a": a, 5: b} for a, b in X]
WORDS = np.array(["up", "down", "=across"])[Y]


def with_bad_row(values, bad):
    values = np.array(values, dtype=float)
    values[100] = bad
    return values


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: m.learn_one([1, np.nan], 9), "feature 1 is NaN"),
        (lambda m: m.learn_one([1, "2"], 9), "feature 1 must be a number, got '2'"),
        (lambda m: m.learn_one([1, 2, 3], 9), "3 features, and the learner has 2"),
        (lambda m: m.learn_one({"new": 1, "a": np.inf}, 9), "feature 'a' is inf"),
        (lambda m: m.learn_one({"new": None}, 9), "feature 'new' must be a number"),
        (lambda m: m.learn_one({"new": 1}, 0.5), "whole numbers"),
        (lambda m: m.learn_one({"new": 1}, 9, t=np.nan), "the date is NaN"),
        (lambda m: m.learn_one([1, 2], 9, t="noon"), "t must be a number"),
        (lambda m: m.learn_one([1, 2], None), "a label must be"),
        (lambda m: m.learn_one([1, 2], "9"), "not of the kind of others"),
        (lambda m: m.learn_one(X, 9), "one sample"),
        (lambda m: m.predict_one([1]), "1 features"),
        (lambda m: m.forget(0), "expired or was forgotten"),
        (lambda m: m.forget(999), "no sample with the id 999"),
        (lambda m: m.forget(-1), "id must be"),
        (lambda m: m.advance(np.inf), "the time is"),
        (lambda m: m.partial_fit(with_bad_row(X, np.nan), Y + 9), "row 100: feature 0"),
        (lambda m: m.fit(with_bad_row(X, np.nan), Y), "row 100: feature 0"),
        (lambda m: m.partial_fit(X, with_bad_row(Y, np.nan)), "row 100"),
        (lambda m: m.partial_fit(X, Y, t=with_bad_row(Y, np.nan)), "row 100: the date"),
        (lambda m: m.partial_fit(X, Y[1:]), "150 rows, and y has 149"),
        (lambda m: m.partial_fit(np.ones((1001, 2)), np.arange(1001)), "limit of 1000"),
        (lambda m: margent.prequential(m, X, Y, delay=-1), "delay must be"),
    ],
)
def test_an_error_names_its_cause_and_changes_nothing(call, cause):
    model = OnlineSVC(window=50)
    for x, label in zip(DICTS, Y, strict=True):
        model.learn_one(x, label)
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match=cause):
        call(model)
    assert pickle.dumps(model) == before


def test_a_bad_first_sample_does_not_fix_the_width():
    model = OnlineSVC()
    with pytest.raises(ValueError, match="NaN"):
        model.learn_one([np.nan], "a")
    with pytest.raises(NotFittedError):
        model.predict([[1]])
    assert model.learn_one([1, 2], 3) == 0


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (OnlineSVC(window=None), "window must be an integer"),
        (OnlineSVC(window=0), "window must be from 1"),
        (OnlineSVC(half_life=0), "half_life must be"),
        (OnlineSVC(budget=5, budget_policy="oldest"), "oldest"),
        (OnlineSVC(budget_policy="newest"), "needs a budget"),
        (OnlineSVR(kernel="precomputed"), "precomputed"),
        (OnlineKNN(0), "neighbours must be"),
    ],
)
def test_a_bad_parameter_is_named(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.learn_one([1], 1)


def test_a_parameter_cannot_change_unnoticed():
    model = OnlineSVC().fit(X, Y).set_params(window=10)
    with pytest.raises(ValueError, match="a parameter has changed"):
        model.learn_one(X[0], 0)
    assert model.fit(X, Y).n_samples_ == 10


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (OnlineSVC(window=40, half_life=30, budget=8, update_work=20_000), WORDS),
        (OnlineSVC(kernel="poly", degree=2, coef0=1, max_age=60), Y > 0),
        (OnlineSVR(window=40, epsilon=0.3, gamma=2, scale=False), X[:, 0]),
        (OnlineKNN(3, budget=20), Y - 1),
        (AdaptiveSVC(), WORDS),
    ],
)
def test_a_file_or_a_pickle_resumes_with_the_same_bits(model, y, tmp_path):
    def go_on(learner, rows):
        return [(learner.predict_one(DICTS[i]), learner.learn_one(DICTS[i], y[i])) for i in rows]

    go_on(model, range(100))
    model.save(tmp_path / "saved")
    twins = [margent.load(tmp_path / "saved"), pickle.loads(pickle.dumps(model))]
    expected = go_on(model, range(100, 150))
    model.learn_one({"late": 1}, y[0])
    model.save(tmp_path / "saved")
    for twin in twins:
        assert twin.get_params() == model.get_params()
        assert repr(go_on(twin, range(100, 150))) == repr(expected)
        twin.learn_one({"late": 1}, y[0])
        twin.save(tmp_path / "twin")
        assert (tmp_path / "twin").read_bytes() == (tmp_path / "saved").read_bytes()


def test_a_damaged_file_is_an_error(tmp_path):
    OnlineSVC(window=20).fit(X, Y).save(path := tmp_path / "saved")
    whole = path.read_bytes()
    for damaged in (whole[:-1], whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=r"saved: .*(damaged|cut)"):
            margent.load(path)


def test_threads_can_share_a_learner():
    model = OnlineSVC(window=100).fit(X, Y)

    def use(_):
        model.partial_fit(X, Y).predict(X)
        return [model.learn_one(x, label) for x, label in zip(X, Y, strict=True)]

    with ThreadPoolExecutor(4) as pool:
        ids = np.concatenate(list(pool.map(use, range(8))))
    assert len(set(ids)) == 8 * 150
    assert model.n_samples_seen_ == 17 * 150
    assert model.kkt_gap_ <= model.tol


def test_an_interrupted_batch_keeps_the_rows_before():
    rows, y = blobs(2_000_000)
    model = OnlineSVC().fit(rows[:1], y[:1])

    def interrupt_once_begun():
        while model.n_samples_seen_ == 1:
            pass
        signal.raise_signal(signal.SIGINT)

    (watcher := threading.Thread(target=interrupt_once_begun)).start()
    with pytest.raises(KeyboardInterrupt):
        model.partial_fit(rows[1:], y[1:])
    watcher.join()
    seen = model.n_samples_seen_
    assert seen < len(rows)
    assert_array_equal(model.predict(X), OnlineSVC().fit(rows[:seen], y[:seen]).predict(X))


RELEASED = {
    "svc": OnlineSVC(window=30, half_life=50, budget=8, update_work=20_000),
    "svr": OnlineSVR(window=30, max_age=99, budget=8, budget_policy="newest"),
    "knn": OnlineKNN(3, window=30, budget=20),
    "adaptive": AdaptiveSVC(),
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_state_opens_whole_and_learns_on(name, tmp_path):
    """Each file is its learner after the first 150 rows, and stays as its release wrote it."""
    rows, labels = blobs(300, k=3, s=4)
    packed = Path(__file__).parents[1] / f"models/online-{name}.state1.model.xz"
    (tmp_path / "model").write_bytes(lzma.decompress(packed.read_bytes()))
    model = margent.load(tmp_path / "model")
    fresh = RELEASED[name].clone().fit(rows[:150], labels[:150])
    assert model.get_params() == fresh.get_params()
    for ours, theirs in zip(model.samples_, fresh.samples_, strict=True):
        assert_array_equal(ours, theirs)
    for _ in range(2):
        assert np.mean(np.abs(model.predict(rows) - fresh.predict(rows)) < 0.05) > 0.95
        for each in (model, fresh):
            each.partial_fit(rows[150:], labels[150:])
