"""Reading a folder of papers as clean text."""

import os
import re
import statistics
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.files.ligatures import restore_ligatures
from orangecontrib.bagofwords.files.margins import margin_lines
from orangecontrib.bagofwords.files.mending import addresses, join_broken_words
from orangecontrib.bagofwords.files.pdf import Line, Page, read_pdf
from orangecontrib.bagofwords.files.text_files import read_lines, why_unreadable

MOST_FILES = 20_000
MOST_MEGABYTES = {".pdf": 500, ".txt": 100}

_REFERENCES = re.compile(
    r"(?i)[\dIVX.\s]*(references?( and notes| list)?|bibliograph(y|ie)|literatur[ae]?( cited)?"
    r"|works cited|références|referencias)\W*"
)
_AFTER_REFERENCES = re.compile(
    r"(?i)(appendi|supplementa|acknowledg|affiliation|(online )?methods$|figure legends).{0,60}"
)
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")
#: What fonts without a table of their letters give: dingbats, and codes for private use.
_NO_LETTER = re.compile("[\u2700-\u27bf\ue000-\uf8ff\ufffd]")
#: A reference list is over once this many lines in a row have no year.
_LINES_WITHOUT_YEAR = 7


class Removed(NamedTuple):
    page: int
    reason: str
    text: str


@dataclass(frozen=True)
class Paper:
    path: Path
    title: str
    text: str
    #: None for a text file.
    pages: int | None
    #: The folder that holds the file, directly in the one that was read; None if there is none.
    subfolder: str | None
    removed: tuple[Removed, ...]


@dataclass(frozen=True)
class Cleaning:
    mend_words: bool = True
    drop_margins: bool = True
    drop_urls: bool = True
    drop_references: bool = False


def _warn(path: Path, cause: str) -> None:
    warnings.warn(f"{path} was skipped: {cause}", stacklevel=3)


def read_papers(
    folder: str | os.PathLike[str],
    on_problem: Callable[[Path, str], None] = _warn,
    progress: Progress = no_progress,
    **cleaning: bool,
) -> Iterator[Paper]:
    """The PDF and .txt files in a folder and its subfolders, in alphabetical order.

    A file that cannot be read goes to `on_problem` with the cause. The other keywords are
    mend_words, drop_margins and drop_urls, which are on, and drop_references, which is off.
    """
    folder, options = Path(folder), Cleaning(**cleaning)
    paths = _paper_files(folder, on_problem)
    for done, path in enumerate(paths):
        try:
            its_progress = part_of(progress, done / len(paths), (done + 1) / len(paths))
            paper = _read(path, folder, options, its_progress)
        except BagError as error:
            on_problem(path, str(error))
        except OSError as error:
            on_problem(path, why_unreadable(error))
        else:
            yield paper


def _paper_files(folder: Path, on_problem: Callable[[Path, str], None]) -> list[Path]:
    if not folder.is_dir():
        raise BagError(f"The folder “{folder}” does not exist.")

    def unreadable(error: OSError) -> None:
        on_problem(Path(error.filename), why_unreadable(error))

    paths: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        # Hidden files include the "._" companions that macOS leaves in archives.
        folders[:] = [name for name in folders if not name.startswith(".")]
        found = (Path(parent, name) for name in names if not name.startswith("."))
        paths += [path for path in found if path.suffix.lower() in MOST_MEGABYTES]
        if len(paths) > MOST_FILES:
            raise BagError(f"The folder has more than the {MOST_FILES:,} papers allowed.")
    return sorted(paths, key=lambda path: (str(path).lower(), str(path)))


