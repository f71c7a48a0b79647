"""Bag of Words on a real scheme, with the real widgets after it."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from AnyQt.QtCore import Qt
from numpy.testing import assert_allclose
from Orange.evaluation import CA
from Orange.widgets.unsupervised.owdistances import Cosine
from scipy.spatial.distance import cdist

from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from tests.corpora import names
from tests.support import TESTS, dense
from tests.workflows.support import add_bag, add_file

WORDS = [("transform", {}), ("tokenize", {})]
STEMS = [*WORDS, ("normalize", {})]
TFIDF = {"df": "idf", "norm": "l2"}


def run(flow):
    flow.run()
    assert flow.messages() == {}


def add_new_documents(flow, folder):
    path = folder / "new.tab"
    rows = ["sea sky\tstring", "class\tmeta", "sea\tWHALES, TIDES", "sky\tMoons orbiting"]
    path.write_text("\n".join(["Subject\tText", *rows]), encoding="utf-8")
    flow.add("New", "Corpus", recent_files=[str(path)])


@pytest.mark.parametrize(("is_dense", "expected"), [(False, "comet=1, "), (True, "0")])
def test_data_table_shows_the_numbers(flow, tmp_path, is_dense, expected):
    add_bag(flow, tmp_path, tf="binary", dense=is_dense)
    table = flow.add("Data Table")
    flow.link("Bag of Words", "Data Table")
    run(flow)
    model = table.view.model()
    cells = [model.index(0, c).data(Qt.DisplayRole) for c in range(model.columnCount())]
    assert any(str(cell).startswith(expected) for cell in cells), cells


@pytest.mark.parametrize("learner", ["SVM", "Logistic Regression", "Naive Bayes"])
@pytest.mark.web_view
def test_cross_validation_confusion_matrix_and_corpus_viewer(flow, tmp_path, learner):
    add_bag(flow, tmp_path, WORDS, n_each=10, **TFIDF)
    for title in (learner, "Test and Score", "Confusion Matrix", "Corpus Viewer"):
        flow.add(title)
    flow.chain("Bag of Words", "Test and Score", "Confusion Matrix", "Corpus Viewer")
    flow.link(f"{learner}:Learner", "Test and Score")
    run(flow)
    assert CA(flow.output("Test and Score", "Evaluation Results")).tolist() == [1]
    flow["Confusion Matrix"].select_correct()
    run(flow)
    viewer = flow["Corpus Viewer"]
    results = flow.output("Test and Score", "Evaluation Results")
    correct = results.data[results.row_indices[results.predicted[0] == results.actual]]
    assert sorted(viewer.corpus.documents) == sorted(correct.documents)
    assert "star" not in [variable.name for variable in viewer.display_features]


@pytest.mark.parametrize("by_reference", [False, True])
def test_new_documents_get_the_training_preprocessing(flow, tmp_path, by_reference):
    add_bag(flow, tmp_path, STEMS, **TFIDF)
    add_new_documents(flow, tmp_path)
    flow.add("Logistic Regression")
    flow.add("Predictions")
    flow.add("Test and Score", resampling=5)
    new = "New"
    if by_reference:
        flow.add(new := "New bag", "Bag of Words")
        flow.link("New", new)
        flow.link("Bag of Words", f"{new}:Reference")
    flow.chain("Bag of Words", "Logistic Regression")
    flow.link("Logistic Regression:Model", "Predictions")
    flow.link("Logistic Regression:Learner", "Test and Score")
    flow.link("Bag of Words", "Test and Score:Data")
    flow.link(new, "Predictions:Data")
    flow.link(new, "Test and Score:Test Data")
    run(flow)
    for title in ("Predictions", "Test and Score"):
        results = flow.output(title, "Evaluation Results")
        assert results.predicted.tolist() == [[0, 1]]
        assert results.probabilities.max(axis=2).min() > 0.55  # no word matches unless stemmed


LOAD_AND_PREDICT = """
import sys
from pathlib import Path
from scripts import offline
offline.prepare()
from scripts.canvas import Workflow
from tests.workflows.support import add_file
folder = Path(sys.argv[1])
with Workflow() as flow:
    loader = flow.add("Load Model")
    loader.add_path(str(folder / "model.pkcls"))
    loader.open_file()
    add_file(flow, folder, folder / "new.tab")
    flow.add("Predictions")
    flow.link("Load Model", "Predictions")
    flow.link("File", "Predictions")
    flow.run()
    print(flow.output("Predictions", "Evaluation Results").probabilities[0].tolist())
