"""Quick ways to Orange's results, taken only while they still give those results.

They depend on details that a later Orange may change. So before its first use, each is tried beside
Orange's own code on a small table. If the two differ, users get Orange's slow way.
"""

import inspect
import logging
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from orangecontrib.text import Corpus

#: The arguments of each call to try.
Trials = Callable[[], Iterable[tuple[Any, ...]]]


class Shortcut:
    def __init__(self, quick: Callable[..., Any], slow: Callable[..., Any], trials: Trials) -> None:
        """`slow` must look Orange's code up when it is called, and take any arguments."""
        self._quick, self._slow, self._trials = quick, slow, trials
        self._parameters = list(inspect.signature(quick).parameters)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        is_known = len(args) <= len(self._parameters) and kwargs.keys() <= {*self._parameters}
        return (self._quick if is_known and self.is_sound else self._slow)(*args, **kwargs)

    @cached_property
    def is_sound(self) -> bool:
        try:
            for args in self._trials():
                np.testing.assert_equal(_plain(self._quick(*args)), _plain(self._slow(*args)))
        except Exception:
            message = "Orange has changed, so %s is left to its slower code"
            logging.getLogger(__name__).warning(message, self._quick.__name__, exc_info=True)
            return False
        return True


def trial_corpus(sparse: bool = True, weighted: bool = False) -> Corpus:
    """With zeros, ties, negative and missing values, and a missing class."""
    features = [
        *(ContinuousVariable(name, sparse=sparse) for name in "abc"),
        DiscreteVariable("d", "pqr", sparse=sparse),
    ]
    values = np.array(
        [
            [0, 2, 2, 0.5, 0, 4],
            [-1, 0, np.nan, 3, 1, 0],
            [1, 2, 3, 4, 5, 6],
            [0, 1, 2, np.nan, 0, 1],
        ]
    ).T.copy()
    return Corpus.from_numpy(
        Domain(features, DiscreteVariable("Class", "xy"), [StringVariable("Text")]),
        sp.csr_matrix(values) if sparse else values,
        np.array([0, 1, 1, 0, np.nan, 1]),
        np.array([*"uvwxyz"], object)[:, None],
        np.array([1, 2, 0.5, 1, 4, 2]) if weighted else None,
    )


def _plain(result: Any) -> Any:
    """As nested lists of what must be equal."""
    if isinstance(result, Table):
        parts = result.X, result.Y, result.W, result.ids, result.metas.astype(str), result.titles
        return [*map(_plain, parts), result.text_features]
    if sp.issparse(result):
        return [result.format, _plain(result.toarray())]
    if isinstance(result, np.ndarray):
        return result.tolist()
    return list(map(_plain, result)) if isinstance(result, list | tuple) else result
