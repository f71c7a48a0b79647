"""Every widget and Python entry point, from ten documents to ten times a usual corpus."""

import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from AnyQt.QtCore import QTimer
from Orange.data import DiscreteVariable, Domain, StringVariable
from orangecontrib.text import Corpus

from benchmarks.case import NEWS, Case, Timing, Work, bagged, corpus
from orangecontrib.bagofwords import BagOfWords, read_papers
from orangecontrib.bagofwords.analysis.umap_map import WORKER
from orangecontrib.bagofwords.bridge.learner import TextLearner
from scripts.canvas import Workflow, pause

#: Texts, each with the number of its class.
Labelled = list[tuple[str, float]]


def _news() -> Labelled:
    return list(zip(corpus(NEWS).documents, corpus(NEWS).Y, strict=True))


def _long() -> Labelled:
    """Each copy begins at another place in its text, so that no two documents are the same."""
    return [(f"{text[k:]} {text[:k]}", y) for k in range(0, 70, 7) for text, y in _news()]


def _short() -> Labelled:
    pieces = [(text[k : k + 60], y) for text, y in _news() for k in range(0, len(text) - 60, 12)]
    return pieces[:: len(pieces) // 1_000_000][:1_000_000]


def _one() -> Labelled:
    """With ten usual ones, so that there is something to compare it with and to learn."""
    return [(" ".join(corpus(NEWS).documents * 4)[:50_000_000], 0), *_news()[::1200]]


def _terms() -> Labelled:
    return [(" ".join(f"w{i * 100 + j} the" for j in range(100)), i % 2) for i in range(10_000)]


SIZES: dict[str, Callable[[], Labelled]] = {
    "10 documents": lambda: _news()[::1200],
    "usual": _news,
    "long": _long,
    "short": _short,
    "one": _one,
    "terms": _terms,
}


@cache
def sized(size: str) -> Corpus:
    texts, classes = zip(*SIZES[size](), strict=True)
    text, target = StringVariable("Text"), corpus(NEWS).domain.class_var
    domain = Domain([], DiscreteVariable("Group", target.values), [text])
    metas = np.array(texts, object)[:, None]
    return Corpus.from_numpy(
        domain, np.empty((len(texts), 0)), np.array(classes), metas, text_features=[text]
    )


def write_papers(size: str) -> TemporaryDirectory[str]:
    """The texts as files; as 10,000 if there are more."""
    folder, texts = TemporaryDirectory(), sized(size).documents
    for number, part in enumerate(np.array_split(np.array(texts, object), min(len(texts), 10_000))):
        Path(folder.name, f"{number}.txt").write_text("\n".join(part), encoding="utf-8")
    return folder


def watched(flow: Workflow, widget: Any, act: Callable[[], Any]) -> Timing:
    """Until the canvas is at rest. Work can be stopped only where it asks whether it should."""
    ticks, waits, start = [time.perf_counter()], [0.0], getattr(widget, "start", None)

    def timed(task: Callable[[Any], Any], state: Any) -> Any:
        asked, is_stopped = [time.perf_counter()], state.is_interruption_requested
        state.is_interruption_requested = lambda: asked.append(time.perf_counter()) or is_stopped()
        try:
            return task(state)
        finally:
            waits.append(np.diff([*asked, time.perf_counter()]).max())

    if is_ours := ".bagofwords." in type(widget).__module__:
        widget.start = lambda task: start(partial(timed, task))
    timer = QTimer(interval=5, timeout=lambda: ticks.append(time.perf_counter()))
    timer.start()
    act()
    seconds = time.perf_counter() - ticks[0] + flow.run(timeout=3600)
    timer.stop()
    more = {"Longest freeze": f"{np.diff(ticks).max():.2f} s"}
    if is_ours:
        more["Longest wait to stop"] = f"{max(waits):.2f} s"
    said = " ".join(flow.messages().get(widget.name, []))
    return Timing(seconds, more | {"Message": " ".join(said.split())[:70]})


def open_after_source(name: str, data: Corpus, **settings: Any) -> tuple[Workflow, Any]:
    """The widget, on the screen, and a widget "Source" that has sent the data."""
    flow = Workflow()
    source, widget = flow.add("Source", "Bag of Words"), flow.add(name, **settings)
    flow.run()
    source.Outputs.corpus.send(data)
    widget.show()
    pause(300)
    return flow, widget


_SETTINGS = {
    "Codebook": {
        "codebooks": {"My codebook": [("Cars", "car*\nengine\n-car park"), ("The", "the")]}
    },
    "Label Documents": {"uses_given": False},
}


def widget_at(name: str, size: str, _ours: bool, **settings: Any) -> Work:
    data = sized(size)
    if name in ("Word Evidence", "Term Explorer", "Similar Documents", "Document Projection"):
        data = bagged(data, df="smooth_idf", norm="l2")
    flow, widget = open_after_source(name, data, **_SETTINGS.get(name, {}), **settings)
    if name == "Import Papers":
        folder = write_papers(size)
        return partial(watched, flow, widget, lambda: widget.set_folder(folder.name))
    if name == "Word Evidence":
        widget.set_model(TextLearner("multinomial_nb", 0.1)(data))
    return partial(watched, flow, widget, partial(flow.link, "Source", name))


def umap_at(size: str, ours: bool) -> Work:
    work = widget_at("Document Projection", size, ours, method="umap")
    return lambda: (work(), WORKER.end())[0]


def fit_transform(size: str, _ours: bool) -> Work:
    return partial(BagOfWords(df="smooth_idf", norm="l2").fit_transform, sized(size).documents)


def transform_stream(size: str, _ours: bool) -> Work:
    texts = sized(size).documents
    return partial(BagOfWords(df="smooth_idf", norm="l2").fit(texts).transform, iter(texts))


def read_folder(size: str, _ours: bool) -> Work:
    folder = write_papers(size)
    return lambda: sum(len(paper.text) for paper in read_papers(folder.name))


WIDGETS = (
    "Bag of Words",
    "Themes",
    "Codebook",
    "Label Documents",
    "Text Classifier",
    "Word Evidence",
    "Import Papers",
    "Term Explorer",
    "Similar Documents",
    "Document Projection",
    "Vector Table",
    "Compare Texts",
)
_FUNCTIONS = {
    "fit_transform": fit_transform,
    "transform of an iterator": transform_stream,
    "read_papers": read_folder,
}
CASES = [
    *(
        Case(f"Scale: {name}", "", size, partial(widget_at, name, size))
        for name in WIDGETS
        for size in SIZES
    ),
    *(Case("Scale: UMAP", "", size, partial(umap_at, size)) for size in ("10 documents", "usual")),
    *(
        Case(f"Scale: {name}", "", size, partial(prepare, size))
        for name, prepare in _FUNCTIONS.items()
        for size in SIZES
    ),
]
