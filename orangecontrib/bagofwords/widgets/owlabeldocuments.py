"""The Label Documents widget."""

from collections.abc import Callable
from functools import partial

import numpy as np
from AnyQt.QtCore import QSignalBlocker, QSize, Qt
from AnyQt.QtGui import QKeyEvent
from AnyQt.QtWidgets import QInputDialog, QMenu
from Orange.base import Model
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.runners.label_documents.desk import Desk, Question
from orangecontrib.bagofwords.runners.label_documents.labels import Labels
from orangecontrib.bagofwords.runners.label_documents.runner import (
    LabelDocumentsRequest,
    LabelDocumentsResult,
    LabelDocumentsRunner,
)
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import Check, Choice, Tabs, bind
from orangecontrib.bagofwords.widgets.common.figure import Figure
from orangecontrib.bagofwords.widgets.common.layouts import add_box, plain_label
from orangecontrib.bagofwords.widgets.common.shares_view import SharesView
from orangecontrib.bagofwords.widgets.common.tables import Column
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice
from orangecontrib.bagofwords.widgets.parts.label_page import LabelPage
from orangecontrib.bagofwords.widgets.parts.learning_curve import LearningCurve

LABEL, ACCURACY, SHARES = range(3)


class OWLabelDocuments(BackgroundWidget):
    name = "Label Documents"
    description = "Code a few documents by hand, and get the rest coded, with shares to trust."
    icon = "icons/LabelDocuments-symbolic.svg"
    priority = 16
    keywords = "label documents, annotate, code, coding, tag, active learning, survey"

    class Inputs:
        corpus = Input("Corpus", Table)

    class Outputs:
        documents = Output("Documents", Table, default=True)
        queue = Output("Queue", Table, explicit=True)
        model = Output("Model", Model, dynamic=False)
        shares = Output("Shares", Table, explicit=True, dynamic=False)

    class Error(BackgroundWidget.Error):
        bad_name = Msg("{}")

    graph_name = "shares.figure.ci"

    settings_version = 1
    #: `Labels.stored`, and the `Question` on the screen.
    labels = Setting({}, schema_only=True)
    question = Setting(("", False), schema_only=True)
    text_columns = Setting([], schema_only=True)
    is_several = Setting(False, schema_only=True)
    uses_seeds = Setting(True, schema_only=True)
    uses_given = Setting(True, schema_only=True)
    shows_suggestion = Setting(True)
    shares_by = Setting("", schema_only=True)
    model_code = Setting("", schema_only=True)
    tab = Setting(LABEL, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.runner: LabelDocumentsRunner | None = None
        self.desk = Desk(Labels.restored(self.labels), Question(*self.question))
        #: With several codes for a document: those that are pressed, and for which question.
        self.ticked: tuple[str, list[str]] = "", []
        #: Whether one was pressed, so that Enter no longer means the suggestion.
        self.is_touched = False
        self.matches: np.ndarray | None = None
        self._drawn: dict[int, object] = {}

        several = Check("Several for a document", "Press their keys, and then Enter.")
        suggestion = Check("Show suggestions", "Never for a document that is drawn at random.")
        seeds = Check("Start from Themes or Codebook", "Their codes, as suggestions only.")
        self.model_choice = Choice({}, "The Model output predicts this code, as yes or no.")
        self.model_label, self.counts = plain_label("Send the model of:"), plain_label()
        self.verdict = plain_label()
        text = bind(self, "text_columns", TextChoice(), self.on_text_changed)
        given = Check("Use the data's labels", "Untick it to code the documents in another way.")
        bind(self, "uses_given", given, self.on_text_changed)
        add_box(self.controlArea, "Corpus", ("Text:", text), given, self.counts)
        add_box(
            self.controlArea,
            "Codes",
            bind(self, "is_several", several, self.on_option_changed),
            bind(self, "shows_suggestion", suggestion, self.show_desk),
            bind(self, "uses_seeds", seeds, self.on_option_changed),
            self.model_label,
            self.model_choice,
        )
        add_box(self.controlArea, "How good the model is", self.verdict)
        self.controlArea.layout().addStretch()
        self.verdict.setMinimumWidth(30 * self.fontMetrics().horizontalAdvance("n"))

        self.page = page = LabelPage()
        self.curve, self.shares = LearningCurve(), SharesView()
        self.curve_figure = Figure(self.curve)
        tabs = Tabs({"Label": page, "Accuracy": self.curve_figure, "Shares": self.shares})
        self.mainArea.layout().addWidget(bind(self, "tab", tabs, self.draw_tab))
        bind(self, "shares_by", self.shares.by, self.ask)
        self.model_choice.edited.connect(self.on_model_chosen)
        page.buttons.pressed.connect(self.on_code_pressed)
        page.buttons.menu_asked.connect(self.fill_menu)
        page.new_code.returnPressed.connect(self.on_code_typed)
        page.search.returnPressed.connect(self.on_search)
        page.search.textChanged.connect(lambda text: None if text else self.on_search())
        page.which.edited.connect(self.on_list_chosen)
        page.list.selected.connect(self.on_row_selected)
        page.accept.clicked.connect(self.on_accepted)
        page.none.clicked.connect(lambda: self.act(self.desk.answer, []))
        page.skip.clicked.connect(lambda: self.act(self.desk.answer, None))
        page.back.clicked.connect(lambda: self.act(self.desk.go_back))
        page.undo.clicked.connect(lambda: self.act(self.desk.undo))
        self.clear_shown()

    def sizeHint(self) -> QSize:
        return QSize(1100, 680)

    def showEvent(self, event: object) -> None:
        super().showEvent(event)
        self.page.document.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_letter = event.text().isalpha() and not event.modifiers() & Qt.ControlModifier
        if event.key() == Qt.Key_Escape and self.focusWidget() in self.page.fields:
            self.page.document.setFocus()  # back to the codes' keys; Qt would close the window
        elif is_letter and self.tab == LABEL:  # it is no code's key, so it begins a new code
            self.page.new_code.setFocus()
            self.page.new_code.setText(event.text())
        else:
            super().keyPressEvent(event)

    @Inputs.corpus
    def set_corpus(self, corpus: Table | None) -> None:
        self.runner = None if corpus is None else LabelDocumentsRunner(corpus)
        self.controls.text_columns.set_table(corpus, follows_bag=True)
        self.shares.by.set_table(corpus)
        self.on_text_changed()

    def on_text_changed(self) -> None:
        """Until the new texts are read, no key may label one of the old."""
        self.clear_result()
        self.ask()

    def on_option_changed(self) -> None:
        self.desk.take(self.desk.advice, self.uses_seeds, self.is_several)
        self.show_desk()
        self.ask()

    def on_model_chosen(self) -> None:
        self.model_code = self.model_choice.read_value()
        self.ask()

    # What the user does to the labels

    def act(self, action: Callable[..., None], *arguments: object) -> None:
        latest, sheet = self.runner.advice if self.runner else None, self.desk.sheet
        if latest and sheet and latest.sheet.pool is sheet.pool:
            self.desk.advice = latest  # its result may have been stopped by the last key
        self.Error.bad_name.clear()
        action(*arguments)
        self.labels, self.question = self.desk.labels.stored(), tuple(self.desk.question)
        if self.desk.sheet and self.desk.labels.answers and not self.text_columns:
            self.text_columns = list(self.desk.sheet.pool.columns)  # added rows must not change it
        self.ticked = "", []
        self.show_desk()
        self.ask()

    def on_code_pressed(self, number: int) -> None:
        self.page.document.setFocus()
        name, codes = self.desk.names[number], self.ticked[1]
        if self.desk.text is not None and not self.desk.is_several:
            self.act(self.desk.answer, [name])
            return
        self.ticked = (
            self.desk.question.key,
            [c for c in self.desk.names if (c in codes) != (c == name)],
        )
        self.is_touched = True
        self.show_desk()

    def on_accepted(self) -> None:
        self.act(self.desk.answer, self.ticked[1] if self.is_touched else self.suggestion()[0])

    def on_code_typed(self) -> None:
        """The document on the screen gets the new code."""
        name, ticked = self.page.new_code.text(), self.ticked
        if name.strip() and self.edit_codes(Labels.added, name):
            self.ticked = ticked
            self.page.new_code.clear()
            self.on_code_pressed(self.desk.names.index(self.desk.labels.spelling(name)))

    def edit_codes(self, edit: Callable[..., Labels], *names: str) -> bool:
        try:
            labels = edit(self.desk.with_all_codes(), *names)
        except BagError as error:
            self.Error.bad_name(str(error))
            return False
        self.act(self.desk.change, labels)
        return True

    def fill_menu(self, number: int, menu: QMenu) -> None:
        name = self.desk.names[number]
        rename = partial(self.edit_codes, Labels.renaming, name)
        menu.addAction("Rename…", partial(self.ask_for_name, name))
        merging = menu.addMenu("Merge Into")
        for other in self.desk.names:
            if other != name:
                merging.addAction(other.replace("&", "&&"), partial(rename, other))
        menu.addAction("Remove", partial(rename, "")).setEnabled(not self.desk.is_in_use(name))

    def ask_for_name(self, old: str) -> None:
        dialog = QInputDialog(self, windowTitle="Rename the Code")
        dialog.setLabelText("Its new name. The name of another code merges the two.")
        dialog.setTextValue(old)
        dialog.textValueSelected.connect(
            lambda new: new.strip() and self.edit_codes(Labels.renaming, old, new)
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    # Finding documents

    def on_search(self) -> None:
        sheet, words = self.desk.sheet, self.page.search.text().strip()
        self.matches = sheet.pool.matches(words) if sheet and words else None
        found = np.empty(0, int) if self.matches is None else self.matches
        self.go_through(found[sheet.is_open[found]] if sheet else found)

    def on_list_chosen(self) -> None:
        self.matches = None
        with QSignalBlocker(self.page.search):
            self.page.search.clear()
        is_work = self.page.which.read_value() in ("doubted", "skipped")
        self.go_through(self.listed() if is_work else np.empty(0, int))

    def go_through(self, texts: np.ndarray) -> None:
        self.desk.wanted = texts
        if len(texts):
            self.page.document.setFocus()
            self.act(self.desk.go_to, int(texts[0]))
        else:
            self.show_desk()

    def on_row_selected(self) -> None:
        if len(rows := self.page.list.selected_rows()):
            self.desk.go_to(int(self.page.listed[rows[0]]))
            self.show_question()

    def listed(self) -> np.ndarray:
        sheet, which = self.desk.sheet, self.page.which.read_value()
        if sheet is None:
            return np.empty(0, int)
        if self.matches is not None:
            return self.matches
        if which == "doubted":
            return self.shown.doubted
        if which == "labelled":
            return sheet.labelled[::-1]
        return np.flatnonzero(sheet.is_skipped | (which == "all"))

    # The work and its result

    def work(self) -> Work | None:
        if self.runner is None:
            return None
        request = LabelDocumentsRequest(
            self.desk.labels,
            list(self.text_columns),
            is_several=self.is_several,
            uses_seeds=self.uses_seeds,
            uses_given=self.uses_given,
            current=self.question[0],
            shares_by=self.shares_by,
            model_code=self.model_code,
        )
        return partial(self.runner.run, request)

    def show_result(
        self, result: LabelDocumentsResult, _before: LabelDocumentsResult | None
    ) -> None:
        self.desk.take(result.advice, self.uses_seeds, self.is_several)
        self.question = tuple(self.desk.question)
        self.verdict.setText(result.verdict)
        self.show_desk()
        self.draw_tab()
        self.Outputs.documents.send(result.documents)
        self.Outputs.queue.send(result.queue)
        self.Outputs.model.send(result.model)
        self.Outputs.shares.send(result.shares.table if result.shares else None)

    def clear_result(self) -> None:
        self.desk.take(None, self.uses_seeds, self.is_several)
        self.matches, self.ticked, self._drawn = None, ("", []), {}
        self.verdict.clear()
        self.curve.show_curve(None)
        self.shares.show_shares(None)
        self.show_desk()

    def fail(self, message: str) -> None:
        super().fail(message)
        self.page.show_message(message)

    def draw_tab(self, tab: int | None = None) -> None:
        """Only what can be seen: drawing would hold up the next key."""
        tab, result = self.tab if tab is None else tab, self.shown
        if result is None or self._drawn.get(tab) is result:
            return
        self._drawn[tab] = result
        if tab == ACCURACY:
            self.curve.show_curve(result.curve)
        elif tab == SHARES:
            self.shares.show_shares(result.shares)
            if result.shares is None:
                self.shares.legend.setText(result.verdict)

    def suggestion(self) -> tuple[list[str], str]:
        desk, text = self.desk, self.desk.text
        if text is None or not (desk.advice and desk.sheet and self.shows_suggestion):
            return [], ""
        if desk.question.is_drawn or desk.sheet.is_drawn[text]:
            return [], ""
        codes, why = desk.advice.suggestion(text)
        return (codes, why) if set(codes) <= set(desk.names) else ([], "")  # one was just renamed

    def show_desk(self) -> None:
        desk, sheet, controls = self.desk, self.desk.sheet, self.controls
        self.counts.setText(desk.summary())
        controls.is_several.setEnabled(not (sheet and sheet.needs_several))
        with QSignalBlocker(controls.is_several):
            controls.is_several.setChecked(self.desk.is_several)
        controls.uses_given.setVisible(bool(sheet and sheet.pool.given.source))
        controls.uses_seeds.setVisible(bool(sheet and sheet.pool.seeds))
        self.model_choice.set_choices({name: name for name in desk.names})
        if self.model_code in desk.names:
            with QSignalBlocker(self.model_choice):
                self.model_choice.show_value(self.model_code)
        for part in (self.model_label, self.model_choice):
            part.setVisible(self.desk.is_several and bool(desk.names))
        self.page.show_list(sheet, self.listed())
        self.show_question()

    def show_question(self) -> None:
        desk, sheet, text, page = self.desk, self.desk.sheet, self.desk.text, self.page
        if sheet is None or text is None:
            self.ticked = "", []
            page.show_message(desk.why_none(is_reading=self.runner is not None))
        else:
            if self.ticked[0] != desk.question.key:
                self.ticked = desk.question.key, sheet.names_of(sheet.codes[text])
                self.is_touched = bool(sheet.is_labelled[text])
            page.show_document(
                sheet.pool.documents[sheet.pool.rows[text]], sheet.pool.details(text)
            )
        suggested, why = self.suggestion()
        page.hint.setText(desk.hint(suggested, why))
        page.show_codes(desk.names, desk.counts(), self.ticked[1])
        page.back.setEnabled(desk.can_go_back)
        page.undo.setEnabled(desk.can_undo)
        page.skip.setEnabled(text is not None)
        page.none.setEnabled(text is not None and self.desk.is_several)
        page.none.setVisible(self.desk.is_several)
        is_clear = self.desk.is_several or len(self.ticked[1] or suggested) == 1
        page.accept.setEnabled(text is not None and is_clear)

    def report_without_result(self) -> None:
        super().report_without_result()
        self.report_sentences(self.desk.summary())

    def report_result(self, result: LabelDocumentsResult) -> None:
        sheet = result.advice.sheet
        for tab in (ACCURACY, SHARES):
            self.draw_tab(tab)
        items = [
            ("Text", self.controls.text_columns.currentText()),
            ("Method", result.method()),
        ]
        self.report_sentences(result.shares.finding() if result.shares else "")
        self.report_texts(items, result.warnings)
        by_hand = Column.of("Texts coded by hand", sheet.codes.sum(axis=0), ",d")
        if result.shares:
            self.shares.report(self, "Code", by_hand)
        elif sheet.names:
            names = Column.of("Code", np.array(sheet.names, object))
            self.report_list("Codes", [names, by_hand], by_hand.order())
        if result.curve:
            self.report_plot("How the model improved", self.curve_figure.ci)


if __name__ == "__main__":
    WidgetPreview(OWLabelDocuments).run(Corpus.from_file("election-tweets-2016"))
