"""Reading a codebook from a table."""

import re

from Orange.data import Table

from orangecontrib.bagofwords.files.codebook_rows import ReadCodebook, check_size, from_rows
from orangecontrib.bagofwords.tables.variables import as_texts

#: What File calls a column without a heading.
_UNNAMED = re.compile(r"Feature \d+")


def codebook_of(table: Table) -> ReadCodebook:
    """From a Category and a Words column, or from a column for each category."""
    variables = [*table.domain.variables, *table.domain.metas]
    check_size(len(variables) - 1, len(table))
    headings = ["" if _UNNAMED.fullmatch(v.name) else v.name for v in variables]
    columns = [as_texts(variable, table.get_column(variable)) for variable in variables]
    rows = [headings, *map(list, zip(*columns, strict=True))]
    return from_rows(list(enumerate(rows)))
