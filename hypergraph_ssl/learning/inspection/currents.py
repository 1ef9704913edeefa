"""The labelled nodes and hyperedges that a random walk from a node meets.

The graph is read as an electrical network. A unit current enters at the node, and leaves through
the labelled nodes, which are grounded. The current through a labelled node is the chance that a
random walk from the node ends there. That along an edge is the net share of walks crossing it.
"""

from typing import cast

import numpy as np
import pandas as pd

from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.methods.base import TOLERANCE
from hypergraph_ssl.learning.methods.stack.fitted import FittedStack
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian
from hypergraph_ssl.solvers.operators import Operator
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_NO_CURRENT = 1e-9  # less than this is zero but for rounding


def influence_tables(
    fitted: FittedStack, labels: pd.Series, label_probabilities: np.ndarray, row: int, n: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The n labelled nodes and the n hyperedges that carry most current from one node."""
    data = fitted.data  # its hyperedges have the learnt weights
    potentials, currents = _send_current(Affinity.of(data).operator, row, fitted.known.rows)
    strongest = _largest(currents, n)
    rows = fitted.known.rows[strongest]
    labelled = pd.DataFrame(
        {"label": labels.array[rows], "influence": currents[strongest]},
        data.nodes[rows].rename("node"),
    )
    hypergraph = Hypergraph() if data.hypergraph is None else data.hypergraph
    return labelled, _hyperedge_table(hypergraph, potentials, label_probabilities, row, n)


def _send_current(
    laplacian: Operator, source: int, grounded: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each node's potential, and the current that leaves through each grounded node."""
    if source in grounded or not laplacian.null_space.connected_to(grounded)[source]:
        return np.zeros(laplacian.size), (grounded == source).astype(float)
    linear = np.zeros((laplacian.size, 1))
    linear[source] = -2
    problem = Problem(Fixed(grounded, np.zeros((len(grounded), 1))), linear=linear)
    solution = QuadraticSolver(laplacian).solve(problem, Settings(TOLERANCE))
    potentials = np.nan_to_num(solution.values[:, 0])
    return potentials, -(laplacian @ potentials)[grounded]


def _hyperedge_table(
    hypergraph: Hypergraph,
    potentials: np.ndarray,
    label_probabilities: np.ndarray,
    row: int,
    n: int,
) -> pd.DataFrame:
    """The n hyperedges that carry most current."""
    expansion = cast(CliqueLaplacian, hypergraph.clique_expansion().operator)  # always factored
    currents = _clique_currents(expansion, potentials)
    strongest = _largest(currents, n)
    other_members = [np.setdiff1d(expansion.cliques[clique], row) for clique in strongest]
    edges = np.flatnonzero(expansion.kept)[strongest]
    columns = {
        "size": hypergraph.sizes()[edges],
        "influence": currents[strongest],
        "support": [label_probabilities[members].mean() for members in other_members],
    }
    return pd.DataFrame(columns, hypergraph.edges[edges].rename("hyperedge"))


def _clique_currents(expansion: CliqueLaplacian, potentials: np.ndarray) -> np.ndarray:
    """The current through each clique, from some of its members to the others.

    Under the default method's weights, a clique of weight w joins i and j by w g_i g_j, where g is
    the incidence weight over the root of the degree. So member i sends w g_i Σ_j g_j (v_i − v_j).
    """
    members = expansion.cliques.indices
    cliques = expansion.cliques.entry_rows()
    g = expansion.cliques.entry_values() * expansion.inverse_root_degrees()[members]
    v = potentials[members]
    sums_of_g = np.bincount(cliques, g)[cliques]
    sums_of_gv = np.bincount(cliques, g * v)[cliques]
    sent = g * (sums_of_g * v - sums_of_gv)
    # All that some members send, the others receive, so the absolute values count it twice.
    return expansion.weights * np.bincount(cliques, np.abs(sent)) / 2


def _largest(currents: np.ndarray, n: int) -> np.ndarray:
    """The positions of the n largest currents, without those that are zero."""
    largest = np.argsort(-currents, kind="stable")[:n]
    return largest[currents[largest] > _NO_CURRENT]
