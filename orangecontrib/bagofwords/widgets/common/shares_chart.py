"""Each code's share in each group: as lying bars, as columns, or as shaded cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtGui import QColor, QFontMetrics, QPainter, QPalette
from Orange.widgets.visualize.utils.plotutils import AxisItem

from orangecontrib.bagofwords.core.wording import percent
from orangecontrib.bagofwords.runners.shares import ALL, Shares
from orangecontrib.bagofwords.widgets.common.highlighting import BLUE, GREY, ORANGE

MOST_CODES = 15
BARS, COLUMNS, CELLS = "bars", "columns", "cells"
#: Up to so many groups get a panel of lying bars each; up to so many get their numbers.
_MOST_PANELS, _MOST_NUMBERED = 4, 14
#: With more codes, a row would be too low for columns.
_MOST_WITH_COLUMNS = 7
_LEAST_ROWS, _LABEL_PIXELS = 5, 190
#: In a narrower panel, the numbers of the bars would run into the next one.
_PANEL_PIXELS = 95
_SIGNS = ("", " ▲", " ▼")
_PALE_GREY = QColor("#bbb")


class _Numbers(pg.GraphicsObject):
    """Texts at points of the plot. One pg.TextItem for each would freeze the window."""

    def __init__(
        self, texts: list[str], points: np.ndarray, anchor: tuple[float, float], colour: QColor
    ) -> None:
        super().__init__()
        self._texts, self._points, self._anchor, self._colour = texts, points, anchor, colour

    def boundingRect(self) -> QRectF:
        return QRectF(0, -1, *(self._points.max(axis=0) + 2))

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_scene, metrics = self.sceneTransform(), painter.fontMetrics()
        painter.setTransform(to_scene.inverted()[0], True)
        painter.setPen(self._colour)
        for text, point in zip(self._texts, self._points.tolist(), strict=True):
            area = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height())
            shift = QPointF(area.width() * self._anchor[0], area.height() * self._anchor[1])
            area.moveTopLeft(to_scene.map(QPointF(*point)) - shift)
            painter.drawText(area, Qt.AlignCenter, text)


class SharesChart(pg.PlotItem):
    """All shares have one scale. Those whose difference chance does not explain are orange."""

    def __init__(self) -> None:
        sides = "left", "top"
        super().__init__(enableMenu=False, axisItems={side: AxisItem(side) for side in sides})
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.invertY()
        self.hideAxis("bottom")
        self.setContentsMargins(4, 8, 12, 4)
        for side in sides:
            self.getAxis(side).setStyle(tickLength=0, hideOverlappingLabels=False)
            self.getAxis(side).setPen(pg.mkPen(None))
        self.show_shares(None, 0)

    def show_shares(self, shares: Shares | None, width: int) -> None:
        self.clear()
        self.numbers: list[str] = []
        self.form, self.n_rows = BARS, 0
        for side in ("left", "top"):
            self.showAxis(side, bool(shares and shares.names))
        if not (shares and shares.names):
            return
        codes = np.sort(shares.largest[: MOST_CODES - shares.has_rest])
        if shares.has_rest:
            codes = np.append(codes, len(shares.names) - 1)
        self.form, self.n_rows = form_for(shares, width), len(codes)
        first = 0 if self.form == BARS else 1  # all documents would look like one more month
        titles = [ALL, *(shares.groups.names if shares.groups else ())][first:]
        self._draw(shares, first, codes)
        self._label([shares.names[code] for code in codes], titles, shares.figures.sizes[first:])
        self.setXRange(0, len(titles), padding=0.005)
        self.setYRange(0, max(len(codes), _LEAST_ROWS if self.form == BARS else 3), padding=0.005)

    def _draw(self, shares: Shares, first: int, codes: np.ndarray) -> None:
        figures = shares.figures
        x, y = np.indices((len(figures.sizes) - first, len(codes))).reshape(2, -1)
        values, lows, highs, marks = (
            array[first:, codes].ravel()
            for array in (figures.shares, figures.lows, figures.highs, figures.marks)
        )
        is_rest = (y == y.max()) & shares.has_rest
        colours = [
            ORANGE if mark else _PALE_GREY if rest else BLUE
            for mark, rest in zip(marks, is_rest, strict=True)
        ]
        largest = max(values[~is_rest].max(initial=0), 0.001)
        numbers = [percent(value, 1 if largest < 0.1 else 0) for value in values]
        if x.max() >= _MOST_NUMBERED:
            numbers = [""] * len(values)
        elif self.form == CELLS:
            numbers = [number.rstrip("\u00a0%") for number in numbers]
        texts = [(number + _SIGNS[m]).strip() for number, m in zip(numbers, marks, strict=True)]
        self.numbers = list(filter(None, texts))
        if self.form == CELLS:
            self._draw_cells(x, y, np.minimum(values / largest, 1), colours, texts)
        else:
            # A tiny group's interval is cut off, or it would flatten all bars.
            top = max(min(highs.max(), 1.5 * values.max()), 0.01)
            draw = self._draw_bars if self.form == BARS else self._draw_columns
            draw(x, y, np.minimum([values, lows, highs], top) / top, colours, texts)

    def _draw_bars(
        self, x: np.ndarray, y: np.ndarray, lengths: np.ndarray, colours: list, texts: list[str]
    ) -> None:
        ends, lows, highs = x + lengths * (0.55 if x.any() else 0.88)
        self._add_bars(x0=x, x1=ends, y0=y + 0.2, y1=y + 0.8, brushes=colours)
        self._add_lines(np.c_[lows, highs], np.c_[y, y] + 0.5)
        self._add_texts(texts, highs, y + 0.5, anchor=(0, 0.5))

    def _draw_columns(
        self, x: np.ndarray, y: np.ndarray, lengths: np.ndarray, colours: list, texts: list[str]
    ) -> None:
        floors = y + 0.95
        ends, lows, highs = floors - lengths * 0.62
        self._add_bars(x0=x + 0.15, x1=x + 0.85, y0=ends, y1=floors, brushes=colours)
        self._add_lines(np.c_[x, x] + 0.5, np.c_[lows, highs])
        levels = np.unique(floors)
        self._add_lines(np.tile([0, x.max() + 1], (len(levels), 1)), np.c_[levels, levels])
        self._add_texts(texts, x + 0.5, highs, anchor=(0.5, 1))

    def _draw_cells(
        self, x: np.ndarray, y: np.ndarray, depths: np.ndarray, colours: list, texts: list[str]
    ) -> None:
        shades = list(map(QColor, colours))
        for shade, depth in zip(shades, depths, strict=True):
            shade.setAlphaF(0.6 if shade == ORANGE else 0.6 * depth)
        self._add_bars(x0=x + 0.02, x1=x + 0.98, y0=y + 0.04, y1=y + 0.96, brushes=shades)
        self._add_texts(texts, x + 0.5, y + 0.5, anchor=(0.5, 0.5))

    def _add_bars(self, **corners: object) -> None:
        self.addItem(pg.BarGraphItem(pen=pg.mkPen(None), **corners))

    def _add_lines(self, x: np.ndarray, y: np.ndarray) -> None:
        pen = pg.mkPen(GREY, width=1.5)
        self.addItem(pg.PlotCurveItem(x.ravel() * 1.0, y.ravel(), connect="pairs", pen=pen))

    def _add_texts(
        self, texts: list[str], x: np.ndarray, y: np.ndarray, anchor: tuple[float, float]
    ) -> None:
        self.addItem(_Numbers(texts, np.c_[x, y], anchor, self.palette().color(QPalette.Text)))

    def _label(self, codes: Sequence[str], titles: Sequence[str], sizes: np.ndarray) -> None:
        metrics, middle = QFontMetrics(self.font()), 0.3 if self.form == BARS else 0.5
        names = [metrics.elidedText(name, Qt.ElideRight, _LABEL_PIXELS) for name in codes]
        self.getAxis("left").setTicks([[(row + 0.5, name) for row, name in enumerate(names)]])
        self.getAxis("left").setWidth(max(map(metrics.horizontalAdvance, names)) + 14)
        step = -(-len(titles) // 12)
        room = max(700 * step // len(titles), metrics.horizontalAdvance("0000-00 "))
        headings = [
            (place + middle, f"{metrics.elidedText(title, Qt.ElideRight, room)}\nn = {size:,}")
            for place, (title, size) in enumerate(zip(titles, sizes, strict=True))
        ]
        self.getAxis("top").setTicks([headings[::step]])
        self.getAxis("top").setHeight(2 * metrics.height() + 10)


def form_for(shares: Shares, width: int) -> str:
    groups, has_few_codes = shares.groups, len(shares.names) <= _MOST_WITH_COLUMNS
    if groups is None:
        return BARS
    if len(groups.names) > _MOST_PANELS:
        return COLUMNS if has_few_codes else CELLS
    if groups.is_time and has_few_codes:
        return COLUMNS
    return BARS if width >= _LABEL_PIXELS + _PANEL_PIXELS * (len(groups.names) + 1) else CELLS
