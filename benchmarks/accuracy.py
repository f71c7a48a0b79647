"""python -m benchmarks.accuracy [NLTK_CORPORA] scores Text Classifier beside scikit-learn.

Both run with all their defaults. The folder of NLTK's corpora adds four more data sets.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scripts import offline

offline.prepare()

import numpy as np  # noqa: E402 - Orange must be prepared first
from Orange.data import DiscreteVariable, Domain, StringVariable  # noqa: E402
from orangecontrib.text import Corpus  # noqa: E402
from sklearn.feature_extraction.text import TfidfVectorizer  # noqa: E402
from sklearn.model_selection import KFold  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402
from sklearn.svm import LinearSVC  # noqa: E402

from benchmarks.case import bagged, corpus  # noqa: E402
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
    right = np.zeros(2)
    for train, test in splits:
        theirs = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0))
        theirs.fit(texts[train], classes[train])
        predictions = TextLearner()(bagged(data[train]))(data[test]), theirs.predict(texts[test])
        right += (np.array(predictions) == classes[test]).sum(axis=1)
    return list(100 * right / sum(len(test) for _, test in splits))


def show(name: str, size: int | str, ours: float, theirs: float) -> None:
    print(f"| {name} | {size} | {ours:.2f} | {theirs:.2f} | {ours - theirs:+.2f} |", flush=True)


def main(nltk: Path | None) -> None:
    print("| Corpus | Documents tested | Ours | scikit-learn | Difference |\n" + "|---" * 5 + "|")
    for name in ("reuters-r8", "reuters-r52", "20newsgroups"):
        train, test = shipped(f"{name}-train"), shipped(f"{name}-test")
        split = tuple(np.split(np.arange(len(train) + len(test)), [len(train)]))
        show(f"{name}, test set", len(test), *accuracies(train + test, [split]))
    scores = []
    for name, pairs in unseen(nltk):
        scores.append(accuracies(pairs, list(KFold(5, shuffle=True, random_state=0).split(pairs))))
        show(name, len(pairs), *scores[-1])
    show(f"mean of the last {len(scores)}", "", *np.mean(scores, axis=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
