"""Small corpora, and the bridge's output for them."""

import numpy as np
from Orange.data import DiscreteVariable, Domain, StringVariable, Table
from orangecontrib.text import Corpus
from orangecontrib.text.preprocess import PreprocessorList
from orangecontrib.text.tag import POSTagger

from orangecontrib.bagofwords.runners.bag_of_words.request import BagOfWordsRequest
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsRunner
from tests.support import named_rows

PETS = [
    "The cat purrs and the cat sleeps.",
    "A cat chases the mouse.",
    "The dog barks at the postman.",
    "Dogs bark, and the dog runs.",
]


def make_corpus(texts=PETS, labels=None, cls=Corpus, text_name="Text"):
    labels = np.arange(len(texts)) * 2 // max(len(texts), 1) if labels is None else labels
    domain = Domain([], DiscreteVariable("Kind", ("feline", "canine")), [StringVariable(text_name)])
    metas = np.array(texts, object).reshape(-1, 1)
    return cls.from_numpy(domain, np.empty((len(texts), 0)), np.array(labels, float), metas)


def make_table(texts=PETS, **kwargs):
    return make_corpus(texts, cls=Table, **kwargs)


def word_table(*words, name="Words"):
    return Table.from_list(Domain([], metas=[StringVariable(name)]), [[word] for word in words])


def preprocess(corpus, *steps):
    return PreprocessorList(list(steps))(corpus)


def build(data, reference=None, vocabulary=None, **options):
    return BagOfWordsRunner(data).run(BagOfWordsRequest(data, options, reference, vocabulary))


def bag(data, **options):
    return build(data, **options).corpus


def names(table):
    return [variable.name for variable in table.domain.attributes]


def rows(table):
    return named_rows(table.X, names(table))


def plain(table, cls=Corpus):
    """The same data in one of Orange's own classes."""
    return cls.from_numpy(table.domain, table.X.copy(), table.Y, table.metas, table.W)


class SuffixTagger(POSTagger):
    """Needs no NLTK data: a word that ends in s is a verb, any other a noun."""

    name = "Suffix tagger"

    def __init__(self):
        self.tagger = self.tag_sentences

    @staticmethod
    def tag_sentences(sentences):
        return [[(w, "VB" if w.endswith("s") else "NN") for w in words] for words in sentences]
