"""One of every learner and every form of an array, for the tests of what all learners owe."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.base import is_classifier, is_regressor
from sklearn.utils.validation import has_fit_parameter

import margent as m
from samples import blobs

KERNEL = [m.SVC(), m.NuSVC(), m.SVR(), m.NuSVR(), m.OneClassSVM()]
CONVEX = [
    m.LinearSVC(),
    m.LinearSVR(),
    m.LogisticRegression(),
    m.LinearRegression(),
    m.Ridge(),
    m.Lasso(0.01),
    m.ElasticNet(0.01),
    m.BestSubset(1),
    m.SingleLayerClassifier(),
]
STEPWISE = [m.PLA(max_iter=20), m.Perceptron(), m.LMS()]
ONLINE = [m.OnlineSVC(), m.OnlineSVR(), m.OnlineKNN(), m.AdaptiveSVC()]
LEARNERS = KERNEL + CONVEX + STEPWISE + ONLINE
NEIGHBORS = [m.KNeighborsClassifier(), m.KNeighborsRegressor()]
STRUCTURE = [m.PCA(2), m.TruncatedSVD(), m.KMeans(3), *NEIGHBORS]

SUPERVISED = [model for model in LEARNERS if is_classifier(model) or is_regressor(model)]
CLASSIFIERS = [model for model in LEARNERS if is_classifier(model)]
WEIGHTED = [model for model in LEARNERS if has_fit_parameter(model, "sample_weight")]

WORDS = np.array(["ant", "bee", "cat", "dog"])
#: An offset as large as a timestamp.
FAR = 1.7e9
THREADS = (1, 2, 5)

ignore_perceptrons_mistakes = pytest.mark.filterwarnings("ignore:the perceptron did not converge")


def each(models):
    return pytest.mark.parametrize("model", models, ids=repr)


def task_for(model, n=60, k=3, d=3):
    """Classes with text for labels, or else numbers."""
    X, y = blobs(n, k, s=3, d=d)
    return X, WORDS[y] if is_classifier(model) else X[:, 0] + np.sin(np.arange(n))


def unsorted_csr(X):
    matrix = scipy.sparse.csr_matrix(X[:, ::-1])
    indices = X.shape[1] - 1 - matrix.indices
    return scipy.sparse.csr_matrix((matrix.data, indices, matrix.indptr), shape=X.shape)


def csr_with_long_indices(X):
    matrix = scipy.sparse.csr_array(X)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


def csr_with_repeats(X):
    """Each entry comes as two halves."""
    matrix = scipy.sparse.csr_matrix(X)
    halves = matrix.data.repeat(2) / 2, matrix.indices.repeat(2), 2 * matrix.indptr
    return scipy.sparse.csr_matrix(halves, shape=X.shape)


def unaligned(X):
    return np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)


FORMS = [
    np.asfortranarray,
    np.float32,
    lambda X: np.frombuffer(X.tobytes()).reshape(X.shape),
    lambda X: X[::-1].repeat(2, axis=1)[::-1, ::2],
    lambda X: X.astype(">f8"),
    lambda X: X.tolist(),
    unaligned,
    pd.DataFrame,
    scipy.sparse.csc_matrix,
    unsorted_csr,
    csr_with_long_indices,
    csr_with_repeats,
]
