"""Fitted values carried to new points."""

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.energies.sobolev import WeightedLaplacian
from hypergraph_ssl.geometry.neighbors import nearest, within
from hypergraph_ssl.geometry.weights import Kernel, as_kernel

_PAIRS = 4_000_000  # searched at once


class Extension:
    """Nyström's formula, with the nearest point's value wherever that is unsafe.

    A weighted mean over the neighbours shrinks each eigenvector by a known factor, so the mean
    of the fit with each vector enlarged beforehand is the fit again, and is defined anywhere.
    What this misses at the nearest training point is added, so training points keep their fits.

    ``fitted`` has a column a target: ``vectors @ coefficients`` plus null vectors.
    """

    def __init__(
        self,
        points: np.ndarray,
        eps: float,
        kernel: Kernel,
        weighted: WeightedLaplacian,
        vectors: np.ndarray,
        coefficients: np.ndarray,
        fitted: np.ndarray,
    ) -> None:
        links, degrees = weighted.links, weighted.degrees
        rough = np.einsum("ij,ij->j", vectors, links @ vectors)
        shrinkage = 1 - rough / np.einsum("i,ij,ij->j", degrees, vectors, vectors)
        # A vector that is shrunk to less than a point's own share in the mean is mostly noise.
        safe = shrinkage > 0.5 * np.median(1 - links.degrees / degrees)
        gains = np.divide(1, shrinkage, out=np.zeros(len(safe)), where=safe)
        self.enlarged = fitted + vectors @ ((gains - 1)[:, None] * coefficients)
        self.rest = fitted - self.enlarged + (links @ self.enlarged) / degrees[:, None]
        self.points, self.eps, self.kernel, self.fitted = points, eps, kernel, fitted
        self.factors, self.totals = weighted.factors, degrees / weighted.factors
        self.step = max(_PAIRS * len(points) // links.cost, 1)

    def __call__(self, queries: np.ndarray) -> np.ndarray:
        parts = range(0, len(queries), self.step)
        return np.vstack([self._predict(queries[start : start + self.step]) for start in parts])

    def _predict(self, queries: np.ndarray) -> np.ndarray:
        closest = nearest(self.points, 1, queries=queries)[0][:, 0]
        near = within(self.points, self.eps, queries=queries).to_scipy()
        weights = as_kernel(self.kernel)(near.data / self.eps) * self.factors[near.indices]
        means = sp.csr_array((weights, near.indices, near.indptr), near.shape)
        totals = means.sum(axis=1)
        values = means @ self.enlarged / np.where(totals > 0, totals, 1)[:, None]
        values += self.rest[closest]
        # Away from the data the mean rests on a few points at the rim of the kernel.
        trust = np.clip(4 * totals / self.totals[closest] - 1, 0, 1)[:, None]
        return trust * values + (1 - trust) * self.fitted[closest]
