"""Lays out results as the Markdown tables of docs/benchmarks.md."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean

from cases import Case
from measure import MARGENT, SKLEARN, Result

#: A case, and the result of each library by its name.
Row = tuple[Case, Mapping[str, Result]]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.0f}" if seconds >= 0.1 else f"{seconds * 1e3:.3g}"


def ratios(case: Case, results: Mapping[str, Result]) -> tuple[float, float]:
    """Against the fastest peer at fitting, and the fastest at predicting."""
    ours = results[MARGENT.name]
    peers = [result for name, result in results.items() if name != MARGENT.name]
    if case.estimator.startswith("KNeighbors") and not case.predicted_rows:
        # Each library splits the work in its own way between the index and the search.
        both = min(peer.fit_seconds + peer.predict_seconds for peer in peers)
        ratio = both / (ours.fit_seconds + ours.predict_seconds)
        return ratio, ratio
    return (
        min(peer.fit_seconds for peer in peers) / ours.fit_seconds,
        min(peer.predict_seconds for peer in peers) / ours.predict_seconds,
    )


def speed(rows: Sequence[Row], names: Sequence[str], use: str = "predict") -> str:
    def times(result: Result | None) -> str:
        if result is None:
            return "-"
        return f"{milliseconds(result.fit_seconds)} / {milliseconds(result.predict_seconds)}"

    pairs = [ratios(*row) for row in rows]
    lines = [
        [str(case), *(times(results.get(name)) for name in names), *(f"{r:.1f}×" for r in pair)]
        for (case, results), pair in zip(rows, pairs, strict=True)
    ]
    means = [f"**{geometric_mean(column):.1f}×**" for column in zip(*pairs, strict=True)]
    lines.append(["Geometric mean", *[""] * len(names), *means])
    return table([f"Fit / {use}, in ms", *names, "Fit", use.capitalize()], lines)


def accuracy(rows: Sequence[Row]) -> str:
    lines = []
    for case, results in rows:
        ours, theirs = results[MARGENT.name], results[SKLEARN.name]
        assert ours.certificate is not None
        assert theirs.certificate is not None
        objective, reference = ours.certificate.objective, theirs.certificate.objective
        lines.append(
            [
                str(case),
                f"{ours.score:.4f} / {theirs.score:.4f}",
                f"{(objective - reference) / abs(reference):+.0e}",
                f"{ours.reported_gap:.3e}",
                f"{ours.certificate.gap:.3e} / {theirs.certificate.gap:.1e}",
            ]
        )
    header = ["margent / scikit-learn", "Score", "Objective", "Reported gap", "Recomputed gap"]
    return table(header, lines)


def memory(rows: Sequence[tuple[Case, Result]]) -> str:
    lines = [
        [
            str(case),
            f"{result.fit_seconds:.1f} / {result.predict_seconds:.2f}",
            f"{result.score:.4f}",
            f"{result.input_bytes / 1e6:,.0f}",
            f"{result.peak_bytes / 1e6:,.0f}",
        ]
        for case, result in rows
    ]
    return table(["Case", "Fit / predict, in s", "Score", "Input, MB", "Peak, MB"], lines)
