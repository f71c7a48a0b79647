"""Usual work, beside the tools that users would otherwise do it with."""

import os
import time
from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from AnyQt.QtCore import QEventLoop, Qt
from AnyQt.QtWidgets import QApplication
from Orange.classification import LogisticRegressionLearner, NaiveBayesLearner, SVMLearner
from Orange.evaluation import CrossValidation
from orangecontrib.text import Corpus
from orangecontrib.text.import_documents import ImportDocuments
from orangecontrib.text.vectorization import BowVectorizer
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer

from benchmarks.case import BOOKS, NEWS, Case, Timing, Work, bagged, corpus
from benchmarks.texts import AS_WRITTEN, EUROPARL, FRIENDS, GUTENBERG, as_file, texts
from orangecontrib.bagofwords import BagOfWords
from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.files.english import english_words
from orangecontrib.bagofwords.runners.bag_of_words.request import BagOfWordsRequest
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsRunner
from orangecontrib.bagofwords.runners.import_papers import ImportPapersRequest, import_papers
from orangecontrib.bagofwords.widgets.parts.vocabulary_view import VocabularyView
from scripts.canvas import EXAMPLES, Workflow, pause

THEIR_WIDGET = "orangecontrib.text.widgets.owbagofwords.OWTBagOfWords"
WORDS = {"name": "", "preprocessors": [("preprocess.transform", {}), ("preprocess.tokenize", {})]}


def vectorize(name: str, ours: bool, tokens: bool = False, **options: Any) -> Work:
    documents = texts(name)
    if options.get("vocabulary"):
        totals = Counter(chain.from_iterable(map(str.split, documents)))
        options["vocabulary"] = [word for word, _ in totals.most_common(options["vocabulary"])]
    if tokens:
        documents = [text.split() for text in documents]
    if ours:
        df = "none" if "n_features" in options else "smooth_idf"
        return partial(BagOfWords(df=df, norm="l2", **options).fit_transform, documents)
    if "n_features" in options:
        return partial(HashingVectorizer(alternate_sign=False, **options).transform, documents)
    if tokens:
        options["analyzer"] = lambda given: given
    return partial(TfidfVectorizer(**options).fit_transform, documents)


def bag(name: str, ours: bool) -> Corpus:
    data = corpus(name)
    if ours:
        return bagged(data, df="idf", norm="l2")
    return BowVectorizer(BowVectorizer.L2, wglobal=BowVectorizer.IDF).transform(data)


def convert(ours: bool) -> Work:
    return partial(corpus("20newsgroups-test").transform, bag(NEWS, ours).domain)


def cross_validate(name: str, learner: Any, ours: bool) -> Work:
    return partial(CrossValidation(k=5), bag(name, ours), [learner], suppresses_exceptions=False)


def add_bag(flow: Workflow, ours: bool) -> None:
    if ours:
        flow.add("Bag", "Bag of Words", df="idf", norm="l2")
    else:
        flow.add("Bag", THEIR_WIDGET, wglobal=BowVectorizer.IDF, normalization=BowVectorizer.L2)


def canvas(name: str, ours: bool, preprocess: bool = False, learner: str = "") -> Work:
    """From linking the corpus to Bag of Words until no widget is busy."""
    flow, source = Workflow(), "Corpus"
    flow.add(source, recent_files=[as_file(name)])
    if preprocess:
        flow.add(source := "Preprocess Text", storedsettings=WORDS)
        flow.link("Corpus", source)
    add_bag(flow, ours)
    if learner:
        flow.add(learner, **({"kernel_type": 0} if learner == "SVM" else {}))
        for title in ("Test and Score", "Confusion Matrix", "Corpus Viewer"):
            flow.add(title)
        flow.link(f"{learner}:Learner", "Test and Score")
        flow.chain("Bag", "Test and Score", "Confusion Matrix", "Corpus Viewer")
    flow.run()

    def work() -> Timing:
        flow.link(source, "Bag")
        seconds = flow.run(timeout=3600)
        if learner:
            flow["Confusion Matrix"].select_wrong()
            seconds += flow.run()
        last = flow.output("Bag", "Corpus") if not learner else flow["Corpus Viewer"].corpus
        if last is None or flow.messages():
            raise RuntimeError(f"No result: {flow.messages()}")
        return Timing(seconds)

    return work


def import_folder(ours: bool) -> Work:
    """The folder in the environment variable PAPERS, or else the example's."""
    folder = os.environ.get("PAPERS", str(EXAMPLES / "papers"))
    if ours:
        return partial(import_papers, ImportPapersRequest(Path(folder), {}), no_progress)
    return ImportDocuments(folder).run


def project(ours: bool) -> Work:
    """Each side's PCA widget, after its own Bag of Words."""
    flow = Workflow()
    flow.add("Corpus", recent_files=[f"{BOOKS}.tab"])
    add_bag(flow, ours)
    flow.add("PCA", "Document Projection" if ours else "PCA")
    flow.link("Corpus", "Bag")
    flow.run()
    return lambda: flow.link("Bag", "PCA") or Timing(flow.run())


