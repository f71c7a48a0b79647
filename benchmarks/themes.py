"""Themes' times, and with `python -m benchmarks.themes [NLTK_CORPORA]` its agreement with classes.

The method was tuned on the test parts of 20newsgroups, reuters-r8 and reuters-r52, on pieces of
those, and on product_reviews_1 and pros_cons. None of them is scored here.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from scripts import offline

offline.prepare()

import numpy as np  # noqa: E402 - Orange must be prepared first
from gensim.matutils import Sparse2Corpus  # noqa: E402
from gensim.models import LdaModel  # noqa: E402
from sklearn.cluster import KMeans  # noqa: E402
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer  # noqa: E402
from sklearn.metrics import normalized_mutual_info_score  # noqa: E402

from benchmarks.case import NEWS, Case, Work, corpus  # noqa: E402
from orangecontrib.bagofwords.runners.themes.runner import ThemesRequest, ThemesRunner  # noqa: E402
from orangecontrib.bagofwords.tables.texts import corpus_of  # noqa: E402

Labelled = list[tuple[str, str]]


def themes(texts: list[str], k: int | None = None) -> np.ndarray:
    return ThemesRunner(corpus_of(texts)).run(ThemesRequest(k)).overview.places


def against_lda(is_ours: bool) -> Work:
    """Ours starts from raw text; LDA gets its counts, and Topic Modelling's settings."""
    texts = corpus(NEWS).documents
    if is_ours:
        return partial(themes, texts, 20)
    counter = CountVectorizer(stop_words="english", min_df=3, max_df=0.5)
    counts = Sparse2Corpus(counter.fit_transform(texts), documents_columns=False)
    return lambda: list(LdaModel(counts, 20, random_state=0, iterations=200, passes=5)[counts])


def tweets(_is_ours: bool) -> Work:
    return partial(themes, corpus("election-tweets-2016").documents[:3000])


def repeated(times: int, _is_ours: bool) -> Work:
    return partial(themes, corpus(NEWS).documents * times)


CASES = [
    Case("Themes", "LDA", f"20 themes of {NEWS}", against_lda),
    Case("Themes alone", "", "3,000 tweets", tweets, repeats=3),
    *(Case("Themes alone", "", f"{NEWS} × {n}", partial(repeated, n)) for n in (1, 3, 10)),
]


def shipped(name: str, column: str | None = None) -> Labelled:
    data = corpus(name)
    target = data.domain[column] if column else data.domain.class_var
    return list(zip(data.documents, map(target.str_val, data.get_column(target)), strict=True))


def commonest(pairs: Labelled, n_classes: int) -> Labelled:
    wanted = dict(Counter(label for _, label in pairs).most_common(n_classes))
    return [pair for pair in pairs if pair[1] in wanted]


def corpora(nltk: Path | None) -> Iterator[tuple[str, Labelled]]:
    yield NEWS, shipped(NEWS)
    yield "reuters-r8-train", shipped("reuters-r8-train")
    yield "Slovene comments, by topic", shipped("slo-opinion-corpus", "Category")
    if nltk is None:
        return

    def lines(pattern: str, encoding: str = "latin-1") -> list[tuple[str, str]]:
        paths = [path for path in sorted(nltk.glob(pattern)) if "README" not in path.name]
        return [(s, path.name) for path in paths for s in path.read_text(encoding).splitlines()]

    reviews = [(*s.split("##", 1), name) for s, name in lines("product_reviews_2/*") if "##" in s]
    noted = [(text, re.findall(r"([a-z ]+)\[[+-]", notes)) for notes, text, _ in reviews]
    features = [(text, found[0].strip()) for text, found in noted if len(found) == 1]
    yield "product_reviews_2 sentences, by feature", commonest(features, 20)
    yield "product_reviews_2 sentences, by product", [(text, name) for _, text, name in reviews]
    listed = [line.split() for line, _ in lines("reuters/cats.txt") if line.startswith("training")]
    headlines = [
        ((nltk / "reuters" / path).read_text("latin-1").partition("\n")[0], labels[0])
        for path, *labels in listed
        if len(labels) == 1
    ]
    yield "Reuters headlines", commonest(headlines, 8)
    questions = [line.split(" ", 1) for line, _ in lines("qc/train.txt")]
    yield "TREC questions, by kind of answer", [(text, label) for label, text in questions]


def main(nltk: Path | None) -> None:
    print("| Corpus | Documents | Classes | k-means | Themes | Themes, own number | Number |")
    print("|---" * 7 + "|")
    for name, pairs in corpora(nltk):
        texts, labels = map(list, zip(*pairs, strict=True))
        k, score = len(set(labels)), partial(normalized_mutual_info_score, labels)
        weights = TfidfVectorizer(stop_words="english").fit_transform(texts)
        plain = [score(KMeans(k, random_state=seed).fit_predict(weights)) for seed in range(5)]
        chosen = themes(texts)
        scores = (f"{s:.3f}" for s in (np.mean(plain), score(themes(texts, k)), score(chosen)))
        cells = name, f"{len(texts):,}", k, *scores, chosen.max()
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
