"""What Preprocess Text did to the training documents, in a form that can be repeated."""

from __future__ import annotations

import copy
import pickle
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import joblib
import numpy as np
from Orange.data import Table
from orangecontrib.text import Corpus
from orangecontrib.text.preprocess import (
    BASE_TOKENIZER,
    BASE_TRANSFORMER,
    BaseNormalizer,
    BaseTokenFilter,
    BaseTransformer,
    NGrams,
    Preprocessor,
)
from orangecontrib.text.preprocess.filter import FitDictionaryFilter
from orangecontrib.text.vectorization.base import VectorizationComputeValue

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress
from orangecontrib.bagofwords.core.terms import TAG_SEPARATOR, Document
from orangecontrib.bagofwords.tables.texts import corpus_of, read_column, read_texts
from orangecontrib.bagofwords.tables.variables import is_term

UNREPEATABLE = (
    "The tokens are not what the recorded preprocessing makes of the text, "
    "so new documents cannot be prepared in the same way."
)


class KeptTokens(BaseTokenFilter):
    """A frequency filter frozen as it was fitted. The original refits on each corpus it sees."""

    def __init__(self, name: str, tokens: Iterable[str]) -> None:
        self.name = name
        self._tokens = set(tokens)

    def _check(self, token: str) -> bool:
        return token in self._tokens


class TermsAsTokens(BaseTokenFilter):
    """Marks a corpus whose tokens were replaced by the terms of its bag of words."""

    name = "Terms of the bag of words"

    def _check(self, token: str) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Preprocessing:
    steps: tuple[Preprocessor, ...] = ()
    #: Identifies the steps that the training corpus recorded.
    fingerprint: str = ""
    makes_tokens: bool = False
    ngram_range: tuple[int, int] = (1, 1)
    tagged: bool = False
    #: Whether the steps make the training tokens of the training text.
    repeatable: bool = True

    @classmethod
    def of(cls, table: Table) -> Preprocessing:
        steps = _steps(table)
        found = cls(steps, _fingerprint(steps))
        if not is_tokenized(table):
            # Tokenizing steps without tokens are stale: the text features have changed since.
            return cls() if _tokenizes(steps) else found
        rows = _sample(table)
        texts = np.array(read_texts(table, table.text_features), object)[rows].tolist()
        if _overwritten(table):
            return found._like(found._replay(texts or ["a"], no_progress))
        found = found._like(table)
        if not steps:  # Orange3-Text's widgets store its default tokens without a record
            found = replace(found, steps=(BASE_TRANSFORMER, BASE_TOKENIZER))
        if found.apply(texts) == _tokens(table, rows):
            return found
        return replace(found, steps=steps, repeatable=False)

    @classmethod
    def from_steps(cls, recorded: Sequence[Preprocessor], terms: Iterable[str]) -> Preprocessing:
        """As Orange3-Text's Bag of Words read text after these steps, when it found these terms."""
        steps = _frozen_by_terms(recorded, terms)
        if not _tokenizes(steps):
            steps += (BASE_TRANSFORMER, BASE_TOKENIZER)
        found = cls(steps, _fingerprint(steps))
        return found._like(found._replay(["a"], no_progress))

    def documents(self, table: Table, texts: list[str], progress: Progress) -> list[Document]:
        """The table's own tokens if they were made in this way, else new ones from its texts."""
        if not (self.makes_tokens and self._made_tokens_of(table)):
            return self.apply(texts, progress)
        documents = _tokens(table, slice(None))
        # Orange3-Text tokenized a "?" for each missing text.
        parts = zip(*(read_column(table, v) for v in table.text_features), strict=True)
        rows = [row for row, its_parts in enumerate(parts) if not all(its_parts)]
        if not self.repeatable:
            rows = [row for row in rows if not texts[row]]
        for row, tokens in zip(rows, self.apply([texts[row] for row in rows]), strict=True):
            documents[row] = tokens
        return documents

    def apply(self, texts: list[str], progress: Progress = no_progress) -> list[Document]:
        if not (self.steps or self.makes_tokens):
            return list(texts)
        filled = list(filter(None, texts))
        results: Sequence[Document] = []
        if filled:
            if not self.repeatable:
                raise BagError(UNREPEATABLE)
            corpus = self._replay(filled, progress)
            results = _tokens(corpus, slice(None)) if self.makes_tokens else corpus.pp_documents
        remaining = iter(results)
        return [next(remaining) if text else [] if self.makes_tokens else "" for text in texts]

    def entries(self, entries: list[str], tokens: Collection[str]) -> list[Document]:
        """The entries of a word list, prepared as the documents that have these tokens were."""
        steps = tuple(step for step in self.steps if not isinstance(step, KeptTokens))
        preparing = replace(self, steps=steps)
        if not self.makes_tokens:
            return preparing.apply(entries)
        given = [entry.split(" ") for entry in entries]
        if not self.repeatable:
            return list(given)

        def occur(words: Sequence[str]) -> bool:
            return all(word in tokens for word in words)

        # Extract Keywords sends stems, and the stem of a stem is often no token at all.
        prepared = zip(preparing.apply(entries), given, strict=True)
        return [old if occur(old) and not (new and occur(new)) else new for new, old in prepared]

    def spelling_digest(self) -> str:
        """Equal for two of these if they spell a word alike, whatever they filter out."""
        skipped = BaseTokenFilter, NGrams
        return _fingerprint(tuple(s for s in self.steps if not isinstance(s, skipped)))[:8]

    def _like(self, corpus: Corpus) -> Preprocessing:
        shortest, longest = map(int, corpus.ngram_range)
        tagged = corpus.pos_tags is not None
        return replace(self, makes_tokens=True, ngram_range=(shortest, longest), tagged=tagged)

    def _made_tokens_of(self, table: Table) -> bool:
        return (
            isinstance(table, Corpus)
            and table.has_tokens()
            and not _overwritten(table)
            and (table.pos_tags is not None) == self.tagged
            and _fingerprint(_steps(table)) == self.fingerprint
        )

    def _replay(self, texts: list[str], progress: Progress) -> Corpus:
        corpus, position = corpus_of(texts), 0

        def callback(share: float, *_status: str) -> None:
            progress((position + share) / len(self.steps))

        while position < len(self.steps):
            # A copy, since some steps keep state during a call and another thread may use them.
            corpus = copy.copy(self.steps[position])(corpus, callback)
            # A stemmer or filter without tokens records the tokenizer that it calls after
            # itself. Run again, that tokenizer would undo its work.
            position = max(position + 1, len(corpus.used_preprocessor.preprocessors))
        return corpus


