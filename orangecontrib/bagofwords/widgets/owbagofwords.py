"""The Bag of Words widget."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from AnyQt.QtCore import QSize, Qt
from Orange.data import Table
from Orange.preprocess import Preprocess
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output, OWWidget
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.term_figures import DOCUMENTS, TERM, TOTAL, TermFigures
from orangecontrib.bagofwords.core.weights import Weighting
from orangecontrib.bagofwords.runners.bag_of_words import description
from orangecontrib.bagofwords.runners.bag_of_words.options import OPTIONS
from orangecontrib.bagofwords.runners.bag_of_words.request import BagOfWordsRequest
from orangecontrib.bagofwords.runners.bag_of_words.review import stop_word_settings
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsResult, BagOfWordsRunner
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import Button, Tabs, bind
from orangecontrib.bagofwords.widgets.common.layouts import plain_label, row
from orangecontrib.bagofwords.widgets.common.tables import term_columns
from orangecontrib.bagofwords.widgets.parts.bag_options import BagOptions
from orangecontrib.bagofwords.widgets.parts.vocabulary_view import SynonymButtons, VocabularyView


class OWBagOfWords(BackgroundWidget):
    name = "Bag of Words"
    description = "Count and weigh the terms of each document, with one column for each term."
    icon = "icons/BagOfWords-symbolic.svg"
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

    settings_version = 2
    autocommit = Setting(True)
    vars().update(
        {o.name: Setting(o.default, schema_only=not o.is_inherited) for o in OPTIONS.values()}
    )

    stop_words: str
    keep_words: list[str]

    class Information(OWWidget.Information):
        not_applied = Msg("The output does not follow the options yet. Press {}.")

    @classmethod
    def migrate_settings(cls, settings: dict[str, Any], version: int | None) -> None:
        # Only a workflow has settings that are not inherited. New widgets' defaults pass here too.
        if (version or 1) < 2 and any(
            name in settings and not o.is_inherited for name, o in OPTIONS.items()
        ):
            settings.update(language=None, html=False)

    def __init__(self) -> None:
        super().__init__()
        self.runner: BagOfWordsRunner | None = None
        self.reference: Table | None = None
        self.vocabulary: Table | None = None

        self.options = BagOptions(self, self.on_option_changed)
        self.controlArea.layout().addWidget(self.options)

        box = gui.vBox(self.mainArea, True)
        self.summary, self.origin, self.formula, self.legend = (plain_label() for _ in range(4))
        font = self.summary.font()
        font.setBold(True)
        self.summary.setFont(font)
        self.formula.setTextInteractionFlags(Qt.TextSelectableByMouse)
        self.stop_button = Button(clicked=self.on_stop_clicked)
        self.view = VocabularyView()
        status = row(self.summary, self.stop_button)
        status.setStretch(0, 1)
        box.layout().addLayout(status)
        for label in (self.origin, self.formula, self.legend):
            box.layout().addWidget(label)
        self.phrase_view = VocabularyView(
            "Phrase", "Reject", "A rejected phrase counts as its words."
        )
        hint = "Ticked words are counted. Tick a stop word to keep it, or untick a widespread word."
        self.stop_view = VocabularyView("Word", "Drop", hint)
        self.stop_view.can_restore = False
        self.lists = Tabs(
            {"Terms": self.view, "Phrases": self.phrase_view, "Stop Words": self.stop_view}
        )
        box.layout().addWidget(self.lists, 1)
        bind(self, "exclude", self.view, self.on_option_changed)
        bind(self, "rejected_phrases", self.phrase_view, self.on_option_changed)
        synonyms = bind(self, "synonyms", SynonymButtons(self.view), self.on_option_changed)
        self.view.buttons.addWidget(synonyms)
        self.stop_view.edited.connect(self.on_stop_words_ticked)

        gui.auto_apply(self.buttonsArea, self, "autocommit")
        self.clear_result()

    def sizeHint(self) -> QSize:
        return QSize(980, 640)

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

    def on_stop_words_ticked(self) -> None:
        if self.shown is None or self.shown.stop_words is None:
            return
        dropped = self.stop_view.read_value()
        own = OPTIONS["stop_words"].kind.parse(self.stop_words)
        own, self.keep_words = stop_word_settings(
            self.shown.stop_words, dropped, own, self.keep_words
        )
        self.stop_words = ", ".join(own)
        self.on_option_changed()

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
        rules = result.bag.fitted.recipe.terms
        self.stop_view.show_value(set(rules.stop_list) - set(rules.keep_words))
        self.show_reviews(result.phrases, result.stop_words)
        if result.stop_words is None:  # no text was read by this widget's rules
            self.controls.language.show_found()
        else:
            self.controls.language.show_found(rules.words.language)
        self.options.show_removed(result.vectors.removed)
        self.show_state()

    def clear_result(self) -> None:
        self.view.set_figures(None, False)
        self.show_reviews(None, None)
        self.controls.language.show_found()
        self.options.show_removed({})
        self.show_state()

    def show_reviews(self, phrases: TermFigures | None, stop_words: TermFigures | None) -> None:
        for view, figures in ((self.phrase_view, phrases), (self.stop_view, stop_words)):
            view.set_figures(figures, True)
            self.lists.setTabEnabled(self.lists.indexOf(view), figures is not None)

    def show_state(self, stopped: bool = False) -> None:
        request, result, running = self.request(), self.shown, self.task is not None
        self.options.refresh(request.locks())
        chosen = Weighting(self.tf, self.df, self.norm, self.k1, self.b, self.slope)
        weighting = result.bag.fitted.recipe.weighting if result else chosen
        self.formula.setText(f"Weight of a term in a document: {weighting.formula()}")
        self.legend.setText(weighting.legend())
        idle = "Counting…" if running else self.nothing_shown
        self.summary.setText(description.sizes(result) if result else idle)
        self.origin.setText("\n".join(description.origin_lines(result)) if result else "")
        self.stop_button.setText("Resume" if stopped else "Stop")
        self.stop_button.setVisible(running or stopped)
        behind = result is not None and not running and result.request.options != request.options
        self.Information.not_applied("Resume" if stopped else "Apply", shown=behind or stopped)

    def report_result(self, result: BagOfWordsResult) -> None:
        warnings = " ".join(filter(None, [result.refusal, *description.warnings(result)]))
        self.report_sentences(description.finding(result), warnings)
        order = result.figures.orders[TOTAL]
        columns = [c for c in term_columns(result.figures) if c.heading in (TERM, TOTAL, DOCUMENTS)]
        counted_terms = order[order < result.vectors.matrix.shape[1]]  # not the excluded ones
        self.report_list("The most frequent terms", columns, counted_terms)
        self.report_name("How it was made")
        self.report_texts(description.report_items(result))


if __name__ == "__main__":
    WidgetPreview(OWBagOfWords).run(Corpus.from_file("book-excerpts"))
