"""The textbook optimisers, for a function of your own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats
from ._parameters import Seed, flag, integer, number, seed_for


class Trace(NamedTuple):
    """A row for the start, and one for each iterate."""

    x: Floats
    value: Floats
    gradient_norm: Floats


@dataclass(frozen=True)
class Minimum:
    """`stop_reason` is 'converged', 'iteration_limit' or 'precision_limit'."""

    x: Floats
    value: float
    n_iter: int
    converged: bool
    stop_reason: str
    trace: Trace | None


def _checked(name: str, function: Callable[..., Any] | None, size: int) -> Any:
    def call(*arguments: Any) -> Floats:
        assert function is not None
        result = np.ascontiguousarray(function(*arguments), dtype=np.float64)
        if result.size != size:
            raise ValueError(f"{name} must return {size} numbers, got shape {result.shape}")
        return result.ravel()

    return None if function is None else call


def minimize(
    function: Callable[[Floats], float],
    x0: ArrayLike,
    gradient: Callable[[Floats], ArrayLike] | None = None,
    hessian: Callable[[Floats], ArrayLike] | None = None,
    *,
    method: str = "steepest",
    step: float | None = None,
    decay: float = 0.0,
    batch_gradient: Callable[[Floats, Any], ArrayLike] | None = None,
    n_samples: int = 0,
    batch_size: int = 1,
    random_state: Seed = None,
    stop: str = "gradient",
    tol: float = 1e-6,
    max_iter: int = 10_000,
    trace: bool = False,
) -> Minimum:
    """Finds a local minimum of `function(x)` from `x0`. Divergence raises `ValueError`.

    Parameters
    ----------
    gradient, hessian : functions of x, optional
        Without them, differences are used. Only Newton's method takes `hessian`.
    method : default='steepest'
        'gradient' takes fixed steps, and 'stochastic' does so for each batch of a shuffled pass.
        'steepest' goes to the minimum along the gradient. 'newton' and 'lbfgs' use curvature.
    step, decay : default=0.01 and 0
        For the first two methods: pass t uses step / (1 + decay t).
    batch_gradient, n_samples, batch_size, random_state
        For 'stochastic', where the function is a mean over `n_samples`. `batch_gradient(x, rows)`
        returns the mean gradient of those rows.
    stop : default='gradient'
        What must fall to `tol`: the 'gradient', the last 'step', or the change in 'value'.
    trace : default=False
        Keep every iterate.
    """
    start = np.ascontiguousarray(x0, dtype=np.float64)
    if start.ndim != 1:
        raise ValueError(f"x0 must have one dimension, got shape {start.shape}")
    options = _native.MinimizeOptions(str(method), str(stop))
    options.step = None if step is None else number("step", step)
    options.decay = number("decay", decay)
    options.batch_size = integer("batch_size", batch_size, 1, 10**9)
    options.seed = seed_for(random_state)
    options.tol = number("tol", tol)
    options.max_iterations = integer("max_iter", max_iter, 0, 2**63 - 1)
    options.trace = flag("trace", trace)
    value_at = _checked("the function", function, 1)
    found = _native.minimize(
        lambda x: value_at(x).item(),
        _checked("gradient", gradient, start.size),
        _checked("hessian", hessian, start.size**2),
        _checked("batch_gradient", batch_gradient, start.size),
        integer("n_samples", n_samples, 0, 10**9),
        start,
        options,
    )
    rows = [(one.x, one.value, one.gradient_length) for one in found.trace]
    summary = found.summary
    return Minimum(
        np.array(found.x),
        summary.objective,
        summary.iterations,
        summary.reason == "converged",
        summary.reason,
        Trace(*map(np.array, zip(*rows, strict=True))) if rows else None,
    )
