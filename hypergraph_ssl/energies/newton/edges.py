"""A graph as a list of edges, with the maps between numbers on its nodes and on its edges."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.laplacians import PairLaplacian

_LEAST_WEIGHT = 1e-290  # a weight that underflowed to zero would cut a component in two


class Edges:
    """Each edge of a graph once, from its ``first`` node to its later ``second`` one."""

    def __init__(self, adjacency: CSR) -> None:
        if not adjacency.to_scipy().has_sorted_indices:
            adjacency = adjacency.transposed()  # it is symmetric, so this only sorts it
        self.laplacian = PairLaplacian(adjacency)
        self.n_nodes = len(adjacency)
        rows = adjacency.entry_rows()
        is_upper = rows < adjacency.indices
        self.first = rows[is_upper].astype(np.intp)
        self.second = adjacency.indices[is_upper].astype(np.intp)
        self.weights = adjacency.entry_values()[is_upper]

        # The entries above the diagonal are the edges in order. Those below it are the same edges,
        # in the order of their second nodes.
        self._edge_of_entry = np.empty(adjacency.nnz, adjacency.indices.dtype)
        self._edge_of_entry[is_upper] = np.arange(len(self.first))
        self._edge_of_entry[~is_upper] = CSR.from_groups(self.second, self.n_nodes).indices

    def differences(self, values: np.ndarray) -> np.ndarray:
        """For each edge, the value at its first node less that at its second."""
        return values.take(self.first) - values.take(self.second)

    def divergence(self, flows: np.ndarray) -> np.ndarray:
        """What leaves each node, under a flow from each edge's first node to its second."""
        sent = np.bincount(self.first, flows, self.n_nodes)
        received = np.bincount(self.second, flows, self.n_nodes)
        return sent - received

    def laplacian_with(self, weights: np.ndarray) -> PairLaplacian:
        """The Laplacian of the same edges with other weights."""
        entries = np.maximum(weights, _LEAST_WEIGHT).take(self._edge_of_entry)
        return self.laplacian.with_weights(entries)

    def touching(self, is_chosen: np.ndarray) -> Edges:
        """The edges with at least one end under this mask of the nodes."""
        adjacency = self.laplacian.weights
        is_kept = is_chosen[adjacency.entry_rows()] | is_chosen[adjacency.indices]
        return Edges(adjacency.where(is_kept))

    @property
    def n_components(self) -> int:
        return self.laplacian.null_space.n_components

    @property
    def node_components(self) -> np.ndarray:
        return self.laplacian.null_space.components

    @cached_property
    def edge_components(self) -> np.ndarray:
        return self.node_components[self.first]

    def max_over_nodes(self, x: np.ndarray) -> np.ndarray:
        """For each component, the largest of its nodes' numbers."""
        return _group_maxima(x, self.node_components, self.n_components)

    def max_over_edges(self, x: np.ndarray) -> np.ndarray:
        """For each component, the largest of its edges' numbers."""
        return _group_maxima(x, self.edge_components, self.n_components)

    def value_ranges(self, values: np.ndarray) -> np.ndarray:
        """For each component, its largest value less its smallest."""
        return self.max_over_nodes(values) + self.max_over_nodes(-values)


def _group_maxima(x: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """An empty group gets the smallest number of all."""
    maxima = np.full(n_groups, x.min())
    np.maximum.at(maxima, groups, x)
    return maxima
