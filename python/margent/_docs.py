"""Describes each parameter once, for the docstring of every estimator that takes it."""

import inspect
import textwrap
from typing import TypeVar

_Class = TypeVar("_Class", bound=type)

_PARAMETERS = {
    "C": "The price of a margin violation. Raise it to follow the data more closely. "
    "`float('inf')` asks for a hard margin.",
    "nu": "In (0, 1]: at most this share of the samples violates the margin, and at least this "
    "share are support vectors.",
    "epsilon": "Errors up to this size cost nothing.",
    "kernel": "'rbf', 'linear', 'poly', 'sigmoid', 'precomputed', or a function of two sets of "
    "samples that returns their kernel matrix.",
    "degree": "The power of the 'poly' kernel.",
    "gamma": "A larger value makes each sample's reach shorter. 'scale' is "
    "1 / (n_features * X.var()), and 'auto' is 1 / n_features.",
    "coef0": "The constant in the 'poly' and 'sigmoid' kernels.",
    "tol": "The optimality gap at which the solver may stop. `kkt_gap_` is the one it reached.",
    "shrinking": "Set aside the samples that seem settled. It changes the speed, not the optimum.",
    "cache_size": "Memory for kernel values, in MiB, for all threads together.",
    "verbose": "Print progress to standard error.",
    "max_iter": "The most steps for each class pair, or -1 for no limit.",
    "time_limit": "Seconds after which the fit returns the model reached so far, with a warning.",
    "warm_start": "Start from the previous fit. That helps if the rows are where they were, with "
    "any new ones after them.",
    "n_jobs": "Threads. None means every core. The count never changes a bit of the result.",
    "probability": "Enable `predict_proba`, at the cost of five more fits.",
    "class_weight": "A factor for the weights of each class, or 'balanced' to give all classes "
    "the same total weight.",
    "decision_function_shape": "'ovr' for a column per class, or 'ovo' for one per class pair.",
    "break_ties": "Give a tied vote to the more confident class, and not to the first.",
    "random_state": "Shuffles the folds for `probability`. None is the same as 0.",
}

_ONLINE_PARAMETERS = _PARAMETERS | {
    "C": "The price of a margin violation. Raise it to follow the data more closely.",
    "kernel": "'rbf', 'linear', 'poly' or 'sigmoid'.",
    "gamma": "A larger value makes each sample's reach shorter. 'scale' follows the data, as "
    "1 / the sum of the scaled features' variances. 'auto' is 1 / the first sample's features.",
    "tol": "The optimality gap that each change restores.",
    "cache_size": "Memory for kernel values, in MiB. Changing the scaling takes as much again.",
    "window": "The most samples that are held. Beyond it, the one with the earliest date goes.",
    "max_age": "A sample goes once it is older than this: a number in the units of `t`, or a "
    "timedelta. Until a date is given, the clock counts samples.",
    "half_life": "A sample's weight halves in this time.",
    "scale": "Standardise the features by their recent values.",
    "budget": "The most kernel values, or distances, that a prediction may take.",
    "budget_policy": "'project' finds the nearest model within the budget. 'newest' leaves out "
    "the oldest support vectors, which is cheaper and far noisier.",
    "update_work": "The operations that each change may spend; a million take about 0.1 ms. None "
    "is what the optimum takes, and 0 leaves all to `step`.",
    "n_neighbors": "How many of the nearest samples vote.",
}

_HINT = "A hint. margent picks its own route to the same answer."

_LINEAR_PARAMETERS = _PARAMETERS | {
    "C": "The price of an error. Raise it to follow the data more closely.",
    "alpha": "The strength of the penalty.",
    "penalty": "'l2', 'l1', 'elasticnet' or None.",
    "l1_ratio": "The share of L1 in the elastic net.",
    "bound": "In place of `alpha` or `C`: minimise the loss among the weights with ‖w‖₂, ‖w‖₁ or "
    "the elastic net's penalty at most this.",
    "loss": "'hinge' or 'squared_hinge' for classes; 'epsilon_insensitive' or "
    "'squared_epsilon_insensitive' for regression.",
    "multi_class": "'ovr' sets each class against the rest. 'crammer_singer' fits all together, "
    "with a loss of its own.",
    "fit_intercept": "Whether there is an intercept.",
    "intercept_scaling": "None leaves the intercept free. A number makes it the weight of a "
    "feature with that value, which is penalised as in LIBLINEAR.",
    "positive": "Allow no negative weight.",
    "tol": "The fit may stop once `gap_` is at most tol², or tol/100 under the hinge or L1. "
    "Least squares by factorisation is solved to the last digit.",
    "max_iter": "The most Newton steps.",
    "warm_start": "Start from the previous fit.",
    "random_state": "Orders the steps. None is the same as 0.",
    "activation": "'softmax' or 'sigmoid', trained by cross-entropy; 'tanh', 'relu' or "
    "'identity', trained by squared error.",
    "norm": "'spectral', the most that W can stretch a change in x, or its bound 'frobenius'.",
    **dict.fromkeys(("dual", "solver", "copy_X", "precompute", "selection"), _HINT),
}

