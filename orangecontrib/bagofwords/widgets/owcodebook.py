"""The Codebook widget."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
from AnyQt.QtCore import QSignalBlocker, QSize, Qt, Signal
from AnyQt.QtWidgets import QFileDialog, QWidget
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Msg, Output
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.codebook.matching import MEASURES
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress
from orangecontrib.bagofwords.core.wording import some_of
from orangecontrib.bagofwords.files.codebook_rows import ReadCodebook
from orangecontrib.bagofwords.files.codebooks import read_codebook, write_codebook
from orangecontrib.bagofwords.runners.bag_of_words.options import AUTOMATIC, LANGUAGE_NAMES
from orangecontrib.bagofwords.runners.codebook import shelf
from orangecontrib.bagofwords.runners.codebook.runner import (
    CodebookRequest,
    CodebookResult,
    CodebookRunner,
)
from orangecontrib.bagofwords.tables.codebooks import codebook_of
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import Button, Choice, Tabs, bind
from orangecontrib.bagofwords.widgets.common.language_choice import LanguageChoice
from orangecontrib.bagofwords.widgets.common.layouts import add_box, row
from orangecontrib.bagofwords.widgets.common.shares_view import SharesView
from orangecontrib.bagofwords.widgets.common.tables import Column
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice
from orangecontrib.bagofwords.widgets.parts.codebook_page import CodebookPage

FORMS = {"kept": "As written", "lemmas": "All forms (by lemma)", "stems": "All forms (by stem)"}
_FORMS_TIP = (
    "With all forms, “deliver” also matches “delivered”. A lemma joins “go” and “went”;\n"
    "a stem joins more, such as “connect” and “connection”."
)
_OPENED = "Codebooks (*.xlsx *.xlsm *.xls *.csv *.tsv *.txt *.dic *.dicx);;All files (*)"
_SAVED = {"Excel (*.xlsx)": ".xlsx", "CSV (*.csv)": ".csv"}
_MOST_NAMED_PROBLEMS, _MOST_REPORTED_ENTRIES = 30, 20


class OWCodebook(BackgroundWidget):
    name = "Codebook"
    description = "Count categories of words and phrases that you list, and see their shares."
    icon = "icons/Codebook-symbolic.svg"
    priority = 14
    keywords = "codebook, dictionary, lexicon, liwc, categories, coding, content analysis, survey"

    class Inputs:
        corpus = Input("Corpus", Table, default=True)
        codebook = Input("Codebook", Table)

    class Outputs:
        documents = Output("Documents", Table, default=True)
        matches = Output("Matches", Table, dynamic=False)
        selected = Output("Selected Documents", Table)
        shares = Output("Shares", Table, dynamic=False)

    graph_name = "shares.figure.ci"

    settings_version = 1
    #: A `Shelf`. It is replaced and never changed in place: a copy of the widget may share it.
    codebooks = Setting(shelf.new_shelf(), schema_only=True)
    #: The name of the one in use, unless the input is.
    current = Setting(shelf.OWN, schema_only=True)
    prefers_input = Setting(True, schema_only=True)
    #: The selected one's name; None for the documents that have none.
    open_category = Setting("", schema_only=True)
    text_columns = Setting([], schema_only=True)
    language = Setting(AUTOMATIC, schema_only=True)
    word_forms = Setting("kept", schema_only=True)
    measure = Setting("count", schema_only=True)
    shares_by = Setting("", schema_only=True)
    tab = Setting(0, schema_only=True)
    folder = Setting("")

    class Error(BackgroundWidget.Error):
        file = Msg("{}")

    class Warning(BackgroundWidget.Warning):
        unread = Msg("{}")

    #: With a path and what was read from it.
    opened = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.runner: CodebookRunner | None = None
        self.given: ReadCodebook | BagError | None = None
        self.given_typed: shelf.Typed = {}
        #: What could not be read of the files that were opened, by the codebook's name.
        self.unread: dict[str, list[str]] = {}
        #: Each puts back something that was removed.
        self.undoings: list[Callable[[], None]] = []
        self.opening: Path | None = None
        self.shown_entries: tuple[str, ...] = ()

        text = bind(self, "text_columns", TextChoice(), self.ask)
        language = bind(
            self, "language", LanguageChoice("For its words and their forms."), self.ask
        )
        add_box(self.controlArea, "Corpus", ("Text:", text), ("Language:", language))
        self._add_books()
        add_box(
            self.controlArea,
            "Match words",
            bind(self, "word_forms", Choice(FORMS, _FORMS_TIP), self.ask),
        )
        measures = Choice({measure: label for measure, (label, _) in MEASURES.items()})
        add_box(self.controlArea, "Columns hold", bind(self, "measure", measures, self.ask))
        self.controlArea.layout().addStretch()

        self._add_pages()
        # Orange allows no new task while it hands over the last one's result.
        self.opened.connect(self.on_opened, Qt.QueuedConnection)
        self.refresh()

    def _add_books(self) -> None:
        self.books = Choice({}, "All of these are saved with the workflow.")
        self.books.setSizeAdjustPolicy(Choice.AdjustToMinimumContentsLengthWithIcon)
        self.books.edited.connect(self.on_book_chosen)
        self.copy_button = Button("Edit a Copy", clicked=self.edit_copy)
        self.discard_button = Button("Discard", clicked=self.discard_book)
        self.discard_button.setToolTip(
            "Take this codebook out of the workflow. No file is deleted."
        )
        self.undo_button = Button("Undo", clicked=self.undo)
        self.undo_button.setToolTip("Put back the category or codebook that you removed last.")
        files, changes = QWidget(), QWidget()
        open_button = Button("Open…", clicked=self.browse, toolTip="Excel, CSV or LIWC's .dic.")
        row(open_button, Button("Save…", clicked=self.browse_to_save), parent=files)
        row(self.discard_button, self.undo_button, parent=changes)
        add_box(self.controlArea, "Codebook", self.books, self.copy_button, files, changes)

    def _add_pages(self) -> None:
        page = self.page = CodebookPage()
        self.shares = SharesView()
        tabs = Tabs({"Categories": page, "Shares": self.shares})
        self.mainArea.layout().addWidget(bind(self, "tab", tabs, lambda: None))
        bind(self, "shares_by", self.shares.by, self.ask)
        page.categories.selected.connect(self.on_category_selected)
        page.add_button.clicked.connect(lambda: self.add_category())
        page.remove_button.clicked.connect(self.remove_category)
        page.name.edited.connect(lambda: self.rename_category(page.name.read_value()))
        page.name.returnPressed.connect(page.entries.setFocus)
        page.entries.edited.connect(self.on_entries_edited)
        page.entries.cursorPositionChanged.connect(self.on_cursor_moved)
        page.related.chosen.connect(self.add_word)
        page.uncovered.chosen.connect(self.add_word)

    def sizeHint(self) -> QSize:
        return QSize(1200, 680)

    @Inputs.corpus
    def set_corpus(self, corpus: Table | None) -> None:
        self.runner = None if corpus is None else CodebookRunner(corpus)
        self.controls.text_columns.set_table(corpus)
        self.shares.by.set_table(corpus)

    @Inputs.codebook
    def set_codebook(self, table: Table | None) -> None:
        if table is None and self.given is not None:
            self.prefers_input = True
        self.given, self.given_typed = None, {}
        try:
            if table is not None:
                self.given = codebook_of(table)
                self.given_typed = shelf.as_typed(self.given.categories)
        except BagError as error:
            self.given = error

    def handleNewSignals(self) -> None:
        self.refresh()

    @property
    def uses_input(self) -> bool:
        return self.prefers_input and self.given is not None

    @property
    def typed(self) -> shelf.Typed:
        return self.given_typed if self.uses_input else dict(self.codebooks[self.current])

    @property
    def selected(self) -> str | None:
        """The setting outlasts a codebook that lacks its category, as while an input is loading."""
        if self.open_category is None or self.open_category in self.typed:
            return self.open_category
        return next(iter(self.typed), None)

    def refresh(self) -> None:
        """After any change but a key press among the entries."""
        books: dict[str | None, str] = {} if self.given is None else {None: "From the input"}
        self.books.set_choices(books | {name: name for name in self.codebooks})
        with QSignalBlocker(self.books):
            self.books.show_value(None if self.uses_input else self.current)
        self.copy_button.setVisible(self.uses_input)
        self.copy_button.setEnabled(bool(self.given_typed))
        self.discard_button.setEnabled(not self.uses_input and len(self.codebooks) > 1)
        self.undo_button.setEnabled(bool(self.undoings))
        self.page.show_category(self.typed, self.selected, not self.uses_input)
        self.page.show_figures(self.typed, self.selected, self.shown)
        problems = self.unread.get(self.current, [])
        if self.uses_input:
            problems = self.given.problems if isinstance(self.given, ReadCodebook) else []
        self.Warning.unread(_listed(problems), shown=bool(problems))
        self.Error.file.clear()
        self.shown_entries = ()
        self.ask()

    def store(self, typed: shelf.Typed, category: str | None) -> None:
        self.codebooks = {**self.codebooks, self.current: list(typed.items())}
        self.open_category = category

    def use_book(self, name: str) -> None:
        self.current, self.prefers_input = name, self.given is None
        self.refresh()

    def add_book(self, name: str, typed: shelf.Typed, problems: Iterable[str] = ()) -> None:
        if self.codebooks.get(name) != list(typed.items()):
            name = shelf.free_name(name, self.codebooks)
        self.current = name
        self.store(typed, "")
        self.unread[name] = list(problems)
        self.use_book(name)

    def on_book_chosen(self) -> None:
        self.open_category = ""
        if (name := self.books.read_value()) is None:
            self.prefers_input = True
            self.refresh()
        else:
            self.use_book(name)

    def edit_copy(self) -> None:
        self.add_book("Copy of the input", self.given_typed)

    def discard_book(self) -> None:
        self.undoings.append(partial(self.add_book, self.current, self.typed))
        self.codebooks = {n: pairs for n, pairs in self.codebooks.items() if n != self.current}
        self.use_book(list(self.codebooks)[-1])

    def undo(self) -> None:
        self.undoings.pop()()

    def on_category_selected(self) -> None:
        for category in self.page.selected_categories():
            self.open_category, self.shown_entries = category, ()
            self.page.show_category(self.typed, category, not self.uses_input)
            self.ask()

    def add_category(self, name: str = "", text: str = "") -> None:
        field = self.page.entries if name else self.page.name
        name = shelf.free_name(name, self.typed) if name else shelf.next_category(self.typed)
        self.store({**self.typed, name: text}, name)
        self.refresh()
        field.setFocus()
        self.page.name.selectAll()

    def rename_category(self, wanted: str) -> None:
        if (old := self.selected) is None or self.uses_input or wanted == old:
            return
        new = shelf.free_name(wanted.strip() or old, self.typed.keys() - {old})
        self.store(shelf.renamed(self.typed, old, new), new)
        self.refresh()

    def remove_category(self) -> None:
        if (name := self.selected) is None:
            return
        position = list(self.typed).index(name)
        self.undoings.append(partial(self.put_back, self.current, position, name, self.typed[name]))
        rest = {other: text for other, text in self.typed.items() if other != name}
        self.store(rest, list(rest)[min(position, len(rest) - 1)] if rest else "")
        self.refresh()

    def put_back(self, book: str, position: int, name: str, text: str) -> None:
        typed = dict(self.codebooks.get(book, []))
        self.current, name = book, shelf.free_name(name, typed)
        self.store(shelf.inserted(typed, position, name, text), name)
        self.use_book(book)

    def add_word(self, word: str) -> None:
        if (name := self.selected) is None:
            self.add_category(word.capitalize(), word)
        elif word not in dict(shelf.as_codebook(self.typed))[name]:
            if shelf.is_unnamed(name) and not self.typed[name].strip():
                self.rename_category(word.capitalize())
            self.page.entries.add_line(word)

    def on_entries_edited(self) -> None:
        if (name := self.selected) is not None and not self.uses_input:
            self.store({**self.typed, name: self.page.entries.read_value()}, name)
            self.shown_entries = self.page.entries.current_entries()
            self.ask()

    def on_cursor_moved(self) -> None:
        # Qt tells of the cursor before it tells of the key press that has moved it.
        is_stored = self.typed.get(self.selected or "") == self.page.entries.read_value()
        if is_stored and (entries := self.page.entries.current_entries()) != self.shown_entries:
            self.shown_entries = entries
            self.ask()

    def browse(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Open Codebook", self.folder, _OPENED)[0]:
            self.open_file(Path(path))

    def open_file(self, path: Path) -> None:
        self.opening, self.folder = path, str(path.parent)
        self.ask()

    def on_opened(self, path: Path, read: ReadCodebook | BagError) -> None:
        if path == self.opening:
            self.opening = None
        if isinstance(read, BagError):
            self.Error.file(str(read))
            self.ask()
        else:
            self.add_book(path.stem, shelf.as_typed(read.categories), read.problems)

    def browse_to_save(self) -> None:
        start = str(Path(self.folder, "Codebook" if self.uses_input else self.current))
        path, kind = QFileDialog.getSaveFileName(self, "Save Codebook", start, ";;".join(_SAVED))
        if path:
            has_suffix = Path(path).suffix.lower() in _SAVED.values()
            self.save_file(Path(path if has_suffix else path + _SAVED.get(kind, ".xlsx")))

    def save_file(self, path: Path) -> None:
        self.folder = str(path.parent)
        self.Error.file.clear()
        try:
            write_codebook(path, dict(shelf.as_codebook(self.typed)))
        except BagError as error:
            self.Error.file(str(error))

    def ask(self) -> None:
        if path := self.opening:  # there is one task at a time, and this one must not be dropped
            self.run_in_background(partial(_read, path), partial(self.opened.emit, path))
        elif self.uses_input and isinstance(self.given, BagError):
            self.cancel()
            self.fail(f"The Codebook input cannot be used. {self.given}")
        else:
            super().ask()

    def work(self) -> Work | None:
        request = CodebookRequest(
            shelf.as_codebook(self.typed),
            category=self.selected,
            entries=self.shown_entries,
            measure=self.measure,
            word_forms=self.word_forms,
            language=self.language,
            text_columns=tuple(self.text_columns),
            shares_by=self.shares_by,
        )
        return partial(self.runner.run, request) if self.runner else None

    def show_result(self, result: CodebookResult, before: CodebookResult | None) -> None:
        self.controls.language.show_found(result.language)
        self.page.show_figures(self.typed, self.selected, result)
        self.page.show_result(result)
        for name in ("documents", "matches", "selected"):
            if not before or getattr(before, name) is not getattr(result, name):
                getattr(self.Outputs, name).send(getattr(result, name))
        if not before or before.shares is not result.shares:
            self.shares.show_shares(result.shares)
            self.Outputs.shares.send(result.shares.table if result.shares else None)

    def clear_result(self) -> None:
        self.controls.language.show_found()
        self.page.show_figures(self.typed, self.selected, None)
        self.page.show_result(None)
        self.shares.show_shares(None)

    def report_result(self, result: CodebookResult) -> None:
        request = result.request
        matched = "as they are written" if request.word_forms == "kept" else "in all their forms"
        items = [
            ("Text", self.controls.text_columns.currentText()),
            ("Language", LANGUAGE_NAMES[result.language]),
            (
                "Method",
                "A document counts for each category whose words it has, so shares need not add "
                f"up to 100\u00a0%. Words are matched {matched}.",
            ),
        ]
        finding = result.shares.finding() if result.shares else "The codebook has no words yet."
        self.report_sentences(f"{finding} {result.coding.describe()}")
        self.report_texts(items, result.warnings)
        listed = [some_of(entries, _MOST_REPORTED_ENTRIES) for _, entries in request.codebook]
        self.shares.report(self, "Category", Column.of("Words", np.array(listed, object)))
        if re.search(r"[*?]|(^|, )-", ", ".join(listed)):
            self.report_sentences(
                "Among the words, * stands for any letters and ? for one. What has a minus sign "
                "is left out."
            )


def _read(path: Path, _progress: Progress) -> ReadCodebook | BagError:
    """A file that cannot be read leaves the codebook in use, and its results, as they are."""
    try:
        return read_codebook(path)
    except BagError as error:
        return error


def _listed(problems: list[str]) -> str:
    """The status bar shows the first line, and the others on a click."""
    if len(problems) < 2:
        return "".join(problems)
    rest = len(problems) - _MOST_NAMED_PROBLEMS
    lines = problems[:_MOST_NAMED_PROBLEMS] + ([f"And {rest:,} more."] if rest > 0 else [])
    return "\n".join([f"{len(problems):,} parts of the codebook were not read.", *lines])


if __name__ == "__main__":
    WidgetPreview(OWCodebook).run(Corpus.from_file("election-tweets-2016"))
