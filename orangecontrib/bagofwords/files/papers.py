"""Reading a folder of papers as clean text."""

import logging
import os
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.wording import shortened, some_of
from orangecontrib.bagofwords.files.documents import Document, read_html, read_markdown, read_plain
from orangecontrib.bagofwords.files.folders import OnUnread, files_in, printable
from orangecontrib.bagofwords.files.ligatures import restore_ligatures
from orangecontrib.bagofwords.files.margins import margin_lines
from orangecontrib.bagofwords.files.mending import addresses, join_broken_words
from orangecontrib.bagofwords.files.office import read_docx, read_odt
from orangecontrib.bagofwords.files.pdf import Line, read_pdf
from orangecontrib.bagofwords.files.pictures import pictured_pages
from orangecontrib.bagofwords.files.plausibility import NO_LETTER, why_garbled
from orangecontrib.bagofwords.files.references import reference_list
from orangecontrib.bagofwords.files.text_files import why_unreadable
from orangecontrib.bagofwords.files.titles import title_of

MOST_FILES = 20_000
#: The types of file that are read.
MOST_MEGABYTES = {
    ".pdf": 500,
    ".docx": 500,
    ".odt": 500,
    ".html": 20,
    ".htm": 20,
    ".md": 20,
    ".txt": 100,
}
_READERS: dict[str, Callable[[Path], Document]] = {
    ".docx": read_docx,
    ".odt": read_odt,
    ".html": read_html,
    ".htm": read_html,
    ".md": read_markdown,
    ".txt": read_plain,
}
OTHER_TYPE = "files of this type are not read"


class Removed(NamedTuple):
    page: int
    reason: str
    text: str


@dataclass(frozen=True)
class Paper:
    path: Path
    title: str
    text: str
    #: None for any file but a PDF.
    pages: int | None
    #: The folder that holds the file, directly in the one that was read; None if there is none.
    subfolder: str | None
    removed: tuple[Removed, ...]
    #: Why the text may be garbled or not whole.
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cleaning:
    mend_words: bool = True
    drop_margins: bool = True
    drop_urls: bool = True
    drop_references: bool = False


@dataclass
class _Content:
    """What a file of any type has, once its margins are dealt with."""

    title: str
    lines: list[Line]
    removed: list[Removed]
    doubts: list[str]
    pages: int | None = None


