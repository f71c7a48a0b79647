import hashlib

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, Domain, Table

from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND, DocumentKeys
from tests.corpora import PETS, bag, make_corpus

TEXTS = st.sampled_from(["a cat", "a dog", "", "\ud800 b"])


def found(before, rows, after):
    return DocumentKeys.of(after).rows(DocumentKeys.of(before).selection(rows)).tolist()


def with_ids(texts, ids):
    corpus = make_corpus(texts, [0] * len(texts))
    return corpus.add_column(ContinuousVariable("Id"), np.array(ids, float))


@given(st.lists(TEXTS, min_size=2, max_size=8), st.data())
def test_documents_with_ids_are_found_after_any_sorting_and_adding(texts, data):
    order = data.draw(st.permutations(range(len(texts))))
    after = with_ids(["a cat", *(texts[row] for row in order)], [99, *order])
    rows = range(len(texts))
    assert found(with_ids(texts, rows), rows, after) == [1 + order.index(row) for row in rows]


def test_a_removed_copy_does_not_pass_its_selection_on():
    before, after = with_ids(["a cat"] * 3, [1, 2, 3]), with_ids(["a cat"] * 2, [2, 3])
    assert found(before, [0, 2], after) == [NOT_FOUND, 1]


def test_copies_that_are_alike_in_all_go_by_their_turn_even_with_a_new_column():
    before, texts = make_corpus(["a cat"] * 2, [0, 0]), ["an owl", "a cat", "a cat"]
    for after in (make_corpus(texts, [0] * 3), with_ids(texts, [1, 2, 3])):
        assert found(before, [1], after) == [2]


def test_a_document_is_found_with_another_class_or_another_bag():
    assert found(bag(make_corpus()), [0], make_corpus(PETS[::-1], [1] * 4)) == [3]


def test_without_its_text_a_document_is_known_by_its_terms():
    def terms_of(texts):
        data = bag(make_corpus(texts), df="smooth_idf")
        return Table.from_numpy(Domain(data.domain.attributes), data.X)

    assert found(terms_of(PETS), [1], terms_of(["An owl and a cat", *PETS])) == [2]


def test_the_keys_in_saved_workflows_do_not_change():
    key = DocumentKeys.of(with_ids(["a cat"], [7])).selection([0])
    assert key[:16] == hashlib.blake2b(b"a cat", digest_size=8).hexdigest()
    assert key[16:] == "3b94801cfb550000000000000000"
