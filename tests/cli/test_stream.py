"""margent stream: its scores, its state, and the pipes and signals around it."""

import gzip
import json
import os
import select
import signal
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import margent
from samples import blobs, csv_text, svm_text, wave

X, Y = blobs(400)
TABLE = csv_text(X, Y)
HEADER, *ROWS = TABLE.splitlines(keepends=True)


def report(run, arguments, data=TABLE):
    return json.loads(run(f"stream - --json {arguments}", input=data).stdout)


def predictions(run, arguments, data=TABLE):
    header, *cells = run(f"stream - -o - {arguments}", input=data).stdout.decode().splitlines()
    assert header == "prediction"
    return cells


@pytest.mark.parametrize(
    ("arguments", "model"),
    [
        ("", margent.AdaptiveSVC()),
        ("--window 50 --C 10", margent.OnlineSVC(window=50, C=10)),
        ("--max-age 30 --half-life 9", margent.OnlineSVC(max_age=30, half_life=9)),
        ("--kernel poly --degree 2 --coef0 1", margent.OnlineSVC(kernel="poly", degree=2, coef0=1)),
        ("--gamma 9 --scale none --tol 1", margent.OnlineSVC(gamma=9, scale=False, tol=1)),
        ("--budget 3", margent.OnlineSVC(budget=3)),
        ("--budget 9 --policy newest", margent.OnlineSVC(budget=9, budget_policy="newest")),
        ("--model svc --update-work 3000", margent.OnlineSVC(update_work=3000)),
        ("--neighbors 3 --window 20", margent.OnlineKNN(3, window=20)),
    ],
)
@pytest.mark.parametrize("delay", [0, 7])
def test_it_predicts_as_python_does(run, arguments, model, delay):
    expected = margent.prequential(model.clone(), X, Y, delay=delay)
    cells = predictions(run, f"{arguments} --delay {delay}")
    assert [None if cell == '""' else int(cell) for cell in cells] == expected.predictions.tolist()


def test_the_scores_are_those_of_its_predictions(run):
    labels = Y[np.argsort(X[:, 1])]
    data = csv_text(X[np.argsort(X[:, 1])], labels)
    hits = np.array(predictions(run, "", data)) == labels.astype(str)
    repeats = np.append(False, labels[1:] == labels[:-1])
    found = report(run, "--every 100", data)
    assert found["rows"] == 400
    assert found["accuracy"] == pytest.approx(hits.mean())
    assert found["no_change_accuracy"] == pytest.approx(repeats.mean())
    assert found["rolling_accuracy"] == pytest.approx(hits[-100:].mean())
    assert 0 < found["p50_us"] <= found["p99_us"] <= found["max_us"]
    progress = run("stream - --every 100", input=data).stderr
    assert (
        f"accuracy {hits[100:200].mean():.4f}, no change {repeats[100:200].mean():.4f}" in progress
    )


def test_regression(run):
    inputs, targets = wave()
    expected = margent.prequential(margent.OnlineSVR(C=5, epsilon=0.01), inputs, targets)
    found = report(run, "--model svr --C 5 --epsilon 0.01", csv_text(inputs, targets))
    assert (found["rmse"], found["no_change_rmse"]) == (expected.rmse, expected.no_change_rmse)


def test_libsvm_rows_equal_a_table(run):
    assert predictions(run, "--C 3", svm_text(X, Y)) == predictions(run, "--C 3")


def test_a_row_without_a_label_is_only_predicted(run):
    found = report(run, "", TABLE + b"1,2,\n3,4,NA\n")
    assert (found["rows"], found["unlabelled"], found["learned"]) == (400, 2, 400)


def test_dates_expire_samples(run):
    rows = [f"2024-02-{day} 12:00,{day},{day % 2}\n" for day in (10, 20, 27, 28, 25, 29)]
    data = ("when,x,y\n" + "".join(rows)).encode()
    assert report(run, f"--time when --max-age {4 * 86400}", data)["held"] == 4


