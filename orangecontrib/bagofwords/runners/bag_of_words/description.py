"""A result in words: for the widget's summary, its warnings and its report. All is plain text."""

from collections.abc import Iterator

import numpy as np

from orangecontrib.bagofwords.bridge.preprocessing import UNREPEATABLE
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.pruning import RULES
from orangecontrib.bagofwords.core.wording import counted, percent, quoted
from orangecontrib.bagofwords.runners.bag_of_words.options import LANGUAGE_NAMES, OPTIONS, Lock
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsResult

#: The report names these even at their defaults, since they change the terms or their weights.
_ALWAYS_REPORTED = ("tf", "df", "norm", "lowercase", "html")


def sizes(result: BagOfWordsResult) -> str:
    n_documents, n_terms = result.vectors.matrix.shape
    noun = "hashed column" if result.bag.fitted.recipe.columns.n_features else "term"
    text = f"{counted(n_documents, 'document')}, {counted(n_terms, noun)}"
    if n_empty := int((np.diff(result.vectors.matrix.indptr) == 0).sum()):
        text += f", {counted(n_empty, 'empty document')}"
    if result.share_outside is not None:
        text += f"; {percent(result.share_outside, 1)} of the words are outside the vocabulary"
    return text


def finding(result: BagOfWordsResult) -> str:
    """The report's first words."""
    return (
        f"{sizes(result)}. Each document has become a row of numbers, with one for each term: "
        "a word, or whatever else is counted."
    )


def source_line(result: BagOfWordsResult) -> str:
    source, code = result.bag.source, result.bag.fitted.recipe.terms.words.language
    if not isinstance(source, TextSource):
        return source.describe()
    return source.describe() + (f", in {LANGUAGE_NAMES[code]}" if code else "")


def origin_lines(result: BagOfWordsResult) -> list[str]:
    return [source_line(result), *(f"{name}: {text}" for name, text in other_columns(result))]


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
    request, rules = result.request, result.bag.fitted.recipe.terms
    if request.setting("stop_language") and not (
        rules.stop_language or "stop_language" in request.locks()
    ):
        code = rules.words.language
        yield (
            f"There is no list of stop words for {LANGUAGE_NAMES[code]}. "
            "Choose some under Stop Words."
            if code
            else "No stop words are left out until you choose the Language."
        )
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
    """What was applied, read from the fitted bag rather than from the controls."""
    recipe, source, request = result.bag.fitted.recipe, result.bag.source, result.request
    weighting, rules, removed = recipe.weighting, recipe.columns, result.vectors.removed
    yield "Source", source_line(result)
    if request.reference is not None:
        yield "Reference", f"words, vocabulary and weights of “{request.reference.name}”"
    yield "Formula", weighting.formula() + (weighting.legend() and f" ({weighting.legend()})")
    stages = recipe.terms.words, recipe.terms, recipe.forms, rules, weighting, request.layout
    applied = {name: value for stage in stages for name, value in vars(stage).items()}
    applied |= dict.fromkeys(RULES.keys() - rules.in_force())
    idle = {
        Lock.COUNTS: not isinstance(source, TextSource),
        Lock.TOKENS: isinstance(source, TextSource) and source.preprocessing.makes_tokens,
        Lock.VOCABULARY: rules.vocabulary is not None,
        Lock.HASHING: rules.n_features is not None,
        Lock.CHARACTERS: recipe.terms.analyzer != "word",
        Lock.NO_TOP: rules.max_features is None,
    }
    for name, option in OPTIONS.items():
        is_hidden = option.needs and applied[option.needs[0]] != option.needs[1]
        if applied.get(name) is None or is_hidden or any(map(idle.get, option.locks)):
            continue
        if applied[name] == option.default and name not in _ALWAYS_REPORTED:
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
