"""What the library's other packages may do with graphs and hypergraphs, beyond the manual.

The builders trust the positions and Indexes that they are given, since kernels later use them
without a check. Whatever comes from a user or a file must first pass through `ids`.

The readers return the stored arrays and tables, not copies. Do not change them.

A directed hypergraph's matrices are those of its ``tails`` and ``heads``, which are hypergraphs.
"""

from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core import build, ids, incidence
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.flattening import Memberships
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.storage import Details, assemble
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.core.types import Attributes, Ids
from hypergraph_ssl.solvers.laplacians import Laplacian


class Incidences(NamedTuple):
    """A hypergraph's incidences as columns: by hyperedge, then tail before head, then by node."""

    edges: np.ndarray  # positions
    nodes: np.ndarray  # positions
    is_head: np.ndarray | None  # None if the hypergraph is undirected
    weights: np.ndarray | None  # None if all are 1


def graph_from_laplacian(
    operator: Laplacian, nodes: pd.Index, ordered: bool = True, node_table: Table = None
) -> Graph:
    """A graph around its Laplacian, with nothing checked or copied.

    ``node_table`` holds the attributes, with a row for each node.
    """
    return Graph._from_laplacian(operator, nodes, ordered, node_table)


def hypergraph_from_csr(
    by_edge: CSR,
    nodes: pd.Index,
    edges: pd.Index,
    *,
    ordered: bool = False,
    incidence_attributes: Attributes | None = None,
    **details: Unpack[Details],
) -> Hypergraph:
    """A hypergraph around an incidence matrix in the form that `incidence` describes.

    ``ordered`` says whether the user can know the node order. ``incidence_attributes`` has a row
    for each entry of ``by_edge``. That and the details are checked and copied, as a user's are.
    """
    storage = assemble(
        by_edge, nodes, edges, details, ordered=ordered, incidence_attributes=incidence_attributes
    )
    return Hypergraph._from_storage(storage)


def hypergraph_from_members(
    sizes: np.ndarray,
    members: np.ndarray,
    nodes: pd.Index,
    *,
    ordered: bool = False,
    **details: Unpack[Details],
) -> Hypergraph:
    """A hypergraph with the hyperedges 0, 1, 2, ... of these sizes.

    ``members`` lists the positions of one hyperedge's nodes after another's, in any order and
    perhaps repeated. It is taken over and changed.
    """
    edges = pd.RangeIndex(len(sizes))
    by_edge = incidence.pack(sizes, members, None, nodes, edges)
    return hypergraph_from_csr(by_edge, nodes, edges, ordered=ordered, **details)


def hypergraph_from_columns(
    edge_column: Ids,
    node_column: Ids,
    nodes: Ids | None = None,
    edges: Ids | None = None,
    *,
    ordered: bool | None = None,
    incidence_weights: ArrayLike | None = None,
    incidence_attributes: Attributes | None = None,
    **details: Unpack[Details],
) -> Hypergraph:
    """`Hypergraph.from_pairs`, with the pairs as two columns of ids. Everything is checked.

    By default, the user is taken to know the node order if ``nodes`` gives one.
    """
    storage = build.from_columns(
        Memberships(edge_column, node_column),
        nodes,
        edges,
        details,
        ordered=ids.has_order(nodes) if ordered is None else ordered,
        incidence_weights=incidence_weights,
        incidence_attributes=incidence_attributes,
    )
    return Hypergraph._from_storage(storage)


def dihypergraph_from_csr(
    tails: CSR,
    heads: CSR,
    nodes: pd.Index,
    edges: pd.Index,
    *,
    ordered: bool = False,
    **details: Unpack[Details],
) -> DiHypergraph:
    """`hypergraph_from_csr` for two matrices, each with a row for each hyperedge."""
    alternating_rows = np.arange(2 * len(edges)).reshape(2, -1).T.ravel()
    by_side = incidence.stack(tails, heads).take(alternating_rows)
    storage = assemble(by_side, nodes, edges, details, ordered=ordered, directed=True)
    return DiHypergraph._from_storage(storage)


def dihypergraph_from_columns(
    edge_column: Ids,
    node_column: Ids,
    is_head: ArrayLike,
    nodes: Ids | None = None,
    edges: Ids | None = None,
    *,
    ordered: bool | None = None,
    incidence_weights: ArrayLike | None = None,
    incidence_attributes: Attributes | None = None,
    **details: Unpack[Details],
) -> DiHypergraph:
    """`hypergraph_from_columns` with a Boolean for each pair: True in a head, False in a tail."""
    storage = build.from_columns(
        Memberships(edge_column, node_column, np.asarray(is_head, bool)),
        nodes,
        edges,
        details,
        ordered=ids.has_order(nodes) if ordered is None else ordered,
        incidence_weights=incidence_weights,
        incidence_attributes=incidence_attributes,
    )
    return DiHypergraph._from_storage(storage)


def stored_incidences(hypergraph: Hypergraph | DiHypergraph) -> Incidences:
    """Every incidence, in the order of `stored_incidence_attributes`."""
    storage = hypergraph._storage
    by_side = storage.by_side
    edges, sides = np.divmod(by_side.entry_rows(), storage.n_sides)
    is_head = sides.astype(bool) if storage.directed else None
    return Incidences(edges, by_side.indices, is_head, by_side.values)


def connecting_by_edge(hypergraph: Hypergraph) -> CSR:
    """``hypergraph.by_edge`` without the incidences that weigh 0, or whose hyperedge does."""
    return hypergraph._storage.connecting_by_edge


def connecting_by_node(hypergraph: Hypergraph) -> CSR:
    """The transpose of `connecting_by_edge`."""
    return hypergraph._storage.connecting_by_node


def stored_node_attributes(data: Hypergraph | DiHypergraph | Graph) -> Table:
    """The nodes' attributes in node order, or None if there are none."""
    return data._node_table if isinstance(data, Graph) else data._storage.nodes.attributes


def stored_edge_attributes(hypergraph: Hypergraph | DiHypergraph) -> Table:
    """The hyperedges' attributes in hyperedge order, or None if there are none."""
    return hypergraph._storage.edges.attributes


def stored_incidence_attributes(hypergraph: Hypergraph | DiHypergraph) -> Table:
    """The attributes of each of the `stored_incidences`, or None if there are none."""
    return hypergraph._storage.incidence_attributes
