"""Graphs and hypergraphs of neighbouring points."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import graph_from_laplacian, hypergraph_from_csr
from hypergraph_ssl.geometry.neighbors import Metric, nearest, within
from hypergraph_ssl.geometry.points import point_ids
from hypergraph_ssl.geometry.weights import Kernel, as_kernel
from hypergraph_ssl.solvers.laplacians import PairLaplacian


def epsilon_graph(
    points: Any,
    eps: float,
    *,
    kernel: Kernel = "gaussian",
    metric: Metric = "euclidean",
    box: Any = None,
) -> Graph:
    """Join the points that are at most ``eps`` apart, with the weight η(distance / eps).

    Parameters
    ----------
    points
        One point a row: an array, a sparse matrix, or a DataFrame, whose index gives the ids.
    eps
        The length scale. A graph of more than 300 million entries is refused.
    kernel
        η: "gaussian" for exp(−4t²), "indicator" for 1, or a function of an array of t.
        Every kernel is cut off after t = 1.
    metric
        "angular" is the Euclidean distance between the rows scaled to length 1.
    box
        The side of a periodic box, or one side for each column. Coordinates wrap around it.

    Examples
    --------
    >>> epsilon_graph([[0], [1], [5]], eps=2, kernel="indicator").degrees()
    array([1., 1., 0.])
    """
    return epsilon_graphs(points, [eps], kernel=kernel, metric=metric, box=box)[0]


def epsilon_graphs(
    points: Any,
    eps: Iterable[float],
    *,
    kernel: Kernel = "gaussian",
    metric: Metric = "euclidean",
    box: Any = None,
) -> list[Graph]:
    """`epsilon_graph` at several scales, from one search.

    Examples
    --------
    >>> epsilon_graphs([[0], [1], [5]], eps=[4, 2])
    [<Graph: 3 nodes, 2 edges>, <Graph: 3 nodes, 1 edges>]
    """
    scales, eta = (
        [check_positive(scale, "eps") for scale in _several(eps, "eps")],
        as_kernel(kernel),
    )
    pairs = within(points, max(scales), metric=metric, box=box)
    nodes, graphs = point_ids(points), []
    for scale in scales:
        near = pairs if scale == max(scales) else pairs.where(pairs.entry_values() <= scale)
        weights = eta(near.entry_values() / scale)
        graphs.append(as_graph(near.with_values(weights), nodes))
    return graphs


def knn_graph(
    points: Any,
    k: int = 10,
    metric: Metric = "euclidean",
    *,
    kernel: Kernel = "gaussian",
    box: Any = None,
    approximate: bool = False,
    random_state: Any = 0,
) -> Graph:
    """Join each point to its k nearest other points.

    A point weighs its neighbours by η(distance / r), with r its distance to the k-th, or by
    η(0) where r is 0. The graph's weight is the mean of the two directions.

    Parameters
    ----------
    points, metric, kernel, box
        As for `epsilon_graph`.
    k
        The number of neighbours; all other points, if there are fewer.
    approximate
        Allow a search in near-linear time that misses a few neighbours. It is used from 10,000
        points, in dimensions too high for a k-d tree.
    random_state
        The seed of the approximate search.

    Examples
    --------
    >>> knn_graph([[0], [1], [5]], k=1, kernel="indicator").adjacency().toarray()
    array([[0. , 1. , 0. ],
           [1. , 0. , 0.5],
           [0. , 0.5, 0. ]])
    """
    return knn_graphs(
        points,
        [k],
        metric,
        kernel=kernel,
        box=box,
        approximate=approximate,
        random_state=random_state,
    )[0]


def knn_graphs(
    points: Any,
    k: Iterable[int],
    metric: Metric = "euclidean",
    *,
    kernel: Kernel = "gaussian",
    box: Any = None,
    approximate: bool = False,
    random_state: Any = 0,
) -> list[Graph]:
    """`knn_graph` at several scales, from one search.

    Examples
    --------
    >>> knn_graphs([[0], [1], [5]], k=[2, 1])
    [<Graph: 3 nodes, 3 edges>, <Graph: 3 nodes, 2 edges>]
    """
    counts, eta = [check_count(count, "k") for count in _several(k, "k")], as_kernel(kernel)
    positions, distances = nearest(
        points,
        max(counts),
        metric=metric,
        box=box,
        approximate=approximate,
        random_state=random_state,
    )
    nodes, graphs = point_ids(points), []
    for count in counts:
        near = distances[:, :count]
        radii = near[:, -1:]
        weights = eta(near / np.where(radii > 0, radii, 1))
        graphs.append(neighbor_graph(positions[:, :count], weights, nodes))
    return graphs


def knn_hypergraph(
    points: Any,
    k: int = 10,
    metric: Metric = "euclidean",
    *,
    box: Any = None,
    approximate: bool = False,
    random_state: Any = 0,
) -> Hypergraph:
    """One hyperedge of weight 1 for each point, under its id: the point and its k nearest others.

    The parameters are those of `knn_graph`.

    Examples
    --------
    >>> knn_hypergraph([[0], [1], [5]], k=1).members(2).tolist()
    [1, 2]
    """
    positions, _ = nearest(
        points, k, metric=metric, box=box, approximate=approximate, random_state=random_state
    )
    nodes = point_ids(points)
    members = np.sort(np.column_stack([np.arange(len(nodes)), positions]), axis=1)
    return hypergraph_from_csr(_table(members, None), nodes, nodes, ordered=True)


def neighbor_graph(positions: np.ndarray, weights: np.ndarray, nodes: pd.Index) -> Graph:
    """The graph (A + Aᵀ)/2, where row i of A has ``weights[i]`` at `nearest`'s ``positions[i]``."""
    backward = _table(positions, weights.ravel() / 2).to_scipy().T.tocsr()
    return as_graph(CSR.from_scipy(backward + backward.T.tocsr()), nodes)  # transposing sorts


def as_graph(weights: CSR, nodes: pd.Index) -> Graph:
    """The graph of symmetric weights off the diagonal, less the pairs of weight 0."""
    if weights.values is not None and not weights.values.all():
        weights = weights.where(weights.values > 0)
    if weights.values is not None and (weights.values == 1).all():
        weights = weights.with_values(None)
    return graph_from_laplacian(PairLaplacian(weights), nodes)


def pair_weights(graph: Graph) -> CSR:
    """A graph's explicit weights, expanded if it is factored."""
    if isinstance(graph.operator, PairLaplacian):
        return graph.operator.weights
    return CSR.from_scipy(graph.adjacency())


def _table(positions: np.ndarray, values: np.ndarray | None) -> CSR:
    n, width = positions.shape
    return CSR(np.arange(n + 1) * width, positions.ravel(), values, n)


def _several(scales: Any, name: str) -> list[Any]:
    scales = unwrap(scales)
    if np.isscalar(scales) or not (listed := list(scales)):
        raise ValueError(f"{name} must list one or more scales, but it is {scales!r}.")
    return listed
