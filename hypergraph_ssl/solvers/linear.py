"""Definite linear systems: the choice of method, and when a solution is good enough."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.cg import ConjugateGradients, Preconditioner
from hypergraph_ssl.solvers.operators import Operator

_DIRECT = 1e7  # multiplications up to which a dense factor is the first choice
_DENSE_ROWS = 3_000  # up to which it is the second; twice as many if the operator is dense
_SINGLE = 100_000  # entries in a product from which single precision pays
_PATIENCE = 300  # products in which Jacobi's residual must fall a thousandfold
_UNEVEN = 1e4  # contrast from which a small residual no longer proves a small error
_PROBE_ERROR = 1e-3
_PROBE_EXACT = 1e-7  # other columns have been seen to err a few hundred times more than the probe
_REFINEMENT = 1e-10  # a smooth error shows only this far below the rough rounding in a residual
_LAST_MOVE = 1e-4  # of the values in the last round, where a residual says little of the error
_VANISHED = 1e-4  # a random vector has so little of a given direction once in 10,000 times
_ROUNDING = 50 * np.finfo(float).eps


class ConvergenceError(RuntimeError):
    """A solve did not reach its tolerance."""


@dataclass
class Report:
    """What a solve has cost and reached."""

    residual: float = 0.0
    iterations: int = 0
    method: str = "direct"

    def add(self, other: Report) -> None:
        self.residual = max(self.residual, other.residual)
        self.iterations = max(self.iterations, other.iterations)
        self.method = other.method


class LinearSystem:
    """``(operator + diag(shift)) x = b`` on the ``active`` rows, with x held on the others.

    A solve ends when, in each column and component, ``‖r / d‖ ≤ tol ‖b / d‖`` for the true
    residual r and the diagonal d, or when r is no more than the rounding error of computing it.
    """

    def __init__(
        self, operator: Operator, shift: np.ndarray, active: np.ndarray, max_iterations: int
    ) -> None:
        self.base, self.shift, self.active = operator, shift, active
        self.operator = operator.shifted(shift) if shift.any() else operator
        self.null, self.max_iterations = operator.null_space, max_iterations
        diagonal = operator.diagonal() + shift
        if not np.isfinite(diagonal).all():
            raise ValueError("The energy overflows: scale the weights down, or use lower powers.")
        self.scales = _reciprocal(diagonal * active)
        self.jacobi = _reciprocal((operator.pivots() + shift) * active)
        self.root = operator.root()
        self.stages = self._plan()
        # A heavy cluster on a faint link has a tiny residual whatever its value, and so has
        # a smooth error under a power. Then one more column is solved, whose answer we know: the
        # null vector.
        is_power = operator.order > 1 or self.root is not None
        self.probed = bool(operator.contrast > _UNEVEN or is_power or not self.null.complete)
        self.probe_limit = _PROBE_ERROR / (10 if is_power else 1)  # other columns may err more
        self.columns = blocks.WIDTH - self.probed

    def block(self, count: int) -> np.ndarray:
        """Zeros with room for ``count`` right-hand sides, at most `columns`."""
        return blocks.zeros(len(self.active), blocks.fit(count + self.probed))

    def solve(
        self,
        b: np.ndarray,
        x: np.ndarray,
        count: int,
        tol: float,
        initial: np.ndarray | None = None,
        checked: bool = True,
    ) -> tuple[np.ndarray, Report]:
        """Solve for the first ``count`` columns of a `block`, which is used up.

        The block x has the held values, and zeros on the active rows. They stay in x, not on the
        right side, where their rounding would act as a force. ``initial`` may have one column
        more, for the null vector.
        """
        report = Report()
        if not self.active.any():
            return x, report
        if self.probed:
            b[:, count] = self.shift * self.null.vector
            x[:, count] = np.where(self.active, 0, self.null.vector)
        r = self._residual(b, x)
        # With every component and column at the same size, no faint one is neglected.
        sizes = self._norms(r, np.sqrt(self.jacobi))
        units = _reciprocal(sizes)
        scale = self._norms(r, self.scales) * units
        del r
        if initial is not None:
            initial = initial[:, : count + self.probed]
            np.copyto(x[:, : initial.shape[1]], initial, where=self.active[:, None])
        for block in b, x:
            blocks.rescale(block, units, self.null.components)
        probe = (count, sizes[:, count]) if self.probed and checked else None
        while not self._iterate(b, x, scale, tol, probe, report):
            last = len(self.stages) == 1 or report.method in ("power", "factor")  # the strongest
            if last or report.iterations >= self.max_iterations:
                raise ConvergenceError(self._failure(report, tol))
            self.stages = self.stages[1:]
        blocks.rescale(x, sizes, self.null.components)
        return x, report

    def solve_columns(self, b: np.ndarray, tol: float) -> tuple[np.ndarray, Report]:
        """`solve` for an array with any number of columns."""
        x, report = np.empty(b.shape), Report()
        for start in range(0, b.shape[1], self.columns):
            part = b[:, start : start + self.columns]
            block = self.block(count := part.shape[1])
            block[:, :count] = part
            found, outcome = self.solve(block, self.block(count), count, tol)
            x[:, start : start + count] = found[:, :count]
            report.add(outcome)
        return x, report

    def check_definite(self) -> None:
        """Raise ValueError if a vector on the active rows costs no energy.

        Each pass takes from a random vector whatever its product reveals, which leaves only that.
        """
        hidden = np.random.default_rng(0).standard_normal((len(self.active), 1))
        hidden[~self.active] = 0
        size = np.linalg.norm(hidden)
        while size > _VANISHED:
            revealed = self.block(1)
            b = self.block(1)
            b[:, :1] = self.operator @ hidden
            self.solve(b, revealed, 1, 1e-6, checked=False)
            hidden -= revealed[:, :1]
            previous, size = size, np.linalg.norm(hidden)
            if size > previous / 2:
                raise ValueError(
                    "The problem is unbounded, or has many minimisers: a change that is largest "
                    f"in row {np.abs(hidden).argmax()} costs no energy, as far as double "
                    "precision can tell. Fix more values, or add soft targets."
                )

    def _plan(self) -> list[tuple[str, Any]]:
        """The methods to try in turn, each with the precision of its inner loop."""
        n, size = int(self.active.sum()), self.base.size
        small = size <= _DENSE_ROWS * (2 if 3 * self.base.cost > size**2 else 1)
        double = ("direct" if small else "multilevel", np.float64)
        power = [("power", np.float64)] if self.root else []
        if not (self.root or self.null.complete or small):
            power = [("factor", np.float64)]
        if size <= _DENSE_ROWS and n**3 / 3 <= max(_DIRECT, 200 * self.base.cost) >= 20 * size**2:
            return [double, *power, ("Jacobi", np.float64)]
        scales = self.jacobi[self.jacobi > 0]
        in_range = scales.min(initial=1) > 1e-20 and scales.max(initial=1) < 1e20
        if not (in_range and self.base.cost >= _SINGLE):
            return [("Jacobi", np.float64), *power, double]
        mild = not small and self.base.contrast ** (1 / self.base.order) < _UNEVEN
        single = [("multilevel", np.float32)] if mild else []
        return [("Jacobi", np.float32), *power, *single, double]

    def _iterate(
        self,
        b: np.ndarray,
        x: np.ndarray,
        scale: np.ndarray,
        tol: float,
        probe: tuple[int, np.ndarray] | None,
        report: Report,
    ) -> bool:
        """Improve x by the current method, until it is good enough (True) or the method stalls."""
        (method, dtype), hasty = self.stages[0], len(self.stages) > 1
        cg, factored, correction = None, False, np.inf
        best, strikes, patience = np.inf, 0, _PATIENCE / self.base.order
        while True:
            r = self._residual(b, x)
            norms = self._norms(r, self.scales)
            report.residual = float((norms * _reciprocal(scale)).max())
            allowed = tol * scale + _ROUNDING * self._norms(x, self._ones)
            excess = (norms * _reciprocal(allowed)).max(axis=0)
            progress = excess.max()
            refining = False
            if excess.max() <= 1:
                if probe is None:
                    return True
                error = self._probe_error(x, *probe)
                # Where a factor leaves the probe in doubt, only a small correction settles it.
                refining = factored and (error > _PROBE_EXACT or not self.null.complete)
                error = max(error / self.probe_limit, correction / _LAST_MOVE if refining else 0)
                if error <= 1:
                    return True
                excess[:] = 1e3
                progress = min(error, 1e8) / 1e9  # any step here counts for more than those before
            best, strikes = (progress, 0) if progress < best / 2 else (best, strikes + 1)
            budget = self.max_iterations - report.iterations
            if strikes > (2 if hasty and not factored else 5) or budget <= 0:
                return False
            if not np.isfinite(progress):
                x[self.active] = 0
                return False
            if cg is None:
                try:
                    inverse = self._preconditioner(method)
                except np.linalg.LinAlgError:
                    return False
                report.method = method if inverse else "Jacobi"
                if getattr(inverse, "exact", False):  # it ends in a few steps, at rounding level
                    dtype = np.float64
                factored = method in ("direct", "power", "factor")
                cg = ConjugateGradients(self.operator, self.jacobi, inverse, b.shape[1], dtype)
            # Single precision drifts from the true residual, so it returns here more often.
            reduction = np.maximum(
                0.3 / np.maximum(excess, 0.3), 1e-3 if dtype == np.float32 else 0
            )
            if refining:
                reduction[:] = _REFINEMENT
            if hasty and method == "Jacobi":
                budget = min(budget, int(patience * max(1, -np.log10(reduction.min()) / 3)))
            elif factored:
                budget = min(budget, _PATIENCE)
            cg.restart(r)
            del r
            before = x.copy() if refining else None
            steps, arrived = cg.advance(x, reduction, budget)
            correction = np.inf if before is None else self._relative_change(x, before)
            report.iterations += steps
            if hasty and not arrived and not refining:
                return False

    def _residual(self, b: np.ndarray, x: np.ndarray) -> np.ndarray:
        r = self.operator.apply(x) if x.any() else blocks.zeros(*b.shape)
        blocks.combine(b, -1, r, r)
        r[~self.active] = 0
        return r

    def _norms(self, x: np.ndarray, factors: np.ndarray) -> np.ndarray:
        return blocks.norms(x, factors, self.null.components, self.null.count)

    @cached_property
    def _ones(self) -> np.ndarray:
        return self.active.astype(float)

    def _probe_error(self, x: np.ndarray, column: int, sizes: np.ndarray) -> float:
        rows = self.active & (self.null.vector != 0)
        found = x[rows, column] * sizes[self.null.components[rows]]
        return np.abs(found / self.null.vector[rows] - 1).max(initial=0)

    def _relative_change(self, x: np.ndarray, before: np.ndarray) -> float:
        moved, sizes = self._norms(x - before, self._ones), self._norms(x, self._ones)
        return (moved * _reciprocal(sizes)).max()

    def _preconditioner(self, method: str) -> Preconditioner | None:
        return None if method == "Jacobi" else getattr(self, f"_{method}")

    @cached_property
    def _power(self) -> Preconditioner:
        from hypergraph_ssl.solvers.power_inverse import PowerInverse

        assert self.root
        return PowerInverse(self.root, self.shift, self.active)

    @cached_property
    def _factor(self) -> Preconditioner:
        from hypergraph_ssl.solvers.sparse_inverse import SparseInverse

        return SparseInverse(self.base, self.shift, self.active)

    @cached_property
    def _direct(self) -> Preconditioner:
        from hypergraph_ssl.solvers.dense import Cholesky

        return Cholesky(self.base.dense(), self.shift, self.active)

    @cached_property
    def _multilevel(self) -> Preconditioner | None:
        from hypergraph_ssl.solvers.multilevel import Multilevel

        sketch = self.operator.sketch()
        return (
            None
            if sketch is None
            else Multilevel(sketch, self.active, self.null.vector, self.jacobi)
        )

    def _failure(self, report: Report, tol: float) -> str:
        text = (
            f"The solve failed after {report.iterations:,} iterations, at a residual of "
            f"{report.residual:.1e} for a tolerance of {tol:.1e}."
        )
        if report.iterations >= self.max_iterations:
            return f"{text} Raise max_iterations, or use lower powers."
        return (
            f"{text} The energy is indefinite, or too ill-conditioned for double precision: "
            "fix more values, or use lower powers, or weights that span fewer orders of magnitude."
        )


def _reciprocal(x: np.ndarray) -> np.ndarray:
    return np.divide(1, x, out=np.zeros_like(x), where=x > 0)
