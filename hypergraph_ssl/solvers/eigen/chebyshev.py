"""Chebyshev polynomials of an operator, by their three-term recurrence."""

from functools import partial

import numpy as np
import scipy.linalg

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils import threads
from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.operators import Operator

# After 40 Lanczos steps from a random start, the chance of falling 5% short is below √n / 10⁷.
_STEPS = 40
_MARGIN = 1.05


def upper_bound(operator: Operator) -> float:
    """A number a little above the largest eigenvalue."""
    return _MARGIN * ritz_values(operator)[-1]


def ritz_values(operator: Operator) -> np.ndarray:
    """A few ascending numbers within the spectrum's range, the outer ones near its ends."""
    unit = operator.diagonal().max(initial=0) or 1.0
    v = np.random.default_rng(0).standard_normal((operator.size, 1))
    before, beta = np.zeros_like(v), 0.0
    v /= np.linalg.norm(v)
    alphas, betas = [], []
    for _ in range(_STEPS):
        w = operator.apply(v) / unit - beta * before
        alphas.append(blocks.dots(v, w)[0])
        w -= alphas[-1] * v
        betas.append(beta := np.sqrt(blocks.dots(w, w)[0]))
        if beta < 1e-10:
            break
        before, v = v, w / beta
    return unit * scipy.linalg.eigvalsh_tridiagonal(alphas, betas[:-1])


class Recurrence:
    """Steps with B, the operator mapped so that ``low`` goes to 1 and ``high`` to −1.

    ``matrix``, the operator written out, lets a step be one pass over memory.
    """

    def __init__(
        self, operator: Operator, low: float, high: float, matrix: CSR | None = None
    ) -> None:
        self.operator, self.matrix = operator, matrix
        self.slope, self.offset = -2 / (high - low), (high + low) / (high - low)

    def mapped(self, eigenvalues: np.ndarray) -> np.ndarray:
        return self.offset + self.slope * eigenvalues

    def step(self, z: np.ndarray, before: np.ndarray, c: np.ndarray, source: np.ndarray) -> None:
        """Overwrite ``before`` with ``2 B z − before + c * source``; c has a number a column."""
        a, b = 2 * self.slope, 2 * self.offset
        if self.matrix is None:
            blocks.combine(z, -1 / b, before, before)
            blocks.combine(before, a / b, self.operator.apply(z), before)
            blocks.combine(before, c / b, source, before)
            before *= z.dtype.type(b)
            return
        from hypergraph_ssl.solvers.eigen.kernels import step

        rows, lanes = self.matrix, (0,) * z.shape[1]
        values = rows.values
        assert values is not None
        c = c.astype(z.dtype).reshape(1, -1)
        work = partial(step, rows.offsets, rows.indices, values, a, b, z, before, c, source, lanes)
        parts = min(threads.count(), 1 + len(rows.indices) // 150_000)
        threads.run(work, threads.balanced_bounds(rows.offsets, parts))
