"""Jacobi's preconditioner."""

from dataclasses import dataclass

from hypergraph_ssl._sparse.backend import Block
from hypergraph_ssl.solvers.linear_system import LinearSystem
from hypergraph_ssl.solvers.preconditioners.base import BlockInverse, Inverse, Preconditioner


@dataclass(frozen=True)
class Jacobi(Preconditioner):
    """Divide by the diagonal. It needs no set-up, and suffices where every node is near a label."""

    name = "Jacobi"

    def prepare(self, system: LinearSystem) -> Inverse:
        return DiagonalInverse(system)


class DiagonalInverse(BlockInverse):
    """Conjugate gradients recognise it, and fold its factors into their own passes."""

    def __init__(self, system: LinearSystem) -> None:
        self.system = system

    def __call__(self, block: Block) -> Block:
        return self.system.backend.scale_rows(block, self.system.jacobi)
