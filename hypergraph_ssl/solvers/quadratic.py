"""Minimise a quadratic form under fixed values, soft targets and linear constraints."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._utils.parallel import parallel_map
from hypergraph_ssl.solvers.linear import ConvergenceError, LinearSystem, Report
from hypergraph_ssl.solvers.operators import Operator

if TYPE_CHECKING:
    from hypergraph_ssl.solvers.dense import Green

__all__ = ["ConvergenceError", "QuadraticSolver", "Solution"]

_INVERSE_ROWS = 8_000  # 512 MB
_REORDER_FROM = 15_000  # rows, at which a block outgrows the nearest caches


@dataclass(frozen=True, eq=False)
class Solution:
    """A minimiser.

    Attributes
    ----------
    values
        In node order, with a column for each right-hand side. NaN where nothing determines them.
    residual
        The true, diagonally scaled relative residual: the worst of all columns and components.
    iterations, method
        What the solver chose: "direct", or conjugate gradients with a "Jacobi", "multilevel",
        "factor" or "power" preconditioner; "Newton" for the p-energy.
    converged
        Always true, since a solve that fails raises `ConvergenceError`.
    """

    values: np.ndarray = field(repr=False)
    residual: float
    iterations: int
    method: str
    converged: bool = True


class QuadraticSolver:
    """Minimises ``xᵀAx + Σ weight (x[row] − target)² + linearᵀx`` for each column of x.

    Expecting many ``solves``, it inverts a small operator once; each solve then costs one of the
    size of the known values.
    """

    def __init__(self, operator: Operator, solves: int = 1) -> None:
        n = operator.size
        self.inverts = solves > 4 and n <= _INVERSE_ROWS and n**3 <= 10_000 * solves * operator.cost
        self.operator, self.solves = operator, solves
        if self.inverts and operator.cost > n**2:
            from hypergraph_ssl.solvers.dense import Dense

            self.operator = Dense(operator.dense(), operator.null_space, operator.contrast)
            if self._green is None:  # then the written entries have too few digits as well
                self.operator = operator

    def solve(
        self,
        fixed: tuple[np.ndarray, np.ndarray] | None = None,
        soft: tuple[np.ndarray, np.ndarray, np.ndarray | float] | None = None,
        constraints: tuple[sp.csr_array, np.ndarray] | None = None,
        linear: np.ndarray | None = None,
        *,
        tol: float = 1e-8,
        max_iterations: int = 50_000,
        initial: np.ndarray | None = None,
        n_jobs: int | None = None,
    ) -> Solution:
        """Solve one problem. All values are finite 2-D arrays with equally many columns.

        Parameters
        ----------
        fixed
            Distinct rows, and their values.
        soft
            Distinct rows, their targets, and their weights.
        constraints
            C and d, for ``C @ x = d``.
        linear, initial
            With a row for each of the operator's. ``initial`` is a first guess.
        n_jobs
            Workers that share the columns, in blocks of 16.
        """
        given = [part[1] for part in (fixed, soft, constraints) if part] + [linear]
        count = next((array.shape[1] for array in given if array is not None), 1)
        long = self.operator.order * self.solves > 1 or count > 4
        operator, places = self._reordered if long else (self.operator, None)
        if places is not None:
            origins = np.argsort(places)
            fixed = fixed and (places[fixed[0]], fixed[1])
            soft = soft and (places[soft[0]], soft[1], soft[2])
            constraints = constraints and (constraints[0][:, origins], constraints[1])
            linear, initial = (x if x is None else x[origins] for x in (linear, initial))
        invertible = self.inverts and not operator.null_space.complete and self._green is not None
        problem = _Problem(
            operator, count, fixed, soft, constraints, linear, tol, max_iterations, invertible
        )
        problem.initial = self._interpolate(problem) if initial is None else initial
        step = problem.system.columns
        parts = [slice(i, min(i + step, problem.count)) for i in range(0, problem.count, step)]
        values, report = np.empty((self.operator.size, problem.count)), Report()
        for part, (x, outcome) in zip(
            parts, parallel_map(problem.solve, parts, n_jobs), strict=True
        ):
            values[:, part] = x
            report.add(outcome)
        values[problem.undetermined] = np.nan
        values = values if places is None else values.take(places, axis=0)
        return Solution(values, report.residual, report.iterations, report.method)

    def _interpolate(self, problem: _Problem) -> np.ndarray | None:
        """The answer by the stored inverse, where that is the cheaper way."""
        if not self.inverts or problem.constraints or problem.linear is not None:
            return None
        rows = np.concatenate([problem.fixed_rows, problem.soft_rows])
        if not 0 < len(rows) < self.operator.size * 0.55 or self._green is None:
            return None
        targets = np.vstack([problem.fixed_values, problem.targets])
        targets = np.column_stack([targets, self.operator.null_space.vector[rows]])
        slack = np.r_[np.zeros(len(problem.fixed_rows)), 1 / problem.weights]
        with contextlib.suppress(np.linalg.LinAlgError):
            return self._green.interpolate(rows, targets, slack)
        return None

    @cached_property
    def _reordered(self) -> tuple[Operator, np.ndarray | None]:
        """The operator with neighbours near each other in memory, and its rows' new places."""
        if self.operator.size < _REORDER_FROM or (pattern := self.operator.pattern()) is None:
            return self.operator, None
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        links = pattern.with_values(None).to_scipy(bool).copy()
        places = np.argsort(reverse_cuthill_mckee(links, symmetric_mode=True)).astype(np.int32)
        return self.operator.reordered(places), places

    @cached_property
    def _green(self) -> Green | None:
        from hypergraph_ssl.solvers.dense import Green

        with contextlib.suppress(np.linalg.LinAlgError):  # too ill-conditioned to invert whole
            return Green(self.operator)
        return None


