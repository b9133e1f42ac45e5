"""liblinear-train and liblinear-predict, against LIBLINEAR."""

from pathlib import Path

import numpy as np
import pytest
from liblinear import liblinearutil
from peers import (
    assert_same_predictions,
    figures,
    needs_debian_tools,
    ours,
    split,
    table,
    theirs,
    write_split,
)

from samples import svm_text

pytestmark = needs_debian_tools

PROBLEMS = [(solver, k) for solver in range(8) for k in (2, 5)]
PROBLEMS += [(solver, "targets") for solver in (11, 12, 13)]


def model_file(path):
    header, weights = Path(path).read_text().split("\nw\n")
    return header, np.loadtxt(weights.splitlines(), ndmin=2)


@pytest.mark.parametrize("bias", [-1, 0, 2.5])
@pytest.mark.parametrize(("solver", "kind"), PROBLEMS)
def test_each_reads_the_others_models(run, solver, kind, bias):
    write_split(kind)
    run(f"liblinear-train -q -s {solver} -B {bias} train ours")
    theirs(f"liblinear-train -q -s {solver} -B {bias} train theirs")
    assert model_file("ours")[0] == model_file("theirs")[0]
    for model in ("ours", "theirs"):
        for b in (0, 1) if solver in (0, 6, 7) else (0,):
            lines = ours(run, f"liblinear-predict -b {b} test {model} a")
            assert lines == theirs(f"liblinear-predict -b {b} test {model} b")
            assert_same_predictions("a", "b")


@pytest.mark.parametrize(("solver", "kind"), PROBLEMS)
def test_the_optimum_and_the_result_lines_are_liblinears(run, solver, kind):
    write_split(kind)
    own = {2: "-w-1 2", 5: "-w7 2 -w4 0.5", "targets": "-p 0.2"}[kind]
    command = f"liblinear-train -s {solver} -c 0.3 -B 1 {own} -e 1e-7 train"
    lines, expected = ours(run, command + " ours"), theirs(command + " theirs")
    np.testing.assert_allclose(model_file("ours")[1], model_file("theirs")[1], atol=2e-3)
    if solver not in (0, 2, 11):  # Those print their steps instead.
        assert figures("value", lines) == pytest.approx(figures("value", expected), rel=1e-4)
        assert figures("#features", lines) == figures("#features", expected)
    if solver != 4 and (solver, kind) != (3, 5):  # There w is 0, and any row may support it.
        assert figures("nSV", lines) == pytest.approx(figures("nSV", expected), abs=1)


@pytest.mark.parametrize("solver", [0, 2, 5, 6, 11])
def test_a_free_bias_is_the_newest_liblinears(run, solver):
    X, y, *_ = write_split("targets" if solver == 11 else 5)
    flags = f"-q -s {solver} -B 1 -R -e 1e-8"
    liblinearutil.save_model("theirs", liblinearutil.train(y, X, flags))
    run(f"liblinear-train {flags} train ours")
    assert model_file("ours")[0] == model_file("theirs")[0]
    np.testing.assert_allclose(model_file("ours")[1], model_file("theirs")[1], atol=1e-3)


@pytest.mark.parametrize("rows", [150, 3000])
def test_one_class_goes_both_ways_with_the_newest_liblinear(run, rows):
    X, y, X_test, y_test = split(2, rows)
    X, X_test = X + 1, X_test + 1
    Path("train").write_bytes(svm_text(X, y))
    Path("test").write_bytes(svm_text(X_test, y_test))
    flags = "-q -s 21 -n 0.3 -e 1e-7"
    liblinearutil.save_model("theirs", liblinearutil.train(y, X, flags))
    run(f"liblinear-train {flags} train ours")
    np.testing.assert_allclose(model_file("ours")[1], model_file("theirs")[1], rtol=1e-5)
    rhos = []
    for name in ("ours", "theirs"):
        model = liblinearutil.load_model(name)
        run(f"liblinear-predict test {name} out")
        assert table("out")[:, 0].tolist() == liblinearutil.predict(y_test, X_test, model, "-q")[0]
        rhos.append(model.get_decfun_rho())
    assert rhos[0] == pytest.approx(rhos[1], rel=1e-5)


@pytest.mark.parametrize(("flags", "kind"), [("-s 0", 2), ("-s 2 -B 1", 5), ("-s 11", "targets")])
def test_cross_validation_deals_the_same_folds(run, flags, kind):
    write_split(kind)
    command = f"liblinear-train -q -v 4 -e 1e-9 {flags} train"
    assert ours(run, command) == theirs(command)


