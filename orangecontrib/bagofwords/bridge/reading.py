"""How a text becomes the values of some term columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, Variable
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.locating import Located, locate
from orangecontrib.bagofwords.bridge.columns import TermValue
from orangecontrib.bagofwords.bridge.finding import origin_of, plan_of
from orangecontrib.bagofwords.bridge.memory import CountMemory, recall_or_count
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.bridge.texts import corpus_of
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN, Listed, Vocabulary, gathered


@dataclass(frozen=True)
class Reading:
    """From a text to features, which are all or some of a bag's columns."""

    source: TextSource
    rules: TermRules
    vocabulary: Vocabulary
    #: For each column of the vocabulary, and last for NO_COLUMN: its feature, or NO_COLUMN.
    features: np.ndarray
    memory: CountMemory | None = None

    def features_of(self, terms: list[str]) -> np.ndarray:
        return self.features[self.vocabulary.columns(strings(terms))]

    def counts(self, table: Table, n_features: int) -> sp.csc_matrix:
        counts = recall_or_count(table, self.source, self.rules, self.memory)
        return gathered(counts, self.features[self.vocabulary.columns(counts.terms)], n_features)

    def locate(self, text: str) -> Located:
        return locate(text, self.rules, self.source.preprocessing.apply)

    def corpus_of(self, texts: list[str]) -> Corpus:
        """Documents that a bag or a model can read."""
        return corpus_of(texts, [variable.name for variable in self.source.variables])


def reading_of(variables: Sequence[Variable], like: Table | None) -> Reading | None:
    """None if they come from no text. For Orange3-Text's, `like` tells the text features."""
    memory = None
    origins = {i: o for i, v in enumerate(variables) if (o := origin_of(v, through_any_step=True))}
    stop_point()
    first = next(iter(origins.values()), None)
    if isinstance(first, TermValue):
        bag = first.compute_shared
        if not isinstance(bag.source, TextSource):
            return None
        source, rules, vocabulary = bag.source, bag.fitted.recipe.terms, bag.fitted.vocabulary
        memory = bag.memory
        columns = {o.column: i for i, o in origins.items() if o.compute_shared == bag}
    elif like is not None and (plan := plan_of(list(origins.values()), like)):
        assert isinstance(plan.source, TextSource)
        source, rules = plan.source, plan.recipe.terms
        vocabulary = Listed(strings(origin.name for origin in origins.values()))
        columns = dict(enumerate(origins))
    else:
        return None
    stop_point()
    features = np.full(len(vocabulary) + 1, NO_COLUMN)
    features[list(columns)] = list(columns.values())
    return Reading(source, rules, vocabulary, features, memory)
