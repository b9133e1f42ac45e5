"""Bad input is refused with its cause, and the estimator keeps what it had."""

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

from margent import SVC, SVR, NuSVC, NuSVR
from samples import blobs

X, y = blobs()


def changed(array, place, value):
    copy = array.astype(float)
    copy[place] = value
    return copy


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((changed(X, (7, 1), np.nan), y), "row 7: column 1 is NaN"),
        ((scipy.sparse.csr_array(changed(X, (3, 0), -np.inf)), y), "row 3: column 0 is infinity"),
        ((changed(X, (2, 0), 1e200), y), "row 2: column 0 .*too large"),
        ((X, changed(y, 5, np.nan)), "row 5: the label is nan"),
        ((X, np.array(["a", np.nan, "b"] * 20, object)), "row 1: the label is nan"),
        ((X, y + 0.5), "continuous"),
        ((X, 0 * y), "one class"),
        ((X, y[:-1]), "60 rows needs a label, got 59"),
        ((X[:0], y[:0]), "0 sample"),
        ((X[:, 0], y), "2D array"),
        ((X, y, changed(0 * y, 4, -1)), "row 4: .*must not be negative, got -1"),
        ((X, y, changed(y, 4, np.nan)), "row 4: the sample weight is NaN"),
        ((X, y, 0 * y), "every sample weight is zero.*all samples have zero or negative"),
        ((X, y, y), "one class has a positive weight.*belong to the same class"),
        ((X, y, y[:5]), r"shape \(60,\), got \(5,\)"),
        ((np.zeros((2001, 1)), np.arange(2001)), "more classes than the limit of 2000"),
    ],
)
def test_bad_data_leaves_the_fitted_model(arguments, cause):
    wider = np.hstack([X, X])
    model = SVC().fit(wider, y)
    before = model.decision_function(wider)
    with pytest.raises(ValueError, match=cause):
        model.fit(*arguments)
    assert_array_equal(model.decision_function(wider), before)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (SVC(gamma=-1), "gamma must be positive, got -1"),
        (SVC(gamma="wide"), "gamma must be 'scale', 'auto' or a positive number"),
        (SVC(C=0), "C must be positive, got 0"),
        (SVC(C=np.nan), "C must be positive, got nan"),
        (SVC(C="1"), "C must be a number"),
        (SVC(kernel="gauss"), "kernel must be one of linear, poly, rbf, sigmoid, precomputed"),
        (SVC(degree=2.5), "degree must be an integer"),
        (SVC(tol=0), "tol must be positive"),
        (SVC(cache_size=-5), "cache_size must be positive"),
        (SVC(n_jobs=0), "n_jobs must not be 0"),
        (SVC(time_limit=-1), "time limit must be positive"),
        (SVC(shrinking="no"), "shrinking must be True or False"),
        (SVC(class_weight={7: 1}), "key 7, which is not a class"),
        (SVC(class_weight={1: -2}), r"class_weight\[1\] must be finite and not negative"),
        (SVC(class_weight="auto"), "class_weight must be None, 'balanced' or a dict"),
        (SVC(decision_function_shape="x"), "decision_function_shape must be"),
        (NuSVC(nu=1.5), "nu must be above 0 and at most 1, got 1.5"),
        (NuSVC(nu=0.01, kernel="linear"), "nu = 0.01 is too small"),
        (SVR(epsilon=-1), "epsilon must be finite and not negative"),
        (NuSVR(C=np.inf), "C must be finite"),
    ],
)
def test_a_bad_option_names_itself_and_its_rule(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(X, y)


@pytest.mark.parametrize("rows", [1, 5000])
def test_bad_input_to_predict(rows):
    model = SVC().fit(*blobs(500))
    with pytest.raises(ValueError, match=f"row {rows - 1}: column 1 is NaN"):
        model.predict(changed(np.zeros((rows, 2)), (-1, 1), np.nan))
    for form in (np.asarray, scipy.sparse.csr_array):
        with pytest.raises(ValueError, match="X has 3 features, but SVC is expecting 2"):
            model.predict(form(np.ones((rows, 3))))


def test_a_precomputed_kernel_must_be_square_and_symmetric():
    gram = X @ X.T
    with pytest.raises(ValueError, match=r"shape \(60, 60\), got \(60, 59\)"):
        SVC(kernel="precomputed").fit(gram[:, :-1], y)
    with pytest.raises(ValueError, match=r"symmetric.*\(60, 60\).*entry \[3, 9\]"):
        SVC(kernel="precomputed").fit(changed(gram, (3, 9), gram[3, 9] + 0.1), y)
    with pytest.raises(ValueError, match="expecting 60"):
        SVC(kernel="precomputed").fit(gram, y).predict(gram[:, :5])
