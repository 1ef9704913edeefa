"""A hypergraph of either class, as the pictures read it."""

from typing import TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.plot.styles import Items

Drawable: TypeAlias = Hypergraph

# A larger picture shows nothing, and its layout would need dense matrices of too many nodes.
MAX_NODES = 2_000
MAX_EDGES = 20_000


class Subject:
    """What a picture shows.

    Attributes
    ----------
    hypergraph : Hypergraph
        Without directions.
    nodes, edges : Items
    in_tail, in_head : ndarray of bool
        For each entry of ``hypergraph.by_edge``. Without directions, all are False.
    """

    def __init__(self, drawable: Drawable) -> None:
        check_hypergraph(drawable)
        _check_size(drawable)
        self.is_directed = False
        self.hypergraph = drawable
        self.in_tail = self.in_head = np.zeros(self.hypergraph.by_edge.nnz, bool)
        self.nodes = Items("node", _attributes(drawable.node_table(), drawable.node_attributes))
        self.edges = Items(
            "hyperedge", _attributes(drawable.edge_table(), drawable.edge_attributes)
        )


def _check_size(drawable: Drawable) -> None:
    if drawable.n_nodes > MAX_NODES or drawable.n_edges > MAX_EDGES:
        raise ValueError(
            f"A picture holds at most {MAX_NODES:,} nodes and {MAX_EDGES:,} hyperedges, not "
            f"{drawable.n_nodes:,} and {drawable.n_edges:,}. Draw a part, from restrict or "
            "analysis.k_core, or plot the distributions."
        )


def _attributes(table: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """The table, in which a user's own "size" or "weight" takes the computed one's place."""
    return table.assign(**{name: own[name] for name in own.columns if isinstance(name, str)})
