"""Every learner in scikit-learn's checks, pipelines, searches and ensembles."""

import multiprocessing
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, BaggingRegressor
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import margent as m
from learners import (
    CLASSIFIERS,
    CONVEX,
    KERNEL,
    LEARNERS,
    STEPWISE,
    STRUCTURE,
    SUPERVISED,
    each,
    ignore_perceptrons_mistakes,
    task_for,
)
from samples import outputs

pytestmark = [pytest.mark.oldest, ignore_perceptrons_mistakes]


def test_no_learner_is_left_out():
    tested_apart = {m.PolynomialFeatures, m.LSA, m.SVCCV, m.SVRCV}
    exported = [getattr(m, name) for name in m.__all__]
    kinds = {
        kind for kind in exported if isinstance(kind, type) and issubclass(kind, BaseEstimator)
    }
    assert kinds == {type(model) for model in LEARNERS + STRUCTURE} | tested_apart


def expected_failures(model):
    if isinstance(model, m.NuSVC):
        return {"check_class_weight_classifiers"}  # Its weights make every nu infeasible.
    if type(model) in map(type, STEPWISE):  # Their results depend on the order of the rows.
        return {f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse")}
    return set()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", [*map(type, LEARNERS + STRUCTURE), m.PolynomialFeatures])
def test_scikit_learns_checks(kind):
    # The checks' sample weights leave no room for the default nu.
    model = kind(nu=0.3) if kind is m.NuSVC else kind()
    results = check_estimator(model, on_fail=None)
    failures = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failures.keys() == expected_failures(model), failures
    assert len(results) > 40


def as_pandas(X, y):
    index = np.arange(len(y))[::-1]
    return pd.DataFrame(X, index, ["a", "b", "c"]), pd.Series(y, index)


@each(LEARNERS)
def test_a_pickled_pipeline_on_frames_equals_its_stages_on_arrays(model):
    X, y = task_for(model)
    frame, series = as_pandas(X, y)
    stages = m.PolynomialFeatures(interaction_only=True), StandardScaler(), clone(model)
    pipeline = make_pipeline(*stages).set_output(transform="pandas").fit(frame, series)
    pipeline = pickle.loads(pickle.dumps(pipeline))
    prepared = pipeline[:-1].transform(frame).to_numpy()
    assert list(pipeline[-1].feature_names_in_[-2:]) == ["a c", "b c"]
    assert_array_equal(pipeline.predict(frame), clone(model).fit(prepared, y).predict(prepared))


@pytest.mark.parametrize("dtype", ["category", "string", object])
@each(CLASSIFIERS)
def test_labels_and_columns_of_pandas_own_types(model, dtype):
    X, y = task_for(model)
    X[:, 2] = X[:, 2].round()
    frame, series = as_pandas(X, y)
    frame = frame.astype({"b": "Float64", "c": "Int64"})
    fitted = clone(model).fit(frame, series.astype(dtype))
    assert_array_equal(fitted.predict(frame), clone(model).fit(X, y).predict(X))


def spread(model, X, y=None):
    return outputs(model, X).std()


def search(model, n_jobs=None, rows=60):
    pipeline = make_pipeline(StandardScaler(), model)
    grid = {"standardscaler__with_std": [True, False]}
    found = GridSearchCV(pipeline, grid, scoring=spread, cv=2, n_jobs=n_jobs, error_score="raise")
    return found.fit(*as_pandas(*task_for(model, rows))).cv_results_["mean_test_score"]


@each(LEARNERS)
def test_a_search_in_other_processes_scores_as_one_in_this(model):
    assert_array_equal(search(model, n_jobs=2), search(model))


def fit_on_threads(model):
    X, y = task_for(model, 2500, d=40)
    return outputs(clone(model).set_params(n_jobs=3).fit(X, y), X)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_that_is_forked_after_threads_have_run_can_fit_and_search():
    threaded = [m.SVC(), m.LogisticRegression(), m.Ridge()]
    expected = [*map(fit_on_threads, threaded), *map(search, LEARNERS)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        jobs = pool.map_async(fit_on_threads, threaded), pool.map_async(search, LEARNERS)
        results = [result for job in jobs for result in job.get(timeout=120)]
    assert [result.tobytes() for result in results] == [result.tobytes() for result in expected]


@each(SUPERVISED)
def test_bagging_scores_about_as_one_model_does(model):
    X, y = as_pandas(*task_for(model, 150))
    kind = BaggingClassifier if is_classifier(model) else BaggingRegressor
    bag = kind(model, n_estimators=5, random_state=0).fit(X, y)
    assert bag.score(X, y) > clone(model).fit(X, y).score(X, y) - 0.1


@pytest.mark.parametrize("classes", [2, 3])
@each(CLASSIFIERS)
def test_calibration_beats_the_shares_of_the_classes(model, classes):
    X, y = as_pandas(*task_for(model, 90, classes))
    calibrated = CalibratedClassifierCV(model, cv=3).fit(X, y)
    right = calibrated.predict_proba(X)[np.arange(90), calibrated.classes_.searchsorted(y)]
    assert right.mean() > 1 / classes + 0.2


@each(CLASSIFIERS)
def test_one_against_the_rest_is_a_fit_for_each_class(model):
    X, y = task_for(model)
    scores = OneVsRestClassifier(model).fit(X, y).decision_function(X)
    assert_allclose(scores[:, 0], outputs(clone(model).fit(X, y == "ant"), X))


@each([*CONVEX, m.SVC(kernel="linear"), m.SVR(kernel="linear")])
def test_feature_selection_finds_the_feature_that_counts(model):
    for selector in (RFE(model, n_features_to_select=1), SelectFromModel(model, max_features=1)):
        assert_array_equal(selector.fit(*task_for(model)).get_support(), [True, False, False])


@each(KERNEL)
def test_callable_and_precomputed_kernels_are_cross_validated_as_the_built_in_one(model):
    X, y = as_pandas(*task_for(model))
    method = "decision_function" if is_classifier(model) else "predict"

    def held_out(data, **parameters):
        changed = clone(model).set_params(**parameters)
        return cross_val_predict(changed, data, y, cv=3, method=method, n_jobs=2)

    expected = held_out(X, gamma="auto")
    assert_allclose(held_out(X, kernel=rbf_kernel), expected, atol=1e-7)
    assert_allclose(held_out(rbf_kernel(X), kernel="precomputed"), expected, atol=1e-7)


@each([m.SVC(), m.Lasso(0.01), m.Perceptron()])
def test_weights_are_routed_as_metadata(model):
    X, y = task_for(model)
    weights = np.arange(60) % 4
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(clone(model).set_fit_request(sample_weight=True))
        pipeline.fit(X, y, sample_weight=weights)
    expected = outputs(clone(model).fit(X, y, sample_weight=weights), X)
    assert_array_equal(outputs(pipeline, X), expected)
