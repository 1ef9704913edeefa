"""For a clique, the total of its members' values in each group.

Visiting every member of a clique from every other would take quadratic time. Reading a tally
that keeps only the heaviest groups does not.
"""

from typing import NamedTuple

import numpy as np

from hypergraph_ssl._sparse.compilation import called_by_kernels
from hypergraph_ssl.learning.clustering.leiden.level import Level, Rows
from hypergraph_ssl.learning.clustering.leiden.sums import Sums, add, add_row, take
from hypergraph_ssl.learning.clustering.leiden.workers import Workers


class Tallies(NamedTuple):
    """Clique e's tally has ``lengths[e]`` entries, and starts where its members do."""

    lengths: np.ndarray
    groups: np.ndarray
    amounts: np.ndarray

    @staticmethod
    def empty(level: Level) -> "Tallies":
        n_entries = len(level.cliques.indices)
        lengths = np.zeros(len(level.weights), np.int64)
        return Tallies(lengths, np.empty(n_entries, np.uint32), np.empty(n_entries))


def update_tallies(
    tallies: Tallies,
    level: Level,
    chosen: np.ndarray,
    groups: np.ndarray,
    most: int,
    workers: Workers,
) -> None:
    """Count the chosen cliques anew. Each keeps only its ``most`` heaviest groups."""
    count = workers.loop(_count)

    def work(thread: int, part: slice) -> None:
        count(tallies, level.cliques, chosen[part], groups, most, workers.sums[thread])

    offsets = level.cliques.offsets
    workers.share(work, offsets[chosen + 1] - offsets[chosen])


@called_by_kernels
def add_tally(
    sums: Sums, n_met: int, tallies: Tallies, cliques: Rows, clique: int, factor: float
) -> int:
    """Add each of a tally's amounts, times a factor, to its group."""
    start = cliques.offsets[clique]
    for entry in range(start, start + tallies.lengths[clique]):
        n_met = add(sums, n_met, tallies.groups[entry], factor * tallies.amounts[entry])
    return n_met


@called_by_kernels
def most_left_out(tallies: Tallies, cliques: Rows, clique: int, group: int) -> float:
    """An upper bound on what the tally lacks of a group that is known to be in the clique."""
    start = cliques.offsets[clique]
    stop = start + tallies.lengths[clique]
    for entry in range(start, stop):
        if tallies.groups[entry] == group:
            return 0.0
    return tallies.amounts[stop - 1]


def _count(
    tallies: Tallies, cliques: Rows, chosen: np.ndarray, groups: np.ndarray, most: int, sums: Sums
) -> None:
    for clique in chosen:
        n_met = add_row(sums, 0, cliques, clique, groups, 1.0)
        start = cliques.offsets[clique]
        tallies.lengths[clique] = min(n_met, most)
        for i in range(n_met):
            group = sums.met[i]
            amount = take(sums, group)
            if n_met <= most:
                tallies.groups[start + i] = group
                tallies.amounts[start + i] = amount
            else:
                _insert(tallies, start, start + min(i, most), start + most, group, amount)


@called_by_kernels
def _insert(tallies: Tallies, start: int, stop: int, limit: int, group: int, amount: float) -> None:
    """One step of an insertion sort, heaviest first. What reaches the ``limit`` drops out."""
    place = stop
    while place > start:
        other_group = tallies.groups[place - 1]
        other_amount = tallies.amounts[place - 1]
        if other_amount > amount or (other_amount == amount and other_group < group):
            break
        if place < limit:
            tallies.groups[place] = other_group
            tallies.amounts[place] = other_amount
        place -= 1
    if place < limit:
        tallies.groups[place] = group
        tallies.amounts[place] = amount
