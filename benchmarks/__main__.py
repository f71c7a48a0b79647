"""python -m benchmarks [TEXT ...] runs the cases whose group or name holds any of the texts."""

import gc
import json
import re
import subprocess
import sys
import time
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from scripts import offline

offline.prepare()

from benchmarks.cases import CASES, Case  # noqa: E402 - Orange must be prepared first

_RESULT = "result: "


def megabytes(field: str) -> float:
    """Of this process's resident memory. Only Linux tells."""
    with suppress(OSError):
        status = Path("/proc/self/status").read_text()
        return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) / 1024
    return float("nan")


def measure_here(case: Case, side: str) -> None:
    times, peaks = [], []
    for _ in range(case.repeats):
        work = case.prepare(side == "ours")
        gc.collect()
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # forget the peak of the preparation
        before, start = megabytes("VmRSS"), time.perf_counter()
        own_time = work()
        elapsed = time.perf_counter() - start
        times.append(own_time if type(own_time) is float else elapsed)
        peaks.append(megabytes("VmHWM") - before)
    print(_RESULT + json.dumps([min(times), peaks[0]]), flush=True)


def measure(case: Case, side: str) -> list[float] | None:
    """Seconds and megabytes, in a process of its own. None if it takes too long."""
    command = [sys.executable, "-m", "benchmarks", "--measure", str(CASES.index(case)), side]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=case.patience)
    except subprocess.TimeoutExpired:
        return None
    if _RESULT not in done.stdout:
        sys.exit(f"{case.name}, {side}, failed:\n{done.stderr}")
    return json.loads(done.stdout.split(_RESULT)[1].splitlines()[0])


def table_row(case: Case) -> str:
    ours, theirs = measure(case, "ours"), measure(case, "peer") if case.peer else None
    sides = [side for side in (ours, theirs) if side]
    times = [f"{side[0]:.3g} s" if side else f"over {case.patience} s" for side in (ours, theirs)]
    ratio = f"{theirs[0] / ours[0]:.1f}×" if ours and theirs else ""
    memory = " / ".join(f"{side[1]:.0f}" for side in sides)
    cells = [case.name, times[0], *([times[1], ratio] if case.peer else []), memory]
    return f"| {' | '.join(cells)} |"


def main(wanted: list[str]) -> None:
    chosen = [c for c in CASES if any(w in f"{c.group} {c.name}" for w in wanted or [""])]
    for (group, peer), cases in groupby(chosen, lambda case: (case.group, case.peer)):
        headings = ["Work", "Ours", *([peer, "Ratio"] if peer else []), "Peak MB"]
        print(f"\n### {group}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
        for case in cases:
            print(table_row(case), flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure_here(CASES[int(sys.argv[2])], sys.argv[3])
    else:
        main(sys.argv[1:])
