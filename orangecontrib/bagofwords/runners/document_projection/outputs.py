"""Documents with their places on a map as columns, and with what is selected there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import DiscreteVariable, Domain, Table, Variable

from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.core.progress import Progress, stop_point
from orangecontrib.bagofwords.tables.results import unique_names


@dataclass(frozen=True)
class MapOutputs:
    """The outputs for one selection."""

    everything: Table
    selected: Table | None

    @classmethod
    def of(
        cls,
        corpus: Table,
        variables: Sequence[Variable],
        places: np.ndarray,
        groups: np.ndarray,
        progress: Progress,
    ) -> MapOutputs:
        """`groups` is 0 for a document that is not selected. Labels are as in Scatter Plot."""
        labels = [f"G{number + 1}" for number in range(groups.max())]
        if labels[1:]:
            flags = "Selected", [*labels, "Unselected"], (groups - 1) % (len(labels) + 1)
        else:
            flags = "Selected", ["No", "Yes"], groups
        everything, selected = _extended(corpus, variables, places, *flags), None
        progress(0.5)
        if len(rows := np.flatnonzero(groups)):
            selected = _extended(
                corpus[rows], variables, places[rows], "Group", labels, groups[rows] - 1
            )
        return cls(everything, selected)


def _extended(
    corpus: Table,
    variables: Sequence[Variable],
    places: np.ndarray,
    name: str,
    labels: list[str],
    numbers: np.ndarray,
) -> Table:
    """The categorical column is the class if there is none.

    Orange's `create_groups_table` would do this by converting each term column to the new domain.
    """
    domain = corpus.domain
    column = DiscreteVariable(*unique_names(domain, [name]), labels)
    class_vars, metas = domain.class_vars or [column], [*domain.metas, *variables]
    blocks = [corpus.metas, places]
    if domain.class_vars:
        metas.append(column)
        blocks.append(numbers[:, None].astype(float))
    stop_point()
    result = BagCorpus.copy_of(
        corpus, Domain(domain.attributes, class_vars, metas), corpus.X.copy()
    )
    values = np.empty((len(corpus), len(metas)), object)
    for start in range(0, len(corpus), 50_000):  # other threads wait while floats are made
        stop_point()
        rows = slice(start, start + 50_000)
        values[rows] = np.hstack([block[rows] for block in blocks], dtype=object)
    with result.unlocked_reference():
        result.metas = values
        if not domain.class_vars:
            result.Y = numbers.astype(float)
    return result
