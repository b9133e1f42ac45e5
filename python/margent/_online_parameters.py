"""Translates between the online estimators' parameters and the library's options."""

from collections.abc import Callable, Mapping
from typing import Any

from . import _native
from ._parameters import flag, integer, kernel_parameters, number, set_kernel
from ._times import as_duration

_Reader = Callable[[str, Any], Any]


def count(name: str, value: Any) -> int:
    return integer(name, value, 0, 2**63 - 1)


def _or_none(read: _Reader) -> _Reader:
    return lambda name, value: None if value is None else read(name, value)


#: Each parameter's option, and what checks its type.
_OPTIONS: dict[str, tuple[str, _Reader]] = {
    "window": ("window", count),
    "max_age": ("max_age", _or_none(as_duration)),
    "half_life": ("half_life", _or_none(as_duration)),
    "scale": ("scale", flag),
    "C": ("c", number),
    "epsilon": ("epsilon", number),
    "tol": ("tol", number),
    "cache_size": ("cache_size", number),
    "n_neighbors": ("neighbors", count),
    "budget": ("budget", _or_none(count)),
    "budget_policy": ("policy", lambda _, value: str(value)),
    "update_work": ("update_work", _or_none(count)),
}


def to_online_options(
    kind: str, parameters: Mapping[str, Any], features: int
) -> _native.OnlineOptions:
    options = _native.OnlineOptions()
    options.type = kind
    if "kernel" in parameters:
        set_kernel(options.kernel, parameters, max(features, 1))
    for name, (option, read) in _OPTIONS.items():
        if name in parameters:
            setattr(options, option, read(name, parameters[name]))
    return options


def from_online_options(options: _native.OnlineOptions) -> dict[str, Any]:
    parameters = {name: getattr(options, option) for name, (option, _) in _OPTIONS.items()}
    return parameters | kernel_parameters(options.kernel)
