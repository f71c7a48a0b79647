"""What Compare Texts shows: two texts as positions in a dictionary, and their cosine."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from Orange.data import Table

from orangecontrib.bagofwords.core.detection import detect_language
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.words import WordRules
from orangecontrib.bagofwords.files.english import english_position, english_words
from orangecontrib.bagofwords.files.text_files import read_word_list, why_unreadable
from orangecontrib.bagofwords.tables.results import make_table
from orangecontrib.bagofwords.tables.texts import chosen_texts, read_texts
from orangecontrib.bagofwords.tables.word_lists import WordList

DICTIONARIES = {
    "auto": "Automatic",
    "english": "English",
    "texts": "The words of the two texts",
    "input": "The Vocabulary input",
    "file": "A file of words",
}
MOST_CHARACTERS = 500_000
#: English texts have no larger share of words that the dictionary lacks.
_MOST_OUTSIDE = 0.2
#: With the endings that are no words: "John's" is "John", and "can't" is "cant".
_APOSTROPHE = re.compile(r"(?i)(?<=\w)['’](?:(?:s|d|m|ll|re|ve)\b)?")


@dataclass(frozen=True)
class CompareTextsRequest:
    texts: tuple[str, str]
    dictionary: str = "english"
    counts: bool = False
    word_pairs: bool = False
    file: str = ""


@dataclass(frozen=True)
class Dictionary:
    size: int
    #: From 0; None for a word that it lacks.
    position: Callable[[str], int | None]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, texts: Sequence[str], drop_numbers: bool = False, *notes: str) -> Dictionary:
        """Their distinct words, in order of first appearance."""
        words = TermRules(drop_numbers=drop_numbers).wanted_words(texts).items.to_pylist()
        return cls(len(words), {word: i for i, word in enumerate(words)}.get, notes)


#: A word or a pair of words, and its position from 1; None if it is outside the dictionary.
Entry = tuple[str, int | None]


@dataclass(frozen=True)
class Vector:
    entries: list[Entry]
    #: By position, in rising order.
    values: dict[int, int]

    @property
    def squared_length(self) -> int:
        return sum(value**2 for value in self.values.values())


@dataclass(frozen=True)
class CompareTextsResult:
    #: With the dictionary that was chosen in place of "auto".
    request: CompareTextsRequest
    dictionary: Dictionary
    vectors: tuple[Vector, Vector]
    table: Table

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.dictionary.notes

    @property
    def n_positions(self) -> int:
        """Every ordered pair of words has a position too, after those of the words."""
        size = self.dictionary.size
        return size + size**2 * self.request.word_pairs

    @property
    def shared(self) -> dict[int, tuple[int, int]]:
        first, second = (vector.values for vector in self.vectors)
        return {at: (value, second[at]) for at, value in first.items() if at in second}

    @property
    def dot_product(self) -> int:
        return sum(a * b for a, b in self.shared.values())

    @property
    def cosine(self) -> float | None:
        squares = math.prod(vector.squared_length for vector in self.vectors)
        return self.dot_product / math.sqrt(squares) if squares else None


class CompareTextsRunner:
    """Serves the requests with one Vocabulary input, from one thread at a time."""

    def __init__(self, vocabulary: Table | None = None) -> None:
        self.vocabulary, self._cache = vocabulary, StageCache()

    def run(self, request: CompareTextsRequest, _progress: Progress) -> CompareTextsResult:
        _check_lengths(request.texts)
        if request.dictionary in ("auto", "english"):
            words = _english_words(request.texts)
            is_english = request.dictionary == "english" or _are_english(request.texts, words)
            request = replace(request, dictionary="english" if is_english else "texts")
        if request.dictionary != "english":
            words = WordRules().words(list(request.texts)).to_lists()
        dictionary = self._dictionary(request)
        first, second = (_vector(each, dictionary, request) for each in words)
        return CompareTextsResult(request, dictionary, (first, second), _table(first, second))

    def _dictionary(self, request: CompareTextsRequest) -> Dictionary:
        if request.dictionary == "english":
            return Dictionary(len(english_words()), english_position)
        if request.dictionary == "texts":
            return Dictionary.of(request.texts)
        if request.dictionary == "input":
            return self._cache.get("input", None, self._from_input)
        if not request.file:
            raise BagError("Choose a file of words.")
        path = Path(request.file)
        try:
            return self._cache.get(
                "file", (path, path.stat().st_mtime_ns), lambda: _from_file(path)
            )
        except (BagError, OSError) as error:
            cause = why_unreadable(error) if isinstance(error, OSError) else error
            raise BagError(f"“{path.name}” cannot be used: {cause}.") from error

    def _from_input(self) -> Dictionary:
        if self.vocabulary is None:
            raise BagError("Connect a table of words to the Vocabulary input.")
        listed = WordList.of(self.vocabulary)
        return Dictionary.of(listed.entries, False, *listed.notes())


def first_texts(corpus: Table, text_columns: Sequence[str] = ()) -> tuple[str, str]:
    if not (variables := chosen_texts(corpus, text_columns)):
        raise BagError("The data has no column of text.")
    texts = [*read_texts(corpus, variables)[:2], "", ""]
    _check_lengths(texts)
    return texts[0], texts[1]


def _english_words(texts: Sequence[str]) -> list[list[str]]:
    """As the dictionary spells them: with nothing but the letters a to z."""
    rules = WordRules(split_hyphens=True, strip_accents=True)
    return rules.words([_APOSTROPHE.sub("", text) for text in texts]).to_lists()


def _are_english(texts: Sequence[str], words: list[list[str]]) -> bool:
    """The dictionary has many foreign words by chance, so a long text's language decides too."""
    uses = Counter(chain(*words))
    n_outside = sum(n for word, n in uses.items() if english_position(word) is None)
    if n_outside > _MOST_OUTSIDE * uses.total():
        return False
    return not n_outside or detect_language(list(texts)) in ("en", None)


