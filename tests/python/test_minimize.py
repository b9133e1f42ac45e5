"""The optimisers on functions whose paths and minima are known."""

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der, rosen_hess

from margent import minimize

A = np.array([1.0, 10])


def bowl(x):
    return A @ x**2 / 2


def bowl_gradient(x):
    return A * x


def test_gradient_descent_takes_fixed_steps_and_traces_them():
    found = minimize(
        bowl, [1, 1], bowl_gradient, method="gradient", step=0.05, max_iter=4, trace=True
    )
    path = (1 - 0.05 * A) ** np.arange(5)[:, None]
    assert found.trace.x == pytest.approx(path)
    assert found.trace.value == pytest.approx([bowl(x) for x in path])
    assert found.trace.gradient_norm == pytest.approx(np.linalg.norm(A * path, axis=1))
    assert (found.n_iter, found.converged, found.stop_reason) == (4, False, "iteration_limit")


def test_steepest_descent_zigzags_at_the_textbook_rate():
    path = minimize(bowl, [10, 1], bowl_gradient, max_iter=6, trace=True).trace.x
    k = np.arange(7)[:, None]
    assert path == pytest.approx([10, 1] * (np.array([9, -9]) / 11) ** k, rel=1e-5)


def test_newton_solves_a_quadratic_in_one_step():
    found = minimize(bowl, [3, 4], bowl_gradient, lambda x: np.diag(A), method="newton")
    assert (found.n_iter, found.converged, found.trace) == (1, True, None)


@pytest.mark.parametrize("derivatives", [(), (rosen_der,), (rosen_der, rosen_hess)])
@pytest.mark.parametrize("start", [[-1.2, 1], [0, 3]])
def test_newton_and_lbfgs_follow_a_curved_valley(derivatives, start):
    for method, given in [("newton", derivatives), ("lbfgs", derivatives[:1])]:
        found = minimize(rosen, start, *given, method=method, trace=True)
        assert found.converged
        assert found.x == pytest.approx([1, 1], abs=1e-5)
        assert (np.diff(found.trace.value) <= 1e-12).all()


def test_a_search_backs_out_of_where_the_function_is_not_defined():
    def barrier(x):
        return x[0] - np.log(x[0]) if x[0] > 0 else np.nan

    for method in ("steepest", "newton", "lbfgs"):
        assert minimize(barrier, [30.0], method=method).x == pytest.approx([1], abs=1e-5)


@pytest.mark.parametrize("stop", ["gradient", "step", "value"])
def test_each_rule_stops_at_the_first_iterate_that_meets_it(stop):
    trace = minimize(bowl, [1, 1], method="gradient", stop=stop, tol=1e-3, trace=True).trace
    measure = {
        "gradient": trace.gradient_norm,
        "step": np.linalg.norm(np.diff(trace.x, axis=0), axis=1),
        "value": abs(np.diff(trace.value)),
    }[stop]
    assert measure[-1] <= 1e-3 < measure[:-1].min()


def test_stochastic_descent_meets_each_sample_once_a_pass_and_finds_the_mean():
    samples = np.random.RandomState(0).randn(50)
    seen = []

    def batch_gradient(x, rows):
        seen.extend(rows if len(rows) < 50 else [])
        return x - samples[rows].mean()

    found = minimize(
        lambda x: ((x - samples) ** 2).mean() / 2,
        [5.0],
        method="stochastic",
        batch_gradient=batch_gradient,
        n_samples=50,
        batch_size=5,
        step=0.3,
        decay=1,
        tol=1e-4,
    )
    assert found.x == pytest.approx([samples.mean()], abs=1e-4)
    assert sorted(seen[:50]) == list(range(50)) != seen[:50] != seen[50:100]


@pytest.mark.parametrize(("step", "max_iter"), [(0.21, 10), (0.21, 10**4), (1e200, 5)])
def test_too_large_a_step_is_an_error(step, max_iter):
    with (
        np.errstate(over="ignore"),
        pytest.raises(ValueError, match=r"diverged: the step .* too large"),
    ):
        minimize(bowl, [1, 1], bowl_gradient, method="gradient", step=step, max_iter=max_iter)


@pytest.mark.parametrize("method", ["gradient", "steepest", "newton", "lbfgs"])
def test_a_function_with_no_minimum_is_an_error(method):
    with np.errstate(over="ignore"), pytest.raises(ValueError, match=r"diverged.*no minimum"):
        minimize(lambda x: -x @ x, [1.0, 2], lambda x: -2 * x, method=method)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"method": "adam"}, "method must be one of gradient, stochastic"),
        ({"step": 0.1}, "only to the gradient and stochastic"),
        ({"method": "stochastic"}, "batch gradient"),
        ({"hessian": np.diag}, "only Newton"),
        ({"gradient": lambda x: [1.0]}, "gradient must return 2 numbers"),
        ({"gradient": lambda x: x * np.nan}, "finite at the start"),
    ],
)
def test_bad_requests_name_their_cause(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        minimize(bowl, [1, 1], **options)


@pytest.mark.parametrize("stop", ["gradient", "step", "value"])
def test_a_wrong_gradient_is_not_taken_for_convergence(stop):
    assert minimize(bowl, [1, 1], lambda x: -A * x, stop=stop).stop_reason == "precision_limit"
    assert minimize(rosen, [0, 0], method="lbfgs", stop=stop, tol=1e-7).converged


@pytest.mark.filterwarnings("ignore:divide by zero")
def test_differences_follow_a_small_start():
    found = minimize(
        lambda x: 1e5 * x[0] - np.log(max(1e5 * x[0], 0)), [5e-5], method="newton", tol=1e-2
    )
    assert found.x == pytest.approx([1e-5], rel=1e-4)
