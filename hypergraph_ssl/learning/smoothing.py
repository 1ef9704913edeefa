"""Methods that hold the known labels fixed and minimise an energy."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.internal import graph_from_laplacian
from hypergraph_ssl.energies.energy import BaseEnergy, Energy
from hypergraph_ssl.energies.laplacian import GraphEnergy, HOHLEnergy
from hypergraph_ssl.energies.values import match
from hypergraph_ssl.learning.method import TOLERANCE, Method, Scorer, Scores
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.settings import Settings


class Interpolation(Method):
    """Minimise an energy with the one-hot labels fixed, and take the argmax."""

    @abstractmethod
    def energy(self, data: Data) -> BaseEnergy: ...

    def prepare(self, data: Data, solves: int = 1) -> Scorer:
        energy = self.energy(data)
        solver, places = energy.solver(solves), match(data.nodes, energy.nodes)

        def score(known: Known) -> Scores:
            rows = known.rows if places is None else places[known.rows]
            values = solver.solve(Problem(Fixed(rows, known.one_hot())), Settings(TOLERANCE)).values
            return Scores(values if places is None else values[places])

        return score


@dataclass(frozen=True)
class GivenEnergy(Interpolation):
    """Any energy, as it stands."""

    given: BaseEnergy
    name = "energy"

    def energy(self, data: Data) -> BaseEnergy:
        return self.given


@dataclass(frozen=True)
class Laplace(Interpolation):
    """Laplace learning: Lu = 0 on the unlabelled nodes, with the one-hot labels fixed.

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


@dataclass(frozen=True)
class Clique(Laplace):
    """The clique energy (equation 2 of Weihs, Bertozzi and Thorpe).

    This is `Laplace` under its name for hypergraphs, since L is the clique expansion's.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([[0, 1, 2], [2, 3], [3, 4, 5]])
    >>> hs.label(H, {0: "a", 5: "b"}, method=Clique()).labels.tolist()
    ['a', 'a', 'a', 'b', 'b', 'b']
    """

    name = "clique"


@dataclass(frozen=True)
class FractionalLaplace(Interpolation):
    """Fractional Laplace learning: Lˢu = 0 on the unlabelled nodes, with the labels fixed.

    Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning on Hypergraphs", compare
    with s = 2 and 3.

    Parameters
    ----------
    power
        s, any positive number. The power is applied by products, and never formed.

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
        return GraphEnergy(_bounded([data.graph])[0]) ** self.power


@dataclass(frozen=True)
class HOHL(Interpolation):
    """Higher-order hypergraph learning: minimise vᵀ[Σ_k λ_k L_k^p_k]v with the labels fixed.

    On a hypergraph this is equation 5 of Weihs, Bertozzi and Thorpe, in a form that suits real
    data: level k is the clique expansion of the hyperedges with more than k nodes. On a graph
    every level is the graph itself. In each component, all levels are divided by twice the
    first one's largest degree, so their eigenvalues are at most 1.

    On points it is their multiscale equation 6, as in their experiments: level k is a
    nearest-neighbour graph, and nothing is rescaled.

    Parameters
    ----------
    powers, coefficients
        One p_k > 0 and one λ_k ≥ 0 a level; by default k and k², on three levels.
    neighbors
        For points, the neighbours in each level; by default ..., 30, 20, 10.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([[0, 1, 2], [2, 3], [3, 4, 5]])
    >>> hs.label(H, {0: "a", 5: "b"}, method=HOHL(powers=[1, 2])).labels.tolist()
    ['a', 'a', 'a', 'b', 'b', 'b']
    """

    powers: Sequence[float] | None = None
    coefficients: Sequence[float] | None = None
    neighbors: Sequence[int] | None = None
    name = "hohl"

    def __post_init__(self) -> None:
        given = {name: each for name, each in vars(self).items() if each is not None}
        shapes = {np.shape(each) for each in given.values()}
        if len(shapes) > 1 or any(len(shape) != 1 or not shape[0] for shape in shapes):
            raise ValueError(f"HOHL needs lists with one number a level, but got {given}.")

    def energy(self, data: Data) -> BaseEnergy:
        count = next((len(each) for each in vars(self).values() if each is not None), 3)
        if data.points is not None:
            from hypergraph_ssl.geometry.graphs import knn_graphs

            neighbors = range(10 * count, 0, -10) if self.neighbors is None else self.neighbors
            levels = knn_graphs(data.points, neighbors)
        elif self.neighbors is not None:
            raise ValueError("neighbors applies to points, not to a graph or a hypergraph.")
        elif data.hypergraph is None:
            levels = _bounded([data.graph]) * count
        else:
            larger = [data.hypergraph.skeleton((k + 2, None), "clique") for k in range(1, count)]
            levels = _bounded([data.graph, *larger])
        return Energy(HOHLEnergy(levels, self.powers, self.coefficients).operator, data.nodes)


def _bounded(graphs: Sequence[Graph]) -> list[Graph]:
    """A graph and its subgraphs over twice its largest degree, in each component by itself."""
    factors = 0.5 / graphs[0].operator.component_scales()
    return [
        graph_from_laplacian(each.operator.with_component_factors(factors), each.nodes)
        for each in graphs
    ]
