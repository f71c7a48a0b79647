"""Examples of terms among the words around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.bridge.tracing import BagColumns
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.tables.texts import has_titles, read_texts

N_EXAMPLES = 30
_PASSAGE = re.compile(r"\S.{0,400}\S{0,100}", re.S)
_SPACES = re.compile(r"\s+")
_CONTEXT_CHARACTERS = 70


@dataclass(frozen=True)
class Example:
    title: str
    text: str
    start: int
    end: int


def examples_of(matrix: TermMatrix, counts: sp.csc_matrix, features: np.ndarray) -> list[Example]:
    """From the documents that use the terms most; several from each if there are few."""
    if not matrix.reads_text:
        return []
    uses = counts[:, features] @ np.ones(len(features))
    rows = np.argsort(-uses, kind="stable")[: min(N_EXAMPLES, np.count_nonzero(uses))]
    parts = [part for part in matrix.parts if np.isin(part.places, features).any()]
    texts = {part: read_texts(matrix.corpus, part.bag.source.variables) for part in parts}
    examples: list[Example] = []
    for row in rows:
        excerpts = (
            excerpt_of(texts[part][row], start, end)
            for part in parts
            for start, end in _occurrences(texts[part][row], part, features)
        )
        wanted = islice(excerpts, N_EXAMPLES // len(rows))
        # The start of its text, which names a document in a list, would only be said twice.
        title = matrix.titles[row] if has_titles(matrix.corpus) else f"Document {row + 1:,}"
        examples += (Example(title, *excerpt) for excerpt in wanted)
    return examples


def _occurrences(text: str, part: BagColumns, features: np.ndarray) -> Iterator[tuple[int, int]]:
    """Counting is quick and locating slow, so only passages that have a term are looked into."""
    passages, n_at_once = _PASSAGE.finditer(text), 40
    while some := list(islice(passages, n_at_once)):
        n_at_once = min(2 * n_at_once, 10_000)
        counts = part.counts(part.corpus_of([passage[0] for passage in some])).tocsc()
        for passage in map(some.__getitem__, np.unique(counts[:, features].indices)):
            stop_point()
            located = part.locate(passage[0])
            found = np.isin(part.places_of([term for term, _ in located.terms]), features)
            for (_, words), is_wanted in zip(located.terms, found, strict=True):
                spans = list(filter(None, located.spans[words.start : words.stop]))
                if is_wanted and spans:
                    yield passage.start() + spans[0][0], passage.start() + spans[-1][1]


def excerpt_of(text: str, start: int, end: int) -> tuple[str, int, int]:
    """The span with some whole words around it on one line, and where it is in that."""
    first, last = max(start - _CONTEXT_CHARACTERS, 0), end + _CONTEXT_CHARACTERS
    parts = text[first:start], text[start:end], text[end:last]
    before, span, after = (_SPACES.sub(" ", part) for part in parts)
    before = "…" + before.split(" ", 1)[-1] if first else before.lstrip()
    after = after.rsplit(" ", 1)[0] + "…" if last < len(text) else after.rstrip()
    return before + span + after, len(before), len(before) + len(span)
