"""The frame of the methods that hold the known labels fixed and minimise an energy."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.internal import graph_from_laplacian
from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.energies.values import match
from hypergraph_ssl.learning.methods.base import TOLERANCE, Method, Scorer
from hypergraph_ssl.learning.scores import Scores
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.settings import Settings


class Interpolation(Method):
    """A method whose scores minimise an energy, with the one-hot labels fixed."""

    @abstractmethod
    def energy(self, data: Data) -> BaseEnergy:
        """The energy to minimise.

        Parameters
        ----------
        data : Data
            What is to be labelled.

        Returns
        -------
        Energy or PEnergy
            On the same nodes as ``data``, in any order.
        """

    def prepare(self, data: Data, solves: int = 1) -> Scorer:
        energy = self.energy(data)
        solver = energy.solver(solves)
        energy_rows = match(data.nodes, energy.nodes)  # None if the order is the same

        def score(known: Known) -> Scores:
            rows = known.rows if energy_rows is None else energy_rows[known.rows]
            problem = Problem(Fixed(rows, known.one_hot()))
            values = solver.solve(problem, Settings(TOLERANCE)).values
            return Scores(values if energy_rows is None else values[energy_rows])

        return score


@dataclass(frozen=True)
class GivenEnergy(Interpolation):
    """The method that stands for an energy passed as ``method=``."""

    given: BaseEnergy
    name = "energy"

    def energy(self, data: Data) -> BaseEnergy:
        return self.given


def with_unit_spectrum(graph: Graph, subgraphs: Sequence[Graph] = ()) -> list[Graph]:
    """A graph and then its subgraphs, scaled alike so that no Laplacian eigenvalue exceeds 1.

    Each component is divided by twice its largest degree. Powers of the Laplacians then neither
    overflow nor depend on the unit of the weights.
    """
    factors = 0.5 / graph.operator.component_scales()
    return [
        graph_from_laplacian(each.operator.with_component_factors(factors), each.nodes)
        for each in (graph, *subgraphs)
    ]
