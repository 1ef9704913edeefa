"""One column of a `Problem`, with each condition as a vector over all the nodes."""

import numpy as np

from hypergraph_ssl.energies.newton.edges import Edges
from hypergraph_ssl.solvers.problem import Constraints, Problem


class Column:
    """The terms Σ soft_weights (v − targets)² + linearᵀv beside the energy, and the conditions.

    ``start`` is this column's minimiser for p = 2, with NaN where nothing determines it.

    Attributes
    ----------
    start
        The values from which Newton's method sets out. They meet all the conditions.
    is_fixed
        Whether each node stays at its start: it has a fixed value, or is undetermined.
    step_constraints
        The constraints with a right side of zero, which a step must meet to keep the real ones.
    """

    def __init__(self, problem: Problem, number: int, start: np.ndarray, edges: Edges) -> None:
        n_nodes = len(start)
        is_undetermined = np.isnan(start)
        self.start = np.nan_to_num(start)

        self.is_fixed = is_undetermined.copy()
        if problem.fixed:
            self.is_fixed[problem.fixed.rows] = True

        self.soft_weights = np.zeros(n_nodes)
        self.targets = np.zeros(n_nodes)
        if problem.soft:
            self.soft_weights[problem.soft.rows] = problem.soft.weights
            self.targets[problem.soft.rows] = problem.soft.targets[:, number]

        self.linear = np.zeros(n_nodes)
        if problem.linear is not None:
            self.linear = np.where(is_undetermined, 0, problem.linear[:, number])

        self.step_constraints = None
        if problem.constraints:
            matrix = problem.constraints.matrix
            self.step_constraints = Constraints(matrix, np.zeros((matrix.shape[0], 1)))

        self.start = self.start.clip(*self._bounds(edges))

    def _bounds(self, edges: Edges) -> tuple[np.ndarray, np.ndarray]:
        """The least and the greatest value that each node can have, by the maximum principle.

        A component's values lie between its fixed values and soft targets, unless a linear term or
        a constraint acts on it. So one with a single known value is exactly constant. Left with
        the rounding errors of the start, it would give the steps wild slopes.
        """
        is_known = self.is_fixed | (self.soft_weights > 0)
        known_values = np.where(self.is_fixed, self.start, self.targets)
        is_forced = self.linear != 0
        if self.step_constraints:
            is_forced[self.step_constraints.matrix.indices] = True
        is_forced &= ~self.is_fixed

        def upper_bounds(values: np.ndarray) -> np.ndarray:
            candidates = np.where(is_known, values, -np.inf)
            candidates[is_forced] = np.inf
            return edges.max_over_nodes(candidates)[edges.node_components]

        return -upper_bounds(-known_values), upper_bounds(known_values)
