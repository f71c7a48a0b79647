"""The steps of a lesson as HTML: for the screen, the report and the printer."""

from collections import Counter
from html import escape

import numpy as np

from orangecontrib.bagofwords.analysis.lesson_grid import STAGES, Grid
from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.files.grid_formats import Rows, as_html
from orangecontrib.bagofwords.runners.vector_table import (
    SHOWN_DOCUMENTS,
    SHOWN_TOKENS,
    VectorTableResult,
)
from orangecontrib.bagofwords.widgets.common.highlighting import BLUE, ORANGE, marked, shade, styled

STEPS = ("1. Text Processing", "2. Dictionary", "3. One Vector", "4. All Vectors")
SHOWN_TERMS = 100
#: No document is begun after so many, which nobody would read and which take long to draw.
_TOKENS_ON_PAGE = 1000
#: A page is only so wide: a grid goes on below after this many columns.
_COLUMNS_ACROSS = 10
_MEANINGS = {
    "counts": "How often each word occurs in each document.",
    "df": "How many documents hold each word.",
    "idf": "IDF = {}(all documents / those that hold the word). A rare word weighs more.",
    "tf_idf": "Each count times its word's IDF.",
    "normalized": "Each row divided by its length, the square root of the sum of its squares.",
}


def tokens_page(lesson: VectorTableResult) -> str:
    is_given = lesson.source.preprocessing.makes_tokens
    how = lesson.source.describe() if is_given else "Each document is cut into tokens"
    parts = [f"<p>{escape(how)}.</p>"]
    n_shown = int(np.searchsorted(np.cumsum([*map(len, lesson.tokens)]), _TOKENS_ON_PAGE)) + 1
    for row, tokens in enumerate(shown := lesson.tokens[:n_shown]):
        parts.append(
            f"<p><b>{escape(lesson.grid.name(row))}</b>: {escape(lesson.excerpt(row))}<br>"
        )
        parts.append(f"{_tokens(tokens) or '(no tokens)'}</p>")
    return "".join(parts) + _rest(len(lesson.texts), len(shown), "document")


def dictionary_page(lesson: VectorTableResult) -> str:
    grid, most = lesson.grid, 10 * SHOWN_TERMS
    words = " &nbsp; ".join(
        f"{column + 1}.&nbsp;{styled(grid.term(column), shade(BLUE, 0.4))}"
        for column in range(min(len(grid.terms), most))
    )
    size = counted(len(grid.terms), "distinct word")
    rest = _rest(len(grid.terms), most, "word")
    return f"<p><b>{size}</b>, in order of first appearance:</p><p>{words}</p>{rest}"


def vector_page(lesson: VectorTableResult, row: int, n_read: int | None = None) -> str:
    """A document's vector after so many of its tokens."""
    grid, tokens = lesson.grid, lesson.tokens[row]
    current, n_read = (None, len(tokens)) if n_read is None else (n_read - 1, n_read)
    columns = [lesson.columns[token] for token in tokens[:n_read]]
    counts, said = Counter(columns), "Every word starts at 0."
    if n_read == len(tokens):
        whole = grid.counts[row]
        counts = Counter(dict(zip(whole.indices.tolist(), map(int, whole.data), strict=True)))
        said = "All the tokens are counted: this is the document's vector."
    if current is not None and n_read:
        now, word = counts[columns[-1]], escape(grid.term(columns[-1]))
        adding = f"“{word}” is word {columns[-1] + 1} of the dictionary: {now - 1} + 1 = {now}."
        said = f"{adding} {said}" if n_read == len(tokens) else adding
    if n_read == SHOWN_TOKENS < len(tokens):
        said += " And so on: the grid has the whole vector."
    is_small = len(grid.terms) <= SHOWN_TERMS
    shown = range(len(grid.terms)) if is_small else sorted(counts)[:SHOWN_TOKENS]
    rows = [["Word", *map(grid.term, shown)], ["Count", *(str(counts[c]) for c in shown)]]
    rest = (
        ""
        if is_small
        else f"<p>Words with 0 are left out.</p>{_rest(len(counts), SHOWN_TOKENS, 'word')}"
    )
    heading = f"<p><b>{escape(grid.name(row))}</b>: {_tokens(tokens, current)}</p>"
    return f"{heading}<p>{said}</p>{_folded(rows)}{rest}"


