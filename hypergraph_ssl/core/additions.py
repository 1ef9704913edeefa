"""The edits that extend a hypergraph. None of them overwrites anything."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl.core import build, flattening, ids, incidence, redundancy, tables
from hypergraph_ssl.core.items import Items
from hypergraph_ssl.core.storage import Details, Storage
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.core.types import Attributes, Hyperedges, Ids, IncidenceWeights, Pairs, Weights


def add_nodes(
    storage: Storage, nodes: Ids, weights: Weights | None, attributes: Attributes | None
) -> Storage:
    """With new, isolated nodes after the present ones."""
    new = build.from_groups([], nodes, Details(node_weights=weights, node_attributes=attributes))
    _check_unused(storage.nodes, new.nodes, "node", "Use reweight or with_attributes to change it.")
    all_nodes, _ = storage.nodes.united(new.nodes)
    old = storage.by_side
    return replace(
        storage,
        nodes=all_nodes,
        by_side=CSR(old.offsets, old.indices, old.values, len(all_nodes)),
        ordered=storage.ordered and new.ordered,
    )


def add_edges(
    storage: Storage,
    hyperedges: Hyperedges,
    weights: Weights | None,
    attributes: Attributes | None,
    incidence_weights: IncidenceWeights | None,
) -> Storage:
    """With more hyperedges, and any new nodes in them."""
    details = Details(weights=weights, edge_attributes=attributes)
    new = build.from_groups(hyperedges, None, details, incidence_weights, storage.directed)
    if not flattening.has_ids(hyperedges):
        return union(storage, new, renumber=True)
    _check_unused(storage.edges, new.edges, "hyperedge", "Pass a list to get fresh ids.")
    return union(storage, new, renumber=False)


def add_members(storage: Storage, pairs: Pairs) -> Storage:
    """With more incidences in the present hyperedges, and any new nodes in them."""
    edge_column, node_column, is_head = flattening.split_memberships(pairs, storage.directed)
    rows = incidence.side_rows(ids.locate(storage.edges.ids, edge_column, "hyperedge"), is_head)
    codes, named = ids.number(ids.as_array(node_column), None, "node", "Membership {}".format)
    storage, node_positions = _with_nodes_of(storage, Items.from_user(named, None, None, "node"))
    n_nodes = len(storage.nodes)

    old_keys = incidence.keys_of(storage.by_side)
    new_keys = incidence.pair_keys(rows, node_positions[codes], n_nodes)
    keys = np.sort(np.concatenate([old_keys, new_keys]), kind="stable")
    keys = keys[np.diff(keys, prepend=-1) > 0]

    weights = storage.by_side.values
    attributes = storage.incidence_attributes
    if weights is not None or attributes is not None:
        old_entries = keys.searchsorted(old_keys)
        attributes = tables.overlay(pd.RangeIndex(len(keys)), (attributes, old_entries))
        weights = np.ones(len(keys))
        weights[old_entries] = storage.by_side.entry_values()
    offsets = keys.searchsorted(np.arange(len(storage.by_side) + 1) * n_nodes)
    by_side = CSR(offsets, keys % max(n_nodes, 1), weights, n_nodes)
    return replace(
        storage, by_side=incidence.without_ones(by_side), incidence_attributes=attributes
    )


def union(first: Storage, second: Storage, renumber: bool) -> Storage:
    """The nodes and hyperedges of both, matched by id. Where they differ, the first's stand."""
    second_edges = second.edges
    if renumber:
        second_edges = second_edges.with_ids(ids.fresh(first.edges.ids, len(second_edges)))
    first, node_positions = _with_nodes_of(first, second.nodes)
    second_by_side, second_attributes = _move_members(second, node_positions, len(first.nodes))
    edges, edge_positions = first.edges.united(second_edges)

    is_new = edge_positions >= len(first.edges)
    if not is_new.all():
        shared = np.flatnonzero(~is_new)
        positions = edge_positions[shared]
        differs = first.edges.weights[positions] != second_edges.weights[shared]
        differs |= redundancy.edges_differ(
            first.by_side.take(first.rows_of(positions)),
            second_by_side.take(first.rows_of(shared)),
            first.n_sides,
        )
        if differs.any():
            raise ValueError(
                f"Hyperedge {ids.show(edges.ids[positions[differs.argmax()]])} has other members "
                "or weights in the second hypergraph. To keep both, pass renumber=True."
            )
    by_side = incidence.stack(first.by_side, second_by_side.take(is_new.repeat(first.n_sides)))

    attributes = None
    if first.incidence_attributes is not None or second_attributes is not None:
        second_entries = incidence.entries_of(by_side, first.rows_of(edge_positions))
        attributes = tables.overlay(
            pd.RangeIndex(by_side.nnz),
            (first.incidence_attributes, np.arange(first.by_side.nnz)),
            (second_attributes, second_entries),
        )
    return replace(
        first,
        edges=edges,
        by_side=by_side,
        incidence_attributes=attributes,
        metadata=second.metadata | first.metadata,
    )


def _with_nodes_of(storage: Storage, others: Items) -> tuple[Storage, np.ndarray]:
    """With the new ones among some nodes, and the position of each of those nodes.

    New nodes follow the old, except that ascending integers stay ascending. That is the order
    that they would have if the hypergraph had been built at once.
    """
    nodes, positions = storage.nodes.united(others)
    old = storage.by_side
    members = old.indices
    must_ascend = nodes.ids.dtype.kind == "i" and storage.nodes.ids.is_monotonic_increasing
    if must_ascend and not nodes.ids.is_monotonic_increasing:
        ranks, _ = ids.factorize(nodes.ids.to_numpy())
        order = np.empty(len(nodes), np.int64)
        order[ranks] = np.arange(len(nodes))
        nodes = nodes.take(order)
        positions = ranks[positions]
        members = ranks.astype(index_type(len(nodes))).take(members)
    extended = replace(
        storage,
        nodes=nodes,
        by_side=CSR(old.offsets, members, old.values, len(nodes)),
        ordered=storage.ordered and len(nodes) == len(storage.nodes),
    )
    return extended, positions


def _move_members(storage: Storage, positions: np.ndarray, n_nodes: int) -> tuple[CSR, Table]:
    """The incidence matrix and its attributes, once the nodes have moved to new positions."""
    old = storage.by_side
    members = positions.astype(index_type(n_nodes)).take(old.indices)
    if (np.diff(positions) > 0).all():  # The members still ascend.
        return CSR(old.offsets, members, old.values, n_nodes), storage.incidence_attributes
    # The entries' numbers are sorted along with the members, and so tell where each came from.
    matrix = sp.csr_array((np.arange(old.nnz), members, old.offsets.copy()), (len(old), n_nodes))
    matrix.sort_indices()
    origins = matrix.data
    weights = None if old.values is None else old.values[origins]
    attributes = tables.take_rows(storage.incidence_attributes, origins)
    return CSR(old.offsets, matrix.indices, weights, n_nodes), attributes


def _check_unused(present: Items, new: Items, kind: str, advice: str) -> None:
    is_taken = ids.find(present.ids, new.ids) >= 0
    if is_taken.any():
        taken = new.ids[is_taken.argmax()]
        raise ValueError(f"There is already a {kind} {ids.show(taken)}. {advice}")
