import pytest

from orangecontrib.bagofwords import read_papers
from scripts.typeset import Text, body, write_pdf


@pytest.mark.parametrize(
    ("large", "expected"),
    [
        (["Owls of Europe", "Ann B. Smith and Bo Lee"], "Owls of Europe"),
        (["Owls of Europe", "Ann Smith", "March 3, 2020"], "Owls of Europe"),
        (["Owls of Europe", "3. März 2020"], "Owls of Europe"),
        (["Owls of Europe", "by Ann Smith"], "Owls of Europe"),
        (["How owls locate their quarry", "Ann Smith"], "How owls locate their quarry"),
        (["Counting Owls with", "Markov Chains"], "Counting Owls with Markov Chains"),
        (["Owls in C++"], "Owls in C++"),
        (["f(x) = exp(ax + b) + sin(y)"], "file"),
        (["O W L S O F E U R O P E"], "file"),
        (["Ðóêîâîäñòâî"], "file"),
        (["Contents"], "file"),
    ],
)
def test_the_title_or_else_the_files_name(tmp_path, large, expected):
    page = [Text(text, y=40 + 17 * number, size=14) for number, text in enumerate(large)]
    page += body(
        [f"Owls hunt at night in {place}" for place in ("barns", "woods", "towns")] * 2, 150
    )
    write_pdf(tmp_path / "file.pdf", [page])
    assert next(read_papers(tmp_path, print)).title == expected
