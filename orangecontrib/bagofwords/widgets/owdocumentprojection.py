"""The Document Projection widget."""

from functools import partial
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from AnyQt.QtCore import QSize, QTimer
from AnyQt.QtWidgets import QWidget
from Orange.data import Table
from Orange.widgets.settings import Setting, SettingProvider
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.visualize.owscatterplotgraph import MAX_COLORS
from Orange.widgets.visualize.utils.widget import OWDataProjectionWidget
from Orange.widgets.widget import Input, Msg, Output
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.umap_map import has_umap, install_umap
from orangecontrib.bagofwords.core.interpreter import NO_GARBAGE_COLLECTION
from orangecontrib.bagofwords.core.wording import percent, shortened
from orangecontrib.bagofwords.runners.document_projection.outputs import MapOutputs
from orangecontrib.bagofwords.runners.document_projection.runner import (
    PROJECTIONS,
    DocumentProjectionRequest,
    DocumentProjectionResult,
    DocumentProjectionRunner,
)
from orangecontrib.bagofwords.tables.texts import categorical_variables
from orangecontrib.bagofwords.widgets.common.background import BackgroundMixin, Work
from orangecontrib.bagofwords.widgets.common.bar_chart import BarChart
from orangecontrib.bagofwords.widgets.common.controls import Button, Choice, Number, Tabs, bind
from orangecontrib.bagofwords.widgets.common.figure import Figure
from orangecontrib.bagofwords.widgets.common.layouts import add_box, plain_label, row
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice
from orangecontrib.bagofwords.widgets.common.window import WindowMixin
from orangecontrib.bagofwords.widgets.parts.document_map import DocumentMap

MAP, TERMS, SWEEP = range(3)
#: The picture that Save Image takes on each tab.
PICTURES = ("graph.plot_widget.plotItem", "terms_figure.ci", "sweep_figure.ci")
SWEPT = {None: "(None)", "n_neighbours": "Neighbours", "min_distance": "Minimum distance"}
_METHODS = {
    "pca": "PCA, which finds the directions in which the documents differ most",
    "lsa": "LSA, which finds the combinations of terms that carry most of the weight",
    "umap": "UMAP, which keeps each document near those that are most like it",
}
N_TERMS, LABEL_CHARACTERS = 10, 27


