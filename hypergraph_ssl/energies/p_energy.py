"""The p-energy (equation 7 of Weihs, Bertozzi and Thorpe) and the (k,p)-Laplacian."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.arrays import as_floats, unwrap
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.core.graph import Graph, accept_networkx
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import graph_from_laplacian
from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.energies.newton import NewtonSolver, Pairs
from hypergraph_ssl.energies.scaling import check_p, factor
from hypergraph_ssl.energies.values import per_node
from hypergraph_ssl.geometry import cliques
from hypergraph_ssl.geometry.graphs import as_graph, epsilon_graph
from hypergraph_ssl.geometry.neighbors import Metric
from hypergraph_ssl.geometry.weights import Kernel, as_kernel
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian

MAX_PAIRS = 50_000_000  # Newton's method holds about 200 bytes for each


class PEnergy(BaseEnergy):
    """The sum of w_ij |v_i − v_j|^p over pairs, for any p > 1.

    Parameters
    ----------
    data
        Points give the paper's Σ_k λ_k E^(k,p) (equation 7) with its factors
        n^−(k+1) ε^−(p+kd); no hyperedge is listed. A hypergraph's pairs weigh the sum of
        w(e)/|e|, as in `CliqueEnergy`, and a graph's have their own weights.
    p
        The exponent.
    eps, kernel, metric, box
        Of points, as for `epsilon_graph`.
    coefficients
        λ_1, λ_2, ..., where λ_k multiplies the hyperedges of k + 1 nodes and larger ones are
        left out. By default points have pairs only, and all of a hypergraph's sizes count alike.
    dimension
        The d of points; by default their number of columns.

    Attributes
    ----------
    graph : Graph
        The pair weights w, with all factors.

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
        data: Any,
        p: float,
        *,
        eps: float | None = None,
        coefficients: Sequence[float] | None = None,
        kernel: Kernel = "gaussian",
        metric: Metric = "euclidean",
        box: Any = None,
        dimension: int | None = None,
    ) -> None:
        data, p, eps = accept_networkx(unwrap(data)), unwrap(p), unwrap(eps)
        self.p, self._per_node = check_p(p), 1.0
        lambdas = None if coefficients is None else _checked(coefficients)
        if isinstance(data, Graph | Hypergraph):
            if eps is not None:
                raise ValueError(f"eps applies to points, not to a {type(data).__name__}.")
            self.graph = _expansion(data, lambdas)
        elif eps is None:
            raise ValueError("The p-energy of points needs their length scale, eps.")
        else:
            graph = epsilon_graph(data, eps, kernel=kernel, metric=metric, box=box)
            n, pairs = graph.n_nodes, graph.operator.pair_weights()
            d = np.shape(data)[1] if dimension is None else check_count(dimension, "dimension")
            diagonal = float(as_kernel(kernel)(np.zeros(1))[0])
            total = sp.csr_array((n, n))
            for k, coefficient in reversed(list(enumerate([1] if lambdas is None else lambdas, 1))):
                if coefficient and n:
                    scale = factor(-(k + 1) * np.log(n) - (p + k * d) * np.log(eps))
                    sums = cliques.tuple_sums(pairs, k + 1, diagonal).to_scipy()
                    total += 2 * coefficient * scale * sums  # a pair stands for both its orders
            self.graph, self._per_node = as_graph(CSR.from_scipy(total), graph.nodes), n / 2
        _check_size(self.graph)
        self.nodes, self._pairs = self.graph.nodes, Pairs(self.graph.operator.pair_weights())

    def __call__(self, values: Any) -> float:
        columns = np.atleast_2d(per_node(values, self.nodes, "values").T)
        return float(sum(self._pairs.weights @ abs(self._pairs.gaps(v)) ** self.p for v in columns))

    def laplacian(self, values: Any) -> np.ndarray:
        """Σ_j w_ij |v_j − v_i|^(p−2) (v_j − v_i), which a minimiser makes zero where it is free.

        For points it is scaled to be the paper's Σ_k λ_k Δ^(k,p) v.

        Examples
        --------
        >>> PEnergy(Graph([[0, 1], [1, 0]]), p=3).laplacian([0, 2])
        array([ 4., -4.])
        """
        values = per_node(values, self.nodes, "values")
        result = np.empty(values.shape)
        for v, out in zip(np.atleast_2d(values.T), np.atleast_2d(result.T), strict=True):
            gaps = self._pairs.gaps(v)
            flows = np.copysign(abs(gaps) ** (self.p - 1), gaps)
            out[:] = -self._pairs.outflow(self._pairs.weights * flows)
        return self._per_node * result

    def solver(self, solves: int = 1) -> NewtonSolver:
        return NewtonSolver(self._pairs, self.p, solves)

    def __repr__(self) -> str:
        return f"<PEnergy with p = {self.p:g} on {len(self.nodes):,} nodes>"


def _checked(coefficients: Sequence[float]) -> np.ndarray:
    array = as_floats(coefficients)
    if array.ndim != 1 or not len(array) or not (np.isfinite(array) & (array >= 0)).all():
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


def _expansion(data: Graph | Hypergraph, coefficients: np.ndarray | None) -> Graph:
    if coefficients is None:
        return data if isinstance(data, Graph) else data.clique_expansion()
    if isinstance(data, Graph):
        raise ValueError("coefficients weigh hyperedges by size, and a Graph has only pairs.")
    sizes = data.sizes()
    by_size = np.r_[0, 0, coefficients, 0].take(sizes, mode="clip")
    operator = CliqueLaplacian(data.by_edge, by_size * data.weights / np.maximum(sizes, 1))
    return graph_from_laplacian(operator, data.nodes, data.ordered)
