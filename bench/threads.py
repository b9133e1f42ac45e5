"""Times the large kernel cases on one thread and on two."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cases import SUITES, Case
from data_sets import Data
from measure import MARGENT, measure_each
from tables import milliseconds, table

#: Those that take one thread over a quarter of a second.
_CASES = [
    *(case for case in SUITES["kernel"] if case.data.name in ("a9a", "ijcnn1", "fashion")),
    *(case for case in SUITES["kernel"] if case.data.name == "cal_housing"),
    Case("SVC", Data("clouds", rows=100_000, features=30)),
]


def report(folder: Path, match: str, seconds: float) -> Iterator[str]:
    libraries = [
        replace(MARGENT, name=str(count), parameters={"n_jobs": count}, certified=False)
        for count in (1, 2)
    ]
    rows = []
    for case in _CASES:
        if match in str(case) and (results := measure_each(case, libraries, folder, seconds)):
            one, two = ((each.fit_seconds, each.predict_seconds) for each in results.values())
            times = [" / ".join(map(milliseconds, pair)) for pair in (one, two)]
            rows.append([str(case), *times, *(f"{one[i] / two[i]:.2f}×" for i in (0, 1))])
    if rows:
        yield table(["Fit / predict, in ms", "One thread", "Two", "Fit", "Predict"], rows)
