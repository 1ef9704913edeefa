"""The matrix of the centred kernel method, applied through a graph's Laplacian alone."""

from functools import partial

import numpy as np

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.lanczos import spectrum_ends
from hypergraph_ssl.solvers.laplacians import Laplacian
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator, Shifted

_LANCZOS_STEPS = 300  # leaves λ within 10⁻⁴ even on a long path
_LANCZOS_TOLERANCE = 1e-7


class CenteredResolvent(Operator):
    """αI − K/λ in each component: K = PWP, P removes the mean, and λ is K's spectral radius."""

    def __init__(self, laplacian: Laplacian, alpha: float) -> None:
        components = laplacian.null_space.components
        self.alpha = alpha
        self.size = laplacian.size
        self.cost = laplacian.cost + 4 * laplacian.size
        self.null_space = NullSpace(components, np.zeros(self.size))
        self.members = CSR.from_groups(components, laplacian.null_space.n_components)
        self.membership = self.members.transposed()
        self.inverse_sizes = 1 / self.members.lengths()
        self.ones = np.ones(self.size)
        self.minus_weights = Shifted(laplacian, -laplacian.degrees)
        product = partial(self._minus_kernel, backend=DEFAULT_BACKEND)
        radii = spectrum_ends(product, components, _LANCZOS_STEPS, _LANCZOS_TOLERANCE).radius
        self.inverse_radii = 1 / np.where(radii > 0, radii, 1)[components]

    def apply(self, block: Block, backend: Backend) -> Block:
        out = self._minus_kernel(block, backend)
        return backend.combine(out, self.alpha, block, row_scales=self.inverse_radii, out=out)

    def diagonal(self) -> np.ndarray:
        return self.ones

    def _minus_kernel(self, block: Block, backend: Backend) -> Block:
        return self._center(
            self.minus_weights.apply(self._center(block, backend), backend), backend
        )

    def _center(self, block: Block, backend: Backend) -> Block:
        means = backend.product(self.members, block, self.inverse_sizes)
        return backend.subtract_product(self.ones, block, self.membership, means)
