"""Fractional Laplace learning."""

from dataclasses import dataclass

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.energies.laplacian import GraphEnergy
from hypergraph_ssl.learning.methods.interpolation import Interpolation, with_unit_spectrum
from hypergraph_ssl.learning.task import Data


@dataclass(frozen=True)
class FractionalLaplace(Interpolation):
    """Fractional Laplace learning: Lˢu = 0 on the unlabelled nodes, with the labels fixed.

    Parameters
    ----------
    power : float, default=2
        The exponent s, any positive number. The power is applied by products, and never formed.

    References
    ----------
    Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning on Hypergraphs", compare
    with s = 2 and 3.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=FractionalLaplace(3)).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    power: float = 2
    name = "fractional_laplace"

    def __post_init__(self) -> None:
        check_positive(self.power, "power")

    def energy(self, data: Data) -> BaseEnergy:
        [graph] = with_unit_spectrum(data.graph)
        return GraphEnergy(graph) ** self.power
