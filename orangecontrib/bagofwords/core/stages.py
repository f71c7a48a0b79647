"""Keeping each stage's last result, so that a change repeats only the stages that it affects."""

from collections.abc import Callable
from typing import Any, TypeVar

from orangecontrib.bagofwords.core.progress import stop_point

Kept = TypeVar("Kept")


class StageCache:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[Any, Any]] = {}

    def get(self, stage: str, key: object, make: Callable[[], Kept]) -> Kept:
        """The stage's last result if it was made for an equal key, else a new one."""
        if stage not in self._kept or self._kept[stage][0] != key:
            stop_point()
            self._kept.pop(stage, None)
            self._kept[stage] = key, make()
        return self._kept[stage][1]
