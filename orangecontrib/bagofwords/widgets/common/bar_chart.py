"""Horizontal bars with a label each."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QFontMetrics
from Orange.widgets.visualize.utils.plotutils import AxisItem

from orangecontrib.bagofwords.widgets.common.highlighting import BLUE, ORANGE

_LEAST_ROWS = 8
_LABEL_PIXELS = 170


class BarChart(pg.PlotItem):
    """Positive values are blue and negative ones orange."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, axisItems={s: AxisItem(s) for s in ("left", "bottom")})
        self.labels: list[str] = []
        self.values = np.empty(0)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.invertY()
        self.setContentsMargins(4, 8, 12, 4)
        self.getAxis("left").setStyle(tickLength=0, hideOverlappingLabels=False)
        self.getAxis("bottom").enableAutoSIPrefix(False)
        self.set_bars([], [], "")

    def set_bars(
        self, labels: Sequence[str] | np.ndarray, values: Sequence[float] | np.ndarray, title: str
    ) -> None:
        self.labels, self.values = list(labels), np.array(values, float)
        metrics = QFontMetrics(self.font())
        self.clear()
        shown = [metrics.elidedText(label, Qt.ElideRight, _LABEL_PIXELS) for label in labels]
        self.getAxis("left").setTicks([list(enumerate(shown))])
        self.getAxis("left").setWidth(max(map(metrics.horizontalAdvance, ["", *shown])) + 12)
        self.setLabel("bottom", escape(title))
        for side in ("left", "bottom"):
            self.showAxis(side, bool(shown))
        if shown:
            lows, highs = np.minimum(self.values, 0), np.maximum(self.values, 0)
            brushes = [BLUE if value > 0 else ORANGE for value in self.values]
            rows = np.arange(len(shown))
            no_pen = pg.mkPen(None)
            self.addItem(
                pg.BarGraphItem(x0=lows, x1=highs, y=rows, height=0.7, brushes=brushes, pen=no_pen)
            )
            self.setXRange(lows.min(), highs.max(), padding=0.03)
            self.setYRange(-0.6, max(len(shown), _LEAST_ROWS) - 0.4, padding=0)
