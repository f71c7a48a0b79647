"""Undoing what typesetting did to the words of a text."""

import string
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import regex

from orangecontrib.bagofwords.core.detection import likeliest_language
from orangecontrib.bagofwords.core.languages import LANGUAGES
from orangecontrib.bagofwords.core.stop_words import listed_words
from orangecontrib.bagofwords.files.english import english_position

# Patterns that run over a whole text are `regex`'s, which lets other threads go on meanwhile.
_BREAK = regex.compile("[-\u2010\u00ad](?<=\\w.)\n+(?=\\w)")
_START = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_END = regex.compile(r"(?r)[\w-]*\Z")
_BETWEEN_WORDS = str.maketrans(
    dict.fromkeys(string.punctuation.replace("-", "") + "“”‘’–—«»„¿¡", " ")
)

#: The words before which a hyphen stands for a shared ending: "Ein- und Ausgabe".
_CONJUNCTIONS = {
    "af": "en of",
    "da": "og eller",
    "de": "und oder bzw sowie",
    "et": "ja või ning",
    "fi": "ja tai sekä",
    "hu": "és vagy",
    "is": "og eða",
    "nl": "en of",
    "no": "og eller",
    "sv": "och eller",
}
#: The languages that often tie words with a hyphen, each with endings that are no words alone.
#: The others write compounds solid, and are spared the seconds that a dictionary takes to load.
_HYPHENATING = {
    "ca": "hi ho li lo los ne se",
    "fr": "ci là même mêmes",
    "pt": "la las lhe lhes lo los se",
    "ro": "le se ul ului",
    "ru": "либо нибудь таки то",
    "uk": "небудь таки то",
}
#: The language is told from this many characters.
_SAMPLE = 4000

# Other scripts' punctuation ends an address, and so do the scripts that put no space after one.
_INSIDE = (
    r"[^\s<>\"()\[\]|[\p{P}--[\x00-\x7f\u2010]]\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}"
    r"\p{Line_Break=Complex_Context}]"
)
# So does a mark with nothing but a word after it: "a.org/b,which" and "a.org.The", not "?c=1,2".
_NEXT_WORD = (
    r"(?:[,;!]\p{L}[\p{L}'’-]*+|\.\p{Lu}\p{Ll}++|[:?](?<=\.\p{L}+.)\p{L}++)"
    r"(?![\w/=%&#]|\.\w|[\w,;]{,80}[/=&])"
)
# Brackets belong to it only in pairs, and not with a citation or one word after its last letter.
_PAIR = rf"\((?!(?<=[\p{{L}}/].)\p{{Ll}}+\)(?!\w)){_INSIDE}*+\)|\[\]"
_REST = rf"(?:[A-Za-z\d/]++|(?!{_NEXT_WORD}){_INSIDE}|{_PAIR})*+"
# An address goes on in the next line if it stops at a separator and what follows is not prose.
_GOES_ON = rf"(?:(?<=[/.:=_?&#~-])\n(?=\S*(?:\w[/=_#]|\w\.\w)|(?:html?|pdf|org|com)\b){_REST})*"
_ADDRESS = regex.compile(
    rf"(?:https?:(?=\n?//)|ftp://|www\.|(?:doi|DOI):?\s{{0,2}}(?=10\.)"
    rf"|10\.\d{{4,9}}/(?=\S*[A-Za-z.-])){_REST}{_GOES_ON}",
    regex.V1,
)


def addresses(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each URL and DOI starts and ends, and which it is."""
    for found in _ADDRESS.finditer(text):
        before = text[found.start() - 1 : found.start()]
        if not (before.isdigit() or before.islower() or before.isupper()):
            address = found[0].rstrip(".,;:!?'")
            is_doi = address[:3].lower() in ("doi", "10.") or "doi.org/" in address
            yield found.start(), found.start() + len(address), "DOI" if is_doi else "URL"


def join_broken_words(text: str) -> str:
    """Joins words that were split at line ends, and keeps the hyphens that belong to them."""
    usage = _Usage(text)

    def joined(found: regex.Match[str]) -> str:
        before = _END.findall(text[max(found.start() - 60, 0) : found.start()])[0]
        after = _START.match(text, found.end())
        if not (before and after):
            return found[0]
        if found[0][0] == "\u00ad":
            return ""
        return usage.between(before, after[0], text[after.end() : after.end() + 1] == "-")

    return _BREAK.sub(joined, text)


class _Usage:
    """How the text writes its words where no line ends."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> Counter[str]:
        # A broken word becomes one item with a mark in it, so that its halves count for nothing.
        return Counter(_BREAK.sub("\0", self._text).lower().translate(_BETWEEN_WORDS).split())

    @cached_property
    def _language(self) -> str:
        start = max((len(self._text) - _SAMPLE) // 2, 0)
        sample = self._text[start : start + _SAMPLE]
        if sample.count(" the ") > len(sample) / 300:  # far quicker, for most papers
            return "en"
        code, is_sure = likeliest_language([sample])
        if code is None or is_sure:
            return code or "en"
        # A listing or a table says little. With few function words, English is the best guess.
        words = set(self._words)
        own, english = words & listed_words(code), words & listed_words("en")
        return code if len(own) > 2 + len(english) else "en"

    def between(self, before: str, after: str, goes_on: bool) -> str:
        """What belongs between the two halves: nothing, a hyphen, or a hyphen and a space."""
        head, tail = before.rpartition("-")[2].lower(), after.lower()
        solid, hyphenated = self._words[head + tail], self._words[f"{head}-{tail}"]
        if solid or hyphenated:
            return "" if solid > hyphenated else "-"
        is_name = after[0].isupper() and not (before.isupper() and after.isupper())
        if len(head) < 2 or len(tail) < 2 or any(map(str.isnumeric, head + tail)) or is_name:
            return "-"  # T-cell, IL-6, anti-CD3: no typesetter breaks a word there
        is_alone = not goes_on and "-" not in before
        if self._language == "en":
            return self._in_english(head, tail, is_alone)
        return self._in_another_language(head, tail, is_alone)

    def _in_english(self, head: str, tail: str, is_alone: bool) -> str:
        if head == "well" and tail != "ness":
            return "-"  # the dictionary also has "wellknown" and the like
        if english_position(head + tail) is not None:
            return ""
        if tail in ("and", "or", "to") and is_alone:
            return "- "  # pre- and post-treatment
        return "-" if self._is_word(head) and self._is_word(tail) else ""

    def _in_another_language(self, head: str, tail: str, is_alone: bool) -> str:
        code = self._language
        if is_alone and tail in _CONJUNCTIONS.get(code, "").split():
            # Finnish "kir-ja" and Dutch "knie-en" only end as if in one.
            return "" if len(tail) == 2 and self._is_known(head + tail) else "- "
        if head == tail and len(head) > 2:
            return "-"  # Indonesian "anak-anak"
        if code not in _HYPHENATING:
            return ""
        is_ending = tail in _HYPHENATING[code].split()
        if not (is_ending or all(map(self._is_used, (head, tail)))):
            return ""
        return "-" if not self._is_known(head + tail) and self._is_known(head) else ""

    def _is_used(self, half: str) -> bool:
        return half in self._words or half in listed_words(self._language)

    def _is_known(self, word: str) -> bool:
        from simplemma import is_known  # slow to load, so only for the few doubtful words

        dictionary = LANGUAGES[self._language].lemmatizer
        return bool(dictionary and is_known(word, dictionary))

    def _is_word(self, half: str) -> bool:
        return half in self._words or (len(half) >= 4 and english_position(half) is not None)
