"""The skeletons of a geometric hypergraph, without its hyperedges."""

from typing import Literal, TypeAlias, get_args

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_choice, check_count
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.geometry import cliques
from hypergraph_ssl.geometry.graphs import as_graph, epsilon_graph
from hypergraph_ssl.geometry.metrics import BoxLike, Metric
from hypergraph_ssl.geometry.points import PointsLike
from hypergraph_ssl.geometry.weights import Kernel

SkeletonWeights: TypeAlias = Literal["binary", "sum", "clique"]


def geometric_skeletons(
    points: PointsLike,
    eps: float,
    max_size: int = 3,
    kernel: Kernel = "gaussian",
    *,
    weights: SkeletonWeights = "binary",
    metric: Metric = "euclidean",
    box: BoxLike = None,
) -> list[Graph]:
    """The skeletons of sizes 2 to ``max_size`` of `geometric_hypergraph`, listing no hyperedge.

    The skeleton of size s joins the pairs that share a hyperedge of s points. Each takes at most
    the memory of the ε-graph.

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
    weights : {"binary", "sum", "clique"}, default="binary"
        With "binary" every pair weighs 1, so the kernel's values play no part, and from about
        30 neighbours a point nearly every pair is in every small skeleton. With "sum" a pair has
        the total product weight of its hyperedges, and with "clique" that total over their size.
    metric : {"euclidean", "angular"}, default="euclidean"
        The angular distance is the Euclidean distance between the rows scaled to length 1.
    box : float or array-like of shape (n_features,), optional
        The side of a periodic box, or one side for each column. Coordinates wrap around it.

    Returns
    -------
    list of Graph
        The skeletons, from size 2 upwards.

    Raises
    ------
    ValueError
        If a skeleton would take over 2 × 10¹¹ steps, as estimated from a sample of the pairs.

    See Also
    --------
    HOHLEnergy : An energy that accepts this list.
    Hypergraph.skeleton : The skeleton of a hypergraph whose hyperedges are listed.

    References
    ----------
    Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning on Hypergraphs", equation 5.

    Examples
    --------
    >>> geometric_skeletons([[0], [1], [2], [4]], eps=2)
    [<Graph: 4 nodes, 4 edges>, <Graph: 4 nodes, 3 edges>]
    """
    check_choice(weights, "weights", *get_args(SkeletonWeights))
    max_size = check_count(max_size, "max_size", 2)
    graph = epsilon_graph(points, eps, kernel=kernel, metric=metric, box=box)
    adjacency = graph.operator.pair_weights()
    # The largest size costs the most, so it goes first in case it is refused.
    largest_first = [_skeleton(adjacency, size, weights) for size in range(max_size, 1, -1)]
    return [as_graph(skeleton, graph.nodes) for skeleton in reversed(largest_first)]


def _skeleton(adjacency: CSR, size: int, weights: SkeletonWeights) -> CSR:
    if weights == "binary":
        return cliques.covered_pairs(adjacency, size)
    sums = cliques.pair_sums(adjacency, size)
    return sums if weights == "sum" else sums.with_values(sums.entry_values() / size)
