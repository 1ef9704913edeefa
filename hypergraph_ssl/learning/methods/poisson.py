"""Poisson learning."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.learning.methods.base import FINE_TOLERANCE, TOLERANCE
from hypergraph_ssl.learning.methods.componentwise import (
    ComponentwiseMethod,
    Solve,
    break_ties,
    centered_labels,
)
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.errors import ConvergenceError
from hypergraph_ssl.solvers.laplacians import Laplacian
from hypergraph_ssl.solvers.planner import UNEVEN_RATIO
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_TIE = 10 * TOLERANCE  # of a component's typical scores; a solve cannot tell less from zero
_RIDGE = 1e-14  # of each degree, which is just above rounding
_MAX_FACTORED_NODES = 3_000  # up to here the solver may choose a dense factor
_MAX_RIDGE_ITERATIONS = 250  # after a few more, the solver would turn to another preconditioner


@dataclass(frozen=True)
class Poisson(ComponentwiseMethod):
    """Poisson learning: Lu = C with Σ d_i u_i = 0, in each component by itself.

    C is the one-hot labels less their mean, and zero on the unlabelled nodes.

    References
    ----------
    Calder, Cook, Thorpe and Slepčev, "Poisson learning: graph based semi-supervised learning at
    very low label rates" (2020).

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=Poisson()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    name = "poisson"

    def _prepare_solve(self, data: Data, solves: int) -> Solve:
        return _PoissonEquation(data.graph.operator, solves).solve


class _PoissonEquation:
    """Lu = C on one graph. It leaves a constant free in each component, which a solve must fix."""

    def __init__(self, laplacian: Laplacian, solves: int) -> None:
        self.laplacian = laplacian
        self.solver = QuadraticSolver(laplacian, solves)
        self.components = laplacian.null_space.components
        members = CSR.from_groups(self.components, laplacian.null_space.n_components)
        by_falling_degree = np.lexsort((-laplacian.degrees, self.components))
        self.hubs = by_falling_degree[members.offsets[:-1]]  # each component's best linked node
        member_degrees = members.with_values(laplacian.degrees[members.indices])
        self.member_degrees = member_degrees.to_scipy()
        self.volumes = np.maximum(member_degrees.sums(), np.finfo(float).tiny)

    def solve(self, known: Known) -> np.ndarray:
        null_space = self.laplacian.null_space
        linear = np.zeros((self.laplacian.size, len(known.classes)))
        linear[known.rows] = -2 * centered_labels(known, null_space)
        values = self._solve_with_ridge(linear)
        if values is None:
            values = self._solve_grounded(linear)
        values -= self._component_means(values)

        sizes = np.sqrt(np.einsum("ij,ij->i", values, values))[:, None]
        is_tied = sizes <= _TIE * self._component_means(sizes)
        break_ties(values, is_tied[:, 0], known, null_space)
        return values

    def _solve_with_ridge(self, linear: np.ndarray) -> np.ndarray | None:
        """Fix the constants by a negligible pull to zero, or return None where that may fail.

        This takes under half the iterations of `_solve_grounded`. But the system is then nearly
        singular, which suits only plain conjugate gradients on even weights.
        """
        laplacian = self.laplacian
        if laplacian.size <= _MAX_FACTORED_NODES or laplacian.weight_ratio >= UNEVEN_RATIO:
            return None
        zeros = np.broadcast_to(0.0, linear.shape)
        ridge = Soft(np.arange(laplacian.size), zeros, _RIDGE * laplacian.degrees)
        settings = Settings(TOLERANCE, max_iterations=_MAX_RIDGE_ITERATIONS)
        try:
            return self.solver.solve(Problem(soft=ridge, linear=linear), settings).values
        except ConvergenceError:
            return None

    def _solve_grounded(self, linear: np.ndarray) -> np.ndarray:
        """Fix the constants by holding each hub at zero.

        A hub's own equation then collects all the other residuals, hence the fine tolerance.
        """
        grounded = Fixed(self.hubs, np.zeros((len(self.hubs), linear.shape[1])))
        return self.solver.solve(Problem(grounded, linear=linear), Settings(FINE_TOLERANCE)).values

    def _component_means(self, columns: np.ndarray) -> np.ndarray:
        """For each node, the degree-weighted mean over its component."""
        means = self.member_degrees @ columns / self.volumes[:, None]
        return means[self.components]
