"""Matrices that the baselines derive from a graph, applied through its Laplacian alone."""

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.laplacians import Laplacian, PairLaplacian
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator

_LANCZOS_STEPS = 300  # leaves λ within 10⁻⁴ even on a long path


def reweighted(laplacian: Laplacian, factors: np.ndarray) -> Operator:
    """The Laplacian of the weights w_ij (g_i + g_j)/2, for positive factors g."""
    if (factors == 1).all():
        return laplacian
    if not isinstance(laplacian, PairLaplacian):
        return _Reweighted(laplacian, factors)
    pairs, halves = laplacian.weights, factors / 2
    weights = halves.repeat(pairs.lengths())
    weights += halves.take(pairs.indices)
    weights *= pairs.entry_values()
    result = PairLaplacian(pairs.with_values(weights))
    result.null_space = laplacian.null_space
    return result


class _Reweighted(Operator):
    """`reweighted` for factored weights: (GL + LG − diag(Lg))/2, with G = diag(g)."""

    def __init__(self, base: Laplacian, factors: np.ndarray) -> None:
        self.base, self.halves, self.bend = base, factors / 2, base @ factors / 2
        self.size, self.cost = base.size, 2 * base.cost
        self.contrast = base.contrast * factors.max() / factors.min()

    def apply(self, block: np.ndarray) -> np.ndarray:
        out = self.base.apply(blocks.combine(block, 0, block, factors=self.halves))
        blocks.combine(self.base.apply(block), 1, out, out, self.halves)
        return blocks.combine(block, 1, out, out, -self.bend)

    def diagonal(self) -> np.ndarray:
        return 2 * self.halves * self.base.degrees - self.bend

    def _null_space(self) -> NullSpace:
        return self.base.null_space

    def sketch(self) -> sp.csr_array | None:
        return self.base.sketch()


class CenteredResolvent(Operator):
    """αI − K/λ in each component: K = PWP, P removes the mean, and λ is K's spectral radius."""

    def __init__(self, laplacian: Laplacian, alpha: float) -> None:
        null, self.alpha = laplacian.null_space, alpha
        self.size, self.cost = laplacian.size, laplacian.cost + 4 * laplacian.size
        self.components, self.members = (
            null.components,
            CSR.from_groups(null.components, null.count),
        )
        self.owners, self.ones = self.members.transposed(), np.ones(self.size)
        self.shares = 1 / self.members.lengths()
        self.minus_weights = laplacian.shifted(-laplacian.degrees)
        radii = self._radii()
        self.scales = 1 / np.where(radii > 0, radii, 1)[self.components]

    def apply(self, block: np.ndarray) -> np.ndarray:
        out = self._minus_kernel(block)
        return blocks.combine(out, self.alpha, block, out, self.scales)

    def diagonal(self) -> np.ndarray:
        return self.ones

    def _null_space(self) -> NullSpace:
        return NullSpace(self.components, np.zeros(self.size))

    def _minus_kernel(self, block: np.ndarray) -> np.ndarray:
        return self._center(self.minus_weights.apply(self._center(block)))

    def _center(self, block: np.ndarray) -> np.ndarray:
        means = blocks.product(self.members, block, self.shares)
        return blocks.product(self.owners, means, self.ones, block)

    def _radii(self) -> np.ndarray:
        """λ for each component, by Lanczos iterations in all of them at once."""
        vector = np.random.default_rng(0).standard_normal((self.size, 1))
        last, sizes = np.zeros_like(vector), self.members.lengths()
        diagonals, links, radii = [], [], np.zeros(len(sizes))
        unsettled = sizes > 1
        for step in range(1, _LANCZOS_STEPS + 1):
            links.append(np.sqrt(blocks.product(self.members, vector**2)))
            vector /= np.where(links[-1] > 0, links[-1], 1)[self.components]
            image = self._minus_kernel(vector) - links[-1][self.components] * last
            diagonals.append(blocks.product(self.members, image * vector))
            last, vector = vector, image - diagonals[-1][self.components] * vector
            due = np.flatnonzero(unsettled & ((sizes == step) | (step % 10 == 0)))
            if len(due):
                found = _tridiagonal_radii(
                    *(np.hstack([column[due] for column in part]) for part in (diagonals, links))
                )
                unsettled[due] = (found > radii[due] * (1 + 1e-7)) & (sizes[due] > step)
                radii[due] = found
            if not unsettled.any():
                break
        return radii


def _tridiagonal_radii(diagonals: np.ndarray, links: np.ndarray) -> np.ndarray:
    """For each row, the spectral radius of the matrix in which link i joins i − 1 and i."""
    places = np.arange(diagonals.shape[1])
    matrices = np.zeros((*diagonals.shape, len(places)))
    matrices[:, places, places], matrices[:, places[1:], places[:-1]] = diagonals, links[:, 1:]
    return np.abs(np.linalg.eigvalsh(matrices)).max(axis=1)
