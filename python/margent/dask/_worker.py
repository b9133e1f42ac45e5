"""What runs on a worker during a fit."""

import re
import threading
import time
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from dask.sizeof import sizeof
from distributed import get_worker
from numpy.typing import NDArray

from .. import _native
from .._arrays import as_dense, as_weights
from .._classes import encode_labels
from .._model import Targets
from ._partitions import Rows


def labels_in(rows: Rows) -> NDArray[Any]:
    try:
        classes: NDArray[Any] = encode_labels(rows.columns[0]).classes
    except ValueError as error:
        cause = re.sub(r"^row (\d+)", lambda row: f"row {rows.numbers[int(row[1])]}", str(error))
        raise ValueError(cause) from None
    return classes


def stop_if_cancelled() -> Callable[[_native.Progress], None]:
    """A watcher for the running task. Dask cannot stop one that nobody waits for any longer."""
    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())

    def watch(_: _native.Progress) -> None:
        if task is not None and task.state == "cancelled":
            raise InterruptedError("the fit was cancelled")

    return watch


class Reply(NamedTuple):
    #: None if the shard needs a briefing.
    message: bytes | None
    fingerprint: int
    seconds: float


class Shard:
    """One worker's rows, and the library's state for them, which the tasks change in place.

    Dask may copy, spill or recompute it at any time. Only the rows survive that, and the
    coordinator then restores the rest from its coefficients.
    """

    def __init__(self, rows: Rows, labels: Targets, number: int, weight: float | None) -> None:
        self._arguments = rows, labels, number, weight
        y, weights = rows.columns
        if labels.names:
            y = np.searchsorted(labels.classes, y)
        y = np.ascontiguousarray(y, dtype=np.float64)
        weights = as_weights(weight if weights is None else weights, len(y))
        self._shard = _native.Shard(rows.X, y, weights, rows.numbers, number)
        self._classifies = labels.classes is not None
        self._lock = threading.Lock()
        probes = rows.X[:: len(y) // 64 + 1][:, :1000]
        evidence = [y, as_dense(probes), y[:0] if weights is None else weights]
        self._fingerprint = hash(tuple(zlib.crc32(np.ascontiguousarray(a).data) for a in evidence))

    def __reduce__(self) -> tuple[Any, ...]:
        return Shard, self._arguments

    def __sizeof__(self) -> int:
        return int(sizeof(tuple(self._arguments[0])))

    def survey(self) -> Reply:
        message = self._shard.survey(self._classifies, get_worker().state.nthreads)
        return Reply(message, self._fingerprint, 0)

    def follow(self, orders: bytes) -> Reply:
        with self._lock:
            start = time.perf_counter()
            report = self._shard.follow(orders, get_worker().state.nthreads, stop_if_cancelled())
            return Reply(report, self._fingerprint, time.perf_counter() - start)
