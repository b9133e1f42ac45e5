"""Translates between the linear estimators' parameters and the library's options."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _native
from ._parameters import flag, integer, kernel_parameters, number, seed_for, set_kernel

#: Parameters that are an option as they stand.
_NUMBERS = {"C": "c", "eta0": "eta"} | {
    name: name for name in ("alpha", "l1_ratio", "epsilon", "cache_size")
}
_OPTIONAL_NUMBERS = ("tol", "eta", "bound", "intercept_scaling")
_FLAGS = ("fit_intercept", "positive", "shuffle", "record", "novikoff")
_NAMES = ("loss", "form", "variant", "activation", "norm")
_COUNTS = {"max_iter": "max_iterations", "n_iter_no_change": "patience"}

#: Parameters that only pick a route to the same answer. margent picks its own.
_HINTS = {
    "dual": ("auto", True, False),
    "copy_X": (True, False),
    "selection": ("cyclic", "random"),
}


def choice(name: str, value: Any, choices: tuple[Any, ...]) -> Any:
    if (type(value) is not str and np.ndim(value) != 0) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}")
    return value


def penalty_named(value: Any) -> str:
    choice("penalty", value, ("l1", "l2", "elasticnet", None))
    return {"elasticnet": "elastic_net", None: "none"}.get(value, str(value))


def to_method(model: str, parameters: Mapping[str, Any], features: int) -> Any:
    """The usual options of the model, with each parameter that needs no translation."""
    options: Any = _native.linear_method_named(model)
    for name, value in parameters.items():
        if name in _OPTIONAL_NUMBERS:
            optional = name != "tol" or isinstance(options, _native.StepwiseOptions)
            setattr(options, name, None if value is None and optional else number(name, value))
        elif name in _NUMBERS:
            setattr(options, _NUMBERS[name], number(name, value))
        elif name in _FLAGS:
            setattr(options, name, flag(name, value))
        elif name in _NAMES:
            setattr(options, name, str(value))
        elif name in _COUNTS:
            setattr(options, _COUNTS[name], integer(name, value, 1, 2**63 - 1))
        elif name in _HINTS:
            choice(name, value, _HINTS[name])
        elif name == "precompute" and not isinstance(value, np.ndarray):
            choice(name, value, ("auto", True, False))
        elif name == "penalty":
            options.penalty = penalty_named(value)
        elif name == "random_state":
            options.seed = seed_for(value)
        elif name == "kernel":
            set_kernel(options.kernel, parameters, features)
    return options


def from_method(options: Any) -> dict[str, Any]:
    """The reverse, for every estimator that would give these options."""
    same = {name: name for name in (*_OPTIONAL_NUMBERS, *_FLAGS, *_NAMES)}
    fields = _NUMBERS | _COUNTS | same | {"random_state": "seed"}
    known = {name: getattr(options, f) for name, f in fields.items() if hasattr(options, f)}
    if penalty := getattr(options, "penalty", None):
        known["penalty"] = {"elastic_net": "elasticnet", "none": None}.get(penalty, penalty)
    return known | (kernel_parameters(options.kernel) if hasattr(options, "kernel") else {})
