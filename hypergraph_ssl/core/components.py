"""Connected components."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl.core.foreign import wrong_type
from hypergraph_ssl.core.graph import Graph, accept_networkx
from hypergraph_ssl.core.hypergraph import Hypergraph

if TYPE_CHECKING:
    import networkx as nx


def connected_components(data: Hypergraph | Graph | nx.Graph) -> np.ndarray:
    """The component of each node, numbered as first met. Weight 0 connects nothing.

    Examples
    --------
    >>> connected_components(Hypergraph([[0, 2], [1, 3], [2, 4]]))
    array([0, 1, 0, 1, 0])
    """
    data = accept_networkx(data)
    if isinstance(data, Graph):
        return data.operator.null_space.components.astype(np.int64)
    if not isinstance(data, Hypergraph):
        raise wrong_type(data, "a Hypergraph or a Graph")
    return column_components(data._connecting).astype(np.int64)
