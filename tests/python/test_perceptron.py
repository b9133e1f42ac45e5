"""The stepwise rules against hand-worked examples, plain loops and their theorems."""

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel

import margent
from margent import LMS, PLA, Perceptron
from samples import blobs

POINTS = np.array([[3.0, 3], [4, 3], [1, 1]])
SIDES = np.array([1, 1, -1])
XOR = np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([0, 0, 1, 1])

quick = settings(max_examples=40, deadline=None, derandomize=True)
may_stop_short = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def separable_sample(seed, rows=25, features=3):
    """On a grid of tenths, where ties that rounding could break are common."""
    random = np.random.RandomState(seed)
    X = random.randint(-20, 21, (rows, features)) / 10
    z = X @ random.randn(features)
    z -= np.median(z)
    return X[abs(z) > 0.1], np.sign(z[abs(z) > 0.1])


def planes_visited(X, y, passes, normalized=False):
    """(w, b) after each sample."""
    plane, planes = np.zeros(X.shape[1] + 1), []
    for x, side in [*zip(np.column_stack([X, np.ones(len(X))]), y, strict=True)] * passes:
        if side * (plane @ x) <= 0:
            plane = plane + side * x
            plane /= np.linalg.norm(plane[:-1]) if normalized else 1
        planes.append(plane)
    return np.array(planes)


def plane_of(model):
    return np.append(model.coef_, model.intercept_)


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_the_textbook_example(form):
    model = PLA(form=form, eta=1.0, record=True, novikoff=True).fit(POINTS, SIDES)
    assert (model.updates_.rows + 1).tolist() == [1, 3, 3, 3, 1, 3, 3]
    assert model.coef_.tolist() == [[1, 1]]
    assert model.intercept_.tolist() == [-3]
    assert model.alpha_.tolist() == [2, 0, 5]
    assert (model.n_updates_, model.converged_, model.n_mistakes_) == (7, True, 0)
    assert model.updates_.coef[:, 0].tolist() == [3, 2, 1, 0, 3, 2, 1]
    assert model.updates_.intercept.tolist() == [1, 0, -1, -2, -1, -2, -3]
    # The widest plane through the origin is (0.5, 0.5, -2), with a squared length of 4.5.
    assert model.novikoff_ == pytest.approx((26**0.5, 4.5**-0.5, 117))


@may_stop_short
@quick
@given(
    st.integers(0, 10**6),
    st.sampled_from([1.0, 0.1, 0.37]),
    st.sampled_from(["cyclic", "random"]),
    st.sampled_from(["plain", "pocket", "averaged"]),
    st.booleans(),
)
def test_both_forms_take_the_same_path(seed, eta, order, variant, noisy):
    X, y = separable_sample(seed)
    y[:2] *= -1 if noisy else 1
    options = {"order": order, "variant": variant, "random_state": seed, "max_iter": 50}
    primal, dual = (PLA(form, eta, record=True, **options).fit(X, y) for form in ("primal", "dual"))
    assert primal.updates_.rows.tolist() == dual.updates_.rows.tolist()
    assert plane_of(primal) == pytest.approx(plane_of(dual), abs=1e-9)
    assert (dual.alpha_ * y) @ X == pytest.approx(primal.coef_[0], abs=1e-9)


@quick
@given(st.integers(0, 10**6), st.sampled_from(["cyclic", "random"]))
def test_the_updates_never_exceed_novikoffs_bound(seed, order):
    X, y = separable_sample(seed)
    model = PLA(order=order, novikoff=True, random_state=seed, max_iter=10**6).fit(X, y)
    assert model.converged_
    assert model.n_updates_ <= model.novikoff_.bound
    # The margin is the distance from the origin to the hull of the vectors y (x, 1).
    vectors = y[:, None] * np.column_stack([X, np.ones(len(X))])
    goal = np.eye(vectors.shape[1] + 1)[-1]
    shares = scipy.optimize.nnls(np.vstack([vectors.T, np.ones(len(X))]), goal)[0]
    margin = np.linalg.norm(shares @ vectors) / shares.sum()
    assert model.novikoff_[:2] == pytest.approx((np.linalg.norm(vectors, axis=1).max(), margin))


