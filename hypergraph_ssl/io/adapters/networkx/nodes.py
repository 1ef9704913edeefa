"""The nodes of a networkx graph as those of a hypergraph."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.storage import Details
from hypergraph_ssl.io.adapters.attribute_dicts import Described, from_dicts

if TYPE_CHECKING:
    import networkx as nx


def nodes_and_details(graph: nx.Graph) -> tuple[pd.Index, Details]:
    """The node ids in the graph's order, and their weights and attributes."""
    nodes = ids.as_index(list(graph), "node")
    dicts = [attributes for _, attributes in graph.nodes(data=True)]
    weights, table = from_dicts(Described(dicts), nodes)
    return nodes, Details(node_weights=weights, node_attributes=table)
