"""Latent semantic analysis of raw text."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from . import _native
from ._arrays import Floats
from ._docs import documented_structure
from ._documents import Documents, as_documents
from ._model import Targets
from ._parameters import Seed, count, flag, number, threads_for
from ._reduction import Reduction

if TYPE_CHECKING:
    from typing_extensions import Self


def _share(name: str, value: Any) -> float:
    share = number(name, value)
    if not 0 <= share <= 1 or (share == 0 and name == "max_df"):
        raise ValueError(f"{name} must be a whole number or a share between 0 and 1, got {value!r}")
    return share


def _stop_words(given: Any) -> list[str]:
    if isinstance(given, str) and given == "english":
        return sorted(ENGLISH_STOP_WORDS)
    if given is None:
        return []
    if isinstance(given, Iterable) and not isinstance(given, str):
        words = list(given)
        if all(isinstance(word, str) for word in words):
            return sorted(words)
    raise ValueError(f"stop_words must be None, 'english' or a list of words, got {given!r}")


@documented_structure.but(
    n_components="How many topics. None means 100, or as many as the documents allow."
)
class LSA(Reduction):
    """The topics of documents in any script: a truncated SVD of their terms' TF-IDF weights."""

    min_df: int | float
    max_df: int | float
    max_features: int | None
    sublinear_tf: bool
    stop_words: Any
    searchable: bool

    def __init__(
        self,
        n_components: int | None = None,
        *,
        min_df: int | float = 1,
        max_df: int | float = 1.0,
        max_features: int | None = None,
        sublinear_tf: bool = False,
        stop_words: str | Iterable[str] | None = None,
        searchable: bool = True,
        tol: float = 0.0,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store_parameters(locals())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = tags.input_tags.sparse = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _options(self, documents: int) -> _native.LsaOptions:
        options = _native.LsaOptions()
        if self.n_components is not None:
            options.topics = count("n_components", self.n_components)
        options.searchable = flag("searchable", self.searchable)
        self._set_precision(options)
        text = options.text
        if isinstance(self.min_df, Integral):
            text.min_documents = count("min_df", self.min_df)
        else:
            text.min_documents = max(math.ceil(_share("min_df", self.min_df) * documents), 1)
        if isinstance(self.max_df, Integral):  # The half keeps rounding from losing a document.
            text.max_share = min((count("max_df", self.max_df) + 0.5) / documents, 1)
        else:
            text.max_share = _share("max_df", self.max_df)
        if self.max_features is not None:
            text.max_terms = count("max_features", self.max_features)
        text.sublinear = flag("sublinear_tf", self.sublinear_tf)
        text.stop_words = _stop_words(self.stop_words)
        return options

    @classmethod
    def _parameters_for(cls, model: _native.Model) -> dict[str, Any]:
        assert model.text is not None
        text = model.text.parts.options
        return super()._parameters_for(model) | {
            "min_df": text.min_documents,
            "max_df": text.max_share,
            "max_features": text.max_terms,
            "sublinear_tf": text.sublinear,
            "stop_words": text.stop_words or None,
            "searchable": model.neighbors is not None,
        }

    def _fit(self, X: Documents) -> Floats:
        documents = as_documents(X)
        options = self._options(len(documents))
        model, vectors = _native.fit_lsa(documents, options, threads_for(self.n_jobs))
        self._accept(model, documents, Targets(None))
        self.__dict__.pop("vocabulary_", None)
        self._report_fit(stacklevel=4)
        return vectors.reshape(len(documents), -1)

    def fit(self, X: Documents, y: Any = None) -> Self:
        """Finds the topics. If that fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : iterable of str
            The documents.
        y : ignored
        """
        self._fit(X)
        return self

    def fit_transform(self, X: Documents, y: Any = None) -> Floats:
        """`fit` and then `transform`, reading each document once."""
        return self._fit(X)

    def topics(self, n_words: int = 10) -> list[list[tuple[str, float]]]:
        """For each topic, its words of largest weight, as (word, weight).

        Words of opposite signs are at opposite ends of the topic.
        """
        found = _native.top_words(self._fitted, count("n_words", n_words))
        return [[(word.word, word.weight) for word in topic] for topic in found]

    def search(self, query: str, n: int = 10) -> list[tuple[int, float]]:
        """Up to n training documents, the most similar first, as (row, cosine with the query).

        Only a positive cosine is a match, so a query with no known word finds nothing.
        """
        if not isinstance(query, str | bytes):
            raise ValueError(f"query must be one string, got {type(query).__name__}")
        threads = threads_for(self.n_jobs)
        (found,) = _native.search_documents(self._fitted, (query,), count("n", n), threads)
        return [(match.document, match.similarity) for match in found]

    @property
    def _text(self) -> _native.TextParts:
        text = self._fitted.text
        assert text is not None
        return text.parts

    @property
    def terms_(self) -> NDArray[Any]:
        """The term of each column of `components_`."""
        return np.array(self._text.terms, dtype=object)

    @cached_property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each term."""
        return {term: column for column, term in enumerate(self._text.terms)}

    @property
    def idf_(self) -> Floats:
        """For each term, 1 + ln((1 + documents) / (1 + documents that have it))."""
        return self._text.idf

    @property
    def document_names_(self) -> list[str]:
        """What the command line called each training document. Empty after `fit`."""
        return self._fitted.row_names
