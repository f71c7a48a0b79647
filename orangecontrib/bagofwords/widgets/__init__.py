"""The toolbox category "Bag of Words"."""

from pathlib import Path

# Orange imports this module at every start, which is when Save Data must learn of our formats.
from orangecontrib.bagofwords.bridge import formats  # noqa: F401

NAME = "Bag of Words"
DESCRIPTION = "Turn documents into numbers that Orange can learn from."
ICON = "icons/category.svg"
BACKGROUND = "#B5E2C4"

# setup.py renders doc/ to this folder. Orange takes the links that the query finds for the
# widgets' pages, and reads braces in the path as fields to fill in.
_INDEX = str(Path(__file__).parent.parent / "help" / "index.html")
WIDGET_HELP_PATH = ((_INDEX.replace("{", "{{").replace("}", "}}"), ".//td/a"),)
