"""Finding a paper's title on its first page."""

import statistics

import regex

from orangecontrib.bagofwords.files.mending import join_broken_words
from orangecontrib.bagofwords.files.pdf import Line
from orangecontrib.bagofwords.files.plausibility import why_garbled

_MOST_LINES, _MOST_CHARACTERS = 4, 250
_LETTER = regex.compile(r"[\p{L}\p{M}]")
_MATHEMATICS = regex.compile(r"[\p{Sm}\p{Co}\p{Block=Mathematical_Alphanumeric_Symbols}^{}\\]")
_SPACED = regex.compile(r"(?<!\S)(?:[\p{Lu}\p{Ll}] ){3}[\p{Lu}\p{Ll}](?!\S)")
_YEAR = r"(?:19|20)\d\d"
#: A line with a date, a version or an address.
_IMPRINT = regex.compile(
    rf"(?i)^\W*(?:\d\d?\w{{0,2}}\.? (?:de )?)?\p{{L}}+\.?,? (?:de |\d\d?\w{{0,2}},? )?{_YEAR}\W*$"
    rf"|{_YEAR}[-/.]\d\d?[-/.]\d|\d[-/.]\d\d?[-/.]{_YEAR}|{_YEAR} ?年 ?\d|^{_YEAR}$"
    r"|\w@\w|^(?:version|v\.?) ?\d|^(?:by|von|par) (?-i:\p{Lu})"
)
#: What is largest on a first page that has no title.
_HEADING = regex.compile(
    r"(?i)[\d. ]*(?:(?:table of )?contents|abstract|introduction|[íi]ndice|inhalt(?:sverzeichnis)?"
    r"|table des matières|sommaire|obsah|содержание)"
)
_NAME = r"\p{Lu}[\p{Ll}'’-]+(?: \p{Lu}\.)* \p{Lu}[\p{L}'’-]+(?: ?[\d*∗†‡]+)?"
_NAMES = regex.compile(rf"{_NAME}(?:(?:,|,? and|,? &)? {_NAME})*")
#: An initial, or the mark of an affiliation.
_SURELY_A_NAME = regex.compile(r" \p{Lu}\. |\p{Ll}(?:\d| ?[†‡]| \d,)")


def title_of(stated: str, lines: list[Line]) -> str:
    """The stated title if the first page has it too; else that page's largest lines; else ""."""
    first = [line for line in lines if line.page == 1 and not line.angle]
    letters = _letters(stated)
    is_shown = len(letters) > 6 and letters in _letters("".join(line.text for line in first))
    if is_shown and _is_wording(title := " ".join(stated.split())):
        return title
    title = " ".join(join_broken_words("\n".join(_largest_lines(first, lines))).split())
    is_title = _is_wording(title) and not (_HEADING.fullmatch(title) or why_garbled(title))
    return title if is_title else ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _is_formula(text: str) -> bool:
    n_letters = len(_LETTER.findall(text))
    n_signs = len(_MATHEMATICS.findall(text.replace("++", "")))
    return n_letters < 0.5 * len(text.replace(" ", "")) or n_signs > n_letters / 12


def _is_wording(title: str) -> bool:
    return 0 < len(title) <= _MOST_CHARACTERS and not (_is_formula(title) or _SPACED.search(title))


def _largest_lines(page: list[Line], paper: list[Line]) -> list[str]:
    wordy = [
        position
        for position, line in enumerate(page)
        if len(_letters(line.text)) > 3 and not _is_formula(line.text)
    ]
    if not wordy:
        return []
    start = max(wordy, key=lambda position: round(page[position].size))
    size = page[start].size
    # A title page may have no body text to compare with.
    samples = [page[position] for position in wordy], paper[:200]
    if size < 1.1 * min(statistics.median(line.size for line in some) for some in samples):
        return []

    def goes_on(upper: Line, lower: Line) -> bool:
        # A line's size is that of its first letter, which differs a little between fonts.
        is_alike = all(abs(line.size - size) < 0.15 * size for line in (upper, lower))
        return is_alike and -size < lower.y - upper.y < 2.2 * size

    end = start + 1
    while start and goes_on(page[start - 1], page[start]):
        start -= 1
    while end < len(page) and goes_on(page[end - 1], page[end]):
        end += 1
    return _before_the_byline(page[start:end])


def _before_the_byline(lines: list[Line]) -> list[str]:
    texts = [line.text for line in lines]
    for position, text in enumerate(texts[1:], 1):
        # Capitals alone prove nothing: "Markov Chains" could be a name.
        is_author = _NAMES.fullmatch(text) and (
            lines[position].size < 0.95 * lines[0].size
            or _SURELY_A_NAME.search(text)
            or any(map(_IMPRINT.search, texts[position + 1 : position + 2]))
            or _ends_a_sentence_case_title(texts[position - 1])
        )
        if is_author or _IMPRINT.search(text):
            del texts[position:]
            break
    return texts if len(texts) <= _MOST_LINES else []


def _ends_a_sentence_case_title(line: str) -> bool:
    """Function words are short, and a title that stops at one goes on."""
    words = line.split() or [""]
    is_complete = len(words[-1]) > 4 and words[-1][-1].isalpha()
    return is_complete and any(word.islower() and len(word) > 5 for word in words)
