"""What a report costs, and how well the suspects find labels that were flipped."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import margent
from commands import PROGRAM
from data_sets import Data
from tables import table

SUITES = ["reports", "suspects"]
ROWS = 100_000
#: A command, and the features of its table.
REPORTS = [
    ("train --target y", 2),
    ("train --target y", 20),
    ("train --target y --model logistic", 2),
    ("train --target y --model logistic", 20),
    ("train --target y --model perceptron", 20),
    ("train --target y --model knn", 20),
    ("train --target x0 --model ridge", 20),
    ("stream --target y", 20),
    ("reduce --ignore y", 20),
    ("cluster --ignore y", 20),
    ("topics", 0),
]


def _write_samples(path: Path, features: int) -> None:
    """Two classes on the sides of a noisy wave or, with no features, documents."""
    random = np.random.RandomState(0)
    if not features:
        words = (random.zipf(1.3, (ROWS, 20)) + 50 * random.randint(9, size=(ROWS, 1))) % 5000
        np.savetxt(path, words, "w%d")
        return
    X = random.randn(ROWS, features)
    y = X[:, 1] + np.sin(2 * X[:, 0]) + 0.2 * random.randn(ROWS) > 0
    header = ",".join([*(f"x{j}" for j in range(features)), "y"])
    np.savetxt(path, np.c_[X, y], "%.6g", ",", header=header, comments="")


def _seconds(words: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(words, check=True, capture_output=True)
    return time.perf_counter() - start


def _reports(match: str, seconds: float) -> Iterator[list[str]]:
    with TemporaryDirectory() as scratch:
        page = Path(scratch, "page.html")
        for command, features in REPORTS:
            if match not in command:
                continue
            if not (data := Path(scratch, f"{features}.txt")).exists():
                _write_samples(data, features)
            words = [PROGRAM, *command.split(), str(data), "-o", f"{scratch}/out"]
            times: list[tuple[float, float]] = []
            while len(times) < 3 or np.sum(times) < seconds:
                times.append((_seconds(words), _seconds([*words, "--report", str(page)])))
            plain, drawn = np.min(times, axis=0)
            cost, size = f"{drawn / plain - 1:+.0%}", f"{page.stat().st_size / 1000:.0f}"
            yield [f"`{command}`", str(features or "text"), f"{plain:.3g}", cost, size]


def _suspects(folder: Path) -> Iterator[list[str]]:
    X, clean, _, _ = Data("spambase", standardised=True).load(folder, False)
    count = len(clean) // 20
    for model in (margent.SVC(), margent.SVC(C=100), margent.LinearSVC()):
        found = []
        for seed in range(5):
            flipped = np.random.RandomState(seed).choice(len(clean), count, replace=False)
            y = clean == clean.max()
            y[flipped] ^= True
            found.append(np.isin(margent.roles(model.fit(X, y), X, y).suspects[:count], flipped))
        shares = [np.mean([hits[:top].mean() for hits in found]) for top in (20, 50, count)]
        yield [f"`{model}`", *(f"{share:.0%}" for share in shares)]


def report(suite: str, folder: Path, match: str, seconds: float) -> Iterator[str]:
    if suite == "suspects":
        header = ["Model", "Of the first 20", "Of the first 50", "Of as many as were flipped"]
        yield table(header, list(_suspects(folder)))
    elif rows := list(_reports(match, seconds)):
        yield table(["Command", "Features", "Seconds", "With a report", "Page, kB"], rows)
