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
    columns: int
    features: list[int]
    shifts: list[float]
    divisors: list[float]

class Polynomial:
    columns: int
    degree: int
    interactions_only: bool
    constant: bool
    def __init__(
        self, columns: int, degree: int, interactions: bool, constant: bool, /
    ) -> None: ...
    def factors(self) -> NDArray[np.int32]: ...
    def apply(self, x: Any, /) -> _Matrix: ...

# Their fields are those of include/margent/linear_fields.hpp.
class LinearOptions: ...
class StepwiseOptions: ...
class LayerOptions: ...

_Method: TypeAlias = LinearOptions | StepwiseOptions | LayerOptions

class Novikoff:
    radius: float
    margin: float
    bound: float

class LinearOutput:
    bias: float
    summary: FitSummary
    alpha: float
    updates: int
    mistakes: int
    novikoff: Novikoff | None
    votes: _Floats
    updated_rows: NDArray[np.uint32]
    path: _Floats

class LinearParts:
    name: str
    method: Any
    features: int
    training_rows: int
    outputs: list[LinearOutput]
    visits: int
    rank: int | None
    weights: _Matrix
    vectors: _Matrix
    factor: _Matrix

class Separation:
    first: float
    second: float
    separable: bool
    bias: float
    weights: _Matrix
    point: _Matrix
    rows: NDArray[np.uint32]
    shares: _Floats

class Answers:
    def __init__(self, y: _Floats, weights: _Floats | None, targets: int) -> None: ...

class MinimizeOptions:
    step: float | None
    decay: float
    batch_size: int
    seed: int
    tol: float
    max_iterations: int
    trace: bool
    def __init__(self, method: str, stop: str, /) -> None: ...

class Iterate:
    x: list[float]
    value: float
    gradient_length: float

class Minimum:
    x: list[float]
    summary: FitSummary
    trace: list[Iterate]

class PcaOptions:
    components: int | None
    variance_share: float | None
    likeliest: bool
    centre: bool
    whiten: bool
    solver: str
    tol: float
    seed: int

class PcaParts:
    options: PcaOptions
    features: int
    training_rows: int
    used: NDArray[np.uint32]
    mean: _Floats
    axes: _Matrix
    singular_values: _Floats
    variances: _Floats
    total_variance: float

class Pca:
    parts: PcaParts
    components: int
    gains: _Floats
    def restore(self, z: Any, threads: int, /) -> _Floats: ...

class KMeansOptions:
    clusters: int
    seeding: str
    restarts: int | None
    max_iterations: int
    tol: float
    seed: int

class KMeansParts:
    options: KMeansOptions
    features: int
    centres: _Matrix
    sizes: _Floats

class NeighborsOptions:
    task: str
    neighbors: int
    by_distance: bool
    metric: str
    p: float
    route: str

class NeighborsParts:
    options: NeighborsOptions
    training_rows: int
    samples: _Matrix
    y: _Floats

class Nearest:
    rows: NDArray[np.int64]
    distances: _Floats
    def votes_by_distance(self) -> _Floats: ...

class Rows:
    shape: tuple[int, int]
    arrays: _Matrix

class TextOptions:
    min_documents: int
    max_share: float
    max_terms: int | None
    sublinear: bool
    stop_words: list[str]

class TextParts:
    options: TextOptions
    terms: list[str]
    idf: _Floats

class TextFeatures:
    parts: TextParts
    def apply(self, documents: tuple[Any, ...], threads: int, /) -> Rows: ...

class Column:
    @staticmethod
    def numbers(values: _Floats, /) -> Column: ...
    @staticmethod
    def dates(seconds: _Floats, /) -> Column: ...
    @staticmethod
    def text(cells: list[str], /) -> Column: ...

class Table:
    def __init__(self, names: list[str], /) -> None: ...
    def fill(self, place: int, column: Column, /) -> None: ...

class EncodedColumn:
    name: str
    type: str
    label: str

class Unseen:
    cells: int
    example: str

class Encoding:
    columns: list[EncodedColumn]
    is_plain: bool
    feature_names: list[str]
    def locate(self, table: Table, /) -> list[int]: ...
    def apply(self, table: Table, /) -> tuple[_Matrix, list[Unseen]]: ...