def _check_lengths(texts: Sequence[str]) -> None:
    if (length := max(map(len, texts), default=0)) > MOST_CHARACTERS:
        raise BagError(f"A text has {length:,} characters; the limit is {MOST_CHARACTERS:,}.")


def _from_file(path: Path) -> Dictionary:
    # Commas and semicolons separate; numbers are ranks or counts beside the words.
    lines, heading = read_word_list(path)
    entries = [line.replace(",", " ").replace(";", " ") for line in lines]
    notes = [f"Only the words under the heading “{heading}” are read."] if heading else []
    if not (dictionary := Dictionary.of(entries, True, *notes)).size:
        raise BagError("it has no words")
    return dictionary


def _vector(words: list[str], dictionary: Dictionary, request: CompareTextsRequest) -> Vector:
    known = {word: at + 1 for word in set(words) if (at := dictionary.position(word)) is not None}
    entries: list[Entry] = [(word, known.get(word)) for word in words]
    if request.word_pairs:
        pairs = ((a, b) for a, b in pairwise(words) if a in known and b in known)
        entries += [(f"{a} {b}", known[a] * dictionary.size + known[b]) for a, b in pairs]
    counts = sorted(Counter(at for _, at in entries if at).items())
    return Vector(entries, {at: count if request.counts else 1 for at, count in counts})


def _table(*vectors: Vector) -> Table:
    """A row for each active position. The last column adds up to the cosine."""
    terms = dict(sorted({(at, term) for v in vectors for term, at in v.entries if at}))
    first, second = (np.array([v.values.get(at, 0) for at in terms]) for v in vectors)
    lengths = np.linalg.norm(first) * np.linalg.norm(second) or np.nan
    columns = {
        "Term": np.array([*terms.values()], object),
        "Position": np.array([*terms]),
        "First text": first,
        "Second text": second,
        "Part of the cosine": first * second / lengths,
    }
    return make_table("Comparison", columns, words="Term")
