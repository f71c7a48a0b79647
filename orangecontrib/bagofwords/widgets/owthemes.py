"""The Themes widget."""

from functools import partial
from typing import Any

import numpy as np
from AnyQt.QtCore import QSize
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QAction, QLineEdit, QWidget
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.utils.widgetpreview import WidgetPreview
from Orange.widgets.widget import Input, Output
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.themes.profiles import MOST_THEMES, NO_THEME
from orangecontrib.bagofwords.core.wording import counted, shortened
from orangecontrib.bagofwords.runners.bag_of_words.options import AUTOMATIC
from orangecontrib.bagofwords.runners.themes.overview import EXAMPLE, KEY_WORDS, NAME, Theme
from orangecontrib.bagofwords.runners.themes.runner import (
    ThemesRequest,
    ThemesResult,
    ThemesRunner,
)
from orangecontrib.bagofwords.widgets.common.background import BackgroundWidget, Work
from orangecontrib.bagofwords.widgets.common.controls import (
    Button,
    Check,
    Number,
    Tabs,
    Text,
    bind,
)
from orangecontrib.bagofwords.widgets.common.language_choice import LanguageChoice
from orangecontrib.bagofwords.widgets.common.layouts import add_box, plain_label, row
from orangecontrib.bagofwords.widgets.common.shares_view import SharesView
from orangecontrib.bagofwords.widgets.common.tables import Column
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice
from orangecontrib.bagofwords.widgets.parts.theme_view import ThemeView

LONGEST_NAME = 100


class ThemeCount(Number):
    """None is "Automatic", from which the arrows go on from the number that was found."""

    found = 2

    def __init__(self) -> None:
        super().__init__(1, MOST_THEMES, tip="Type 1 to have the number chosen again.")
        self.setSpecialValueText("Automatic")

    def read_value(self) -> Any:
        return None if self.value() == 1 else int(self.value())

    def show_value(self, value: Any) -> None:
        self.setValue(value or 1)

    def stepEnabled(self) -> Any:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        self.setValue((self.read_value() or max(self.found, 1)) + steps)


