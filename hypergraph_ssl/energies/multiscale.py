"""The multiscale energy of a point cloud."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.internal import graph_from_laplacian
from hypergraph_ssl.energies.laplacian import HOHLEnergy
from hypergraph_ssl.energies.scaling import factor_from_log, log_moment
from hypergraph_ssl.geometry.graphs import epsilon_graphs, knn_graphs
from hypergraph_ssl.geometry.neighbors import Metric
from hypergraph_ssl.geometry.points import PointsLike
from hypergraph_ssl.geometry.weights import Kernel


class MultiscaleEnergy(HOHLEnergy):
    """vᵀ[Σ_l λ_l L_l^p_l]v over graphs of the same points at shrinking scales.

    Parameters
    ----------
    points : array, sparse matrix or DataFrame of shape (n_points, n_dimensions)
        One point a row. One search for neighbours serves all scales.
    eps : sequence of float, optional
        The length scales of ε-graphs, the coarsest first. Give either this or ``k``.
    k : sequence of int, optional
        The numbers of neighbours in kNN graphs, the largest first.
    powers : sequence of float, optional
        One p_l > 0 a scale; by default l.
    coefficients : sequence of float, optional
        One λ_l ≥ 0 a scale; by default l².
    scaled : bool, default=False
        Multiply each ε-graph's D − W by the theory's 2 / (σ_η n ε^(d+2)).
    dimension : int, optional
        The d in that factor; by default the number of columns.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        As for `epsilon_graph`.
    metric : {"euclidean", "angular"}, default="euclidean"
        As for `epsilon_graph`.
    box : float or array of shape (n_dimensions,), optional
        The sides of a periodic box.
    approximate : bool, default=False
        As for `knn_graph`.
    random_state : int, numpy Generator or None, default=0
        The seed of the approximate search.

    Attributes
    ----------
    graphs : list of Graph
        One a scale, with the theory's factor if ``scaled``.

    References
    ----------
    Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning on Hypergraphs", equation 6.

    Examples
    --------
    >>> E = MultiscaleEnergy([[0], [1], [3]], eps=[2, 1], kernel="indicator")
    >>> E([0, 1, 1])  # 1 + 4 * 2
    9.0
    """

    def __init__(
        self,
        points: PointsLike,
        *,
        eps: Sequence[float] | None = None,
        k: Sequence[int] | None = None,
        powers: Sequence[float] | None = None,
        coefficients: Sequence[float] | None = None,
        scaled: bool = False,
        dimension: int | None = None,
        kernel: Kernel = "gaussian",
        metric: Metric = "euclidean",
        box: ArrayLike | None = None,
        approximate: bool = False,
        random_state: RandomState = 0,
    ) -> None:
        given = [scales for scales in (eps, k) if scales is not None]
        if len(given) != 1:
            raise ValueError("Give the scales as either eps=[...] or k=[...].")
        if scaled and eps is None:
            raise ValueError("The theory's scaling is for ε-graphs: give eps, not k.")
        scales = np.atleast_1d(given[0]).tolist()
        if scales != sorted(scales, reverse=True):
            raise ValueError(f"List the scales from the coarsest to the finest, not as {scales}.")

        if eps is None:
            self.graphs = knn_graphs(
                points,
                scales,
                metric,
                kernel=kernel,
                box=box,
                approximate=approximate,
                random_state=random_state,
            )
        else:
            self.graphs = epsilon_graphs(points, scales, kernel=kernel, metric=metric, box=box)
        if scaled:
            d = np.shape(points)[1] if dimension is None else check_count(dimension, "dimension")
            self.graphs = _with_theory_factors(self.graphs, scales, d, kernel)
        super().__init__(self.graphs, powers, coefficients)


def _with_theory_factors(
    graphs: Sequence[Graph], scales: Sequence[float], d: int, kernel: Kernel
) -> list[Graph]:
    """Each ε-graph with its weights times 2 / (σ_η n ε^(d+2))."""
    n = graphs[0].n_nodes
    log_constant = np.log(2 / max(n, 1)) - log_moment(2, d, kernel)
    scaled = []
    for graph, eps in zip(graphs, scales, strict=True):
        factor = factor_from_log(log_constant - (d + 2) * np.log(eps))
        laplacian = graph.operator.with_component_factors(np.full(n, factor))
        scaled.append(graph_from_laplacian(laplacian, graph.nodes))
    return scaled
