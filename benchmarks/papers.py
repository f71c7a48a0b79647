"""PAPERS=folder python -m benchmarks.papers compares read_papers' words with pdftotext's.

A word is a run of two or more letters and combining marks, after NFKC and case folding, without
invisible format characters. Chinese, Japanese and Thai have no spaces, so each character is one.

The body words are all words of `pdftotext -enc UTF-8`, counted with their repeats, less those that
read_papers lists as removed. One is found if our text has it, and each of ours is used once.
That is the strict share. The lenient share also accepts what differs only in where words are cut,
because pdftotext is no truth there: it drops the hyphen of "well-known" at a line end, and leaves
"Universit¨at" and "di?erent" in two. See `_recut`. A file without body words is not counted.
"""

import os
import subprocess
import sys
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import regex

from orangecontrib.bagofwords import read_papers

GOAL = 0.99
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+", regex.V1)
_ONE_LETTER = regex.compile(rf"[^{_UNSPACED}]")


def runs(text: str) -> list[str]:
    """The words, and the single letters between them."""
    text = regex.sub(r"\p{Cf}", "", unicodedata.normalize("NFKC", text).casefold())
    # A tatweel only stretches a word, and TeX puts accents on a dotless i.
    text = regex.sub(r"ı(?=\p{M})", "i", text.replace("\u0640", ""))
    return _WORD.findall(unicodedata.normalize("NFC", text))


def counted(found: list[str]) -> Counter[str]:
    return Counter(word for word in found if not _ONE_LETTER.fullmatch(word))


def _bare(word: str) -> str:
    word = unicodedata.normalize("NFD", word).replace("ı", "i")
    return regex.sub(r"[\p{M}\p{Lm}]|ff?[il]|ff", "", word)


def _recut(missing: Counter[str], ours: list[str], theirs: list[str]) -> Counter[str]:
    """The missing words that are two neighbours of ours, or, with up to three of their own
    neighbours, a word that only we have.

    In the second case, accents and ligatures are not compared.
    """
    found = missing & Counter(a + b for a, b in pairwise(ours))
    spare = Counter(map(_bare, (Counter(ours) - Counter(theirs)).elements()))
    start = 0
    while start < len(theirs):
        for n in (4, 3, 2, 1):
            parts = theirs[start : start + n]
            if any(part in missing for part in parts) and spare[whole := _bare("".join(parts))]:
                spare[whole] -= 1
                found.update(parts)
                start += n - 1
                break
        start += 1
    return found & missing


def compare(path: Path, text: str, removed: str) -> tuple[int, Counter[str], Counter[str]]:
    """The number of body words, and those that we lack: strictly, and leniently."""
    command = ["pdftotext", "-q", "-enc", "UTF-8", str(path), "-"]
    output = subprocess.run(command, capture_output=True).stdout.decode(errors="replace")
    theirs, ours = runs(output), runs(text)
    body = counted(theirs) - counted(runs(removed))
    missing = body - counted(ours)
    return body.total(), missing, missing - _recut(missing, ours + runs(removed), theirs)


def main(folder: Path) -> None:
    messages: dict[Path, list[str]] = defaultdict(list)
    read = read_papers(folder, lambda path, cause: messages[path].append(cause))
    papers = {paper.path: paper for paper in read}
    shares = []
    for path in sorted(folder.rglob("*.pdf")):
        paper = papers.get(path)
        removed = "\n".join(item.text for item in paper.removed) if paper else ""
        n_words, strictly, leniently = compare(path, paper.text if paper else "", removed)
        if not n_words:
            continue
        strict, lenient = (1 - missing.total() / n_words for missing in (strictly, leniently))
        shares.append((strict, lenient))
        if strict < GOAL:
            lost = " ".join(word for word, _ in (leniently or strictly).most_common(6))
            message = "; ".join(paper.doubts if paper else messages[path]) or "NO MESSAGE"
            print(f"{strict:6.1%} {lenient:6.1%}  {path.relative_to(folder)}: {message} [{lost}]")
    for name, of_files in zip(("strict", "lenient"), zip(*shares, strict=True), strict=False):
        n_good = sum(share >= GOAL for share in of_files)
        print(
            f"{name}: {n_good} of {len(shares)} files ({n_good / len(shares):.1%}) reach {GOAL:.0%}"
        )


if __name__ == "__main__":
    if "PAPERS" not in os.environ:
        sys.exit("Set PAPERS to a folder of PDF files.")
    main(Path(os.environ["PAPERS"]))
