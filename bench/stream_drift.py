"""AdaptiveSVC beside River's classifiers, on streams that drift."""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from river import forest, linear_model, multiclass, neighbors, preprocessing, tree
from scipy.sparse import issparse

import margent
import stream_data
from tables import table

DELAY = 50


class Run(NamedTuple):
    accuracy: float
    microseconds: float


def one_at_a_time(model: Any, rows: Sequence[Any], labels: Sequence[Any], delay: int = 0) -> Run:
    """Test-then-train through `predict_one` and `learn_one`."""
    hits = 0
    start = time.perf_counter()
    for i, row in enumerate(rows):
        hits += model.predict_one(row) == labels[i]
        if i >= delay:
            model.learn_one(rows[i - delay], labels[i - delay])
    return Run(hits / len(rows), (time.perf_counter() - start) / len(rows) * 1e6)


def _peers(stream: stream_data.Stream) -> dict[str, list[Any]]:
    """New models. Those that depend on the features' units come plain and standardised."""

    def both(model: Any) -> list[Any]:
        if issparse(stream.X):  # Standardising would shift only the non-zero values.
            return [model]
        return [model, preprocessing.StandardScaler() | model.clone()]

    linear = linear_model.PAClassifier()
    binary = set(stream.y) == {0, 1}
    return {
        "Forest": [forest.ARFClassifier(seed=0)],
        "Tree": [tree.HoeffdingAdaptiveTreeClassifier(seed=0)],
        "kNN": both(neighbors.KNNClassifier(engine=neighbors.LazySearch(window_size=1000))),
        "PA": both(linear if binary else multiclass.OneVsRestClassifier(linear)),
    }


def _times(stream: stream_data.Stream, peers: dict[str, Run]) -> list[str]:
    rows, labels = stream.dicts(), stream.y.tolist()
    adaptive, knn = (
        one_at_a_time(model, rows, labels).microseconds
        for model in (margent.AdaptiveSVC(), margent.OnlineKNN())
    )
    native = margent.prequential(margent.AdaptiveSVC(), *stream).mean_us
    forest_time, knn_time = peers["Forest"].microseconds, peers["kNN"].microseconds
    return [
        *(f"{run.microseconds:,.0f}" for run in peers.values()),
        *(f"{each:.0f} ({forest_time / each:.1f}×)" for each in (adaptive, native)),
        f"{knn:.1f} ({knn_time / knn:.0f}×)",
    ]


def report(folder: Path, names: list[str]) -> Iterator[str]:
    scores: dict[int, list[list[str]]] = {0: [], DELAY: []}
    times = []
    for name in names:
        print(name, file=sys.stderr, flush=True)
        stream = stream_data.load(name, folder)
        rows, labels = stream.dicts(), stream.y.tolist()
        for delay, lines in scores.items():
            ours = margent.prequential(margent.AdaptiveSVC(), *stream, delay=delay)
            assert ours.accuracy is not None
            assert ours.no_change_accuracy is not None
            peers = {
                peer: max(one_at_a_time(model, rows, labels, delay) for model in models)
                for peer, models in _peers(stream).items()
            }
            theirs = [run.accuracy for run in peers.values()]
            shares = [ours.no_change_accuracy, *theirs, ours.accuracy]
            lead = 100 * (ours.accuracy - max(theirs))
            lines.append([name, *(f"{100 * share:.2f}" for share in shares), f"{lead:+.2f}"])
            if delay == 0:
                times.append([name, *_times(stream, peers)])
    if not times:
        return
    for delay, lines in scores.items():
        yield table(
            [f"Accuracy, %; delay {delay}", "No change", *peers, "AdaptiveSVC", "Lead"], lines
        )
    ours_by_way = ["AdaptiveSVC", "The same in `prequential`", "OnlineKNN"]
    yield table(["µs a row", *peers, *ours_by_way], times)
