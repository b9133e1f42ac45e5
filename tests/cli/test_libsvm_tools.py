"""svm-train and svm-predict, against LIBSVM."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from libsvm import svmutil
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

KERNELS = ["-t 0", "-t 1 -d 2 -r 1", "-t 2", "-t 3 -g 0.1 -r -0.5", "-t 4"]
PROBLEMS = [(0, 2), (0, 5), (1, 2), (1, 5), (2, 2), (3, "targets"), (4, "targets")]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("svm_type", "kind"), PROBLEMS)
def test_each_reads_the_others_models(run, svm_type, kind, kernel):
    write_split(kind, precomputed=kernel == "-t 4")
    chance = int(svm_type != 2)  # Debian's has no probabilities for one-class.
    flags = f"-q -s {svm_type} {kernel} -b {chance}" + (" -n 0.8" if svm_type == 1 else "")
    run(f"svm-train {flags} train ours")
    theirs(f"svm-train {flags} train theirs")
    for model in ("ours", "theirs"):
        for b in range(chance + 1):
            lines = ours(run, f"svm-predict -b {b} test {model} a")
            assert lines == theirs(f"svm-predict -b {b} test {model} b")
            assert_same_predictions("a", "b")


@pytest.mark.parametrize(("svm_type", "kind"), PROBLEMS)
def test_the_result_lines_are_libsvms(run, svm_type, kind):
    write_split(kind)
    command = f"svm-train -s {svm_type} -e 1e-7 train"
    lines = ours(run, command)
    header = Path("train.model").read_text().split("SV\n")[0]
    expected = theirs(command)
    for name in ("nu", "C", "epsilon", "obj", "rho", "nSV", "nBSV"):
        assert figures(name, lines) == pytest.approx(figures(name, expected), rel=1e-4, abs=1e-4)
    their_header = Path("train.model").read_text().split("SV\n")[0]
    for line, their_line in zip(header.splitlines(), their_header.splitlines(), strict=True):
        assert line == their_line or line.startswith("rho ")


@pytest.mark.parametrize(
    ("flags", "kind"),
    [
        ("-v 5", 2),
        ("-v 3 -c 10 -w7 3 -w-2 0.5", 5),
        ("-v 4 -s 1 -n 0.8 -t 4", 5),
        ("-v 5 -s 3", "targets"),
        ("-v 500", 2),
    ],
)
def test_cross_validation_deals_the_same_folds(run, flags, kind):
    write_split(kind, precomputed="-t 4" in flags)
    lines = ours(run, f"svm-train -q -e 1e-7 {flags} train")
    assert not Path("train.model").exists()
    expected = theirs(f"svm-train -q -e 1e-7 {flags} train")
    for name in ("Accuracy", "error", "coefficient"):
        assert figures(name, lines) == pytest.approx(figures(name, expected), rel=1e-5)
    assert lines.startswith("Cross Validation")


def test_a_regressions_noise_is_libsvms(run):
    write_split("targets")
    command = "svm-train -s 3 -b 1 -e 1e-7 train"
    (sigma,) = figures("sigma", ours(run, command))
    assert [sigma] == pytest.approx(figures("sigma", theirs(command)), rel=1e-4)


def test_one_class_probabilities_go_both_ways_with_the_newest_libsvm(run):
    X, y, X_test, y_test = write_split(2)
    svmutil.svm_save_model("theirs", svmutil.svm_train(y, X, "-q -s 2 -b 1 -e 1e-7"))
    run("svm-train -s 2 -b 1 -e 1e-7 train ours")
    marks = []
    for name in ("ours", "theirs"):
        model = svmutil.svm_load_model(name)
        labels, _, chances = svmutil.svm_predict(y_test, X_test, model, "-q -b 1")
        run(f"svm-predict -b 1 test {name} out")
        assert Path("out").read_text().startswith("label normal outlier\n")
        np.testing.assert_allclose(table("out"), np.c_[labels, chances], atol=1e-9)
        marks.append(model.prob_density_marks[:10])
    # They differ by the rows on the boundary, which are all inliers here.
    np.testing.assert_allclose(*marks, atol=0.05 * np.ptp(marks))


def test_tied_votes_go_as_in_libsvm(run):
    Path("model").write_text(
        "svm_type c_svc\nkernel_type linear\nnr_class 3\ntotal_sv 3\nrho 0 0 0\nlabel 9 2 5\n"
        "nr_sv 1 1 1\nSV\n1 -1 1:1\n0 1 2:1\n0 0 3:1\n"
    )
    Path("test").write_text("".join(f"9 1:{a} 2:{b}\n" for a in (-1, 0, 1) for b in (-1, 0, 1)))
    assert ours(run, "svm-predict test model a") == theirs("svm-predict test model b")
    assert Path("a").read_text() == Path("b").read_text()
    run("convert model -o own")
    assert ours(run, "predict own test").split()[1:] == Path("b").read_text().split()


def test_precomputed_rows_may_be_any_of_the_serial_numbers(run):
    write_split(5, precomputed=True)
    Path("part").write_text("".join(Path("train").read_text().splitlines(True)[::-2]))
    run("svm-train -t 4 -e 1e-7 part ours")
    theirs("svm-train -t 4 -e 1e-7 part theirs")
    theirs("svm-predict test ours a")
    run("svm-predict test theirs b")
    assert_same_predictions("a", "b")
    Path("short").write_text("7 0:1 1:0.5\n")
    assert "the lines end at 1" in run("svm-predict short ours a", status=1).stderr


def test_one_class_alone_gives_a_constant_model(run):
    Path("train").write_text("4 1:1\n4 1:2\n")
    assert "always predicts 4" in run("svm-train train ours").stderr
    theirs("svm-train train theirs")
    assert Path("ours").read_text() == Path("theirs").read_text()
    assert ours(run, "svm-predict train theirs out").startswith("Accuracy = 100% (2/2)")


@pytest.mark.parametrize("flags", ["-w7 0", "-s 2 -n 1"])
def test_libsvms_infinite_offsets_are_read(run, flags):
    write_split(5)
    theirs(f"svm-train {flags} train model")
    assert "inf" in Path("model").read_text()
    assert ours(run, "svm-predict test model a") == theirs("svm-predict test model b")
    assert_same_predictions("a", "b")


def test_a_fold_may_lack_a_class(run):
    Path("train").write_text("1 1:1\n1 1:2\n1 1:1.5\n1 1:3\n2 1:9\n")
    assert ours(run, "svm-train -q -v 5 -w2 3 train") == "Cross Validation Accuracy = 80%\n"


def test_index_zero_and_wider_test_data_count_as_on_paper(run):
    X, y, X_test, y_test = split(2)
    for first in (0, 1):
        Path("train").write_bytes(svm_text(X[:, :3], y, first_index=first))
        Path("test").write_bytes(svm_text(X_test, y_test, first_index=0))
        run("svm-train -s 3 train model")
        run("svm-predict test model a")
        theirs("svm-predict test model b")
        assert_same_predictions("a", "b")


def test_support_vectors_keep_every_digit(run):
    Path("train").write_text("1 1:1700000000.25\n-1 1:1700000001.75\n")
    run("svm-train train model")
    assert ours(run, "svm-predict train model out").startswith("Accuracy = 100%")
    assert "1:1700000000.25 " in Path("model").read_text()


def test_pipes_and_unlabelled_samples(run):
    write_split(2)
    run("svm-train train model")
    piped = run("svm-train - -", input=Path("train").read_bytes())
    assert piped.stdout == Path("model").read_bytes()
    assert "Total nSV" in piped.stderr
    assert run("svm-predict - model -", input=b"1:-2\n1:2\n").stdout == b"-1\n1\n"


def test_a_link_runs_the_tool_of_its_name(run, program):
    write_split(2)
    for link, arguments, expected in [
        ("svm-scale", "train", "-1 1:"),
        ("svm-train", "train m", "Total nSV"),
        ("svm-predict", "test m out", "(classification)"),
        ("liblinear-train", "train m", "Objective value"),
        ("liblinear-predict", "test m out", "Accuracy"),
        ("train", "-s 0 train.svm m", "Objective value"),
        ("predict", "-b 1 test m out", "Accuracy"),
    ]:
        Path("train.svm").write_bytes(Path("train").read_bytes())
        os.makedirs("bin", exist_ok=True)
        os.symlink(program, f"bin/{link}")
        assert expected in theirs(f"bin/{link} {arguments}")
        assert subprocess.run([f"bin/{link}"], capture_output=True).returncode == 2


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("-s 5 train m", 2, "-s must be a whole number from 0 to 4, got 5"),
        ("-c 1,5 train m", 2, "-c needs a number, got '1,5'"),
        ("-c 0 train m", 2, "C must be positive"),
        ("-g -1 train m", 2, "gamma must be positive"),
        ("-c10 train m", 2, "-c stands apart"),
        ("-x 1 train m", 2, "no option '-x'"),
        ("train m -c 10", 2, "must come before the files"),
        ("-v 1 train", 2, "-v must be a whole number from 2"),
        ("-w 2 train m", 2, "the label in -wLABEL"),
        ("-c", 2, "-c needs X"),
        ("train train", 2, "is also an input"),
        ("-w3 2 train m", 1, "class weight is given for 3"),
        ("-t 4 train m", 1, "line 1: with a precomputed kernel"),
        ("fractions m", 1, "line 2: a classifier needs whole-number labels"),
        ("huge m", 1, "whole numbers of 32 bits, got 3000000000"),
        ("absent m", 1, "cannot read absent"),
    ],
)
def test_mistakes_are_named_and_leave_the_old_model(run, arguments, status, cause):
    write_split(2)
    Path("fractions").write_text("1 1:1\n1.5 1:2\n")
    Path("huge").write_text("1 1:1\n3000000000 1:2\n")
    Path("m").write_text("old")
    assert cause in run(f"svm-train {arguments}", status=status).stderr
    assert Path("m").read_text() == "old"


def test_a_flag_without_effect_gets_a_warning(run):
    write_split(2)
    assert "-g has no effect on the linear kernel" in run("svm-train -t 0 -g 2 train").stderr
    assert not run("svm-train -g 2 -m 10 -h 0 train").stderr


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-3], "cut off"),
        (lambda text: text[: text.rindex("\n", 0, -1) + 1], "ends before its last support vector"),
        (lambda text: text + "1 1:1\n", "more support vectors than total_sv"),
        (lambda text: text.replace("rbf", "gauss"), "line 2: kernel_type must be one of"),
        (lambda text: text.replace("rho ", "rho nan "), "rho is NaN"),
        (lambda text: text.replace("gamma 0.25\n", ""), "needs gamma"),
        (lambda text: text.replace("label 1 -1", "label 1 1"), "a label is repeated"),
        (lambda text: "", "the file ends before"),
    ],
)
def test_a_damaged_model_is_an_error(run, damage, cause):
    write_split(2)
    run("svm-train train model")
    Path("model").write_text(damage(Path("model").read_text()))
    assert cause in run("svm-predict test model out", status=1).stderr
    assert not Path("out").exists()


def test_a_model_saved_by_an_editor_reads_the_same(run):
    write_split(5)
    run("svm-train -b 1 train model")
    expected = ours(run, "svm-predict -b 1 test model -")
    text = Path("model").read_text().replace(" \n", "\n").replace("\n", "\r\n") + "\r\n"
    for encoding in ("utf-8-sig", "utf-16"):
        Path("edited").write_bytes(text.encode(encoding))
        assert ours(run, "svm-predict -b 1 test edited -") == expected
