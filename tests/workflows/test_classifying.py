"""Text Classifier, the Preprocessor output and Word Evidence on a real scheme."""

from pathlib import Path

from Orange.evaluation import AUC, CA

from scripts.canvas import EXAMPLES, Workflow
from tests.corpora import names
from tests.workflows.support import add_bag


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


def test_mistakes_from_cross_validation_come_with_a_warning(flow, tmp_path):
    add_bag(flow, tmp_path, n_each=10)
    path = Path(flow["Corpus"].recent_files[0])
    path.write_text(path.read_text() + "\nsky\tThe zebra of the yak, whale whale.")
    flow["Corpus"].open_file(str(path))
    for title in ("Text Classifier", "Test and Score", "Confusion Matrix", "Word Evidence"):
        flow.add(title)
    flow.chain("Bag of Words", "Test and Score", "Confusion Matrix", "Word Evidence")
    flow.chain("Bag of Words", "Text Classifier", "Test and Score")
    flow.link("Text Classifier:Model", "Word Evidence")
    flow.run()
    flow["Confusion Matrix"].select_wrong()
    flow.run()
    (message,) = flow.messages()["Word Evidence"]
    assert "another class than Confusion Matrix showed to 1 document" in message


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
