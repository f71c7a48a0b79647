import re
import subprocess
import sys

import pytest

from orangecontrib.bagofwords import BagOfWords
from orangecontrib.bagofwords.core.schemes import DOCUMENT_FREQUENCY, NORM, TERM_FREQUENCY
from orangecontrib.bagofwords.core.words import WordRules
from scripts.canvas import registry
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


def test_each_widgets_page_lists_its_inputs_and_outputs():
    widgets = registry().widgets("Bag of Words")
    assert len(widgets) == 12
    for widget in widgets:
        text = page(f"doc/widgets/{widget.name.lower().replace(' ', '-')}.md")
        for heading, signals in (("Input", widget.inputs), ("Output", widget.outputs)):
            table = "".join(re.findall(rf"^\| {heading} \| \|\n.+\n((?:\|.+\n)+)", text, re.M))
            assert re.findall(r"^\| (.+?) \|", table, re.M) == [signal.name for signal in signals]


def test_the_learner_is_at_the_top_but_loads_orange_only_when_asked_for():
    script = (
        "import sys, orangecontrib.bagofwords as top; assert 'Orange' not in sys.modules\n"
        "from scripts import offline; offline.prepare()\n"
        "from orangecontrib.bagofwords.bridge.learner import TextLearner\n"
        "assert top.TextLearner is TextLearner"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=TESTS.parent)
