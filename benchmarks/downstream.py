"""Orange's widgets after our Bag of Words and after Orange3-Text's."""

from functools import partial
from typing import Any

from benchmarks.case import BOOKS, NEWS, Case, Work
from benchmarks.peers import bag
from benchmarks.scale import open_after_source, watched

WIDGETS: dict[str, dict[str, Any]] = {
    "Rank": {},
    "Select Rows": {},
    "Select Columns": {},
    "Data Table": {},
    "PCA": {},
    "t-SNE": {},
    "k-Means": {},
    "Nomogram": {},
    "Word Enrichment": {},
    "Random Forest": {},
    "kNN": {},
    "Predictions": {},
}


def after_bag(name: str, corpus_name: str, ours: bool) -> Work:
    """With the widget's default settings. One that needs a model gets a logistic regression."""
    data = bag(corpus_name, ours)
    flow, widget = open_after_source(name, data)
    links = [("Source", name)]
    if name in ("Nomogram", "Predictions"):
        flow.add("Logistic Regression")
        flow.link("Source", "Logistic Regression")
        links = [("Logistic Regression:Model", name), *links * (name == "Predictions")]
    elif name == "Word Enrichment":
        flow.add("Subset", "Bag of Words")
        flow.run()
        flow["Subset"].Outputs.corpus.send(data[data.Y == 0])
        links = [("Source", f"{name}:Data"), ("Subset", f"{name}:Selected Data")]
    flow.run(timeout=3600)
    return partial(watched, flow, widget, lambda: [flow.link(*ends) for ends in links])


CASES = [
    Case(f"Downstream, {name}", peer, widget, partial(after_bag, widget, name), patience=150)
    for name, peer in ((BOOKS, "Orange3-Text"), (NEWS, ""))
    for widget in WIDGETS
]
