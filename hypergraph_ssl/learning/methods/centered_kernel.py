"""The centred kernel method."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.learning.methods.base import FINE_TOLERANCE
from hypergraph_ssl.learning.methods.componentwise import (
    ComponentwiseMethod,
    Solve,
    break_ties,
    centered_labels,
)
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.lanczos import spectrum_ends
from hypergraph_ssl.solvers.laplacians import Laplacian
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator, Shifted
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_MAX_LANCZOS_STEPS = 300  # these leave λ within 10⁻⁴ even on a long path
_LANCZOS_TOLERANCE = 1e-7
_ROUNDING = 1e-13  # in a product with the labels, since both they and K/λ are of size 1


@dataclass(frozen=True)
class CenteredKernel(ComponentwiseMethod):
    """The centred kernel: (αλI − K_UU)u_U = K_US C_S, in each component by itself.

    K = PWP with P = I − 11ᵀ/n, and λ is K's largest absolute eigenvalue. S is the set of labelled
    nodes, U the rest, and C the one-hot labels less their mean.

    Parameters
    ----------
    alpha : float, default=1.05
        The factor α, above 1.

    References
    ----------
    Mai and Couillet, "Random matrix-inspired improved semi-supervised learning on graphs" (2018).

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

    def _prepare_solve(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator
        kernel = _ShiftedKernel(laplacian, self.alpha)
        solver = QuadraticSolver(kernel, solves)

        def solve(known: Known) -> np.ndarray:
            labels = centered_labels(known, laplacian.null_space)
            problem = Problem(Fixed(known.rows, labels))
            values = solver.solve(problem, Settings(FINE_TOLERANCE)).values
            is_tied = np.einsum("ij,ij->i", values, values) < _ROUNDING**2
            break_ties(values, is_tied, known, laplacian.null_space)
            return values

        return solve


class _ShiftedKernel(Operator):
    """αI − K/λ, with each component's own K and λ. K is dense, so it is never formed."""

    def __init__(self, laplacian: Laplacian, alpha: float) -> None:
        components = laplacian.null_space.components
        self.alpha = alpha
        self.size = laplacian.size
        self.cost = laplacian.cost + 4 * laplacian.size  # each P passes over the nodes twice
        self.null_space = NullSpace(components, np.zeros(self.size))  # α > 1 makes it definite

        self.members = CSR.from_groups(components, laplacian.null_space.n_components)
        self.membership = self.members.transposed()
        self.inverse_sizes = 1 / self.members.lengths()
        self.ones = np.ones(self.size)
        self.minus_adjacency = Shifted(laplacian, -laplacian.degrees)  # L − D = −W

        product = partial(self._apply_minus_kernel, backend=DEFAULT_BACKEND)
        radii = spectrum_ends(product, components, _MAX_LANCZOS_STEPS, _LANCZOS_TOLERANCE).radius
        self.inverse_radii = 1 / np.where(radii > 0, radii, 1)[components]

    def apply(self, block: Block, backend: Backend) -> Block:
        out = self._apply_minus_kernel(block, backend)
        return backend.combine(out, self.alpha, block, row_scales=self.inverse_radii, out=out)

    def diagonal(self) -> np.ndarray:
        """An estimate: W has a zero diagonal, and α is usually near 1."""
        return self.ones

    def _apply_minus_kernel(self, block: Block, backend: Backend) -> Block:
        """The product with −PWP."""
        image = self.minus_adjacency.apply(self._center(block, backend), backend)
        return self._center(image, backend)

    def _center(self, block: Block, backend: Backend) -> Block:
        """The product with P, which subtracts each component's mean."""
        means = backend.product(self.members, block, self.inverse_sizes)
        return backend.subtract_product(self.ones, block, self.membership, means)
