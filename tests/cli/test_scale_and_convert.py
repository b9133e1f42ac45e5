"""svm-scale against LIBSVM's, and models on their way between the formats."""

import json
from pathlib import Path

import numpy as np
import pytest
from peers import (
    assert_same_predictions,
    needs_debian_tools,
    ours,
    split,
    table,
    theirs,
    write_split,
)

import margent
from samples import blobs, svm_text

pytestmark = needs_debian_tools


def own_predictions(run, model, flags=""):
    lines = ours(run, f"predict {model} test {flags}").splitlines()
    return np.loadtxt(lines, delimiter=",", skiprows=1, ndmin=2)


@pytest.mark.parametrize("flags", ["", "-l 0", "-l -3 -u 0.5", "-y 0 1", "-l 0 -y -5 5"])
def test_scaling_gives_libsvms_bytes(run, flags):
    X, y, X_test, y_test = split("targets")
    X[:, 1], X[:, 2] = 7, np.abs(X[:, 2])
    Path("train").write_bytes(svm_text(X, y))
    Path("test").write_bytes(svm_text(np.c_[X_test, y_test], y_test))
    scaled = ours(run, f"svm-scale {flags} -s ours train")
    assert scaled == theirs(f"svm-scale {flags} -s theirs train")
    for ranges in ("ours", "theirs"):
        restored = run(f"svm-scale -r {ranges} test")
        assert restored.stdout.decode() == theirs("svm-scale -r theirs test")
        assert restored.stdout.decode() == theirs(f"svm-scale -r {ranges} test")
        assert "no range for index 2 or 1 more" in restored.stderr


def test_a_large_file_keeps_its_order_through_a_pipe(run):
    X, y = blobs(20_000, d=5)
    Path("data").write_bytes(svm_text(X, y))
    assert run("svm-scale -", input=svm_text(X, y)).stdout.decode() == theirs("svm-scale data")


def test_ranges_may_be_typed_by_hand(run):
    Path("range").write_text("x\n0 1\n\n2 0 10  # height\n1\t0 4")
    assert run("svm-scale -r range -", input=b"1 1:1 2:5\n").stdout == b"1 1:0.25 2:0.5 \n"


def test_index_zero_is_a_feature_like_any_other(run):
    Path("data").write_text("1 0:4 1:2\n2 1:6\n")
    assert ours(run, "svm-scale -s range data") == "1 0:1 1:-1 \n2 0:-1 1:1 \n"
    assert run("svm-scale -r range -", input=b"1 1:4\n").stdout == b"1 0:-1 \n"


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        ("", "ends before the line 'x'"),
        ("1 1:0.5\n", "has the line 'x' here"),
        ("x\n1 -1\n", "line 2: the limits must rise"),
        ("x\n-1 1\n1 0\n", "line 3: the range is missing"),
        ("x\n-1 1\n1 0 1,5\n", "use a decimal point"),
        ("x\n-1 1\n1 0 1\n1 0 2\n", "line 4: feature index 1 is repeated"),
        ("y\n0 1\n3 3\nx\n-1 1\n", "data, line 1: the label 1 cannot be scaled"),
    ],
)
def test_a_bad_range_file_is_named_and_nothing_is_written(run, ranges, cause):
    Path("data").write_text("1 1:1\n2 1:2\n")
    Path("range").write_text(ranges)
    result = run("svm-scale -r range data", status=1)
    assert cause in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("tool", "flags", "kind", "b"),
    [
        ("svm", "-b 1", 5, 1),
        ("svm", "-s 1 -t 1 -b 1", 2, 1),
        ("svm", "-s 2", 2, 0),
        ("svm", "-s 3 -b 1", "targets", 0),
        ("svm", "-t 4", 5, 0),
        ("liblinear", "-s 7 -B 2", 5, 1),
        ("liblinear", "-s 6", 2, 1),
        ("liblinear", "-s 4", 2, 0),
        ("liblinear", "-s 1", 5, 0),
        ("liblinear", "-s 13 -B 1", "targets", 0),
    ],
)
def test_their_models_come_and_go_unchanged(run, tool, flags, kind, b):
    write_split(kind, precomputed="-t 4" in flags)
    theirs(f"{tool}-train {flags} train theirs")
    run("convert theirs -o own" + (" --features 150" if "-t 4" in flags else ""))
    theirs(f"{tool}-predict test theirs labels")
    np.testing.assert_allclose(own_predictions(run, "own"), table("labels"), atol=1e-9)
    lines = theirs(f"{tool}-predict -b {b} test theirs a")
    if b:
        order = np.argsort([int(x) for x in Path("a").read_text().split("\n")[0].split()[1:]])
        chances = own_predictions(run, "own", "--probability")[:, 1:]
        np.testing.assert_allclose(chances, table("a")[:, 1:][:, order], atol=1e-6)
    report = json.loads(run("inspect own --json").stdout)
    assert "imported_from" in report
    assert "gap" not in report

    run("convert own -o back")
    assert Path("back").read_text().split()[:2] == Path("theirs").read_text().split()[:2]
    assert theirs(f"{tool}-predict -b {b} test back b") == lines
    assert_same_predictions("a", "b")


