"""Scale: generated planted partitions with 8 classes and 1% labels

Each size runs in a new process, after a small run that loads the kernels.
"""

import time
from functools import partial

import numpy as np

import hypergraph_ssl as hs
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._utils import threads
from tests.benchmarks.harness import Row, isolated, process_memory, timed


def generate(n):
    """Hyperedges of 5 nodes as a plain array, and the classes."""
    H, classes = hs.analysis.planted_partition(n, n, 5, 8, random_state=0)
    return np.array(H.by_edge.indices).reshape(n, 5), classes


def build_and_label(n, method):
    if n > 200_000:
        build_and_label(200_000, method)
    edges, classes = generate(n)
    labels = classes.sample(frac=0.01, random_state=0)
    start = time.perf_counter()
    found = hs.label(hs.Hypergraph(edges, nodes=range(n)), labels, method=method).labels
    seconds, memory = time.perf_counter() - start, process_memory()
    hidden = found.drop(labels.index).dropna()
    return seconds, memory, (hidden.astype(int) == classes[hidden.index]).mean()


def bandwidths(n):
    """Gigabytes a second of a threaded copy, and of the solver's product with 8 float32 columns.

    The product counts each index, offset and factor once, a row of 32 bytes for each entry that
    is fetched, and each row that is read in order or written.
    """
    source, target = np.ones(10**8), np.ones(10**8)

    def copy(start, stop):
        np.copyto(target[start:stop], source[start:stop])

    copying = 2 * source.nbytes / timed(partial(threads.run, copy, threads.even_bounds(10**8)))[0]
    operator = hs.Hypergraph(generate(n)[0], nodes=range(n)).clique_expansion().operator
    block = DEFAULT_BACKEND.pad(np.ones((n, 8), np.float32), np.float32)
    moved = 2 * 5 * n * (4 + 32) + 2 * n * (4 + 8) + 3 * block.nbytes
    return copying / 1e9, moved / timed(partial(operator.apply, block, DEFAULT_BACKEND), budget=9)[
        0
    ] / 1e9


def run():
    for method in "auto", "clique":
        small, _, _ = isolated(build_and_label, 10**6, method)
        large, memory, accuracy = isolated(build_and_label, 10**7, method)
        yield Row(f"Build and label 1 million nodes, {method}", small)
        work = f"10 million nodes and 50 million incidences, {method}"
        yield Row(work, large, note=f"{accuracy:.1%} right")
        yield Row("Its time over the smaller one's", large / small, unit="times", at_most=15)
        yield Row("Its whole process", memory, unit="MB", at_most=8000)
    machine, kernel = isolated(bandwidths, 10**7)
    work, note = "The kernel's share of memory bandwidth", f"{kernel:.1f} of {machine:.1f} GB/s"
    yield Row(work, 100 * kernel / machine, unit="%", at_least=50, note=note)
