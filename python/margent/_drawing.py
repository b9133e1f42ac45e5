"""What the functions of `margent.plot` share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: These also suit the colour-blind.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#555555"]
_MOST_LABELS = 20


def axes_for(ax: Axes | None) -> Axes:
    try:
        from matplotlib import pyplot
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "drawing needs matplotlib: pip install 'margent[plot]'"
        ) from error
    return pyplot.subplots(layout="constrained")[1] if ax is None else ax


def colours(count: int) -> list[Any]:
    from matplotlib import colormaps

    if count <= len(_COLOURS):
        return _COLOURS[:count]
    return [tuple(colour) for colour in colormaps["turbo"](np.linspace(0, 1, count))]


def plain(text: Any) -> str:
    """matplotlib reads what is between two dollar signs as mathematics."""
    return str(text).replace("$", r"\$")


def heat_map(
    ax: Axes, values: NDArray[Any], rows: Iterable[Any], columns: Iterable[Any], form: str
) -> None:
    image: Any = ax.imshow(values, cmap="Blues", aspect="auto")
    ax.set_yticks(range(values.shape[0]), map(plain, rows))
    ax.set_xticks(range(values.shape[1]), map(plain, columns))
    for (row, column), value in np.ndenumerate(values if values.size <= 400 else values[:0]):
        if not np.isnan(value):
            colour = "white" if image.norm(value) > 0.6 else "black"
            ax.text(column, row, form.format(value), ha="center", va="center", color=colour, size=8)


def _groups(estimator: Any) -> dict[float, str]:
    """The name of each of the library's labels. There are none for quantities."""
    model = estimator._fitted
    if model.kmeans is not None:
        return {c: f"cluster {c}" for c in range(len(estimator.cluster_sizes_))}
    if model.svm is not None and model.svm.options.type == "one-class":
        return {-1: "outlier", 1: "inlier"}
    return dict(zip(model.classes, map(plain, getattr(estimator, "classes_", [])), strict=True))


def draw_points(ax: Axes, picture: _native.Picture, estimator: Any) -> None:
    points, labels, groups = np.array(picture.points), np.array(picture.labels), _groups(estimator)
    look: dict[str, Any] = {"s": 10 if len(points) > 400 else 26, "edgecolors": "white"}
    look |= {"linewidths": 0.4, "zorder": 2}
    handles = [
        ax.scatter(*points[labels == label].T, color=colour, **look)
        for label, colour in zip(groups, colours(len(groups)), strict=True)
    ]
    if not groups:
        ax.scatter(points[:, 0], points[:, 1], c=labels, cmap="viridis", **look)
    elif len(groups) <= _MOST_LABELS:
        ax.legend(handles, groups.values())
    (across, up), (below, beside) = picture.nodes, map(plain, picture.axes)
    ax.set(xlim=(across[0], across[-1]), ylim=(up[0], up[-1]), xlabel=below, ylabel=beside)


def _draw_model(ax: Axes, picture: _native.Picture, estimator: Any) -> None:
    across, up = picture.nodes
    predictions = np.reshape(picture.predictions, (-1, len(across)))
    values, groups = np.reshape(picture.values, (-1, len(across))), _groups(estimator)
    if groups and values.size:
        reach = np.abs(values).max() + 1
        ax.contourf(across, up, values, [-reach, 0, reach], colors=colours(2), alpha=0.14)
    elif groups and predictions.size:
        for label, colour in zip(groups, colours(len(groups)), strict=True):
            ax.contourf(across, up, predictions == label, [0.5, 1.5], colors=[colour], alpha=0.14)
    elif predictions.size:
        low, high = min(picture.labels), max(picture.labels)
        ax.contourf(across, up, predictions, 12, cmap="viridis", vmin=low, vmax=high, alpha=0.4)
    for level in {0, -picture.margin, picture.margin} if values.size else ():
        style, width = ("dashed", 1) if level else ("solid", 2)
        ax.contour(across, up, values, [level], colors="black", linestyles=style, linewidths=width)


def draw_picture(ax: Axes, picture: _native.Picture, estimator: Any) -> None:
    _draw_model(ax, picture, estimator)
    draw_points(ax, picture, estimator)
    points, alphas = np.array(picture.points), np.array(picture.alphas)
    vectors = np.argsort(-alphas, kind="stable")[: np.count_nonzero(alphas)]
    size, width = (30, 0.4) if len(points) > 400 else (90, 0.9)
    across, up = points[vectors].T
    ax.scatter(across, up, size, facecolors="none", edgecolors="black", linewidths=width)
    for i in vectors[:_MOST_LABELS]:
        ax.annotate(f"{alphas[i]:.3g}", points[i], (6, 5), textcoords="offset points", size=8)
    if picture.centres:
        across, up = np.transpose(picture.centres)
        ax.scatter(across, up, 120, color=colours(len(across)), edgecolors="black", zorder=3)
    if picture.is_projection:
        ax.set_title(f"A projection, with {picture.variance_share:.0%} of the variance")
