"""The Bag of Words widget."""

from functools import partial
from html import escape

from AnyQt.QtCore import QSize, Qt
from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output, OWWidget
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge import description
from orangecontrib.bagofwords.bridge.builder import Builder, Result
from orangecontrib.bagofwords.bridge.listing import HEADINGS
from orangecontrib.bagofwords.bridge.request import Request
from orangecontrib.bagofwords.core.weights import Weighting
from orangecontrib.bagofwords.widgets.background import BackgroundWidget
from orangecontrib.bagofwords.widgets.bag_options import BagOptions
from orangecontrib.bagofwords.widgets.controls import Button, bind
from orangecontrib.bagofwords.widgets.layouts import plain_label, row
from orangecontrib.bagofwords.widgets.vocabulary_view import VocabularyView, cell_text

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
    tf = Setting("count")
    df = Setting("none")
    norm = Setting("none")
    k1 = Setting(1.5)
    b = Setting(0.75)
    slope = Setting(0.25)
    hidden = Setting(True)
    autocommit = Setting(True)
    # These suit one corpus. A new widget must not inherit them, out of sight on another tab.
    dense = Setting(False, schema_only=True)
    source = Setting("auto", schema_only=True)
    lowercase = Setting(True, schema_only=True)
    split_hyphens = Setting(False, schema_only=True)
    strip_accents = Setting(False, schema_only=True)
    drop_urls = Setting(False, schema_only=True)
    drop_numbers = Setting(False, schema_only=True)
    min_length = Setting(1, schema_only=True)
    stop_language = Setting(None, schema_only=True)
    stop_words = Setting("", schema_only=True)
    analyzer = Setting("word", schema_only=True)
    ngram_range = Setting((1, 1), schema_only=True)
    exclude = Setting([], schema_only=True)
    min_df = Setting(None, schema_only=True)
    max_df = Setting(None, schema_only=True)
    min_count = Setting(None, schema_only=True)
    max_features = Setting(None, schema_only=True)
    order = Setting("alphabetical", schema_only=True)
    n_features = Setting(None, schema_only=True)

    class Information(OWWidget.Information):
        not_applied = Msg("The output does not follow the options yet. Press {}.")

    def __init__(self) -> None:
        super().__init__()
        self.builder: Builder | None = None
        self.reference: Table | None = None
        self.vocabulary: Table | None = None
        #: What is on the outputs. The table, the formula and the report all show this.
        self.applied: Result | None = None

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
        self.builder = None if corpus is None else Builder(corpus)

    @Inputs.reference
    def set_reference(self, reference: Table | None) -> None:
        self.reference = reference

    @Inputs.vocabulary
    def set_vocabulary(self, vocabulary: Table | None) -> None:
        self.vocabulary = vocabulary

    def handleNewSignals(self) -> None:
        self.commit.now()

    def request(self) -> Request:
        options = {name: getattr(self, name) for name in (*self.options.controls, "exclude")}
        data = self.builder.data if self.builder else None
        return Request(data, options, self.reference, self.vocabulary)

    def on_option_changed(self) -> None:
        self.commit.deferred()
        self.show_state()

    def on_stop_clicked(self) -> None:
        if self.task is None:
            self.commit.now()
            return
        self.cancel()
        if self.applied and not self.applied.request.has_inputs_of(self.request()):
            self.apply(None)
        self.show_state(stopped=True)

    @gui.deferred
    def commit(self) -> None:
        if self.builder is None:
            self.cancel()
            self.apply(None)
        else:
            self.run_in_background(partial(self.builder.build, self.request()))
            self.show_state()

    def on_result(self, result: Result) -> None:
        self.apply(result, result.refusal)

    def on_failed(self, message: str) -> None:
        self.apply(None, message)

    def apply(self, result: Result | None, error: str | None = None) -> None:
        self.applied = result
        self.Outputs.corpus.send(result and result.corpus)
        self.Outputs.terms.send(result and result.terms)
        self.Outputs.preprocessor.send(result and result.preprocessor())
        self.show_messages(error, description.warnings(result) if result else ())
        self.view.set_listing(
            result.listing if result else None, bool(result and result.can_exclude)
        )
        self.options.show_removed(result.vectors.removed if result else {})
        self.show_state()

    def show_state(self, stopped: bool = False) -> None:
        request, result, running = self.request(), self.applied, self.task is not None
        self.options.refresh(request.locks())
        chosen = Weighting(self.tf, self.df, self.norm, self.k1, self.b, self.slope)
        weighting = result.bag.fitted.recipe.weighting if result else chosen
        self.formula.setText(weighting.formula())
        self.legend.setText(weighting.legend())
        self.summary.setText(description.sizes(result) if result else "No output.")
        self.origin.setText(result.bag.source.describe() if result else "")
        self.stop_button.setText("Resume" if stopped else "Stop")
        self.stop_button.setVisible(running or stopped)
        behind = result is not None and not running and result.request.options != request.options
        self.Information.not_applied("Resume" if stopped else "Commit", shown=behind or stopped)

    def send_report(self) -> None:
        if (result := self.applied) is None:
            self.report_paragraph("No output.")
            return
        notes = filter(None, [result.refusal, *description.warnings(result)])
        self.report_texts(description.report_items(result), notes)
        listing = result.listing
        top = listing.orders[1][listing.orders[1] < listing.n_columns][:REPORTED_TERMS]
        rows = [[escape(cell_text(listing, r, c)) for c in range(len(HEADINGS))] for r in top]
        self.report_table("Most frequent terms", [HEADINGS, *rows], header_rows=1)


if __name__ == "__main__":
    WidgetPreview(OWBagOfWords).run(Corpus.from_file("book-excerpts"))
