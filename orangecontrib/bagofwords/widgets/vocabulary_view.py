"""The searchable, sortable table of terms, from which terms can be excluded."""

from collections.abc import Collection
from typing import Any

import numpy as np
from AnyQt.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, Qt, Signal
from AnyQt.QtGui import QFont, QKeySequence
from AnyQt.QtWidgets import (
    QApplication,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from orangecontrib.bagofwords.bridge.description import counted
from orangecontrib.bagofwords.bridge.listing import HEADINGS, N_COUNTS, Listing
from orangecontrib.bagofwords.widgets.controls import row

_TIPS = (
    "Untick a term to exclude it.",
    "How often the term occurs in the whole corpus.",
    "The number of documents that hold the term.",
    "The term's Document Frequency weight.",
    "The mean of the term's column in the output.",
)
_ROOT = QModelIndex()


class VocabularyModel(QAbstractTableModel):
    """Shows some rows of a listing in some order. Only the visible ones become Python values."""

    ticked = Signal(list, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listing: Listing | None = None
        self.excluded: Collection[str] = ()
        #: Hashed columns and those of a Reference cannot be excluded; False there.
        self.can_exclude = False
        self._rows = np.empty(0, int)
        self._search = ""
        self._sorting = 1, Qt.DescendingOrder

    def set_listing(self, listing: Listing | None, can_exclude: bool) -> None:
        self.beginResetModel()
        self.listing, self.can_exclude = listing, can_exclude
        self._rows = self._arranged()
        self.endResetModel()

    def search(self, text: str) -> None:
        self._search = text
        self.set_listing(self.listing, self.can_exclude)

    def sort(self, column: int, order: Qt.SortOrder = Qt.AscendingOrder) -> None:
        self._sorting = max(column, 0), order
        self.set_listing(self.listing, self.can_exclude)

    def _arranged(self) -> np.ndarray:
        if self.listing is None:
            return np.empty(0, int)
        column, order = self._sorting
        rows = self.listing.orders[column]
        if self._search:
            rows = rows[self.listing.matching(self._search)[rows]]
        return rows if (order == Qt.AscendingOrder) == (column == 0) else rows[::-1]

    def terms(self, positions: np.ndarray) -> list[str]:
        return self.listing.terms.take(self._rows[positions]).to_pylist() if self.listing else []

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal:
            return None
        if role == Qt.InitialSortOrderRole:
            return Qt.DescendingOrder if section else Qt.AscendingOrder
        return {Qt.DisplayRole: HEADINGS[section], Qt.ToolTipRole: _TIPS[section]}.get(role)

    def flags(self, index: QModelIndex) -> Any:
        flags = super().flags(index)
        return flags | Qt.ItemIsUserCheckable if index.column() == 0 and self.can_exclude else flags

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if self.listing is None or not index.isValid():
            return None
        position, column = self._rows[index.row()], index.column()
        term = self.listing.terms[position].as_py()
        is_excluded = self.can_exclude and term in self.excluded
        if role == Qt.DisplayRole:
            return cell_text(self.listing, position, column)
        if role == Qt.TextAlignmentRole and column:
            return Qt.AlignRight | Qt.AlignVCenter
        if role == Qt.CheckStateRole and column == 0 and self.can_exclude:
            return Qt.Unchecked if is_excluded else Qt.Checked
        if role == Qt.FontRole and is_excluded:
            font = QFont()
            font.setStrikeOut(True)
            return font
        return None

    def setData(self, index: QModelIndex, value: Any, role: int = Qt.EditRole) -> bool:
        if role != Qt.CheckStateRole or not self.can_exclude:
            return False
        self.ticked.emit(self.terms(np.array([index.row()])), Qt.CheckState(value) == Qt.Checked)
        return True


def cell_text(listing: Listing, position: int, column: int) -> str:
    if column == 0:
        # The spaces at the ends of a character n-gram are part of it.
        term = listing.terms[position].as_py()
        return "␣" * term.startswith(" ") + term.strip(" ") + "␣" * term[1:].endswith(" ")
    figure = listing.figures[position, column - 1]
    if np.isnan(figure):
        return ""
    return f"{figure:,.0f}" if column <= N_COUNTS else f"{figure:,.4f}"


class VocabularyView(QWidget):
    """The table with its search field and buttons. Its value is the list of excluded terms."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.model = VocabularyModel(self)
        self.search = QLineEdit(placeholderText="Search terms…", clearButtonEnabled=True)
        self.table = QTableView(
            selectionBehavior=QTableView.SelectRows,
            showGrid=False,
            alternatingRowColors=True,
            wordWrap=False,
            tabKeyNavigation=False,
        )
        self.table.setModel(self.model)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.table.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance(HEADINGS[-1]) + 30)
        header.setSectionResizeMode(0, QHeaderView.Stretch)
        header.setSortIndicator(1, Qt.DescendingOrder)
        self.table.setSortingEnabled(True)
        self.exclude_button = QPushButton("Exclude Selected", autoDefault=False)
        self.restore_button = QPushButton(autoDefault=False)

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

    def set_listing(self, listing: Listing | None, can_exclude: bool) -> None:
        """Show other figures without losing the user's place."""
        top, current = self.table.verticalScrollBar().value(), self.table.currentIndex().row()
        self.model.set_listing(listing, can_exclude)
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
        # By ranges: Qt would make an object for each of a million selected cells.
        spans = [
            np.arange(s.top(), s.bottom() + 1) for s in self.table.selectionModel().selection()
        ]
        return self.model.terms(np.unique(np.concatenate(spans))) if spans else []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.KeyPress:
            return False
        if event.matches(QKeySequence.Copy):
            QApplication.clipboard().setText("\n".join(self.selected_terms()))
        elif event.key() in (Qt.Key_Delete, Qt.Key_Backspace):
            self.exclude_button.click()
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
