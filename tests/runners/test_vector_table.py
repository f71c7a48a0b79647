import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.files import grid_formats
from orangecontrib.bagofwords.runners import compare_texts, vector_table

TEXT = st.lists(st.sampled_from(["owl", "cat", "a", "barn", "sees"]), min_size=1).map(" ".join)


def lesson(texts, **options):
    return vector_table.VectorTableRunner(None).run(
        vector_table.VectorTableRequest("\n".join(texts), **options), no_progress
    )


@given(st.lists(TEXT, min_size=1, max_size=4), st.sampled_from(["ln", "log"]))
def test_every_stage_is_the_textbooks_arithmetic(texts, logarithm):
    terms = list(dict.fromkeys(" ".join(texts).split()))
    counts = np.array([[text.split().count(term) for term in terms] for text in texts])
    documents = (counts > 0).sum(axis=0)
    idf = {"ln": np.log, "log": np.log10}[logarithm](len(texts) / documents)
    grid = lesson(texts, logarithm=logarithm).grid
    assert grid.terms.tolist() == terms
    for stage, expected in {
        "counts": [counts],
        "df": [counts, documents],
        "idf": [counts, documents, idf],
        "tf_idf": [counts * idf, documents, idf],
        "normalized": [normalize(counts * idf), documents, idf],
    }.items():
        at, expected = grid.at(stage), np.vstack(expected)
        assert_allclose([at.value(*cell) for cell in np.ndindex(at.shape)], expected.ravel())
        for cell in np.ndindex(at.shape):
            assert at.is_right(cell, f"{expected[cell]:.2f}".replace(".", ","))
            assert not at.is_right(cell, str(expected[cell] + 1))


def test_working_with_two_decimals_throughout_is_right():
    grid = lesson(["a b", "a b", "a", "c"], stage="normalized", logarithm="log").grid
    # By hand: weights 0.12 and 0.30, length 0.32. Exactly: 0.924.
    assert [grid.is_right((0, 1), answer) for answer in ("0.94", "0.92", "0.9")] == [1, 1, 0]


def test_the_arithmetic_of_a_cell():
    grid = lesson(["owl owl cat", "barn", "barn"], stage="normalized", logarithm="log").grid
    assert grid.arithmetic(0, 0) == [
        "“owl” occurs 2 times in Document 1.",
        "“owl” is in 1 of 3 documents.",
        "IDF = log(3 / 1) = 0.477",
        "TF-IDF = 2 × 0.477 = 0.954",
        "Length = √(0.954² + 0.477²) = 1.067",
        "Normalized = 0.954 / 1.067 = 0.894",
    ]


@given(TEXT, TEXT, st.sampled_from(["english", "texts"]), st.booleans(), st.booleans())
def test_the_cosine_is_scikit_learns(first, second, dictionary, counts, pairs):
    peer = CountVectorizer(token_pattern=r"\w+", binary=not counts, ngram_range=(1, 1 + pairs))
    expected = cosine_similarity(peer.fit_transform([first, second]))[0, 1]
    question = compare_texts.CompareTextsRequest((first, second), dictionary, counts, pairs)
    pair = compare_texts.CompareTextsRunner().run(question, no_progress)
    table = pair.table
    assert pair.cosine == pytest.approx(expected)
    assert table.get_column("Part of the cosine").sum() == pytest.approx(expected)
    assert sorted(table.metas[:, 0]) == sorted(peer.vocabulary_)
    assert table.get_column("Position").max() <= pair.n_positions


def test_users_text_stays_text_in_every_format():
    rows = [["Document", "a|b_c"], ['=<i>"5%', "1"]]
    assert grid_formats.as_tabbed(rows) == 'Document\ta|b_c\n"\'=<i>""5%"\t1'
    assert grid_formats.as_markdown(rows).splitlines() == [
        r"| Document | a\|b\_c |",
        "| --- | --: |",
        r'| =\<i\>"5% | 1 |',
    ]
    assert grid_formats.as_latex(rows).splitlines()[1:4] == [
        r"Document & a\textbar{}b\_c \\",
        r"\hline",
        r'=\textless{}i\textgreater{}"5\% & 1 \\',
    ]
    assert "<i>" not in grid_formats.as_html(rows)
