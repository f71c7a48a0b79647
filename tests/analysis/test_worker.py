import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from orangecontrib.bagofwords.analysis.worker import Worker, WorkerError
from tests.support import TESTS

#: Starts a worker on a pattern that holds Python's lock for years, and writes down who runs.
BUSY = """
import os, re, sys, time, pathlib, psutil
from orangecontrib.bagofwords.analysis.worker import Worker
worker = Worker(60)
assert worker.submit(divmod, 7, 2).result(60) == (3, 1)
worker.submit(re.match, "(a*)*b", "a" * 99)
time.sleep(0.5)
family = [os.getpid(), *(child.pid for child in psutil.Process().children(recursive=True))]
pathlib.Path(sys.argv[1]).write_text(" ".join(map(str, family)))
"""


@pytest.fixture
def worker():
    made = Worker(idle_seconds=60)
    yield made
    made.end()


def have_ended(pids):
    def runs(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 30
    while any(map(runs, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(runs, pids))


def test_calls_share_one_other_process_and_may_print_and_be_large(worker):
    pid = worker.submit(os.getpid).result(60)
    worker.submit(os.write, 1, b"noise")
    assert worker.submit(bytes.upper, b"a\r\n\x1a" * 10**6).result(60) == b"A\r\n\x1a" * 10**6
    assert worker.submit(os.getpid).result(60) == pid != os.getpid()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ((int, "x"), "ValueError: invalid literal"),
        ((bytearray, 1 << 60), "not enough memory"),
        ((os._exit, 5), "crashed, with code 5"),
        ((sys.exit, "a library gave up"), "a library gave up"),
    ],
)
def test_a_failure_names_its_cause_and_the_next_call_works(worker, call, cause):
    with pytest.raises(WorkerError, match=cause):
        worker.submit(*call).result(60)
    assert worker.submit(abs, -1).result(60) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal")
def test_only_a_kill_by_the_system_is_blamed_on_memory(worker):
    with pytest.raises(WorkerError, match="when memory runs out"):
        worker.submit(signal.raise_signal, signal.SIGKILL).result(60)


def test_a_busy_worker_is_ended_on_request_and_an_idle_one_in_time(worker):
    pid = worker.submit(os.getpid).result(60)
    busy = worker.submit(re.match, "(a*)*b", "a" * 99)
    worker.end()
    assert isinstance(busy.exception(60), WorkerError)
    assert have_ended([pid, Worker(idle_seconds=0.1).submit(os.getpid).result(60)])


@pytest.mark.parametrize("ending", ["", "os._exit(1)"], ids=["usual", "abrupt"])
def test_no_process_outlives_a_program_without_a_console(tmp_path, ending):
    # Orange's shortcut starts pythonw.exe, which has no standard streams.
    python = Path(sys.executable).with_name("pythonw.exe") if os.name == "nt" else sys.executable
    if os.name == "nt":
        options = {"creationflags": subprocess.DETACHED_PROCESS}
        start = "import sys; assert sys.stderr is None"
    else:
        options, start = {}, "import sys; sys.stdin = sys.stdout = sys.stderr = None"
    command = [python, "-c", start + BUSY + ending, tmp_path / "family"]
    subprocess.run(command, cwd=TESTS.parent, timeout=120, **options)
    family = list(map(int, (tmp_path / "family").read_text().split()))
    assert len(family) >= 3
    assert have_ended(family)
