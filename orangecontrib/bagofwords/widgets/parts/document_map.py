"""Document Projection's plot: Orange's, with the legends beside the points and not over them."""

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QWidget
from Orange.widgets.visualize.owscatterplotgraph import OWScatterPlotBase
from Orange.widgets.widget import OWWidget

from orangecontrib.bagofwords.widgets.common.figure import REPORT_SIZE

#: Orange's plot holds up the window for a second with every 50,000 points.
MOST_DRAWN = 12_000
#: In pixels. A legend with very long names may still reach into the map.
_WIDEST_MARGIN, _GAP = 260, 6


class DocumentMap(OWScatterPlotBase):
    def __init__(self, widget: OWWidget, parent: QWidget) -> None:
        super().__init__(widget, parent)
        self.sample_size = MOST_DRAWN
        view = self.plot_widget
        view.setFocusPolicy(Qt.ClickFocus)  # it has no keys
        for side in ("bottom", "left"):
            view.getAxis(side).enableAutoSIPrefix(False)
        for legend, corner in ((self.color_legend, (1, 0)), (self.shape_legend, (1, 1))):
            legend.setParentItem(view.getPlotItem())
            legend.anchor(corner, corner)
        view.resize(*REPORT_SIZE)
        view.resizeEvent(None)

    def update_legend_visibility(self) -> None:
        """Orange calls this after each change to a legend."""
        super().update_legend_visibility()
        widths = [
            legend.effectiveSizeHint(Qt.PreferredSize).width() + _GAP
            for legend in (self.color_legend, self.shape_legend)
            if legend.isVisible()
        ]
        margin = min(max(widths, default=1), _WIDEST_MARGIN)
        self.plot_widget.getPlotItem().layout.setContentsMargins(1, 1, margin, 1)
