"""Making the widget's outputs, and keeping what the next request can use again."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from Orange.data import Table
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.columns import TableBag, bags_of, check_unweighted
from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.bridge.listing import Listing
from orangecontrib.bagofwords.bridge.memory import CountMemory
from orangecontrib.bagofwords.bridge.refit import RefitBag
from orangecontrib.bagofwords.bridge.request import Request
from orangecontrib.bagofwords.bridge.sources import CountSource, Source, TextSource
from orangecontrib.bagofwords.bridge.stages import Stages
from orangecontrib.bagofwords.bridge.word_tables import WordList
from orangecontrib.bagofwords.core.bag import Vectors
from orangecontrib.bagofwords.core.counts import Counting, Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.recipe import Recipe, as_tokens
from orangecontrib.bagofwords.core.terms import Document, TermRules

#: Orange needs about 700 bytes for each column, and 8 for each cell of a dense table.
MOST_COLUMNS = 2_000_000
MOST_DENSE_CELLS = 50_000_000


@dataclass(frozen=True)
class Result:
    request: Request
    bag: TableBag
    vectors: Vectors
    listing: Listing
    terms: Table
    #: None if it would be too large, which `refusal` then explains.
    corpus: BagCorpus | None
    refusal: str | None
    word_list: WordList | None
    #: With a Vocabulary or a Reference: the share of the running words that it does not hold.
    share_outside: float | None

    def preprocessor(self) -> RefitBag | None:
        if self.corpus is None:
            return None
        return RefitBag(self.bag, self.request.layout, is_fixed=self.request.reference is not None)

    @property
    def can_exclude(self) -> bool:
        return self.request.reference is None and not self.bag.fitted.recipe.columns.n_features


class Builder:
    """Serves the requests about one table, from one thread at a time."""

    def __init__(self, data: Table) -> None:
        self.data = data
        self._keep = Stages()

    def build(self, request: Request, progress: Progress = no_progress) -> Result:
        word_list, counting = None, part_of(progress, 0, 0.6)
        excluded: tuple[str, ...] = ()
        if request.reference is not None:
            bag = _bag_of_reference(request.reference)
            counts = self._count(bag.source, bag.fitted.recipe.terms, counting)
            vectors = bag.fitted.apply(counts)
        else:
            if request.vocabulary is not None:
                word_list = WordList.of(request.vocabulary)
            source = self._source(request)
            recipe = self._recipe(request, source, word_list)
            counts = self._count(source, recipe.terms, counting)
            vectors, excluded = Vectors.fit(recipe, counts), recipe.columns.exclude
            bag = TableBag(source, vectors.bag, CountMemory.of(self.data, source, counts))
        progress(0.65)
        listing = Listing.of(vectors, counts, excluded)
        progress(0.7)
        is_given = word_list is not None or request.reference is not None
        outside = bag.fitted.share_outside(counts) if is_given else None
        refusal = _refusal(vectors.matrix.shape, request.layout.dense)
        corpus = None if refusal else self._corpus(request, bag, vectors, part_of(progress, 0.7, 1))
        progress(1)
        terms = listing.table(self._spelling(bag.source))
        return Result(request, bag, vectors, listing, terms, corpus, refusal, word_list, outside)

    def _source(self, request: Request) -> Source:
        request.check_source()
        if not request.uses_counts():
            return self._keep("source", "text", lambda: TextSource.of(self.data))
        check_unweighted(self.data)
        return self._keep("source", "counts", lambda: CountSource.of(self.data))

    def _recipe(self, request: Request, source: Source, word_list: WordList | None) -> Recipe:
        options = request.recipe_options()
        if word_list:
            options["vocabulary"] = word_list.entries
        if isinstance(source, TextSource):
            options.setdefault("ngram_range", source.preprocessing.ngram_range)
            options["tagged"] = source.preprocessing.tagged

        def prepare(entries: list[str]) -> list[Document]:
            if isinstance(source, CountSource):
                return [[entry.strip()] for entry in entries]
            steps = source.preprocessing
            tokens = self._tokens(source) if steps.makes_tokens else ()
            return steps.entries(entries, tokens)

        recipe = Recipe.from_options(options)
        spelling = self._spelling(source)
        are_terms = bool(word_list and spelling and word_list.spelling == spelling)
        key = source, recipe.terms, recipe.columns.vocabulary, are_terms
        resolved = self._keep(
            "word lists", key, lambda: recipe.resolved(prepare, as_tokens if are_terms else prepare)
        )
        columns = replace(recipe.columns, vocabulary=resolved.columns.vocabulary)
        return replace(resolved, columns=columns, weighting=recipe.weighting)

    def _spelling(self, source: Source) -> str | None:
        if isinstance(source, TextSource) and source.preprocessing.makes_tokens:
            return self._keep("spelling", source, source.preprocessing.spelling)
        return None

    def documents(self, source: TextSource, progress: Progress = no_progress) -> list[Document]:
        return self._keep("documents", source, lambda: source.documents(self.data, progress))

    def _tokens(self, source: TextSource) -> set[str]:
        return self._keep("tokens", source, lambda: set(chain(*self.documents(source))))

    def _count(self, source: Source, rules: TermRules, progress: Progress) -> Counts:
        if isinstance(source, CountSource):
            return self._keep("counts", source, lambda: source.count(self.data, rules))
        documents = self.documents(source, part_of(progress, 0, 0.3))
        counting = self._keep("counts", (source, rules), lambda: Counting(documents, rules))
        return counting.run(part_of(progress, 0.3, 1))

    def _corpus(
        self, request: Request, bag: TableBag, vectors: Vectors, progress: Progress
    ) -> BagCorpus:
        data = self.data
        corpus = request.layout.corpus(data, bag, vectors.matrix, progress, like=request.reference)
        has_tokens = isinstance(data, Corpus) and data.has_tokens()
        corpus.mark_as_bagged(
            self._keep("types", None, data.count_unique_tokens) if has_tokens else None
        )
        return corpus


def _bag_of_reference(reference: Table) -> TableBag:
    bags = bags_of(reference.domain.attributes)
    if len(bags) != 1:
        found = "the term columns of several" if bags else "no term columns from one"
        raise BagError(
            f"The Reference must be the output of one Bag of Words of this add-on; it has {found}."
        )
    return bags[0]


def _refusal(shape: tuple[int, int], dense: bool) -> str | None:
    advice = "Prune the vocabulary, for example with Least documents or Top terms."
    if shape[1] > MOST_COLUMNS:
        return f"{shape[1]:,} terms are more than the {MOST_COLUMNS:,} a corpus can have. {advice}"
    if dense and np.prod(shape, dtype=np.int64) > MOST_DENSE_CELLS:
        return (
            f"A dense table of {shape[0]:,} × {shape[1]:,} cells is more than the "
            f"{MOST_DENSE_CELLS:,} allowed. {advice}"
        )
    return None
