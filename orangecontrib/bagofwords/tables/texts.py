"""Reading the text of documents from an Orange table."""

import copy
from collections.abc import Sequence
from itertools import chain

import numpy as np
from Orange.data import DiscreteVariable, Domain, StringVariable, Table, Variable
from Orange.preprocess.transformation import Identity
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.core.detection import detect_language
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.languages import LANGUAGES
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.wording import shortened
from orangecontrib.bagofwords.tables.roles import has_words, textual_columns, wordy_columns
from orangecontrib.bagofwords.tables.variables import as_texts, column_at, computation_of, is_term

#: Characters of a text that stand for it in a list.
_LABEL = 80


def text_variables(table: Table) -> list[Variable]:
    """A corpus's text features. Of a plain table, the column with the most words."""
    if isinstance(table, Corpus):
        # The Corpus widget starts with the first column of strings, which is often an id.
        chosen = [v for v in table.text_features if v not in table.domain.class_vars]
        if chosen and (table.has_tokens() or has_words(table, chosen)):
            return chosen
        return wordy_columns(table)[:1] or chosen
    strings = [variable for variable in table.domain.metas if variable.is_string]
    marked = [v for v in strings if v.attributes.get("include") in (True, "True")]
    return wordy_columns(table)[:1] or marked or strings[:1]


def chosen_texts(table: Table, names: Sequence[str]) -> list[Variable]:
    """The text columns of these names; the usual ones if the table has none of them."""
    by_name = {variable.name: variable for _, variable in textual_columns(table)} if names else {}
    return [by_name[name] for name in names if name in by_name] or text_variables(table)


def with_text(table: Table, names: Sequence[str] = ()) -> Table:
    """The same rows as a corpus whose text is in the chosen columns, if there are any."""
    chosen, domain = chosen_texts(table, names), table.domain
    if not chosen or (isinstance(table, Corpus) and chosen == table.text_features):
        return table
    # A corpus marks its text on the variables, so it must not have the table's own.
    metas = [variable.copy() if variable.is_string else variable for variable in domain.metas]
    corpus = Corpus.from_numpy(
        Domain(domain.attributes, domain.class_vars, metas),
        table.X,
        table.Y,
        table.metas,
        table.W,
        attributes=copy.deepcopy(table.attributes),
        ids=table.ids,
        text_features=[metas[metas.index(v)] if v in metas else v for v in chosen],
    )
    corpus.name = table.name
    return corpus


def first_copies(texts: list[str], preferred: np.ndarray) -> np.ndarray:
    """The rows that are left if each text stays once: in a preferred row, if it is in one."""
    order = np.argsort(~preferred, kind="stable")[::-1].tolist()
    first = {texts[row].strip(): row for row in order}
    empty = [row for row, text in enumerate(texts) if not text.strip()]
    return np.union1d(list(first.values()), empty).astype(int)


def count_repeats(texts: list[str]) -> int:
    """How many texts are copies of an earlier one."""
    # Comprehensions let other threads take turns, which `set` and `map` would not.
    filled = [stripped for text in texts if (stripped := text.strip())]
    return len(filled) - len({text for text in filled})  # noqa: C416


def read_texts(table: Table, variables: Sequence[Variable]) -> list[str]:
    """The text of each row. A missing value is no text, where Orange3-Text would write "?"."""
    columns = [read_column(table, variable) for variable in variables]
    if len(columns) == 1:
        return columns[0]
    return ["\n\n".join(filter(None, parts)) for parts in zip(*columns, strict=True)]


def read_column(table: Table, wanted: Variable) -> list[str]:
    """The column of that name, whatever type it was loaded as, or else its computed values."""
    index, found = _find(table, wanted)
    # Formula can clean a text under its old name. A raw text of that name is then its input.
    is_raw = found is not None and is_computed(wanted) and not _is_renamed(found, wanted)
    if (found is None or is_raw) and (inputs := _inputs_of(wanted, table)) is not None:
        return as_texts(wanted, inputs.get_column(wanted))
    if found is None:
        raise BagError(
            f"The data has no column “{wanted.name}”, which the bag of words was made from."
        )
    return as_texts(found, column_at(table, index))


