"""The benchmark cases, in suites. Parameters that are not named keep their defaults."""

from dataclasses import dataclass, field
from typing import Any

from data_sets import Data


@dataclass(frozen=True)
class Case:
    estimator: str
    data: Data
    parameters: dict[str, Any] = field(default_factory=dict)
    #: Predict only this many rows of the test set.
    predicted_rows: int | None = None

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
        Case("SVC", Data("phishing"), {"kernel": "linear"}),
        Case("SVC", _std("spambase"), {"kernel": "sigmoid"}),
        Case("SVR", Data("abalone"), {"C": 10}),
        Case("OneClassSVM", _std("kin8nm"), {"nu": 0.1}),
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

#: Run by margent alone, for its peak memory.
MEMORY_CASES = [Case("SVC", Data("fashion", rows=60_000), {"C": 10})]
