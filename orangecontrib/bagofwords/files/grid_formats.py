"""A small table of numbers in the forms that other programs paste.

Its first row and its first column are users' text.
"""

import csv
import io
import re
from html import escape

from orangecontrib.bagofwords.files.export import csv_cell

Rows = list[list[str]]

#: On each cell: Qt shades a table's own lines, so that they hardly show on paper.
_LINES = "border: 1px solid #999"
#: Keeps Excel from taking "1-2" for a date, or "=a" for a formula.
_AS_TEXT = r'mso-number-format: "\@"; white-space: pre'
_LATEX = str.maketrans(
    {symbol: f"\\{symbol}" for symbol in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


def as_html(rows: Rows, padding: int = 4, n_texts: int = 1) -> str:
    """`n_texts` is how many of the first columns hold text."""

    def cell(text: str, is_heading: bool) -> str:
        if is_heading:
            return f"<th style='{_LINES}; {_AS_TEXT}'>{escape(text)}</th>"
        return f"<td align='center' style='{_LINES}'>{escape(text)}</td>"

    body = "".join(
        f"<tr>{''.join(cell(text, not r or c < n_texts) for c, text in enumerate(row))}</tr>"
        for r, row in enumerate(rows)
    )
    return f"<table cellpadding='{padding}' style='border-collapse: collapse'>{body}</table>"


def as_tabbed(rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, csv.excel_tab, lineterminator="\n").writerows(map(csv_cell, r) for r in rows)
    return text.getvalue().removesuffix("\n")


def as_markdown(rows: Rows) -> str:
    first, *others = ([re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", c) for c in row] for row in rows)
    ruler = ["---", *["--:"] * (len(first) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [first, ruler, *others])


def as_latex(rows: Rows) -> str:
    first, *others = (" & ".join(c.translate(_LATEX) for c in row) + r" \\" for row in rows)
    begin = r"\begin{tabular}{l" + "r" * (len(rows[0]) - 1) + "}"
    return "\n".join([begin, first, r"\hline", *others, r"\end{tabular}"])
