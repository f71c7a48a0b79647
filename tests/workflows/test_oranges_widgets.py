"""Orange's and Orange3-Text's widgets give the right words and numbers for our corpus."""

import numpy as np
import pytest
from Orange.widgets.data.owaggregatecolumns import OWAggregateColumns
from orangecontrib.text.widgets.owstatistics import STATISTICS_NAMES, Sources

from orangecontrib.bagofwords.bridge import corpus as corpus_module
from tests.corpora import SuffixTagger, bag, make_corpus, names, preprocess, rows
from tests.support import dense
from tests.workflows.support import add_file

TEXTS = ["Well, zebra zebra zebra zebra", "a mole and a vole"]
COUNTS = [{"well": 1, "zebra": 4}, {"a": 2, "and": 1, "mole": 1, "vole": 1}]
WORDS = [("preprocess.transform", {}), ("preprocess.tokenize", {})]


def add_corpus(flow, folder, title="Texts", texts=TEXTS, column="Text", kinds="xy"):
    lines = [f"Kind\t{column}", "x y\tstring", "class\tmeta"]
    lines += [f"{kind}\t{text}" for kind, text in zip(kinds, texts, strict=True)]
    (path := folder / f"{title}.tab").write_text("\n".join(lines), encoding="utf-8")
    flow.add(title, "Corpus", recent_files=[str(path)])


def add_bag(flow, folder, title="Bag", texts=TEXTS, column="Text", kinds="xy", **options):
    add_corpus(flow, folder, f"{title} texts", texts, column, kinds)
    flow.add(title, "Bag of Words", **options)
    flow.link(f"{title} texts", title)


def add_step(flow, folder, title, source):
    """One of the widgets that may stand between the bag and Topic Modelling."""
    if title == "Preprocess Text":
        flow.add(title, storedsettings={"name": "", "preprocessors": WORDS[1:]})
        flow.link(source, title)
    elif title == "Merge Data":
        add_file(flow, folder, [["Score"], [0.5], [7.5]])
        flow.add(title)
        flow.link(source, "Merge Data:Data")
        flow.link("File", "Merge Data:Extra Data")
    elif title == "Concatenate":  # a plain corpus comes first, so the result is a plain one too
        add_corpus(flow, folder, "More", ["unseen, words", "only!"])
        flow.add(title)
        flow.link("More", "Concatenate:Additional Data")
        flow.link(source, "Concatenate:Additional Data")
    else:
        flow.add(title)
        flow.link(source, title)


def run(flow):
    flow.run()
    assert flow.messages() == {}


def lsi_topics(flow, source):
    """Each topic's words that have a weight, with its size."""
    widget = flow.add("Topic Modelling", method_index=1)
    flow.link(source, "Topic Modelling")
    flow.run()
    assert not widget.Error.active
    topics = flow.output("Topic Modelling", "All Topics")
    return [
        {name: abs(w) for name, w in zip(names(topics), weights, strict=True) if abs(w) > 1e-6}
        for weights in topics.X
    ]


def unit(counts):
    """Of documents that share no word, LSI's topics are the documents, scaled to length 1."""
    length = np.linalg.norm(list(counts.values()))
    return pytest.approx({term: count / length for term, count in counts.items()})


