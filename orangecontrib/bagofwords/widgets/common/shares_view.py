"""The page that shows each code's share of the documents."""

from html import escape

import numpy as np
from AnyQt.QtCore import QLocale, QMimeData, QSignalBlocker
from AnyQt.QtWidgets import QApplication, QComboBox, QLabel, QVBoxLayout, QWidget
from Orange.data import Table
from Orange.widgets.widget import OWWidget

from orangecontrib.bagofwords.files.grid_formats import as_html, as_tabbed
from orangecontrib.bagofwords.runners.shares import DECIMALS, Shares
from orangecontrib.bagofwords.tables.groupings import groupings
from orangecontrib.bagofwords.widgets.common.controls import Button, Choice
from orangecontrib.bagofwords.widgets.common.figure import Figure
from orangecontrib.bagofwords.widgets.common.layouts import plain_label, row, split
from orangecontrib.bagofwords.widgets.common.shares_chart import MOST_CODES, SharesChart
from orangecontrib.bagofwords.widgets.common.tables import TableModel, TableView, report_rows

MOST_COPIED_ROWS, _MOST_REPORTED_ROWS = 10_000, 200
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
        self.chart.show_shares(shares)
        n_rows = min(len(shares.names), MOST_CODES) if shares else 0
        self.figure.setMinimumHeight(int((1.8 * n_rows + 4) * self.fontMetrics().height()))
        styles = {heading: f",.{decimals}f" for heading, decimals in DECIMALS.items()}
        self.table.fill(shares.columns if shares else {}, styles)
        self.copy_button.setEnabled(0 < self.table.model().rowCount() <= MOST_COPIED_ROWS)
        legend = shares.legend() if shares and shares.names else ""
        if shares and len(shares.names) > MOST_CODES:
            legend += f" The chart has the {MOST_CODES} largest."
        self.legend.setText(legend)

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

    def report(self, widget: OWWidget) -> None:
        if not (self.shares and self.shares.names):
            return
        model = self.table.model()
        widget.report_plot(escape(self.shares.table.name), self.figure.ci)
        widget.report_paragraph(self.legend.text())
        shown = np.arange(min(model.rowCount(), _MOST_REPORTED_ROWS))
        widget.report_table("", report_rows(model.columns, shown), header_rows=1)
        if model.rowCount() > len(shown):
            widget.report_paragraph("The Shares output has the other rows.")
