"""From documents to terms: words or given tokens, less the unwanted ones, as n-grams."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orangecontrib.bagofwords.core.errors import BagError, check_choice, check_whole
from orangecontrib.bagofwords.core.phrases import join_phrases
from orangecontrib.bagofwords.core.sequences import (
    STRING,
    Sequences,
    is_in,
    offsets_of,
    to_numpy,
)
from orangecontrib.bagofwords.core.words import BREAKS, WordRules

#: Raw text, or tokens that are used as they are.
Document = str | Sequence[str]

ANALYZERS = {
    "word": "Words",
    "char_wb": "Characters within words",
    "char": "Characters across words",
}
LONGEST_NGRAM = 20
TAG_SEPARATOR = "_"


@dataclass(frozen=True)
class TermRules:
    """Everything that decides what is counted. Other options never cause a recount."""

    words: WordRules = field(default_factory=WordRules)
    drop_numbers: bool = False
    min_length: int = 1
    stop_language: str | None = None
    stop_words: tuple[str, ...] = ()
    #: The two above, spelled as the documents' words are. `Recipe.resolved` fills this in.
    stop_list: tuple[str, ...] = ()
    analyzer: str = "word"
    ngram_range: tuple[int, int] = (1, 1)
    #: Tokens end in a part-of-speech tag, which the rules about words look past.
    tagged: bool = False
    #: With a fixed vocabulary: the only words that are worth joining into n-grams.
    phrase_words: tuple[str, ...] | None = None
    #: Words that none of the rules above removes.
    keep_words: tuple[str, ...] = ()
    #: Whether to find phrases in the training documents; and those that the user does not want.
    phrases: bool = False
    rejected_phrases: tuple[str, ...] = ()
    #: The phrases that are joined, each as its words with spaces. `Phrases.used_by` fills this in.
    phrase_list: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_choice("analyzer", self.analyzer, ANALYZERS)
        check_whole("min_length", self.min_length, 1)
        if not isinstance(self.ngram_range, tuple) or len(self.ngram_range) != 2:
            raise BagError(f"ngram_range must be a pair such as (1, 2), not {self.ngram_range!r}.")
        shortest, longest = self.ngram_range
        for size in self.ngram_range:
            check_whole("Each end of ngram_range", size, 1)
        if shortest > longest:
            raise BagError(
                f"The shortest n-gram ({shortest}) is longer than the longest ({longest}).",
                "ngram_range",
            )
        if longest > LONGEST_NGRAM:
            raise BagError(f"An n-gram can be {LONGEST_NGRAM} long at most.", "ngram_range")

    def terms(self, documents: Sequence[Document]) -> Iterator[Sequences]:
        """The terms of documents that are all text or all tokens, one size of n-gram at a time."""
        words = self.wanted_words(documents)
        if self.analyzer == "char_wb":
            return map(words.expand, self.ngrams_within(words.items))
        if self.analyzer == "char":
            letters = words.expand(Sequences.characters(_padded(words.items, " ", "")))
            first_spaces = letters.offsets[:-1][letters.lengths > 0]
            return letters.drop(first_spaces).ngrams(*self.ngram_range, "")
        usable = None if self.phrase_words is None else is_in(words.items, self.phrase_words)
        return words.ngrams(*self.ngram_range, " ", usable)

    def wanted_words(self, documents: Sequence[Document]) -> Sequences:
        words = self.all_words(documents)
        if self.phrase_list:
            words, _ = join_phrases(words, self.phrase_list)
        return words.keep(self.is_wanted(words.items))

    def is_wanted(self, words: pa.Array) -> np.ndarray:
        items = self.untagged(words)
        wanted = to_numpy(pc.utf8_length(items)) >= self.min_length
        if self.stop_list:
            wanted &= ~is_in(items, self.stop_list)
        if self.drop_numbers:
            wanted &= ~to_numpy(pc.match_substring_regex(items, r"^[^\pL]*\pN[^\pL]*$"))
        if self.keep_words:
            wanted |= is_in(items, self.keep_words)
        return wanted & ~is_in(items, BREAKS) if self.phrase_list else wanted

    def all_words(self, documents: Sequence[Document]) -> Sequences:
        if not documents or isinstance(documents[0], str):
            rules = replace(self.words, marks_breaks=True) if self.phrase_list else self.words
            return rules.words(documents)  # type: ignore[arg-type]
        try:
            return Sequences.from_lists(documents)
        except (TypeError, UnicodeError) as error:
            raise BagError(f"Every token must be a valid string: {error}") from error

    def untagged(self, words: pa.Array) -> pa.Array:
        tag = f"{TAG_SEPARATOR}[^{TAG_SEPARATOR}]*$"
        return pc.replace_substring_regex(words, tag, "") if self.tagged else words

    def ngrams_within(self, words: pa.Array) -> Iterator[Sequences]:
        """For each word, the n-grams of its characters with a space at each end."""
        padded = _padded(words, " ", " ")
        letters = Sequences.characters(padded)
        too_short = letters.lengths < self.ngram_range[0]
        if too_short.any():  # such a word counts once, whole, as in scikit-learn
            yield Sequences(
                padded.filter(too_short), np.arange(too_short.sum()), offsets_of(too_short)
            )
        yield from letters.ngrams(*self.ngram_range, "")


def _padded(words: pa.Array, before: str, after: str) -> pa.Array:
    return pc.binary_join_element_wise(pa.scalar(before, STRING), pa.scalar(after, STRING), words)
