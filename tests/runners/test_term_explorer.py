import numpy as np
import pytest
from Orange.data import DiscreteVariable
from orangecontrib.text import Corpus
from scipy.stats import false_discovery_control, fisher_exact

from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.runners.term_explorer.runner import (
    MEASURES,
    TermExplorerRequest,
    TermExplorerRunner,
)
from tests.corpora import make_corpus


def listed(runner, group, measure="log_likelihood"):
    request = TermExplorerRequest(10, group, measure, most_fdr=0.05, selected=())
    result = runner.run(request, no_progress)
    return result.matrix.terms[result.distinctive.ranked].tolist(), result


def test_random_groups_have_no_distinctive_terms_and_real_ones_many():
    corpus, random = Corpus.from_file("book-excerpts"), np.random.RandomState(0)
    for number in range(10):
        variable = DiscreteVariable(f"Random {number}", "ab")
        corpus = corpus.add_column(variable, random.permutation(corpus.Y), to_metas=True)
    runner = TermExplorerRunner(corpus)
    assert sum(len(listed(runner, (f"Random {n}", "a"))[0]) for n in range(10)) <= 1
    terms, result = listed(runner, ("Category", "children"))
    is_present, is_inside = result.matrix.counts > 0, corpus.Y == 1
    pairs = list(zip(is_inside * 1 @ is_present, ~is_inside * 1 @ is_present, strict=True))
    n, m = is_inside.sum(), (~is_inside).sum()
    p_values = {(a, b): fisher_exact([[a, n - a], [b, m - b]]).pvalue for a, b in set(pairs)}
    rates = false_discovery_control([p_values[pair] for pair in pairs])
    assert sorted(terms) == sorted(result.matrix.terms[rates <= 0.05]) and len(terms) > 30


def test_one_document_cannot_make_a_term_distinctive():
    texts = ["the cat " + "whale " * 500, *["the cat"] * 9, *["the dog"] * 10, "cat dog whale"]
    runner = TermExplorerRunner(make_corpus(texts, [0] * 10 + [1] * 10 + [np.nan]))
    terms, result = listed(runner, ("Kind", "canine"))
    assert terms == ["dog", "cat"]
    tables = [[[n, 10 - n], [m, 10 - m]] for n, m in ((0, 10), (10, 0), (10, 10), (0, 1))]
    expected = false_discovery_control([fisher_exact(table).pvalue for table in tables])
    assert result.terms.get_column("FDR") == pytest.approx(expected)
    assert result.terms.get_column("Documents in the rest").tolist() == [10, 0, 10, 1]


@pytest.mark.parametrize("measure", MEASURES)
def test_a_term_in_more_documents_but_at_a_lower_rate_is_not_listed(measure):
    texts = ["rain " + "sun " * 99] * 20 + ["rain"] * 5 + ["snow"] * 15
    runner = TermExplorerRunner(make_corpus(texts, [1] * 20 + [0] * 20))
    terms, result = listed(runner, ("Kind", "canine"), measure)
    assert terms == ["sun", "snow"]
    assert result.terms.get_column("FDR").max() < 0.001
    assert result.distinctive.describe().startswith("2 terms set the group's 20 documents apart")