@may_stop_short
@pytest.mark.parametrize("form", ["primal", "dual"])
def test_each_variant_matches_a_plain_loop(form):
    X, y = blobs(40, s=1)
    y = 2 * y - 1
    planes = planes_visited(X, y, 4)
    fit = lambda variant: PLA(form, variant=variant, max_iter=4).fit(X, y)  # noqa: E731
    assert plane_of(fit("plain")) == pytest.approx(planes[-1])
    assert plane_of(fit("averaged")) == pytest.approx(planes.mean(axis=0))
    assert plane_of(fit("normalized")) == pytest.approx(planes_visited(X, y, 4, True)[-1])
    mistakes = (y * (planes[:, :-1] @ X.T + planes[:, -1:]) <= 0).sum(axis=1)
    assert fit("pocket").n_mistakes_ == mistakes.min() < mistakes[-1]


@may_stop_short
def test_the_pocket_helps_on_many_rows():
    X, y = blobs(3000, s=1)
    plain, pocket = (PLA(variant=v, max_iter=10).fit(X, y) for v in ("plain", "pocket"))
    assert pocket.score(X, y) > max(
        plain.score(X, y), margent.LinearSVC().fit(X, y).score(X, y) - 0.03
    )


def test_orders_and_starts_give_many_solutions():
    X, y = separable_sample(1)
    models = [PLA(order="random", random_state=seed).fit(X, y) for seed in range(4)]
    for form in ("primal", "dual"):
        models.append(PLA(form).fit(X, y, coef_init=[5, -5, 5], intercept_init=2))
    assert all(model.score(X, y) == 1 for model in models)
    assert plane_of(models[-1]) == pytest.approx(plane_of(models[-2]))
    assert len({tuple(plane_of(model)) for model in models[:-1]}) == 5


def test_where_it_cannot_converge_it_ends_and_says_so():
    with pytest.warns(ConvergenceWarning, match=r"did not converge.* \d mistakes remain"):
        model = PLA(novikoff=True).fit(*XOR)
    assert (model.converged_, model.n_iter_, model.novikoff_) == (False, 1000, None)
    x = np.arange(1.0, 21)[:, None]
    with pytest.warns(ConvergenceWarning, match="can cycle"):
        PLA(variant="normalized", eta=2).fit(POINTS, SIDES)
    with pytest.warns(ConvergenceWarning, match="mistakes remain") as caught:
        stalled = Perceptron(shuffle=False).fit(x, x[:, 0] > 10)
    assert f" {stalled.n_mistakes_} mistakes" in str(caught[0].message)
    assert Perceptron(tol=None).fit(x, x[:, 0] > 10).score(x, x[:, 0] > 10) == 1


def test_a_kernel_separates_xor_within_its_bound():
    model = PLA("dual", kernel="poly", degree=2, gamma=1, coef0=1, novikoff=True).fit(*XOR)
    assert model.score(*XOR) == 1
    assert model.n_updates_ <= model.novikoff_.bound
    assert not hasattr(model, "coef_")


def test_a_kernel_matches_its_matrix_with_any_cache():
    X, y = blobs(90, k=3)
    gram = rbf_kernel(X, gamma=5)
    by_matrix = PLA("dual", kernel="precomputed").fit(gram, y)
    for cache_size in (1e-6, 200):
        model = PLA("dual", kernel="rbf", gamma=5, cache_size=cache_size).fit(X, y)
        assert model.alpha_.tolist() == by_matrix.alpha_.tolist()
        signed = model.alpha_ * np.where(y == np.arange(3)[:, None], 1, -1)
        assert model.decision_function(X) == pytest.approx((gram + 1) @ signed.T)
        assert by_matrix.decision_function(gram) == pytest.approx((gram + 1) @ signed.T)


