"""The two texts of a pair in Similar Documents, and where the terms that they share are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from orangecontrib.bagofwords.analysis.locating import Span
from orangecontrib.bagofwords.bridge.tracing import BagColumns

#: Of a longer text only the start is shown.
MOST_SHOWN_CHARACTERS = 30_000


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
