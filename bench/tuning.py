"""Times SVCCV and SVRCV beside GridSearchCV over each peer, on the same grid and folds."""

import importlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold

import margent
from data_sets import Data
from measure import MARGENT, ONEDAL, SKLEARN, Library, in_own_process
from tables import table

_CS = [4.0**e for e in range(-1, 5)]
#: As multiples of 1 / features.
_GAMMAS = [4.0**e for e in range(-3, 3)]


@dataclass(frozen=True)
class Grid:
    estimator: str
    data: Data
    rows: int | None = None
    #: How many of the values of C it takes.
    cs: int = 6

    def __str__(self) -> str:
        rows = f", {self.rows:,} rows" if self.rows else ""
        return f"{self.estimator}, {self.data}{rows}, {self.cs} C × {len(_GAMMAS)} γ"


SUITES = {
    "tuning": [
        Grid("SVC", Data("spambase", standardised=True)),
        Grid("SVC", Data("letter", standardised=True), 10_000),
    ],
    "tuning-other": [
        Grid("SVC", Data("iris")),
        Grid("SVC", Data("fashion", rows=2000)),
        Grid("SVR", Data("kin8nm", standardised=True), 2000, cs=4),
    ],
}


def _search(library: Library, grid: Grid, folder: Path, seconds: float) -> tuple[float, Any]:
    """The least time, with the last fit, and the mean score of each setting."""
    regression = grid.estimator == "SVR"
    X, y, _, _ = grid.data.load(folder, regression)
    X, y = X[: grid.rows].astype(library.dtype), y[: grid.rows]
    cs, gammas = _CS[: grid.cs], [gamma / X.shape[1] for gamma in _GAMMAS]
    cv = (KFold if regression else StratifiedKFold)(5, shuffle=True, random_state=0)
    if library == MARGENT:
        search = getattr(margent, f"{grid.estimator}CV")(Cs=cs, gammas=gammas, cv=cv)
    else:
        kind = getattr(importlib.import_module(library.module), grid.estimator)
        values = {"C": cs, "gamma": gammas}
        search = GridSearchCV(kind(**library.parameters), values, cv=cv, n_jobs=-1)
    times: list[float] = []
    while not times or sum(times) < seconds:
        start = time.perf_counter()
        search.fit(X, y)
        times.append(time.perf_counter() - start)
    # Otherwise this process would wait five minutes for joblib's idle workers.
    importlib.import_module("joblib.externals.loky").get_reusable_executor().shutdown()
    return min(times), search.cv_results_["mean_test_score"]


def report(suite: str, folder: Path, match: str, seconds: float) -> Iterator[str]:
    libraries = [MARGENT, SKLEARN, *(ONEDAL[1:] if find_spec("sklearnex") else [])]
    rows = []
    for grid in SUITES[suite]:
        if match not in str(grid):
            continue
        results = [in_own_process(_search, one, grid, folder, seconds) for one in libraries]
        times, scores = zip(*results, strict=True)
        ratio = f"**{min(times[1:]) / times[0]:.1f}×**"
        difference = f"{np.abs(scores[0] - scores[1]).max():.4f}"
        rows.append([str(grid), *(f"{t:.3g}" for t in times), ratio, difference])
    names = [library.name for library in libraries]
    if rows:
        yield table(["Seconds", *names, "Ratio", "Largest difference in a score"], rows)
