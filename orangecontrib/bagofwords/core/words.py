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
from icu4py.breakers import WordBreaker

from orangecontrib.bagofwords.core.errors import check_choice
from orangecontrib.bagofwords.core.languages import LANGUAGES, Language
from orangecontrib.bagofwords.core.markup import without_html
from orangecontrib.bagofwords.core.sequences import Sequences, strings, to_numpy

_SPACE = ord(" ")
_INNER_PUNCTUATION = "'-.,"
#: The punctuation that no phrase crosses.
BREAKS = '.,;:!?()[]"|“”„«»—、。،؛؟।'
_SHORT_LINE = 35
#: Latin, Greek, Cyrillic, Armenian, Hebrew and Arabic, whose letters never merge with each other.
_ALPHABETS = range(0x700)
#: For no more than these, compiling a shortcut takes longer than going without it.
_FEW_CHUNKS = 300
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
#: Windows' ’ and œ are these control codes in a file that was read as Latin-1, as File often does.
_MISREAD = re.compile("[\x80-\x9f]")
_ACCENTS = regex.compile(r"[\u0300-\u036f]+")
UNSPACED_RUN = regex.compile(
    r"([\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Line_Break=Complex_Context}]+)"
)
_OPEN_ABBREVIATION = regex.compile(r"(?<!\S)(?:\p{L}\.)+\p{L}(?!\S)")
_UNSPACED = regex.compile(r"\p{Line_Break=Complex_Context}+")  # Thai, Lao, Khmer, Myanmar
_URL_START = r"(?i)(?:(?:https?|ftp)://|(?<![a-z0-9])www\.)[a-z0-9]"
_EMAIL = r"(?<![\p{Latin}0-9._%+-])[\p{Latin}0-9._%+-]++@[\p{Latin}0-9-]++(?:\.[\p{Latin}0-9-]++)+"
#: Up to the next space. Bags that were saved without a language must keep their terms.
_ADDRESS = regex.compile(rf"{_URL_START}[!-~]*|{_EMAIL}")
#: Only up to a mark that has nothing but a word after it: "a.org/b,which", but not "?c=1,2".
_EXACT_ADDRESS = regex.compile(
    rf"""{_URL_START}(?:(?!(?:[,;!)\]>"]|[:?(](?<=\.[a-z]+.))\p{{L}}[\p{{L}}'-]*+"""
    rf"(?![\w/=%&#]|\.\w|[\w,;]{{,80}}[/=&]))[!-~])*+|{_EMAIL}"
)


@cache
def _token_pattern(rules: "WordRules", only_ascii: bool) -> Any:
    """A word, a line end or, if the rules ask for it, a break."""
    letter = "[A-Za-z]" if only_ascii else r"[\p{Lu}\p{Ll}]"
    # With a language, spaces have been put between the words of all scripts.
    start = r"[\p{L}\p{N}]" if rules.language else _LETTER
    run = "[A-Za-z0-9]+" if only_ascii else rf"{start}[{start}\p{{M}}]*"
    joiner = rules._joiner + r"|(?<=\d)[.,](?=\d)"
    kinds = [r"\n"]
    if rules.hashtags:
        kinds.append(rf"(?<![\w#@])[#@]_*{run}(?:_+{run})*_*")
    if rules.language:  # U.S., C++, C#, R&D
        kinds.append(rf"(?:{letter}\.)+{letter}(?![^\W_]|['-][^\W_])\.?")
        kinds.append(r"[A-Za-z]\+\+(?![+A-Za-z])|[CFJcfj]#(?![^\W_]|#)")
        kinds.append(r"[A-Za-z]{1,2}&[A-Za-z]{1,2}(?![^\W_])")
    kinds.append(rf"{run}(?:(?:{joiner}){run})*")
    if rules.marks_breaks:
        kinds.append(f"[{re.escape(BREAKS)}]")
    if only_ascii:
        return re.compile("|".join(kinds))  # three times as fast, but knows no scripts
    emoji = rf"{_EMOJI}\p{{Emoji_Modifier}}?"
    kinds += [
        _IDEOGRAPH,
        f"{_KATAKANA}+",
        r"\p{Regional_Indicator}{2}",
        rf"{emoji}(?:\u200d{emoji})*",
    ]
    return regex.compile("|".join(kinds), regex.V1)


