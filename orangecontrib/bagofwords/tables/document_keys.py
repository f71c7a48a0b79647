"""Keys by which a saved selection finds its documents again, wherever they stand in a table."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import blake2b
from itertools import islice

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, Variable

from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.tables.texts import read_texts, text_variables
from orangecontrib.bagofwords.tables.variables import as_texts, column_at, is_term

#: Documents' keys in one string, which holds none of their text. Older workflows have row numbers.
Selection = str | list[int]

#: Workflows store these bytes, so neither the fields nor the digests may change.
_KEY = np.dtype(
    [
        ("text", "<u8"),
        ("details", "<u4"),  # the values in its other columns, such as an id or a class
        ("columns", "<u2"),  # the names of those columns
        ("twin", "<u4"),  # its number among the documents with the same text and details
        ("copy", "<u4"),  # its number among those with the same text; 0 if it is the only one
    ]
)
#: Enough to tell copies apart, without reading all of an embedding.
_MOST_FEATURES = 20
_BATCH = 20_000
NOT_FOUND = -1


class DocumentKeys:
    """A document is known by its text. Copies are told apart by their other columns, or in turn."""

    def __init__(self, texts: np.ndarray, details: np.ndarray, columns: int) -> None:
        keys = self._keys = np.zeros(len(texts), _KEY)
        keys["text"], keys["details"], keys["columns"] = texts, details >> 32, columns % 2**16
        keys["twin"] = numbers_among_equals(_mixed(texts, keys["details"]))
        stop_point()
        copies = numbers_among_equals(texts)
        keys["copy"] = np.where(np.isin(texts, texts[copies > 0]), copies + 1, 0)

    @classmethod
    def of(cls, table: Table) -> DocumentKeys:
        domain, read = table.domain, text_variables(table)
        features = ((i, v) for i, v in enumerate(domain.attributes) if not is_term(v))
        columns = [
            *islice(features, _MOST_FEATURES),
            *enumerate(domain.class_vars, len(domain.attributes)),
            *((-1 - i, variable) for i, variable in enumerate(domain.metas)),
        ]
        others = sorted((v.name, i, v) for i, v in columns if v not in read)
        details = np.zeros(len(table), np.uint64)
        for _, index, variable in others:
            stop_point()
            details = _mixed(details, _column_digests(variable, column_at(table, index)))
        texts = text_digests(read_texts(table, read)) if read else _term_digests(table)
        return cls(texts, details, int(text_digests([repr([name for name, _, _ in others])])[0]))

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> DocumentKeys:
        return cls(text_digests(texts), np.zeros(len(texts), np.uint64), 0)

    def selection(self, rows: Sequence[int] | np.ndarray) -> str:
        """Quick enough for the GUI thread, even with a million rows."""
        return self._keys[np.asarray(rows, int)].tobytes().hex()

    def rows(self, selection: Selection) -> np.ndarray:
        """For each of its documents: the row, or NOT_FOUND."""
        keys = self._keys
        if not isinstance(selection, str):
            rows = np.array(selection, int)
            return np.where(rows < len(keys), rows, NOT_FOUND)
        wanted = np.frombuffer(bytes.fromhex(selection), _KEY)
        rows = positions(*(_mixed(k["text"], k["details"], k["twin"]) for k in (wanted, keys)))
        if len(keys) and (rows == NOT_FOUND).any():
            stop_point()
            by_text = positions(
                *(_mixed(k["text"], np.maximum(k["copy"], 1)) for k in (wanted, keys))
            )
            # Among copies with the same columns as before, other details mean another document.
            is_alone = (wanted["copy"] == 0) & (keys["copy"][by_text] == 0)
            is_same = is_alone | (wanted["columns"] != keys["columns"][0])
            rows = np.where((rows == NOT_FOUND) & is_same, by_text, rows)
        return rows


def positions(wanted: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Where each wanted number first is among the values, or NOT_FOUND."""
    if not len(values) or not len(wanted):
        return np.full(len(wanted), NOT_FOUND)
    candidates = np.flatnonzero(np.isin(values, wanted))  # a click need not sort them all
    if not len(candidates):
        return np.full(len(wanted), NOT_FOUND)
    order = candidates[np.argsort(values[candidates], kind="stable")]
    found = order[np.searchsorted(values[order], wanted).clip(max=len(order) - 1)]
    return np.where(values[found] == wanted, found, NOT_FOUND)


def numbers_among_equals(values: np.ndarray) -> np.ndarray:
    """For each value: how many equal ones come before it."""
    order = np.argsort(values, kind="stable")
    numbers, ordered = np.empty(len(values), int), values[order]
    numbers[order] = np.arange(len(values)) - np.searchsorted(ordered, ordered)
    return numbers


def text_digests(texts: Sequence[str]) -> np.ndarray:
    batches = []
    for start in range(0, len(texts), _BATCH):
        stop_point()
        encoded = (text.encode("utf-8", "surrogatepass") for text in texts[start : start + _BATCH])
        batches.append(b"".join([blake2b(text, digest_size=8).digest() for text in encoded]))
    return np.frombuffer(b"".join(batches), "<u8")


def _mixed(*columns: np.ndarray) -> np.ndarray:
    """One number for each row, by multiplications that wrap around."""
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mixed = (mixed ^ column.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return mixed


def _column_digests(variable: Variable, values: np.ndarray) -> np.ndarray:
    if variable.is_string:
        return text_digests(as_texts(variable, values))
    values = values.astype(float)
    if variable.is_discrete:  # by label: a new value in the file renumbers the others
        return text_digests([*variable.values, ""])[np.nan_to_num(values, nan=-1).astype(int)]
    return np.where(np.isnan(values), np.inf, values).view(np.uint64)


def _term_digests(table: Table) -> np.ndarray:
    """Of which terms each document has. Their weights change as other documents are added."""
    features = table.domain.attributes
    terms = text_digests([v.name for v in features]) * np.array(
        [*map(is_term, features)], np.uint64
    )
    return sp.csr_matrix(table.X != 0).astype(np.uint64) @ terms
