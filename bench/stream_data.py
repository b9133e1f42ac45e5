"""Loads and generates the streams of the benchmarks, in their time order."""

import lzma
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.datasets import load_svmlight_file

FILES = {name: f"{name}.csv.xz" for name in ("elec2", "keystroke", "outdoor", "sea", "2cdt")}
FILES["spam"] = "spam_stream.svm.xz"


class Stream(NamedTuple):
    X: Any
    y: Any

    def dicts(self) -> list[dict[int, float]]:
        """The rows as River takes them. A sparse row has only its non-zero values."""
        if isinstance(self.X, np.ndarray):
            return [dict(enumerate(row)) for row in self.X.tolist()]
        return [dict(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in self.X]


def _chessboard(random: np.random.RandomState) -> Stream:
    """A board of 8 × 8 squares in 8 classes. Each visit stays on a square for 50 rows, and after
    every fourth come 50 rows from the whole board, which only a long, sharp memory gets right."""
    visits = [
        random.rand(50, 2) * 8 if visit % 5 == 4 else random.rand(50, 2) + random.randint(8, size=2)
        for visit in range(400)
    ]
    X = np.concatenate(visits)
    return Stream(X, (X.astype(int) @ [1, 3]) % 8)


def _seasons(random: np.random.RandomState) -> Stream:
    """Four random colourings of a 6 × 6 board take turns, for 500 rows each. A third feature, like
    a temperature, is a noisy sign of the turn. One label in twenty is wrong."""
    rows = 20_000
    season = np.arange(rows) // 500 % 4
    place = random.rand(rows, 2) * 6
    colours = random.randint(2, size=(4, 6, 6))[(season, *place.astype(int).T)]
    X = np.column_stack([place, 10 * season + random.randn(rows)])
    return Stream(X, colours ^ (random.rand(rows) < 0.05))


GENERATORS = {"chessboard": _chessboard, "seasons": _seasons}


def available(folder: Path, match: str) -> list[str]:
    """The streams with `match` in their names. One whose file is missing is reported."""
    names = []
    for name in (name for name in [*FILES, *GENERATORS] if match in name):
        if name in GENERATORS or (folder / FILES[name]).exists():
            names.append(name)
        else:
            print(f"skipped: {folder / FILES[name]} is missing; see --data", file=sys.stderr)
    return names


def load(name: str, folder: Path) -> Stream:
    if name in GENERATORS:
        return GENERATORS[name](np.random.RandomState(0))
    if ".svm" in FILES[name]:
        with lzma.open(folder / FILES[name]) as file:
            X, y = load_svmlight_file(file)
        return Stream(X, y.astype(int))
    table = np.loadtxt(folder / FILES[name], delimiter=",", skiprows=1)
    return Stream(np.ascontiguousarray(table[:, :-1]), table[:, -1].astype(int))
