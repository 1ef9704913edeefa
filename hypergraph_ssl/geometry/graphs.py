"""Graphs and hypergraphs of neighbouring points."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.core.foreign import refuse_container
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import graph_from_laplacian, hypergraph_from_csr
from hypergraph_ssl.geometry.metrics import BoxLike, Metric
from hypergraph_ssl.geometry.neighbors import nearest, within
from hypergraph_ssl.geometry.points import PointsLike, point_ids
from hypergraph_ssl.geometry.weights import Kernel, as_kernel
from hypergraph_ssl.solvers.laplacians import PairLaplacian


def epsilon_graph(
    points: PointsLike,
    eps: float,
    *,
    kernel: Kernel = "gaussian",
    metric: Metric = "euclidean",
    box: BoxLike = None,
) -> Graph:
    """Join the points that are at most ``eps`` apart, with the weight η(distance / eps).

    Parameters
    ----------
    points : array-like, sparse matrix or DataFrame of shape (n_points, n_features)
        One point a row. A DataFrame's index gives the node ids; otherwise they count from 0.
    eps : float
        The length scale ε.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        The function η: exp(−4t²), 1, or a function of an array of t. It is cut off after t = 1.
    metric : {"euclidean", "angular"}, default="euclidean"
        The angular distance is the Euclidean distance between the rows scaled to length 1.
    box : float or array-like of shape (n_features,), optional
        The side of a periodic box, or one side for each column. Coordinates wrap around it.

    Returns
    -------
    Graph
        A node for each point, in their order.

    Raises
    ------
    ValueError
        If a coordinate is not finite, or the graph would have over 300 million entries.

    See Also
    --------
    epsilon_graphs : Several scales from one search.
    knn_graph : A graph whose length scale adapts to the density.

    Examples
    --------
    >>> epsilon_graph([[0], [1], [5]], eps=2, kernel="indicator").degrees()
    array([1., 1., 0.])
    """
    [graph] = epsilon_graphs(points, [eps], kernel=kernel, metric=metric, box=box)
    return graph


def epsilon_graphs(
    points: PointsLike,
    eps: Iterable[float],
    *,
    kernel: Kernel = "gaussian",
    metric: Metric = "euclidean",
    box: BoxLike = None,
) -> list[Graph]:
    """`epsilon_graph` at several scales, from one search.

    Parameters
    ----------
    points : array-like, sparse matrix or DataFrame of shape (n_points, n_features)
        One point a row. A DataFrame's index gives the node ids; otherwise they count from 0.
    eps : iterable of float
        The length scales, in any order.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        The function η: exp(−4t²), 1, or a function of an array of t. It is cut off after t = 1.
    metric : {"euclidean", "angular"}, default="euclidean"
        The angular distance is the Euclidean distance between the rows scaled to length 1.
    box : float or array-like of shape (n_features,), optional
        The side of a periodic box, or one side for each column. Coordinates wrap around it.

    Returns
    -------
    list of Graph
        One for each scale, in the order of ``eps``.

    See Also
    --------
    MultiscaleEnergy : An energy over such graphs.

    Examples
    --------
    >>> epsilon_graphs([[0], [1], [5]], eps=[4, 2])
    [<Graph: 3 nodes, 2 edges>, <Graph: 3 nodes, 1 edges>]
    """
    scales = [check_positive(scale, "eps") for scale in _list_scales(eps, "eps")]
    eta = as_kernel(kernel)
    largest_scale = max(scales)
    all_distances = within(points, largest_scale, metric=metric, box=box)
    nodes = point_ids(points)
    graphs = []
    for scale in scales:
        distances = all_distances
        if scale < largest_scale:
            distances = distances.where(distances.entry_values() <= scale)
        weights = eta(distances.entry_values() / scale)
        graphs.append(as_graph(distances.with_values(weights), nodes))
    return graphs


def knn_graph(
    points: PointsLike,
    k: int = 10,
    metric: Metric = "euclidean",
    *,
    kernel: Kernel = "gaussian",
    box: BoxLike = None,
    approximate: bool = False,
    random_state: RandomState = 0,
) -> Graph:
    """Join each point to its k nearest other points.

    A point weighs its neighbours by η(distance / r), with r its distance to the k-th, or by
    η(0) where r is 0. The graph's weight is the mean of the two directions. Of neighbours that
    are equally far, the earlier row wins.

    Parameters
    ----------
    points : array-like, sparse matrix or DataFrame of shape (n_points, n_features)
        One point a row. A DataFrame's index gives the node ids; otherwise they count from 0.
    k : int, default=10
        The number of neighbours. If there are fewer other points, all of them are neighbours.
    metric : {"euclidean", "angular"}, default="euclidean"
        The angular distance is the Euclidean distance between the rows scaled to length 1.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        The function η: exp(−4t²), 1, or a function of an array of t. It is cut off after t = 1.
    box : float or array-like of shape (n_features,), optional
        The side of a periodic box, or one side for each column. Coordinates wrap around it.
    approximate : bool, default=False
        Whether to allow a search in near-linear time that misses a few neighbours. It is used only
        where it is about twice as fast as the exact search, or more.
    random_state : int, Generator or None, default=0
        The seed of the approximate search.

    Returns
    -------
    Graph
        A node for each point, in their order.

    Raises
    ------
    ValueError
        If a coordinate is not finite, or there would be over 300 million neighbours in all.

    See Also
    --------
    knn_graphs : Several values of k from one search.
    knn_hypergraph : Each point's neighbourhood as a hyperedge.
    epsilon_graph : A graph with one length scale everywhere.

    Examples
    --------
    >>> knn_graph([[0], [1], [5]], k=1, kernel="indicator").adjacency().toarray()
    array([[0. , 1. , 0. ],
           [1. , 0. , 0.5],
           [0. , 0.5, 0. ]])
    """
    [graph] = knn_graphs(
        points,
        [k],
        metric,
        kernel=kernel,
        box=box,
        approximate=approximate,
        random_state=random_state,
    )
    return graph


def knn_graphs(
    points: PointsLike,
    k: Iterable[int],
    metric: Metric = "euclidean",
    *,
    kernel: Kernel = "gaussian",
    box: BoxLike = None,
    approximate: bool = False,
    random_state: RandomState = 0,
) -> list[Graph]:
    """`knn_graph` at several scales, from one search.

    Parameters
    ----------
    points : array-like, sparse matrix or DataFrame of shape (n_points, n_features)
        One point a row. A DataFrame's index gives the node ids; otherwise they count from 0.
    k : iterable of int
        The numbers of neighbours, in any order.
    metric : {"euclidean", "angular"}, default="euclidean"
        The angular distance is the Euclidean distance between the rows scaled to length 1.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        The function η: exp(−4t²), 1, or a function of an array of t. It is cut off after t = 1.
    box : float or array-like of shape (n_features,), optional
        The side of a periodic box, or one side for each column. Coordinates wrap around it.
    approximate : bool, default=False
        Whether to allow a search in near-linear time that misses a few neighbours. It is used only
        where it is about twice as fast as the exact search, or more.
    random_state : int, Generator or None, default=0
        The seed of the approximate search.

    Returns
    -------
    list of Graph
        One for each number, in the order of ``k``.

    See Also
    --------
    MultiscaleEnergy : An energy over such graphs.

    Examples
    --------
    >>> knn_graphs([[0], [1], [5]], k=[2, 1])
    [<Graph: 3 nodes, 3 edges>, <Graph: 3 nodes, 2 edges>]
    """
    counts = [check_count(count, "k") for count in _list_scales(k, "k")]
    eta = as_kernel(kernel)
    positions, all_distances = nearest(
        points,
        max(counts),
        metric=metric,
        box=box,
        approximate=approximate,
        random_state=random_state,
    )
    nodes = point_ids(points)
    graphs = []
    for count in counts:
        distances = all_distances[:, :count]
        radii = distances[:, -1:]
        weights = eta(distances / np.where(radii > 0, radii, 1))
        graphs.append(as_graph(_symmetrized(positions[:, :count], weights), nodes))
    return graphs


def knn_hypergraph(
    points: PointsLike,
    k: int = 10,
    metric: Metric = "euclidean",
    *,
    box: BoxLike = None,
    approximate: bool = False,
    random_state: RandomState = 0,
) -> Hypergraph:
    """One hyperedge for each point: the point and its k nearest others.

    Parameters
    ----------
    points : array-like, sparse matrix or DataFrame of shape (n_points, n_features)
        One point a row. A DataFrame's index gives the node ids; otherwise they count from 0.
    k : int, default=10
        The number of neighbours. If there are fewer other points, all of them are neighbours.
    metric : {"euclidean", "angular"}, default="euclidean"
        The angular distance is the Euclidean distance between the rows scaled to length 1.
    box : float or array-like of shape (n_features,), optional
        The side of a periodic box, or one side for each column. Coordinates wrap around it.
    approximate : bool, default=False
        Whether to allow a search in near-linear time that misses a few neighbours. It is used only
        where it is about twice as fast as the exact search, or more.
    random_state : int, Generator or None, default=0
        The seed of the approximate search.

    Returns
    -------
    Hypergraph
        A node for each point, and under the same id its hyperedge, of weight 1.

    See Also
    --------
    knn_graph : The same neighbours, as weighted pairs.
    geometric_hypergraph : All small sets of points that are near one another.

    Examples
    --------
    >>> knn_hypergraph([[0], [1], [5]], k=1).members(2).tolist()
    [1, 2]
    """
    positions, _ = nearest(
        points, k, metric=metric, box=box, approximate=approximate, random_state=random_state
    )
    nodes = point_ids(points)
    members = np.column_stack([np.arange(len(nodes)), positions])
    members.sort(axis=1)
    return hypergraph_from_csr(_square_csr(members, None), nodes, nodes, ordered=True)


def as_graph(weights: CSR, nodes: pd.Index) -> Graph:
    """The graph of symmetric weights off the diagonal, less the pairs of weight 0."""
    if weights.values is not None and not weights.values.all():
        weights = weights.where(weights.values > 0)
    if weights.values is not None and (weights.values == 1).all():
        weights = weights.with_values(None)  # products are quicker without stored ones
    return graph_from_laplacian(PairLaplacian(weights), nodes)


def _symmetrized(columns: np.ndarray, weights: np.ndarray) -> CSR:
    """(A + Aᵀ) / 2, where row i of A has ``weights[i]`` in the ``columns[i]``."""
    transposed = _square_csr(columns, weights.ravel() / 2).to_scipy().T.tocsr()
    # Transposing sorts a matrix's indices in linear time, and the sum of sorted ones is sorted.
    return CSR.from_scipy(transposed + transposed.T.tocsr())


def _square_csr(columns: np.ndarray, values: np.ndarray | None) -> CSR:
    """The square matrix whose row i has entries in the ``columns[i]``."""
    n_rows, row_length = columns.shape
    return CSR(np.arange(n_rows + 1) * row_length, columns.ravel(), values, n_rows)


def _list_scales(scales: Iterable[float], name: str) -> list[float]:
    scales = unwrap(scales)
    refuse_container(scales, "a list of scales")
    listed = [] if np.isscalar(scales) else list(scales)
    if not listed:
        raise ValueError(f"{name} must list one or more scales, but it is {scales!r}.")
    return listed
