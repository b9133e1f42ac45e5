"""LSA, against scikit-learn's TF-IDF and LAPACK's SVD, and other models that read documents."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import margent
from learners import THREADS
from margent import LSA
from samples import corpus

DOCUMENTS, LABELS = corpus()
NEW, NEW_LABELS = corpus(12, seed=1)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"min_df": 4, "max_df": 0.5, "sublinear_tf": True},
        {"min_df": 0.05, "max_df": 17},
        {"stop_words": "english"},
        {"stop_words": ["ship", "the"]},
        {"max_features": 31},
    ],
    ids=str,
)
def test_it_is_the_svd_of_scikit_learns_tf_idf(settings):
    model, vectorizer = LSA(5, **settings), TfidfVectorizer(**settings)
    vectors, X = model.fit_transform(DOCUMENTS), vectorizer.fit_transform(DOCUMENTS).toarray()
    assert model.vocabulary_ == vectorizer.vocabulary_
    assert_array_equal(model.terms_, vectorizer.get_feature_names_out())
    assert_allclose(model.idf_, vectorizer.idf_)
    _, values, axes = np.linalg.svd(X, full_matrices=False)
    assert_allclose(model.singular_values_, values[:5])
    assert_allclose(np.abs(model.components_ @ axes[:5].T), np.eye(5), atol=1e-7)
    assert_array_equal(vectors, model.transform(DOCUMENTS))
    assert_allclose(model.transform(NEW), vectorizer.transform(NEW) @ model.components_.T)


def test_the_top_words_are_those_of_largest_weight():
    model = LSA(3).fit(DOCUMENTS)
    for topic, weights in zip(model.topics(4), model.components_, strict=True):
        columns = np.argsort(-np.abs(weights))[:4]
        assert topic == list(zip(model.terms_[columns], weights[columns], strict=True))


def test_search_ranks_by_cosine_and_finds_documents_without_the_word():
    model = LSA(3)
    cosines = 1 - cdist(model.fit_transform(DOCUMENTS), model.transform(["Violin"]), "cosine")[:, 0]
    rows, similarities = map(list, zip(*model.search("Violin", 20), strict=True))
    assert_array_equal(rows, np.argsort(-cosines)[:20])
    assert_allclose(similarities, cosines[rows])
    assert set(LABELS[rows]) == {"music"}
    assert any("violin" not in DOCUMENTS[row] for row in rows)
    assert model.search("unheard of") == []
    with pytest.raises(ValueError, match="search"):
        LSA(3, searchable=False).fit(DOCUMENTS).search("violin")


def test_chinese_needs_no_dictionary():
    documents = ["股票市场今天上涨", "银行和股票市场", "足球比赛十分精彩", "球队赢了足球比赛"]
    model = LSA(2).fit(documents)
    assert {row for row, _ in model.search("足球", 2)} == {2, 3}
    assert {row for row, _ in model.search("银行", 2)} == {0, 1}


def test_every_form_of_the_documents_and_any_thread_count_give_the_same_bits():
    documents = corpus(1500)[0]
    expected = LSA(4).fit_transform(documents)
    for form in (iter, np.array, pd.Series, pd.DataFrame, lambda d: map(str.encode, d)):
        assert_array_equal(LSA(4).fit(form(documents)).transform(form(documents)), expected)
    for n_jobs in THREADS:
        assert_array_equal(LSA(4, n_jobs=n_jobs).fit_transform(documents), expected)


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ("one text", "put it in a list"),
        ([], "no documents"),
        (["good words", None], "row 1: a document must be text, got None"),
        (["good words", ["猫"] * 30], "row 1: a document must be text"),
        (pd.Series(["good words", np.nan]), "row 1: a document must be text, got nan"),
        (["good words", b"caf\xe9"], "row 1: .*UTF-8"),
        (["good words", "\ud800"], "row 1: .*surrogate"),
        (np.zeros((4, 3)), r"one column of documents, got the shape \(4, 3\)"),
        (["", "!"], "no (term|word)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_documents_are_refused_and_leave_the_model(documents, cause):
    model = LSA().fit(DOCUMENTS)
    before = model.transform(NEW)
    with pytest.raises(ValueError, match=cause):
        model.fit(documents)
    assert_array_equal(model.transform(NEW), before)


def test_too_many_topics_is_an_error_that_gives_the_limit():
    assert LSA().fit(NEW).n_components_ == 12
    with pytest.raises(ValueError, match=r"at most 12\b"):
        LSA(13).fit(NEW)


def test_no_parameter_accepts_nonsense():
    for name in LSA().get_params():
        with pytest.raises(ValueError, match=f"{name}|nonsense"):
            LSA(**{name: "nonsense"}).fit(NEW)


@pytest.mark.parametrize("stop_words", [None, "english", ["ship", "the"]], ids=str)
def test_files_and_pickles_keep_every_bit(stop_words, tmp_path):
    model = LSA(4, min_df=0.02, stop_words=stop_words, random_state=3).fit(DOCUMENTS)
    model.save(tmp_path / "model")
    for copy in (margent.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert (type(copy), copy.get_params()) == (LSA, model.get_params())
        assert_array_equal(copy.transform(NEW), model.transform(NEW))
        assert (copy.search("wave"), copy.topics()) == (model.search("wave"), model.topics())


@pytest.mark.oldest
def test_it_serves_in_a_search_over_a_pipeline():
    pipeline = make_pipeline(LSA(), margent.LinearSVC()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"lsa__n_components": [1, 3]}, cv=3).fit(DOCUMENTS, LABELS)
    assert list(search.best_estimator_[-1].feature_names_in_) == ["lsa0", "lsa1", "lsa2"]
    assert_array_equal(search.predict(NEW), NEW_LABELS)


@pytest.mark.oldest
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks_that_need_no_table():
    """`check_estimator` itself passes over most of them for an estimator of text."""
    estimator_checks.check_estimator(LSA())
    for check in (
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_set_params,
    ):
        check("LSA", clone(LSA()))
