"""One prediction, taken apart into the votes that make it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats

_LISTED = 10


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Tally:
    """One decision value: `value` is `contributions.sum() + bias`.

    Each array has an entry for each voter, with the largest contribution first. One that means
    nothing for the model is None.
    """

    #: The labels that a high and a low value speak for. A quantity has neither.
    positive: Any
    negative: Any
    value: float
    bias: float
    #: The part of `bias` that is no intercept, but what the voters cannot account for.
    remainder: float
    indices: NDArray[np.intp]
    #: y α and the kernel value; or a share and the target; or a feature's weight and its value.
    weights: Floats
    factors: Floats
    labels: NDArray[Any] | None
    names: NDArray[Any] | None
    distances: Floats | None
    ages: Floats | None

    @property
    def contributions(self) -> Floats:
        return self.weights * self.factors

    def __neg__(self) -> Tally:
        """The same with the sides exchanged."""
        numbers = {name: -getattr(self, name) for name in ("value", "bias", "remainder", "weights")}
        return replace(self, positive=self.negative, negative=self.positive, **numbers)

    def describe(self, place: int) -> str:
        """The voter in this place, in a few words."""
        if self.names is not None:
            return str(self.names[place])
        notes = [] if self.labels is None else [str(self.labels[place])]
        notes += [] if self.ages is None else [f"age {self.ages[place]:g}"]
        return f"{self.indices[place]}" + (f" ({', '.join(notes)})" if notes else "")

    def __repr__(self) -> str:
        parts = self.contributions
        lines = [(self.describe(place), part) for place, part in enumerate(parts[:_LISTED])]
        if len(parts) > _LISTED:
            lines.append((f"{len(parts) - _LISTED} others", parts[_LISTED:].sum()))
        lines += [("bias", self.bias), ("in all", self.value)]
        width = max(len(name) for name, _ in lines)
        rival = "the rest" if self.negative is None else self.negative
        head = "Tally:" if self.positive is None else f"For {self.positive} and against {rival}:"
        return "\n".join([head, *(f"  {name:{width}}  {part:+.6g}" for name, part in lines)])


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Explanation:
    """`contributions.sum(axis=0) + bias` is `value`, which is the model's own for the sample.

    That is its `decision_function`, with a column for each pair of classes as under 'ovo'; or the
    `predict_proba` of neighbours; or the `predict` of a regression. With one value, `contributions`
    is flat and `bias` is a number.
    """

    #: What `indices` count: 'rows', 'samples' (by id), 'features', 'columns' or 'terms'.
    voters: str
    prediction: Any
    #: One for each value, with only its own voters.
    tallies: list[Tally]
    #: The predicted class's or, of its pairs, the one that it leads least.
    decisive: Tally

    @cached_property
    def _places(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Of all the tallies' votes end to end: each voter's first, and each vote's voter."""
        if len(self.tallies) == 1:
            return (every := np.arange(len(self.decisive.indices))), every
        indices = np.concatenate([tally.indices for tally in self.tallies])
        _, firsts, voters = np.unique(indices, return_index=True, return_inverse=True)
        sizes = np.concatenate([np.abs(tally.contributions) for tally in self.tallies])
        order = np.argsort(-np.bincount(voters, sizes), kind="stable")
        return firsts[order], np.argsort(order)[voters]

    def _by_voter(self, name: str) -> Any:
        arrays = [getattr(tally, name) for tally in self.tallies if len(tally.indices)]
        if not arrays or any(array is None for array in arrays):
            return None if arrays else getattr(self.decisive, name)
        return np.concatenate(arrays)[self._places[0]]

    def _table(self, name: str) -> Floats:
        columns = np.arange(len(self.tallies)).repeat([len(one.indices) for one in self.tallies])
        table = np.zeros((len(self.indices), len(self.tallies)))
        table[self._places[1], columns] = np.concatenate([getattr(t, name) for t in self.tallies])
        return table[:, 0] if len(self.tallies) == 1 else table

    def _each(self, name: str) -> Any:
        values = [getattr(tally, name) for tally in self.tallies]
        return values[0] if len(values) == 1 else np.array(values)

    @cached_property
    def indices(self) -> NDArray[np.intp]:
        """The voters, with the largest contributions first."""
        indices: NDArray[np.intp] = self._by_voter("indices")
        return indices

    @cached_property
    def contributions(self) -> Floats:
        """A row for each of `indices`."""
        return self._table("contributions")

    @cached_property
    def weights(self) -> Floats:
        """In the same shape: y α; the weight that a row's target gets; or a feature's weight."""
        return self._table("weights")

    @property
    def bias(self) -> Any:
        return self._each("bias")

    @property
    def remainder(self) -> Any:
        """The part of `bias` that is no intercept, but what the voters cannot account for."""
        return self._each("remainder")

    @property
    def value(self) -> Any:
        return self._each("value")

    @property
    def labels(self) -> Any:
        """The label or target of each of `indices`, or None."""
        return self._by_voter("labels")

    @property
    def names(self) -> Any:
        """Of features, columns or terms, or None."""
        return self._by_voter("names")

    @property
    def distances(self) -> Any:
        """Of neighbours, or None."""
        return self._by_voter("distances")

    @property
    def ages(self) -> Any:
        """Of an online learner's samples, or None."""
        return self._by_voter("ages")

    def __repr__(self) -> str:
        return f"The prediction is {self.prediction}, by {self.voters}. {self.decisive}"
