"""Tuning, with the folds and gammas spread over the workers. Each of those holds all the rows."""

import copy
import sys
import time
from collections.abc import Iterable
from typing import Any

import numpy as np
from distributed import Client, Future, as_completed

from .. import _native, _tuning
from .._arrays import Samples, as_column
from .._parameters import number, seed_for
from ._partitions import Partitions, Rows, current_client, submit_to
from ._svm import SVC, SVR, is_scalar, refuse_local_options, score_of
from ._worker import stop_if_cancelled


class _Job:
    """A search, as the workers see it. Every task makes the same folds from it."""

    def __init__(self, search: Any, weight: Any) -> None:
        parameters = search.get_params(deep=False)
        if search.random_state is not None:
            parameters["random_state"] = seed_for(search.random_state)
        if isinstance(search.cv, Iterable) and not hasattr(search.cv, "split"):
            parameters["cv"] = list(search.cv)
        elif getattr(search.cv, "random_state", 0) is None:
            parameters["cv"] = copy.copy(search.cv)
            parameters["cv"].random_state = np.random.randint(2**31)
        self._search = type(search)(**parameters)
        self._weight = weight
        limit = np.inf if search.time_limit is None else number("time_limit", search.time_limit)
        self.deadline = time.time() + limit

    def _exam(self, rows: Rows) -> tuple[Samples, _native.Answers, _native.TuningOptions]:
        y, weights, groups = rows.columns
        weights = self._weight if weights is None else weights
        X, targets, weights, options = copy.deepcopy(self._search)._exam(rows.X, y, weights, groups)
        return X, _native.Answers(targets, weights, 1), options

    def resume(self, rows: Rows, results: list[bytes], workers: int) -> Any:
        """The outcome, or a list of assignments."""
        X, answers, options = self._exam(rows)
        found = _native.resume_search(X, answers, options, results, workers)
        return found if isinstance(found, list) else self._search._outcome(found, options)

    def carry_out(self, rows: Rows, assignment: bytes) -> bytes:
        X, answers, options = self._exam(rows)
        if options.time_limit is not None:
            options.time_limit = max(self.deadline - time.time(), 1e-9)
        return _native.do_assignment(X, answers, options, assignment, 1, stop_if_cancelled())


def _spread(
    client: Client, job: _Job, seats: list[tuple[str, Future]], assignments: list[bytes]
) -> list[bytes]:
    """Each seat, a worker's thread with that worker's rows, takes the next when it is free."""
    waiting, results = assignments[::-1], []
    running: dict[Future, tuple[str, Future]] = {}
    finished = as_completed(loop=client.loop)

    def start(seat: tuple[str, Future]) -> None:
        if waiting and time.time() < job.deadline:
            future = submit_to(client, seat[0], job.carry_out, seat[1], waiting.pop())
            running[future] = seat
            finished.add(future)

    try:
        for seat in seats:
            start(seat)
        for future in finished:
            start(running.pop(future))
            results.append(future.result())
    finally:
        for future in running:
            future.release()
    return results


class _SearchOnCluster(_tuning._BaseCV):
    def _search(self, X: Samples, y: Any, sample_weight: Any, groups: Any) -> _tuning.Outcome:
        refuse_local_options(vars(self))
        if y is None:
            as_column(y, self)
        client, verbose = current_client(), self._unfitted()._watcher() is not None
        weight = sample_weight if is_scalar(sample_weight) else None
        weights = sample_weight if weight is None else None
        partitions = Partitions(client, X, {"y": y, "sample_weight": weights, "groups": groups})
        seats = []
        for worker, threads in partitions.workers.items():
            seats += [(worker, partitions.join(worker, partitions.filled))] * threads
        job = _Job(self, weight)
        results: list[bytes] = []
        while True:
            is_late = time.time() >= job.deadline
            workers = 0 if is_late else len(seats)
            found = client.submit(job.resume, seats[0][1], results, workers, pure=False).result()
            if isinstance(found, _tuning.Outcome):
                return found._replace(out_of_time=is_late)
            if verbose:
                print(f"[margent] {len(results)} tasks done, {len(found)} next", file=sys.stderr)
            results = results + _spread(client, job, seats, found)

    def score(self, X: Samples, y: Any, sample_weight: Any = None) -> float:
        """That of `best_estimator_`."""
        return score_of(self, X, y, sample_weight)


class SVCCV(_SearchOnCluster, _tuning.SVCCV):
    """`margent.SVCCV`, on a cluster. `cache_size` is for each of a worker's threads."""

    _machine = SVC


class SVRCV(_SearchOnCluster, _tuning.SVRCV):
    """`margent.SVRCV`, on a cluster. `cache_size` is for each of a worker's threads."""

    _machine = SVR