class OWDocumentProjection(BackgroundMixin, WindowMixin, OWDataProjectionWidget):
    name = "Document Projection"
    description = "Map documents with PCA, LSA or UMAP, and see the terms behind each axis."
    icon = "icons/DocumentProjection-symbolic.svg"
    priority = 70
    keywords = "document projection, pca, lsa, lsi, svd, umap, map, loadings"

    class Inputs:
        data = Input("Corpus", Table, default=True)
        data_subset = Input("Data Subset", Table)

    class Outputs:
        selected_data = Output("Selected Documents", Table, default=True)
        annotated_data = Output("Corpus", Table)
        loadings = Output("Loadings", Table, dynamic=False)

    GRAPH_CLASS = DocumentMap
    graph = SettingProvider(DocumentMap)

    settings_version = 2
    text_columns = Setting([], schema_only=True)
    method = Setting("pca")
    n_components = Setting(5)
    n_neighbours = Setting(5)
    min_distance = Setting(0.1)
    x_component = Setting(1, schema_only=True)
    y_component = Setting(2, schema_only=True)
    sweep = Setting(None, schema_only=True)
    tab = Setting(MAP, schema_only=True)
    #: The selected documents' keys, by the number of their group.
    selected = Setting({}, schema_only=True)
    #: Orange's setting for that, which holds row numbers, is neither saved nor used.
    selection = None

    nothing_shown = "No projection."

    class Error(OWDataProjectionWidget.Error):
        failed = Msg("{}")

    class Warning(OWDataProjectionWidget.Warning):
        result = Msg("{}")

    def __init__(self) -> None:
        self.runner: DocumentProjectionRunner | None = None
        self.is_making_outputs = False
        #: For each document; 0 if it is not selected.
        self.groups = np.empty(0, np.uint8)
        BackgroundMixin.__init__(self)
        OWDataProjectionWidget.__init__(self)

    def _add_graph(self) -> None:
        super()._add_graph()
        self.charts = BarChart(), BarChart()
        self.terms_figure, self.sweep_figure = Figure(*self.charts), Figure()
        self.summary, plot = plain_label(), self.graph.plot_widget.parentWidget()
        self.tabs = Tabs({"Map": plot, "Terms": self.terms_figure, "Sweep": self.sweep_figure})
        self.mainArea.layout().addWidget(self.summary)
        self.mainArea.layout().addWidget(self.tabs, 1)
        bind(self, "tab", self.tabs, self.show_options)

    def _add_controls(self) -> None:
        tip = "Downloads up to 100 MB. No package that Orange has is changed."
        self.install_button = Button("Install UMAP", toolTip=tip, clicked=self.install)
        method = bind(self, "method", Choice(PROJECTIONS), self.ask)
        text = bind(self, "text_columns", TextChoice(), self.ask)
        add_box(self.controlArea, "Corpus", ("Text:", text))
        add_box(self.controlArea, "Method", method, self.install_button)
        across = bind(self, "x_component", Number(1, 300, tip="The horizontal axis."), self.draw)
        up = bind(self, "y_component", Number(1, 300, tip="The vertical axis."), self.draw)
        row(across, up, parent=(axes := QWidget()))
        n_components = bind(self, "n_components", Number(2, 300), self.ask)
        lines = ("Compute:", n_components), ("On the axes:", axes)
        self.linear_box = add_box(self.controlArea, "Components", *lines)
        self.umap_box = add_box(
            self.controlArea,
            "UMAP",
            ("Neighbours:", bind(self, "n_neighbours", Number(2, 200), self.ask)),
            ("Minimum distance:", bind(self, "min_distance", Number(0, 1, 2), self.ask)),
            ("Sweep over:", bind(self, "sweep", Choice(SWEPT), self.on_sweep_chosen)),
        )
        super()._add_controls()
        self.show_options()

    def sizeHint(self) -> QSize:
        return QSize(1130, 655)

    @Inputs.data
    def set_data(self, corpus: Table | None) -> None:
        self.runner = None if corpus is None else DocumentProjectionRunner(corpus)
        self.controls.text_columns.set_table(corpus, follows_bag=True)
        self.shown = None
        super().set_data(None)  # Orange's classes get the documents once they have places
        self.ask()

    @Inputs.data_subset
    def set_subset_data(self, subset: Table | None) -> None:
        super().set_subset_data(subset)

    def on_sweep_chosen(self) -> None:
        self.tab = SWEEP if self.sweep else MAP
        self.ask()

    def show_options(self) -> None:
        is_umap = self.method == "umap"
        self.linear_box.setVisible(not is_umap)
        self.umap_box.setVisible(is_umap)
        self.install_button.setVisible(is_umap and not has_umap())
        has_tab = True, not is_umap, is_umap and self.sweep is not None
        self.tab = self.tab if has_tab[self.tab] else MAP
        for position, is_there in enumerate(has_tab):
            self.tabs.setTabEnabled(position, is_there)
        self.graph_name = PICTURES[self.tab]

    def ask(self) -> None:
        self.show_options()
        self.install_button.setEnabled(True)
        self.is_making_outputs = False
        super().ask()
        if self.task and self.method == "umap":
            self.summary.setText(
                "Running UMAP. The first run after Orange starts can take a minute."
            )

    def work(self) -> Work | None:
        request = DocumentProjectionRequest(
            self.method,
            self.n_components,
            self.n_neighbours,
            self.min_distance,
            self.sweep,
            selected=self.selected,
            text_columns=tuple(self.text_columns),
        )
        return partial(self.runner.run, request) if self.runner else None

    def install(self) -> None:
        # Orange allows no new task until the last one's result has been handled.
        self.run_in_background(install_umap, lambda _: QTimer.singleShot(0, self.ask))
        self.Error.failed.clear()
        self.install_button.setEnabled(False)
        self.summary.setText("Installing UMAP. This takes a minute or two.")

    def show_result(
        self, result: DocumentProjectionResult, _before: DocumentProjectionResult | None
    ) -> None:
        if result.frame is not self.data:
            super().set_data(result.frame)
            self._handle_subset_data()
            self.groups = result.groups
            if any(isinstance(rows, list) for rows in self.selected.values()):
                self.store_selection()  # in place of an older workflow's row numbers
        if result.components:
            for control in (self.controls.x_component, self.controls.y_component):
                control.setMaximum(max(len(result.names), 2))
        # Now, since painting is twice as slow beside the task that makes the outputs.
        with NO_GARBAGE_COLLECTION:
            self.draw()
            self.graph.plot_widget.viewport().repaint()
        self.summary.setText(f"{result.matrix.describe()}. {self.sample_note()}".strip())
        self.Outputs.loadings.send(result.loadings)

    def sample_note(self) -> str:
        if self.graph.n_shown >= self.graph.n_valid:
            return ""
        return f"{self.graph.n_shown:,} are drawn; a selected area takes all that are in it."

    def clear_result(self) -> None:
        self.install_button.setEnabled(True)
        self.draw()
        self.summary.setText(self.nothing_shown)

    def send_data(self) -> None:
        if self.shown is None:
            self.send_outputs(None)
        elif self.task is None or self.is_making_outputs:  # else they follow the new projection
            shown, groups = self.shown, np.zeros(len(self.data), int)
            if self.graph.selection is not None:
                groups[self.valid_data] = self.graph.selection
            self.is_making_outputs = True
            self.run_in_background(
                partial(MapOutputs.of, shown.matrix.corpus, shown.variables, shown.places, groups),
                self.send_outputs,
            )

    def _on_task_done(self, future: Any) -> None:
        super()._on_task_done(future)  # until this returns, Orange allows no new task
        if self.shown and not self.is_making_outputs:  # it was a new projection
            self.commit.now()

    def send_outputs(self, outputs: MapOutputs | None) -> None:
        self.Outputs.selected_data.send(outputs and outputs.selected)
        self.Outputs.annotated_data.send(outputs and outputs.everything)

    def axes(self) -> list[int]:
        """The columns of the places to draw. With only one, both axes are that one."""
        if self.shown is None or self.shown.components is None:
            return [0, 1]
        return [min(n, len(self.shown.names)) - 1 for n in (self.x_component, self.y_component)]

    def axis_title(self, axis: int) -> str:
        assert self.shown is not None
        name, components = self.shown.names[axis], self.shown.components
        if components is None:
            return name
        return f"{name} ({percent(components.explained[axis], 1)} of the variance)"

    def get_embedding(self) -> np.ndarray | None:
        places = None if self.shown is None else self.shown.places[:, self.axes()]
        self.valid_data = None if places is None else np.isfinite(places).all(axis=1)
        return places

    def selection_changed(self) -> None:
        if self.shown is None:
            return
        self.groups = np.zeros(len(self.shown.places), np.uint8)
        if self.graph.selection is not None:
            self.groups[self.valid_data] = self.graph.selection
        self.store_selection()
        self.commit.deferred()

    def store_selection(self) -> None:
        self.selected = {
            group: self.shown.keys.selection(np.flatnonzero(self.groups == group))
            for group in np.unique(self.groups[self.groups > 0]).tolist()
        }

    def apply_selection(self) -> None:
        self.graph.selection = None
        if self.shown is not None and (groups := self.groups[self.valid_data]).any():
            self.graph.selection = groups
            self.graph.update_selection_colors()
            if self.graph.label_only_selected:
                self.graph.update_labels()

    def draw(self) -> None:
        self.setup_plot()
        shown, plot = self.shown, self.graph.plot_widget
        for side, axis, chart in zip(("bottom", "left"), self.axes(), self.charts, strict=True):
            title = self.axis_title(axis) if shown else ""
            plot.setLabel(side, title)
            plot.showAxis(side, shown is not None)
            terms, loadings = shown.top_terms(axis, N_TERMS) if shown else np.empty((2, 0))
            chart.set_bars(terms, loadings, title)
        self.draw_sweep()

    def draw_sweep(self) -> None:
        self.sweep_figure.ci.clear()
        if self.shown is None or not self.shown.sweep:
            return
        pens, brushes = self.graph.get_colors()
        for position, (value, places) in enumerate(self.shown.sweep.items()):
            plot = self.sweep_figure.ci.addPlot(*divmod(position, 2), enableMenu=False)
            title = f"{SWEPT[self.shown.request.sweep]} = {value:g}"
            plot.setTitle(title, color=self.palette().text().color())
            plot.getViewBox().setBorder(self.palette().mid().color())
            for side in ("left", "bottom"):
                plot.hideAxis(side)
            x, y = self.graph._filter_visible(places[self.valid_data]).T
            plot.addItem(pg.ScatterPlotItem(x, y, pen=pens, brush=brushes, size=9))

    def init_attr_values(self) -> None:
        """Orange colours by the target alone, and a spreadsheet has none."""
        super().init_attr_values()
        if self.data is not None and not self.data.domain.class_var:
            categories = categorical_variables(self.data)
            self.attr_color = next((v for v in categories if 1 < len(v.values) < MAX_COLORS), None)

    def colors_changed(self) -> None:
        super().colors_changed()
        self.draw_sweep()

    def get_label_data(self, formatter: Any = None) -> Any:
        # Orange's would pad every label to the length of the longest text.
        if self.attr_label is None:
            return None
        values = self.get_column(self.attr_label)
        labels, drawn = (
            np.empty(len(values), object),
            self.graph._filter_visible(np.arange(len(values))),
        )
        labels[drawn] = [
            shortened(self.attr_label.str_val(v), LABEL_CHARACTERS) for v in values[drawn]
        ]
        return labels

    def _point_tooltip(self, point_id: int, skip_attrs: Any = ()) -> str:
        # Orange's would show the document's whole text.
        return f"<p>{escape(self.shown.titles[point_id][:200])}</p>" if self.shown else ""

    def get_subset_mask(self) -> np.ndarray | None:
        # Orange's would make an object for each row.
        if not self.subset_indices or self.valid_data is None:
            return None
        return np.isin(self.data.ids[self.valid_data], self.subset_data.ids)

    def report_result(self, result: DocumentProjectionResult) -> None:
        reading = "Each point is a document, and documents with similar words lie close together."
        self.report_sentences(reading, result.meaning(self.axes()))
        # The scene is drawn from the symbols that Qt has ready; the plot would draw each anew.
        self.report_plot(self.graph.plot_widget.scene())
        colours = f"Colours show “{self.attr_color.name}”. " if self.attr_color else ""
        if caption := colours + self.sample_note():
            self.report_caption(escape(caption))
        if result.components:
            self.report_plot("The terms behind the axes", self.terms_figure.ci)
            self.report_caption("Blue terms move a document right or up; orange ones left or down.")
        elif result.sweep:
            self.report_plot("The map with other settings", self.sweep_figure.ci)
        asked = result.request
        items = [("Corpus", result.matrix.describe()), ("Method", _METHODS[asked.method])]
        if not result.components:
            items.append(("Neighbours", f"{asked.n_neighbours}, by cosine distance"))
            items.append(("Minimum distance", f"{asked.min_distance:g}"))
        self.report_name("How it was made")
        self.report_texts(items, result.warnings)

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        if (version or 0) < 2:
            for number, group in settings.pop("selection", None) or ():
                settings.setdefault("selected", {}).setdefault(int(group), []).append(int(number))


if __name__ == "__main__":
    WidgetPreview(OWDocumentProjection).run(Corpus.from_file("grimm-tales-selected"))
