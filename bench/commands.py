"""Times whole commands beside LIBSVM's and LIBLINEAR's own, reading and writing included."""

import filecmp
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.datasets import load_svmlight_file

from command_files import FOLDER, file_named
from linear_objective import losses, penalty
from tables import table

PROGRAM = os.environ.get("MARGENT", str(FOLDER.parent / "release" / "margent"))

KERNEL_CASES = [("a9a", ""), ("ijcnn1", ""), ("ijcnn1", "-c 32 -g 2")]
#: The files for the default solver and for scaling, and those for every solver.
SIZED_FILES = ["text 5 MB", "table 5 MB", "text 500 MB", "table 500 MB"]
REAL_FILES = ["a9a.train", "ijcnn1.train", "reuters_moneyfx.train", "r8.train"]
REGRESSION_FILES = ["kin8nm.train"]
#: The loss of each solver. 5 and 6 have the L1 penalty.
LOSSES = {0: "logistic", 1: "squared_hinge", 2: "squared_hinge", 3: "hinge", 4: "crammer_singer"}
LOSSES |= {5: "squared_hinge", 6: "logistic", 7: "logistic", 13: "epsilon_insensitive"}
LOSSES |= dict.fromkeys((11, 12), "squared_epsilon_insensitive")


class Race:
    """Runs a command as margent's and as the peer's, each in a folder of its own."""

    def __init__(self, scratch: Path, seconds: float) -> None:
        self.folders = [scratch / "ours", scratch / "theirs"]
        self.seconds = seconds
        for folder in self.folders:
            folder.mkdir()

    def _best(self, words: list[str], folder: Path) -> float:
        times: list[float] = []
        while not times or (sum(times) < self.seconds and len(times) < 20):
            with open(folder / "stdout", "wb") as output:
                start = time.perf_counter()
                subprocess.run(
                    words, cwd=folder, stdout=output, stderr=subprocess.DEVNULL, check=True
                )
                times.append(time.perf_counter() - start)
        return min(times)

    def run(self, command: str, data: Path, files: str = "") -> list[str]:
        """The cells for the two times and their ratio."""
        print(command, data.name, file=sys.stderr, flush=True)
        words = [*command.split(), str(data), *files.split()]
        ours = self._best([PROGRAM, *words], self.folders[0])
        theirs = self._best(words, self.folders[1])
        return [f"{ours:.3g} / {theirs:.3g}", f"{theirs / ours:.1f}×"]

    def printed(self, pattern: str) -> str:
        """What each printed last."""
        return " / ".join(re.findall(pattern, (f / "stdout").read_text())[0] for f in self.folders)


@lru_cache(maxsize=1)
def _samples(path: Path) -> Any:
    return load_svmlight_file(str(path), zero_based=False)


def _objective(model: Path, solver: int, data: Path) -> float:
    """Of a model file with no bias, at C=1."""
    X, y = _samples(data)
    header, lines = model.read_text().split("\nw\n")
    weights = np.loadtxt(lines.splitlines(), ndmin=2)
    z, loss = X @ weights, LOSSES[solver]
    labels = [float(word) for line in re.findall("label (.*)", header) for word in line.split()]
    if not labels:
        total = losses(loss, z, y, 0.1).sum()
    elif loss == "crammer_singer":
        total = losses(loss, z, (y[:, None] == labels).argmax(axis=1)).sum()
    else:
        columns = range(z.shape[1])
        total = sum(losses(loss, z[:, [k]], (y == labels[k]) * 1).sum() for k in columns)
    return float(total + penalty(weights, solver in (5, 6)))


def _kernel_rows(race: Race, data: Path, match: str) -> Iterator[list[str]]:
    for name, flags in KERNEL_CASES:
        if match in name:
            train = race.run(f"svm-train {flags}", file_named(f"{name}.train", data), "model")
            objectives = race.printed(r"obj = (-?\d+\.\d\d)")
            predict = race.run("svm-predict", file_named(f"{name}.test", data), "model out")
            scores = race.printed(r"Accuracy = ([\d.]+)")
            yield [f"{name} {flags}".strip(), *train, *predict, objectives, scores]


def _linear_cells(race: Race, path: Path, solver: int) -> list[str]:
    cells = race.run(f"liblinear-train -s {solver}", path, "model")
    ours, theirs = (_objective(folder / "model", solver, path) for folder in race.folders)
    return [*cells, f"{ours / theirs - 1:+.0e}"]


def _default_rows(race: Race, data: Path, match: str) -> Iterator[list[str]]:
    for name in (name for name in SIZED_FILES + REAL_FILES if match in name):
        path = file_named(name, data)
        train = _linear_cells(race, path, 1)
        scale = race.run("svm-scale" + " -l 0" * (not name.startswith(("table", "ij"))), path)
        ours, theirs = (folder / "stdout" for folder in race.folders)
        assert filecmp.cmp(ours, theirs, shallow=False), "svm-scale's outputs differ"
        yield [f"{name.removesuffix('.train')} ({path.stat().st_size / 1e6:.1f})", *train, *scale]


def _solver_rows(race: Race, data: Path, match: str) -> Iterator[list[str]]:
    for name in (name for name in SIZED_FILES[:2] + REAL_FILES + REGRESSION_FILES if match in name):
        path = file_named(name, data)
        cells = [
            "{1} ({2})".format(*_linear_cells(race, path, solver))
            if (solver > 10) == (name in REGRESSION_FILES) or name.endswith("MB")
            else ""
            for solver in sorted(LOSSES)
        ]
        yield [name.removesuffix(".train"), *cells]


#: For each suite, the header of its table and the maker of its rows.
SUITES = {
    "libsvm": (
        ["Seconds", "svm-train", "", "svm-predict", "", "Objective", "Accuracy"],
        _kernel_rows,
    ),
    "liblinear": (
        ["File (MB)", "liblinear-train", "", "Objective", "svm-scale", ""],
        _default_rows,
    ),
    "solvers": (["-s", *map(str, sorted(LOSSES))], _solver_rows),
}


def report(suite: str, data: Path, match: str, seconds: float) -> Iterator[str]:
    header, make_rows = SUITES[suite]
    FOLDER.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=FOLDER) as scratch:
        try:
            rows = list(make_rows(Race(Path(scratch), seconds), data, match))
        except FileNotFoundError as error:
            print(f"  skipped: {error.filename} is missing; see --data", file=sys.stderr)
            return
    if rows:
        yield table(header, rows)