class TestTopicModelling:
    @pytest.mark.parametrize(
        "steps",
        [
            ["Preprocess Text"],
            ["Corpus"],
            ["Merge Data", "Corpus"],
            ["Corpus", "Preprocess Text"],
            ["Concatenate"],
        ],
        ids=" > ".join,
    )
    def test_the_words_are_right_after_other_widgets(self, flow, tmp_path, steps):
        add_bag(flow, tmp_path)
        for source, title in zip(["Bag", *steps], steps, strict=False):
            add_step(flow, tmp_path, title, source)
        assert lsi_topics(flow, steps[-1])[:2] == [unit(counts) for counts in COUNTS]

    @pytest.mark.parametrize("step", [None, "Corpus"])
    @pytest.mark.parametrize(
        ("options", "expected"),
        [
            ({"exclude": ["well"]}, {"zebra": 4}),
            ({"ngram_range": (2, 2)}, {"well zebra": 1, "zebra zebra": 3}),
            ({"dense": True}, {"well": 1, "zebra": 4}),
        ],
        ids=["pruned", "bigrams", "dense"],
    )
    def test_the_bags_options_hold(self, flow, tmp_path, options, expected, step):
        add_bag(flow, tmp_path, texts=["Well zebra zebra zebra zebra", "a mole!"], **options)
        if step:
            add_step(flow, tmp_path, step, "Bag")
        assert lsi_topics(flow, step or "Bag")[0] == unit(expected)

    def test_the_words_are_right_for_a_few_columns_of_a_large_bag(self, flow, tmp_path):
        others = " ".join(f"w{number}" for number in range(2_000))
        add_bag(flow, tmp_path, texts=[f"{TEXTS[0]} {others}", TEXTS[1]])
        add_step(flow, tmp_path, "Corpus", "Bag")
        flow.run()
        plain = flow.output("Corpus", "Corpus")
        flow.add("Chosen", "Corpus").set_data(plain[:, ["mole", "well", "Text"]])
        assert lsi_topics(flow, "Chosen") in (
            [unit({"well": 1}), unit({"mole": 1})],
            [unit({"mole": 1}), unit({"well": 1})],
        )

    def test_the_words_are_right_in_a_file_saved_after_the_corpus_widget(self, flow, tmp_path):
        add_bag(flow, tmp_path)
        add_step(flow, tmp_path, "Corpus", "Bag")
        flow.run()
        flow.output("Corpus", "Corpus").save(path := str(tmp_path / "saved.pkl"))
        flow.add("Saved", "Corpus", recent_files=[path])
        assert lsi_topics(flow, "Saved")[:2] == [unit(counts) for counts in COUNTS]

    def test_the_words_are_right_for_two_concatenated_bags(self, flow, tmp_path):
        add_bag(flow, tmp_path, "First", [TEXTS[0], "?"])
        add_bag(flow, tmp_path, "Second", [TEXTS[1], "?"])
        flow.add("Concatenate")
        for title in ("First", "Second"):
            flow.link(title, "Concatenate:Additional Data")
        assert lsi_topics(flow, "Concatenate")[:2] == [unit(counts) for counts in COUNTS]

    def test_lda_scores_its_topics_after_the_corpus_widget(self, flow, tmp_path):
        add_bag(flow, tmp_path)
        add_step(flow, tmp_path, "Corpus", "Bag")
        widget = flow.add("Topic Modelling", method_index=0)
        flow.link("Corpus", "Topic Modelling")
        run(flow)
        assert names(flow.output("Topic Modelling", "All Topics")) == sorted(COUNTS[0] | COUNTS[1])
        assert np.isfinite([float(widget.perplexity), float(widget.coherence)]).all()

    def test_the_corpus_that_other_widgets_have_is_left_alone(self, flow, tmp_path):
        add_bag(flow, tmp_path)
        add_step(flow, tmp_path, "Corpus", "Bag")
        lsi_topics(flow, "Corpus")
        assert flow.output("Corpus", "Corpus").tokens[0][:3] == ["well", ",", "zebra"]


class TestTokens:
    def ngram_counts(self, flow, corpus=None):
        rule = STATISTICS_NAMES.index("N-gram count"), "", Sources.TOKENS
        widget = flow.add("Statistics", active_rules=[rule])
        if corpus is None:
            flow.link("Bag", "Statistics")
        else:
            widget.set_data(corpus)
        run(flow)
        return flow.output("Statistics", "Corpus").get_column("N-gram count").tolist()

    def test_statistics_counts_the_tokens_and_not_the_bags_phrases(self, flow, tmp_path):
        add_bag(flow, tmp_path, ngram_range=(1, 2))
        assert self.ngram_counts(flow) == [6, 5]  # to Orange3-Text, the comma is a token

    def test_statistics_counts_a_tagged_token_once(self, flow):
        tagged = preprocess(make_corpus(["dog barks", "the cat purrs"]), SuffixTagger())
        assert self.ngram_counts(flow, bag(tagged)) == [2, 3]

    @pytest.mark.web_view
    def test_word_cloud_finds_the_documents_of_a_term_that_is_no_token(self, flow, tmp_path):
        add_bag(flow, tmp_path, texts=["don't go", "go on"], ngram_range=(1, 2))
        cloud = flow.add("Word Cloud")
        flow.link("Bag", "Word Cloud:Corpus")
        run(flow)
        for term, expected in (("don't", ["don't go"]), ("go on", ["go on"])):
            cloud.update_selection([term])
            assert flow.output("Word Cloud", "Corpus").documents == expected

    @pytest.mark.web_view
    def test_word_cloud_counts_the_bags_terms_but_finds_any_word_of_a_topic(self, flow, tmp_path):
        add_bag(flow, tmp_path, texts=["don't go", "don don, go"])
        cloud = flow.add("Word Cloud")
        flow.link("Bag", "Word Cloud:Corpus")
        run(flow)
        counts = flow.output("Word Cloud", "Word Counts")
        found = dict(zip(counts.metas[:, 0], counts.X.tolist(), strict=True))
        assert found == {"go": [1, 2], "don": [1, 1], "don't": [0.5, 1]}
        cloud.topic = counts
        cloud.update_selection([","])
        assert flow.output("Word Cloud", "Corpus").documents == ["don don, go"]

    @pytest.mark.web_view
    @pytest.mark.parametrize("df", ["none", "smooth_idf"])
    def test_corpus_viewer_shows_the_terms_of_raw_text(self, flow, tmp_path, monkeypatch, df):
        add_bag(flow, tmp_path, texts=["Well, don't zebra zebra", "a zebra"], df=df)
        viewer = flow.add("Corpus Viewer")
        flow.link("Bag", "Corpus Viewer")
        run(flow)
        assert (viewer.n_tokens, viewer.n_types) == (6, 4)
        pages = []
        monkeypatch.setattr(viewer.doc_webview, "setHtml", lambda html, *_: pages.append(html))
        viewer.show_tokens_checkbox.click()
        terms = ["well", "don't", "zebra", "zebra"]
        assert "".join(f'<span class="token">{term}</span>' for term in terms) in pages[-1]

    def test_sending_a_bag_of_raw_text_does_not_list_its_terms(self, flow, tmp_path, monkeypatch):
        monkeypatch.setattr(corpus_module, "term_lists", lambda *_: pytest.fail("listed"))
        add_bag(flow, tmp_path)
        add_step(flow, tmp_path, "Data Table", "Bag")
        run(flow)
        assert not flow.output("Bag", "Corpus").has_tokens()


