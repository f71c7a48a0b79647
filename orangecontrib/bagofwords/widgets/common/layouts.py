"""Putting controls and views side by side and into boxes."""

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import (
    QFormLayout,
    QGroupBox,
    QHBoxLayout,
    QLabel,
    QSplitter,
    QVBoxLayout,
    QWidget,
)


def plain_label(text: str = "") -> QLabel:
    """A label in which users' text can never be read as markup."""
    return QLabel(text, textFormat=Qt.PlainText, wordWrap=True)


def row(*widgets: QWidget, parent: QWidget | None = None) -> QHBoxLayout:
    layout = QHBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def add_form(box: QGroupBox) -> QFormLayout:
    layout = QFormLayout(box, fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
    layout.setVerticalSpacing(3)
    layout.setContentsMargins(8, 4, 8, 4)
    return layout


def add_box(area: QWidget, title: str, *lines: QWidget | tuple[str, QWidget]) -> QGroupBox:
    """A titled box of controls, each with or without a label."""
    box = QGroupBox(title)
    form = add_form(box)
    for line in lines:
        form.addRow(*line if isinstance(line, tuple) else [line])
    area.layout().addWidget(box)
    return box


def column(*widgets: QWidget) -> QWidget:
    """The widgets one above the other; the last gets the spare room."""
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget, widget is widgets[-1])
    return holder


def split(first: QWidget, second: QWidget, shares: list[int], vertical: bool = False) -> QSplitter:
    splitter = QSplitter(Qt.Vertical if vertical else Qt.Horizontal, childrenCollapsible=False)
    for position, widget in enumerate((first, second)):
        splitter.addWidget(widget)
        splitter.setStretchFactor(position, shares[position])
    splitter.setSizes([1000 * share for share in shares])
    return splitter


def set_text_size(points: int, *widgets: QWidget) -> None:
    for widget in widgets:
        font = widget.font()
        font.setPointSize(points)
        widget.setFont(font)
