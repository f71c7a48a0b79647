"""Bag of words for Orange and scikit-learn. Importing this loads neither Orange nor Qt."""

from importlib import import_module
from typing import Any

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.transformer import BagOfWords
from orangecontrib.bagofwords.files.papers import read_papers

__all__ = ["BagError", "BagOfWords", "read_papers"]


def __getattr__(name: str) -> Any:
    if name == "TextLearner":  # it needs Orange, which takes seconds to load
        return import_module(f"{__name__}.bridge.learner").TextLearner
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
