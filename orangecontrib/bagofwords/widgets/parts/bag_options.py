"""The tabs of options in Bag of Words."""

from collections.abc import Callable, Mapping
from typing import Any

from AnyQt.QtWidgets import QLabel, QTabWidget, QVBoxLayout, QWidget
from Orange.widgets.widget import OWWidget

from orangecontrib.bagofwords.core.pruning import RULES
from orangecontrib.bagofwords.runners.bag_of_words.options import (
    AUTOMATIC,
    LANGUAGE_NAMES,
    TABS,
    Amount,
    Bound,
    Language,
    Lengths,
    Lock,
    OneOf,
    Option,
    Schemes,
    StopList,
    Switch,
    TextColumns,
    TypedWords,
)
from orangecontrib.bagofwords.widgets.common.controls import (
    Check,
    Choice,
    Limit,
    Number,
    Range,
    SchemeBox,
    Text,
    bind,
)
from orangecontrib.bagofwords.widgets.common.language_choice import LanguageChoice
from orangecontrib.bagofwords.widgets.common.layouts import add_box, plain_label, row
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice


class BagOptions(QTabWidget):
    def __init__(self, widget: OWWidget, on_edit: Callable[[], None]) -> None:
        super().__init__(usesScrollButtons=False)
        self._widget, self._on_edit = widget, on_edit
        self.controls: dict[str, Any] = {}
        self._notes: list[QLabel] = []
        #: The parameters of a scheme stand in one line, which is shown while it is chosen.
        self._parameters: dict[tuple[str, Any], QWidget] = {}
        for title, boxes in TABS.items():
            page = QWidget()
            layout = QVBoxLayout(page, spacing=4)
            layout.setContentsMargins(6, 6, 6, 6)
            self._notes.append(plain_label())
            layout.addWidget(self._notes[-1])
            for box_title, options in boxes.items():
                lines = list(filter(None, map(self._line, options)))
                if box_title:
                    add_box(page, box_title, *lines)
                else:
                    for box in lines:
                        layout.addWidget(box)
            layout.addStretch()
            self.addTab(page, title)

    def refresh(self, locks: Mapping[str, Lock]) -> None:
        """Disable what cannot apply and say why; show the parameters of the chosen schemes."""
        for name, control in self.controls.items():
            control.setEnabled(name not in locks)
        for note in self._notes:
            page = note.parentWidget()
            own = [name for name, control in self.controls.items() if page.isAncestorOf(control)]
            reasons = dict.fromkeys(locks[name].value for name in own if name in locks)
            note.setText("\n".join(filter(None, reasons)))
            note.setVisible(bool(note.text()))
        for (name, value), line in self._parameters.items():
            line.setVisible(getattr(self._widget, name) == value)

    def show_removed(self, removed: Mapping[str, int]) -> None:
        for rule in RULES.keys() & self.controls.keys():
            text = f"removed {removed[rule]:,}" if rule in removed else ""
            self.controls[rule].effect.setText(text)

    def _line(self, option: Option) -> QWidget | tuple[str, QWidget] | None:
        """The control, with a label unless it has its own. None if its place is elsewhere."""
        if (control := _control(option)) is None:
            return None
        self.controls[option.name] = bind(self._widget, option.name, control, self._on_edit)
        if option.needs is None:
            return (
                control
                if isinstance(control, Check | Limit | SchemeBox)
                else (f"{option.label}:", control)
            )
        if option.needs not in self._parameters:
            line = self._parameters[option.needs] = QWidget()
            row(parent=line)
            self.controls[option.needs[0]].layout().addRow(line)
        layout = self._parameters[option.needs].layout()
        layout.addWidget(QLabel(f"{option.label}:"))
        layout.addWidget(control, 1)
        return None


class StopListCheck(Check):
    """A workflow that has one language's list with the general rules keeps it until unticked."""

    def __init__(self, label: str, tip: str) -> None:
        super().__init__(label, tip)
        self._label, self._value = label, AUTOMATIC
        self.clicked.connect(lambda: self.show_value(self.read_value()))

    def read_value(self) -> Any:
        return self._value if self.isChecked() else None

    def show_value(self, value: Any) -> None:
        self._value = value or AUTOMATIC
        is_own = self._value != AUTOMATIC
        self.setText(f"{self._label} ({LANGUAGE_NAMES[value]})" if is_own else self._label)
        self.setChecked(value is not None)


def _control(option: Option) -> QWidget | None:
    match option.kind:
        case Switch():
            return Check(option.label, option.tip)
        case OneOf(labels):
            return Choice(labels, option.tip)
        case Schemes(schemes, n_buttons):
            return SchemeBox(option.label, schemes, n_buttons)
        case Amount(least, most, decimals):
            return Number(least, most, decimals, option.tip)
        case Lengths(most):
            return Range(1, most, option.tip)
        case Language():
            return LanguageChoice(option.tip)
        case StopList():
            return StopListCheck(option.label, option.tip)
        case TextColumns():
            return TextChoice()
        case TypedWords(example):
            return Text(f"e.g. {example}", option.tip)
        case Bound(suggestion, of_documents, most):
            return Limit(
                option.label, suggestion, option.tip, "documents" if of_documents else "", most
            )
    return None
