"""Least squares against exact arithmetic and LAPACK, and best subsets against trying them all."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse
from sklearn import linear_model, preprocessing

import margent
from margent import BestSubset, LinearRegression, PolynomialFeatures, Ridge


def exact_solution(X, y):
    """Gauss-Jordan on the normal equations, in fractions. The intercept comes first."""
    A = np.array([[Fraction(v) for v in (1.0, *row, t)] for row, t in zip(X, y, strict=True)])
    system = A[:, :-1].T @ A
    for i in range(len(system)):
        system[i] /= system[i, i]
        system -= np.outer(system[:, i] * (np.arange(len(system)) != i), system[i])
    return system[:, -1].astype(float)


def shortest(X, y, weights, alpha=0):
    mean = np.average(X, axis=0, weights=weights)
    roots = np.sqrt(weights)
    U, s, Vt = np.linalg.svd((X - mean) * roots[:, None], full_matrices=False)
    gains = np.divide(s, s**2 + alpha, where=s > 1e-10 * s[0], out=np.zeros_like(s))
    coef = Vt.T @ (gains * (U.T @ (roots * (y - np.average(y, weights=weights)))))
    return coef, np.average(y, weights=weights) - mean @ coef, s


@pytest.mark.parametrize(("degree", "digits"), [(2, 14), (6, 12), (10, 8)])
def test_an_ill_conditioned_polynomial_keeps_its_digits(degree, digits):
    x = np.linspace(-9, -3, 50)
    y = np.sin(x) + 0.01 * np.random.RandomState(0).randn(50)
    X = PolynomialFeatures(degree, include_bias=False).fit_transform(x[:, None])
    model = LinearRegression().fit(X, y)
    assert model.rank_ == degree
    assert [model.intercept_, *model.coef_] == pytest.approx(exact_solution(X, y), rel=10**-digits)


@pytest.mark.parametrize("condition", [1e1, 1e3, 1e5, 1e7, 1e9])
def test_large_problems_are_as_accurate_as_qr_whichever_path_they_take(condition):
    random = np.random.RandomState(0)
    U, V = (np.linalg.qr(random.randn(rows, 160))[0] for rows in (800, 160))
    X = (U * np.geomspace(1, 1 / condition, 160)) @ V
    truth = random.randn(160)
    Q, R = np.linalg.qr(X)
    by_qr = np.linalg.solve(R, Q.T @ (X @ truth))
    ours = LinearRegression(fit_intercept=False).fit(X, X @ truth).coef_
    assert abs(ours - truth).max() <= 10 * abs(by_qr - truth).max()


@pytest.mark.parametrize("alpha", [0, 1e-3, 5])
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(("rows", "features"), [(30, 8), (5, 8), (3000, 30), (40, 300), (90, 3000)])
def test_dependent_columns_give_the_shortest_weights(rows, features, sparse, alpha):
    random = np.random.RandomState(0)
    X = random.randn(rows, features) * (random.rand(rows, features) < 0.2)
    X[:, 0] = np.arange(rows) % 2
    X[:, 1] = 1 - X[:, 0]
    X[:, 2] = 3 * X[:, 4] - X[:, 5]
    X[:, 3] = 7
    X[-1] = X[0]
    y, weights = random.randn(rows), random.rand(rows) + 0.5
    coef, intercept, singular = shortest(X, y, weights, alpha)
    model = Ridge(alpha, tol=1e-8) if alpha else LinearRegression()
    model.fit(scipy.sparse.csr_matrix(X) if sparse else X, y, weights)
    iterative = sparse and features > 1000
    assert model.coef_ == pytest.approx(coef, abs=1e-6 if iterative else 1e-10)
    assert model.intercept_ == pytest.approx(intercept, abs=1e-6 if iterative else 1e-10)
    if not alpha and not iterative:
        assert model.rank_ == (singular > 1e-10).sum()
        assert model.singular_ == pytest.approx(singular, abs=1e-10)


def test_a_difference_of_timestamps_is_seen_to_depend_on_them():
    random = np.random.RandomState(0)
    start = 1.7e9 + random.rand(5000) * 1e7
    length = random.rand(5000) * 60
    X = np.column_stack([start, start + length, length, random.randn(5000)])
    model = LinearRegression().fit(X, 3 * length + random.randn(5000))
    assert model.rank_ == 3
    assert model.coef_ == pytest.approx([-1, 1, 2, 0], abs=0.05)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("LinearRegression", {}),
        ("Ridge", {"alpha": np.array([0.5, 30])}),
        ("Lasso", {"alpha": 0.05}),
    ],
)
def test_several_targets(name, parameters):
    X, Y = np.split(np.random.RandomState(0).randn(50, 6), [4], axis=1)
    ours = getattr(margent, name)(**parameters).fit(X, Y)
    strict = {"tol": 1e-12} if name == "Lasso" else {}
    theirs = getattr(linear_model, name)(**parameters, **strict).fit(X, Y)
    assert ours.predict(X) == pytest.approx(theirs.predict(X), abs=1e-7)


@pytest.mark.parametrize("degree", [0, 1, 3, (2, 3)])
@pytest.mark.parametrize("interaction_only", [False, True])
def test_polynomial_features_are_those_of_scikit_learn(degree, interaction_only):
    X = np.random.RandomState(0).randint(-1, 3, (12, 4)) * 1.5
    ours = PolynomialFeatures(degree, interaction_only=interaction_only).fit(X)
    theirs = preprocessing.PolynomialFeatures(degree, interaction_only=interaction_only).fit(X)
    assert ours.transform(X).tolist() == theirs.transform(X).tolist()
    assert (ours.transform(scipy.sparse.csr_matrix(X)).toarray() == theirs.transform(X)).all()
    assert ours.powers_.tolist() == theirs.powers_.tolist()
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())


def test_too_many_or_too_large_products_are_refused():
    with pytest.raises(ValueError, match="past the limit"):
        PolynomialFeatures(10).fit(np.ones((2, 100)))
    with pytest.raises(ValueError, match=r"row 1: a product .* scale the features"):
        PolynomialFeatures(3).fit_transform([[1.0], [1e50]])


def error_on(columns, X, y):
    A = np.column_stack([np.ones(len(y)), X[:, list(columns)]])
    return ((y - A @ np.linalg.lstsq(A, y, rcond=None)[0]) ** 2).mean() / 2


def correlated(seed, rows, features):
    random = np.random.RandomState(seed)
    X = random.randn(rows, 3) @ random.randn(3, features) + 0.3 * random.randn(rows, features)
    return X, X[:, :6] @ random.randn(6) + 0.3 * random.randn(rows)


@pytest.mark.parametrize("seed", range(6))
def test_few_features_get_the_best_subset(seed):
    X, y = correlated(seed, 8 if seed == 0 else 40, 9)
    X[:, 8] = X[:, 0] + X[:, 1]
    sizes = range(10)
    best = [min(error_on(s, X, y) for s in itertools.combinations(range(9), k)) for k in sizes]
    for k in (1, 2, 3, 5, 9):
        model = BestSubset(k).fit(X, y)
        assert model.exact_
        assert model.support_.sum() <= k
        assert ((y - model.predict(X)) ** 2).mean() / 2 == pytest.approx(best[k], abs=1e-10)
    priced = min(error + 0.02 * k for k, error in enumerate(best))
    assert BestSubset(alpha=0.02).fit(X, y).objective_ == pytest.approx(priced)


@pytest.mark.parametrize("features", [40, 1100])
def test_many_features_get_a_subset_that_no_exchange_improves(features):
    X, y = correlated(0, 60, features)
    model = BestSubset(3).fit(X, y)
    chosen = set(np.flatnonzero(model.support_))
    assert (len(chosen), model.exact_) == (3, False)
    exchanges = (chosen - {out} | {new} for out in chosen for new in range(features))
    assert min(error_on(s, X, y) for s in exchanges) == pytest.approx(model.objective_)


def test_nearly_dependent_columns_still_count_in_a_subset():
    years = np.arange(1990.0, 2021)
    X, y = years[:, None] ** np.arange(1, 5), ((years - 2005) / 15) ** 4
    assert BestSubset(4).fit(X, y).score(X, y) > 0.999999


def test_one_huge_column_does_not_hide_the_others():
    random = np.random.RandomState(0)
    X, time = scipy.sparse.random(3000, 1000, 0.005, random_state=0), random.rand(3000)
    y = X @ random.randn(1000) + 3 * time
    X = scipy.sparse.hstack([X, 1.7e9 + 3e7 * time[:, None]]).tocsr()
    assert LinearRegression().fit(X, y).predict(X) == pytest.approx(y, abs=1e-4)
    X, y = random.randn(50, 200) * np.append(1e14, np.ones(199)), random.randn(50)
    assert LinearRegression().fit(X, y).predict(X) == pytest.approx(y)
    assert Ridge().fit(X, y).score(X, y) > 0.99


def test_a_column_that_only_nearly_depends_on_others_is_kept():
    X = np.random.RandomState(0).randn(4000, 8)
    hidden = X[:, 7].copy()
    X[:, 7] = X[:, 0] + X[:, 1] + 1e-9 * hidden
    model = LinearRegression().fit(X, hidden)
    assert model.rank_ == 8
    assert model.predict(X) == pytest.approx(hidden, abs=1e-5)
