"""A result in words: for the widget's summary, its warnings and its report. All is plain text."""

from collections.abc import Iterator, Sequence

import numpy as np
from orangecontrib.text.language import ISO2LANG

from orangecontrib.bagofwords.bridge.builder import Result
from orangecontrib.bagofwords.bridge.preprocessing import UNREPEATABLE
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.pruning import ORDERS, RULES, describe_threshold
from orangecontrib.bagofwords.core.schemes import DOCUMENT_FREQUENCY, NORM, TERM_FREQUENCY
from orangecontrib.bagofwords.core.stop_words import LANGUAGES
from orangecontrib.bagofwords.core.terms import ANALYZERS, TermRules

Items = Iterator[tuple[str, str]]

#: The on-or-off rules about words, as the controls and the report name them.
SWITCHES = {
    "lowercase": "Lower case",
    "split_hyphens": "Split at hyphens",
    "strip_accents": "Strip accents",
    "drop_urls": "Drop URLs and e-mail addresses",
    "drop_numbers": "Drop numbers",
}
_MORE_LANGUAGES = {
    "eo": "Esperanto",
    "ha": "Hausa",
    "ku": "Kurdish",
    "ms": "Malay",
    "so": "Somali",
    "st": "Sotho",
    "sw": "Swahili",
    "yo": "Yoruba",
    "zu": "Zulu",
}


def language_name(code: str) -> str:
    return (_MORE_LANGUAGES | ISO2LANG).get(code, code)


def stop_languages() -> dict[str | None, str]:
    return {None: "(None)"} | {c: language_name(c) for c in sorted(LANGUAGES, key=language_name)}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sizes(result: Result) -> str:
    n_documents, n_terms = result.vectors.matrix.shape
    noun = "hashed column" if result.bag.fitted.recipe.columns.n_features else "term"
    empty = counted(_n_empty(result), "empty document")
    text = f"{counted(n_documents, 'document')}, {counted(n_terms, noun)}, {empty}"
    if result.share_outside is not None:
        text += f"; {result.share_outside:.1%} of the words are outside the vocabulary"
    return text


def warnings(result: Result) -> Iterator[str]:
    if cause := result.vectors.why_all_zero():
        yield cause
    source = result.bag.source
    if isinstance(source, TextSource) and not source.preprocessing.repeatable:
        yield UNREPEATABLE
    if any(variable.attributes.get("type") == "words" for variable in source.variables[:1]):
        yield "The Corpus input is a list of words. Was it meant for the Vocabulary input?"
    yield from result.bag.fitted.recipe.notes
    if result.request.reference is not None and result.request.vocabulary is not None:
        yield "The Vocabulary input is ignored, because the Reference decides the vocabulary."
    if result.word_list:
        yield from result.word_list.notes()


def report_items(result: Result) -> Items:
    """Exactly what was applied, read from the fitted bag rather than from the controls."""
    recipe, layout = result.bag.fitted.recipe, result.request.layout
    weighting = recipe.weighting
    yield "Term Frequency", TERM_FREQUENCY[weighting.tf].label
    yield "Document Frequency", DOCUMENT_FREQUENCY[weighting.df].label
    yield "Regularization", NORM[weighting.norm].label
    yield "Formula", weighting.formula() + (weighting.legend() and f" ({weighting.legend()})")
    if result.request.reference is not None:
        yield "Reference", f"words, vocabulary and weights of “{result.request.reference.name}”"
    source = result.bag.source
    yield "Source", source.describe()
    if isinstance(source, TextSource):
        yield from _term_items(recipe.terms, source.preprocessing.makes_tokens)
    yield from _column_items(result)
    storage = "dense" if layout.dense else "sparse"
    yield "Term columns", f"{storage}, {'hidden' if layout.hidden else 'not hidden'}"
    yield "Size", sizes(result)


def _term_items(rules: TermRules, from_tokens: bool) -> Items:
    switches = {} if from_tokens else vars(rules.words)
    for name, is_on in (switches | {"drop_numbers": rules.drop_numbers}).items():
        yield SWITCHES[name], "yes" if is_on else "no"
    yield "Shortest word", counted(rules.min_length, "character")
    language = f"the {language_name(rules.stop_language)} list" if rules.stop_language else ""
    yield "Stop words", "; ".join(filter(None, [language, _some(rules.stop_words)])) or "none"
    yield "N-grams", "{}, {} to {}".format(ANALYZERS[rules.analyzer], *rules.ngram_range)


def _column_items(result: Result) -> Items:
    rules, removed = result.bag.fitted.recipe.columns, result.vectors.removed
    limits = {
        "exclude": _some(rules.exclude),
        "min_df": describe_threshold(rules.min_df),
        "max_df": describe_threshold(rules.max_df),
        "min_count": f"{rules.min_count:,}",
        "max_features": f"{rules.max_features or 0:,}",
    }
    for rule in ["exclude"] * bool(rules.exclude) + rules.thresholds():
        effect = f" (removed {counted(removed[rule], 'term')})" if rule in removed else ""
        yield RULES[rule], limits[rule] + effect
    if rules.n_features:
        yield "Hashing", counted(rules.n_features, "column")
    elif rules.vocabulary is None:
        yield "Order of columns", ORDERS[rules.order]
    else:
        origin = f" from the column “{result.word_list.column}”" if result.word_list else ""
        absent = int((result.vectors.totals == 0).sum())
        yield (
            "Vocabulary",
            f"{counted(len(rules.vocabulary), 'term')}{origin}, {absent:,} not found",
        )


def _n_empty(result: Result) -> int:
    return int((np.diff(result.vectors.matrix.indptr) == 0).sum())


def _some(words: Sequence[str], most: int = 50) -> str:
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest
