"""The field in which a category's entries are typed, each with its matches beside it."""

from html import escape
from typing import Any

from AnyQt.QtCore import QEvent, QRectF, Qt
from AnyQt.QtGui import QColor, QPainter, QPaintEvent, QTextCursor
from AnyQt.QtWidgets import QToolTip

from orangecontrib.bagofwords.analysis.codebook.entries import is_exclusion, split_entries
from orangecontrib.bagofwords.analysis.codebook.index import Found
from orangecontrib.bagofwords.analysis.codebook.matching import CategoryMatches
from orangecontrib.bagofwords.core.wording import some_of
from orangecontrib.bagofwords.widgets.common.controls import Lines
from orangecontrib.bagofwords.widgets.common.highlighting import GREY

#: Okabe and Ito's vermilion, which can be read in both themes.
_RED = QColor("#D55E00")
_HINT = "One word or phrase on each line:\n\nbattery\ndeliver*\nnot work*\ncard\n-virtual card"


def matched_words(found: Found, most: int) -> str:
    pairs = zip(found.words[:most], found.counts, strict=False)
    return some_of([*(f"{word} {count:,}" for word, count in pairs), *found.words[most:]], most)


def remark_on(line: str, category: CategoryMatches, most: int = 4) -> tuple[str, bool]:
    """What a line's entries match, and whether one of them needs the user's attention."""
    entries = [entry for entry in split_entries(line) if entry in category.entries]
    remarks = []
    for entry in entries:
        found, named = category.entries[entry], f"{entry}: " if len(entries) > 1 else ""
        if entry in category.problems:
            remark = category.problems[entry]
        elif not found.words:
            remark = "excludes nothing" if is_exclusion(entry) else "no match"
        elif is_exclusion(entry):
            remark = f"excludes {len(found.starts):,}"
        elif found.words == [entry.lower()] or named:
            remark = f"{len(found.starts):,}"
        elif len(found.words) == 1:
            remark = matched_words(found, 1)
        else:
            remark = f"{len(found.starts):,}: {matched_words(found, most)}"
        remarks.append((bool(found.words), named + remark))
    # What is wrong comes first, where it cannot be cut off.
    remarks.sort(key=lambda remark: remark[0])
    return ", ".join(text for _, text in remarks), not all(is_fine for is_fine, _ in remarks)


class EntryEditor(Lines):
    def __init__(self) -> None:
        super().__init__("")
        self.setAccessibleName("Entries")
        self._matches: CategoryMatches | None = None

    def show_matches(self, matches: CategoryMatches | None) -> None:
        self._matches = matches
        self.viewport().update()

    def current_entries(self) -> tuple[str, ...]:
        return split_entries(self.textCursor().block().text())

    def add_line(self, line: str) -> None:
        """As if it were typed, so that Ctrl+Z takes it back."""
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.End)
        cursor.insertText(f"\n{line}" if cursor.block().text().strip() else line)
        self.setTextCursor(cursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            if self.document().isEmpty() and not self.isReadOnly():
                # Qt's own placeholder shows only its first line.
                painter.setPen(GREY)
                painter.drawText(
                    self.viewport().rect().adjusted(6, 4, 0, 0), Qt.TextWordWrap, _HINT
                )
            elif self._matches:
                self._paint_remarks(painter, self._matches)

    def _paint_remarks(self, painter: QPainter, matches: CategoryMatches) -> None:
        """In a column beside the entries that are in sight."""
        block, metrics, view = self.firstVisibleBlock(), self.fontMetrics(), self.viewport().rect()
        while block.isValid():
            area = self.blockBoundingGeometry(block).translated(self.contentOffset())
            if area.top() > view.bottom():
                break
            remark, is_wrong = remark_on(block.text(), matches)
            last = block.layout().lineAt(block.layout().lineCount() - 1)
            used = last.naturalTextRect()
            left, right = max(used.right() + 15, 0.38 * view.width()), view.width() - 4.0
            if used.left() > view.width() - used.right():  # a script that runs from the right
                left, right = 4, used.left() - 15
            painter.setPen(_RED if is_wrong else GREY)
            painter.drawText(
                QRectF(left, area.top() + used.top(), max(right - left, 0), used.height()),
                Qt.AlignVCenter | Qt.AlignAbsolute,
                metrics.elidedText(remark, Qt.ElideRight, int(right - left)),
            )
            block = block.next()

    def viewportEvent(self, event: Any) -> bool:
        if event.type() != QEvent.ToolTip or not self._matches:
            return super().viewportEvent(event)
        remark, _ = remark_on(self.cursorForPosition(event.pos()).block().text(), self._matches, 50)
        QToolTip.showText(event.globalPos(), remark and f"<p>{escape(remark)}</p>", self)
        return True
