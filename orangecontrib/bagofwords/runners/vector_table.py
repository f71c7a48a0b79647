"""What Vector Table shows: some documents at each step of their way into a bag of words."""

from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, islice

from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

from orangecontrib.bagofwords.analysis.lesson_grid import Grid
from orangecontrib.bagofwords.analysis.locating import Span, locate
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.languages import LANGUAGES
from orangecontrib.bagofwords.core.progress import Progress
from orangecontrib.bagofwords.core.sequences import strings, to_numpy
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.stop_words import STOP_LISTS
from orangecontrib.bagofwords.core.terms import Document, TermRules
from orangecontrib.bagofwords.core.wording import shortened
from orangecontrib.bagofwords.runners.bag_of_words.options import AUTOMATIC
from orangecontrib.bagofwords.runners.bag_of_words.request import BagOfWordsRequest
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsResult, BagOfWordsRunner
from orangecontrib.bagofwords.tables.texts import corpus_of, read_titles

STOP_LANGUAGES = {None: "(None)"} | {code: LANGUAGES[code].name for code in STOP_LISTS}
MOST_TABLE_CELLS = 2_000_000
#: The steps before the grid show this much.
SHOWN_DOCUMENTS, SHOWN_TOKENS, SHOWN_CHARACTERS = 30, 200, 1500


@dataclass(frozen=True)
class VectorTableRequest:
    typed: str = ""
    lowercase: bool = True
    stop_language: str | None = None
    stage: str = "counts"
    logarithm: str = "ln"
    text_columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class VectorTableResult:
    built: BagOfWordsResult
    source: TextSource
    texts: list[str]
    #: Of the first documents: up to one more than are shown, and the column of each.
    tokens: list[list[str]]
    columns: dict[str, int]
    grid: Grid
    table: Table | None
    warnings: list[str]

    def identity(self) -> str:
        """Equal for two lessons with the same table to fill in."""
        grid = self.grid
        parts = grid.terms[:1000].tolist(), grid.matrix.shape, grid.matrix.indices[:1000].tolist()
        return sha256(repr((parts, grid.matrix.data[:1000].round(6).tolist())).encode()).hexdigest()

    def excerpt(self, row: int) -> str:
        text = self.texts[row]
        return shortened(text, SHOWN_CHARACTERS)

    def places(self, row: int, column: int) -> list[Span]:
        """Where a term is in a document's excerpt."""
        steps = self.source.preprocessing
        if not steps.repeatable:
            return []
        found = locate(self.excerpt(row), self.built.bag.fitted.recipe.terms, steps.apply)
        words = (numbers for term, numbers in found.terms if term == self.grid.terms[column])
        return [span for number in chain(*words) if (span := found.spans[number])]


class VectorTableRunner:
    """Serves the requests about a corpus, or about typed documents, from one thread at a time."""

    def __init__(self, corpus: Table | None) -> None:
        self.corpus, self._cache = corpus, StageCache()

    def run(self, request: VectorTableRequest, progress: Progress) -> VectorTableResult:
        typed = [line for line in request.typed.splitlines() if line.strip()]
        bagging = self._cache.get(
            "bagging",
            typed,
            lambda: BagOfWordsRunner(corpus_of(typed) if self.corpus is None else self.corpus),
        )
        if not len(data := bagging.data):
            is_typed = self.corpus is None
            raise BagError(
                "Type some documents, one a line." if is_typed else "The corpus is empty."
            )
        options = {
            "lowercase": request.lowercase,
            "stop_language": request.stop_language,
            "language": request.stop_language or AUTOMATIC,
            "text_columns": request.text_columns,
        }
        bag_request = BagOfWordsRequest(
            data,
            options | {"source": "text", "html": False, "order": "appearance", "hidden": False},
        )
        key = typed, options
        built = self._cache.get("bag", key, lambda: bagging.run(bag_request, progress))
        if cause := built.vectors.why_all_zero():
            raise BagError(cause)
        source, fitted = built.bag.source, built.bag.fitted
        assert isinstance(source, TextSource)
        documents = bagging.documents(source)[:SHOWN_DOCUMENTS]
        tokens = self._cache.get("tokens", key, lambda: _tokens(documents, fitted.recipe.terms))
        shown = list(chain(*tokens))
        columns = dict(zip(shown, fitted.vocabulary.columns(strings(shown)).tolist(), strict=True))
        grid = self._cache.get(
            "grid", (key, request.logarithm), lambda: _grid(data, built, request.logarithm)
        ).at(request.stage)
        titles, terms = grid.titles, grid.terms
        warnings = [built.refusal] if built.refusal else []
        if is_large := len(titles) * len(terms) > MOST_TABLE_CELLS:
            warnings.append(
                f"There is no Table output: {len(titles):,} × {len(terms):,} cells are more than "
                f"the {MOST_TABLE_CELLS:,} allowed. Use the Corpus output."
            )
        table = None if is_large else _table(grid)
        return VectorTableResult(
            built,
            source,
            texts=source.texts(data),
            tokens=tokens,
            columns=columns,
            grid=grid,
            table=table,
            warnings=warnings,
        )


def _tokens(documents: list[Document], rules: TermRules) -> list[list[str]]:
    of_each_size = (size.starts(SHOWN_TOKENS + 1).to_lists() for size in rules.terms(documents))
    return [
        list(islice(chain(*parts), SHOWN_TOKENS + 1)) for parts in zip(*of_each_size, strict=True)
    ]


def _grid(data: Table, built: BagOfWordsResult, logarithm: str) -> Grid:
    terms = to_numpy(built.bag.fitted.vocabulary.names)
    return Grid.of(read_titles(data), terms, built.vectors.matrix, logarithm)


def _table(grid: Grid) -> Table:
    terms = grid.terms.tolist()
    decimals = 0 if grid.matrix is grid.counts else 3
    features = [ContinuousVariable(term, number_of_decimals=decimals) for term in terms]
    domain = Domain(features, metas=[StringVariable(get_unique_names(terms, "Document"))])
    table = Table.from_numpy(
        domain, grid.matrix.toarray(), metas=grid.titles.astype(object)[:, None]
    )
    table.name = "Vectors"
    return table
