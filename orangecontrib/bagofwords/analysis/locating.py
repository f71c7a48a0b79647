"""Where in the original text each word and term comes from.

Preprocessing records no positions. So each piece of text between spaces is prepared on its own,
and its tokens are lined up with the document's.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise

import numpy as np
import regex

from orangecontrib.bagofwords.core.phrases import join_phrases
from orangecontrib.bagofwords.core.recipe import Prepare
from orangecontrib.bagofwords.core.sequences import Sequences, to_numpy
from orangecontrib.bagofwords.core.terms import TermRules

Span = tuple[int, int]

_PIECE = regex.compile(r"\S+")
_TRIMMED = regex.compile(r"\w(?:.*\w)?")
_PAIRED = regex.compile(r"\p{Line_Break=Complex_Context}")  # these scripts' tokens overlap
# What a stemmer may have cut off: letters of the scripts that put spaces between words.
_ENDING = regex.compile(
    r"[[\p{L}\p{M}]--\p{Line_Break=Ideographic}--\p{Line_Break=Complex_Context}]*", regex.V1
)
_ALIKE = str.maketrans("’ıيىك", "'iییک")


@dataclass(frozen=True)
class Located:
    #: For each word that the rules keep: its place in the text, if that could be found.
    spans: list[Span | None]
    #: Each occurrence of a term, with the numbers of the words that it is made from.
    terms: list[tuple[str, range]]


def locate(text: str, rules: TermRules, prepare: Prepare) -> Located:
    words = rules.all_words(prepare([text]))
    pieces = list(_PIECE.finditer(text))
    distinct = list(dict.fromkeys(piece[0] for piece in pieces))
    tokens = dict(zip(distinct, _untagged(rules.all_words(prepare(distinct)), rules), strict=True))
    places = {piece: _places(piece, tokens[piece]) for piece in distinct}
    found = [token for piece in pieces for token in tokens[piece[0]]]
    found_spans = [(p.start() + a, p.start() + b) for p in pieces for a, b in places[p[0]]]

    (actual,) = _untagged(words, rules)
    spans: list[Span | None] = list(found_spans)
    if actual != found:  # some steps, such as parsing HTML, depend on the context
        spans = [None] * len(actual)
        for ours, theirs, size in SequenceMatcher(None, actual, found).get_matching_blocks():
            spans[ours : ours + size] = found_spans[theirs : theirs + size]
    if rules.phrase_list:
        words, starts = join_phrases(words, rules.phrase_list)
        spans = [_covering(spans[a:b]) for a, b in pairwise([*starts.tolist(), len(spans)])]
    is_kept = rules.is_wanted(words.items)
    kept = words.keep(is_kept).to_lists()[0]
    spans = [span for span, keep in zip(spans, is_kept[words.ids], strict=True) if keep]
    return Located(spans, list(_terms(kept, rules)))


def _covering(spans: list[Span | None]) -> Span | None:
    found = list(filter(None, spans))
    return (found[0][0], found[-1][1]) if found else None


def _untagged(words: Sequences, rules: TermRules) -> list[list[str]]:
    return words.to_lists(to_numpy(rules.untagged(words.items)))


def _terms(words: list[str], rules: TermRules) -> Iterator[tuple[str, range]]:
    if not words:
        return
    # So that there is an n-gram at every position.
    rules = replace(rules, phrase_words=None, phrase_list=())
    if rules.analyzer == "char_wb":
        for of_one_size in rules.terms([[word] for word in words]):
            for number, terms in enumerate(of_one_size.to_lists()):
                yield from ((term, range(number, number + 1)) for term in terms)
        return
    # The word at each position. A space at an n-gram's start is counted to the next word.
    sizes = [1 if rules.analyzer == "word" else len(word) + 1 for word in words]
    word_at = np.repeat(np.arange(len(words)), sizes).tolist()
    for n, of_one_size in enumerate(rules.terms([words]), rules.ngram_range[0]):
        for start, term in enumerate(of_one_size.to_lists()[0]):
            first = start + (rules.analyzer == "char" and term.startswith(" "))
            yield term, range(word_at[first], word_at[max(first, start + n - 1)] + 1)


def _places(piece: str, tokens: Sequence[str]) -> list[Span]:
    """Finds each token, or as much of its start as is there, in the piece that gave it."""
    folds = list(map(_folded, piece))
    folded = "".join(folds)
    origin = [position for position, fold in enumerate(folds) for _ in fold]
    trimmed = _TRIMMED.search(piece)
    places, cursor = [], 0
    for token in tokens:
        wanted = "".join(map(_folded, token))[:50]
        while wanted and (at := folded.find(wanted, cursor)) < 0:
            wanted = wanted[:-1]
        if wanted:
            end = origin[at + len(wanted) - 1] + 1
            is_cut = _ENDING.fullmatch(piece[end - 1])
            ending = _ENDING.match(piece, end) if is_cut else None
            places.append((origin[at], ending.end() if ending else end))
            cursor = at + (1 if _PAIRED.match(wanted) else len(wanted))
        else:  # such as "was" for the lemma "be"
            places.append(trimmed.span() if trimmed else (0, len(piece)))
    return places


@cache
def _folded(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character.translate(_ALIKE)).casefold()
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))
