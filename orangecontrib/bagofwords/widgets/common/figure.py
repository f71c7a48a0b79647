"""A view of some plots, which Orange saves and reports as one picture."""

import pyqtgraph as pg
from AnyQt.QtCore import Qt
from AnyQt.QtGui import QPalette
from Orange.widgets.visualize.utils.plotutils import GraphicsView

#: A picture's size in a report, until its tab has been shown.
REPORT_SIZE = 760, 480


class Figure(GraphicsView):
    """Orange's view follows the light or dark theme. `ci` is the item to save or report."""

    def __init__(self, *side_by_side: pg.GraphicsWidget) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.Base)
        self.setFocusPolicy(Qt.NoFocus)
        self.setAntialiasing(True)
        self.setMinimumWidth(280 * max(len(side_by_side), 1))
        self.ci = pg.GraphicsLayout()
        self.setCentralItem(self.ci)
        for plot in side_by_side:
            self.ci.addItem(plot)
        self.resize(*REPORT_SIZE)
        self.resizeEvent(None)