@pytest.mark.parametrize(
    ("flags", "kind"), [("", 2), ("-s 0 -B 1 -c 0.1", 5), ("-s 11", "targets")]
)
def test_the_search_walks_liblinears_grid(run, flags, kind):
    write_split(kind)
    command = f"liblinear-train -C -e 1e-9 {flags} train"
    lines, expected = ours(run, command).splitlines(), theirs(command).splitlines()
    assert lines[:8] == [line for line in expected if line.startswith("log2c")][:8]
    score = "MSE" if kind == "targets" else "accuracy"
    assert figures(score, lines[-1]) == pytest.approx(figures(score, expected[-1]), rel=1e-4)
    setting = "p" if kind == "targets" else "C"  # Any large C gives that regression.
    assert figures(setting, lines[-1]) == figures(setting, expected[-1])


def test_index_zero_is_kept_where_liblinear_does_not_look(run):
    X, y, X_test, y_test = split(5)
    for first in (0, 1):
        Path("train").write_bytes(svm_text(X, y, first))
        Path("test").write_bytes(svm_text(X_test, y_test, first))
        run(f"liblinear-train -s 0 -B 1 train from_{first}")
        run(f"liblinear-predict -b 1 test from_{first} out_{first}")
    assert_same_predictions("out_0", "out_1")
    run("liblinear-predict -b 1 test from_0 a")
    theirs("liblinear-predict -b 1 test from_0 b")
    assert_same_predictions("a", "b")


@pytest.mark.parametrize("solver", [1, 3, 5])
def test_wide_data_at_a_large_c_stops_no_sooner_than_liblinear(run, solver):
    random = np.random.RandomState(0)
    X = (random.rand(300, 3000) < 5 / np.arange(10, 3010)) * random.randint(1, 9, (300, 3000))
    X, y = np.r_[X, X[:20]], random.choice([-1, 1], 320)  # Some twins disagree.
    X[0, -1] = 1
    Path("train").write_bytes(svm_text(X, y))
    run(f"liblinear-train -s {solver} -c 1000 train ours")
    liblinearutil.save_model("theirs", liblinearutil.train(y, X, f"-q -s {solver} -c 1000"))

    def objective(path):
        w = model_file(path)[1][:, 0]
        losses = np.maximum(1 - y * (X @ w), 0) ** (1 if solver == 3 else 2)
        return 1000 * losses.sum() + (abs(w).sum() if solver == 5 else w @ w / 2)

    assert objective("ours") <= 1.05 * objective("theirs")


def test_unused_features_have_their_lines(run):
    Path("train").write_text("1 3:1 90000:1\n2 50000:1\n3 3:-1\n")
    run("liblinear-train -B 1 train model")
    assert theirs("liblinear-predict train model out") == "Accuracy = 100% (3/3)\n"
    assert np.flatnonzero(model_file("model")[1].any(axis=1)).tolist() == [2, 49999, 89999, 90000]


def test_one_class_alone_gives_a_constant_model(run):
    Path("train").write_text("4 1:1\n4 2:2\n")
    assert "always predicts 4" in run("liblinear-train -B 1 train ours").stderr
    theirs("liblinear-train train theirs")
    assert theirs("liblinear-predict train ours out") == "Accuracy = 100% (2/2)\n"
    assert ours(run, "liblinear-predict train theirs out") == "Accuracy = 100% (2/2)\n"


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("liblinear-train -s 8 train", 2, "the solver must be 0 to 7, 11, 12, 13 or 21"),
        ("liblinear-train -s 1 -B 1 -R train", 2, "solver 0, 2, 5, 6 or 11"),
        ("liblinear-train -s 0 -R train", 2, "needs the bias feature 1"),
        ("liblinear-train -s 21 -B 1 train", 2, "one-class takes no bias"),
        ("liblinear-train -s 3 -C train", 2, "0, 2 or 11"),
        ("liblinear-train -e 0 train", 2, "tolerance must be positive"),
        ("liblinear-predict -b 1 test linear out", 2, "only logistic regression"),
        ("liblinear-predict test cut out", 1, "cut: line 9: the file ends before its last weight"),
        ("liblinear-predict test kernel out", 1, "LIBSVM model; use margent svm-predict"),
        ("svm-predict test linear out", 1, "LIBLINEAR model; use margent liblinear-predict"),
        ("svm-predict -b 1 test kernel out", 2, "train it with -b 1"),
        ("svm-predict test own out", 1, "margent model; use margent predict"),
        ("predict kernel test", 1, "margent convert"),
    ],
)
def test_mistakes_are_named(run, command, status, cause):
    write_split(2)
    run("liblinear-train train linear")
    run("svm-train train kernel")
    run("convert kernel -o own")
    Path("cut").write_text("".join(Path("linear").read_text().splitlines(True)[:-1]))
    assert cause in run(command, status=status).stderr
