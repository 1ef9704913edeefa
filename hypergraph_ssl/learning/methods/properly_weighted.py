"""The properly weighted Laplacian."""

from dataclasses import dataclass, field

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl._utils.types import ValuesById
from hypergraph_ssl.energies.values import BY_ID, per_node
from hypergraph_ssl.geometry.points import Points, PointsLike, check_points
from hypergraph_ssl.learning.methods.componentwise import ComponentwiseMethod, Solve
from hypergraph_ssl.learning.methods.reweighting import reweighted_laplace
from hypergraph_ssl.learning.task import Data, Known


@dataclass(frozen=True, eq=False)
class ProperlyWeighted(ComponentwiseMethod):
    """The properly weighted Laplacian: Laplace learning with the weights (g_i + g_j)w_ij.

    g_i = min(1 + (r/ρ_i)^α, ζ), where ρ_i is the distance to the nearest labelled node.

    Parameters
    ----------
    alpha : float, default=2
        The exponent α > 0.
    zeta : float, default=1e7
        The bound ζ > 1, which is g on the labelled nodes.
    radius : float, default=0.1
        The length r > 0, in the units of ρ.
    points : mapping, DataFrame or array of shape (n_nodes, n_dimensions), optional
        Coordinates for the nodes of a graph or a hypergraph, by id or in node order. Without
        them, ρ is the number of edges on a shortest path.

    References
    ----------
    Calder and Slepčev, "Properly-weighted graph Laplacian for semi-supervised learning" (2019).

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=ProperlyWeighted(radius=2)).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    alpha: float = 2
    zeta: float = 1e7
    radius: float = 0.1
    points: PointsLike | ValuesById | None = field(default=None, repr=False)
    name = "properly_weighted"

    def __post_init__(self) -> None:
        check_positive(self.alpha, "alpha")
        check_positive(self.radius, "radius")
        if check_positive(self.zeta, "zeta") <= 1:
            raise ValueError(f"zeta must be above 1, not {self.zeta}.")

    def _prepare_solve(self, data: Data, solves: int) -> Solve:
        from hypergraph_ssl.geometry.neighbors import nearest

        laplacian = data.graph.operator
        points = data.points if self.points is None else _in_node_order(self.points, data)

        def distances_to(rows: np.ndarray) -> np.ndarray:
            if points is None:
                return laplacian.hops(rows)
            _, distances = nearest(points[rows], 1, queries=points)
            return distances[:, 0]

        def solve(known: Known) -> np.ndarray:
            distances = distances_to(known.rows)
            with np.errstate(divide="ignore", over="ignore"):  # infinity is cut to ζ
                factors = np.minimum(1 + (self.radius / distances) ** self.alpha, self.zeta)
            return reweighted_laplace(laplacian, known, self.zeta, factors)

        return solve


def _in_node_order(points: PointsLike | ValuesById, data: Data) -> Points:
    n_nodes = len(data.nodes)
    if isinstance(points, BY_ID):
        points = per_node(points, data.nodes, "points").reshape(n_nodes, -1)
    elif not data.ordered:
        raise ValueError("The order of the nodes is not certain: give the points by node id.")
    checked = check_points(points)
    if checked.shape[0] != n_nodes:
        raise ValueError(f"Expected {n_nodes:,} points, one a node, got {checked.shape[0]:,}.")
    return checked
