"""The one table model and view. Only the cells on screen ever become Python values."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from AnyQt.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    Qt,
    Signal,
)
from AnyQt.QtGui import QKeyEvent
from AnyQt.QtWidgets import QHeaderView, QTableView

from orangecontrib.bagofwords.analysis.term_figures import DOCUMENTS, TERM, TOTAL, TermFigures

_ROOT = QModelIndex()


@dataclass(frozen=True)
class Column:
    heading: str
    text: Callable[[int], str]
    #: The rows from A to Z, or for numbers from the largest down.
    order: Callable[[], np.ndarray]
    is_number: bool = False
    tip: str = ""

    @classmethod
    def of(cls, heading: str, values: np.ndarray, style: str | None = None) -> Column:
        """A column of texts or, with a format such as ".2f", of numbers."""
        order = cache(lambda: np.argsort(values if style is None else -values, kind="stable"))

        def text(row: int) -> str:
            if style is None:
                return values[row][:300]
            return "" if np.isnan(values[row]) else format(values[row], style)

        return cls(heading, text, order, style is not None)


def term_columns(figures: TermFigures, tips: Mapping[str, str] | None = None) -> list[Column]:
    def term(row: int) -> str:
        # The spaces at the ends of a character n-gram are part of it.
        return re.sub("^ | $", "␣", figures.terms[row].as_py())

    columns = [Column(TERM, term, lambda: figures.orders[TERM])]
    for heading, values in figures.figures.items():
        column = Column.of(heading, values, ",.0f" if heading in (TOTAL, DOCUMENTS) else ",.4f")
        columns.append(replace(column, order=partial(figures.orders.__getitem__, heading)))
    for heading, texts in figures.remarks.items():
        columns.append(
            Column(heading, partial(_text_at, texts), partial(figures.orders.__getitem__, heading))
        )
    return [replace(column, tip=(tips or {}).get(column.heading, "")) for column in columns]


def _text_at(texts: Any, row: int) -> str:
    return texts[row].as_py()


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        #: The rows of the columns that are shown, from the top down.
        self.rows = np.empty(0, int)
        self._n_rows = 0
        self._mask: np.ndarray | None = None
        self._sorting = -1, Qt.AscendingOrder

    def set_columns(
        self, columns: Sequence[Column], n_rows: int, mask: np.ndarray | None = None
    ) -> None:
        """The mask, if there is one, selects the rows to show."""
        self.beginResetModel()
        self.columns, self._n_rows, self._mask = columns, n_rows, mask
        position, order = self._sorting
        if n_rows and 0 <= position < len(columns):
            rows = self._wanted(columns[position].order())
            is_forward = (order == Qt.DescendingOrder) == columns[position].is_number
            self.rows = rows if is_forward else rows[::-1]
        else:
            self.rows = self._wanted(np.arange(n_rows))
        self.endResetModel()

    def _wanted(self, rows: np.ndarray) -> np.ndarray:
        return rows if self._mask is None else rows[self._mask[rows]]

    def show_only(self, mask: np.ndarray | None) -> None:
        self.set_columns(self.columns, self._n_rows, mask)

    def sort(self, column: int, order: Qt.SortOrder = Qt.AscendingOrder) -> None:
        self._sorting = column, order
        self.show_only(self._mask)

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        if orientation != Qt.Horizontal or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        if role == Qt.InitialSortOrderRole:
            return Qt.DescendingOrder if column.is_number else Qt.AscendingOrder
        return {Qt.DisplayRole: column.heading, Qt.ToolTipRole: column.tip or None}.get(role)

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        if not index.isValid():
            return None
        column = self.columns[index.column()]
        if role == Qt.DisplayRole:
            return column.text(self.rows[index.row()])
        if role == Qt.TextAlignmentRole and column.is_number:
            return Qt.AlignRight | Qt.AlignVCenter
        return None


class TableView(QTableView):
    """Selects whole rows, and keeps them selected when it is sorted."""

    selected = Signal()

    def __init__(self, model: TableModel, sort_by: int = -1, stretched: int = 1) -> None:
        super().__init__(
            selectionBehavior=QTableView.SelectRows,
            showGrid=False,
            alternatingRowColors=True,
            wordWrap=False,
            tabKeyNavigation=False,
        )
        self._stretched, self._is_selecting = stretched, False
        self._kept = np.empty(0, int)
        self._fitted: list[str] = []
        self.setModel(model)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        # With the view's selection, it would ask each of a million cells if it can be selected.
        header.setSelectionModel(QItemSelectionModel(model, header))
        header.setMinimumSectionSize(self.fontMetrics().horizontalAdvance("n" * 9))
        header.setSortIndicator(sort_by, Qt.DescendingOrder)
        model.modelReset.connect(self._fit_columns)
        self.setSortingEnabled(True)
        header.sectionPressed.connect(self._keep)
        header.sectionClicked.connect(lambda: self.select_rows(self._kept))

    def selected_rows(self) -> np.ndarray:
        """Rows of the model's columns, in the order shown."""
        # By ranges: Qt would make an object for each of a million selected cells.
        is_selected = np.zeros(self.model().rowCount(), bool)
        for span in self.selectionModel().selection():
            is_selected[span.top() : span.bottom() + 1] = True
        return self.model().rows[is_selected]

    def select_rows(self, rows: Sequence[int] | np.ndarray) -> None:
        """Without emitting `selected`."""
        model, selection = self.model(), QItemSelection()
        edges = np.flatnonzero(np.diff(np.isin(model.rows, rows), prepend=False, append=False))
        for first, end in edges.reshape(-1, 2).tolist():
            selection.select(model.index(first, 0), model.index(end - 1, model.columnCount() - 1))
        self._is_selecting = True
        self.selectionModel().select(selection, QItemSelectionModel.ClearAndSelect)
        if len(edges):
            first = model.index(int(edges[0]), 0)
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.NoUpdate)
        self._is_selecting = False

    def fill(
        self,
        columns: Mapping[str, np.ndarray],
        styles: Mapping[str, str],
        orders: Mapping[str, np.ndarray] | None = None,
        tips: Mapping[str, str] | None = None,
    ) -> None:
        """Show these arrays. Those with a format in `styles` are numbers.

        `orders` has the sorted rows of the columns that would take long to sort at a click.
        """
        shown = {name: Column.of(name, v, styles.get(name)) for name, v in columns.items()}
        for name, order in (orders or {}).items():
            shown[name] = replace(shown[name], order=order.view)
        for name, tip in (tips or {}).items():
            if name in shown:
                shown[name] = replace(shown[name], tip=tip)
        self.model().set_columns([*shown.values()], min(map(len, columns.values()), default=0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        orders = {Qt.Key_Up: Qt.AscendingOrder, Qt.Key_Down: Qt.DescendingOrder}
        if event.modifiers() & Qt.AltModifier and event.key() in orders:
            column = max(self.currentIndex().column(), 0)
            self._keep()
            self.sortByColumn(column, orders[event.key()])
            self.select_rows(self._kept)
            current = self.model().index(max(self.currentIndex().row(), 0), column)
            self.selectionModel().setCurrentIndex(current, QItemSelectionModel.NoUpdate)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, _text: str) -> None:
        """Qt's would ask for the text of every row."""

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_selecting:
            self.selected.emit()

    def _keep(self) -> None:
        self._kept = self.selected_rows()

    def _fit_columns(self) -> None:
        """The first ones share the room that the others leave. A width that the user set stays."""
        model, header, metrics = self.model(), self.horizontalHeader(), self.fontMetrics()
        if (headings := [column.heading for column in model.columns]) == self._fitted:
            return
        self._fitted = headings if len(model.rows) else []
        # After many figures, a remark would leave the first column no room: it stretches instead.
        ends_in_remark = len(headings) > 5 and not model.columns[-1].is_number
        header.setStretchLastSection(ends_in_remark)
        header.setSectionResizeMode(QHeaderView.Interactive)
        for position, column in enumerate(model.columns):
            if position < self._stretched and not ends_in_remark:
                header.setSectionResizeMode(position, QHeaderView.Stretch)
            else:
                texts = [column.heading, *(column.text(row)[:30] for row in model.rows[:30])]
                margin = 60 if position < self._stretched else 30  # there may be a tick
                header.resizeSection(position, max(map(metrics.horizontalAdvance, texts)) + margin)
