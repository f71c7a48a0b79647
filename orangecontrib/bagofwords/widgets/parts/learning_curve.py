"""Accuracy against the number of labels, with its interval."""

import pyqtgraph as pg
from AnyQt.QtGui import QColor
from Orange.widgets.visualize.utils.plotutils import AxisItem

from orangecontrib.bagofwords.analysis.labelling.progress import Curve
from orangecontrib.bagofwords.widgets.common.highlighting import BLUE


class LearningCurve(pg.PlotItem):
    def __init__(self) -> None:
        super().__init__(enableMenu=False, axisItems={s: AxisItem(s) for s in ("left", "bottom")})
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setContentsMargins(4, 12, 16, 4)
        self.setLabels(
            left="Coded rightly (%), with its 95 % interval", bottom="Texts coded by hand"
        )
        self.getAxis("bottom").enableAutoSIPrefix(False)
        self.setYRange(0, 100, padding=0.02)

    def show_curve(self, curve: Curve | None) -> None:
        self.clear()
        if curve is None:
            self.setXRange(0, 100)
            return
        band = QColor(BLUE)
        band.setAlpha(50)
        edges = [pg.PlotCurveItem(curve.sizes, 100 * edge) for edge in curve.intervals]
        self.addItem(pg.FillBetweenItem(*edges, brush=band))
        pen = pg.mkPen(BLUE, width=2)
        self.plot(curve.sizes, 100 * curve.accuracies, pen=pen, symbolBrush=BLUE, symbolPen=None)
        self.setXRange(0, curve.sizes[-1], padding=0.03)
