"""The user's documents with a widget's answer beside them."""

from collections.abc import Collection, Mapping

import numpy as np
from Orange.data import Domain, Table, Variable

from orangecontrib.bagofwords.tables.results import unique_names
from orangecontrib.bagofwords.tables.texts import text_variables, with_text
from orangecontrib.bagofwords.tables.variables import without_terms


def documents_with(
    table: Table, added: Mapping[Variable, np.ndarray], replaced: Collection[Variable] = ()
) -> Table:
    """A corpus with the same row ids and these new metas, and without the term columns, which
    Excel and Pivot Table could not take. A new column whose name is taken gets a number.
    """
    plain = without_terms(table)
    if replaced:
        parts = plain.domain.attributes, plain.domain.class_vars, plain.domain.metas
        plain = plain.transform(Domain(*([v for v in part if v not in replaced] for part in parts)))
    domain, names = plain.domain, unique_names(plain.domain, [v.name for v in added])
    variables = [
        variable if variable.name == name else variable.copy(variable.compute_value, name=name)
        for variable, name in zip(added, names, strict=True)
    ]
    result = Table.from_numpy(
        Domain(domain.attributes, domain.class_vars, [*domain.metas, *variables]),
        plain.X,
        plain.Y,
        np.column_stack([plain.metas.astype(object), *(v.astype(object) for v in added.values())]),
        table.W.copy(),
        attributes=table.attributes.copy(),
        ids=table.ids,
    )
    result.name = table.name
    return with_text(result, [variable.name for variable in text_variables(table)])
