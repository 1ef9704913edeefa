"""The interface of a preconditioner."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from hypergraph_ssl._sparse.backend import Block
from hypergraph_ssl.solvers.linear_system import LinearSystem

Inverse = Callable[[np.ndarray], np.ndarray]

# Added to a diagonal as a share of itself, this keeps a barely definite factor definite.
FACTOR_MARGIN = 4e-16


class Preconditioner(ABC):
    """A way to approximate the inverse of a linear system. Subclass it to bring your own.

    Attributes
    ----------
    name : str
        What `Solution.method` and the log call it.
    is_factorization : bool
        Whether it is the true inverse but for rounding. The solver then measures the error of an
        ill-conditioned problem by how far one more correction moves the values.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> from scipy.sparse.linalg import splu
    >>> class LU(hs.solvers.Preconditioner):
    ...     name = "LU"
    ...     def prepare(self, system):
    ...         return splu(system.matrix().tocsc()).solve
    >>> E = hs.CliqueEnergy(hs.Hypergraph([[0, 1], [1, 2]]))
    >>> solution = hs.minimize(E, {0: 0, 2: 1}, solver=LU())
    >>> solution.values, solution.method
    (array([0. , 0.5, 1. ]), 'LU')
    """

    name: str = "custom"
    is_factorization: bool = False

    @abstractmethod
    def prepare(self, system: LinearSystem) -> Inverse:
        """Set up for one system.

        Parameters
        ----------
        system : LinearSystem
            What to invert; ``system.matrix()`` writes it out.

        Returns
        -------
        callable
            It multiplies an array of shape (n_nodes, n_columns) by a symmetric, positive definite
            approximation of the inverse. The rows that are not active do not count.

        Raises
        ------
        NotApplicable
            To hand over to the plan's next stage.
        """


class BlockInverse(ABC):
    """An inverse that returns a block in the precision that it got, with zeros on the held rows."""

    needs_double_precision = False

    @abstractmethod
    def __call__(self, block: Block) -> Block: ...


def as_block_inverse(inverse: Inverse, system: LinearSystem) -> BlockInverse:
    """What `Preconditioner.prepare` returned, in the form that conjugate gradients rely on."""
    return inverse if isinstance(inverse, BlockInverse) else _Adapted(inverse, system)


class _Adapted(BlockInverse):
    def __init__(self, inverse: Inverse, system: LinearSystem) -> None:
        self.inverse = inverse
        self.system = system

    def __call__(self, block: Block) -> Block:
        active = self.system.active[:, None]
        result = np.asarray(self.inverse(np.where(active, block, 0).astype(float)))
        if result.shape != block.shape:
            raise ValueError(
                f"The preconditioner turned an array of shape {block.shape} into one of shape "
                f"{result.shape}."
            )
        return self.system.backend.pad(np.where(active, result, 0), block.dtype)