class _Problem:
    """One problem, reduced to a definite linear system and perhaps constraints on it."""

    initial: np.ndarray | None = None

    def __init__(
        self,
        operator: Operator,
        count: int,
        fixed: tuple[np.ndarray, np.ndarray] | None,
        soft: tuple[np.ndarray, np.ndarray, np.ndarray | float] | None,
        constraints: tuple[sp.csr_array, np.ndarray] | None,
        linear: np.ndarray | None,
        tol: float,
        max_iterations: int,
        invertible: bool,
    ) -> None:
        if not 0 < tol < 1:
            raise ValueError(f"tol must lie between 0 and 1, not {tol}.")
        n, null = operator.size, operator.null_space
        self.count = count
        nothing: tuple[np.ndarray, np.ndarray] = np.empty(0, int), np.empty((0, self.count))
        self.operator, self.linear, self.tol = operator, linear, tol
        self.fixed_rows, self.fixed_values = fixed or nothing
        free = np.ones(n, bool)
        free[self.fixed_rows] = False

        self.soft_rows, self.targets, weights = soft or (*nothing, 0.0)
        self.weights = np.broadcast_to(weights, self.soft_rows.shape)
        if not (pulls := (self.weights > 0) & free[self.soft_rows]).all():
            self.soft_rows, self.targets = self.soft_rows[pulls], self.targets[pulls]
            self.weights = self.weights[pulls]
        shift = np.zeros(n)
        shift[self.soft_rows] = self.weights

        floating = ~null.touched(~free | (shift > 0) | (null.vector == 0))
        tied = np.zeros(null.count, bool)
        if constraints:
            tied = floating & null.touched(constraints[0].indices)
            floating &= ~tied
        self.undetermined = floating[null.components]
        active = free & ~self.undetermined
        if tied.any():  # hold one row of each at zero; the constraints then move the whole
            active[np.unique(null.components, return_index=True)[1][tied]] = False
        if linear is not None and floating.any():
            _check_bounded(null.basis(floating), linear)

        self.system = LinearSystem(operator, shift, active, max_iterations)
        if not (null.complete or invertible):
            self.system.check_definite()
        self.constraints = None
        if constraints and constraints[0].shape[0]:
            from hypergraph_ssl.solvers.constraints import Constraints

            matrix, self.bounds = constraints
            self.constraints = Constraints(matrix, free, self.system, null.basis(tied), tol)
            floating[np.flatnonzero(tied)[self.constraints.undetermined]] = True
            self.undetermined = floating[null.components]

    def solve(self, parts: Sequence[slice]) -> Iterator[tuple[np.ndarray, Report]]:
        for part in parts:
            count = part.stop - part.start
            b, x = self._right_side(part), self.system.block(count)
            x[self.fixed_rows, :count] = self.fixed_values[:, part]
            if self.constraints:
                x, report = self.constraints.solve(b, x, self.bounds[:, part])
            else:
                initial = self.initial
                if initial is not None:
                    initial = np.hstack([initial[:, part], initial[:, self.count :]])
                x, report = self.system.solve(b, x, count, self.tol, initial)
            del b
            x[self.fixed_rows, :count] = self.fixed_values[:, part]
            yield x[:, :count], report

    def _right_side(self, part: slice) -> np.ndarray:
        count = part.stop - part.start
        b = self.system.block(count)
        b[self.soft_rows, :count] += self.weights[:, None] * self.targets[:, part]
        if self.linear is not None:
            b[:, :count] -= self.linear[:, part] / 2
        return b


def _check_bounded(basis: sp.csr_array, linear: np.ndarray) -> None:
    from hypergraph_ssl.solvers.constraints import UNBOUNDED

    if (np.abs(basis.T @ linear) > 1e-9 * (abs(basis).T @ np.abs(linear))).any():
        raise ValueError(UNBOUNDED)
