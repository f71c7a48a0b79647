"""Finding a paper's reference list."""

import re
import statistics

from orangecontrib.bagofwords.files.pdf import Line

_REFERENCES = re.compile(
    r"(?i)[\dIVX.\s]*(references?( and notes| list)?|bibliograph(y|ie)|literatur[ae]?( cited)?"
    r"|works cited|références|referencias)\W*"
)
_AFTER_REFERENCES = re.compile(
    r"(?i)(appendi|supplementa|acknowledg|affiliation|(online )?methods$|figure legends).{0,60}"
)
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")
#: A reference list is over once this many lines in a row have no year.
_LINES_WITHOUT_YEAR = 7


def reference_list(lines: list[Line]) -> tuple[int, int]:
    """Where it starts and ends. Appendices, methods and figure legends after it are not in it."""
    for start in reversed([i for i, line in enumerate(lines) if _REFERENCES.fullmatch(line.text)]):
        last_year, limit = start, len(lines)
        usual = statistics.median(line.size for line in lines[start : start + 20])
        for position in range(start + 1, len(lines)):
            line = lines[position]
            is_heading = line.size > 1.15 * usual and line.size > 0.9 * lines[start].size
            if (
                is_heading
                or _AFTER_REFERENCES.fullmatch(line.text)
                or position - last_year > _LINES_WITHOUT_YEAR
            ):
                limit = position
                break
            if _YEAR.search(line.text):
                last_year = position
        if last_year > start:  # else it is a line in a table of contents
            rest = range(last_year, min(last_year + 4, limit))
            end = next((i for i in rest if lines[i].text.endswith(".")), last_year) + 1
            if end < limit and re.fullmatch(r"[a-z\d]\S*", lines[end].text):  # the rest of a URL
                end += 1
            return start, end
    return 0, 0
