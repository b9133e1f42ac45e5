"""scikit-learn's fitted attributes, read from the library's model when they are asked for."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from ._arrays import Floats, Samples, as_dense, from_native, read_only
from ._model import ModelEstimator


class FittedAttributes(ModelEstimator):
    @property
    def _sign(self) -> int:
        """With several pairs, scikit-learn's positive side is the first class, not the second."""
        return -1 if len(self._fitted.parts.classes) > 2 else 1

    def _like_training_data(self, matrix: Samples) -> Samples:
        if self._fitted.parts.support_vectors[1] is not None:
            return scipy.sparse.csr_matrix(matrix)
        return as_dense(matrix)

    @property
    def _gamma(self) -> float | None:
        return self._fitted.parts.options.kernel.gamma

    @property
    def kkt_gap_(self) -> float:
        """The optimality gap in double: the worst over all class pairs. 0 at the optimum."""
        return self._fitted.parts.summary.gap

    @property
    def objective_(self) -> float:
        """The dual objective as it is minimised, summed over all class pairs."""
        return self._fitted.parts.summary.objective

    @property
    def fit_status_(self) -> int:
        """0 if the fit met `tol`, and otherwise 1."""
        return int(self.stop_reason_ != "converged")

    @property
    def n_iter_(self) -> Any:
        """The solver's steps: for a classifier, an array with one count per class pair."""
        parts = self._fitted.parts
        steps = [machine.summary.iterations for machine in parts.machines]
        return np.array(steps) if parts.classes else steps[0]

    @property
    def shape_fit_(self) -> tuple[int, int]:
        return self._fitted.parts.training_rows, self._fitted.parts.features

    @property
    def support_(self) -> NDArray[np.int32]:
        """The training row of each support vector."""
        return self._fitted.parts.support_rows.astype(np.int32)

    @property
    def support_vectors_(self) -> Samples:
        return from_native(self._fitted.parts.support_vectors)

    @property
    def n_support_(self) -> NDArray[np.int32]:
        parts = self._fitted.parts
        return np.array(parts.support_per_class or [len(parts.support_rows)], dtype=np.int32)

    @property
    def intercept_(self) -> Floats:
        biases = [self._sign * machine.bias for machine in self._fitted.parts.machines]
        intercepts: Floats = read_only(np.array(biases))
        return intercepts

    @property
    def dual_coef_(self) -> Samples:
        """For each support vector, its coefficient against each of the other classes."""
        parts = self._fitted.parts
        classes = max(2, len(parts.classes))
        ends = np.cumsum(self.n_support_)
        table = np.zeros((classes - 1, ends[-1]))
        pairs = zip(*np.triu_indices(classes, 1), parts.machines, strict=True)
        for first, second, machine in pairs:
            vectors = machine.vectors
            rows = np.where(vectors < ends[first], second - 1, first)
            table[rows, vectors] = self._sign * machine.coefficients
        return read_only(self._like_training_data(table))

    @property
    def coef_(self) -> Samples:
        """w for each class pair. Only the linear kernel has one."""
        if self._fitted.parts.options.kernel.type != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        weights = self._sign * from_native(self._fitted.linear_weights)
        return read_only(self._like_training_data(weights))
