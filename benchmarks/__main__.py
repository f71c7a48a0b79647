"""python -m benchmarks [PATTERN ...] runs the cases whose "group, name" matches any pattern."""

import gc
import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from scripts import offline

offline.prepare()

# Orange must be prepared first.
from benchmarks import (  # noqa: E402
    classifying,
    codebook,
    downstream,
    labelling,
    languages,
    limits,
    peers,
    scale,
    similarity,
    themes,
)
from benchmarks.case import Case, Timing, megabytes  # noqa: E402

CASES = [
    *peers.CASES,
    *classifying.CASES,
    *themes.CASES,
    *codebook.CASES,
    *labelling.CASES,
    *languages.CASES,
    *similarity.CASES,
    *scale.CASES,
    *downstream.CASES,
    *limits.CASES,
]
_RESULT = "result: "


def measure_here(case: Case, side: str) -> None:
    timings, peaks = [], []
    for _ in range(case.repeats):
        work = case.prepare(side == "ours")
        gc.collect()
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # forget the peak of the preparation
        before, start = megabytes("VmRSS"), time.perf_counter()
        own = work()
        timings.append(own if isinstance(own, Timing) else Timing(time.perf_counter() - start))
        peaks.append(megabytes("VmHWM") - before)
    best = min(timings, key=lambda timing: timing.seconds)
    print(_RESULT + json.dumps([best.seconds, {"Peak MB": f"{peaks[0]:.0f}"} | best.more]))
    del work  # and with it any temporary files
    sys.stdout.flush()
    os._exit(0)  # widgets that are still open can crash Python's own exit


def measure(case: Case, side: str) -> Timing | None:
    """In a process of its own. None if it takes too long."""
    command = [sys.executable, "-m", "benchmarks", "--measure", str(CASES.index(case)), side]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=case.patience)
    except subprocess.TimeoutExpired:
        return None
    if _RESULT not in done.stdout:
        sys.exit(f"{case.name}, {side}, failed:\n{done.stderr}")
    return Timing(*json.loads(done.stdout.split(_RESULT)[1].splitlines()[0]))


def cells(case: Case) -> dict[str, str]:
    sides = {"Ours": measure(case, "ours")}
    if case.peer:
        sides[case.peer] = measure(case, "peer")
    found = {"Work": case.name}
    for name, side in sides.items():
        found[name] = f"{side.seconds:.3g} s" if side else f"over {case.patience} s"
    done = list(filter(None, sides.values()))
    if case.peer:
        found["Ratio"] = f"{done[1].seconds / done[0].seconds:.1f}×" if done[1:] else ""
    for heading in done[0].more if done else ():
        found[heading] = " / ".join(filter(None, (side.more[heading] for side in done)))
    return found


def main(wanted: list[str]) -> None:
    chosen = [c for c in CASES if any(re.search(w, f"{c.group}, {c.name}") for w in wanted or [""])]
    for (group, _peer), cases in groupby(chosen, lambda case: (case.group, case.peer)):
        for number, row in enumerate(map(cells, cases)):
            if not number:
                print(f"\n### {group}\n\n| {' | '.join(row)} |\n|{'---|' * len(row)}")
            print(f"| {' | '.join(row.values())} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure_here(CASES[int(sys.argv[2])], sys.argv[3])
    else:
        main(sys.argv[1:])
