"""Text Classifier as an Orange learner and model."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from Orange.base import Learner, Model
from Orange.data import Domain, RowInstance, Table
from Orange.data.util import get_unique_names

from orangecontrib.bagofwords.analysis.classifier import Classifier, Options, train_classifier
from orangecontrib.bagofwords.analysis.methods import METHODS, Examples, copies_among
from orangecontrib.bagofwords.bridge.fast.conversion import identical
from orangecontrib.bagofwords.bridge.features import Features
from orangecontrib.bagofwords.bridge.origins import SELECTED
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.wording import counted, quoted, some_of
from orangecontrib.bagofwords.tables.results import make_table

INTERCEPT = "(intercept)"


class TextLearner(Learner):
    """Fits the bag of words and a linear classifier, both on the training rows alone.

    method: "svm", "logistic", "multinomial_nb", "complement_nb" or "nb_svm".
    regularization: C or α; None chooses it by inner validation.
    balancing: "none", "some" or "full".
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
        text_columns: Sequence[str] = (),
        other_columns: Sequence[str] | None = (),
    ) -> None:
        super().__init__()
        self.method, self.regularization, self.balancing = method, regularization, balancing
        self.text_columns, self.other_columns = text_columns, other_columns
        self.name = "Text Classifier"

    def incompatibility_reason(self, domain: Domain) -> str | None:
        if len(domain.class_vars) != 1:
            found = "several" if domain.class_vars else "none"
            return (
                f"The data needs one target variable, but has {found}. "
                "Make the column to predict the target, in File or in Select Columns."
            )
        if not domain.has_discrete_class:
            return (
                f"The target “{domain.class_var.name}” is numeric, and a classifier needs "
                "categories. In File, set its Type to categorical."
            )
        return None

    def __call__(self, data: Table, progress_callback: Progress | None = None) -> TextModel:
        # Not the base class's: it would keep the input's domain, with all its terms, in the model.
        progress = progress_callback or no_progress
        options = Options(self.method, self.regularization, self.balancing)
        if reason := self.incompatibility_reason(data.domain):
            raise BagError(reason)
        weights = data.W if data.has_weights() else np.ones(len(data))
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise BagError("Some instance weights are negative or missing.")
        usable = ~np.isnan(data.Y) & (weights > 0)
        used, classes = np.unique(data.Y[usable].astype(int), return_inverse=True)
        if len(used) < 2:
            found = f"only “{data.domain.class_var.values[used[0]]}”" if len(used) else "none"
            raise BagError(f"Training needs documents of two classes or more, but has {found}.")
        training = data if usable.all() else data[np.flatnonzero(usable)]
        suited = METHODS[options.method].weighting
        features, matrix = Features.fit(
            training, suited, part_of(progress, 0, 0.1), self.text_columns, self.other_columns
        )
        if options.method.endswith("_nb") and matrix.nnz and matrix.data.min() < 0:
            raise BagError("Naive Bayes cannot use the negative values in the term columns.")
        terms = matrix[:, : -features.n_others] if features.n_others else matrix
        examples = Examples(matrix, classes, weights[usable], copies_among(terms))
        classifier = train_classifier(
            examples, options, features.from_counts, part_of(progress, 0.1, 1)
        )
        model = TextModel(data.domain, features, classifier, options, used)
        model.name, model.original_data = self.name, data
        model.class_sizes, model.n_left_out = np.bincount(classes), int((~usable).sum())
        return model


class TextModel(Model):
    """Reads its features from any table that has the text, with no domain conversion."""

    class_sizes: np.ndarray
    n_left_out: int

    def __init__(
        self,
        domain: Domain,
        features: Features,
        classifier: Classifier,
        options: Options,
        used: np.ndarray,
    ) -> None:
        # What wrappers such as Calibrated Learner must keep when they convert data for us.
        ordinary = features.others.originals if features.others else ()
        texts = features.bag.source.variables if features.bag else ()
        super().__init__(Domain([*features.given, *ordinary], domain.class_var, texts))
        self.features, self.classifier, self.options = features, classifier, options
        self.used_vals = [used]

    def __call__(self, data: Any, ret: int = Model.Value) -> Any:
        if not isinstance(data, RowInstance):
            return super().__call__(data, ret)
        # Orange would copy the row's value for each term one by one.
        result = super().__call__(Table.from_table_rows(data.table, [data.row_index]), ret)
        return tuple(part[0] for part in result) if ret == Model.ValueProbs else result[0]

    def data_to_model_domain(self, data: Table, progress_callback: Any = None) -> Table:
        return data

    def predict_storage(self, data: Table) -> tuple[np.ndarray, np.ndarray]:
        self._check_honest(data)
        matrix = self.features.matrix(data)
        for note in self.notes_on(data):
            if not self.classifier.knows(matrix).any():
                raise BagError(f"{note} But the model knows none of its words: it is not the text.")
            self.on_note(note)
        return self.predict(matrix)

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
            text_columns=[variable.name for variable in texts],
            other_columns=[variable.name for variable in others],
        )
        learner.name = self.name
        return learner

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "on_note"}

    def predict(self, matrix: Any) -> tuple[np.ndarray, np.ndarray]:
        """From the matrix that `features` makes."""
        probabilities = np.zeros((matrix.shape[0], len(self.domain.class_var.values)))
        probabilities[:, self.used_vals[0]] = self.classifier.probabilities(matrix)
        return probabilities.argmax(axis=1).astype(float), probabilities

    def __repr__(self) -> str:
        return f"TextModel({self.options})"

    @property
    def class_names(self) -> list[str]:
        """Of the classes that had documents, in the order of the classifier's columns."""
        return [self.domain.class_var.values[index] for index in self.used_vals[0]]

    def coefficient_table(self) -> Table:
        values = np.vstack([self.classifier.intercepts, self.classifier.coefficients])
        terms = np.concatenate([[INTERCEPT], self.features.names], dtype=object)
        columns = dict(zip(self.class_names, values.T, strict=True))
        return make_table(
            "Coefficients", {get_unique_names(self.class_names, "Term"): terms, **columns}
        )

    def describe(self) -> Iterator[tuple[str, str]]:
        """What was trained, in plain text."""
        features, method = self.features, METHODS[self.options.method]
        n_terms = len(self.classifier.coefficients) - features.n_others
        sizes = [
            counted(int(self.class_sizes.sum()), "document"),
            f"{len(self.class_sizes)} classes",
            counted(n_terms, "term"),
        ]
        yield "Trained on", ", ".join(sizes)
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
        how = ", chosen by inner validation" if is_chosen else ""
        yield "Regularization", f"{method.parameter} = {self.classifier.regularization:.3g}{how}"

    def warnings(self) -> Iterator[str]:
        if self.n_left_out:
            yield f"Left out: {counted(self.n_left_out, 'document')} without a class or a weight."
        if single := [n for n, s in zip(self.class_names, self.class_sizes, strict=True) if s == 1]:
            names = some_of(single, 5)
            yield f"Probabilities cannot be checked for classes with one document: {names}."
        if self.features.bag is None:
            yield (
                f"The term columns {self.features.obstacle}, so they are used as they are. "
                "In Test and Score, their vocabulary and weights have seen the test folds."
            )
