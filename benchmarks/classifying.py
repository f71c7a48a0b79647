"""Text Classifier beside scikit-learn, Orange3-Text and, if it is installed, fastText."""

import threading
import time
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import regex
from Orange.classification import SVMLearner
from Orange.evaluation import CrossValidation
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from benchmarks.case import BOOKS, NEWS, Case, Timing, Work, bagged, corpus
from benchmarks.peers import bag
from benchmarks.scale import sized
from orangecontrib.bagofwords import TextLearner
from orangecontrib.bagofwords.core.progress import is_stopped

TWEETS = "election-tweets-2016"
HAS_FASTTEXT = find_spec("fasttext") is not None


def their_pipeline(pairs_and_pieces: bool) -> Any:
    terms = TfidfVectorizer()
    if pairs_and_pieces:
        terms = make_union(
            terms,
            TfidfVectorizer(ngram_range=(2, 2), min_df=2),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), min_df=2),
        )
    return make_pipeline(terms, CalibratedClassifierCV(LinearSVC(), ensemble=False))


def fasttext_classes(texts: Any, classes: np.ndarray, new: Any) -> np.ndarray:
    """With the settings that its tutorial arrives at. Its defaults learn little from few texts."""
    import fasttext

    def spaced(text: str) -> str:
        return " ".join(regex.findall(r"\w+|[^\w\s]", text.lower()))

    lines = [f"__label__{int(c)} {spaced(text)}" for text, c in zip(texts, classes, strict=True)]
    np.random.RandomState(0).shuffle(lines)
    with TemporaryDirectory() as folder:
        path = Path(folder, "training.txt")
        path.write_text("\n".join(lines), "utf-8")
        model = fasttext.train_supervised(
            str(path), lr=1.0, epoch=25, wordNgrams=2, thread=2, verbose=0
        )
    labels, _ = model.predict(list(map(spaced, new)))
    return np.array([int(label.removeprefix("__label__")) for (label,) in labels])


def in_folds(name: str, pairs_and_pieces: bool, ours: bool) -> Work:
    data = corpus(name)
    if ours:
        learners = [TextLearner(pairs_and_pieces=pairs_and_pieces)]
        return lambda: CrossValidation(k=5)(bagged(data), learners, suppresses_exceptions=False)
    pipeline, texts = their_pipeline(pairs_and_pieces), data.documents
    return partial(cross_val_predict, pipeline, texts, data.Y, cv=5, method="predict_proba")


def fasttext_in_folds(name: str, ours: bool) -> Work:
    if ours:
        return in_folds(name, True, ours)
    texts, classes = np.array(corpus(name).documents, object), corpus(name).Y
    folds = list(StratifiedKFold(5).split(texts, classes))
    return lambda: [fasttext_classes(texts[a], classes[a], texts[b]) for a, b in folds]


def books_in_folds(ours: bool) -> Work:
    if ours:
        return in_folds(BOOKS, True, ours)
    learners = [SVMLearner(kernel="linear")]
    return lambda: CrossValidation(k=5)(bag(BOOKS, ours), learners, suppresses_exceptions=False)


@cache
def trained(ours: bool) -> Any:
    data = corpus(NEWS)
    return TextLearner()(bagged(data)) if ours else their_pipeline(True).fit(data.documents, data.Y)


def predict(ours: bool, one: bool = False) -> Work:
    test, model = corpus("20newsgroups-test"), trained(ours)
    if ours:
        return partial(model, test[0] if one else test, model.Probs)
    return partial(model.predict_proba, test.documents[: 1 if one else None])


def training(size: str, pairs_and_pieces: bool, _ours: bool) -> Work:
    """Also the longest stretch of work on any thread in which Stop would not be noticed."""
    data = corpus(NEWS)[::10] if size == "a tenth" else sized(size)

    def work() -> Timing:
        latest, gaps = {}, [0.0]

        def note() -> bool:
            now, thread = time.perf_counter(), threading.current_thread()
            if thread is threading.main_thread():  # it waits for the others
                gaps.append(now - max(latest.values(), default=start))
            else:
                gaps.append(now - latest.get(thread, max(latest.values())))
            latest[thread] = now
            return False

        token, start = is_stopped.set(note), time.perf_counter()
        TextLearner(pairs_and_pieces=pairs_and_pieces)(data)
        is_stopped.reset(token)
        return Timing(time.perf_counter() - start, {"Slowest Stop": f"{max(gaps):.2f} s"})

    return work


_case = partial(Case, "Text Classifier")
CASES = [
    *(
        _case("scikit-learn", f"5 folds, {what}, {name}", partial(in_folds, name, extra), repeats)
        for what, extra in (("words alone", False), ("the default", True))
        for name, repeats in ((NEWS, 1), (TWEETS, 3))
    ),
    _case("scikit-learn", "predicting 20newsgroups-test", predict, 3),
    _case("scikit-learn", "predicting one document", partial(predict, one=True), 5),
    _case("Orange3-Text and SVM", f"5 folds, {BOOKS}", books_in_folds),
    *(
        _case("fastText", f"5 folds beside fastText, {name}", partial(fasttext_in_folds, name))
        for name in (NEWS, TWEETS)
        if HAS_FASTTEXT
    ),
    *(
        _case("", f"training, {what}, {size}", partial(training, size, extra))
        for what, extra in (("words alone", False), ("the default", True))
        for size in ("a tenth", "usual", "long")
    ),
]
