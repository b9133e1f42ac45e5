"""`to_sklearn` gives scikit-learn's own objects, which answer as ours do and convert to ONNX."""

import pickle
import subprocess
import sys

import numpy as np
import onnxruntime
import pandas as pd
import pytest
import scipy.sparse
import skl2onnx
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.pipeline import Pipeline

import margent as m
from learners import WORDS, ignore_perceptrons_mistakes
from samples import NAMES, blobs, data_for, svm_text

pytestmark = [pytest.mark.oldest, ignore_perceptrons_mistakes]

NEW = np.random.RandomState(1).randn(200, 3) * 2 + [2, 0, 0]
#: LIBSVM stops coupling the pairs' probabilities at an error of 0.005 / classes.
COUPLING_ERROR = 5e-3

LINEAR = [
    m.LinearSVC(),
    m.LinearSVC(multi_class="crammer_singer", intercept_scaling=3),
    m.LinearSVR(),
    m.LogisticRegression(solver="liblinear"),
    m.LogisticRegression(l1_ratio=0.5),
    m.LinearRegression(),
    m.Ridge(),
    m.Lasso(0.01),
    m.ElasticNet(0.01),
    m.BestSubset(2),
    m.LMS(),
    m.Perceptron(),
    m.PLA(max_iter=5),
    m.SingleLayerClassifier(),
    m.SingleLayerClassifier("tanh"),
]
KERNEL_PLA = m.PLA("dual", kernel="rbf", max_iter=5)


def fitted(model, classes=3, form=np.asarray, **keywords):
    X, y = blobs(80, k=classes, d=3)
    return clone(model).fit(form(X), WORDS[y] if is_classifier(model) else y + X[:, 1], **keywords)


def converted(model, X, probability_error=1e-12):
    """The counterpart after a pickle, once it has given the same answers."""
    pickled = pickle.dumps(model.to_sklearn())
    assert b"margent" not in pickled
    theirs = pickle.loads(pickled)
    if not is_regressor(model):
        assert_array_equal(theirs.predict(X), model.predict(X), strict=True)
    numeric = ["predict"] if is_regressor(model) else ["decision_function", "score_samples"]
    for method, error in (
        *((name, 1e-9) for name in numeric),
        ("predict_proba", probability_error),
    ):
        assert hasattr(theirs, method) == hasattr(model, method)
        if hasattr(model, method):
            expected = getattr(model, method)(X)
            assert_allclose(getattr(theirs, method)(X), expected, atol=error, strict=True)
    return theirs


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("name", NAMES)
def test_a_kernel_machine_becomes_its_namesake(name, kernel, form):
    X, y = data_for(name)
    settings = {"gamma": 0.01} if kernel == "sigmoid" else {"degree": 2, "coef0": 1}
    model = getattr(m, name)(kernel=kernel, **settings).fit(form(X + 1), y)
    theirs = converted(model, form(NEW))
    assert type(theirs).__name__ == name
    assert clone(theirs).get_params()["gamma"] == model.gamma
    for attribute in ["support_", "n_support_", "dual_coef_", *["coef_"] * (kernel == "linear")]:
        assert abs(getattr(theirs, attribute) - getattr(model, attribute)).max() < 1e-12


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "model",
    [
        m.SVC(probability=True, class_weight={"bee": 3}, break_ties=True),
        m.NuSVC(probability=True, decision_function_shape="ovo"),
    ],
    ids=repr,
)
def test_probabilities_and_options_carry_over(model, classes, form):
    theirs = converted(fitted(model, classes, form), form(NEW), COUPLING_ERROR)
    assert theirs.class_weight == model.class_weight


@pytest.mark.parametrize("absent", [[0], [2], [0, 3]], ids=str)
@pytest.mark.parametrize("model", [m.SVC(probability=True), m.LogisticRegression()], ids=repr)
def test_a_class_of_no_weight_is_still_never_predicted(model, absent):
    model = fitted(model, 4, sample_weight=~np.isin(np.arange(80) % 4, absent))
    assert not np.isin(converted(model, NEW, COUPLING_ERROR).predict(NEW), WORDS[absent]).any()


