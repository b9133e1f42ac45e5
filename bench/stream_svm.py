"""The cost of one online SVM: beside a refit, within a frame, and within a prediction budget."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from sklearn import svm

import margent
import stream_data
from stream_data import Stream
from tables import table

FRAME_MICROSECONDS = 100


def _seconds(task: Callable[[], object], runs: int = 3) -> float:
    def once() -> float:
        start = time.perf_counter()
        task()
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def _pass(new_model: Callable[[], Any], stream: Stream, by: str = "mean_us") -> Any:
    """The best of three passes, which differ only in the machine's noise."""
    passes = [margent.prequential(new_model(), *stream) for _ in range(3)]
    return min(passes, key=lambda result: getattr(result, by))


def _refit_seconds(peer: Any, stream: Stream, window: int, scale: bool) -> float:
    """The mean over twenty windows along the stream. Standardising them is not counted."""
    spent = []
    for start in np.linspace(0, len(stream.y) - window, 20, dtype=int):
        X, y = (part[start : start + window] for part in stream)
        if scale:
            X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 1e-9, X.std(axis=0), 1)
        spent.append(_seconds(partial(peer.fit, X, y)))
    return mean(spent)


def _loop(new_model: Callable[[], Any], rows: list[Any], targets: list[Any]) -> None:
    model = new_model()
    for row, target in zip(rows, targets, strict=True):
        model.predict_one(row)
        model.learn_one(row, target)


def updates(folder: Path, names: list[str]) -> Iterator[str]:
    cases = [("SVC", "elec2", window, False) for window in (200, 1000, 5000)]
    cases += [("SVC", name, 1000, True) for name in ("elec2", "keystroke", "outdoor", "sea")]
    cases += [("SVR", "elec2", 1000, True)]
    lines = []
    for kind, name, window, scale in (case for case in cases if case[1] in names):
        stream = stream_data.load(name, folder)
        if kind == "SVR":  # The demand, from the other columns.
            demand = stream.X[:, 4]
            stream = Stream(np.delete(stream.X, 4, axis=1), demand / demand.std())
        gamma = 1 / stream.X.shape[1]
        ours = getattr(margent, f"Online{kind}")
        new_model = partial(ours, window=window, gamma=gamma, scale=scale)
        refit = 1e6 * _refit_seconds(getattr(svm, kind)(gamma=gamma), stream, window, scale)
        native = _pass(new_model, stream).mean_us
        loop = partial(_loop, new_model, list(stream.X), stream.y.tolist())
        python = 1e6 * _seconds(loop) / len(stream.y)
        case = f"{kind}, {name}{' scaled' * scale}, window {window:,}"
        ratios = [f"{refit / each:,.0f}×" for each in (native, python)]
        lines.append([case, f"{refit:,.0f}", f"{native:.1f}", f"{python:.1f}", *ratios])
    ways = ["`prequential`", "`predict_one` + `learn_one`"]
    if lines:
        yield table(["µs", "One refit", *ways, *(f"Refit / {way}" for way in ways)], lines)


def _work_in_a_frame(new_model: Callable[..., Any], stream: Stream) -> int:
    """Calibrates as a game would: by the time that the work of some unlimited updates takes."""
    model = new_model()
    rows = 4000
    spent = margent.prequential(model, stream.X[:rows], stream.y[:rows]).mean_us
    return int(FRAME_MICROSECONDS * model.work_ / (spent * model.n_samples_seen_))


def frames(folder: Path, names: list[str]) -> Iterator[str]:
    cases: list[tuple[str, dict[str, Any]]] = [
        ("elec2", {}),
        ("elec2", {"budget": 40}),
        ("elec2", {"C": 10, "budget": 40}),
        ("keystroke", {"budget": 40}),
        ("outdoor", {}),
    ]
    lines = []
    for name, options in (case for case in cases if case[0] in names):
        stream = stream_data.load(name, folder)
        new_model = partial(margent.OnlineSVC, gamma=1 / stream.X.shape[1], **options)
        work = _work_in_a_frame(new_model, stream)
        both = [_pass(partial(new_model, update_work=w), stream, "p999_us") for w in (None, work)]
        lines.append(
            [
                ", ".join([name, *(f"{key}={value}" for key, value in options.items())]),
                f"{work:,}",
                *(
                    " / ".join(f"{getattr(result, figure):,.0f}" for result in both)
                    for figure in ("mean_us", "p999_us", "max_us")
                ),
                " / ".join(f"{100 * result.accuracy:.2f}" for result in both),
            ]
        )
    figures = ["Mean, µs", "99.9%, µs", "Longest, µs", "Accuracy, %"]
    if lines:
        yield table(["Unlimited / limited", "`update_work`", *figures], lines)


def _usual_support(new_model: Callable[[], Any], stream: Stream) -> float:
    """The mean number of support vectors, once the window is full."""
    model = new_model()
    counts: list[int] = []
    for start in range(0, len(stream.y), 100):
        model.partial_fit(*(part[start : start + 100] for part in stream))
        if model.n_samples_ == model.window:
            counts.append(model.n_support_vectors_)
    return mean(counts)


def budgets(folder: Path, names: list[str]) -> Iterator[str]:
    cases = [(name, 1) for name in ("elec2", "keystroke", "outdoor", "sea", "2cdt")]
    lines = []
    for name, c in (case for case in [*cases, ("elec2", 10)] if case[0] in names):
        stream = stream_data.load(name, folder)
        new_model = partial(margent.OnlineSVC, C=c)
        budget = round(_usual_support(new_model, stream) / 10)
        models = [new_model(), new_model(budget=budget)]
        models.append(new_model(budget=budget, budget_policy="newest"))
        passes = [margent.prequential(model, *stream) for model in models]
        asked = stream.X[-1000:]
        whole, cheap = (_seconds(partial(model.predict, asked), 20) for model in models[:2])
        lines.append(
            [
                f"{name}, C={c}",
                str(budget),
                *(f"{100 * (result.accuracy or 0):.2f}" for result in passes),
                " / ".join(f"{1e6 * each / len(asked):.2f}" for each in (whole, cheap)),
                f"{whole / cheap:.1f}×",
                " / ".join(f"{result.mean_us:.0f}" for result in passes[:2]),
            ]
        )
    accuracies = ["Whole, %", "`project`, %", "`newest`, %"]
    if lines:
        yield table(["Stream", "Budget", *accuracies, "Predict, µs", "Gain", "Update, µs"], lines)
