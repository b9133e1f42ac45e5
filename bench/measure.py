"""Times one library on one case, in a process of its own so that no other's threads are awake."""

import importlib
import multiprocessing
import os
import re
import resource
import signal
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from sklearn.metrics import r2_score

from cases import Case
from certificate import Certificate, certify
from linear_objective import objective_of

_Answer = TypeVar("_Answer")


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
    #: Makes an estimator from its name, its parameters and the number of classes.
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
    certificate: Certificate | None = None
    reported_gap: float | None = None
    #: Of a linear model, recomputed from its weights.
    objective: float | None = None


def peak_bytes() -> int:
    """Linux's own figure. That of `getrusage` can be inherited from the parent process."""
    found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(found[1]) if found else 0


def best_times(
    new_model: Callable[[], Any],
    training: tuple[Any, ...],
    method: str,
    test: Any,
    rows: int | None,
    seconds: float,
    least_fits: int = 1,
    patience: float = 0,
) -> tuple[Any, float, float]:
    """The last model, and the least times of `fit` and of `method` on the first rows of `test`.

    Given `patience`, the process ends if a fit takes longer, but for those that only warm it up.
    """
    warnings.simplefilter("ignore")  # The peers often stop short. Their objectives show it.
    asked = test[:rows] if rows else test
    fits: list[float] = []
    uses: list[float] = []
    spent = 0.0
    while len(fits) < least_fits or spent < seconds:
        model = new_model()
        signal.setitimer(signal.ITIMER_REAL, patience if len(fits) + 1 >= least_fits else 0)
        start = time.perf_counter()
        model.fit(*training)
        fits.append(time.perf_counter() - start)
        signal.setitimer(signal.ITIMER_REAL, 0)
        spent += fits[-1]
        # A whole test set is predicted once by a new model, so that preparation counts. Single
        # rows come one after another.
        use = getattr(model, method)
        for _ in range(20 if rows else 1):
            start = time.perf_counter()
            use(asked)
            uses.append(time.perf_counter() - start)
            spent += uses[-1]
    return model, min(fits), min(uses)


def _measure(library: Library, case: Case, folder: Path, seconds: float, patience: float) -> Result:
    X, y, X_test, y_test = case.data.load(folder, case.regression)
    train, test = (part.astype(library.dtype, copy=False) for part in (X, X_test))
    classes = len(np.unique(y))

    def new_model() -> Any:
        if library.make is None:
            kind = getattr(importlib.import_module(library.module), case.estimator)
            return kind(**case.parameters, **library.parameters)
        model = library.make(case.estimator, case.parameters, classes)
        if hasattr(model, "prepare"):
            model.prepare(train, y)
        return model

    # The first fit by skglm compiles its code.
    fits = 1 + (library.module == "skglm")
    timed = best_times(
        new_model, (train, y), "predict", test, case.predicted_rows, seconds, fits, patience
    )
    model, fit_seconds, predict_seconds = timed
    peak = peak_bytes()
    predicted = np.ravel(model.predict(test))
    if case.estimator == "OneClassSVM":
        score = (predicted > 0).mean()
    else:
        score = r2_score(y_test, predicted) if case.regression else (predicted == y_test).mean()
    return Result(
        fit_seconds,
        predict_seconds,
        score,
        X.data.nbytes + X_test.data.nbytes,
        peak,
        certify(model, X, y) if library.certified else None,
        getattr(model, "kkt_gap_", None),
        objective_of(case, model, X, y) if library.make else None,
    )


def _limit_memory() -> None:
    """Some peers make wide sparse data dense, or square, which would take the machine down."""
    half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    allowed = resource.getrlimit(resource.RLIMIT_DATA)[1]
    limit = half if allowed == resource.RLIM_INFINITY else min(half, allowed)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, allowed))


def in_own_process(function: Callable[..., _Answer], *arguments: Any) -> _Answer:
    # The server has imported what all need, and has computed nothing.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["run"])
    os.environ["PYTHONPATH"] = str(Path(__file__).parent)  # The server ignores sys.path.
    with ProcessPoolExecutor(1, context, _limit_memory) as pool:
        return pool.submit(function, *arguments).result()


def measure(
    library: Library, case: Case, folder: Path, seconds: float, patience: float = 0
) -> Result:
    """The best of as many runs as start within `seconds`, and at least one."""
    return in_own_process(_measure, library, case, folder, seconds, patience)


def each_result(
    case: Case, libraries: Sequence[Library], run: Callable[[Library], Result]
) -> dict[str, Result]:
    """Of the libraries that are installed and can fit the case. Nothing if its data is missing."""
    print(case, file=sys.stderr, flush=True)
    results = {}
    for library in libraries:
        if case.estimator in library.lacks or not find_spec(library.module.partition(".")[0]):
            continue
        try:
            results[library.name] = run(library)
        except NotImplementedError:
            continue
        except FileNotFoundError as error:
            print(f"  skipped: {error.filename} is missing; see --data", file=sys.stderr)
            return {}
    return results


def measure_each(
    case: Case, libraries: Sequence[Library], folder: Path, seconds: float
) -> dict[str, Result]:
    return each_result(case, libraries, lambda library: measure(library, case, folder, seconds))