class _Cancelled(BaseException):
    """Carries what `progress` raised past the handlers of a file's own failures."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def _warn(path: Path, cause: str) -> None:
    warnings.warn(f"{printable(str(path))} was skipped: {cause}", stacklevel=3)


def read_papers(
    folder: str | os.PathLike[str],
    on_problem: OnUnread = _warn,
    progress: Progress = no_progress,
    *,
    on_ignored: OnUnread = lambda _path, _reason: None,
    **cleaning: bool,
) -> Iterator[Paper]:
    """The documents in a folder and its subfolders, in alphabetical order.

    A file that cannot be read goes to `on_problem` with the cause; one that is hidden or of
    another type goes to `on_ignored`. The other keywords are mend_words, drop_margins and
    drop_urls, which are on, and drop_references, which is off.
    """

    def tell(share: float) -> None:
        try:
            progress(share)
        except Exception as error:
            raise _Cancelled(error) from error

    folder, options = Path(folder), Cleaning(**cleaning)
    paths = _paper_files(folder, on_problem, on_ignored)
    for done, path in enumerate(paths):
        try:
            its_progress = part_of(tell, done / len(paths), (done + 1) / len(paths))
            paper = _read(path, folder, options, its_progress)
        except _Cancelled as cancelled:
            raise cancelled.error from None
        except Exception as error:
            on_problem(path, _cause(error))
        else:
            if paper.doubts and on_problem is _warn:
                warnings.warn(f"{printable(str(path))}: {'; '.join(paper.doubts)}", stacklevel=2)
            yield paper


def _cause(error: Exception) -> str:
    if isinstance(error, BagError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return why_unreadable(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory for it"
    logging.getLogger(__name__).info("A file could not be read", exc_info=error)
    return f"reading it failed ({type(error).__name__}: {printable(shortened(str(error), 100))})"


def _paper_files(folder: Path, on_problem: OnUnread, on_ignored: OnUnread) -> list[Path]:
    if not folder.is_dir():
        raise BagError(f"The folder “{printable(str(folder))}” does not exist.")
    paths: list[Path] = []
    for path in files_in(folder, on_problem, on_ignored):
        if not os.path.exists(path) and os.path.islink(path):  # it may have been a whole class
            on_problem(path, "it is a link to something that does not exist")
        elif path.suffix.lower() in MOST_MEGABYTES:
            paths.append(path)
        else:
            on_ignored(path, OTHER_TYPE)
        if len(paths) > MOST_FILES:
            raise BagError(f"The folder has more than the {MOST_FILES:,} papers allowed.")
    return sorted(paths, key=lambda path: (str(path).lower(), str(path)))


def _read(path: Path, folder: Path, cleaning: Cleaning, progress: Progress) -> Paper:
    progress(0)
    is_pdf, limit = path.suffix.lower() == ".pdf", MOST_MEGABYTES[path.suffix.lower()]
    if (megabytes := path.stat().st_size / 1e6) > limit:
        raise BagError(f"it has {megabytes:,.0f} MB; the limit is {limit} MB")
    if not path.is_file():  # reading a pipe would never end
        raise BagError("it is not an ordinary file")
    content = _pdf_content(path, cleaning, progress) if is_pdf else _other_content(path, cleaning)
    lines, removed = content.lines, content.removed
    if cleaning.drop_references:
        start, end = reference_list(lines)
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
    if is_pdf:
        _check_for_letters(text)
    elif garbled := why_garbled(text):
        content.doubts.append(garbled)
    parents = path.relative_to(folder).parts[:-1]
    return Paper(
        path,
        title=printable(content.title or path.stem),
        text=text,
        pages=content.pages,
        subfolder=printable(parents[0]) if parents else None,
        removed=tuple(sorted(removed, key=lambda item: item.page)),
        doubts=tuple(content.doubts),
    )


def _pdf_content(path: Path, cleaning: Cleaning, progress: Progress) -> _Content:
    stated_title, pages = read_pdf(path, progress, find_ligatures=cleaning.mend_words)
    lines = [line for page in pages for line in page.lines]
    # Before mending, which turns the codes of unknown letters into spaces.
    doubts = [why_garbled("\n".join(line.text for line in lines))]
    if cleaning.mend_words:
        for line in lines:
            line.text = restore_ligatures(line.text, guess=False)

    margins = list(margin_lines(pages)) if lines and cleaning.drop_margins else []
    removed = [Removed(line.page, reason, line.text) for line, reason in margins]
    gone = {id(line) for line, _ in margins}
    lines = [line for line in lines if id(line) not in gone]
    doubts.append(_why_incomplete(path, len(pages), lines))
    title = title_of(stated_title, lines)
    return _Content(title, lines, removed, list(filter(None, doubts)), len(pages))


def _other_content(path: Path, cleaning: Cleaning) -> _Content:
    document = _READERS[path.suffix.lower()](path)
    texts, removed = document.lines, []
    if cleaning.drop_margins:
        removed = [Removed(1, "header or footer", text) for text in document.margins]
    else:
        texts = [*texts, *document.margins]
    if not removed and not any(map(str.strip, texts)):
        raise BagError("it is empty" if path.suffix.lower() == ".txt" else "it has no text")
    lines = [Line(restore_ligatures(text) if cleaning.mend_words else text, 1) for text in texts]
    doubts = [] if lines else ["it has no text but its headers and footers"]
    return _Content(" ".join(document.title.split()), lines, removed, doubts)


def _why_incomplete(path: Path, n_pages: int, lines: list[Line]) -> str | None:
    filled = {line.page for line in lines if line.text.strip()}
    empty = [number for number in range(1, n_pages + 1) if number not in filled]
    if not filled or not (pictured := pictured_pages(path, empty)):
        return None
    if len(pictured) == 1:
        return f"page {pictured[0]} has a picture but no text; if it is a scan, it needs OCR"
    listed = some_of(list(map(str, pictured)), 5)
    return f"pages {listed} have pictures but no text; if they are scans, they need OCR"


def _check_for_letters(text: str) -> None:
    """Refuses a PDF that has next to nothing to read. One that has some loads with a doubt."""
    n_symbols = len(NO_LETTER.findall(text))
    if n_symbols and n_symbols > 4 * sum(map(str.isalpha, text)):
        raise BagError("its fonts do not say which letters they show; it needs OCR, as a scan does")
    if not any(map(str.isalnum, text)):
        raise BagError("it has no text; if it is a scan, it needs OCR")


def _without_addresses(text: str, lines: list[Line], removed: list[Removed]) -> str:
    line_ends = list(accumulate(len(line.text) + 1 for line in lines))
    kept, done = [], 0
    for start, end, kind in addresses(text):
        page = lines[bisect_right(line_ends, start)].page
        removed.append(Removed(page, kind, text[start:end].replace("\n", "")))
        kept.append(text[done:start])
        done = end
    return "".join([*kept, text[done:]])
