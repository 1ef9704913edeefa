"""The multiscale energy of a point cloud (equation 6 of Weihs, Bertozzi and Thorpe)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.energies.laplacian import HOHLEnergy
from hypergraph_ssl.energies.scaling import factor, log_moment
from hypergraph_ssl.geometry.graphs import as_graph, epsilon_graphs, knn_graphs
from hypergraph_ssl.geometry.neighbors import Metric
from hypergraph_ssl.geometry.weights import Kernel


class MultiscaleEnergy(HOHLEnergy):
    """vᵀ[Σ_l λ_l L_l^p_l]v over graphs of the same points at shrinking scales (equation 6).

    Parameters
    ----------
    points, kernel, metric, box, approximate, random_state
        As for `knn_graph`. One search serves all scales.
    eps, k
        One of the two: the scales of ε-graphs or of kNN graphs, the coarsest first.
    powers, coefficients
        One p_l > 0 and one λ_l ≥ 0 a scale; by default l and l².
    scaled
        Multiply each ε-graph's D − W by the theory's 2 / (σ_η n ε^(d+2)).
    dimension
        The d in that factor; by default the number of columns.

    Attributes
    ----------
    graphs : list of Graph

    Examples
    --------
    >>> E = MultiscaleEnergy([[0], [1], [3]], eps=[2, 1], kernel="indicator")
    >>> E([0, 1, 1])  # 1 + 4 * 2
    9.0
    """

    def __init__(
        self,
        points: Any,
        *,
        eps: Sequence[float] | None = None,
        k: Sequence[int] | None = None,
        powers: Sequence[float] | None = None,
        coefficients: Sequence[float] | None = None,
        scaled: bool = False,
        dimension: int | None = None,
        kernel: Kernel = "gaussian",
        metric: Metric = "euclidean",
        box: Any = None,
        approximate: bool = False,
        random_state: Any = 0,
    ) -> None:
        if (eps is None) == (k is None):
            raise ValueError("Give the scales as either eps=[...] or k=[...].")
        if scaled and eps is None:
            raise ValueError("The theory's scaling is for ε-graphs: give eps, not k.")
        scales: Any = np.atleast_1d(k if eps is None else eps).tolist()  # type: ignore[arg-type]
        if scales != sorted(scales, reverse=True):
            raise ValueError(f"List the scales from the coarsest to the finest, not as {scales}.")
        search: dict[str, Any] = {"kernel": kernel, "metric": metric, "box": box}
        if eps is None:
            self.graphs = knn_graphs(
                points, scales, approximate=approximate, random_state=random_state, **search
            )
        else:
            self.graphs = epsilon_graphs(points, scales, **search)
        if scaled:
            d = np.shape(points)[1] if dimension is None else check_count(dimension, "dimension")
            constant = np.log(2 / max(self.graphs[0].n_nodes, 1)) - log_moment(2, d, kernel)
            for level, (graph, scale) in enumerate(zip(self.graphs, scales, strict=True)):
                pairs = graph.operator.pair_weights()
                weights = pairs.entry_values() * factor(constant - (d + 2) * np.log(scale))
                self.graphs[level] = as_graph(pairs.with_values(weights), graph.nodes)
        super().__init__(self.graphs, powers, coefficients)