@cache
def _plain_pattern(rules: "WordRules") -> str:
    """For pyarrow: the common kinds of word that the rules leave as they are."""
    letters = list(filter(str.isalnum, map(chr, _ALPHABETS)))
    spelled = rules.apply("\n".join(letters)).split("\n")
    kept = [letter for letter, word in zip(letters, spelled, strict=True) if letter == word.strip()]
    word = f"[{''.join(kept)}]+"
    language = LANGUAGES.get(rules.language or "")
    if not (language and (language.elisions or language.dropped)):
        word += f"(?:{rules._joiner}{word})*"
    return f"^(?:{word}|[0-9]+(?:[.,][0-9]+)+)$"


@cache
def _byte_table(rules: "WordRules") -> bytes:
    """Makes spaces of the ASCII characters that no rule looks across, and lowers the case."""
    kept = string.ascii_letters + string.digits + rules._outer_punctuation
    kept += string.punctuation if rules.drop_urls else _INNER_PUNCTUATION
    if rules.language:
        kept += "&"
    table = bytes(byte if byte > 127 or chr(byte) in kept else _SPACE for byte in range(256))
    return table.lower() if rules.lowercase and not rules._lowers_i_without_dot else table


def _joined(texts: Sequence[str]) -> tuple[bytes, np.ndarray]:
    """As UTF-8, with a zero before and after each text; and where these zeros are."""
    # A lone surrogate, as in a tweet cut in the middle of an emoji, becomes a question mark.
    utf8 = "\0".join(["", *texts, ""]).encode("utf-8", "replace")
    borders = np.flatnonzero(np.frombuffer(utf8, np.uint8) == 0)
    if len(borders) > len(texts) + 1:
        return _joined([text.replace("\0", " ") for text in texts])
    return utf8, borders


def _chunk_starts(utf8: bytes) -> np.ndarray:
    """And the last one's end. A chunk takes the spaces after it along, which saves copying it."""
    is_start = np.frombuffer(utf8, np.uint8) != _SPACE
    is_start[1:] = is_start[1:] > is_start[:-1]
    is_start[-1] = True
    return np.flatnonzero(is_start)


def _with_breaks(text: str) -> str:
    """With a full stop for a spaced dash or bullet, and after a line that was not just wrapped."""
    for dash in (" - ", " – ", "•", "\n- ", "\n* "):
        text = text.replace(dash, " . ")
    if "\n" not in text and "\r" not in text:
        return text
    return " ".join(line if len(line) > _SHORT_LINE else f"{line} ." for line in text.splitlines())


def _cut_by_dictionary(text: str) -> str:
    """With spaces between the words of the scripts that have none. ICU is called once."""
    pieces = UNSPACED_RUN.split(text)
    if len(pieces) > 1:
        cut = " ".join(WordBreaker("\n".join(pieces[1::2]), "en"))
        pieces[1::2] = [f" {words} " for words in cut.split("\n")]
    return "".join(pieces)


