"""A row of bars for each code, with their intervals."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QFontMetrics, QPalette
from Orange.widgets.visualize.utils.plotutils import AxisItem

from orangecontrib.bagofwords.core.wording import percent
from orangecontrib.bagofwords.runners.shares import ALL, Shares
from orangecontrib.bagofwords.widgets.common.highlighting import BLUE, GREY, ORANGE

MOST_CODES = 15
#: Up to so many groups get a panel of lying bars each; up to so many columns get their numbers.
_MOST_PANELS, _MOST_NUMBERED = 4, 14
_LEAST_ROWS, _LABEL_PIXELS = 5, 190
_SIGNS = ("", " ▲", " ▼")


class SharesChart(pg.PlotItem):
    """All bars have one scale. Those whose difference chance does not explain are orange."""

    def __init__(self) -> None:
        sides = "left", "top"
        super().__init__(enableMenu=False, axisItems={side: AxisItem(side) for side in sides})
        self.numbers: list[str] = []
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.invertY()
        self.hideAxis("bottom")
        self.setContentsMargins(4, 8, 12, 4)
        for side in sides:
            self.getAxis(side).setStyle(tickLength=0, hideOverlappingLabels=False)
            self.getAxis(side).setPen(pg.mkPen(None))
        self.show_shares(None)

    def show_shares(self, shares: Shares | None) -> None:
        self.clear()
        self.numbers = []
        for side in ("left", "top"):
            self.showAxis(side, bool(shares and shares.names))
        if not (shares and shares.names):
            return
        figures, groups = shares.figures, shares.groups
        codes = np.sort(np.argsort(-figures.shares[0], kind="stable")[:MOST_CODES])
        are_columns = bool(groups and (groups.is_time or len(groups.names) > _MOST_PANELS))
        first = int(are_columns)  # among columns, all documents would look like one more month
        titles = [ALL, *(groups.names if groups else ())][first:]
        values, lows, highs, marks = (
            array[first:, codes]
            for array in (figures.shares, figures.lows, figures.highs, figures.marks)
        )
        # A tiny group's interval is cut off, or it would flatten all bars.
        top = max(min(highs.max(), 1.5 * values.max()), 0.01)
        decimals = int(values.max() < 0.1)
        lengths = np.minimum([values, lows, highs], top) / top
        texts = [
            percent(v, decimals) + _SIGNS[m] for v, m in zip(values.flat, marks.flat, strict=True)
        ]
        brushes = [ORANGE if mark else BLUE for mark in marks.flat]
        panels, rows = np.indices(values.shape).reshape(2, -1)
        if are_columns:
            if len(titles) > _MOST_NUMBERED:
                texts = [_SIGNS[mark].strip() for mark in marks.flat]
            self._draw_columns(panels, rows, lengths.reshape(3, -1), brushes, texts)
        else:
            self._draw_bars(panels, rows, lengths.reshape(3, -1), brushes, texts)
        self._label(
            [shares.names[code] for code in codes],
            titles,
            figures.sizes[first:],
            0.5 if are_columns else 0.3,
        )
        self.setXRange(0, len(titles), padding=0.005)
        self.setYRange(0, max(len(codes), _LEAST_ROWS - 2 * are_columns), padding=0.005)

    def _draw_bars(
        self, x: np.ndarray, y: np.ndarray, lengths: np.ndarray, brushes: list, texts: list[str]
    ) -> None:
        ends, lows, highs = x + lengths * (0.58 if x.any() else 0.88)
        self._add_bars(x0=x, x1=ends, y0=y + 0.2, y1=y + 0.8, brushes=brushes)
        self._add_lines(np.c_[lows, highs], np.c_[y, y] + 0.5)
        self._add_texts(texts, highs, y + 0.5, anchor=(0, 0.5))

    def _draw_columns(
        self, x: np.ndarray, y: np.ndarray, lengths: np.ndarray, brushes: list, texts: list[str]
    ) -> None:
        floors = y + 0.95
        ends, lows, highs = floors - lengths * (0.62 if y.max() < 7 else 0.5)
        self._add_bars(x0=x + 0.15, x1=x + 0.85, y0=ends, y1=floors, brushes=brushes)
        self._add_lines(np.c_[x, x] + 0.5, np.c_[lows, highs])
        levels = np.unique(floors)
        self._add_lines(np.tile([0, x.max() + 1], (len(levels), 1)), np.c_[levels, levels])
        self._add_texts(texts, x + 0.5, highs, anchor=(0.5, 0.8))

    def _add_bars(self, **corners: object) -> None:
        self.addItem(pg.BarGraphItem(pen=pg.mkPen(None), **corners))

    def _add_lines(self, x: np.ndarray, y: np.ndarray) -> None:
        pen = pg.mkPen(GREY, width=1.5)
        self.addItem(pg.PlotCurveItem(x.ravel() * 1.0, y.ravel(), connect="pairs", pen=pen))

    def _add_texts(
        self, texts: list[str], x: np.ndarray, y: np.ndarray, anchor: tuple[float, float]
    ) -> None:
        colour = self.palette().color(QPalette.Text)
        for text, place in zip(texts, zip(x, y, strict=True), strict=True):
            if text:
                self.addItem(item := pg.TextItem(text, colour, anchor=anchor))
                item.setPos(*place)
                self.numbers.append(text)

    def _label(
        self, codes: Sequence[str], titles: Sequence[str], sizes: np.ndarray, middle: float
    ) -> None:
        metrics = QFontMetrics(self.font())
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
