"""The lists in which the user reviews what was done to the words."""

from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orangecontrib.bagofwords.analysis.term_figures import DOCUMENTS, TOTAL, TermFigures
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.phrase_finding import Phrases
from orangecontrib.bagofwords.core.phrases import as_written
from orangecontrib.bagofwords.core.sequences import STRING, Sequences, offsets_of, strings, to_numpy
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN, Vocabulary

SCORE, FORMS, REASON = "Score", "Forms", "Why it is here"
_LISTED, _OWN, _WIDESPREAD = "On the list", "Your own", "Widespread"
_SUGGESTIONS, _SHOWN_FORMS = 30, 12


def phrase_figures(found: Phrases) -> TermFigures:
    names = strings(map(as_written, found.phrases))
    return TermFigures.of(names, {TOTAL: found.counts, SCORE: found.scores})


def forms_behind(vocabulary: Vocabulary, counts: Counts, n_rows: int) -> pa.Array:
    """For each column, its commonest forms, if its name is not the only one. Then empty rows."""
    columns = vocabulary.columns(counts.terms)
    order = np.lexsort((-counts.totals, columns))
    order = order[columns[order] != NO_COLUMN]
    sizes = np.bincount(columns[order], minlength=n_rows)
    forms = Sequences(counts.terms, order, offsets_of(sizes)).starts(_SHOWN_FORMS)
    lists = pa.LargeListArray.from_arrays(forms.offsets, counts.terms.take(forms.ids))
    joined = pc.binary_join(lists, pa.scalar(", ", STRING))
    names = pa.concat_arrays([vocabulary.names, strings([""] * (n_rows - len(vocabulary)))])
    return pc.if_else(pc.equal(joined, names), "", joined)


def stop_word_figures(rules: TermRules, counts: Counts) -> TermFigures:
    """The stop words in force, those that the user keeps, and the most widespread other words."""
    is_single = ~to_numpy(pc.match_substring(counts.terms, " ")) & (counts.documents > 1)
    spread = np.where(is_single & (rules.analyzer == "word"), counts.documents, 0)
    top = np.argsort(-spread, kind="stable")[: min(_SUGGESTIONS, np.count_nonzero(spread))]
    widespread = rules.untagged(counts.terms.take(top)).to_pylist()
    own = set(map(str.lower, rules.stop_words))
    reasons = {
        **{word: _OWN if word.lower() in own else _LISTED for word in rules.stop_list},
        **{word: _WIDESPREAD for word in widespread if word not in rules.stop_list},
    }
    documents = dict(zip(widespread, counts.documents[top].tolist(), strict=True))
    figures = {DOCUMENTS: np.array([documents.get(word, np.nan) for word in reasons], float)}
    return TermFigures.of(strings(reasons), figures, {REASON: strings(reasons.values())})


def stop_word_settings(
    shown: TermFigures, dropped: Collection[str], own: Sequence[str], kept: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The user's own stop words and kept words, once just these of the shown words are dropped."""
    reasons = dict(zip(shown.terms.to_pylist(), shown.remarks[REASON].to_pylist(), strict=True))
    counted_words = reasons.keys() - set(dropped)
    own = [word for word in own if word not in counted_words and word.lower() not in counted_words]
    added = [word for word in dropped if reasons.get(word) == _WIDESPREAD and word not in own]
    listed = {word for word in counted_words if reasons[word] == _LISTED}
    return [*own, *added], sorted(listed | (set(kept) - set(dropped)))