"""


def test_a_saved_model_predicts_the_same_in_a_new_process(flow, tmp_path):
    add_bag(flow, tmp_path, STEMS, **TFIDF, ngram_range=(1, 2), min_df=2)
    add_new_documents(flow, tmp_path)
    flow.add("Logistic Regression")
    saver = flow.add("Save Model")
    flow.chain("Bag of Words", "Logistic Regression", "Save Model")
    run(flow)
    saver.filename = str(tmp_path / "model.pkcls")
    saver.save_file()
    model = flow.output("Logistic Regression", "Model")
    expected = model(flow.output("New", "Corpus"), model.Probs)
    assert expected[0, 0] > 0.55
    command = [sys.executable, "-c", LOAD_AND_PREDICT, str(tmp_path)]
    done = subprocess.run(command, cwd=TESTS.parent, capture_output=True, text=True, check=False)
    assert str(expected.tolist()) in done.stdout, done.stderr


def test_data_sampler_keeps_the_fast_corpus_and_word_enrichment_finds_its_words(flow, tmp_path):
    add_bag(flow, tmp_path)
    flow.add("Data Sampler", sampling_type=1, sampleSizeNumber=1)
    enrichment = flow.add(
        "Word Enrichment", filter_by_p=True, filter_p_value=0.4, filter_by_fdr=False
    )
    flow.link("Bag of Words", "Data Sampler")
    flow.link("Bag of Words", "Word Enrichment:Data")
    flow.link("Data Sampler:Data Sample", "Word Enrichment:Selected Data")
    run(flow)
    sample = flow.output("Data Sampler", "Data Sample")
    assert type(sample) is BagCorpus
    own = {name for name, value in zip(names(sample), dense(sample.X)[0], strict=True) if value}
    items = [
        enrichment.sig_words.topLevelItem(i)
        for i in range(enrichment.sig_words.topLevelItemCount())
    ]
    found = {item.text(0) for item in items}
    assert found
    assert found <= own - {"the", "of"}


@pytest.mark.web_view
def test_word_cloud_shows_the_mean_weights(flow, tmp_path):
    add_bag(flow, tmp_path, df="idf")
    cloud = flow.add("Word Cloud")
    flow.link("Bag of Words", "Word Cloud:Corpus")
    run(flow)
    terms = flow.output("Bag of Words", "Terms")
    means = dict(zip(terms.metas[:, 0], terms.get_column("Mean weight"), strict=True))
    assert dict(cloud.corpus_counter) == pytest.approx({t: m for t, m in means.items() if m})


@pytest.mark.parametrize("method", [0, 1], ids=["LDA", "LSI"])
@pytest.mark.parametrize(
    ("steps", "options"),
    [
        pytest.param((), {"df": "idf"}, id="01 a word in every document, raw text"),
        pytest.param(WORDS, {"df": "idf", "min_df": 3}, id="01 tokens, pruned"),
        pytest.param(
            [*WORDS, ("ngrams", {"start": 2, "end": 2})], {"df": "idf"}, id="15 bigrams only"
        ),
    ],
)
def test_topics_carry_the_right_words(flow, tmp_path, steps, options, method):
    add_bag(flow, tmp_path, steps, **options)
    widget = flow.add("Topic Modelling", method_index=method)
    flow.link("Bag of Words", "Topic Modelling")
    flow.run()
    bag, topics = (
        flow.output("Bag of Words", "Corpus"),
        flow.output("Topic Modelling", "All Topics"),
    )
    has_values = dense(bag.X).any(axis=0)
    assert names(topics) == [
        name for name, kept in zip(names(bag), has_values, strict=True) if kept
    ]
    if method == 1:  # the first topic is the first singular vector
        values, vectors = np.linalg.svd(dense(bag.X)[:, has_values])[1:]
        weights = dict(widget.model.model.show_topic(0, topn=1000))
        topic = np.array([weights.get(name, 0) for name in names(topics)])
        strongest = vectors[np.isclose(values, values[0], rtol=1e-4).nonzero()[0]]
        assert np.linalg.norm(strongest @ topic) == pytest.approx(1, abs=1e-3)


def test_cosine_distances(flow, tmp_path):
    add_bag(flow, tmp_path, **TFIDF)
    flow.add("Distances", metric_id=Cosine)
    flow.link("Bag of Words", "Distances")
    flow.run()
    matrix = dense(flow.output("Bag of Words", "Corpus").X)
    expected = cdist(matrix, matrix, "cosine")
    assert_allclose(np.array(flow.output("Distances", "Distances")), expected, atol=1e-9)


def test_the_first_principal_component_separates_the_subjects(flow, tmp_path):
    add_bag(flow, tmp_path, **TFIDF)
    flow.add("PCA", normalize=False)
    flow.link("Bag of Words", "PCA")
    flow.run()
    projected = flow.output("PCA", "Transformed Data")
    assert abs(np.corrcoef(np.sign(projected.X[:, 0]), projected.Y)[0, 1]) == pytest.approx(1)


def test_dense_output_opens_heat_map_and_manifold_learning(flow, tmp_path):
    add_bag(flow, tmp_path, dense=True, hidden=False)
    heat_map = flow.add("Heat Map")
    flow.add("Manifold Learning", manifold_method_index=1)
    flow.link("Bag of Words", "Heat Map")
    flow.link("Bag of Words", "Manifold Learning")
    run(flow)
    assert heat_map.data.X.shape == flow.output("Bag of Words", "Corpus").X.shape
    assert np.isfinite(flow.output("Manifold Learning", "Transformed Data").get_column("C0")).all()


def test_save_data_offers_our_formats_for_a_sparse_corpus(flow, tmp_path):
    add_bag(flow, tmp_path)
    saver = flow.add("Save Data")
    flow.link("Bag of Words", "Save Data")
    run(flow)
    assert saver.default_valid_filter().startswith("Pickled")
    assert sum(name.startswith("Bag of words") for name in saver.valid_filters()) == 10
    saver.filter, saver.filename = "Bag of words: wide CSV (*.csv)", str(tmp_path / "out.csv")
    saver.save_file()
    assert pd.read_csv(saver.filename)["the"].tolist() == [2] * 12
    saver.filename = str(tmp_path / "no such folder" / "out.csv")
    saver.save_file()
    assert saver.Error.general_error.is_shown()


@pytest.mark.parametrize("source", ["Word List", "File"])
def test_vocabularies_from_other_widgets(flow, tmp_path, source):
    add_bag(flow, tmp_path, STEMS)
    entries, expected = ["Whales", "the stars"], ["whale", "the star"]
    if source == "File":
        add_file(flow, tmp_path, [[cell] for cell in ("Words", *entries)])
    else:
        flow.add(source).words_model.wrap(entries)
        flow[source].commit()
    flow.link(source if source == "File" else f"{source}:Words", "Bag of Words:Vocabulary")
    run(flow)
    out = flow.output("Bag of Words", "Corpus")
    assert sorted(names(out)) == sorted(expected)
    assert dense(out.X).any(axis=0).all()


def test_a_saved_workflow_has_only_literal_settings_of_ours(flow, tmp_path):
    flow.add("Bag of Words", min_df="5%", exclude=["a"], ngram_range=(1, 2))
    flow.save(tmp_path / "saved.ows")
    assert 'format="literal"' in (tmp_path / "saved.ows").read_text(encoding="utf-8")
