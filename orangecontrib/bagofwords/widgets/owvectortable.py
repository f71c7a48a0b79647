"""The Vector Table widget."""

from functools import partial
from html import escape

from AnyQt.QtCore import QSignalBlocker, QSize
from AnyQt.QtGui import QTextDocument
from AnyQt.QtPrintSupport import QPrintDialog, QPrinter
from AnyQt.QtWidgets import QLabel, QWidget
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Output
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.lesson_grid import LOGARITHMS, STAGES, Cell
from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.runners.vector_table import (
    SHOWN_TOKENS,
    STOP_LANGUAGES,
    VectorTableRequest,
    VectorTableResult,
    VectorTableRunner,
)
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import (
    Button,
    Check,
    Choice,
    Lines,
    Number,
    Tabs,
    bind,
)
from orangecontrib.bagofwords.widgets.common.highlighting import MarkedText
from orangecontrib.bagofwords.widgets.common.layouts import (
    add_box,
    column,
    plain_label,
    row,
    set_text_size,
    split,
)
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice
from orangecontrib.bagofwords.widgets.parts import lesson_pages as pages
from orangecontrib.bagofwords.widgets.parts.grid_view import FORMATS, GridView

TOKENS, DICTIONARY, VECTOR, GRID, ALL = range(5)


