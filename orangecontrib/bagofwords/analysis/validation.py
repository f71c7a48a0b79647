"""Holding out some of the training documents, to choose a model and to judge it."""

from collections.abc import Callable, Iterable

import numpy as np

#: To choose and calibrate a model, further folds are skipped once they hold this many texts.
_ENOUGH_HELD_OUT = 1500
_MOST_STEPS = 3


def all_folds(classes: np.ndarray, copies: np.ndarray, n_folds: int = 5) -> list[np.ndarray]:
    """Stratified sets of rows to hold out. Copies go together, and no class is held out whole."""
    _, firsts, texts = np.unique(copies, return_index=True, return_inverse=True)
    labels = classes[firsts]
    shuffled = np.random.RandomState(0).permutation(len(firsts))
    order = shuffled[np.argsort(labels[shuffled], kind="stable")]
    order = order[np.bincount(labels)[labels[order]] > 1]
    folds, sizes = [], np.bincount(classes)
    for start in range(min(n_folds, len(order))):
        is_out = np.isin(texts, order[start::n_folds])
        # Copies can have several classes, so stratifying by the first does not ensure this.
        emptied = np.flatnonzero(np.bincount(classes[is_out], minlength=len(sizes)) == sizes)
        is_out &= ~np.isin(texts, texts[np.isin(classes, emptied)])
        if is_out.any():
            folds.append(np.flatnonzero(is_out))
    return folds


def enough_folds(classes: np.ndarray, copies: np.ndarray) -> list[np.ndarray]:
    folds = all_folds(classes, copies)
    return folds[: -(-_ENOUGH_HELD_OUT // len(np.unique(copies[folds[0]])))] if folds else []


def without(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    rest = weights.copy()
    rest[rows] = 0
    return rest


def least(loss: Callable[[float], float], usual: float, factors: Iterable[float]) -> float:
    """Walks from the usual value, by the first factor that lowers the loss, while it falls."""
    best, lowest = usual, loss(usual)
    for factor in factors:
        for _ in range(_MOST_STEPS):
            if (found := loss(best * factor)) >= lowest:
                break
            best, lowest = best * factor, found
        if best != usual:
            break
    return best