def targets_for(model: Model, column: Column, /) -> tuple[_Floats, NDArray[np.uint32]]: ...

class LsaOptions:
    topics: int | None
    text: TextOptions
    searchable: bool
    tol: float
    seed: int

class TopicWord:
    word: str
    weight: float

class Match:
    document: int
    similarity: float

# Only for annotations: the module itself has no such name.
Step: TypeAlias = Scaling | Polynomial | Pca

class Model:
    parts: SvmParts
    svm: SvmParts | None
    linear: LinearParts | None
    kmeans: KMeansParts | None
    neighbors: NeighborsParts | None
    text: TextFeatures | None
    encoding: Encoding | None
    kind: str
    training_rows: int
    row_names: list[str]
    features: int
    classes: list[float]
    summary: FitSummary
    warning: str | None
    steps: list[Step]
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
    work: int

class Tally:
    positive: float | None
    negative: float | None
    value: float
    bias: float
    remainder: float
    def indices(self) -> NDArray[np.uint64]: ...
    def weights(self) -> _Floats: ...
    def factors(self) -> _Floats: ...
    def labels(self) -> _Floats: ...
    def distances(self) -> _Floats: ...
    def ages(self) -> _Floats: ...
    def names(self) -> list[str]: ...

class Explanation:
    voters: str
    prediction: float
    tallies: list[Tally]
    decisive: int

class Roles:
    suspects: list[int]
    primal: float
    dual: float
    def roles(self) -> list[str]: ...
    def alphas(self) -> _Floats: ...
    def margins(self) -> _Floats: ...
    def slacks(self) -> _Floats: ...
    def rivals(self) -> _Floats: ...

class Picture:
    is_projection: bool
    variance_share: float
    axes: list[str]
    points: list[list[float]]
    labels: list[float]
    alphas: list[float]
    centres: list[list[float]]
    nodes: list[list[float]]
    predictions: list[float]
    values: list[float]
    margin: float

class PictureUpdate:
    number: int
    point: int
    line: list[float]

class SupportPath:
    rows: int
    cs: list[float]
    support_vectors: list[int]

def explain(
    model: Model, x: Any, training: Any, answers: Answers | None, threads: int
) -> list[Explanation]: ...
def roles_of(model: Model, x: Any, answers: Answers, threads: int, /) -> Roles: ...
def picture_of(model: Model, x: Any, answers: Answers, threads: int, /) -> Picture: ...
def updates_of(model: Model, x: Any, answers: Answers, threads: int, /) -> list[PictureUpdate]: ...
def support_path_of(model: Model, x: Any, answers: Answers, threads: int, /) -> SupportPath: ...

class Learner:
    options: OnlineOptions
    features: int
    classes: list[float]
    status: OnlineStatus
    warning: str | None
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
    def explain(self, x: Any, columns: dict[Any, int], grows: bool, /) -> Explanation: ...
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

class TuningOptions:
    svm: SvmOptions
    cs: list[float]
    gammas: list[float]
    epsilons: list[float]
    exhaustive: bool
    fold_count: int
    seed: int
    time_limit: float | None
    def score_by(self, name: str, /) -> None: ...
    def add_fold(self, train: NDArray[np.uint32], test: NDArray[np.uint32], /) -> None: ...

class Trial:
    c: float
    gamma: float
    epsilon: float
    scores: list[float]
    mean: float

class Tuning:
    trials: list[Trial]
    best: int
    folds: int
    baseline: float
    out_of_time: bool

class Shard:
    def __init__(
        self, x: Any, y: _Floats, weights: _Floats | None, rows: NDArray[np.uint32], number: int
    ) -> None: ...
    def survey(self, classifies: bool, threads: int, /) -> bytes: ...
    def follow(
        self, orders: bytes, threads: int, watcher: Callable[[Progress], None], /
    ) -> bytes | None: ...

