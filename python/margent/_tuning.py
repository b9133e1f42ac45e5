"""SVMs that choose their own C, gamma and epsilon by cross-validation."""

from __future__ import annotations

import os
import warnings
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import rankdata
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import check_cv
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._arrays import Floats, Samples, as_samples, as_weights
from ._docs import documented
from ._parameters import (
    ClassWeight,
    Estimator,
    Seed,
    count,
    flag,
    number,
    seed_for,
    threads_for,
    to_options,
)
from ._phrases import add_phrase
from .svm import SVC, SVR

if TYPE_CHECKING:
    from typing_extensions import Self

#: Each parameter that can be searched, and the one that lists its values.
_LISTS = {"C": "Cs", "epsilon": "epsilons", "gamma": "gammas"}
_PLAIN_KERNELS = ("linear", "precomputed")

_documented = documented.but(
    Cs="The values of C to try. None lets the search find the range.",
    gammas="The same for gamma. With both lists, every combination is scored on every fold, as by "
    "`GridSearchCV`. Otherwise hopeless settings are dropped early.",
    epsilons="The same for epsilon. Beside both the other lists, None means 0.1.",
    cv="None for five shuffled, stratified folds. A number, a splitter or a list of splits gives "
    "the folds that it does in scikit-learn, except that `random_state` shuffles a number's.",
    scoring="'accuracy', 'balanced_accuracy' or 'roc_auc'; or 'r2', 'neg_mean_squared_error', "
    "'neg_root_mean_squared_error' or 'neg_mean_absolute_error'. None is that of `score`.",
    kernel="'rbf', 'linear', 'poly', 'sigmoid' or 'precomputed'.",
    tol="The optimality gap at which a fit may stop. None is 0.001, times the spread of very large "
    "or small targets unless both `Cs` and `gammas` are given.",
    time_limit="Seconds after which the search chooses among the settings scored so far, with a "
    "warning. The last fit comes on top.",
    refit="Fit `best_estimator_` to all the rows, which prediction needs.",
    random_state="Shuffles the folds. None is the same as 0.",
)


def _values(name: str, given: ArrayLike | None) -> list[float]:
    if given is None:
        return []
    if np.ndim(given) != 1 or np.size(given) == 0:
        raise ValueError(f"{name} must be None or a list of numbers, got {given!r}")
    return [number(f"each of {name}", value) for value in np.asarray(given, dtype=object)]


def _row_numbers(rows: ArrayLike, total: int) -> NDArray[np.uint32]:
    try:
        numbers: NDArray[np.uint32] = np.arange(total, dtype=np.uint32)[np.asarray(rows)]
    except IndexError as error:
        raise ValueError(f"a fold of cv is not a list of the {total} rows: {error}") from None
    return numbers


def _results(tuning: _native.Tuning, names: list[str]) -> dict[str, Any]:
    """As `GridSearchCV` has them. A dropped setting lacks its later scores, and ranks last."""
    trials = tuning.trials
    scores = np.full((len(trials), tuning.folds), np.nan)
    for row, trial in zip(scores, trials, strict=True):
        row[: len(trial.scores)] = trial.scores
    settings = [{name: getattr(trial, name.lower()) for name in names} for trial in trials]
    means = scores.mean(axis=1)
    return {
        "params": settings,
        **{f"param_{name}": np.array([one[name] for one in settings]) for name in names},
        **{f"split{fold}_test_score": column for fold, column in enumerate(scores.T)},
        "mean_test_score": means,
        "std_test_score": scores.std(axis=1),
        "rank_test_score": rankdata(np.nan_to_num(-means, nan=np.inf), "min").astype(np.int32),
    }


class Outcome(NamedTuple):
    results: dict[str, Any]
    best: int
    best_score: float
    baseline: float
    folds: int
    out_of_time: bool
    tol: float


