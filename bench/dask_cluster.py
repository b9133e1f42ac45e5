"""Times margent.dask on worker processes beside the local fit, and checks the cost model."""

import itertools
import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import margent
from data_sets import Data
from measure import in_own_process, peak_bytes
from tables import table

_PARTITIONS = 16


@dataclass(frozen=True)
class Problem:
    name: str
    rows: int
    C: float = 1.0
    gamma: float | str = "scale"

    def __str__(self) -> str:
        return f"{self.name} {self.rows:,}"

    def write(self, folder: Path, to: Path) -> None:
        if self.name == "generated":
            X, y, _, _ = Data("generated", rows=self.rows, features=20).load(folder)
        elif self.name == "separated":
            y = np.arange(self.rows) % 2
            X = np.random.RandomState(0).randn(self.rows, 20) + 2.0 * y[:, None]
        else:
            split = Data(self.name).load(folder)
            X, y = np.vstack([split.X, split.X_test]), np.concatenate([split.y, split.y_test])
        np.save(to / "X.npy", X)
        np.save(to / "y.npy", y)


PROBLEMS = [
    Problem("generated", 125_000),
    Problem("generated", 250_000),
    Problem("generated", 500_000),
    Problem("ijcnn1", 141_691, C=32, gamma=2),
    Problem("separated", 125_000),
    Problem("separated", 500_000),
]


class Run(NamedTuple):
    seconds: float
    objective: float
    support: int
    features: int
    rounds: list[Any]
    #: Processor seconds, in the calling process and in all the workers.
    own_cpu: float
    workers_cpu: float = 0
    #: On the loopback interface, and the rise in the peak memory of the client and its scheduler.
    wire_bytes: int = 0
    client_bytes: int = 0

    def total(self, field: str) -> float:
        return float(sum(getattr(one, field) for one in self.rounds))


def _timed(model: Any, X: Any, y: Any) -> Run:
    start, cpu = time.perf_counter(), time.process_time()
    model.fit(X, y)
    seconds, rounds = time.perf_counter() - start, getattr(model, "rounds_", [])
    cpu = time.process_time() - cpu
    return Run(seconds, model.objective_, len(model.support_), X.shape[1], rounds, cpu)


def _local(problem: Problem, files: Path) -> Run:
    model = margent.SVC(C=problem.C, gamma=problem.gamma, n_jobs=2)
    return _timed(model, np.load(files / "X.npy"), np.load(files / "y.npy"))


def _read(path: Path, start: int, stop: int) -> Any:
    return np.array(np.load(path, mmap_mode="r")[start:stop])


def _on_workers(path: Path) -> Any:
    import dask.array

    whole = np.load(path, mmap_mode="r")
    edges = np.linspace(0, len(whole), _PARTITIONS + 1).astype(int)
    parts = [
        dask.array.from_delayed(dask.delayed(_read)(path, a, b), whole[a:b].shape, whole.dtype)
        for a, b in itertools.pairwise(edges)
    ]
    return dask.array.concatenate(parts)


def _on_cluster(problem: Problem, files: Path, workers: int) -> Run:
    """The time includes reading the files. The client has one thread, as each worker does."""
    import psutil
    from distributed import Client, LocalCluster

    import margent.dask

    def wire_bytes() -> int:
        return int(psutil.net_io_counters(pernic=True)["lo"].bytes_sent)

    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        X, y = _on_workers(files / "X.npy"), _on_workers(files / "y.npy")
        model = margent.dask.SVC(C=problem.C, gamma=problem.gamma, n_jobs=1)
        model.fit(X[::499], y[::499])  # So that the workers have done their imports.
        cpu = sum(client.run(time.process_time).values())
        before, memory = wire_bytes(), peak_bytes()
        run = _timed(model, X, y)
        return run._replace(
            workers_cpu=sum(client.run(time.process_time).values()) - cpu,
            wire_bytes=wire_bytes() - before,
            client_bytes=peak_bytes() - memory,
        )


