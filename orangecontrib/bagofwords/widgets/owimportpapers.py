"""The Import Papers widget."""

from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QFileDialog
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Output
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.description import counted
from orangecontrib.bagofwords.bridge.importing import Imported, import_papers
from orangecontrib.bagofwords.widgets.background import BackgroundWidget
from orangecontrib.bagofwords.widgets.controls import Button, Check, Tabs, bind
from orangecontrib.bagofwords.widgets.layouts import add_box, plain_label
from orangecontrib.bagofwords.widgets.paths import find_path, relative_path
from orangecontrib.bagofwords.widgets.tables import TableModel, TableView

CLEANING = {
    "mend_words": ("Mend broken words", "Restore ligatures, and join words split at line ends."),
    "drop_margins": ("Remove headers and footers", "Also page numbers and stamps in the margins."),
    "drop_urls": ("Remove URLs and DOIs", "Their pieces would otherwise count as words."),
    "drop_references": ("Remove the reference list", "Appendices after it stay."),
}


class OWImportPapers(BackgroundWidget):
    name = "Import Papers"
    description = "Read a folder of PDF papers as clean text, with the subfolders as classes."
    icon = "icons/ImportPapers.svg"
    priority = 40
    keywords = "import papers, pdf, folder, articles, documents"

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

    def __init__(self) -> None:
        super().__init__()
        self.imported: Imported | None = None
        base = self.workflowEnv().get("basedir")
        self.folder = find_path(self.folder, self.relative_folder, base)

        self.folder_name, self.summary = plain_label(), plain_label()
        browse = Button("Choose Folder…", clicked=self.browse)
        self.reload_button = Button(clicked=self.on_reload_clicked)
        add_box(self.controlArea, "Folder", self.folder_name, browse, self.reload_button)
        checks = {name: Check(*texts) for name, texts in CLEANING.items()}
        for name, check in checks.items():
            bind(self, name, check, self.load)
        add_box(self.controlArea, "Cleaning", *checks.values())
        add_box(self.controlArea, "Result", self.summary)
        self.controlArea.layout().addStretch()
        self.papers, self.removed = (TableView(TableModel(self), stretched=2) for _ in range(2))
        self.mainArea.layout().addWidget(
            Tabs({"Papers": self.papers, "Removed Text": self.removed})
        )
        self.set_folder(self.folder)

    def sizeHint(self) -> QSize:
        return QSize(960, 520)

    def browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder of Papers", self.folder):
            self.set_folder(folder)

    def set_folder(self, folder: str) -> None:
        self.folder = folder
        self.folder_name.setText(Path(folder).name or folder or "None chosen")
        self.workflowEnvChanged("basedir", self.workflowEnv().get("basedir"), None)
        self.load()

    def workflowEnvChanged(self, key: str, value: str | None, _old: str | None) -> None:
        if key == "basedir":
            self.relative_folder = relative_path(self.folder, value)

    def on_reload_clicked(self) -> None:
        if self.task is None:
            self.load()
        else:
            self.cancel()
            self.show_result(None)

    def load(self) -> None:
        if not self.folder:
            self.show_result(None)
            return
        cleaning = {name: getattr(self, name) for name in CLEANING}
        self.run_in_background(partial(import_papers, Path(self.folder), cleaning))
        self.reload_button.setText("Stop")
        self.reload_button.setEnabled(True)

    def on_result(self, result: Imported) -> None:
        self.show_result(result)

    def on_failed(self, message: str) -> None:
        self.show_result(None, message)

    def show_result(self, result: Imported | None, error: str = "") -> None:
        self.imported = result
        self.Outputs.corpus.send(result.corpus if result else None)
        self.Outputs.removed.send(result.removed_table if result else None)
        problems = result.problems if result else []
        self.show_messages(error, ["\n".join(problems)] if problems else [])
        self.papers.fill(result.papers if result else {}, {"Pages": ".0f"})
        self.removed.fill(result.removed if result else {}, {"Page": "d"})
        lines = [f"{label}: {text}" for label, text in self.figures()]
        self.summary.setText("\n".join(lines) or "No papers.")
        self.reload_button.setText("Reload")
        self.reload_button.setEnabled(bool(self.folder))

    def figures(self) -> list[tuple[str, str]]:
        if (result := self.imported) is None:
            return []
        pages = result.papers["Pages"]
        figures = [
            ("Read", f"{counted(len(pages), 'paper')}, {counted(int(np.nansum(pages)), 'page')}")
        ]
        if result.problems:
            figures.append(("Skipped", counted(len(result.problems), "file")))
        reasons = Counter(result.removed["Reason"]).most_common()
        return figures + [(f"Removed, {reason}", f"{number:,}") for reason, number in reasons]

    def send_report(self) -> None:
        if (result := self.imported) is None:
            self.report_paragraph("No papers.")
            return
        options = [
            (CLEANING[name][0], "yes" if on else "no") for name, on in result.cleaning.items()
        ]
        self.report_texts(
            [("Folder", result.folder.name), *options, *self.figures()], result.problems
        )
        self.report_table("Papers", self.papers.model().report_rows(99), header_rows=1)


if __name__ == "__main__":
    WidgetPreview(OWImportPapers).run()
