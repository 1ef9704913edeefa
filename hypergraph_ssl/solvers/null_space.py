"""What an operator leaves undetermined."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers import blocks


@dataclass(frozen=True, eq=False)
class NullSpace:
    """The operator couples no two ``components``, and has at most one null vector on each.

    That is ``vector`` restricted to the component: all zero there, or nowhere zero.
    For a graph Laplacian these are the connected components and a vector of ones.
    A user's own operator may have further null vectors, and then this is not ``complete``.
    """

    components: np.ndarray
    vector: np.ndarray
    complete: bool = True

    @cached_property
    def count(self) -> int:
        """The number of components."""
        return int(self.components.max(initial=-1)) + 1

    def touched(self, rows: np.ndarray) -> np.ndarray:
        """For each component, whether it holds one of these rows."""
        result = np.zeros(self.count, bool)
        result[self.components[rows]] = True
        return result

    def reached(self, rows: np.ndarray) -> np.ndarray:
        """For each row, whether its component holds one of these."""
        return self.touched(rows)[self.components]

    def basis(self, chosen: np.ndarray | None = None) -> sp.csr_array:
        """Orthonormal null vectors as columns: all, or those of a mask of components."""
        lengths = np.sqrt(np.bincount(self.components, self.vector**2, self.count))
        chosen = lengths > 0 if chosen is None else chosen & (lengths > 0)
        rows = np.flatnonzero(chosen[self.components])
        owners = self.components[rows]
        entries = self.vector[rows] / lengths[owners], (rows, np.cumsum(chosen)[owners] - 1)
        return sp.csr_array(entries, (len(self.vector), int(chosen.sum())))

    def __and__(self, other: NullSpace) -> NullSpace:
        """The null space of the sum of two operators."""
        n, total = len(self.vector), self.count + other.count
        ends = np.column_stack([self.components, other.components + self.count])
        links = CSR(np.arange(0, 2 * n + 1, 2), ends.ravel(), None, total)
        components = blocks.components(links)[self.components]
        mine, theirs = self.vector, other.vector
        if not np.array_equal(mine, theirs):
            scales = _matching_scales(ends, total, mine, theirs)
            mine, theirs = mine * scales[ends[:, 0]], theirs * scales[ends[:, 1]]
        broken = (mine == 0) | ~np.isclose(mine, theirs, rtol=1e-9, atol=0)
        definite = np.bincount(components, broken) > 0
        vector = np.where(definite[components], 0.0, mine)
        return NullSpace(components, vector, self.complete and other.complete)


def _matching_scales(ends: np.ndarray, total: int, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A factor for each component of two operators that makes ``a`` equal ``b``, if any does.

    Each round, every tree of components hangs itself under a neighbour with a lower root.
    """
    usable = (a != 0) & (b != 0)
    left, right, ratio = ends[usable, 0], ends[usable, 1], a[usable] / b[usable]
    roots, scales = np.arange(total), np.ones(total)  # scales are relative to the root
    while (apart := roots[left] != roots[right]).any():
        left, right, ratio = left[apart], right[apart], ratio[apart]
        low, high = np.sort([roots[left], roots[right]], axis=0)
        order = np.argsort(low)
        first = order[np.unique(high[order], return_index=True)[1]]
        step = (ratio * scales[left] / scales[right]) ** np.where(roots[right] == high, 1, -1)
        roots[high[first]], scales[high[first]] = low[first], step[first]
        while (roots != roots[roots]).any():
            roots, scales = roots[roots], scales * scales[roots]
    return scales
