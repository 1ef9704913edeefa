"""Geometric hypergraphs with product weights (equation 4 of Weihs, Bertozzi and Thorpe)."""

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.geometry.cliques import list_cliques
from hypergraph_ssl.geometry.graphs import epsilon_graph
from hypergraph_ssl.geometry.metrics import BoxLike, Metric
from hypergraph_ssl.geometry.points import PointsLike
from hypergraph_ssl.geometry.weights import Kernel


def geometric_hypergraph(
    points: PointsLike,
    eps: float,
    max_size: int = 3,
    kernel: Kernel = "gaussian",
    *,
    metric: Metric = "euclidean",
    box: BoxLike = None,
) -> Hypergraph:
    """Every set of 2 to ``max_size`` points that are pairwise within ``eps``.

    A hyperedge weighs the product of η(distance / eps) over its pairs.

    Parameters
    ----------
    points : array-like, sparse matrix or DataFrame of shape (n_points, n_features)
        One point a row. A DataFrame's index gives the node ids; otherwise they count from 0.
    eps : float
        The length scale ε, which is also the longest distance within a hyperedge.
    max_size : int, default=3
        The number of points in the largest hyperedges, at least 2.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        The function η: exp(−4t²), 1, or a function of an array of t. It is cut off after t = 1.
    metric : {"euclidean", "angular"}, default="euclidean"
        The angular distance is the Euclidean distance between the rows scaled to length 1.
    box : float or array-like of shape (n_features,), optional
        The side of a periodic box, or one side for each column. Coordinates wrap around it.

    Returns
    -------
    Hypergraph
        A node for each point. The hyperedges are numbered by size, and then by their members.

    Raises
    ------
    ValueError
        If the hyperedges would have over 300 million members in all. They are counted first.

    See Also
    --------
    geometric_skeletons : The skeletons of this hypergraph, without listing its hyperedges.
    PEnergy : Its p-energy, likewise.

    References
    ----------
    Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning on Hypergraphs", equation 4.

    Examples
    --------
    >>> H = geometric_hypergraph([[0], [1], [2], [9]], eps=4, kernel=lambda t: 1 - t)
    >>> H.sizes(), H.weights
    (array([2, 2, 2, 3]), array([0.75   , 0.5    , 0.75   , 0.28125]))
    """
    max_size = check_count(max_size, "max_size", 2)
    graph = epsilon_graph(points, eps, kernel=kernel, metric=metric, box=box)
    return _clique_hypergraph(graph, max_size)


def random_geometric_hypergraph(
    n: int,
    eps: float,
    max_size: int = 3,
    kernel: Kernel = "gaussian",
    *,
    dimension: int = 2,
    periodic: bool = False,
    random_state: RandomState = None,
) -> Hypergraph:
    """The `geometric_hypergraph` of n points drawn uniformly from the unit cube or torus.

    Parameters
    ----------
    n : int
        The number of points.
    eps : float
        The length scale ε, which is also the longest distance within a hyperedge.
    max_size : int, default=3
        The number of points in the largest hyperedges, at least 2.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        The function η: exp(−4t²), 1, or a function of an array of t. It is cut off after t = 1.
    dimension : int, default=2
        The number of coordinates.
    periodic : bool, default=False
        Whether the cube wraps around, as a torus.
    random_state : int, Generator or None, default=None
        The seed of the points.

    Returns
    -------
    Hypergraph
        The coordinates are its node attributes ``x0``, ``x1`` and so on.

    See Also
    --------
    geometric_hypergraph : The same for points of your own.

    Examples
    --------
    >>> H = random_geometric_hypergraph(50, eps=0.1, random_state=0)
    >>> H.node_attributes.to_numpy().shape
    (50, 2)
    """
    n = check_count(n, "n", 0)
    dimension = check_count(dimension, "dimension")
    max_size = check_count(max_size, "max_size", 2)
    points = np.random.default_rng(random_state).random((n, dimension))
    graph = epsilon_graph(points, eps, kernel=kernel, box=1 if periodic else None)
    return _clique_hypergraph(graph, max_size, pd.DataFrame(points).add_prefix("x"))


def _clique_hypergraph(
    graph: Graph, max_size: int, node_attributes: pd.DataFrame | None = None
) -> Hypergraph:
    members, weights = list_cliques(graph.operator.pair_weights(), max_size)
    edges = pd.RangeIndex(len(members))
    return hypergraph_from_csr(
        members, graph.nodes, edges, ordered=True, weights=weights, node_attributes=node_attributes
    )
