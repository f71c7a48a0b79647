"""The one way to show users' text with parts of it marked."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QTextBrowser

#: Blue and orange from Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE = QColor("#0072B2"), QColor("#E69F00")
#: Can be read in the light and in the dark theme.
GREY = QColor("#888")
UNKNOWN = "color: #888; font-style: italic; text-decoration: underline"

#: Where a mark starts and ends in the text, and its CSS.
Mark = tuple[int, int, str]


def shade(colour: QColor, strength: float = 1.0) -> str:
    """A see-through background, so that the text is readable in light and dark themes."""
    red, green, blue, _ = colour.getRgb()
    return f"background-color: rgba({red}, {green}, {blue}, {0.62 * strength:.2f})"


def styled(text: str, style: str) -> str:
    return f'<span style="{style}">{escape(text)}</span>'


def marked(text: str, marks: Iterable[Mark]) -> str:
    """HTML for the text. Where marks overlap, the earlier one wins."""
    parts, done = [], 0
    for start, end, style in sorted(marks):
        start = max(start, done)
        if start < end:
            parts += [escape(text[done:start]), styled(text[start:end], style)]
            done = end
    return f'<div style="white-space: pre-wrap">{"".join(parts)}{escape(text[done:])}</div>'


class MarkedText(QTextBrowser):
    """Remembers its HTML, for the report."""

    html = ""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        # Shows a cursor while it has the focus.
        self.setTextInteractionFlags(Qt.TextSelectableByMouse | Qt.TextSelectableByKeyboard)

    def show_html(self, html: str) -> None:
        self.html = html
        self.setHtml(html)


def html_table(columns: Mapping[str, Sequence[str]], numbers: Collection[str] = ()) -> str:
    """Texts by heading. Those under the headings in `numbers` go to the right."""

    def cells(tag: str, texts: Iterable[str]) -> str:
        sides = ("right" if heading in numbers else "left" for heading in columns)
        return "".join(
            f'<{tag} align="{side}" valign="top">{escape(text)}</{tag}>'
            for side, text in zip(sides, texts, strict=True)
        )

    rows = [
        cells("th", columns),
        *(cells("td", row) for row in zip(*columns.values(), strict=True)),
    ]
    return f'<table cellpadding="4">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'
