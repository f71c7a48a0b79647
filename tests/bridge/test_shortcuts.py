"""With an Orange that has changed, a BagCorpus still gives what a plain Corpus gives."""

import numpy as np
import pytest
from numpy.testing import assert_equal
from Orange.data import Domain, Table
from Orange.preprocess import Discretize, Scale, SklImpute
from Orange.preprocess.discretize import Discretizer
from Orange.preprocess.impute import ReplaceUnknowns
from Orange.preprocess.transformation import Normalizer

from orangecontrib.bagofwords.bridge import corpus
from orangecontrib.bagofwords.bridge.fast import conversion, statistics
from tests.corpora import bag, make_corpus, plain
from tests.support import dense

SHORTCUTS = (
    conversion.convert,
    corpus._from_table,
    statistics.basic_stats,
    statistics.distributions,
    statistics.contingencies,
)


@pytest.fixture(autouse=True)
def _untried():
    def forget():
        for shortcut in SHORTCUTS:
            vars(shortcut).pop("is_sound", None)

    forget()
    yield
    forget()


def changed(monkeypatch, owner, name, change):
    old = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **kwargs: change(old(*args, **kwargs)))


def assert_alike(function, before):
    data = bag(make_corpus())
    assert_equal(found := function(data), function(plain(data)))
    assert repr(found) != repr(before)


def test_this_orange_takes_every_shortcut():
    assert [shortcut.is_sound for shortcut in SHORTCUTS] == [True] * 5


@pytest.mark.parametrize(
    ("step", "preprocess"),
    [
        (ReplaceUnknowns, SklImpute()),
        (Normalizer, Scale(Scale.NoCentering, Scale.Span)),
        (Discretizer, Discretize()),
    ],
)
def test_a_transformation_with_other_results(monkeypatch, step, preprocess):
    before = dense(preprocess(plain(bag(make_corpus()))).X)
    changed(monkeypatch, step, "transform", lambda column: column * 0)
    assert_alike(lambda data: dense(preprocess(data).X), before)


def test_a_transformation_with_a_new_parameter(monkeypatch):
    old = Normalizer.__init__

    def with_a_limit(self, variable, offset, factor, most=np.inf):
        old(self, variable, offset, factor)
        self.most = most

    monkeypatch.setattr(Normalizer, "__init__", with_a_limit)
    assert not conversion.convert.is_sound


@pytest.mark.parametrize(
    ("hook", "change"),
    [
        ("_compute_basic_stats", lambda table: table[:, ::-1]),
        ("_compute_distributions", lambda found: [(values / 2, n) for values, n in found]),
        ("_compute_contingency", lambda found: [(table.T, *rest) for table, *rest in found]),
    ],
)
def test_statistics_in_another_form(monkeypatch, hook, change):
    def ask(data):
        if hook == "_compute_contingency":
            return getattr(Discretize()(data), hook)([0])[0][0]
        return getattr(data, hook)()

    before = ask(plain(bag(make_corpus())))
    changed(monkeypatch, Table, hook, change)
    assert_alike(ask, before)


def test_a_saved_model_after_a_transformation_has_changed(monkeypatch):
    domain = SklImpute()(bag(make_corpus())).domain
    del conversion.convert.is_sound
    changed(monkeypatch, ReplaceUnknowns, "transform", lambda column: column * 0)
    assert not dense(make_corpus().transform(domain).X).any()


def test_a_conversion_that_does_more(monkeypatch):
    old = Table.from_table.__func__

    def renumbering(cls, *args):
        table = old(cls, *args)
        table.ids = np.arange(len(table))[::-1]
        return table

    data = bag(make_corpus())
    domain = Domain(data.domain.attributes[:3], data.domain.class_vars, data.domain.metas)
    monkeypatch.setattr(Table, "from_table", classmethod(renumbering))
    assert data.transform(domain).ids.tolist() == [3, 2, 1, 0]


def test_a_hook_with_a_new_parameter(monkeypatch):
    old = Table._compute_distributions
    monkeypatch.setattr(
        Table,
        "_compute_distributions",
        lambda self, columns=None, shares=False: "shares" if shares else old(self, columns),
    )
    data = bag(make_corpus())
    assert data._compute_distributions(None, True) == "shares"
    assert data._compute_distributions(shares=True) == "shares"
