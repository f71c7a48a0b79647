import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.files import text_files
from orangecontrib.bagofwords.runners.compare_texts import CompareTextsRequest, CompareTextsRunner


def positions(path):
    question = CompareTextsRequest(("owl café mouse word", ""), "file", file=str(path))
    pair = CompareTextsRunner().run(question, no_progress)
    return pair.dictionary.size, [at for _, at in pair.vectors[0].entries]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        "owl\ncafé\nmouse",
        "\n  Owl \r\n\r\nCAFÉ\r\nmouse\r\nowl\r\n",
        "owl,café,mouse",
        "owl; café; mouse;",
        '# my list\n"owl"\n"café"\n"mouse"',
        "1. owl\n2. café\n3. mouse",
        "owl\t12\ncafé\t7\nmouse\t3",
        "3\nowl/SM\ncafé\nmouse/M",
        'Word,Count\n"owl\ncafé",1\nmouse,2',
        "Words\nowl\ncafé\nmouse",
        "Animals and places;;\n;;\nNo;Word;Kind\n1;owl;bird\n2;café;place\n3;mouse;rodent",
        'sep=,\n"Kind","Term"\n"bird, wild","owl"\n"place","café"\n"rodent","mouse"',
    ],
)
def test_lists_as_people_save_them(tmp_path, content, encoding):
    (tmp_path / "list.txt").write_text(content, encoding=encoding, newline="")
    assert positions(tmp_path / "list.txt") == (3, [1, 2, 3, None])


@pytest.mark.parametrize("content", ["owl\nword\nmouse", "owl, word, mouse"])
def test_the_word_word_is_not_always_a_heading(tmp_path, content):
    (tmp_path / "list.txt").write_text(content)
    assert positions(tmp_path / "list.txt") == (3, [1, None, 3, 2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "it does not exist"),
        (b"", "no words"),
        (b"PK\x03\x04" + bytes(range(256)), "not text"),
        (b"{\\rtf1 owl}", "rich text"),
        (b"owl\n" * 500_000, "limit is 1 MB"),
    ],
    ids=["absent", "empty", "binary", "rich", "large"],
)
def test_an_unusable_file_is_named_with_the_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(text_files, "MOST_LIST_MEGABYTES", 1)
    if content is not None:
        (tmp_path / "list.txt").write_bytes(content)
    with pytest.raises(BagError, match=f"“list.txt” cannot be used: .*{cause}"):
        positions(tmp_path / "list.txt")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("cat\ndog\n\x1a")
@example("<?xml version='1.0' encoding='koi8-r'?>é")
@example("a +AGE- ~{b~} \x1b$B")
def test_valid_utf_8_is_read_as_utf_8(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert text_files.read_lines(tmp_path / "a.txt") == [*map(str.rstrip, text.splitlines())]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "La crème était très bonne, mais le service a été déçu par l’accueil."),
        ("cp1250", "Przesyłka dotarła szybko, ale pudełko było zniszczone i brakowało części."),
        ("cp1251", "Доставка была быстрой, но коробка пришла повреждённой."),
        ("cp1253", "Η παράδοση ήταν γρήγορη, αλλά το κουτί ήταν κατεστραμμένο."),
        ("cp932", "配達は早かったですが、箱が壊れていました。"),
        ("gbk", "送货很快，但是包装盒已经损坏了，我们非常不满意。"),
    ],
)
def test_windows_code_pages_are_recognised(tmp_path, encoding, text):
    (tmp_path / "a.txt").write_text(text, encoding=encoding)
    assert text_files.read_lines(tmp_path / "a.txt") == [text]
