"""What Codebook shows and sends."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table

from orangecontrib.bagofwords.analysis.codebook.entries import Codebook, is_exclusion
from orangecontrib.bagofwords.analysis.codebook.index import WordIndex
from orangecontrib.bagofwords.analysis.codebook.matching import CategoryMatches, Matcher
from orangecontrib.bagofwords.analysis.codebook.suggestions import Suggester, Suggestions
from orangecontrib.bagofwords.bridge.codebook import TableCodebook
from orangecontrib.bagofwords.bridge.preprocessing import Preprocessing
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.detection import likeliest_language
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.sequences import offsets_of
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.wording import counted, percent, quoted
from orangecontrib.bagofwords.files.codebook_rows import check_size
from orangecontrib.bagofwords.runners.bag_of_words.options import AUTOMATIC
from orangecontrib.bagofwords.runners.codebook.contexts import beginnings, matches_in_context
from orangecontrib.bagofwords.runners.shares import Shares, shares_of
from orangecontrib.bagofwords.runners.term_explorer.contexts import Example
from orangecontrib.bagofwords.tables.documents import documents_with
from orangecontrib.bagofwords.tables.results import make_table
from orangecontrib.bagofwords.tables.texts import language_of, with_text

#: Documents × categories. The columns are dense, and this many take 400 MB.
MOST_CELLS = 50_000_000


@dataclass(frozen=True)
class CodebookRequest:
    codebook: Codebook
    #: The selected category; None for the documents that have none.
    category: str | None = None
    #: Those of its entries that are shown in context; none for the whole category.
    entries: tuple[str, ...] = ()
    measure: str = "count"
    word_forms: str = "kept"
    language: str | None = AUTOMATIC
    text_columns: tuple[str, ...] = ()
    shares_by: str = ""


@dataclass(frozen=True)
class Coding:
    """What a codebook finds in a corpus."""

    categories: dict[str, CategoryMatches]
    is_covered: np.ndarray
    is_blank: np.ndarray

    def n_documents(self, category: str | None) -> int:
        return int(np.count_nonzero(self.members(category)))

    def members(self, category: str | None) -> np.ndarray:
        if category is None:
            return ~self.is_covered
        if category not in self.categories:
            return np.zeros_like(self.is_covered)
        return self.categories[category].counts > 0

    def describe(self) -> str:
        n_left, n_blank, n_all = self.n_documents(None), self.is_blank.sum(), len(self.is_covered)
        blank = f" Of those, without any word: {n_blank:,}." if n_blank else ""
        share = percent(n_left / n_all)
        return f"Without a category: {n_left:,} of {counted(n_all, 'document')} ({share}).{blank}"

    def matches(self) -> Table:
        """A row for each word that an entry matches, and one for an entry that matches none."""
        names = [name for name, its in self.categories.items() for _ in its.entries]
        entries = [entry for its in self.categories.values() for entry in its.entries]
        found = [found for its in self.categories.values() for found in its.entries.values()]
        sizes = [len(its.words) or 1 for its in found]
        columns = {
            "Category": np.array(names, object).repeat(sizes),
            "Entry": np.array(entries, object).repeat(sizes),
            "Matched": np.array([word for its in found for word in its.words or [""]], object),
            "Count": np.array([count for its in found for count in its.counts or [0]], float),
        }
        return make_table("Matches", columns)

    def problems(self) -> Iterator[str]:
        found = [(n, *p) for n, its in self.categories.items() for p in its.problems.items()]
        for name, entry, problem in found[:3]:
            yield f"“{entry[:40]}” in {name} cannot match: it {problem}."
        if len(found) > 3:
            yield f"Nor can {len(found) - 3:,} more."


@dataclass(frozen=True)
class CodebookResult:
    request: CodebookRequest
    language: str | None
    coding: Coding
    examples: list[Example]
    #: The forms of the selected category's words that it does not count.
    other_forms: Suggestions
    #: Words that go with the selected category; and the commonest where there is no category.
    related: Suggestions
    uncovered: Suggestions
    documents: Table
    matches: Table | None
    selected: Table | None
    shares: Shares | None
    warnings: list[str]


@dataclass(frozen=True)
class _Text:
    source: TextSource
    texts: list[str]
    language: str | None
    #: The corpus without its term columns.
    documents: Table


class CodebookRunner:
    """Serves the requests about one corpus, from one thread at a time."""

    def __init__(self, corpus: Table) -> None:
        self.corpus, self._cache = corpus, StageCache()

    def run(self, request: CodebookRequest, progress: Progress = no_progress) -> CodebookResult:
        get, codebook = self._cache.get, self._checked(request.codebook)
        text = get("text", request.text_columns, lambda: self._text(request.text_columns))
        language = text.language if request.language == AUTOMATIC else request.language
        read = request.text_columns, language
        index = get(
            "index", read, lambda: WordIndex(text.texts, language, part_of(progress, 0, 0.6))
        )
        formed = read, request.word_forms
        matcher = get("matcher", formed, lambda: Matcher(index, request.word_forms))
        coded = formed, codebook
        coding = get(
            "coding", coded, lambda: _coding(matcher, codebook, part_of(progress, 0.6, 0.9))
        )
        columns = TableCodebook(
            text.source, codebook, language, request.word_forms, request.measure
        )
        documents = get("documents", columns, lambda: _documents(text, columns, matcher, coding))
        members = coding.members(request.category)
        selected = get(
            "selected",
            (columns, request.category),
            lambda: documents[np.flatnonzero(members)] if members.any() else None,
        )
        shares = get("shares", (coded, request.shares_by), lambda: self._shares(coding, request))
        suggester = get(
            "suggester",
            read,
            lambda: Suggester(index.words, language or likeliest_language(text.texts)[0]),
        )
        other_forms: Suggestions = []
        related: Suggestions = []
        if request.category is None:
            examples = beginnings(text.texts, np.flatnonzero(members & ~coding.is_blank))
        elif category := coding.categories.get(request.category):
            examples = matches_in_context(index, text.texts, _places(category, request.entries))
            other_forms, related = get(
                "related",
                (coded, request.category),
                lambda: _suggested(suggester, category, members),
            )
        else:
            examples = []
        uncovered = get("uncovered", coded, lambda: suggester.commonest(~coding.is_covered))
        warnings = [*coding.problems(), *_renamed(documents, codebook)]
        return CodebookResult(
            request,
            language=language,
            coding=coding,
            examples=examples,
            other_forms=other_forms,
            related=related,
            uncovered=uncovered,
            documents=documents,
            matches=get("matches", coded, coding.matches) if codebook else None,
            selected=selected,
            shares=shares,
            warnings=warnings + (shares.warnings if shares else []),
        )

    def _checked(self, codebook: Codebook) -> Codebook:
        """A codebook that has no entry yet gives no columns."""
        if not len(self.corpus):
            raise BagError("The data has no documents.")
        check_size(len(codebook), n_entries := sum(len(entries) for _, entries in codebook))
        if len(codebook) * len(self.corpus) > MOST_CELLS:
            raise BagError(
                f"{len(self.corpus):,} documents × {len(codebook):,} categories are more than the "
                f"{MOST_CELLS:,} values allowed. Use fewer of either."
            )
        return codebook if n_entries else ()

    def _text(self, names: tuple[str, ...]) -> _Text:
        chosen = with_text(self.corpus, names)
        # Entries match the text as it is written, whatever Preprocess Text has made of it.
        source = replace(TextSource.of(chosen), preprocessing=Preprocessing())
        return _Text(source, source.texts(chosen), language_of(chosen), documents_with(chosen, {}))

    def _shares(self, coding: Coding, request: CodebookRequest) -> Shares | None:
        if not coding.categories:
            return None
        rows = [np.flatnonzero(coding.members(name)) for name in coding.categories]
        borders = offsets_of(np.array(list(map(len, rows))))
        members = sp.csc_matrix(
            (np.ones(borders[-1], bool), np.concatenate(rows), borders),
            (len(self.corpus), len(rows)),
        )
        return shares_of(self.corpus, list(coding.categories), members, request.shares_by)


def _coding(matcher: Matcher, codebook: Codebook, progress: Progress) -> Coding:
    categories = dict(zip(dict(codebook), matcher.match(codebook, progress), strict=True))
    is_covered = np.zeros(len(matcher.index), bool)
    for category in categories.values():
        is_covered |= category.counts > 0
    return Coding(categories, is_covered, matcher.index.n_words == 0)


def _documents(text: _Text, columns: TableCodebook, matcher: Matcher, coding: Coding) -> Table:
    """The categories are features, so that a model can be trained on them."""
    base, domain = text.documents, text.documents.domain
    values = matcher.columns(list(coding.categories.values()), columns.measure)
    table = Table.from_numpy(
        Domain([*domain.attributes, *columns.variables(domain)], domain.class_vars, domain.metas),
        np.hstack([base.X, values]),
        base.Y,
        base.metas,
        base.W,
        attributes=base.attributes,
        ids=base.ids,
    )
    table.name = base.name
    return with_text(table, [variable.name for variable in text.source.variables])


def _renamed(documents: Table, codebook: Codebook) -> Iterator[str]:
    variables = documents.domain.attributes[-len(codebook) :]
    pairs = zip(variables, codebook, strict=False)
    if changed := [variable.name for variable, (name, _) in pairs if variable.name != name]:
        yield f"The data has a category's name already, so the new column is {quoted(changed)}."


def _places(category: CategoryMatches, entries: tuple[str, ...]) -> list[tuple[np.ndarray, int]]:
    if found := [category.entries[entry] for entry in entries if entry in category.entries]:
        return [(its.starts, its.length) for its in found]
    return [(starts, length) for length, starts in category.counted.items()]


def _suggested(
    suggester: Suggester, category: CategoryMatches, members: np.ndarray
) -> tuple[Suggestions, Suggestions]:
    """The other forms of its words, and the words that go with it."""
    matched: set[str] = set()
    excluded: set[str] = set()
    for entry, found in category.entries.items():
        (excluded if is_exclusion(entry) else matched).update(found.words)
    forms = suggester.other_forms(members, {word for word in matched if " " not in word})
    known = {*" ".join(matched).split(), *(word for word, _ in forms)}
    return [form for form in forms if form[0] not in excluded], suggester.going_with(members, known)