def type_into(widget: str, _ours: bool) -> Work:
    """The slowest of 20 key presses, until the result is drawn and sent."""
    flow = Workflow()
    shown = flow.add(widget)
    flow.run()
    shown.show()
    pause(200)
    editor = shown.editor if widget == "Vector Table" else shown.editors[0]

    def press(key: str) -> float:
        start = time.perf_counter()
        editor.insertPlainText(key)
        while shown.task is not None:
            QApplication.processEvents(QEventLoop.WaitForMoreEvents)
        shown.repaint()
        return time.perf_counter() - start

    return lambda: Timing(max(map(press, "the old barn owl and")))


def load_dictionary(_ours: bool) -> Work:
    return english_words.__wrapped__


def million_terms(_ours: bool) -> Work:
    """The slowest of sorting by each column and typing a search, with the repaint."""
    data = corpus(NEWS)
    listing = (
        BagOfWordsRunner(data)
        .run(BagOfWordsRequest(data, {"ngram_range": (1, 3), "dense": True}))
        .figures
    )
    view = VocabularyView()
    view.show()
    pause(100)
    actions = [
        partial(view.set_figures, listing, True),
        *(partial(view.table.sortByColumn, column, Qt.AscendingOrder) for column in range(5)),
        *(partial(view.search.setText, text) for text in ("e", "en", "enc", "")),
    ]

    def seconds(action: Work) -> float:
        start = time.perf_counter()
        action()
        view.grab()
        return time.perf_counter() - start

    assert len(listing.terms) > 2_000_000
    return lambda: Timing(max(map(seconds, actions)))


_CORPORA = (
    NEWS,
    "20newsgroups-test",
    "reuters-r52-train",
    "election-tweets-2016",
    BOOKS,
)
_OPTIONS: dict[str, dict[str, Any]] = {
    "word 1-2-grams": {"ngram_range": (1, 2)},
    "the same, top 20,000": {"ngram_range": (1, 2), "max_features": 20_000},
    "character 3-5-grams within words": {"ngram_range": (3, 5), "analyzer": "char_wb"},
    "character 3-5-grams across words": {"ngram_range": (3, 5), "analyzer": "char"},
    "pruning": {"min_df": 5, "max_df": 0.5, "max_features": 10_000},
    "a fixed vocabulary of 10,000": {"vocabulary": 10_000},
    "hashing into 262,144 columns": {"n_features": 1 << 18},
}
_LEARNERS = {
    "SVM": SVMLearner(kernel="linear"),
    "Logistic Regression": LogisticRegressionLearner(),
    "Naive Bayes": NaiveBayesLearner(),
}
_python = partial(Case, "Transformer", "scikit-learn")
_options = partial(Case, f"Transformer options, on {NEWS}", "scikit-learn")
_widget = partial(Case, "Widget, from signal in to signal out", "Orange3-Text")
_orange = partial(Case, "Orange's own code, from Python", "Orange3-Text")
_canvas = partial(Case, "Canvas, from Bag of Words to Corpus Viewer", "Orange3-Text")

_WRITTEN = "on text with punctuation and capitals"
_headline = partial(Case, f"Transformer, {_WRITTEN}", "scikit-learn")
_headline_widget = partial(Case, f"Widget, {_WRITTEN}", "Orange3-Text")

CASES = [
    *(_headline(name, partial(vectorize, name), 5) for name in AS_WRITTEN),
    _headline(f"{GUTENBERG}, word 1-2-grams", partial(vectorize, GUTENBERG, ngram_range=(1, 2)), 2),
    *(_headline_widget(name, partial(canvas, name)) for name in (GUTENBERG, FRIENDS, EUROPARL)),
    *(_python(f"{name}, raw text", partial(vectorize, name), 5) for name in _CORPORA),
    *(
        _python(f"{name}, tokens", partial(vectorize, name, tokens=True), 5)
        for name in (*_CORPORA, FRIENDS)
    ),
    *(_options(name, partial(vectorize, NEWS, **given), 2) for name, given in _OPTIONS.items()),
    *(_widget(name, partial(canvas, name), 2) for name in (NEWS, BOOKS)),
    _widget(f"{NEWS}, after Preprocess Text", partial(canvas, NEWS, preprocess=True), 2),
    _orange("transform(domain) of 20newsgroups-test", convert),
    *(
        _orange(f"5-fold {name}, {BOOKS}", partial(cross_validate, BOOKS, learner))
        for name, learner in _LEARNERS.items()
    ),
    _orange(
        "5-fold Logistic Regression, reuters-r8-train",
        partial(cross_validate, "reuters-r8-train", LogisticRegressionLearner()),
        patience=120,
    ),
    *(
        _canvas(f"5-fold {name}, {BOOKS}", partial(canvas, BOOKS, preprocess=True, learner=name))
        for name in _LEARNERS
    ),
    Case("Study", "Orange3-Text", "importing a folder of papers", import_folder, 3),
    Case("Study", "Orange's PCA", f"PCA widget, {BOOKS}", project, 2),
    *(
        Case("Teaching", "", f"slowest key press in {widget}", partial(type_into, widget))
        for widget in ("Vector Table", "Compare Texts")
    ),
    Case("Teaching", "", "loading the English dictionary", load_dictionary),
    Case("Vocabulary table", "", "slowest sort or search, over 2 million terms", million_terms),
]
