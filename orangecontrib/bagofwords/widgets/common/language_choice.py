"""The control that chooses a language, and tells which one was found."""

from AnyQt.QtWidgets import QComboBox

from orangecontrib.bagofwords.runners.bag_of_words.options import AUTOMATIC, LANGUAGE_NAMES
from orangecontrib.bagofwords.widgets.common.controls import Choice


class LanguageChoice(Choice):
    def __init__(self, tip: str) -> None:
        super().__init__({AUTOMATIC: "Automatic"} | LANGUAGE_NAMES, tip)
        self.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)

    def show_found(self, language: str | None = AUTOMATIC) -> None:
        """The language in force; without one, that there is none yet."""
        is_found = language != AUTOMATIC and self.read_value() == AUTOMATIC
        self.setItemText(0, f"Automatic: {LANGUAGE_NAMES[language]}" if is_found else "Automatic")
