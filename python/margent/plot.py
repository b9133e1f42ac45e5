"""Draws models on matplotlib's axes, which `pip install margent[plot]` brings.

Each function draws on `ax`, or else on a new figure, and returns the axes. Text from the data is
shown as it is, and never read as mathematics.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import Pipeline

from . import _native
from ._arrays import Floats, Samples
from ._drawing import axes_for, colours, draw_picture, draw_points, heat_map, plain
from ._parameters import count, threads_for
from ._training_data import Unwrapped, codes_of, training_data

if TYPE_CHECKING:
    from matplotlib.animation import FuncAnimation
    from matplotlib.axes import Axes

    from ._explanation import Explanation, Tally
    from ._prequential import PrequentialResult

__all__ = [
    "boundary",
    "confusion",
    "rolling",
    "scree",
    "support_path",
    "tuning",
    "updates",
    "votes",
]


def _arguments(model: Unwrapped, X: Samples, y: Any, weights: Any = None) -> tuple[Any, ...]:
    samples, answers, _ = training_data(model, X, y, weights)
    return model.trained._to_explain(), samples, answers, threads_for(model.trained.n_jobs)


def boundary(model: Any, X: Samples, y: Any = None, *, ax: Axes | None = None) -> Axes:
    """The rows, with the model's regions, boundary and margins, or its clusters.

    Given the training rows, support vectors are ringed and the largest labelled with α. Over two
    features it is a projection on to two principal components, as the title says. Of many rows,
    1,500 are drawn. After a `Pipeline`, the axes are what its last step sees.
    """
    inner = Unwrapped.of(model)
    picture = _native.picture_of(*_arguments(inner, X, y))
    ax = axes_for(ax)
    draw_picture(ax, picture, inner.trained)
    return ax


def updates(model: Any, X: Samples, y: Any, *, ax: Axes | None = None) -> FuncAnimation:
    """A perceptron's updates, as an animation. In a notebook, show its `to_jshtml()`."""
    inner = Unwrapped.of(model)
    arguments = _arguments(inner, X, y)
    frames = _native.updates_of(*arguments)
    if not frames:
        raise ValueError("only a perceptron whose boundary is a line has updates to show")
    picture, axes = _native.picture_of(*arguments), axes_for(ax)
    from matplotlib.animation import FuncAnimation

    draw_points(axes, picture, inner.trained)
    (line,) = axes.plot([], [], color="black")
    (ring,) = axes.plot([], [], "o", markersize=14, fillstyle="none", color="black")
    points, (across, up) = picture.points, (np.array(nodes) for nodes in picture.nodes)

    def show(frame: _native.PictureUpdate) -> list[Any]:
        a, b, c = frame.line
        if abs(b) * np.ptp(up) > abs(a) * np.ptp(across):
            line.set_data(across, -(a * across + c) / b)
        else:
            line.set_data(-(b * up + c) / a if a else np.full_like(up, np.nan), up)
        ring.set_data(*([value] for value in points[frame.point]))
        return [line, ring, axes.set_title(f"update {frame.number} of {frames[-1].number}")]

    figure: Any = axes.figure
    return FuncAnimation(figure, show, frames, interval=400)


def support_path(
    model: Any, X: Samples, y: Any, sample_weight: Any = None, *, ax: Axes | None = None
) -> Axes:
    """The support vectors among up to 1,000 rows, as C goes from 1/64 to 64 times its own."""
    path = _native.support_path_of(*_arguments(Unwrapped.of(model), X, y, sample_weight))
    if not path.cs:
        raise ValueError("this needs a kernel machine with a finite C, and features to fit it to")
    ax = axes_for(ax)
    ax.semilogx(path.cs, path.support_vectors, "o-", color=colours(1)[0])
    ax.set(xlabel="C", ylabel=f"support vectors among {path.rows:,} rows", ylim=0)
    return ax


