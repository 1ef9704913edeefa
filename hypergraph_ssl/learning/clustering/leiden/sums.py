"""Summing weights by group, in time that does not depend on the number of groups."""

from typing import NamedTuple

import numpy as np

from hypergraph_ssl._sparse.compilation import called_by_kernels
from hypergraph_ssl.learning.clustering.leiden.level import Rows, value_at


class Sums(NamedTuple):
    """A sparse accumulator: a total for each group, and a list of the groups met so far.

    The length of that list is passed around as ``n_met``. Whoever reads the totals zeroes them.
    """

    totals: np.ndarray
    met: np.ndarray

    @staticmethod
    def zeros(n_groups: int) -> "Sums":
        return Sums(np.zeros(n_groups), np.empty(n_groups + 1, np.uint32))


@called_by_kernels
def add(sums: Sums, n_met: int, group: int, amount: float) -> int:
    """Add a positive amount, and return the new ``n_met``."""
    # The group is always written but counted only if it is new, which avoids a mispredicted branch.
    sums.met[n_met] = group
    before = sums.totals[group]
    sums.totals[group] = before + amount
    return n_met + (1 if before == 0 else 0)


@called_by_kernels
def add_row(sums: Sums, n_met: int, rows: Rows, row: int, groups: np.ndarray, factor: float) -> int:
    """Add each of a row's values, times a factor, to the group of its column."""
    for entry in range(rows.offsets[row], rows.offsets[row + 1]):
        n_met = add(sums, n_met, groups[rows.indices[entry]], factor * value_at(rows, entry))
    return n_met


@called_by_kernels
def take(sums: Sums, group: int) -> float:
    """A group's total, which is reset to zero."""
    total = sums.totals[group]
    sums.totals[group] = 0
    return total
