"""The table of a lesson at each of its stages, and the arithmetic behind a cell."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.weights import Weighting, Weights
from orangecontrib.bagofwords.core.wording import counted

STAGES = {
    "counts": "Counts",
    "df": "Document frequency",
    "idf": "IDF",
    "tf_idf": "TF-IDF",
    "normalized": "Normalization",
}
LOGARITHMS = {"ln": "Natural (ln)", "log": "Base 10 (log)"}

Cell = tuple[int, int]


def written(value: float) -> str:
    return f"{value:.0f}" if value == round(value) else f"{value:.3f}"


@dataclass(frozen=True, eq=False)
class Grid:
    """A row for each document; below them, from their stages on, document frequency and IDF."""

    titles: np.ndarray
    terms: np.ndarray
    counts: sp.csr_matrix
    documents: np.ndarray
    logarithm: str
    idf: np.ndarray
    tf_idf: sp.csr_matrix
    normalized: sp.csr_matrix
    stage: str = "counts"

    @classmethod
    def of(cls, titles: np.ndarray, terms: np.ndarray, counts: sp.csr_matrix, log: str) -> Grid:
        counted_ = Counts(counts.tocsc(), strings([]))
        weights = Weights.fit(Weighting(df="idf"), counted_)
        idf = weights.term_weights / (math.log(10) if log == "log" else 1)
        tf_idf, normalized = (
            Weights(Weighting(norm=norm), idf, weights.mean_length).apply(counts.copy())
            for norm in ("none", "l2")
        )
        return cls(titles, terms, counts, counted_.documents, log, idf, tf_idf, normalized)

    def at(self, stage: str) -> Grid:
        return replace(self, stage=stage)

    @property
    def matrix(self) -> sp.csr_matrix:
        return {"tf_idf": self.tf_idf, "normalized": self.normalized}.get(self.stage, self.counts)

    @property
    def stages(self) -> list[str]:
        """From the first up to this one."""
        return list(STAGES)[: list(STAGES).index(self.stage) + 1]

    @property
    def below(self) -> list[tuple[str, np.ndarray]]:
        rows = [(STAGES["df"], self.documents), (STAGES["idf"], self.idf)]
        return rows[: len(self.stages) - 1]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.titles) + len(self.below), len(self.terms)

    def name(self, row: int) -> str:
        n = len(self.titles)
        return " ".join(self.titles[row][:40].split()) if row < n else self.below[row - n][0]

    def term(self, column: int) -> str:
        return " ".join(self.terms[column][:40].split())

    def value(self, row: int, column: int) -> float:
        n = len(self.titles)
        return float(self.matrix[row, column] if row < n else self.below[row - n][1][column])

    def rows(
        self, most_documents: int | None = None, most_terms: int | None = None
    ) -> list[list[str]]:
        """As text, with the headings."""
        n, values = len(self.titles), self.matrix[:most_documents, :most_terms].toarray()
        numbered = [*enumerate(values), *enumerate((v[:most_terms] for _, v in self.below), n)]
        body = [[self.name(row), *map(written, cells.tolist())] for row, cells in numbered]
        return [["Document", *map(self.term, range(values.shape[1]))], *body]

    def is_right(self, cell: Cell, answer: str) -> bool:
        """A fraction needs two decimals, and may come from factors that were rounded to two."""
        try:
            given, value = float(answer.replace(",", ".")), self.value(*cell)
        except ValueError:
            return False
        if value == round(value):
            return given == value
        ways = [value]
        if self.matrix is not self.counts and cell[0] < len(self.titles):
            counts = self.counts[cell[0]]
            length = round(math.hypot(*counts.data * self.idf[counts.indices].round(2)), 2)
            weight = self.counts[cell] * self.idf[cell[1]].round(2)
            ways.append(weight / length if self.stage == "normalized" and length else weight)
        return any(abs(given - way) < 0.01 for way in ways)

    def arithmetic(self, row: int, column: int) -> list[str]:
        n, word, d = len(self.titles), f"“{self.term(column)}”", int(self.documents[column])
        idf = written(self.idf[column])
        spread = [
            f"{word} is in {d:,} of {counted(n, 'document')}.",
            f"IDF = {self.logarithm}({n} / {d}) = {idf}",
        ]
        if row >= n:
            return spread[: row - n + 1]
        count, weight = int(self.counts[row, column]), written(self.tf_idf[row, column])
        lines = [f"{word} occurs {counted(count, 'time')} in {self.name(row)}."]
        if self.stage in ("tf_idf", "normalized"):
            lines += [*spread, f"TF-IDF = {count} × {idf} = {weight}"]
        if self.stage == "normalized":
            weights = self.tf_idf[row].data
            if not len(weights):
                return [*lines, "All the document's weights are 0, and stay so."]
            squares = " + ".join(f"{written(w)}²" for w in weights[:8])
            if len(weights) > 8:
                squares += " + …"
            length = written(math.hypot(*weights))
            lines.append(f"Length = √({squares}) = {length}")
            lines.append(f"Normalized = {weight} / {length} = {written(self.value(row, column))}")
        return lines
