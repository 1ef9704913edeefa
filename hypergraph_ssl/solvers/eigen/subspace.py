"""Iterations that turn a random subspace into that of the lowest eigenvectors.

Both work on more vectors than are wanted, so that close or repeated eigenvalues do no harm.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.eigen.chebyshev import Recurrence, upper_bound
from hypergraph_ssl.solvers.multilevel import Multilevel
from hypergraph_ssl.solvers.operators import Operator

ROUNDING = 200 * np.finfo(float).eps
_GROWTH = 9.0  # the logarithm of what one filter may gain: single precision loses the rest
_NULL_GROWTH = 20.0  # the same for null vectors, which enter only by rounding
_LONGEST_FILTER = 700  # the degree from which a preconditioner is the quicker way
_CHUNK = 2_048  # rows that are rotated in the cache
_SAFETY = 0.5  # the share of the tolerance that is aimed at, so that rounding cannot exceed it
_ROUNDS = 30
_DESCENTS = 1_000


class Subspace:
    """Ritz pairs of an operator outside its null space, of which the first ``count`` matter.

    ``matrix`` is the operator written out, if that is cheap. Eigenvalues should be about 1 at most.
    """

    def __init__(self, operator: Operator, matrix: CSR | None, count: int, tol: float) -> None:
        self.operator, self.matrix, self.count, self.tol = operator, matrix, count, tol
        self.null, self.diagonal = operator.null_space.basis(), operator.diagonal()
        self.rng, self.excess = np.random.default_rng(0), np.full(count, np.inf)

    @staticmethod
    def width(count: int) -> int:
        return blocks.WIDTH * -(-int(1.3 * count + 6) // blocks.WIDTH)

    @property
    def converged(self) -> bool:
        return bool(self.excess[: self.count].max() <= 1)

    def filter(self) -> None:
        """Damp the spectrum above the subspace with Chebyshev polynomials, while that is quick."""
        high = upper_bound(self.operator)
        self.extract(self._first_filter(high))
        hubs = np.median(self.diagonal[self.diagonal > 0]) < 0.01  # they stretch the spectrum
        patience = _LONGEST_FILTER / (5 if hubs else 1)
        for _ in range(_ROUNDS):
            if self.converged:
                return
            values, wanted = self.values, self.values[self.count - 1]
            low = max(values[-1], wanted + 0.1 * min(wanted, high - wanted))
            if not 0 < low < 0.98 * high:
                return
            recurrence = Recurrence(self.operator, low, high, self.matrix)
            rates = np.arccosh(np.maximum(recurrence.mapped(np.r_[0, values]), 1))
            if patience * rates[1] < _GROWTH:
                return
            # The truer the lowest vector, the less of it is there to swamp the others.
            growth = _GROWTH + np.clip(np.log(low / (self.norms[0] + ROUNDING)), 0, 7)
            longest = min(_NULL_GROWTH / rates[0], growth / rates[1])
            excess = np.maximum(self.excess[: self.count], 1)
            needed = np.log(4 * excess) / rates[1 : self.count + 1] * (excess > 1)
            degree = max(min(needed.max(), longest), 2)
            for start in range(0, len(values), blocks.WIDTH):
                part = slice(start, start + blocks.WIDTH)
                steps = min(needed[part].max(), degree) if part.stop < self.count else degree
                self.x[:, part] += self._correction(recurrence, part, int(np.ceil(steps)))
            self.extract(self.x)

    def descend(self) -> None:
        """Locally optimal block preconditioned conjugate gradients (Knyazev's LOBPCG)."""
        precondition, momentum = self._preconditioner(), None
        for _ in range(_DESCENTS):
            if self.converged:
                return
            active = self.excess > 0.3
            directions = blocks.by_blocks(precondition, self.residuals[:, active])
            if momentum is not None:
                directions = np.hstack([directions, momentum[:, active]])
            for _ in range(2):
                directions = self._deflated(directions)
                directions -= self.x @ (self.x.T @ directions)
                directions = directions @ whitener_of(directions.T @ directions)
            mixed = self.residuals.T @ directions
            inner = directions.T @ (self.operator @ directions)
            projected = np.block([[np.diag(self.values), mixed], [mixed.T, inner]])
            width = len(self.values)
            rotation = np.linalg.eigh(projected)[1][:, :width]
            momentum = directions @ rotation[width:]
            self.extract(self.x @ rotation[:width] + momentum)

    def extract(self, x: np.ndarray) -> None:
        """Rayleigh-Ritz: the best pairs in the span of x, which is used up."""
        width = x.shape[1]
        while True:  # until the columns are so independent that no digit is lost on them
            gram = self._deflated(x).T @ x
            whitener = whitener_of(gram)
            if whitener.shape[1] == width and (gram.diagonal() @ whitener**2).max() < 1e3:
                break
            x = np.hstack(
                [x @ whitener, self.rng.random((len(x), width - whitener.shape[1])) - 0.5]
            )
        image, squares = self.operator @ x, np.zeros(width)
        self.values, rotation = np.linalg.eigh(whitener.T @ (x.T @ image) @ whitener)
        rotation = whitener @ rotation
        for start in range(0, len(x), _CHUNK):
            rows = slice(start, start + _CHUNK)
            x[rows] = x[rows] @ rotation
            image[rows] = image[rows] @ rotation - x[rows] * self.values
            squares += np.einsum("ij,ij->j", image[rows], image[rows])
        self.x, self.residuals, self.norms = x, image, np.sqrt(squares)
        allowed = _SAFETY * self.tol * abs(self.values[self.count - 1]) + ROUNDING
        self.excess = self._worst_residuals() / allowed

    def _worst_residuals(self) -> np.ndarray:
        """Each vector's residual, at its worst over the bases of a repeated eigenvalue.

        The caller rotates such a basis, which can gather all its residuals into one vector.
        """
        worst = self.norms.copy()
        for group in repeated(self.values[: self.count], self.tol):
            residuals = self.residuals[:, group]
            largest = np.sqrt(np.linalg.eigvalsh(residuals.T @ residuals)[-1])
            worst[group] = largest + np.ptp(self.values[group])
        return worst

    def _first_filter(self, high: float) -> np.ndarray:
        """A gentle filter, which cannot collapse the subspace whatever the spectrum."""
        recurrence = Recurrence(self.operator, 0.02 * high, high, self.matrix)
        x, none = np.empty((self.operator.size, self.width(self.count))), np.zeros(blocks.WIDTH)
        for start in range(0, x.shape[1], blocks.WIDTH):
            z = blocks.pad(self.rng.random((len(x), blocks.WIDTH), np.float32) - 0.5, np.float32)
            before = -z  # this start damps the middle of the spectrum most
            for _ in range(20):
                recurrence.step(z, before, none, z)
                z, before = before, z
            x[:, start : start + blocks.WIDTH] = z
        return x

    def _correction(self, recurrence: Recurrence, part: slice, degree: int) -> np.ndarray:
        """p(A) x / p(θ) − x, for the Chebyshev polynomial p of this degree.

        The recurrence is driven by the residual, so single precision spoils the correction's
        last digits, not the vector's.
        """
        mapped = recurrence.mapped(self.values[part])
        source = blocks.pad(self.residuals[:, part], np.float32)
        z, before = (blocks.zeros(len(source), blocks.WIDTH, np.float32) for _ in range(2))
        p, p_before = np.ones(len(mapped)), mapped
        for _ in range(degree):
            recurrence.step(z, before, 2 * recurrence.slope * p, source)
            z, before, p, p_before = before, z, 2 * mapped * p - p_before, p
        return z / p.astype(np.float32)

    def _deflated(self, x: np.ndarray) -> np.ndarray:
        x -= self.null @ (self.null.T @ x)
        return x

    def _preconditioner(self) -> Callable[[np.ndarray], np.ndarray]:
        """An approximate inverse, with the heaviest row of each singular component held at 0."""
        null = self.operator.null_space
        factors = 1 / np.where(self.diagonal > 0, self.diagonal, np.inf)
        if (sketch := self.operator.sketch()) is None:
            return lambda block: factors[:, None] * block
        order = np.argsort(-self.diagonal, kind="stable")
        held = order[np.unique(null.components[order], return_index=True)[1]]
        active = np.ones(self.operator.size, bool)
        active[held] = null.vector[held] == 0
        return Multilevel(sketch, active, null.vector, factors)


def repeated(values: np.ndarray, tol: float) -> list[slice]:
    """The runs of two or more ascending eigenvalues that are equal well within the tolerance."""
    is_new = np.diff(values, prepend=-np.inf) > 1e-3 * tol * np.abs(values)
    bounds = [*np.flatnonzero(is_new).tolist(), len(values)]
    return [slice(start, stop) for start, stop in pairwise(bounds) if stop - start > 1]


def whitener_of(gram: np.ndarray) -> np.ndarray:
    """Combinations that make the vectors of this Gram matrix orthonormal, less dependent ones."""
    scales = 1 / np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), np.inf))
    values, vectors = np.linalg.eigh(scales[:, None] * gram * scales)
    kept = values > 1e-14 * values[-1]
    return scales[:, None] * vectors[:, kept] / np.sqrt(values[kept])