def _read(path: Path, folder: Path, cleaning: Cleaning, progress: Progress) -> Paper:
    progress(0)
    is_pdf, limit = path.suffix.lower() == ".pdf", MOST_MEGABYTES[path.suffix.lower()]
    if (megabytes := path.stat().st_size / 1e6) > limit:
        raise BagError(f"it has {megabytes:,.0f} MB; the limit is {limit} MB")
    stated_title, pages = read_pdf(path, progress) if is_pdf else ("", [_text_page(path)])
    lines = [line for page in pages for line in page.lines]
    if cleaning.mend_words:
        for line in lines:
            line.text = restore_ligatures(line.text)

    margins = list(margin_lines(pages)) if is_pdf and lines and cleaning.drop_margins else []
    removed = [Removed(line.page, reason, line.text) for line, reason in margins]
    gone = {id(line) for line, _ in margins}
    lines = [line for line in lines if id(line) not in gone]
    title = (is_pdf and _title(stated_title, lines)) or path.stem
    if cleaning.drop_references:
        start, end = _reference_list(lines)
        for page, on_it in groupby(lines[start:end], lambda line: line.page):
            removed.append(Removed(page, "reference list", "\n".join(line.text for line in on_it)))
        del lines[start:end]
    progress(1)
    text = "\n".join(line.text for line in lines)
    if cleaning.drop_urls:
        text = _without_addresses(text, lines, removed)
    progress(1)
    if cleaning.mend_words:
        text = join_broken_words(text)
    if not any(map(str.isalpha, text)):
        raise BagError("it has no text; if it is a scan, it needs OCR" if is_pdf else "it is empty")
    if is_pdf and 2 * len(_NO_LETTER.findall(text)) > sum(map(str.isalpha, text)):
        raise BagError("its fonts do not say which letters they show; it needs OCR, as a scan does")
    parents = path.relative_to(folder).parts[:-1]
    removed.sort(key=lambda item: item.page)
    n_pages, subfolder = len(pages) if is_pdf else None, parents[0] if parents else None
    return Paper(path, title, text, n_pages, subfolder, tuple(removed))


def _text_page(path: Path) -> Page:
    return Page([Line(line, 1) for line in read_lines(path)])


def _title(stated: str, lines: list[Line]) -> str:
    """The stated title if the first page has it too; else that page's largest lines."""
    first = [line for line in lines if line.page == 1 and not line.angle]
    letters = "".join(filter(str.isalpha, stated.lower()))
    if len(letters) > 6 and letters in "".join(
        c for n in first for c in n.text.lower() if c.isalpha()
    ):
        return " ".join(stated.split())
    wordy = [line for line in first if sum(map(str.isalpha, line.text)) > 3]
    if not wordy:
        return ""
    largest = max(wordy, key=lambda line: round(line.size))
    if largest.size < 1.1 * statistics.median(line.size for line in wordy):
        return ""

    def is_alike(line: Line) -> bool:
        return abs(line.size - largest.size) < 0.15 * largest.size

    title = next(run for alike, g in groupby(first, is_alike) if alike and largest in (run := [*g]))
    return " ".join(join_broken_words("\n".join(line.text for line in title[:4])).split())


def _reference_list(lines: list[Line]) -> tuple[int, int]:
    """Where it starts and ends. Appendices, methods and figure legends after it are not in it."""
    for start in reversed([i for i, line in enumerate(lines) if _REFERENCES.fullmatch(line.text)]):
        last_year, limit = start, len(lines)
        usual = statistics.median(line.size for line in lines[start : start + 20])
        for position in range(start + 1, len(lines)):
            line = lines[position]
            is_heading = line.size > 1.15 * usual and line.size > 0.9 * lines[start].size
            if (
                is_heading
                or _AFTER_REFERENCES.fullmatch(line.text)
                or position - last_year > _LINES_WITHOUT_YEAR
            ):
                limit = position
                break
            if _YEAR.search(line.text):
                last_year = position
        if last_year > start:  # else it is a line in a table of contents
            rest = range(last_year, min(last_year + 4, limit))
            end = next((i for i in rest if lines[i].text.endswith(".")), last_year) + 1
            if end < limit and re.fullmatch(r"[a-z\d]\S*", lines[end].text):  # the rest of a URL
                end += 1
            return start, end
    return 0, 0


def _without_addresses(text: str, lines: list[Line], removed: list[Removed]) -> str:
    line_ends = list(accumulate(len(line.text) + 1 for line in lines))
    kept, done = [], 0
    for start, end, kind in addresses(text):
        page = lines[bisect_right(line_ends, start)].page
        removed.append(Removed(page, kind, text[start:end].replace("\n", "")))
        kept.append(text[done:start])
        done = end
    return "".join([*kept, text[done:]])
