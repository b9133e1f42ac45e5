"""Times the reading of large CSV files beside pandas, with the peak memory of each."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from command_files import FOLDER
from commands import PROGRAM
from tables import table

CASES = [f"{kind} {size} MB" for size in (100, 1000) for kind in ("numbers", "mixed")]
#: Only these rows have a target, so that `train` spends its time on reading.
LABELLED_ROWS = 1000
BLOCK_ROWS = 20_000

#: A process inherits its parent's peak memory, so a small one starts each command.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
child = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=True)
seconds = time.perf_counter() - start
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, child.stdout.decode())
"""
PANDAS = """
import sys, time, pandas
start = time.perf_counter()
pandas.read_csv(sys.argv[1])
print(time.perf_counter() - start)
"""


def _numbers(random: np.random.RandomState) -> list[str]:
    line = ",".join(["%.6f"] * 20)
    return [line % tuple(row) for row in random.randn(BLOCK_ROWS, 20) * 10]


def _mixed(random: np.random.RandomState) -> list[str]:
    """An id, a name in quotes, three categories, a date, and four numbers of which one has gaps."""
    jobs = ["teacher", "self-employed", "technician", "retired", "in, or after, training"]
    days = np.datetime64("2020-01-01") + random.randint(1500, size=BLOCK_ROWS)
    return [
        f'{a},"Name{b}, {c % 999}","{jobs[c % 5]}",town {a % 200},{"yes" if b % 3 else "no"},{day},'
        f"{18 + b % 70},{c % 10**6 / 100},{'' if a % 9 == 0 else a % 977 / 10},{b % 2000 - 1000}"
        for (a, b, c), day in zip(random.randint(10**8, size=(BLOCK_ROWS, 3)), days, strict=True)
    ]


HEADERS = {
    "numbers": ",".join(f"x{i}" for i in range(20)),
    "mixed": "id,name,job,town,owner,joined,age,income,score,balance",
}


def _file_named(name: str) -> Path:
    path = FOLDER / f"{name.replace(' ', '-')}.csv"
    if path.exists():
        return path
    kind, megabytes, _ = name.split()
    make = _numbers if kind == "numbers" else _mixed
    random = np.random.RandomState(0)
    draft = path.with_suffix(".draft")
    with draft.open("w") as file:
        file.write(f"y,{HEADERS[kind]}\n")
        file.writelines(f"{i % 2},{row}\n" for i, row in enumerate(make(random)[:LABELLED_ROWS]))
        while file.tell() < int(megabytes) * 10**6:
            file.writelines(f",{row}\n" for row in make(random))
    return draft.rename(path)


def _measure(words: list[str]) -> tuple[float, float, str]:
    """Seconds, peak megabytes, and what it printed."""
    output = subprocess.check_output([sys.executable, "-S", "-c", LAUNCHER, *words], text=True)
    seconds, kilobytes, printed = output.split(" ", 2)
    return float(seconds), int(kilobytes) * 1.024e-3, printed


def _cells(name: str, model: str) -> list[str]:
    print(name, file=sys.stderr, flush=True)
    path = str(_file_named(name))
    train = [PROGRAM, "train", path, "--target", "y", "--model", "logistic", "-o", model]
    ours, our_peak, _ = min(_measure(train) for _ in range(3))
    runs = [_measure([sys.executable, "-c", PANDAS, path]) for _ in range(2)]
    theirs, their_peak = min((float(printed), peak) for _, peak, printed in runs)
    predict, predict_peak, _ = _measure([PROGRAM, "predict", model, path, "-o", "/dev/null"])
    return [
        name,
        f"{ours:.2f} / {theirs:.2f}",
        f"{theirs / ours:.1f}×",
        f"{our_peak:,.0f} / {their_peak:,.0f}",
        f"{predict:.2f}",
        f"{predict_peak:,.0f}",
    ]


def report(match: str) -> Iterator[str]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=FOLDER) as scratch:
        rows = [_cells(name, f"{scratch}/model") for name in CASES if match in name]
    if rows:
        header = ["File", "Seconds, margent / pandas", "", "Peak MB", "predict, s", "Peak MB"]
        yield table(header, rows)
