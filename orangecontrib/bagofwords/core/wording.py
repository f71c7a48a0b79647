"""Numbers and lists as they stand in messages."""

from collections.abc import Iterable, Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(words: Sequence[str], most: int) -> str:
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def quoted(names: Iterable[str]) -> str:
    return some_of([f"“{name}”" for name in names], 8)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def percent(share: float, decimals: int = 0) -> str:
    """A half goes up, as in Excel. Nothing but none and all is rounded to 0 or 100 %."""
    hundredths = 100 * share + 1e-9
    is_part = 0 < round(share, 12) < 1  # the cosine of two equal texts can miss 1 by a hair
    while is_part and round(hundredths, decimals) in (0, 100):
        if decimals >= 2:  # where a full stop marks thousands, "99.997" would be misread
            return "under 0.01\u00a0%" if share < 0.5 else "over 99.99\u00a0%"
        decimals += 1
    return f"{hundredths:.{decimals}f}\u00a0%"


def sureness(probability: float) -> str:
    """No model knows its chances to a decimal, and none is certain."""
    return "over 99\u00a0%" if probability > 0.99 else percent(probability)
