"""The comparison of two texts as HTML, for the screen and the report."""

import math
from collections.abc import Iterable
from itertools import islice

from orangecontrib.bagofwords.core.wording import counted, percent
from orangecontrib.bagofwords.runners.compare_texts import CompareTextsResult, Vector
from orangecontrib.bagofwords.widgets.common.highlighting import BLUE, shade, styled

NAMES = "First text", "Second text"
_OUTSIDE = "color: #e8484d; text-decoration: line-through"
_SHOWN_WORDS, _SHOWN_POSITIONS, _SHOWN_SUMMANDS = 300, 40, 12


def headline(pair: CompareTextsResult) -> str:
    if pair.cosine is None:
        return "There is no similarity to compute"
    return f"Similarity: {percent(pair.cosine, 1)}"


def pair_page(pair: CompareTextsResult) -> str:
    texts = "".join(_text(pair, *named) for named in zip(NAMES, pair.vectors, strict=True))
    legend = styled("shared", shade(BLUE, 0.6)), styled("not in the dictionary", _OUTSIDE)
    key = f"<p>Key: {' &nbsp; '.join(legend)}</p>"
    if (cosine := pair.cosine) is None:
        empty = [name.lower() for name, v in zip(NAMES, pair.vectors, strict=True) if not v.values]
        cause = "Neither text has a" if len(empty) == 2 else f"The {empty[0]} has no"
        return f"<p>{cause} word of the dictionary.</p>{texts}{key}"
    return f"{texts}<h3>The working</h3>{_working(pair, cosine)}{key}"


def _text(pair: CompareTextsResult, name: str, vector: Vector) -> str:
    shared = pair.shared

    def shown(term: str, position: int | None) -> str:
        if position is None:
            return styled(term[:40], _OUTSIDE)
        word = styled(
            term[:80].replace(" ", "\xa0"), shade(BLUE, 0.6) if position in shared else ""
        )
        return f"{word}<small style='color: #888'>&nbsp;#{position}</small>"

    words = _some((shown(*entry) for entry in vector.entries), " &nbsp; ", _SHOWN_WORDS)
    active = (f"{at} (×{n})" if n > 1 else f"{at}" for at, n in vector.values.items())
    share = 100 * len(vector.values) / max(pair.n_positions, 1)
    decimals = max(1, 1 - math.floor(math.log10(share))) if share else 0
    return (
        f"<h3>{name}</h3><p>{words}</p><p>{len(vector.values):,} of "
        f"{counted(pair.n_positions, 'position')} active ({share:.{decimals}f}\u00a0%): "
        f"{_some(active, ', ', _SHOWN_POSITIONS) or 'none'}</p>"
    )


def _working(pair: CompareTextsResult, cosine: float) -> str:
    products = _some((f"{a}×{b}" for a, b in pair.shared.values()), " + ", _SHOWN_SUMMANDS)
    lines = [f"Dot product = {products} = {pair.dot_product}" if products else "Dot product = 0"]
    roots = [f"√{vector.squared_length}" for vector in pair.vectors]
    for name, vector, root in zip(NAMES, pair.vectors, roots, strict=True):
        squares = _some((f"{value}²" for value in vector.values.values()), " + ", _SHOWN_SUMMANDS)
        length = math.sqrt(vector.squared_length)
        lines.append(f"Length of the {name.lower()} = √({squares}) = {root} = {length:.3f}")
    lines.append(f"Cosine = {pair.dot_product} / ({' × '.join(roots)}) = <b>{cosine:.3f}</b>")
    return f"<p>{'<br>'.join(lines)}</p>"


def _some(items: Iterable[str], between: str, most: int) -> str:
    first = list(islice(items, most + 1))
    return between.join([*first[:most], "…"] if len(first) > most else first)
