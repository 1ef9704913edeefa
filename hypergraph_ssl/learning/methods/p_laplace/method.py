"""Labelling by the game-theoretic p-Laplacian."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.learning.methods.base import TOLERANCE
from hypergraph_ssl.learning.methods.componentwise import ComponentwiseMethod, Solve
from hypergraph_ssl.learning.methods.p_laplace.fixed_point import SWEEPS_PER_ROUND, fixed_point
from hypergraph_ssl.learning.methods.p_laplace.sweep import Equation, Sweep
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.laplacians import Laplacian
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_NOTICEABLE = 1e-4  # the share of the labels' value from which a node counts as reached by them


@dataclass(frozen=True)
class PLaplace(ComponentwiseMethod):
    """The game-theoretic p-Laplacian, for each class against the rest.

    On the unlabelled nodes, u_i = a Σ_j w_ij u_j/d_i + (1 − a)(max u_j + min u_j)/2 to within
    10⁻⁶, over the neighbours j and with a = 1/(p − 1).

    Parameters
    ----------
    p : float, default=10
        At least 2, where it is Laplace learning.

    See Also
    --------
    hypergraph_ssl.PEnergy : The variational p-Laplacian.

    References
    ----------
    Flores Rios, Calder and Lerman, "Algorithms for ℓp-based semi-supervised learning on graphs"
    (2019).

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=PLaplace(p=4)).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    p: float = 10
    name = "p_laplace"

    def __post_init__(self) -> None:
        if check_positive(self.p, "p") < 2:
            raise ValueError(f"p must be at least 2, not {self.p}.")

    def _prepare_solve(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator
        equation = Equation(laplacian, self.p)

        def solve(known: Known) -> np.ndarray:
            is_free = laplacian.null_space.connected_to(known.rows)
            is_free[known.rows] = False
            sweep = Sweep(equation, is_free)
            u = _first_guess(laplacian, sweep, known, is_free)
            u = DEFAULT_BACKEND.map_blocks(partial(fixed_point, sweep), u)
            u[known.rows] = known.one_hot()  # exactly, whatever the extrapolation rounded
            return u

        return solve


def _first_guess(
    laplacian: Laplacian, sweep: Sweep, known: Known, is_free: np.ndarray
) -> np.ndarray:
    """The labels, with zeros between them, or else Laplace learning's scores.

    A sweep carries values only a few edges, so zeros are a slow start where labels are far apart.
    """
    u = np.zeros((laplacian.size, len(known.classes)))
    u[known.rows] = known.one_hot()
    if not _labels_spread_quickly(sweep, is_free):
        problem = Problem(Fixed(known.rows, known.one_hot()))
        harmonic = QuadraticSolver(laplacian).solve(problem, Settings(TOLERANCE)).values
        u[is_free] = harmonic[is_free]
    return u


def _labels_spread_quickly(sweep: Sweep, is_free: np.ndarray) -> bool:
    """Whether one round of sweeps carries a value from the labels to every free node."""
    influence = np.where(is_free, 0.0, 1.0)[:, None]
    for _ in range(SWEEPS_PER_ROUND):
        sweep(influence)
        if influence.min() > _NOTICEABLE:
            return True
    return False