def is_tokenized(table: Table) -> bool:
    """Whether a bag takes tokens from Preprocess Text, rather than finding words itself."""
    if not isinstance(table, Corpus):
        return False
    return _tokenizes(_record(table)) if _overwritten(table) else table.has_tokens()


def has_own_ngrams(table: Table) -> bool:
    return is_tokenized(table) and (
        tuple(table.ngram_range) != (1, 1) or any(isinstance(s, NGrams) for s in _record(table))
    )


def _record(table: Table) -> list[Preprocessor]:
    steps = table.used_preprocessor.preprocessors if isinstance(table, Corpus) else []
    return [step for step in steps if not isinstance(step, TermsAsTokens)]


def _steps(table: Table) -> tuple[Preprocessor, ...]:
    return _frozen(_record(table))


def _frozen(steps: Sequence[Preprocessor]) -> tuple[Preprocessor, ...]:
    return tuple(
        KeptTokens(s.name, s._lexicon) if isinstance(s, FitDictionaryFilter) else s for s in steps
    )


def _frozen_by_terms(
    steps: Sequence[Preprocessor], terms: Iterable[str]
) -> tuple[Preprocessor, ...]:
    """Orange3-Text's bag refits these filters on new documents. Its terms tell what they kept."""
    if not (filters := [step for step in steps if isinstance(step, FitDictionaryFilter)]):
        return tuple(steps)
    words = {word for term in terms for word in (term, *term.split(" "))}
    words |= {word.rpartition(TAG_SEPARATOR)[0] for word in words}
    # Only after the last stemmer are the tokens spelled as the terms are.
    spelled = max((i + 1 for i, s in enumerate(steps) if isinstance(s, BaseNormalizer)), default=0)
    rest = [step for step in steps[spelled:] if step not in filters]
    if not _tokenizes([*steps[:spelled], *rest]):
        rest.append(BASE_TOKENIZER)
    return (*_frozen(steps[:spelled]), *rest, KeptTokens(filters[-1].name, words))


def _tokenizes(steps: Sequence[Preprocessor]) -> bool:
    return not all(isinstance(step, BaseTransformer) for step in steps)


def _overwritten(corpus: Corpus) -> bool:
    """Whether an earlier bag of words put its terms, n-grams and tags included, in the tokens."""
    return len(_record(corpus)) < len(corpus.used_preprocessor.preprocessors) or any(
        isinstance(variable.compute_value, VectorizationComputeValue) and is_term(variable)
        for variable in corpus.domain.attributes
    )


def _fingerprint(steps: tuple[Preprocessor, ...]) -> str:
    """Orange3-Text's steps have no equality of their own; two are alike if they pickle alike."""
    try:
        return joblib.hash(steps)
    except (pickle.PicklingError, TypeError, AttributeError):
        return str([id(step) for step in steps])


def _sample(corpus: Corpus) -> np.ndarray:
    """A few rows, spread over the corpus, whose text is whole and quick to preprocess."""
    sizes = np.array([list(map(len, read_column(corpus, v))) for v in corpus.text_features])
    rows = np.flatnonzero(sizes.all(axis=0) & (sizes.sum(axis=0) < 20_000))
    return rows[:: len(rows) // 5 + 1]


def _tokens(corpus: Corpus, rows: slice | np.ndarray) -> list[Document]:
    # Rows of equal length come as a two-dimensional array; tolist makes lists of either kind.
    tokens, tags = corpus.tokens[rows].tolist(), corpus.pos_tags
    if tags is None:
        return [its if isinstance(its, list) else list(its) for its in tokens]
    return [
        [f"{token}{TAG_SEPARATOR}{tag}" for token, tag in zip(*pair, strict=False) if token]
        for pair in zip(tokens, tags[rows].tolist(), strict=True)
    ]
