"""Opens Orange on the classification example. Without a display, runs it and saves its report."""

import os
import subprocess
import sys
import warnings
from importlib.resources import files
from pathlib import Path

from scripts import offline

WORKFLOW = Path(str(files("orangecontrib.bagofwords.tutorials") / "20-classify.ows"))
REPORTED = ("Bag of Words", "SVM", "Test and Score", "Confusion Matrix")


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def run_headless(report: Path) -> None:
    offline.prepare()
    warnings.simplefilter("ignore", FutureWarning)  # from Orange's calls to scikit-learn
    from Orange.evaluation import AUC, CA, F1
    from orangewidget import report as orange_report

    from scripts.canvas import Workflow

    with Workflow(WORKFLOW) as flow:
        seconds = flow.run()
        flow["Confusion Matrix"].select_wrong()
        flow.run()
        if messages := flow.messages():
            sys.exit(f"The workflow has problems: {messages}")
        print(f"{flow.scheme.title}: finished in {seconds:.1f} s")
        print(flow["Bag of Words"].summary.text())
        results = flow["Confusion Matrix"].results
        for score in (AUC, CA):
            print(f"{score.name}: {score(results)[0]:.3f}")
        print(f"F1: {F1(results, average='weighted')[0]:.3f}")
        print(f"Misclassified, in Corpus Viewer: {len(flow['Corpus Viewer'].corpus or ())}")
        for title in REPORTED:
            flow[title].create_report_html()
        start = (files(orange_report) / "index.html").read_text(encoding="utf-8")
        sections = "".join(flow[title].report_html for title in REPORTED)
        report.write_text(f"{start}<body>{sections}</body></html>", encoding="utf-8")
        print(f"Report: {report}")


if __name__ == "__main__":
    if has_display():
        offline.allow_root()
        command = [sys.executable, "-m", "Orange.canvas", "--no-welcome", str(WORKFLOW)]
        sys.exit(subprocess.call(command))
    run_headless(Path("demo-report.html"))
