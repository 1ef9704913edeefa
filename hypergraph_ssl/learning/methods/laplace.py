"""Laplace learning."""

from dataclasses import dataclass

from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.energies.laplacian import GraphEnergy
from hypergraph_ssl.learning.methods.interpolation import Interpolation
from hypergraph_ssl.learning.task import Data


@dataclass(frozen=True)
class Laplace(Interpolation):
    """Laplace learning: Lu = 0 on the unlabelled nodes, with the one-hot labels fixed.

    See Also
    --------
    Poisson : Better with very few labels, where these scores are nearly constant.

    References
    ----------
    Zhu, Ghahramani and Lafferty, "Semi-supervised learning using Gaussian fields and harmonic
    functions" (2003).

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=Laplace()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    name = "laplace"

    def energy(self, data: Data) -> BaseEnergy:
        return GraphEnergy(data.graph)
