"""The page on which documents are labelled: one document, its codes, and a list of others."""

from html import escape

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QFrame, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from orangecontrib.bagofwords.core.wording import shortened
from orangecontrib.bagofwords.runners.label_documents.sheet import Sheet
from orangecontrib.bagofwords.widgets.common.controls import Button, Choice
from orangecontrib.bagofwords.widgets.common.highlighting import GREY, MarkedText, marked, styled
from orangecontrib.bagofwords.widgets.common.layouts import plain_label, row, split
from orangecontrib.bagofwords.widgets.common.tables import Column, TableModel, TableView
from orangecontrib.bagofwords.widgets.parts.code_buttons import CodeButtons, add_key

#: Laying out more would be felt at a key press.
MOST_SHOWN_CHARACTERS = 10_000
LISTS = {
    "labelled": "Your labels",
    "doubted": "Labels that the model doubts",
    "skipped": "Skipped",
    "all": "All documents",
}


class LabelPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.document, self.hint = MarkedText(), plain_label()
        self.buttons = CodeButtons(self, before=self.document)
        self.hint.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.new_code = QLineEdit(placeholderText="New code, then Enter  (+)", maxLength=100)
        self.back, self.skip, self.undo = Button("← Back"), Button("Skip →"), Button("Undo")
        self.accept, self.none = Button("Accept  (Enter)"), Button("No Code  (−)")
        self.search = QLineEdit(placeholderText="Search, then Enter  (/)", clearButtonEnabled=True)
        self.which = Choice(LISTS, "Which documents to list. A search looks among all.")
        self.list = TableView(TableModel(self))
        self.list.setSelectionMode(TableView.SingleSelection)
        self.list.setSortingEnabled(False)
        self.fields = self.new_code, self.search
        #: The texts in the list.
        self.listed = np.empty(0, int)

        # With many codes the buttons scroll, so that the window need not grow.
        self._holder = QScrollArea(widgetResizable=True, frameShape=QFrame.NoFrame)
        self._holder.setWidget(self.buttons)
        for part in (self._holder.viewport(), self.buttons):
            part.setAutoFillBackground(False)
        self._holder.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        asking, listing = QWidget(), QWidget()
        layout = QVBoxLayout(asking)
        layout.addWidget(self.document, 1)
        layout.addWidget(self.hint)
        layout.addWidget(self._holder)
        layout.addLayout(
            row(self.new_code, self.back, self.skip, self.none, self.accept, self.undo)
        )
        layout = QVBoxLayout(listing)
        layout.addLayout(row(self.search, self.which))
        layout.addWidget(self.list)
        row(parent=self).addWidget(split(asking, listing, [2, 1], vertical=True))
        for keys, action in (
            (["Left"], self.back.click),
            (["Right"], self.skip.click),
            ([QKeySequence.Undo], self.undo.click),
            (["-"], self.none.click),
            (["+", "Insert"], self.new_code.setFocus),
            (["/", QKeySequence.Find], self.search.setFocus),
        ):
            for key in keys:
                add_key(self, key, action)
        for key in ("Return", "Enter"):
            add_key(self.document, key, self.accept.click)
        self.document.setTextInteractionFlags(Qt.TextSelectableByMouse)
        self.document.setFocusPolicy(Qt.StrongFocus)

    def show_document(self, text: str, details: dict[str, str]) -> None:
        about = "   ·   ".join(f"{name}: {shortened(cell, 80)}" for name, cell in details.items())
        body = marked(shortened(text.strip(), MOST_SHOWN_CHARACTERS), [])
        heading = f"<p>{styled(about, f'color: {GREY.name()}')}</p>" if about else ""
        self.document.show_html(f'{heading}<div style="font-size: large">{body}</div>')

    def show_message(self, message: str) -> None:
        self.document.show_html(f"<p><i>{escape(message)}</i></p>")

    def show_codes(self, names: list[str], counts: list[int], ticked: list[str]) -> None:
        self.buttons.show_codes(names, counts, ticked)
        room = self.buttons.sizeHint().height() if names else 0
        self._holder.setFixedHeight(min(room, 7 * (self.skip.sizeHint().height() + 6)))

    def show_list(self, sheet: Sheet | None, texts: np.ndarray) -> None:
        self.listed = texts
        if sheet is None:
            self.list.model().set_columns([], 0)
            return

        def document(place: int) -> str:
            return " ".join(sheet.pool.documents[sheet.pool.rows[texts[place]]][:300].split())

        def codes(place: int) -> str:
            names = "; ".join(sheet.names_of(sheet.codes[texts[place]]))
            return names or ("(none)" if sheet.is_labelled[texts[place]] else "")

        def unsorted() -> np.ndarray:
            return np.arange(len(texts))

        columns = [Column("Document", document, unsorted), Column("Your label", codes, unsorted)]
        self.list.model().set_columns(columns, len(texts))
        self.list.setColumnWidth(1, 200)
