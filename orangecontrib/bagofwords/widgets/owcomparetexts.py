"""The Compare Texts widget."""

from functools import partial
from pathlib import Path

from AnyQt.QtCore import QSignalBlocker, QSize
from AnyQt.QtWidgets import QFileDialog, QWidget
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from orangecontrib.bagofwords.bridge.description import counted
from orangecontrib.bagofwords.bridge.preprocessing import is_tokenized
from orangecontrib.bagofwords.bridge.text_pair import (
    DICTIONARIES,
    Pairing,
    Question,
    TextPair,
    first_texts,
)
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.widgets.background import BackgroundWidget
from orangecontrib.bagofwords.widgets.controls import Button, Check, Lines, Number, Radios, bind
from orangecontrib.bagofwords.widgets.highlighting import MarkedText
from orangecontrib.bagofwords.widgets.layouts import add_box, plain_label, row, set_text_size, split
from orangecontrib.bagofwords.widgets.pair_page import NAMES, pair_page
from orangecontrib.bagofwords.widgets.paths import find_path, relative_path

EXAMPLES = {
    "Same words, another order": ("john ate the horse", "the horse ate john"),
    "One word differs": ("i love cats", "i love dogs"),
    "No word in common": ("the cat sleeps", "dogs run fast"),
}


class OWCompareTexts(BackgroundWidget):
    name = "Compare Texts"
    description = "See how alike two texts are as bags of words, with the working."
    icon = "icons/CompareTexts.svg"
    priority = 90
    keywords = "compare texts, sentences, cosine, similarity, lesson, teach, dictionary"

    class Inputs:
        corpus = Input("Corpus", Table, default=True)
        vocabulary = Input("Vocabulary", Table)

    class Outputs:
        comparison = Output("Comparison", Table, dynamic=False)

    settings_version = 1
    #: What was typed while no corpus was connected. A corpus's texts are never stored.
    typed = Setting(EXAMPLES["One word differs"], schema_only=True)
    dictionary = Setting("english", schema_only=True)
    had_vocabulary = Setting(False, schema_only=True)
    file = Setting("", schema_only=True)
    relative_file = Setting("", schema_only=True)
    counts = Setting(False, schema_only=True)
    word_pairs = Setting(False, schema_only=True)
    text_size = Setting(12)

    class Error(BackgroundWidget.Error):
        corpus = Msg("{}")

    class Information(OWWidget.Information):
        raw_text = Msg("The original texts are compared, not the tokens of Preprocess Text.")
        changed = Msg("The texts have been changed since they came from the input.")

    def __init__(self) -> None:
        super().__init__()
        self.pairing, self.has_corpus = Pairing(), False
        self.shown: TextPair | None = None
        self.file = find_path(self.file, self.relative_file, self.workflowEnv().get("basedir"))

        dictionaries = Radios("Dictionary", {k: (label, "") for k, label in DICTIONARIES.items()})
        self.size_label = plain_label()
        dictionaries.layout().addRow(Button("Choose File…", clicked=self.browse))
        dictionaries.layout().addRow(self.size_label)
        self.controlArea.layout().addWidget(dictionaries)
        counts = Check("Count repeated words", "Otherwise a word is there (1) or not (0).")
        pairs = Check("Add word pairs", "Neighbouring words bring back some of the order.")
        for name, control in (
            ("dictionary", dictionaries),
            ("counts", counts),
            ("word_pairs", pairs),
        ):
            bind(self, name, control, self.ask)
        bind(self, "text_size", size := Number(8, 40), self.on_size_changed)
        add_box(self.controlArea, "Options", counts, pairs, ("Text size:", size))
        self.examples = [Button(label) for label in EXAMPLES]
        for button, texts in zip(self.examples, EXAMPLES.values(), strict=True):
            button.clicked.connect(partial(self.show_texts, texts))
        add_box(self.controlArea, "Examples", *self.examples)
        self.controlArea.layout().addStretch()

        self.editors, self.page, both = [Lines(f"{n}…") for n in NAMES], MarkedText(), QWidget()
        row(*self.editors, parent=both)
        self.mainArea.layout().addWidget(split(both, self.page, [1, 6], True))
        for editor in self.editors:
            editor.edited.connect(self.on_texts_changed)
        self.on_size_changed()
        self.show_texts(self.typed)

    def sizeHint(self) -> QSize:
        return QSize(960, 620)

    @Inputs.corpus
    def set_corpus(self, corpus: Table | None) -> None:
        self.has_corpus = corpus is not None
        self.Information.raw_text(shown=self.has_corpus and is_tokenized(corpus))
        refusal = ""
        try:
            texts = self.typed if corpus is None else first_texts(corpus)
        except BagError as error:
            texts, refusal = ("", ""), str(error)
        self.show_texts(texts)
        self.Information.changed.clear()
        self.Error.corpus(refusal, shown=bool(refusal))

    @Inputs.vocabulary
    def set_vocabulary(self, vocabulary: Table | None) -> None:
        self.pairing = Pairing(vocabulary)
        if vocabulary is not None and not self.had_vocabulary:  # else the user has chosen
            self.dictionary = "input"
        elif vocabulary is None and self.dictionary == "input":
            self.dictionary = "english"
        self.had_vocabulary = vocabulary is not None
        self.ask()

    def show_texts(self, texts: tuple[str, str], _checked: bool = False) -> None:
        for editor, text in zip(self.editors, texts, strict=True):
            with QSignalBlocker(editor):
                editor.show_value(text)
        self.on_texts_changed()

    def on_texts_changed(self) -> None:
        self.Information.changed(shown=self.has_corpus)
        self.ask()

    def browse(self) -> None:
        kinds = "Lists of words (*.txt *.csv *.tsv);;All files (*)"
        if path := QFileDialog.getOpenFileName(self, "File of Words", self.file, kinds)[0]:
            self.set_file(path)

    def set_file(self, path: str) -> None:
        self.file, self.dictionary = path, "file"
        self.workflowEnvChanged("basedir", self.workflowEnv().get("basedir"), None)
        self.ask()

    def workflowEnvChanged(self, key: str, value: str | None, _old: str | None) -> None:
        if key == "basedir":
            self.relative_file = relative_path(self.file, value)

    def on_size_changed(self) -> None:
        set_text_size(self.text_size, self.page, *self.editors)

    def ask(self) -> None:
        self.Error.corpus.clear()
        texts = self.editors[0].read_value(), self.editors[1].read_value()
        if not self.has_corpus:
            self.typed = texts
        question = Question(texts, self.dictionary, self.counts, self.word_pairs, self.file)
        self.run_in_background(partial(self.pairing.compare, question))

    def on_result(self, result: tuple[TextPair, Table]) -> None:
        self.shown, table = result
        question, dictionary = self.shown.question, self.shown.dictionary
        is_file = question.dictionary == "file"
        name = Path(question.file).name if is_file else DICTIONARIES[question.dictionary]
        self.size_label.setText(f"{name}: {counted(dictionary.size, 'word')}")
        self.show_messages(None, dictionary.notes)
        self.page.show_html(pair_page(self.shown))
        self.Outputs.comparison.send(table)

    def on_failed(self, message: str) -> None:
        self.shown = None
        self.size_label.clear()
        self.show_messages(message)
        self.page.show_html("")
        self.Outputs.comparison.send(None)

    def send_report(self) -> None:
        if self.shown is None:
            self.report_paragraph("No comparison.")
            return
        question = self.shown.question
        kind = (
            "Counts" if question.counts else "Binary"
        ) + ", with word pairs" * question.word_pairs
        texts = [
            (n, t[:500] + "…" * (len(t) > 500)) for n, t in zip(NAMES, question.texts, strict=True)
        ]
        items = [*texts, ("Dictionary", self.size_label.text()), ("Vectors", kind)]
        self.report_texts(items, self.shown.dictionary.notes)
        self.report_raw(self.page.html)


if __name__ == "__main__":
    WidgetPreview(OWCompareTexts).run()
