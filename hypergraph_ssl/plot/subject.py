"""A hypergraph of either class, as the pictures read it."""

from typing import TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.plot.styles import Items

Drawable: TypeAlias = Hypergraph | DiHypergraph

# A larger picture shows nothing, and its layout would need dense matrices of too many nodes.
MAX_NODES = 2_000
MAX_EDGES = 20_000

_DENSE_DEGREE = 20


class Subject:
    """What a picture shows.

    Attributes
    ----------
    hypergraph : Hypergraph
        Without directions.
    is_dense : bool
        Whether so many hyperedges lie on a node that they cannot be told apart.
    nodes, edges : Items
    in_tail, in_head : ndarray of bool
        For each entry of ``hypergraph.by_edge``. Without directions, all are False.
    """

    def __init__(self, drawable: Drawable) -> None:
        self.is_directed = isinstance(drawable, DiHypergraph)
        self.hypergraph = undirected(drawable)
        _check_size(self.hypergraph)
        by_edge = self.hypergraph.by_edge
        self.is_dense = by_edge.nnz > _DENSE_DEGREE * drawable.n_nodes
        self.in_tail = self.in_head = np.zeros(by_edge.nnz, bool)
        if isinstance(drawable, DiHypergraph):
            self.in_tail = np.isin(_entry_keys(by_edge), _entry_keys(drawable.tails.by_edge))
            self.in_head = np.isin(_entry_keys(by_edge), _entry_keys(drawable.heads.by_edge))
        node_tables = self.hypergraph.node_table(), drawable.node_table(), drawable.node_attributes
        edge_tables = self.hypergraph.edge_table(), drawable.edge_table(), drawable.edge_attributes
        self.nodes = Items("node", _joined(node_tables))
        self.edges = Items("hyperedge", _joined(edge_tables))


def undirected(drawable: Drawable) -> Hypergraph:
    """The hypergraph without directions. Anything but a hypergraph is refused."""
    if isinstance(drawable, DiHypergraph):
        return drawable.to_undirected()
    check_hypergraph(drawable)
    return drawable


def _entry_keys(matrix: CSR) -> np.ndarray:
    """One number for each entry's row and column."""
    return matrix.entry_rows().astype(np.int64) * matrix.n_columns + matrix.indices


def _check_size(drawable: Drawable) -> None:
    if drawable.n_nodes > MAX_NODES or drawable.n_edges > MAX_EDGES:
        raise ValueError(
            f"A picture holds at most {MAX_NODES:,} nodes and {MAX_EDGES:,} hyperedges, not "
            f"{drawable.n_nodes:,} and {drawable.n_edges:,}. Draw a part, from restrict or "
            "analysis.k_core, or plot the distributions."
        )


def _joined(tables: tuple[pd.DataFrame, ...]) -> pd.DataFrame:
    """The last column of each name, so that a user's own "size" goes before the computed one."""
    table = pd.concat(tables, axis=1)
    return table.loc[:, ~table.columns.duplicated(keep="last")]