class TestConcatenate:
    @pytest.mark.parametrize("channel", ["Primary Data", "Additional Data"])
    def test_a_plain_corpus_gets_the_bags_columns(self, flow, tmp_path, channel):
        add_bag(flow, tmp_path)
        add_corpus(flow, tmp_path, "More", ["Mole, mole!", "an unseen zebra"])
        flow.add("Concatenate")
        flow.link("Bag", f"Concatenate:{channel}")
        flow.link("More", "Concatenate:Additional Data")
        run(flow)
        joined = flow.output("Concatenate", "Data")
        assert rows(joined) == [*COUNTS, {"mole": 2}, {"zebra": 1}]
        assert joined.documents == [*TEXTS, "Mole, mole!", "an unseen zebra"]

    @pytest.mark.parametrize("channel", ["Primary Data", "Additional Data"])
    def test_the_text_columns_of_two_bags_may_differ_in_name(self, flow, tmp_path, channel):
        add_bag(flow, tmp_path, "First", ["owl owl", "elk"])
        add_bag(flow, tmp_path, "Second", ["elk yak", "yak yak owl"], column="Comment")
        flow.add("Concatenate")
        flow.link("First", f"Concatenate:{channel}")
        flow.link("Second", "Concatenate:Additional Data")
        flow.run()
        joined = flow.output("Concatenate", "Data")
        assert dense(joined.X)[:, :2].tolist() == [[0, 2], [1, 0], [1, 0], [0, 1]]  # elk, owl
        if channel == "Additional Data":
            assert joined.get_column("yak").tolist() == [0, 0, 1, 2]

    def test_a_plain_table_is_refused_as_beside_any_corpus(self, flow, tmp_path):
        add_bag(flow, tmp_path)
        add_file(flow, tmp_path, [["Score"], [0.5], [7.5]])
        flow.add("Concatenate")
        for title in ("Bag", "File"):
            flow.link(title, "Concatenate:Additional Data")
        flow.run()
        assert flow.messages() == {"Concatenate": ["Inputs must be of the same type."]}

    def test_a_plain_corpus_can_be_the_primary_data(self, flow, tmp_path):
        add_bag(flow, tmp_path)
        add_corpus(flow, tmp_path, "More", ["one", "two"])
        flow.add("Concatenate")
        flow.link("More", "Concatenate:Primary Data")
        flow.link("Bag", "Concatenate:Additional Data")
        run(flow)
        assert flow.output("Concatenate", "Data").documents == ["one", "two", *TEXTS]


@pytest.mark.parametrize("is_dense", [False, True])
@pytest.mark.parametrize(("operation", "expected"), [("Sum", [5, 5, 0]), ("Max", [4, 2, 0])])
def test_aggregate_columns(flow, tmp_path, operation, expected, is_dense):
    add_bag(flow, tmp_path, texts=[*TEXTS, "!"], kinds="xyx", dense=is_dense)
    widget = flow.add("Aggregate Columns", selection_method=OWAggregateColumns.SelectAll)
    flow.link("Bag", "Aggregate Columns")
    flow.run()
    widget.operation = operation
    widget.commit.now()
    out = flow.output("Aggregate Columns", "Data")
    assert out.get_column("agg").tolist() == expected
    assert rows(out[:, :6]) == [*COUNTS, {}]


class TestGroupBy:
    def group(self, flow, folder):
        add_bag(flow, folder, texts=["owl owl elk", "elk", "owl"], kinds="xyx")
        widget = flow.add("Group by")
        flow.link("Bag", "Group by")
        flow.run()
        return widget

    def test_it_gives_each_classs_mean_counts(self, flow, tmp_path):
        self.group(flow, tmp_path)
        assert flow.messages() == {}
        out = flow.output("Group by", "Data")
        assert out.get_column("Kind").tolist() == [0, 1]
        assert names(out)[:2] == ["elk - Mean", "owl - Mean"]
        assert dense(out.X)[:, :2].tolist() == [[0.5, 1.5], [1, 0]]

    def test_a_bag_too_large_to_be_dense_is_refused(self, flow, tmp_path, monkeypatch):
        monkeypatch.setattr(corpus_module, "MOST_GROUPED_CELLS", 5)
        self.group(flow, tmp_path)
        (message,) = flow.messages()["Group by"]
        assert "6 cells" in message