@pytest.mark.parametrize("arguments", ["", "--window 60 --budget 9", "--neighbors 3"])
def test_a_resumed_run_goes_on_as_if_it_had_not_stopped(run, arguments):
    whole = predictions(run, f"{arguments} --state whole")
    first = predictions(run, f"{arguments} --state parts", HEADER + b"".join(ROWS[:150]))
    assert first + predictions(run, "--state parts --skip 150") == whole
    assert Path("parts").read_bytes() == Path("whole").read_bytes()


def test_a_state_serves_python_and_keeps_its_names(run):
    named = TABLE.replace(b",0\n", b",cat\n").replace(b",1\n", b",=dog\n")
    run("stream - --state pets --C 2", input=named)
    assert margent.load("pets").predict_one({"b": 0, "a": 9}) == "=dog"
    assert json.loads(run("inspect pets --json").stdout)["learned"] == 400
    assert predictions(run, "--state pets", b"B,A,label\n0,-1,\n0,3,\n") == ["cat", "'=dog"]


def test_columns_are_found_by_the_rules_of_any_table(run):
    run(
        "stream - --state named --C 2 --target MyLabel",
        input=b"Top Speed,b,my_label\n" + b"".join(ROWS),
    )
    asked = b"b,top_speed,label\n0,-1,\n0,3,\n"
    assert predictions(run, "--state named", asked) == ["0", "1"]
    twice = run("stream - --target y", status=1, input=b"y,a,y\n0,1,1\n")
    assert "columns 1 and 3 are both named 'y'" in twice.stderr


def test_names_that_differ_only_in_case_do_not_change_places(run):
    run("stream - --state cased --C 2", input=b"x,X,label\n" + b"".join(ROWS))
    assert predictions(run, "--state cased", b"X,x,label\n0,-1,\n0,3,\n") == ["0", "1"]


@pytest.mark.parametrize(
    ("arguments", "data", "status", "cause"),
    [
        ("--window 9", TABLE, 2, "saved with other options"),
        ("", b"a,b,c,label\n1,2,3,0\n", 1, "3 features, and the saved learner has 2"),
        ("", b"a,z,label\n1,2,0\n", 1, "has the feature 'b'"),
        ("", HEADER + ROWS[0] + b"1,nan,0\n", 1, "line 3: column 'b' is 'nan'"),
        ("-o state", TABLE, 2, "state"),
    ],
)
def test_a_refused_run_leaves_the_state(run, arguments, data, status, cause):
    run("stream - --state state --window 50", input=TABLE)
    before = Path("state").read_bytes()
    Path("more.csv").write_bytes(data)
    assert cause in run(f"stream more.csv --state state {arguments}", status=status).stderr
    assert Path("state").read_bytes() == before


@pytest.mark.parametrize("labels", [(False, True), ("01", "02"), ("Cat", "cat"), ("EU", "NA")])
def test_labels_from_python_keep_their_meaning(run, labels):
    y = np.array(labels)[Y]
    margent.OnlineSVC().fit(X, y).save("state")
    table = pd.DataFrame(X, columns=["a", "b"]).assign(y=y)
    found = report(run, "--state state", table.to_csv(index=False).encode())
    assert (found["rows"], len(found["classes"])) == (400, 2)
    assert found["accuracy"] > 0.8
    assert margent.load("state").classes_.tolist() == list(labels)


def test_true_and_false_come_to_python_as_such(run):
    run("stream - --state state --neighbors 1", input=b"x,y\n1,TRUE\n2,FALSE\n")
    assert [margent.load("state").predict_one([x]) for x in (1, 2)] == [True, False]


def test_a_state_keeps_its_kind_of_clock(run):
    run("stream - --state dated --time a --max-age 5", input=TABLE)
    assert "needs --time" in run("stream - --state dated --ignore a", input=TABLE, status=2).stderr
    run("stream - --state counted --ignore a --max-age 5", input=TABLE)
    assert "counting rows" in run("stream - --state counted --time a", input=TABLE, status=2).stderr
    assert "margent stream --state" in run("predict counted -", input=b"1:1", status=1).stderr


