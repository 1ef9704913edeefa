"""Why a node got its label.

The graph is read as an electrical network. A unit current enters at the node, and leaves through
the labelled nodes, which are grounded. The current through a labelled node is the chance that a
random walk from the node ends there. That along an edge is the net share of walks crossing it.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.types import Labels, RandomState
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.learning.methods.auto import Auto
from hypergraph_ssl.learning.methods.base import TOLERANCE
from hypergraph_ssl.learning.scores import NO_CLASS
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.learning.types import DataLike, FeaturesLike
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian
from hypergraph_ssl.solvers.operators import Operator
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_NO_CURRENT = 1e-9  # less than this is zero but for rounding


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why a node has its label. ``print`` gives a short report.

    Attributes
    ----------
    node, label : hashable
        The node's id, and its class as `label` finds it; None if no label reaches the node.
    confidence : float
        The probability of that class.
    labelled : pandas.DataFrame
        By labelled node, its ``label`` and its ``influence``: the chance that a random walk from
        the node meets it before any other. Over all labelled nodes these sum to 1.
    hyperedges : pandas.DataFrame
        By hyperedge, its ``size``; its ``influence``, the net share of those walks that crosses
        it; and its ``support``, the other members' mean probability of the node's label.
    """

    node: Hashable
    label: Hashable
    confidence: float
    labelled: pd.DataFrame
    hyperedges: pd.DataFrame

    def __str__(self) -> str:
        node = ids.show(self.node)
        if self.label is None:
            return f"No label reaches {node}."
        parts = [f"{node} is {ids.show(self.label)}, with confidence {self.confidence:.0%}."]
        tables = {"Labelled nodes": self.labelled, "Hyperedges": self.hyperedges}
        for title, table in tables.items():
            if len(table):
                text = table.reset_index().to_string(index=False, float_format="{:.3f}".format)
                parts.append(f"{title} behind it:\n{text}")
        return "\n\n".join(parts)


def explain(
    data: DataLike,
    labels: Labels,
    node: Hashable,
    features: FeaturesLike | None = None,
    *,
    n: int = 5,
    random_state: RandomState = 0,
) -> Explanation:
    """The ``n`` labelled nodes and hyperedges with most influence on one node's default label.

    The influences are exact for the energy behind the default method: its minimiser at the node
    is the sum of the labels, each times its influence. With features, walks also step between
    similar nodes.

    Parameters
    ----------
    data : Hypergraph, Graph, networkx graph or array of shape (n_nodes, n_dimensions)
        As for `label`.
    labels : mapping or Series
        From node id to class. None and NaN mean unknown.
    node : hashable
        The id of the node to explain.
    features : array of shape (n_nodes, n_features), texts, DataFrame or mapping, optional
        As for `label`.
    n : int, default=5
        The most rows in each table.
    random_state : int, numpy Generator or None, default=0
        The seed of the default method.

    Returns
    -------
    Explanation
        It prints as a short report. It has the ``node``, its ``label`` and ``confidence``, and two
        DataFrames. ``labelled`` gives each labelled node's ``label`` and ``influence``, and
        ``hyperedges`` each hyperedge's ``size``, ``influence`` and ``support``.

    See Also
    --------
    suspects : The given labels that look wrong.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph({"p": ["ann", "bo"], "q": ["bo", "cy"], "r": ["cy", "di"]})
    >>> why = explain(H, {"ann": "biology", "di": "physics"}, "bo")
    >>> why.label, why.labelled.index.tolist(), why.hyperedges.index[0]
    ('biology', ['ann', 'di'], 'p')
    """
    n = check_count(n, "n")
    parsed = Data(data, features, random_state=random_state)
    known = Known.parse(labels, parsed.nodes)
    row = ids.locate(parsed.nodes, [node])[0]
    fitted = Auto().prepare(parsed).fit(known)
    result = Labelling(parsed, known, fitted.scores(), Auto.name)
    code = result.labels.cat.codes.iloc[row]
    label = None if code == NO_CLASS else known.classes.tolist()[code]
    label_probabilities = result.probabilities.to_numpy()[:, code]

    potentials, currents = _send_current(Affinity.of(fitted.data).operator, row, known.rows)
    strongest = _largest(currents, n)
    labelled = pd.DataFrame(
        {"label": result.labels.array[known.rows[strongest]], "influence": currents[strongest]},
        parsed.nodes[known.rows[strongest]].rename("node"),
    )
    hypergraph = Hypergraph() if parsed.hypergraph is None else parsed.hypergraph
    hyperedges = _hyperedge_table(hypergraph, potentials, label_probabilities, row, n)
    return Explanation(unwrap(node), label, float(label_probabilities[row]), labelled, hyperedges)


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