class OWThemes(BackgroundWidget):
    name = "Themes"
    description = "Find what answers or reviews are about, and how many are about each thing."
    icon = "icons/Themes-symbolic.svg"
    priority = 12
    keywords = "themes, topics, clusters, survey, open answers, reviews, coding, subjects"

    class Inputs:
        corpus = Input("Corpus", Table)

    class Outputs:
        documents = Output("Documents", Table, default=True)
        themes = Output("Themes", Table, dynamic=False)
        selected = Output("Selected Documents", Table)
        shares = Output("Shares", Table, dynamic=False)

    graph_name = "shares.figure.ci"

    settings_version = 1
    tab = Setting(0, schema_only=True)
    text_columns = Setting([], schema_only=True)
    language = Setting(AUTOMATIC, schema_only=True)
    n_themes = Setting(None, schema_only=True)
    without_general = Setting(True, schema_only=True)
    ignored = Setting("", schema_only=True)
    #: Empty until the user changes a theme; then the themes as they were, and each change.
    steps = Setting([], schema_only=True)
    selected = Setting([], schema_only=True)
    shares_by = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.runner: ThemesRunner | None = None
        #: The steps that Start Over put aside, for Undo.
        self._put_aside: list[dict[str, Any]] = []

        self.summary, self.view, self.shares = plain_label(), ThemeView(), SharesView()
        text = bind(self, "text_columns", TextChoice(), self.ask)
        add_box(self.controlArea, "Corpus", ("Text:", text), self.summary)
        self._add_options()
        self._add_changes()
        self.controlArea.layout().addStretch()

        tabs = Tabs({"Themes": self.view, "Shares": self.shares})
        self.mainArea.layout().addWidget(bind(self, "tab", tabs, lambda: None))
        bind(self, "shares_by", self.shares.by, self.ask)
        self.view.themes.selected.connect(self.on_themes_selected)
        self.view.themes.doubleClicked.connect(self.edit_name)
        self.view.moved.connect(self.move_documents)
        for keys, handler in ((QKeySequence.Undo, self.undo), ("F2", self.edit_name)):
            action = QAction(self)
            action.setShortcut(QKeySequence(keys))
            action.triggered.connect(handler)
            self.addAction(action)
        self.clear_shown()

    def _add_options(self) -> None:
        controls = {
            "n_themes": ThemeCount(),
            "language": LanguageChoice("For its stop words, and to merge word forms."),
            "without_general": Check(
                "Ignore praise and filler", "Words such as “great”, “bad”, “very” and “not”."
            ),
            "ignored": Text("words, with commas", "Words that must not make a theme."),
        }
        number, language, general, ignored = (
            bind(self, name, control, self.on_option_changed) for name, control in controls.items()
        )
        lines = ("Themes:", number), ("Language:", language), general, ("Also ignore:", ignored)
        self.options = add_box(self.controlArea, "Find themes", *lines)

    def _add_changes(self) -> None:
        def button(label: str, handler: Any, tip: str) -> Button:
            made = Button(label, toolTip=tip)
            made.clicked.connect(lambda: handler())
            return made

        def line(*widgets: QWidget) -> QWidget:
            row(*widgets, parent=(holder := QWidget()))
            return holder

        self.name_field = QLineEdit(maxLength=LONGEST_NAME)
        self.name_field.editingFinished.connect(self.rename)
        self.merge_button = button("Merge", self.merge, "Select several themes with Ctrl or ⌘.")
        self.split_button = button("Split", self.split, "Into two, by their words.")
        self.remove_button = button("Remove", self.remove, "Its documents go to “No theme”.")
        buttons = line(self.merge_button, self.split_button, self.remove_button)
        add_box(self.controlArea, "Selected themes", ("Name:", self.name_field), buttons)

        self.words_field = QLineEdit(
            placeholderText="price, cost, expensive",
            toolTip="The new theme takes every document that has one of these words or phrases.",
        )
        self.words_field.returnPressed.connect(self.start_theme)
        self.words_field.textChanged.connect(self.update_controls)
        self.add_button = button("Add", self.start_theme, self.words_field.toolTip())
        add_box(self.controlArea, "New theme from words", line(self.words_field, self.add_button))

        self.changes = plain_label()
        self.undo_button = button("Undo", self.undo, "Take back your last change.")
        self.reset_button = button("Start Over", self.start_over, "Take back all your changes.")
        buttons = line(self.undo_button, self.reset_button)
        add_box(self.controlArea, "Your changes", self.changes, buttons)

    def sizeHint(self) -> QSize:
        return QSize(1250, 700)

    @Inputs.corpus
    def set_corpus(self, corpus: Table | None) -> None:
        self.runner = None if corpus is None else ThemesRunner(corpus)
        self.controls.text_columns.set_table(corpus, follows_bag=True)
        self.shares.by.set_table(corpus)
        self.ask()

    def on_option_changed(self) -> None:
        self.selected = []  # the numbers will be those of other themes
        self.ask()

    def on_themes_selected(self) -> None:
        self.selected = self.view.selected_themes()
        self.ask()

    def edit_name(self) -> None:
        self.name_field.setFocus()
        self.name_field.selectAll()

    def rename(self) -> None:
        name = " ".join(self.name_field.text().split())
        if self.name_field.isModified() and len(themes := self._chosen()) == 1:
            if name and name != themes[0].name:
                self.change({"do": "rename", "theme": themes[0].number, "name": name})
            self.name_field.setText(name or themes[0].name)

    def merge(self) -> None:
        """The largest gives its name."""
        if len(numbers := [theme.number for theme in self._chosen()]) > 1:
            self.selected = numbers[:1]
            self.change({"do": "merge", "themes": numbers, "into": numbers[0]})

    def remove(self) -> None:
        if numbers := [theme.number for theme in self._chosen()]:
            self.change({"do": "merge", "themes": numbers, "into": NO_THEME})

    def split(self) -> None:
        if self.shown and len(self.shown.selected) == 1:
            theme, first = self.shown.selected[0].number, self.shown.n_made
            self.selected = [theme, first, first + 1]  # the first stays only if it is not split
            self.change({"do": "split", "theme": theme})

    def start_theme(self) -> None:
        if self.shown and (words := self.words_field.text().strip()):
            self.selected = [self.shown.n_made]
            self.words_field.clear()
            self.change({"do": "start", "words": words})

    def move_documents(self, into: int) -> None:
        if self.shown and self.shown.keys and len(rows := self.view.selected_documents()):
            self.change({"do": "move", "documents": self.shown.keys.selection(rows), "into": into})

    def change(self, step: dict[str, Any]) -> None:
        self.set_steps([*(self.steps or self.shown.steps[:1]), step])

    def undo(self) -> None:
        if self.steps:
            self.set_steps(self.steps[:-1])
        elif self._put_aside:
            self.set_steps(self._put_aside)
            self._put_aside = []

    def start_over(self) -> None:
        self._put_aside, self.selected = self.steps, []
        self.set_steps([])

    def set_steps(self, steps: list[dict[str, Any]]) -> None:
        self.steps = steps if len(steps) > 1 else []
        self.update_controls()
        self.ask()

    def _chosen(self) -> list[Theme]:
        return [t for t in self.shown.selected if t.number != NO_THEME] if self.shown else []

    def update_controls(self) -> None:
        n_chosen, n_changes = len(self._chosen()), len(self.steps[1:])
        self.options.setEnabled(not n_changes)
        self.name_field.setEnabled(n_chosen == 1)
        self.merge_button.setEnabled(n_chosen > 1)
        self.split_button.setEnabled(bool(self.shown) and len(self.shown.selected) == 1)
        self.remove_button.setEnabled(n_chosen > 0)
        self.add_button.setEnabled(bool(self.shown and self.words_field.text().strip()))
        self.undo_button.setEnabled(bool(n_changes or self._put_aside))
        self.reset_button.setEnabled(n_changes > 0)
        self.changes.setText(
            f"{counted(n_changes, 'change')}. These themes now stay as they are, and new "
            "documents are sorted into them. Start Over to find others."
            if n_changes
            else "None yet. They are saved with the workflow."
        )

    def work(self) -> Work | None:
        request = ThemesRequest(
            n_themes=self.n_themes,
            language=self.language,
            without_general=self.without_general,
            ignored=self.ignored,
            text_columns=tuple(self.text_columns),
            steps=tuple(self.steps),
            selected=tuple(self.selected),
            shares_by=self.shares_by,
        )
        return partial(self.runner.run, request) if self.runner else None

    def show_result(self, result: ThemesResult, before: ThemesResult | None) -> None:
        if self.steps:  # with what was worked out for them, so that new rows cannot change it
            self.steps = result.steps if len(result.steps) > 1 else []
        self.selected = [theme.number for theme in result.selected]
        self.view.show_result(result)
        self.controls.language.show_found(result.terms.language)
        if not (self.name_field.hasFocus() and self.name_field.isModified()):
            chosen = self._chosen()
            self.name_field.setText(chosen[0].name if len(chosen) == 1 else "")
        self.update_controls()
        if not before or before.overview is not result.overview:
            self.summary.setText(result.describe())
            self.controls.n_themes.found = len(result.overview.themes) - 1
            self.Outputs.documents.send(result.documents)
            self.Outputs.themes.send(result.themes)
        if not before or before.shares is not result.shares:
            self.shares.show_shares(result.shares)
            self.Outputs.shares.send(result.shares.table)
        self.Outputs.selected.send(result.selected_documents)

    def clear_result(self) -> None:
        self.summary.setText(self.nothing_shown)
        self.view.show_result(None)
        self.controls.language.show_found()
        self.shares.show_shares(None)
        self.name_field.clear()
        self.update_controls()

    def report_result(self, shown: ThemesResult) -> None:
        method = (
            "Documents that use the same words were grouped, and each counts for one theme at most."
        )
        if n_changes := len(shown.steps[1:]):
            method += f" The themes then got {counted(n_changes, 'change')} by hand."
        self.report_sentences(shown.shares.finding())
        items = [("Corpus", shown.describe()), ("Method", method)]
        if self.ignored:
            items.append(("Words ignored", self.ignored))
        self.report_texts(items, shown.warnings)
        themes = shown.overview.themes
        beside = {
            KEY_WORDS: [", ".join(theme.key_words[:5]) for theme in themes],
            EXAMPLE: [shortened("".join(theme.examples[:1]), 100) for theme in themes],
        }
        columns = (Column.of(name, np.array(texts, object)) for name, texts in beside.items())
        self.shares.report(self, NAME, *columns)


if __name__ == "__main__":
    WidgetPreview(OWThemes).run(Corpus.from_file("election-tweets-2016"))
