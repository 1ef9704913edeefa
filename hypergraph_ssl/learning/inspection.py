"""Looking into a labelling: which given labels look wrong, and why a node got its label."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.energies.energy import BaseEnergy
from hypergraph_ssl.learning import folds
from hypergraph_ssl.learning.auto.links import Links
from hypergraph_ssl.learning.auto.method import AutoScorer
from hypergraph_ssl.learning.label import choose
from hypergraph_ssl.learning.labelling import Labelling, predict, probabilities
from hypergraph_ssl.learning.method import TOLERANCE, Method
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_FOLDS = 5


def suspects(
    data: Any,
    labels: Any,
    features: Any = None,
    *,
    method: str | Method | BaseEnergy = "auto",
    random_state: Any = 0,
) -> pd.DataFrame:
    """The given labels that the other labels contradict, the most doubtful first.

    Each fifth of the labels is hidden in turn and predicted from the rest. A class's only label
    is not tested. The arguments are those of `label`.

    Returns
    -------
    pandas.DataFrame
        By node: the given ``label``, the ``predicted`` one, the ``confidence`` in the predicted
        one, and the ``support`` for the given one. Both are probabilities.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([range(8), [7, 8], range(8, 16)])
    >>> suspects(H, dict(enumerate("aabaaaaabbbbbbbb"))).predicted.to_dict()
    {2: 'a'}
    """
    chosen = choose(method, features, random_state)
    data = Data(data, features)
    known = Known.parse(labels, data.nodes)
    scorer = chosen.prepare(data, _FOLDS)
    guesses, confidence, support = known.codes.copy(), *np.ones((2, len(known.rows)))
    for fold in folds.deal(known, folds.shuffled(known, data.nodes, random_state), _FOLDS):
        rest, rows = known.without(fold), known.rows[fold]
        scores = scorer(rest)
        codes = predict(rest, scores)
        held = probabilities(rest, scores, codes)[rows]
        guesses[fold], confidence[fold] = codes[rows], held.max(axis=1)
        support[fold] = held[np.arange(len(fold)), known.codes[fold]]
    wrong = np.flatnonzero((guesses >= 0) & (guesses != known.codes))
    wrong = wrong[np.argsort(support[wrong] - confidence[wrong], kind="stable")]
    columns = {
        "label": pd.Categorical.from_codes(known.codes[wrong], known.classes),
        "predicted": pd.Categorical.from_codes(guesses[wrong], known.classes),
        "confidence": confidence[wrong],
        "support": support[wrong],
    }
    return pd.DataFrame(columns, data.nodes[known.rows[wrong]].rename("node"))


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why a node has its label. ``print`` gives a short report.

    Attributes
    ----------
    node, label, confidence
        As `label` finds them. ``label`` is None if no label reaches the node.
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
        if self.label is None:
            return f"No label reaches {ids.show(self.node)}."
        parts = [
            f"{ids.show(self.node)} is {ids.show(self.label)}, "
            f"with confidence {self.confidence:.0%}."
        ]
        for title, table in ("Labelled nodes", self.labelled), ("Hyperedges", self.hyperedges):
            if len(table):
                text = table.reset_index().to_string(index=False, float_format="{:.3f}".format)
                parts.append(f"{title} behind it:\n{text}")
        return "\n\n".join(parts)


def explain(
    data: Any,
    labels: Any,
    node: Hashable,
    features: Any = None,
    *,
    n: int = 5,
    random_state: Any = 0,
) -> Explanation:
    """The ``n`` labelled nodes and hyperedges with most influence on one node's default label.

    The influences are exact for the energy behind the default method: its minimiser at the node
    is the sum of the labels, each times its influence. With features, walks also step between
    similar nodes. The other arguments are those of `label`.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph({"p": ["ann", "bo"], "q": ["bo", "cy"], "r": ["cy", "di"]})
    >>> why = explain(H, {"ann": "biology", "di": "physics"}, "bo")
    >>> why.label, why.labelled.index.tolist(), why.hyperedges.index[0]
    ('biology', ['ann', 'di'], 'p')
    """
    data, n = Data(data, features), check_count(n, "n")
    known, row = Known.parse(labels, data.nodes), ids.locate(data.nodes, [node])[0]
    links = Links(data, random_state)
    result = Labelling(data.nodes, known, AutoScorer(links)(known), "auto")
    influence, potentials = (known.rows == row).astype(float), np.zeros(len(data.nodes))
    null = links.operator.null_space
    if not influence.any() and null.components_with(known.rows)[null.components[row]]:
        # A unit current enters at the node and leaves at the labelled ones.
        linear = np.zeros((len(data.nodes), 1))
        linear[row] = -2
        problem = Problem(Fixed(known.rows, np.zeros((len(known.rows), 1))), linear=linear)
        solution = QuadraticSolver(links.operator).solve(problem, Settings(TOLERANCE))
        potentials = np.nan_to_num(solution.values[:, 0])
        influence = -(links.operator @ potentials)[known.rows]
    top = _largest(influence, n)
    labelled = pd.DataFrame(
        {"label": result.labels.array[known.rows[top]], "influence": influence[top]},
        data.nodes[known.rows[top]].rename("node"),
    )
    code = result.labels.cat.codes.iloc[row]
    beliefs = result.probabilities.to_numpy()[:, code]
    hyperedges = _hyperedges(
        Hypergraph() if data.hypergraph is None else data.hypergraph,
        links,
        potentials,
        beliefs,
        row,
        n,
    )
    name = None if code < 0 else known.classes.tolist()[code]
    return Explanation(unwrap(node), name, float(beliefs[row]), labelled, hyperedges)


def _hyperedges(
    hypergraph: Hypergraph,
    links: Links,
    potentials: np.ndarray,
    beliefs: np.ndarray,
    row: int,
    n: int,
) -> pd.DataFrame:
    """The hyperedges through which most current flows, from some members to the others."""
    edges, flows, support = np.zeros(0, int), np.zeros(0), []
    if hypergraph.n_edges and isinstance(cliques := links.original, CliqueLaplacian):
        members, owners = cliques.cliques.indices, cliques.cliques.entry_rows()
        shares, at = (
            cliques.cliques.entry_values() * cliques.inverse_root_degrees()[members],
            potentials[members],
        )
        totals, pulls = np.bincount(owners, shares), np.bincount(owners, shares * at)
        currents = shares * np.abs(totals[owners] * at - pulls[owners])
        flows = cliques.weights * np.bincount(owners, currents) / 2
        top = _largest(flows, n)
        edges, flows = np.flatnonzero(cliques.kept)[top], flows[top]
        support = [beliefs[np.setdiff1d(cliques.cliques[edge], row)].mean() for edge in top]
    columns = {"size": hypergraph.sizes()[edges], "influence": flows, "support": support}
    return pd.DataFrame(columns, hypergraph.edges[edges].rename("hyperedge"))


def _largest(values: np.ndarray, n: int) -> np.ndarray:
    """The positions of the n largest values, less those that are zero but for rounding."""
    top = np.argsort(-values, kind="stable")[:n]
    return top[values[top] > 1e-9]
