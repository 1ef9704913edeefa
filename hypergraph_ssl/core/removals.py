"""The edits that leave a part of a hypergraph. What remains keeps its order."""

from dataclasses import replace

import numpy as np

from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core import comparisons, ids, incidence, lookups, redundancy, tables
from hypergraph_ssl.core.storage import Storage
from hypergraph_ssl.core.types import Matching, Pairs, Selection, Sizes


def restrict(
    storage: Storage,
    nodes: Selection | None,
    edges: Selection | None,
    size: Sizes | None,
    trim: bool,
) -> Storage:
    """The part on some nodes, hyperedges or sizes. None stands for all."""
    keeps_edge = np.ones(len(storage.edges), bool)
    if edges is not None:
        keeps_edge, _ = ids.select(storage.edges.ids, edges, "hyperedge")
    sizes = storage.by_edge.lengths()
    if nodes is not None:
        keeps_node, in_node_order = ids.select(storage.nodes.ids, nodes, "node")
        remaining = _count_members(storage.by_edge, keeps_node)
        survives = remaining == sizes
        if trim:
            survives |= remaining > 0
        keeps_edge &= survives
        sizes = remaining
    if size is not None:
        keeps_edge &= in_size_range(sizes, size)
    part = _keep_edges(storage, keeps_edge)
    if nodes is None:
        return part
    part = _keep_nodes(part, keeps_node)
    # Someone who listed the nodes in another order would expect features to follow that list.
    return replace(part, ordered=storage.ordered and in_node_order)


def remove_nodes(storage: Storage, nodes: Selection, with_edges: bool) -> Storage:
    """Without some nodes, and perhaps without their hyperedges."""
    is_removed, _ = ids.select(storage.nodes.ids, nodes, "node")
    if with_edges:
        storage = _keep_edges(storage, _count_members(storage.by_edge, is_removed) == 0)
    return _keep_nodes(storage, ~is_removed)


def remove_edges(storage: Storage, edges: Selection) -> Storage:
    """Without some hyperedges."""
    is_removed, _ = ids.select(storage.edges.ids, edges, "hyperedge")
    return _keep_edges(storage, ~is_removed)


def intersection(first: Storage, second: Storage, by: Matching) -> Storage:
    """The first's nodes and hyperedges that the second has too."""
    shared = _keep_edges(first, comparisons.shared_edges(first, second, by))
    return _keep_nodes(shared, ids.find(second.nodes.ids, first.nodes.ids) >= 0)


def difference(first: Storage, second: Storage, by: Matching) -> Storage:
    """The first without the hyperedges that the second has too."""
    return _keep_edges(first, ~comparisons.shared_edges(first, second, by))


def remove_members(storage: Storage, pairs: Pairs) -> Storage:
    """Without some incidences, which must exist."""
    keep = np.ones(storage.by_side.nnz, bool)
    keep[lookups.locate_incidences(storage, pairs)] = False
    return replace(
        storage,
        by_side=storage.by_side.where(keep),
        incidence_attributes=tables.take_rows(storage.incidence_attributes, keep),
    )


def largest_component(storage: Storage) -> Storage:
    """The first of the components with the most nodes, and each hyperedge that meets it."""
    components = column_components(storage.connecting_by_edge)
    is_inside = components == np.bincount(components, minlength=1).argmax()
    meeting = _keep_edges(storage, _count_members(storage.by_edge, is_inside) > 0)
    return _keep_nodes(meeting, is_inside)


def merge_duplicates(storage: Storage) -> Storage:
    """The first of each set of equal hyperedges, with the sum of their weights."""
    n_edges = len(storage.edges)
    originals = comparisons.first_equal(storage)
    sums = np.bincount(originals, storage.edges.weights, n_edges)
    summed = replace(storage, edges=storage.edges.reweighted(sums, "hyperedge"))
    return _keep_edges(summed, originals == np.arange(n_edges))


def maximal(storage: Storage) -> Storage:
    """Without the hyperedges that lie inside a larger one."""
    return _keep_edges(storage, redundancy.is_maximal(storage.by_edge))


def in_size_range(sizes: np.ndarray, size: Sizes) -> np.ndarray:
    """Which sizes equal a user's number, or lie in a user's inclusive range."""
    size = unwrap(size)
    bounds = size if isinstance(size, tuple | list | np.ndarray) else (size, size)
    match tuple(map(unwrap, bounds)):
        case (int() | np.integer() as smallest, None) if smallest >= 0:
            return sizes >= smallest
        case (int() | np.integer() as smallest, int() | np.integer() | float() as largest):
            if 0 <= smallest <= largest:
                return (sizes >= smallest) & (sizes <= largest)
    raise ValueError(f"size must be a number of nodes or (smallest, largest), not {size!r}.")


def _count_members(by_edge: CSR, node_mask: np.ndarray) -> np.ndarray:
    """How many members of each hyperedge lie under a mask."""
    running_count = np.zeros(by_edge.nnz + 1, by_edge.offsets.dtype)
    np.cumsum(node_mask.take(by_edge.indices), out=running_count[1:])
    return np.diff(running_count.take(by_edge.offsets))


def _keep_edges(storage: Storage, mask: np.ndarray) -> Storage:
    """Only the hyperedges under a mask, and all nodes."""
    if mask.all():
        return storage
    kept = np.flatnonzero(mask)
    rows = storage.rows_of(kept)
    attributes = storage.incidence_attributes
    if attributes is not None:
        attributes = tables.take_rows(attributes, incidence.entries_of(storage.by_side, rows))
    return replace(
        storage,
        edges=storage.edges.take(kept),
        by_side=storage.by_side.take(rows),
        incidence_attributes=attributes,
    )


def _keep_nodes(storage: Storage, mask: np.ndarray) -> Storage:
    """Only the nodes under a mask, and all hyperedges, which lose their other members."""
    if mask.all():
        return storage
    old = storage.by_side
    kept = np.flatnonzero(mask)
    new_positions = np.full(len(mask), -1, old.indices.dtype)
    new_positions[kept] = np.arange(len(kept))
    by_side = CSR(old.offsets, new_positions.take(old.indices), old.values, len(kept))
    attributes = storage.incidence_attributes
    stays = by_side.indices >= 0
    if not stays.all():
        by_side = by_side.where(stays)
        attributes = tables.take_rows(attributes, stays)
    return replace(
        storage, nodes=storage.nodes.take(kept), by_side=by_side, incidence_attributes=attributes
    )
