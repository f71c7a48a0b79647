"""Bag of Words' searchable, sortable tables of terms, phrases and stop words, each with ticks."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from AnyQt.QtCore import QEvent, QModelIndex, QObject, Qt, Signal
from AnyQt.QtGui import QFont, QKeySequence
from AnyQt.QtWidgets import QApplication, QLineEdit, QVBoxLayout, QWidget

from orangecontrib.bagofwords.analysis.term_figures import DOCUMENTS, MEAN, TERM, TOTAL, TermFigures
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.runners.bag_of_words.review import FORMS, SCORE
from orangecontrib.bagofwords.runners.bag_of_words.runner import DF_WEIGHT
from orangecontrib.bagofwords.widgets.common.controls import Button
from orangecontrib.bagofwords.widgets.common.layouts import plain_label, row
from orangecontrib.bagofwords.widgets.common.tables import TableModel, TableView, term_columns

_TIPS = {
    TOTAL: "How often the term occurs in the whole corpus.",
    DOCUMENTS: "The number of documents that hold the term.",
    DF_WEIGHT: "The term's Document Frequency weight.",
    MEAN: "The mean of the term's column in the output.",
    FORMS: "What is counted in this column, from the commonest down.",
    SCORE: "0 is chance, and 1 is words that never occur apart.",
}
_NO_TERMS = TermFigures.of(strings([]), {})


class VocabularyModel(TableModel):
    ticked = Signal(list, bool)

    def __init__(self, parent: QObject, tips: Mapping[str, str]) -> None:
        super().__init__(parent)
        self._tips = tips
        self.excluded: Collection[str] = ()
        self._search = ""
        self.set_figures(None, False)

    def set_figures(self, figures: TermFigures | None, can_exclude: bool) -> None:
        """Hashed columns and those of a Reference cannot be excluded."""
        self.figures, self.can_exclude = figures or _NO_TERMS, can_exclude
        mask = self.figures.matching(self._search) if self._search else None
        self.set_columns(term_columns(self.figures, self._tips), len(self.figures.terms), mask)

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
    """A table with its search field and buttons. Its value is the list of unticked terms."""

    edited = Signal()
    can_restore = True

    def __init__(self, noun: str = "Term", verb: str = "Exclude", hint: str = "") -> None:
        super().__init__()
        self._noun = noun
        self.model = VocabularyModel(
            self, {**_TIPS, TERM: f"Untick a {noun.lower()} to {verb.lower()} it."}
        )
        self.search = QLineEdit(placeholderText=f"Search {noun.lower()}s…", clearButtonEnabled=True)
        self.table = TableView(self.model, sort_by=1)
        self.exclude_button = Button(f"{verb} Selected")
        self.restore_button = Button()

        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        if hint:
            layout.addWidget(plain_label(hint))
        layout.addWidget(self.search)
        layout.addWidget(self.table)
        self.buttons = row(self.exclude_button, self.restore_button)
        self.buttons.addStretch()
        layout.addLayout(self.buttons)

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
        self.restore_button.setText(f"Bring Back {counted(n_excluded, self._noun)}")
        self.restore_button.setVisible(n_excluded > 0 and self.can_restore)


class SynonymButtons(QWidget):
    """Merges the terms that are selected in a view, and parts them. Its value is their groups."""

    edited = Signal()

    def __init__(self, view: VocabularyView) -> None:
        super().__init__()
        self._view = view
        self._groups: list[list[str]] = []
        tip = "Count the selected terms as one, under the name of the top one."
        self.merge_button = Button("Merge as Synonyms", toolTip=tip, clicked=self._merge)
        self.part_button = Button("Part", toolTip="Count them apart again.", clicked=self._part)
        row(self.merge_button, self.part_button, parent=self)
        view.table.selectionModel().selectionChanged.connect(self._update)
        view.model.modelReset.connect(self._update)

    def read_value(self) -> list[list[str]]:
        return self._groups

    def show_value(self, value: list[list[str]]) -> None:
        self._groups = value
        self._update()

    def _merge(self) -> None:
        by_name = {group[0]: group for group in self._groups}
        merged = [
            term for name in self._view.selected_terms() for term in by_name.pop(name, [name])
        ]
        self.show_value([*by_name.values(), merged])
        self.edited.emit()

    def _part(self) -> None:
        selected = set(self._view.selected_terms())
        self.show_value([group for group in self._groups if selected and group[0] not in selected])
        self.edited.emit()

    def _update(self) -> None:
        n_selected = len(self._view.table.selected_rows())
        self.merge_button.setEnabled(self._view.model.can_exclude and n_selected > 1)
        self.part_button.setText("Part Selected" if n_selected else "Part All")
        self.part_button.setVisible(bool(self._groups))
