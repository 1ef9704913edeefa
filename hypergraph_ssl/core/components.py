"""Connected components."""

import numpy as np

from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.solvers.blocks import components


def connected_components(data: Hypergraph | Graph) -> np.ndarray:
    """The component of each node, numbered as first met. Weight 0 connects nothing.

    Examples
    --------
    >>> connected_components(Hypergraph([[0, 2], [1, 3], [2, 4]]))
    array([0, 1, 0, 1, 0])
    """
    if isinstance(data, Graph):
        return data.operator.null_space.components.astype(np.int64)
    if not isinstance(data, Hypergraph):
        raise TypeError(f"Expected a Hypergraph or a Graph, got a {type(data).__name__}.")
    return components(data._connecting).astype(np.int64)
