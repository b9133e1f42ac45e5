"""margent explain and margent roles."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from results import report, table_of

from samples import blobs, corpus, csv_text, svm_text


def assert_adds_up(tally, expected):
    parts = [vote["contribution"] for vote in tally["votes"]]
    assert_allclose(
        sum(parts) + tally["unlisted_contribution"] + tally["bias"], expected, atol=1e-9
    )
    assert abs(tally["remainder"]) < 1e-9


@pytest.fixture
def pupils(run):
    """A table with a title, empty lines, and rows with no target. It returns its lines."""
    X, y = blobs(40, d=2)
    rows = [
        f"=p{i};{500 + 40 * a:.3f};{'Oslo' if b > 0 else 'Bodø'};"
        + ("" if i % 9 == 0 else ["no", "yes"][c])
        + "\n" * (i % 7 == 0)
        for i, ((a, b), c) in enumerate(zip(X, y, strict=True))
    ]
    Path("t.csv").write_text("Marks\n\nname;mark;town;good\n" + "\n".join(rows) + "\n")
    return Path("t.csv").read_text().splitlines()


@pytest.mark.parametrize(
    "model", ["svc", "knn", "pla --form dual --kernel rbf", "linear-svc", "perceptron"]
)
def test_rows_are_named_as_the_file_has_them(run, pupils, model):
    run(f"train t.csv --target good -o m --decimal point --model {model}")
    flag, key = (
        ("probability", "probabilities")
        if model == "knn"
        else ("decision-values", "decision_values")
    )
    values = report(run, f"predict m t.csv --{flag}")[key][4]
    found = report(run, "explain m t.csv --row 5 --train t.csv")
    assert_adds_up(found, max(values))
    for vote in found["votes"]:
        name, *_, label = pupils[vote["line"] - 1].split(";")
        assert (
            (vote["kept"]["name"], vote["label"])
            == (name, label)
            == (f"=p{vote['row'] - 1}", label)
        )
        del vote["kept"]
    if model not in ("linear-svc", "perceptron"):
        assert report(run, "explain m t.csv --row 5") == found
    assert "in all" in run("explain m t.csv --row 5 --top 2 --train t.csv").stdout.decode()


def test_a_linear_model_alone_gives_the_terms_of_its_rule(run, pupils):
    rule = report(run, "train t.csv --target good -o m --model logistic --decimal point")["rules"][
        0
    ]
    found = report(run, "explain m - ", input=b"town,mark\nOslo,612.5\n")
    votes = {vote["column"]: vote for vote in found["votes"]}
    assert votes.keys() == {"mark", "town=Oslo"}
    assert votes["mark"]["factor"] == 612.5
    assert_allclose(votes["mark"]["weight"], rule["terms"][0]["weight"])
    assert_adds_up(found, found["value"])


@pytest.mark.parametrize(
    "options",
    ["", "--model logistic", "--model logistic --pca 2", "--model linear-svc --polynomial 2"],
)
def test_every_class_or_pair_adds_up(run, options):
    X, y = blobs(60, k=3, d=3)
    Path("d").write_bytes(b"# samples\n" + svm_text(X * 100, y))
    run(f"train d -o m {options}")
    values = report(run, "predict m d --decision-values")["decision_values"][59]
    for more in ("", "--train d --top 3"):
        found = report(run, f"explain m d --row 60 --all {more}")
        for tally, value in zip(found["tallies"], values, strict=True):
            assert_adds_up(tally, value)
    assert all(vote["line"] == vote["row"] + 1 for vote in found["votes"])


def test_words_explain_a_document(run):
    documents, labels = corpus()
    pd.DataFrame({"text": documents, "subject": labels}).to_csv("d.csv", index=False)
    run("train d.csv --text text --target subject --model linear-svc -o m")
    found = report(run, "explain m -", input=b"the violin and the ship at anchor in harbour\n")
    assert found["prediction"] == "sea"
    assert found["votes"][0]["feature"] in ("ship", "anchor", "harbour", "violin")
    assert_adds_up(found, found["value"])
    assert report(run, "explain m d.csv --train d.csv")["votes"][0]["label"] == "sea"


def test_a_saved_stream_gives_ages(run):
    X, y = blobs(80)
    Path("d.csv").write_bytes(csv_text(X, y))
    run("stream d.csv --model svc --window 30 --state s")
    found = report(run, "explain s d.csv --row 2")
    assert_adds_up(found, found["value"])
    assert all(
        v["age"] == 79 - v["sample"] < 30 and v["label"] == y[v["sample"]] for v in found["votes"]
    )
    unlabelled = f"b,a\n{X[1, 1]:.17g},{X[1, 0]:.17g}\n".encode()
    assert report(run, "explain s -", input=unlabelled)["votes"] == found["votes"]


def test_roles_of_a_table(run, pupils):
    trained = report(run, "train t.csv --target good -o m --decimal point")
    found = report(run, "roles m t.csv -o roles.csv")
    table = pd.read_csv("roles.csv")
    assert_allclose([found["primal_objective"], found["dual_objective"]], -trained["objective"])
    assert (table["alpha"] > 0).sum() == trained["support_vectors"]
    assert all(found[k] == n for k, n in table["role"].value_counts().items())
    assert table["name"].tolist() == [f"'=p{row - 1}" for row in table["row"]]
    assert table.sort_values("suspect")["line"].iloc[0] == found["suspects"][0]["line"]
    assert table_of(run("roles m t.csv -o -")).equals(table)
    assert b"contradict" in run("roles m t.csv").stdout


def test_mistakes_are_named(run):
    X, y = blobs()
    Path("d").write_bytes(svm_text(X, y))
    Path("other").write_bytes(svm_text(X + (np.arange(60) > 1)[:, None], y))
    run("train d -o m")
    assert "the last row is 60" in run("explain m d --row 61", status=1).stderr
    assert "from 1" in run("explain m d --row 0", status=2).stderr
    assert "need --train" in run("explain m d --weights w", status=2).stderr
    assert "other, line" in run("explain m d --train other", status=1).stderr
    assert "also an input" in run("roles m d -o d", status=2).stderr
    run("cluster d -o k")
    assert "k-means" in run("explain k d", status=2).stderr


@pytest.mark.parametrize("foot", ["sums", "average"])
def test_a_row_of_totals_is_left_out_wherever_targets_are_read(run, foot):
    frame = pd.DataFrame(blobs(30, d=3)[0].round(2) + 5, columns=["a", "b", "c"])
    frame.insert(0, "name", [f"p{i}" for i in range(30)])
    frame["group"], frame["town"] = ["A", "B"] * 15, ["x", "y", "z"] * 10
    last = ["", *frame[["a", "b", "c"]].sum()] if foot == "sums" else ["Average", 5, 5, 5]
    Path("t.csv").write_text(frame.to_csv(index=False) + ",".join(map(str, last)) + ",,\n")
    assert report(run, "train t.csv --target c -o m")["rows"] == 30
    for command in ("evaluate", "roles"):
        assert report(run, f"{command} m t.csv")["rows"] == 30
        assert "left out" in run(f"{command} m t.csv").stderr
