"""The error that users are meant to read, and checks that raise it."""

from collections.abc import Collection
from numbers import Integral, Real


class BagError(ValueError):
    """Input or options that cannot work. The message names the cause in the user's words.

    The names of the parameters at fault go into a note, which tracebacks show and widgets don't.
    """

    def __init__(self, message: str, parameters: str = "") -> None:
        super().__init__(message)
        if parameters:
            self.add_note(f"Parameters: {parameters}")


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in tuple(choices):
        raise BagError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise BagError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_between(name: str, value: object, least: float, most: float) -> None:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise BagError(f"{name} must be a number from {least} to {most}, not {value!r}.")
