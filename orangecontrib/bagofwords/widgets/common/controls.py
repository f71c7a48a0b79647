"""Controls that each edit one setting, and store ids and numbers rather than positions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from AnyQt.QtCore import QSignalBlocker, Qt, Signal
from AnyQt.QtGui import QKeyEvent
from AnyQt.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QGroupBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QTabWidget,
    QWidget,
)
from Orange.widgets.widget import OWWidget

from orangecontrib.bagofwords.core.schemes import Scheme
from orangecontrib.bagofwords.widgets.common.layouts import add_form, row

Control = TypeVar("Control", bound=QWidget)


def bind(widget: OWWidget, name: str, control: Control, on_edit: Callable[[], None]) -> Control:
    """Keep a setting and its control equal, and make the control `widget.controls.<name>`."""

    def show(value: Any) -> None:
        with QSignalBlocker(control):
            control.show_value(value)

    def store() -> None:
        if (value := control.read_value()) != getattr(widget, name):
            setattr(widget, name, value)
            on_edit()

    show.control = control  # type: ignore[attr-defined]
    show(getattr(widget, name))
    widget.connect_control(name, show)
    control.edited.connect(store)
    return control


class Button(QPushButton):
    """Enter presses it while it has the focus, and never from a field beside it."""

    def __init__(self, text: str = "", **properties: Any) -> None:
        super().__init__(text, autoDefault=False, **properties)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key_Return, Qt.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class Tabs(QTabWidget):
    edited = Signal()

    def __init__(self, pages: Mapping[str, QWidget]) -> None:
        super().__init__()
        for title, page in pages.items():
            self.addTab(page, title)
        self.currentChanged.connect(self.edited)

    def read_value(self) -> int:
        return self.currentIndex()

    def show_value(self, value: int) -> None:
        self.setCurrentIndex(value)


class Check(QCheckBox):
    edited = Signal()

    def __init__(self, label: str, tip: str) -> None:
        super().__init__(label, toolTip=tip)
        self.toggled.connect(self.edited)

    def read_value(self) -> bool:
        return self.isChecked()

    def show_value(self, value: bool) -> None:
        self.setChecked(value)


class Choice(QComboBox):
    edited = Signal()

    def __init__(self, labels: Mapping[Any, str], tip: str = "") -> None:
        super().__init__(toolTip=tip)
        self.set_choices(labels)
        self.currentIndexChanged.connect(self.edited)

    def set_choices(self, labels: Mapping[Any, str]) -> None:
        """Shows the first, without emitting `edited`."""
        self._ids = list(labels)
        with QSignalBlocker(self):
            self.clear()
            self.addItems(labels.values())

    def read_value(self) -> Any:
        return self._ids[self.currentIndex()]

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self._ids.index(value))


class CheckList(QListWidget):
    """Names to tick. A ticked one stays listed when it is not on offer, so it can be unticked."""

    edited = Signal()

    def __init__(self, tip: str) -> None:
        super().__init__(toolTip=tip)
        self._names: list[str] = []
        self.itemChanged.connect(self.edited)

    def set_names(self, names: Sequence[str]) -> None:
        ticked, self._names = self.read_value(), list(names)
        self.show_value(ticked)

    def read_value(self) -> list[str]:
        items = map(self.item, range(self.count()))
        return [item.text() for item in items if item.checkState() == Qt.Checked]

    def show_value(self, value: Sequence[str] | None) -> None:
        names, ticked = list(dict.fromkeys([*self._names, *(value or ())])), set(value or ())
        with QSignalBlocker(self):
            if names != [self.item(row).text() for row in range(self.count())]:
                self.clear()
                self.addItems(names)
            for number, name in enumerate(names):
                self.item(number).setCheckState(Qt.Checked if name in ticked else Qt.Unchecked)


class Number(QDoubleSpinBox):
    edited = Signal()

    def __init__(self, least: float, most: float, decimals: int = 0, tip: str = "") -> None:
        super().__init__(decimals=decimals, keyboardTracking=False, alignment=Qt.AlignRight)
        self.setRange(least, most)
        self.setSingleStep(0.05 if decimals else 1)
        self.setToolTip(tip)
        self.valueChanged.connect(self.edited)

    def read_value(self) -> float:
        return self.value() if self.decimals() else int(self.value())

    def show_value(self, value: float) -> None:
        self.setValue(value)


class Text(QLineEdit):
    edited = Signal()

    def __init__(self, placeholder: str, tip: str) -> None:
        super().__init__(placeholderText=placeholder, toolTip=tip, maxLength=1_000_000)
        self.editingFinished.connect(self.edited)

    def read_value(self) -> str:
        return self.text()

    def show_value(self, value: str) -> None:
        self.setText(value)


class Lines(QPlainTextEdit):
    """Tells of every key press."""

    edited = Signal()

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.textChanged.connect(self.edited)

    def read_value(self) -> str:
        return self.toPlainText()

    def show_value(self, value: str) -> None:
        if value != self.toPlainText():  # or the cursor would jump to the start
            self.setPlainText(value)


class Range(QWidget):
    """Two whole numbers. Moving one past the other takes the other along."""

    edited = Signal()

    def __init__(self, least: int, most: int, tip: str) -> None:
        super().__init__(toolTip=tip)
        self.low, self.high = Number(least, most), Number(least, most)
        row(self.low, QLabel("to", alignment=Qt.AlignCenter), self.high, parent=self)
        self.low.edited.connect(lambda: self._follow(self.high, max))
        self.high.edited.connect(lambda: self._follow(self.low, min))

    def _follow(self, other: Number, pick: Callable[..., float]) -> None:
        other.setValue(pick(self.read_value()))
        self.edited.emit()

    def read_value(self) -> tuple[float, float]:
        return self.low.read_value(), self.high.read_value()

    def show_value(self, value: tuple[int, int]) -> None:
        self.low.setValue(value[0])
        self.high.setValue(value[1])


class Limit(QWidget):
    """A rule that is off (None) or on with a number. With `unit`, it may be a share: "2.5%"."""

    edited = Signal()

    def __init__(
        self, label: str, suggestion: int | str, tip: str, unit: str = "", most: int = 10**7
    ) -> None:
        super().__init__(toolTip=tip)
        self._most = most
        self.check, self.number = Check(label, tip), Number(1, most)
        self.unit = Choice({False: unit, True: f"% of {unit}"})
        self.effect = QLabel()
        layout = QFormLayout(self, verticalSpacing=1)
        layout.setContentsMargins(0, 0, 0, 0)
        heading = row(self.check, self.effect)
        heading.insertStretch(1)
        layout.addRow(heading)
        layout.addRow(row(self.number, self.unit) if unit else row(self.number))
        self.show_value(suggestion)
        self.unit.edited.connect(self._on_unit)
        self.check.edited.connect(self._on_check)
        self.number.edited.connect(self.edited)

    def _on_check(self) -> None:
        for part in (self.number, self.unit):
            part.setEnabled(self.check.isChecked())
        self.edited.emit()

    def _on_unit(self) -> None:
        is_share = self.unit.read_value()
        self.number.setDecimals(2 if is_share else 0)
        self.number.setRange(*((0, 100) if is_share else (1, self._most)))
        self.edited.emit()

    def read_value(self) -> float | str | None:
        if not self.check.isChecked():
            return None
        return f"{self.number.value():g}%" if self.unit.read_value() else int(self.number.value())

    def show_value(self, value: int | str | None) -> None:
        self.check.setChecked(value is not None)
        self._on_check()
        if value is not None:
            self.unit.show_value(isinstance(value, str))
            self._on_unit()
            self.number.setValue(float(str(value).removesuffix("%")))


class Radios(QGroupBox):
    """A radio button for each id, from its label and its tooltip."""

    edited = Signal()

    def __init__(self, title: str, choices: Mapping[Any, tuple[str, str]]) -> None:
        super().__init__(title)
        self._ids, self._group, form = list(choices), QButtonGroup(self), add_form(self)
        self.buttons = [QRadioButton(label, toolTip=tip) for label, tip in choices.values()]
        for position, button in enumerate(self.buttons):
            self._group.addButton(button, position)
            form.addRow(button)
        self._group.buttonToggled.connect(self.edited)

    def read_value(self) -> Any:
        return self._ids[self._group.checkedId()]

    def show_value(self, value: Any) -> None:
        self.buttons[self._ids.index(value)].setChecked(True)


class SchemeBox(Radios):
    """Radio buttons for the first schemes; the rest behind "Other"."""

    def __init__(self, title: str, schemes: Mapping[str, Scheme[Any]], n_buttons: int) -> None:
        first, others = list(schemes.values())[:n_buttons], list(schemes.values())[n_buttons:]
        super().__init__(title, {s.id: (s.label, _tip(s)) for s in first} | {None: ("Other", "")})
        self.other = Choice({scheme.id: scheme.label for scheme in others})
        for position, scheme in enumerate(others):
            self.other.setItemData(position, _tip(scheme), Qt.ToolTipRole)
        self.layout().takeRow(n_buttons)
        self.layout().addRow(self.buttons[-1], self.other)
        self.other.edited.connect(self._on_other)
        self.other.activated.connect(self._on_other)

    def _on_other(self) -> None:
        super().show_value(None)
        self.edited.emit()

    def read_value(self) -> str:
        return super().read_value() or self.other.read_value()

    def show_value(self, value: str) -> None:
        if value in self._ids:
            super().show_value(value)
        else:
            self.other.show_value(value)
            self._on_other()


def _tip(scheme: Scheme[Any]) -> str:
    return scheme.purpose if scheme.id == "none" else f"{scheme.formula}\n{scheme.purpose}"