@may_stop_short
@pytest.mark.parametrize("penalty", [None, "l2", "l1", "elasticnet"])
@pytest.mark.parametrize("tol", [None, 1e-3])
def test_unshuffled_it_is_scikit_learns_perceptron(penalty, tol):
    X, y = blobs(90, k=3)
    weights = np.random.RandomState(0).rand(90) + 0.5
    options = {"penalty": penalty, "alpha": 0.01, "shuffle": False, "max_iter": 9, "eta0": 0.5}
    options |= {"tol": tol, "n_iter_no_change": 2}
    if penalty and tol:
        options["n_iter_no_change"] = 9  # Its versions differ on whether the penalty counts.
    theirs = linear_model.Perceptron(**options).fit(X, y, sample_weight=weights)
    ours = Perceptron(**options).fit(X, y, sample_weight=weights)
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-6)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


def test_partial_fits_add_up_to_a_pass():
    X, y = blobs(90, k=3)
    names = np.array(["a", "b", "c"])
    whole = Perceptron(shuffle=False, max_iter=1, tol=None).fit(X, names[y])
    model = Perceptron(shuffle=False)
    for i in range(90):
        model.partial_fit(scipy.sparse.csr_matrix(X[[i]]), names[y[[i]]], classes=names)
    assert model.coef_ == pytest.approx(whole.coef_)
    assert model.t_ == 91
    with pytest.raises(ValueError, match="row 0: the label d is not among the classes"):
        model.partial_fit(X[:1], ["d"])


@may_stop_short
def test_early_stopping_holds_rows_out():
    X, y = blobs(400, s=4)
    model = Perceptron(early_stopping=True, validation_fraction=0.25).fit(X, y)
    assert model.t_ == 300 * model.n_iter_ + 1
    assert model.score(X, y) > 0.9


@pytest.mark.parametrize("normalized", [False, True])
def test_lms_is_the_rule_of_widrow_and_hoff(normalized):
    X, y = blobs(50)
    plane = np.zeros(3)
    for x, target in zip(np.column_stack([X, np.ones(50)]), y, strict=True):
        plane += 0.05 * (target - plane @ x) * x / (x @ x if normalized else 1)
    model = LMS(0.05, normalized=normalized).partial_fit(X[:20], y[:20]).partial_fit(X[20:], y[20:])
    assert plane_of(model) == pytest.approx(plane)
    exact = X @ [2, -1] + 3
    assert plane_of(LMS(normalized=normalized).fit(X, exact)) == pytest.approx([2, -1, 3])


@pytest.mark.parametrize(("eta", "normalized"), [(1.0, False), (0.45, False), (3, True)])
def test_too_large_a_step_is_an_error_that_keeps_the_model(eta, normalized):
    X, y = blobs(50)
    model = LMS(normalized=normalized).fit(X, y)
    before = plane_of(model)
    model.set_params(eta=eta)
    for fit in (model.fit, model.partial_fit):
        with pytest.raises(ValueError, match=r"diverged.*eta"):
            fit(X, y)
    assert plane_of(model).tolist() == before.tolist()


def test_lms_judges_a_stream_as_it_does_a_batch():
    X = np.random.RandomState(0).randn(1000, 5)
    model = LMS(0.1)
    for x in X:
        model.partial_fit([x], [x.sum() + 0.1 * np.sin(100 * x[0])])
    assert model.coef_ == pytest.approx(np.ones(5), abs=0.2)


def test_lms_does_not_pass_off_a_poor_fit_as_converged():
    X = blobs()[0]
    y = X @ [1, 2] + 100 + np.random.RandomState(1).randn(60)
    with pytest.raises(ValueError, match="diverged"):
        LMS(0.4).fit(X, y)
    with pytest.warns(ConvergenceWarning, match="stalled well above"):
        LMS().fit(X * 1e-3, y)


def test_one_long_row_does_not_blur_the_others():
    assert PLA().fit([[1e8, 0], [0, 1], [0, -1]], [1, 1, -1]).n_updates_ == 2


@may_stop_short
def test_novikoffs_bound_far_from_zero_and_with_an_indefinite_kernel():
    x = np.arange(20.0)
    assert PLA(novikoff=True, max_iter=1).fit(1.7e9 + x[:, None], x > 9).novikoff_.bound > 1e30
    with pytest.raises(ValueError, match="positive semi-definite"):
        PLA("dual", kernel="precomputed", novikoff=True).fit([[1, 2], [2, 1]], [0, 1])
