"""A generated bibliography, through the command

Each size runs in a new process: start-up, reading, labelling and writing all count.
"""

import contextlib
import io
import math
import tempfile
import time
from pathlib import Path

import pandas as pd

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, isolated, process_memory

SMALL, LARGE, COMPARED = 20_000, 200_000, 50_000


def command(folder, approximate_from=None):
    """The seconds and megabytes that the main command takes."""
    from hypergraph_ssl.cli import main

    start = time.perf_counter()
    if approximate_from is not None:
        from hypergraph_ssl.learning.methods.auto import similarity

        similarity.APPROXIMATE_FROM = approximate_from
    options = "--link Authors --text Title --text Abstract --label Topic --quiet --output"
    with contextlib.redirect_stdout(io.StringIO()):
        arguments = ["label", f"{folder}/papers.csv", *options.split(), f"{folder}/out.csv"]
        main(arguments, standalone_mode=False)
    return time.perf_counter() - start, process_memory()


def measure(n_papers, *thresholds):
    """Seconds, megabytes and the accuracy in percent, for each threshold of approximation."""
    papers = hs.datasets.bibliography(n_papers)
    truth, hidden = papers.pop("True topic"), papers["Topic"].isna()
    with tempfile.TemporaryDirectory() as folder:
        hs.write_table(papers, Path(folder, "papers.csv"))
        del papers
        for threshold in thresholds or [None]:
            seconds, memory = isolated(command, folder, threshold)
            found = pd.read_csv(Path(folder, "out.csv"), usecols=["predicted_label"])
            yield seconds, memory, 100 * (found["predicted_label"] == truth)[hidden].mean()


def run():
    list(measure(5_000, 0, math.inf))  # fills the compiler's disk cache
    ((small, _, accuracy),) = measure(SMALL)
    yield Row(f"Label {SMALL:,} papers", small, note=f"{accuracy:.1f}% right")
    ((large, memory, accuracy),) = measure(LARGE)
    yield Row(f"Label {LARGE:,} papers", large, note=f"{accuracy:.1f}% right")
    yield Row("The ratio of those times", large / small, unit="", at_most=20)
    yield Row(f"Peak memory at {LARGE:,} papers", memory, unit="MB", at_most=3_000)
    (quick, _, rough), (slow, _, exact) = measure(COMPARED, 0, math.inf)
    yield Row(f"Label {COMPARED:,} papers, approximate search", quick, "our exact search", slow)
    note = f"{rough:.2f}% against {exact:.2f}%"
    yield Row("Accuracy lost to the approximation", exact - rough, unit="points", note=note)
