"""Finds the themes of a corpus, takes the user's changes, and makes the outputs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from Orange.data import DiscreteVariable, Table

from orangecontrib.bagofwords.analysis.themes.general_words import GENERAL_LISTS
from orangecontrib.bagofwords.analysis.themes.profiles import (
    MOST_THEMES,
    NO_THEME,
    Profile,
    Subjects,
    closest,
    counts_of,
    find_profiles,
)
from orangecontrib.bagofwords.analysis.themes.steps import Assignment, Step
from orangecontrib.bagofwords.analysis.themes.summaries import key_terms
from orangecontrib.bagofwords.bridge.themes import ThemeValue
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.detection import likeliest_language
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.languages import LANGUAGES
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.wording import counted, percent, quoted, shortened
from orangecontrib.bagofwords.runners.bag_of_words.options import AUTOMATIC
from orangecontrib.bagofwords.runners.shares import Shares, shares_of
from orangecontrib.bagofwords.runners.themes.overview import NAME, Overview, Theme
from orangecontrib.bagofwords.runners.themes.terms import ThemeTerms, phrases_of
from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND, DocumentKeys
from orangecontrib.bagofwords.tables.documents import documents_with
from orangecontrib.bagofwords.tables.results import make_table
from orangecontrib.bagofwords.tables.texts import language_of, read_texts, text_variables, with_text
from orangecontrib.bagofwords.tables.variables import is_term


@dataclass(frozen=True)
class ThemesRequest:
    n_themes: int | None = None
    language: str | None = AUTOMATIC
    without_general: bool = True
    ignored: str = ""
    text_columns: tuple[str, ...] = ()
    #: Empty until the user changes a theme. The last ones may lack what must be worked out.
    steps: tuple[Step, ...] = ()
    selected: tuple[int, ...] = ()
    shares_by: str = ""


@dataclass(frozen=True, eq=False)
class ThemesResult:
    request: ThemesRequest
    terms: ThemeTerms
    texts: list[str]
    #: Complete, from the one that finds the themes.
    steps: list[Step]
    #: The number that the next new theme will get.
    n_made: int
    overview: Overview
    selected: list[Theme]
    documents: Table
    themes: Table
    selected_documents: Table | None
    shares: Shares
    warnings: list[str]
    #: By which a move names its documents; None while no theme is selected.
    keys: DocumentKeys | None

    def describe(self) -> str:
        *themes, rest = self.overview.themes
        language = LANGUAGES.get(self.terms.language or "")
        n_blank = self.overview.n_blank
        return (
            f"{counted(len(themes), 'theme')} in {counted(len(self.texts), 'document')}, "
            f"from {self.terms.origin}{f', in {language.name}' if language else ''}. "
            f"No theme: {percent(len(rest.rows) / len(self.texts))}"
            + (f", including {counted(n_blank, 'blank')}." if n_blank else ".")
        )


class ThemesRunner:
    """Serves the requests about one table, from one thread at a time."""

    def __init__(self, table: Table) -> None:
        self.table, self._cache = table, StageCache()

    def run(self, request: ThemesRequest, progress: Progress = no_progress) -> ThemesResult:
        if not len(self.table):
            raise BagError("The corpus has no documents.")
        cache, saved = self._cache, request.steps[0] if request.steps else None
        key: tuple[object, ...] = (request.text_columns,)
        corpus, texts = cache.get("texts", key, lambda: self._read(request))
        language = saved["language"] if saved else request.language
        if language == AUTOMATIC:
            language = cache.get("language", key, lambda: _language(corpus, texts))
        terms = self._terms(
            corpus, (request.text_columns, language), saved, part_of(progress, 0, 0.5)
        )
        key = terms, request.without_general, request.ignored
        subjects = cache.get(
            "subjects", key, lambda: terms.subjects(request.without_general, request.ignored)
        )
        progress(0.55)
        first = saved or cache.get(
            "found",
            (subjects, request.n_themes),
            lambda: _found(terms, subjects, request.n_themes, part_of(progress, 0.55, 0.9)),
        )
        progress(0.9)
        wanted = [first, *request.steps[1:]]
        steps, assignment, notes = cache.get(
            "steps", (subjects, wanted), lambda: self._take(wanted, corpus, terms, subjects)
        )
        overview = cache.get(
            "overview", (subjects, steps), lambda: Overview.of(assignment, subjects, texts)
        )
        documents, themes = cache.get(
            "tables", overview, lambda: _tables(corpus, terms, steps, overview)
        )
        shares = cache.get(
            "shares",
            (overview, request.shares_by),
            lambda: _shares(corpus, overview, request.shares_by),
        )
        selected = [theme for theme in overview.themes if theme.number in request.selected]
        rows = np.sort(np.concatenate([np.empty(0, int), *(theme.rows for theme in selected)]))
        return ThemesResult(
            request,
            terms,
            texts,
            steps=steps,
            n_made=assignment.n_made,
            overview=overview,
            selected=selected,
            documents=documents,
            themes=themes,
            selected_documents=documents[rows] if len(rows) else None,
            shares=shares,
            warnings=[*notes, *_warnings(request, terms, overview), *shares.warnings],
            keys=self._keys(corpus) if selected else None,
        )

    @property
    def _has_bag(self) -> bool:
        return any(map(is_term, self.table.domain.attributes))

    def _read(self, request: ThemesRequest) -> tuple[Table, list[str]]:
        corpus = self.table if self._has_bag else with_text(self.table, request.text_columns)
        variables = text_variables(corpus)
        return corpus, read_texts(corpus, variables) if variables else [""] * len(corpus)

    def _terms(
        self, corpus: Table, key: tuple[object, str | None], saved: Step | None, progress: Progress
    ) -> ThemeTerms:
        language = key[1]
        if self._has_bag:
            return self._cache.get(
                "bag", key, lambda: ThemeTerms.of_bag(corpus, language, progress)
            )
        # Saved themes keep their phrases. The first change saves those at hand: no new count.
        if saved:
            phrases = saved["phrases"]
        else:
            phrases = self._cache.get("phrases", key, lambda: phrases_of(corpus, language))
        return self._cache.get(
            "terms", (key, phrases), lambda: ThemeTerms.of_text(corpus, language, phrases, progress)
        )

    def _keys(self, corpus: Table) -> DocumentKeys:
        return self._cache.get("keys", text_variables(corpus), lambda: DocumentKeys.of(corpus))

    def _take(
        self, wanted: list[Step], corpus: Table, terms: ThemeTerms, subjects: Subjects
    ) -> tuple[list[Step], Assignment, list[str]]:
        """The steps that could be taken, their outcome, and what the user should know."""

        def find_rows(documents: str) -> np.ndarray:
            rows = self._keys(corpus).rows(documents)
            return rows[rows != NOT_FOUND]

        assignment, steps = Assignment(terms.counts, find_rows=find_rows), []
        notes: list[str] = []
        for step in wanted:
            try:
                if step["do"] == "split" and "parts" not in step:
                    step = _split(step, assignment, terms.counts, subjects)
                elif step["do"] == "start" and "entries" not in step:
                    step = _started(step, assignment, terms, notes)
            except BagError as error:
                notes.append(str(error))
            else:
                assignment.take(step)
                steps.append(step)
        return steps, assignment, notes


def _language(corpus: Table, texts: list[str]) -> str | None:
    """The likeliest will do: without any stop words, the themes would be "the" and "and"."""
    if not any(texts):
        return None
    return language_of(corpus) or likeliest_language(sorted(texts))[0]


def _found(terms: ThemeTerms, subjects: Subjects, k: int | None, progress: Progress) -> Step:
    profiles = find_profiles(subjects, k, progress)
    parts = _parts(profiles, subjects, closest(terms.counts, profiles))
    return {"do": "find", "parts": parts, "language": terms.language, "phrases": terms.phrases}


def _parts(profiles: list[Profile], subjects: Subjects, labels: np.ndarray) -> list[Step]:
    """Those that have documents, with their names, the largest first."""
    sizes = np.bincount(labels[labels >= 0], minlength=len(profiles))
    named = key_terms(subjects, labels, len(profiles))
    return [
        {"name": named[number].proposed_name(), "profile": profiles[number]}
        for number in np.argsort(-sizes, kind="stable")
        if sizes[number]
    ]


def _split(step: Step, assignment: Assignment, counts: Counts, subjects: Subjects) -> Step:
    _check_room(assignment)
    rows, is_rest = np.flatnonzero(assignment.labels == step["theme"]), step["theme"] == NO_THEME
    inside = subjects.of_rows(rows)
    profiles = find_profiles(inside, 2)
    parts = _parts(profiles, inside, closest(counts, profiles, must_fit=is_rest)[rows])
    if len(parts) < (1 if is_rest else 2):
        raise BagError("These documents cannot be split: no words set a group of them apart.")
    return {**step, "parts": parts}


def _started(step: Step, assignment: Assignment, terms: ThemeTerms, notes: list[str]) -> Step:
    _check_room(assignment)
    entries = terms.entries(step["words"])
    if not any(entries.values()):
        raise BagError("A theme needs words of its own. Stop words and numbers are not counted.")
    if missing := [
        shortened(entry, 40)
        for entry, keys in entries.items()
        if not keys or len(keys) not in counts_of(terms.counts, keys).getnnz(axis=1)
    ]:
        notes.append(f"No document has {quoted(missing)}. Put commas between the words.")
    name = shortened(next(iter(entries)), 60)
    return {
        **step,
        "name": name[0].upper() + name[1:],
        "entries": list(filter(None, entries.values())),
    }


def _check_room(assignment: Assignment) -> None:
    if len(assignment.names) >= MOST_THEMES:
        raise BagError(f"There can be {MOST_THEMES} themes at most.")


def _tables(
    corpus: Table, terms: ThemeTerms, steps: list[Step], overview: Overview
) -> tuple[Table, Table]:
    value = ThemeValue(terms.reader, steps, [theme.number for theme in overview.themes])
    variable = DiscreteVariable(NAME, list(overview.columns[NAME]), compute_value=value)
    documents = documents_with(corpus, {variable: overview.places.astype(float)})
    return documents, make_table("Themes", overview.columns)


def _shares(corpus: Table, overview: Overview, by: str) -> Shares:
    shares = shares_of(corpus, list(overview.columns[NAME]), overview.members(), by)
    return replace(shares, has_rest=True)


def _warnings(request: ThemesRequest, terms: ThemeTerms, overview: Overview) -> Iterator[str]:
    *themes, rest = overview.themes
    if terms.note:
        yield terms.note
    if request.steps:
        if len(rest.rows) > 0.7 * len(overview.places):
            yield "Few documents fit the themes that you changed. Start Over finds new ones."
    elif not themes:
        yield "No themes were found: too few documents share words that set them apart."
    elif len(themes) < (request.n_themes or 0):
        yield f"The documents give only {counted(len(themes), 'theme')}."
    if themes and request.without_general and not request.steps:
        if terms.language is None:
            yield "Without a Language, words such as “the” and “good” can make themes."
        elif terms.language not in GENERAL_LISTS:
            yield (
                f"There is no list of words of praise for {LANGUAGES[terms.language].name}. "
                "If some make a theme, type them into “Also ignore”."
            )
