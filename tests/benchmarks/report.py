"""The report on a generated bibliography

Each size runs in a new process, which labels the papers and then writes their report. The report's
time includes the novelty of all papers.
"""

import tempfile
import time
from pathlib import Path

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, isolated, process_memory

SMALL, LARGE = 20_000, 200_000


def measure(n_papers):
    """Seconds to label and to report, the peak megabytes after each, and the page's size."""
    papers = hs.datasets.bibliography(n_papers)
    start = time.perf_counter()
    H = hs.from_table(papers, "Authors")
    result = hs.label(H, papers["Topic"], papers[["Title", "Abstract"]])
    labelled, memory_before = time.perf_counter(), process_memory()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        hs.plot.Report(result, table=papers).save(path)
        seconds = labelled - start, time.perf_counter() - labelled
        return *seconds, memory_before, process_memory(), path.stat().st_size / 1e6


def run():
    isolated(measure, SMALL // 4)  # fills the compiler's disk cache
    totals = []
    for n_papers in SMALL, LARGE:
        labelling, report, memory_before, memory, page = isolated(measure, n_papers)
        totals.append(labelling + report)
        target = 2 if n_papers == LARGE else None
        work = f"Report on {n_papers:,} papers"
        yield Row(
            work, report, "Labelling them", labelling, target, note=f"a page of {page:.1f} MB"
        )
    yield Row(
        "Both together, the larger over the smaller", totals[1] / totals[0], unit="", at_most=15
    )
    added = memory - memory_before
    work = f"Peak memory at {LARGE:,} papers"
    yield Row(work, memory, unit="MB", at_most=4_000, note=f"the report adds {added:,.0f} MB")
