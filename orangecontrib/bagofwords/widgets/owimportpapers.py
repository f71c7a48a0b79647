"""The Import Papers widget."""

from functools import partial
from pathlib import Path

import numpy as np
from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QFileDialog, QHeaderView
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Output
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.files.folders import printable
from orangecontrib.bagofwords.runners.import_papers import (
    ImportPapersRequest,
    ImportPapersResult,
    import_papers,
)
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import Button, Check, Tabs, bind
from orangecontrib.bagofwords.widgets.common.layouts import add_box, plain_label
from orangecontrib.bagofwords.widgets.common.paths import MovablePath
from orangecontrib.bagofwords.widgets.common.tables import TableModel, TableView

CLEANING = {
    "mend_words": ("Mend broken words", "Restore ligatures, and join words split at line ends."),
    "drop_margins": ("Remove headers and footers", "Also page numbers and stamps in the margins."),
    "drop_urls": ("Remove URLs and DOIs", "Their pieces would otherwise count as words."),
    "drop_references": ("Remove the reference list", "Appendices after it stay."),
}


class OWImportPapers(MovablePath, BackgroundWidget):
    name = "Import Papers"
    description = (
        "Read a folder of PDFs and other documents as clean text, with subfolders as classes."
    )
    icon = "icons/ImportPapers-symbolic.svg"
    priority = 40
    keywords = "import papers, pdf, folder, articles, documents, word, docx, odt, html, markdown"

    class Outputs:
        corpus = Output("Corpus", Corpus, default=True)
        removed = Output("Removed Text", Table, dynamic=False)

    settings_version = 1
    #: The folder, and the way to it from the workflow's folder. The second is tried first.
    folder = Setting("", schema_only=True)
    relative_folder = Setting("", schema_only=True)
    mend_words = Setting(True)
    drop_margins = Setting(True)
    drop_urls = Setting(True)
    drop_references = Setting(False)

    path_setting = "folder"
    nothing_shown = "No papers."

    def __init__(self) -> None:
        super().__init__()
        self.restore_path()

        self.folder_name, self.summary = plain_label(), plain_label()
        browse = Button("Choose Folder…", clicked=self.browse)
        self.reload_button = Button(clicked=self.on_reload_clicked)
        add_box(self.controlArea, "Folder", self.folder_name, browse, self.reload_button)
        checks = {name: Check(*texts) for name, texts in CLEANING.items()}
        for name, check in checks.items():
            bind(self, name, check, self.ask)
        add_box(self.controlArea, "Cleaning", *checks.values())
        add_box(self.controlArea, "Result", self.summary)
        self.controlArea.layout().addStretch()
        self.papers, self.removed = (TableView(TableModel(self), stretched=2) for _ in range(2))
        self.unread = TableView(TableModel(self), stretched=0)
        self.tabs = Tabs(
            {"Papers": self.papers, "Removed Text": self.removed, "Not Read": self.unread}
        )
        self.mainArea.layout().addWidget(self.tabs)
        self.set_folder(self.folder)

    def sizeHint(self) -> QSize:
        return QSize(1100, 560)

    def browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder of Papers", self.folder):
            self.set_folder(folder)

    def set_folder(self, folder: str) -> None:
        self.store_path(folder)
        self.folder_name.setText(printable(Path(folder).name or folder) or "None chosen")
        self.ask()

    def on_reload_clicked(self) -> None:
        if self.task is None:
            self.ask()
        else:
            self.cancel()
            self.clear_shown()

    def ask(self) -> None:
        super().ask()
        self.show_button()

    def work(self) -> Work | None:
        request = ImportPapersRequest(Path(self.folder), {n: getattr(self, n) for n in CLEANING})
        return partial(import_papers, request) if self.folder else None

    def show_button(self) -> None:
        self.reload_button.setText("Reload" if self.task is None else "Stop")
        self.reload_button.setEnabled(bool(self.folder))

    def show_result(self, result: ImportPapersResult, _before: ImportPapersResult | None) -> None:
        self.Outputs.corpus.send(result.corpus)
        self.Outputs.removed.send(result.removed_table)
        self.papers.fill(result.papers, {"Pages": ".0f"})
        self.removed.fill(result.removed, {"Page": "d"})
        self.unread.fill(result.unread, {})
        # The last column has sentences, which need the room that is left.
        self.unread.horizontalHeader().setStretchLastSection(True)
        if "Doubt" in result.papers:
            self.papers.horizontalHeader().setSectionResizeMode(3, QHeaderView.Stretch)
        self.summary.setText("\n".join(f"{label}: {text}" for label, text in result.figures()))
        self.show_button()

    def clear_result(self) -> None:
        for table in (self.papers, self.removed, self.unread):
            table.fill({}, {})
        self.summary.setText(self.nothing_shown)
        self.show_button()

    def report_result(self, result: ImportPapersResult) -> None:
        folder, cleaning = result.request.folder, result.request.cleaning
        done = [CLEANING[name][0] for name, is_on in cleaning.items() if is_on]
        items = [("Folder", printable(folder.name)), *result.figures()]
        self.report_texts([*items, ("Cleaning", "; ".join(done) or "none")])
        papers, unread = self.papers.model(), self.unread.model()
        rows = papers.rows
        if "Doubt" in result.papers:  # first, so that a long list is not cut before them
            rows = rows[np.argsort(result.papers["Doubt"][rows] == "", kind="stable")]
        for title, model, listed in (("Papers", papers, rows), ("Not read", unread, unread.rows)):
            if len(listed):
                self.report_list(title, model.columns, listed, most=100)


if __name__ == "__main__":
    WidgetPreview(OWImportPapers).run()
