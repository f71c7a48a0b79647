"""Finding out which ligatures the control codes of a PDF's fonts stand for.

A font without a Unicode table gives its own codes, and fonts disagree: 27 is "ff" in one and "fi"
in the next. So each code of each font is judged by the words in which the document uses it.
"""

import re
from collections import Counter, defaultdict

import regex

from orangecontrib.bagofwords.files.characters import Characters
from orangecontrib.bagofwords.files.english import english_position
from orangecontrib.bagofwords.files.ligatures import SIGNS, TEX_CODES

#: Shows that a letter is missing, where a guess would make a wrong word.
UNKNOWN = "\ufffd"

_CONTROL = re.compile("[\0-\x08\x0b-\x1f](?!(?<=\r)\n)")
# Until all pages are read, a lone surrogate stands for each code: no decoded text has one.
_MARKS = range(0xD800, 0xE000)
_MARK = re.compile("[\ud800-\udfff]")
_WORD = regex.compile("[\\p{L}\ud800-\udfff]+")
_VOWEL = "[aeiouyà-æè-ïò-öø-ýąęěůőű]"
#: What no language in the Latin alphabet writes, but for names and compounds.
_UNSPEAKABLE = re.compile(f"^ff|fl(?!{_VOWEL}|$)|fii")

#: The letters before and after a code, in one word.
Use = tuple[str, str]


class FontCodes:
    def __init__(self) -> None:
        self._marks: dict[tuple[bytes, str], str] = {}

    def mark(self, characters: Characters) -> None:
        """Marks the codes that touch a letter of their own font. Others are symbols."""
        text = characters.text
        for found in _CONTROL.finditer(text):
            position = found.start()
            if characters.corrected(position, position + 1) != found[0]:
                continue  # it was an accent
            beside = [p for p in (position - 1, position + 1) if text[p : p + 1].isalpha()]
            key = (characters.font(position) if beside else b"", found[0])
            if any(characters.font(p) == key[0] for p in beside) and len(self._marks) < len(_MARKS):
                mark = self._marks.setdefault(key, chr(_MARKS[len(self._marks)]))
                characters.replace(position, mark)

    def resolved(self, lines: list[str]) -> list[str]:
        """The lines with a ligature, the code itself or UNKNOWN for each mark."""
        if not self._marks:
            return lines
        tokens = set("\n".join(lines).replace("-\n", "").lower().split())
        words = set(_WORD.findall(" ".join(tokens)))
        uses: dict[str, set[Use]] = defaultdict(set)
        for word in filter(_MARK.search, words):
            parts = _MARK.split(word)
            for mark, before, after in zip(_MARK.findall(word), parts, parts[1:], strict=False):
                uses[mark].add((before, after))

        fonts: dict[bytes, dict[str, set[Use]]] = defaultdict(dict)
        for (font, code), mark in self._marks.items():
            fonts[font][code] = uses[mark]
        meanings = {font: _meanings(codes, words) for font, codes in fonts.items()}
        table = {mark: meanings[font][code] for (font, code), mark in self._marks.items()}
        return [
            line if line.isascii() else _MARK.sub(lambda found: table[found[0]], line)
            for line in lines
        ]


def _meanings(codes: dict[str, set[Use]], words: set[str]) -> dict[str, str]:
    """For one font. TeX's table fills in for the words, unless they show that it is another's."""
    proven = {code: _proven(uses, words, TEX_CODES.get(code)) for code, uses in codes.items()}
    possible = {code: _possible(uses) for code, uses in codes.items()}
    is_tex = all(
        TEX_CODES[code] in ([proven[code]] if proven[code] else possible[code])
        for code, uses in codes.items()
        if code in TEX_CODES and any(len(before + after) > 2 for before, after in uses)
    )
    meanings = {}
    for code, uses in codes.items():
        if spelling := proven[code]:
            meanings[code] = SIGNS[spelling]
        elif code not in TEX_CODES or not any(after or len(before) > 1 for before, after in uses):
            meanings[code] = code  # a quote, a dash or a bullet
        elif is_tex and TEX_CODES[code] in possible[code]:
            meanings[code] = SIGNS[TEX_CODES[code]]
        else:
            meanings[code] = SIGNS[possible[code][0]] if len(possible[code]) == 1 else UNKNOWN
    return meanings


def _proven(uses: set[Use], words: set[str], usual: str | None) -> str | None:
    """The ligature that makes known words of most uses, if there is one."""
    votes = Counter(
        spelling
        for before, after in uses
        # An opening quote before "our" is not the start of "flour".
        if usual or not {before, after} - {""} <= words
        for spelling in SIGNS
        if (word := before + spelling + after) in words or english_position(word) is not None
    )
    best = max(votes.values(), default=0)
    winners = [spelling for spelling, n in votes.items() if n == best]
    if best < 0.4 * len(uses):
        return None
    return usual if usual in winners else winners[0] if len(winners) == 1 else None


def _possible(uses: set[Use]) -> list[str]:
    """The ligatures that can be spoken in nearly all uses. This needs no dictionary."""
    return [
        spelling
        for spelling in SIGNS
        if sum(bool(_UNSPEAKABLE.search(b[-1:] + spelling + a[:1])) for b, a in uses)
        <= 0.25 * len(uses)
    ]
