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
from hypergraph_ssl.core.flattening import Memberships
from hypergraph_ssl.core.storage import Details, Storage, assemble
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.core.types import Attributes, Hyperedges, Ids, IncidenceWeights


def from_groups(
    hyperedges: Hyperedges,
    nodes: Ids | None,
    details: Details,
    incidence_weights: IncidenceWeights | None = None,
    directed: bool = False,
) -> Storage:
    """From collections of node ids, or from a (tail, head) of them for each directed hyperedge."""
    by_side, node_index, edge_index = _pack_groups(hyperedges, nodes, incidence_weights, directed)
    ordered = ids.has_order(nodes)
    return assemble(by_side, node_index, edge_index, details, ordered=ordered, directed=directed)


def from_columns(
    memberships: Memberships,
    nodes: Ids | None,
    edges: Ids | None,
    details: Details,
    *,
    ordered: bool,
    incidence_weights: ArrayLike | None,
    incidence_attributes: Attributes | None,
) -> Storage:
    """From memberships in columns, with perhaps a weight and a row of attributes for each."""
    directed = memberships.is_head is not None
    noun = "triple" if directed else "pair"
    describe = f"{noun.title()} {{}}".format
    owners, edge_index = ids.number(ids.as_array(memberships.edges), edges, "hyperedge", describe)
    members, node_index = ids.number(ids.as_array(memberships.nodes), nodes, "node", describe)
    rows = incidence.side_rows(owners, memberships.is_head)
    given_by_side = CSR.from_groups(rows, (2 if directed else 1) * len(edge_index))
    order = given_by_side.indices
    if incidence_weights is not None:
        incidence_weights = unwrap(incidence_weights)
        if np.shape(incidence_weights) != members.shape:
            raise ValueError(f"Expected {len(members):,} incidence weights, one a {noun}.")
        incidence_weights = np.asarray(incidence_weights)[order]
    sizes = given_by_side.lengths()
    by_side = incidence.pack(sizes, members[order], incidence_weights, node_index, edge_index)
    table = _table_in_order(incidence_attributes, len(members), noun)
    if table is not None:
        # This sorts the rows as `by_side` is sorted, and keeps the first for a repeated membership.
        keys = incidence.pair_keys(rows, members, len(node_index))
        _, first_rows = np.unique(keys, return_index=True)
        table = tables.take_rows(table, first_rows)
    return assemble(
        by_side,
        node_index,
        edge_index,
        details,
        ordered=ordered,
        directed=directed,
        incidence_attributes=table,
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
    hyperedges: Hyperedges,
    nodes: Ids | None,
    incidence_weights: IncidenceWeights | None,
    directed: bool,
) -> tuple[CSR, pd.Index, pd.Index]:
    """The incidence matrix, the node ids and the hyperedge ids."""
    if foreign.graph_library(hyperedges):
        read = foreign.networkx_arcs if directed else foreign.networkx_pairs
        hyperedges = read(hyperedges)
    groups = flattening.flatten(
        hyperedges, in_order=incidence_weights is not None, directed=directed
    )
    weights = None
    if incidence_weights is not None:
        weights = flattening.flatten_weights(incidence_weights, groups)
    edge_index, sizes, members = groups
    del groups  # So the members' ids are freed once they are numbered, which lowers peak memory.

    def describe(entry: int) -> str:
        return incidence.show_row(
            incidence.owner_of(entry, sizes), len(sizes), edge_index, "Hyperedge"
        )

    members, node_index = ids.number(members, nodes, "node", describe)
    by_side = incidence.pack(sizes, members, weights, node_index, edge_index)
    return by_side, node_index, edge_index


def _table_in_order(attributes: Attributes | None, count: int, noun: str) -> Table:
    """Attributes with one row for each given membership. A DataFrame's index is ignored."""
    if not isinstance(attributes, pd.DataFrame):
        return as_table(attributes, pd.RangeIndex(count), noun)
    if len(attributes) != count:
        raise ValueError(f"Expected {count:,} rows of incidence attributes.")
    return attributes
