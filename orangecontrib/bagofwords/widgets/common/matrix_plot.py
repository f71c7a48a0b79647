"""A zoomable picture of a matrix, with labels, class colours, and a dendrogram if there is one."""

from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QPointF, QRectF, Qt, Signal
from AnyQt.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QPainter
from AnyQt.QtWidgets import QGraphicsRectItem
from Orange.data import Table
from Orange.widgets.visualize.utils.plotutils import AxisItem

from orangecontrib.bagofwords.widgets.common.figure import Figure
from orangecontrib.bagofwords.widgets.common.highlighting import ORANGE

_BLUES = pg.ColorMap(None, ["#f7fbff", "#9ecae1", "#2b7bba", "#08306b"])
_NO_CLASS = (170, 170, 170)
_MOVES = {Qt.Key_Up: (-1, 0), Qt.Key_Down: (1, 0), Qt.Key_Left: (0, -1), Qt.Key_Right: (0, 1)}
_ZOOMS = {Qt.Key_Plus: 0.5, Qt.Key_Equal: 0.5, Qt.Key_Minus: 2}


class _Labels(pg.GraphicsWidget):
    """The names of the rows or columns in view: as many of them as there is room for."""

    def __init__(self, view: pg.ViewBox, of_rows: bool, most_pixels: int) -> None:
        super().__init__()
        self._view, self._of_rows, self._most = view, of_rows, most_pixels
        self._names = np.empty(0)
        view.sigRangeChanged.connect(lambda: self.update())

    def set_names(self, names: np.ndarray) -> None:
        self._names, metrics = names, QFontMetrics(self.font())
        widest = max((metrics.horizontalAdvance(name[:80]) for name in names[:500]), default=0)
        (self.setFixedWidth if self._of_rows else self.setFixedHeight)(min(widest + 8, self._most))
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        low, high = self._view.viewRange()[self._of_rows]
        size, metrics = self.size(), QFontMetrics(self.font())
        length, room = (
            (size.height(), size.width()) if self._of_rows else (size.width(), size.height())
        )
        cell, line = length / (high - low), metrics.height()
        painter.setFont(self.font())
        painter.setPen(self.palette().text().color())
        if not self._of_rows:
            painter.translate(0, room)
            painter.rotate(-90)
        alignment = Qt.AlignVCenter | (Qt.AlignLeft if self._of_rows else Qt.AlignRight)
        # To show every name they may stand close; a selection of them gets room.
        step = 1 if cell >= 0.8 * line else int(np.ceil(1.1 * line / max(cell, 1e-6)))
        for position in range(
            int(np.ceil(low - 0.5)), min(int(high + 0.5), len(self._names)), step
        ):
            name = metrics.elidedText(self._names[position][:200], Qt.ElideRight, int(room) - 6)
            top = (position + 0.5 - low) * cell - line / 2
            painter.drawText(QRectF(3, top, room - 6, line), alignment, name)


