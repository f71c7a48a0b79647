import os
import sys

import pytest

from orangecontrib.bagofwords import read_papers
from orangecontrib.bagofwords.files import papers


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Owls hunt.")


def read(folder):
    """The papers' classes and titles, and the causes for all else."""
    unread = {}

    def note(path, cause):
        unread[path.relative_to(folder).as_posix()] = cause

    return [(p.subfolder, p.title) for p in read_papers(folder, note, on_ignored=note)], unread


def test_every_file_is_read_or_listed(tmp_path):
    write(tmp_path, "a.html", "a_files/ad.html", "b_files/b.txt", "c.doc", ".git/d.txt", "~$e.docx")
    assert read(tmp_path) == (
        [(None, "a"), ("b_files", "b")],
        {
            "a_files": "it holds the parts of a saved web page",
            "c.doc": "files of this type are not read",
            ".git": "it is hidden or temporary",
            "~$e.docx": "it is hidden or temporary",
        },
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege there")
def test_linked_folders_are_followed_once(tmp_path):
    write(tmp_path, "top/owls/a.txt", "elsewhere/b.txt", "outside.txt")
    top = tmp_path / "top"
    links = {"bats": "../elsewhere", "alias": "owls", "owls/loop": "..", "up": "..", "gone": "no"}
    for name, target in {**links, "itself": "itself"}.items():
        (top / name).symlink_to(target)
    os.mkfifo(top / "pipe.txt")
    found, unread = read(top)
    assert found == [("bats", "b"), ("owls", "a")]
    assert set(unread) == {"alias", "owls/loop", "up", "gone", "itself", "pipe.txt"}
    assert unread["gone"] == "it is a link to something that does not exist"


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (RecursionError("too deep"), "reading it failed (RecursionError: too deep)"),
        (MemoryError(), "there is not enough memory for it"),
    ],
)
def test_an_unexpected_failure_names_its_file_and_the_others_load(
    tmp_path, monkeypatch, error, cause
):
    def fail(*_, **_options):
        raise error

    write(tmp_path, "a.pdf", "b.txt")
    monkeypatch.setattr(papers, "read_pdf", fail)
    assert read(tmp_path) == ([(None, "b")], {"a.pdf": cause})


def test_what_progress_raises_is_no_failure_of_a_file(tmp_path):
    def cancel(_share):
        raise TimeoutError

    write(tmp_path, "a.txt")
    with pytest.raises(TimeoutError):
        list(read_papers(tmp_path, progress=cancel))
