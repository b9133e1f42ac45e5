"""Runs the linear cases beside every peer that can fit them, and lays out the results."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import linear_peers
from cases import Case
from measure import Library, Result, measure_each
from tables import speed, table

#: The optional peers, and their modules.
PACKAGES = {"liblinear-multicore": "liblinear", "skglm": "skglm", "snapml": "snapml"}

LIBRARIES = [
    Library("margent", "margent", make=linear_peers.own),
    Library("scikit-learn", "sklearn", make=linear_peers.sklearn),
    Library("oneDAL", "sklearnex", make=linear_peers.onedal),
    Library("multicore", "liblinear", make=linear_peers.multicore),
    Library("skglm", "skglm", make=linear_peers.skglm),
    Library("Snap ML", "snapml", make=linear_peers.snapml),
]


def _excess(result: Result | None, ours: Result) -> str:
    if result is None or result.objective is None or not ours.objective:
        return "-"
    return f"{result.objective / ours.objective - 1:+.0e}"


def report(cases: Sequence[Case], folder: Path, seconds: float) -> Iterator[str]:
    rows = [
        (case, results)
        for case in cases
        if (results := measure_each(case, LIBRARIES, folder, seconds))
    ]
    if not rows:
        return
    names = [library.name for library in LIBRARIES]
    yield speed(rows, names)
    yield table(
        ["Objective; each peer's excess over it", *names, "Score: margent / scikit-learn"],
        (
            [
                str(case),
                f"{results['margent'].objective:.8g}",
                *(_excess(results.get(name), results["margent"]) for name in names[1:]),
                f"{results['margent'].score:.4f} / {results['scikit-learn'].score:.4f}",
            ]
            for case, results in rows
        ),
    )