class _BaseCV(Estimator):
    _machine: ClassVar[type[SVC] | type[SVR]]
    cv: Any
    scoring: str | None
    kernel: str
    tol: float | None
    time_limit: float | None
    refit: bool
    random_state: Seed
    n_jobs: int | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def _unfitted(self) -> SVC | SVR:
        if callable(self.kernel):
            raise ValueError("kernel cannot be a function here; pass its matrix as 'precomputed'")
        machine = self._machine()
        shared = machine.get_params().keys() & vars(self).keys() - {"time_limit"}
        if self.tol is None:
            shared.remove("tol")
        machine.set_params(**{name: vars(self)[name] for name in shared})
        return machine

    def _options(self, samples: Samples, y: Floats, groups: Any) -> _native.TuningOptions:
        """All but those of the SVM."""
        options = _native.TuningOptions()
        for name in _LISTS.values():
            setattr(options, name.lower(), _values(name, vars(self).get(name)))
        options.exhaustive = bool(options.cs and (options.gammas or self.kernel in _PLAIN_KERNELS))
        if options.exhaustive and not options.epsilons and not is_classifier(self):
            options.epsilons = [SVR().epsilon]
        if self.scoring is not None:
            options.score_by(str(self.scoring))
        elif is_classifier(self):
            options.score_by("accuracy")
        if self.time_limit is not None:
            options.time_limit = number("time_limit", self.time_limit)
        options.seed = seed_for(self.random_state)
        if self.cv is None or (isinstance(self.cv, Integral) and self.random_state is not None):
            if groups is not None:
                raise ValueError("groups needs a splitter that uses them, such as cv=GroupKFold()")
            options.fold_count = 5 if self.cv is None else count("cv", self.cv, 2)
            return options
        splits = list(
            check_cv(self.cv, y, classifier=is_classifier(self)).split(samples, y, groups)
        )
        if not splits:
            raise ValueError("cv gave no folds; a generator can be used only once")
        for split in splits:
            options.add_fold(*(_row_numbers(rows, len(y)) for rows in split))
        return options

    def _exam(
        self, X: Samples, y: Any, sample_weight: Any, groups: Any
    ) -> tuple[Samples, Floats, Floats | None, _native.TuningOptions]:
        """The samples, targets, weights and options, as the library takes them."""
        machine = self._unfitted()
        samples = as_samples(X, self)
        svm = to_options(machine._svm_type, vars(machine), samples.shape[1])
        targets = machine._targets(y, svm).values
        assert targets is not None
        weights = as_weights(sample_weight, samples.shape[0])
        options = self._options(samples, targets, groups)
        if self.tol is None and not options.exhaustive and not is_classifier(self):
            svm.tol *= _native.target_unit(targets, weights)
        options.svm = svm
        return samples, targets, weights, options

    def _outcome(self, tuning: _native.Tuning, options: _native.TuningOptions) -> Outcome:
        names = ["C"] if self.kernel in _PLAIN_KERNELS else ["C", "gamma"]
        if not is_classifier(self) and (
            vars(self)["epsilons"] is not None or not options.exhaustive
        ):
            names.insert(1, "epsilon")
        scores = tuning.best, tuning.trials[tuning.best].mean, tuning.baseline, tuning.folds
        return Outcome(_results(tuning, names), *scores, tuning.out_of_time, options.svm.tol)

    def _search(self, X: Samples, y: Any, sample_weight: Any, groups: Any) -> Outcome:
        samples, targets, weights, options = self._exam(X, y, sample_weight, groups)
        threads, watcher = threads_for(self.n_jobs), self._unfitted()._watcher()
        try:
            tuning = _native.tune(samples, targets, weights, options, threads, watcher)
        except ValueError as error:
            add_phrase(error, weights)
            raise
        return self._outcome(tuning, options)

    def fit(
        self,
        X: Samples,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Searches, and then fits the best setting. Weights count in the fits and in the scores."""
        machine, refit = self._unfitted(), flag("refit", self.refit)
        found = self._search(X, y, sample_weight, groups)
        best = found.results["params"][found.best]
        machine.set_params(tol=found.tol, **best)
        self.__dict__.pop("best_estimator_", None)
        if refit:
            self.best_estimator_ = machine.fit(X, y, sample_weight)
        self.cv_results_, self.best_index_, self.best_params_ = found.results, found.best, best
        self.best_score_ = found.best_score
        self.baseline_score_, self.n_splits_ = found.baseline, found.folds
        if found.out_of_time:
            cause = f"the search reached its time_limit of {self.time_limit} s"
            warnings.warn(f"{cause}, so a better setting may exist", ConvergenceWarning, 2)
        return self

    @property
    def _best(self) -> Any:
        advice = "This %(name)s is not fitted yet. Call 'fit' first, with refit=True."
        check_is_fitted(self, "best_estimator_", msg=advice)
        return self.best_estimator_

    @property
    def n_features_in_(self) -> int:
        return int(self._best.n_features_in_)

    @property
    def feature_names_in_(self) -> Any:
        return self._best.feature_names_in_

    def predict(self, X: Samples) -> Any:
        """That of `best_estimator_`."""
        return self._best.predict(X)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes `best_estimator_` as a model file."""
        self._best.save(path)

    def to_sklearn(self) -> Any:
        """`best_estimator_` as scikit-learn's own."""
        return self._best.to_sklearn()


@_documented
class SVCCV(ClassifierMixin, _BaseCV):
    """An `SVC` whose C and gamma are chosen by cross-validation."""

    _machine = SVC

    def __init__(
        self,
        *,
        Cs: ArrayLike | None = None,
        gammas: ArrayLike | None = None,
        cv: Any = None,
        scoring: str | None = None,
        kernel: str = "rbf",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float | None = None,
        class_weight: ClassWeight = None,
        probability: bool = False,
        cache_size: float = 1000,
        time_limit: float | None = None,
        refit: bool = True,
        random_state: Seed = None,
        verbose: bool | int = False,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    @property
    def classes_(self) -> Any:
        return self._best.classes_

    def decision_function(self, X: Samples) -> Any:
        """That of `best_estimator_`."""
        return self._best.decision_function(X)

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: Samples) -> Any:
        """That of `best_estimator_`. Needs `probability=True`."""
        return self._best.predict_proba(X)


@_documented
class SVRCV(RegressorMixin, _BaseCV):
    """An `SVR` whose C, gamma and epsilon are chosen by cross-validation."""

    _machine = SVR

    def __init__(
        self,
        *,
        Cs: ArrayLike | None = None,
        gammas: ArrayLike | None = None,
        epsilons: ArrayLike | None = None,
        cv: Any = None,
        scoring: str | None = None,
        kernel: str = "rbf",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float | None = None,
        cache_size: float = 1000,
        time_limit: float | None = None,
        refit: bool = True,
        random_state: Seed = None,
        verbose: bool | int = False,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())
