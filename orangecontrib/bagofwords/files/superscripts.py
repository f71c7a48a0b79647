"""Parting words from the raised numbers that cite a source or a footnote."""

import regex

from orangecontrib.bagofwords.files.characters import Characters

# The digit comes first in the patterns, as most characters fail there.
_AFTER_WORD = regex.compile(r"[0-9](?<=(\p{L}{2,})(-?[0-9]{0,4}[.,;:)”’]{0,2}).)[0-9]*")
_BEFORE_WORD = regex.compile(r"[0-9](?=\p{L}\p{Ll}{2})")
_CHARGE = ("+", "−", "⁺")
#: In ems: how far above the line a superscript is at least, and at most.
_LOWEST, _HIGHEST = 0.2, 0.8


def detach_superscripts(characters: Characters) -> None:
    """Gives "memory 12" for "memory¹²". Powers, charges and subscripts stay: m2, Ca2+, CO2."""
    text = characters.text
    for found in _AFTER_WORD.finditer(text):
        end = found.end()
        is_power = len(found[1]) == 2 and not found[2] and found[0] in ("2", "3")
        if is_power or text[end : end + 1] in _CHARGE:
            continue
        letter = found.end(1) - 1
        if _is_raised(characters, end - 1, letter):
            digits = (p for p in range(letter + 1, end) if text[p].isdigit())
            # The name may end in digits of its own, as CD4 does.
            first = next(p for p in digits if _is_raised(characters, p, letter))
            characters.replace(first, " " + text[first])
    for found in _BEFORE_WORD.finditer(text):
        if _is_raised(characters, found.start(), found.end()):
            characters.replace(found.start(), characters.corrected(*found.span()) + " ")


def _is_raised(characters: Characters, digit: int, letter: int) -> bool:
    rise = characters.origin(digit)[1] - characters.origin(letter)[1]
    if rise <= 0 or characters.angle(letter):
        return False
    em = characters.em(letter)
    return _LOWEST * em < rise < _HIGHEST * em
