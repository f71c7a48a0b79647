"""The right words for Topic Modelling.

It numbers the distinct tokens, and takes the n-th term column with a positive sum for the n-th
token. So one token without a column, such as a comma, silently shifts all the words after it.

A BagCorpus gives it the terms for tokens. But the Corpus widget and Merge Data make tables of
Orange's own classes, where nothing of ours is left but the variables, and all that Topic Modelling
asks of those is whether their attributes have the key "bow-feature". So that key is the hook.
"""

from collections.abc import Sequence
from itertools import chain
from weakref import WeakValueDictionary

import numpy as np
import scipy.sparse as sp
from Orange.data import Variable
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.callers import TOPIC_MODELS, callers_variable
from orangecontrib.bagofwords.bridge.preprocessing import TermsAsTokens
from orangecontrib.bagofwords.bridge.term_lists import topic_columns, topic_terms

_prepared: WeakValueDictionary[int, Corpus] = WeakValueDictionary()


class _WatchedKey(str):
    """A dictionary key that notices when Topic Modelling looks it up.

    It is a key, and not a kind of dictionary, since Orange copies attributes into plain ones.
    """

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        corpus = callers_variable(TOPIC_MODELS, "corpus")
        if isinstance(corpus, Corpus) and id(corpus) not in _prepared:
            _prepared[id(corpus)] = corpus
            _prepare(corpus)
        return str.__eq__(self, other)

    def __reduce__(self) -> str:
        return "TERM_KEY"  # so it is still watched in a saved corpus, of whichever class


TERM_KEY = _WatchedKey("bow-feature")
#: Of every term column, since any one may be all that Rank or Select Columns leaves.
TERM_ATTRIBUTES: dict[str, bool] = {TERM_KEY: True, "skip-normalization": True}


def watch_stored_columns(features: Sequence[Variable]) -> None:
    """Format 1 has a plain key. The attributes stay equal to what they were."""
    for variable in features:
        if type(next(iter(old := variable.attributes), None)) is str and "bow-feature" in old:
            variable.attributes = {TERM_KEY: True} | old


def store_terms(corpus: Corpus, terms: list[list[str]]) -> None:
    """Put the terms in place of the tokens, as Orange3-Text's Bag of Words does."""
    corpus._tokens = np.fromiter(terms, object, len(corpus))
    corpus.ngram_range, corpus.pos_tags = (1, 1), None
    corpus.used_preprocessor = TermsAsTokens()


def _prepare(corpus: Corpus) -> None:
    """In place, since the widget works on a copy of its input."""
    if not sp.issparse(corpus.X):  # it would fail with "too many indices for array"
        with corpus.unlocked_reference():
            corpus.X = sp.csr_matrix(corpus.X)
    if type(corpus).ngrams_iterator is Corpus.ngrams_iterator:
        features = corpus.domain.attributes
        names = {features[index].name for index in np.flatnonzero(topic_columns(corpus))}
        if names != set(chain.from_iterable(corpus.ngrams_iterator())):
            store_terms(corpus, topic_terms(corpus))
