"""The Bag of Words widget."""

from collections.abc import Iterable
from functools import partial

from AnyQt.QtCore import QSize, Qt
from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output, OWWidget
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.term_figures import TOTAL
from orangecontrib.bagofwords.core.weights import Weighting
from orangecontrib.bagofwords.runners.bag_of_words import description
from orangecontrib.bagofwords.runners.bag_of_words.options import OPTIONS
from orangecontrib.bagofwords.runners.bag_of_words.request import BagOfWordsRequest
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsResult, BagOfWordsRunner
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import Button, bind
from orangecontrib.bagofwords.widgets.common.layouts import plain_label, row
from orangecontrib.bagofwords.widgets.common.tables import report_rows, term_columns
from orangecontrib.bagofwords.widgets.parts.bag_options import BagOptions
from orangecontrib.bagofwords.widgets.parts.vocabulary_view import VocabularyView

REPORTED_TERMS = 20


class OWBagOfWords(BackgroundWidget):
    name = "Bag of Words"
    description = "Count and weigh the terms of each document, with one column for each term."
    icon = "icons/BagOfWords.svg"
    priority = 10
    keywords = "bag of words, bow, tf-idf, tfidf, bm25, n-grams, vectorize, document-term matrix"

    class Inputs:
        corpus = Input("Corpus", Table, default=True)
        reference = Input("Reference", Table, explicit=True)
        vocabulary = Input("Vocabulary", Table)

    class Outputs:
        corpus = Output("Corpus", Corpus, default=True)
        terms = Output("Terms", Table, dynamic=False)
        preprocessor = Output("Preprocessor", Preprocess, dynamic=False)

    settings_version = 1
    autocommit = Setting(True)
    vars().update(
        {o.name: Setting(o.default, schema_only=not o.is_inherited) for o in OPTIONS.values()}
    )

    nothing_shown = "No output."

    class Information(OWWidget.Information):
        not_applied = Msg("The output does not follow the options yet. Press {}.")

    def __init__(self) -> None:
        super().__init__()
        self.runner: BagOfWordsRunner | None = None
        self.reference: Table | None = None
        self.vocabulary: Table | None = None

        self.options = BagOptions(self, self.on_option_changed)
        self.controlArea.layout().addWidget(self.options)

        box = gui.vBox(self.mainArea, True)
        self.formula, self.legend, self.origin, self.summary = (plain_label() for _ in range(4))
        font = self.formula.font()
        font.setBold(True)
        self.formula.setFont(font)
        self.formula.setTextInteractionFlags(Qt.TextSelectableByMouse)
        self.stop_button = Button(clicked=self.on_stop_clicked)
        self.view = VocabularyView()
        for label in (self.formula, self.legend, self.origin):
            box.layout().addWidget(label)
        status = row(self.summary, self.stop_button)
        status.setStretch(0, 1)
        box.layout().addLayout(status)
        box.layout().addWidget(self.view, 1)
        bind(self, "exclude", self.view, self.on_option_changed)

        gui.auto_commit(self.buttonsArea, self, "autocommit", "Commit")
        self.show_state()

    def sizeHint(self) -> QSize:
        return QSize(920, 620)

    @Inputs.corpus
    def set_corpus(self, corpus: Table | None) -> None:
        self.runner = None if corpus is None else BagOfWordsRunner(corpus)
        self.controls.text_columns.set_table(corpus)

    @Inputs.reference
    def set_reference(self, reference: Table | None) -> None:
        self.reference = reference

    @Inputs.vocabulary
    def set_vocabulary(self, vocabulary: Table | None) -> None:
        self.vocabulary = vocabulary

    def handleNewSignals(self) -> None:
        self.commit.now()

    def request(self) -> BagOfWordsRequest:
        options = {name: getattr(self, name) for name in OPTIONS}
        data = self.runner.data if self.runner else None
        return BagOfWordsRequest(data, options, self.reference, self.vocabulary)

    def on_option_changed(self) -> None:
        self.commit.deferred()
        self.show_state()

    def on_stop_clicked(self) -> None:
        if self.task is None:
            self.commit.now()
            return
        self.cancel()
        if self.shown and not self.shown.request.has_inputs_of(self.request()):
            self.clear_shown()
        self.show_state(stopped=True)

    @gui.deferred
    def commit(self) -> None:
        self.ask()
        self.show_state()

    def work(self) -> Work | None:
        return partial(self.runner.run, self.request()) if self.runner else None

    def warnings_of(self, result: BagOfWordsResult) -> Iterable[str]:
        return description.warnings(result)

    def show_result(self, result: BagOfWordsResult, _before: BagOfWordsResult | None) -> None:
        self.Outputs.corpus.send(result.corpus)
        self.Outputs.terms.send(result.terms)
        self.Outputs.preprocessor.send(result.preprocessor())
        self.Error.failed(result.refusal, shown=result.refusal is not None)
        self.view.set_figures(result.figures, result.can_exclude)
        self.options.show_removed(result.vectors.removed)
        self.show_state()

    def clear_result(self) -> None:
        self.view.set_figures(None, False)
        self.options.show_removed({})
        self.show_state()

    def show_state(self, stopped: bool = False) -> None:
        request, result, running = self.request(), self.shown, self.task is not None
        self.options.refresh(request.locks())
        chosen = Weighting(self.tf, self.df, self.norm, self.k1, self.b, self.slope)
        weighting = result.bag.fitted.recipe.weighting if result else chosen
        self.formula.setText(weighting.formula())
        self.legend.setText(weighting.legend())
        self.summary.setText(description.sizes(result) if result else self.nothing_shown)
        facts = (
            [f"{name}: {text}" for name, text in description.other_columns(result)]
            if result
            else []
        )
        self.origin.setText("\n".join([result.bag.source.describe(), *facts]) if result else "")
        self.stop_button.setText("Resume" if stopped else "Stop")
        self.stop_button.setVisible(running or stopped)
        behind = result is not None and not running and result.request.options != request.options
        self.Information.not_applied("Resume" if stopped else "Commit", shown=behind or stopped)

    def report_result(self, result: BagOfWordsResult) -> None:
        notes = filter(None, [result.refusal, *description.warnings(result)])
        self.report_texts(description.report_items(result), notes)
        order, columns = result.figures.orders[TOTAL], term_columns(result.figures)
        top = order[order < result.vectors.matrix.shape[1]][:REPORTED_TERMS]
        self.report_table("Most frequent terms", report_rows(columns, top), header_rows=1)


if __name__ == "__main__":
    WidgetPreview(OWBagOfWords).run(Corpus.from_file("book-excerpts"))
