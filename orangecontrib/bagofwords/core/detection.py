"""Telling the language of some texts from their script and their function words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

import regex

from orangecontrib.bagofwords.core.languages import LANGUAGES
from orangecontrib.bagofwords.core.stop_words import STOP_LISTS, listed_words

_TEXTS, _CHARACTERS = 300, 30_000
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:['’](?=\p{L}))?")
#: To be sure takes this many different function words, which make up this share of all words.
_LEAST_WORDS, _LEAST_SHARE = 6, 0.06
#: And no other language may have more than this share of as much evidence, in other words.
_MOST_RIVAL = 0.3


def detect_language(texts: Sequence[str]) -> str | None:
    """None if the texts are too few, mixed, or in a language that has no list."""
    code, is_sure = likeliest_language(texts)
    return code if is_sure else None


def likeliest_language(texts: Sequence[str]) -> tuple[str | None, bool]:
    """Its code, and whether that is sure."""
    sample = _sample(texts)
    if not sample.isascii() and (code := _by_script(sample)):
        return code, True
    words = Counter(_WORD.findall(sample.lower().replace("’", "'")))
    if not (scores := _scores(words)):
        return None, False
    best = max(scores, key=scores.__getitem__)
    own = {word: words[word] for word in words.keys() & listed_words(best)}
    rival = max(_scores(words - Counter(own)).values(), default=0)
    is_enough = len(own) >= _LEAST_WORDS and sum(own.values()) >= _LEAST_SHARE * words.total()
    # A few English sentences can have more function words than all of a Hebrew text.
    is_enough = is_enough and _is_latin(Counter(own)) == _is_latin(words)
    return best, is_enough and rival <= _MOST_RIVAL * scores[best]


def _is_latin(words: Counter[str]) -> bool:
    return sum(n for word, n in words.items() if word < "\u0250") > words.total() / 2


def _sample(texts: Sequence[str]) -> str:
    """From the middle of texts that are spread over all, since headers are often in English."""
    filled = list(filter(None, texts))
    some = filled[:: len(filled) // _TEXTS + 1]
    size = _CHARACTERS // max(len(some), 1)
    return " ".join(text[max((len(text) - size) // 2, 0) :][:size] for text in some)


def _by_script(sample: str) -> str | None:
    n_letters = len(regex.findall(r"\p{L}", sample))
    letters = {
        c: len(regex.findall(row.script, sample)) for c, row in LANGUAGES.items() if row.script
    }
    if letters["ja"] > letters["zh"] / 10:  # Japanese has Chinese characters too
        letters["ja"] += letters.pop("zh")
    best = max(letters, key=letters.__getitem__)
    # Such a letter says as much as three Latin ones, and no general rule finds these words.
    return best if letters[best] > 0.2 * n_letters else None


def _scores(words: Counter[str]) -> dict[str, float]:
    """A word that several lists have is shared between them. No one word may decide."""
    scores: dict[str, float] = defaultdict(float)
    for word in sorted(words.keys() & _holders().keys()):
        codes = _holders()[word]
        for code in codes:
            scores[code] += words[word] ** 0.5 / len(codes) ** 0.5
    return scores


@cache
def _holders() -> dict[str, list[str]]:
    holders = defaultdict(list)
    for code in STOP_LISTS:
        for word in listed_words(code):
            holders[word].append(code)
    return holders
