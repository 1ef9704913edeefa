"""The weighted Laplacians of a point cloud, and their Sobolev seminorms.

After Shi, Balasubramanian and Polonik, arXiv 2311.00140.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.energies.energy import Energy
from hypergraph_ssl.geometry.graphs import epsilon_graph
from hypergraph_ssl.geometry.neighbors import nearest
from hypergraph_ssl.geometry.points import check_points
from hypergraph_ssl.geometry.weights import Kernel, as_kernel
from hypergraph_ssl.solvers.laplacians import PairLaplacian
from hypergraph_ssl.solvers.operators import Operator, Scaled
from hypergraph_ssl.solvers.spectral.powers import power


class WeightedLaplacian:
    """L = ε⁻² ρ^(1−p) (D − W) ρ^(−r), self-adjoint for ⟨u, v⟩ = Σ ``mass`` u v.

    ``graph`` has the weights η(distance / ε), ``peak`` is η(0), and ``unit`` is ε^d.
    A node stands for ``counts`` equal points.

    Attributes
    ----------
    symmetric : Operator
        M^(1/2) L M^(−1/2), for M = diag(mass). It has L's eigenvalues.
    links : PairLaplacian
        D − W.
    factors, degrees : numpy.ndarray
        W_ij is ``factors[i] * η * factors[j]``, and ``degrees`` are its sums, diagonal included.
    """

    def __init__(
        self,
        graph: Graph,
        eps: float,
        p: float,
        q: float,
        r: float,
        peak: float = 1.0,
        unit: float = 1.0,
        counts: np.ndarray | None = None,
    ) -> None:
        if not np.isfinite([p, q, r]).all():
            raise ValueError(f"p, q and r must be finite, not {p}, {q} and {r}.")
        if not peak > 0:
            raise ValueError("The kernel must be positive at 0.")
        counts = np.ones(graph.n_nodes) if counts is None else counts
        eta, n = graph.adjacency(), counts.sum()
        with np.errstate(all="ignore"):
            density = (eta @ counts + peak * counts) / (n * unit)
            self.factors = counts * density ** (q / 2 - 1) / np.sqrt(n * unit)
            self.degrees = self.factors * (eta @ self.factors + peak * self.factors)
            rho = density if q == 1 else (self.degrees / counts) ** (1 / (q - 1))
            self.mass = counts * rho ** (p - 1 - r) / n
            scale = rho ** ((1 - p - r) / 2) / (eps * np.sqrt(counts))
            sizes = np.array([self.mass, self.degrees, scale**2 * self.degrees])
        if not (np.isfinite(sizes) & (sizes > 0)).all():
            raise ValueError(
                f"The weights overflow at p={p:g}, q={q:g}, r={r:g} and eps={eps:g}. Rescale the "
                "points, or choose smaller exponents, with q either 1 or well away from it."
            )
        if q == 2 and counts.max(initial=1) == 1:
            eta.data /= n * unit
        else:
            eta.data *= np.repeat(self.factors, np.diff(eta.indptr)) * self.factors[eta.indices]
        self.links = PairLaplacian(CSR.from_scipy(eta))
        self.symmetric: Operator = Scaled(self.links, scale)


class SobolevEnergy(Energy):
    """The seminorm ⟨Lˢf, f⟩ of a point cloud's weighted Laplacian.

    With W̃ = η(|x_i − x_j| / ε) / (nε^d), diagonal included, and its sums δ̃, let
    W_ij = W̃_ij / (δ̃_i δ̃_j)^(1−q/2), with sums δ, and ρ = δ^(1/(q−1)), or δ̃ if q = 1. Then
    L = ε⁻² ρ^(1−p) (diag(δ) − W) ρ^(−r), and ⟨u, v⟩ = Σ ρ^(p−1−r) u v / n.

    Parameters
    ----------
    points, eps, kernel, box
        As for `epsilon_graph`.
    smoothness
        The power s > 0.
    p, q, r
        (1, 2, 0) is the unnormalised Laplacian, (2, 2, 0) the random walk's and (1.5, 2, 0.5)
        the symmetric one.
    dimension
        The intrinsic dimension d, which sets only a constant factor. By default it is estimated.

    Attributes
    ----------
    weights : numpy.ndarray
        ρ^(p−1−r).
    dimension : float

    Examples
    --------
    >>> E = SobolevEnergy([[0], [1], [2]], eps=1, kernel="indicator", dimension=1)
    >>> round(E([0, 3, 3]), 6)
    1.0
    """

    def __init__(
        self,
        points: Any,
        eps: float,
        smoothness: float = 1,
        *,
        p: float = 1,
        q: float = 2,
        r: float = 0,
        dimension: float | None = None,
        kernel: Kernel = "gaussian",
        box: Any = None,
    ) -> None:
        eps = check_positive(eps, "eps")
        graph = epsilon_graph(points, eps, kernel=kernel, box=box)
        if dimension is None:
            dimension = estimate_dimension(points)
        self.dimension = check_positive(dimension, "dimension")
        peak = as_kernel(kernel)(np.zeros(1))[0]
        with np.errstate(over="ignore"):
            unit = np.float64(eps) ** self.dimension
        self._weighted = weighted = WeightedLaplacian(graph, eps, p, q, r, peak, unit)
        self.nodes, self.weights = graph.nodes, weighted.mass * graph.n_nodes
        powered = power(weighted.symmetric, check_positive(smoothness, "smoothness"))
        self.operator = Scaled(powered, np.sqrt(weighted.mass))

    def laplacian(self) -> sp.csr_array:
        """L itself, which in general is not a symmetric matrix."""
        root = np.sqrt(self.weights)
        symmetric = self._weighted.symmetric.sparse()
        return sp.csr_array(sp.diags_array(1 / root) @ symmetric @ sp.diags_array(root))


def estimate_dimension(points: Any) -> int:
    """The intrinsic dimension, by maximum likelihood on the distances to 10 neighbours.

    Examples
    --------
    >>> angles = np.random.default_rng(0).uniform(0, 6.28, 500)
    >>> estimate_dimension(np.column_stack([np.cos(angles), np.sin(angles), angles]))
    1
    """
    points = check_points(points)
    if not sp.issparse(points):
        points = np.unique(points, axis=0)
    distances = nearest(points, 11, queries=points[:: 1 + points.shape[0] // 1_000])[1][:, 1:]
    distances = distances[distances.all(axis=1)]
    logs = np.log(distances[:, -1:] / distances[:, :-1])
    return int(np.clip(np.rint(logs.size / max(logs.sum(), 1e-9)), 1, points.shape[1]))
