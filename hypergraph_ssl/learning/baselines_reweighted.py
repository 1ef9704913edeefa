"""Baselines that strengthen the edges near the labels, and then do Laplace learning."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.energies.values import BY_ID, per_node
from hypergraph_ssl.geometry.points import Points, check_points
from hypergraph_ssl.learning.baselines import Baseline, Solve
from hypergraph_ssl.learning.method import TOLERANCE
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.laplacians import Laplacian
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings


@dataclass(frozen=True)
class WNLL(Baseline):
    """The weighted nonlocal Laplacian: Laplace learning with the weights (a_i + a_j)w_ij.

    a is n/m on the m labelled nodes and 1 on the others; n counts the nodes that a label can
    reach. Shi, Osher and Zhu, "Weighted nonlocal Laplacian on interpolation from sparse data".

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=WNLL()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    name = "wnll"

    def solver(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator

        def solve(known: Known) -> np.ndarray:
            ratio = np.count_nonzero(laplacian.null_space.connected_to(known.rows)) / len(
                known.rows
            )
            return _interpolate(laplacian, known, np.ones(laplacian.size), ratio)

        return solve


@dataclass(frozen=True, eq=False)
class ProperlyWeighted(Baseline):
    """The properly weighted Laplacian: Laplace learning with the weights (g_i + g_j)w_ij.

    g_i = 1 + (r/max(ρ_i, r₀))^α, where ρ_i is the distance to the nearest labelled node and
    r₀ = r(ζ − 1)^(−1/α). Calder and Slepčev, "Properly-weighted graph Laplacian for
    semi-supervised learning" (2019).

    Parameters
    ----------
    alpha, zeta, radius
        α > 0; ζ > 1, which is g on the labelled nodes; and r > 0, in the units of ρ.
    points
        Coordinates for the nodes of a graph or a hypergraph, by id or in node order. Without
        them, ρ is the number of edges on a shortest path.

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
    points: Any = field(default=None, repr=False)
    name = "properly_weighted"

    def __post_init__(self) -> None:
        check_positive(self.alpha, "alpha")
        check_positive(self.radius, "radius")
        if check_positive(self.zeta, "zeta") <= 1:
            raise ValueError(f"zeta must be above 1, not {self.zeta}.")

    def solver(self, data: Data, solves: int) -> Solve:
        from hypergraph_ssl.geometry.neighbors import nearest

        laplacian = data.graph.operator
        points = data.points if self.points is None else _in_node_order(self.points, data)

        def solve(known: Known) -> np.ndarray:
            if points is None:
                distances = laplacian.hops(known.rows)
            else:
                distances = nearest(points[known.rows], 1, queries=points)[1][:, 0]
            with np.errstate(divide="ignore", over="ignore"):
                factors = np.minimum(1 + (self.radius / distances) ** self.alpha, self.zeta)
            factors[known.rows] = 1
            return _interpolate(laplacian, known, factors, self.zeta)

        return solve


def _interpolate(laplacian: Laplacian, known: Known, factors: np.ndarray, top: float) -> np.ndarray:
    """Laplace learning with (g_i + g_j)w_ij, for g = ``factors`` but ``top`` on labelled nodes.

    ``factors`` is 1 there. The rest of ``top`` only pulls each neighbour to the labels beside it,
    so it becomes a soft target, and the operator stays evenly weighted.
    """
    labels, sources = known.one_hot(), np.zeros((laplacian.size, len(known.classes)))
    sources[known.rows] = labels
    pulls = laplacian.adjacency_product(sources)
    totals = pulls.sum(axis=1)
    near = np.flatnonzero(totals > 0)
    soft = Soft(near, pulls[near] / totals[near, None], totals[near] * (top - 1) / 2)
    solver = QuadraticSolver(
        laplacian if (factors == 1).all() else laplacian.with_node_means(factors)
    )
    return solver.solve(Problem(Fixed(known.rows, labels), soft), Settings(TOLERANCE)).values


def _in_node_order(points: Any, data: Data) -> Points:
    if isinstance(points, BY_ID):
        points = per_node(points, data.nodes, "points").reshape(len(data.nodes), -1)
    elif not data.ordered:
        raise ValueError("The order of the nodes is not certain: give the points by node id.")
    points = check_points(points)
    if points.shape[0] != len(data.nodes):
        raise ValueError(
            f"Expected {len(data.nodes):,} points, one a node, got {points.shape[0]:,}."
        )
    return points
