"""A generated bibliography, through the command

Each size runs in a new process: start-up, reading, labelling and writing all count.
"""

import contextlib
import io
import tempfile
import time
from pathlib import Path

import pandas as pd

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, isolated, process_memory

SMALL, LARGE = 20_000, 200_000


def command(folder):
    """The seconds and megabytes that the main command takes."""
    from hypergraph_ssl.cli import main

    start = time.perf_counter()
    options = "--link Authors --text Title --text Abstract --label Topic --quiet --output"
    with contextlib.redirect_stdout(io.StringIO()):
        arguments = ["label", f"{folder}/papers.csv", *options.split(), f"{folder}/out.csv"]
        main(arguments, standalone_mode=False)
    return time.perf_counter() - start, process_memory()


def measure(n_papers):
    """Seconds, megabytes and the accuracy in percent."""
    papers = hs.datasets.bibliography(n_papers)
    truth, hidden = papers.pop("True topic"), papers["Topic"].isna()
    with tempfile.TemporaryDirectory() as folder:
        hs.write_table(papers, Path(folder, "papers.csv"))
        del papers
        seconds, memory = isolated(command, folder)
        found = pd.read_csv(Path(folder, "out.csv"), usecols=["predicted_label"])
    return seconds, memory, 100 * (found["predicted_label"] == truth)[hidden].mean()


def run():
    for n_papers in SMALL, 3 * SMALL:
        measure(n_papers)  # fills the compiler's disk cache, for both neighbour searches
    small, _, accuracy = measure(SMALL)
    yield Row(f"Label {SMALL:,} papers", small, note=f"{accuracy:.1f}% right")
    large, memory, accuracy = measure(LARGE)
    yield Row(f"Label {LARGE:,} papers", large, note=f"{accuracy:.1f}% right")
    yield Row("The ratio of those times", large / small, unit="", at_most=20)
    yield Row(f"Peak memory at {LARGE:,} papers", memory, unit="MB", at_most=3_000)
