"""A generated literature search, through the command

Two exports, RIS and Scopus's CSV, share a fifth of the papers, and a file labels some by their
DOIs. Each size runs in a new process: start-up, merging, labelling, writing the table and writing
the report all count.
"""

import contextlib
import io
import tempfile
import time
from pathlib import Path

import pandas as pd

import hypergraph_ssl as hs
from tests.benchmarks.exports import generated
from tests.benchmarks.harness import Row, isolated, process_memory
from tests.bibliography import styles

SMALL, LARGE = 20_000, 200_000


def write_search(folder, n_papers):
    """Write the exports and the known labels, and return the other papers' topics by DOI."""
    papers = list(generated(n_papers))
    first, second = papers[: n_papers * 3 // 5], papers[n_papers * 2 // 5 :]
    Path(folder, "a.ris").write_text(styles.ris(first), encoding="utf-8")
    Path(folder, "b.csv").write_text(styles.STYLES["Scopus CSV"](second), encoding="utf-8")
    table = hs.datasets.bibliography(n_papers).assign(doi=[paper["doi"] for paper in papers])
    table = table[table["doi"] != ""].set_index("doi")
    hs.write_table(table["Topic"].dropna().rename("label"), Path(folder, "known.csv"))
    return table["True topic"][table["Topic"].isna()]


def command(folder):
    """The seconds, processor seconds and megabytes that the main command takes."""
    from hypergraph_ssl.cli import main

    start = time.perf_counter()
    line = "label a.ris b.csv --labels known.csv --output out.csv --report out.html --quiet"
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
        main(line.split(), standalone_mode=False)
    return time.perf_counter() - start, time.process_time(), process_memory()


def measure(n_papers):
    """Seconds, megabytes, and a note on the result."""
    with tempfile.TemporaryDirectory() as folder:
        truth = isolated(write_search, folder, n_papers)
        seconds, processor_seconds, memory = isolated(command, folder)
        found = pd.read_csv(Path(folder, "out.csv"), usecols=["doi", "predicted_label"])
    guesses = found.dropna(subset="doi").set_index("doi")["predicted_label"]
    accuracy = (guesses.reindex(truth.index) == truth).mean()
    note = f"{len(found):,} after merging, {accuracy:.1%} right, {processor_seconds:.0f} s of CPU"
    return seconds, memory, note


def run():
    for n_papers in SMALL, 3 * SMALL:
        measure(n_papers)  # fills the compiler's disk cache, for both neighbour searches
    small, _, note = measure(SMALL)
    yield Row(f"Merge, label and report {SMALL:,} papers", small, note=note)
    large, memory, note = measure(LARGE)
    yield Row(f"Merge, label and report {LARGE:,} papers", large, note=note)
    yield Row("The ratio of those times", large / small, unit="", at_most=15)
    yield Row(f"Peak memory at {LARGE:,} papers", memory, unit="MB", at_most=4_000)
