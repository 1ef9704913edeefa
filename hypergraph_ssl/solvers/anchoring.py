"""From a problem to a definite linear system, by setting aside what its conditions leave free."""

import numpy as np

from hypergraph_ssl.solvers.errors import UNBOUNDED
from hypergraph_ssl.solvers.operators import Operator
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft

NEGLIGIBLE_SHARE = 1e-9  # of the sum of absolute terms, up to which a sum counts as zero


class Anchoring:
    """What a problem's conditions make of each row and component.

    Adding a multiple of a component's null vector costs no energy. A fixed value or a soft target
    *anchors* that multiple. A component without an anchor is *tied* if a constraint involves it,
    and otherwise *floating*.

    Attributes
    ----------
    fixed, soft
        The problem's own, but never None, and without soft targets that have no effect.
    shift
        The weight of the soft target at each row.
    is_fixed, active
        By row. The active rows are those of the linear system.
    is_tied, is_floating
        By component.
    """

    def __init__(self, operator: Operator, problem: Problem) -> None:
        n, null = operator.size, operator.null_space
        no_rows, no_values = np.empty(0, int), np.empty((0, problem.n_columns))
        self.fixed = problem.fixed or Fixed(no_rows, no_values)
        self.is_fixed = np.zeros(n, bool)
        self.is_fixed[self.fixed.rows] = True
        self.soft = _effective(problem.soft or Soft(no_rows, no_values, 0.0), self.is_fixed)
        self.shift = np.zeros(n)
        self.shift[self.soft.rows] = self.soft.weights

        is_definite = null.vector == 0
        is_anchored = null.components_with(self.is_fixed | (self.shift > 0) | is_definite)
        self.is_tied = np.zeros(null.n_components, bool)
        if problem.constraints:
            self.is_tied = ~is_anchored & null.components_with(problem.constraints.matrix.indices)
        self.is_floating = ~is_anchored & ~self.is_tied

        self.active = ~self.is_fixed & ~self.is_floating[null.components]
        if self.is_tied.any():  # one row of each is held at zero; the constraints then shift it all
            self.active[null.first_rows()[self.is_tied]] = False
        if problem.linear is not None and self.is_floating.any():
            basis = null.basis(self.is_floating)
            slopes = np.abs(basis.T @ problem.linear)
            if (slopes > NEGLIGIBLE_SHARE * (abs(basis).T @ np.abs(problem.linear))).any():
                raise ValueError(UNBOUNDED)


def _effective(soft: Soft, is_fixed: np.ndarray) -> Soft:
    """Without the targets that have weight zero or a fixed row, and with a weight for each."""
    weights = np.broadcast_to(soft.weights, soft.rows.shape)
    kept = (weights > 0) & ~is_fixed[soft.rows]
    if kept.all():
        return Soft(soft.rows, soft.targets, weights)
    return Soft(soft.rows[kept], soft.targets[kept], weights[kept])
