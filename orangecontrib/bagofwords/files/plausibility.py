"""Telling whether a text is made of words, and what went wrong if it is not."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

import regex

from orangecontrib.bagofwords.core.stop_words import STOP_LISTS, listed_words
from orangecontrib.bagofwords.core.wording import shortened

#: The text is judged by this many passages of this many characters, spread over it.
_PASSAGES, _CHARACTERS = 12, 1500
#: A table, a formula or a listing may look like anything: this share of them must be garbled.
_LEAST_GARBLED = 0.25
#: Shares say nothing about fewer words.
_LEAST_WORDS = 20
#: Prose has at least this share of function words, in the languages that have a list of them.
_FUNCTION_WORDS = 0.08

#: What fonts without a table of their letters give: dingbats, and codes for private use.
NO_LETTER = regex.compile("[\u2700-\u27bf\ue000-\uf8ff\ufffd]")
_CONTROL = regex.compile("[\0-\x08\x0e-\x1f\x7f-\x9f]")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
#: No language of Western Europe has words of only accented letters.
_ALL_ACCENTED = regex.compile(r"(?!(.)\1*+$)[À-ÿ]{4,}")
_LATER_BYTE = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_UTF8_AS_WESTERN = regex.compile(
    rf"[ÂÃ][\x80-\xbf]|â€|[à-í]{_LATER_BYTE}{{2}}(?=[à-í]{_LATER_BYTE})|(?:[Ä-Û]{_LATER_BYTE}){{2}}"
)
#: Signs that a word is none: a mark without its letter, symbols or another script inside it.
_ODD = regex.compile(
    r"^\p{M}|\p{L}[!#$%&*+;<=>?@\[\]^`|~]\p{L}"
    r"|([!#$&<>?@^`|~])\P{L}*?(?!\1)[!#$%&*+<>?@^`|~'()]"
    r"|\p{Latin}[\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Devanagari}]+\p{Latin}"
)
_PAIR = regex.compile("[a-z]{2}")
#: Languages have up to 0.3 of unusual pairs of letters; shifted or shuffled alphabets about 0.5.
_LEAST_PAIRS, _MOST_UNUSUAL_PAIRS = 150, 0.38
_HAN = regex.compile(r"\p{Han}")
#: Scripts that put spaces between short words.
_RUN_TOGETHER = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]{35,}")


def why_garbled(text: str) -> str | None:
    """None if the text is plausible, or too short to tell."""
    return _verdict([_cause(passage) for passage in _passages(text)])


def why_misread(text: str) -> str | None:
    """Looks for a wrong encoding alone, so it suits text that is no prose."""
    return _verdict([_wrong_encoding(passage) for passage in _passages(text)])


def _verdict(causes: list[tuple[str, str] | None]) -> str | None:
    found = [cause for cause in causes if cause]
    if not found or len(found) < _LEAST_GARBLED * len(causes):
        return None
    commonest = Counter(cause for cause, _ in found).most_common(1)[0][0]
    example = next(example for cause, example in found if cause == commonest)
    extent = "its text" if 2 * len(found) > len(causes) else "part of its text"
    shown = f" (“{shortened(example, 30)}”)" if example and example.isprintable() else ""
    return f"{extent} looks garbled{shown}: {commonest}"


def _passages(text: str) -> Iterator[str]:
    number = min(max(len(text) // _CHARACTERS, 1), _PASSAGES)
    step = len(text) // number
    for passage in range(number):
        yield text[passage * step :][: _CHARACTERS if number > 1 else None]


def _cause(passage: str) -> tuple[str, str] | None:
    """The cause, and an example from the passage."""
    tokens, words = passage.split(), _WORD.findall(passage)
    n_letters = sum(map(len, words))
    if cause := _wrong_encoding(passage):
        return cause
    if len(NO_LETTER.findall(passage)) + len(_CONTROL.findall(passage)) > 5 + 0.15 * n_letters:
        return "its fonts do not say which letters they show", ""
    forwards = _function_share(words)
    if forwards >= 2 * _FUNCTION_WORDS:
        return None
    if sum(map(len, long := _RUN_TOGETHER.findall(passage))) > 100 + 0.4 * n_letters:
        return "it lacks the spaces between words, or is no prose", long[0]
    if len(tokens) < _LEAST_WORDS:
        return None
    backwards = _function_share([word[::-1] for word in words])
    if backwards > max(2 * _FUNCTION_WORDS, 2 * forwards) and len(words) >= _LEAST_WORDS:
        return "its words are written backwards", max(words, key=len)
    if forwards >= _FUNCTION_WORDS:
        return None
    single = [token for token in tokens if len(token) == 1 and token.lower() != token.upper()]
    if len(single) > 0.75 * len(tokens):
        return "its words fall apart into letters", " ".join(tokens[1:11])
    odd = list(filter(_ODD.search, tokens))
    if len(odd) > 0.25 * len(tokens) or _has_unusual_pairs(words):
        example = " ".join(tokens[1:11])
        return "these are no words of any language; its encoding may be wrong", example
    return None


def _has_unusual_pairs(words: list[str]) -> bool:
    # Each word once, so that a listing's few commands do not decide.
    pairs = _PAIR.findall(" ".join({word.lower() for word in words}), overlapped=True)
    unusual = sum(pair not in _usual_pairs() for pair in pairs)
    return len(pairs) >= _LEAST_PAIRS and unusual > _MOST_UNUSUAL_PAIRS * len(pairs)


@cache
def _usual_pairs() -> set[str]:
    """The pairs of letters that several function words have, in whichever language."""
    words = (word for code in STOP_LISTS for word in listed_words(code) if word.isascii())
    counts = Counter(_PAIR.findall(" ".join(words), overlapped=True))
    return {pair for pair, count in counts.items() if count >= 4}


def _wrong_encoding(passage: str) -> tuple[str, str] | None:
    if passage.isascii():
        return None
    tokens, words = passage.split(), _WORD.findall(passage)
    accented = [word for word in words if word >= "À" and _ALL_ACCENTED.fullmatch(word)]
    if len(accented) > 0.1 * len(words):
        cause = "a wrong encoding gives Western letters for those of another script"
        return cause, max(accented, key=len)
    if len(_UTF8_AS_WESTERN.findall(passage)) > 1 + 0.02 * len(tokens):
        example = next(filter(_UTF8_AS_WESTERN.search, tokens), "")
        return "UTF-8 was once taken for another encoding", example
    han = _HAN.findall(passage)
    if len(han) >= _LEAST_WORDS and sum(map(_is_rare, han)) > 0.3 * len(han):
        return "a wrong encoding gives rare Chinese characters", "".join(han[:8])
    return None


@cache
def _is_rare(ideograph: str) -> bool:
    """China's, Taiwan's and Japan's standards each put the characters of daily use first."""
    ends = {"gb2312": b"\xd8", "big5": b"\xc7", "euc_jp": b"\xd0"}
    return not any(b"\xa1" < ideograph.encode(name, "ignore") < end for name, end in ends.items())


def _function_share(words: list[str]) -> float:
    """In the language that has most of them. One word, however frequent, is little evidence."""
    counts, most = Counter(map(str.lower, words)), len(words) / 20 + 1
    totals: dict[str, float] = defaultdict(float)
    for word in counts.keys() & _languages_of().keys():
        for code in _languages_of()[word]:
            totals[code] += min(counts[word], most)
    return max(totals.values(), default=0) / max(len(words), 1)


@cache
def _languages_of() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for code in STOP_LISTS:
        for word in listed_words(code):
            if len(word) > 1:  # any garbling gives single letters
                languages[word].append(code)
    return languages
