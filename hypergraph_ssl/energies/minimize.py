"""Minimisation by node id."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core.build import checked_csr
from hypergraph_ssl.energies.energy import BaseEnergy, Energy
from hypergraph_ssl.energies.values import BY_ID, by_id, finite, per_node
from hypergraph_ssl.solvers.quadratic import Solution

_EXTREME = 1e100  # the squares in a residual's norm stay finite and positive within this factor


class Minimizer:
    """`minimize` for one energy, set up once for about ``solves`` calls.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> solve = Minimizer(hs.CliqueEnergy(hs.Hypergraph([[0, 1], [1, 2]])))
    >>> [solve({0: 0, 2: top}).values[1].round(6).item() for top in (1, 4)]
    [0.5, 2.0]
    """

    def __init__(self, energy: BaseEnergy, solves: int = 100) -> None:
        if not isinstance(energy, BaseEnergy):
            raise TypeError(f"Expected an energy, such as CliqueEnergy(H), got {energy!r}.")
        self.nodes, self._solver = energy.nodes, energy.solver(solves)
        self._level_free = (
            isinstance(energy, Energy) and (energy.operator.null_space.vector == 1).all()
        )

    def __call__(
        self,
        fixed: Any = None,
        *,
        soft: Any = None,
        soft_weights: Any = 1.0,
        constraints: tuple[Any, Any] | None = None,
        linear: Any = None,
        **options: Any,
    ) -> Solution:
        """Takes the arguments of `minimize`."""
        parts: dict[str, Any] = {}
        if fixed is not None:
            parts["fixed"] = by_id(fixed, self.nodes, "fixed values")
        if soft is not None:
            parts["soft"] = self._soft(soft, unwrap(soft_weights))
        if constraints is not None:
            parts["constraints"] = self._constraints(*constraints)
        if linear is not None:
            parts["linear"] = None, per_node(linear, self.nodes, "linear terms", default=0)
        shapes = {name: part[1].shape[1:] for name, part in parts.items() if len(part[1])}
        try:
            shape = np.broadcast_shapes(*shapes.values())
        except ValueError:
            raise ValueError(f"The numbers of columns differ: {shapes}.") from None
        count = shape[0] if shape else 1
        for name, (where, values, *rest) in parts.items():
            values = np.broadcast_to(
                values[:, None] if values.ndim == 1 else values, (len(values), count)
            )
            parts[name] = values if name == "linear" else (where, values, *rest)
        _check_range(parts, count)
        level = _centre(parts) if self._level_free and "initial" not in options else None
        solution = self._solver.solve(**parts, **options)
        if level is not None:
            solution = replace(solution, values=solution.values + level)
        return solution if shape else replace(solution, values=solution.values[:, 0])

    def _soft(self, soft: Any, weights: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if isinstance(soft, BY_ID):
            rows, targets = by_id(soft, self.nodes, "soft targets")
        else:
            rows, targets = np.arange(len(self.nodes)), finite(soft, "soft targets", self.nodes)
        if np.isscalar(weights):
            weights = np.full(len(rows), weights)
        weights = per_node(weights, self.nodes[rows], "soft weights")
        if weights.ndim != 1 or (weights < 0).any():
            raise ValueError("Each soft target needs one weight, which is not negative.")
        return rows, targets, weights

    def _constraints(self, rows: Any, bounds: Any) -> tuple[Any, np.ndarray]:
        if isinstance(rows, pd.DataFrame):
            rows = per_node(rows.T, self.nodes, "constraints", default=0).T
        elif isinstance(rows, list | tuple):
            rows = [per_node(row, self.nodes, "constraints", default=0) for row in rows]
            rows = np.reshape(rows, (len(rows), len(self.nodes)))
        matrix = checked_csr(rows, "constraint matrix")
        if matrix.shape[1] != len(self.nodes) or not np.isfinite(matrix.data).all():
            raise ValueError(f"Each constraint needs {len(self.nodes):,} finite coefficients.")
        return matrix, finite(bounds, "right sides", pd.RangeIndex(matrix.shape[0]), "constraint")


def _check_range(parts: dict[str, Any], count: int) -> None:
    given = [part if name == "linear" else part[1] for name, part in parts.items()]
    for size in np.abs(np.vstack([np.zeros((1, count)), *given])).max(axis=0):
        if size and not 1 / _EXTREME <= size <= _EXTREME:
            raise ValueError(
                f"The largest given value is {size:.3g}, too far from 1 to square. Rescale them."
            )


def _centre(parts: dict[str, Any]) -> np.ndarray | None:
    """Subtract and return a level that dwarfs the known values' range, as in dates.

    The tolerance is relative, so it would otherwise be spent on that level.
    """
    names = [name for name in ("fixed", "soft") if name in parts and len(parts[name][1])]
    if not names or "constraints" in parts:
        return None
    known = np.vstack([parts[name][1] for name in names])
    level = np.where(abs(known[0]) > 2 * np.ptp(known, axis=0), known[0], 0)
    if not level.any():
        return None
    for name in names:
        rows, values, *rest = parts[name]
        parts[name] = rows, values - level, *rest
    return level


def minimize(
    energy: BaseEnergy,
    fixed: Any = None,
    *,
    soft: Any = None,
    soft_weights: Any = 1.0,
    constraints: tuple[Any, Any] | None = None,
    linear: Any = None,
    tol: float = 1e-8,
    max_iterations: int = 50_000,
    n_jobs: int | None = None,
) -> Solution:
    """Minimise ``energy(v) + Σ soft_weights (v − soft)² + linearᵀv``.

    Any value may be a row of numbers; each column is then a problem of its own.

    Parameters
    ----------
    fixed
        Values to hold: a mapping, Series or DataFrame by node id.
    soft, soft_weights
        Targets, by id or in node order, and one weight for all or for each.
    constraints
        ``(C, d)`` for ``C @ v = d``. C is a matrix with a column a node, or a list of rows,
        each by id or in node order. Redundant rows do no harm.
    linear
        By id or in node order.
    tol
        For the true, diagonally scaled relative residual, in each column and component.
    n_jobs
        joblib workers that share the columns, in blocks of 16.

    Returns
    -------
    Solution
        Values that nothing determines are NaN.

    Raises
    ------
    ValueError
        If the problem is inconsistent or unbounded.
    ConvergenceError
        If the tolerance is not reached.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["a", "b"], ["b", "c"], ["d"]], weights=[1, 3, 1])
    >>> minimize(hs.CliqueEnergy(H), fixed={"a": 0, "c": 1}).values
    array([0.  , 0.75, 1.  ,  nan])
    """
    return Minimizer(energy, solves=1)(
        fixed,
        soft=soft,
        soft_weights=soft_weights,
        constraints=constraints,
        linear=linear,
        tol=tol,
        max_iterations=max_iterations,
        n_jobs=n_jobs,
    )
