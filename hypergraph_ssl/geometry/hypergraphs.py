"""Geometric hypergraphs with product weights (equation 4 of Weihs, Bertozzi and Thorpe)."""

from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.geometry import cliques
from hypergraph_ssl.geometry.graphs import epsilon_graph, pair_weights
from hypergraph_ssl.geometry.neighbors import Metric
from hypergraph_ssl.geometry.weights import Kernel


def geometric_hypergraph(
    points: Any,
    eps: float,
    max_size: int = 3,
    kernel: Kernel = "gaussian",
    *,
    metric: Metric = "euclidean",
    box: Any = None,
) -> Hypergraph:
    """Every set of 2 to ``max_size`` points that are pairwise within ``eps`` (equation 4).

    A hyperedge weighs the product of η(distance / eps) over its pairs. Hyperedges are numbered by
    size and then by members. They are counted first, and refused above 300 million members in
    all; `geometric_skeletons` and `PEnergy` list none. See `epsilon_graph` for the parameters.

    Examples
    --------
    >>> H = geometric_hypergraph([[0], [1], [2], [9]], eps=4, kernel=lambda t: 1 - t)
    >>> H.sizes(), H.weights
    (array([2, 2, 2, 3]), array([0.75   , 0.5    , 0.75   , 0.28125]))
    """
    return _cliques_of(points, eps, max_size, kernel, metric, box, None)


def random_geometric_hypergraph(
    n: int,
    eps: float,
    max_size: int = 3,
    kernel: Kernel = "gaussian",
    *,
    dimension: int = 2,
    periodic: bool = False,
    random_state: Any = None,
) -> Hypergraph:
    """The `geometric_hypergraph` of n points drawn uniformly from the unit cube or torus.

    The coordinates are the node attributes ``x0``, ``x1``, ...

    Examples
    --------
    >>> H = random_geometric_hypergraph(50, eps=0.1, random_state=0)
    >>> H.node_attributes.to_numpy().shape
    (50, 2)
    """
    shape = check_count(n, "n", 0), check_count(dimension, "dimension")
    points = np.random.default_rng(random_state).random(shape)
    table = pd.DataFrame(points).add_prefix("x")
    return _cliques_of(points, eps, max_size, kernel, "euclidean", 1 if periodic else None, table)


def _cliques_of(
    points: Any, eps: float, max_size: int, kernel: Kernel, metric: Metric, box: Any, table: Any
) -> Hypergraph:
    max_size = check_count(max_size, "max_size", 2)
    graph = epsilon_graph(points, eps, kernel=kernel, metric=metric, box=box)
    rows, weights = cliques.listed(pair_weights(graph), max_size)
    edges = pd.RangeIndex(len(rows))
    return hypergraph_from_csr(
        rows, graph.nodes, edges, ordered=True, weights=weights, node_attributes=table
    )
