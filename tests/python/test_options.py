"""Every parameter of every learner takes effect, or is refused."""

import numpy as np
import pytest
from sklearn.base import clone

import margent as m
from learners import LEARNERS, STRUCTURE, each, task_for
from samples import outputs

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

#: These choose the route to the same answer, or what is reported beside it.
SAME_ANSWER = {"cache_size", "copy_X", "dual", "n_jobs", "precompute", "selection", "shrinking"}
SAME_ANSWER |= {"solver", "verbose", "warm_start", "novikoff", "record", "form"}
#: The tests of stopping, of ties and of shuffling cover these.
ELSEWHERE = {"tol", "max_iter", "time_limit", "update_work", "break_ties", "random_state"}

#: For each other parameter, values of which a learner takes at least one, and what they need.
CHANGES = {
    "C": ([0.05], {}),
    "activation": (["tanh"], {}),
    "alpha": ([0.3], {"bound": None, "penalty": "l2"}),
    "bound": ([0.1, 3], {}),
    "budget": ([4], {}),
    "budget_policy": (["newest"], {"budget": 4}),
    "class_weight": ([{"bee": 1.5}], {}),
    "coef0": ([2], {"kernel": "poly", "form": "dual"}),
    "decision_function_shape": (["ovo"], {}),
    "degree": ([2], {"kernel": "poly", "form": "dual", "coef0": 1}),
    "early_stopping": ([True], {}),
    "epsilon": ([0.5], {}),
    "eta": ([0.003], {}),
    "eta0": ([0.5], {}),
    "fit_intercept": ([False], {}),
    "gamma": ([3], {"kernel": "rbf", "form": "dual"}),
    "half_life": ([5], {}),
    "intercept_scaling": ([0.1], {}),
    "kernel": (["poly"], {"form": "dual"}),
    "l1_ratio": ([0.9], {"penalty": "elasticnet", "alpha": 0.05, "C": 0.1}),
    "loss": (["hinge", "squared_epsilon_insensitive"], {}),
    "max_age": ([20], {}),
    "multi_class": (["crammer_singer"], {}),
    "n_iter_no_change": ([1], {}),
    "n_neighbors": ([1], {}),
    "norm": (["frobenius"], {}),
    "normalized": ([True], {}),
    "nu": ([0.7], {}),
    "order": (["random"], {}),
    "penalty": (["l1"], {"C": 0.1}),
    "positive": ([True], {}),
    "probability": ([True], {}),
    "scale": ([False], {}),
    "shuffle": ([True, False], {}),
    "validation_fraction": ([0.4], {"early_stopping": True}),
    "variant": (["averaged"], {}),
    "window": ([20], {}),
}


def answers(model, **parameters):
    """Or None, if a parameter is refused."""
    X, y = task_for(model)
    known = {name: value for name, value in parameters.items() if name in vars(model)}
    try:
        fitted = clone(model).set_params(**known).fit(-X, y)
    except ValueError:
        return None
    return fitted.predict_proba(X) if hasattr(fitted, "predict_proba") else outputs(fitted, X)


def takes_effect(model, name):
    values, needs = CHANGES[name]
    before = answers(model, **needs)
    after = [answers(model, **needs | {name: value}) for value in values]
    return before is not None and any(a is not None and not np.allclose(a, before) for a in after)


@each(LEARNERS)
def test_each_parameter_changes_the_answers(model):
    names = model.get_params().keys() - SAME_ANSWER - ELSEWHERE
    assert [name for name in sorted(names) if not takes_effect(model, name)] == []


@each([*LEARNERS, *STRUCTURE, m.PolynomialFeatures()])
def test_no_parameter_accepts_nonsense(model):
    for name in model.get_params():
        with pytest.raises(ValueError, match=f"{name}|nonsense"):
            clone(model).set_params(**{name: "nonsense"}).fit(*task_for(model))


@pytest.mark.parametrize(("penalty", "name"), [("l2", "l1_ratio"), (None, "C")])
def test_a_penalty_that_overrides_another_parameter_says_so(penalty, name):
    model = m.LogisticRegression(penalty, **{name: 0.5})
    with pytest.warns(UserWarning, match=f"{name}=0.5 has no effect with penalty") as caught:
        model.fit(*task_for(model))
    assert caught[0].filename == __file__
