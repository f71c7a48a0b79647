"""The engine as a scikit-learn transformer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import LabelEncoder
from sklearn.utils.validation import check_is_fitted

from orangecontrib.bagofwords.core.bag import Vectors
from orangecontrib.bagofwords.core.counts import BATCH_CHARACTERS, count_parts
from orangecontrib.bagofwords.core.errors import BagError, check_choice
from orangecontrib.bagofwords.core.phrase_finding import find_phrases
from orangecontrib.bagofwords.core.pruning import Threshold
from orangecontrib.bagofwords.core.recipe import Recipe, as_tokens
from orangecontrib.bagofwords.core.sequences import SYSTEM_MEMORY, to_numpy
from orangecontrib.bagofwords.core.terms import Document


class BagOfWords(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turns documents into a sparse matrix with one column for each term.

    A document is a string, or a list of tokens that are used as they are. None and NaN are
    empty documents. Parameters that scikit-learn's vectorizers have mean the same here;
    doc/python.md describes them all.

    >>> bag = BagOfWords()
    >>> bag.fit_transform(["The owl sees the mouse.", "A mouse!"]).toarray()
    array([[0., 1., 1., 1., 2.],
           [1., 1., 0., 0., 0.]])
    >>> bag.get_feature_names_out().tolist()
    ['a', 'mouse', 'owl', 'sees', 'the']
    """

    def __init__(
        self,
        tf: str = "count",
        df: str = "none",
        norm: str | None = "none",
        *,
        k1: float = 1.5,
        b: float = 0.75,
        slope: float = 0.25,
        lowercase: bool = True,
        split_hyphens: bool = False,
        strip_accents: bool | str | None = None,
        drop_urls: bool = False,
        drop_numbers: bool = False,
        min_length: int = 1,
        stop_words: str | Iterable[str] | None = None,
        keep_words: Iterable[str] | None = None,
        language: str | None = None,
        word_forms: str = "kept",
        synonyms: Iterable[Iterable[str]] | None = None,
        phrases: bool = False,
        rejected_phrases: Iterable[str] | None = None,
        html: bool = False,
        hashtags: bool = False,
        analyzer: str = "word",
        ngram_range: tuple[int, int] = (1, 1),
        exclude: Iterable[str] | None = None,
        min_df: Threshold = 1,
        max_df: Threshold = 1.0,
        min_count: int = 1,
        max_features: int | None = None,
        rank_by: str = "count",
        vocabulary: Iterable[str] | Mapping[str, int] | None = None,
        n_features: int | None = None,
        order: str = "alphabetical",
        n_jobs: int | None = None,
    ) -> None:
        # scikit-learn wants each parameter stored unchanged under its own name.
        parameters = dict(locals())
        for name in self._get_param_names():
            setattr(self, name, parameters[name])

    def fit(self, X: Iterable[Document], y: object = None) -> BagOfWords:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Iterable[Document], y: object = None) -> sp.csr_matrix:
        with SYSTEM_MEMORY:
            vectors = self._fitted_vectors(X, y)
        if rule := vectors.emptying_rule:
            raise BagError(str(vectors.why_all_zero()), rule)
        self.bag_ = vectors.bag
        return vectors.matrix

    def _fitted_vectors(self, X: Iterable[Document], y: object) -> Vectors:
        first, parts = _first_document(_parts(X))
        is_text = isinstance(first, str)
        recipe = _recipe(self.get_params()).resolved(list if is_text else as_tokens)
        if recipe.terms.phrases:  # they are found in one reading, and counted in another
            documents = list(chain.from_iterable(parts))
            terms = find_phrases(documents, recipe.terms).used_by(recipe.terms)
            recipe, parts = replace(recipe, terms=terms), iter([documents])
        classes = None
        if recipe.columns.uses_classes and y is not None:
            classes = LabelEncoder().fit_transform(y).astype(float)
        return Vectors.fit(recipe, count_parts(parts, recipe.terms, self.n_jobs), classes)

    def transform(self, X: Iterable[Document]) -> sp.csr_matrix:
        check_is_fitted(self)
        rules = self.bag_.recipe.terms
        with SYSTEM_MEMORY:
            return self.bag_.apply(count_parts(_parts(X), rules, self.n_jobs)).matrix

    def inverse_transform(self, X: Any) -> list[np.ndarray]:
        """For each row, the terms that have a value."""
        names = self.get_feature_names_out()
        matrix = sp.csr_matrix(X != 0 if sp.issparse(X) else np.asarray(X) != 0)
        if matrix.shape[1] != len(names):
            raise BagError(f"The matrix has {matrix.shape[1]:,} columns, not {len(names):,}.")
        matrix.sort_indices()
        return [names[matrix.indices[start:end]] for start, end in pairwise(matrix.indptr)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The same, for scikit-learn 1.5."""
        return {"X_types": ["string"]}

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return to_numpy(self.bag_.vocabulary.names)

    @property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each term. Built on each use: keep it in a variable."""
        return {term: column for column, term in enumerate(self.get_feature_names_out())}

    @property
    def idf_(self) -> np.ndarray:
        """The document frequency weight of each column."""
        check_is_fitted(self)
        return self.bag_.weights.term_weights.copy()


def _recipe(options: dict[str, Any]) -> Recipe:
    """From the forms that scikit-learn allows to the one form that the engine takes."""
    check_choice("strip_accents", options["strip_accents"], (None, False, True, "unicode"))
    options["strip_accents"] = bool(options["strip_accents"])
    options["norm"] = options["norm"] or "none"
    if isinstance(options["ngram_range"], list):
        options["ngram_range"] = tuple(options["ngram_range"])
    if isinstance(options["stop_words"], str):
        options["stop_language"], options["stop_words"] = options["stop_words"], None
    vocabulary = options["vocabulary"]
    if isinstance(vocabulary, Mapping):
        if sorted(vocabulary.values()) != list(range(len(vocabulary))):
            raise BagError("The columns in vocabulary must be 0, 1, 2, … with each used once.")
        options["vocabulary"] = sorted(vocabulary, key=vocabulary.__getitem__)
    for name in ("stop_words", "keep_words", "rejected_phrases", "exclude", "vocabulary"):
        words = options.pop(name)
        if words is not None:
            options[name] = _words(name, words)
    groups = (_words("Each of synonyms", group) for group in options["synonyms"] or ())
    options["synonyms"] = tuple(filter(None, groups))
    return Recipe.from_options(options)


def _words(name: str, given: Any) -> tuple[str, ...]:
    words = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (None,)
    if not all(isinstance(word, str) for word in words):
        raise BagError(f"{name} must be a list of strings.")
    return tuple(map(str, sorted(words) if isinstance(given, set | frozenset) else words))


def _parts(given: Any) -> Iterator[list[Document]]:
    """A collection whole; from an iterator, about a batch at a time."""
    if isinstance(given, str | bytes):
        raise BagError("Expected a list of documents, not one string. Put it in a list.")
    if hasattr(given, "columns") or len(getattr(given, "shape", ())) > 1:
        raise BagError(
            "Expected a list of documents, not a table. Select its column of text. "
            "Give tokens as a list of lists."
        )
    if isinstance(given, Sized):
        yield _documents(given, 0)
        return
    rest, n_read, size = iter(given), 0, 0
    part: list[Document] = []
    while some := _documents(islice(rest, 32), n_read):
        part += some
        n_read, size = n_read + len(some), size + len(some) + sum(map(len, some))
        if size >= BATCH_CHARACTERS:
            yield part
            part, size = [], 0
    yield part


def _first_document(parts: Iterator[list[Document]]) -> tuple[Document, Iterator[list[Document]]]:
    """The first that is not empty, and all the parts again."""
    read = []
    for part in parts:
        read.append(part)
        if first := next(filter(len, part), None):
            return first, chain(read, parts)
    return "", iter(read)


def _documents(given: Any, first_number: int) -> list[Document]:
    documents = list(given)
    if not set(map(type, documents)) <= {str, list, tuple}:
        documents = [
            _document(number, value) for number, value in enumerate(documents, first_number)
        ]
    return documents


def _document(number: int, value: Any) -> Document:
    if isinstance(value, str | list | tuple):
        return value
    if isinstance(value, np.ndarray):
        return value.tolist()
    # The last is pandas.NA, which is not worth importing pandas for.
    if value is None or (isinstance(value, float) and np.isnan(value)) or repr(value) == "<NA>":
        return ""
    raise BagError(
        f"Document {number} is of type {type(value).__name__}, not a string or a list of tokens."
    )
