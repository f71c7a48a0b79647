"""The Similar Documents widget."""

import re
from functools import partial
from html import escape
from itertools import zip_longest
from typing import Any

import numpy as np
from AnyQt.QtCore import QSize, Signal
from AnyQt.QtWidgets import QLabel, QLineEdit, QWidget
from Orange.data import Table
from Orange.misc import DistMatrix
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output, OWWidget
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.core.wording import counted, shortened, some_of
from orangecontrib.bagofwords.runners.pair_texts import PairText
from orangecontrib.bagofwords.runners.similar_documents import (
    COPIES,
    MOST_MAPPED,
    NEAR_DUPLICATE,
    NEIGHBOURS,
    PAIRS,
    SCORINGS,
    SEARCH,
    SimilarDocumentsRequest,
    SimilarDocumentsResult,
    SimilarDocumentsRunner,
)
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import Choice, Number, Tabs, Text, bind
from orangecontrib.bagofwords.widgets.common.highlighting import ORANGE, MarkedText, marked, shade
from orangecontrib.bagofwords.widgets.common.layouts import column, plain_label, row, split
from orangecontrib.bagofwords.widgets.common.matrix_plot import MatrixPlot
from orangecontrib.bagofwords.widgets.common.tables import TableModel, TableView
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice

STYLES = dict.fromkeys(("Cosine", "BM25", "In the first", "In the second", "Product"), ".3f")
STYLES |= dict.fromkeys(("Row", "Other row", "Copies"), ",d")
TITLES = {PAIRS: "Closest Pairs", NEIGHBOURS: "Neighbours", SEARCH: "Search", COPIES: "Copies"}
MEANINGS = {
    "Cosine": "The cosine tells how alike two texts are: 1 if they have the same words, and 0 if "
    "they share none.",
    "BM25": "BM25 is a search engine's score: the higher, the better a document fits the query.",
}
#: With more documents the tree is a black block, and in a report no name could be read.
_MOST_WITH_TREE, _MOST_REPORTED_ON_MAP = 500, 150
_MOST_REPORTED_CHARACTERS = 1000


