"""Text Classifier, the Preprocessor output and Word Evidence on a real scheme."""

from string import ascii_lowercase

import numpy as np
import pytest
from Orange.evaluation import AUC, CA

from scripts.canvas import EXAMPLES, Workflow
from tests.corpora import names
from tests.workflows.support import add_bag, add_file


def test_test_and_score_fits_the_bag_inside_each_fold(flow, tmp_path):
    add_bag(flow, tmp_path, n_each=10, df="idf", norm="l2", max_features=12)
    for title in ("Logistic Regression", "Text Classifier"):
        flow.add(title)
    flow.add("Test and Score", resampling=5)
    flow.add("Data Sampler", sampling_type=1, sampleSizeNumber=5)
    flow.chain("Bag of Words", "Data Sampler")
    flow.link("Data Sampler:Data Sample", "Test and Score:Data")
    flow.link("Data Sampler:Remaining Data", "Test and Score:Test Data")
    flow.link("Bag of Words:Preprocessor", "Test and Score")
    for title in ("Logistic Regression", "Text Classifier"):
        flow.link(f"{title}:Learner", "Test and Score")
    flow.run()
    assert flow.messages() == {}
    results = flow.output("Test and Score", "Evaluation Results")
    oranges, ours = results.models[0]
    sample = " ".join(flow.output("Data Sampler", "Data Sample").documents).lower()
    assert all(name in sample for name in names(oranges))
    assert names(oranges) == ours.features.names.tolist()
    assert names(oranges) != names(flow.output("Bag of Words", "Corpus"))
    assert AUC(results).min() > 0.9


def add_mistakes(flow, folder, learners=("Text Classifier",), has_gaps=True, **sampling):
    """From a spreadsheet in which some rows have no label, to the first learner's mistakes."""
    rng, rows = np.random.default_rng(0), [["Id", "Comment", "Mood"]]
    for number in range(60):
        words = rng.integers(0, 22, 6) + 4 * (number % 2)
        mood = "" if has_gaps and number % 11 == 0 else ("sad", "glad")[number % 2]
        rows.append([f"R{number}", " ".join("w" + ascii_lowercase[word] for word in words), mood])
    add_file(flow, folder, rows, target="Mood")
    flow.add("Bag of Words", df="smooth_idf", norm="l2", min_df=2)
    flow.add("Test and Score", **sampling)
    for title in ("Confusion Matrix", "Word Evidence"):
        flow.add(title)
    flow.chain("File", "Bag of Words", "Test and Score", "Confusion Matrix", "Word Evidence")
    for title in learners:
        flow.add(title, **({"kernel_type": 0} if title == "SVM" else {}))
        flow.chain("Bag of Words", title, "Test and Score")
    flow.link(f"{learners[0]}:Model", "Word Evidence")


def select_mistakes(flow):
    flow.run()
    flow["Confusion Matrix"].select_wrong()
    flow.run()
    flow["Word Evidence"].documents.selectAll()
    flow.run()


def scores(flow):
    """Each selected document's score for its predicted class against its true one."""
    evidence = flow.output("Word Evidence", "Evidence")
    ends = np.flatnonzero(evidence.metas[:, 1] == "(intercept)")
    return np.add.reduceat(evidence.X[:, 0], np.r_[0, ends[:-1] + 1])


@pytest.mark.parametrize(
    ("learner", "linked_to", "sampling"),
    [
        ("Text Classifier", None, {"resampling": 0}),
        ("Text Classifier", "Test and Score", {"resampling": 2, "n_repeats": 1}),
        ("Logistic Regression", "Test and Score", {"resampling": 0}),
        ("Logistic Regression", "Logistic Regression", {"resampling": 0}),
    ],
)
def test_mistakes_are_explained_by_the_models_that_made_them(
    flow, tmp_path, learner, linked_to, sampling
):
    # A learner's own Preprocessor input replaces the step that drops rows without a class.
    add_mistakes(flow, tmp_path, [learner], has_gaps=linked_to != learner, **sampling)
    flow.link("Test and Score:Evaluation Results", "Word Evidence")
    if linked_to:
        flow.link("Bag of Words:Preprocessor", linked_to)
    select_mistakes(flow)
    assert "Word Evidence" not in flow.messages()
    results = flow.output("Test and Score", "Evaluation Results")
    wrong = results.probabilities[0][results.predicted[0] != results.actual]
    assert len(wrong) > 5
    assert scores(flow) == pytest.approx(np.log(wrong.max(axis=1) / wrong.min(axis=1)), abs=1e-5)
    assert "fitted again" in flow["Word Evidence"].view.verdict.text()


def test_so_are_those_of_oranges_svm(flow, tmp_path):
    add_mistakes(flow, tmp_path, ["SVM"])
    flow.link("Test and Score:Evaluation Results", "Word Evidence")
    flow.link("Bag of Words:Preprocessor", "Test and Score")
    select_mistakes(flow)
    assert "Word Evidence" not in flow.messages()
    assert len(scores(flow)) > 5 and (scores(flow) > 0).all()


def test_without_the_results_mistakes_are_refused_and_the_link_is_named(flow, tmp_path):
    add_mistakes(flow, tmp_path)
    select_mistakes(flow)
    (message,) = flow.messages()["Word Evidence"]
    assert "Link Test and Score's Evaluation Results to Word Evidence" in message
    assert flow.output("Word Evidence", "Evidence") is None
    assert flow["Word Evidence"].listed is None


def test_another_learners_mistakes_are_refused(flow, tmp_path):
    add_mistakes(flow, tmp_path, ["Logistic Regression", "Text Classifier"])
    flow.link("Test and Score:Evaluation Results", "Word Evidence")
    select_mistakes(flow)
    assert "Word Evidence" not in flow.messages()
    matrix = flow["Confusion Matrix"]
    matrix.selected_learner = [1]
    matrix._learner_changed()
    select_mistakes(flow)
    (message,) = flow.messages()["Word Evidence"]
    assert "predictions of “Text Classifier”" in message


def test_the_example_explains_the_mistakes_on_the_test_stories():
    with Workflow(EXAMPLES / "30-explain.ows") as flow:
        flow.run()
        flow["Confusion Matrix"].select_wrong()
        flow.run()
        assert flow.messages() == {}
        accuracy = CA(flow.output("Predictions", "Evaluation Results"))[0]
        listed = flow["Word Evidence"].listed
        assert len(listed.true) == round(2189 * (1 - accuracy)) < 110
        assert (listed.true != listed.predicted).all()
        assert flow.output("Word Evidence", "Evidence").X.sum() > 0


def test_the_example_labels_the_texts_in_its_csv_file():
    with Workflow(EXAMPLES / "40-label-new-texts.ows") as flow:
        flow.run()
        assert flow.messages() == {}
        flow["Predictions"].dataview.selectRow(2)  # a click must not change what is saved
        flow.run()
        labelled = flow["Save Data"].data
        labels = [str(row["Text Classifier"]) for row in labelled]
    # The file has one story written for each topic.
    assert labels == ["earn", "acq", "crude", "trade", "interest", "grain", "ship", "money-fx"]
