"""The support vector machines, with the names and parameters of `sklearn.svm`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sklearn.svm
from numpy.typing import NDArray
from sklearn.base import OutlierMixin, RegressorMixin

from . import _native
from ._arrays import Floats, Samples, as_targets
from ._base import BaseSVM, Kernel
from ._classifier import BaseSVC
from ._docs import documented
from ._linear_svm import LinearSVC, LinearSVR
from ._model import Targets
from ._paths import l1_min_c

__all__ = ["SVC", "SVR", "LinearSVC", "LinearSVR", "NuSVC", "NuSVR", "OneClassSVM", "l1_min_c"]


class _BaseSVR(RegressorMixin, BaseSVM):
    def _targets(self, y: Any, options: _native.SvmOptions) -> Targets:
        return Targets(as_targets(y, self, several=False))

    def predict(self, X: Samples) -> Floats:
        """The fitted function's value at each row."""
        return self._apply(_native.Model.predict, X)[:, 0]


@documented
class SVC(BaseSVC):
    """Support vector classification, one class against another."""

    _svm_type = "svc"
    _counterpart = sklearn.svm.SVC

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        time_limit: float | None = None,
        warm_start: bool = False,
        n_jobs: int | None = None,
        probability: bool = False,
        class_weight: Mapping[Any, float] | str | None = None,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self._store_parameters(locals())


@documented
class NuSVC(BaseSVC):
    """Support vector classification, with the share of margin violations set in place of C."""

    _svm_type = "nu-svc"
    _counterpart = sklearn.svm.NuSVC

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        time_limit: float | None = None,
        warm_start: bool = False,
        n_jobs: int | None = None,
        probability: bool = False,
        class_weight: Mapping[Any, float] | str | None = None,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self._store_parameters(locals())


@documented
class SVR(_BaseSVR):
    """Support vector regression, in which errors up to `epsilon` cost nothing."""

    _svm_type = "svr"
    _counterpart = sklearn.svm.SVR

    def __init__(
        self,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        time_limit: float | None = None,
        warm_start: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())


@documented
class NuSVR(_BaseSVR):
    """Support vector regression, with the share of errors set in place of `epsilon`."""

    _svm_type = "nu-svr"
    _counterpart = sklearn.svm.NuSVR

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        time_limit: float | None = None,
        warm_start: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())


@documented
class OneClassSVM(OutlierMixin, BaseSVM):
    """Finds a region that holds most of the samples, to detect outliers."""

    _svm_type = "one-class"
    _counterpart = sklearn.svm.OneClassSVM

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        time_limit: float | None = None,
        warm_start: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def predict(self, X: Samples) -> NDArray[np.intp]:
        """1 for a row inside the region or on its boundary, and -1 for an outlier."""
        return self._apply(_native.Model.predict, X)[:, 0].astype(np.intp)

    def decision_function(self, X: Samples) -> Floats:
        """A value per row that is negative for outliers: `score_samples` less `offset_`."""
        values = self._apply(_native.Model.decision_values, X)[:, 0]
        # scikit-learn expects that identity to the last bit, but rounding must not flip a sign.
        rounded = (values + self.offset_) - self.offset_
        return np.where((rounded < 0) == (values < 0), rounded, values)

    def score_samples(self, X: Samples) -> Floats:
        """The support vectors' weighted vote, which is higher for more usual rows."""
        return self._apply(_native.Model.decision_values, X)[:, 0] + self.offset_

    @property
    def offset_(self) -> Floats:
        return -self.intercept_