class Coordinator:
    progress: Progress
    is_done: bool
    def __init__(self, options: SvmOptions, surveys: list[bytes], /) -> None: ...
    def orders(self) -> bytes: ...
    def briefing(self) -> bytes: ...
    def advance(self, reports: list[bytes], threads: int, /) -> None: ...
    def model(self) -> Model: ...

def resume_search(
    x: Any, answers: Answers, options: TuningOptions, results: list[bytes], workers: int, /
) -> Tuning | list[bytes]: ...
def do_assignment(
    x: Any,
    answers: Answers,
    options: TuningOptions,
    assignment: bytes,
    threads: int,
    watcher: Callable[[Progress], None],
    /,
) -> bytes: ...
def tune(
    x: Any,
    y: _Floats,
    weights: _Floats | None,
    options: TuningOptions,
    threads: int,
    watcher: Callable[[Progress], None] | None,
) -> Tuning: ...
def target_unit(y: _Floats, weights: _Floats | None) -> float: ...
def version() -> str: ...
def default_threads() -> int: ...
def instruction_sets() -> list[str]: ...
def linear_method_named(name: str, /) -> _Method | None: ...
def fit_linear(
    x: Any,
    answers: Answers,
    method: _Method,
    threads: int,
    watcher: Callable[[Progress], None] | None,
    weights: _Floats | None,
    biases: _Floats | None,
    earlier: Model | None,
) -> Model: ...
def continue_linear(
    earlier: Model | None,
    x: Any,
    answers: Answers,
    options: StepwiseOptions,
    classes: _Floats | None,
    threads: int,
) -> Model: ...
def path_alphas(
    x: Any, answers: Answers, options: LinearOptions, count: int, range: float, threads: int, /
) -> _Floats: ...
def fit_linear_path(
    x: Any, answers: Answers, options: LinearOptions, alphas: _Floats, threads: int, /
) -> list[Model]: ...
def separate(x: Any, answers: Answers, threads: int, /) -> list[Separation]: ...
def classify(model: Model, x: Any, threads: int, /) -> NDArray[np.int64]: ...
def certified_radii(model: Model, x: Any, threads: int, /) -> _Floats: ...
def lipschitz_constant(model: Model, /) -> float: ...
def with_weights(model: Model, weights: Any, biases: Any, /) -> Model: ...
def linear_model_of(
    method: _Method, weights: _Floats, features: int, biases: list[float], classes: list[float], /
) -> Model: ...
def minimize(
    value: Any,
    gradient: Any,
    hessian: Any,
    batch_gradient: Any,
    samples: int,
    start: _Floats,
    options: MinimizeOptions,
) -> Minimum: ...
def fit_pca(x: Any, options: PcaOptions, threads: int, /) -> Model: ...
def reduce(model: Model, x: Any, threads: int, /) -> _Floats: ...
def before_last_step(model: Model, x: Any, threads: int, /) -> _Matrix: ...
def fit_kmeans(
    x: Any,
    options: KMeansOptions,
    weights: _Floats | None,
    start: _Floats | None,
    threads: int,
    watcher: Callable[[Progress], None] | None,
) -> tuple[Model, NDArray[np.int32]]: ...
def assign(model: Model, x: Any, threads: int, /) -> NDArray[np.int32]: ...
def distances_to_centres(model: Model, x: Any, threads: int, /) -> _Floats: ...
def inertia(model: Model, x: Any, weights: _Floats | None, threads: int) -> float: ...
def fit_neighbors(
    x: Any, answers: Answers, options: NeighborsOptions, threads: int, /
) -> Model: ...
def nearest(model: Model, x: Any, count: int, threads: int) -> Nearest: ...
def vote(model: Model, found: Nearest, votes: _Floats | None, shares: bool) -> _Floats: ...
def with_voting(model: Model, neighbors: int, by_distance: bool, /) -> Model: ...
def fit_lsa(
    documents: tuple[Any, ...], options: LsaOptions, threads: int, /
) -> tuple[Model, _Floats]: ...
def top_words(model: Model, count: int, /) -> list[list[TopicWord]]: ...
def search_documents(
    model: Model, queries: tuple[Any, ...], count: int, threads: int, /
) -> list[list[Match]]: ...
