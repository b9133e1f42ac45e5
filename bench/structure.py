"""Runs the cases of PCA, LSA, k-means and neighbours beside their peers, and lays them out."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import mean
from typing import Any

import scipy.sparse

import structure_peers
import structure_truth as truth
from cases import Case
from data_sets import Data
from measure import Library, Result, best_times, each_result, in_own_process, peak_bytes
from tables import speed, table

#: The optional peers, and their modules.
PACKAGES = {"faiss-cpu": "faiss"}

LIBRARIES = [
    Library("margent", "margent", make=structure_peers.own),
    Library("scikit-learn", "sklearn", make=structure_peers.sklearn),
    Library("ARPACK", "sklearn", make=structure_peers.arpack),
    Library("oneDAL", "sklearnex", make=structure_peers.onedal),
    Library("faiss", "faiss", make=structure_peers.faiss),
]

#: What `Result.score` is, and its format.
_COMPONENTS = "Worst error of a singular value", ".0e"
_SCORES = {
    "KMeans": ("Mean inertia", ".6g"),
    "KNeighborsClassifier": ("Share of right neighbours", ".4f"),
}
#: The time and the inertia of k-means depend on the seed, so they are means over these.
_SEEDS = range(10)


def _bytes_of(X: Any) -> int:
    if scipy.sparse.issparse(X):
        return int(X.data.nbytes + X.indices.nbytes + X.indptr.nbytes)
    return sum(map(len, X)) if isinstance(X, list) else int(X.nbytes)


def _exact_values(data: Data, folder: Path, count: int | None, centre: bool) -> Any:
    X = data.load(folder).X
    X = structure_peers.vectorizer().fit_transform(X) if data.text else X
    return truth.singular_values(X, count or min(X.shape), centre)


def measure(
    library: Library,
    case: Case,
    folder: Path,
    seconds: float,
    exact: Any,
    patience: float = 0,
    seeds: range = _SEEDS,
) -> Result:
    """Without the `exact` singular values, the score of components is the sum of theirs."""
    assert library.make is not None
    X, y, test, _ = case.data.load(folder)
    searches, clusters = case.estimator == "KNeighborsClassifier", case.estimator == "KMeans"
    method = "predict" if searches or clusters else "transform"
    settings = [{}] if searches else [{"random_state": s} for s in (seeds if clusters else [0])]
    runs = [
        best_times(
            partial(library.make, case.estimator, case.parameters | setting, 0),
            (X, y),
            method,
            test,
            case.predicted_rows,
            seconds / len(settings),
            patience=patience,
        )
        for setting in settings
    ]
    models, fits, uses = zip(*runs, strict=True)
    peak = peak_bytes()
    if searches:
        asked = test[: truth.CHECKED_ROWS]
        score = truth.share_of_right_neighbors(X, asked, models[0].kneighbors(asked)[1])
    elif clusters:
        score = mean(truth.inertia(X, model.cluster_centers_) for model in models)
    elif exact is None:
        score = models[0].singular_values_.sum()
    else:
        score = truth.singular_value_error(models[0].singular_values_, exact)
    return Result(mean(fits), mean(uses), score, _bytes_of(X) + _bytes_of(test), peak)


def _run(case: Case, folder: Path, seconds: float) -> dict[str, Result]:
    @cache
    def exact() -> Any:
        if case.estimator in _SCORES:
            return None
        count = case.parameters.get("n_components")
        return in_own_process(_exact_values, case.data, folder, count, case.estimator == "PCA")

    def run(library: Library) -> Result:
        return in_own_process(measure, library, case, folder, seconds, exact())

    return each_result(case, LIBRARIES, run)


def _accuracy(case: Case, results: dict[str, Result], names: Sequence[str]) -> list[str]:
    meaning, layout = _SCORES.get(case.estimator, _COMPONENTS)
    scores = [format(results[name].score, layout) if name in results else "-" for name in names]
    ours = results["margent"]
    memory = f"{ours.input_bytes / 1e6:,.0f} / {ours.peak_bytes / 1e6:,.0f}"
    return [str(case), meaning, *scores, memory]


def report(cases: Sequence[Case], folder: Path, seconds: float) -> Iterator[str]:
    rows = [(case, results) for case in cases if (results := _run(case, folder, seconds))]
    if not rows:
        return
    names = [library.name for library in LIBRARIES]
    yield speed(rows, names, "use")
    yield table(
        ["Case", "Accuracy", *names, "Input / margent's peak, MB"],
        (_accuracy(case, results, names) for case, results in rows),
    )
