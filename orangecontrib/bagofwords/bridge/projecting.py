"""What Document Projection shows, and output columns that place new documents too."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, Table, Variable
from Orange.data.util import SharedComputeValue

from orangecontrib.bagofwords.analysis.projection import Components
from orangecontrib.bagofwords.analysis.umap_map import umap_places
from orangecontrib.bagofwords.bridge.conversion import rows_of
from orangecontrib.bagofwords.bridge.stages import Stages
from orangecontrib.bagofwords.bridge.tables import make_table, unique_names
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.bridge.texts import is_term
from orangecontrib.bagofwords.core.progress import Progress, part_of, stop_point

METHODS = {"pca": "PCA", "lsa": "LSA", "umap": "UMAP"}
SWEEPS: dict[str, tuple[Any, ...]] = {
    "n_neighbours": (2, 5, 10, 15),
    "min_distance": (0.0, 0.1, 0.4, 0.8),
}


@dataclass(frozen=True)
class Question:
    method: str
    n_components: int
    n_neighbours: int
    min_distance: float
    #: The UMAP parameter to vary, if any.
    sweep: str | None


@dataclass(frozen=True)
class Projection:
    question: Question
    matrix: TermMatrix
    #: A row for each document, a column for each name.
    places: np.ndarray
    names: list[str]
    #: The columns that the outputs get for the places.
    variables: list[Variable]
    #: The corpus without its terms. Orange's plots compare, list and store every feature.
    frame: Table
    components: Components | None
    loadings: Table | None
    #: The places for each value of the swept parameter.
    sweep: dict[float, np.ndarray]

    def top_terms(self, component: int, n: int) -> tuple[np.ndarray, np.ndarray]:
        """The n terms with the largest positive loadings and the n most negative, with those."""
        loadings = self.components.loadings[component] if self.components else np.empty(0)
        order = np.arange(len(loadings))
        if len(order) > 2 * n:  # sorting a million would hold up the window
            order = np.unique(np.argpartition(loadings, (n, -n))[np.r_[:n, -n:0]])
        order = order[np.argsort(-loadings[order], kind="stable")]
        order = np.r_[order[loadings[order] > 1e-9][:n], order[loadings[order] < -1e-9][-n:]]
        return self.matrix.terms[order], loadings[order]


class Projector:
    """Serves the questions about one corpus, from one thread at a time."""

    def __init__(self, corpus: Table) -> None:
        self.corpus, self._keep = corpus, Stages()
        self._umaps: dict[tuple[int, float], np.ndarray] = {}

    def project(self, question: Question, progress: Progress) -> Projection:
        start, rest = part_of(progress, 0, 0.2), part_of(progress, 0.2, 1)
        matrix = self._keep("matrix", None, lambda: TermMatrix.of(self.corpus, start))
        components, loadings, sweep, values = None, None, {}, []
        if question.method == "umap":
            places, names = self._umap(matrix, question), ["UMAP-x", "UMAP-y"]
            # More neighbours than there are other documents would all give the same map.
            most = int((~matrix.is_empty).sum()) - 1
            tried = sorted({min(value, most) for value in SWEEPS.get(question.sweep or "", ())})
            for done, value in enumerate(tried, 1):
                rest(done / (len(tried) + 1))
                changed: dict[str, Any] = {str(question.sweep): value}
                sweep[value] = self._umap(matrix, replace(question, **changed))
        else:
            is_pca = question.method == "pca"
            components = Components.fit(matrix.weights, question.n_components, is_pca, rest)
            stop_point()
            places = components.transform(matrix.weights)
            names = [f"{'PC' if is_pca else 'LSA'}{i + 1}" for i in range(places.shape[1])]
            columns = dict(zip(names, components.loadings, strict=True))
            loadings = make_table("Loadings", {"Term": matrix.terms, **columns}, words="Term")
            shared = Placing(matrix.variables, components)
            values = [ComponentValue(shared, column) for column in range(len(names))]
        frame = self._keep("frame", None, lambda: _without_terms(self.corpus))
        pairs = zip_longest(unique_names(self.corpus.domain, names), values)
        variables = [ContinuousVariable(name, compute_value=value) for name, value in pairs]
        return Projection(
            question, matrix, places, names, variables, frame, components, loadings, sweep
        )

    def _umap(self, matrix: TermMatrix, question: Question) -> np.ndarray:
        if (key := (question.n_neighbours, question.min_distance)) not in self._umaps:
            self._umaps[key] = umap_places(matrix.weights, *key)
        return self._umaps[key]


class Placing:
    """Places any documents that these term columns can be computed for."""

    def __init__(self, variables: Sequence[Variable], components: Components) -> None:
        self.variables, self.components = tuple(variables), components
        numbers = components.loadings.tobytes() + components.centre.tobytes()
        self.key = int.from_bytes(hashlib.sha256(numbers).digest()[:16])

    def __call__(self, table: Table) -> np.ndarray:
        return self.components.transform(rows_of(self.variables, table))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Placing) and (self.key, self.variables) == (
            other.key,
            other.variables,
        )

    def __hash__(self) -> int:
        return hash(self.key)


class ComponentValue(SharedComputeValue):
    def __init__(self, placing: Placing, column: int) -> None:
        super().__init__(placing)
        self.column = column

    def compute(self, data: Table, shared_data: np.ndarray) -> np.ndarray:
        return shared_data[:, self.column]

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) and self.column == getattr(other, "column", None)

    def __hash__(self) -> int:
        return hash((self.compute_shared, self.column))


def _without_terms(corpus: Table) -> Table:
    domain = corpus.domain
    others = [i for i, variable in enumerate(domain.attributes) if not is_term(variable)]
    values = corpus.X[:, others]
    return Table.from_numpy(
        Domain([domain.attributes[i] for i in others], domain.class_vars, domain.metas),
        values.toarray() if sp.issparse(values) else values,
        corpus.Y.copy(),
        corpus.metas.copy(),
        ids=corpus.ids,
    )
