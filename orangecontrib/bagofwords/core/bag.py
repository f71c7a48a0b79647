"""A fitted bag: a recipe with its vocabulary and weights."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.pruning import RULES
from orangecontrib.bagofwords.core.recipe import Recipe
from orangecontrib.bagofwords.core.sequences import STRING, is_in, to_numpy
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN, Vocabulary
from orangecontrib.bagofwords.core.weights import Weights

#: Of what a saved model or a pickled corpus holds. Raise it, and migrate in `__setstate__`,
#: when the stored fields or the terms that a text gives change.
FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class FittedBag:
    """Gives a document the same vector whichever documents come with it."""

    recipe: Recipe
    vocabulary: Vocabulary
    weights: Weights

    def apply(self, counts: Counts) -> Vectors:
        """Weigh counts that were made with the term rules of this bag's recipe."""
        counts = self.vocabulary.project(counts)
        stop_point()
        matrix = self.weights.apply(counts.matrix.tocsr())
        return Vectors(self, matrix, counts.totals, counts.documents, {})

    def share_outside(self, counts: Counts) -> float:
        """The share of the running words that have no column, alone or in a listed phrase."""
        rules, totals = self.recipe.terms, counts.totals
        shortest, longest = rules.ngram_range
        if rules.analyzer == "word" and longest > shortest:  # count each place in the text once
            totals = totals * (to_numpy(pc.count_substring(counts.terms, " ")) < shortest)
        outside = self.vocabulary.columns(counts.terms) == NO_COLUMN
        outside &= ~is_in(counts.terms, rules.phrase_words or ())
        return float(totals[outside].sum() / max(totals.sum(), 1))

    def digest(self) -> bytes:
        """Equal for two bags if they give the same values, whichever release fitted them."""
        weights, names = self.weights, self.vocabulary.names
        rules, weighting = self.recipe.terms, weights.weighting
        # The stop list in force stands for the other two; the vocabulary decides the phrases.
        options = _not_default(rules, but=("words", "stop_language", "stop_words", "phrase_words"))
        options |= _not_default(rules.words) | {"tf": weighting.tf, "norm": weighting.norm}
        if weighting.tf == "bm25":
            options["bm25"] = float(weighting.k1), float(weighting.b), weights.mean_length
        if weighting.norm == "pivoted":
            options["pivoted"] = float(weighting.slope), weights.pivot
        if self.recipe.columns.n_features is not None:
            options["exclude"] = sorted(self.recipe.columns.exclude)
        digest = hashlib.sha256(json.dumps(options, sort_keys=True, default=int).encode())
        in_one_list = pa.LargeListArray.from_arrays([0, len(names)], names)
        digest.update(pc.binary_join(in_one_list, pa.scalar("", STRING))[0].as_buffer())
        digest.update(to_numpy(pc.binary_length(names)).tobytes())
        digest.update(weights.term_weights.tobytes())
        return digest.digest()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "version": FORMAT_VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("version") > FORMAT_VERSION:
            raise BagError(
                "This was saved by a newer Orange3-BagOfWords. Please update the add-on."
            )
        vars(self).update(state)


def _not_default(rules: Any, but: tuple[str, ...] = ()) -> dict[str, Any]:
    """So that a new option changes no digest until it is used."""
    values = ((field, getattr(rules, field.name)) for field in fields(rules))
    return {f.name: value for f, value in values if value != f.default and f.name not in but}


@dataclass(frozen=True)
class Vectors:
    """Some documents in the columns of a bag."""

    bag: FittedBag
    matrix: sp.csr_matrix
    #: For each column: its total count in these documents, and how many of them hold it.
    totals: np.ndarray
    documents: np.ndarray
    #: If the bag was fitted on these documents: how many terms each pruning rule removed.
    removed: dict[str, int]

    @classmethod
    def fit(cls, recipe: Recipe, counts: Counts, classes: np.ndarray | None = None) -> Vectors:
        """Fit a resolved recipe on counts that were made with its term rules."""
        vocabulary, counts, removed = recipe.columns.select(counts, classes)
        stop_point()
        bag = FittedBag(recipe, vocabulary, Weights.fit(recipe.weighting, counts))
        rows, totals, documents = counts.matrix.tocsr(), counts.totals, counts.documents
        del counts  # lowers the peak of memory by a third
        return cls(bag, bag.weights.apply(rows), totals, documents, removed)

    @property
    def emptying_rule(self) -> str | None:
        """The pruning rule that removed the last terms, if no column is left."""
        removing = [rule for rule, n_terms in self.removed.items() if n_terms]
        return removing[-1] if removing and not len(self.bag.vocabulary) else None

    def why_all_zero(self) -> str | None:
        """If there are documents and none has a value: the cause, in the user's words."""
        if self.matrix.nnz or not self.matrix.shape[0]:
            return None
        if rule := self.emptying_rule:
            return f"No terms are left: the rule “{RULES[rule]}” removed the last of them."
        if self.totals.any():
            return (
                "All weights are zero: the chosen Document Frequency gives no weight to terms "
                "that are this common. Smooth IDF keeps them."
            )
        if len(self.bag.vocabulary) and self.bag.recipe.columns.n_features is None:
            return "All weights are zero: no term of the vocabulary occurs in the documents."
        if rules := _narrowing(self.bag.recipe.terms):
            return f"No terms are left: the documents have none that pass {' and '.join(rules)}."
        return "There are no terms: the documents are empty or hold only punctuation."


def _narrowing(rules: TermRules) -> list[str]:
    in_force = {
        "“Stop words”": bool(rules.stop_list),
        "“Drop numbers”": rules.drop_numbers,
        "“Drop URLs”": rules.words.drop_urls,
        "“Shortest word”": rules.min_length > 1,
        "the n-gram range": rules.ngram_range[0] > 1,
    }
    return [name for name, applies in in_force.items() if applies]
