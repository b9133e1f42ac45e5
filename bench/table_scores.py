"""Scores `margent train --tune` on real tables, beside a pipeline built by hand in scikit-learn."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR

from commands import PROGRAM
from tables import table

OUTER_FOLDS = 4


class Case(NamedTuple):
    name: str
    target: str
    delimiter: str = ","
    #: The columns that only the peer is told to leave out.
    dropped: tuple[str, ...] = ()


CASES = [
    Case("penguins", "species"),
    Case("titanic", "Survived", dropped=("PassengerId", "Name", "Ticket", "Cabin")),
    Case("student-mat", "G3", ";"),
    Case("winequality-red", "quality", ";"),
    Case("bank", "y"),
]


def margent_report(*words: str | Path) -> Any:
    done = subprocess.run([PROGRAM, *words, "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)


def peer_scores(case: Case, classifies: bool, train: Path, test: Path) -> tuple[float, float]:
    """The best cross-validated score of the grid, and that setting's score on `test`."""
    X, X_test = (
        pd.read_csv(path, sep=case.delimiter).drop(columns=list(case.dropped))
        for path in (train, test)
    )
    y, y_test = X.pop(case.target), X_test.pop(case.target)
    numbers = list(X.select_dtypes("number"))
    encoder = ColumnTransformer(
        [("numbers", make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers)],
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    learner = (
        SVC() if classifies else TransformedTargetRegressor(SVR(), transformer=StandardScaler())
    )
    prefix = "svm__" if classifies else "svm__regressor__"
    search = GridSearchCV(
        Pipeline([("encoder", encoder), ("svm", learner)]),
        {f"{prefix}C": [0.1, 1, 10, 100], f"{prefix}gamma": [0.001, 0.01, 0.1, 1]},
        cv=(StratifiedKFold if classifies else KFold)(5, shuffle=True, random_state=0),
        n_jobs=-1,
    ).fit(X, y)
    return search.best_score_, search.score(X_test, y_test)


def outer_splits(source: Path, scratch: Path) -> Iterator[tuple[Path, Path]]:
    """Each pair of files has the source's own lines, so that both sides read them as they are."""
    header, *lines = source.read_text().splitlines()
    files = scratch / "train.csv", scratch / "test.csv"
    for parts in KFold(OUTER_FOLDS, shuffle=True, random_state=0).split(lines):
        for file, rows in zip(files, parts, strict=True):
            file.write_text("\n".join([header, *(lines[row] for row in rows), ""]))
        yield files


def compare(case: Case, source: Path, scratch: Path) -> list[str]:
    print(case.name, file=sys.stderr, flush=True)
    model = scratch / "model"
    scores = []
    for train, test in outer_splits(source, scratch):
        tuning = margent_report("train", train, "--target", case.target, "--tune", "-o", model)[
            "tuning"
        ]
        scoring = tuning["scoring"]
        held_out = margent_report("evaluate", model, test)[scoring]
        peer_folds, peer_held_out = peer_scores(case, scoring == "accuracy", train, test)
        scores.append([tuning["score"], peer_folds, held_out, peer_held_out])
    return [case.name, scoring, *(f"{score:.3f}" for score in np.mean(scores, axis=0))]


def report(data: Path, match: str) -> Iterator[str]:
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        rows = [
            compare(case, source, scratch)
            for case in CASES
            if match in case.name and (source := data / "tables" / f"{case.name}.csv").exists()
        ]
        if rows:
            sides = ["margent", "scikit-learn"]
            header = [f"{kind}, {side}" for kind in ("Folds", "Held out") for side in sides]
            yield table(["Table", "Score", *header], rows)
        train, test = (data / f"svmguide1.{part}.svm.xz" for part in ("train", "test"))
        if match in "svmguide1" and train.exists():
            margent_report("train", train, "--tune", "-o", scratch / "model")
            accuracy = margent_report("evaluate", scratch / "model", test)["accuracy"]
            yield f"Unscaled svmguide1, with `--tune`: {accuracy:.2%} of its test file."
