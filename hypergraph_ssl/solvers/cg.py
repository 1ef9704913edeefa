"""Preconditioned conjugate gradients, on all the columns of a block at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.operators import Operator

Preconditioner = Callable[[np.ndarray], np.ndarray]


class ConjugateGradients:
    """The recurrence, in any precision, for a caller that checks the true residual.

    The preconditioner is a function of blocks, or a factor for each row.
    """

    def __init__(
        self,
        operator: Operator,
        preconditioner: Preconditioner | np.ndarray,
        shape: tuple[int, ...],
        dtype: Any,
    ) -> None:
        self.operator = operator
        self.function, self.factors = (
            (preconditioner, None) if callable(preconditioner) else (lambda r: r, preconditioner)
        )
        self.r, self.p = (blocks.zeros(shape[0], shape[1], dtype) for _ in range(2))
        self.rz = self.previous = np.zeros(shape[1])

    def restart(self, residual: np.ndarray) -> None:
        """Go on from the true residual, in the same direction where the recurrence was near it."""
        self.r[:] = residual
        expected = self.rz
        self._precondition()
        self.previous = np.where(self.rz < 2 * expected, self.previous, 0)

    def advance(self, x: np.ndarray, reduction: np.ndarray, budget: int) -> tuple[int, bool]:
        """Add to x until each column's residual has shrunk by its factor, or for ``budget`` steps.

        Returns the number of steps, and whether they sufficed.
        """
        goal = self.rz * reduction**2
        step = blocks.zeros(*self.p.shape, self.p.dtype)
        count, arrived = 0, False
        while count < budget and not arrived:
            blocks.combine(self.z, _ratio(self.rz, self.previous), self.p, self.p, self.factors)
            q = self.operator.apply(self.p)
            # A column far past its goal rests, before it underflows.
            alpha = _ratio(self.rz, blocks.dots(self.p, q)) * (self.rz > 1e-8 * goal)
            blocks.combine(step, alpha, self.p, step)
            blocks.combine(self.r, -alpha, q, self.r)
            del q
            self.previous = self.rz
            self._precondition()
            count, arrived = count + 1, not ((self.rz > goal) & (alpha > 0)).any()
        x += step
        return count, arrived

    def _precondition(self) -> None:
        self.z = self.function(self.r)
        self.rz = blocks.dots(self.r, self.z, self.factors)


def _ratio(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.divide(a, b, out=np.zeros(len(a)), where=b > 0)
