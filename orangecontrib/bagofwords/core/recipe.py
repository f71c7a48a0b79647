"""All the options of a bag of words, in one immutable value."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.pruning import ColumnRules
from orangecontrib.bagofwords.core.sequences import to_numpy
from orangecontrib.bagofwords.core.stop_words import stop_words_of
from orangecontrib.bagofwords.core.terms import LONGEST_NGRAM, Document, TermRules
from orangecontrib.bagofwords.core.weights import Weighting
from orangecontrib.bagofwords.core.words import WordRules

#: Makes of the entries of a word list what was made of the documents: text, or lists of tokens.
Prepare = Callable[[list[str]], Sequence[Document]]

_CONTRACTION = re.compile(r"\w+(['’]\w+)+")


@dataclass(frozen=True)
class Recipe:
    terms: TermRules = field(default_factory=TermRules)
    columns: ColumnRules = field(default_factory=ColumnRules)
    weighting: Weighting = field(default_factory=Weighting)
    #: What the user should know about how the word lists were read.
    notes: tuple[str, ...] = ()

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Recipe:
        """From one flat mapping with the names of the stages' fields; others keep defaults."""

        def share_of(stage: type) -> dict[str, Any]:
            return {item.name: options[item.name] for item in fields(stage) if item.name in options}

        return cls(
            TermRules(WordRules(**share_of(WordRules)), **share_of(TermRules)),
            ColumnRules(**share_of(ColumnRules)),
            Weighting(**share_of(Weighting)),
        )

    def resolved(self, prepare: Prepare, prepare_vocabulary: Prepare | None = None) -> Recipe:
        """With the stop words and the vocabulary spelled as the documents' words are.

        A fitted bag keeps this form, so that it never depends on a later stop list.
        """
        stop_list, notes = _stop_list(self.terms, prepare)
        terms, columns = replace(self.terms, stop_list=stop_list), self.columns
        if (entries := columns.vocabulary) is not None:
            prepare = prepare_vocabulary or prepare
            if terms.analyzer == "word":
                phrases = _phrases(entries, terms, prepare)
                # An entry with no word left, such as a stop word, keeps its column of zeros.
                spelled = [" ".join(w) or e for w, e in zip(phrases, entries, strict=True)]
                terms = replace(
                    terms,
                    ngram_range=(1, max([1, *map(len, phrases)])),
                    phrase_words=_distinct(phrase for phrase in phrases if len(phrase) > 1),
                )
            else:
                is_lowered = terms.words.lowercase and isinstance(prepare(["a"])[0], str)
                spelled = [entry.lower() if is_lowered else entry for entry in entries]
            notes += _merged(entries, spelled)
            columns = replace(columns, vocabulary=tuple(dict.fromkeys(filter(None, spelled))))
        return Recipe(terms, columns, self.weighting, tuple(notes))


def as_tokens(entries: list[str]) -> list[list[str]]:
    """Takes the words of each entry as they are."""
    return [entry.split(" ") for entry in entries]


def _stop_list(rules: TermRules, prepare: Prepare) -> tuple[tuple[str, ...], list[str]]:
    listed = set(stop_words_of(rules.stop_language)) if rules.stop_language else set()
    if rules.stop_language != "english":  # where case is kept, "The" is still a stop word
        listed |= {word.capitalize() for word in listed}
    entries = sorted({*rules.stop_words, *listed})
    if not entries:
        return (), []
    words = rules.all_words(prepare(entries))
    pieces = dict(zip(entries, words.to_lists(to_numpy(rules.untagged(words.items))), strict=True))
    # The pieces of "don't" are stop words; those of a phrase need not be.
    phrases = {e for e in entries if len(pieces[e]) > 1 and not _CONTRACTION.fullmatch(e)}
    own = ", ".join(entry for entry in rules.stop_words if entry in phrases)
    notes = [f"These stop words are ignored, since each is several words: {own}."] if own else []
    return _distinct(pieces[entry] for entry in entries if entry not in phrases), notes


def _merged(entries: Sequence[str], spelled: list[str]) -> list[str]:
    first: dict[str, str] = {}
    merged = [
        f"“{first[term]}” and “{entry}” are both “{term}”"
        for entry, term in zip(entries, spelled, strict=True)
        if first.setdefault(term, entry).lower().strip() != entry.lower().strip()
    ]
    more = f", and {len(merged) - 3:,} more" if merged[3:] else ""
    return [f"Vocabulary entries share a column: {'; '.join(merged[:3])}{more}."] if merged else []


def _phrases(entries: Sequence[str], rules: TermRules, prepare: Prepare) -> list[list[str]]:
    phrases = rules.wanted_words(prepare(list(entries))).to_lists()
    for entry, words in zip(entries, phrases, strict=True):
        if len(words) > LONGEST_NGRAM:
            raise BagError(
                f"The vocabulary entry “{entry[:40]}…” has {len(words):,} words; "
                f"a phrase can have {LONGEST_NGRAM} at most.",
                "vocabulary",
            )
    return phrases


def _distinct(lists: Iterable[list[str]]) -> tuple[str, ...]:
    return tuple(sorted({word for words in lists for word in words}))
