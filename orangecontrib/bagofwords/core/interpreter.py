"""Settings of the whole Python process that we change while some of our threads need it."""

import gc
import sys
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class SharedSetting(Generic[Value]):
    """The first thread to enter changes the setting, and the last to leave puts it back."""

    def __init__(
        self, read: Callable[[], Value], write: Callable[[Value], None], wanted: Value
    ) -> None:
        self._read, self._write, self._wanted = read, write, wanted
        self._lock, self._n_inside = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._n_inside:
                self._usual = self._read()
                self._write(self._wanted)
            self._n_inside += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._n_inside -= 1
            if not self._n_inside:
                self._write(self._usual)


def _set_collecting(is_on: bool) -> None:
    (gc.enable if is_on else gc.disable)()


#: While many objects are made and none is garbage, looking for some takes longer than the work.
NO_GARBAGE_COLLECTION = SharedSetting(gc.isenabled, _set_collecting, False)
#: Drawing calls Qt hundreds of times, and after each call waits for a busy thread's turn to end.
SHORT_THREAD_TURNS = SharedSetting(sys.getswitchinterval, sys.setswitchinterval, 0.0002)
