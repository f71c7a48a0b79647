"""Making the widget's outputs, and keeping what the next request can use again."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
from Orange.data import Table
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.analysis.term_figures import (
    DOCUMENTS,
    MEAN,
    TERM,
    TOTAL,
    TermFigures,
    column_means,
)
from orangecontrib.bagofwords.bridge.columns import TableBag, bags_of, check_unweighted
from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.bridge.layout import other_features
from orangecontrib.bagofwords.bridge.memory import CountMemory
from orangecontrib.bagofwords.bridge.refit import RefitBag
from orangecontrib.bagofwords.bridge.sources import CountSource, Source, TextSource
from orangecontrib.bagofwords.bridge.tracing import trace
from orangecontrib.bagofwords.core.bag import Vectors
from orangecontrib.bagofwords.core.counts import BatchCounter, Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.forms import Merged
from orangecontrib.bagofwords.core.phrase_finding import Phrases, find_phrases
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.recipe import Recipe, as_tokens
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.stop_words import STOP_LISTS
from orangecontrib.bagofwords.core.terms import Document, TermRules
from orangecontrib.bagofwords.core.vocabulary import Listed, WithWildcards
from orangecontrib.bagofwords.runners.bag_of_words.options import AUTOMATIC, MOST_COLUMNS
from orangecontrib.bagofwords.runners.bag_of_words.request import BagOfWordsRequest
from orangecontrib.bagofwords.runners.bag_of_words.review import (
    FORMS,
    forms_behind,
    phrase_figures,
    stop_word_figures,
)
from orangecontrib.bagofwords.tables.results import make_table
from orangecontrib.bagofwords.tables.texts import (
    count_repeats,
    first_copies,
    language_of,
    read_texts,
    text_variables,
    with_text,
)
from orangecontrib.bagofwords.tables.variables import classes_of
from orangecontrib.bagofwords.tables.word_lists import BY_CLASS, STEPS_DIGEST, WordList

#: Orange needs 8 bytes for each.
MOST_DENSE_CELLS = 50_000_000
DF_WEIGHT = "DF weight"


@dataclass(frozen=True)
class BagOfWordsResult:
    request: BagOfWordsRequest
    bag: TableBag
    vectors: Vectors
    #: A row for each column of the bag, then one for each excluded term, without weights.
    figures: TermFigures
    terms: Table
    #: None if it would be too large, which `refusal` then explains.
    corpus: BagCorpus | None
    refusal: str | None
    word_list: WordList | None
    #: With a Vocabulary or a Reference: the share of the running words that it does not hold.
    share_outside: float | None
    #: The input's documents that are copies of an earlier one.
    n_repeats: int
    #: The names of the other features that stay, and of those that have become metas.
    kept: list[str]
    set_aside: list[str]
    notes: list[str]
    #: None unless phrases were looked for, or stop words could apply.
    phrases: TermFigures | None
    stop_words: TermFigures | None

    def preprocessor(self) -> RefitBag | None:
        if self.corpus is None:
            return None
        return RefitBag(self.bag, self.request.layout, is_fixed=self.request.reference is not None)

    @property
    def can_exclude(self) -> bool:
        return self.request.reference is None and not self.bag.fitted.recipe.columns.n_features


class BagOfWordsRunner:
    """Serves the requests about one table, from one thread at a time."""

    def __init__(self, data: Table) -> None:
        #: The input; and its rows and text as the last request chose them.
        self.data = self._chosen = data
        self._choice: object = None
        self._cache = StageCache()

    def run(self, request: BagOfWordsRequest, progress: Progress = no_progress) -> BagOfWordsResult:
        word_list, counting = None, part_of(progress, 0, 0.6)
        excluded: tuple[str, ...] = ()
        reference = None if request.reference is None else _bag_of_reference(request.reference)
        n_repeats = self._choose(request, reference)
        data, notes, phrases, stop_words = self._chosen, [], None, None
        if reference and request.reference is not None:
            bag = reference
            notes = list(bag.source.notes_on(data)) if isinstance(bag.source, TextSource) else []
            if any(part.n_removed for part in trace(request.reference.domain.attributes, None)):
                notes.append(
                    "All the Reference's terms are used, also those removed from it since."
                )
            counts = self._count(bag.source, bag.fitted.recipe.terms, counting)
            vectors = bag.fitted.apply(counts)
        else:
            if request.vocabulary is not None:
                word_list = WordList.of(request.vocabulary)
            source = self._source(request)
            recipe = self._recipe(request, source, word_list)
            if isinstance(source, TextSource) and recipe.terms.phrases:
                found = self._phrases(source, recipe.terms, part_of(counting, 0, 0.6))
                recipe = replace(recipe, terms=found.used_by(recipe.terms))
                phrases = phrase_figures(found)
                counting = part_of(counting, 0.6, 1)
            counts = self._count(source, recipe.terms, counting)
            if isinstance(source, TextSource):
                stop_words = stop_word_figures(recipe.terms, counts)
            vectors = Vectors.fit(recipe, counts, classes_of(data))
            excluded = recipe.columns.exclude
            bag = TableBag(source, vectors.bag, CountMemory.of(data, source, counts))
        progress(0.65)
        figures = _figures(vectors, counts, excluded)
        progress(0.7)
        is_given = word_list is not None or request.reference is not None
        outside = bag.fitted.share_outside(counts) if is_given else None
        refusal = _refusal(vectors.matrix.shape, request.layout.dense)
        aside = request.layout.to_set_aside(data, bag.source)
        names = {i: data.domain.attributes[i].name for i in other_features(data, bag.source)}
        corpus = (
            None
            if refusal
            else self._corpus(request, bag, vectors, aside, part_of(progress, 0.7, 1))
        )
        progress(1)
        return BagOfWordsResult(
            request,
            bag,
            vectors,
            figures,
            terms=self._terms_table(bag, figures),
            corpus=corpus,
            refusal=refusal,
            word_list=word_list,
            share_outside=outside,
            n_repeats=n_repeats,
            kept=[name for index, name in names.items() if index not in aside],
            set_aside=[names[index] for index in aside],
            notes=notes,
            phrases=phrases,
            stop_words=stop_words,
        )

    def _terms_table(self, bag: TableBag, figures: TermFigures) -> Table:
        """Its column of terms tells a later Vocabulary input how they were made."""
        terms = make_table("Terms", figures.columns(len(bag.fitted.vocabulary)), words=TERM)
        if bag.fitted.recipe.columns.uses_classes:
            terms.domain[TERM].attributes[BY_CLASS] = True
        if digest := self._steps_digest(bag.source):
            terms.domain[TERM].attributes[STEPS_DIGEST] = digest
        return terms

    def _choose(self, request: BagOfWordsRequest, reference: TableBag | None) -> int:
        """Applies the choice of text and of one of each copy. Returns the number of copies."""
        source = reference.source if reference else None
        if reference is None:
            request.check_source()
        if isinstance(source, CountSource) or (source is None and request.uses_counts()):
            names, one_of_each = None, False
        else:
            names, one_of_each = request.setting("text_columns"), request.setting("one_of_each")
        if isinstance(source, TextSource):
            names = [variable.name for variable in source.columns_in(self.data)]
        if (choice := (names, one_of_each)) != self._choice:
            data = self.data if names is None else with_text(self.data, names)
            texts = [] if names is None else read_texts(data, text_variables(data))
            n_repeats = count_repeats(texts)
            if one_of_each and n_repeats:
                is_labelled = ~np.isnan(data.Y.reshape(len(data), -1)).any(axis=1)
                data = data[first_copies(texts, is_labelled)]
            self._chosen, self._n_repeats = data, n_repeats
            self._choice, self._cache = choice, StageCache()
        return self._n_repeats

    def _source(self, request: BagOfWordsRequest) -> Source:
        if not request.uses_counts():
            return self._cache.get("source", "text", lambda: TextSource.of(self._chosen))
        check_unweighted(self.data)
        return self._cache.get("source", "counts", lambda: CountSource.of(self.data))

    def _recipe(
        self, request: BagOfWordsRequest, source: Source, word_list: WordList | None
    ) -> Recipe:
        options = request.recipe_options()
        if word_list:
            options["vocabulary"] = word_list.entries
        if isinstance(source, TextSource):
            options.setdefault("ngram_range", source.preprocessing.ngram_range)
            options["tagged"] = source.preprocessing.tagged
            if options.get("language") == AUTOMATIC:
                options["language"] = self._cache.get(
                    "language", None, lambda: language_of(self._chosen)
                )
            if options.get("stop_language") == AUTOMATIC:
                language = options.get("language")
                options["stop_language"] = language if language in STOP_LISTS else None

        def prepare(entries: list[str]) -> list[Document]:
            if isinstance(source, CountSource):
                return [[entry.strip()] for entry in entries]
            steps = source.preprocessing
            tokens = self._tokens(source) if steps.makes_tokens else ()
            return steps.entries(entries, tokens)

        recipe = Recipe.from_options(options)
        digest = self._steps_digest(source)
        are_terms = bool(word_list and digest and word_list.steps_digest == digest)
        key = source, recipe.terms, recipe.forms, recipe.columns.vocabulary, are_terms
        resolved = self._cache.get(
            "word lists", key, lambda: recipe.resolved(prepare, as_tokens if are_terms else prepare)
        )
        columns = replace(recipe.columns, vocabulary=resolved.columns.vocabulary)
        return replace(resolved, columns=columns, weighting=recipe.weighting)

    def _steps_digest(self, source: Source) -> str | None:
        if isinstance(source, TextSource) and source.preprocessing.makes_tokens:
            return self._cache.get("digest", source, source.preprocessing.spelling_digest)
        return None

    def documents(self, source: TextSource, progress: Progress = no_progress) -> list[Document]:
        return self._cache.get(
            "documents", source, lambda: source.documents(self._chosen, progress)
        )

    def _tokens(self, source: TextSource) -> set[str]:
        return self._cache.get("tokens", source, lambda: set(chain(*self.documents(source))))

    def _phrases(self, source: TextSource, rules: TermRules, progress: Progress) -> Phrases:
        rules = replace(rules, rejected_phrases=(), ngram_range=(1, 1))
        documents = self.documents(source)
        return self._cache.get(
            "phrases", (source, rules), lambda: find_phrases(documents, rules, progress)
        )

    def _count(self, source: Source, rules: TermRules, progress: Progress) -> Counts:
        if isinstance(source, CountSource):
            return self._cache.get("counts", source, lambda: source.count(self.data, rules))
        documents = self.documents(source, part_of(progress, 0, 0.3))
        counting = self._cache.get(
            "counts", (source, rules), lambda: BatchCounter(documents, rules)
        )
        return counting.run(part_of(progress, 0.3, 1))

    def _corpus(
        self,
        request: BagOfWordsRequest,
        bag: TableBag,
        vectors: Vectors,
        aside: list[int],
        progress: Progress,
    ) -> BagCorpus:
        data = self._chosen
        like = request.reference
        corpus = request.layout.corpus(
            data,
            bag,
            vectors.matrix,
            progress,
            like=like,
            is_fixed=like is not None,
            set_aside=aside,
        )
        has_tokens = isinstance(data, Corpus) and data.has_tokens()
        corpus.mark_as_bagged(
            self._cache.get("types", None, data.count_unique_tokens) if has_tokens else None
        )
        return corpus


def _figures(vectors: Vectors, counts: Counts, excluded: tuple[str, ...]) -> TermFigures:
    terms = vectors.bag.vocabulary.names
    figures = {
        TOTAL: vectors.totals,
        DOCUMENTS: vectors.documents,
        DF_WEIGHT: vectors.bag.weights.term_weights,
        MEAN: column_means(vectors.matrix),
    }
    if excluded:
        forms, names = vectors.bag.recipe.forms, strings(excluded)
        left_out = Merged(forms, Listed(forms.keys(names)), names).project(counts)
        terms = pa.concat_arrays([terms, left_out.terms])
        more = {TOTAL: left_out.totals, DOCUMENTS: left_out.documents}
        unknown = np.full(len(excluded), np.nan)
        figures = {name: np.r_[values, more.get(name, unknown)] for name, values in figures.items()}
    vocabulary = vectors.bag.vocabulary
    if not isinstance(vocabulary, Merged | WithWildcards):
        return TermFigures.of(terms, figures)
    return TermFigures.of(terms, figures, {FORMS: forms_behind(vocabulary, counts, len(terms))})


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
