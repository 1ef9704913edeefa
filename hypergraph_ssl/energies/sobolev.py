"""The weighted Laplacians of a point cloud, and their Sobolev seminorms."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.energies.energy import Energy
from hypergraph_ssl.energies.scaling import kernel_at
from hypergraph_ssl.geometry.graphs import epsilon_graph
from hypergraph_ssl.geometry.neighbors import nearest
from hypergraph_ssl.geometry.points import PointsLike, check_points
from hypergraph_ssl.geometry.weights import Kernel
from hypergraph_ssl.solvers.laplacians import PairLaplacian
from hypergraph_ssl.solvers.operators import Operator, Scaled
from hypergraph_ssl.solvers.spectral.powers import power

_DIMENSION_NEIGHBORS = 10
_DIMENSION_SAMPLE = 1_000  # points; so many give the dimension to about one percent


class Exponents(NamedTuple):
    """The powers of the density that define a weighted Laplacian; see `SobolevEnergy`."""

    p: float
    q: float
    r: float


class WeightedLaplacian:
    """L = ε⁻² ρ^(1−p) (D − W) ρ^(−r), with the definitions of `SobolevEnergy`.

    Parameters
    ----------
    kernel_graph
        The ε-graph, whose weights are η(distance / ε) for the ``kernel`` η.
    volume
        ε^d. It only sets a constant factor, so 1 will do where that does not matter.
    multiplicities
        The number of equal points that each node stands for; by default one.

    Attributes
    ----------
    mass : ndarray
        L is self-adjoint for ⟨u, v⟩ = Σ mass u v.
    symmetric : Operator
        M^(1/2) L M^(−1/2), for M = diag(mass). It has L's eigenvalues.
    graph : PairLaplacian
        D − W.
    node_factors : ndarray
        W_ij is ``node_factors[i] * η * node_factors[j]``.
    degrees : ndarray
        The sums of W, diagonal included.
    """

    def __init__(
        self,
        kernel_graph: Graph,
        eps: float,
        kernel: Kernel,
        exponents: Exponents,
        *,
        volume: float = 1.0,
        multiplicities: np.ndarray | None = None,
    ) -> None:
        p, q, r = exponents
        if not np.isfinite(exponents).all():
            raise ValueError(f"p, q and r must be finite, not {p}, {q} and {r}.")
        self_weight = kernel_at(kernel, 0)
        if not self_weight > 0:
            raise ValueError("The kernel must be positive at 0.")
        if multiplicities is None:
            multiplicities = np.ones(kernel_graph.n_nodes)
        n = multiplicities.sum()
        unweighted = PairLaplacian(kernel_graph.operator.pair_weights())

        def kernel_sums(x: np.ndarray) -> np.ndarray:
            return unweighted.adjacency_product(x) + self_weight * x

        with np.errstate(all="ignore"):  # any overflow is reported below
            density = kernel_sums(multiplicities) / (n * volume)
            self.node_factors = multiplicities * density ** (q / 2 - 1) / np.sqrt(n * volume)
            self.degrees = self.node_factors * kernel_sums(self.node_factors)
            rho = density if q == 1 else (self.degrees / multiplicities) ** (1 / (q - 1))
            self.mass = multiplicities * rho ** (p - 1 - r) / n
            scale = rho ** ((1 - p - r) / 2) / (eps * np.sqrt(multiplicities))
            magnitudes = np.array([self.mass, self.degrees, scale**2 * self.degrees])
        if not (np.isfinite(magnitudes) & (magnitudes > 0)).all():
            raise ValueError(
                f"The weights overflow at p={p:g}, q={q:g}, r={r:g} and eps={eps:g}. Rescale the "
                "points, or choose smaller exponents, with q either 1 or well away from it."
            )
        self.graph = unweighted.with_node_products(self.node_factors)
        self.symmetric: Operator = Scaled(self.graph, scale)


class SobolevEnergy(Energy):
    """The seminorm ⟨Lˢf, f⟩ of a point cloud's weighted Laplacian.

    With W̃ = η(|x_i − x_j| / ε) / (nε^d), diagonal included, and its sums δ̃, let
    W_ij = W̃_ij / (δ̃_i δ̃_j)^(1−q/2), with sums δ, and ρ = δ^(1/(q−1)), or δ̃ if q = 1. Then
    L = ε⁻² ρ^(1−p) (diag(δ) − W) ρ^(−r), and ⟨u, v⟩ = Σ ρ^(p−1−r) u v / n.

    Parameters
    ----------
    points : array, sparse matrix or DataFrame of shape (n_points, n_dimensions)
        One point a row.
    eps : float
        The length scale ε.
    smoothness : float, default=1
        The power s > 0.
    p, q, r : float, default=1, 2, 0
        The default is the unnormalised Laplacian. (2, 2, 0) is the random walk's, and
        (1.5, 2, 0.5) the symmetric one.
    dimension : float, optional
        The intrinsic dimension d, which sets only a constant factor. By default it is estimated.
    kernel : {"gaussian", "indicator"} or callable, default="gaussian"
        The function η, as for `epsilon_graph`.
    box : float or array of shape (n_dimensions,), optional
        The sides of a periodic box.

    Attributes
    ----------
    weights : ndarray of shape (n_points,)
        ρ^(p−1−r).
    dimension : float
        The d that was used.

    See Also
    --------
    EigenmapRegressor : Regression on this Laplacian's eigenvectors.

    References
    ----------
    Shi, Balasubramanian and Polonik, arXiv 2311.00140.

    Examples
    --------
    >>> E = SobolevEnergy([[0], [1], [2]], eps=1, kernel="indicator", dimension=1)
    >>> round(E([0, 3, 3]), 6)
    1.0
    """

    def __init__(
        self,
        points: PointsLike,
        eps: float,
        smoothness: float = 1,
        *,
        p: float = 1,
        q: float = 2,
        r: float = 0,
        dimension: float | None = None,
        kernel: Kernel = "gaussian",
        box: ArrayLike | None = None,
    ) -> None:
        eps = check_positive(eps, "eps")
        smoothness = check_positive(smoothness, "smoothness")
        graph = epsilon_graph(points, eps, kernel=kernel, box=box)
        if dimension is None:
            dimension = estimate_dimension(points)
        self.dimension = check_positive(dimension, "dimension")
        with np.errstate(over="ignore"):  # `WeightedLaplacian` reports an overflow
            volume = np.float64(eps) ** self.dimension
        laplacian = WeightedLaplacian(graph, eps, kernel, Exponents(p, q, r), volume=volume)

        self._symmetric = laplacian.symmetric
        self.nodes = graph.nodes
        self.weights = laplacian.mass * graph.n_nodes
        self.operator = Scaled(power(laplacian.symmetric, smoothness), np.sqrt(laplacian.mass))

    def laplacian(self) -> sp.csr_array:
        """The weighted Laplacian L itself.

        Returns
        -------
        csr_array of shape (n_points, n_points)
            In general it is not symmetric.
        """
        roots = np.sqrt(self.weights)
        matrix = sp.diags_array(1 / roots) @ self._symmetric.sparse() @ sp.diags_array(roots)
        return sp.csr_array(matrix)


def estimate_dimension(points: PointsLike) -> int:
    """The intrinsic dimension, by maximum likelihood on the distances to 10 neighbours.

    Examples
    --------
    >>> angles = np.random.default_rng(0).uniform(0, 6.28, 500)
    >>> estimate_dimension(np.column_stack([np.cos(angles), np.sin(angles), angles]))
    1
    """
    distinct = check_points(points)
    if not sp.issparse(distinct):
        distinct = np.unique(distinct, axis=0)
    n_points, n_columns = distinct.shape
    stride = 1 + n_points // _DIMENSION_SAMPLE
    _, distances = nearest(distinct, 1 + _DIMENSION_NEIGHBORS, queries=distinct[::stride])
    distances = distances[:, 1:]  # each query's nearest point is itself
    distances = distances[distances.all(axis=1)]  # sparse points may still be repeated

    # In d dimensions, the logarithm of the farthest distance over a nearer one has the mean 1/d.
    log_ratios = np.log(distances[:, -1:] / distances[:, :-1])
    estimate = log_ratios.size / max(log_ratios.sum(), 1e-9)
    return int(np.clip(np.rint(estimate), 1, n_columns))
