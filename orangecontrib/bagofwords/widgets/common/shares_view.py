"""The page that shows each code's share of the documents."""

from dataclasses import replace
from html import escape

import numpy as np
from AnyQt.QtCore import QLocale, QMimeData, QSignalBlocker
from AnyQt.QtGui import QResizeEvent
from AnyQt.QtWidgets import QApplication, QComboBox, QLabel, QVBoxLayout, QWidget
from Orange.data import Table

from orangecontrib.bagofwords.files.grid_formats import as_html, as_tabbed
from orangecontrib.bagofwords.runners.shares import ALL, DECIMALS, Shares
from orangecontrib.bagofwords.tables.groupings import groupings
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget
from orangecontrib.bagofwords.widgets.common.controls import Button, Choice
from orangecontrib.bagofwords.widgets.common.figure import Figure
from orangecontrib.bagofwords.widgets.common.layouts import plain_label, row, split
from orangecontrib.bagofwords.widgets.common.shares_chart import (
    CELLS,
    COLUMNS,
    SharesChart,
    form_for,
)
from orangecontrib.bagofwords.widgets.common.tables import Column, TableModel, TableView

MOST_COPIED_ROWS, _MOST_REPORTED_ROWS = 10_000, 50
_REPORT_WIDTH = 860
_STYLES = {heading: f",.{decimals}f" for heading, decimals in DECIMALS.items()}
_UNDIVIDED = {"": "Nothing"}


class GroupingChoice(Choice):
    """It keeps a grouping that the data lacks, which the next data may have again."""

    def __init__(self) -> None:
        super().__init__(_UNDIVIDED, "A category, or the month, quarter or year of a date.")
        self.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(18)
        self._wanted = ""

    def set_table(self, table: Table | None) -> None:
        self.set_choices(_UNDIVIDED | ({} if table is None else groupings(table)))
        with QSignalBlocker(self):
            self.show_value(self._wanted)

    def read_value(self) -> str:
        self._wanted = super().read_value()
        return self._wanted

    def show_value(self, value: str) -> None:
        self._wanted = value
        super().show_value(value if value in self._ids else "")


class SharesView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shares: Shares | None = None
        self.by, self.chart, self.legend = GroupingChoice(), SharesChart(), plain_label()
        self.figure, self.table = Figure(self.chart), TableView(TableModel(self))
        self.copy_button = Button("Copy Table", toolTip="To paste it into Excel or Word.")
        self.copy_button.clicked.connect(self.copy)
        heading = row(QLabel("Split by:"), self.by, self.copy_button)
        heading.insertStretch(2)
        layout = QVBoxLayout(self)
        layout.addLayout(heading)
        layout.addWidget(split(self.figure, self.table, [5, 2], vertical=True), 1)
        layout.addWidget(self.legend)
        self.show_shares(None)

    def show_shares(self, shares: Shares | None) -> None:
        self.shares = shares
        self._draw()
        self.table.fill(shares.columns if shares else {}, _STYLES)
        self.copy_button.setEnabled(0 < self.table.model().rowCount() <= MOST_COPIED_ROWS)

    def _draw(self) -> None:
        self.chart.show_shares(self.shares, self.width())
        self.figure.setMinimumHeight(self._chart_height(1.4))
        self.legend.setText(_legend(self.shares, self.chart))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self.shares and form_for(self.shares, self.width()) != self.chart.form:
            self._draw()

    def _chart_height(self, lines_in_a_row: float) -> int:
        return int((lines_in_a_row * self.chart.n_rows + 4) * self.fontMetrics().height())

    def copy(self) -> None:
        """With the decimal mark that the user's Excel expects."""
        if self.shares is None:
            return
        columns, mark = self.shares.columns, QLocale.system().decimalPoint()
        cells = [
            [
                f"{v:.{DECIMALS[heading]}f}".replace(".", mark)
                for v in values[self.table.model().rows]
            ]
            if heading in DECIMALS
            else values[self.table.model().rows]
            for heading, values in columns.items()
        ]
        rows = [list(columns), *map(list, zip(*cells, strict=True))]
        content = QMimeData()
        content.setText(as_tabbed(rows))
        n_texts = list(columns).index(next(iter(DECIMALS)))
        content.setHtml(f"<meta charset='utf-8'>{as_html(rows, n_texts=n_texts)}")
        QApplication.clipboard().setMimeData(content)

    def report(self, widget: BackgroundWidget, heading: str, *beside: Column) -> None:
        """`heading` is the widget's word for a code, and `beside` has more columns about each."""
        if not ((shares := self.shares) and shares.names):
            return
        self._report_chart(widget, shares)
        columns = {column.heading: column for column in self.table.model().columns}
        name, share = replace(columns["Code"], heading=heading), columns["Share (%)"]
        low, high = columns["From (%)"].text, columns["To (%)"].text
        interval = replace(
            share,
            heading="95\u00a0% interval",
            text=lambda row: f"{low(row)}\u00a0to\u00a0{high(row)}",
        )
        rows = np.r_[shares.largest, len(shares.largest) : len(shares.names)]
        shown = [name, columns["Documents"], share, interval, *beside]
        widget.report_list(ALL, shown, rows, _MOST_REPORTED_ROWS)
        if form_for(shares, _REPORT_WIDTH) == CELLS:  # else its legend has said so
            widget.report_sentences(f"The interval is {shares.meaning_of_interval}.")
        if len(marked := np.flatnonzero(shares.columns.get("Difference", []))):
            overall = dict(zip(shares.names, shares.columns["Share (%)"], strict=False))
            in_all = np.array([overall[code] for code in shares.columns["Code"]])
            gaps = np.abs(shares.columns["Share (%)"] - in_all)[marked]
            widget.report_list(
                "Differences beyond chance, the largest first",
                [name, columns["Group"], share, Column.of("In all documents (%)", in_all, ".1f")],
                marked[np.argsort(-gaps, kind="stable")],
            )

    def _report_chart(self, widget: BackgroundWidget, shares: Shares) -> None:
        """Drawn anew, so that it does not depend on the size of the window."""
        figure = Figure(chart := SharesChart())
        chart.show_shares(shares, _REPORT_WIDTH)
        height = max(self._chart_height(4 if chart.form == COLUMNS else 1.7), 190)
        figure.resize(_REPORT_WIDTH if shares.groups else 600, height)
        figure.resizeEvent(None)
        widget.report_plot(escape(shares.table.name), figure.ci)
        widget.report_sentences(_legend(shares, chart))
        figure.deleteLater()


def _legend(shares: Shares | None, chart: SharesChart) -> str:
    if not (shares and shares.names):
        return ""
    legend = shares.legend(chart.form != CELLS)
    if n_left_out := len(shares.names) - chart.n_rows:
        legend += f" The chart leaves out the {n_left_out:,} smallest."
    return legend
