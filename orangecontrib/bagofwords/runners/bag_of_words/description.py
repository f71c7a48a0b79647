"""A result in words: for the widget's summary, its warnings and its report. All is plain text."""

from collections.abc import Iterator

import numpy as np

from orangecontrib.bagofwords.bridge.preprocessing import UNREPEATABLE
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.pruning import RULES
from orangecontrib.bagofwords.core.wording import counted, quoted
from orangecontrib.bagofwords.runners.bag_of_words.options import OPTIONS, Lock
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsResult


def sizes(result: BagOfWordsResult) -> str:
    n_documents, n_terms = result.vectors.matrix.shape
    noun = "hashed column" if result.bag.fitted.recipe.columns.n_features else "term"
    empty = counted(_n_empty(result), "empty document")
    text = f"{counted(n_documents, 'document')}, {counted(n_terms, noun)}, {empty}"
    if result.share_outside is not None:
        text += f"; {result.share_outside:.1%} of the words are outside the vocabulary"
    return text


def other_columns(result: BagOfWordsResult) -> Iterator[tuple[str, str]]:
    """What else the user should know of the rows and columns that are on the output."""
    if result.n_repeats:
        fate = (
            "left out"
            if result.request.setting("one_of_each")
            else "kept; the Words tab can leave them out"
        )
        yield "Repeated texts", f"{result.n_repeats:,}, {fate}"
    if result.kept:
        yield "Other features", quoted(result.kept)
    if result.set_aside:
        yield "Set aside as metas", quoted(result.set_aside)


def warnings(result: BagOfWordsResult) -> Iterator[str]:
    if cause := result.vectors.why_all_zero():
        yield cause
    source = result.bag.source
    if isinstance(source, TextSource) and not source.preprocessing.repeatable:
        yield UNREPEATABLE
    if any(variable.attributes.get("type") == "words" for variable in source.variables[:1]):
        yield "The Corpus input is a list of words. Was it meant for the Vocabulary input?"
    yield from result.notes
    yield from result.bag.fitted.recipe.notes
    if result.request.reference is None and result.bag.fitted.recipe.columns.uses_classes:
        yield (
            "The terms were chosen by their classes. To test one of Orange's own learners on "
            "them, connect the Preprocessor output to Test and Score. "
            "Text Classifier needs no link."
        )
    if result.request.reference is not None and result.request.vocabulary is not None:
        yield "The Vocabulary input is ignored, because the Reference decides the vocabulary."
    if result.word_list:
        yield from result.word_list.notes()


def report_items(result: BagOfWordsResult) -> Iterator[tuple[str, str]]:
    """Exactly what was applied, read from the fitted bag rather than from the controls."""
    recipe, source, request = result.bag.fitted.recipe, result.bag.source, result.request
    weighting, rules, removed = recipe.weighting, recipe.columns, result.vectors.removed
    yield "Source", source.describe()
    if request.reference is not None:
        yield "Reference", f"words, vocabulary and weights of “{request.reference.name}”"
    yield "Formula", weighting.formula() + (weighting.legend() and f" ({weighting.legend()})")
    stages = recipe.terms.words, recipe.terms, rules, weighting, request.layout
    applied = {name: value for stage in stages for name, value in vars(stage).items()}
    applied |= dict.fromkeys(RULES.keys() - rules.in_force())
    idle = {
        Lock.COUNTS: not isinstance(source, TextSource),
        Lock.TOKENS: isinstance(source, TextSource) and source.preprocessing.makes_tokens,
        Lock.VOCABULARY: rules.vocabulary is not None,
        Lock.HASHING: rules.n_features is not None,
        Lock.NO_TOP: rules.max_features is None,
    }
    for name, option in OPTIONS.items():
        is_hidden = option.needs and applied[option.needs[0]] != option.needs[1]
        if applied.get(name) is None or is_hidden or any(map(idle.get, option.locks)):
            continue
        if text := option.kind.describe(applied[name]):
            effect = f" (removed {counted(removed[name], 'term')})" if name in removed else ""
            yield option.reported_as or option.label, text + effect
    if rules.vocabulary is not None:
        origin = f" from the column “{result.word_list.column}”" if result.word_list else ""
        absent = int((result.vectors.totals == 0).sum())
        yield (
            "Vocabulary",
            f"{counted(len(rules.vocabulary), 'term')}{origin}, {absent:,} not found",
        )
    yield from other_columns(result)
    yield "Size", sizes(result)


def _n_empty(result: BagOfWordsResult) -> int:
    return int((np.diff(result.vectors.matrix.indptr) == 0).sum())
