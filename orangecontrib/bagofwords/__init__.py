"""Bag of words for Orange and scikit-learn. Importing this loads neither Orange nor Qt."""

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.transformer import BagOfWords
from orangecontrib.bagofwords.files.papers import read_papers

__all__ = ["BagError", "BagOfWords", "read_papers"]