def test_bad_rows_can_be_passed_over(run):
    dirty = HEADER + b"".join([*ROWS[:9], b"1,,0\n", b"1,2,0.5\n", b"1,2\n", *ROWS[9:]])
    clean = predictions(run, "")
    assert predictions(run, "--skip-bad-rows", dirty) == [*clean[:9], *['""'] * 3, *clean[9:]]
    assert report(run, "--skip-bad-rows", dirty)["bad_rows"] == 3
    assert report(run, "--skip 12", dirty)["rows"] == 391
    cut_off = gzip.compress(HEADER + b"".join(ROWS) * 20)[:-99]
    run("stream - --skip-bad-rows --neighbors 1", input=cut_off, status=1)


def test_a_resumed_run_adds_to_its_predictions(run):
    run("stream - --state state -o parts.csv", input=HEADER + b"".join(ROWS[:150]))
    run("stream - --state state -o parts.csv --skip 150", input=TABLE)
    assert Path("parts.csv").read_text().split() == ["prediction", *predictions(run, "")]


def test_a_damaged_state_is_not_replaced(run):
    run("stream - --state state", input=TABLE)
    damaged = Path("state").read_bytes()[:-9]
    Path("state").write_bytes(damaged)
    assert "state" in run("stream - --state state", input=TABLE, status=1).stderr
    assert Path("state").read_bytes() == damaged


def test_what_came_through_a_pipe_survives_a_bad_row(run):
    failed = run("stream - --state state", input=TABLE + b"oops,1,0\n", status=1)
    assert "--skip 400" in failed.stderr
    assert margent.load("state").n_samples_seen_ == 400


@pytest.mark.parametrize(
    "arguments",
    [
        "--model adaptive --C 2",
        "--model knn --gamma 1",
        "--policy newest",
        "--window 0",
        "--every 0",
    ],
)
def test_an_option_that_cannot_apply_is_refused(run, arguments):
    assert arguments.split()[-2][2:] in run(f"stream - {arguments}", input=TABLE, status=2).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_live_pipe_is_answered_at_once_and_a_signal_saves(program, tmp_path, stop):
    command = [program, "stream", "-", "-o", "-", "--state", tmp_path / "state"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as live:
        live.stdin.write(HEADER + ROWS[0])
        for row in ROWS[1:6]:
            assert select.select([live.stdout], [], [], 60)[0]
            assert live.stdout.readline()
            live.stdin.write(row)
        assert [live.stdout.readline() for _ in range(2)][-1] in (b"0\n", b"1\n")
        live.send_signal(stop)
        assert live.wait(60) == 130
    assert margent.load(tmp_path / "state").n_samples_seen_ == 6


def stop_in_a_checkpoint(process, folder):
    """Freezes the process at a moment when its next state is not yet in place."""
    while process.poll() is None:
        if any(folder.glob(".margent-*")):
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)
            if any(folder.glob(".margent-*")):
                return
            process.send_signal(signal.SIGCONT)
    pytest.fail("margent stopped by itself")


def test_kill_9_during_a_checkpoint_leaves_the_last_one_whole(run, program, tmp_path):
    run("stream - --state state --neighbors 1 --window 100000", input=TABLE)
    command = [program, "stream", "-", "--quiet", "--state", "state"]
    with (
        subprocess.Popen(["yes", "1,2,0"], stdout=subprocess.PIPE) as endless,
        subprocess.Popen(command, stdin=endless.stdout) as live,
    ):
        stop_in_a_checkpoint(live, tmp_path)
        live.kill()
    learned = margent.load("state").n_samples_seen_
    assert learned >= 400
    assert report(run, "--state state")["learned"] == learned + 400


def test_a_hopeless_scale_is_named(run):
    X, y = blobs(40, s=1)
    result = run("stream - --model svc --kernel poly --scale none", input=csv_text(X + 1000, y))
    assert "feature scale" in result.stderr
