"""The frame of the graph baselines, and those that solve one linear system as it stands.

In the formulas, S is the set of labelled nodes and U the rest. Y is one-hot on S, C is Y less its
mean row on S, and both are zero on U.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.learning.baselines_operators import CenteredResolvent
from hypergraph_ssl.learning.method import Method, Scorer, Scores
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

Solve = Callable[[Known], np.ndarray]

_LEGIBLE = 1e-4  # of the largest score, from which a solve to _FINE gives a score's first digits
_FINE = 1e-8


class Baseline(Method):
    """A method under which a component with one known class takes it, and one with none is NaN."""

    @abstractmethod
    def solver(self, data: Data, solves: int) -> Solve:
        """A function that gives the scores in the components with several known classes."""

    def prepare(self, data: Data, solves: int = 1) -> Scorer:
        solve, null = self.solver(data, solves), data.graph.operator.null_space

        def score(known: Known) -> Scores:
            shares = _shares(known, null)
            classes = np.count_nonzero(shares, axis=1)
            shares[classes == 0] = np.nan
            settled = (classes < 2)[null.components]
            if np.count_nonzero(~settled) == np.count_nonzero(~settled[known.rows]):
                return Scores(shares[null.components])
            values = solve(known)
            values[settled] = shares[null.components[settled]]
            return Scores(values)

        return score


@dataclass(frozen=True)
class Poisson(Baseline):
    """Poisson learning: Lu = C with Σ d_i u_i = 0, in each component by itself.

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

    def solver(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator
        null, degrees = laplacian.null_space, laplacian.degrees
        solver = QuadraticSolver(laplacian, solves)
        groups = CSR.from_groups(null.components, null.n_components)
        hubs = np.lexsort((-degrees, null.components))[groups.offsets[:-1]]
        masses = groups.with_values(degrees[groups.indices])
        volumes = np.maximum(masses.sums(), np.finfo(float).tiny)[:, None]

        def solve(known: Known) -> np.ndarray:
            linear = np.zeros((laplacian.size, len(known.classes)))
            linear[known.rows] = -2 * _centered(known, null)
            # A fixed hub settles the constants. Its own equation is left with the sum of all the
            # other residuals, so the tolerance is fine.
            problem = Problem(Fixed(hubs, np.zeros((len(hubs), linear.shape[1]))), linear=linear)
            values = solver.solve(problem, Settings(_FINE)).values
            values -= (masses.to_scipy() @ values / volumes)[null.components]
            return values

        return solve


@dataclass(frozen=True)
class RandomWalk(Baseline):
    """The lazy random walk: (I − αD^(−1/2)WD^(−1/2))u = Y.

    Zhou and Schölkopf, "Learning from labeled and unlabeled data using random walks" (2004).
    Scores fall geometrically with the distance from the labels. Some 1,000 edges away they
    underflow, and those nodes get no label.

    Parameters
    ----------
    alpha
        α, between 0 and 1: the chance that the walk goes on.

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

    def solver(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator
        solver, everyone = QuadraticSolver(laplacian), np.arange(laplacian.size)
        degrees = np.where(laplacian.degrees > 0, laplacian.degrees, 1)
        roots = np.sqrt(degrees)[:, None]

        def solve(known: Known) -> np.ndarray:
            # In v = u / √d the system is (αL + (1 − α)D)v = √d Y: Laplace with soft targets.
            targets = np.zeros((laplacian.size, len(known.classes)))
            targets[known.rows] = known.one_hot() / ((1 - self.alpha) * roots[known.rows])
            soft = Soft(everyone, targets, degrees * (1 / self.alpha - 1))
            faint, fixed = laplacian.null_space.connected_to(known.rows), None
            while True:  # scores below the tolerance are solved again, from those around them
                values = solver.solve(Problem(fixed, soft), Settings(_FINE)).values
                best = values.max(axis=1)
                top = best[faint].max()
                faint &= best < _LEGIBLE * top
                if top <= 0 or not faint.any():
                    return values * roots
                fixed = Fixed(everyone[~faint], values[~faint])

        return solve


@dataclass(frozen=True)
class CenteredKernel(Baseline):
    """The centred kernel: (αλI − K_UU)u_U = K_US C_S, in each component by itself.

    K = PWP with P = I − 11ᵀ/n, and λ is K's largest absolute eigenvalue. Mai and Couillet,
    "Random matrix-inspired improved semi-supervised learning on graphs" (2018).

    Parameters
    ----------
    alpha
        α, above 1.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=CenteredKernel()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    alpha: float = 1.05
    name = "centered_kernel"

    def __post_init__(self) -> None:
        if check_positive(self.alpha, "alpha") <= 1:
            raise ValueError(f"alpha must be above 1, not {self.alpha}.")

    def solver(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator
        solver = QuadraticSolver(CenteredResolvent(laplacian, self.alpha), solves)

        def solve(known: Known) -> np.ndarray:
            fixed = Fixed(known.rows, _centered(known, laplacian.null_space))
            return solver.solve(Problem(fixed), Settings(_FINE)).values

        return solve


def _shares(known: Known, null: NullSpace) -> np.ndarray:
    """The mean of the one-hot labels in each component; zero in one that has none."""
    counts = np.zeros((null.n_components, len(known.classes)))
    np.add.at(counts, (null.components[known.rows], known.codes), 1)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def _centered(known: Known, null: NullSpace) -> np.ndarray:
    return known.one_hot() - _shares(known, null)[null.components[known.rows]]
