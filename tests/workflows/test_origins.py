"""Term columns that went through other widgets on their way to ours."""

import pytest
from Orange.data import DiscreteVariable, Domain, Table
from Orange.widgets.data.owfeatureconstructor import StringDescriptor

from orangecontrib.bagofwords.tables.texts import corpus_of
from tests.corpora import names
from tests.workflows.support import accuracy, add_bag, add_file


def add_texts(flow, folder, title, texts, **options):
    add_file(
        flow, folder, [["c#Kind", "mS#Text"], *zip("xy" * 9, texts, strict=False)], f"{title} file"
    )
    flow.add(title, "Bag of Words", **options)
    flow.chain(f"{title} file", title)


def total_counts(flow):
    terms = flow.output("Term Explorer", "Terms")
    return dict(zip(terms.metas[:, 0], terms.get_column("Total count"), strict=True))


@pytest.mark.parametrize("merge_names", [False, True])
@pytest.mark.parametrize("df", ["none", "smooth_idf"])
def test_concatenated_bags_have_all_their_counts_and_can_be_searched(
    flow, tmp_path, merge_names, df
):
    add_texts(flow, tmp_path, "Owls", ["owl mouse", "owl barn"], df=df)
    add_texts(flow, tmp_path, "Zebras", ["zebra owl", "zebra lion"], df=df)
    flow.add("Concatenate", ignore_compute_value=merge_names)
    flow.add("Term Explorer")
    flow.add("Similar Documents", view=2, typed="zebra")
    for title in ("Owls", "Zebras"):
        flow.link(title, "Concatenate:Additional Data")
    for title in ("Term Explorer", "Similar Documents"):
        flow.link("Concatenate", title)
    flow.run()
    assert total_counts(flow) == {"barn": 1, "lion": 1, "mouse": 1, "owl": 3, "zebra": 2}
    assert sorted(flow["Similar Documents"].shown.ranking.pairs.second) == [2, 3]


def test_a_word_bag_merged_with_a_bigram_bag_has_the_counts_of_both(flow, tmp_path):
    add_texts(flow, tmp_path, "Words", ["an owl an owl", "an elk"])
    flow.add("Pairs", "Bag of Words", ngram_range=(2, 2))
    flow.add("Merge Data")
    flow.add("Term Explorer", selected=["owl an"])
    flow.chain("Words file", "Pairs")
    flow.link("Words", "Merge Data:Data")
    flow.link("Pairs", "Merge Data:Extra Data")
    flow.chain("Merge Data", "Term Explorer")
    flow.run()
    assert total_counts(flow) == {
        "an": 3,
        "elk": 1,
        "owl": 2,
        "an elk": 1,
        "an owl": 2,
        "owl an": 1,
    }
    (example,) = flow["Term Explorer"].shown.examples
    assert example.text[example.start : example.end] == "owl an"


def test_the_preprocessor_leaves_principal_components_as_they_are(flow, tmp_path):
    add_bag(flow, tmp_path, df="idf", norm="l2")
    flow.add("PCA", ncomponents=1, variance_covered=0)
    flow.add("Logistic Regression")
    flow.add("Test and Score", resampling=4)
    flow.chain("Bag of Words", "PCA")
    flow.link("PCA:Transformed Data", "Test and Score:Data")
    flow.link("Bag of Words:Preprocessor", "Test and Score")
    flow.link("Logistic Regression:Learner", "Test and Score")
    flow.run()
    (model,) = flow.output("Test and Score", "Evaluation Results").models[0]
    assert names(model) == ["PC1"]


def test_shuffled_term_columns_score_at_chance_and_are_not_refitted(flow, tmp_path):
    add_bag(flow, tmp_path, n_each=100)
    flow.add("Randomize", shuffle_class=False, shuffle_attrs=True, scope_prop=100, random_seed=True)
    flow.add("Text Classifier")
    flow.add("Test and Score")
    flow.chain("Bag of Words", "Randomize", "Test and Score")
    flow.link("Text Classifier:Learner", "Test and Score")
    flow.run()
    assert accuracy(flow) < 0.65
    flow.link("Bag of Words:Preprocessor", "Test and Score")
    flow.run()
    assert "no longer follow the text" in flow.messages()["Test and Score"][0]


@pytest.mark.parametrize("name", ["Text", "Clean"])
def test_a_formula_that_cleans_the_text_is_applied_to_new_documents(flow, tmp_path, name):
    texts = [f"{animal}_{number}" for number in range(4) for animal in ("cXat", "dXog")]
    add_file(flow, tmp_path, [["c#Kind", "mS#Text"], *zip("xy" * 4, texts, strict=True)])
    flow.add("Formula", descriptors=[])
    flow.add("Bag of Words")
    flow.add("Text Classifier")
    flow.chain("File", "Formula", "Bag of Words", "Text Classifier")
    flow.run()
    flow["Formula"].addFeature(StringDescriptor(name, "Text.replace('X', '') + ' pet'", meta=True))
    flow["Formula"].apply()
    flow.run()
    model = flow.output("Text Classifier", "Model")
    assert "cat" in model.features.names
    new = ["cXat", "dXog"]
    as_category = Table.from_list(Domain([DiscreteVariable("Text", new)]), [[0], [1]])
    for data in (corpus_of(new), as_category):
        assert model(data).tolist() == [0, 1]
