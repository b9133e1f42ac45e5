"""The online estimators against batch fits, and the forms of input that they take."""

import datetime
import enum

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier

import margent
from margent import AdaptiveSVC, OnlineKNN, OnlineSVC, OnlineSVR
from samples import blobs

GRID = np.random.RandomState(1).randn(50, 2)


def learned(model, samples, y):
    for x, label in zip(samples, y, strict=True):
        model.learn_one(x, label)
    return model


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
def test_a_classifier_is_scikit_learns_fit_of_the_window(kernel):
    X, y = blobs(300, k=3)
    X = X * [1, 1000] + [0, 1e6]
    model = OnlineSVC(window=80, kernel=kernel, tol=1e-9).fit(X, y)
    assert_array_equal(model.samples_.X, X[-80:])
    scaled = model.scaling_.transform
    batch = sklearn.svm.SVC(kernel=kernel, gamma=model.gamma_, tol=1e-9)
    batch.fit(scaled(X[-80:]), y[-80:])
    assert_allclose(model.decision_function(X), batch.decision_function(scaled(X)), atol=1e-4)
    assert_array_equal(model.predict(X), batch.predict(scaled(X)))
    assert model.kkt_gap_ <= 1e-9
    assert model.n_support_vectors_ == len(batch.support_)


def test_fading_is_a_weight_for_each_sample():
    X, _ = blobs(100)
    y, dates = np.sin(X[:, 0]), np.random.RandomState(2).uniform(0, 50, 100)
    model = OnlineSVR(half_life=20, max_age=45, scale=False, gamma=0.5, tol=1e-9)
    model.fit(X, y, t=dates).advance(60)
    model.forget(int(dates.argmax()))
    held = (dates >= 15) & (dates < dates.max())
    assert_array_equal(np.sort(model.samples_.ids), np.flatnonzero(held))
    batch = sklearn.svm.SVR(gamma=0.5, tol=1e-9)
    batch.fit(X[held], y[held], sample_weight=0.5 ** ((60 - dates[held]) / 20))
    assert_allclose(model.predict(GRID), batch.predict(GRID), atol=1e-5)


def test_neighbours_are_scikit_learns():
    X, y = blobs(200)
    ours = OnlineKNN(3, window=50, scale=False).fit(X, y)
    theirs = KNeighborsClassifier(3).fit(X[-50:], y[-50:])
    assert_array_equal(ours.predict(GRID), theirs.predict(GRID))


def test_the_coefficients_give_the_decision_values():
    X, y = blobs()
    model = OnlineSVC(gamma=0.3, scale=False).fit(X, np.array(["z", "a"])[y])
    beta, bias = model.coefficients()
    kernel = np.exp(-0.3 * ((GRID[:, None] - X) ** 2).sum(axis=2))
    assert_allclose(kernel @ beta + bias, model.decision_function(GRID), atol=1e-12)
    assert_array_equal(model.coefficients("z", "a")[0], -beta)


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        np.ascontiguousarray,
        lambda x: np.repeat(x, 2)[::2],
        lambda x: x.astype(np.float32),
        lambda x: x.astype(int).tolist(),
        lambda x: x[None],
        pd.Series,
        scipy.sparse.csr_matrix,
        lambda x: {"a": x[0], "b": x[1]},
        lambda x: pd.DataFrame([x], columns=["a", "b"]),
    ],
)
def test_every_form_of_a_sample_gives_the_same_bits(form):
    X, y = blobs()
    X = np.round(X * 5)
    model, plain = learned(OnlineSVC(), map(form, X), y), OnlineSVC().fit(X, y)
    assert [model.decision_one(form(x)) for x in X] == plain.decision_function(X).tolist()
    assert [model.predict_one(form(x)) for x in X] == plain.predict(X).tolist()


@pytest.mark.parametrize("width", [6, 3000])
def test_keys_may_come_late_in_any_order_and_absent_ones_are_zero(width):
    random = np.random.RandomState(0)
    X, y = np.zeros((120, width)), np.arange(120) % 2
    samples = []
    for row, label in zip(X, y, strict=True):
        keys = random.choice(width, 4, replace=False)
        row[keys] = random.rand(4) + label
        samples.append({f"word{key}": row[key] for key in keys})
    model = learned(OnlineSVC(scale=False, gamma=0.2, tol=1e-9), samples, y)
    batch = sklearn.svm.SVC(gamma=0.2, tol=1e-9).fit(X, y)
    assert_allclose([model.decision_one(x) for x in samples], batch.decision_function(X), atol=1e-5)


def test_a_learner_with_named_columns_finds_them_in_a_dict():
    X, y = blobs()
    model = OnlineSVC().fit(pd.DataFrame(X, columns=["a", "b"]), y)
    assert model.decision_one({"b": 1, "a": 2}) == model.decision_one([2, 1])
    with pytest.raises(ValueError, match="lacks the feature 'b'"):
        model.predict_one({"a": 2})
    with pytest.raises(ValueError, match="no feature 'c'"):
        model.learn_one({"a": 2, "b": 1, "c": 0}, 1)


Move = enum.Enum("Move", "PUNCH KICK BLOCK")


