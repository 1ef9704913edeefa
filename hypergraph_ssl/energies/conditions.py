"""The conditions of `minimize`, given by node id, as a `Problem` by row number."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import MatrixLike, NodeValues, ValuesById
from hypergraph_ssl.core.build import checked_csr
from hypergraph_ssl.energies.values import BY_ID, by_id, finite, per_node
from hypergraph_ssl.solvers.problem import Constraints, Fixed, Problem, Soft

ConstraintsLike: TypeAlias = tuple[MatrixLike | Sequence[NodeValues], ArrayLike]

_EXTREME = 1e100  # the squares in a residual's norm stay finite and positive within this factor


def parse_problem(
    nodes: pd.Index,
    fixed: ValuesById | None,
    soft: NodeValues | None,
    soft_weights: NodeValues,
    constraints: ConstraintsLike | None,
    linear: NodeValues | None,
) -> tuple[Problem, bool]:
    """The problem, and whether any value was a row of numbers, so that the answer has columns."""
    given = Problem(
        fixed=None if fixed is None else Fixed(*by_id(fixed, nodes, "fixed values")),
        soft=None if soft is None else _parse_soft(soft, unwrap(soft_weights), nodes),
        constraints=None if constraints is None else _parse_constraints(*constraints, nodes),
        linear=None if linear is None else per_node(linear, nodes, "linear terms", default=0),
    )
    row_shapes = [values.shape[1:] for values in given.given_values() if len(values)]
    try:
        row_shape = np.broadcast_shapes(*row_shapes)
    except ValueError:
        counts = " and ".join(str(shape[0]) for shape in row_shapes if shape)
        raise ValueError(f"The numbers of columns differ: {counts}.") from None
    problem = _with_columns(given, row_shape[0] if row_shape else 1)
    _check_range(problem)
    return problem, bool(row_shape)


def without_level(problem: Problem) -> tuple[Problem, np.ndarray | None]:
    """The problem less a level that dwarfs the known values' range, as in dates; and that level.

    The tolerance is relative, so it would otherwise be spent on the level. This is only right for
    an energy on which constants cost nothing.
    """
    fixed, soft = problem.fixed, problem.soft
    known = Problem(fixed, soft).given_values()
    if problem.constraints or not any(map(len, known)):
        return problem, None
    values = np.vstack(known)
    level = np.where(abs(values[0]) > 2 * np.ptp(values, axis=0), values[0], 0)
    if not level.any():
        return problem, None
    if fixed:
        fixed = fixed._replace(values=fixed.values - level)
    if soft:
        soft = soft._replace(targets=soft.targets - level)
    return replace(problem, fixed=fixed, soft=soft), level


def _parse_soft(soft: NodeValues, weights: NodeValues, nodes: pd.Index) -> Soft:
    if isinstance(soft, BY_ID):
        rows, targets = by_id(soft, nodes, "soft targets")
    else:
        rows, targets = np.arange(len(nodes)), finite(soft, "soft targets", nodes)
    if np.isscalar(weights):
        weights = np.full(len(rows), weights)
    weights = per_node(weights, nodes[rows], "soft weights")
    if weights.ndim != 1 or (weights < 0).any():
        raise ValueError("Each soft target needs one weight, which is not negative.")
    return Soft(rows, targets, weights)


def _parse_constraints(
    rows: MatrixLike | Sequence[NodeValues], right_sides: ArrayLike, nodes: pd.Index
) -> Constraints:
    if isinstance(rows, pd.DataFrame):
        rows = per_node(rows.T, nodes, "constraints", default=0).T
    elif isinstance(rows, list | tuple):
        filled = [per_node(row, nodes, "constraints", default=0) for row in rows]
        rows = np.reshape(filled, (len(filled), len(nodes)))
    matrix = checked_csr(rows, "constraint matrix")
    if matrix.shape[1] != len(nodes) or not np.isfinite(matrix.data).all():
        raise ValueError(f"Each constraint needs {len(nodes):,} finite coefficients.")
    numbers = pd.RangeIndex(matrix.shape[0])
    return Constraints(matrix, finite(right_sides, "right sides", numbers, "constraint"))


def _with_columns(problem: Problem, n_columns: int) -> Problem:
    """The problem with each single number repeated across so many columns."""

    def widened(values: np.ndarray) -> np.ndarray:
        columns = values[:, None] if values.ndim == 1 else values
        return np.broadcast_to(columns, (len(values), n_columns))

    fixed, soft, constraints = problem.fixed, problem.soft, problem.constraints
    if fixed:
        fixed = fixed._replace(values=widened(fixed.values))
    if soft:
        soft = soft._replace(targets=widened(soft.targets))
    if constraints:
        constraints = constraints._replace(right_sides=widened(constraints.right_sides))
    linear = None if problem.linear is None else widened(problem.linear)
    return Problem(fixed, soft, constraints, linear)


def _check_range(problem: Problem) -> None:
    values = np.vstack([np.zeros((1, problem.n_columns)), *problem.given_values()])
    for size in np.abs(values).max(axis=0):
        if size and not 1 / _EXTREME <= size <= _EXTREME:
            raise ValueError(
                f"The largest given value is {size:.3g}, too far from 1 to square. Rescale them."
            )
