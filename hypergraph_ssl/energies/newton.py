"""Minimise Σ w_ij |v_i − v_j|^p by Newton's method, with continuation from p = 2."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.parallel import parallel_map
from hypergraph_ssl.solvers.errors import ConvergenceError
from hypergraph_ssl.solvers.laplacians import PairLaplacian
from hypergraph_ssl.solvers.plan import Plan
from hypergraph_ssl.solvers.problem import Constraints, Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import DEFAULT_SETTINGS, QuadraticSolver, Solver
from hypergraph_ssl.solvers.settings import Progress, Settings
from hypergraph_ssl.solvers.solution import Solution

_GROWTH = 1.6  # of p − 1, from one stage to the next
_ROUGH = 1e-2  # the tolerance of all stages but the last, and of each linear solve
_FAINTEST = 1e-10, 1e-20  # the least |gap|^(p−2) over the greatest: at first, and in the end
_STEPS = 200  # in one stage


class Pairs:
    """Each pair of a graph once, as ``heads[e] < tails[e]``."""

    def __init__(self, rows: CSR) -> None:
        if not rows.to_scipy().has_sorted_indices:
            rows = rows.transposed()  # the same matrix, sorted
        self.laplacian, owners = PairLaplacian(rows), rows.entry_rows()
        upper = owners < rows.indices
        self.heads, self.tails = owners[upper].astype(np.intp), rows.indices[upper].astype(np.intp)
        self.weights = rows.entry_values()[upper]
        self._of_entry = np.empty(len(upper), rows.indices.dtype)
        self._of_entry[upper] = np.arange(len(self.heads))
        self._of_entry[~upper] = CSR.from_groups(self.tails, len(rows)).indices

    def gaps(self, v: np.ndarray) -> np.ndarray:
        return v.take(self.heads) - v.take(self.tails)

    def outflow(self, flows: np.ndarray) -> np.ndarray:
        """What leaves each node, when each pair carries a flow from its head to its tail."""
        n = self.laplacian.size
        return np.bincount(self.heads, flows, n) - np.bincount(self.tails, flows, n)

    def laplacian_of(self, weights: np.ndarray) -> PairLaplacian:
        """The Laplacian of the same pairs with other weights."""
        entries = np.maximum(weights, 1e-290).take(self._of_entry)
        return self.laplacian.with_weights(entries)

    @cached_property
    def components(self) -> np.ndarray:
        """The component of each pair."""
        return self.laplacian.null_space.components[self.heads]

    def node_maxima(self, x: np.ndarray) -> np.ndarray:
        """The greatest of the nodes' numbers in each component."""
        return self._maxima(x, self.laplacian.null_space.components)

    def pair_maxima(self, x: np.ndarray) -> np.ndarray:
        """The greatest of the pairs' numbers in each component."""
        return self._maxima(x, self.components)

    def _maxima(self, x: np.ndarray, components: np.ndarray) -> np.ndarray:
        result = np.full(self.laplacian.null_space.n_components, x.min())
        np.maximum.at(result, components, x)
        return result


class NewtonSolver(Solver):
    """`QuadraticSolver`'s interface for the p-energy. Each step is one call of that solver.

    The residual is scaled by the whole Hessian: it is the next step, over the range of the
    values, at its worst in any column and component.
    """

    def __init__(self, pairs: Pairs, p: float, solves: int = 1) -> None:
        self.pairs, self.p = pairs, p
        self.quadratic = QuadraticSolver(pairs.laplacian, solves)

    def plan(self, problem: Problem) -> Plan:
        return self.quadratic.plan(problem)

    def solve(self, problem: Problem, settings: Settings = DEFAULT_SETTINGS) -> Solution:
        if self.p == 2 or not len(self.pairs.weights):
            return self.quadratic.solve(problem, settings)
        start = self.quadratic.solve(problem, replace(settings, callback=None))
        free = np.isnan(start.values[:, 0])
        if problem.constraints and free[problem.constraints.matrix.indices].any():
            raise ValueError(
                "A constraint involves nodes whose values stay undetermined. "
                "Fix a value in each of their components."
            )

        def solve_columns(numbers: Sequence[int]) -> Iterator[tuple[np.ndarray, float, int]]:
            for number in numbers:
                column = _Column(self.pairs, number, start.values, problem, settings)
                yield column.solve(self.p, settings.tol)

        results = parallel_map(solve_columns, range(problem.n_columns), settings.n_jobs)
        columns, residuals, steps = zip(*results, strict=True)
        values = np.column_stack(columns)
        values[free] = np.nan
        return Solution(values, max(residuals), max(steps), "Newton", start.plan)


