"""The benchmark cases, in suites. Parameters that are not named keep their defaults."""

from dataclasses import dataclass, field
from typing import Any

from data_sets import Data

_REGRESSORS = ("LinearRegression", "Ridge", "Lasso", "ElasticNet")


@dataclass(frozen=True)
class Case:
    estimator: str
    data: Data
    parameters: dict[str, Any] = field(default_factory=dict)
    #: Predict only this many rows of the test set.
    predicted_rows: int | None = None

    @property
    def regression(self) -> bool:
        return "SVR" in self.estimator or self.estimator in _REGRESSORS

    def __str__(self) -> str:
        settings = [f"{name}={value}" for name, value in self.parameters.items()]
        rows = ["one row"] if self.predicted_rows == 1 else []
        return ", ".join([self.estimator, str(self.data), *settings, *rows])


def _std(name: str) -> Data:
    return Data(name, standardised=True)


SUITES = {
    # The headline figures.
    "kernel": [
        Case("SVC", Data("a9a")),
        Case("SVC", Data("ijcnn1"), {"C": 32, "gamma": 2}),
        Case("SVC", _std("letter"), {"C": 10}),
        Case("SVC", _std("shuttle"), {"C": 100}),
        Case("SVC", Data("fashion", rows=20_000), {"C": 10}),
        Case("SVC", _std("spambase")),
        Case("SVC", Data("reuters_moneyfx", sparse=True), {"C": 4, "gamma": 1}),
        Case("SVC", Data("phishing"), {"kernel": "poly", "coef0": 1}),
        Case("NuSVC", Data("ijcnn1"), {"nu": 0.08}),
        Case("SVR", _std("cal_housing"), {"C": 10}),
        Case("NuSVR", _std("kin8nm")),
    ],
    # Other shapes and settings, as a check that the speed is not particular to the cases above.
    "other": [
        Case("SVC", Data("dna")),
        Case("SVC", Data("r8", sparse=True)),
        Case("SVC", Data("svmguide1")),
        Case("SVC", Data("generated", rows=40_000, features=50)),
        Case("SVC", Data("generated", rows=2_000, features=5_000)),
        Case("SVC", Data("generated", rows=10_000, features=40, classes=100)),
        Case("SVC", _std("spambase"), {"kernel": "sigmoid"}),
        Case("SVR", Data("abalone"), {"C": 10}),
        Case("OneClassSVM", _std("kin8nm"), {"nu": 0.1}),
    ],
    "linear-kernel": [
        Case("SVC", Data("a9a"), {"kernel": "linear"}),
        Case("SVC", Data("ijcnn1"), {"kernel": "linear"}),
        Case("SVC", _std("letter"), {"kernel": "linear"}),
        Case("SVC", Data("phishing"), {"kernel": "linear"}),
        Case("SVC", Data("reuters_moneyfx", sparse=True), {"kernel": "linear"}),
        Case("SVR", _std("cal_housing"), {"kernel": "linear"}),
    ],
    # Where rounding and conditioning bite.
    "hard": [
        Case("SVC", _std("spambase"), {"C": 1000}),
        Case("SVC", Data("spambase"), {"C": 1000}),
        Case("SVC", _std("svmguide1"), {"C": 10_000}),
        Case("SVC", Data("svmguide1"), {"C": 10_000}),
    ],
    # Where the cost of a call is most of the time.
    "tiny": [
        Case("SVC", Data("iris"), predicted_rows=1),
        Case("SVC", _std("spambase"), predicted_rows=1),
        Case("SVC", Data("fashion", rows=3_000), predicted_rows=1),
        Case("SVC", Data("reuters_moneyfx", sparse=True), {"C": 4, "gamma": 1}, predicted_rows=1),
    ],
}

_A9A = Data("a9a", sparse=True)
_R8 = Data("r8", sparse=True, tfidf=True)
_MONEY = Data("reuters_moneyfx", sparse=True)

