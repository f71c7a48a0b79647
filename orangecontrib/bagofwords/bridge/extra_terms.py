"""The word pairs and character pieces that Text Classifier adds to a bag of plain words."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import scipy.sparse as sp
from Orange.data import Table

from orangecontrib.bagofwords.bridge.columns import TableBag
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.bag import FittedBag, Vectors
from orangecontrib.bagofwords.core.counts import BatchCounter, Counts
from orangecontrib.bagofwords.core.progress import in_threads, stop_point
from orangecontrib.bagofwords.core.pruning import ColumnRules
from orangecontrib.bagofwords.core.recipe import Recipe
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.wording import counted

PIECE_LENGTH = 4
#: The budget. A corpus with more running words than this gets no pieces, or no pairs either.
MOST_WORDS_FOR_PIECES, MOST_WORDS_FOR_PAIRS = 8_000_000, 20_000_000
#: Of each kind the most frequent are kept: so many, and with many classes so many coefficients.
MOST_OF_A_KIND, MOST_COEFFICIENTS_OF_A_KIND = 500_000, 20_000_000


def has_plain_words(bag: TableBag) -> bool:
    """Whether it has every single word of a raw text, so that the user has shaped nothing."""
    recipe, source = bag.fitted.recipe, bag.source
    terms, columns = recipe.terms, recipe.columns
    return (
        isinstance(source, TextSource)
        and not source.preprocessing.makes_tokens
        and (terms.analyzer, terms.ngram_range, terms.min_length) == ("word", (1, 1), 1)
        and not (terms.stop_list or terms.drop_numbers or terms.phrases or recipe.forms.merges)
        and not (columns.in_force() or columns.n_features or columns.vocabulary is not None)
    )


@dataclass(frozen=True, eq=False)
class ExtraTerms:
    """Each kind is weighted and normalised by itself, as the words are."""

    #: None where the corpus was over the budget.
    pairs: FittedBag | None
    pieces: FittedBag | None

    @classmethod
    def fit(
        cls, bag: TableBag, words: Counts, table: Table, n_classes: int
    ) -> tuple[ExtraTerms, list[sp.csr_matrix]]:
        """`words` are the table's counts, on which the bag was fitted."""
        recipe, n_words = bag.fitted.recipe, words.totals.sum()
        most = max(min(MOST_OF_A_KIND, MOST_COEFFICIENTS_OF_A_KIND // n_classes), 1)
        # Sorting would take long. The pieces are few, and need it: remembered words have no order.
        pairs = Recipe(
            replace(recipe.terms, ngram_range=(2, 2)),
            ColumnRules(min_df=2, max_features=most, order="appearance"),
            recipe.weighting,
        )
        pieces = Recipe(
            replace(recipe.terms, analyzer="char_wb", ngram_range=(PIECE_LENGTH, PIECE_LENGTH)),
            ColumnRules(min_df=2, max_features=most),
            recipe.weighting,
        )

        def fitted(kind: Recipe) -> Vectors | None:
            if n_words > (MOST_WORDS_FOR_PAIRS if kind is pairs else MOST_WORDS_FOR_PIECES):
                return None
            return Vectors.fit(kind, _counts(kind.terms, bag, words, table))

        both = list(in_threads(fitted, [pairs, pieces]))
        extra = cls(*(vectors.bag if vectors else None for vectors in both))
        return extra, [vectors.matrix for vectors in both if vectors]

    @property
    def bags(self) -> list[FittedBag]:
        return [bag for bag in (self.pairs, self.pieces) if bag]

    def matrices(self, bag: TableBag, words: Counts, table: Table) -> list[sp.csr_matrix]:
        def matrix(kind: FittedBag) -> sp.csr_matrix:
            return kind.apply(_counts(kind.recipe.terms, bag, words, table)).matrix

        return list(in_threads(matrix, self.bags))

    def pieces_of(self, words: pa.Array) -> sp.csr_matrix:
        """Their values in a text that is just one of these words."""
        assert self.pieces is not None
        return self.pieces.apply(_pieces_in(words, self.pieces.recipe.terms)).matrix

    def describe(self) -> str:
        kinds = {"word pair": self.pairs, "character piece": self.pieces}
        added = [counted(len(bag.vocabulary), noun) for noun, bag in kinds.items() if bag]
        lacking = " or ".join(f"{noun}s" for noun, bag in kinds.items() if not bag)
        over = lacking and f"the corpus is too large for {lacking}"
        return "; ".join(filter(None, [" and ".join(added), over]))


def _counts(rules: TermRules, bag: TableBag, words: Counts, table: Table) -> Counts:
    if rules.analyzer == "word":
        assert isinstance(bag.source, TextSource)
        return BatchCounter(bag.source.documents(table), rules).run()
    # Each distinct word is cut once, and the text is not read again.
    pieces = _pieces_in(words.terms, rules)
    stop_point()
    matrix = words.matrix.tocsr() @ pieces.matrix.tocsr()
    stop_point()
    return Counts(matrix.tocsc(), pieces.terms)


def _pieces_in(words: pa.Array, rules: TermRules) -> Counts:
    """A row for each word."""
    sizes = list(rules.ngrams_within(words)) if len(words) else []
    none = sp.csc_matrix((len(words), 0), dtype=np.int32)
    return Counts(
        sp.hstack([none, *(pieces.count() for pieces in sizes)], "csc"),
        pa.concat_arrays([strings([]), *(pieces.items for pieces in sizes)]),
    )
