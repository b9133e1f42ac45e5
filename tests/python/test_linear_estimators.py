"""What every linear estimator owes its users, whatever it minimises."""

import pickle
import signal

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.base import clone, is_classifier
from sklearn.exceptions import ConvergenceWarning

import learners
import margent as m
from samples import blobs

CONVEX = [
    m.LinearSVC("l1", "hinge"),
    m.LinearSVC(multi_class="crammer_singer"),
    *learners.CONVEX[:-1],
    m.SingleLayerClassifier(tol=1e-7),
]
STEPWISE = [m.PLA(max_iter=20), m.PLA("dual", kernel="rbf"), m.Perceptron(), m.LMS()]
ALL = CONVEX + STEPWISE

pytestmark = pytest.mark.filterwarnings("ignore:the perceptron did not converge")


def values(model, X):
    return model.decision_function(X) if is_classifier(model) else model.predict(X)


@pytest.mark.parametrize("model", ALL, ids=repr)
def test_every_form_of_an_array_gives_the_same_model(model):
    X, y = blobs(k=3)
    X = np.column_stack([X.astype(np.float32), *np.eye(60)[:8]])
    expected = values(clone(model).fit(X, y), X)
    unsorted = scipy.sparse.csr_matrix(X[:, ::-1])
    unsorted.indices = (9 - unsorted.indices).astype(np.int64)
    unsorted.indptr = unsorted.indptr.astype(np.int64)
    forms = [X.astype(np.float32), np.asfortranarray(X), np.repeat(X, 2, 1)[:, ::2], X.tolist()]
    for form in [*forms, pd.DataFrame(X), scipy.sparse.csc_array(X), unsorted]:
        assert values(clone(model).fit(form, y), form) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("model", CONVEX, ids=repr)
@pytest.mark.parametrize("sparse", [False, True])
def test_an_offset_changes_only_the_intercept(model, sparse):
    X, y = blobs(k=3)
    X = np.column_stack([X, *np.eye(60)[:8]])
    moved = X + np.append([1.7e9, -1e5], np.zeros(8))
    moved = scipy.sparse.csr_matrix(moved) if sparse else moved
    expected = values(clone(model).fit(X, y), X)
    assert values(clone(model).fit(moved, y), moved) == pytest.approx(expected, abs=1e-3)


def test_the_intercept_is_free_and_scale_does_not_slow_the_fit():
    X, y = blobs()
    assert m.LinearSVR().fit(X, 3 * X[:, 0] + 1000).intercept_ == pytest.approx([1000], abs=0.01)
    X, y = blobs(s=1)
    model = m.LinearSVC(loss="hinge").fit(X * 1e4, y)
    assert [*model.coef_[0] * 1e4, *model.intercept_] == pytest.approx(
        [0.825, 0.099, -0.224], abs=2e-3
    )


@pytest.mark.parametrize("model", CONVEX, ids=repr)
def test_a_weight_acts_as_copies(model):
    X, y = blobs(k=3)
    counts = np.arange(60) % 4
    model = clone(model).set_params(class_weight="balanced") if is_classifier(model) else model
    copied = clone(model).fit(X.repeat(counts, 0), y.repeat(counts))
    weighted = clone(model).fit(X, y, sample_weight=counts)
    assert values(weighted, X) == pytest.approx(values(copied, X), abs=1e-3)


@pytest.mark.parametrize("model", [model for model in ALL if is_classifier(model)], ids=repr)
@pytest.mark.parametrize("classes", [3, 4])
def test_a_class_of_no_weight_is_as_if_absent(model, classes):
    X, y = blobs(k=classes, s=4)
    X[:, 1] += 4 * (y % 2)
    weighted = clone(model).fit(X, y, sample_weight=y > 0)
    absent = clone(model).fit(X[y > 0], y[y > 0])
    assert len(weighted.classes_) == classes
    assert (weighted.predict(X) == absent.predict(X)).all()
    if hasattr(model, "predict_proba"):
        assert weighted.predict_proba(X)[:, 1:] == pytest.approx(absent.predict_proba(X))


