"""Probabilities are calibrated, and change nothing else."""

import numpy as np
import pytest
import scipy.special
from numpy.testing import assert_allclose, assert_array_equal

from margent import SVC, NuSVC
from samples import blobs


@pytest.mark.parametrize("kind", [SVC, NuSVC])
@pytest.mark.parametrize("classes", [2, 3])
def test_they_approach_the_true_ones(kind, classes):
    X, y = blobs(3000, k=classes)
    truth = scipy.special.softmax(-((X[:, :1] - 2 * np.arange(classes)) ** 2) / 2, axis=1)
    found = kind(kernel="linear", probability=True).fit(X, y).predict_proba(X)
    assert_allclose(found.sum(axis=1), 1)
    assert np.abs(found - truth).mean() < 0.02


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rows", [2, 3, 20])
def test_they_rise_with_the_decision_value_on_small_data(rows, seed):
    X, y = blobs(rows, s=6)
    model = SVC(gamma=50, C=10, probability=True, random_state=seed).fit(X, y)
    order = model.decision_function(X).argsort()
    rising = model.predict_proba(X)[order, 1]
    assert (np.diff(rising) >= -1e-12).all()
    assert rising[0] < 0.5 < rising[-1]


def test_a_tiny_c_still_gives_confident_probabilities():
    X, y = blobs(400, s=6)
    found = SVC(C=1e-5, probability=True).fit(X, y).predict_proba(X)
    assert found[np.arange(400), y].mean() > 0.9


def test_class_weights_do_not_change_how_common_a_class_is():
    X, y = blobs(3000)
    keep = (y == 0) | (np.arange(3000) % 20 == 1)
    model = SVC(kernel="linear", class_weight="balanced", probability=True).fit(X[keep], y[keep])
    assert model.predict_proba(X[keep])[:, 1].mean() == pytest.approx(y[keep].mean(), abs=0.01)


def test_weights_that_are_shares_give_the_same_probabilities():
    X, y = blobs(256)
    shares = SVC(C=256, probability=True).fit(X, y, np.full(256, 1 / 256))
    assert_allclose(shares.predict_proba(X), SVC(probability=True).fit(X, y).predict_proba(X))


def test_the_model_does_not_depend_on_them():
    X, y = blobs(1500, k=3)
    plain, calibrated = SVC().fit(X, y), SVC(probability=True).fit(X, y)
    assert_array_equal(plain.decision_function(X), calibrated.decision_function(X))
    assert not hasattr(plain, "predict_proba")


def test_the_seed_decides_the_folds_and_the_curve_is_libsvms():
    X, y = blobs()
    first, again, other = (SVC(probability=True, random_state=s).fit(X, y) for s in (1, 1, 2))
    assert first.probA_ == again.probA_ != other.probA_
    curve = 1 / (1 + np.exp(-first.probA_ * first.decision_function(X) + first.probB_))
    assert_allclose(first.predict_proba(X)[:, 0], curve)
