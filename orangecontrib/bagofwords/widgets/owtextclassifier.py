"""The Text Classifier widget."""

import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from html import escape
from typing import Any

from AnyQt.QtCore import QSize, Signal
from Orange.base import Learner, Model
from Orange.data import Table, Variable
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output, OWWidget
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.methods import METHODS
from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.core.wording import quoted
from orangecontrib.bagofwords.runners.text_classifier import (
    DOCUMENTS,
    FOUND,
    PRECISE,
    TextClassifierRequest,
    TextClassifierResult,
    columns_on_offer,
    targets_on_offer,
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
_MOST_CLASSES = 100


class OWTextClassifier(BackgroundWidget):
    name = "Text Classifier"
    description = "Learn a class or a rating from documents' words, and see how good the model is."
    icon = "icons/TextClassifier-symbolic.svg"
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
    #: The name of the column to predict, if the data has no target.
    target = Setting("", schema_only=True)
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
        #: The data's columns other than its text and its target.
        self.columns: list[Variable] = []

        name = Text(self.name, "The name of this model in other widgets.")
        add_box(self.controlArea, "Name", bind(self, "learner_name", name, self.on_option_changed))
        self._add_columns_box()
        self._add_model_boxes()
        gui.rubber(self.controlArea)
        self.summary = MarkedText()
        self.summary.setMinimumWidth(480)
        self.mainArea.layout().addWidget(self.summary)
        gui.auto_apply(self.buttonsArea, self, commit=self.apply)
        self.noted.connect(self.Information.new_documents)
        self.set_data(None)
        self.apply.now()

    def _add_columns_box(self) -> None:
        text = bind(self, "text_columns", TextChoice(), self.on_text_chosen)
        self.targets = Choice({}, "The column with your labels or ratings: the target.")
        self.targets.setSizeAdjustPolicy(Choice.AdjustToMinimumContentsLengthWithIcon)
        self.targets.edited.connect(self.on_target_chosen)
        others = CheckList(
            "Tick only what new documents will have, and what does not give the class away."
        )
        others.setFixedHeight(4 * self.fontMetrics().height() + 12)
        bind(self, "other_columns", others, self.on_option_changed)
        self.others_label = plain_label("Also use these columns:")
        lines = ("Text:", text), ("Predict:", self.targets), self.others_label, others
        add_box(self.controlArea, "Corpus", *lines)

    def _add_model_boxes(self) -> None:
        methods = Radios("Model", {m.id: (m.label, m.purpose) for m in METHODS.values()})
        extra = Check(
            "Add word pairs and pieces",
            "Learns from “not good”, and from words that are misspelled or have other endings.\n"
            "Not if you have shaped the terms or their weights in Bag of Words.",
        )
        automatic = Check(
            "Choose the regularization", "By inner validation: tries values on part of the data."
        )
        value = Number(0.001, 10_000, 3, "A smaller C, or a larger α, makes a simpler model.")
        balancing = Choice(BALANCING, "Extra weight finds more of a rare class's documents.")
        bind(self, "method", methods, self.on_method_changed)
        for name, control in (
            ("pairs_and_pieces", extra),
            ("is_automatic", automatic),
            ("regularization", value),
            ("balancing", balancing),
        ):
            bind(self, name, control, self.on_option_changed)
        self.controlArea.layout().addWidget(methods)
        self.parameter = plain_label()
        lines = extra, ("Rare classes:", balancing), automatic
        add_box(self.controlArea, "Options", *lines).layout().addRow(self.parameter, value)

    def sizeHint(self) -> QSize:
        return QSize(1000, 600)

    @property
    def is_numeric(self) -> bool:
        if self.data is not None and self.data.domain.class_vars:
            return self.data.domain.has_continuous_class
        return any(v.name == self.chosen_target and v.is_continuous for v in self.columns)

    @property
    def chosen_target(self) -> str:
        """The setting if it applies to this data."""
        return self.targets.read_value()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.controls.text_columns.set_table(data, follows_bag=True)
        self.columns = [] if data is None else columns_on_offer(data, self.text_columns)
        is_open = data is not None and not data.domain.class_vars
        if is_open:
            names = targets_on_offer(self.columns)
            self.targets.set_choices({"": "(Choose a column)"} | {name: name for name in names})
            self.targets.show_value(self.target if self.target in names else "")
        else:
            given = () if data is None else data.domain.class_vars
            self.targets.set_choices({"": ", ".join(variable.name for variable in given)})
        self.targets.setEnabled(is_open)
        self.offer_columns()

    def offer_columns(self) -> None:
        """The target itself would give the answer away."""
        target, others = self.chosen_target, self.controls.other_columns
        if target in (self.other_columns or ()):
            self.other_columns = [name for name in self.other_columns if name != target]
        columns = [variable for variable in self.columns if variable.name != target]
        others.set_names([variable.name for variable in columns])
        if self.other_columns is None:
            metas = () if self.data is None else self.data.domain.metas
            others.show_value([variable.name for variable in columns if variable not in metas])
        self.show_options()

    def on_text_chosen(self) -> None:
        self.set_data(self.data)
        self.apply.deferred()

    def on_target_chosen(self) -> None:
        self.target = self.chosen_target
        self.offer_columns()
        self.apply.deferred()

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
        for part in (self.controls.method, self.controls.balancing):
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
        if self.task and not self.shown:
            self.summary.show_html("<p>Learning…</p>")

    def work(self) -> Work | None:
        if self.data is None or self.learner is None:
            return None
        request = TextClassifierRequest(self.learner, self.data, self.chosen_target)
        return partial(train, request)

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
            "<p>Connect documents with labels to train a model and see how good it is.</p>"
            "<p>Test and Score needs only the learner, and its own data from Bag of Words.</p>"
        )

    def fail(self, message: str) -> None:
        super().fail(message)
        self.summary.show_html(f"<p>{escape(message)}</p>")

    def report_without_result(self) -> None:
        """A learner without a model has a report too."""
        assert self.learner is not None
        extra = "added to plain words" if self.learner.pairs_and_pieces else "no"
        self.report_texts((_options(self.learner) | {"Word pairs and pieces": extra}).items())

    def report_result(self, result: TextClassifierResult) -> None:
        assert self.learner is not None
        items = _options(self.learner) | dict(result.model.describe())
        if result.model.is_numeric:
            del items["Rare classes"]
        self.report_raw(_plain_account(result))
        self.report_sentences(*(w for w in result.warnings if w not in result.verdict.sentences))
        self.report_name("How it was trained")
        self.report_texts(items.items())


