"""Questions about who is in which hyperedge."""

from itertools import pairwise

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.storage import Storage
from hypergraph_ssl.core.types import Id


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
    edges = storage.connecting_by_node[position]
    reached = np.sort(_members_of_all(storage.connecting_by_edge, edges))
    is_distinct = np.diff(reached, prepend=-1) != 0
    return storage.nodes.ids.take(reached[is_distinct & (reached != position)])


def degrees(storage: Storage, weighted: bool) -> np.ndarray:
    """The number of hyperedges at each node, or the sum of weight times incidence weight."""
    if weighted:
        return storage.by_edge.to_scipy().T @ storage.edges.weights
    return np.bincount(storage.by_edge.indices, minlength=len(storage.nodes))


@paused_collector()
def to_dict(storage: Storage) -> dict[Id, list[Id]]:
    """Each hyperedge's members, by its id."""
    all_members = storage.nodes.ids.to_numpy()[storage.by_edge.indices].tolist()
    spans = pairwise(storage.by_edge.offsets.tolist())
    groups = (all_members[start:stop] for start, stop in spans)
    return dict(zip(storage.edges.ids.tolist(), groups, strict=True))


def _members_of_all(by_edge: CSR, edges: np.ndarray) -> np.ndarray:
    """``by_edge.take(edges).indices``, in time that does not grow with the whole hypergraph."""
    stops = by_edge.offsets[edges + 1]
    sizes = stops - by_edge.offsets[edges]
    # How far each hyperedge's members stand in `by_edge` from their places in the result.
    shifts = stops - np.cumsum(sizes)
    return by_edge.indices[np.arange(sizes.sum()) + np.repeat(shifts, sizes)]
