"""Makes each library's estimator for a structure case, and gives faiss scikit-learn's interface.

Each function takes the parameters of a case, and raises `NotImplementedError` for one that its peer
cannot fit. faiss gets the float64 data that all get, so its conversion to float32 is timed.
"""

import importlib
from typing import Any

import numpy as np
import scipy.sparse

import margent

_MODULES = {
    "PCA": "decomposition",
    "TruncatedSVD": "decomposition",
    "KMeans": "cluster",
    "KNeighborsClassifier": "neighbors",
}
#: faiss trains on a sample of the rows if they are more than this for each centre or feature.
_ALL_ROWS = 1_000_000


def _single(X: Any) -> Any:
    if scipy.sparse.issparse(X):
        raise NotImplementedError
    return np.ascontiguousarray(X, dtype=np.float32)


class FaissPca:
    def __init__(self, n_components: int | None = None, random_state: int = 0) -> None:
        self._components = n_components

    def fit(self, X: Any, y: Any) -> None:
        import faiss

        self._matrix = faiss.PCAMatrix(X.shape[1], self._components or min(X.shape))
        self._matrix.max_points_per_d = _ALL_ROWS
        self._matrix.train(_single(X))

    def transform(self, X: Any) -> Any:
        return self._matrix.apply(_single(X))

    @property
    def singular_values_(self) -> Any:
        import faiss

        squares = faiss.vector_to_array(self._matrix.eigenvalues)[: self._matrix.d_out]
        return np.sqrt(np.maximum(squares.astype(np.float64), 0))


class FaissKMeans:
    def __init__(self, n_clusters: int, random_state: int) -> None:
        self._clusters, self._seed = n_clusters, random_state

    def fit(self, X: Any, y: Any) -> None:
        import faiss

        settings = {"max_points_per_centroid": _ALL_ROWS, "min_points_per_centroid": 1}
        self._model = faiss.Kmeans(X.shape[1], self._clusters, seed=self._seed, **settings)
        self._model.train(_single(X))
        self.cluster_centers_ = self._model.centroids

    def predict(self, X: Any) -> Any:
        return self._model.index.search(_single(X), 1)[1][:, 0]


class FaissNeighbors:
    def __init__(self, n_neighbors: int = 5) -> None:
        self._count = n_neighbors

    def fit(self, X: Any, y: Any) -> None:
        import faiss

        self._index = faiss.IndexFlatL2(X.shape[1])
        self._index.add(_single(X))
        self._classes, self._places = np.unique(y, return_inverse=True)

    def kneighbors(self, X: Any) -> Any:
        return self._index.search(_single(X), self._count)

    def predict(self, X: Any) -> Any:
        """The vote is by NumPy, as faiss has none."""
        places = self._places[self.kneighbors(X)[1]]
        support = (places[:, :, None] == places[:, None, :]).sum(axis=2)
        return self._classes[places[np.arange(len(places)), support.argmax(axis=1)]]


class SklearnLsa:
    def __init__(self, **given: Any) -> None:
        from sklearn.decomposition import TruncatedSVD
        from sklearn.pipeline import make_pipeline

        self._pipeline = make_pipeline(vectorizer(), TruncatedSVD(**given))

    def fit(self, X: Any, y: Any) -> None:
        self.singular_values_ = self._pipeline.fit(X)[-1].singular_values_

    def transform(self, X: Any) -> Any:
        return self._pipeline.transform(X)


def vectorizer() -> Any:
    """scikit-learn's, with the terms and weights that `margent.LSA` has by default."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer()


def _named(package: str, estimator: str) -> Any:
    module = importlib.import_module(f"{package}.{_MODULES.get(estimator, 'decomposition')}")
    if not hasattr(module, estimator):
        raise NotImplementedError
    return getattr(module, estimator)


def own(estimator: str, given: dict[str, Any], classes: int) -> Any:
    return getattr(margent, estimator)(**given)


def sklearn(estimator: str, given: dict[str, Any], classes: int) -> Any:
    if estimator == "KNeighborsClassifier":
        given = given | {"n_jobs": -1}  # Its trees otherwise use one core.
    return (SklearnLsa if estimator == "LSA" else _named("sklearn", estimator))(**given)


def arpack(estimator: str, given: dict[str, Any], classes: int) -> Any:
    """scikit-learn at margent's accuracy, which its default truncated SVD is far from."""
    if estimator not in ("TruncatedSVD", "LSA"):
        raise NotImplementedError
    return sklearn(estimator, given | {"algorithm": "arpack"}, classes)


def onedal(estimator: str, given: dict[str, Any], classes: int) -> Any:
    return _named("sklearnex", estimator)(**given)


def faiss(estimator: str, given: dict[str, Any], classes: int) -> Any:
    kinds = {"PCA": FaissPca, "KMeans": FaissKMeans, "KNeighborsClassifier": FaissNeighbors}
    if estimator not in kinds:
        raise NotImplementedError
    importlib.import_module("faiss")  # So that the first fit does not pay for it.
    return kinds[estimator](**given)