_STEPWISE_PARAMETERS = _LINEAR_PARAMETERS | {
    "form": "'primal' keeps w. 'dual' keeps a coefficient for each sample, and can use a kernel.",
    "eta": "The step size.",
    "eta0": "The step size.",
    "variant": "'plain'; 'normalized', which divides w and b by ‖w‖ after each step; 'pocket', "
    "which keeps the weights with the fewest mistakes; or 'averaged'.",
    "order": "Meet the samples as they come ('cyclic'), or in a new 'random' order on each pass.",
    "kernel": "For the dual form: 'linear', 'rbf', 'poly', 'sigmoid' or 'precomputed'.",
    "max_iter": "The most passes over the samples.",
    "record": "Keep every update in `updates_`.",
    "novikoff": "Work out the bound on the number of updates, for `novikoff_`.",
    "shuffle": "Meet the samples in a new random order on each pass.",
    "tol": "Stop when the mean loss has not fallen by this for `n_iter_no_change` passes. None "
    "runs until a pass has no mistake.",
    "n_iter_no_change": "See `tol`.",
    "early_stopping": "Let `tol` apply to the error rate on held-out samples.",
    "validation_fraction": "The share of each class that is held out.",
    "normalized": "Divide each step by ‖(x, 1)‖².",
}

_STRUCTURE_PARAMETERS = _PARAMETERS | {
    "n_components": "How many components to keep; or a share of the variance, between 0 and 1, "
    "that they must exceed; or 'mle' for the likeliest number by Minka's rule. None keeps all.",
    "whiten": "Give each output variance 1.",
    "svd_solver": "A hint, as all give the same components. 'full' and 'covariance_eigh' ask for "
    "the direct route, 'arpack' and 'randomized' for Lanczos, and 'auto' for the quicker.",
    "tol": "Lanczos stops when each |XᵀXv - σ²v| is below this times σ². 0 means 1e-10.",
    "random_state": "Starts Lanczos, which changes the result only within `tol`. None is the same "
    "as 0.",
    "min_df": "A term is in at least this many documents or, for a float, this share of them.",
    "max_df": "A term is in at most this many documents or, for a float, this share of them.",
    "max_features": "Keep only this many of the most frequent terms.",
    "sublinear_tf": "Count a term that occurs n times in a document as 1 + ln n.",
    "stop_words": "Words to leave out, or 'english' for scikit-learn's list.",
    "searchable": "Keep the training documents' vectors, which `search` needs.",
    "n_clusters": "How many centres.",
    "init": "'k-means++', 'random', an array of the first centres, or a function of "
    "(X, n_clusters, random_state) that returns one.",
    "n_init": "The best of this many runs is kept. 'auto' is 10 for 'random' or a function. For "
    "'k-means++' it is 1, or up to 4 on very small data.",
    "max_iter": "The most steps in a run.",
    "n_neighbors": "How many of the nearest samples vote.",
    "weights": "'uniform'; 'distance', for votes of 1 / distance; or a function from an array of "
    "distances to their votes.",
    "metric": "'minkowski', 'euclidean', 'manhattan', 'chebyshev' or 'cosine', or another of "
    "scikit-learn's names for those.",
    "p": "The power of the 'minkowski' distance, from 1 to infinity.",
    "metric_params": "It may hold only 'p'.",
    **dict.fromkeys(("algorithm", "leaf_size", "copy", "copy_x", "n_iter"), _HINT),
    **dict.fromkeys(("iterated_power", "n_oversamples", "power_iteration_normalizer"), _HINT),
}


def _document(estimator: _Class, texts: dict[str, str]) -> _Class:
    lines = [estimator.__doc__ or "", "", "Parameters", "----------"]
    for name, parameter in inspect.signature(estimator).parameters.items():
        lines.append(f"{name} : default={parameter.default!r}")
        lines.append(textwrap.indent(textwrap.fill(texts[name], 84), "    "))
    estimator.__doc__ = "\n".join(lines)
    return estimator


class _Documenter:
    """A class decorator. `but` replaces some of its texts."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts

    def __call__(self, estimator: _Class) -> _Class:
        """Adds a Parameters section to the class's docstring."""
        return _document(estimator, self._texts)

    def but(self, **texts: str) -> "_Documenter":
        return _Documenter(self._texts | texts)


documented = _Documenter(_PARAMETERS)
documented_online = _Documenter(_ONLINE_PARAMETERS)
documented_linear = _Documenter(_LINEAR_PARAMETERS)
documented_stepwise = _Documenter(_STEPWISE_PARAMETERS)
documented_structure = _Documenter(_STRUCTURE_PARAMETERS)
