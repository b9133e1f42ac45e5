"""train, predict and the structure commands on tables, against pipelines built in scikit-learn."""

import csv
import io
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from results import report, table_of
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.svm import SVC

EXAMPLES = Path(__file__).parents[2] / "examples"
STUDENTS = pd.read_csv(EXAMPLES / "students.csv")
MARKS = ["maths", "writing", "attendance"]
TRAIN = "train students.csv --target excellent -o model"


@pytest.fixture(autouse=True)
def _students(run):
    STUDENTS.to_csv("students.csv", index=False)


def features(frame):
    """The marks standardised, and the groups one-hot."""
    marks = (frame[MARKS] - STUDENTS[MARKS].mean()) / STUDENTS[MARKS].std(ddof=0)
    return np.column_stack([marks, *(frame["group"] == name for name in "ABC")])


def by_hand(rule, frame):
    """Works out the printed terms of a rule for each row."""
    total = np.zeros(len(frame))
    for sign, weight, rest in re.findall(r"^  ([-+ ]) ([\d.e+-]+)(.*)$", rule, re.MULTILINE):
        value = float(sign.strip() + weight)
        if found := re.match(r" if (\w+) is (\w+)", rest):
            total += value * (frame[found[1]] == found[2])
        elif found := re.match(r" × (\w+) +\(or (.*) if missing\)", rest):
            total += (value * frame[found[1]]).fillna(float(found[2]))
        else:
            assert not rest
            total += value
    return total


def test_one_command_gives_a_rule_that_reproduces_the_predictions(run):
    text = run(f"{TRAIN} --tune").stdout.decode()
    rule = text[text.index("excellent is yes when") :]
    threshold = float(re.search(r"> (.*)", rule)[1])
    found = table_of(run("predict model students.csv --decision-values"))
    assert_allclose(by_hand(rule, STUDENTS) - threshold, found["decision"], atol=1e-3)
    assert list(by_hand(rule, STUDENTS) > threshold) == list(found["prediction"] == "yes")
    assert run("inspect model").stdout.decode().endswith(text[text.index("Scores on") :])


def test_a_regression_rule_keeps_its_digits_far_from_zero(run):
    frame = STUDENTS[["maths", "physics", "group", "writing"]].assign(maths=STUDENTS.maths + 1.7e9)
    frame.to_csv("far.csv", index=False)
    rule = run("train far.csv --target writing --model ridge -o model").stdout.decode()
    predictions = table_of(run("predict model far.csv"))["prediction"]
    assert_allclose(by_hand(rule[rule.rindex("writing is") :], frame), predictions, atol=1e-2)


def test_train_says_what_it_decided_and_the_flags_overrule_it(run):
    frame = STUDENTS.assign(year=2026, excellent=STUDENTS.excellent.mask(STUDENTS.index == 3))
    frame.to_csv("students.csv", index=False)
    text = run(TRAIN).stdout.decode()
    for words in ["excellent has 2 classes", "--use id", "--use year", "no excellent: line 5"]:
        assert words in text
    found = report(run, TRAIN)
    columns = {column["name"]: column for column in found["columns"]}
    assert (found["task"], found["rows"], found["lines_left_out"]) == ("classification", 199, [5])
    assert [name for name in columns if not columns[name]["used"]] == ["id", "excellent", "year"]
    assert columns["physics"]["missing"] == frame.physics.isna().sum()
    found = report(run, f"{TRAIN} --use id --category attendance --ignore maths")
    roles = [column["role"] for column in found["columns"]]
    assert roles[:6] == ["category", "category", "ignored", "number", "number", "category"]


@pytest.mark.parametrize(
    ("flags", "model"),
    [
        ("--target maths", "svr"),
        ("--target group", "svc"),
        ("--target attendance --task classification", "svc"),
        ("--target attendance --class-weight balanced", "svc"),
        ("--target maths --model lasso --pca 3", "lasso"),
        ("--target group --model knn", "knn"),
        ("--target project --model logistic --polynomial 2", "logistic"),
        ("--model one-class", "one-class"),
    ],
)
def test_the_task_or_the_flags_choose_the_model(run, flags, model):
    assert report(run, f"train students.csv -o model {flags}")["model"] == model
    assert report(run, "evaluate model students.csv")["rows"] == 200


def test_a_table_is_learned_as_a_hand_built_pipeline_learns_it(run):
    flags = "--ignore physics --ignore project --gamma 0.3 --tol 1e-8 --class-weight YES=3"
    run(f"{TRAIN} {flags}")
    peer = SVC(gamma=0.3, tol=1e-8, class_weight={"yes": 3})
    peer.fit(features(STUDENTS), STUDENTS.excellent)
    new = STUDENTS[:20].assign(group=["A", "Z"] * 10)
    new[["attendance", "group", "writing", "id", "maths"]].to_csv("new.csv", index=False)
    result = run("predict model new.csv --decision-values --keep id")
    found = table_of(result)
    assert list(found) == ["prediction", "decision", "id"]
    assert list(found["id"]) == list(new["id"])
    assert_allclose(found["decision"], peer.decision_function(features(new)), atol=1e-5)
    assert "such as 'Z'; those cells (10)" in result.stderr


def test_weights_go_with_the_rows_of_the_file(run):
    frame = STUDENTS[[*MARKS, "physics"]]
    weights = np.arange(200) % 3
    frame.to_csv("marks.csv", index=False)
    np.savetxt("weights", weights)
    flags = "--target physics --model ridge --scale none --weights weights"
    known = frame.physics.notna()
    peer = Ridge().fit(frame[MARKS][known], frame.physics[known], weights[known])
    assert_allclose(report(run, f"train marks.csv -o model {flags}")["weights"], peer.coef_)


