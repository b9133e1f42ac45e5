"""What each command computes and prints."""

import csv
import io
import json
import os
import pty
import re
import signal
import subprocess
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import margent
from samples import blobs, data_for, svm_text, wave


def table(result):
    header, *rows = csv.reader(io.StringIO(result.stdout.decode()))
    return header, np.array(rows, dtype=float)


def write(name, X, y, **options):
    Path(name).write_bytes(svm_text(X, y, **options))


@pytest.mark.parametrize(
    ("flags", "name", "parameters"),
    [
        (
            "--C 3 --gamma auto --class-weight 1=2",
            "SVC",
            {"C": 3, "gamma": "auto", "class_weight": {1: 2}},
        ),
        ("--model nu-svc --nu 0.6 --kernel linear", "NuSVC", {"nu": 0.6, "kernel": "linear"}),
        (
            "--model svr --epsilon 0.3 --gamma 0.2 --no-shrinking",
            "SVR",
            {"epsilon": 0.3, "gamma": 0.2},
        ),
        (
            "--model nu-svr --kernel poly --degree 2 --coef0 1",
            "NuSVR",
            {"kernel": "poly", "degree": 2, "coef0": 1},
        ),
        ("--model one-class --nu 0.2", "OneClassSVM", {"nu": 0.2}),
    ],
)
def test_each_model_predicts_as_scikit_learn_does(run, flags, name, parameters):
    X, y = data_for(name, 200)
    write("train", X[:120], y[:120])
    write("test", X[120:], y[120:])
    run(f"train train -o m --scale none {flags}")
    header, rows = table(run("predict m test"))
    peer = getattr(sklearn.svm, name)(tol=1e-8, **parameters).fit(X[:120], y[:120])
    assert header == ["prediction"]
    assert_allclose(rows[:, 0], peer.predict(X[120:]), atol=1e-4)
    report = json.loads(run("evaluate m test --json").stdout)
    assert report["rows"] == 80
    if name == "OneClassSVM":
        assert report["outliers"] == (rows == -1).sum()
    else:
        score = report["r2" if "SVR" in name else "accuracy"]
        assert score == pytest.approx(peer.score(X[120:], y[120:]), abs=1e-4)


@pytest.mark.parametrize(
    ("flag", "scaler"), [("", StandardScaler), ("--scale minmax", MinMaxScaler)]
)
def test_scaling_is_stored_and_python_applies_it_too(run, flag, scaler):
    X, y = load_wine(return_X_y=True)
    write("train", X[::2], y[::2])
    write("test", X[1::2], y[1::2])
    run(f"train train -o m {flag}")
    peer = make_pipeline(scaler(), sklearn.svm.SVC(tol=1e-8, decision_function_shape="ovo"))
    expected = -peer.fit(X[::2], y[::2]).decision_function(X[1::2])
    header, rows = table(run("predict m test --decision-values"))
    assert header[1:] == ["decision_1_over_0", "decision_2_over_0", "decision_2_over_1"]
    assert_allclose(rows[:, 1:], expected, atol=1e-5)
    assert_array_equal(margent.load("m").predict(X[1::2]), rows[:, 0])


def test_features_of_like_scale_are_left_alone(run):
    write("train", *blobs())
    result = run("train train -o m --json")
    assert json.loads(result.stdout)["steps"] == []
    assert result.stderr == ""


def test_regression_defaults_follow_the_unit_of_the_target(run):
    X, y = wave(200)
    write("train", X, y * 1e5)
    assert "targets vary" in run("train train -o m --model svr").stderr
    assert json.loads(run("evaluate m train --json").stdout)["r2"] > 0.8


def test_inspect_describes_the_textbook_model(run):
    run("train - -o m --kernel linear --C inf", input=b"1 1:3 2:3\n1 1:4 2:3\n-1 1:1 2:1\n")
    report = json.loads(run("inspect m --json").stdout)
    assert (report["C"], report["classes"], report["support_vectors"]) == ("inf", [-1, 1], 2)
    assert [*report["bias"], report["objective"], report["gap"]] == pytest.approx([-2, -0.25, 0])
    assert b"converged" in run("inspect m").stdout


