"""Preconditioned conjugate gradients, on all the columns of a block at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.operators import Operator

Preconditioner = Callable[[np.ndarray], np.ndarray]


class ConjugateGradients:
    """The recurrence, in any precision, for a caller that checks the true residual.

    Without an approximate ``inverse``, the preconditioner is ``jacobi``: a factor for each row.
    """

    def __init__(
        self,
        operator: Operator,
        jacobi: np.ndarray,
        inverse: Preconditioner | None,
        width: int,
        dtype: Any,
    ) -> None:
        self.operator, self.jacobi, self.inverse = operator, jacobi, inverse
        self.r, self.p = (blocks.zeros(operator.size, width, dtype) for _ in range(2))
        self.rz = self.previous = np.zeros(width)

    def restart(self, residual: np.ndarray) -> None:
        """Go on from the true residual, in the same direction where the recurrence was near it."""
        self.r[:] = residual
        expected = self.rz
        self._precondition(blocks.dots(self.r, self.r, self.jacobi))
        self.previous = np.where(self.rz < 2 * expected, self.previous, 0)

    def advance(self, x: np.ndarray, reduction: np.ndarray, budget: int) -> tuple[int, bool]:
        """Add to x until each column's residual has shrunk by its factor, or for ``budget`` steps.

        Returns the number of steps, and whether they sufficed.
        """
        goal, factors = self.rz * reduction**2, None if self.inverse else self.jacobi
        step = blocks.zeros(len(x), x.shape[1], self.p.dtype)
        count, arrived = 0, False
        while count < budget and not arrived:
            blocks.combine(self.z, _ratio(self.rz, self.previous), self.p, self.p, factors)
            q = self.operator.apply(self.p)
            # A column far past its goal rests, before it underflows.
            alpha = _ratio(self.rz, blocks.dots(self.p, q)) * (self.rz > 1e-8 * goal)
            self.previous = self.rz
            self._precondition(blocks.descend(step, self.p, self.r, q, alpha, self.jacobi))
            del q
            count, arrived = count + 1, not ((self.rz > goal) & (alpha > 0)).any()
        x += step
        return count, arrived

    def _precondition(self, by_jacobi: np.ndarray) -> None:
        self.z = self.inverse(self.r) if self.inverse else self.r
        self.rz = blocks.dots(self.r, self.z) if self.inverse else by_jacobi


def _ratio(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.divide(a, b, out=np.zeros(len(a)), where=b > 0)
