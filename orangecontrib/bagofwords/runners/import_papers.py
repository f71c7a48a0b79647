"""A folder of papers as a corpus."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress
from orangecontrib.bagofwords.core.wording import counted, some_of
from orangecontrib.bagofwords.files.folders import HIDDEN, printable
from orangecontrib.bagofwords.files.papers import MOST_MEGABYTES, OTHER_TYPE, Paper, read_papers
from orangecontrib.bagofwords.tables.results import Columns, make_table

#: A longer warning would not fit on the screen.
_MOST_NAMED = 10


@dataclass(frozen=True)
class ImportPapersRequest:
    folder: Path
    cleaning: Mapping[str, bool]


@dataclass(frozen=True)
class ImportPapersResult:
    request: ImportPapersRequest
    corpus: Corpus | None
    papers: Columns
    removed: Columns
    removed_table: Table | None
    #: Every file and folder that was not read, with the cause.
    unread: Columns
    #: A sentence for each file that was skipped or is doubtful.
    problems: list[str]

    @property
    def warnings(self) -> list[str]:
        lines = self.problems[:_MOST_NAMED]
        if more := len(self.problems) - len(lines):
            lines.append(f"The lists of files name {more:,} more.")
        if others := self.unread["File"][self.unread["Cause"] == OTHER_TYPE].tolist():
            types = Counter(Path(name).suffix.lower() or "no extension" for name in others)
            listed = some_of([suffix for suffix, _ in types.most_common()], 5)
            lines.append(f"Not read: {counted(len(others), 'file')} of other types ({listed}).")
        return ["\n".join(lines)] if lines else []

    def figures(self) -> Iterator[tuple[str, str]]:
        pages = self.papers["Pages"]
        yield "Read", f"{counted(len(pages), 'paper')}, {counted(int(np.nansum(pages)), 'page')}"
        if "Doubt" in self.papers:
            yield "Doubtful", counted(sum(map(bool, self.papers["Doubt"])), "paper")
        if n_unread := len(self.unread["File"]):
            yield "Not read", counted(n_unread, "file")
        if reasons := Counter(self.removed["Reason"]).most_common():
            yield "Removed", ", ".join(_counted_pieces(n, reason) for reason, n in reasons)


def _counted_pieces(number: int, reason: str) -> str:
    return counted(number, reason).replace("header or footers", "headers or footers")


def import_papers(request: ImportPapersRequest, progress: Progress) -> ImportPapersResult:
    folder = request.folder
    problems: list[str] = []
    unread: list[tuple[str, str]] = []

    def name_of(path: Path) -> str:
        return printable(path.relative_to(folder).as_posix())

    def ignore(path: Path, cause: str) -> None:
        unread.append((name_of(path), cause))

    def skip(path: Path, cause: str) -> None:
        ignore(path, cause)
        problems.append(f"{name_of(path)} was skipped: {cause}.")

    papers = list(read_papers(folder, skip, progress, on_ignored=ignore, **request.cleaning))
    name = printable(folder.name)
    if not papers and all(cause == HIDDEN for _, cause in unread):
        types = ", ".join(MOST_MEGABYTES)
        raise BagError(f"The folder “{name}” and its subfolders have no documents ({types}).")
    files = [name_of(paper.path) for paper in papers]
    listed = {
        "Title": np.array([paper.title for paper in papers], object),
        "File": np.array(files, object),
        "Pages": np.array([paper.pages for paper in papers], float),
    }
    pieces = [(file, *piece) for file, p in zip(files, papers, strict=True) for piece in p.removed]
    names, pages, reasons, texts = np.array(pieces, object).reshape(-1, 4).T
    removed = {"Text": texts, "File": names, "Reason": reasons, "Page": pages.astype(int)}
    corpus = _corpus(papers, listed, name) if papers else None
    table = make_table("Removed Text", removed) if papers else None
    doubts = ["; ".join(paper.doubts) for paper in papers]
    if any(doubts):
        listed["Doubt"] = np.array(doubts, object)
        pairs = zip(files, doubts, strict=True)
        problems += [f"{file} was read, but {doubt}." for file, doubt in pairs if doubt]
    # Failures first: the report has room for only some, and other types can be thousands.
    unread.sort(key=lambda row: (row[1] == HIDDEN, row[1] == OTHER_TYPE, row[0].lower()))
    unread_files, causes = np.array(unread, object).reshape(-1, 2).T
    return ImportPapersResult(
        request,
        corpus,
        papers=listed,
        removed=removed,
        removed_table=table,
        unread={"File": unread_files, "Cause": causes},
        problems=problems,
    )


def _corpus(papers: list[Paper], listed: Columns, name: str) -> Corpus:
    title, text = StringVariable("Title"), StringVariable("Text")
    title.attributes["title"] = True
    subfolders = sorted({paper.subfolder for paper in papers if paper.subfolder})
    classes = [DiscreteVariable("Folder", subfolders)] if subfolders else []
    number = {subfolder: index for index, subfolder in enumerate(subfolders)}
    labels = np.array([[number.get(paper.subfolder or "", np.nan)] for paper in papers])
    corpus = Corpus.from_numpy(
        Domain([], classes, [title, StringVariable("File"), ContinuousVariable("Pages", 0), text]),
        np.empty((len(papers), 0)),
        labels[:, : len(classes)],
        np.column_stack([*listed.values(), np.array([paper.text for paper in papers], object)]),
        text_features=[text],
    )
    corpus.name = name
    return corpus
