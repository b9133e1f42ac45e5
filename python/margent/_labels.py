"""The labels of a stream, which the library knows by whole numbers."""

from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats
from ._classes import encode_labels


def _can_name_a_class(label: Any) -> bool:
    """The missing values of pandas are not plainly equal to themselves."""
    return label is not None and isinstance(label, Hashable) and (label == label) is True


class Labels:
    """A number is its own code. Any other label gets the next code when it first appears."""

    def __init__(self, by_code: dict[float, Any] | None = None) -> None:
        self.by_code = by_code or {}
        self.codes = {label: code for code, label in self.by_code.items()}
        self._next_code = max(self.by_code, default=-1.0) + 1

    @classmethod
    def from_names(
        cls, codes: list[float], names: dict[float, str], truth: bool | None
    ) -> "Labels":
        """As a file has them. If any has a name, all are text, unless they are true and false."""
        flags = all(name.lower() == {0.0: "false", 1.0: "true"}.get(c) for c, name in names.items())
        if truth is None:
            truth = bool(names) and flags and set(codes) <= {0, 1}
        kind = bool if truth else int
        if not names or (truth and flags):
            return cls({code: kind(code) for code in codes})
        return cls({code: names.get(code, str(int(code))) for code in codes})

    def names(self, codes: list[float]) -> dict[float, str]:
        """What a file needs beside the codes."""
        labels = {code: self.by_code[code] for code in codes}
        for label in labels.values():
            if not isinstance(label, str | Real):
                raise ValueError(f"a model file cannot hold the label {label!r}; use pickle")
        return {code: label for code, label in labels.items() if isinstance(label, str)}

    def copy(self) -> "Labels":
        return Labels(dict(self.by_code))

    def code_of(self, label: Any) -> float:
        """Adds the label if it is new. The library checks the numbers."""
        label = label.item() if isinstance(label, np.generic) else label
        if not isinstance(label, Real) and not _can_name_a_class(label):
            raise ValueError(f"a label must be a whole number, text or hashable, got {label!r}")
        if label in self.codes:
            return self.codes[label]
        other = next(iter(self.codes), label)
        if isinstance(label, Real) != isinstance(other, Real):
            raise ValueError(f"the label {label!r} is not of the kind of others, such as {other!r}")
        code = float(label) if isinstance(label, Real) else self._next_code
        self.by_code[code] = label
        self.codes[label] = code
        self._next_code = max(self._next_code, code + 1)
        return code

    def encode(self, y: NDArray[Any]) -> Floats:
        """Codes new labels in the order of the rows, as `code_of` would."""
        if y.dtype.kind != "O" or isinstance(y[0], str | Real):
            encode_labels(y)  # Only for its errors.
        if y.dtype.kind == "O":
            return np.array([self.code_of(label) for label in y])
        labels, first_rows, places = np.unique(y, return_index=True, return_inverse=True)
        codes = np.empty(len(labels))
        for i in np.argsort(first_rows):
            codes[i] = self.code_of(labels[i])
        return codes[places]

    def order(self, codes: list[float]) -> list[int]:
        """The places of `codes` by rising label, or as they are if the labels have no order."""
        places = range(len(codes))
        try:
            return sorted(places, key=lambda place: self.by_code[codes[place]])
        except TypeError:
            return list(places)

    def array(self, codes: Iterable[float]) -> NDArray[Any]:
        labels = [self.by_code[code] for code in codes]
        if all(type(label) in (str, int, float, bool) for label in labels):
            return np.array(labels)
        return np.fromiter(labels, dtype=object)

    def decode(self, values: Floats, codes: list[float]) -> NDArray[Any]:
        """The label of each value, which must be one of the rising `codes`."""
        return self.array(codes).take(np.searchsorted(codes, values))
