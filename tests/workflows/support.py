import csv
from pathlib import Path

from AnyQt.QtCore import Qt
from Orange.evaluation import CA

from scripts.canvas import Workflow

#: Two subjects that share only "the" and "of". Every document holds both of those.
SUBJECTS = {
    "sky": ["star", "moon", "comet", "orbit", "planet"],
    "sea": ["wave", "reef", "whale", "tide", "coral"],
}


def write_corpus(path, n_each):
    lines = ["Subject\tText", "sea sky\tstring", "class\tmeta"]
    for subject, words in SUBJECTS.items():
        for number in range(n_each):
            a, b, c = (words[(number + step) % 5] for step in range(3))
            lines.append(f"{subject}\tThe {a}s of the {b}, {c} {c} {b}.")
    path.write_text("\n".join(lines), encoding="utf-8")
    return str(path)


def add_bag(flow: Workflow, folder, steps=(), n_each=6, **options):
    """Corpus, perhaps Preprocess Text with these steps, and Bag of Words."""
    flow.add("Corpus", recent_files=[write_corpus(folder / "train.tab", n_each)])
    titles = ["Corpus", "Bag of Words"]
    if steps:
        stored = [(f"preprocess.{name}", dict(parameters)) for name, parameters in steps]
        flow.add("Preprocess Text", storedsettings={"name": "", "preprocessors": stored})
        titles.insert(1, "Preprocess Text")
    widget = flow.add("Bag of Words", **options)
    flow.chain(*titles)
    return widget


def add_file(flow: Workflow, folder, rows, title="File", target=None):
    """Orange's File widget on a path, or on a CSV file with these rows, the headings first."""
    path = rows
    if not isinstance(rows, Path):
        path = folder / f"{title}.csv"
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(rows)
    widget = flow.add(title, "File")
    widget.add_path(str(path))
    widget.source = widget.LOCAL_FILE
    widget.load_data()
    if target:  # as the user does, in its table of columns
        model = widget.domain_editor.model()
        row = [variable[0] for variable in model.variables].index(target)
        model.setData(model.index(row, 2), "target", Qt.EditRole)
        widget.apply_domain_edit()
    return widget


def accuracy(flow: Workflow):
    """Of the first learner in Test and Score."""
    return CA(flow.output("Test and Score", "Evaluation Results"))[0]
