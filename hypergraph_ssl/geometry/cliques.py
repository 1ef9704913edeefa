"""The cliques of a weighted graph, each weighing the product of its pairs: listed, or summed."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.compilation import compiled
from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl._utils import threads
from hypergraph_ssl._utils.limits import MAX_ENTRIES
from hypergraph_ssl.geometry import clique_kernels

MAX_STEPS = 200_000_000_000  # of a sum over cliques: a few minutes of one core


def listed(pairs: CSR, max_size: int) -> tuple[CSR, np.ndarray]:
    """All cliques of 2 to ``max_size`` nodes, by size and then by members, and their weights."""
    max_size = min(max_size, 32)  # one clique of this size holds too many others
    graph, walk = _arrays(pairs), _kernel(clique_kernels.walk, pairs, max_size)
    count = threads.count()
    bounds, sizes = threads.even_bounds(len(pairs), 16 * count), np.arange(max_size + 1)
    counts = np.zeros((len(bounds) - 1, max_size + 1), np.int64)

    def visit(tallies: np.ndarray, places: np.ndarray, *out: np.ndarray) -> None:
        def work(thread: int, _: int) -> None:
            for part in range(thread, len(counts), count):  # low members lead the most cliques
                if (room := MAX_ENTRIES - (0 if len(out[0]) else (counts @ sizes).sum())) >= 0:
                    tally, place = tallies[part].copy(), places[part].copy()  # share no cache line
                    walk(graph, tally, place, *out, int(room), *bounds[part : part + 2])
                    tallies[part] = tally

        threads.run(work, range(count + 1))

    visit(counts, counts, np.empty(0, np.int32), np.empty(0))
    if (incidences := int((counts * sizes).sum())) > MAX_ENTRIES:
        raise ValueError(
            f"The hyperedges would have more than {MAX_ENTRIES:,} members in all. Choose a smaller "
            "eps or max_size, or use geometric_skeletons or PEnergy, which list no hyperedges."
        )
    members, weights = np.empty(incidences, np.int32), np.empty(counts.sum())
    starts, places = _starts(counts), _starts(counts * sizes)
    offsets = np.full(len(weights) + 1, incidences, index_type(incidences))
    for size, number in enumerate(counts.sum(axis=0)[2:], 2):
        first, place = starts[0, size], places[0, size]
        offsets[first : first + number] = np.arange(
            place, place + number * size, size, dtype=offsets.dtype
        )
    visit(starts, places, members, weights)
    return CSR(offsets, members, None, len(pairs)), weights


def pair_sums(pairs: CSR, size: int) -> CSR:
    """For each pair, the total weight of the cliques of this size that hold it."""
    return _extended(pairs, size, 0.0, first_hit=False)


def covered_pairs(pairs: CSR, size: int) -> CSR:
    """The pattern of the pairs that lie in a clique of this size."""
    return _extended(pairs.with_values(None), size, 0.0, first_hit=True).with_values(None)


def tuple_sums(pairs: CSR, size: int, diagonal: float) -> CSR:
    """For each pair, the total weight of the ordered tuples that it starts, repeats included."""
    sums = _extended(pairs, size, diagonal, first_hit=False)
    return sums.with_values(sums.entry_values() * float(math.factorial(size - 2)))


def _extended(pairs: CSR, size: int, diagonal: float, first_hit: bool) -> CSR:
    if size == 2 or not len(pairs.indices):
        return pairs
    graph, owners = _arrays(pairs), pairs.entry_rows()
    entries = np.flatnonzero(owners < pairs.indices)
    owners, sums = owners[entries], np.empty(len(entries))
    extend = _kernel(clique_kernels.extend, pairs, size)

    def run(chosen: Any, budget: int) -> None:
        if len(out := sums[chosen]):
            steps = extend(
                graph, entries[chosen], owners[chosen], size - 2, diagonal, first_hit, budget, out
            )
            if steps > budget:
                raise ValueError(
                    f"Going through the hyperedges of {size} nodes would take more than "
                    f"{MAX_STEPS:.0e} steps. Choose a smaller eps, or smaller hyperedges."
                )

    sample = np.random.default_rng(0).integers(len(sums), size=2 + len(sums) // 2_000)
    run(sample, MAX_STEPS * len(sample) // len(sums))
    threads.run(
        lambda start, stop: run(slice(start, stop), 2 * MAX_STEPS), threads.even_bounds(len(sums))
    )
    offsets = entries.searchsorted(pairs.offsets).astype(pairs.offsets.dtype)
    upper = sp.csr_array(
        (sums * graph[2][entries], pairs.indices[entries], offsets), (len(pairs),) * 2
    )
    return CSR.from_scipy(upper + upper.T)


def _arrays(pairs: CSR) -> tuple[np.ndarray, ...]:
    """The kernels' ``graph``. Its weights are always read-only, so one compilation serves all."""
    before = np.flatnonzero(pairs.indices < pairs.entry_rows()).searchsorted(pairs.offsets)
    weights = pairs.entry_values()
    weights.flags.writeable = False
    return pairs.offsets, pairs.indices, weights, pairs.offsets[:-1] + np.diff(before)


def _starts(counts: np.ndarray) -> np.ndarray:
    """Where each part's share of each size begins, when sizes follow one another."""
    return (np.cumsum(counts.T).reshape(counts.T.shape).T - counts).copy()


def _kernel(function: Callable[..., Any], pairs: CSR, size: int) -> Callable[..., Any]:
    steps = (np.minimum(pairs.lengths(), 1e6) ** min(size - 1, 32)).sum()
    return compiled(function, len(pairs) + steps)
