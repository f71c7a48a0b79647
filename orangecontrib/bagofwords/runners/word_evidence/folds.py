"""The models that made Test and Score's predictions, fitted again since it does not keep them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import Table, Variable
from Orange.evaluation import Results, ShuffleSplit

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.wording import quoted
from orangecontrib.bagofwords.runners.word_evidence.linear_models import LinearModel
from orangecontrib.bagofwords.runners.word_evidence.trainers import trainers_like
from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND, numbers_among_equals, positions

#: Test and Score's seed for random sampling.
_SEED = 42
_TOLERANCE = 1e-6
#: Leave-one-out has a model for each document.
_MOST_KEPT = 20


@dataclass(frozen=True, eq=False)
class FoldModel:
    linear: LinearModel
    #: Of the fold's test documents, in the order of the results.
    matrix: sp.csr_matrix
    predicted: np.ndarray
    #: None for a numeric target.
    probabilities: np.ndarray | None


class Folds:
    """A *test* is one prediction in the results. Random sampling tests a document several times."""

    def __init__(self, results: Results, connected: LinearModel) -> None:
        if results.data is None or results.predicted is None:
            raise BagError("These Evaluation Results hold no documents with predictions.")
        theirs, ours = results.data.domain.class_var, connected.class_var
        if _identity(theirs) != _identity(ours):
            other = "another target" if connected.is_numeric else "other classes"
            raise BagError(
                f"The Evaluation Results are about {other} than the model's “{ours.name}”. "
                "Give Test and Score and the model the same data."
            )
        if results.probabilities is None and not connected.is_numeric:
            raise BagError("These Evaluation Results hold no probabilities.")
        self._results, self._connected = results, connected
        every = np.arange(len(results.row_indices))
        folds = [...] if results.folds is None else results.folds
        self._tests = [np.atleast_1d(every[fold]) for fold in folds]
        #: For each test: its fold, and its place in that.
        self.fold_of, self._place_of = np.empty((2, len(every)), int)
        for fold, tests in enumerate(self._tests):
            self.fold_of[tests], self._place_of[tests] = fold, np.arange(len(tests))
        self.learner_names: list[str] = getattr(results, "learner_names", [])
        named = [i for i, name in enumerate(self.learner_names) if name == connected.model.name]
        #: Those that the connected model may be, narrowed down by each fold that is fitted.
        self._learners = named or list(range(len(results.predicted)))
        self._kept: dict[int, FoldModel] = {}

    def __len__(self) -> int:
        return len(self._tests)

    def documents(self) -> Table:
        return self._results.data[np.unique(self._results.row_indices)]

    @cached_property
    def learner(self) -> int:
        """Which of the results' learners the connected model is."""
        if len(self._learners) > 1:
            self.model(0)
        return self._learners[0]

    def predicted(self, tests: np.ndarray) -> np.ndarray:
        return self._results.predicted[self.learner, tests]

    def probabilities(self, tests: np.ndarray) -> np.ndarray:
        return self._results.probabilities[self.learner, tests]

    def tests_of(self, table: Table, shown: np.ndarray | None = None) -> np.ndarray:
        """For each document: its test, with the prediction that was `shown`; or NOT_FOUND."""
        results = self._results
        ours, theirs = table.ids.astype(np.int64), results.data.ids[results.row_indices]
        if shown is not None:
            both = np.concatenate([shown, results.predicted[self.learner]])
            distinct, numbers = np.unique(both, return_inverse=True)
            ours = ours * len(distinct) + numbers[: len(shown)]
            theirs = theirs.astype(np.int64) * len(distinct) + numbers[len(shown) :]
        first = positions(ours, theirs)
        # Confusion Matrix sends a document once for each of its tests, in their order.
        in_turn = positions(
            first * len(theirs) + numbers_among_equals(ours).clip(max=len(theirs) - 1),
            positions(theirs, theirs) * len(theirs) + numbers_among_equals(theirs),
        )
        return np.where(in_turn == NOT_FOUND, first, in_turn)

    def features(self, tests: np.ndarray) -> tuple[LinearModel, sp.csr_matrix]:
        """The model of these tests, which are of one fold, and the documents as it saw them."""
        model = self.model(int(self.fold_of[tests[0]]))
        return model.linear, model.matrix[self._place_of[tests]]

    def model(self, fold: int) -> FoldModel:
        if fold not in self._kept:
            if len(self._kept) == _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[fold] = self._checked_model(fold)
        return self._kept[fold]

    @cached_property
    def _trainers(self) -> list[Callable[[Table], Model]]:
        return trainers_like(self._connected, self._results.data)

    def _checked_model(self, fold: int) -> FoldModel:
        results, tests = self._results, self._tests[fold]
        tested = results.data[results.row_indices[tests]]
        if results.models is not None:  # it keeps the model that it tests on one set
            for learner in self._learners:
                with suppress(BagError):  # that one cannot be explained
                    model = _applied(results.models[fold][learner], tested)
                    if self._equal_learners(model, tests):
                        self._learners = [learner]
                        return model
            raise BagError(self._mismatch())
        training, agreeing = results.data[self._training_rows(fold)], []
        for trainer in list(self._trainers):
            stop_point()
            with suppress(ValueError):  # as when a learner needs the preprocessors that it lacks
                model = _applied(trainer(training), tested)
                if learners := self._equal_learners(model, tests):
                    agreeing.append((model, learners, trainer))
                    if not model.linear.is_random:
                        break
        if not agreeing:
            raise BagError(self._mismatch())
        if len(agreeing) > 1:  # only the classes could be checked
            agreeing.sort(
                key=lambda each: (
                    -_likeness(each[0].probabilities, results.probabilities[each[1][0], tests])
                )
            )
        model, self._learners, trainer = agreeing[0]
        self._trainers.sort(key=lambda other: other is not trainer)  # the next fold tries it first
        return model

    def _equal_learners(self, model: FoldModel, tests: np.ndarray) -> list[int]:
        def is_equal(learner: int) -> bool:
            if model.probabilities is None:
                # The second tolerance is for results that are kept in single precision.
                close = _TOLERANCE * np.nanstd(self._results.data.Y)
                numbers = self._results.predicted[learner, tests]
                return np.allclose(model.predicted, numbers, rtol=1e-7, atol=close)
            if model.linear.is_random:
                return np.array_equal(model.predicted, self._results.predicted[learner, tests])
            theirs = self._results.probabilities[learner, tests]
            return np.allclose(model.probabilities, theirs, rtol=0, atol=_TOLERANCE)

        return list(filter(is_equal, self._learners))

    def _mismatch(self) -> str:
        name = self._connected.model.name
        if self.learner_names and name not in self.learner_names:
            return (
                f"The Evaluation Results are those of {quoted(self.learner_names)}, but the model "
                f"is “{name}”. Connect the Model of a learner that was tested."
            )
        checked = "predictions" if self._connected.is_numeric else "probabilities"
        return (
            f"Fitted again on a fold, “{name}” does not give Test and Score's {checked}.\n"
            "Test and Score had a learner with other settings, or a Preprocessor other than that "
            "of the data's Bag of Words. Connect the Model of the widget that sent it the learner."
        )

    def _training_rows(self, fold: int) -> np.ndarray:
        if self._samples:
            return self._samples[fold]
        # Not all other rows: one that lacks the feature that defines the folds is in none of them.
        rows = self._results.row_indices
        return np.setdiff1d(rows, rows[self._tests[fold]])

    @cached_property
    def _samples(self) -> list[np.ndarray]:
        """The training rows of random sampling, drawn again since their order affects a model."""
        data, rows, size = self._results.data, self._results.row_indices, len(self._tests[0])
        if len(self) * size != len(rows) or len(self) == len(data) == len(np.unique(rows)):
            return []
        for stratified in (True, False):
            sampler = ShuffleSplit(
                n_resamples=len(self),
                train_size=len(data) - size,
                test_size=None,
                stratified=stratified,
                random_state=_SEED,
            )
            with suppress(ValueError):  # some class is too small to stratify
                training, tested = zip(*sampler.get_indices(data), strict=True)
                if np.array_equal(np.concatenate(tested), rows):
                    return list(training)
        return []


def _identity(target: Variable) -> tuple[str, tuple[str, ...] | None]:
    return target.name, target.values if target.is_discrete else None


def _applied(model: Model, tested: Table) -> FoldModel:
    linear = LinearModel.of(model, tested)
    return FoldModel(linear, *linear.predict(tested))


def _likeness(ours: np.ndarray | None, theirs: np.ndarray) -> float:
    """The correlation of the log odds, which a random calibration of one model hardly lowers."""
    assert ours is not None
    centred = []
    for probabilities in (ours, theirs):
        logs = np.log(probabilities.clip(1e-12))
        logs -= logs.mean(axis=1, keepdims=True)
        centred.append((logs - logs.mean(axis=0)).ravel())
    first, second = centred
    return float(first @ second / max(np.linalg.norm(first) * np.linalg.norm(second), 1e-12))