@pytest.mark.parametrize(
    ("flags", "kind"),
    [
        ("linear-svc", 5),
        ("linear-svc --no-intercept", 2),
        ("linear-svc --loss crammer-singer", 2),
        ("linear-svc --class-weight 4=0", 5),
        ("logistic", 5),
        ("logistic --penalty l1", 2),
        ("perceptron", 5),
        ("single-layer", 2),
        ("svc --kernel linear", 2),
        ("lasso --alpha 0.01", "targets"),
        ("svr --kernel linear", "targets"),
    ],
)
def test_liblinear_predicts_as_our_linear_models_do(run, flags, kind):
    write_split(kind)
    run(f"train train -o own --scale standard --model {flags}")
    warnings = run("convert own -o theirs --to liblinear").stderr
    assert ("probabilities" in warnings) == (flags in ("logistic", "single-layer"))
    theirs("liblinear-predict test theirs out")
    np.testing.assert_allclose(own_predictions(run, "own"), table("out"), atol=1e-9)


@pytest.mark.parametrize("flags", ["svc", "svc --class-weight 4=0", "nu-svr", "one-class"])
def test_our_scaling_leaves_as_a_range_file(run, flags):
    write_split(5)
    run(f"train train -o own --scale standard --model {flags}")
    assert "--range FILE" in run("convert own -o theirs", status=2).stderr
    assert "must differ" in run("convert own -o theirs --range ./theirs", status=2).stderr
    run("convert own -o theirs --range range")
    Path("scaled").write_text(theirs("svm-scale -r range test"))
    theirs("svm-predict scaled theirs out")
    np.testing.assert_allclose(own_predictions(run, "own"), table("out"), atol=1e-4)


@pytest.mark.parametrize("tool", ["svm", "liblinear"])
def test_their_range_file_becomes_a_step(run, tool):
    X, y, X_test, y_test = split("targets")
    X[:, [1, 3]] = 3  # They have no range, and so are dropped from the test data.
    Path("train").write_bytes(svm_text(100 * X, y))
    Path("test").write_bytes(svm_text(100 * X_test, y_test))
    Path("scaled").write_text(theirs("svm-scale -s range train"))
    theirs(f"{tool}-train -s {3 if tool == 'svm' else 11} scaled theirs")
    Path("scaled").write_text(theirs("svm-scale -r range test"))
    theirs(f"{tool}-predict scaled theirs out")
    run("convert theirs --range range -o own")
    np.testing.assert_allclose(own_predictions(run, "own"), table("out"), atol=1e-4)


@pytest.mark.parametrize(
    ("tool", "flags", "kind"),
    [("svm", "-b 1", 5), ("svm", "-s 4", "targets"), ("liblinear", "-s 0 -B 1", 5)],
)
def test_python_and_scikit_learn_take_their_models(run, tool, flags, kind):
    *_, X_test, _ = write_split(kind)
    theirs(f"{tool}-train {flags} train theirs")
    run("convert theirs -o own")
    model = margent.load("own")
    np.testing.assert_allclose(model.predict(X_test), own_predictions(run, "own")[:, 0])
    method = "predict" if kind == "targets" else "predict_proba"
    exported = getattr(model.to_sklearn(), method)(X_test)
    np.testing.assert_allclose(exported, getattr(model, method)(X_test), atol=5e-3)


@pytest.mark.parametrize(
    ("flags", "to", "cause"),
    [
        ("svc", "liblinear", "cannot hold a kernel"),
        ("linear-svc", "libsvm", "cannot hold a linear model"),
        ("linear-svc --polynomial 2", "liblinear", "not linear in its input"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(run, flags, to, cause):
    write_split(2)
    run(f"train train -o own --model {flags}")
    assert cause in run(f"convert own -o theirs --to {to}", status=2).stderr
    assert not Path("theirs").exists()