class _Column:
    """One column's problem, and its current values ``v``.

    ``aims`` are the gaps at which the pairs would carry the flows that the last step predicted.
    """

    def __init__(
        self,
        pairs: Pairs,
        c: int,
        start: np.ndarray,
        problem: Problem,
        settings: Settings,
    ) -> None:
        fixed, soft = problem.fixed, problem.soft
        constraints, linear = problem.constraints, problem.linear
        self.pairs, self.settings = pairs, settings
        self.v, n = np.nan_to_num(start[:, c]), len(start)
        self.fixed = np.isin(np.arange(n), fixed[0] if fixed else [])
        self.constraints = None
        if constraints:
            self.constraints = Constraints(constraints[0], np.zeros((len(constraints[1]), 1)))
        self.fixed |= np.isnan(start[:, c])
        self.pulls, self.targets = np.zeros(n), np.zeros(n)
        if soft:
            self.pulls[soft[0]], self.targets[soft[0]] = soft[2], soft[1][:, c]
        self.linear = np.zeros(n) if linear is None else linear[:, c] * ~np.isnan(start[:, c])
        # The maximum principle makes a component with one known value exactly constant. Left with
        # the noise of the first solve, it would give the steps wild slopes.
        ends = np.where(self.pulls > 0, [-self.targets, self.targets], -np.inf)
        ends[:, self.linear != 0] = np.inf
        if constraints:
            ends[:, constraints[0].indices] = np.inf
        if fixed:
            ends[:, fixed[0]] = -fixed[1][:, c], fixed[1][:, c]
        ends[:, np.isnan(start[:, c])] = 0
        low, high = (pairs.node_maxima(end)[pairs.laplacian.null_space.components] for end in ends)
        self.v = self.v.clip(-low, high)

    def solve(self, p: float, tol: float) -> tuple[np.ndarray, float, int]:
        """The values, the residual and the number of steps."""
        self.aims, self.weights = self.pairs.gaps(self.v), self.pairs.weights
        self.steps, self.faintest = 0, _FAINTEST[0]
        stages = max(1, int(np.ceil(abs(np.log(p - 1)) / np.log(_GROWTH))))
        for q in 1 + np.geomspace(1, p - 1, stages + 1)[1:-1]:
            self._converge(q, max(tol, _ROUGH))
        residual = self._converge(p, tol)
        if p > 2 and self.faintest ** (1 / (p - 2)) >= tol:
            residual = self._descend(p, tol)
        del self.aims, self.weights
        return self.v, residual, self.steps

    def _descend(self, p: float, tol: float) -> float:
        """Settle the nodes from the steep regions to the flat ones; return the worst residual.

        For large p, small gaps vanish from the energy beside the wide ones. But a node on a pair
        that carries much flow is then settled, and the rest is the same problem at a smaller scale.
        """
        spans = self.pairs.node_maxima(self.v) + self.pairs.node_maxima(-self.v)
        least, residual = 0.1 * tol * spans[self.pairs.laplacian.null_space.components], 0.0
        self.faintest = _FAINTEST[1]
        while True:
            residual = max(residual, self._converge(p, tol))
            pairs, gaps = self.pairs, abs(self.pairs.gaps(self.v))
            widest = pairs.pair_maxima(gaps)[pairs.components]
            flows = pairs.weights * (gaps / (gaps.max() or 1)) ** (p - 1)
            share = min(1e8 * self.faintest * pairs.laplacian.weight_ratio, 1e-4)
            steep = flows >= np.maximum(share * pairs.pair_maxima(flows)[pairs.components], 1e-200)
            settled = steep | (widest <= least[pairs.heads])
            self.fixed[pairs.heads[settled]] = self.fixed[pairs.tails[settled]] = True
            rows = pairs.laplacian.weights
            rows = rows.where(~(self.fixed[rows.entry_rows()] & self.fixed[rows.indices]))
            if not len(rows.indices):
                return residual
            self.pairs = Pairs(rows)
            self.aims, self.weights = self.pairs.gaps(self.v), self.pairs.weights

    def _converge(self, p: float, tol: float) -> float:
        components, held, worst = self.pairs.laplacian.null_space.components, self.fixed, 0.0
        for _ in range(_STEPS):
            self.steps += 1
            residuals = self._step(p, tol, np.flatnonzero(held))
            if self.settings.callback is not None:
                self.settings.callback(Progress(self.steps, float(residuals.max()), "Newton"))
            if (done := residuals <= tol).all():
                return max(worst, float(residuals.max()))
            if not self.constraints:  # further steps in these components would chase rounding
                held = self.fixed | done[components]
                worst = float(residuals[done].max(initial=worst))
        raise ConvergenceError(
            f"Newton's method stalled at p = {p:.3g}, with a residual of {residuals.max():.1e} for "
            f"a tolerance of {tol:.1e}. Raise tol, or choose p nearer to 2."
        )

    def _step(self, p: float, tol: float, held: np.ndarray) -> np.ndarray:
        """Take one damped step. Return its full size in each component, over the values' range."""
        pairs, v, gaps = self.pairs, self.v, self.pairs.gaps(self.v)
        if not (unit := abs(gaps).max()):
            return np.zeros(pairs.laplacian.null_space.n_components)
        span = pairs.node_maxima(v) + pairs.node_maxima(-v)
        resolved = 1e-14 / tol * pairs.node_maxima(abs(v))  # the least that rounding allows
        span = np.where(span > 0, np.maximum(span, resolved), unit)
        # From here on, values are in units of the widest gap, so that no power overflows.
        gaps, aims, offsets = gaps / unit, self.aims / unit, (v - self.targets) / unit
        share = np.exp(np.clip((2 - p) * np.log(unit), -300, 300))
        pulls, linear = share * self.pulls, share * self.linear / unit
        law = self._law(p, 0.1 * tol * span / unit, gaps, aims)
        flows = law.flow(gaps)
        slopes = law.slope(gaps, flows, aims)
        rows = np.flatnonzero(pulls)
        hessian = pairs.laplacian_of(self.weights * slopes * p / 2)
        if p > 2:  # stiff pairs carry flow, which no faint link can feed: nothing to probe for
            hessian.weight_ratio = pairs.laplacian.weight_ratio
        problem = Problem(
            Fixed(held, np.zeros((len(held), 1))),
            Soft(rows, -offsets[rows, None], pulls[rows]),
            self.constraints,
            (p * pairs.outflow(self.weights * flows) + linear)[:, None],
        )
        step_tol = min(tol, 1e-10) if self.constraints else _ROUGH
        settings = replace(self.settings, tol=step_tol, callback=None)
        solution = QuadraticSolver(hessian).solve(problem, settings)
        step = np.nan_to_num(solution.values[:, 0])
        change = pairs.gaps(step)

        def derivative(length: float, flows: np.ndarray) -> float:
            outer = 2 * pulls * (offsets + length * step) + linear
            return p * (self.weights * change) @ flows + outer @ step

        allowed = abs(derivative(0, flows)) / 2 + 1e-14 * p * (self.weights @ (flows * gaps))
        with np.errstate(over="ignore", invalid="ignore"):
            for length in 0.5 ** np.arange(60):
                if derivative(length, law.flow(gaps + length * change)) <= allowed:
                    break
        self.v = v + length * unit * step
        self.aims = unit * law.gap(flows + length * slopes * change)
        return unit * pairs.node_maxima(abs(step)) / span

    def _law(self, p: float, floor: np.ndarray, gaps: np.ndarray, aims: np.ndarray) -> _Law:
        """The law for this step, eased below a ``floor`` in each component; sets the weights."""
        pairs = self.pairs
        if p > 2:
            floor = np.maximum(floor, pairs.pair_maxima(abs(gaps)) * self.faintest ** (1 / (p - 2)))
        law = _Law(p, np.maximum(floor, 1e-250 ** (1 / max(p, 2)))[pairs.components])
        if p < 2:
            # A pair that carries far more than the greatest flow at a gap below the floor is as
            # good as rigid. More weight would only spoil the linear system's condition.
            greatest = pairs.pair_maxima(self.weights * abs(law.flow(aims)))[pairs.components]
            enough = np.where(greatest > 0, 100 * greatest / law.knee, np.inf)
            self.weights = np.minimum(pairs.weights, enough)
        return law


class _Law:
    """A pair's flow |t|^(p−2) t at a gap t, made linear below a ``floor``."""

    def __init__(self, p: float, floor: np.ndarray) -> None:
        self.p, self.floor, self.knee = p, floor, floor ** (p - 1)

    def flow(self, gaps: np.ndarray) -> np.ndarray:
        return gaps * np.maximum(abs(gaps), self.floor) ** (self.p - 2)

    def gap(self, flows: np.ndarray) -> np.ndarray:
        return flows * np.maximum(abs(flows), self.knee) ** (1 / (self.p - 1) - 1)

    def slope(self, gaps: np.ndarray, flows: np.ndarray, aims: np.ndarray) -> np.ndarray:
        """Of the secant from the gaps to their aims, which becomes the tangent as they meet.

        The tangent alone overshoots for p < 2, and creeps towards a gap of zero for p > 2.
        """
        size = np.maximum(abs(gaps), self.floor)
        tangents = size ** (self.p - 2) * np.where(size > self.floor, self.p - 1, 1)
        apart = abs(gaps - aims) > 1e-6 * size
        return np.divide(flows - self.flow(aims), gaps - aims, out=tangents, where=apart)
