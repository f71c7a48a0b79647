"""Label Documents, with a simulated user who answers from the true classes.

python -m benchmarks.labelling [NLTK_CORPORA] prints how right it is, and how often its intervals
hold the truth. Its times are among the CASES.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from scripts import offline

offline.prepare()

import numpy as np  # noqa: E402 - Orange must be prepared first

from benchmarks.accuracy import Labelled, shipped, unseen  # noqa: E402
from benchmarks.case import NEWS, Case, Timing, Work  # noqa: E402
from orangecontrib.bagofwords.analysis.intervals import wilson  # noqa: E402
from orangecontrib.bagofwords.runners.label_documents.desk import Desk, Question  # noqa: E402
from orangecontrib.bagofwords.runners.label_documents.labels import Labels  # noqa: E402
from orangecontrib.bagofwords.runners.label_documents.runner import (  # noqa: E402
    LabelDocumentsRequest,
    LabelDocumentsResult,
    LabelDocumentsRunner,
)
from orangecontrib.bagofwords.tables.texts import corpus_of  # noqa: E402
from scripts.canvas import Workflow, pause  # noqa: E402

N_DOCUMENTS, N_LABELS, N_RUNS = 4000, 200, 200
#: The simulated user is so quick that the model is trained only after so many answers.
_ANSWERS_AT_ONCE = 10


def some_of(pairs: Labelled, size: int, seed: int) -> Labelled:
    return [pairs[row] for row in np.random.RandomState(seed).permutation(len(pairs))[:size]]


def simulate(pairs: Labelled, seed: int, at_once: int = _ANSWERS_AT_ONCE) -> LabelDocumentsResult:
    """A text's lot follows from its spelling, so each run ends the texts in other punctuation."""
    ending = " " + format(seed, "b").translate(str.maketrans("01", ".;"))
    runner = LabelDocumentsRunner(corpus_of([text + ending for text, _ in pairs]))
    desk = Desk(Labels(tuple(sorted({label for _, label in pairs}))), Question())
    for _ in range(N_LABELS // at_once):
        desk.take(runner.advise(LabelDocumentsRequest(desk.labels, [])), uses_seeds=False)
        for _ in range(at_once):
            desk.answer([pairs[desk.sheet.pool.rows[desk.text]][1]])
    return runner.run(LabelDocumentsRequest(desk.labels, []))


def true_accuracy(pairs: Labelled, result: LabelDocumentsResult) -> float:
    documents = result.documents
    is_models = documents.get_column("Coded by") == 2
    codes = np.array(documents.domain["Code"].values)[documents.get_column("Code").astype(int)]
    return float((codes == np.array([label for _, label in pairs]))[is_models].mean())


def with_rare_code(pairs: Labelled, share: float, size: int) -> Labelled:
    """Of two classes, so that one has this share."""
    rare, common = ([p for p in pairs if p[1] == name] for name in sorted({p[1] for p in pairs}))
    n_rare = round(share * size)
    return some_of(rare, n_rare, 0) + some_of(common, size - n_rare, 0)


def corpora(nltk: Path | None) -> Iterator[tuple[str, Labelled]]:
    for name in ("reuters-r8-train", NEWS):
        yield name, shipped(name)
    yield from (pair for pair in unseen(nltk) if len(pair[1]) > 1500)


def show_accuracies(nltk: Path | None) -> None:
    print("| Corpus | The rest, after 200 labels: mean of 5 runs | The worst run |\n|---|---|---|")
    for name, pairs in corpora(nltk):
        runs = (some_of(pairs, N_DOCUMENTS, seed) for seed in range(5))
        found = [100 * true_accuracy(some, simulate(some, seed)) for seed, some in enumerate(runs)]
        print(f"| {name} | {np.mean(found):.1f} | {min(found):.1f} |", flush=True)


def show_intervals(name: str, pairs: Labelled) -> None:
    labels, rows = np.array([label for _, label in pairs]), []
    for seed in range(N_RUNS):
        result = simulate(pairs, seed, at_once=20)
        sheet, figures = result.advice.sheet, result.shares.figures
        truth = (labels[:, None] == np.array(sheet.names)).mean(axis=0)
        alone = wilson(sheet.codes[sheet.sample.texts].mean(axis=0), len(sheet.sample.texts))
        low, high = (ends[-1] for ends in result.curve.intervals)
        holds = (figures.lows[0] <= truth) & (truth <= figures.highs[0])
        widths = figures.highs[0] - figures.lows[0], alone[1] - alone[0]
        rows.append(
            [holds, *widths, np.full(len(truth), low <= true_accuracy(pairs, result) <= high)]
        )
    holds, ours, theirs, accuracy = 100 * np.mean(rows, axis=0)
    cells = f"{holds.min():.1f}", f"{ours.mean():.1f}", f"{theirs.mean():.1f}", f"{accuracy[0]:.1f}"
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main(nltk: Path | None) -> None:
    show_accuracies(nltk)
    print(
        "\n| Corpus | Shares held, of the worst code | Width | The sample's alone | Accuracy held |"
        "\n|---|---|---|---|---|"
    )
    show_intervals(
        "election tweets, 8 % by one author",
        with_rare_code(shipped("election-tweets-2016"), 0.08, 3000),
    )
    show_intervals("reuters-r8-train", some_of(shipped("reuters-r8-train"), N_DOCUMENTS, 0))
    if nltk:
        reviews = dict(unseen(nltk))["product review sentences"]
        pairs = [(text, "content" if sign == "+" else "angry") for text, sign in reviews]
        show_intervals("product review sentences, 8 % negative", with_rare_code(pairs, 0.08, 2500))
        stock = [(text, "content") for text in ("none", "ok", "fine", "no", "all good", "n/a")]
        show_intervals(
            "1,000 of them, and six stock answers 120 times each",
            some_of(pairs, 1000, 0) + stock * 120,
        )


def in_the_widget(name: str, size: int, _ours: bool) -> Work:
    """The slowest training among the last of 200 labels, and the slowest key press among all."""
    pairs = some_of(shipped(name), size, 0)

    def work() -> Timing:
        flow = Workflow()
        codes = tuple(sorted({label for _, label in pairs}))
        widget = flow.add("Label Documents", labels=Labels(codes).stored())
        widget.show()
        widget.set_corpus(corpus_of([text for text, _ in pairs]))
        first, presses, trainings = flow.run(), [], []
        for number in range(N_LABELS):
            label = pairs[widget.desk.sheet.pool.rows[widget.desk.text]][1]
            start = time.perf_counter()
            widget.page.buttons.buttons[codes.index(label)].click()
            widget.repaint()
            presses.append(time.perf_counter() - start)
            pause(20)
            while number >= N_LABELS - 10 and widget.task:
                pause(5)
            trainings.append(time.perf_counter() - start)
        more = {"First document": f"{first:.2f} s", "Key press": f"{1000 * max(presses):.0f} ms"}
        return Timing(max(trainings[-9:]), more)

    return work


CASES = [
    Case(
        "Label Documents", "", f"retraining, {size:,} of {name}", partial(in_the_widget, name, size)
    )
    for name, size in (("election-tweets-2016", 6444), (NEWS, 10_000))
]

if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
