"""A Python process for work that cannot be interrupted. It never outlives this one.

This file is also the script of two processes. The guard passes our calls on to the worker, and
kills it when our pipe closes, which the system does however we end. The worker could not watch the
pipe itself, because compiled code halts all its threads.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from tempfile import TemporaryFile
from typing import Any

#: Without it, Windows opens a console window for the process.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_START = (sys.executable, "-P", __file__)


class WorkerError(Exception):
    """The call raised an error, or its process ended. The message is the cause."""


class Worker:
    """Runs calls one after another. It starts at the first, and again after it has ended."""

    def __init__(self, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._process: _Process | None = None
        self._timer: threading.Timer | None = None

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        future: Future[Any] = Future()
        with self._lock:
            if self._process is None or self._process.has_ended:
                self._process = _Process()
            message = pickle.dumps((sys.path, pickle.dumps((function, args))))
            self._process.calls.put((future, message))
            self._process.last_call = future
        future.add_done_callback(self._wait_for_next)
        return future

    def end(self, unless_busy: bool = False) -> None:
        with self._lock:
            if self._process and not (unless_busy and not self._process.last_call.done()):
                self._process.end()
                self._process = None

    def _wait_for_next(self, _call: Future[Any]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(self._idle_seconds, self.end, [True])
        self._timer.daemon = True
        self._timer.start()


class _Process:
    last_call: Future[Any]

    def __init__(self) -> None:
        self.calls: SimpleQueue[tuple[Future[Any], bytes] | None] = SimpleQueue()
        self.has_ended = False
        # All three streams are new: started by its Windows shortcut, Orange has none to pass on.
        self._log = TemporaryFile()  # noqa: SIM115 - it lives as long as the process
        self._guard: Any = subprocess.Popen(
            [*_START, "guard"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            creationflags=NO_WINDOW,
        )
        threading.Thread(target=self._serve, daemon=True).start()

    def end(self) -> None:
        self.calls.put(None)
        with suppress(OSError):
            self._guard.stdin.close()

    def _serve(self) -> None:
        while call := self.calls.get():
            future, message = call
            if not future.set_running_or_notify_cancel():
                continue
            try:
                self._guard.stdin.write(message)
                self._guard.stdin.flush()
                error, result = pickle.load(self._guard.stdout)
            except (OSError, ValueError, EOFError, pickle.UnpicklingError):
                self.has_ended = True
                error, result = self._last_words(), None
                self.end()
            if error:
                future.set_exception(WorkerError(error))
            else:
                future.set_result(result)
        self._guard.wait()

    def _last_words(self) -> str:
        self._guard.wait()
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "its process was ended"


def _guard() -> None:
    worker: Any = subprocess.Popen(
        [*_START, "worker"],
        stdin=subprocess.PIPE,
        stdout=sys.stdout,
        stderr=sys.stderr,
        creationflags=NO_WINDOW,
    )
    chunks: SimpleQueue[bytes] = SimpleQueue()

    # Two threads, so that the end of our pipe is seen even while the worker reads nothing.
    def listen() -> None:
        while chunk := os.read(sys.stdin.fileno(), 1 << 20):
            chunks.put(chunk)
        worker.kill()

    def pass_on() -> None:
        with suppress(OSError):
            while True:
                worker.stdin.write(chunks.get())
                worker.stdin.flush()

    for job in (listen, pass_on):
        threading.Thread(target=job, daemon=True).start()
    code = worker.wait()
    if code < 0 and -code == signal.SIGKILL:
        print("the system ended its process, as it does when memory runs out", file=sys.stderr)
    elif code != 1:  # with 1, Python has printed the cause
        print(f"its process crashed, with code {code}", file=sys.stderr)
    sys.stderr.flush()
    os._exit(0)


def _work() -> None:
    # What a library prints must not get among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    reply: tuple[str | None, Any]
    while True:
        sys.path[:], call = pickle.load(sys.stdin.buffer)
        try:
            function, args = pickle.loads(call)
            reply = None, function(*args)
        except MemoryError:
            reply = "there is not enough memory", None
        except Exception as error:
            reply = f"{type(error).__name__}: {error}", None
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    {"guard": _guard, "worker": _work}[sys.argv[1]]()
