"""The Word Evidence widget."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import QLabel, QPlainTextEdit, QWidget
from Orange.base import Model
from Orange.data import Table
from Orange.evaluation import Results
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Output
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.core.wording import sureness
from orangecontrib.bagofwords.runners.word_evidence.predictions import Predictions
from orangecontrib.bagofwords.runners.word_evidence.runner import (
    WordEvidenceRequest,
    WordEvidenceResult,
    WordEvidenceRunner,
)
from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import Choice, Tabs, bind
from orangecontrib.bagofwords.widgets.common.layouts import row, split
from orangecontrib.bagofwords.widgets.common.tables import Column, TableModel, TableView
from orangecontrib.bagofwords.widgets.parts.evidence_view import EvidenceView, decimals_for

DOCUMENTS, TYPING = range(2)


class OWWordEvidence(BackgroundWidget):
    name = "Word Evidence"
    description = "See which words made a model give a document its class or its number."
    icon = "icons/WordEvidence-symbolic.svg"
    priority = 30
    keywords = "word evidence, explain, why, misclassified, highlight, contribution, rating"

    class Inputs:
        corpus = Input("Corpus", Table)
        model = Input("Model", Model)
        results = Input("Evaluation Results", Results)

    class Outputs:
        selected = Output("Selected Documents", Table, default=True)
        evidence = Output("Evidence", Table, dynamic=False)

    want_control_area = False
    graph_name = "view.figure.ci"

    settings_version = 2
    tab = Setting(DOCUMENTS, schema_only=True)
    typed_text = Setting("", schema_only=True)
    #: The documents' keys; None is the first document.
    selection = Setting(None, schema_only=True)
    #: Names of classes; None for the default.
    in_favour = Setting(None, schema_only=True)
    against = Setting(None, schema_only=True)

    nothing_shown = "Nothing is explained."

    def __init__(self) -> None:
        super().__init__()
        self.corpus: Table | None = None
        self.model: Model | None = None
        self.results: Results | None = None
        self.runner: WordEvidenceRunner | None = None
        self.listed: Predictions | None = None
        self.sent_rows: list[int] | None = None

        self.documents = TableView(TableModel(self))
        self.editor = QPlainTextEdit(self.typed_text, placeholderText="Type or paste a text…")
        self.editor.setTabChangesFocus(True)
        self.tabs = Tabs({"Documents": self.documents, "Type a Text": self.editor})
        bind(self, "tab", self.tabs, self.ask)
        self.choices = {"in_favour": Choice({}), "against": Choice({})}
        self.view = EvidenceView()
        in_favour, against = self.choices.values()
        self.choosers = QWidget()
        controls = QLabel("Evidence for:"), in_favour, QLabel("against:"), against
        row(*controls, parent=self.choosers).addStretch()
        self.view.layout().insertWidget(0, self.choosers)
        self.mainArea.layout().addWidget(split(self.tabs, self.view, [3, 7], vertical=True))

        self.documents.selected.connect(self.on_selected)
        self.editor.textChanged.connect(self.on_typed)
        for name, choice in self.choices.items():
            choice.setSizeAdjustPolicy(Choice.AdjustToContents)
            choice.edited.connect(partial(self.on_class_chosen, name))
        self.handleNewSignals()

    def sizeHint(self) -> QSize:
        return QSize(1000, 640)

    @Inputs.corpus
    def set_corpus(self, corpus: Table | None) -> None:
        self.corpus = corpus

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.model = model

    @Inputs.results
    def set_results(self, results: Results | None) -> None:
        self.results = results

    def handleNewSignals(self) -> None:
        self.runner = None
        if self.model is not None:
            self.runner = WordEvidenceRunner(self.model, self.corpus, self.results)
        self.sent_rows = None
        self.list_documents(None)
        self.choosers.setHidden(bool(self.model and self.model.domain.has_continuous_class))
        classes = {name: name for name in self.class_names()}
        defaults = {
            "in_favour": "the predicted class",
            "against": "the true or the next best class",
        }
        for name, choice in self.choices.items():
            choice.set_choices({None: defaults[name]} | classes)
            if getattr(self, name) in classes:
                choice.show_value(getattr(self, name))
        self.ask()
        if self.task and not self.shown:
            self.view.clear()

    def class_names(self) -> tuple[str, ...]:
        class_var = self.model.domain.class_var if self.model else None
        return getattr(class_var, "values", ())

    def on_selected(self) -> None:
        if self.listed and self.runner and self.runner.keys:  # which the listing has made
            self.selection = self.runner.keys.selection(self.documents.selected_rows())
            self.ask()

    def on_typed(self) -> None:
        self.typed_text = self.editor.toPlainText()
        self.ask()

    def on_class_chosen(self, name: str) -> None:
        setattr(self, name, self.choices[name].read_value())
        self.ask()

    def work(self) -> Work | None:
        names = self.class_names()
        first, second = (
            names.index(n) if n in names else None for n in (self.in_favour, self.against)
        )
        typed = self.typed_text if self.tab == TYPING else None
        request = WordEvidenceRequest(self.selection, typed, (first, second))
        return partial(self.runner.run, request) if self.runner else None

    def show_result(self, result: WordEvidenceResult, _before: WordEvidenceResult | None) -> None:
        assert self.runner is not None
        if isinstance(self.selection, list) and result.keys and result.documents:
            self.selection = result.keys.selection(result.rows)
        if result.documents and result.documents is not self.listed:
            self.list_documents(result.documents)
            self.documents.select_rows(result.rows)
        if result.explanation:
            self.view.explain(result.explanation, self.runner.linear)
        else:
            first = "Connect some documents" if result.keys is None else "Select a document"
            self.view.clear(f"{first}, or type a text.")
        if result.rows != self.sent_rows:
            self.sent_rows = result.rows
            self.Outputs.selected.send(result.selected)
        self.Outputs.evidence.send(result.evidence)

    def clear_result(self) -> None:
        self.view.clear("Connect a model." if self.runner is None else "")
        self.sent_rows = None

    def list_documents(self, documents: Predictions | None) -> None:
        self.listed = documents
        if documents is None:
            self.documents.model().set_columns([], 0)
            return
        titles = documents.titles
        rows = np.arange(len(titles))

        def title_and_start(number: int) -> str:
            title, text = str(titles[number]), " ".join(documents.texts[number][:200].split())
            return text if text.startswith(title.rstrip("…")) else f"{title}: {text}".rstrip(": ")

        columns = [Column("Document", title_and_start, rows.view)]
        if documents.probabilities is None:
            columns += _number_columns(documents)
        else:
            columns += _class_columns(documents, self.class_names())
        if documents.folds.max() > 0:
            folds = np.where(documents.folds == NOT_FOUND, np.nan, documents.folds + 1)
            columns.append(Column.of("Fold", folds, ".0f"))
        self.documents.model().set_columns(columns, len(rows))

    def report_result(self, result: WordEvidenceResult) -> None:
        if self.model is None or result.explanation is None:
            self.report_paragraph(self.view.verdict.text())
            return
        rows = self.sent_rows if self.tab == DOCUMENTS else None
        title = str(self.listed.titles[rows[0]]) if self.listed and rows else "Typed text"
        self.report_paragraph(self.view.verdict.text())
        self.report_texts([("Model", self.model.name), ("Document", title)], result.warnings)
        self.report_raw("The words behind it", self.view.text.html)
        self.report_paragraph(self.view.legend.text())
        if self.view.chart.labels:
            self.report_plot("The strongest words", self.view.figure.ci)

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        # Any other row numbers become keys once the documents are there.
        if (version or 0) < 2 and settings.get("selection") == [0]:
            settings["selection"] = None


def _class_columns(documents: Predictions, classes: tuple[str, ...]) -> list[Column]:
    """Class names are looked up for the rows on screen only."""
    assert documents.probabilities is not None
    labels = [*classes, "?"]
    ranks = np.argsort(np.argsort(labels))

    def named(heading: str, numbers: np.ndarray) -> Column:
        order = cache(lambda: np.argsort(ranks[numbers], kind="stable"))
        return Column(heading, lambda number: labels[numbers[number]], order)

    chances = documents.probabilities[np.arange(len(documents.predicted)), documents.predicted]
    probability = Column.of("Probability", chances, ".2f")
    return [
        named("True class", documents.true),
        named("Predicted", documents.predicted),
        replace(probability, text=lambda number: sureness(chances[number])),
    ]


def _number_columns(documents: Predictions) -> list[Column]:
    true, predicted = documents.true, documents.predicted
    style = f",.{decimals_for(float(abs(predicted).max()))}f"
    errors = Column.of("Error", abs(predicted - true), style)
    return [
        Column.of("True value", true, style),
        Column.of("Predicted", predicted, style),
        replace(errors, tip="How far the prediction is from the true value, in either direction"),
    ]


if __name__ == "__main__":
    books = Corpus.from_file("book-excerpts")
    WidgetPreview(OWWordEvidence).run(set_corpus=books[1::2], set_model=TextLearner()(books[::2]))