def is_computed(variable: Variable) -> bool:
    """Whether its values come from a formula or a change of type, and not just from a renaming."""
    value, is_changed = computation_of(variable)
    return is_changed or value is not None


def _find(table: Table, wanted: Variable) -> tuple[int, Variable | None]:
    # By position: a look-up by name would make the domain hash every term column.
    domain = table.domain
    metas = zip(range(-1, -len(domain.metas) - 1, -1), domain.metas, strict=True)
    for index, variable in chain(metas, enumerate(domain.variables)):
        if not is_term(variable) and (
            variable.name == wanted.name or _is_renamed(variable, wanted)
        ):
            return index, variable
    return 0, None


def _is_renamed(variable: Variable, wanted: Variable) -> bool:
    """Whether it is the wanted one, under any name."""
    while variable != wanted and type(variable.compute_value) is Identity:
        variable = variable.compute_value.variable
    return variable == wanted


def _inputs_of(wanted: Variable, table: Table) -> Table | None:
    """A table from which the variable can be computed; None if this one lacks what that takes."""
    if (value := wanted.compute_value) is None:
        return None
    # A transformation has one input, and a Formula has several with their names.
    inputs = [value.variable] if getattr(value, "variable", None) else []
    inputs += [variable for _, variable in getattr(value, "args", ())]
    if not (inputs and all(variable.is_string for variable in inputs)):
        return table if all(variable in table.domain for variable in inputs) else None
    try:
        columns = [read_column(table, variable) for variable in inputs]
    except BagError:
        return None
    metas = np.array(columns, object).T.copy()
    return Table.from_numpy(Domain([], metas=inputs), np.empty((len(table), 0)), metas=metas)


def categorical_variables(table: Table) -> list[Variable]:
    """The classes first."""
    domain = table.domain
    every = chain(domain.class_vars, domain.metas, domain.attributes)
    return [variable for variable in every if type(variable) is DiscreteVariable]


def has_titles(table: Table) -> bool:
    others = (*table.domain.metas, *table.domain.class_vars)
    return isinstance(table, Corpus) and any(v.attributes.get("title") for v in others)


def read_titles(table: Table) -> np.ndarray:
    """A corpus's own; else "Document 1" and so on."""
    if isinstance(table, Corpus):
        return table.titles
    return np.array([f"Document {number + 1}" for number in range(len(table))])


def read_labels(table: Table, text_columns: Sequence[str] = ()) -> np.ndarray:
    """What names each document in a list: its title, or else the start of its text."""
    if has_titles(table) or not (variables := chosen_texts(table, text_columns)):
        return read_titles(table).astype(object)
    labels = np.empty(len(table), object)
    for row, text in enumerate(read_texts(table, variables)):
        if not row % 50_000:
            stop_point()
        labels[row] = shortened(" ".join(text[: 2 * _LABEL].split()), _LABEL)
    if (is_empty := labels == "").any():
        labels[is_empty] = read_titles(table)[is_empty]
    return labels


def corpus_of(texts: Sequence[str], names: Sequence[str] = ("Text",)) -> Corpus:
    """With the texts in the first of these text features."""
    variables = [StringVariable(name) for name in names]
    metas = np.full((len(texts), len(variables)), "", object)
    metas[:, 0] = texts
    domain, no_features = Domain([], metas=variables), np.empty((len(texts), 0))
    return Corpus.from_numpy(domain, no_features, metas=metas, text_features=variables)


def language_of(table: Table) -> str | None:
    """A corpus's own if we know it; else that of the text, if that is sure."""
    stated = str(table.attributes.get("language")) if isinstance(table, Corpus) else ""
    stated = {"nb": "no", "nn": "no", "bs": "hr", "zh_char": "zh"}.get(stated, stated)
    return (
        stated if stated in LANGUAGES else detect_language(read_texts(table, text_variables(table)))
    )
