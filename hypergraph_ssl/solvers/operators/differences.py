"""Products that subtract neighbouring values first, for accuracy."""

import numpy as np

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.operators.base import Operator


class DifferenceForm:
    """Bᵀ K B, where Bx lists the differences ``x[first] - x[second]``.

    Where x is nearly constant, the terms of a plain product such as Dx − Wx cancel almost wholly
    and leave their rounding. The differences of such an x are exact.
    """

    def __init__(self, first: np.ndarray, second: np.ndarray, inner: Operator, size: int) -> None:
        is_real_pair = np.repeat(first != second, 2)
        self.subtract = CSR.differences(first, second, size).where(is_real_pair)
        self.inner = inner
        self.collect = self.subtract.transposed()

    def apply(self, block: Block, backend: Backend) -> Block:
        differences = backend.product(self.subtract, block)
        return backend.product(self.collect, self.inner.apply(differences, backend))