def test_weights_probabilities_and_threads_give_pythons_bits(run):
    X, y = blobs(1200, k=3)
    weights = np.arange(1200) % 4
    write("train", X, y)
    np.savetxt("weights", weights)
    flags = "--scale none --weights weights --probability --seed 4"
    for threads in (1, 8):
        run(f"train train -o m{threads} {flags} --threads {threads}")
    assert Path("m1").read_bytes() == Path("m8").read_bytes()
    header, rows = table(run("predict m1 train --probability"))
    assert header == ["prediction", "probability_0", "probability_1", "probability_2"]
    expected = margent.SVC(probability=True, random_state=4).fit(X, y, weights).predict_proba(X)
    assert_array_equal(rows[:, 1:], expected)


def test_a_warm_start_has_little_left_to_do(run):
    write("train", *blobs(1500))
    cold = json.loads(run("train train -o m --json").stdout)
    warm = json.loads(run("train train -o m --json --warm-start m").stdout)
    assert warm["iterations"] < cold["iterations"] / 10


def test_a_precomputed_kernel_in_libsvms_layout(run):
    X, y = blobs()
    write("gram", np.c_[np.arange(1, 61), X @ X.T], y, first_index=0)
    run("train gram -o m --kernel precomputed")
    expected = margent.SVC(kernel="linear").fit(X, y).decision_function(X)
    assert_allclose(table(run("predict m gram --decision-values"))[1][:, 1], expected, atol=1e-9)

    assert "shape (1, 60), got (1, 2)" in run("predict m -", 1, input=b"0:1 1:3 2:4").stderr


def test_absent_features_are_zero_and_extra_ones_count(run):
    X, y = blobs(d=3)
    write("train", X, y)
    run("train train -o m --scale none --gamma 0.5")
    peer = margent.SVC(gamma=0.5).fit(np.c_[X, np.zeros(60)], y)
    for text, row in [
        (b"1:1", [1, 0, 0, 0]),
        (b"2:1 9000:2", [0, 1, 0, 2]),
        (b"0:2", [0, 0, 0, 2]),
    ]:
        rows = table(run("predict m - --decision-values", input=text))[1]
        assert rows[0, 1] == pytest.approx(peer.decision_function([row])[0], abs=1e-9)


def test_the_first_index_of_training_holds_in_prediction(run):
    X, y = blobs()
    write("train", X, y, first_index=0)
    run("train train -o m")
    rows = table(run("predict m - --decision-values", input=b"1:2"))[1]
    assert rows[0, 1] == pytest.approx(margent.load("m").decision_function([[0, 2]])[0])


def test_class_names_stay_text_in_a_spreadsheet(run):
    names = np.array(["=1+1", 'a,"b"', "-5"])
    margent.SVC().fit([[0], [5], [9]], names).save("m")
    run("predict m - -o out.csv", input=b"1:0\n1:5\n1:9\n")
    assert Path("out.csv").read_text() == 'prediction\n\'=1+1\n"a,""b"""\n-5\n'
    assert json.loads(run("predict m - --json", input=b"1:0").stdout)["predictions"] == ["=1+1"]


def test_a_model_can_go_through_a_pipe(run):
    write("train", *blobs(s=9))
    model = run("train train -o -").stdout
    assert json.loads(run("evaluate - train --json", input=model).stdout)["accuracy"] == 1


def test_a_fit_that_stops_short_says_so(run):
    write("train", *blobs())
    result = run("train train -o m --max-iter 3 --json --quiet")
    assert "warning: the fit stopped short of tol" in result.stderr
    assert json.loads(result.stdout)["stop_reason"] == "iteration_limit"


@pytest.mark.parametrize("command", ["", "train", "predict", "evaluate", "inspect"])
def test_help_shows_examples(run, command):
    assert re.search(f"Examples:\n *margent {command}", run(f"{command} --help").stdout.decode())


def test_the_version_is_the_packages(run):
    assert run("--version").stdout.decode() == f"margent {version('margent')}\n"


def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_old_model(run, program):
    write("train", *blobs(60_000, s=0.1, d=4))
    Path("m").write_text("old")
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [program, "train", "train", "-o", "m", "--C", "1e4"], stderr=terminal
    ) as job:
        os.close(terminal)
        shown = b""
        while b"gap" not in shown:
            shown += os.read(screen, 1000)
        job.send_signal(signal.SIGINT)
        assert job.wait() == 130
    os.close(screen)
    assert sorted(os.listdir()) == ["m", "train"]
    assert Path("m").read_text() == "old"
