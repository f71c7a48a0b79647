"""A button and a key for each code."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from html import escape
from string import ascii_uppercase

from AnyQt.QtCore import QPoint, Qt, Signal
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QGridLayout, QMenu, QShortcut, QSizePolicy, QWidget

from orangecontrib.bagofwords.widgets.common.controls import Button

KEYS = "1234567890" + ascii_uppercase
_COLUMNS, _LABEL_PIXELS = 3, 150


class CodeButtons(QWidget):
    #: Each with the code's number.
    pressed, menu_asked = Signal(int), Signal(int, QMenu)

    def __init__(self, page: QWidget, before: QWidget) -> None:
        """While the page is shown, the keys work wherever the focus is, but in a field of text.

        Tab comes to the buttons from `before`.
        """
        super().__init__()
        self._before = before
        self.buttons: list[Button] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setAlignment(Qt.AlignTop)
        for column in range(_COLUMNS):
            self._grid.setColumnStretch(column, 1)
        self._keys = [add_key(page, key, partial(self._on_key, n)) for n, key in enumerate(KEYS)]
        for shortcut in self._keys:
            shortcut.setContext(Qt.WindowShortcut)

    def show_codes(
        self, names: Sequence[str], counts: Sequence[int], ticked: Collection[str]
    ) -> None:
        while len(self.buttons) < len(names):
            self._add_button()
        for number, shortcut in enumerate(self._keys):
            shortcut.setEnabled(number < len(names))
        for number, button in enumerate(self.buttons):
            button.setVisible(number < len(names))
        for number, (button, name) in enumerate(zip(self.buttons, names, strict=False)):
            short = self.fontMetrics().elidedText(name, Qt.ElideRight, _LABEL_PIXELS)
            key = KEYS[number : number + 1]
            button.setText(f"{key}   {short.replace('&', '&&')}  ({counts[number]:,})".strip())
            button.setToolTip(f"<p>{escape(name)}</p>Right-click to rename or merge.")
            button.setChecked(name in ticked)

    def _add_button(self) -> None:
        number, button = len(self.buttons), Button(checkable=True)
        button.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)
        button.setContextMenuPolicy(Qt.CustomContextMenu)
        button.clicked.connect(lambda: self.pressed.emit(number))
        button.customContextMenuRequested.connect(partial(self._show_menu, number))
        self._grid.addWidget(button, *divmod(number, _COLUMNS))
        QWidget.setTabOrder(self.buttons[-1] if self.buttons else self._before, button)
        self.buttons.append(button)

    def _on_key(self, number: int) -> None:
        self.buttons[number].click()

    def _show_menu(self, number: int, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WA_DeleteOnClose)
        self.menu_asked.emit(number, menu)
        menu.popup(self.buttons[number].mapToGlobal(place))


def add_key(
    page: QWidget, key: str | QKeySequence.StandardKey, action: Callable[[], None]
) -> QShortcut:
    """A key that is held down acts once: it must not label a dozen documents."""
    shortcut = QShortcut(QKeySequence(key), page, autoRepeat=False)
    shortcut.setContext(Qt.WidgetWithChildrenShortcut)
    shortcut.activated.connect(action)
    return shortcut
