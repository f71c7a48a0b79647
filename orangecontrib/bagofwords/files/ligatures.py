"""Spelling out the ligatures of a text."""

import regex

#: Unicode's character for each ligature.
SIGNS = {"ff": "\ufb00", "fi": "\ufb01", "fl": "\ufb02", "ffi": "\ufb03", "ffl": "\ufb04"}
#: TeX fonts without a Unicode table give their own codes: those of T1, and of OT1.
TEX_CODES = {
    **dict(zip("\x1b\x1c\x1d\x1e\x1f", SIGNS, strict=True)),
    **dict(zip("\x0b\x0c\r\x0e\x0f", SIGNS, strict=True)),
}
_LIGATURES = {sign: letters for letters, sign in SIGNS.items()}
_LIGATURES |= {"\ufb05": "st", "\ufb06": "st", **TEX_CODES}
# Patterns that run over a whole text are `regex`'s, which lets other threads go on meanwhile.
_UNUSUAL = regex.compile("[\0-\x08\x0b-\x1f\ufb00-\ufb06]")


def restore_ligatures(text: str, *, guess: bool = True) -> str:
    """A control character is a ligature if it stands in a word; else a dash, quote or symbol.

    The lines of a PDF need no guess: `read_pdf` has found their ligatures font by font.
    """

    def restored(found: regex.Match[str]) -> str:
        before = text[max(found.start() - 2, 0) : found.start()]
        after = text[found.end() : found.end() + 1]
        # One letter before it may be a variable in a formula, but not in "off" or "effi-".
        is_short = before[-1:].isalpha() and (after == "-" or before.strip() + found[0] == "o\x1b")
        is_in_word = after.islower() or (before.isalpha() and len(before) == 2) or is_short
        return _LIGATURES.get(found[0], " ") if (guess and is_in_word) or found[0] > " " else " "

    return _UNUSUAL.sub(restored, text)
