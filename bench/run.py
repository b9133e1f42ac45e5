"""Runs margent beside its peers, and prints the tables of the benchmark pages in docs."""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import commands
import dask_cluster
import explaining
import interfaces
import linear
import margent
import nist
import playground
import reading
import stream_data
import stream_drift
import stream_svm
import structure
import sweep
import table_scores
import tables
import threads
import tuning
from cases import LINEAR_SUITES, MEMORY_CASES, STRUCTURE_SUITES, SUITES, Case
from measure import MARGENT, ONEDAL, SKLEARN, measure_each

#: Gives a suite's tables, from the folder of data, a part of the cases' names, and the seconds.
Suite = Callable[[Path, str, float], Iterable[str]]


def on_streams(report: Callable[[Path, list[str]], Iterable[str]]) -> Suite:
    return lambda data, match, _: report(data, stream_data.available(data, match))


def on_cases(
    report: Callable[[list[Case], Path, float], Iterable[str]], suites: Mapping[str, list[Case]]
) -> dict[str, Suite]:
    def run(cases: list[Case], data: Path, match: str, seconds: float) -> Iterable[str]:
        return report([case for case in cases if match in str(case)], data, seconds)

    return {name: partial(run, cases) for name, cases in suites.items()}


def kernel_tables(cases: list[Case], data: Path, seconds: float) -> Iterator[str]:
    libraries = [MARGENT, SKLEARN, *(ONEDAL if find_spec("sklearnex") else [])]
    rows = [
        (case, found) for case in cases if (found := measure_each(case, libraries, data, seconds))
    ]
    if rows:
        yield tables.speed(rows, [library.name for library in libraries])
        yield tables.accuracy(rows)


def memory_table(cases: list[Case], data: Path, _seconds: float) -> Iterator[str]:
    alone = [replace(MARGENT, certified=False)]
    rows = [
        (case, found[MARGENT.name])
        for case in cases
        if (found := measure_each(case, alone, data, 0))
    ]
    if rows:
        yield tables.memory(rows)


ALL_SUITES: dict[str, Suite] = {
    **on_cases(kernel_tables, SUITES),
    **on_cases(linear.report, LINEAR_SUITES),
    **on_cases(structure.report, STRUCTURE_SUITES),
    **{name: partial(sweep.report, name) for name in sweep.SUITES},
    "limits": interfaces.limits,
    "threads": threads.report,
    "interfaces": interfaces.report,
    "nist": lambda data, *_: nist.report(data),
    **on_cases(memory_table, {"memory": MEMORY_CASES}),
    "updates": on_streams(stream_svm.updates),
    "frames": on_streams(stream_svm.frames),
    "budgets": on_streams(stream_svm.budgets),
    "drift": on_streams(stream_drift.report),
    **{name: partial(commands.report, name) for name in commands.SUITES},
    **{name: partial(tuning.report, name) for name in tuning.SUITES},
    **{name: partial(explaining.report, name) for name in explaining.SUITES},
    "table-scores": lambda data, match, _: table_scores.report(data, match),
    "reading": lambda _, match, __: reading.report(match),
    "playground": lambda _, match, __: playground.report(match),
    "dask": lambda data, match, _: dask_cluster.report(data, match),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "--data",
        type=Path,
        default=Path(__file__).resolve().parents[1] / "build" / "data",
        help="the folder with the data sets (default: build/data)",
    )
    parser.add_argument(
        "--suite", choices=ALL_SUITES, action="extend", nargs="+", help="default: all"
    )
    parser.add_argument("--match", default="", help="run only the cases with this in their name")
    parser.add_argument(
        "--seconds", type=float, default=4, help="repeat for this long (default: 4)"
    )
    return parser.parse_args()


def describe_machine() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ["margent", "scikit-learn", "river"]
    optional = {"scikit-learn-intelex": "sklearnex"} | linear.PACKAGES | structure.PACKAGES
    packages += [package for package, module in optional.items() if find_spec(module)]
    return (
        f"{processor[1] if processor else 'A processor'} with {margent.instruction_sets()[0]}, "
        f"{margent.default_threads()} cores; " + ", ".join(f"{p} {version(p)}" for p in packages)
    )


def main() -> None:
    arguments = parse_arguments()
    print(describe_machine())
    for suite in arguments.suite or ALL_SUITES:
        if found := list(ALL_SUITES[suite](arguments.data, arguments.match, arguments.seconds)):
            print(f"\n## {suite}", *found, sep="\n\n", flush=True)


if __name__ == "__main__":
    main()
