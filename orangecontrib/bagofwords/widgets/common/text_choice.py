"""The control that names the columns that a widget reads as text, and lets the user choose."""

from collections.abc import Sequence

from AnyQt.QtCore import QSignalBlocker, Signal
from AnyQt.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QVBoxLayout
from Orange.data import Table

from orangecontrib.bagofwords.tables.roles import Sample, textual_columns
from orangecontrib.bagofwords.tables.texts import text_variables
from orangecontrib.bagofwords.tables.variables import is_term
from orangecontrib.bagofwords.widgets.common.controls import CheckList

_TIP = "The column with the documents' text. By default, the one with the most words."


class TextChoice(QComboBox):
    """Its value is a list of names, which is empty until the user chooses."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__(toolTip=_TIP, minimumContentsLength=10)
        self.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self._chosen: list[str] = []
        self.set_table(None)
        self.activated.connect(self._on_activated)

    def set_table(self, table: Table | None, follows_bag: bool = False) -> None:
        """With `follows_bag`, there is no choice where the table has term columns."""
        self._table = table
        self._names: list[str] = []
        self._usual: list[str] = []
        if table is not None and follows_bag and any(map(is_term, table.domain.attributes)):
            self._usual = ["As in Bag of Words"]
        elif table is not None:
            self._names = [variable.name for _, variable in textual_columns(table)]
            self._usual = [variable.name for variable in text_variables(table)]
        self.setEnabled(bool(self._names))
        self.show_value(self._chosen)

    def read_value(self) -> list[str]:
        return self._chosen

    def show_value(self, value: Sequence[str]) -> None:
        self._chosen = list(value)
        self._in_force = [name for name in value if name in self._names] or self._usual
        #: Warnings about the text in force.
        self.doubts = list(filter(None, map(Sample.doubt, self._samples())))
        self._entries = [[name] for name in self._names]
        if self._in_force not in self._entries:
            self._entries.append(self._in_force)
        with QSignalBlocker(self):
            self.clear()
            self.addItems(" and ".join(entry) for entry in self._entries)
            if len(self._names) > 1:
                self.addItem("Several columns…")
            self.setCurrentIndex(self._entries.index(self._in_force))

    def _samples(self) -> list[Sample]:
        columns = textual_columns(self._table) if self._names else ()
        return [Sample.of(self._table, i, v) for i, v in columns if v.name in self._in_force]

    def choose(self, names: Sequence[str]) -> None:
        self.show_value(names)
        self.edited.emit()

    def _on_activated(self, index: int) -> None:
        if index < len(self._entries):
            self.choose(self._entries[index])
            return
        self.show_value(self._chosen)
        dialog = QDialog(self, windowTitle="Columns of Text")
        ticks = CheckList("Their texts are joined, in this order.")
        ticks.set_names(self._names)
        ticks.show_value(self._in_force)
        buttons = QDialogButtonBox(QDialogButtonBox.Ok | QDialogButtonBox.Cancel)
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        dialog.accepted.connect(lambda: self.choose(ticks.read_value()))
        dialog.finished.connect(dialog.deleteLater)
        layout = QVBoxLayout(dialog)
        layout.addWidget(ticks)
        layout.addWidget(buttons)
        dialog.open()
