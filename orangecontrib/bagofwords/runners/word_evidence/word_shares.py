"""Text Classifier's word pairs and character pieces, given back to the words of the text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from orangecontrib.bagofwords.bridge.columns import TableBag
from orangecontrib.bagofwords.bridge.extra_terms import ExtraTerms
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.sequences import Sequences, to_numpy
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN, Listed, Vocabulary


@dataclass(frozen=True)
class WordShares:
    """The arrays have an entry for each running word of the texts."""

    words: Sequences
    shares: np.ndarray
    #: Whether the model knows the word itself; and the word, or a pair or a piece of it.
    is_seen: np.ndarray
    is_known: np.ndarray
    #: For each text: the contribution of terms that it does not hold. There are some only if it
    #: was edited after Test and Score had tested it.
    unplaced: np.ndarray

    def totals(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each distinct word of each text: the text's number, the word, and all its shares."""
        words = self.words
        shape = len(words), len(words.items)
        summed = sp.csr_matrix((self.shares, words.ids, words.offsets), shape, copy=True)
        summed.sum_duplicates()
        return rows_of_entries(summed), to_numpy(words.items)[summed.indices], summed.data


@dataclass(frozen=True)
class WordSplitter:
    """Knows a model's first features: all the bag's words, then the pairs, then the pieces."""

    bag: TableBag
    extra: ExtraTerms

    @property
    def n_features(self) -> int:
        return sum(len(bag.vocabulary) for bag in (self.bag.fitted, *self.extra.bags))

    def split(self, contributions: sp.csr_matrix, texts: list[str]) -> WordShares:
        """A feature's contribution is split evenly between its links to the running words.

        An occurrence of a pair has two links, so each of its words gets half.
        """
        bag = self.bag
        assert isinstance(bag.source, TextSource)
        words = bag.fitted.recipe.terms.wanted_words(bag.source.preprocessing.apply(texts))
        own = _columns(bag.fitted.vocabulary, words.items)[words.ids]
        seen = np.flatnonzero(own != NO_COLUMN)
        links = [(seen, own[seen]), *self._extra_links(words)]
        places, features = map(np.concatenate, zip(*links, strict=True))
        stop_point()

        contributions = contributions[:, : self.n_features].sorted_indices()
        rows, size = rows_of_entries(contributions), np.int64(self.n_features)
        # The last key is above all others, so that every search ends on one.
        keys = np.append(rows * size + contributions.indices, len(texts) * size)
        wanted = np.repeat(np.arange(len(texts)) * size, words.lengths)[places] + features
        entries = np.searchsorted(keys, wanted)
        is_found = keys[entries] == wanted
        entries = entries[is_found]
        n_links = np.bincount(entries, minlength=contributions.nnz)
        each = contributions.data / n_links.clip(min=1)
        return WordShares(
            words,
            shares=np.bincount(places[is_found], each[entries], len(own)).astype(float),
            is_seen=own != NO_COLUMN,
            is_known=np.bincount(places, minlength=len(own)) > 0,
            unplaced=np.bincount(rows, contributions.data * (n_links == 0), len(texts)),
        )

    def _extra_links(self, words: Sequences) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Places among the running words, and the known pair or piece that is at each."""
        if not len(words.ids):
            return
        every, start = np.arange(len(words.ids)), len(self.bag.fitted.vocabulary)
        if pairs := self.extra.pairs:
            (found,) = words.ngrams(2, 2, " ")
            columns = _columns(pairs.vocabulary, found.items)[found.ids]
            is_known = columns != NO_COLUMN
            firsts = np.delete(every, words.offsets[1:][words.lengths > 0] - 1)[is_known]
            yield firsts, start + columns[is_known]
            yield firsts + 1, start + columns[is_known]
            start += len(pairs.vocabulary)
        if pieces := self.extra.pieces:
            for within in pieces.recipe.terms.ngrams_within(words.items):
                columns = _columns(pieces.vocabulary, within.items)
                known = within.keep(columns != NO_COLUMN)
                features = start + columns[columns != NO_COLUMN]
                yield every.repeat(known.lengths[words.ids]), features[words.expand(known).ids]


def _columns(vocabulary: Vocabulary, terms: pa.Array) -> np.ndarray:
    """The vocabulary's own look-up would build a table of its 500,000 pairs on every click."""
    present = np.flatnonzero(to_numpy(pc.is_in(vocabulary.names, terms)))
    return np.append(present, NO_COLUMN)[Listed(vocabulary.names.take(present)).columns(terms)]


def rows_of_entries(matrix: sp.csr_matrix) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
