"""What an operator leaves undetermined."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl._sparse.csr import CSR


@dataclass(frozen=True, eq=False)
class NullSpace:
    """An operator's connected components, and a null vector on each that has one.

    Attributes
    ----------
    components
        A number from 0 for each row. The operator couples no two components.
    vector
        Restricted to a component, it is a null vector without zeros, or else all zero.
        For a graph Laplacian it is all ones.
    is_complete
        Whether these are known to span the null space. A user's own operator may have more.
    """

    components: np.ndarray
    vector: np.ndarray
    is_complete: bool = True

    @cached_property
    def n_components(self) -> int:
        return int(self.components.max(initial=-1)) + 1

    def components_with(self, rows: np.ndarray) -> np.ndarray:
        """For each component, whether it holds one of these rows."""
        result = np.zeros(self.n_components, bool)
        result[self.components[rows]] = True
        return result

    def connected_to(self, rows: np.ndarray) -> np.ndarray:
        """For each row, whether its component holds one of these rows."""
        return self.components_with(rows)[self.components]

    def first_rows(self) -> np.ndarray:
        """The first row of each component."""
        return np.unique(self.components, return_index=True)[1]

    def basis(self, chosen: np.ndarray | None = None) -> sp.csr_array:
        """Orthonormal null vectors as columns: all, or those of a mask of components."""
        lengths = np.sqrt(np.bincount(self.components, self.vector**2, self.n_components))
        chosen = lengths > 0 if chosen is None else chosen & (lengths > 0)
        rows = np.flatnonzero(chosen[self.components])
        components = self.components[rows]
        columns = np.cumsum(chosen)[components] - 1
        values = self.vector[rows] / lengths[components]
        return sp.csr_array((values, (rows, columns)), (len(self.vector), int(chosen.sum())))

    def __and__(self, other: NullSpace) -> NullSpace:
        """The null space of the sum of two operators, which is what both vanish on."""
        # Each row is an edge between its component of ours and, numbered after those, of theirs.
        n_vertices = self.n_components + other.n_components
        edges = np.column_stack([self.components, other.components + self.n_components])
        graph = CSR(np.arange(0, edges.size + 1, 2), edges.ravel(), None, n_vertices)
        components = column_components(graph)[self.components]

        first, second = self.vector, other.vector
        if not np.array_equal(first, second):
            scales = _matching_scales(edges, n_vertices, first, second)
            first = first * scales[edges[:, 0]]
            second = second * scales[edges[:, 1]]
        disagrees = (first == 0) | ~np.isclose(first, second, rtol=1e-9, atol=0)
        is_definite = np.bincount(components, disagrees) > 0
        vector = np.where(is_definite[components], 0.0, first)
        return NullSpace(components, vector, self.is_complete and other.is_complete)


def _matching_scales(
    edges: np.ndarray, n_vertices: int, first: np.ndarray, second: np.ndarray
) -> np.ndarray:
    """Scales with ``scales[u] * first[e] == scales[v] * second[e]`` on each edge e = (u, v).

    This is a weighted union-find, so the equation holds on a spanning forest. The caller finds out
    whether it holds on the other edges too.
    """
    usable = (first != 0) & (second != 0)
    left, right = edges[usable].T
    ratios = first[usable] / second[usable]
    roots = np.arange(n_vertices)
    scales = np.ones(n_vertices)  # each is relative to its root's
    while True:
        joins_two_trees = roots[left] != roots[right]
        if not joins_two_trees.any():
            return scales
        left, right, ratios = (each[joins_two_trees] for each in (left, right, ratios))

        # Each tree hangs its root under the lowest root that one of its edges leads to.
        lower, higher = np.sort([roots[left], roots[right]], axis=0)
        by_lower = np.argsort(lower)
        chosen = by_lower[np.unique(higher[by_lower], return_index=True)[1]]
        root_ratios = ratios * scales[left] / scales[right]
        root_ratios = np.where(roots[right] == higher, root_ratios, 1 / root_ratios)
        roots[higher[chosen]] = lower[chosen]
        scales[higher[chosen]] = root_ratios[chosen]

        while (roots != roots[roots]).any():  # pointer jumping, until all point at their roots
            scales = scales * scales[roots]
            roots = roots[roots]
