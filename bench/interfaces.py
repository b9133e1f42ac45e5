"""Times each family of models through C++, C, Python and the command line, on the same samples."""

import math
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import margent
from cases import Case
from commands import PROGRAM
from data_sets import Data
from tables import milliseconds, table

#: The command that does the work of each estimator.
_COMMANDS = {
    "SVC": "train --scale none --target y",
    "SVR": "train --scale none --target y --model svr",
    "LinearSVC": "train --scale none --target y --model linear-svc",
    "LogisticRegression": "train --scale none --target y --model logistic",
    "Ridge": "train --scale none --target y --model ridge",
    "KNeighborsClassifier": "train --scale none --target y --model knn",
    "KMeans": "cluster --scale none --ignore y --clusters 8",
    "PCA": "reduce --scale none --ignore y --components 2",
    "OnlineSVC": "stream --target y --model svc",
}
_SIZES = (100, 5_000, 50_000)
_FEATURES = 20
_SINGLE_ROWS = 100


def _best(work: Callable[[], object], seconds: float) -> float:
    times: list[float] = []
    while not times or sum(times) < seconds:
        times.append(timeit.timeit(work, number=1))
    return min(times)


def _in_python(name: str, X: Any, y: Any, seconds: float) -> list[float]:
    if name == "OnlineSVC":

        def stream() -> None:
            learner = margent.OnlineSVC()
            learner.learn_one(X[0], y[0])
            for x, label in zip(X[1:], y[1:], strict=True):
                learner.predict_one(x)
                learner.learn_one(x, label)

        whole = _best(lambda: margent.prequential(margent.OnlineSVC(), X, y), seconds)
        return [whole, math.nan, _best(stream, seconds) / len(y)]
    model = margent.PCA(2) if name == "PCA" else getattr(margent, name)()
    fitting = _best(lambda: model.fit(X, y), seconds)
    use = model.transform if name == "PCA" else model.predict
    rows = X[:_SINGLE_ROWS, None]
    one = _best(lambda: [use(row) for row in rows], seconds / 4) / len(rows)
    return [fitting, _best(lambda: use(X), seconds), one]


def _as_commands(name: str, folder: Path, seconds: float) -> list[float]:
    def timed(words: str) -> float:
        command = [PROGRAM, *words.split(), "--quiet"]
        return _best(
            lambda: subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True),
            seconds,
        )

    if name == "OnlineSVC":
        return [timed(f"{_COMMANDS[name]} data.csv"), math.nan]
    return [timed(f"{_COMMANDS[name]} data.csv -o model"), timed("predict model data.csv")]


def _row(name: str, rows: int, folder: Path, seconds: float) -> list[str]:
    case = Case(name, Data("clouds", rows=rows, features=_FEATURES))
    print(case, file=sys.stderr, flush=True)
    X, y, _, _ = case.data.load(folder, case.regression)
    X = X.round(5)
    np.concatenate([X.ravel(), y]).tofile(folder / "data")
    header = ",".join([*(f"x{j}" for j in range(_FEATURES)), "y"])
    np.savetxt(folder / "data.csv", np.c_[X, y], "%.10g", ",", header=header, comments="")

    program = Path(PROGRAM).with_name("margent_interfaces")
    words = [str(word) for word in (program, name, folder / "data", _FEATURES, seconds)]
    cpp = [float(word) for word in subprocess.check_output(words).split()]
    python = _in_python(name, X, y, seconds)
    command = _as_commands(name, folder, seconds)

    def cell(*times: float) -> str:
        return "-" if math.isnan(times[0]) else " / ".join(map(milliseconds, times))

    return [
        f"{name}, {rows:,}",
        *(cell(cpp[step], python[step], command[step]) for step in (0, 1)),
        cell(*(1e3 * time for time in (cpp[2], python[2], cpp[3]))),
    ]


def report(_data: Path, match: str, seconds: float) -> Iterator[str]:
    header = [
        f"Rows of {_FEATURES} features",
        "Fit, ms: C++ / Python / command",
        "Use all rows, ms: the same",
        "One row, µs: C++ / Python / C",
    ]
    with TemporaryDirectory() as folder:
        names = [name for name in _COMMANDS if match in name]
        rows = [_row(name, size, Path(folder), seconds) for name in names for size in _SIZES]
    if rows:
        yield table(header, rows)


def limits(_data: Path, _match: str, _seconds: float) -> Iterator[str]:
    yield subprocess.check_output([Path(PROGRAM).with_name("margent_limits")], text=True).strip()
