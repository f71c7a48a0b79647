"""Text Classifier as an Orange learner and model."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.base import Learner, Model
from Orange.data import Domain, RowInstance, Table

from orangecontrib.bagofwords.analysis.classifier import Classifier, Options, train_classifier
from orangecontrib.bagofwords.analysis.methods import METHODS, Examples, copies_among
from orangecontrib.bagofwords.analysis.regressor import Regressor, train_regressor
from orangecontrib.bagofwords.bridge.fast.conversion import identical
from orangecontrib.bagofwords.bridge.features import Features
from orangecontrib.bagofwords.bridge.origins import SELECTED
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.weights import TF_IDF
from orangecontrib.bagofwords.core.wording import counted, quoted, some_of
from orangecontrib.bagofwords.tables.given_codes import guessed_targets
from orangecontrib.bagofwords.tables.labels import separator_among, split_labels

INTERCEPT = "(intercept)"
#: With more combinations of labels than this, it is no use to learn each as a class.
_MOST_COMBINATIONS = 20


@dataclass(frozen=True)
class Training:
    """What a model learns from."""

    data: Table
    #: Those of the data that have a target and a weight; the examples are these.
    rows: np.ndarray
    features: Features
    examples: Examples
    #: For each of the examples' classes, its number among the target's values. None for numbers.
    used: np.ndarray | None
    #: How many rows were left out since their target is a model's guess.
    n_guesses: int


class TextLearner(Learner):
    """Fits the bag of words and a linear model, both on the training rows alone.

    method: "svm", "logistic", "multinomial_nb", "complement_nb" or "nb_svm". A numeric target
        always gets ridge regression.
    regularization: C or α; None chooses it by inner validation.
    balancing: "none", "some" or "full".
    pairs_and_pieces: whether word pairs and character pieces may be added to plain word counts.
    text_columns: for data without term columns, the names of its text; by default the wordiest.
    other_columns: the names of the columns to use beside the text; None is every feature.
    """

    supports_weights = True

    def __init__(
        self,
        method: str = "svm",
        regularization: float | None = None,
        balancing: str = "some",
        *,
        pairs_and_pieces: bool = True,
        text_columns: Sequence[str] = (),
        other_columns: Sequence[str] | None = (),
    ) -> None:
        super().__init__()
        self.method, self.regularization, self.balancing = method, regularization, balancing
        self.pairs_and_pieces = pairs_and_pieces
        self.text_columns, self.other_columns = text_columns, other_columns
        self.name = "Text Classifier"

    def incompatibility_reason(self, domain: Domain) -> str | None:
        if len(domain.class_vars) == 1:
            is_time = domain.class_var.is_time
            return (
                f"The target “{domain.class_var.name}” is a date, not a class or a number."
                if is_time
                else None
            )
        found = "several" if domain.class_vars else "none"
        return (
            f"The data needs one target variable, but has {found}. "
            "Make the column to predict the target, in File or in Select Columns."
        )

    def __call__(self, data: Table, progress_callback: Progress | None = None) -> TextModel:
        # Not the base class's: it would keep the input's domain, with all its terms, in the model.
        progress = progress_callback or no_progress
        training = self.prepare(data, part_of(progress, 0, 0.3))
        return self.train(training, part_of(progress, 0.3, 1))

    def prepare(self, data: Table, progress: Progress = no_progress) -> Training:
        method = METHODS[Options(self.method, self.regularization, self.balancing).method]
        if reason := self.incompatibility_reason(data.domain):
            raise BagError(reason)
        weights = data.W if data.has_weights() else np.ones(len(data))
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise BagError("Some instance weights are negative or missing.")
        is_guess = guessed_targets(data)
        rows = np.flatnonzero(np.isfinite(data.Y) & (weights > 0) & ~is_guess)
        used, targets = _targets(data, rows)
        features, matrix = Features.fit(
            data if len(rows) == len(data) else data[rows],
            TF_IDF if used is None else method.weighting,
            part_of(progress, 0, 0.5),
            self.text_columns,
            self.other_columns,
            extra_for=(1 if used is None else len(used)) if self.pairs_and_pieces else None,
        )
        is_bayes = used is not None and not method.is_one_against_rest
        if is_bayes and matrix.nnz and matrix.data.min() < 0:
            raise BagError("Naive Bayes cannot use the negative values in the term columns.")
        terms = matrix[:, : features.n_terms] if features.n_others else matrix
        examples = Examples(matrix, targets, weights[rows], copies_among(terms))
        return Training(data, rows, features, examples, used, int(is_guess.sum()))

    def train(self, training: Training, progress: Progress = no_progress) -> TextModel:
        options = Options(self.method, self.regularization, self.balancing)
        data, features, examples = training.data, training.features, training.examples
        linear: Classifier | Regressor
        if training.used is None:
            linear = train_regressor(examples, self.regularization, features.from_counts, progress)
        else:
            linear = train_classifier(examples, options, features.from_counts, progress)
        model = TextModel(data.domain, features, linear, options, training.used)
        model.name, model.original_data = self.name, data
        n_used, is_numeric = len(training.rows), training.used is None
        model.class_sizes = np.array([n_used]) if is_numeric else np.bincount(examples.targets)
        model.n_guesses = training.n_guesses
        model.n_left_out = len(data) - n_used - model.n_guesses
        return model


def _targets(data: Table, rows: np.ndarray) -> tuple[np.ndarray | None, np.ndarray]:
    """The classes that these rows have, and each row's number among them; or None and its value."""
    target, values = data.domain.class_var, data.Y[rows]
    if target.is_continuous:
        if len(np.unique(values)) < 2:
            found = f"only {target.str_val(values[0])}" if len(values) else "none"
            raise BagError(f"Training needs different values of “{target.name}”, but has {found}.")
        return None, values
    used, classes = np.unique(values.astype(int), return_inverse=True)
    if len(used) < 2:
        found = f"only “{target.values[used[0]]}”" if len(used) else "none"
        raise BagError(f"Training needs documents of two classes or more, but has {found}.")
    combinations = _combinations([target.values[number] for number in used])
    if len(combinations) > _MOST_COMBINATIONS:
        raise BagError(_several_labels(target.name, combinations, "would make"))
    return used, classes


