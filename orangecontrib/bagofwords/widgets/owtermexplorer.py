"""The Term Explorer widget."""

from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import numpy as np
from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QLineEdit
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Output
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.term_figures import MEAN, TOTAL
from orangecontrib.bagofwords.core.wording import counted, percent, quoted, shortened, some_of
from orangecontrib.bagofwords.runners.term_explorer.runner import (
    DOCUMENTS_INSIDE,
    DOCUMENTS_OUTSIDE,
    MEASURES,
    MOST_HEATMAP_TERMS,
    TermExplorerRequest,
    TermExplorerResult,
    TermExplorerRunner,
)
from orangecontrib.bagofwords.tables.texts import categorical_variables
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.bar_chart import BarChart
from orangecontrib.bagofwords.widgets.common.controls import Check, Choice, Number, Tabs, bind
from orangecontrib.bagofwords.widgets.common.figure import Figure
from orangecontrib.bagofwords.widgets.common.highlighting import ORANGE, MarkedText, marked, shade
from orangecontrib.bagofwords.widgets.common.layouts import add_box, column, plain_label, split
from orangecontrib.bagofwords.widgets.common.matrix_plot import MatrixPlot
from orangecontrib.bagofwords.widgets.common.tables import (
    Column,
    TableModel,
    TableView,
    term_columns,
)
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice

STYLES = {
    **dict.fromkeys(("In group", "In the rest", DOCUMENTS_INSIDE, DOCUMENTS_OUTSIDE), ",.0f"),
    **dict.fromkeys(MEASURES.values(), ",.2f"),
    "FDR": ".2g",
}
_TIPS = {
    "In group": "How often the term occurs in the group's documents.",
    "In the rest": "How often it occurs in the other documents.",
    "FDR": "The false discovery rate: about this share of the terms that pass at it are flukes.",
}
NO_GROUPS: dict[Any, str] = {None: "(No categories)"}
#: The picture that Save Image takes on each tab.
PICTURES = ("top.ci", "top.ci", "heatmap.ci", "contrast.ci")