class OWSimilarDocuments(BackgroundWidget):
    name = "Similar Documents"
    description = "Map which documents are alike, find copies and the closest pairs, and search."
    icon = "icons/SimilarDocuments-symbolic.svg"
    priority = 60
    keywords = "similar documents, cosine, clustermap, neighbours, copies, duplicates, search, bm25"

    class Inputs:
        corpus = Input("Corpus", Table, default=True)
        queries = Input("Queries", Table)

    class Outputs:
        documents = Output("Selected Documents", Table, default=True)
        pairs = Output("Pairs", Table, dynamic=False)
        shared = Output("Shared Terms", Table, dynamic=False)
        distances = Output("Distances", DistMatrix)
        copies = Output("Copies", Table)

    class Information(OWWidget.Information):
        no_map = Msg(f"The map and Distances are left out above {MOST_MAPPED:,} documents.")

    #: From the task's thread, with a result whose list is not finished.
    found_early = Signal(object)

    want_control_area = False
    graph_name = "map.ci"

    settings_version = 2
    text_columns = Setting([], schema_only=True)
    view = Setting(PAIRS, schema_only=True)
    least_cosine = Setting(0.0, schema_only=True)
    least_for_copies = Setting(NEAR_DUPLICATE, schema_only=True)
    k = Setting(10)
    n_results = Setting(10)
    typed = Setting("", schema_only=True)
    scoring = Setting("cosine")
    #: The keys of the pairs' first documents and of their second ones. None is the top of the list.
    chosen = Setting(None, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.runner: SimilarDocumentsRunner | None = None
        self.queries: Table | None = None
        self.request: SimilarDocumentsRequest | None = None

        self.summary, self.pair, self.map = plain_label(), plain_label(), MatrixPlot(190)
        self.extent = plain_label()
        self.list, self.shared = (
            TableView(TableModel(self), stretched=2),
            TableView(TableModel(self)),
        )
        self.map.setMinimumWidth(440)
        self.texts = MarkedText(), MarkedText()
        self.title_filter = QLineEdit(placeholderText="Find a title…", clearButtonEnabled=True)
        tabs = self._add_tabs()
        pair = column(self.pair, split(split(*self.texts, [1, 1]), self.shared, [3, 2], True))
        lists = split(column(tabs, self.list, self.extent), pair, [1, 1], True)
        heading, text = QWidget(), bind(self, "text_columns", TextChoice(), self.ask)
        text.setMinimumContentsLength(14)
        row(QLabel("Text:"), text, self.summary, parent=heading).setStretch(2, 1)
        self.mainArea.layout().addWidget(column(heading, split(self.map, lists, [4, 5])))
        self.title_filter.textChanged.connect(self.filter_titles)
        self.list.selected.connect(self.on_pairs_selected)
        self.map.clicked.connect(self.on_cell_clicked)
        self.found_early.connect(self.on_found_early)
        self.clear_shown()

    def _add_tabs(self) -> Tabs:
        """Each has only the options of its list. The list below them is one for all."""

        def bound(name: str, control: QWidget) -> QWidget:
            return bind(self, name, control, self.on_list_changed)

        typed = Text(
            "Type a query and press Enter…", "With no text here, the Queries input is used."
        )
        lines = {
            PAIRS: (
                QLabel("Cosine of at least:"),
                bound("least_cosine", Number(0, 1, 2, MEANINGS["Cosine"])),
            ),
            NEIGHBOURS: (
                self.title_filter,
                QLabel("Each:"),
                bound("k", Number(1, 100, tip="How many neighbours each document has.")),
            ),
            SEARCH: (
                bound("typed", typed),
                bound("scoring", Choice(SCORINGS, "\n".join(MEANINGS.values()))),
                QLabel("Results:"),
                bound("n_results", Number(1, 1000, tip="How many results each query has.")),
            ),
            COPIES: (
                QLabel("A copy has a cosine of at least:"),
                bound("least_for_copies", Number(0.5, 1, 2, MEANINGS["Cosine"])),
            ),
        }
        pages = {title: QWidget() for title in TITLES.values()}
        for view, page in enumerate(pages.values()):
            line = row(*lines[view], parent=page)
            line.setContentsMargins(6, 6, 6, 6)
            if view in (PAIRS, COPIES):
                line.addStretch()
        return bound("view", Tabs(pages))

    def sizeHint(self) -> QSize:
        return QSize(1250, 660)

    @Inputs.corpus
    def set_corpus(self, corpus: Table | None) -> None:
        self.runner = None if corpus is None else SimilarDocumentsRunner(corpus)
        self.controls.text_columns.set_table(corpus, follows_bag=True)

    @Inputs.queries
    def set_queries(self, queries: Table | None) -> None:
        if self.shown and queries is not None and self.view != SEARCH:
            self.view, self.chosen = SEARCH, None
        self.queries = queries

    def handleNewSignals(self) -> None:
        self.ask()

    def on_list_changed(self) -> None:
        self.choose(None)

    def on_pairs_selected(self) -> None:
        if self.shown:
            pairs = self.shown.ranking.pairs.take(self.list.selected_rows())
            self.choose(self.shown.selection(pairs.first, pairs.second))

    def on_cell_clicked(self, row_: int, column_: int) -> None:
        if self.shown and self.shown.clustering:
            self.view = PAIRS if self.view in (SEARCH, COPIES) else self.view
            first, second = self.shown.clustering.order[[row_, column_]].tolist()
            keys = self.shown.keys[1]
            self.choose((keys.selection([first]), keys.selection([second])))

    def on_found_early(self, result: SimilarDocumentsResult) -> None:
        if result.request is self.request:  # else its task was stopped meanwhile
            self._show(result)

    def choose(self, pairs: tuple[str, str] | None) -> None:
        self.chosen = pairs
        self.ask()

    def work(self) -> Work | None:
        self.request = SimilarDocumentsRequest(
            view=self.view,
            least_cosine=self.least_cosine,
            k=self.n_results if self.view == SEARCH else self.k,
            typed=self.typed,
            scoring=self.scoring,
            chosen=self.chosen,
            queries=self.queries,
            text_columns=tuple(self.text_columns),
            least_for_copies=self.least_for_copies,
        )
        if self.runner is None:
            return None
        return partial(self.runner.run, self.request, show_early=self.found_early.emit)

    def show_result(
        self, result: SimilarDocumentsResult, before: SimilarDocumentsResult | None
    ) -> None:
        if self.chosen and isinstance(self.chosen[0], list):  # an older workflow's row numbers
            self.chosen = result.selection(*np.array(result.chosen, int).reshape(-1, 2).T)
        self.summary.setText(result.matrix.describe())
        if not before or before.matrix is not result.matrix:
            self.draw_map(result)
            self.Information.no_map(shown=not result.map and len(result.matrix.corpus) > 1)
            self.Outputs.distances.send(result.map.distances if result.map else None)
        # Other widgets could not tell an unfinished list from a whole one.
        is_finished = result.ranking.is_finished
        if not before or before.ranking is not result.ranking:
            self.extent.setText(result.ranking.extent)
            self.list.fill(result.ranking.columns, STYLES, result.ranking.orders)
            self.filter_titles()
            self.Outputs.pairs.send(result.ranking.table if is_finished else None)
            self.Outputs.copies.send(result.copies if is_finished else None)
        self.show_chosen(result)
        self.Outputs.documents.send(result.documents if is_finished else None)
        self.Outputs.shared.send(result.shared_table if is_finished else None)

    def clear_result(self) -> None:
        self.summary.setText(self.nothing_shown)
        self.Information.no_map.clear()
        self.pair.clear()
        self.extent.clear()
        self.map.clear()
        self.show_texts([])
        for table in (self.list, self.shared):
            table.fill({}, STYLES)

    def draw_map(self, result: SimilarDocumentsResult) -> None:
        self.map.setVisible(result.map is not None)
        if result.map is None:
            self.map.clear()
            return
        order = result.map.clustering.order
        titles, scale = result.matrix.titles[order], ("Cosine", max(result.map.highest, 0.01))
        tree = result.map.clustering.branches() if len(order) <= _MOST_WITH_TREE else None
        self.map.show_matrix(result.map.cosines, (titles, titles), scale, tree)
        self.map.show_classes(result.matrix.corpus, order)

    def filter_titles(self) -> None:
        if self.shown and self.shown.request.view == NEIGHBOURS:
            wanted = self.title_filter.text().lower()
            has_it = np.array([wanted in title.lower() for title in self.shown.matrix.titles])
            self.list.model().show_only(has_it[self.shown.ranking.pairs.first])

    def show_chosen(self, result: SimilarDocumentsResult) -> None:
        ranking, is_search = result.ranking, result.request.view == SEARCH
        self.shared.fill(result.shared, STYLES)
        self.show_texts(result.texts)
        self.list.select_rows(result.chosen_rows)
        self.map.mark(None)
        if not result.chosen:
            self.pair.setText("Select a pair." if len(ranking.pairs) else "Nothing is listed.")
            return
        first, second = result.chosen[0]
        if result.clustering and not is_search:
            self.map.mark(tuple(np.argsort(result.clustering.order)[[first, second]]))
        products = result.shared["Product"]
        self.pair.setText(
            f"The two share {counted(len(products), 'term')}. "
            f"{ranking.score_name}, the sum of the products: {products.sum():.3f}"
        )

    def show_texts(self, texts: list[PairText]) -> None:
        for view, text in zip_longest(self.texts, texts):
            view.show_html(_html(text) if text else "")

    def report_result(self, shown: SimilarDocumentsResult) -> None:
        request, ranking, listed = shown.request, shown.ranking, self.list.model()
        self.report_sentences(_finding(shown))
        method = MEANINGS[ranking.score_name]
        if request.view == COPIES:
            method += (
                f" A copy has a cosine of at least {request.least_for_copies:g} with an earlier "
                "document. An exact one repeats a text but for capitals and spaces."
            )
        items = [("Corpus", shown.matrix.describe()), ("Method", method)]
        if ranking.extent and ranking.is_finished and not ranking.groups:
            items.append(("List", ranking.extent))
        self.report_texts(items, shown.warnings)
        if len(listed.rows):
            self.report_list(TITLES[request.view], listed.columns, listed.rows)
        is_small = len(shown.matrix.corpus) <= _MOST_REPORTED_ON_MAP
        if shown.map and is_small and request.view in (PAIRS, NEIGHBOURS):
            self.report_plot("All pairs", self.map.ci)
            self.report_sentences("The darker a cell, the more alike its two documents are.")
        if shown.chosen:
            terms = shown.shared["Term"].tolist()
            self.report_name("The selected pair")
            self.report_sentences(
                f"The terms that they share, the weightiest first: {some_of(terms, 15) or 'none'}."
            )
            for text in shown.texts:
                self.report_raw(_html(text.start(_MOST_REPORTED_CHARACTERS)))

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        if (version or 0) < 2:
            if "k" in settings:
                settings.setdefault("n_results", settings["k"])
            if (pairs := settings.get("chosen")) is not None:
                settings["chosen"] = [first for first, _ in pairs], [second for _, second in pairs]


def _finding(result: SimilarDocumentsResult) -> str:
    ranking = result.ranking
    if ranking.groups or not ranking.is_finished:
        return ranking.extent
    if not len(ranking.pairs):
        return "Nothing was found."
    best = int(ranking.pairs.scores.argmax())
    first, second = (shortened(texts[best], 100) for texts in [*ranking.columns.values()][:2])
    score = f"{ranking.score_name}: {ranking.pairs.scores[best]:.3f}"
    if result.request.view == SEARCH:
        return f"The best match for “{first}” is “{second}” ({score})."
    return f"No two documents are more alike than “{first}” and “{second}” ({score})."


def _html(text: PairText) -> str:
    # Even the least of the shared terms must be seen to be marked.
    marks = [(*span, shade(ORANGE, 0.25 + 0.75 * s**0.7)) for span, s in text.strengths.items()]
    # A paper's lines would be broken twice in so narrow a view. Its paragraphs stay.
    html = marked(re.sub(r"(?<!\n)\n(?!\n)", " ", text.text), marks)
    if text.is_cut:
        html += "<p><i>… The text goes on. The shared terms are those of all of it.</i></p>"
    if text.text and " ".join(text.text[:200].split()).startswith(text.title.rstrip("…")):
        return html  # its title is only the start of the text
    return f"<p><b>{escape(shortened(text.title, 200))}</b></p>{html}"


if __name__ == "__main__":
    WidgetPreview(OWSimilarDocuments).run(Corpus.from_file("grimm-tales-selected"))
