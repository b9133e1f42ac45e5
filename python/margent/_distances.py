"""Translates between scikit-learn's names for distances and the library's options."""

from collections.abc import Mapping
from math import inf
from typing import Any

from . import _native
from ._linear_parameters import choice
from ._parameters import number

#: The Minkowski distances that have names of their own, and their p.
_POWERS = {
    **dict.fromkeys(("euclidean", "l2"), 2.0),
    **dict.fromkeys(("manhattan", "cityblock", "l1"), 1.0),
    **dict.fromkeys(("chebyshev", "infinity"), inf),
}
_NAMES = {2.0: "euclidean", 1.0: "manhattan", inf: "chebyshev"}


def set_metric(options: _native.NeighborsOptions, metric: Any, p: Any, extra: Any) -> None:
    """`extra` is `metric_params`. A p there comes before the other, as in scikit-learn."""
    choice("metric", metric, ("minkowski", "p", *_POWERS, "cosine"))
    takes_p = metric in ("minkowski", "p")
    if extra is not None and not isinstance(extra, Mapping):
        raise ValueError(f"metric_params must be None or a dict, got {extra!r}")
    for key, value in (extra or {}).items():
        if not (takes_p and (key == "p" or (key == "w" and value is None))):
            rule = "only 'p' is supported, with metric='minkowski'"
            raise ValueError(f"metric_params has the key {key!r}; {rule}")
    if metric == "cosine":
        options.metric = metric
    else:
        options.p = number("p", (extra or {}).get("p", p)) if takes_p else _POWERS[metric]


def metric_of(options: _native.NeighborsOptions) -> tuple[str, dict[str, Any]]:
    """Its usual name, and the parameters that go with that name."""
    if options.metric == "cosine":
        return "cosine", {}
    name = _NAMES.get(options.p)
    return (name, {}) if name else ("minkowski", {"p": options.p, "w": None})
