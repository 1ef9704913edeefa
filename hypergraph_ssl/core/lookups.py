"""Questions about who is in which hyperedge."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core import flattening, ids, incidence
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.items import Items
from hypergraph_ssl.core.storage import Storage
from hypergraph_ssl.core.types import Id, Ids, Pairs

# Up to this many rows are quicker to slice one by one than to gather with array arithmetic.
_FEW_ROWS = 16

# An Index around an array of int64 or objects. pandas's public constructor inspects the values,
# which takes several times as long as the rest of a lookup.
_new_index = pd.Index._simple_new


def members(storage: Storage, edge: Id) -> pd.Index:
    """The nodes of one hyperedge."""
    position = ids.position(storage.edges.ids, edge, "hyperedge")
    return _new_index(storage.nodes.id_array.take(storage.by_edge[position]))


def edges_of(storage: Storage, node: Id) -> pd.Index:
    """The hyperedges of one node."""
    position = ids.position(storage.nodes.ids, node)
    return _new_index(storage.edges.id_array.take(storage.by_node[position]))


def neighbors(storage: Storage, node: Id) -> pd.Index:
    """The other nodes that one node's hyperedges connect it to."""
    position = ids.position(storage.nodes.ids, node)
    edges = storage.connecting_by_node[position]
    reached = _union_of_rows(storage.connecting_by_edge, edges, position)
    return _new_index(storage.nodes.id_array.take(reached))


def successors(tails: Storage, heads: Storage, node: Id) -> pd.Index:
    """The nodes in the heads of the hyperedges whose tail holds one node."""
    edges = tails.connecting_by_node[ids.position(tails.nodes.ids, node)]
    reached = _union_of_rows(heads.connecting_by_edge, edges)
    return _new_index(tails.nodes.id_array.take(reached))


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


def incidence_table(storage: Storage) -> pd.DataFrame:
    """The incidences' weights and attributes, indexed by membership."""
    by_side = storage.by_side
    edges, sides = np.divmod(by_side.entry_rows(), storage.n_sides)
    levels = {"edge": storage.edges.ids, "node": storage.nodes.ids}
    codes = [edges, by_side.indices]
    if storage.directed:
        levels["side"] = pd.Index(incidence.SIDES)
        codes.append(sides)
    index = pd.MultiIndex(list(levels.values()), codes, names=list(levels))
    entries = Items(
        pd.RangeIndex(by_side.nnz), by_side.entry_values(), storage.incidence_attributes
    )
    return entries.table({}).set_axis(index)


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
def to_dict(storage: Storage) -> dict[Id, Any]:
    """By each hyperedge's id, a list of its members, or one each for its tail and its head."""
    all_members = storage.nodes.id_array[storage.by_side.indices].tolist()
    spans = pairwise(storage.by_side.offsets.tolist())
    sides = [all_members[start:stop] for start, stop in spans]
    groups = zip(sides[::2], sides[1::2], strict=True) if storage.directed else sides
    return dict(zip(storage.edges.ids.tolist(), groups, strict=True))


def _union_of_rows(matrix: CSR, rows: np.ndarray, excluded: int = -1) -> np.ndarray:
    """The distinct indices in some rows, ascending, except for one."""
    if len(rows) == 1:
        indices = matrix[rows[0]]
        return indices[indices != excluded]
    if 0 < len(rows) <= _FEW_ROWS:
        indices = np.concatenate([matrix[row] for row in rows.tolist()])
    else:
        indices = matrix.indices[incidence.entries_of(matrix, rows)]
    indices.sort()
    keep = indices != excluded
    keep[1:] &= indices[1:] != indices[:-1]
    return indices[keep]


def _lengths(matrix: CSR, rows: np.ndarray) -> np.ndarray:
    return matrix.offsets[rows + 1] - matrix.offsets[rows]
