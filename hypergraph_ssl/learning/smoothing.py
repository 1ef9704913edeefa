"""Methods that hold the known labels fixed and minimise an energy."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.energies.laplacian import GraphEnergy
from hypergraph_ssl.energies.values import match
from hypergraph_ssl.learning.method import TOLERANCE, Method, Scorer, Scores
from hypergraph_ssl.learning.task import Data, Known


class Interpolation(Method):
    """Minimise an energy with the one-hot labels fixed, and take the argmax."""

    @abstractmethod
    def energy(self, data: Data) -> BaseEnergy: ...

    def prepare(self, data: Data, solves: int = 1) -> Scorer:
        energy = self.energy(data)
        solver, places = energy.solver(solves), match(data.nodes, energy.nodes)

        def score(known: Known) -> Scores:
            rows = known.rows if places is None else places[known.rows]
            values = solver.solve((rows, known.one_hot()), tol=TOLERANCE).values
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
class Clique(Interpolation):
    """The clique energy (equation 2 of Weihs, Bertozzi and Thorpe); on a graph, its own energy."""

    name = "clique"

    def energy(self, data: Data) -> BaseEnergy:
        return GraphEnergy(data.graph)


@dataclass(frozen=True)
class HOHL(Interpolation):
    """Higher-order hypergraph learning (equation 5), in a form that suits real hypergraphs.

    Level k is the clique expansion of the hyperedges with more than k nodes. All are divided by
    twice the first one's largest degree, so their eigenvalues are at most 1. On a graph every
    level is the graph itself.
    """

    powers: tuple[float, ...] = (1, 2, 3)
    coefficients: tuple[float, ...] = (1, 4, 9)
    name = "hohl"

    def energy(self, data: Data) -> BaseEnergy:
        graphs = [data.graph] * len(self.powers)
        if data.hypergraph is not None:
            graphs[1:] = [
                data.hypergraph.skeleton((k + 2, None), "clique") for k in range(1, len(graphs))
            ]
        scale = 2 * np.max(data.graph.degrees(), initial=0) or 1.0
        terms = zip(self.coefficients, graphs, self.powers, strict=True)
        first, *others = (c * (GraphEnergy(graph) / scale) ** p for c, graph, p in terms)
        return sum(others, first)
