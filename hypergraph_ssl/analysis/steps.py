"""One step of a random walk, held as two draws: a group at the node, and a node of that group.

A group is a hyperedge, a directed hyperedge's head, or a clique of a factored graph.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.analysis.inputs import accept_digraph, undirected
from hypergraph_ssl.core import incidence
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import connecting_by_edge, connecting_by_node
from hypergraph_ssl.core.types import GraphLike


class Step(NamedTuple):
    """The probabilities of the two draws.

    Attributes
    ----------
    nodes : pandas.Index
    to_groups : CSR of shape (n_nodes, n_groups)
        A node whose row is empty cannot move.
    to_nodes : CSR of shape (n_groups, n_nodes)
    returns : ndarray or None
        Given if a draw of the node itself is repeated: that draw's probability, for each entry of
        ``to_groups``. It is at most 1/2, so that few are repeated and no subtraction cancels.
    """

    nodes: pd.Index
    to_groups: CSR
    to_nodes: CSR
    returns: np.ndarray | None = None

    def factors(self) -> tuple[CSR, CSR, np.ndarray]:
        """The transition matrix as ``first @ second - diag(third)``."""
        if self.returns is None:
            return self.to_groups, self.to_nodes, np.zeros(len(self.nodes))
        with_repeats = self.to_groups.entry_values() / (1 - self.returns)
        rejected = self.to_groups.with_values(with_repeats * self.returns).sums()
        return self.to_groups.with_values(with_repeats), self.to_nodes, rejected


def step_of(data: Hypergraph | DiHypergraph | GraphLike, lazy: bool) -> Step:
    """The step on a user's graph or hypergraph. Only a ``lazy`` one may draw its own node."""
    data = accept_digraph(data)
    if isinstance(data, DiHypergraph):
        tails, heads = data.tails, data.heads
    else:
        data = undirected(data)
        if isinstance(data, Graph):
            return _graph_step(data)
        tails = heads = data
    groups = connecting_by_edge(heads)
    exits = connecting_by_node(tails)
    exits = exits.with_values(data.weights.take(exits.indices))
    if not lazy:
        return _step_to_others(data.nodes, exits, groups)
    if tails is not heads:
        exits = exits.where(groups.lengths()[exits.indices] > 0)
    return Step(data.nodes, _row_normalized(exits), _row_normalized(groups))


def _graph_step(graph: Graph) -> Step:
    exits, cliques, _ = graph.operator.adjacency_factors()
    if cliques is None:
        each_node = CSR.from_scipy(sp.eye_array(graph.n_nodes, format="csr"))
        return Step(graph.nodes, _row_normalized(exits), each_node)
    return _step_to_others(graph.nodes, exits, cliques, by_links=True)


def _step_to_others(nodes: pd.Index, exits: CSR, groups: CSR, *, by_links: bool = False) -> Step:
    """The step that takes a group with another node in it, by the weights in ``exits``.

    With ``by_links``, those are multiplied by the total weight of the other nodes.
    """
    walkers = exits.entry_rows()
    chosen = exits.indices.astype(np.int64)
    own = _values_at(groups, chosen, walkers)

    # A node that outweighs the rest of its group gets a new group, which holds only that rest.
    totals = groups.sums()
    dominates = own > totals[chosen] / 2
    is_minor = groups.entry_values() <= np.repeat(totals / 2, groups.lengths())
    rests = groups.where(is_minor).take(chosen[dominates])
    chosen[dominates] = len(groups) + np.arange(len(rests))
    own[dominates] = 0
    groups = CSR.from_scipy(sp.vstack([groups.to_scipy(), rests.to_scipy()], format="csr"))

    others = groups.sums()[chosen] - own
    weights = exits.entry_values() * (others if by_links else others > 0)
    is_open = weights > 0
    exits = CSR(exits.offsets, chosen, weights, len(groups)).where(is_open)
    returns = own[is_open] / (own + others)[is_open]
    return Step(nodes, _row_normalized(exits), _row_normalized(groups), returns)


def _values_at(matrix: CSR, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Some entries of a matrix, and 0 where it has none."""
    keys = pd.Index(incidence.keys_of(matrix))
    entries = keys.get_indexer(incidence.pair_keys(rows, columns, matrix.n_columns))
    return np.append(matrix.entry_values(), 0)[entries]


def _row_normalized(matrix: CSR) -> CSR:
    values = 1 if matrix.values is None else matrix.values
    return matrix.with_values(values / np.repeat(matrix.sums(), matrix.lengths()))
