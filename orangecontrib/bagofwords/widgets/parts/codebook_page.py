"""The page on which a codebook is written: categories, entries, words to add, and contexts."""

from html import escape

import numpy as np
from AnyQt.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from AnyQt.QtGui import QKeyEvent
from AnyQt.QtWidgets import QLabel, QVBoxLayout, QWidget

from orangecontrib.bagofwords.analysis.codebook.entries import is_exclusion
from orangecontrib.bagofwords.analysis.codebook.matching import CategoryMatches
from orangecontrib.bagofwords.analysis.codebook.suggestions import Suggestions
from orangecontrib.bagofwords.analysis.shares import percentages
from orangecontrib.bagofwords.core.wording import counted, some_of
from orangecontrib.bagofwords.runners.codebook.runner import CodebookResult
from orangecontrib.bagofwords.runners.codebook.shelf import Typed
from orangecontrib.bagofwords.widgets.common.controls import Button, Text
from orangecontrib.bagofwords.widgets.common.highlighting import (
    GREY,
    ORANGE,
    MarkedText,
    marked,
    shade,
)
from orangecontrib.bagofwords.widgets.common.layouts import column, plain_label, row, split
from orangecontrib.bagofwords.widgets.common.tables import TableModel, TableView
from orangecontrib.bagofwords.widgets.parts.codebook_entries import EntryEditor, matched_words

NO_CATEGORY = "(No category)"
_STYLES = {"Documents": ",.0f", "Share (%)": ".1f"}
_MOST_WORDS = 30


class NarrowTable(TableView):
    """One row is selected at a time, and the numbers leave all the room they can to the names."""

    def __init__(self) -> None:
        super().__init__(TableModel())
        self.model().setParent(self)
        self.setSelectionMode(TableView.SingleSelection)
        self.horizontalHeader().setMinimumSectionSize(0)
        self.model().modelReset.connect(self._narrow)

    def _narrow(self) -> None:
        for position, numbers in enumerate(self.model().columns[1:], 1):
            width = max(map(self.fontMetrics().horizontalAdvance, (numbers.heading, "100.0")))
            self.setColumnWidth(position, width + 14)


