"""Fitted values carried to new points."""

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import spans
from hypergraph_ssl.energies.sobolev import WeightedLaplacian
from hypergraph_ssl.geometry.neighbors import nearest, within
from hypergraph_ssl.geometry.weights import Kernel, as_kernel

_PAIRS_AT_ONCE = 4_000_000  # of a query and a neighbour; this bounds the memory
# The weight of a query's neighbours, as a share of that at its nearest training point. Nyström's
# formula counts fully from the second share on, and not at all below the first.
_LEAST_SUPPORT = 0.25
_FULL_SUPPORT = 0.5


class Extension:
    """Nyström's formula, with the nearest point's value wherever that is unsafe.

    A weighted mean over the neighbours shrinks each eigenvector by a known factor. So the mean
    of the fit, with each vector enlarged beforehand, is the fit again, and is defined anywhere.
    What this misses at the nearest training point is added, so training points keep their fits.

    ``fitted`` has a column a target: ``vectors @ coefficients`` plus null vectors.
    """

    def __init__(
        self,
        points: np.ndarray,
        eps: float,
        kernel: Kernel,
        laplacian: WeightedLaplacian,
        vectors: np.ndarray,
        coefficients: np.ndarray,
        fitted: np.ndarray,
    ) -> None:
        self.points = points
        self.eps = eps
        self.kernel = kernel
        self.fitted = fitted
        self.node_factors = laplacian.node_factors
        self.supports = laplacian.degrees / laplacian.node_factors
        self.queries_at_once = max(_PAIRS_AT_ONCE * len(points) // laplacian.graph.cost, 1)

        enlargements = _enlargements(laplacian, vectors)
        self.enlarged = fitted + vectors @ ((enlargements - 1)[:, None] * coefficients)
        means = self.enlarged - (laplacian.graph @ self.enlarged) / laplacian.degrees[:, None]
        self.corrections = fitted - means

    def __call__(self, queries: np.ndarray) -> np.ndarray:
        parts = spans(len(queries), self.queries_at_once)
        return np.vstack([self._predict(queries[part]) for part in parts])

    def _predict(self, queries: np.ndarray) -> np.ndarray:
        positions, _ = nearest(self.points, 1, queries=queries)
        closest = positions[:, 0]
        weights = self._neighbor_weights(queries)
        supports = weights.sum(axis=1)
        means = weights @ self.enlarged / np.where(supports > 0, supports, 1)[:, None]
        nystrom = means + self.corrections[closest]

        # Away from the data the mean rests on a few points at the rim of the kernel.
        relative_supports = supports / self.supports[closest]
        shares = np.interp(relative_supports, [_LEAST_SUPPORT, _FULL_SUPPORT], [0, 1])[:, None]
        return shares * nystrom + (1 - shares) * self.fitted[closest]

    def _neighbor_weights(self, queries: np.ndarray) -> sp.csr_array:
        """A row for each query, and a column for each training point."""
        distances = within(self.points, self.eps, queries=queries)
        kernel_values = as_kernel(self.kernel)(distances.entry_values() / self.eps)
        weights = kernel_values * self.node_factors[distances.indices]
        return distances.with_values(weights).to_scipy()


def _enlargements(laplacian: WeightedLaplacian, vectors: np.ndarray) -> np.ndarray:
    """For each vector, the factor that undoes its shrinking under the mean over neighbours.

    It is zero for a vector that shrinks to well below a point's own share in that mean. Such a
    vector is mostly noise, which enlarging it would magnify.
    """
    energies = np.einsum("ij,ij->j", vectors, laplacian.graph @ vectors)
    squared_norms = np.einsum("i,ij,ij->j", laplacian.degrees, vectors, vectors)
    shrinkages = 1 - energies / squared_norms
    own_shares = 1 - laplacian.graph.degrees / laplacian.degrees
    is_safe = shrinkages > np.median(own_shares) / 2
    return np.divide(1, shrinkages, out=np.zeros(len(shrinkages)), where=is_safe)
