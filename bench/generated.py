"""Seeded samples of any size, which resemble measurements and documents. Each returns X and y."""

from typing import Any

import numpy as np
import scipy.sparse
from sklearn.preprocessing import normalize


def clouds(rows: int, features: int, classes: int, regression: bool) -> tuple[Any, Any]:
    """Three overlapping clouds for each class, in a few hidden dimensions that the features mix."""
    random = np.random.default_rng(2027)
    hidden = min(features, 16)
    centres = random.normal(size=(3 * classes, hidden)) * (0.8 if classes == 2 else 1.3)
    mixing = random.normal(size=(hidden, features)) / np.sqrt(2 * hidden)
    slope = random.normal(size=hidden) / np.sqrt(hidden)
    cloud = random.permutation(rows) % len(centres)
    points = centres[cloud] + random.normal(size=(rows, hidden))
    X = points @ mixing + 0.3 * random.normal(size=(rows, features))
    if regression:
        return X, points @ slope + np.sin(points[:, 0]) + 0.2 * random.normal(size=rows)
    return X, cloud % classes


def words(rows: int, features: int, classes: int, regression: bool) -> tuple[Any, Any]:
    """About 80 words to a document, by Zipf's law. A fifth of them come from its class's order."""
    random = np.random.default_rng(2027)
    label = random.permutation(rows) % classes
    document = np.repeat(np.arange(rows), 5 + random.poisson(random.gamma(2, 38, rows)))
    rank = (features ** random.random(len(document))).astype(np.int32) - 1
    orders = np.array([random.permutation(features) for _ in range(classes + 1)], np.int32)
    topical = (random.random(len(document)) < 0.2) & (rank > 30)
    word = orders[np.where(topical, label[document], classes), rank]
    counts = (np.ones(len(word)), (document.astype(np.int32), word))
    X = normalize(scipy.sparse.csr_matrix(counts, (rows, features)).log1p())
    if regression:
        return X, X @ random.normal(size=features) + label + 0.2 * random.normal(size=rows)
    return X, label