class WordOffer(NarrowTable):
    """Words that one click, Enter or Space takes."""

    chosen = Signal(str)

    def __init__(self, heading: str, tip: str) -> None:
        super().__init__()
        self.heading, self.words = heading, list[str]()
        self.setToolTip(tip)
        self.viewport().setCursor(Qt.PointingHandCursor)
        self.clicked.connect(self._take)

    def offer(self, suggestions: Suggestions) -> None:
        self.words, current = [word for word, _ in suggestions], self.currentIndex().row()
        columns = {
            self.heading: np.array([f"+ {word}" for word in self.words], object),
            "Documents": np.array([number for _, number in suggestions], float),
        }
        self.fill(columns, _STYLES)
        if self.hasFocus():
            self.setCurrentIndex(self.model().index(min(current, len(self.words) - 1), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key_Return, Qt.Key_Enter, Qt.Key_Space):
            self._take(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _take(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.words[self.model().rows[index.row()]])


class CodebookPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._names: list[str | None] = []
        self.categories = NarrowTable()
        self.add_button, self.remove_button = Button("Add Category"), Button("Remove")
        self.name, self.entries = Text("", "The name of the category's column."), EntryEditor()
        self.related = WordOffer(
            "Related words",
            "Other forms of the selected category's words, and then words that its documents have "
            "more often than the others.\nClick one to add it.",
        )
        self.uncovered = WordOffer(
            "Not covered",
            "The commonest words of the documents that have no category.\nClick one to add it to "
            f"the selected category or, with {NO_CATEGORY} selected, to start a new one.",
        )
        self.coverage, self.examples = plain_label(), MarkedText()

        left, naming = QWidget(), QWidget()
        layout = QVBoxLayout(left)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.categories)
        layout.addLayout(row(self.add_button, self.remove_button))
        row(QLabel("Name:"), self.name, parent=naming)
        editing = split(left, column(naming, self.entries), [1, 1])
        offers = split(self.related, self.uncovered, [1, 1], vertical=True)
        layout = QVBoxLayout(self)
        layout.addWidget(split(split(editing, self.examples, [1, 1], True), offers, [8, 3]), 1)
        layout.addWidget(self.coverage)

    def selected_categories(self) -> list[str | None]:
        return [self._names[number] for number in self.categories.selected_rows()]

    def show_category(self, typed: Typed, category: str | None, is_editable: bool) -> None:
        with QSignalBlocker(self.name), QSignalBlocker(self.entries):
            self.name.show_value(category or "")
            self.entries.show_value(typed[category] if category else "")
        for field in (self.name, self.entries):
            field.setReadOnly(not (is_editable and category))
            field.setEnabled(bool(category))
        self.remove_button.setEnabled(is_editable and bool(category))
        for control in (self.add_button, self.related, self.uncovered):
            control.setEnabled(is_editable)

    def show_figures(
        self, typed: Typed, category: str | None, result: CodebookResult | None
    ) -> None:
        """The result may be from before the last edit."""
        self._names = [*typed, None]
        numbers = np.full(len(self._names), np.nan)
        if coding := result and result.coding:
            numbers[:] = list(map(coding.n_documents, self._names))
        columns = {
            "Category": np.array([*typed, NO_CATEGORY], object),
            "Documents": numbers,
            "Share (%)": percentages(numbers / (len(coding.is_covered) if coding else 1)),
        }
        self.categories.fill(columns, _STYLES)
        self.categories.select_rows([self._names.index(category)])
        self.entries.show_matches(coding.categories.get(category or "") if coding else None)

    def show_result(self, result: CodebookResult | None) -> None:
        self.related.offer([*result.other_forms, *result.related] if result else [])
        self.uncovered.offer(result.uncovered if result else [])
        self.coverage.setText(result.coding.describe() if result else "")
        self.examples.show_html(_in_context(result) if result else "")


def _in_context(result: CodebookResult) -> str:
    request, style = result.request, shade(ORANGE)
    category = result.coding.categories.get(request.category or "")
    if request.category is None:
        heading = "Documents that have no category."
    elif category is None or not category.entries:
        heading = "Type the category's words, or click some on the right."
    elif entries := [entry for entry in request.entries if entry in category.entries]:
        heading = "<br>".join(_about_entry(entry, category) for entry in entries[:10])
    else:
        heading = _about_category(request.category, category)
    if forms := [f"{word} {n:,}" for word, n in result.other_forms]:
        advice = ", or choose <i>All forms</i>" if request.word_forms == "kept" else ""
        heading += f"<br>Not counted: {escape(some_of(forms, 6))}. Click them on the right{advice}."
    rows = "".join(
        f"<tr><td align='right' style='color: {GREY.name()}'>{example.title}&nbsp;</td>"
        f"<td>{marked(example.text, [(example.start, example.end, style)])}</td></tr>"
        for example in result.examples
    )
    return f"<p>{heading}</p><table cellpadding='1'>{rows}</table>"


def _about_entry(entry: str, category: CategoryMatches) -> str:
    found, verb = category.entries[entry], "excludes" if is_exclusion(entry) else "matches"
    said = (
        category.problems.get(entry) or f"{verb} {matched_words(found, _MOST_WORDS) or 'nothing'}"
    )
    return f"<b>{escape(entry[:100])}</b> {escape(said)}."


def _about_category(name: str, category: CategoryMatches) -> str:
    times = counted(int(category.counts.sum()), "time")
    documents = counted(int(np.count_nonzero(category.counts)), "document")
    n_idle = sum(not found.words for found in category.entries.values())
    idle = f" Entries without a match: {n_idle:,} of {len(category.entries):,}." if n_idle else ""
    return f"<b>{escape(name)}</b> is counted {times}, in {documents}.{idle}"