class MatrixPlot(Figure):
    clicked = Signal(int, int)

    def __init__(self, label_pixels: int = 230) -> None:
        super().__init__()
        self.setMinimumWidth(560)
        self.setFocusPolicy(Qt.StrongFocus)
        self.values = np.empty((0, 0))
        self._marked: tuple[int, int] | None = None
        self._names = np.empty(0), np.empty(0)
        self.view, self._strip, self._branches = (
            pg.ViewBox(invertY=True, enableMenu=False, defaultPadding=0, enableMouse=zooms)
            for zooms in (True, False, False)
        )
        self._image, self._colours = (pg.ImageItem(axisOrder="row-major") for _ in range(2))
        self._tree, self._mark = pg.PlotCurveItem(connect="finite"), QGraphicsRectItem()
        self._mark.setPen(pg.mkPen(ORANGE, width=2.5))
        for view, item in (
            (self.view, self._image),
            (self.view, self._mark),
            (self._strip, self._colours),
            (self._branches, self._tree),
        ):
            view.addItem(item)
        self._branches.invertX()
        self.view.sigYRangeChanged.connect(self._follow)
        self._rows = _Labels(self.view, True, label_pixels)
        self._columns = _Labels(self.view, False, label_pixels * 2 // 3)
        self._legend = pg.LabelItem(justify="left")
        # Not pg.ColorBarItem: it cannot be given Orange's axis, which follows the theme.
        self._scale = pg.PlotItem(axisItems={"bottom": AxisItem("bottom")}, enableMenu=False)
        self._scale.hideAxis("left")
        self._scale.hideButtons()
        self._scale.getAxis("bottom").enableAutoSIPrefix(False)
        self._scale.setMouseEnabled(False, False)
        self._scale.setMaximumSize(label_pixels, 72)
        self._scale.getViewBox().setFixedHeight(12)
        self._gradient = pg.ImageItem(np.linspace([0, 0], [1, 1], 64), levels=(0, 1))
        self._gradient.setColorMap(_BLUES)
        self._scale.addItem(self._gradient)
        self.ci.addItem(self._legend, 0, 0, colspan=4)
        for position, item in enumerate((self._branches, self._strip, self.view, self._rows)):
            self.ci.addItem(item, 1, position)
        self.ci.addItem(self._columns, 2, 2)
        self.ci.addItem(self._scale, 2, 3)
        self.ci.setSpacing(2)
        self.ci.layout.setColumnStretchFactor(2, 100)
        self.ci.layout.setRowStretchFactor(1, 100)
        self.scene().sigMouseClicked.connect(self._on_click)
        self.scene().sigMouseMoved.connect(self._on_move)
        self.ci.hide()

    def clear(self) -> None:
        self.values = np.empty((0, 0))
        self.ci.hide()

    def show_matrix(
        self,
        values: np.ndarray,
        names: tuple[np.ndarray, np.ndarray],
        scale: tuple[str, float] | None = None,
        branches: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> None:
        """`scale` is the colour scale's title and upper end. Without it, values are 0 or 1."""
        self.values, self._names = values, names
        n_rows, n_columns = values.shape
        title, top = scale or ("", 1.2)
        self._image.setImage(values.astype(np.float32), levels=(0, top), autoDownsample=True)
        self._image.setColorMap(_BLUES)
        self._rows.set_names(names[0])
        self._columns.set_names(names[1])
        self._scale.setVisible(scale is not None)
        self._gradient.setRect(0, 0, top, 1)
        self._scale.setRange(xRange=(0, top), yRange=(0, 1), padding=0)
        self._scale.setLabel("bottom", title)
        self._branches.setFixedWidth(0 if branches is None else 90)
        if branches is not None:
            gap = np.full((len(branches[0]), 1), np.nan)
            heights, places = (np.hstack([points, gap]).ravel() for points in branches)
            self._tree.setData(heights, places + 0.5, pen=pg.mkPen(self.palette().text().color()))
            self._branches.setXRange(0, branches[0].max() * 1.02 + 1e-6)
        self.view.setLimits(xMin=0, xMax=n_columns, yMin=0, yMax=n_rows, minXRange=1, minYRange=1)
        self.mark(None)
        self.reset_zoom()
        self.ci.show()

    def show_classes(self, corpus: Table, rows: np.ndarray) -> None:
        target = corpus.domain.class_var if corpus.domain.has_discrete_class else None
        self._strip.setFixedWidth(12 if target else 0)
        keys = []
        if target:
            colours = np.array([*target.colors, _NO_CLASS], np.uint8)
            numbers = np.nan_to_num(corpus.Y[rows], nan=-1).astype(int)
            self._colours.setImage(colours[numbers][:, None], levels=(0, 255))
            keys = [
                f'<font color="{pg.mkColor(*colour.tolist()).name()}">■</font> {escape(name)}'
                for name, colour in zip(target.values[:8], colours, strict=False)
            ]
            if len(target.values) > 8:
                keys.append("…")
        self._legend.setText(" &nbsp; ".join(keys), color=self.palette().text().color())

    def mark(self, cell: tuple[int, int] | None) -> None:
        self._marked = cell
        self._mark.setVisible(cell is not None)
        if cell is not None:
            self._mark.setRect(cell[1], cell[0], 1, 1)

    def reset_zoom(self) -> None:
        self.view.setRange(xRange=(0, self.values.shape[1]), yRange=(0, self.values.shape[0]))
        self._follow()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.TabFocusReason, Qt.BacktabFocusReason):
            self.mark(self._marked or (0, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move the mark, Space or Enter chooses its cell, + and − zoom, 0 shows all."""
        key, (row, column) = event.key(), self._marked or (0, 0)
        if not self.values.size:
            event.ignore()
        elif key in _MOVES:
            cell = np.clip(np.add((row, column), _MOVES[key]), 0, np.add(self.values.shape, -1))
            self.mark(tuple(cell.tolist()))
            if not (area := self.view.viewRect()).contains(self._mark.rect().center()):
                self.view.translateBy(self._mark.rect().center() - area.center())
        elif key in _ZOOMS:
            self.view.scaleBy([_ZOOMS[key]] * 2, QPointF(column + 0.5, row + 0.5))
        elif key == Qt.Key_0:
            self.reset_zoom()
        elif key in (Qt.Key_Space, Qt.Key_Return, Qt.Key_Enter):
            self.clicked.emit(row, column)
        else:
            event.ignore()

    def _follow(self) -> None:
        for view in (self._strip, self._branches):
            view.setYRange(*self.view.viewRange()[1], padding=0)

    def _cell_at(self, position: QPointF) -> tuple[int, int] | None:
        point = self.view.mapSceneToView(position)
        row, column = int(point.y()), int(point.x())
        is_inside = self.view.sceneBoundingRect().contains(position)
        return (
            (row, column) if is_inside and np.less((row, column), self.values.shape).all() else None
        )

    def _on_click(self, event: Any) -> None:
        if event.double():
            self.reset_zoom()
        elif cell := self._cell_at(event.scenePos()):
            self.mark(cell)
            self.clicked.emit(*cell)

    def _on_move(self, position: QPointF) -> None:
        tip = ""
        if cell := self._cell_at(position):
            first, second = (escape(names[i]) for names, i in zip(self._names, cell, strict=True))
            tip = f"<p>{first}<br>{second}<br><b>{self.values[cell]:.3g}</b></p>"
        self.setToolTip(tip)
