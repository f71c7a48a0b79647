"""Which texts to ask about, and in what order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.analysis.clustering import cluster, unit_rows
from orangecontrib.bagofwords.analysis.labelling.model import Space, Taught, some_rows

#: One label in so many is of a text that is drawn at random.
RANDOM_EVERY = 4
#: Labels that came with the data call for random ones too, but only so many of them.
_MOST_GIVEN = 200
#: So many labels cover the corpus before the model chooses.
N_COVERING = 30
_N_CLUSTERS = 60
#: Of so many texts that the model chooses, one is for a rare code and one for an unknown one.
_ROUND = 8
_N_VARIED, _N_CANDIDATES = 40, 200


def lots_of(digests: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """When each text would come up in a draw of rows, each at the rate 1. A text's digest is its
    lot, so the order stays the same when rows are sorted, added or removed.
    """
    chances = (digests.astype(float) + 0.5) / 2.0**64
    return -np.log1p(-chances.clip(max=1 - 1e-16)) / copies


class Sample(NamedTuple):
    texts: np.ndarray
    #: For how many of the undrawn rows each one speaks. Their sum is the effective sample size.
    weights: np.ndarray

    def take(self, wanted: np.ndarray) -> Sample:
        return Sample(self.texts[wanted], self.weights[wanted])


def random_sample(
    lots: np.ndarray, copies: np.ndarray, is_open: np.ndarray, is_drawn: np.ndarray
) -> Sample:
    """The drawn texts before the first gap. Behind it, added rows would have no voice."""
    end = lots[is_open].min(initial=lots.max() + 1e-9)
    texts = np.flatnonzero(is_drawn & (lots < end))
    # A text with many copies, such as "none", is sure to be drawn, and then leaves no row behind.
    weights = copies[texts] / np.expm1((copies[texts] * end).clip(max=50))
    return Sample(texts, weights * weights.sum() / max(weights @ weights, 1e-300))


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    #: Each text's cluster, or a negative number.
    clusters: np.ndarray
    #: The texts from the most typical of their clusters down.
    typical: np.ndarray
    directions: np.ndarray

    @classmethod
    def of(cls, space: Space) -> Neighbourhoods:
        n_texts, directions = space.matrix.shape[0], unit_rows(space.places)
        k = min(_N_CLUSTERS, n_texts // 4)
        if k < 2 or not directions.any():
            return cls(np.zeros(n_texts, int), np.arange(n_texts), directions)
        some = some_rows(n_texts)
        _, centres = cluster(sp.csr_matrix(directions[some]), k, space.places[some])
        clusters = np.where(directions.any(axis=1), (directions @ centres.T).argmax(axis=1), -1)
        closeness = np.einsum("ij,ij->i", directions, centres[clusters])
        return cls(clusters, np.argsort(-closeness, kind="stable"), directions)

    def uncovered(self, is_open: np.ndarray, is_labelled: np.ndarray) -> np.ndarray:
        """A typical text of each cluster, first of those with the most texts for each label."""
        candidates = self.typical[(is_open & (self.clusters >= 0))[self.typical]]
        clusters, firsts = np.unique(self.clusters[candidates], return_index=True)
        sizes, n_labels = (
            np.bincount(self.clusters + 1, weights)[clusters + 1] for weights in (None, is_labelled)
        )
        return candidates[firsts[np.argsort(-sizes / (0.3 + n_labels), kind="stable")]]


def useful_order(
    neighbourhoods: Neighbourhoods,
    taught: Taught | None,
    n_labels: np.ndarray,
    is_open: np.ndarray,
    is_labelled: np.ndarray,
    seeds: np.ndarray,
) -> np.ndarray:
    """All open texts. `n_labels` is for each code, and `seeds` says which texts might have it."""
    n_labelled = int(is_labelled.sum())
    uncovered = neighbourhoods.uncovered(is_open, is_labelled)
    typical = neighbourhoods.typical[is_open[neighbourhoods.typical]]
    seeded = [typical[seeds[typical, code]][:1] for code in np.flatnonzero(n_labels < 2)]
    if taught is None or not len(typical):
        return _distinct(*seeded, uncovered, typical)
    doubts = _doubts(taught)
    doubtful = typical[np.argsort(-doubts[typical], kind="stable")]
    varied = iter(_varied(doubtful[:_N_CANDIDATES], doubts, neighbourhoods.directions))
    rarest = [code for code in np.argsort(n_labels, kind="stable") if n_labels[code]][:3]
    rare = iter([typical[taught.probabilities[typical, code].argmax()] for code in rarest])
    unknown = iter(uncovered)
    turns = []
    for turn in range(n_labelled, n_labelled + _N_VARIED):
        source = unknown if turn < N_COVERING else {1: rare, 5: unknown}.get(turn % _ROUND, varied)
        turns.append(next(chain(source, varied, doubtful)))
    return _distinct(*seeded, np.array(turns), doubtful)


def _doubts(taught: Taught) -> np.ndarray:
    """From 0 to 1, which is a tie between two answers."""
    probabilities = taught.probabilities
    if taught.is_several:
        return 1 - np.abs(2 * probabilities - 1).min(axis=1)
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    return second / first


def _varied(candidates: np.ndarray, doubts: np.ndarray, directions: np.ndarray) -> list[int]:
    """The doubtful ones, but not many that are alike: the user may outrun the training."""
    worth, chosen = doubts[candidates] + 1e-9, []
    for _ in range(min(_N_VARIED, len(candidates))):
        best = worth.argmax()
        chosen.append(int(candidates[best]))
        worth *= 1 - (directions[candidates] @ directions[chosen[-1]]).clip(0, 0.999) ** 2
        worth[best] = -1
    return chosen


def _distinct(*parts: np.ndarray) -> np.ndarray:
    joined = np.concatenate(parts).astype(int)
    return joined[np.sort(np.unique(joined, return_index=True)[1])]


def turns(
    at_random: np.ndarray,
    useful: np.ndarray,
    is_open: np.ndarray,
    is_drawn: np.ndarray,
    n_given: int,
    n_asked: int,
) -> Iterator[tuple[int, bool]]:
    """The open texts as they are asked, each with whether it is drawn at random."""
    is_open, n_labels = is_open.copy(), min(n_given, _MOST_GIVEN) + n_asked
    n_sampled, choices = 0, (text for text in useful if is_open[text])
    for lot in at_random:
        n_sampled += bool(is_drawn[lot])
        while is_open[lot]:
            n_labels += 1
            is_random = (n_sampled + 1) * RANDOM_EVERY <= n_labels
            text = lot if is_random else next(choices, lot)
            yield int(text), is_random
            is_open[text] = False
            n_sampled += is_random