@pytest.mark.parametrize("name", NAMES)
def test_precomputed_and_callable_kernels(name):
    X, y = data_for(name)
    by_matrix = getattr(m, name)(kernel="precomputed").fit(laplacian_kernel(X), y)
    assert converted(by_matrix, laplacian_kernel(NEW, X)).kernel == "precomputed"
    assert converted(getattr(m, name)(kernel=laplacian_kernel).fit(X, y), NEW).n_features_in_ == 3


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix])
def test_a_regression_with_no_support_vector(form):
    assert len(converted(fitted(m.SVR(epsilon=99), form=form), form(NEW)).support_) == 0


def test_a_parameter_changed_after_the_fit_does_not_change_the_answers():
    assert converted(fitted(m.SVC()).set_params(kernel="poly", gamma=9), NEW).kernel == "rbf"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", [*LINEAR, KERNEL_PLA], ids=repr)
def test_a_linear_model_becomes_one_that_can_also_be_fitted_again(model, classes):
    def frame(X):
        return pd.DataFrame(X, columns=["a", "b", "c"])

    theirs = converted(fitted(model, classes, frame), frame(NEW))
    assert list(theirs.feature_names_in_) == ["a", "b", "c"]
    assert fitted(theirs, classes).n_features_in_ == 3


def test_a_sigmoid_layer_keeps_its_probabilities():
    model = m.SingleLayerClassifier("sigmoid", tol=1e-8)
    assert converted(fitted(model), NEW).loss == "log_loss"
    ours = fitted(model, classes=2)
    theirs = ours.to_sklearn()
    assert_allclose(theirs.predict_proba(NEW), ours.predict_proba(NEW), atol=1e-7)
    assert_allclose(2 * theirs.decision_function(NEW), ours.decision_function(NEW))


@pytest.mark.parametrize("targets", [1, 2])
@pytest.mark.parametrize("model", [m.LinearRegression(), m.Ridge(), m.Lasso(0.01)], ids=repr)
def test_targets_in_columns(model, targets):
    X, _ = blobs(d=3)
    assert converted(clone(model).fit(X, X[:, :targets] ** 2), NEW).intercept_.shape == (targets,)


def test_edits_before_the_conversion_count_and_those_after_it_do_not():
    model = fitted(m.Ridge())
    model.coef_[1] = 0
    theirs = converted(model, NEW)
    model.coef_[0] = 0
    assert_array_equal(theirs.coef_ == 0, [False, True, False])


@pytest.mark.parametrize("settings", [{}, {"degree": (2, 3), "interaction_only": True}])
def test_polynomial_features(settings):
    frame = pd.DataFrame(NEW, columns=["a", "b", "c"])
    ours = m.PolynomialFeatures(**settings).fit(frame)
    assert_allclose(ours.to_sklearn().transform(frame), ours.transform(frame))
    assert_array_equal(ours.to_sklearn().get_feature_names_out(), ours.get_feature_names_out())


@pytest.mark.parametrize(
    "flags",
    [
        "--scale standard",
        "--model svr --scale minmax",
        "--model logistic --scale minmax --polynomial 3",
    ],
)
def test_a_model_with_steps_becomes_a_pipeline(run, flags):
    run(f"train - -o model {flags}", input=svm_text(*blobs(k=3, d=3)))
    model = m.load("model")
    theirs = converted(model, NEW)
    assert type(theirs) is Pipeline
    assert len(theirs) == len(model.steps_) + 1


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "model",
    [
        m.OnlineSVC(window=50, half_life=30),
        m.OnlineSVC(kernel="linear", scale=False),
        m.OnlineSVC(kernel="poly", degree=2, coef0=1),
        m.OnlineSVR(window=50),
        m.OnlineSVR(gamma=0.5, scale=False),
    ],
    ids=repr,
)
def test_an_online_svm_becomes_its_present_model(model, classes, form):
    model = fitted(model, classes, form)
    theirs = converted(model, NEW)
    machine = theirs[-1] if type(theirs) is Pipeline else theirs
    assert len(machine.support_) == model.n_support_vectors_