@pytest.mark.parametrize(
    "labels", [["up", "down", "across"], [7, -2, 3], [True, False], list(Move), [(1, 2), (0, 5)]]
)
@pytest.mark.parametrize("kind", [OnlineSVC, OnlineKNN, AdaptiveSVC])
def test_labels_come_back_as_they_were_given(kind, labels):
    X, y = blobs(k=len(labels), s=12)
    given = [labels[i] for i in y]
    model = learned(kind(), X, given)
    answers = [model.predict_one(x) for x in X]
    assert answers == given == model.predict(X).tolist()
    assert type(answers[0]) is type(given[0])
    scores = model.decision_function(X)
    places = scores.argmax(axis=1) if len(labels) > 2 else (scores > 0).astype(int)
    assert model.classes_[places].tolist() == given


def test_declared_classes_have_a_column_before_their_first_sample():
    X, y = blobs(s=12)
    model = OnlineSVC().partial_fit(X, np.array(["c", "b"])[y], classes=["a", "b", "c"])
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert_array_equal(model.decision_function(X).argmax(axis=1), 2 - y)


def test_a_learner_with_no_sample_says_so():
    model = OnlineSVC(max_age=5)
    assert (model.predict_one([1]), OnlineSVR().predict_one([1])) == (None, 0)
    model.advance(100)
    model.learn_one([1], "stale", t=10)
    assert model.predict_one([1]) is None
    with pytest.raises(ValueError, match="holds no sample"):
        model.predict([[1]])


@pytest.mark.parametrize(
    "form",
    [
        lambda t: t,
        pd.Series,
        lambda t: t.astype(datetime.datetime),
        lambda t: pd.Series(t).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
    ],
)
def test_calendar_dates_count_in_seconds(form):
    X, y = blobs()
    dates = np.datetime64("1970-01-02T00:00") + np.arange(60) * np.timedelta64(1, "h")
    model = OnlineSVC(max_age=datetime.timedelta(days=1)).fit(X, y, t=form(dates))
    assert_array_equal(model.samples_.dates, 86400 + 3600 * np.arange(35, 60))
    model.learn_one(X[0], 0, t=list(form(dates))[40])
    assert model.samples_.dates.tolist().count(86400 + 3600 * 40) == 2


def test_steps_reach_the_optimum_that_updates_left():
    X, y = blobs(200, s=1)
    lazy, eager = (OnlineSVC(update_work=w, scale=False, gamma=1, tol=1e-9) for w in (0, None))
    assert lazy.fit(X, y).backlog_ > 0
    assert lazy.step(1000)
    assert lazy.kkt_gap_ > 0.1
    assert not lazy.step()
    assert_allclose(lazy.decision_function(X), eager.fit(X, y).decision_function(X), atol=1e-6)


@pytest.mark.parametrize("delay", [0, 7])
@pytest.mark.parametrize("kind", [OnlineSVC, AdaptiveSVC])
def test_prequential_is_the_plain_loop(kind, delay):
    X, y = blobs(200, k=3)
    y = np.array(["c", "a", "b"])[y]
    model, answers = kind(), []
    for i, x in enumerate(X):
        answers.append(model.predict_one(x))
        if i >= delay:
            model.learn_one(X[i - delay], y[i - delay])
    result = margent.prequential(model := kind(), X, y, delay=delay)
    assert result.predictions.tolist() == answers
    assert result.accuracy == np.mean(y == np.array(answers))
    assert result.no_change_accuracy == np.sum(y[delay + 1 :] == y[: -delay - 1]) / 200
    assert 0 < result.p50_us <= result.p99_us <= result.max_us
    assert (model.n_samples_seen_, result.rmse) == (200, None)


def test_prequential_scores_a_regression_by_its_errors():
    X, _ = blobs()
    result = margent.prequential(OnlineSVR(), X, X[:, 0])
    errors = result.predictions.filled(0) - X[:, 0]
    assert_allclose([result.rmse, result.mae], [np.sqrt(np.mean(errors**2)), np.abs(errors).mean()])
    assert result.accuracy is None


def test_a_frame_is_matched_to_the_keys_of_dicts_by_name():
    X, y = blobs(d=3)
    model = margent.OnlineSVC()
    for row, label in zip(X, y, strict=True):
        model.learn_one({key: row[key] for key in (2, 1, 0)}, label)
    expected = [model.predict_one(dict(enumerate(row))) for row in X]
    assert model.predict(pd.DataFrame(X)).tolist() == expected


@pytest.mark.parametrize("missing", [pd.NA, pd.NaT])
def test_a_missing_value_of_pandas_is_no_class(missing):
    with pytest.raises(ValueError, match="label"):
        margent.OnlineSVC().learn_one([1], missing)


def test_a_length_of_time_needs_dates():
    model = margent.OnlineKNN(max_age=pd.Timedelta(days=1))
    with pytest.raises(ValueError, match="need dates"):
        model.learn_one([1], 0)
    with pytest.raises(ValueError, match="need dates"):
        model.fit([[1]], [0])
    model.fit([[1], [2], [3]], [0, 1, 0], t=["2024-01-01", "2024-01-02", "2024-01-02 00:01"])
    assert model.samples_.ids.tolist() == [1, 2]