@pytest.mark.parametrize("model", ALL, ids=repr)
def test_files_and_pickles_keep_every_bit(model, tmp_path):
    X, y = blobs(k=3)
    frame = pd.DataFrame(X, columns=["a", "b"])
    fitted = clone(model).fit(frame, np.array(["x", "y", "z"])[y] if is_classifier(model) else y)
    fitted.save(tmp_path / "model")
    for copy in (m.load(tmp_path / "model"), pickle.loads(pickle.dumps(fitted))):
        assert (type(copy), copy.get_params()) == (type(fitted), fitted.get_params())
        assert (values(copy, frame) == values(fitted, frame)).all()
        assert (copy.predict(frame) == fitted.predict(frame)).all()


@pytest.mark.parametrize("model", [*CONVEX[:9], m.Perceptron(max_iter=3)], ids=repr)
def test_neither_the_threads_nor_the_batch_change_a_bit(model):
    X, y = blobs(6000, k=3)
    X = np.column_stack([X, np.random.RandomState(0).randn(6000, 53)])
    one, three = (clone(model).set_params(n_jobs=jobs).fit(X, y) for jobs in (1, 3))
    assert one.coef_.tobytes() == three.coef_.tobytes()
    assert values(one, X[5:6]).tobytes() == values(three, X)[5].tobytes()


@pytest.mark.parametrize("model", [*CONVEX, m.PLA(max_iter=3), m.LMS()], ids=repr)
def test_unused_features_of_very_wide_data_cost_nothing(model):
    X, y = blobs()
    places = np.tile([5, 99_999_998], 60)
    wide = scipy.sparse.csr_matrix((X.ravel(), places, np.arange(0, 121, 2)), (60, 99_999_999))
    fitted = clone(model).fit(wide, y)
    assert len(pickle.dumps(fitted)) < 10_000
    assert values(fitted, wide) == pytest.approx(values(clone(model).fit(X, y), X), abs=1e-4)


@pytest.mark.parametrize("model", ALL, ids=repr)
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_value_is_named_and_the_model_is_kept(model, bad):
    X, y = blobs()
    fitted = clone(model).fit(X, y)
    before = values(fitted, X)
    spoiled = X.copy()
    spoiled[17, 1] = bad
    for form in (spoiled, scipy.sparse.csr_matrix(spoiled)):
        with pytest.raises(ValueError, match=r"row 17: column 1 is (NaN|infinity)"):
            fitted.fit(form, y)
        with pytest.raises(ValueError, match=r"row 17: column 1 is (NaN|infinity)"):
            fitted.predict(form)
    assert (values(fitted, X) == before).all()


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        (m.LinearSVC(C=0), "C must be positive"),
        (m.LinearSVC(loss="logistic"), "loss must be one of 'hinge'"),
        (m.LinearSVC(penalty=None, bound=1), "a bound needs a penalty"),
        (m.LogisticRegression(solver="magic"), "solver must be one of"),
        (m.Lasso(-1), "alpha must be finite and not negative, got -1"),
        (m.Ridge([1, 2]), "one for each of the 1 targets"),
        (m.BestSubset(2, alpha=1), "not both"),
        (m.PLA(kernel="rbf"), "a kernel needs the dual form"),
        (m.PLA(eta=0), "eta must be positive"),
        (m.SingleLayerClassifier("step"), "activation must be one of softmax"),
    ],
    ids=repr,
)
def test_a_bad_parameter_is_named(model, complaint):
    with pytest.raises(ValueError, match=complaint):
        model.fit(*blobs())


def test_a_fit_that_is_cut_short_says_so_and_a_warm_start_goes_on():
    X, y = blobs(k=3)
    model = m.LogisticRegression(max_iter=2, warm_start=True)
    with pytest.warns(ConvergenceWarning, match="iteration limit"):
        first = model.fit(X, y).objective_
    cold = m.LogisticRegression().fit(X, y)
    assert model.set_params(max_iter=100).fit(X, y).n_iter_ < cold.n_iter_
    assert first > model.objective_ == pytest.approx(cold.objective_)


def test_weights_can_be_replaced():
    X, y = blobs()
    model = m.Ridge().fit(X, y)
    model.coef_, model.intercept_ = [2, 3], 1
    assert model.predict(X) == pytest.approx(X @ [2, 3] + 1)


@pytest.mark.parametrize(
    "model",
    [m.PLA(max_iter=10**9), m.PLA("dual", max_iter=10**9), m.LMS(tol=None, max_iter=10**9)],
    ids=repr,
)
def test_an_interrupt_ends_a_fit(model):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    with pytest.raises(KeyboardInterrupt):
        model.fit(*blobs(s=0))
    signal.signal(signal.SIGALRM, before)
    assert not hasattr(model, "n_iter_")