def test_the_structure_commands_encode_categories(run):
    STUDENTS[["id", *MARKS, "group"]].to_csv("some.csv", index=False)
    found = report(run, "reduce some.csv --scale standard --components 4")
    assert_allclose(found["variances"], PCA(4).fit(features(STUDENTS)).explained_variance_)
    clusters = table_of(run("cluster students.csv --clusters 3 --csv - -o model"))["cluster"]
    assert list(table_of(run("predict model students.csv"))["prediction"]) == list(clusters)


def test_separable_names_classes_and_features(run):
    table = b"colour,size,kind\nred,1,a\nred,,a\nblue,1,b\nblue,5,b\nred,5,a\n"
    found = report(run, "separable - --target kind", input=table)
    assert (found["separable"], found["classes"]) == (True, ["a", "b"])
    assert "colour=red" in found["feature_names"]
    found = report(run, "separable - --target kind --ignore colour", input=table)
    assert not found["separable"]


def test_no_cell_of_the_output_is_a_formula(run):
    labels = ["=1+1", "-inf", "@a", "+-1", "-5", "＝x"]
    rows = [[label, 10 * at + shift] for at, label in enumerate(labels) for shift in (0, 0.5)]
    pd.DataFrame(rows, columns=["=kind", "x"]).to_csv("odd.csv", index=False)
    run("train odd.csv --target =kind --model knn --neighbors 1 -o model")
    text = run("predict model odd.csv --keep =kind").stdout.decode()
    header, *found = csv.reader(io.StringIO(text))
    assert header == ["prediction", "'=kind"]
    safe = ["'=1+1", "'-inf", "'@a", "'+-1", "-5", "'＝x"]
    assert found[::2] == [[cell, cell] for cell in safe]


def test_a_spreadsheets_file_gets_an_answer_that_excel_reads_as_utf8(run):
    text = "分数,评价\n1,差\n2,差\n8,优秀\n9,优秀\n"
    Path("plain.csv").write_text(text, encoding="utf-8")
    Path("excel.csv").write_text(text, encoding="utf-8-sig")
    run("train excel.csv --target 评价 -o model")
    for arguments, mark in [("plain.csv", ""), ("excel.csv", "\ufeff"), ("excel.csv --no-bom", "")]:
        run(f"predict model {arguments} -o out.csv")
        assert Path("out.csv").read_text("utf-8") == f"{mark}prediction\n差\n差\n优秀\n优秀\n"


def test_names_cannot_command_the_terminal(run):
    table = b"x\x1b[2J,kind\n1,a\x1b[0m\n2,a\x1b[0m\n8,b\n9,b\n"
    shown = run("train - --target kind --model logistic -o model", input=table).stdout
    shown += run("evaluate model -", input=table).stdout
    assert b"a?[0m" in shown
    assert b"\x1b" not in shown


def test_a_long_libsvm_file_is_one_file_across_its_chunks(run):
    run("train - -o model --kernel linear", input=b"0 1:0\n1 1:2\n")
    lines = [b"1:0", b"1:2", b"# a comment"] * 14_000
    Path("long").write_bytes(b"\n".join(lines))
    run("predict model long -o out.csv")
    assert Path("out.csv").read_text().split()[1:] == ["0", "1"] * 14_000
    Path("long").write_bytes(b"\n".join([*lines, b"1:x"]))
    assert "line 42001" in run("predict model long -o out.csv", 1).stderr
    assert len(Path("out.csv").read_text().split()) == 28_001
    assert not list(Path().glob(".margent*"))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_predict_writes_as_it_reads_and_a_signal_leaves_the_old_file(run, program, ending):
    run("train - -o model", input=b"0 1:0\n1 1:2\n")
    Path("out.csv").write_text("old")
    words = [program, "predict", "model", "-", "-o", "out.csv"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as job:
        job.stdin.write(b"1:1.5\n" * 100_000)
        job.stdin.flush()
        while job.poll() is None and not any(f.stat().st_size for f in Path().glob(".margent*")):
            time.sleep(0.01)
        job.send_signal(ending)
        assert job.wait() in (130, -signal.SIGTERM)
    assert sorted(os.listdir()) == ["model", "out.csv", "students.csv"]
    assert Path("out.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("train students.csv -o out", 2, "--target with one of: id, group, maths"),
        ("train students.csv -o out --target exellent", 1, "--target"),
        (f"{TRAIN} --task regression", 1, "line 2"),
        (f"{TRAIN} --task regression --model svc", 2, "does not apply to --model svc"),
        (f"{TRAIN} --class-weight maybe=2", 1, "'maybe', which is not among the labels"),
        ("train typo.csv --target excellent -o out", 1, "--number maths"),
        ("predict model typo.csv", 1, "typo.csv, line 9"),
        ("predict model few.csv", 1, "'maths'"),
        ("predict model students.csv --keep name", 1, "--keep"),
        ("evaluate model new.csv", 1, "no column 'excellent'"),
        ("convert model -o out", 2, "cannot hold"),
    ],
)
def test_a_fault_is_named_with_its_remedy(run, arguments, status, cause):
    run(TRAIN)
    typo = STUDENTS.astype({"maths": object})
    typo.loc[7, "maths"] = "7o"
    typo.to_csv("typo.csv", index=False)
    STUDENTS.drop(columns="maths").to_csv("few.csv", index=False)
    STUDENTS.drop(columns="excellent").to_csv("new.csv", index=False)
    assert cause in run(arguments, status).stderr
