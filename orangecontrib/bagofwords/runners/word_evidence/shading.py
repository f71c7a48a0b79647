"""Each word's share of a document's evidence, at its place in the text."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

from orangecontrib.bagofwords.analysis.locating import Span
from orangecontrib.bagofwords.bridge.tracing import BagColumns
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN, Listed
from orangecontrib.bagofwords.runners.word_evidence.evidence import Evidence
from orangecontrib.bagofwords.runners.word_evidence.linear_models import LinearModel
from orangecontrib.bagofwords.runners.word_evidence.word_shares import WordShares


@dataclass(frozen=True)
class Shading:
    #: Of the evidence's features. A hashed column is named by the terms that fell into it.
    names: list[str]
    #: Each word's share of the contributions; None if the model knows no term that has it.
    shares: dict[Span, float | None]
    #: The words that the model never saw, but some of whose pieces it knows.
    guessed: set[Span]


def shading_of_terms(text: str, linear: LinearModel, evidence: Evidence) -> Shading:
    names = dict(zip(evidence.features.tolist(), evidence.names, strict=True))
    shares: dict[Span, float | None] = {}
    for part in filter(lambda part: part.has_text, linear.parts):
        terms = _add_shares(shares, text, part, evidence)
        if not isinstance(part.bag.fitted.vocabulary, Listed):
            names |= {f: " / ".join(terms[f]) for f in names if f in terms}
    return Shading([*names.values()], shares, set())


def shading_of_words(text: str, part: BagColumns, evidence: Evidence, found: WordShares) -> Shading:
    """`text` may be just the start of the one text whose shares were found."""
    located = part.locate(text)
    (words,) = found.words.starts(len(located.spans)).to_lists()
    shading = Shading(evidence.names.tolist(), {}, set())
    for place, (word, span) in enumerate(zip(words, located.spans, strict=False)):
        if word != located.terms[place][0]:  # the start ends within a word or a tag
            break
        if span and found.is_known[place]:
            shading.shares[span] = (shading.shares.get(span) or 0) + float(found.shares[place])
            if not found.is_seen[place]:
                shading.guessed.add(span)
        elif span:
            shading.shares.setdefault(span, None)
    return shading


def _add_shares(
    shares: dict[Span, float | None], text: str, part: BagColumns, evidence: Evidence
) -> dict[int, list[str]]:
    """A term's contribution is split evenly between its occurrences, and between their words.

    Returns the terms in the text that belong to each feature.
    """
    located = part.locate(text)
    features = part.places_of([term for term, _ in located.terms]).tolist()
    contribution = dict(zip(evidence.features.tolist(), evidence.contributions, strict=True))
    occurrences = Counter(features)
    for span in filter(None, located.spans):
        shares.setdefault(span, None)
    terms: dict[int, list[str]] = defaultdict(list)
    for (term, words), feature in zip(located.terms, features, strict=True):
        if feature == NO_COLUMN:
            continue
        if term not in terms[feature]:
            terms[feature].append(term)
        share = contribution.get(feature, 0) / occurrences[feature] / len(words)
        for span in filter(None, located.spans[words.start : words.stop]):
            shares[span] = (shares[span] or 0) + share
    return terms
