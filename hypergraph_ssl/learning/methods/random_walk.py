"""Learning by a lazy random walk."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.learning.methods.base import FINE_TOLERANCE
from hypergraph_ssl.learning.methods.componentwise import ComponentwiseMethod, Solve
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_ACCURATE_FROM = 1e-4  # of the largest score; a solve gets the first digits of such a score right


@dataclass(frozen=True)
class RandomWalk(ComponentwiseMethod):
    """The lazy random walk: (I − αD^(−1/2)WD^(−1/2))u = Y, for the one-hot labels Y.

    Scores fall geometrically with the distance from the labels. Some 1,000 edges away they
    underflow, and those nodes get no label.

    Parameters
    ----------
    alpha : float, default=0.95
        The chance α that the walk goes on, between 0 and 1.

    References
    ----------
    Zhou and Schölkopf, "Learning from labeled and unlabeled data using random walks" (2004).

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=RandomWalk(alpha=0.5)).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    alpha: float = 0.95
    name = "random_walk"

    def __post_init__(self) -> None:
        if check_positive(self.alpha, "alpha") >= 1:
            raise ValueError(f"alpha must be below 1, not {self.alpha}.")

    def _prepare_solve(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator
        solver = QuadraticSolver(laplacian)
        degrees = np.where(laplacian.degrees > 0, laplacian.degrees, 1)
        root_degrees = np.sqrt(degrees)[:, None]

        def solve(known: Known) -> np.ndarray:
            # For v = u / √d the system is (αL + (1 − α)D)v = √d Y. This is the Laplacian's energy
            # with a soft target at every node.
            targets = np.zeros((laplacian.size, len(known.classes)))
            targets[known.rows] = known.one_hot() / ((1 - self.alpha) * root_degrees[known.rows])
            soft = Soft(np.arange(laplacian.size), targets, degrees * (1 / self.alpha - 1))
            is_reached = laplacian.null_space.connected_to(known.rows)
            return root_degrees * _solve_outwards(solver, soft, is_reached)

        return solve


def _solve_outwards(solver: QuadraticSolver, soft: Soft, is_reached: np.ndarray) -> np.ndarray:
    """The minimiser, accurate even at nodes whose values are far below the solver's tolerance.

    Each pass fixes the nodes that are already accurate, and solves for the fainter ones again.
    """
    is_faint = is_reached.copy()
    fixed = None
    while True:
        values = solver.solve(Problem(fixed, soft), Settings(FINE_TOLERANCE)).values
        best_scores = values.max(axis=1)
        largest = best_scores[is_faint].max()
        is_faint &= best_scores < _ACCURATE_FROM * largest
        has_underflowed = largest <= 0
        if has_underflowed or not is_faint.any():
            return values
        fixed = Fixed(np.flatnonzero(~is_faint), values[~is_faint])
