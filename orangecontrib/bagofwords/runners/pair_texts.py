"""The two texts of a pair in Similar Documents, and where the terms that they share are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.analysis.locating import Span
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.bridge.tracing import BagColumns
from orangecontrib.bagofwords.tables.results import Columns
from orangecontrib.bagofwords.tables.texts import read_texts, text_variables

#: Of a longer text only the start is shown: Qt takes long to read thousands of marks.
MOST_SHOWN_CHARACTERS = 20_000


@dataclass(frozen=True)
class PairText:
    title: str
    text: str
    is_cut: bool
    #: For each word of a shared term: the term's product as a share of the largest, up to 1.
    strengths: dict[Span, float]

    @classmethod
    def of(
        cls, title: str, whole: str, parts: Sequence[BagColumns], products: Mapping[int, float]
    ) -> PairText:
        """`products` has the shared terms, by their places among the features."""
        text, largest = whole[:MOST_SHOWN_CHARACTERS], max(map(abs, products.values()), default=0)
        strengths: dict[Span, float] = {}
        for part in parts if largest else ():
            located = part.locate(text)
            places = part.places_of([term for term, _ in located.terms]).tolist()
            for (_, words), place in zip(located.terms, places, strict=True):
                if strength := abs(products.get(place, 0)) / largest:
                    for span in filter(None, located.spans[words.start : words.stop]):
                        strengths[span] = max(strengths.get(span, 0), strength)
        return cls(title, text, len(text) < len(whole), strengths)

    def start(self, n_characters: int) -> PairText:
        strengths = {span: s for span, s in self.strengths.items() if span[1] <= n_characters}
        is_cut = self.is_cut or len(self.text) > n_characters
        return PairText(self.title, self.text[:n_characters], is_cut, strengths)


def texts_and_bags(matrix: TermMatrix) -> tuple[list[str], list[BagColumns]]:
    """The text that the first bag read, and the bags that can find their terms in it."""
    corpus = matrix.corpus
    for part in matrix.parts:
        if isinstance(source := part.bag.source, TextSource):
            alike = [p for p in matrix.parts if p.bag.source.variables == source.variables]
            return source.texts(corpus), [part for part in alike if part.has_text]
    variables = text_variables(corpus)
    return read_texts(corpus, variables) if variables else [""] * len(corpus), []


def shared_terms(
    one: sp.csr_matrix, other: sp.csr_matrix, terms: np.ndarray
) -> tuple[Columns, dict[int, float]]:
    """Of two rows: their table, and their products by column, which sum to the pair's score."""
    columns, i, j = np.intersect1d(one.indices, other.indices, return_indices=True)
    products = one.data[i] * other.data[j]
    order = np.argsort(-products, kind="stable")
    values = terms[columns], one.data[i], other.data[j], products
    headings = "Term", "In the first", "In the second", "Product"
    table = {heading: column[order] for heading, column in zip(headings, values, strict=True)}
    return table, dict(zip(columns.tolist(), products.tolist(), strict=True))
