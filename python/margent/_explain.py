"""Says which training rows, or features, decide a prediction."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _native
from ._arrays import Floats, Samples
from ._explanation import Explanation, Tally
from ._online_base import BaseOnline
from ._parameters import threads_for
from ._training_data import Unwrapped, labels_of, training_data

#: From the library's labels to the caller's.
_Decoder = Callable[[Floats], NDArray[Any]]


def _known(values: Floats) -> Floats | None:
    return None if np.isnan(values).all() else values


def _tally(
    own: _native.Tally, decode: _Decoder, rows: NDArray[np.intp] | None, named: bool
) -> Tally:
    indices, labels = own.indices().astype(np.intp), _known(own.labels())
    names = own.names() if named else []
    positive, negative = (
        None if code is None else decode(np.array([code]))[0]
        for code in (own.positive, own.negative)
    )
    return Tally(
        positive=positive,
        negative=negative,
        value=own.value,
        bias=own.bias,
        remainder=own.remainder,
        indices=indices if rows is None else rows[indices],
        weights=own.weights(),
        factors=own.factors(),
        labels=None if labels is None else decode(labels),
        names=np.array(names, dtype=object) if any(names) else None,
        distances=_known(own.distances()),
        ages=_known(own.ages()),
    )


def _explanation(
    own: _native.Explanation, estimator: Any, decode: _Decoder, rows: NDArray[np.intp] | None = None
) -> Explanation:
    """With the tallies in the order, and with the signs, of `decision_function`."""
    named = own.voters not in ("rows", "samples")
    tallies = [_tally(tally, decode, rows, named) for tally in own.tallies]
    place_of = {label: place for place, label in enumerate(getattr(estimator, "classes_", []))}
    for k, tally in enumerate(tallies):
        if tally.negative is not None:
            rises = place_of[tally.positive] > place_of[tally.negative]
            tallies[k] = tally if rises == (len(place_of) == 2) else -tally
    decisive = tallies[own.decisive]
    tallies.sort(
        key=lambda tally: [place_of.get(tally.positive, 0), place_of.get(tally.negative, 0)]
    )
    if named and len(tallies) == len(place_of) == 2:  # A layer has weights for both of its classes.
        tallies = [decisive := _difference(*tallies)]
    prediction = decode(np.array([own.prediction]))[0]
    if len(tallies) > 1 and not place_of:
        prediction = np.array([tally.value for tally in tallies])
    return Explanation(voters=own.voters, prediction=prediction, tallies=tallies, decisive=decisive)


def _difference(first: Tally, second: Tally) -> Tally:
    weights = (
        second.weights
        - first.weights[np.argsort(first.indices)][np.argsort(np.argsort(second.indices))]
    )
    order = np.argsort(-np.abs(weights * second.factors), kind="stable")
    return replace(
        second,
        negative=first.positive,
        value=second.value - first.value,
        bias=second.bias - first.bias,
        indices=second.indices[order],
        weights=weights[order],
        factors=second.factors[order],
        names=None if second.names is None else second.names[order],
    )


def _as_one_row(x: Any, model: Any) -> Samples:
    if isinstance(x, str):
        return [x]
    if hasattr(x, "to_frame"):
        return x.to_frame().T.infer_objects()
    if isinstance(x, Mapping):
        if not getattr(model, "_reads_table", False):
            raise TypeError("x can be a dict only for an online learner, or a model of a table")
        return {name: [cell] if np.ndim(cell) == 0 else cell for name, cell in x.items()}
    if np.ndim(x) != 1 or getattr(model, "_reads_text", False):
        return x
    return x.reshape(1, -1) if scipy.sparse.issparse(x) or isinstance(x, np.ndarray) else [x]


def _explain_online(learner: BaseOnline, x: Any, data: Any) -> Explanation:
    if data is not None:
        raise ValueError("an online learner holds its own samples, so it takes no data")
    stream = learner._started
    own = stream.learner.explain(stream.read(x), stream.columns, stream.grows)
    return _explanation(own, learner, learner._decode)


def _explain_samples(
    model: Unwrapped, X: Samples, data: Any, *, only_one: bool = False
) -> list[Explanation]:
    estimator = model.trained
    native = estimator._to_explain()
    samples = estimator._samples(model.transform(X))
    if only_one and samples.shape[0] != 1:
        raise ValueError(f"x must be one sample, got {samples.shape[0]}; see explain_each")
    threads = threads_for(estimator.n_jobs)
    if data is None:
        rows, found = None, _native.explain(native, samples, None, None, threads)
    elif isinstance(data, tuple | list) and len(data) in (2, 3):
        training, answers, rows = training_data(model, *data)
        found = _native.explain(native, samples, training, answers, threads)
    else:
        raise TypeError(f"data must be (X, y) or (X, y, sample_weight), got {type(data).__name__}")
    return [_explanation(own, estimator, lambda c: labels_of(estimator, c), rows) for own in found]


def explain(model: Any, x: Any, data: tuple[Any, ...] | None = None) -> Explanation:
    """The exact part of each training row in one prediction.

    Parameters
    ----------
    model : estimator
        A fitted SVM, linear model, neighbours model or online learner. It may end a `Pipeline`, or
        be the winner of a search.
    x : one sample
        An array, a sparse row, a row of a data frame, or a document.
    data : (X, y) or (X, y, sample_weight), optional
        What the model was fitted to. A linear model holds no rows, so without this it gives the
        part of each feature.
    """
    inner = Unwrapped.of(model)
    if isinstance(inner.estimator, BaseOnline):
        sample = inner.transform(_as_one_row(x, model)) if inner.steps else x
        return _explain_online(inner.estimator, sample, data)
    return _explain_samples(inner, _as_one_row(x, inner.estimator), data, only_one=True)[0]


def explain_each(model: Any, X: Samples, data: tuple[Any, ...] | None = None) -> list[Explanation]:
    """`explain` for each row of X. The work on `data` is done only once."""
    inner = Unwrapped.of(model)
    if isinstance(inner.estimator, BaseOnline):
        rows = inner.estimator._rows(inner.transform(X))
        return [_explain_online(inner.estimator, rows[[i]], data) for i in range(rows.shape[0])]
    return _explain_samples(inner, X, data)
