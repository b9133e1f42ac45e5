"""Offsets, scales, overflow and the edges of the parameters, for every learner they can touch."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import ConvergenceWarning

import margent as m
from learners import (
    CONVEX,
    KERNEL,
    LEARNERS,
    ONLINE,
    STEPWISE,
    each,
    ignore_perceptrons_mistakes,
    task_for,
)
from samples import blobs, outputs, wave

pytestmark = ignore_perceptrons_mistakes


def changed(models, **parameters):
    return [clone(model).set_params(**parameters) for model in models]


WITH_KERNELS = [*KERNEL, m.PLA("dual", max_iter=20), *changed(ONLINE[:2], scale=False)]
SHIFT_INVARIANT = [
    *changed(WITH_KERNELS, kernel="rbf", gamma=0.3),
    *changed([*KERNEL[:4], *WITH_KERNELS[-2:]], kernel="linear"),
    *CONVEX,
    *ONLINE,
    m.OnlineKNN(scale=False),
]


def fit_and_warnings(model, X, y):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        return clone(model).fit(X, y), " ".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize(("offset", "dtype"), [(1.7e9, np.float64), (1e5, np.float32)])
@each(SHIFT_INVARIANT)
def test_features_far_from_zero_change_nothing(model, offset, dtype):
    X, y = task_for(model)
    far = (X + offset * np.array([1, -1, 0])).astype(dtype)
    near = far - offset * np.array([1, -1, 0])
    expected = outputs(clone(model).fit(near, y), near)
    assert_allclose(outputs(clone(model).fit(far, y), far), expected, atol=5e-3)


@each([model for model in KERNEL + CONVEX + ONLINE if is_regressor(model)])
def test_a_target_far_from_zero_changes_only_the_intercept(model):
    X, y = task_for(model)
    expected = clone(model).fit(X, y).predict(X)
    assert_allclose(clone(model).fit(X, y + 1e9).predict(X) - 1e9, expected, atol=5e-3)


@pytest.mark.parametrize("unit", [1e-4, 1e4])
@each(
    [
        *changed([m.SVC(), m.SVR(), m.NuSVR(nu=0.45), *WITH_KERNELS[-2:]], kernel="linear"),
        *CONVEX[:3],
        m.LinearSVC(loss="hinge"),
    ]
)
def test_the_unit_of_the_features_trades_exactly_with_c(model, unit):
    X, y = task_for(model)
    scaled = clone(model).set_params(C=1 / unit**2).fit(X * unit, y)
    assert_allclose(outputs(scaled, X * unit), outputs(clone(model).fit(X, y), X), atol=0.01)


@each([*KERNEL[:4], *CONVEX, *ONLINE, *changed([*KERNEL[:4], *WITH_KERNELS[-2:]], kernel="linear")])
def test_huge_features_are_fitted_about_as_well(model):
    X, y = task_for(model)
    assert (
        clone(model).fit(X * 1e4, y).score(X * 1e4, y) > clone(model).fit(X, y).score(X, y) - 0.05
    )


@each(changed(WITH_KERNELS, kernel="poly"))
def test_a_hopeless_scale_meets_tol_or_says_that_it_did_not(model):
    X, y = blobs(40, s=1)
    if isinstance(model, m.NuSVC):  # No margin can be seen, so there is no model.
        with pytest.raises(ValueError, match="feature scale"):
            clone(model).fit(X + 1000, y)
        return
    fitted, warned = fit_and_warnings(model, X + 1000, y)
    if isinstance(model, m.PLA):
        assert "mistakes remain" in warned
    else:
        assert fitted.kkt_gap_ <= model.tol or "feature scale" in warned


@pytest.mark.parametrize("kind", [m.OnlineSVC, m.OnlineSVR])
def test_a_stream_at_a_hopeless_scale_names_it_however_it_is_learned(kind):
    X, y = blobs(40, s=1)
    for learn in (
        lambda model: model.partial_fit(X + 1000, y),
        lambda model: [model.learn_one(*row) for row in zip(X + 1000, y, strict=True)],
        lambda model: m.prequential(model, X + 1000, y),
    ):
        with pytest.warns(ConvergenceWarning, match="feature scale"):
            learn(kind(kernel="poly", scale=False))


@each(changed(WITH_KERNELS, kernel="poly", degree=30, gamma=1))
def test_a_kernel_that_overflows_is_an_error(model):
    X, y = blobs()
    with pytest.raises(ValueError, match="overflow"):
        clone(model).fit(X * 100, y)


@pytest.mark.parametrize("unit", [1e-300, 1e-150, 1e98, 1e300])
@each(LEARNERS)
def test_the_ends_of_the_range_give_finite_answers_or_name_the_cause(model, unit):
    X, y = task_for(model)
    for data in [(X * unit, y), *([] if is_classifier(model) else [(X, y * unit)])]:
        try:
            values = outputs(fit_and_warnings(model, *data)[0], data[0])
        except ValueError as error:
            values, cause = None, str(error)
        if values is None:
            assert any(word in cause for word in ("too large", "overflow", "diverged", "too small"))
        else:
            assert np.isfinite(values).all()


@each(
    [
        m.SVR(kernel="linear"),
        m.NuSVR(kernel="linear"),
        m.LinearSVC(),
        m.LinearSVC(loss="hinge"),
        m.LinearSVR(),
        m.OnlineSVC(kernel="linear"),
        m.OnlineSVR(kernel="linear"),
    ]
)
def test_an_infinite_c_that_nothing_satisfies_is_an_error(model):
    with pytest.raises(ValueError, match=r"use a finite C|C must be .*inf"):
        clone(model).set_params(C=np.inf).fit(*blobs(s=1))


@pytest.mark.parametrize("nu", [1e-5, 0.05, 1])
def test_nu_bounds_the_errors_and_the_support_vectors(nu):
    X, y = wave(100)
    regression = m.NuSVR(nu=nu).fit(X, y)
    assert np.mean(np.abs(regression.dual_coef_) == 1) * len(regression.support_) <= nu * 100
    assert len(regression.support_) >= nu * 100
    X, y = blobs(100, s=8)
    classifier = m.NuSVC(nu=nu).fit(X, y)
    assert np.mean((2 * y - 1) * classifier.decision_function(X) < 1 - 1e-6) <= nu
    assert len(classifier.support_) >= nu * 100


@pytest.mark.parametrize("nu", [1e-5, 0.2])
def test_at_most_a_share_nu_of_the_weight_are_outliers(nu):
    X, _ = blobs(200)
    weights = np.random.RandomState(1).rand(200)
    outliers = m.OneClassSVM(nu=nu).fit(X, sample_weight=weights).predict(X) == -1
    assert np.average(outliers, weights=weights) <= nu


@each(
    [
        m.NuSVC(gamma=50, probability=True),
        m.LogisticRegression(),
        m.SingleLayerClassifier(),
        m.SingleLayerClassifier("sigmoid"),
    ]
)
def test_on_small_data_probability_rises_with_the_decision_value(model):
    X, y = blobs(20, s=6)
    fitted = clone(model).fit(X, y)
    rising = fitted.predict_proba(X)[fitted.decision_function(X).argsort(), 1]
    assert (np.diff(rising) > -1e-12).all()
    assert rising[0] < rising[-1]


@each([m.Perceptron(), m.Perceptron(shuffle=False), m.PLA(), m.PLA(max_iter=5)])
def test_a_perceptron_separates_or_counts_its_mistakes(model):
    X, y = np.arange(1.0, 21)[:, None], np.arange(1, 21) > 10
    fitted, warned = fit_and_warnings(model, X, y)
    mistakes = np.sum((2 * y - 1) * fitted.decision_function(X) <= 0)
    assert f" {mistakes} mistakes remain" in warned if mistakes else not warned


@each(changed([x for x in KERNEL + CONVEX + STEPWISE if "max_iter" in vars(x)], max_iter=1))
def test_a_fit_that_is_cut_short_is_done_or_says_so(model):
    X, y = task_for(model, d=10)
    fitted, warned = fit_and_warnings(model, X, y)
    whole = fit_and_warnings(clone(model).set_params(max_iter=1000), X, y)[0]
    assert warned or np.allclose(outputs(fitted, X), outputs(whole, X), atol=1e-4)


CORNERS = {
    "every alpha at its bound": (*blobs(120), 1e-4),
    "duplicates": (blobs(4)[0][np.arange(120) % 3], np.arange(120) % 2, 1),
    "identical rows": (np.ones((120, 2)), np.arange(120) % 2, 1),
    "one class for a while": (blobs(120)[0], np.arange(120) // 50 % 2, 1),
}


@pytest.mark.parametrize("corner", CORNERS)
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(("online", "batch"), [(m.OnlineSVC, m.SVC), (m.OnlineSVR, m.SVR)])
def test_in_a_corner_every_update_ends_at_the_batch_optimum(online, batch, kernel, corner):
    X, y, C = CORNERS[corner]
    settings = {"kernel": kernel, "C": C, "gamma": 0.5, "tol": 1e-7}
    model = online(window=30, scale=False, **settings)
    for end in range(1, 121):
        model.learn_one(X[end - 1], y[end - 1])
        assert model.kkt_gap_ <= 1e-7
        held = slice(max(end - 30, 0), end)
        if np.ptp(y[held]) == 0:
            assert_allclose(model.predict(X[held]), y[held], atol=0.1 + 1e-9)
        elif end % 10 == 0:
            # Where every alpha is at a bound, a range of biases is optimal.
            difference = outputs(model, X) - outputs(batch(**settings).fit(X[held], y[held]), X)
            assert np.ptp(difference) < 1e-3


@each([m.OnlineKNN(), m.AdaptiveSVC()])
def test_the_other_online_learners_follow_a_stream_of_one_repeated_row(model):
    fitted = clone(model).fit(np.ones((300, 2)), np.arange(300) >= 200)
    assert_array_equal(fitted.predict([[1, 1]]), [True])
