"""All the options of a bag of words, in one immutable value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.pruning import ColumnRules
from orangecontrib.bagofwords.core.stop_words import stop_words_of
from orangecontrib.bagofwords.core.terms import LONGEST_NGRAM, Document, TermRules
from orangecontrib.bagofwords.core.weights import Weighting
from orangecontrib.bagofwords.core.words import WordRules

#: Makes of the entries of a word list what was made of the documents: text, or lists of tokens.
Prepare = Callable[[list[str]], Sequence[Document]]


@dataclass(frozen=True)
class Recipe:
    terms: TermRules = field(default_factory=TermRules)
    columns: ColumnRules = field(default_factory=ColumnRules)
    weighting: Weighting = field(default_factory=Weighting)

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

    def resolved(self, prepare: Prepare) -> Recipe:
        """With the stop words and the vocabulary spelled as the documents' words are.

        A fitted bag keeps this form, so that it never depends on a later stop list.
        """
        terms = replace(self.terms, stop_list=_stop_list(self.terms, prepare))
        entries = self.columns.vocabulary
        if entries is None:
            return replace(self, terms=terms)
        if terms.analyzer == "word":
            phrases = _phrases(entries, terms, prepare)
            # An entry with no word left, such as a stop word, keeps its column of zeros.
            entries = tuple(" ".join(w) or e for w, e in zip(phrases, entries, strict=True))
            terms = replace(
                terms,
                ngram_range=(1, max([1, *map(len, phrases)])),
                phrase_words=_distinct(phrase for phrase in phrases if len(phrase) > 1),
            )
        columns = replace(self.columns, vocabulary=tuple(dict.fromkeys(filter(None, entries))))
        return replace(self, terms=terms, columns=columns)


def _stop_list(rules: TermRules, prepare: Prepare) -> tuple[str, ...]:
    def spelled(entries: Iterable[str]) -> list[list[str]]:
        words = rules.all_words(prepare(list(entries)))
        return words.to_lists(rules.untagged(words.items).to_numpy(zero_copy_only=False))

    found = spelled(rules.stop_words) if rules.stop_words else []
    if rules.stop_language:
        listed = stop_words_of(rules.stop_language)
        if rules.stop_language != "english":  # where case is kept, "The" is still a stop word
            listed |= {word.capitalize() for word in listed}
        # The words of a listed phrase need not be stop words by themselves.
        found += [words for words in spelled(listed) if len(words) == 1]
    return _distinct(found)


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
