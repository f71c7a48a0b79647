"""The searchable, sortable table of terms, from which terms can be excluded."""

from collections.abc import Collection
from typing import Any

import numpy as np
from AnyQt.QtCore import QEvent, QModelIndex, QObject, Qt, Signal
from AnyQt.QtGui import QFont, QKeySequence
from AnyQt.QtWidgets import (
    QApplication,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from orangecontrib.bagofwords.analysis.term_figures import DOCUMENTS, MEAN, TERM, TOTAL, TermFigures
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.runners.bag_of_words.runner import DF_WEIGHT
from orangecontrib.bagofwords.widgets.common.controls import Button
from orangecontrib.bagofwords.widgets.common.layouts import row
from orangecontrib.bagofwords.widgets.common.tables import (
    TableModel,
    TableView,
    term_columns,
)

_TIPS = {
    TERM: "Untick a term to exclude it.",
    TOTAL: "How often the term occurs in the whole corpus.",
    DOCUMENTS: "The number of documents that hold the term.",
    DF_WEIGHT: "The term's Document Frequency weight.",
    MEAN: "The mean of the term's column in the output.",
}
_NO_TERMS = TermFigures.of(strings([]), dict.fromkeys(list(_TIPS)[1:], np.empty(0)))


class VocabularyModel(TableModel):
    ticked = Signal(list, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.excluded: Collection[str] = ()
        self._search = ""
        self.set_figures(None, False)

    def set_figures(self, figures: TermFigures | None, can_exclude: bool) -> None:
        """Hashed columns and those of a Reference cannot be excluded."""
        self.figures, self.can_exclude = figures or _NO_TERMS, can_exclude
        mask = self.figures.matching(self._search) if self._search else None
        self.set_columns(term_columns(self.figures, _TIPS), len(self.figures.terms), mask)

    def search(self, text: str) -> None:
        self._search = text
        self.set_figures(self.figures, self.can_exclude)

    def terms(self, rows: np.ndarray) -> list[str]:
        return self.figures.terms.take(rows).to_pylist()

    def flags(self, index: QModelIndex) -> Any:
        flags = super().flags(index)
        return flags | Qt.ItemIsUserCheckable if index.column() == 0 and self.can_exclude else flags

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if not (self.can_exclude and index.isValid() and role in (Qt.CheckStateRole, Qt.FontRole)):
            return super().data(index, role)
        is_excluded = self._term(index)[0] in self.excluded
        if role == Qt.FontRole:
            font = QFont()
            font.setStrikeOut(is_excluded)
            return font
        return None if index.column() else Qt.Unchecked if is_excluded else Qt.Checked

    def setData(self, index: QModelIndex, value: Any, role: int = Qt.EditRole) -> bool:
        if role != Qt.CheckStateRole or not self.can_exclude:
            return False
        self.ticked.emit(self._term(index), Qt.CheckState(value) == Qt.Checked)
        return True

    def _term(self, index: QModelIndex) -> list[str]:
        return self.terms(self.rows[[index.row()]])


class VocabularyView(QWidget):
    """The table with its search field and buttons. Its value is the list of excluded terms."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.model = VocabularyModel(self)
        self.search = QLineEdit(placeholderText="Search terms…", clearButtonEnabled=True)
        self.table = TableView(self.model, sort_by=1)
        self.exclude_button = Button("Exclude Selected")
        self.restore_button = Button()

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.search)
        layout.addWidget(self.table)
        buttons = row(self.exclude_button, self.restore_button)
        buttons.addStretch()
        layout.addLayout(buttons)

        self.search.textChanged.connect(self.model.search)
        self.model.ticked.connect(self._tick)
        self.model.modelReset.connect(self._update_buttons)
        self.table.selectionModel().selectionChanged.connect(self._update_buttons)
        self.exclude_button.clicked.connect(lambda: self._tick(self.selected_terms(), False))
        self.restore_button.clicked.connect(lambda: self._tick(self.read_value(), True))
        self.table.installEventFilter(self)

    def set_figures(self, figures: TermFigures | None, can_exclude: bool) -> None:
        """Show other figures without losing the user's place."""
        top, current = self.table.verticalScrollBar().value(), self.table.currentIndex().row()
        self.model.set_figures(figures, can_exclude)
        selection = self.table.selectionModel()
        selection.setCurrentIndex(self.model.index(current, 0), selection.SelectionFlag.NoUpdate)
        self.table.verticalScrollBar().setValue(top)

    def read_value(self) -> list[str]:
        return sorted(self.model.excluded)

    def show_value(self, value: Collection[str]) -> None:
        self.model.excluded = set(value)
        self.table.viewport().update()
        self._update_buttons()

    def selected_terms(self) -> list[str]:
        return self.model.terms(self.table.selected_rows())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.KeyPress:
            return False
        if event.matches(QKeySequence.Copy):
            QApplication.clipboard().setText("\n".join(self.selected_terms()))
        elif event.key() in (Qt.Key_Delete, Qt.Key_Backspace):
            self.exclude_button.click()
        elif event.key() == Qt.Key_Space and (current := self.table.currentIndex()).column() > 0:
            terms = self.model.terms(self.model.rows[[current.row()]])
            if self.model.can_exclude:  # as in the first column, which has the tick
                self._tick(terms, terms[0] in self.model.excluded)
        else:
            return False
        return True

    def _tick(self, terms: list[str], keep: bool) -> None:
        excluded = set(self.model.excluded)
        self.show_value(excluded.difference(terms) if keep else excluded.union(terms))
        self.edited.emit()

    def _update_buttons(self) -> None:
        has_selection = self.table.selectionModel().hasSelection()
        self.exclude_button.setEnabled(self.model.can_exclude and has_selection)
        n_excluded = len(self.model.excluded)
        self.restore_button.setText(f"Bring Back {counted(n_excluded, 'Term')}")
        self.restore_button.setVisible(n_excluded > 0)
