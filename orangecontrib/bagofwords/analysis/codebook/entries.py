"""What an entry of a codebook is, and how it and the documents are cut into units.

A unit is a word, or a mark that no phrase crosses. In Chinese and Japanese it is a character: a
dictionary cuts 不好 in one way alone and in another inside 不好用, and the entry would be missed.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow.compute as pc
import regex

from orangecontrib.bagofwords.core.sequences import Sequences
from orangecontrib.bagofwords.core.words import BREAKS, WordRules

#: Each category's name with its entries.
Codebook = tuple[tuple[str, tuple[str, ...]], ...]

MOST_UNITS = 30
#: The inside of a character class, for both `regex` and pyarrow.
BY_CHARACTER = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_SPACE_BETWEEN_CHARACTERS = regex.compile(rf"(?<=[{BY_CHARACTER}]) | (?=[{BY_CHARACTER}])")
#: But not the comma in 1,000.
_SEPARATOR = re.compile(r"[;\t、，；،؛]|,(?<!\d,)|,(?!\d)")
#: Word and Excel turn a hyphen into any of these.
_MINUS = tuple("-‐‑–—−－")
#: Letters stand in for the wildcards while an entry is cut, so that it is cut as the text is.
_STAR, _ONE, _GLUE = "qzstarzq", "qzonezq", "qzgluezq"
_STAND_INS = str.maketrans({"*": _STAR, "＊": _STAR, "?": _ONE})
#: The rules would put a space between the stand-in and a letter of some scripts, or an emoji.
_GLUED = regex.compile(r"(?<=[^\s\p{ASCII}\p{P}])(?=[*＊?])|(?<=[*＊?])(?=[^\s\p{ASCII}\p{P}])")
_GLUE_WITH_SPACE = re.compile(f" ?{_GLUE} ?")
#: Without these, "100%", "<3" and ":D" would match every 100, 3 and d.
_SIGN = regex.compile(r"[\p{Sc}\p{Sm}%^\[\]{}]|^[:(]|[()]$|(?<=\w)#")


def word_rules(language: str | None) -> WordRules:
    """Hyphens part words, so that "battery" is found in "battery-life"."""
    return WordRules(split_hyphens=True, language=language, html=True, marks_breaks=True)


def split_entries(text: str) -> tuple[str, ...]:
    """One on each line, or with commas or semicolons between them."""
    parts = _SEPARATOR.sub("\n", text).splitlines()
    return tuple(dict.fromkeys(filter(None, map(str.strip, parts))))


def is_exclusion(entry: str) -> bool:
    return entry.startswith(_MINUS)


def has_wildcard(unit: str) -> bool:
    return "*" in unit or "?" in unit


def units_of(words: Sequences) -> Sequences:
    spaced = pc.replace_substring_regex(words.items, f"([{BY_CHARACTER}])", r" \1 ")
    return words if spaced.equals(words.items) else words.expand(Sequences.split(spaced))


def written(units: Sequence[str]) -> str:
    text = " ".join(units)
    return text if text.isascii() else _SPACE_BETWEEN_CHARACTERS.sub("", text)


@dataclass(frozen=True)
class Pattern:
    """An entry, spelled as the documents' units are."""

    units: tuple[str, ...]
    #: Why it can never match; it then has no units.
    problem: str = ""


def patterns_of(entries: Sequence[str], rules: WordRules) -> list[Pattern]:
    bodies = [entry[1:].strip() if is_exclusion(entry) else entry for entry in entries]
    texts = [b if b.isascii() else _GLUED.sub(_GLUE, b) for b in bodies]
    cut = units_of(rules.words([text.translate(_STAND_INS) for text in texts])).to_lists()
    return list(map(_pattern, bodies, cut))


def _pattern(body: str, units: list[str]) -> Pattern:
    spelled = _GLUE_WITH_SPACE.sub("", " ".join(units)).replace(_STAR, "*").replace(_ONE, "?")
    if not spelled.strip(f"{BREAKS}* "):
        return Pattern((), "has no word")
    if lost := [sign for sign in _SIGN.findall(body) if sign in BREAKS or sign not in spelled]:
        return Pattern((), f"has the sign {lost[0]}, which is not part of a word")
    units = spelled.split()
    if len(units) > MOST_UNITS:
        return Pattern((), f"has more than {MOST_UNITS} words")
    inner = [place for place, unit in enumerate(units) if unit == "?" or unit not in BREAKS]
    return Pattern(tuple(units[inner[0] : inner[-1] + 1]))
