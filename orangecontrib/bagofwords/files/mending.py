"""Undoing what typesetting did to the words of a text."""

import re
import string
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import regex

from orangecontrib.bagofwords.files.english import english_position

# Patterns that run over a whole text are `regex`'s, which lets other threads go on meanwhile.
_BREAK = regex.compile("[-\u2010\u00ad](?<=\\w.)\n+(?=\\w)")
_START = re.compile(r"[^\W_]+")
_BETWEEN_WORDS = str.maketrans(dict.fromkeys(string.punctuation.replace("-", "") + "“”‘’–—", " "))

_REST = r"[^\s<>“”\"]*"
# An address goes on in the next line if it stops at a separator and what follows is not prose.
_GOES_ON = rf"(?:(?<=[/.:=_?&#~-])\n(?=\S*(?:\w[/=_#]|\w\.\w)|(?:html?|pdf|org|com)\b){_REST})*"
_ADDRESS = regex.compile(
    rf"(?:https?:(?=\n?//)|ftp://|www\.|(?:doi|DOI):?\s{{0,2}}(?=10\.)"
    rf"|10\.\d{{4,9}}/(?=\S*[A-Za-z.-])){_REST}{_GOES_ON}"
)


def addresses(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each URL and DOI starts and ends, and which it is."""
    for found in _ADDRESS.finditer(text):
        if not text[found.start() - 1 : found.start()].isalnum():
            address = found[0].rstrip(".,;:)]")
            is_doi = address[:3].lower() in ("doi", "10.") or "doi.org/" in address
            yield found.start(), found.start() + len(address), "DOI" if is_doi else "URL"


def join_broken_words(text: str) -> str:
    """Joins words that were split at line ends, and keeps the hyphens that belong to them."""
    usage = _Usage(text)

    def joined(found: regex.Match[str]) -> str:
        before = re.split(r"[^\w-]", text[max(found.start() - 60, 0) : found.start()])[-1]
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

    def between(self, before: str, after: str, goes_on: bool) -> str:
        """What belongs between the two halves: nothing, a hyphen, or a hyphen and a space."""
        head, tail = before.rpartition("-")[2].lower(), after.lower()
        solid, hyphenated = self._words[head + tail], self._words[f"{head}-{tail}"]
        if solid or hyphenated:
            return "" if solid > hyphenated else "-"
        is_name = after[0].isupper() and not (before.isupper() and after.isupper())
        if len(head) < 2 or len(tail) < 2 or not (head + tail).isalpha() or is_name:
            return "-"  # T-cell, IL-6, anti-CD3: no typesetter breaks a word there
        if head == "well" and tail != "ness":
            return "-"  # the dictionary also has "wellknown" and the like
        if english_position(head + tail) is not None:
            return ""
        if tail in ("and", "or", "to") and not goes_on and "-" not in before:
            return "- "  # pre- and post-treatment
        return "-" if self._is_word(head) and self._is_word(tail) else ""

    def _is_word(self, half: str) -> bool:
        return half in self._words or (len(half) >= 4 and english_position(half) is not None)
