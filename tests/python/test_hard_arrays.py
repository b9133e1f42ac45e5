"""Weights, the forms of arrays, threads and files, for every learner they can touch."""

import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import margent as m
from learners import (
    CLASSIFIERS,
    FORMS,
    KERNEL,
    LEARNERS,
    WEIGHTED,
    each,
    ignore_perceptrons_mistakes,
    task_for,
)
from samples import blobs, outputs

pytestmark = ignore_perceptrons_mistakes

WITH_CLASS_WEIGHTS = [model for model in CLASSIFIERS if "class_weight" in vars(model)]
KERNEL_PLA = m.PLA("dual", kernel="rbf", max_iter=20)


@each([*WEIGHTED, KERNEL_PLA, m.Perceptron(early_stopping=True), m.SVC(probability=True)])
def test_rows_of_no_weight_are_as_if_absent_however_wild(model):
    X, y = task_for(model, 90)
    kept = np.arange(90) % 4 > 0
    wild = np.where(kept[:, None], X, 1e12)
    weighted = clone(model).fit(wild, y, sample_weight=kept)
    absent = clone(model).fit(X[kept], y[kept])
    assert_allclose(outputs(weighted, X), outputs(absent, X), atol=1e-4)
    if type(model) in map(type, KERNEL):
        assert_array_equal(weighted.support_, np.flatnonzero(kept)[absent.support_])


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1])
@each(WEIGHTED)
def test_a_bad_weight_is_an_error_that_names_its_row(model, bad):
    weights = np.where(np.arange(60) == 17, bad, 1)
    with pytest.raises(ValueError, match=r"row 17: .*sample weight"):
        clone(model).fit(*task_for(model), sample_weight=weights)


@pytest.mark.parametrize(
    "bad", [{"bee": np.nan}, {"bee": np.inf}, {"bee": -1}, {"eel": 1}], ids=str
)
@each(WITH_CLASS_WEIGHTS)
def test_a_bad_class_weight_is_an_error_that_names_its_key(model, bad):
    with pytest.raises(ValueError, match=f"class_weight.*'{next(iter(bad))}'"):
        clone(model).set_params(class_weight=bad).fit(*task_for(model))


@each([*LEARNERS, KERNEL_PLA])
def test_every_form_of_an_array_gives_the_same_model_and_is_left_untouched(model):
    X, y = task_for(model)
    X = np.where(np.abs(X) > 0.5, X, 0).astype(np.float32).astype(np.float64)
    weights = {"sample_weight": 1 + np.arange(60) % 2 / 4} if model in WEIGHTED else {}
    expected = outputs(clone(model).fit(X, y, **weights), X)
    strided = {name: w.repeat(2)[::2] for name, w in {"y": y, **weights}.items()}
    for column in strided.values():
        column.flags.writeable = False
    for form in FORMS:
        given = form(X)
        before = pickle.dumps(given)
        assert_allclose(outputs(clone(model).fit(given, **strided), given), expected, atol=1e-4)
        assert pickle.dumps(given) == before


def test_every_form_of_an_array_gives_the_same_products():
    X = blobs(d=3)[0].round()
    expected = m.PolynomialFeatures().fit_transform(X)
    for form in FORMS:
        given = form(X)
        before = pickle.dumps(given)
        assert abs(m.PolynomialFeatures().fit_transform(given) - expected).max() == 0
        assert pickle.dumps(given) == before


@each([*KERNEL, KERNEL_PLA])
def test_a_kernel_matrix_of_the_wrong_shape_or_with_no_symmetry_is_an_error(model):
    X, y = task_for(model)
    model, gram = clone(model).set_params(kernel="precomputed"), X @ X.T
    with pytest.raises(ValueError, match=r"\(60, 60\), got \(60, 59\)"):
        model.fit(gram[:, 1:], y)
    with pytest.raises(ValueError, match=r"symmetric.*\(60, 60\)"):
        model.fit(np.triu(gram), y)
    with pytest.raises(ValueError, match="expecting 60"):
        model.fit(gram, y).predict(gram[:, 1:])


@each(KERNEL)
def test_a_kernel_function_must_give_a_value_for_each_pair(model):
    X, y = task_for(model)
    with pytest.raises(ValueError, match=r"shape \(60, 60\), got \(3, 3\)"):
        clone(model).set_params(kernel=lambda A, B: A.T @ B).fit(X, y)
    fitted = clone(model).set_params(kernel=lambda A, B: B @ B.T).fit(X, y)
    with pytest.raises(ValueError, match=r"shape \(7, 60\), got \(60, 60\)"):
        fitted.predict(X[:7])


@each([*LEARNERS, m.PLA(order="random", max_iter=20), m.LMS(shuffle=True)])
def test_eight_fits_at_once_give_the_same_bits(model):
    X, y = task_for(model, 300, d=8)
    with ThreadPoolExecutor(8) as pool:
        results = set(
            pool.map(
                lambda one: outputs(one.fit(X, y), X).tobytes(), [clone(model) for _ in range(8)]
            )
        )
    assert results == {outputs(clone(model).fit(X, y), X).tobytes()}


@each([*KERNEL, KERNEL_PLA, m.OnlineSVC(window=9000), m.OnlineSVR(window=9000)])
def test_ctrl_c_stops_a_long_fit_which_has_released_the_gil(model):
    X, y = blobs()
    model = clone(model).fit(X, y)
    before, long_task = outputs(model, X), blobs(400_000, s=0.1, d=20)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(*long_task)
    assert_array_equal(outputs(model, X), before)
    assert_array_equal(outputs(model.fit(X, y), X), before)


@each(LEARNERS)
def test_a_wider_or_narrower_table_is_an_error(model):
    X, y = task_for(model)
    fitted = clone(model).fit(X, y)
    for other in (X[:, :2], np.hstack([X, X])):
        with pytest.raises(ValueError, match=f"X has {other.shape[1]} features.* expecting 3"):
            fitted.predict(other)


@each(LEARNERS)
def test_a_file_gives_identical_answers_unless_it_is_damaged(model, tmp_path):
    X, y = task_for(model)
    fitted = clone(model).fit(X, y)
    fitted.save(path := tmp_path / "model")
    assert_array_equal(outputs(m.load(path), X), outputs(fitted, X))
    whole = path.read_bytes()
    for place in np.linspace(0, len(whole) - 1, 9).astype(int):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            path.write_bytes(damaged)
            with pytest.raises(ValueError, match="model: "):
                m.load(path)