def meaning(grid: Grid) -> str:
    has_zero = "idf" in grid.stages and not grid.idf.all()
    note = " A word that every document has weighs 0." if has_zero else ""
    return f"<p>{_MEANINGS[grid.stage].format(grid.logarithm)}{note}</p>"


def grid_page(grid: Grid) -> str:
    return meaning(grid) + _folded(grid.rows(*_part_of(grid))) + _rest_of(grid)


def all_steps(lesson: VectorTableResult, row: int) -> str:
    grid = lesson.grid
    pages = tokens_page(lesson), dictionary_page(lesson), vector_page(lesson, row)
    parts = dict(zip(STEPS, (*pages, grid_page(grid.at("counts"))), strict=True))
    for number, stage in enumerate(grid.stages[1:], 5):
        parts[f"{number}. {STAGES[stage]}"] = grid_page(grid.at(stage))
    return "".join(f"<h3>{title}</h3>{page}" for title, page in parts.items())


def exercise(lesson: VectorTableResult) -> str:
    """The documents with an empty table, and on the next page the answer."""
    grid = lesson.grid
    documents = "<br>".join(
        f"<b>{escape(grid.name(row))}</b>: {escape(lesson.excerpt(row))}"
        for row in range(len(lesson.tokens))
    )
    first, *others = grid.rows(*_part_of(grid))
    empty = [first, *([row[0]] + [""] * (len(row) - 1) for row in others)]
    return (
        f"<h3>Exercise</h3><p>{documents}</p><p>Fill in the table.</p>{task(grid)}"
        f"{_folded(empty, 9)}{_rest_of(grid)}"
        f"<h3 style='page-break-before: always'>Answer</h3>{grid_page(grid)}"
    )


def task(grid: Grid) -> str:
    meanings = (_MEANINGS[stage].format(grid.logarithm) for stage in grid.stages)
    return f"<p>{'<br>'.join(meanings)}</p>"


def cell_page(lesson: VectorTableResult, row: int, column: int) -> str:
    lines = "<br>".join(map(escape, lesson.grid.arithmetic(row, column)))
    holders = [row] if row < len(lesson.texts) else lesson.grid.counts[:, column].nonzero()[0][:5]
    texts = (
        marked(lesson.excerpt(r), [(*span, shade(ORANGE)) for span in lesson.places(r, column)])
        for r in holders
    )
    return f"<p>{lines}</p>{''.join(texts)}"


def _tokens(tokens: list[str], current: int | None = None) -> str:
    def style(number: int) -> str:
        if current is None or number < current:
            return shade(BLUE, 0.4)
        return shade(ORANGE) if number == current else ""

    shown = (styled(token[:40], style(i)) for i, token in enumerate(tokens[:SHOWN_TOKENS]))
    return " &nbsp; ".join(shown) + (" …" if len(tokens) > SHOWN_TOKENS else "")


def _folded(rows: Rows, padding: int = 4) -> str:
    return "<br>".join(
        as_html([[row[0], *row[start : start + _COLUMNS_ACROSS]] for row in rows], padding)
        for start in range(1, len(rows[0]), _COLUMNS_ACROSS)
    )


def _rest(total: int, shown: int, noun: str) -> str:
    return f"<p><i>The first {shown:,} of {counted(total, noun)}.</i></p>" if total > shown else ""


def _rest_of(grid: Grid) -> str:
    n_documents, n_terms = _part_of(grid)
    return _rest(len(grid.titles), n_documents, "document") + _rest(
        len(grid.terms), n_terms, "word"
    )


def _part_of(grid: Grid) -> tuple[int, int]:
    """How many documents and terms a page shows: all of a small grid, or a corner."""
    n_documents, n_terms = grid.counts.shape
    is_small = n_documents <= SHOWN_DOCUMENTS and n_documents * n_terms <= 1000
    return (n_documents, n_terms) if is_small else (10, 20)
