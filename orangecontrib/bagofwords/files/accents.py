"""Putting accents on their letters, where TeX has drawn the two separately."""

import re
import unicodedata

from orangecontrib.bagofwords.files.characters import Characters

_COMBINING = {
    **dict(zip("`´ˆ^˜~¯ˉ", "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304", strict=True)),
    **dict(zip("˘˙¨˚˝ˇ¸˛", "\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)),
    # Fonts without a Unicode table give the codes of TeX's OT1.
    **dict(zip("\x12\x13\x14\x15", "\u0300\u0301\u030c\u0306", strict=True)),
    **dict(zip("\x16\x17\x18\x7f", "\u0304\u030a\u0327\u0308", strict=True)),
}
_DOTTED = {"ı": "i", "ȷ": "j", "\x10": "i"}
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}]")
_BLANK = " \r\n"
#: In ems: a narrower gap is not a space.
_SPACE = 0.15


def attach_accents(characters: Characters) -> None:
    """Only the place tells an accent from a quote or an operator: it is over or under a letter."""
    attached = []
    for found in _ACCENT.finditer(characters.text):
        position = _letter_with(characters, found.start())
        if position is not None:
            letter = characters.corrected(position, position + 1)
            whole = unicodedata.normalize("NFC", _DOTTED.get(letter, letter) + _COMBINING[found[0]])
            if len(whole) == 1:
                characters.replace(position, whole)
                characters.replace(found.start(), "")
                attached.append(found.start())
    for accent in attached:
        _close_gap(characters, accent)


def _letter_with(characters: Characters, accent: int) -> int | None:
    if characters.angle(accent):
        return accent + 1 if _is_turned_pair(characters, accent) else None
    text = characters.text
    for position in (accent + 1, accent - 1):
        if 0 <= position < len(text) and _carries(characters, position, accent):
            return position
    # Searching the page is slow, and listings are full of these.
    if text[accent] in "^~" or (text[accent] == "`" and text[accent - 1] not in _BLANK):
        return None
    # The raised accent of a capital is drawn by itself, and PDFium can put it words later.
    reach = 0.1 * characters.em(accent)
    below = characters.at(
        characters.ink(accent).middle, characters.origin(accent)[1] + reach, reach
    )
    return below if below is not None and _carries(characters, below, accent) else None


def _carries(characters: Characters, position: int, accent: int) -> bool:
    letter = characters.text[position]
    if letter in _COMBINING or not (letter.isalpha() or letter in _DOTTED):
        return False
    own, other = characters.box(accent), characters.box(position)
    shared = min(own.right, other.right) - max(own.left, other.left)
    if shared <= 0.6 * min(own.right - own.left, other.right - other.left):
        return False
    x, y = characters.origin(position)
    is_level = abs(y - characters.origin(accent)[1]) < 0.5 * characters.em(accent)
    return is_level and x < characters.ink(accent).middle < other.right


def _is_turned_pair(characters: Characters, accent: int) -> bool:
    """In a line that is not level, whether the next character starts where the accent does."""
    if accent + 1 == len(characters.text):
        return False
    (x, y), (next_x, next_y) = characters.origin(accent), characters.origin(accent + 1)
    return abs(x - next_x) + abs(y - next_y) < 0.2 * characters.em(accent)


def _close_gap(characters: Characters, accent: int) -> None:
    """Takes away the spaces that PDFium saw in the jumps to the accent and back."""
    text, before, after = characters.text, accent - 1, accent + 1
    while before >= 0 and text[before] in _BLANK:
        before -= 1
    while after < len(text) and text[after] in _BLANK:
        after += 1
    if before < 0 or after == len(text) or after - before == 2:
        return
    (x, y), em = characters.origin(after), characters.em(after)
    is_level = abs(y - characters.origin(before)[1]) < 0.5 * em
    if is_level and -em < x - characters.box(before).right < _SPACE * em:
        for position in range(before + 1, after):
            characters.replace(position, "")