class OWTermExplorer(BackgroundWidget):
    name = "Term Explorer"
    description = "See the top terms, where they occur, and which ones set a group apart."
    icon = "icons/TermExplorer-symbolic.svg"
    priority = 50
    keywords = "term explorer, top words, frequency, heatmap, keyness, context, concordance"

    class Inputs:
        corpus = Input("Corpus", Table)

    class Outputs:
        words = Output("Selected Words", Table, default=True, dynamic=False)
        terms = Output("Terms", Table, dynamic=False)
        documents = Output("Matching Documents", Table)

    graph_name = PICTURES[0]

    settings_version = 1
    tab = Setting(0, schema_only=True)
    text_columns = Setting([], schema_only=True)
    n_top = Setting(10)
    n_heatmap_terms = Setting(40)
    hides_stop_words = Setting(True)
    measure = Setting("log_likelihood")
    #: Not remembered, or one look at the untested ranking would become the default.
    most_fdr = Setting(0.05, schema_only=True)
    #: A variable's name and one of its values; None for the first that there is.
    group = Setting(None, schema_only=True)
    selected = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.runner: TermExplorerRunner | None = None

        self.summary, self.groups = plain_label(), Choice(NO_GROUPS)
        self.groups.setSizeAdjustPolicy(Choice.AdjustToMinimumContentsLengthWithIcon)
        self.groups.edited.connect(self.on_group_chosen)
        n_top, n_heatmap = Number(1, 40), Number(1, MOST_HEATMAP_TERMS, tip="By mean weight.")
        measure = Choice(MEASURES, "How much a term's counts differ between group and rest.")
        most_fdr = Number(0.001, 1, 3, _TIPS["FDR"])
        hides = Check("Hide stop words", "Words such as “the”, and numbers. A search finds them.")
        text = bind(self, "text_columns", TextChoice(), self.ask)
        add_box(self.controlArea, "Corpus", ("Text:", text), self.summary)
        sizes = ("In charts:", n_top), ("In the heatmap:", n_heatmap)
        add_box(self.controlArea, "Terms to show", *sizes, hides)
        lines = self.groups, ("Rank by:", measure), ("FDR up to:", most_fdr)
        add_box(self.controlArea, "Distinctive terms of", *lines)
        self.controlArea.layout().addStretch()

        self.by_count, self.by_weight, self.by_measure = BarChart(), BarChart(), BarChart()
        self.top, self.contrast = Figure(self.by_count, self.by_weight), Figure(self.by_measure)
        self.search = QLineEdit(placeholderText="Search terms…", clearButtonEnabled=True)
        self.table, self.distinctive = TableView(TableModel(self), 1), TableView(TableModel(self))
        self.examples, self.heatmap, self.verdict = MarkedText(), MatrixPlot(), plain_label()
        tabs = Tabs(
            {
                "Top Terms": self.top,
                "Terms in Context": split(
                    column(self.search, self.table), self.examples, [1, 1], True
                ),
                "Heatmap": self.heatmap,
                "Distinctive Terms": column(
                    self.verdict, split(self.contrast, self.distinctive, [2, 1], True)
                ),
            }
        )
        self.mainArea.layout().addWidget(tabs)
        bind(self, "tab", tabs, self.on_tab_changed)
        bind(self, "n_top", n_top, self.draw_charts)
        for name, control in (
            ("n_heatmap_terms", n_heatmap),
            ("hides_stop_words", hides),
            ("measure", measure),
            ("most_fdr", most_fdr),
        ):
            bind(self, name, control, self.ask)
        self.search.textChanged.connect(self.filter_terms)
        self.table.selected.connect(lambda: self.select(self.table.selected_rows()))
        self.distinctive.selected.connect(self.on_distinctive_selected)
        self.heatmap.clicked.connect(self.on_cell_clicked)
        self.on_tab_changed()
        self.clear_shown()

    def sizeHint(self) -> QSize:
        return QSize(1150, 640)

    @Inputs.corpus
    def set_corpus(self, corpus: Table | None) -> None:
        self.runner = None if corpus is None else TermExplorerRunner(corpus)
        self.controls.text_columns.set_table(corpus, follows_bag=True)
        variables = [] if corpus is None else categorical_variables(corpus)
        groups = {(v.name, x): f"{v.name}: {x}" for v in variables for x in v.values}
        self.groups.set_choices(groups or NO_GROUPS)
        if self.group in groups:
            self.groups.show_value(self.group)
        self.ask()

    def on_tab_changed(self) -> None:
        self.graph_name = PICTURES[self.tab]

    def on_group_chosen(self) -> None:
        self.group = self.groups.read_value()
        self.ask()

    def on_distinctive_selected(self) -> None:
        if self.shown and self.shown.distinctive:
            self.select(self.shown.distinctive.ranked[self.distinctive.selected_rows()])

    def on_cell_clicked(self, _row: int, position: int) -> None:
        if self.shown:
            self.select(self.shown.heatmap.terms[[position]])

    def select(self, terms: np.ndarray) -> None:
        if self.shown:
            self.selected = self.shown.matrix.terms[terms].tolist()
            self.ask()

    def work(self) -> Work | None:
        request = TermExplorerRequest(
            self.n_heatmap_terms,
            self.groups.read_value(),
            self.measure,
            self.most_fdr,
            selected=tuple(self.selected),
            text_columns=tuple(self.text_columns),
            hides_stop_words=self.hides_stop_words,
        )
        return partial(self.runner.run, request) if self.runner else None

    def show_result(self, result: TermExplorerResult, before: TermExplorerResult | None) -> None:
        matrix, distinctive = result.matrix, result.distinctive
        self.summary.setText(matrix.describe())
        has_new_list = not before or before.is_shown is not result.is_shown
        has_new_ranking = not before or before.terms is not result.terms
        if has_new_list:
            self.table.model().set_columns(term_columns(result.figures), len(matrix.terms))
            self.filter_terms()
        if not before or before.heatmap is not result.heatmap:
            heatmap = result.heatmap
            names = heatmap.titles, matrix.terms[heatmap.terms]
            self.heatmap.show_matrix(heatmap.is_present * np.uint8(1), names)
            self.heatmap.show_classes(matrix.corpus, heatmap.documents)
        if has_new_ranking:
            self.show_distinctive(result)
            self.Outputs.terms.send(result.terms)
        if has_new_list or has_new_ranking:
            self.draw_charts()
        self.table.select_rows(result.selected)
        if distinctive:
            self.distinctive.select_rows(
                np.flatnonzero(np.isin(distinctive.ranked, result.selected))
            )
        self.show_examples(result)
        self.Outputs.words.send(result.words)
        self.Outputs.documents.send(result.documents)

    def show_distinctive(self, result: TermExplorerResult) -> None:
        if (distinctive := result.distinctive) is None:
            self.distinctive.fill({}, STYLES)
            needs = "To compare groups, the documents need a category, such as a class or a folder."
            self.verdict.setText("" if result.request.group else needs)
            return
        # All three measures would leave the terms no room.
        others = {label for name, label in MEASURES.items() if name != result.request.measure}
        columns = {
            heading: values[distinctive.ranked]
            for heading, values in {"Term": result.matrix.terms, **distinctive.columns}.items()
            if heading not in others
        }
        self.distinctive.fill(columns, STYLES, tips=_TIPS)
        self.verdict.setText(distinctive.describe())

    def clear_result(self) -> None:
        self.summary.setText(self.nothing_shown)
        for table in (self.table, self.distinctive):
            table.fill({}, STYLES)
        self.heatmap.clear()
        self.verdict.clear()
        self.examples.show_html("")
        self.draw_charts()

    def filter_terms(self) -> None:
        if self.shown:
            text = self.search.text()
            mask = self.shown.figures.matching(text) if text else self.shown.is_shown
            self.table.model().show_only(mask)
            self.table.select_rows(self.shown.selected)

    def draw_charts(self) -> None:
        for chart in (self.by_count, self.by_weight, self.by_measure):
            chart.set_bars([], [], "")
        if (shown := self.shown) is None:
            return
        terms, figures = shown.matrix.terms, shown.figures
        for chart, heading in ((self.by_count, TOTAL), (self.by_weight, MEAN)):
            order = shown.top(heading, self.n_top)
            chart.set_bars(terms[order], figures.figures[heading][order], heading)
        if shown.distinctive and shown.request.group:
            more, less = shown.distinctive.ends(self.n_top)
            order, strength = np.r_[more, less[::-1]], shown.distinctive.strength
            title = f"{MEASURES[shown.request.measure]}:  ← the rest  |  {shown.request.group[1]} →"
            self.by_measure.set_bars(terms[order], strength[order], title)

    def show_examples(self, result: TermExplorerResult) -> None:
        rows = "".join(
            f"<tr><td width='20%' style='color: #888'>"
            f"{escape(shortened(example.title, 60))}</td>"
            f"<td>{marked(example.text, [(example.start, example.end, shade(ORANGE))])}</td></tr>"
            for example in result.examples
        )
        where = f"In {counted(len(result.documents or ()), 'document')}."
        heading = where if len(result.selected) else "Select a term to see it in context."
        self.examples.show_html(f"<p>{heading}</p><table cellpadding='2'>{rows}</table>")

    def report_result(self, result: TermExplorerResult) -> None:
        terms = result.matrix.terms
        besides = "" if result.is_shown.all() else ", without numbers and known stop words,"
        top = quoted(terms[result.top(TOTAL, 5)])
        self.report_sentences(f"The most frequent terms{besides} are {top}.")
        self.report_texts([("Corpus", result.matrix.describe())], result.warnings)
        self.report_plot("Top terms", self.top.ci)
        self.report_caption("By how often they occur, and by their average weight in a document.")
        self.report_distinctive(result)
        self.report_plot("Which documents have which terms", self.heatmap.ci)
        self.report_caption("A row is a document. It is blue where the document has the term.")
        if len(result.selected):
            title = f"In context: {some_of(terms[result.selected], 20)}"
            self.report_raw(escape(title), self.examples.html)

    def report_distinctive(self, result: TermExplorerResult) -> None:
        if not (distinctive := result.distinctive) or not (group := result.request.group):
            return
        self.report_name(escape(f"Distinctive terms of “{group[1]}” in “{group[0]}”"))
        self.report_sentences(distinctive.describe())
        if not len(distinctive.ranked):
            return
        self.report_plot(self.contrast.ci)
        self.report_caption("A longer bar is a clearer difference: blue for the group.")
        columns = [Column.of("Term", result.matrix.terms)]
        for heading, having, size in (
            ("The group's documents with it", DOCUMENTS_INSIDE, distinctive.n_inside),
            ("The other documents with it", DOCUMENTS_OUTSIDE, distinctive.n_outside),
        ):
            columns.append(_share_column(heading, distinctive.columns[having], size))
        more, less = distinctive.ends(len(distinctive.ranked))
        for title, rows in (("More in the group", more), ("More in the rest", less)):
            if len(rows):
                self.report_list(title, columns, rows, self.n_top)


def _share_column(heading: str, having: np.ndarray, size: int) -> Column:
    return replace(
        Column.of(heading, having, ",.0f"),
        text=lambda row: f"{having[row]:,.0f} ({percent(having[row] / size)})",
    )


if __name__ == "__main__":
    WidgetPreview(OWTermExplorer).run(Corpus.from_file("grimm-tales-selected"))