LINEAR_SUITES = {
    # The headline figures.
    "linear": [
        Case("LinearSVC", _A9A),
        Case("LinearSVC", Data("ijcnn1")),
        Case("LinearSVC", _R8),
        Case("LinearSVC", Data("fashion", rows=10_000, parity=True), {"C": 0.1}),
        Case("LinearSVC", _std("letter")),
        Case("LinearSVC", _MONEY, {"penalty": "l1"}),
        Case("LinearSVR", _std("cal_housing")),
        Case("LogisticRegression", _A9A, {"max_iter": 1000}),
        Case("Perceptron", Data("fashion", rows=20_000), {"max_iter": 5, "tol": None}),
        Case("LinearRegression", Data("fashion", rows=60_000)),
        Case("Ridge", Data("fashion", rows=60_000)),
        Case("Lasso", Data("fashion", rows=20_000), {"alpha": 0.01}),
    ],
    # Other losses and shapes, as a check that the speed is not particular to the cases above.
    "linear-other": [
        Case("LinearSVC", _A9A, {"loss": "hinge"}),
        Case("LinearSVC", _MONEY, {"loss": "hinge"}),
        Case("LinearSVC", Data("dna"), {"multi_class": "crammer_singer"}),
        Case("LinearSVC", _R8, {"multi_class": "crammer_singer"}),
        Case("LinearSVC", Data("generated", rows=2_000, features=5_000)),
        Case("LinearSVC", Data("generated", rows=500_000, features=50)),
        Case("LogisticRegression", _std("letter"), {"max_iter": 1000}),
        Case("LogisticRegression", _R8),
        Case("LogisticRegression", Data("fashion", rows=10_000), {"max_iter": 1000}),
        Case("LogisticRegression", _std("spambase"), {"l1_ratio": 1, "solver": "liblinear"}),
        Case("LinearRegression", Data("a9a")),
        Case("LinearRegression", Data("cal_housing")),
        Case("Ridge", _MONEY),
        Case("Ridge", Data("generated", rows=2_000, features=5_000)),
        Case("Lasso", _MONEY, {"alpha": 1e-4}),
        Case("ElasticNet", Data("generated", rows=2_000, features=5_000), {"alpha": 0.03}),
        Case("LinearSVC", Data("r8", sparse=True)),
        Case("LinearSVC", Data("iris"), predicted_rows=1),
        Case("Ridge", Data("iris"), predicted_rows=1),
    ],
}

_FASHION = Data("fashion", rows=20_000)
_WIDE = Data("generated", rows=2_000, features=5_000)

STRUCTURE_SUITES = {
    # The headline figures.
    "structure": [
        Case("PCA", Data("fashion", rows=60_000), {"n_components": 50}),
        Case("TruncatedSVD", _R8, {"n_components": 100}),
        Case("KMeans", _FASHION, {"n_clusters": 10}),
        Case("KMeans", Data("ijcnn1"), {"n_clusters": 100}),
        Case("KNeighborsClassifier", _FASHION),
        Case("KNeighborsClassifier", _std("shuttle")),
    ],
    # Other shapes, as a check that the speed is not particular to the cases above.
    "structure-other": [
        Case("PCA", Data("iris"), {"n_components": 2}, predicted_rows=1),
        Case("PCA", _WIDE, {"n_components": 20}),
        Case("PCA", Data("fashion", rows=10_000)),
        Case("PCA", _MONEY, {"n_components": 50}),
        Case("LSA", Data("r8", text=True), {"n_components": 100}),
        Case("KMeans", Data("iris"), {"n_clusters": 3}, predicted_rows=1),
        Case("KMeans", _R8, {"n_clusters": 8}),
        Case("KMeans", _std("letter"), {"n_clusters": 1000}),
        Case("KMeans", Data("generated", rows=200_000, features=2), {"n_clusters": 20}),
        Case("KNeighborsClassifier", Data("iris"), predicted_rows=1),
        Case("KNeighborsClassifier", _std("letter")),
        Case("KNeighborsClassifier", Data("ijcnn1")),
        Case("KNeighborsClassifier", _R8),
        Case("KNeighborsClassifier", Data("fashion", rows=3_000), predicted_rows=1),
    ],
}

#: Run by margent alone, for its peak memory.
MEMORY_CASES = [
    Case("SVC", Data("fashion", rows=60_000), {"C": 10}),
    Case("LinearSVC", Data("fashion", rows=60_000, parity=True), {"C": 0.1}),
    Case("Ridge", Data("fashion", rows=60_000)),
]
