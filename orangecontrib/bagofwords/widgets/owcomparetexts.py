"""The Compare Texts widget."""

from functools import partial
from pathlib import Path

from AnyQt.QtCore import QSignalBlocker, QSize
from AnyQt.QtWidgets import QFileDialog, QWidget
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from orangecontrib.bagofwords.bridge.preprocessing import is_tokenized
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.wording import counted, shortened
from orangecontrib.bagofwords.runners.compare_texts import (
    DICTIONARIES,
    CompareTextsRequest,
    CompareTextsResult,
    CompareTextsRunner,
    first_texts,
)
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import (
    Button,
    Check,
    Lines,
    Number,
    Radios,
    bind,
)
from orangecontrib.bagofwords.widgets.common.highlighting import MarkedText
from orangecontrib.bagofwords.widgets.common.layouts import (
    add_box,
    plain_label,
    row,
    set_text_size,
    split,
)
from orangecontrib.bagofwords.widgets.common.paths import MovablePath
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice
from orangecontrib.bagofwords.widgets.parts.pair_page import NAMES, headline, pair_page

EXAMPLES = {
    "Same words, another order": ("john ate the horse", "the horse ate john"),
    "One word differs": ("i love cats", "i love dogs"),
    "No word in common": ("the cat sleeps", "dogs run fast"),
}


class OWCompareTexts(MovablePath, BackgroundWidget):
    name = "Compare Texts"
    description = "See how alike two texts are as bags of words, with the working."
    icon = "icons/CompareTexts-symbolic.svg"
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
    text_columns = Setting([], schema_only=True)
    dictionary = Setting("auto", schema_only=True)
    had_vocabulary = Setting(False, schema_only=True)
    file = Setting("", schema_only=True)
    relative_file = Setting("", schema_only=True)
    counts = Setting(False, schema_only=True)
    word_pairs = Setting(False, schema_only=True)
    text_size = Setting(12)

    path_setting = "file"
    nothing_shown = "No comparison."

    class Error(BackgroundWidget.Error):
        corpus = Msg("{}")

    class Information(OWWidget.Information):
        raw_text = Msg("The original texts are compared, not the tokens of Preprocess Text.")
        changed = Msg("The texts have been changed since they came from the input.")

    def __init__(self) -> None:
        super().__init__()
        self.runner = CompareTextsRunner()
        self.corpus: Table | None = None
        self.restore_path()

        text = bind(self, "text_columns", TextChoice(), self.take_texts)
        self.corpus_box = add_box(self.controlArea, "Corpus", ("Text:", text))
        self.corpus_box.hide()
        tips = {"auto": "English for English texts; else the words of the two texts."}
        choices = {name: (label, tips.get(name, "")) for name, label in DICTIONARIES.items()}
        dictionaries = Radios("Dictionary", choices)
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
        size = bind(self, "text_size", Number(8, 40), self.on_size_changed)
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
        self.corpus = corpus
        self.controls.text_columns.set_table(corpus)
        self.corpus_box.setVisible(corpus is not None)
        self.Information.raw_text(shown=is_tokenized(corpus))
        self.take_texts()

    def take_texts(self) -> None:
        corpus = self.corpus
        try:
            self.show_texts(
                self.typed if corpus is None else first_texts(corpus, self.text_columns)
            )
        except BagError as error:
            self.show_texts(("", ""))
            self.Error.corpus(str(error))
        self.Information.changed.clear()

    @Inputs.vocabulary
    def set_vocabulary(self, vocabulary: Table | None) -> None:
        self.runner = CompareTextsRunner(vocabulary)
        if vocabulary is not None and not self.had_vocabulary:  # else the user has chosen
            self.dictionary = "input"
        elif vocabulary is None and self.dictionary == "input":
            self.dictionary = "auto"
        self.had_vocabulary = vocabulary is not None
        self.ask()

    def show_texts(self, texts: tuple[str, str], _checked: bool = False) -> None:
        for editor, text in zip(self.editors, texts, strict=True):
            with QSignalBlocker(editor):
                editor.show_value(text)
        self.on_texts_changed()

    def on_texts_changed(self) -> None:
        self.Error.corpus.clear()
        self.Information.changed(shown=self.corpus is not None)
        if self.corpus is None:
            self.typed = self.texts()
        self.ask()

    def browse(self) -> None:
        kinds = "Lists of words (*.txt *.csv *.tsv);;All files (*)"
        if path := QFileDialog.getOpenFileName(self, "File of Words", self.file, kinds)[0]:
            self.set_file(path)

    def set_file(self, path: str) -> None:
        self.store_path(path)
        self.dictionary = "file"
        self.ask()

    def on_size_changed(self) -> None:
        set_text_size(self.text_size, self.page, *self.editors)

    def texts(self) -> tuple[str, str]:
        return self.editors[0].read_value(), self.editors[1].read_value()

    def work(self) -> Work:
        request = CompareTextsRequest(
            self.texts(), self.dictionary, self.counts, self.word_pairs, self.file
        )
        return partial(self.runner.run, request)

    def show_result(self, result: CompareTextsResult, _before: CompareTextsResult | None) -> None:
        request = result.request
        is_file = request.dictionary == "file"
        name = Path(request.file).name if is_file else DICTIONARIES[request.dictionary]
        self.size_label.setText(f"{name}: {counted(result.dictionary.size, 'word')}")
        self.page.show_html(f"<h1>{headline(result)}</h1>{pair_page(result)}")
        self.Outputs.comparison.send(result.table)

    def clear_result(self) -> None:
        self.size_label.clear()
        self.page.show_html("")

    def report_result(self, result: CompareTextsResult) -> None:
        request = result.request
        kind = "how often each word occurs" if request.counts else "whether each word occurs"
        if request.word_pairs:
            kind += ", with word pairs"
        texts = [
            (name, shortened(text, 500)) for name, text in zip(NAMES, request.texts, strict=True)
        ]
        items = [*texts, ("Dictionary", self.size_label.text()), ("Vectors hold", kind)]
        scale = " (0 % is no word in common; 100 % is the same words)" if result.cosine else ""
        self.report_paragraph(f"<b>{headline(result)}</b>{scale}")
        self.report_texts(items, result.warnings)
        self.report_raw(pair_page(result))


if __name__ == "__main__":
    WidgetPreview(OWCompareTexts).run()
