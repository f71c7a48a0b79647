"""Rows of strings, held as numbers: the form in which text moves through the engine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from orangecontrib.bagofwords.core.interpreter import SharedSetting

STRING = pa.large_string()
#: Arrow's own allocator holds on to some 25 MB for each thread, which NumPy cannot use.
SYSTEM_MEMORY = SharedSetting(pa.default_memory_pool, pa.set_memory_pool, pa.system_memory_pool())


def strings(values: Iterable[str]) -> pa.Array:
    return pa.array(values, STRING)


def to_numpy(array: pa.Array) -> np.ndarray:
    if pa.types.is_boolean(array.type) and not array.null_count:
        # Arrow would unpack the bits with its own allocator, whatever SYSTEM_MEMORY says.
        return array.cast(pa.uint8()).to_numpy().astype(bool)
    return array.to_numpy(zero_copy_only=False)


def is_in(items: pa.Array, wanted: Iterable[str]) -> np.ndarray:
    return to_numpy(pc.is_in(items, strings(wanted)))


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


@dataclass(frozen=True)
class Sequences:
    """Row r is `items[ids[offsets[r]:offsets[r + 1]]]`.

    A rule about words runs once for each distinct item instead of once for each occurrence,
    and no occurrence is ever a Python string. Items are in order of first appearance.
    """

    items: pa.Array
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def encode(cls, values: pa.Array, offsets: np.ndarray) -> Sequences:
        encoded = values.dictionary_encode()
        return cls(encoded.dictionary, encoded.indices.to_numpy(), offsets)

    @classmethod
    def cut(cls, utf8: bytes, cuts: np.ndarray, offsets: np.ndarray) -> Sequences:
        """From the pieces between these byte positions. The bytes are not copied."""
        buffers = pa.py_buffer(cuts.astype(np.int64, copy=False)), pa.py_buffer(utf8)
        return cls.encode(pa.LargeStringArray.from_buffers(len(cuts) - 1, *buffers), offsets)

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[str]]) -> Sequences:
        offsets = offsets_of(np.fromiter(map(len, rows), np.int64, len(rows)))
        # Python joins strings twice as fast as Arrow reads them one by one.
        joined = "\0".join(["", *map("\0".join, filter(len, rows)), ""]).encode()
        cuts = np.flatnonzero(np.frombuffer(joined, np.uint8) == 0)
        if len(cuts) - 1 != offsets[-1]:  # some string holds the separator
            return cls.encode(strings(list(chain.from_iterable(rows))), offsets)
        pieces = cls.cut(joined, cuts, offsets)
        return cls(pc.ascii_ltrim(pieces.items, "\0"), pieces.ids, offsets)

    @classmethod
    def split(cls, texts: pa.Array) -> Sequences:
        """Each text cut at ASCII white space."""
        lists = pc.ascii_split_whitespace(texts)
        pieces = cls.encode(lists.values, lists.offsets.to_numpy())
        return pieces.keep(to_numpy(pc.binary_length(pieces.items)) > 0)

    @classmethod
    def one_each(cls, values: pa.Array, but: np.ndarray, instead: Sequences) -> Sequences:
        """A row for each value; but where the mask is set, the next row of `instead`."""
        lengths = np.ones(len(values), np.int64)
        lengths[but] = instead.lengths
        places = np.arange(len(values)).repeat(lengths)
        places[but[places]] = len(values) + instead.ids
        both = pa.concat_arrays([values, instead.items])
        return cls.encode(both.take(places), offsets_of(lengths))

    @classmethod
    def characters(cls, texts: pa.Array) -> Sequences:
        codes = np.frombuffer("".join(texts.to_pylist()).encode("utf-32-le"), np.uint32)
        coded = cls.encode(pa.array(codes), offsets_of(to_numpy(pc.utf8_length(texts))))
        return cls(strings(map(chr, coded.items.to_pylist())), coded.ids, coded.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def drop(self, positions: np.ndarray) -> Sequences:
        """Without the occurrences at these increasing positions."""
        offsets = self.offsets - np.searchsorted(positions, self.offsets)
        return Sequences(self.items, np.delete(self.ids, positions), offsets)

    def keep(self, wanted: np.ndarray) -> Sequences:
        """With only the items that the mask selects."""
        if wanted.all():
            return self
        rest = self.drop(np.flatnonzero((~wanted).take(self.ids)))
        new_ids = np.cumsum(wanted, dtype=np.int32) - 1
        return Sequences(self.items.filter(wanted), new_ids.take(rest.ids), rest.offsets)

    def expand(self, parts: Sequences) -> Sequences:
        """With each occurrence of item i replaced by row i of `parts`."""
        if (parts.lengths == 1).all():
            return Sequences(parts.items, parts.ids.take(self.ids), self.offsets)
        # Selecting rows of a CSR matrix copies them as stored: in order, repeats included.
        expanded = parts._occurrences(np.bool_)[self.ids]
        return Sequences(parts.items, expanded.indices, expanded.indptr[self.offsets])

    def ngrams(
        self, shortest: int, longest: int, separator: str, usable: np.ndarray | None = None
    ) -> Iterator[Sequences]:
        """The runs of n neighbouring items, for each n in turn.

        With the mask `usable`, runs of two or more hold only the items that it selects.
        """
        if shortest == 1:
            yield self
        if longest == 1:
            return
        joinable = np.ones(len(self.ids) + 1, bool)  # can this position continue a run?
        starts = np.arange(len(self.ids))
        if usable is not None:
            joinable[:-1] = usable.take(self.ids)
            starts = starts[joinable[:-1]]
        joinable[self.offsets] = False
        items, ids = self.items, self.ids[starts]
        for n in range(2, longest + 1):
            fits = joinable[n - 1 :].take(starts)
            starts = starts[fits]
            keys = ids[fits] * np.int64(len(self.items)) + self.ids[n - 1 :].take(starts)
            runs = Sequences.encode(pa.array(keys), np.searchsorted(starts, self.offsets))
            heads, tails = np.divmod(runs.items.to_numpy(), len(self.items))
            items = pc.binary_join_element_wise(
                items.take(heads), self.items.take(tails), pa.scalar(separator, STRING)
            )
            ids = runs.ids
            if n >= shortest:
                yield Sequences(items, ids, runs.offsets)

    def count(self) -> sp.csc_matrix:
        """How often each row holds each item."""
        # Transposing brings repeats side by side, several times faster than sorting each row.
        counts = self._occurrences(np.int32).tocsc()
        counts.sum_duplicates()
        return counts

    def starts(self, most: int) -> Sequences:
        """With no more than so many occurrences in a row."""
        offsets = offsets_of(sizes := np.minimum(self.lengths, most))
        positions = np.arange(offsets[-1]) + (self.offsets - offsets)[:-1].repeat(sizes)
        return Sequences(self.items, self.ids[positions], offsets)

    def to_lists(self, names: np.ndarray | None = None) -> list[list[str]]:
        """The rows as lists of their items, or of the names given for them."""
        flat = (to_numpy(self.items) if names is None else names)[self.ids].tolist()
        return [flat[start:end] for start, end in pairwise(self.offsets.tolist())]

    def _occurrences(self, dtype: type) -> sp.csr_matrix:
        ones: np.ndarray = np.ones(len(self.ids), dtype)
        return sp.csr_matrix((ones, self.ids, self.offsets), shape=(len(self), len(self.items)))
