"""The list of themes, and below it the selected ones' documents with their key words marked."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from AnyQt.QtCore import QModelIndex, QRectF, Signal
from AnyQt.QtGui import QAbstractTextDocumentLayout, QColor, QPainter, QPalette, QTextDocument
from AnyQt.QtWidgets import (
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from orangecontrib.bagofwords.analysis.themes.profiles import NO_THEME
from orangecontrib.bagofwords.core.wording import counted, percent, quoted, shortened
from orangecontrib.bagofwords.runners.themes.overview import (
    EXAMPLE,
    KEY_WORDS,
    NAME,
    SHARE,
    SIZE,
    one_line,
)
from orangecontrib.bagofwords.runners.themes.runner import ThemesResult
from orangecontrib.bagofwords.widgets.common.controls import Button
from orangecontrib.bagofwords.widgets.common.highlighting import (
    BLUE,
    GREY,
    ORANGE,
    MarkedText,
    marked,
    shade,
    styled,
)
from orangecontrib.bagofwords.widgets.common.layouts import column, plain_label, row, split
from orangecontrib.bagofwords.widgets.common.tables import Column, TableModel, TableView

_MOST_READ = 3000


class _Bars(QStyledItemDelegate):
    """Draws a bar behind each number. `lengths` has one from 0 to 1 for each row of the data."""

    lengths = np.empty(0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        super().paint(painter, option, index)
        bar, colour = QRectF(option.rect.adjusted(2, 3, -2, -3)), QColor(BLUE)
        bar.setWidth(bar.width() * self.lengths[index.model().rows[index.row()]])
        colour.setAlphaF(0.3)
        painter.fillRect(bar, colour)


class _MarkedLines(QStyledItemDelegate):
    """Asks for HTML only when a row is drawn, since finding words in their text is slow."""

    html_of: Callable[[int], str]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        option.widget.style().drawPrimitive(
            QStyle.PE_PanelItemViewItem, option, painter, option.widget
        )
        document, context = QTextDocument(), QAbstractTextDocumentLayout.PaintContext()
        document.setDefaultFont(option.font)
        document.setDocumentMargin(3)
        document.setHtml(self.html_of(int(index.model().rows[index.row()])))
        role = QPalette.HighlightedText if option.state & QStyle.State_Selected else QPalette.Text
        context.palette.setColor(QPalette.Text, option.palette.color(role))
        painter.save()
        painter.setClipRect(option.rect)
        painter.translate(option.rect.topLeft())
        document.documentLayout().draw(painter, context)
        painter.restore()


class ThemeView(QWidget):
    #: With the number of the theme to which the selected documents are to go.
    moved = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.result: ThemesResult | None = None
        #: The corpus's rows that are listed.
        self.rows = np.empty(0, int)
        self.themes = TableView(TableModel(self), stretched=0)
        self.documents, self.reader = TableView(TableModel(self)), MarkedText()
        self._bars, self._lines = _Bars(self), _MarkedLines(self)
        self.themes.setItemDelegateForColumn(2, self._bars)
        self.documents.setItemDelegateForColumn(0, self._lines)
        self.documents.horizontalHeader().hide()
        self.documents.selected.connect(self._show_document)
        self.reader.setPlaceholderText("Select a document.")
        self.heading, self.menu = plain_label(), QMenu(self)
        self.move_button = Button("Move To", toolTip="Put the selected documents in another theme.")
        self.move_button.setMenu(self.menu)
        self.menu.triggered.connect(lambda action: self.moved.emit(action.data()))
        below = split(self.documents, self.reader, [2, 1])
        heading = QWidget()
        row(self.heading, self.move_button, parent=heading).setStretch(0, 1)
        QVBoxLayout(self).addWidget(split(self.themes, column(heading, below), [3, 2], True))

    def selected_themes(self) -> list[int]:
        themes = self.result.overview.themes if self.result else []
        return [themes[place].number for place in sorted(self.themes.selected_rows())]

    def selected_documents(self) -> np.ndarray:
        return self.rows[self.documents.selected_rows()]

    def show_result(self, result: ThemesResult | None) -> None:
        before, self.result = self.result, result
        is_new = not (before and result and before.overview is result.overview)
        if is_new:
            self._list_themes()
        if result:
            places = [result.overview.themes.index(theme) for theme in result.selected]
            if places != sorted(self.themes.selected_rows()):
                self.themes.select_rows(places)
        if is_new or (before and result and before.selected != result.selected):
            self._list_documents(before)

    def _list_themes(self) -> None:
        self.menu.clear()
        if self.result is None:
            self.themes.fill({}, {})
            return
        columns = self.result.overview.columns
        sizes = columns[SIZE][:-1]  # a bar for "No theme" would dwarf the others
        self._bars.lengths = np.append(sizes / sizes.max(initial=1), 0)
        shown = {name: columns[name] for name in (NAME, SIZE, SHARE, KEY_WORDS)}
        self.themes.fill(shown | {EXAMPLE: columns[f"{EXAMPLE} 1"]}, {SIZE: ",d", SHARE: ".1f"})
        header, letter = self.themes.horizontalHeader(), self.fontMetrics().horizontalAdvance("n")
        header.resizeSection(0, max(header.sectionSize(0), 20 * letter))
        for stretched in (3, 4):
            header.setSectionResizeMode(stretched, header.ResizeMode.Stretch)
        for theme in self.result.overview.themes:
            self.menu.addAction(theme.name.replace("&", "&&")).setData(theme.number)

    def _list_documents(self, before: ThemesResult | None) -> None:
        result, scrolled = self.result, self.documents.verticalScrollBar().value()
        themes = result.selected if result else []
        rows = self.rows = np.concatenate([np.empty(0, int), *(theme.rows for theme in themes)])
        texts = result.texts if result else []

        def line(place: int) -> str:
            return one_line(texts[rows[place]])

        self._lines.html_of = lru_cache(1000)(
            lambda place: self._html(int(rows[place]), line(place))
        )
        listed = Column("Document", line, lambda: np.arange(len(rows)))
        self.documents.model().set_columns([listed], len(rows))
        if before and result and before.request.selected == result.request.selected:
            self.documents.updateGeometries()  # after a move, the user reads on from there
            self.documents.verticalScrollBar().setValue(scrolled)
        if themes:
            names = quoted(theme.name for theme in themes)
            share = percent(len(rows) / len(texts))
            order = "" if themes[0].number == NO_THEME else ", the most typical first"
            self.heading.setText(f"{names}: {counted(len(rows), 'document')} ({share}){order}.")
        else:
            self.heading.setText("Click a theme to read its documents." if result else "")
        self._show_document()

    def _show_document(self) -> None:
        rows = self.selected_documents()
        self.move_button.setEnabled(bool(len(rows)))
        html = ""
        if self.result and len(rows):
            html = self._html(rows[0], shortened(self.result.texts[rows[0]], _MOST_READ))
        self.reader.show_html(html)

    def _html(self, document: int, text: str) -> str:
        assert self.result
        overview = self.result.overview
        spans = self.result.terms.spans(text, overview.themes[overview.places[document]].marked)
        if not text.strip():
            return _remark("(no text)")
        html = marked(text, [(start, end, shade(ORANGE)) for start, end in spans])
        if overview.is_moved[document]:
            return f"{html.removesuffix('</div>')} {_remark('(moved here)')}</div>"
        return html


def _remark(text: str) -> str:
    return styled(text, f"color: {GREY.name()}")
