"""From a user's hyperedges, pairs or matrix to a checked `Storage`."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import MatrixLike
from hypergraph_ssl.core import flattening, foreign, ids, incidence, tables
from hypergraph_ssl.core.attributes import as_table
from hypergraph_ssl.core.storage import Details, Storage, assemble
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.core.types import Attributes, Hyperedges, Ids, IncidenceWeights


def from_groups(
    hyperedges: Hyperedges,
    nodes: Ids | None,
    details: Details,
    incidence_weights: IncidenceWeights | None = None,
) -> Storage:
    """From collections of node ids."""
    by_edge, node_index, edge_index = _pack_groups(hyperedges, nodes, incidence_weights)
    return assemble(by_edge, node_index, edge_index, details, ordered=ids.has_order(nodes))


def from_columns(
    edge_column: Ids,
    node_column: Ids,
    nodes: Ids | None,
    edges: Ids | None,
    details: Details,
    *,
    ordered: bool,
    incidence_weights: ArrayLike | None,
    incidence_attributes: Attributes | None,
) -> Storage:
    """From (hyperedge, node) pairs in two columns, with perhaps a weight and a row for each."""
    describe = "Pair {}".format
    owners, edge_index = ids.number(ids.as_array(edge_column), edges, "hyperedge", describe)
    members, node_index = ids.number(ids.as_array(node_column), nodes, "node", describe)
    pairs_by_edge = CSR.from_groups(owners, len(edge_index))
    order = pairs_by_edge.indices
    if incidence_weights is not None:
        incidence_weights = unwrap(incidence_weights)
        if np.shape(incidence_weights) != members.shape:
            raise ValueError(f"Expected {len(members):,} incidence weights, one a pair.")
        incidence_weights = np.asarray(incidence_weights)[order]
    sizes = pairs_by_edge.lengths()
    by_edge = incidence.pack(sizes, members[order], incidence_weights, node_index, edge_index)
    table = _table_by_pair(incidence_attributes, len(members))
    if table is not None:
        # This sorts the rows as `by_edge` is sorted, and keeps the first for a repeated pair.
        keys = incidence.pair_keys(owners, members, len(node_index))
        _, first_rows = np.unique(keys, return_index=True)
        table = tables.take_rows(table, first_rows)
    return assemble(
        by_edge, node_index, edge_index, details, ordered=ordered, incidence_attributes=table
    )


def from_matrix(
    matrix: MatrixLike,
    nodes: Ids | None,
    edges: Ids | None,
    details: Details,
    incidence_attributes: Attributes | None,
) -> Storage:
    """From a nodes x hyperedges matrix of incidence weights."""
    if isinstance(matrix, pd.DataFrame):
        nodes = matrix.index if nodes is None else nodes
        edges = matrix.columns if edges is None else edges
    by_column = checked_csr(matrix, "incidence matrix").tocsc()
    n_rows, n_columns = by_column.shape
    node_index = ids.as_index(range(n_rows) if nodes is None else nodes, "node")
    edge_index = ids.as_index(range(n_columns) if edges is None else edges, "hyperedge")
    if len(node_index) != n_rows or len(edge_index) != n_columns:
        raise ValueError(
            f"The incidence matrix is {n_rows:,} x {n_columns:,}, but there are "
            f"{len(node_index):,} nodes (rows) and {len(edge_index):,} hyperedges (columns)."
        )
    return assemble(
        incidence.pack_matrix(by_column, node_index, edge_index),
        node_index,
        edge_index,
        details,
        ordered=True,
        incidence_attributes=incidence_attributes,
    )


def checked_csr(matrix: object, name: str) -> sp.csr_array:
    """A float copy of a user's matrix, with valid indices and no duplicates or stored zeros."""
    given = unwrap(matrix)
    foreign.refuse_graph(given, f"the {name}")
    if np.ndim(given) != 2:
        raise ValueError(f"The {name} must have two dimensions, not {np.ndim(given)}.")
    if sp.issparse(given):
        given = given.copy()
        if hasattr(given, "check_format"):  # The compressed formats can hold any index.
            given.check_format(full_check=True)
    else:
        given = np.asarray(given)
    if given.dtype.kind not in "biuf":
        raise TypeError(f"The {name} must hold real numbers, not {given.dtype} values.")
    checked = sp.csr_array(given.astype(float, copy=False))
    checked.sum_duplicates()
    checked.eliminate_zeros()
    return checked


def _pack_groups(
    hyperedges: Hyperedges, nodes: Ids | None, incidence_weights: IncidenceWeights | None
) -> tuple[CSR, pd.Index, pd.Index]:
    """The incidence matrix, the node ids and the hyperedge ids."""
    if foreign.graph_library(hyperedges):
        hyperedges = foreign.networkx_pairs(hyperedges)
    groups = flattening.flatten(hyperedges, in_order=incidence_weights is not None)
    weights = None
    if incidence_weights is not None:
        weights = flattening.flatten_weights(incidence_weights, groups)
    edge_index, sizes, members = groups
    del groups  # So the members' ids are freed once they are numbered, which lowers peak memory.

    def describe(entry: int) -> str:
        return f"Hyperedge {ids.show(edge_index[incidence.owner_of(entry, sizes)])}"

    members, node_index = ids.number(members, nodes, "node", describe)
    by_edge = incidence.pack(sizes, members, weights, node_index, edge_index)
    return by_edge, node_index, edge_index


def _table_by_pair(attributes: Attributes | None, n_pairs: int) -> Table:
    """Attributes with one row for each pair. A DataFrame's index is ignored."""
    if not isinstance(attributes, pd.DataFrame):
        return as_table(attributes, pd.RangeIndex(n_pairs), "pair")
    if len(attributes) != n_pairs:
        raise ValueError(f"Expected {n_pairs:,} rows of incidence attributes.")
    return attributes
