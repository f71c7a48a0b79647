"""Builds the English word list from SCOWL, as Debian's package wamerican-insane has it."""

import gzip
import shutil
from pathlib import Path

DATA = Path(__file__).parent.parent / "orangecontrib" / "bagofwords" / "files" / "data"

if __name__ == "__main__":
    listed = Path("/usr/share/dict/american-english-insane").read_text(encoding="utf-8").split()
    words = sorted({word.lower() for word in listed if word.isascii() and word.isalpha()})
    (DATA / "english.txt.gz").write_bytes(gzip.compress("\n".join(words).encode(), mtime=0))
    shutil.copy("/usr/share/doc/wamerican-insane/copyright", DATA / "english-copyright.txt")
    print(f"{len(words):,} words")
