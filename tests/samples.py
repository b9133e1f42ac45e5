"""Seeded data for the tests."""

import numpy as np


def blobs(n=60, k=2, s=2, d=2):
    """k overlapping classes in turn, s apart along the first of d features."""
    y = np.arange(n) % k
    X = np.random.RandomState(0).randn(n, d)
    X[:, 0] += s * y
    return X, y


def wave(n=60, d=3):
    """A noisy, smooth target."""
    random = np.random.RandomState(0)
    X = random.randn(n, d)
    return X, np.sin(2 * X[:, 0]) + X[:, 1] / 2 + 0.2 * random.randn(n)


SUBJECTS = {
    "sea": "ship harbour sail wave anchor tide crew deck mast storm",
    "farm": "wheat barn plough field harvest cow tractor seed hay fence",
    "music": "violin chord melody choir tempo piano rhythm song drum flute",
}


def corpus(count=90, seed=0):
    """Documents on each subject in turn, with words that all subjects share, and their subjects."""
    random = np.random.RandomState(seed)
    labels = np.resize([*SUBJECTS], count)
    shared = ["the", "and", "With", "new", *(f"rare{i}" for i in range(60))]
    words = ([*random.choice(SUBJECTS[s].split(), 7), *random.choice(shared, 4)] for s in labels)
    return ["The " + " ".join(row) + "." for row in words], labels


def data_for(name, n=60):
    """Data that suits the estimator of this name."""
    return wave(n) if "SVR" in name else blobs(n, k=3, d=3)


NAMES = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]


def outputs(model, X):
    return model.decision_function(X) if hasattr(model, "decision_function") else model.predict(X)


def svm_text(X, y, first_index=1):
    """The samples as the bytes of a LIBSVM file, with every digit."""
    rows = (
        [f"{label:.17g}", *(f"{j}:{v:.17g}" for j, v in enumerate(row, first_index) if v)]
        for row, label in zip(X, y, strict=True)
    )
    return "".join(" ".join(words) + "\n" for words in rows).encode()


def csv_text(X, y):
    """The samples as the bytes of a table with the columns a, b, ... and label."""
    header = [chr(ord("a") + j) for j in range(X.shape[1])]
    rows = ([f"{v:.17g}" for v in (*row, label)] for row, label in zip(X, y, strict=True))
    return "".join(",".join(cells) + "\n" for cells in [[*header, "label"], *rows]).encode()
