"""The user's labels laid over the documents. Quick enough to be made at each key press."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from orangecontrib.bagofwords.analysis.labelling.asking import Sample, random_sample, turns
from orangecontrib.bagofwords.runners.label_documents.labels import Labels
from orangecontrib.bagofwords.runners.label_documents.pool import BLANK, Pool


@dataclass(frozen=True, eq=False)
class Sheet:
    pool: Pool
    names: list[str]
    #: A row for each text, a column for each code: the labels, and the suggestions from upstream.
    codes: np.ndarray
    seeds: np.ndarray
    #: The labelled texts: those that came with the data, and then the others as they were labelled.
    labelled: np.ndarray
    is_labelled: np.ndarray
    is_answered: np.ndarray
    is_skipped: np.ndarray
    is_drawn: np.ndarray
    #: For each of the data's cells, and last for an empty one: its codes.
    cells: np.ndarray
    #: The labels whose documents are not in the data.
    n_absent: int
    #: Whether some label has more codes than one, or none.
    needs_several: bool
    #: Whether a document can have several codes: by that need, or by the user's wish.
    is_several: bool

    @classmethod
    def of(cls, pool: Pool, labels: Labels, uses_seeds: bool, wants_several: bool) -> Sheet:
        given, seeded = pool.given, pool.seeds if uses_seeds else {}
        in_cells = [labels.as_now(cell) for cell in given.cells]
        in_data = sorted(set(chain(*in_cells)), key=str.casefold)
        names = labels.with_codes([*labels.codes, *in_data]).as_now(seeded)
        names = list(dict.fromkeys([*labels.codes, *in_data, *names]))
        place = {name: number for number, name in enumerate(names)}
        cells = np.zeros((len(in_cells) + 1, len(names)), bool)
        for number, cell in enumerate(in_cells):
            cells[number, [place[name] for name in cell]] = True
        seeds = np.zeros((len(pool.rows), len(names)), bool)
        for seed, has_it in seeded.items():
            for name in labels.with_codes(names).as_now([seed]):
                seeds[:, place[name]] |= has_it

        # Of the copies of a text, the first with a label speaks for those without.
        rows = np.flatnonzero((given.numbers >= 0) & (pool.text_of != BLANK))[::-1]
        numbers, is_drawn = np.full(len(pool.rows), -1), np.zeros(len(pool.rows), bool)
        numbers[pool.text_of[rows]] = given.numbers[rows]
        is_drawn[pool.text_of[rows]] = given.is_drawn[rows]
        codes, is_given = cells[numbers], numbers >= 0
        is_answered, is_skipped = np.zeros((2, len(pool.rows)), bool)
        order, n_absent = [], 0
        for key, answer in labels.answers.items():
            own = pool.by_key.get(key)
            texts = pool.by_part.get((answer.column, key), ()) if own is None else [own]
            n_absent += answer.codes is not None and not texts
            for text in texts:
                is_drawn[text] |= answer.is_drawn and text == own
                if answer.codes is None:
                    is_skipped[text] = True
                elif text == own or not is_answered[text]:
                    codes[text] = False
                    codes[text, [place[name] for name in answer.codes]] = is_answered[text] = True
                    order.append(text)
        is_labelled, only_given = is_given | is_answered, is_given & ~is_answered
        labelled = [*pool.at_random[only_given[pool.at_random]], *dict.fromkeys(order)]
        needs_several = any(len(answer) != 1 for answer in chain(in_cells, labels.given))
        return cls(
            pool,
            names,
            codes,
            seeds,
            labelled=np.array(labelled, int),
            is_labelled=is_labelled,
            is_answered=is_answered,
            is_skipped=is_skipped & ~is_labelled,
            is_drawn=is_drawn,
            cells=cells,
            n_absent=n_absent,
            needs_several=needs_several,
            is_several=wants_several or needs_several,
        )

    @property
    def is_open(self) -> np.ndarray:
        return ~(self.is_labelled | self.is_skipped)

    @property
    def sample(self) -> Sample:
        """With the skipped ones: to leave out "no comment" would inflate every code's share."""
        return random_sample(self.pool.lots, self.pool.copies, self.is_open, self.is_drawn)

    @property
    def n_drawn(self) -> int:
        """How many labels are of texts that were drawn at random."""
        return int((self.is_drawn & self.is_labelled).sum())

    def names_of(self, has_them: np.ndarray) -> list[str]:
        return [self.names[number] for number in np.flatnonzero(has_them)]

    def turns(self, useful: np.ndarray) -> Iterator[tuple[int, bool]]:
        """The open texts as they would be asked, each with whether it is drawn at random."""
        n_asked = int(self.is_answered.sum())
        n_given = len(self.labelled) - n_asked
        return turns(self.pool.at_random, useful, self.is_open, self.is_drawn, n_given, n_asked)