def _combinations(classes: Sequence[str]) -> list[str]:
    separator = separator_among(classes)
    return [name for name in classes if separator and split_labels(name, separator)[1:]]


def _several_labels(target: str, combinations: Sequence[str], verb: str) -> str:
    return (
        f"“{target}” has several labels in a cell, such as “{min(combinations, key=len)}”, which "
        f"{verb} a class of each combination ({len(combinations):,}). Label Documents reads such "
        "cells, and learns each label by itself."
    )


class TextModel(Model):
    """Reads its features from any table that has the text, with no domain conversion."""

    #: A numeric target has one.
    class_sizes: np.ndarray
    n_left_out: int
    n_guesses = 0

    def __init__(
        self,
        domain: Domain,
        features: Features,
        classifier: Classifier | Regressor,
        options: Options,
        used: np.ndarray | None,
    ) -> None:
        # What wrappers such as Calibrated Learner must keep when they convert data for us.
        ordinary = features.others.originals if features.others else ()
        texts = features.bag.source.variables if features.bag else ()
        super().__init__(Domain([*features.given, *ordinary], domain.class_var, texts))
        self.features, self.classifier, self.options = features, classifier, options
        self.used_vals = [] if used is None else [used]

    def __call__(self, data: Any, ret: int = Model.Value) -> Any:
        if not isinstance(data, RowInstance):
            return super().__call__(data, ret)
        # Orange would copy the row's value for each term one by one.
        result = super().__call__(Table.from_table_rows(data.table, [data.row_index]), ret)
        return tuple(part[0] for part in result) if ret == Model.ValueProbs else result[0]

    def data_to_model_domain(self, data: Table, progress_callback: Any = None) -> Table:
        return data

    def predict_storage(self, data: Table) -> Any:
        self._check_honest(data)
        matrix = self.features.matrix(data)
        for note in self.notes_on(data):
            if not self.classifier.knows(matrix).any():
                raise BagError(f"{note} But the model knows none of its words: it is not the text.")
            self.on_note(note)
        values, probabilities = self.predict_features(matrix)
        return values if probabilities is None else (values, probabilities)

    def predict(self, _matrix: Any) -> Any:
        raise BagError(
            "Text Classifier makes its own terms and weights from the text, so it cannot use an "
            "array. Give the model the table itself, not its X."
        )

    def on_note(self, note: str) -> None:
        """The widget replaces this, to show it: Predictions has no place for a model's notes."""
        warnings.warn(note, stacklevel=2)

    def notes_on(self, table: Table) -> list[str]:
        """What the user should know about how these documents are read."""
        source = self.features.bag.source if self.features.bag else None
        return list(source.notes_on(table)) if isinstance(source, TextSource) else []

    def _check_honest(self, data: Table) -> None:
        """Labelled rows with just the training rows' columns were there when those were chosen."""
        training = getattr(self, "original_data", None)
        if not (self.features.were_selected and isinstance(training, Table)):
            return
        is_alike = data.domain.class_var and identical(
            data.domain.attributes, training.domain.attributes
        )
        if is_alike and not np.isin(data.ids[~np.isnan(data.Y)], training.ids).all():
            raise BagError(SELECTED)

    def learner(self) -> TextLearner:
        """One that trains as this model was trained."""
        features, options = self.features, self.options
        texts = features.bag.source.variables if features.bag and features.is_own_bag else ()
        others = features.others.originals if features.others else ()
        learner = TextLearner(
            options.method,
            options.regularization,
            options.balancing,
            pairs_and_pieces=features.extra is not None,
            text_columns=[variable.name for variable in texts],
            other_columns=[variable.name for variable in others],
        )
        learner.name = self.name
        return learner

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "on_note"}

    def predict_features(self, matrix: sp.csr_matrix) -> tuple[np.ndarray, np.ndarray | None]:
        """From the matrix that `features` makes: values, and for classes their probabilities."""
        if isinstance(self.classifier, Regressor):
            return self.classifier.values(matrix), None
        probabilities = np.zeros((matrix.shape[0], len(self.domain.class_var.values)))
        probabilities[:, self.used_vals[0]] = self.classifier.probabilities(matrix)
        return probabilities.argmax(axis=1).astype(float), probabilities

    def __repr__(self) -> str:
        return f"TextModel({self.options})"

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.classifier, Regressor)

    @property
    def class_names(self) -> list[str]:
        """Of the classifier's columns: the classes that had documents, or the numeric target."""
        target = self.domain.class_var
        return [target.name] if self.is_numeric else [target.values[i] for i in self.used_vals[0]]

    def describe(self) -> Iterator[tuple[str, str]]:
        """What was trained, in plain text."""
        features, method = self.features, METHODS["svm" if self.is_numeric else self.options.method]
        sizes = [
            counted(int(self.class_sizes.sum()), "document"),
            *([] if self.is_numeric else [f"{len(self.class_sizes)} classes"]),
            counted(features.n_terms, "term"),
        ]
        yield (
            "Model",
            "Ridge regression, since the target is numeric" if self.is_numeric else method.label,
        )
        yield "Trained on", ", ".join(sizes)
        if features.extra:
            yield "Added to the words", features.extra.describe()
        others = features.others.originals if features.others else ()
        yield (
            "Other columns",
            quoted(variable.name for variable in others) or "none; the text alone",
        )
        if features.bag is None:
            yield "Weights", "The term columns as they are"
        else:
            yield "Source", features.bag.source.describe()
            if features.from_counts:
                yield "Weights", f"{method.describe_weights()} (chosen to suit the model)"
            else:
                weighting = features.bag.fitted.recipe.weighting
                yield "Weights", f"{weighting.label()} (as in Bag of Words)"
        is_chosen = self.options.regularization is None and self.classifier.n_held_out
        parameter = "α" if self.is_numeric else method.parameter
        how = ", chosen by inner validation" if is_chosen else ""
        yield "Regularization", f"{parameter} = {self.classifier.regularization:.3g}{how}"

    def warnings(self) -> Iterator[str]:
        if self.n_guesses:
            guesses = counted(self.n_guesses, "document")
            yield f"Left out: {guesses} that Label Documents' model coded, which are no labels."
        if combinations := _combinations(self.class_names):
            yield _several_labels(self.domain.class_var.name, combinations, "makes")
        if single := [n for n, s in zip(self.class_names, self.class_sizes, strict=True) if s == 1]:
            names = some_of(single, 5)
            yield f"Probabilities cannot be checked for classes with one document: {names}."
        if self.features.bag is None:
            yield (
                f"The term columns {self.features.obstacle}, so they are used as they are. "
                "In Test and Score, their vocabulary and weights have seen the test folds."
            )