class CostModel:
    """That of docs/dask.md."""

    def __init__(self, rows: int, run: Run, workers: int) -> None:
        shards, coordinator = run.total("worker_seconds"), run.total("coordinator_seconds")
        values = run.support * (run.features + 12)
        self.a = shards * workers / (rows * values)
        self.b = coordinator / (run.support * values)
        self.latency = (run.seconds - shards - coordinator) / len(run.rounds)

    def seconds(self, rows: float, support: float, features: int, workers: int) -> float:
        rounds = 10 + max(0, math.log2(support / 2048))
        work = (self.a * rows / workers + self.b * support) * support * (features + 12)
        return work + rounds * self.latency

    @staticmethod
    def traffic(support: float, features: int, workers: int) -> float:
        return max(support, 2048) * (8 * features + 28) * (1.1 * workers + 5)


def _megabytes(count: float) -> str:
    return f"{count / 1e6:,.1f}"


def _speed(results: dict[Problem, tuple[Run, Run, Run]]) -> str:
    header = ["Seconds", "Support vectors", "Local, 2 threads", "1 worker", "2 workers"]
    header += ["1 ÷ 2 workers", "2 workers ÷ local", "Objectives differ by"]
    rows = [
        [
            str(problem),
            f"{two.support:,}",
            *(f"{run.seconds:.3g}" for run in (local, one, two)),
            f"{one.seconds / two.seconds:.2f}",
            f"{two.seconds / local.seconds:.2f}",
            f"{abs(two.objective / local.objective - 1):.0e}",
        ]
        for problem, (local, one, two) in results.items()
    ]
    return table(header, rows)


def _processor_time(results: dict[Problem, tuple[Run, Run, Run]]) -> str:
    header = ["Processor seconds", "Local", "1 worker", "Its client", "2 workers", "Their client"]
    rows = []
    for problem, (local, one, two) in results.items():
        seconds = local.own_cpu, one.workers_cpu, one.own_cpu, two.workers_cpu, two.own_cpu
        rows.append([str(problem), *(f"{t:.3g}" for t in seconds)])
    return table(header, rows)


def _costs(results: dict[Problem, tuple[Run, Run, Run]]) -> Iterator[str]:
    # The constants come from the longest fit alone, as the model is meant for longer ones.
    longest = max(results, key=lambda problem: results[problem][2].seconds)
    model = CostModel(longest.rows, results[longest][2], 2)
    times, traffic = [], []
    for problem, (_, one, two) in results.items():
        sizes = two.support, two.features
        shards, coordinator = two.total("worker_seconds"), two.total("coordinator_seconds")
        parts = shards, coordinator, two.seconds - shards - coordinator
        both = [
            f"{run.seconds:.3g} ({model.seconds(problem.rows, *sizes, workers):.3g})"
            for workers, run in ((2, two), (1, one))
        ]
        times.append([str(problem), str(len(two.rounds)), *(f"{t:.2f}" for t in parts), *both])
        messages = _megabytes(two.total("sent") + two.total("received"))
        traffic.append(
            [
                str(problem),
                _megabytes(8 * problem.rows * two.features),
                f"{messages} ({_megabytes(model.traffic(*sizes, 2))})",
                _megabytes(two.total("received")),
                _megabytes(two.wire_bytes),
                _megabytes(two.client_bytes),
            ]
        )
    yield f"From {longest}: a = {model.a:.2g} s, b = {model.b:.2g} s, L = {model.latency:.2g} s."
    header = ["Seconds", "Rounds", "Shards", "Coordinator", "The rest", "2 workers (model)"]
    yield table([*header, "1 worker (model)"], times)
    yield table(
        ["MB", "Data", "Messages (model)", "To the client", "On loopback", "Client's growth"],
        traffic,
    )


def report(folder: Path, match: str) -> Iterator[str]:
    results = {}
    for problem in PROBLEMS:
        is_absent = problem.name == "ijcnn1" and not (folder / "ijcnn1.train.svm.xz").exists()
        if match not in str(problem) or is_absent:
            continue
        with tempfile.TemporaryDirectory() as name:
            in_own_process(problem.write, folder, files := Path(name))
            one, two = (in_own_process(_on_cluster, problem, files, count) for count in (1, 2))
            results[problem] = in_own_process(_local, problem, files), one, two
    if results:
        yield _speed(results)
        yield _processor_time(results)
        yield from _costs(results)
