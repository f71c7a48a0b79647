"""Input past each limit in doc/limits.md, under a cap on memory and time. It needs Linux."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pypdfium2
import scipy.sparse as sp

from benchmarks.case import NEWS, Case, Timing, Work, bagged, corpus, megabytes
from benchmarks.scale import sized
from orangecontrib.bagofwords import BagError, BagOfWords, read_papers
from orangecontrib.bagofwords.analysis.classifier import Options, train_classifier
from orangecontrib.bagofwords.analysis.methods import Examples
from orangecontrib.bagofwords.bridge import formats
from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.files.text_files import read_word_list
from orangecontrib.bagofwords.runners import compare_texts, similar_documents, vector_table
from orangecontrib.bagofwords.runners.bag_of_words.request import BagOfWordsRequest
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsRunner

SPARE_MEGABYTES = 2000

#: Takes an empty folder. What it returns raises the refusal, or returns it.
Prepare = Callable[[Path], Callable[[], Any]]


def build(_folder: Path, **options: Any) -> Work:
    return lambda: (
        BagOfWordsRunner(corpus(NEWS)).run(BagOfWordsRequest(corpus(NEWS), options)).refusal
    )


def transform(_folder: Path, **options: Any) -> Work:
    return partial(BagOfWords(**options).fit, corpus(NEWS).documents)


def train(_folder: Path) -> Work:
    examples = Examples(sp.eye(2000, 10**6, format="csr"), np.arange(2000), np.ones(2000))
    return partial(train_classifier, examples, Options(), True)


def save(kind: Any, folder: Path, **options: Any) -> Work:
    return partial(kind.write_table, folder / "bag", bagged(corpus(NEWS), **options))


def refuse(path: Path, cause: str) -> None:
    raise BagError(f"{path.name}: {cause}")


def many_files(folder: Path) -> Work:
    for number in range(25_000):
        (folder / f"{number}.txt").touch()
    return lambda: list(read_papers(folder))


def large_file(name: str, folder: Path) -> Work:
    with (folder / name).open("wb") as stream:
        stream.truncate(10**10)  # which takes no room on the disk
    if name.endswith(".csv"):
        return partial(read_word_list, folder / name)
    return lambda: list(read_papers(folder, refuse))


def many_pages(folder: Path) -> Work:
    document = pypdfium2.PdfDocument.new()
    for _ in range(6000):
        document.new_page(100, 100)
    document.save(folder / "long.pdf")
    return lambda: list(read_papers(folder, refuse))


def pairs(_folder: Path) -> Work:
    comparer = similar_documents.SimilarDocumentsRunner(bagged(sized("short")))
    question = similar_documents.SimilarDocumentsRequest(
        similar_documents.PAIRS, 0, 10, "", "cosine", None
    )
    return lambda: comparer.run(question, no_progress).warnings[-1]


def lesson(_folder: Path) -> Work:
    return lambda: (
        vector_table.VectorTableRunner(corpus(NEWS))
        .run(vector_table.VectorTableRequest(), no_progress)
        .warnings[0]
    )


def compare(_folder: Path) -> Work:
    return partial(compare_texts.first_texts, sized("one"))


def capped(prepare: Prepare, _ours: bool) -> Work:
    import resource  # Windows has none, and can run the other benchmarks

    folder = TemporaryDirectory()
    attempt = prepare(Path(folder.name))
    most = int((megabytes("VmSize") + SPARE_MEGABYTES) * 2**20)
    resource.setrlimit(resource.RLIMIT_AS, (most, most))

    def work() -> Timing:
        with folder:
            start = time.perf_counter()
            try:
                refusal = attempt()
            except BagError as error:
                refusal = str(error)
            if not isinstance(refusal, str):
                raise AssertionError("It was not refused.")
            return Timing(time.perf_counter() - start, {"Message": refusal[:90]})

    return work


_PAST_A_LIMIT: dict[str, Prepare] = {
    "term columns": partial(build, ngram_range=(1, 3)),
    "dense output": partial(build, dense=True),
    "n-gram length": partial(transform, ngram_range=(1, 1000)),
    "hashed columns": partial(transform, n_features=1 << 40),
    "coefficients": train,
    "Excel columns": partial(save, formats.WideExcel),
    "Excel cells": partial(save, formats.WideExcel, max_features=10_000),
    "wide CSV cells": partial(save, formats.WideCSV),
    "files": many_files,
    "size of a PDF": partial(large_file, "large.pdf"),
    "size of a text file": partial(large_file, "large.txt"),
    "size of a word list": partial(large_file, "large.csv"),
    "pages": many_pages,
    "pairs": pairs,
    "Vector Table's cells": lesson,
    "Compare Texts' characters": compare,
}
CASES = [
    Case("Limits", "", name, partial(capped, prepare), patience=60)
    for name, prepare in _PAST_A_LIMIT.items()
]
