"""Times one library on one case, in a process of its own so that no other's threads are awake."""

import importlib
import multiprocessing
import re
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import r2_score

from cases import Case
from certificate import Certificate, certify
from linear_objective import objective_of


@dataclass(frozen=True)
class Library:
    name: str
    module: str
    dtype: str = "float64"
    parameters: dict[str, Any] = field(default_factory=dict)
    #: Whether to recompute the gap and the objective of its model.
    certified: bool = False
    #: The estimators that it lacks.
    lacks: tuple[str, ...] = ()
    #: For linear models: makes one from its name, its parameters and the number of classes.
    make: Callable[[str, dict[str, Any], int], Any] | None = None


MARGENT = Library("margent", "margent", certified=True)
SKLEARN = Library("scikit-learn", "sklearn.svm", certified=True)
ONEDAL = [
    Library(f"oneDAL {dtype}", "sklearnex.svm", dtype, {"cache_size": 4000}, lacks=("OneClassSVM",))
    for dtype in ("float64", "float32")
]


@dataclass(frozen=True)
class Result:
    fit_seconds: float
    predict_seconds: float
    score: float
    input_bytes: int
    peak_bytes: int
    certificate: Certificate | None
    reported_gap: float | None
    #: Of a linear model, recomputed from its weights.
    objective: float | None


def _peak_bytes() -> int:
    """Linux's own figure. That of `getrusage` can be inherited from the parent process."""
    found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(found[1]) if found else 0


def _measure(library: Library, case: Case, folder: Path, seconds: float) -> Result:
    X, y, X_test, y_test = case.data.load(folder, case.regression)
    train, test = (part.astype(library.dtype, copy=False) for part in (X, X_test))
    asked = test[: case.predicted_rows] if case.predicted_rows else test
    classes = len(np.unique(y))

    def new_model() -> Any:
        if library.make is None:
            kind = getattr(importlib.import_module(library.module), case.estimator)
            return kind(**case.parameters, **library.parameters)
        model = library.make(case.estimator, case.parameters, classes)
        if hasattr(model, "prepare"):
            model.prepare(train, y)
        return model

    warnings.simplefilter("ignore")  # The peers often stop short. Their objectives show it.
    fits: list[float] = []
    predictions: list[float] = []
    # The first fit by skglm compiles its code.
    while len(fits) < 1 + (library.module == "skglm") or sum(fits) + sum(predictions) < seconds:
        model = new_model()
        start = time.perf_counter()
        model.fit(train, y)
        fits.append(time.perf_counter() - start)
        # A whole test set is predicted once by a new model, so that preparation counts. Single
        # rows come one after another.
        for _ in range(20 if case.predicted_rows else 1):
            start = time.perf_counter()
            model.predict(asked)
            predictions.append(time.perf_counter() - start)

    peak = _peak_bytes()
    predicted = np.ravel(model.predict(test))
    if case.estimator == "OneClassSVM":
        score = (predicted > 0).mean()
    else:
        score = r2_score(y_test, predicted) if case.regression else (predicted == y_test).mean()
    return Result(
        min(fits),
        min(predictions),
        score,
        X.data.nbytes + X_test.data.nbytes,
        peak,
        certify(model, X, y) if library.certified else None,
        getattr(model, "kkt_gap_", None),
        objective_of(case, model, X, y) if library.make else None,
    )


def measure(library: Library, case: Case, folder: Path, seconds: float) -> Result:
    """The best of as many runs as start within `seconds`, and at least one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, library, case, folder, seconds).result()
