"""The Text Classifier widget."""

import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from html import escape
from typing import Any

from AnyQt.QtCore import QSize, Signal
from Orange.base import Learner, Model
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output, OWWidget
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.methods import METHODS
from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.core.wording import quoted
from orangecontrib.bagofwords.runners.text_classifier import (
    TextClassifierRequest,
    TextClassifierResult,
    columns_on_offer,
    train,
)
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import (
    Check,
    CheckList,
    Choice,
    Number,
    Radios,
    Text,
    bind,
)
from orangecontrib.bagofwords.widgets.common.highlighting import MarkedText, html_table
from orangecontrib.bagofwords.widgets.common.layouts import add_box, plain_label
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice

BALANCING = {
    "none": "No extra weight",
    "some": "Some extra weight",
    "full": "As much as common ones",
}


class OWTextClassifier(BackgroundWidget):
    name = "Text Classifier"
    description = "Learn a class or a rating from documents' words, and see how good the model is."
    icon = "icons/TextClassifier.svg"
    priority = 20
    keywords = "text classifier, svm, logistic regression, naive bayes, nb-svm, sentiment, ridge"

    class Inputs:
        data = Input("Data", Table)

    class Outputs:
        learner = Output("Learner", Learner, dynamic=False)
        model = Output("Model", Model, dynamic=False)
        coefficients = Output("Coefficients", Table, explicit=True)
        suspects = Output("Suspect Labels", Table, explicit=True, dynamic=True)

    settings_version = 2
    learner_name = Setting("", schema_only=True)
    method = Setting("svm")
    is_automatic = Setting(True)
    regularization = Setting(1.0)
    balancing = Setting("some")
    pairs_and_pieces = Setting(True)
    auto_apply = Setting(True)
    text_columns = Setting([], schema_only=True)
    #: Their names. None is every feature, as in workflows from before they could be ticked.
    other_columns = Setting([], schema_only=True)

    lasting_outputs = ("learner",)

    class Information(OWWidget.Information):
        new_documents = Msg("In new documents, {}")

    #: The model may be used on any thread.
    noted = Signal(str)

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        # Only a workflow has the name. The defaults for new widgets pass through here too.
        if (version or 1) < 2 and "learner_name" in settings:
            settings.update(other_columns=None, pairs_and_pieces=False)

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.learner: TextLearner | None = None

        name = Text(self.name, "The name of this model in other widgets.")
        methods = Radios("Model", {m.id: (m.label, m.purpose) for m in METHODS.values()})
        automatic = Check(
            "Choose by inner validation", "Tries values on part of the training data."
        )
        value = Number(0.001, 10_000, 3, "A smaller C, or a larger α, makes a simpler model.")
        balancing = Choice(BALANCING, "Extra weight finds more of a rare class's documents.")
        bind(self, "learner_name", name, self.on_option_changed)
        bind(self, "method", methods, self.on_method_changed)
        bind(self, "is_automatic", automatic, self.on_option_changed)
        bind(self, "regularization", value, self.on_option_changed)
        bind(self, "balancing", balancing, self.on_option_changed)
        extra = Check(
            "Add word pairs and pieces",
            "Learns from “not good”, and from words that are misspelled or have other endings.\n"
            "Not if you have shaped the terms or their weights in Bag of Words.",
        )
        bind(self, "pairs_and_pieces", extra, self.on_option_changed)
        self.parameter, self.summary = plain_label(), MarkedText()
        self.summary.setMinimumWidth(480)

        add_box(self.controlArea, "Name", name)
        text = bind(self, "text_columns", TextChoice(), self.on_option_changed)
        others = CheckList(
            "Tick only what new documents will have, and what does not give the class away."
        )
        others.setFixedHeight(4 * self.fontMetrics().height() + 12)
        bind(self, "other_columns", others, self.on_option_changed)
        self.others_label = plain_label("Also use these columns:")
        add_box(self.controlArea, "Learn from", ("Text:", text), extra, self.others_label, others)
        self.noted.connect(self.Information.new_documents)
        self.controlArea.layout().addWidget(methods)
        add_box(self.controlArea, "Regularization", automatic).layout().addRow(
            self.parameter, value
        )
        self.rare_box = add_box(self.controlArea, "Rare classes", balancing)
        gui.rubber(self.controlArea)
        self.mainArea.layout().addWidget(self.summary)
        gui.auto_apply(self.buttonsArea, self, commit=self.apply)
        self.show_options()
        self.apply.now()

    def sizeHint(self) -> QSize:
        return QSize(960, 560)

    @property
    def is_numeric(self) -> bool:
        return self.data is not None and self.data.domain.has_continuous_class

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.controls.text_columns.set_table(data, follows_bag=True)
        names, features = ([], []) if data is None else columns_on_offer(data)
        self.controls.other_columns.set_names(names)
        if self.other_columns is None:
            self.controls.other_columns.show_value(features)
        self.show_options()

    def handleNewSignals(self) -> None:
        self.apply.now()

    def on_method_changed(self) -> None:
        self.regularization = METHODS[self.method].usual
        self.on_option_changed()

    def on_option_changed(self) -> None:
        self.show_options()
        self.apply.deferred()

    def show_options(self) -> None:
        self.parameter.setText("α:" if self.is_numeric else f"{METHODS[self.method].parameter}:")
        for part in (self.controls.method, self.rare_box):
            part.setEnabled(not self.is_numeric)
        for part in (self.parameter, self.controls.regularization):
            part.setVisible(not self.is_automatic)
        for part in (self.others_label, self.controls.other_columns):
            part.setVisible(self.controls.other_columns.count() > 0)

    @gui.deferred
    def apply(self) -> None:
        regularization = None if self.is_automatic else self.regularization
        learner = TextLearner(
            self.method,
            regularization,
            self.balancing,
            pairs_and_pieces=self.pairs_and_pieces,
            text_columns=self.text_columns,
            other_columns=self.other_columns,
        )
        learner.name = self.learner_name or self.name
        # An equal learner would only make Test and Score start again.
        if self.learner is None or vars(learner) != vars(self.learner):
            self.learner = learner
            self.Outputs.learner.send(learner)
        self.ask()

    def work(self) -> Work | None:
        if self.data is None or self.learner is None:
            return None
        return partial(train, TextClassifierRequest(self.learner, self.data))

    def show_result(
        self, result: TextClassifierResult, _before: TextClassifierResult | None
    ) -> None:
        self.Information.new_documents.clear()
        result.model.on_note = partial(_tell, weakref.ref(self))  # type: ignore[method-assign]
        self.Outputs.model.send(result.model)
        self.Outputs.coefficients.send(result.coefficients)
        self.Outputs.suspects.send(result.suspects)
        details = "<br>".join(escape(f"{label}: {text}") for label, text in result.model.describe())
        self.summary.show_html(
            f"{_plain_account(result)}<h4>How it was trained</h4><p>{details}</p>"
        )

    def clear_result(self) -> None:
        self.summary.show_html(
            "<p>Connect Data to train a model and see how good it is. "
            "Test and Score needs only the learner, and its own data from Bag of Words.</p>"
        )

    def send_report(self) -> None:
        self.report_result(self.shown)  # a learner without a model has a report too

    def report_result(self, result: TextClassifierResult | None) -> None:
        if (learner := self.learner) is None:
            return
        method, value = METHODS[learner.method], learner.regularization
        items = {
            "Name": learner.name,
            "Model": method.label,
            "Other columns": _other_columns(learner.other_columns),
            "Rare classes": BALANCING[learner.balancing],
            "Regularization": f"{method.parameter} = {value:g}" if value else "by inner validation",
            "Weights": f"as in Bag of Words; plain counts become {method.describe_weights()}",
        }
        if result is None:
            items["Word pairs and pieces"] = (
                "added to plain words" if learner.pairs_and_pieces else "no"
            )
            self.report_texts(items.items())
            return
        if result.model.is_numeric:
            del items["Rare classes"]
        self.report_raw(_plain_account(result))
        self.report_name("How it was trained")
        self.report_texts((items | dict(result.model.describe())).items(), result.model.warnings())


def _plain_account(result: TextClassifierResult) -> str:
    sentences = escape(" ".join(result.verdict.sentences))
    table = html_table(result.classes, numbers=("Documents", "Found", "Right when chosen"))
    return f"<p>{sentences}</p>{table}"


def _other_columns(names: Sequence[str] | None) -> str:
    return "every feature" if names is None else quoted(names) or "none; the text alone"


def _tell(reference: Callable[[], OWTextClassifier | None], note: str) -> None:
    with suppress(AttributeError, RuntimeError):  # the model can outlive its widget
        reference().noted.emit(note)  # type: ignore[union-attr]


if __name__ == "__main__":
    WidgetPreview(OWTextClassifier).run(Corpus.from_file("book-excerpts"))