@pytest.mark.parametrize("classes", [2, 3])
def test_an_online_class_that_has_left_is_still_never_predicted(classes):
    X, y = blobs(90, k=classes, d=3)
    order = np.argsort(y, kind="stable")
    model = m.OnlineSVC(window=40).fit(X[order], y[order])
    assert_array_equal(model.to_sklearn().predict(NEW), model.predict(NEW))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (m.OnlineKNN(), "no scikit-learn estimator votes as OnlineKNN does"),
        (m.AdaptiveSVC(), "no scikit-learn estimator votes as AdaptiveSVC does"),
        (m.OnlineSVC(budget=5), "within a budget"),
        (m.OnlineSVR(update_work=0), r"call step\(\) first"),
    ],
    ids=repr,
)
def test_with_no_counterpart_it_says_why(model, cause):
    with pytest.raises(ValueError, match=cause):
        fitted(model).to_sklearn()


@pytest.mark.parametrize("kind", [m.SVC, m.Ridge, m.OnlineSVC, m.PolynomialFeatures])
def test_it_needs_a_fit(kind):
    with pytest.raises(NotFittedError):
        kind().to_sklearn()


def test_a_pickle_opens_where_margent_cannot_be_imported():
    models = [fitted(model) for model in (m.SVC(), m.LogisticRegression(), m.OnlineSVC())]
    program = """if True:
        import pickle, sys
        sys.modules["margent"] = None
        models, X = pickle.load(sys.stdin.buffer)
        pickle.dump([model.predict(X) for model in models], sys.stdout.buffer)"""
    question = pickle.dumps(([model.to_sklearn() for model in models], NEW))
    answer = subprocess.check_output([sys.executable, "-c", program], input=question)
    assert_array_equal(pickle.loads(answer), [model.predict(NEW) for model in models])


def through_onnx(model, X):
    theirs = model.to_sklearn()
    last = theirs[-1] if type(theirs) is Pipeline else theirs
    options = {id(last): {"zipmap": False}} if hasattr(last, "predict_proba") else None
    X = X.astype(np.float32)
    graph = skl2onnx.to_onnx(theirs, X[:1], options=options).SerializeToString()
    return onnxruntime.InferenceSession(graph).run(None, {"X": X})


@pytest.mark.filterwarnings("ignore:Attribute `prob[AB]_` was deprecated")
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("model", "form"),
    [
        *((getattr(m, name)(), np.asarray) for name in NAMES),
        (m.SVC(kernel="poly", probability=True), np.asarray),
        (m.SVC(probability=True), scipy.sparse.csr_matrix),
        (m.SVR(kernel="linear"), scipy.sparse.csr_matrix),
        *((model, np.asarray) for model in [*LINEAR, m.OnlineSVC(), m.OnlineSVR()]),
    ],
    ids=lambda value: getattr(value, "__name__", None) or repr(value),
)
def test_onnx_gives_the_same_answers(model, form, classes):
    model = fitted(model, classes, form)
    predictions, *scores = through_onnx(model, NEW)
    if is_regressor(model):
        assert_allclose(predictions.ravel(), model.predict(NEW), atol=1e-4)
    else:
        assert_array_equal(predictions.ravel(), model.predict(NEW))
    if hasattr(model, "predict_proba"):
        assert_allclose(scores[0], model.predict_proba(NEW), atol=COUPLING_ERROR)


@pytest.mark.filterwarnings("ignore:Attribute `prob[AB]_` was deprecated")
def test_onnx_takes_a_kernel_perceptron_and_a_model_with_steps(run):
    run(
        "train - -o model --model logistic --polynomial 2 --scale standard",
        input=svm_text(*blobs(d=3)),
    )
    for model in (fitted(KERNEL_PLA, classes=2), m.load("model")):
        assert_array_equal(through_onnx(model, NEW)[0], model.predict(NEW))
