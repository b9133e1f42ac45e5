"""The library's PCA in the terms of scikit-learn's attributes."""

import numpy as np

from . import _native
from ._arrays import Floats, from_native, read_only


def _for_every_feature(parts: _native.PcaParts, values: Floats) -> Floats:
    """The library leaves out the features that very wide data did not use."""
    if len(parts.used) == 0:
        return values
    whole = np.zeros((parts.features, *values.shape[1:]))
    whole[parts.used] = values
    spread: Floats = read_only(whole)
    return spread


def mean_of(parts: _native.PcaParts) -> Floats:
    """What is taken off the input."""
    if not parts.options.centre:
        return np.zeros(parts.features)
    return _for_every_feature(parts, parts.mean)


def components_of(parts: _native.PcaParts) -> Floats:
    return _for_every_feature(parts, from_native(parts.axes)).T


def variance_shares_of(parts: _native.PcaParts) -> Floats:
    """All zero, if the data did not vary."""
    return parts.variances / (parts.total_variance or 1)


def noise_variance_of(parts: _native.PcaParts) -> float:
    """The mean variance of the components that were left out."""
    left_out = min(parts.features, parts.training_rows) - len(parts.variances)
    left = max(parts.total_variance - float(parts.variances.sum()), 0.0)
    return left / left_out if left_out > 0 else 0.0
