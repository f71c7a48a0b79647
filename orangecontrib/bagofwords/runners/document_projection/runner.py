"""What Document Projection shows: a place for each document, and the terms behind the axes."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, Table, Variable

from orangecontrib.bagofwords.analysis.projection import Components
from orangecontrib.bagofwords.analysis.umap_map import umap_places
from orangecontrib.bagofwords.bridge.projecting import ComponentValue, Placing
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.core.progress import Progress, part_of, stop_point
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.wording import percent, quoted
from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND, DocumentKeys, Selection
from orangecontrib.bagofwords.tables.results import make_table, unique_names
from orangecontrib.bagofwords.tables.variables import without_terms

PROJECTIONS = {"pca": "PCA", "lsa": "LSA", "umap": "UMAP"}
SWEEPS: dict[str, tuple[Any, ...]] = {
    "n_neighbours": (2, 5, 10, 15),
    "min_distance": (0.0, 0.1, 0.4, 0.8),
}


@dataclass(frozen=True)
class DocumentProjectionRequest:
    method: str
    n_components: int
    n_neighbours: int
    min_distance: float
    #: The UMAP parameter to vary, if any.
    sweep: str | None
    #: The selected documents, by the number of their group.
    selected: dict[int, Selection] = field(default_factory=dict)
    text_columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class DocumentProjectionResult:
    request: DocumentProjectionRequest
    matrix: TermMatrix
    titles: np.ndarray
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
    keys: DocumentKeys
    #: For each document; 0 if it is not selected.
    groups: np.ndarray

    @property
    def warnings(self) -> list[str]:
        return list(self.matrix.warnings())

    def top_terms(self, component: int, n: int) -> tuple[np.ndarray, np.ndarray]:
        """The n terms with the largest positive loadings and the n most negative, with those."""
        loadings = self.components.loadings[component] if self.components else np.empty(0)
        order = np.arange(len(loadings))
        if len(order) > 2 * n:  # sorting a million would hold up the window
            order = np.unique(np.argpartition(loadings, (n, -n))[np.r_[:n, -n:0]])
        order = order[np.argsort(-loadings[order], kind="stable")]
        order = np.r_[order[loadings[order] > 1e-9][:n], order[loadings[order] < -1e-9][-n:]]
        return self.matrix.terms[order], loadings[order]

    def meaning(self, axes: list[int]) -> str:
        """What a map with these components across and up tells, in sentences."""
        if self.components is None:
            return "The directions, and the distances between groups, mean nothing."
        share = self.components.explained[list(set(axes))].sum()
        sentences = [f"The map shows {percent(share, 1)} of how the documents differ."]
        for axis, (high, low) in zip(axes, (("Right", "Left"), ("Up", "Down")), strict=True):
            terms, loadings = self.top_terms(axis, 3)
            ends = {high: terms[loadings > 0], low: terms[loadings < 0][::-1]}
            sentences += [f"{end}: more {quoted(some)}." for end, some in ends.items() if len(some)]
        return " ".join(sentences)


class DocumentProjectionRunner:
    """Serves the requests about one corpus, from one thread at a time."""

    def __init__(self, corpus: Table) -> None:
        self.corpus, self._cache = corpus, StageCache()
        self._umaps: dict[tuple[int, float, tuple[str, ...]], np.ndarray] = {}

    def run(
        self, request: DocumentProjectionRequest, progress: Progress
    ) -> DocumentProjectionResult:
        start, rest = part_of(progress, 0, 0.2), part_of(progress, 0.2, 1)
        texts = request.text_columns
        matrix = self._cache.get(
            "matrix", texts, lambda: TermMatrix.of(self.corpus, start, texts, drop_urls=True)
        )
        components, loadings, sweep, values = None, None, {}, []
        if request.method == "umap":
            places, names = self._umap(matrix, request), ["UMAP-x", "UMAP-y"]
            # More neighbours than there are other documents would all give the same map.
            most = int((~matrix.is_empty).sum()) - 1
            tried = sorted({min(value, most) for value in SWEEPS.get(request.sweep or "", ())})
            for done, value in enumerate(tried, 1):
                rest(done / (len(tried) + 1))
                changed: dict[str, Any] = {str(request.sweep): value}
                sweep[value] = self._umap(matrix, replace(request, **changed))
        else:
            is_pca = request.method == "pca"
            components = Components.fit(matrix.weights, request.n_components, is_pca, rest)
            stop_point()
            places = components.transform(matrix.weights)
            names = [f"{'PC' if is_pca else 'LSA'}{i + 1}" for i in range(places.shape[1])]
            columns = dict(zip(names, components.loadings, strict=True))
            loadings = make_table("Loadings", {"Term": matrix.terms, **columns}, words="Term")
            shared = Placing(matrix.variables, components)
            values = [ComponentValue(shared, column) for column in range(len(names))]
        frame = self._cache.get("frame", None, lambda: without_terms(self.corpus))
        keys = self._cache.get("keys", None, lambda: DocumentKeys.of(self.corpus))
        pairs = zip_longest(unique_names(self.corpus.domain, names), values)
        variables = [ContinuousVariable(name, compute_value=value) for name, value in pairs]
        return DocumentProjectionResult(
            request,
            matrix,
            titles=matrix.titles,
            places=places,
            names=names,
            variables=variables,
            frame=frame,
            components=components,
            loadings=loadings,
            sweep=sweep,
            keys=keys,
            groups=_groups(request.selected, keys, places),
        )

    def _umap(self, matrix: TermMatrix, request: DocumentProjectionRequest) -> np.ndarray:
        parameters = request.n_neighbours, request.min_distance
        if (key := (*parameters, request.text_columns)) not in self._umaps:
            self._umaps[key] = umap_places(matrix.weights, *parameters)
        return self._umaps[key]


def _groups(selected: dict[int, Selection], keys: DocumentKeys, places: np.ndarray) -> np.ndarray:
    groups = np.zeros(len(places), np.uint8)
    for group, selection in selected.items():
        if isinstance(selection, list):  # Orange numbered them among the documents with a place
            placed = np.flatnonzero(np.isfinite(places[:, 0]))
            selection = placed[[number for number in selection if number < len(placed)]].tolist()
        rows = keys.rows(selection)
        groups[rows[rows != NOT_FOUND]] = group
    return groups
