"""Brings the partitions of X and of its columns onto the workers, lines them up and joins them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import dask
import dask.array
import numpy as np
import scipy.sparse
from distributed import Client, Future, get_client
from numpy.typing import NDArray

from .._arrays import Samples, as_column, as_samples, count_rows

#: Partitions move only while the busiest worker has this many times its share of the rows.
_BEARABLE_LOAD = 1.1


class Rows(NamedTuple):
    """Some of the data, on a worker."""

    X: Samples
    #: Such as y and the weights. One that was not given is None.
    columns: list[Any]
    #: Each row's place in the whole data.
    numbers: NDArray[np.uint32]


def current_client() -> Client:
    try:
        return get_client()
    except ValueError:
        advice = "start one first, as in `client = distributed.Client()`"
        raise RuntimeError(f"margent.dask needs a Dask client; {advice}") from None


def threads_by_worker(client: Client) -> dict[str, int]:
    """Waits for a worker if there is none."""
    while not (threads := client.nthreads()):
        client.wait_for_workers(1)
    return dict(sorted(threads.items()))


def submit_to(client: Client, worker: str, *call: Any) -> Future:
    """If that worker is gone, any other will do."""
    return client.submit(*call, workers=[worker], allow_other_workers=True, pure=False)


def head_of(X: Samples) -> Samples:
    """Something with the width and the column names of X, and no rows."""
    if hasattr(X, "iloc"):
        return X._meta if dask.is_dask_collection(X) else X.iloc[:0].copy()
    return np.empty((0, X.shape[1]))


def partitions_of(data: Any, count: int = 1) -> list[Any]:
    """Whole rows, as delayed values. What is not a Dask collection is cut into `count`."""
    if isinstance(data, dask.array.Array):
        data = data.rechunk(dict.fromkeys(range(1, data.ndim), -1)) if data.ndim > 1 else data
    if dask.is_dask_collection(data):
        # Optimising X and y apart would run the steps that they share twice, perhaps differently.
        parts = data.to_delayed(optimize_graph=False)
        return list(parts.ravel() if isinstance(parts, np.ndarray) else parts)
    if scipy.sparse.issparse(data):
        data = data.tocsr()
    rows = data.iloc if hasattr(data, "iloc") else data
    edges = np.linspace(0, count_rows(data), count + 1).astype(int)
    return [dask.delayed(rows[a:b], traverse=False) for a, b in pairwise(edges)]


def _describe(part: Any) -> tuple[int, Samples, bool]:
    is_table = len(part.shape) == 2
    return part.shape[0], head_of(part) if is_table else None, scipy.sparse.issparse(part)


def _join_samples(parts: list[Samples], sparse: bool) -> Samples:
    parts = [as_samples(part, "margent.dask") for part in parts]
    if sparse:
        return scipy.sparse.vstack([scipy.sparse.csr_matrix(part) for part in parts], "csr")
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _join(parts: list[Samples], columns: list[Any], spans: list[Any], sparse: bool) -> Rows:
    """Each column is None, or a list of (partition, start, stop)."""
    joined = [
        column and np.concatenate([as_column(np.asarray(p)[a:b], "fit") for p, a, b in column])
        for column in columns
    ]
    numbers = np.concatenate([np.arange(*span, dtype=np.uint32) for span in spans])
    return Rows(_join_samples(parts, sparse), joined, numbers)


class _Spread(NamedTuple):
    """The partitions of one collection. Number i has the rows from edges[i] to edges[i + 1]."""

    futures: list[Future]
    edges: list[int]

    def slices(self, start: int, stop: int) -> list[list[Any]]:
        first = int(np.searchsorted(self.edges, start, "right")) - 1
        last = int(np.searchsorted(self.edges, stop, "left"))
        return [
            [self.futures[i], max(start - self.edges[i], 0), stop - self.edges[i]]
            for i in range(first, last)
            if self.edges[i] < self.edges[i + 1]
        ]


class Partitions:
    """X and its columns in the workers' memory. Each may be cut in its own way."""

    def __init__(self, client: Client, X: Samples, columns: dict[str, Any]) -> None:
        self._client = client
        self.workers = threads_by_worker(client)
        given = {name: data for name, data in ({"X": X} | columns).items() if data is not None}
        delayed = [partitions_of(_as_array(data), len(self.workers)) for data in given.values()]
        computed = iter(
            client.compute([p for parts in delayed for p in parts], optimize_graph=False)
        )
        futures = [[next(computed) for _ in parts] for parts in delayed]
        described = client.gather([client.map(_describe, parts, pure=False) for parts in futures])
        spreads = {
            name: _Spread(parts, np.cumsum([0, *(rows for rows, _, _ in facts)]).tolist())
            for name, parts, facts in zip(given, futures, described, strict=True)
        }
        self._samples = spreads["X"]
        self._columns = [spreads.get(name) for name in columns]
        self.rows = self._samples.edges[-1]
        for name, spread in spreads.items():
            if spread.edges[-1] != self.rows:
                raise ValueError(f"X has {self.rows} rows, and {name} has {spread.edges[-1]}")
        #: The partitions of X that have rows.
        self.filled = [i for i, (rows, _, _) in enumerate(described[0]) if rows > 0]
        if not self.filled:
            raise ValueError("there are no samples to train on")
        self.head = _common_head([described[0][i][1] for i in self.filled])
        self._sparse = any(described[0][i][2] for i in self.filled)

    def by_worker(self) -> dict[str, list[int]]:
        """Leaves partitions where they are, unless moving a few evens out the work."""
        holders = self._client.who_has(self._samples.futures)
        sizes = np.diff(self._samples.edges)
        groups: dict[str, list[int]] = {worker: [] for worker in self.workers}
        loads = dict.fromkeys(self.workers, 0.0)

        def give(worker: str, i: int) -> None:
            groups[worker].append(i)
            loads[worker] += sizes[i] / self.workers[worker]

        for i in self.filled:
            near = [w for w in holders.get(self._samples.futures[i].key, ()) if w in groups]
            give(min(near or groups, key=loads.__getitem__), i)
        while max(loads.values()) > _BEARABLE_LOAD * self.rows / sum(self.workers.values()):
            busy, idle = max(loads, key=loads.__getitem__), min(loads, key=loads.__getitem__)
            shift = sizes[groups[busy]]
            after = np.maximum(
                loads[busy] - shift / self.workers[busy], loads[idle] + shift / self.workers[idle]
            )
            if after.min() >= loads[busy] * (1 - 1e-9):
                break
            i = groups[busy].pop(after.argmin())
            loads[busy] -= sizes[i] / self.workers[busy]
            give(idle, i)
        return {worker: sorted(group) for worker, group in groups.items() if group}

    def join(self, worker: str, group: Sequence[int]) -> Future:
        """The `Rows` of these partitions of X."""
        spans = [self._samples.edges[i : i + 2] for i in group]
        columns = [
            column and [piece for span in spans for piece in column.slices(*span)]
            for column in self._columns
        ]
        parts = [self._samples.futures[i] for i in group]
        return submit_to(self._client, worker, _join, parts, columns, spans, self._sparse)


def _as_array(data: Any) -> Any:
    data = data if hasattr(data, "shape") else np.asarray(data)
    if len(data.shape) not in (1, 2):
        raise ValueError(f"the data must have one or two dimensions, got {len(data.shape)}")
    return data


def _common_head(heads: list[Samples]) -> Samples:
    if any(head is None for head in heads):
        raise ValueError("X must have two dimensions, with a row for each sample")
    if len({tuple(getattr(head, "columns", head.shape)) for head in heads}) > 1:
        raise ValueError("every partition of X must have the same columns")
    return heads[0]
