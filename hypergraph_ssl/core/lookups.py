"""Questions about who is in which hyperedge."""

from itertools import pairwise

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core import flattening, ids, incidence
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.storage import Storage
from hypergraph_ssl.core.types import Id, Ids, Pairs


def members(storage: Storage, edge: Id) -> pd.Index:
    """The nodes of one hyperedge."""
    position = ids.position(storage.edges.ids, edge, "hyperedge")
    return storage.nodes.ids.take(storage.by_edge[position])


def edges_of(storage: Storage, node: Id) -> pd.Index:
    """The hyperedges of one node."""
    position = ids.position(storage.nodes.ids, node)
    return storage.edges.ids.take(storage.by_node[position])


def neighbors(storage: Storage, node: Id) -> pd.Index:
    """The other nodes that one node's hyperedges connect it to."""
    position = ids.position(storage.nodes.ids, node)
    reached = _reached(storage, storage, position)
    return storage.nodes.ids.take(reached[reached != position])


def successors(tails: Storage, heads: Storage, node: Id) -> pd.Index:
    """The nodes in the heads of the hyperedges whose tail holds one node."""
    position = ids.position(tails.nodes.ids, node)
    return tails.nodes.ids.take(_reached(tails, heads, position))


def find_edges(storage: Storage, members: Ids) -> np.ndarray:
    """The positions of the hyperedges with exactly these members."""
    wanted = np.unique(ids.find(storage.nodes.ids, members))
    if len(wanted) == 0:
        return np.flatnonzero(storage.by_edge.lengths() == 0)
    if wanted[0] < 0:  # No hyperedge holds an unknown node.
        return wanted[:0]
    by_edge = storage.by_edge
    by_node = storage.by_node
    rarest = wanted[_lengths(by_node, wanted).argmin()]
    candidates = by_node[rarest]
    candidates = candidates[_lengths(by_edge, candidates) == len(wanted)]
    held = by_edge.indices[incidence.entries_of(by_edge, candidates)].reshape(-1, len(wanted))
    return candidates[(held == wanted).all(axis=1)]


def locate_incidences(storage: Storage, memberships: Pairs) -> np.ndarray:
    """The entry of ``by_side`` for each of a user's memberships, which must exist."""
    edges, nodes, is_head = flattening.split_memberships(memberships, storage.directed)
    rows = incidence.side_rows(ids.locate(storage.edges.ids, edges, "hyperedge"), is_head)
    members = ids.locate(storage.nodes.ids, nodes, "node")
    keys = incidence.pair_keys(rows, members, len(storage.nodes))
    entries = pd.Index(incidence.keys_of(storage.by_side)).get_indexer(keys)
    if entries.min(initial=0) < 0:
        bad = entries.argmin()
        row = incidence.show_row(rows[bad], len(storage.by_side), storage.edges.ids)
        raise ValueError(f"Node {ids.show(storage.nodes.ids[members[bad]])} is not in {row}.")
    return entries


def degree(storage: Storage, node: Id, weighted: bool) -> float:
    """One node's entry of `degrees`."""
    position = ids.position(storage.nodes.ids, node)
    by_node = storage.by_node
    if not weighted:
        return len(by_node[position])
    weights = storage.edges.weights[by_node[position]]
    if by_node.values is not None:
        start = by_node.offsets[position]
        weights *= by_node.values[start : start + len(weights)]
    return float(weights.sum())


def degrees(storage: Storage, weighted: bool) -> np.ndarray:
    """The number of hyperedges at each node, or the sum of weight times incidence weight."""
    if weighted:
        return storage.by_edge.to_scipy().T @ storage.edges.weights
    return np.bincount(storage.by_edge.indices, minlength=len(storage.nodes))


@paused_collector()
def member_lists(storage: Storage) -> list[list[Id]]:
    """The members of each row of ``by_side``."""
    all_members = storage.nodes.ids.to_numpy()[storage.by_side.indices].tolist()
    return [all_members[start:stop] for start, stop in pairwise(storage.by_side.offsets.tolist())]


def _reached(sources: Storage, targets: Storage, position: int) -> np.ndarray:
    """The ascending members, in ``targets``, of the hyperedges that hold a node in ``sources``."""
    by_edge = targets.connecting_by_edge
    entries = incidence.entries_of(by_edge, sources.connecting_by_node[position])
    reached = np.sort(by_edge.indices[entries])
    return reached[np.diff(reached, prepend=-1) != 0]


def _lengths(matrix: CSR, rows: np.ndarray) -> np.ndarray:
    return matrix.offsets[rows + 1] - matrix.offsets[rows]
