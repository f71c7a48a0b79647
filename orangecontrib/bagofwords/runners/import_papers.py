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
from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.files.papers import Paper, read_papers
from orangecontrib.bagofwords.tables.results import Columns, make_table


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
    #: The files that were skipped, each with the cause.
    problems: list[str]

    @property
    def warnings(self) -> list[str]:
        return ["\n".join(self.problems)] if self.problems else []

    def figures(self) -> Iterator[tuple[str, str]]:
        pages = self.papers["Pages"]
        yield "Read", f"{counted(len(pages), 'paper')}, {counted(int(np.nansum(pages)), 'page')}"
        if self.problems:
            yield "Skipped", counted(len(self.problems), "file")
        for reason, number in Counter(self.removed["Reason"]).most_common():
            yield f"Removed, {reason}", f"{number:,}"


def import_papers(request: ImportPapersRequest, progress: Progress) -> ImportPapersResult:
    folder = request.folder
    problems: list[str] = []

    def name_of(path: Path) -> str:
        return path.relative_to(folder).as_posix()

    def skip(path: Path, cause: str) -> None:
        problems.append(f"{name_of(path)} was skipped: {cause}.")

    papers = list(read_papers(folder, skip, progress, **request.cleaning))
    if not papers and not problems:
        raise BagError(f"The folder “{folder.name}” and its subfolders have no PDF or .txt files.")
    files = [name_of(paper.path) for paper in papers]
    listed = {
        "Title": np.array([paper.title for paper in papers], object),
        "File": np.array(files, object),
        "Pages": np.array([paper.pages for paper in papers], float),
    }
    pieces = [(file, *piece) for file, p in zip(files, papers, strict=True) for piece in p.removed]
    names, pages, reasons, texts = np.array(pieces, object).reshape(-1, 4).T
    removed = {"Text": texts, "File": names, "Reason": reasons, "Page": pages.astype(int)}
    corpus = _corpus(papers, listed, folder.name) if papers else None
    table = make_table("Removed Text", removed) if papers else None
    return ImportPapersResult(
        request, corpus, papers=listed, removed=removed, removed_table=table, problems=problems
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