def _options(learner: TextLearner) -> dict[str, str]:
    method, value, others = METHODS[learner.method], learner.regularization, learner.other_columns
    return {
        "Name": learner.name,
        "Model": method.label,
        "Other columns": "every feature" if others is None else quoted(others) or "none",
        "Rare classes": BALANCING[learner.balancing],
        "Regularization": f"{method.parameter} = {value:g}" if value else "by inner validation",
        "Weights": f"as in Bag of Words; plain counts become {method.describe_weights()}",
    }


def _plain_account(result: TextClassifierResult) -> str:
    first, *rest = map(escape, result.verdict.sentences)
    shown = {heading: texts[:_MOST_CLASSES] for heading, texts in result.classes.items()}
    parts = [
        f"<p><b>{first}</b> {' '.join(rest)}</p><p>{escape(result.subject)}</p>",
        html_table(shown, numbers=(DOCUMENTS, FOUND, PRECISE)),
    ]
    if (n_classes := len(result.model.class_names)) > _MOST_CLASSES:
        parts.append(f"<p>These are the first {_MOST_CLASSES} of {n_classes:,}.</p>")
    if not result.model.is_numeric:
        parts.append(
            f"<p>“{FOUND}” is how many of a class's documents the model recognises. "
            f"“{PRECISE}” is how often it is right when it names that class.</p>"
        )
    return "".join(parts)


def _tell(reference: Callable[[], OWTextClassifier | None], note: str) -> None:
    with suppress(AttributeError, RuntimeError):  # the model can outlive its widget
        reference().noted.emit(note)  # type: ignore[union-attr]


if __name__ == "__main__":
    WidgetPreview(OWTextClassifier).run(Corpus.from_file("book-excerpts"))
