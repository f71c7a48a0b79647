"""Similar Documents: neighbours beside scikit-learn, and the waits on a large corpus."""

import time
from functools import partial
from typing import Any

from AnyQt.QtCore import QEventLoop
from AnyQt.QtWidgets import QApplication
from sklearn.neighbors import NearestNeighbors

from benchmarks.case import NEWS, Case, Timing, Work, bagged, corpus
from benchmarks.scale import open_after_source, sized, watched
from orangecontrib.bagofwords import BagOfWords
from orangecontrib.bagofwords.analysis.similarity import finished, neighbours
from orangecontrib.bagofwords.runners.similar_documents import NEAR_DUPLICATE, NEIGHBOURS

WIDGET = "Similar Documents"
TF_IDF = {"df": "smooth_idf", "norm": "l2"}


def ten_neighbours(ours: bool) -> Work:
    matrix = BagOfWords("sublinear", "smooth_idf", "l2").fit_transform(corpus(NEWS).documents)
    if ours:
        return lambda: finished(neighbours(matrix, 10))
    peer = NearestNeighbors(n_neighbors=10, metric="cosine", algorithm="brute")
    return peer.fit(matrix).kneighbors


def whole_list(weighting: dict[str, str], _ours: bool, **settings: Any) -> Work:
    flow, widget = open_after_source(WIDGET, bagged(sized("long"), **weighting), **settings)
    fills: list[float] = []
    widget.list.model().modelReset.connect(lambda: fills.append(time.perf_counter()))

    def work() -> Timing:
        start = time.perf_counter()
        timing = watched(flow, widget, partial(flow.link, "Source", WIDGET))
        more = {"First results": f"{fills[0] - start:.1f} s", "List": widget.extent.text()}
        return Timing(timing.seconds, more | timing.more)

    return work


def first_neighbours(_ours: bool) -> Work:
    flow, widget = open_after_source(WIDGET, bagged(sized("long"), **TF_IDF), view=NEIGHBOURS)

    def work() -> None:
        flow.link("Source", WIDGET)
        while widget.shown is None and not widget.Error.active:
            QApplication.processEvents(QEventLoop.WaitForMoreEvents)
        widget.cancel()

    return work


_long = partial(Case, "Similar Documents, on Long", "")
CASES = [
    Case("Neighbours", "scikit-learn", f"10 of each document, {NEWS}", ten_neighbours, 3),
    _long("the closest pairs", partial(whole_list, TF_IDF)),
    _long("all near-duplicates", partial(whole_list, TF_IDF, least_cosine=NEAR_DUPLICATE)),
    _long("the same, from counts", partial(whole_list, {}, least_cosine=NEAR_DUPLICATE)),
    Case("Similar Documents' neighbours, on Long", "", "the first results", first_neighbours),
]
