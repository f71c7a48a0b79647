"""Codebook: 5,000 entries beside quanteda, a key press, and growth with the corpus."""

import random
import shutil
import subprocess
import time
from collections import Counter
from functools import cache, partial
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from AnyQt.QtCore import QEventLoop
from AnyQt.QtGui import QTextCursor
from AnyQt.QtWidgets import QApplication

from benchmarks.case import NEWS, Case, Timing, Work, corpus
from orangecontrib.bagofwords.analysis.codebook.entries import Codebook
from orangecontrib.bagofwords.runners.codebook.runner import CodebookRequest, CodebookRunner
from orangecontrib.bagofwords.runners.codebook.shelf import OWN, as_typed
from orangecontrib.bagofwords.tables.texts import corpus_of
from scripts.canvas import Workflow

N_ENTRIES = 5000
#: Reading the files and making the dictionary are not timed.
_QUANTEDA = """
suppressMessages(library(quanteda))
texts <- readLines("texts.txt", encoding = "UTF-8")
rows <- read.delim("codebook.tsv", header = FALSE, quote = "", na.strings = character())
book <- dictionary(split(rows$V2, factor(rows$V1, unique(rows$V1))))
took <- system.time(counts <- dfm(tokens_lookup(tokens(texts), book)))
write.table(as.matrix(counts), "counts.txt", row.names = FALSE, col.names = FALSE)
cat(took[["elapsed"]], took[["user.self"]] + took[["sys.self"]])
"""


@cache
def codebook(n_categories: int) -> Codebook:
    """60 % words, 30 % beginnings of words, 10 % phrases, from the corpus's commonest."""
    texts, generator = corpus(NEWS).documents, random.Random(0)
    words = [word for word, _ in Counter(" ".join(texts).split()).most_common(10_000)]
    pairs = Counter(pairwise(" ".join(texts[::10]).split())).most_common(5000)
    beginnings = sorted({f"{word[:5]}*" for word in words if len(word) > 5})
    entries = generator.sample(words, 3000) + generator.sample(beginnings, 1500)
    for number, (pair, _) in enumerate(generator.sample(pairs, N_ENTRIES - len(entries))):
        entries.append(" ".join(pair) + ("*" if number % 2 else ""))
    generator.shuffle(entries)
    return tuple((f"c{n}", tuple(entries[n::n_categories])) for n in range(n_categories))


def _ours(texts: list[str], n_categories: int) -> Work:
    """All that the widget works out: the outputs, the suggested words and the contexts."""
    table, request = corpus_of(texts), CodebookRequest(codebook(n_categories), "c0")

    def work() -> Timing:
        start, start_cpu = time.perf_counter(), time.process_time()
        counts = CodebookRunner(table).run(request).documents.X
        return _timing(time.perf_counter() - start, time.process_time() - start_cpu, counts)

    return work


def _timing(seconds: float, cpu: float, counts: np.ndarray) -> Timing:
    # A match in another document or category changes this number.
    weights = np.random.RandomState(0).randint(1, 1000, counts.shape)
    check = int((counts * weights).sum()) % 1_000_000
    more = {"CPU s": f"{cpu:.2f}", "Matches": f"{counts.sum():,.0f}", "Checksum": str(check)}
    return Timing(seconds, more)


def _quanteda(n_categories: int) -> Timing:
    with TemporaryDirectory() as name:
        folder, book = Path(name), codebook(n_categories)
        rows = [f"{category}\t{entry}" for category, entries in book for entry in entries]
        for file, lines in (("texts.txt", corpus(NEWS).documents), ("codebook.tsv", rows)):
            (folder / file).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        (folder / "run.R").write_text(_QUANTEDA, encoding="utf-8")
        printed = subprocess.check_output(["Rscript", "run.R"], cwd=folder, text=True)
        seconds, cpu = map(float, printed.split())
        return _timing(seconds, cpu, np.loadtxt(folder / "counts.txt", ndmin=2))


def from_text(n_categories: int, ours: bool) -> Work:
    return _ours(corpus(NEWS).documents, n_categories) if ours else partial(_quanteda, n_categories)


def growth(n_documents: int, _ours_too: bool) -> Work:
    return _ours(list(islice(cycle(corpus(NEWS).documents), n_documents)), 50)


def key_press(n_categories: int, _ours_too: bool) -> Work:
    """From the key to the painted counts, with all outputs sent."""

    def work() -> Timing:
        with Workflow() as flow:
            shelf = {OWN: list(as_typed(dict(codebook(n_categories))).items())}
            widget = flow.add("Codebook", codebooks=shelf)
            widget.set_corpus(corpus(NEWS))
            widget.handleNewSignals()
            widget.show()
            flow.run()
            widget.page.entries.moveCursor(QTextCursor.End)
            times, cpu = [], []
            for key in "\nhard drive*\n-test drive\nthe\n*ing":
                start, start_cpu = time.perf_counter(), time.process_time()
                widget.page.entries.insertPlainText(key)
                while widget.task is not None:
                    QApplication.processEvents(QEventLoop.WaitForMoreEvents)
                QApplication.processEvents()
                times.append(time.perf_counter() - start)
                cpu.append(time.process_time() - start_cpu)
            more = {"Slowest key": max(times), "CPU": median(cpu), "Most CPU": max(cpu)}
            return Timing(median(times), {name: f"{value:.3f} s" for name, value in more.items()})

    return work


_PEER = "quanteda" if shutil.which("Rscript") else ""
_SHAPES = {50: "50 categories", 1: "one category"}
CASES = [
    *(
        Case("Codebook from raw text", _PEER, f"5,000 entries in {name}", partial(from_text, n), 3)
        for n, name in _SHAPES.items()
    ),
    *(
        Case("Codebook, a key press", "", f"5,000 entries in {name}", partial(key_press, n))
        for n, name in _SHAPES.items()
    ),
    *(
        Case("Codebook's growth", "", f"{n:,} documents", partial(growth, n))
        for n in (11_000, 33_000, 110_000)
    ),
]
