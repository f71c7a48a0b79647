"""What all our windows do alike: their first size, the Tab order, and the colour of hints."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QCursor, QGuiApplication, QPalette
from AnyQt.QtWidgets import QLayout, QScrollArea, QSplitter, QTabWidget, QWidget

from orangecontrib.bagofwords.widgets.common.highlighting import GREY

#: Room on the screen for the title bar and a margin.
_FRAME = QSize(40, 70)


class WindowMixin(QWidget if TYPE_CHECKING else object):  # type: ignore[misc]
    _is_prepared = False

    def setVisible(self, visible: bool) -> None:
        if visible and not self._is_prepared:
            self._is_prepared = True
            self._prepare()
        super().setVisible(visible)

    def _prepare(self) -> None:
        if self.resizing_enabled and not self.testAttribute(Qt.WA_Resized):
            self._fit_the_screen()
        palette = QPalette()  # Orange's dark theme leaves this colour black
        palette.setColor(QPalette.PlaceholderText, GREY)
        self.setPalette(palette)
        # A tab widget that stayed a stop would send the focus back to its bar, round and round.
        for holder in self.findChildren((QScrollArea, QTabWidget)):
            holder.setFocusProxy(None)
            holder.setFocusPolicy(Qt.NoFocus)
        areas = filter(None, (self.controlArea, self.buttonsArea, self.mainArea))
        stops = [self, *(stop for area in areas for stop in _tab_stops(area))]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)

    def _fit_the_screen(self) -> None:
        screen = (QGuiApplication.screenAt(QCursor.pos()) or self.screen()).availableGeometry()
        # Qt would allow two thirds of the screen, which is too little on a laptop.
        self.resize(self.sizeHint().boundedTo(screen.size() - _FRAME))
        if not self.testAttribute(Qt.WA_Moved):  # Qt can put a tall one's title bar off the screen
            self.move(screen.center() - self.rect().center())

    def focusNextPrevChild(self, forward: bool) -> bool:
        has_moved = super().focusNextPrevChild(forward)
        for area in self.findChildren(QScrollArea):
            if (focused := self.focusWidget()) and area.isAncestorOf(focused):
                area.ensureWidgetVisible(focused)
        return has_moved


def _tab_stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    """In the order in which they are laid out. Qt goes by the order in which they were made."""
    inner: list[QWidget | QLayout | None] = []
    if isinstance(part, QLayout):
        items = map(part.itemAt, range(part.count()))
        inner = [item.widget() or item.layout() for item in items]
    elif isinstance(part, QTabWidget):
        inner = [part.tabBar(), *map(part.widget, range(part.count()))]
    elif isinstance(part, QSplitter):
        inner = list(map(part.widget, range(part.count())))
    elif part is not None:
        if part.focusPolicy() not in (Qt.NoFocus, Qt.ClickFocus):
            yield part
        inner = [part.layout()]
    for each in inner:
        yield from _tab_stops(each)
