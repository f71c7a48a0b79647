"""Which of Orange's widgets is asking.

Some widgets put the same question to a corpus and need different answers: Word Cloud searches
`ngrams` for the bag's terms, while Statistics counts them as the text's tokens. No argument tells
the two apart, so the calling module does. A caller that is not named here, or that a later Orange
has moved, gets the answer of a plain Corpus.
"""

import sys
from typing import Any

CONCATENATE = "Orange.widgets.data.owconcatenate"
CORPUS_VIEWER = "orangecontrib.text.widgets.owcorpusviewer"
TOPIC_MODELS = "orangecontrib.text.topics.topics"
WORD_CLOUD = "orangecontrib.text.widgets.owwordcloud"
#: These read X one column after another.
COLUMN_READERS = (
    "Orange.classification.tree",
    "Orange.regression.tree",
    "Orange.widgets.visualize.ownomogram",
    WORD_CLOUD,
)


def called_from(*modules: str) -> bool:
    """Whether the function that asks this was called directly by code in one of these modules."""
    return sys._getframe(2).f_globals.get("__name__") in modules


def callers_variable(module: str, name: str) -> Any:
    """A local variable of that module's code, if it called the function that asks. Else None."""
    frame = sys._getframe(1).f_back
    # Before Python 3.12, a comprehension has a frame of its own.
    while frame and frame.f_globals.get("__name__") == module:
        if name in frame.f_locals:
            return frame.f_locals[name]
        frame = frame.f_back
    return None
