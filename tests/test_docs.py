import re

import pytest

from orangecontrib.bagofwords import BagOfWords
from orangecontrib.bagofwords.core.schemes import DOCUMENT_FREQUENCY, NORM, TERM_FREQUENCY
from orangecontrib.bagofwords.core.words import WordRules
from tests.support import TESTS


def page(name):
    return (TESTS.parent / name).read_text(encoding="utf-8")


def test_the_formulas_are_the_codes():
    documented = re.findall(
        r"^\| (.+) \| `(\w+)` \| (.+) \| (.+) \|$", page("doc/formulas.md"), re.M
    )
    schemes = [*TERM_FREQUENCY.values(), *DOCUMENT_FREQUENCY.values(), *NORM.values()]
    assert documented == [(s.label, s.id, s.formula, s.purpose) for s in schemes]


def test_the_examples_of_words_hold():
    examples = re.findall(r"^\| [A-Z].+ \| `(.+)` \| ([^`|]+) \|$", page("doc/terms.md"), re.M)
    assert len(examples) == 10
    for text, terms in examples:
        assert WordRules().words([text]).to_lists() == [terms.split(", ")]


@pytest.mark.parametrize("name", ["README.md", "doc/python.md"])
def test_the_python_examples_run(name):
    blocks = re.findall(r"```python\n(.+?)```", page(name), re.S)
    assert blocks
    for block in blocks:
        exec(block, {})


def test_every_parameter_is_documented():
    text = page("doc/python.md")
    assert [name for name in BagOfWords().get_params() if f"`{name}`" not in text] == []
