import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float64]
_Matrix: TypeAlias = tuple[
    _Floats, NDArray[np.int32] | None, NDArray[np.int64] | None, tuple[int, int]
]

class Kernel:
    type: str
    gamma: float | None
    degree: int
    coef0: float

class SvmOptions:
    type: str
    kernel: Kernel
    c: float
    nu: float
    epsilon: float
    class_weights: dict[float, float]
    balance_classes: bool
    probability: bool
    seed: int
    tol: float
    cache_size: float
    shrinking: bool
    max_iterations: int | None
    time_limit: float | None

class Progress:
    problems_done: int
    problems: int
    iterations: int
    gap: float
    seconds: float

class FitSummary:
    reason: str
    iterations: int
    objective: float
    gap: float
    seconds: float

class Calibration:
    slope: float
    offset: float

class Machine:
    vectors: NDArray[np.uint32]
    coefficients: _Floats
    bias: float
    calibration: Calibration | None
    summary: FitSummary

class SvmParts:
    options: SvmOptions
    features: int
    training_rows: int
    classes: list[float]
    class_factors: list[float]
    support_vectors: _Matrix
    support_rows: NDArray[np.uint32]
    support_per_class: list[int]
    machines: list[Machine]
    summary: FitSummary

class Scaling:
    type: str
    features: list[int]
    shifts: list[float]
    divisors: list[float]

class Model:
    parts: SvmParts
    warning: str | None
    steps: list[Scaling]
    linear_weights: _Matrix
    class_names: list[str]
    feature_names: list[str]
    notes: dict[str, str]
    def predict(self, x: Any, threads: int, /) -> _Floats: ...
    def decision_values(self, x: Any, threads: int, /) -> _Floats: ...
    def class_scores(self, x: Any, threads: int, /) -> _Floats: ...
    def probabilities(self, x: Any, threads: int, /) -> _Floats: ...
    def save(self, path: str | os.PathLike[str], /) -> None: ...
    def copy(self) -> Model: ...

class OnlineOptions:
    type: str
    window: int
    max_age: float | None
    half_life: float | None
    scale: bool
    kernel: Kernel
    c: float
    epsilon: float
    tol: float
    cache_size: float
    neighbors: int
    budget: int | None
    policy: str
    update_work: int | None

class OnlineStatus:
    samples: int
    learned: int
    time: float
    backlog: int
    epochs: int
    rescaling: bool
    work: int

class Learner:
    options: OnlineOptions
    features: int
    classes: list[float]
    status: OnlineStatus
    gap: float
    budget_error: float
    support_vectors: int
    scaling: Scaling
    gamma: float
    samples: tuple[_Matrix, list[float], list[int], list[float]]
    class_names: dict[float, str]
    feature_names: list[str]
    notes: dict[str, str]
    def __init__(self, source: OnlineOptions | bytes, /) -> None: ...
    def widen(self, features: int, entries: int, /) -> None: ...
    def declare_class(self, label: float, /) -> None: ...
    def learn(
        self, x: Any, columns: dict[Any, int], grows: bool, y: float, date: float | None, /
    ) -> int: ...
    def predict(self, x: Any, columns: dict[Any, int], grows: bool, /) -> float | None: ...
    def decide(self, x: Any, columns: dict[Any, int], grows: bool, /) -> list[float]: ...
    def forget(self, id: int, /) -> None: ...
    def advance(self, time: float, /) -> None: ...
    def step(self, work: int, /) -> bool: ...
    def check_rows(self, x: Any, y: _Floats, dates: _Floats | None, /) -> None: ...
    def learn_rows(self, x: Any, y: _Floats, dates: _Floats | None, /) -> None: ...
    def predict_rows(self, x: Any, /) -> _Floats: ...
    def decide_rows(self, x: Any, /) -> _Floats: ...
    def prequential(
        self, x: Any, y: _Floats, dates: _Floats | None, delay: int, /
    ) -> tuple[_Floats, dict[str, float]]: ...
    def coefficients(self, first: int, second: int, /) -> _Floats: ...
    def save(
        self,
        path: str | os.PathLike[str],
        class_names: dict[float, str],
        feature_names: list[str],
        notes: dict[str, str],
        /,
    ) -> None: ...

def load(path: str | os.PathLike[str], /) -> Model | Learner: ...
def fit_svm(
    x: Any,
    y: _Floats | None,
    weights: _Floats | None,
    class_names: Sequence[str],
    options: SvmOptions,
    threads: int,
    watcher: Callable[[Progress], None] | None,
    warm_start: Model | None,
) -> Model: ...
def version() -> str: ...
def default_threads() -> int: ...
def instruction_sets() -> list[str]: ...