def _separate_affixes(words: str, language: Language) -> str:
    if "." in words:  # "U.S" is "U.S."
        words = _OPEN_ABBREVIATION.sub(r"\g<0>.", words)
    if language.elisions:
        elided = "|".join(language.elisions.split())
        words = regex.sub(rf"(?i)(?:(?<!\S)|\G)(?:{elided})'(?=\S)", r"\g<0> ", words)
    return regex.sub(language.dropped, "", words) if language.dropped else words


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
    #: None for the rules that suit any script.
    language: str | None = None
    html: bool = False
    hashtags: bool = False
    #: Whether each of BREAKS is a word too. It is set only while phrases are found or joined.
    marks_breaks: bool = False

    def __post_init__(self) -> None:
        check_choice("language", self.language, (None, *LANGUAGES))

    def words(self, texts: Sequence[str]) -> Sequences:
        """The words of each text."""
        if self.html:
            texts = list(map(without_html, texts))
        if self.marks_breaks:
            texts = list(map(_with_breaks, texts))
        chunks = self._chunks(texts)
        return chunks.expand(self._spell_out(chunks.items))

    def apply(self, text: str) -> str:
        """The words of each line with spaces between them. But for HTML, this is the definition."""
        if self.drop_urls:
            text = (_EXACT_ADDRESS if self.language else _ADDRESS).sub(" ", text)
        text = self.normalise(text)
        if not text.isascii():
            text = _cut_by_dictionary(text) if self.language else _UNSPACED.sub(_letter_pairs, text)
        words = " ".join(_token_pattern(self, text.isascii()).findall(text))
        return _separate_affixes(words, LANGUAGES[self.language]) if self.language else words

    def normalise(self, text: str) -> str:
        """With each letter in the one form that terms have."""
        if self._lowers_i_without_dot:
            text = text.replace("I\u0307", "i").replace("I", "ı")
        if text.isascii():
            return text.lower() if self.lowercase else text
        if self.language:
            text = _MISREAD.sub(
                lambda code: code[0].encode("latin-1").decode("cp1252", "ignore"), text
            )
        for pattern, replacement in _RESPELLINGS:
            text = pattern.sub(replacement, text)
        text = unicodedata.normalize("NFKC", text)
        if self.language:
            for written, meant in zip(*LANGUAGES[self.language].letters, strict=True):
                text = text.replace(written, meant)
        if self.lowercase:
            text = text.lower().replace("i\u0307", "i")  # İ lowers to i and a spare dot
        if self.strip_accents:
            text = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
        return unicodedata.normalize("NFC", text)

    @property
    def _lowers_i_without_dot(self) -> bool:
        return bool(self.lowercase and self.language and LANGUAGES[self.language].has_dotless_i)

    @property
    def _joiner(self) -> str:
        """A pattern for the marks that make one word of two runs of letters."""
        return "'" if self.split_hyphens else "['-]"

    @property
    def _outer_punctuation(self) -> str:
        """The ASCII marks that can count at a word's start or end."""
        marks = "+#" if self.language else ""
        if self.hashtags:
            marks += "#@_"
        return marks + "".join(filter(str.isascii, BREAKS)) if self.marks_breaks else marks

    def _chunks(self, texts: Sequence[str]) -> Sequences:
        """The texts, cut at the ASCII characters that no rule looks across."""
        utf8, borders = _joined(texts)
        utf8 = utf8.translate(_byte_table(self))
        starts = _chunk_starts(utf8)
        return Sequences.cut(utf8, starts, np.searchsorted(starts, borders))

    def _spell_out(self, chunks: pa.Array) -> Sequences:
        """The words that `apply` makes of each chunk."""
        # Most chunks are one word, perhaps with punctuation around it: they need no pattern.
        idle = set(string.punctuation + " ") - set(self._outer_punctuation)
        trimmed = pc.ascii_trim(chunks, "".join(idle))
        needs_rules = ~self._is_plain(trimmed)
        spelled = others = chunks.filter(needs_rules)
        # The ASCII chunks go apart from the rest, to be spared the Unicode steps.
        is_ascii = pc.string_is_ascii(others)
        for group in (is_ascii, pc.invert(is_ascii)):
            if group.true_count:
                lines = self.apply("\n".join(others.filter(group).to_pylist())).split("\n")
                spelled = pc.replace_with_mask(spelled, group, strings(lines))
        return Sequences.one_each(trimmed, but=needs_rules, instead=Sequences.split(spelled))

    def _is_plain(self, chunks: pa.Array) -> np.ndarray:
        """Whether each is one word that no rule changes. False is always safe."""
        is_plain = to_numpy(pc.ascii_is_alnum(chunks))
        if self._lowers_i_without_dot:
            is_plain &= to_numpy(pc.ascii_is_lower(chunks))
        rest = chunks.filter(~is_plain)
        if len(rest) > _FEW_CHUNKS:
            is_plain[~is_plain] = to_numpy(pc.match_substring_regex(rest, _plain_pattern(self)))
        return is_plain
