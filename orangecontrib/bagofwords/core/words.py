"""What a word is: the rules that cut raw text of any script into words."""

import re
import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from orangecontrib.bagofwords.core.sequences import Sequences, offsets_of, strings

_SPACE = ord(" ")
_INNER_PUNCTUATION = "'-.,"
_EMOJI = r"[\p{Emoji}--[\x00-\xff]]"  # Unicode also counts digits, #, *, © and ® as emoji
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}]"
_KATAKANA = r"[\p{Katakana}\u30fc]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_IDEOGRAPH}--{_KATAKANA}]"

# Applied before NFKC, which would turn ™ into letters and the acute accent into a space.
_RESPELLINGS = (
    (regex.compile(r"[\u2018\u2019\u02bc\u00b4]"), "'"),
    (regex.compile(r"[\u2010\u2011]"), "-"),
    (regex.compile(r"[\u200b\u2120\u2122]"), " "),
    # Invisible characters, but for the joiner inside an emoji; Arabic and Hebrew vowel marks.
    (
        regex.compile(
            rf"[\p{{DI}}\u0640\u064b-\u0652\u0670[\u0591-\u05c7&&\p{{M}}]](?<!\u200d(?={_EMOJI}))",
            regex.V1,
        ),
        "",
    ),
)
_ACCENTS = regex.compile(r"[\u0300-\u036f]+")
_UNSPACED = regex.compile(r"\p{Line_Break=Complex_Context}+")  # Thai, Lao, Khmer, Myanmar
_ADDRESS = regex.compile(
    r"(?i)(?:(?:https?|ftp)://|(?<![a-z0-9])www\.)[a-z0-9][!-~]*"
    r"|(?<![\p{Latin}0-9._%+-])[\p{Latin}0-9._%+-]++@[\p{Latin}0-9-]++(?:\.[\p{Latin}0-9-]++)+"
)


@cache
def _word_or_line_end(split_hyphens: bool, only_ascii: bool) -> Any:
    run = "[A-Za-z0-9]+" if only_ascii else rf"{_LETTER}[{_LETTER}\p{{M}}]*"
    joiner = ("'" if split_hyphens else "['-]") + r"|(?<=\d)[.,](?=\d)"
    pattern = rf"\n|{run}(?:(?:{joiner}){run})*"
    if only_ascii:
        return re.compile(pattern)  # three times as fast, but knows no scripts
    emoji = rf"{_EMOJI}\p{{Emoji_Modifier}}?"
    return regex.compile(
        rf"{pattern}|{_IDEOGRAPH}|{_KATAKANA}+"
        rf"|\p{{Regional_Indicator}}{{2}}|{emoji}(?:\u200d{emoji})*",
        regex.V1,
    )


def _letter_pairs(run: regex.Match[str]) -> str:
    """These scripts mark no word ends, and one letter says too little: take each two."""
    letters = regex.findall(r"\X", run[0])
    return f" {' '.join(map(''.join, pairwise(letters))) or run[0]} "


@dataclass(frozen=True)
class WordRules:
    lowercase: bool = True
    split_hyphens: bool = False
    strip_accents: bool = False
    drop_urls: bool = False

    def words(self, texts: Sequence[str]) -> Sequences:
        """The words of each text."""
        chunks = self._chunks(texts)
        return chunks.expand(Sequences.split(self._spell_out(chunks.items)))

    def apply(self, text: str) -> str:
        """The words of each line with spaces between them. This is the whole definition."""
        if self.drop_urls:
            text = _ADDRESS.sub(" ", text)
        text = self._normalise(text)
        return " ".join(_word_or_line_end(self.split_hyphens, text.isascii()).findall(text))

    def _normalise(self, text: str) -> str:
        if text.isascii():
            return text.lower() if self.lowercase else text
        for pattern, replacement in _RESPELLINGS:
            text = pattern.sub(replacement, text)
        text = unicodedata.normalize("NFKC", text)
        if self.lowercase:
            text = text.lower().replace("i\u0307", "i")  # İ lowers to i and a spare dot
        if self.strip_accents:
            text = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
        return _UNSPACED.sub(_letter_pairs, unicodedata.normalize("NFC", text))

    def _chunks(self, texts: Sequence[str]) -> Sequences:
        """The texts, cut at the ASCII characters that no rule looks across."""
        kept = string.ascii_letters + string.digits
        kept += string.punctuation if self.drop_urls else _INNER_PUNCTUATION
        table = bytes(byte if byte > 127 or chr(byte) in kept else _SPACE for byte in range(256))
        # A lone surrogate, as in a tweet cut in the middle of an emoji, becomes a question mark.
        encoded = [text.encode("utf-8", "replace") for text in texts]
        joined = b" ".join([b"", *encoded]).translate(table.lower() if self.lowercase else table)
        # Each chunk takes the spaces after it along, which saves copying it out.
        solid = np.frombuffer(joined, np.uint8) != _SPACE
        starts = np.flatnonzero(np.concatenate(([False], solid[1:] > solid[:-1], [True])))
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1
        return Sequences.cut(joined, starts, np.searchsorted(starts, offsets_of(sizes)))

    def _spell_out(self, chunks: pa.Array) -> pa.Array:
        """What `apply` makes of each chunk."""
        # Most chunks are one ASCII word, perhaps with punctuation around it: they need no pattern.
        spelled = pc.ascii_trim(chunks, string.punctuation + " ")
        is_ascii = pc.string_is_ascii(chunks)
        # The other ASCII chunks go apart from the rest, to be spared the Unicode steps.
        for group in (pc.and_not(is_ascii, pc.ascii_is_alnum(spelled)), pc.invert(is_ascii)):
            if group.true_count:
                lines = self.apply("\n".join(chunks.filter(group).to_pylist())).split("\n")
                spelled = pc.replace_with_mask(spelled, group, strings(lines))
        return spelled
