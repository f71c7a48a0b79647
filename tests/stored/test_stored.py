"""What users stored with a release must open whole in every later one.

Each folder holds files of one format version, and is never changed. To add the folder of a new
version: python -m tests.stored.test_stored
"""

import io
import json
import pickle
from functools import cache
from itertools import compress
from pathlib import Path

if __name__ == "__main__":
    import tests.conftest  # noqa: F401 - prepares Orange

import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.classification import NaiveBayesLearner
from Orange.data import ContinuousVariable, Domain, Table
from orangecontrib.text import Corpus
from orangecontrib.text.preprocess import (
    FrequencyFilter,
    LowercaseTransformer,
    PorterStemmer,
    RegexpTokenizer,
)
from orangecontrib.text.topics.topics import infer_ngrams_corpus

from orangecontrib.bagofwords import BagOfWords
from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.core.bag import FORMAT_VERSION
from scripts.canvas import EXAMPLES, Workflow
from tests.corpora import PETS, bag, make_corpus, make_table, preprocess
from tests.support import dense
from tests.workflows.support import add_file

HERE = Path(__file__).parent
NEW = ["The CAT’s T-cells purr 👍", "Dogs and the dog barking, 猫", "zebra"]
ANSWERS = EXAMPLES / "made-up-survey-answers.csv"
CODEBOOKS = {"My codebook": [("Delivery", "deliver*\nparcel\n-free delivery"), ("App", "app")]}

#: Every class of ours that a saved model or a pickled corpus may name. None of them can move.
STORED_CLASSES = {
    "analysis.classifier": "Classifier Options",
    "analysis.projection": "Components",
    "analysis.regressor": "Regressor",
    "bridge.codebook": "CategoryValue TableCodebook",
    "bridge.columns": "TableBag TermValue",
    "bridge.corpus": "BagCorpus",
    "bridge.extra_terms": "ExtraTerms",
    "bridge.fast.shared_steps": "shared_step",
    "bridge.fast.sharing": "StepGroup",
    "bridge.features": "Features OtherFeatures",
    "bridge.learner": "TextModel",
    "bridge.preprocessing": "KeptTokens Preprocessing TermsAsTokens",
    "bridge.projecting": "ComponentValue Placing",
    "bridge.sources": "CountSource TextSource",
    "bridge.themes": "BagReader ColumnReader TextReader ThemeValue",
    "bridge.topics": "TERM_KEY",
    "core.bag": "FittedBag",
    "core.forms": "FormRules Merged",
    "core.pruning": "ColumnRules",
    "core.recipe": "Recipe",
    "core.terms": "TermRules",
    "core.transformer": "BagOfWords",
    "core.vocabulary": "Hashed Listed WithWildcards",
    "core.weights": "Weighting Weights",
    "core.words": "WordRules",
}


def counts(rows):
    return Table.from_numpy(Domain([*map(ContinuousVariable, "abc")]), np.array(rows, float))


