"""Runs the batch models on generated data of each shape and size, and ranks the gaps to peers."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean

import linear
import structure
from cases import Case
from data_sets import Data
from measure import MARGENT, ONEDAL, SKLEARN, Library, Result, each_result, in_own_process, measure
from tables import milliseconds, ratios, table

#: A peer is stopped when its first fit has taken this many times margent's, and a second more.
_PATIENCE = 12
#: Nor does it ever get more seconds than these.
_LONGEST = 120

_NARROW = Data("clouds", rows=5_000, features=12)
_WIDE = Data("clouds", rows=2_000, features=600)
_SPARSE = Data("words", rows=3_000, features=50_000)
_MANY = Data("clouds", rows=4_000, features=30, classes=100)


def _at_each_size(case: Case, scale: int) -> list[Case]:
    usual = case.data.rows * (1 if case.data is _WIDE else scale)
    sizes = (max(100, 5 * case.data.classes), usual, 10 * usual)
    return [replace(case, data=replace(case.data, rows=rows)) for rows in sizes]


def _cases(scale: int, *listed: tuple[str, dict[str, float], list[Data]]) -> list[Case]:
    cases = [Case(name, data, given) for name, given, shapes in listed for data in shapes]
    return [sized for case in cases for sized in _at_each_size(case, scale)]


_PLAIN = [_NARROW, _WIDE, _SPARSE]
_KERNEL = _cases(
    1,
    ("SVC", {}, [*_PLAIN, _MANY]),
    ("SVC", {"C": 0.01}, [_NARROW]),
    ("SVC", {"C": 300}, [_NARROW]),
    ("SVR", {}, [_NARROW, _SPARSE]),
)
_LINEAR = _cases(
    3,
    ("LinearSVC", {}, [*_PLAIN, _MANY]),
    ("LinearSVC", {"C": 100}, [_WIDE, _SPARSE]),
    ("LogisticRegression", {}, [*_PLAIN, _MANY]),
    ("Perceptron", {}, [_NARROW, _SPARSE]),
    ("LinearSVR", {}, [_NARROW, _SPARSE]),
    ("Ridge", {}, _PLAIN),
    ("Lasso", {"alpha": 0.001}, _PLAIN),
)
_STRUCTURE = _cases(
    2,
    ("PCA", {"n_components": 8}, _PLAIN),
    ("KMeans", {"n_clusters": 8}, _PLAIN),
    ("KMeans", {"n_clusters": 100}, [_MANY]),
    ("KNeighborsClassifier", {}, _PLAIN),
)
_KERNEL_LIBRARIES = [replace(each, certified=False) for each in (MARGENT, *ONEDAL[::-1], SKLEARN)]
#: Ways for margent to stop short as a peer does, the hastiest first.
_HASTE: dict[str, list[dict[str, float]]] = {
    "LinearSVC": [{"tol": tol} for tol in (0.9, 0.6, 0.3, 0.1, 0.03)],
    "KMeans": [{"n_init": 1, "max_iter": limit} for limit in (1, 3, 10, 30)],
}


@dataclass(frozen=True)
class _Standing:
    fit: float
    use: float
    cells: list[str]


def _measure(library: Library, case: Case, folder: Path, seconds: float, patience: float) -> Result:
    if case.estimator not in {each.estimator for each in _STRUCTURE}:
        return measure(library, case, folder, seconds, patience)
    arguments = (library, case, folder, seconds, None, patience, range(3))
    return in_own_process(structure.measure, *arguments)


def _as_rough(case: Case, peer: Result, folder: Path, seconds: float) -> str:
    """The ratio of the fits, when margent stops at an objective no worse than the peer's."""
    ours = (structure if case in _STRUCTURE else linear).LIBRARIES[0]
    for haste in _HASTE.get(case.estimator, []):
        result = _measure(
            ours, replace(case, parameters=case.parameters | haste), folder, seconds, 0
        )
        if (result.objective or result.score) <= (peer.objective or peer.score):
            return f"{peer.fit_seconds / result.fit_seconds:.1f}×"
    return "-"


def _race(case: Case, folder: Path, seconds: float) -> tuple[dict[str, Result], float]:
    """The results, and the time after which a peer that has none was stopped."""
    patience = 0.0

    def run(library: Library) -> Result:
        nonlocal patience
        try:
            result = _measure(library, case, folder, seconds, patience)
        except (RuntimeError, MemoryError) as error:  # Out of time, or of memory.
            if not patience or isinstance(error, NotImplementedError):
                raise
            print(f"  {library.name} stopped: {type(error).__name__}", file=sys.stderr)
            raise NotImplementedError from None
        whole = result.fit_seconds + result.predict_seconds
        # A later peer matters only if it can beat this one.
        patience = (
            min(patience, 1 + 2 * whole) if patience else min(1 + _PATIENCE * whole, _LONGEST)
        )
        return result

    kind = structure if case in _STRUCTURE else linear
    libraries = _KERNEL_LIBRARIES if case in _KERNEL else kind.LIBRARIES
    return each_result(case, libraries, run), patience


def _standing(case: Case, folder: Path, seconds: float) -> _Standing:
    results, patience = _race(case, folder, seconds)
    ours = results[MARGENT.name]
    cells = [str(case), f"{milliseconds(ours.fit_seconds)} / {milliseconds(ours.predict_seconds)}"]
    peers = {name: result for name, result in results.items() if result is not ours}
    if not peers:
        least = patience / ours.fit_seconds
        return _Standing(least, 0, [*cells, "all stopped", f"over {least:.0f}×", "-", "-", "-"])
    name = min(peers, key=lambda name: peers[name].fit_seconds)
    fit, use = ratios(case, results)
    quality = f"{ours.score:.4g} / {peers[name].score:.4g}"
    if ours.objective and (theirs := peers[name].objective):
        quality += f" ({theirs / ours.objective - 1:+.0e})"
    rough = _as_rough(case, peers[name], folder, seconds) if fit < 1 else "-"
    cells += [name, f"{fit:.1f}×", f"{use:.1f}×", quality, rough]
    print(" ", *cells[1:], sep="  ", file=sys.stderr)
    return _Standing(fit, use, cells)


def report(suite: str, folder: Path, match: str, seconds: float) -> Iterator[str]:
    standings = [_standing(case, folder, seconds) for case in SUITES[suite] if match in str(case)]
    if not standings:
        return
    standings.sort(key=lambda each: min(each.fit, each.use or each.fit))
    columns = ([each.fit for each in standings], [each.use for each in standings if each.use])
    means = [f"**{geometric_mean(column):.1f}×**" if column else "-" for column in columns]
    header = [
        "Worst first",
        "Fit / use, in ms",
        "Fastest to fit",
        "Fit",
        "Use",
        "Score: ours / its",
        "Fit as rough",
    ]
    yield table(
        header, [*(each.cells for each in standings), ["Geometric mean", "", "", *means, "", ""]]
    )


SUITES = {"sweep-kernel": _KERNEL, "sweep-linear": _LINEAR, "sweep-structure": _STRUCTURE}
