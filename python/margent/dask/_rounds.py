"""Carries the messages between the coordinator, which is in the client, and the shards."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import numpy as np
from distributed import Client, as_completed

from .. import _native
from .._classes import encode_labels
from .._model import Targets
from ._partitions import Partitions, submit_to, threads_by_worker
from ._worker import Reply, Shard, labels_in

#: Past this many bytes for all the shards, one worker gets the message and the others fetch it.
_MOST_INLINE_BYTES = 4 << 20


class Round(NamedTuple):
    """What one round of a fit cost."""

    #: Bytes of the orders, once for each shard, and of the shards' reports.
    sent: int
    received: int
    #: The shards that had lost their state, and were given it again.
    restored: int
    #: In the slowest shard, in the coordinator, and in all.
    worker_seconds: float
    coordinator_seconds: float
    seconds: float


class Crew:
    """A shard on each worker that has rows."""

    def __init__(
        self, client: Client, partitions: Partitions, classifies: bool, weight: float | None
    ) -> None:
        """`weight` is that of every row, if the partitions have none."""
        self._client = client
        groups = partitions.by_worker()
        self._homes = list(groups)
        rows = [partitions.join(worker, group) for worker, group in groups.items()]
        self.labels = Targets(None)
        if classifies:
            found = np.concatenate(client.gather(client.map(labels_in, rows, pure=False)))
            # scikit-learn warns of labels that mostly occur once.
            self.labels = encode_labels(found.repeat(3))._replace(values=None)
        self._shards = [
            submit_to(
                client, home, _make_shard, own, self.labels.classes, self.labels.names, i, weight
            )
            for i, (home, own) in enumerate(zip(self._homes, rows, strict=True))
        ]
        replies = self._ask(range(len(rows)), Shard.survey)
        self.surveys = [reply.message or b"" for reply in replies]
        self._fingerprints = [reply.fingerprint for reply in replies]

    def solve(
        self,
        coordinator: _native.Coordinator,
        threads: int,
        watcher: Callable[[_native.Progress], None] | None,
    ) -> list[Round]:
        rounds = []
        while not coordinator.is_done:
            start = time.perf_counter()
            self._rehouse()
            orders = coordinator.orders()
            replies = self._send(range(len(self._shards)), orders)
            sent = len(orders) * len(replies)
            if lost := [i for i, reply in enumerate(replies) if reply.message is None]:
                briefing = coordinator.briefing()
                sent += len(briefing) * len(lost)
                for i, reply in zip(lost, self._send(lost, briefing), strict=True):
                    replies[i] = reply
            if [reply.fingerprint for reply in replies] != self._fingerprints:
                cause = "a lost partition had other rows when Dask computed it again"
                raise RuntimeError(f"{cause}; seed its random steps, or write it to a file first")
            reports = [reply.message or b"" for reply in replies]
            heard = time.perf_counter()
            coordinator.advance(reports, threads)
            end = time.perf_counter()
            seconds = max(reply.seconds for reply in replies), end - heard, end - start
            rounds.append(Round(sent, sum(map(len, reports)), len(lost), *seconds))
            if watcher is not None:
                watcher(coordinator.progress)
        return rounds

    def _rehouse(self) -> None:
        """A shard whose worker has died lodges with another, until a worker without one appears."""
        workers = threads_by_worker(self._client)
        spare = [worker for worker in workers if worker not in self._homes]
        for i, home in enumerate(self._homes):
            if home not in workers and spare:
                self._homes[i] = spare.pop()

    def _ask(self, shards: Sequence[int], method: Any, *arguments: Any) -> list[Reply]:
        futures = [
            submit_to(self._client, self._homes[i], method, self._shards[i], *arguments)
            for i in shards
        ]
        try:
            # Waiting inside `gather` would make Dask log an error of its own after Ctrl-C.
            list(as_completed(futures, loop=self._client.loop))
            return list(self._client.gather(futures))
        finally:
            # A traceback would keep them wanted, and so running, after Ctrl-C.
            for future in futures:
                future.release()

    def _send(self, shards: Sequence[int], orders: bytes) -> list[Reply]:
        if len(orders) * len(shards) > _MOST_INLINE_BYTES:
            try:
                return self._ask(shards, Shard.follow, self._client.scatter(orders, hash=False))
            except (CancelledError, OSError):
                pass  # The worker that had the only copy has died.
        return self._ask(shards, Shard.follow, orders)


def _make_shard(rows: Any, classes: Any, names: Any, number: int, weight: float | None) -> Shard:
    return Shard(rows, Targets(None, classes, names), number, weight)
