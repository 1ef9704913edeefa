"""The p-energy and the (k,p)-Laplacian."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.arrays import as_floats, unwrap
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.types import NodeValues
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.foreign import wrong_type
from hypergraph_ssl.core.graph import Graph, accept_networkx
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import graph_from_laplacian
from hypergraph_ssl.core.types import GraphOrHypergraph
from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.energies.newton import Edges, NewtonSolver
from hypergraph_ssl.energies.scaling import check_p, factor_from_log, kernel_at
from hypergraph_ssl.energies.values import per_node
from hypergraph_ssl.geometry import cliques
from hypergraph_ssl.geometry.graphs import as_graph, epsilon_graph
from hypergraph_ssl.geometry.neighbors import Metric
from hypergraph_ssl.geometry.points import PointsLike
from hypergraph_ssl.geometry.weights import Kernel
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian

MAX_PAIRS = 50_000_000  # Newton's method holds about 200 bytes for each


class PEnergy(BaseEnergy):
    """The sum of w_ij |v_i − v_j|^p over pairs, for any p > 1.

    Call it with values, by id or in node order, to get its value summed over their columns.

    Parameters
    ----------
    data : Hypergraph, Graph, networkx graph or array of shape (n_points, n_dimensions)
        Points give the paper's Σ_k λ_k E^(k,p) with its factors n^−(k+1) ε^−(p+kd); no hyperedge
        is listed. A hypergraph's pairs weigh the sum of w(e)/|e|, as in `CliqueEnergy`, and a
        graph's have their own weights.
    p : float
        The exponent, above 1.
    eps : float, optional
        The length scale ε. Points need it, and other data refuse it.
    coefficients : sequence of float, optional
        The factors λ_1, λ_2, ..., where λ_k multiplies the hyperedges of k + 1 nodes and larger
        ones are left out. By default points have pairs only, and a hypergraph's sizes count alike.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        Of points, as for `epsilon_graph`.
    metric : {"euclidean", "angular"}, default="euclidean"
        Of points, as for `epsilon_graph`.
    box : float or array of shape (n_dimensions,), optional
        Of points: the sides of a periodic box.
    dimension : int, optional
        The d of points; by default their number of columns.

    Attributes
    ----------
    nodes : pandas.Index
        The node ids.
    graph : Graph
        The pair weights w, with all factors.

    Raises
    ------
    ValueError
        If there could be more than 50 million pairs.

    See Also
    --------
    methods.PLaplace : Labelling by the game-theoretic p-Laplacian.

    References
    ----------
    Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning on Hypergraphs", equation 7.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> E = PEnergy(hs.Hypergraph([["a", "b"], ["b", "c"]], weights=[2, 8]), p=3)
    >>> E([0, 2, 3])
    12.0
    >>> hs.minimize(E, fixed={"a": 0, "c": 3}).values.round(6)
    array([0., 2., 3.])
    """

    def __init__(
        self,
        data: GraphOrHypergraph | PointsLike,
        p: float,
        *,
        eps: float | None = None,
        coefficients: Sequence[float] | None = None,
        kernel: Kernel = "gaussian",
        metric: Metric = "euclidean",
        box: ArrayLike | None = None,
        dimension: int | None = None,
    ) -> None:
        given = accept_networkx(unwrap(data))
        eps = unwrap(eps)
        self.p = check_p(p)
        lambdas = None if coefficients is None else _check_coefficients(coefficients)
        if isinstance(given, Graph | Hypergraph):
            if eps is not None:
                raise ValueError(f"eps applies to points, not to a {type(given).__name__}.")
            self.graph = _weighted_by_size(given, lambdas)
            self._laplacian_factor = 1.0
        elif isinstance(given, DiHypergraph):
            raise wrong_type(given, "a Hypergraph, a Graph or points")
        elif eps is None:
            raise ValueError("The p-energy of points needs their length scale, eps.")
        else:
            kernel_graph = epsilon_graph(given, eps, kernel=kernel, metric=metric, box=box)
            d = np.shape(given)[1] if dimension is None else check_count(dimension, "dimension")
            lambdas = np.ones(1) if lambdas is None else lambdas
            self.graph = _equation_7_graph(kernel_graph, kernel, eps, self.p, d, lambdas)
            # The paper's Laplacian has one factor 1/n fewer, and counts a pair in one order only.
            self._laplacian_factor = kernel_graph.n_nodes / 2
        _check_size(self.graph)
        self.nodes = self.graph.nodes
        self._edges = Edges(self.graph.operator.pair_weights())

    def __call__(self, values: NodeValues) -> float:
        edges = self._edges
        columns = np.atleast_2d(per_node(values, self.nodes, "values").T)
        return float(sum(edges.weights @ abs(edges.differences(v)) ** self.p for v in columns))

    def laplacian(self, values: NodeValues) -> np.ndarray:
        """Σ_j w_ij |v_j − v_i|^(p−2) (v_j − v_i), which a minimiser makes zero where it is free.

        For points it is scaled to be the paper's Σ_k λ_k Δ^(k,p) v.

        Parameters
        ----------
        values : mapping, Series, DataFrame or array of shape (n_nodes,) or (n_nodes, n_columns)
            By id or in node order.

        Returns
        -------
        ndarray of shape (n_nodes,) or (n_nodes, n_columns)
            In node order.

        Examples
        --------
        >>> PEnergy(Graph([[0, 1], [1, 0]]), p=3).laplacian([0, 2])
        array([ 4., -4.])
        """
        edges = self._edges
        array = per_node(values, self.nodes, "values")
        columns = np.atleast_2d(array.T)
        inflows = np.empty(columns.shape)
        for number, v in enumerate(columns):
            differences = edges.differences(v)
            fluxes = np.copysign(abs(differences) ** (self.p - 1), differences)
            inflows[number] = -edges.divergence(edges.weights * fluxes)
        return self._laplacian_factor * inflows.T.reshape(array.shape)

    def solver(self, solves: int = 1) -> NewtonSolver:
        return NewtonSolver(self._edges, self.p, solves)

    def __repr__(self) -> str:
        return f"<PEnergy with p = {self.p:g} on {len(self.nodes):,} nodes>"


def _check_coefficients(coefficients: Sequence[float]) -> np.ndarray:
    array = as_floats(coefficients)
    are_valid = np.isfinite(array) & (array >= 0)
    if array.ndim != 1 or not len(array) or not are_valid.all():
        raise ValueError(
            f"coefficients must list numbers that are finite and not negative, not {coefficients}."
        )
    return array


def _check_size(graph: Graph) -> None:
    count = graph.operator.max_pairs()
    if count > MAX_PAIRS:
        raise ValueError(
            f"The p-energy needs each pair by itself: there could be {count:,.0f}, and the limit "
            f"is {MAX_PAIRS:,}. Leave out large hyperedges with coefficients=, or use CliqueEnergy."
        )


def _weighted_by_size(data: Graph | Hypergraph, lambdas: np.ndarray | None) -> Graph:
    """The graph itself, or the clique expansion with λ_k on the hyperedges of k + 1 nodes."""
    if lambdas is None:
        return data if isinstance(data, Graph) else data.clique_expansion()
    if isinstance(data, Graph):
        raise ValueError("coefficients weigh hyperedges by size, and a Graph has only pairs.")
    sizes = data.sizes()
    k = sizes - 1
    is_included = (k >= 1) & (k <= len(lambdas))
    factors = np.zeros(len(sizes))
    factors[is_included] = lambdas[k[is_included] - 1]
    laplacian = CliqueLaplacian(data.by_edge, factors * data.weights / np.maximum(sizes, 1))
    return graph_from_laplacian(laplacian, data.nodes, data.ordered)


def _equation_7_graph(
    kernel_graph: Graph, kernel: Kernel, eps: float, p: float, d: int, lambdas: np.ndarray
) -> Graph:
    """Each pair, with the summed weights of all the tuples of k + 1 points that start with it."""
    n = kernel_graph.n_nodes
    if n == 0:
        return kernel_graph
    kernel_weights = kernel_graph.operator.pair_weights()
    total = sp.csr_array((n, n))
    # The largest k comes first, so that a sum that is too large is refused at once.
    for k in range(len(lambdas), 0, -1):
        if lambdas[k - 1] == 0:
            continue
        factor = factor_from_log(-(k + 1) * np.log(n) - (p + k * d) * np.log(eps))
        sums = cliques.tuple_sums(kernel_weights, k + 1, kernel_at(kernel, 0)).to_scipy()
        total += 2 * lambdas[k - 1] * factor * sums  # a pair stands for both its orders
    return as_graph(CSR.from_scipy(total), kernel_graph.nodes)
