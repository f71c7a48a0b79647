"""python -m benchmarks.accuracy [NLTK_CORPORA] scores Text Classifier beside scikit-learn.

Both run with all their defaults. The folder of NLTK's corpora adds more data sets, and fastText is
scored too if it is installed.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scripts import offline

offline.prepare()

import numpy as np  # noqa: E402 - Orange must be prepared first
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable  # noqa: E402
from orangecontrib.text import Corpus  # noqa: E402
from sklearn.feature_extraction.text import TfidfVectorizer  # noqa: E402
from sklearn.linear_model import Ridge  # noqa: E402
from sklearn.metrics import r2_score  # noqa: E402
from sklearn.model_selection import KFold  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402
from sklearn.svm import LinearSVC  # noqa: E402

from benchmarks.case import bagged, corpus  # noqa: E402
from benchmarks.classifying import HAS_FASTTEXT, fasttext_classes  # noqa: E402
from orangecontrib.bagofwords.bridge.learner import TextLearner  # noqa: E402

Labelled = list[tuple[str, str]]


def shipped(name: str, column: str | None = None, most_classes: int | None = None) -> Labelled:
    data = corpus(name)
    target = data.domain[column] if column else data.domain.class_var
    labels = list(map(target.str_val, data.get_column(target)))
    wanted = {label for label, _ in Counter(labels).most_common(most_classes)} - {"?"}
    return [pair for pair in zip(data.documents, labels, strict=True) if pair[1] in wanted]


def unseen(nltk: Path | None) -> Iterator[tuple[str, Labelled]]:
    """Corpora that played no part in choosing the defaults."""
    yield "election tweets, by author", shipped("election-tweets-2016")
    yield "Friends lines, by the six main speakers", shipped("friends-transcripts", "Author", 6)
    yield "Slovene comments, by sentiment", shipped("slo-opinion-corpus", "Score text")
    yield "Slovene comments, by topic", shipped("slo-opinion-corpus", "Category")
    yield "Grimm tales, by type", shipped("grimm-tales")
    if nltk is None:
        return

    def lines(pattern: str) -> list[tuple[str, Path]]:
        paths = sorted(nltk.glob(pattern))
        return [(line, path) for path in paths for line in path.read_text("latin-1").splitlines()]

    yield "film review sentences", [(s, p.suffix) for s, p in lines("sentence_polarity/rt-*")]
    rated = [(re.search(r"\[([+-])\d.*##(.+)", s)) for s, _ in lines("product_reviews_[12]/*.txt")]
    yield "product review sentences", [(found[2], found[1]) for found in rated if found]
    yield "TREC questions", [(s.split(" ", 1)[1], s.split(":")[0]) for s, _ in lines("qc/t*.txt")]
    samples = sorted(nltk.glob("brown/c[a-r][0-9][0-9]"))
    yield "Brown, by genre", [(re.sub(r"/\S+", "", p.read_text()), p.name[1]) for p in samples]


def accuracies(pairs: Labelled, splits: list[tuple[np.ndarray, np.ndarray]]) -> list[float]:
    texts, labels = np.array(pairs, object).T
    names, classes = np.unique(labels, return_inverse=True)
    domain = Domain([], DiscreteVariable("Class", names), [StringVariable("Text")])
    data = Corpus.from_numpy(domain, np.empty((len(texts), 0)), classes, texts[:, None].copy())
    right = np.zeros(2 + HAS_FASTTEXT)
    for train, test in splits:
        theirs = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0))
        theirs.fit(texts[train], classes[train])
        predictions = [TextLearner()(bagged(data[train]))(data[test]), theirs.predict(texts[test])]
        if HAS_FASTTEXT:
            predictions.append(fasttext_classes(texts[train], classes[train], texts[test]))
        right += (np.array(predictions) == classes[test]).sum(axis=1)
    return list(100 * right / sum(len(test) for _, test in splits))


def show(name: str, size: int | str, ours: float, theirs: float, *more: float) -> None:
    cells = [name, str(size), f"{ours:.2f}", f"{theirs:.2f}", f"{ours - theirs:+.2f}"]
    print("|", " | ".join(cells + [f"{score:.2f}" for score in more]), "|", flush=True)


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|{'---|' * len(cells)}")


def numbered(nltk: Path | None) -> Iterator[tuple[str, list[tuple[str, float]]]]:
    """Corpora with a number to predict. None played a part in choosing the defaults."""
    for title, name, column, change in (
        ("Slovene comments, by score", "slo-opinion-corpus", "Score", float),
        (
            "election tweets, by the logarithm of retweets",
            "election-tweets-2016",
            "Retweet count",
            np.log1p,
        ),
        ("Friends lines, by season", "friends-transcripts", "Season", float),
    ):
        yield title, [(text, change(float(value))) for text, value in shipped(name, column)]
    if nltk is None:
        return
    paths = sorted(nltk.glob("product_reviews_[12]/*.txt"))
    lines = [line.partition("##") for p in paths for line in p.read_text("latin-1").splitlines()]
    rated = [(text, [*map(int, re.findall(r"\[([+-]\d)\]", marks))]) for marks, _, text in lines]
    yield "product review sentences, by strength", [(t, np.mean(r)) for t, r in rated if t and r]
    speeches = [
        (p.read_text("latin-1"), int(p.name[:4])) for p in sorted(nltk.glob("inaugural/[12]*"))
    ]
    yield "inaugural addresses, by year", speeches
    yield (
        "their paragraphs",
        [(s, year) for t, year in speeches for s in t.splitlines() if s.strip()],
    )


def explained(pairs: list[tuple[str, float]]) -> list[float]:
    """R² in per cent, ours and that of a ridge with α = 1."""
    texts, values = np.array([text for text, _ in pairs], object), np.array([v for _, v in pairs])
    domain = Domain([], ContinuousVariable("Value"), [StringVariable("Text")])
    data = Corpus.from_numpy(domain, np.empty((len(texts), 0)), values, texts[:, None].copy())
    predicted = np.empty((2, len(texts)))
    for train, test in KFold(5, shuffle=True, random_state=0).split(texts):
        theirs = make_pipeline(TfidfVectorizer(), Ridge(1.0)).fit(texts[train], values[train])
        ours = TextLearner()(bagged(data[train]))
        predicted[:, test] = ours(data[test]), theirs.predict(texts[test])
    return [100 * r2_score(values, found) for found in predicted]


def main(nltk: Path | None) -> None:
    more = ["fastText"] if HAS_FASTTEXT else []
    heading("Corpus", "Documents tested", "Ours", "scikit-learn", "Difference", *more)
    for name in ("reuters-r8", "reuters-r52", "20newsgroups"):
        train, test = shipped(f"{name}-train"), shipped(f"{name}-test")
        split = tuple(np.split(np.arange(len(train) + len(test)), [len(train)]))
        show(f"{name}, test set", len(test), *accuracies(train + test, [split]))
    scores = []
    for name, pairs in unseen(nltk):
        scores.append(accuracies(pairs, list(KFold(5, shuffle=True, random_state=0).split(pairs))))
        show(name, len(pairs), *scores[-1])
    show(f"mean of the last {len(scores)}", "", *np.mean(scores, axis=0))
    heading("Corpus", "Documents", "Ours", "Ridge", "Difference")
    for name, rated in numbered(nltk):
        show(name, len(rated), *explained(rated))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
