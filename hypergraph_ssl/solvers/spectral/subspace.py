"""A subspace that approximates the lowest eigenvectors, with its Ritz pairs and their residuals."""

from itertools import pairwise

import numpy as np

from hypergraph_ssl._sparse.backend import spans
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl.solvers.operators import Operator

ROUNDING = 200 * np.finfo(float).eps  # of a residual, for an operator whose diagonal is at most 1
_SAFETY = 0.5  # the share of the tolerance that is aimed at, so that rounding cannot exceed it
_EQUAL = 1e-3  # eigenvalues closer than this share of the tolerance count as one repeated value
_DEPENDENT = 1e-14  # an eigenvalue of a Gram matrix, relative to its largest
_MAX_AMPLIFICATION = 1e3  # of squared lengths by orthonormalising; more would cost digits
_ROWS_IN_CACHE = 2_048
# Convergence depends on the gap between the last wanted eigenvalue and the first one left out.
_VECTORS_PER_PAIR = 1.3
_SPARE_VECTORS = 6


def subspace_width(count: int) -> int:
    """Whole blocks with some vectors to spare, so that close eigenvalues do no harm."""
    block_width = DEFAULT_BACKEND.block_width
    return block_width * int(np.ceil(int(_VECTORS_PER_PAIR * count + _SPARE_VECTORS) / block_width))


class Subspace:
    """Ritz pairs of an operator outside its null space, of which the first ``count`` are wanted.

    The operator's diagonal should be at most 1. The pairs exist from the first `rayleigh_ritz` on.

    Attributes
    ----------
    values, vectors, residuals
        Ascending Ritz values θ, orthonormal vectors x as columns, and the columns Ax − θx.
    residual_norms, error_ratios
        Each residual's norm, and that over what the tolerance allows.
    """

    def __init__(self, operator: Operator, count: int, tol: float) -> None:
        self.operator = operator
        self.count = count
        self.tol = tol
        self.null_basis = operator.null_space.basis()
        self.rng = np.random.default_rng(0)
        self.vectors = np.empty((operator.size, 0))
        self.error_ratios = np.full(count, np.inf)

    @property
    def has_converged(self) -> bool:
        return bool(self.error_ratios[: self.count].max() <= 1)

    def deflate(self, x: np.ndarray) -> None:
        """Take the null vectors out of x, in place."""
        x -= self.null_basis @ (self.null_basis.T @ x)

    def rayleigh_ritz(self, x: np.ndarray) -> None:
        """Take the best pairs in the span of x's columns, which are overwritten."""
        x, orthonormalizer = self._well_conditioned(x)
        image = self.operator @ x
        self.values, rotation = np.linalg.eigh(orthonormalizer.T @ (x.T @ image) @ orthonormalizer)
        rotation = orthonormalizer @ rotation
        squares = np.zeros(len(self.values))
        for rows in spans(len(x), _ROWS_IN_CACHE):
            x[rows] = x[rows] @ rotation
            image[rows] = image[rows] @ rotation - x[rows] * self.values
            squares += np.einsum("ij,ij->j", image[rows], image[rows])
        self.vectors = x
        self.residuals = image
        self.residual_norms = np.sqrt(squares)
        allowed = _SAFETY * self.tol * abs(self.values[self.count - 1]) + ROUNDING
        self.error_ratios = self._worst_residuals() / allowed

    def _well_conditioned(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Columns with the same span, and a harmless matrix that makes them orthonormal.

        Random columns replace any that depend on the others.
        """
        width = x.shape[1]
        while True:
            self.deflate(x)
            gram = x.T @ x
            orthonormalizer = orthonormalizer_of(gram)
            n_dependent = width - orthonormalizer.shape[1]
            amplification = (gram.diagonal() @ orthonormalizer**2).max(initial=0)
            if n_dependent == 0 and amplification < _MAX_AMPLIFICATION:
                return x, orthonormalizer
            x = np.hstack([x @ orthonormalizer, self.rng.random((len(x), n_dependent)) - 0.5])

    def _worst_residuals(self) -> np.ndarray:
        """Each vector's residual norm, at its worst over the bases of a repeated eigenvalue.

        The caller rotates such a basis, which can gather all its residuals into one vector.
        """
        worst = self.residual_norms.copy()
        for group in repeated_values(self.values[: self.count], self.tol):
            residuals = self.residuals[:, group]
            largest = np.sqrt(np.linalg.eigvalsh(residuals.T @ residuals)[-1])
            worst[group] = largest + np.ptp(self.values[group])
        return worst


def repeated_values(values: np.ndarray, tol: float) -> list[slice]:
    """The runs of two or more ascending eigenvalues that are equal well within the tolerance."""
    is_new = np.diff(values, prepend=-np.inf) > _EQUAL * tol * np.abs(values)
    bounds = [*np.flatnonzero(is_new).tolist(), len(values)]
    return [slice(start, stop) for start, stop in pairwise(bounds) if stop - start > 1]


def orthonormalizer_of(gram: np.ndarray) -> np.ndarray:
    """A matrix T that makes XT orthonormal, from XᵀX. Dependent directions get no column."""
    scales = 1 / np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), np.inf))
    values, vectors = np.linalg.eigh(scales[:, None] * gram * scales)
    kept = values > _DEPENDENT * values[-1]
    return scales[:, None] * vectors[:, kept] / np.sqrt(values[kept])
