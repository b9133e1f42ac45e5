"""Translates between scikit-learn's parameters and the library's options.

Only types are checked here. The library checks the ranges.
"""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from . import _native

ClassWeight: TypeAlias = Mapping[Any, float] | str | None
Seed: TypeAlias = int | np.random.RandomState | None

#: Parameters that are an option as they stand.
_NUMBERS = {"C": "c", "nu": "nu", "epsilon": "epsilon", "tol": "tol", "cache_size": "cache_size"}


class Estimator(BaseEstimator):
    def _store_parameters(self, arguments: dict[str, Any]) -> None:
        """Keeps each argument of `__init__` unchanged, as scikit-learn requires."""
        self.__dict__.update(
            {name: value for name, value in arguments.items() if value is not self}
        )


def number(name: str, value: Any) -> float:
    if not isinstance(value, Real):
        raise ValueError(f"{name} must be a number, got {value!r}")
    return float(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise ValueError(f"{name} must be True or False, got {value!r}")
    return bool(value)


def wants_probability(value: Any) -> bool:
    """'deprecated' is scikit-learn's default, and means False."""
    return value != "deprecated" and flag("probability", value)


def integer(name: str, value: Any, lowest: int, highest: int) -> int:
    if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise ValueError(f"{name} must be an integer from {lowest} to {highest}, got {value!r}")
    return int(value)


def count(name: str, value: Any, lowest: int = 1) -> int:
    """The library says how many of a thing the data allows."""
    if not isinstance(value, Integral) or int(value) < lowest:
        raise ValueError(f"{name} must be an integer of at least {lowest}, got {value!r}")
    return min(int(value), 2**63 - 1)


def threads_for(n_jobs: Any) -> int:
    """The library's thread count, in which 0 means every core."""
    if n_jobs is None:
        return 0
    jobs = integer("n_jobs", n_jobs, -4096, 4096)
    if jobs == 0:
        raise ValueError("n_jobs must not be 0; use None for every core")
    return jobs if jobs > 0 else max(1, _native.default_threads() + 1 + jobs)


def seed_for(random_state: Any) -> int:
    """None is 0, so that every fit can be repeated."""
    if isinstance(random_state, Integral):
        return integer("random_state", random_state, 0, 2**64 - 1)
    return 0 if random_state is None else int(check_random_state(random_state).randint(2**31))


def _gamma(value: Any, features: int) -> float | None:
    if not isinstance(value, str):
        return number("gamma", value)
    if value not in ("scale", "auto"):
        raise ValueError(f"gamma must be 'scale', 'auto' or a positive number, got {value!r}")
    return None if value == "scale" else 1 / features


def set_kernel(kernel: _native.Kernel, parameters: Mapping[str, Any], features: int) -> None:
    kernel.type = "precomputed" if callable(parameters["kernel"]) else str(parameters["kernel"])
    kernel.gamma = _gamma(parameters["gamma"], features)
    kernel.degree = integer("degree", parameters["degree"], 0, 1000)
    kernel.coef0 = number("coef0", parameters["coef0"])


def kernel_parameters(kernel: _native.Kernel) -> dict[str, Any]:
    gamma = "scale" if kernel.gamma is None else kernel.gamma
    return {"kernel": kernel.type, "gamma": gamma, "degree": kernel.degree, "coef0": kernel.coef0}


def to_options(svm_type: str, parameters: Mapping[str, Any], features: int) -> _native.SvmOptions:
    """All but the class weights, which depend on the labels."""
    options = _native.SvmOptions()
    options.type = svm_type
    set_kernel(options.kernel, parameters, features)
    for name, option in _NUMBERS.items():
        if name in parameters:
            setattr(options, option, number(name, parameters[name]))
    options.shrinking = flag("shrinking", parameters["shrinking"])
    options.probability = wants_probability(parameters.get("probability", False))
    max_iter = integer("max_iter", parameters["max_iter"], -1, 2**63 - 1)
    options.max_iterations = None if max_iter == -1 else max_iter
    if parameters["time_limit"] is not None:
        options.time_limit = number("time_limit", parameters["time_limit"])
    options.seed = seed_for(parameters.get("random_state"))
    return options


def from_options(options: _native.SvmOptions) -> dict[str, Any]:
    """The parameters of every estimator that would give these options, but the class weights."""
    return {
        **{name: getattr(options, option) for name, option in _NUMBERS.items()},
        "shrinking": options.shrinking,
        "probability": options.probability,
        **kernel_parameters(options.kernel),
        "max_iter": -1 if options.max_iterations is None else options.max_iterations,
        "time_limit": options.time_limit,
        "random_state": options.seed,
    }
