"""The Language, word forms and phrases, on English with capitals and punctuation."""

from functools import partial

import Stemmer
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.case import Case, Timing, Work
from benchmarks.peers import THEIR_WIDGET
from benchmarks.texts import FRIENDS, GUTENBERG, texts
from orangecontrib.bagofwords import BagOfWords
from scripts.canvas import Workflow

_STEMMING = [
    ("preprocess.transform", {}),
    ("preprocess.tokenize", {}),
    ("preprocess.normalize", {"method": 1, "snowball_language": "en"}),
]


def _ours(name: str, **options: object) -> Work:
    return partial(BagOfWords(df="smooth_idf", norm="l2", **options).fit_transform, texts(name))


def language(name: str, ours: bool) -> Work:
    return _ours(name, language="en", html=True) if ours else _ours(name)


def stems(name: str, ours: bool) -> Work:
    if ours:
        return _ours(name, language="en", word_forms="stems")
    words, stemmer = TfidfVectorizer().build_analyzer(), Stemmer.Stemmer("english")
    vectorizer = TfidfVectorizer(analyzer=lambda text: stemmer.stemWords(words(text)))
    return partial(vectorizer.fit_transform, texts(name))


def phrases(name: str, ours: bool) -> Work:
    """The peer gets its tokens free, and takes the two passes that four words need."""
    if ours:
        return _ours(name, language="en", phrases=True)
    tokens = list(map(TfidfVectorizer().build_analyzer(), texts(name)))

    def work() -> None:
        joined = tokens
        for _ in range(2):
            found = Phrases(joined, connector_words=ENGLISH_CONNECTOR_WORDS).freeze()
            joined = list(found[joined])

    return work


def stemming_widgets(ours: bool) -> Work:
    flow = Workflow()
    flow.add("Corpus", recent_files=[f"{FRIENDS}.tab"])
    if ours:
        flow.add(first := "Bag", "Bag of Words", word_forms="stems")
    else:
        flow.add(
            first := "Preprocess Text", storedsettings={"name": "", "preprocessors": _STEMMING}
        )
        flow.add("Bag", THEIR_WIDGET)
        flow.link(first, "Bag")
    flow.run()

    def work() -> Timing:
        flow.link("Corpus", first)
        seconds = flow.run(timeout=3600)
        if flow.output("Bag", "Corpus") is None or flow.messages():
            raise RuntimeError(f"No result: {flow.messages()}")
        return Timing(seconds)

    return work


CASES = [
    *(
        Case("Languages", peer, f"{work}, {name}", partial(prepare, name), repeats)
        for peer, work, prepare, repeats in (
            ("general rules", "English and HTML", language, 7),
            ("scikit-learn with PyStemmer", "stems", stems, 3),
            ("gensim's Phrases", "phrases", phrases, 2),
        )
        for name in (FRIENDS, GUTENBERG)
    ),
    Case("Languages", "Orange3-Text", f"the widget with stems, {FRIENDS}", stemming_widgets, 2),
]
