"""A lesson's grid on the screen: to read and copy, or to fill in."""

from typing import Any

from AnyQt.QtCore import QAbstractTableModel, QEvent, QMimeData, QModelIndex, Qt, Signal
from AnyQt.QtGui import QColor, QKeyEvent, QKeySequence
from AnyQt.QtWidgets import (
    QApplication,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from orangecontrib.bagofwords.analysis.lesson_grid import Cell, Grid, written
from orangecontrib.bagofwords.files.grid_formats import as_html, as_latex, as_markdown, as_tabbed
from orangecontrib.bagofwords.widgets.common.highlighting import GREY

FORMATS = {"Copy": as_tabbed, "Copy as Markdown": as_markdown, "Copy as LaTeX": as_latex}
MOST_COPIED_CELLS = 50_000
_ROOT = QModelIndex()
_RIGHT, _WRONG = QColor(0, 114, 178, 60), QColor(213, 94, 0, 110)
_STEPS = dict.fromkeys((Qt.Key_Return, Qt.Key_Enter, Qt.Key_Right, Qt.Key_Tab), 1) | dict.fromkeys(
    (Qt.Key_Left, Qt.Key_Backtab), -1
)


class GridModel(QAbstractTableModel):
    """Reads the sparse matrix only for the cells on screen."""

    grid: Grid | None = None
    #: In practice: what the student has typed. None shows the values.
    answers: dict[Cell, str] | None = None

    def show_grid(self, grid: Grid | None, answers: dict[Cell, str] | None) -> None:
        self.beginResetModel()
        self.grid, self.answers = grid, answers
        self.verdicts: dict[Cell, bool] = {}
        self.endResetModel()

    def check(self) -> None:
        if (grid := self.grid) and self.answers is not None:
            self.verdicts = {
                cell: grid.is_right(cell, text)
                for cell, text in self.answers.items()
                if cell[0] < grid.shape[0]
            }
            last = self.index(self.rowCount() - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return self.grid.shape[0] if self.grid and not parent.isValid() else 0

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return self.grid.shape[1] if self.grid and not parent.isValid() else 0

    def headerData(self, section: int, orientation: Any, role: int = Qt.DisplayRole) -> Any:
        is_row = orientation == Qt.Vertical
        if role != Qt.DisplayRole or not self.grid or section >= self.grid.shape[not is_row]:
            return None
        return self.grid.name(section) if is_row else self.grid.term(section)

    def flags(self, index: QModelIndex) -> Any:
        flags = super().flags(index)
        return flags if self.answers is None else flags | Qt.ItemIsEditable

    def data(self, index: QModelIndex, role: int = Qt.DisplayRole) -> Any:
        cell = index.row(), index.column()
        if role == Qt.TextAlignmentRole:
            return Qt.AlignCenter
        if self.grid is None or not index.isValid():
            return None
        if self.answers is None:
            if role == Qt.ForegroundRole and not self.grid.value(*cell):
                return GREY
            return written(self.grid.value(*cell)) if role == Qt.DisplayRole else None
        answer, verdict = self.answers.get(cell, ""), self.verdicts.get(cell)
        sign, colour = {None: ("", None), True: (" ✓", _RIGHT), False: (" ✗", _WRONG)}[verdict]
        roles = {Qt.EditRole: answer, Qt.DisplayRole: answer + sign, Qt.BackgroundRole: colour}
        return roles.get(role)

    def setData(self, index: QModelIndex, value: Any, role: int = Qt.EditRole) -> bool:
        if self.answers is None:
            return False
        cell = index.row(), index.column()
        if value.strip() == self.answers.get(cell, ""):
            return True
        self.verdicts.pop(cell, None)
        self.answers[cell] = value.strip()
        if not value.strip():
            del self.answers[cell]
        self.dataChanged.emit(index, index)
        return True


class _Answering(QStyledItemDelegate):
    """Stores each key press at once. Enter, Tab and the arrows move on, as in a spreadsheet."""

    def createEditor(self, parent: QWidget, _option: Any, _index: QModelIndex) -> QLineEdit:
        editor = QLineEdit(parent, alignment=Qt.AlignCenter, frame=False, maxLength=12)
        editor.textEdited.connect(lambda: self.commitData.emit(editor))
        return editor

    def setEditorData(self, editor: QLineEdit, index: QModelIndex) -> None:
        if not editor.isModified():
            editor.setText(index.data(Qt.EditRole))

    def eventFilter(self, editor: QLineEdit, event: QEvent) -> bool:
        if event.type() != QEvent.KeyPress or event.key() not in _STEPS:
            return super().eventFilter(editor, event)
        view, step = self.parent(), _STEPS[event.key()]
        current, model = view.currentIndex(), view.model()
        following = current.row() * model.columnCount() + current.column() + step
        if 0 <= following < model.rowCount() * model.columnCount():
            self.closeEditor.emit(editor, self.EditNextItem if step > 0 else self.EditPreviousItem)
        elif event.key() not in (Qt.Key_Left, Qt.Key_Right):
            self.closeEditor.emit(editor, self.NoHint)
            view.filled_in.emit()
        return True


class GridView(QTableView):
    copy_asked = Signal()
    #: The student has gone past the last cell, or back past the first.
    filled_in = Signal()

    def __init__(self) -> None:
        super().__init__(
            selectionMode=QTableView.SingleSelection, wordWrap=False, tabKeyNavigation=False
        )
        self.setModel(GridModel(self))
        self.model().show_grid(None, None)
        self.setItemDelegate(_Answering(self))
        self.verticalHeader().setMaximumWidth(320)
        self.setCornerButtonEnabled(False)
        self.setEditTriggers(QTableView.AllEditTriggers)
        self.verticalHeader().setSectionResizeMode(QHeaderView.Fixed)

    def fit_text(self) -> None:
        metrics, grid = self.fontMetrics(), self.model().grid
        is_whole = grid is None or grid.stage in ("counts", "df")
        width = metrics.horizontalAdvance("00 ✓ " if is_whole else "0.000 ✓")
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 10)
        self.horizontalHeader().setDefaultSectionSize(metrics.horizontalAdvance("n" * 10))
        for column in range(min(self.model().columnCount(), 100)):
            self.setColumnWidth(
                column, max(width, metrics.horizontalAdvance(grid.term(column)) + 20)
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.Copy):
            self.copy_asked.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, _text: str) -> None:
        """Qt's would ask for the text of every row."""

    def copy(self, form: str) -> str:
        """Puts the grid on the clipboard, and says how that went."""
        if (grid := self.model().grid) is None:
            return "There is nothing to copy."
        if grid.shape[0] * grid.shape[1] > MOST_COPIED_CELLS:
            return f"Not copied: the limit is {MOST_COPIED_CELLS:,} cells. Use Save Data."
        content, rows = QMimeData(), grid.rows()
        content.setText(FORMATS[form](rows))
        if FORMATS[form] is as_tabbed:
            content.setHtml(f"<meta charset='utf-8'>{as_html(rows)}")
        QApplication.clipboard().setMimeData(content)
        return "Copied."
