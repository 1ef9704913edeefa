"""Poisson learning."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.learning.methods.base import FINE_TOLERANCE
from hypergraph_ssl.learning.methods.componentwise import (
    ComponentwiseMethod,
    Solve,
    break_ties,
    centered_labels,
)
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_TIE = 10 * FINE_TOLERANCE  # of a component's typical scores; the solve cannot tell less from zero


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
        laplacian = data.graph.operator
        components = laplacian.null_space.components
        solver = QuadraticSolver(laplacian, solves)

        members = CSR.from_groups(components, laplacian.null_space.n_components)
        by_falling_degree = np.lexsort((-laplacian.degrees, components))
        hubs = by_falling_degree[members.offsets[:-1]]  # the best linked node of each component
        member_degrees = members.with_values(laplacian.degrees[members.indices])
        volumes = np.maximum(member_degrees.sums(), np.finfo(float).tiny)

        def component_means(columns: np.ndarray) -> np.ndarray:
            """For each node, the degree-weighted mean over its component."""
            means = member_degrees.to_scipy() @ columns / volumes[:, None]
            return means[components]

        def solve(known: Known) -> np.ndarray:
            n_classes = len(known.classes)
            linear = np.zeros((laplacian.size, n_classes))
            linear[known.rows] = -2 * centered_labels(known, laplacian.null_space)
            # Lu = C leaves a constant free in each component, so one node is held at zero. That
            # node's equation then collects all the other residuals, hence the fine tolerance.
            grounded = Fixed(hubs, np.zeros((len(hubs), n_classes)))
            values = solver.solve(Problem(grounded, linear=linear), Settings(FINE_TOLERANCE)).values
            values -= component_means(values)
            sizes = np.sqrt(np.einsum("ij,ij->i", values, values))[:, None]
            is_tied = sizes <= _TIE * component_means(sizes)
            break_ties(values, is_tied[:, 0], known, laplacian.null_space)
            return values

        return solve
