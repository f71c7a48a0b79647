"""Reading text files, and lists of words as people save them."""

import csv
import re
from pathlib import Path

from bs4 import UnicodeDammit

from orangecontrib.bagofwords.core.errors import BagError

MOST_LIST_MEGABYTES = 20
_USUAL_HEADINGS = ("word", "term", "keyword", "token", "phrase", "vocabulary", "lemma")


def read_lines(path: Path, is_html: bool = False) -> list[str]:
    # A byte order mark decides, then being valid UTF-8, then what markup declares, then cchardet.
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8"], is_html=is_html)
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise BagError("it is not text in any known encoding; save it as UTF-8 text")
    if text.lstrip().startswith("{\\rtf"):
        raise BagError("it is rich text (RTF); save it as plain text")
    return [line.rstrip() for line in text.splitlines()]


def why_unreadable(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "it does not exist"
    return f"it cannot be opened ({error.strerror})"


def heads_words(heading: str) -> bool:
    return heading.strip().lower().removesuffix("s") in _USUAL_HEADINGS


def read_word_list(path: Path) -> tuple[list[str], str | None]:
    """The entries, and the heading such as "Words" if only the column under it was taken."""
    if (megabytes := path.stat().st_size / 1e6) > MOST_LIST_MEGABYTES:
        raise BagError(f"it has {megabytes:,.0f} MB; the limit is {MOST_LIST_MEGABYTES} MB")
    lines = [line for line in read_lines(path) if line.strip(" ,;\t") and line.lstrip()[0] != "#"]
    for number, line in enumerate(lines[:5]):
        separator = max(",;\t", key=line.count)
        cells = [cell.strip('" ') for cell in line.split(separator)]
        column = next((i for i, cell in enumerate(cells) if heads_words(cell)), None)
        # A word among others on the only line is no heading, nor one below other single words.
        if column is not None and lines[number + 1 :]:
            if len(cells) == 1:
                return lines[number + 1 :], cells[0]
            body = (f"{line}\n" for line in lines[number + 1 :])  # a cell may hold a line end
            rows = csv.reader(body, delimiter=separator, skipinitialspace=True)
            return [row[column] for row in rows if len(row) > column], cells[column]
        if not re.search(r"\w[ :=]+[\w,;]", line):  # it is no title either
            break
    # A spelling dictionary has flags after its words: "cat/SM".
    return [re.sub(r"(?<=[a-z])/[A-Z]+$", "", line) for line in lines], None