def classes_named_in(pickles):
    named = set()

    class Listing(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith(package := "orangecontrib.bagofwords."):
                named.add((module.removeprefix(package), name))
            return super().find_class(module, name)

    for stored in pickles:
        Listing(io.BytesIO(stored)).load()
    return named


def test_pickles_name_just_the_listed_classes_and_each_has_a_stored_file():
    listed = {(module, name) for module, names in STORED_CLASSES.items() for name in names.split()}
    assert classes_named_in(map(pickle.dumps, things_to_store().values())) <= listed
    assert classes_named_in(path.read_bytes() for path in HERE.glob("*/*.pk*")) == listed


def test_stored_models_and_corpora_recognise_the_columns_of_a_fresh_run():
    fresh = things_to_store()
    for folder in HERE.glob("version-*"):
        model, corpus = (
            pickle.loads((folder / n).read_bytes()) for n in ("naive-bayes.pkcls", "corpus.pkl")
        )
        assert model.original_domain == fresh["naive-bayes.pkcls"].original_domain
        assert corpus.domain == fresh["corpus.pkl"].domain


def results_of_coding(folder):
    found, new = (
        {},
        make_table(["My parcel is late", "The app crashed", "zebra"], text_name="answer"),
    )
    for name, documents in pickle.loads((folder / "coded.pkl").read_bytes()).items():
        added = [v for v in documents.domain if v.compute_value]
        found[name] = np.nan_to_num(new.transform(Domain(added)).X, nan=-1)
    with Workflow(folder / "coding.ows") as flow:
        add_file(flow, folder, folder / "answers.csv")
        for title in ("Themes", "Codebook", "Label Documents"):
            flow.link("File", title)
        flow.run()
        assert flow.messages() == {}
        themes, labelled = (flow.output(t, "Documents") for t in ("Themes", "Label Documents"))
        is_users = labelled.get_column("Coded by") < 2
        found |= {
            "themes' sizes": [flow.output("Themes", "Shares").get_column("Documents")],
            "renamed theme": [themes.get_column("Theme") == themes.domain["Theme"].to_val("Mine")],
            "categories": flow.output("Codebook", "Documents").X[:, -2:],
            "labels": [labelled.get_column(name)[is_users] for name in ("id", "Code", "Coded by")],
        }
    return {name: np.array(values, float) for name, values in found.items()}


def results(folder):
    def load(name):
        return pickle.loads((folder / name).read_bytes())

    corpus, new = Corpus.from_file(str(folder / "corpus.pkl")), make_table(NEW)
    found = {
        "corpus": corpus.X,
        "corpus on new documents": new.transform(corpus.domain).X,
        "transformer": load("transformer.pkl").transform(NEW),
        "text classifier": load("text-classifier.pkcls")(
            new.add_column(ContinuousVariable("Size"), [np.nan] * 3), 1
        ),
        "naive bayes": load("naive-bayes.pkcls")(new, 1),
    }
    places, weighted, topics = load("projection.pkl"), load("counts.pkl"), load("topics.pkl")
    found |= {
        "projection on new documents": new.transform(Domain(places.domain.metas[1:3])).X,
        "counts on new rows": counts([[1, 2, 3]]).transform(weighted.domain).X,
        "topics, bagged again": bag(topics).X,
        "topics' tokens": [[*map(len, topics.tokens)]],
    }
    if (folder / "languages.pkl").exists():
        found["languages"] = np.hstack(
            [dense(b.transform(PETS + NEW)) for b in load("languages.pkl")]
        )
    if (folder / "plain-corpus.pkl").exists():
        (_, words) = infer_ngrams_corpus(plain := load("plain-corpus.pkl"), return_dict=True)
        assert set(words.values()) == {v.name for v in compress(plain.domain, plain.X.sum(0).A1)}
    if (folder / "ratings.pkcls").exists():
        found["ratings"] = [load("ratings.pkcls")(new[:, "Text"])]
    if (folder / "coding.ows").exists():
        found |= results_of_coding(folder)
    with Workflow(folder / "workflow.ows") as flow:
        flow.run()
        assert flow.messages() == {}
        found["workflow's bag"] = flow.output("Bag of Words", "Corpus").X
        found["workflow's evidence"] = flow.output("Word Evidence", "Evidence").X
        for title, channel in {
            "Term Explorer": "Terms",
            "Similar Documents": "Pairs",
            "Document Projection": "Loadings",
            "Vector Table": "Table",
            "Compare Texts": "Comparison",
        }.items():
            found[title] = flow.output(title, channel).X
        found["Import Papers"] = np.array(
            [[*map(len, flow.output("Import Papers", "Corpus").documents)]]
        )
    return {name: dense(matrix).tolist() for name, matrix in found.items()}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_stored_files_give_the_results_that_they_gave(version):
    folder = HERE / f"version-{version}"
    found = results(folder)
    for name, expected in json.loads((folder / "results.json").read_text()).items():
        if (version, name) == (1, "Term Explorer"):  # it then tested words, not documents
            found[name], expected = np.array(found[name])[:, :8], np.array(expected)[:, :8]
        # The workflow's model is trained anew, to the tolerance of its optimisers.
        assert_allclose(
            found[name], expected, atol=1e-4 if "evidence" in name else 1e-6, err_msg=name
        )


def coded_documents():
    answers = Table.from_file(str(ANSWERS))[:90]
    bagged = bag(answers, stop_language="en")
    without_text = bagged.transform(Domain(bagged.domain.attributes))
    coded = {}
    with Workflow() as flow:
        themes, codebook = flow.add("Themes"), flow.add("Codebook", codebooks=CODEBOOKS)
        for name, widget, data in (
            ("themes of text", themes, answers),
            ("themes of a bag", themes, bagged),
            ("themes of columns", themes, without_text),
            ("codebook", codebook, answers),
        ):
            widget.set_corpus(data)
            widget.handleNewSignals()
            flow.run()
            coded[name] = flow.output(widget.name, "Documents")[:3]
    return coded


@cache
def things_to_store():
    steps = LowercaseTransformer(), RegexpTokenizer(), PorterStemmer(), FrequencyFilter(2)
    corpus = bag(
        preprocess(make_corpus(), *steps), df="idf", ngram_range=(1, 2), max_df="90%", language=None
    )
    sized = make_corpus([*PETS[:3], NEW[0]]).add_column(ContinuousVariable("Size"), range(4))
    with Workflow() as flow:
        flow.add("Document Projection", n_components=2).set_data(bag(make_corpus(), df="idf"))
        flow.run()
        places = flow.output("Document Projection", "Corpus")
    return {
        "coded.pkl": coded_documents(),
        "projection.pkl": places,
        "languages.pkl": [
            BagOfWords(
                language="en",
                word_forms="stems",
                phrases=True,
                html=True,
                hashtags=True,
                stop_words="en",
                synonyms=[["pet", "cat"]],
            ).fit([*PETS * 3, "a <b>T-cell</b> #cat"]),
            BagOfWords(language="zh", vocabulary=["cat*", "猫", "dog bark*"]).fit(PETS),
        ],
        "counts.pkl": bag(counts([[3, 0, 1], [0, 2, 1], [1, 0, 0]]), df="idf", norm="l2"),
        "topics.pkl": bag(make_corpus(), min_df=2).extend_attributes(np.ones((4, 1)), ["Topic 1"]),
        "corpus.pkl": corpus,
        "plain-corpus.pkl": Corpus.from_table(corpus.domain, corpus),  # as the Corpus widget sends
        "ratings.pkcls": TextLearner()(
            sized.transform(Domain([], sized.domain["Size"], sized.domain.metas))
        ),
        "transformer.pkl": BagOfWords("bm25", "entropy", "pivoted", n_features=9).fit(NEW),
        "text-classifier.pkcls": TextLearner(other_columns=["Size"])(
            bag(sized, stop_language="en")
        ),
        "naive-bayes.pkcls": NaiveBayesLearner()(
            bag(make_corpus(), analyzer="char_wb", language=None, html=False)
        ),
    }


def store(folder):
    (folder / "papers").mkdir(parents=True)
    (folder / "papers" / "owls.txt").write_text("Owls hunt at mid-\nnight: www.example.org")
    for name, stored in things_to_store().items():
        (folder / name).write_bytes(pickle.dumps(stored, protocol=4))
    with Workflow() as flow:
        flow.add("Corpus", recent_files=["deerwester.tab"])
        flow.add("Bag of Words", tf="log", min_df="20%", exclude=["of"], ngram_range=(1, 2))
        flow.add("Text Classifier", method="complement_nb", is_automatic=False, regularization=0.5)
        flow.add("Word Evidence", selection=[3], against="graphs")
        flow.chain("Corpus", "Bag of Words", "Text Classifier")
        flow.link("Text Classifier:Model", "Word Evidence")
        flow.link("Corpus", "Word Evidence")
        flow.add("Term Explorer", selected=["system"], group=("Category", "graphs"))
        flow.add("Similar Documents", view=2, typed="graph", scoring="bm25")
        flow.add("Document Projection", method="lsa", n_components=3)
        for title in ("Term Explorer", "Similar Documents", "Document Projection"):
            flow.link("Bag of Words", title)
        flow.scheme.set_runtime_env("basedir", str(folder))
        importing = flow.add("Import Papers", relative_folder="papers", drop_urls=False)
        flow.add("Vector Table", typed="a b a\nb c", stage="tf_idf", logarithm="log", practice=True)
        flow.add("Compare Texts", typed=("owl owl", "an owl"), counts=True, word_pairs=True)
        flow.run()
        importing.folder = ""  # as if it had been saved on another computer
        flow.save(folder / "workflow.ows")
    lines = ANSWERS.read_text(encoding="utf-8").splitlines(keepends=True)
    (folder / "answers.csv").write_text("".join(lines[:91]), encoding="utf-8")
    with Workflow() as flow:
        add_file(flow, folder, folder / "answers.csv")
        themes = flow.add("Themes", n_themes=5, selected=[2], shares_by="region")
        flow.add("Codebook", codebooks=CODEBOOKS, measure="presence")
        labelling = flow.add("Label Documents", labels={"codes": ["a", "b"]})
        for title in ("Themes", "Codebook", "Label Documents"):
            flow.link("File", title)
        flow.run()
        for codes in (["a"], None, ["b"], ["b"], ["a"], ["a"]):
            labelling.act(labelling.desk.answer, codes)
        moved = themes.shown.keys.selection([0, 1])
        for step in (
            {"do": "merge", "themes": [0, 1], "into": 0},
            {"do": "rename", "theme": 0, "name": "Mine"},
            {"do": "split", "theme": 2},
            {"do": "start", "words": "refund, gift card"},
            {"do": "move", "documents": moved, "into": 0},
        ):
            themes.change(step)
            flow.run()
        flow.scheme.remove_node(flow.node("File"))  # whose path would be pickled
        flow.run()
        flow.save(folder / "coding.ows")
    (folder / "results.json").write_text(json.dumps(results(folder)))


if __name__ == "__main__":
    store(HERE / f"version-{FORMAT_VERSION}")
