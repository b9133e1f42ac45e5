"""Runs margent beside its peers, and prints the tables of the benchmark pages in docs."""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace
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
from cases import LINEAR_SUITES, MEMORY_CASES, STRUCTURE_SUITES, SUITES
from measure import MARGENT, ONEDAL, SKLEARN, Library, measure_each

#: Each gives its own tables.
STREAM_SUITES = {
    "updates": stream_svm.updates,
    "frames": stream_svm.frames,
    "budgets": stream_svm.budgets,
    "drift": stream_drift.report,
}
PLAIN_SUITES = {
    "limits": interfaces.limits,
    "threads": threads.report,
    "interfaces": interfaces.report,
}
ALL_SUITES = [
    *SUITES,
    *LINEAR_SUITES,
    *STRUCTURE_SUITES,
    *sweep.SUITES,
    *PLAIN_SUITES,
    "nist",
    "memory",
    *STREAM_SUITES,
    *commands.SUITES,
    *tuning.SUITES,
    *explaining.SUITES,
    "table-scores",
    "reading",
    "playground",
    "dask",
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "--data",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "shared" / "data",
        help="the folder with the data sets (default: ../shared/data)",
    )
    parser.add_argument(
        "--suite", choices=ALL_SUITES, action="extend", nargs="+", help="default: all"
    )
    parser.add_argument("--match", default="", help="run only the cases with this in their name")
    parser.add_argument(
        "--seconds", type=float, default=4, help="repeat for this long (default: 4)"
    )
    return parser.parse_args()


def describe_machine(with_onedal: bool) -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ["margent", "scikit-learn", "river"] + ["scikit-learn-intelex"] * with_onedal
    optional = linear.PACKAGES | structure.PACKAGES
    packages += [package for package, module in optional.items() if find_spec(module)]
    return (
        f"{processor[1] if processor else 'A processor'} with {margent.instruction_sets()[0]}, "
        f"{margent.default_threads()} cores; " + ", ".join(f"{p} {version(p)}" for p in packages)
    )


def run_fits(suite: str, libraries: list[Library], arguments: argparse.Namespace) -> Iterator[str]:
    alone = suite == "memory"
    runners = [replace(MARGENT, certified=False)] if alone else libraries
    seconds = 0 if alone else arguments.seconds
    rows = [
        (case, results)
        for case in (MEMORY_CASES if alone else SUITES[suite])
        if arguments.match in str(case)
        and (results := measure_each(case, runners, arguments.data, seconds))
    ]
    if rows and alone:
        yield tables.memory([(case, results[MARGENT.name]) for case, results in rows])
    elif rows:
        yield tables.speed(rows, [library.name for library in libraries])
        yield tables.accuracy(rows)


def main() -> None:
    arguments = parse_arguments()
    with_onedal = find_spec("sklearnex") is not None
    libraries = [MARGENT, SKLEARN, *(ONEDAL if with_onedal else [])]
    print(describe_machine(with_onedal))
    for suite in arguments.suite or ALL_SUITES:
        if suite in STREAM_SUITES:
            names = stream_data.available(arguments.data, arguments.match)
            found = list(STREAM_SUITES[suite](arguments.data, names))
        elif suite in commands.SUITES:
            found = list(commands.report(suite, arguments.data, arguments.match, arguments.seconds))
        elif suite in tuning.SUITES or suite in explaining.SUITES:
            module = tuning if suite in tuning.SUITES else explaining
            found = list(module.report(suite, arguments.data, arguments.match, arguments.seconds))
        elif suite in sweep.SUITES:
            found = list(sweep.report(suite, arguments.data, arguments.match, arguments.seconds))
        elif suite in PLAIN_SUITES:
            found = list(PLAIN_SUITES[suite](arguments.data, arguments.match, arguments.seconds))
        elif suite == "table-scores":
            found = list(table_scores.report(arguments.data, arguments.match))
        elif suite == "reading":
            found = list(reading.report(arguments.match))
        elif suite == "playground":
            found = list(playground.report(arguments.match))
        elif suite == "dask":
            found = list(dask_cluster.report(arguments.data, arguments.match))
        elif suite == "nist":
            found = list(nist.report(arguments.data))
        elif listed := (LINEAR_SUITES | STRUCTURE_SUITES).get(suite):
            cases = [case for case in listed if arguments.match in str(case)]
            report = linear.report if suite in LINEAR_SUITES else structure.report
            found = list(report(cases, arguments.data, arguments.seconds))
        else:
            found = list(run_fits(suite, libraries, arguments))
        if found:
            print(f"\n## {suite}", *found, sep="\n\n", flush=True)


if __name__ == "__main__":
    main()