def votes(explanation: Explanation | Tally, top: int = 10, *, ax: Axes | None = None) -> Axes:
    """The largest contributions to a tally, or to an explanation's decisive one, as bars."""
    tally: Any = getattr(explanation, "decisive", explanation)
    parts, listed = tally.contributions, min(count("top", top), len(tally.indices))
    bars = [(tally.describe(place), parts[place]) for place in range(listed)]
    bars += [(f"{len(parts) - listed} others", parts[listed:].sum())] if len(parts) > listed else []
    names, sizes = zip(*bars, ("bias", tally.bias), strict=True)
    ax = axes_for(ax)
    ax.barh(range(len(sizes)), sizes, color=[colours(2)[int(size > 0)] for size in sizes])
    ax.set_yticks(range(len(names)), map(plain, names))
    ax.axvline(0, color="black", linewidth=0.8)
    side = "" if tally.positive is None else f" for {plain(tally.positive)}"
    ax.set(xlabel=f"contribution{side}; in all {tally.value:.4g}", ylim=(len(sizes) - 0.5, -0.5))
    return ax


def confusion(model: Any, X: Samples, y: Any, *, ax: Axes | None = None) -> Axes:
    """How often each class is taken for each."""
    inner = Unwrapped.of(model)
    estimator: Any = inner.trained
    truth, classes = codes_of(estimator, y), estimator._fitted.classes
    known = ~np.isnan(truth)
    predicted = codes_of(estimator, model.predict(X))
    counts = confusion_matrix(truth[known], predicted[known], labels=classes)
    ax = axes_for(ax)
    heat_map(ax, counts, estimator.classes_, estimator.classes_, "{:.0f}")
    ax.set(xlabel="predicted", ylabel="true")
    return ax


def tuning(search: Any, *, ax: Axes | None = None) -> Axes:
    """The mean score of each C and γ of a fitted `SVCCV`, `SVRCV` or `GridSearchCV`.

    Where other parameters vary too the best counts, and a setting that was dropped is left blank.
    """
    search = search[-1] if isinstance(search, Pipeline) else search
    results = search.cv_results_
    settings = [{n.rpartition("__")[2]: v for n, v in one.items()} for one in results["params"]]
    cs, rows = np.unique([one.get("C", 0) for one in settings], return_inverse=True)
    gammas, columns = np.unique([one.get("gamma", 0) for one in settings], return_inverse=True)
    scores = np.full((len(cs), len(gammas)), np.nan)
    np.fmax.at(scores, (rows, columns), results["mean_test_score"])
    ax = axes_for(ax)
    names = [g if isinstance(g, str) else f"{g:.3g}" if g else "" for g in gammas]
    heat_map(ax, scores, [f"{c:.4g}" if c else "" for c in cs], names, "{:.3f}")
    best = search.best_index_
    ax.bar(columns[best], 1, 1, rows[best] - 0.5, fill=False, edgecolor=colours(2)[1], linewidth=3)
    ax.set(xlabel="γ", ylabel="C")
    return ax


def _trailing_mean(values: Floats, window: int) -> Floats:
    sums = np.concatenate([[0], values.cumsum()])
    ends = np.arange(1, len(sums))
    means: Floats = (sums[ends] - sums[np.maximum(ends - window, 0)]) / np.minimum(ends, window)
    return means


def rolling(
    result: PrequentialResult, y: Any, window: int = 1000, *, ax: Axes | None = None
) -> Axes:
    """The accuracy, or the RMSE, over the latest rows of a `prequential` run on the labels `y`."""
    truth, predicted, window = np.asarray(y), result.predictions, count("window", window)
    if len(truth) != len(predicted):
        raise ValueError(f"the run had {len(predicted)} rows, and y has {len(truth)}")
    if result.accuracy is None:
        scores = np.sqrt(_trailing_mean((np.ma.filled(predicted, 0) - truth) ** 2, window))
    else:
        scores = _trailing_mean(np.ma.filled(predicted == truth, False), window)
    ax = axes_for(ax)
    ax.plot(np.arange(1, len(scores) + 1), scores, color=colours(1)[0])
    measure = "RMSE" if result.accuracy is None else "accuracy"
    ax.set(xlabel="rows", ylabel=f"{measure} over the latest {window:,}")
    return ax


def scree(model: Any, *, ax: Axes | None = None) -> Axes:
    """The share of the variance in each component of a `PCA`, `TruncatedSVD` or `LSA`."""
    shares = 100 * model.explained_variance_ratio_
    ax = axes_for(ax)
    numbers, (own, summed) = np.arange(1, len(shares) + 1), colours(2)
    ax.bar(numbers, shares, color=own, label="its own share")
    ax.plot(numbers, shares.cumsum(), color=summed, label="with all before it")
    ax.set(xlabel="component", ylabel="% of the variance")
    ax.locator_params("x", integer=True)
    ax.legend()
    return ax
