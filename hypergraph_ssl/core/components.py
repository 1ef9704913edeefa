"""Connected components."""

import numpy as np

from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl.core.foreign import wrong_type
from hypergraph_ssl.core.graph import Graph, accept_networkx
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import connecting_by_edge
from hypergraph_ssl.core.types import GraphOrHypergraph


def connected_components(data: GraphOrHypergraph) -> np.ndarray:
    """The connected component of each node.

    Parameters
    ----------
    data : Hypergraph, Graph or networkx.Graph
        In any of them, a weight of 0 connects nothing. For a `DiHypergraph`'s weak components,
        pass its ``to_undirected()``.

    Returns
    -------
    ndarray of int of shape (n_nodes,)
        In node order. The components are numbered from 0, in the order of their first nodes.

    See Also
    --------
    Hypergraph.largest_component : The part with the most nodes, as a hypergraph.

    Examples
    --------
    >>> connected_components(Hypergraph([[0, 2], [1, 3], [2, 4]]))
    array([0, 1, 0, 1, 0])
    """
    data = accept_networkx(data)
    if isinstance(data, Graph):
        return data.operator.null_space.components.astype(np.int64)
    if isinstance(data, Hypergraph):
        return column_components(connecting_by_edge(data)).astype(np.int64)
    raise wrong_type(data, "a Hypergraph or a Graph")