class OWVectorTable(BackgroundWidget):
    name = "Vector Table"
    description = "Turn a few documents into vectors, step by step, and practise it."
    icon = "icons/VectorTable-symbolic.svg"
    priority = 80
    keywords = "vector table, lesson, teach, exercise, steps, tf-idf, dictionary"

    class Inputs:
        corpus = Input("Corpus", Table)

    class Outputs:
        corpus = Output("Corpus", Corpus, default=True)
        table = Output("Table", Table, dynamic=False)

    settings_version = 1
    typed = Setting("The owl sees a mouse.\nA mouse sees the barn, the owl.", schema_only=True)
    text_columns = Setting([], schema_only=True)
    lowercase = Setting(True, schema_only=True)
    stop_language = Setting(None, schema_only=True)
    stage = Setting("counts", schema_only=True)
    logarithm = Setting("ln")
    tab = Setting(ALL, schema_only=True)
    practice = Setting(False, schema_only=True)
    #: What the student has typed into the cells, for each lesson's identity.
    answers = Setting({}, schema_only=True)
    text_size = Setting(12)

    nothing_shown = "No documents."

    def __init__(self) -> None:
        super().__init__()
        self.runner = VectorTableRunner(None)
        self._add_controls()
        self._add_steps()
        self.on_size_changed()
        self.ask()

    def _add_controls(self) -> None:
        self.editor = bind(self, "typed", Lines("One document a line…"), self.ask)
        self.editor.setMinimumWidth(300)
        text = bind(self, "text_columns", TextChoice(), self.ask)
        self.corpus_box = add_box(self.controlArea, "Corpus", ("Text:", text))
        self.corpus_box.hide()
        add_box(self.controlArea, "Documents", self.editor)
        add_box(
            self.controlArea,
            "Options",
            bind(self, "lowercase", Check("Lower case", "“The” and “the” are one word."), self.ask),
            ("Drop stop words:", bind(self, "stop_language", Choice(STOP_LANGUAGES), self.ask)),
            ("Go as far as:", bind(self, "stage", Choice(STAGES), self.ask)),
            ("Logarithm:", bind(self, "logarithm", Choice(LOGARITHMS), self.ask)),
            ("Text size:", bind(self, "text_size", Number(8, 40), self.on_size_changed)),
        )
        practice = Check("Hide the numbers", "Fill in the table, then have it checked.")
        self.check_button = Button("Check", clicked=self.check)
        printing = Button("Print Exercise…", clicked=self.choose_printer)
        bind(self, "practice", practice, self.draw)
        add_box(self.controlArea, "Practice", practice, self.check_button, printing)

    def _add_steps(self) -> None:
        self.views = [MarkedText() for _ in range(5)]  # one for each tab
        self.tokens, self.dictionary, self.vector, self.working, self.together = self.views
        self.document, self.n_read = Number(1, 1), Number(0, 0)
        self.next_button = Button("Next Word", clicked=self.n_read.stepUp)
        self.grid, self.copied = GridView(), plain_label()
        stepping, self.copying = QWidget(), QWidget()
        labels = QLabel("Document:"), QLabel("Words read:")
        parts = labels[0], self.document, labels[1], self.n_read, self.next_button
        row(*parts, parent=stepping).addStretch()
        buttons = [Button(form) for form in FORMATS]
        for button, form in zip(buttons, FORMATS, strict=True):
            button.clicked.connect(partial(self.copy, form))
        row(*buttons, self.copied, parent=self.copying).setStretchFactor(self.copied, 1)
        grid_page = column(self.copying, split(self.grid, self.working, [3, 2], True))
        steps = self.tokens, self.dictionary, column(stepping, self.vector), grid_page
        self.tabs = Tabs(dict(zip(pages.STEPS, steps, strict=True)) | {"All Steps": self.together})
        self.mainArea.layout().addWidget(self.tabs)
        bind(self, "tab", self.tabs, self.draw_page)
        self.document.edited.connect(self.on_document_changed)
        self.n_read.edited.connect(self.draw_page)
        self.grid.selectionModel().currentChanged.connect(self.draw_page)
        self.grid.filled_in.connect(self.check_button.setFocus)
        self.grid.copy_asked.connect(self.copy_to_clipboard)

    def sizeHint(self) -> QSize:
        return QSize(1100, 650)

    @Inputs.corpus
    def set_corpus(self, corpus: Table | None) -> None:
        self.runner = VectorTableRunner(corpus)
        self.editor.setEnabled(corpus is None)
        self.controls.text_columns.set_table(corpus)
        self.corpus_box.setVisible(corpus is not None)
        self.ask()

    def ask(self) -> None:
        self.controls.logarithm.setEnabled(self.stage not in ("counts", "df"))
        super().ask()

    def work(self) -> Work:
        request = VectorTableRequest(
            self.typed,
            lowercase=self.lowercase,
            stop_language=self.stop_language,
            stage=self.stage,
            logarithm=self.logarithm,
            text_columns=tuple(self.text_columns),
        )
        return partial(self.runner.run, request)

    def show_result(self, result: VectorTableResult, before: VectorTableResult | None) -> None:
        self.controls.lowercase.setEnabled("lowercase" not in result.built.request.locks())
        self.draw()
        if not before or before.built is not result.built:
            self.Outputs.corpus.send(result.built.corpus)
        self.Outputs.table.send(result.table)

    def clear_result(self) -> None:
        self.controls.lowercase.setEnabled(True)
        self.draw()

    def draw(self) -> None:
        lesson, answers = self.shown, None
        self.answers = {identity: typed for identity, typed in self.answers.items() if typed}
        if lesson and self.practice:
            answers = self.answers.setdefault(lesson.identity(), {})
        self.grid.model().show_grid(lesson and lesson.grid, answers)
        self.grid.fit_text()
        self.copied.clear()
        self.copying.setVisible(not self.practice)
        self.check_button.setEnabled(self.practice)
        if self.practice:
            self.tab = GRID
        for tab in (VECTOR, ALL):
            self.tabs.setTabEnabled(tab, not self.practice)
        if lesson:
            with QSignalBlocker(self.document):
                self.document.setMaximum(len(lesson.tokens))
        self.on_document_changed()

    def on_document_changed(self) -> None:
        if self.shown:
            n_tokens = len(self.shown.tokens[self.row()])
            with QSignalBlocker(self.n_read):
                self.n_read.setRange(0, min(n_tokens, SHOWN_TOKENS))
                self.n_read.setValue(0)
        self.draw_page()

    def row(self) -> int:
        assert self.shown is not None
        return min(int(self.document.value()), len(self.shown.tokens)) - 1

    def draw_page(self) -> None:
        self.views[self.tab].show_html(self.page(self.shown) if self.shown else "")
        self.next_button.setEnabled(self.n_read.value() < self.n_read.maximum())

    def page(self, lesson: VectorTableResult) -> str:
        if self.tab == TOKENS:
            return pages.tokens_page(lesson)
        if self.tab == DICTIONARY:
            return pages.dictionary_page(lesson)
        if self.tab == VECTOR:
            n_tokens = len(lesson.tokens[self.row()])
            return pages.vector_page(lesson, self.row(), min(int(self.n_read.value()), n_tokens))
        if self.tab == ALL:
            return pages.all_steps(lesson, self.row())
        index, model = self.grid.currentIndex(), self.grid.model()
        cell: Cell = index.row(), index.column()
        is_chosen = index.isValid() and model.grid is lesson.grid
        if is_chosen and (not self.practice or cell in model.verdicts):
            return self.score() + pages.cell_page(lesson, *cell)
        if not self.practice:
            return pages.meaning(lesson.grid) + "<p>Click a cell to see where it comes from.</p>"
        text = escape(lesson.excerpt(cell[0])) if is_chosen and cell[0] < len(lesson.texts) else ""
        return f"{self.score()}{pages.task(lesson.grid)}<p><b>{text}</b></p>"

    def score(self) -> str:
        model = self.grid.model()
        if not model.verdicts:
            return ""
        n_cells, n_right = model.rowCount() * model.columnCount(), sum(model.verdicts.values())
        n_wrong = len(model.verdicts) - n_right
        rest = f"{n_wrong:,} wrong, {n_cells - n_right - n_wrong:,} to do."
        return (
            f"<p><b>{n_right:,} of {n_cells:,} right.</b> {rest if n_right < n_cells else ''}</p>"
        )

    def check(self) -> None:
        if editor := self.grid.indexWidget(self.grid.currentIndex()):
            self.grid.closeEditor(editor, self.grid.itemDelegate().NoHint)
        self.grid.model().check()
        self.tab = GRID
        self.draw_page()

    def on_size_changed(self) -> None:
        headers = self.grid.horizontalHeader(), self.grid.verticalHeader()
        set_text_size(self.text_size, self.editor, self.grid, *headers, *self.views)
        self.grid.fit_text()

    def copy(self, form: str, _checked: bool = False) -> None:
        if not self.practice:
            self.copied.setText(self.grid.copy(form))

    def copy_to_clipboard(self) -> None:
        self.copy("Copy")

    def choose_printer(self) -> None:
        printer = QPrinter()
        if self.shown and QPrintDialog(printer, self).exec():
            self.print_exercise(printer)

    def print_exercise(self, printer: QPrinter) -> None:
        if self.shown:
            document = QTextDocument()
            document.setHtml(pages.exercise(self.shown))
            document.print(printer)

    def report_result(self, lesson: VectorTableResult) -> None:
        lowercase = "as in Preprocess Text" if not self.controls.lowercase.isEnabled() else None
        items = [
            ("Source", lesson.source.describe()),
            ("Lower case", lowercase or ("yes" if self.lowercase else "no")),
            ("Stop words dropped", STOP_LANGUAGES[self.stop_language]),
        ]
        n_documents, n_words = lesson.grid.counts.shape
        self.report_sentences(
            f"The steps from {counted(n_documents, 'document')} to a table of numbers, with a "
            f"column for each of {counted(n_words, 'word')}."
        )
        self.report_texts(items, lesson.warnings)
        self.report_raw(
            pages.exercise(lesson) if self.practice else pages.all_steps(lesson, self.row())
        )


if __name__ == "__main__":
    WidgetPreview(OWVectorTable).run()
