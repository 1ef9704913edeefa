"""General linear equality constraints, through the Schur complement of their multipliers."""

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.solvers.linear import ConvergenceError, LinearSystem, Report

MAX_CONSTRAINTS = 5_000  # each costs one right-hand side
UNBOUNDED = (
    "The problem is unbounded: the linear term falls for ever along a direction that costs no "
    "energy. Fix a value, or add a soft target or a constraint, in that component."
)


class Constraints:
    """``matrix @ x = d`` on top of a linear system.

    ``basis`` holds the null vectors that only the constraints can determine. The system must
    keep one row of each at zero.
    """

    def __init__(
        self,
        matrix: sp.csr_array,
        free: np.ndarray,
        system: LinearSystem,
        basis: sp.csr_array,
        tol: float,
    ) -> None:
        if (count := matrix.shape[0]) > MAX_CONSTRAINTS:
            raise ValueError(
                f"There are {count:,} constraints, and the limit is {MAX_CONSTRAINTS:,}. "
                "Give single values as fixed values, and merge nodes that must be equal."
            )
        check_entries(
            count * basis.shape[1], "The constraints on floating components", "Fix more values."
        )
        self.all, self.system, self.basis, self.tol = matrix, system, basis, tol
        loose = matrix @ sp.diags_array(free.astype(float))
        lengths = np.sqrt((loose**2).sum(axis=1))
        self.scales = np.divide(1, lengths, out=np.zeros(count), where=lengths > 0)
        loose = sp.diags_array(self.scales) @ loose
        pivots, rank = scipy.linalg.lapack.dpstrf((loose @ loose.T).toarray(), tol=1e-14)[1:3]
        self.chosen = np.sort(pivots[:rank] - 1)  # the others are redundant, or inconsistent
        self.rows = sp.csr_array(loose)[self.chosen]

        self.schur = np.empty((rank, rank))
        for start in range(0, rank, system.columns):
            part = slice(start, start + system.columns)
            self.schur[:, part] = self.rows @ self._solve(self.rows[part].T.toarray())[0]

        coupling = (self.rows @ basis).toarray()
        left, values, right = np.linalg.svd(coupling, full_matrices=rank > basis.shape[1])
        pinned = int((values > 1e-10).sum())
        self.span, self.rest = right[:pinned].T, left[:, pinned:]
        self.inverse = self.span / values[:pinned] @ left[:, :pinned].T
        self.reduced = self.rest.T @ self.schur @ self.rest
        self.undetermined = (self.span**2).sum(axis=1) < 1 - 1e-9

    def solve(self, b: np.ndarray, x: np.ndarray, d: np.ndarray) -> tuple[np.ndarray, Report]:
        """The minimiser, from the blocks that `LinearSystem.solve` takes."""
        count = d.shape[1]
        drift = self.basis.T @ b[:, :count]
        stray = drift - self.span @ (self.span.T @ drift)
        scale = (abs(self.basis).T @ np.abs(b[:, :count])).max(axis=0, initial=0)
        if (np.abs(stray) > 1e-9 * scale).any():
            raise ValueError(UNBOUNDED)
        known = x[:, :count].copy()
        x, report = self.system.solve(b, x, count, self.tol * 1e-2)
        x = np.where(self.system.active[:, None], x[:, :count], known)
        size = abs(self.all).sum(axis=1)[:, None] * np.abs(x).max(axis=0) + np.abs(d)
        for _ in range(5):  # later rounds mend what the inexact solves left
            gap = (self.scales[:, None] * (self.all @ x - d))[self.chosen]
            forces = self.inverse.T @ drift
            forces += self.rest @ np.linalg.solve(
                self.reduced, self.rest.T @ (gap - self.schur @ forces)
            )
            step, part = self._solve(self.rows.T @ forces)
            report.add(part)
            x -= step + self.basis @ (self.inverse @ (gap - self.rows @ step))
            drift = np.zeros_like(drift)
            size = np.maximum(size, abs(self.all) @ np.abs(x))
            errors = (np.abs(self.all @ x - d) / np.where(size > 0, size, 1)).max(axis=1)
            if errors[self.chosen].max(initial=0) <= max(self.tol * 1e-2, 1e-14):
                break
        else:
            raise ConvergenceError("The constraints are too nearly dependent to be met.")
        if errors.max() > max(self.tol, 1e-10):
            raise ValueError(
                f"The constraints are inconsistent: number {errors.argmax()} contradicts the "
                "others or the fixed values."
            )
        report.residual = max(report.residual, float(errors.max()))
        return x, report

    def _solve(self, columns: np.ndarray) -> tuple[np.ndarray, Report]:
        return self.system.solve_columns(columns, self.tol * 1e-2)
