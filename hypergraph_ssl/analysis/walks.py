"""The random walk on a hypergraph, and PageRank.

From a node, the walk picks a hyperedge in proportion to its weight, and then any member of it
in proportion to its incidence weight. That member may be the node itself.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import as_weights
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph


def transition_matrix(hypergraph: Hypergraph) -> sp.csr_array:
    """The probability of a step from each node (a row) to each node (a column).

    The walk picks a hyperedge by weight, and then a member by incidence weight, perhaps the node
    that it came from. A node with no hyperedge of positive weight stays where it is.

    Examples
    --------
    >>> transition_matrix(Hypergraph([[0, 1], [1, 2]], weights=[3, 1])).toarray()[1]
    array([0.375, 0.5  , 0.125])
    """
    check_hypergraph(hypergraph)
    leave, arrive = _halves(hypergraph)
    reach = leave.with_values(None).to_scipy() @ arrive.lengths()
    check_entries(
        np.minimum(reach, hypergraph.n_nodes).sum(),
        "The transition matrix",
        "pagerank and random_walks work without it.",
    )
    stay = sp.diags_array((leave.lengths() == 0).astype(float), format="csr")
    matrix = leave.to_scipy() @ arrive.to_scipy()
    return matrix + stay if stay.nnz else matrix


def random_walks(
    hypergraph: Hypergraph,
    starts: Iterable[Hashable] | None = None,
    steps: int = 10,
    random_state: int | np.random.Generator | None = None,
) -> np.ndarray:
    """One walk by `transition_matrix` from each start, as a row of ``steps + 1`` node ids.

    The default starts are all nodes; repeat a start for several walks from it.

    Examples
    --------
    >>> random_walks(Hypergraph([["a", "b"], ["c"]]), ["c"], steps=2).tolist()
    [['c', 'c', 'c']]
    """
    check_hypergraph(hypergraph)
    nodes, rng = hypergraph.nodes, np.random.default_rng(random_state)
    first = np.arange(len(nodes)) if starts is None else ids.locate(nodes, starts)
    check_entries(len(first) * check_count(steps, "steps", 0), "The walks", "Take them in batches.")
    halves = [(rows, np.append(0, np.cumsum(rows.entry_values()))) for rows in _halves(hypergraph)]
    walks = np.tile(first, (steps + 1, 1))
    moving = np.flatnonzero(halves[0][0].lengths()[first])
    here = first[moving]
    for step in range(1, steps + 1):
        for rows, totals in halves:
            start, stop = rows.offsets[here], rows.offsets[here + 1]
            entries = totals.searchsorted(totals[start] + rng.random(len(here)), "right") - 1
            here = rows.indices[np.minimum(entries, stop - 1)]
        walks[step, moving] = here
    return nodes.to_numpy()[walks.T]


def pagerank(
    hypergraph: Hypergraph, alpha: float = 0.85, personalization: Any = None, tol: float = 1e-10
) -> pd.Series:
    """The long-run share of time at each node, for `transition_matrix`'s walk with restarts.

    Parameters
    ----------
    hypergraph
    alpha
        The probability of a step, below 1. Otherwise the walk restarts, as it always does from a
        node with no hyperedge.
    personalization
        Where it restarts: weights in node order, or a mapping for some nodes. The default is even.
    tol
        A bound on the sum of the absolute errors.

    Examples
    --------
    >>> pagerank(Hypergraph([["a", "b"], ["b", "c"]])).round(2).to_dict()
    {'a': 0.26, 'b': 0.48, 'c': 0.26}
    """
    check_hypergraph(hypergraph)
    if not (0 <= alpha < 1 and 0 < tol < 1):
        raise ValueError(f"Expected 0 <= alpha < 1 and 0 < tol < 1, got {alpha} and {tol}.")
    n = hypergraph.n_nodes
    unlisted = np.zeros(n) if isinstance(personalization, Mapping | pd.Series) else None
    restart = as_weights(personalization, hypergraph.nodes, "node", unlisted)[:, None]
    if n and not restart.any():
        raise ValueError("The personalization needs a positive weight for at least one node.")
    ranks = restart = restart / restart.sum()
    leave, arrive = (rows.transposed() for rows in _halves(hypergraph))
    # Each step shrinks the error by alpha, which bounds both it and the number of steps.
    for _ in range(int(np.log(tol / 2) / np.log(max(alpha, tol / 2))) + 1):
        moved = alpha * DEFAULT_BACKEND.product(arrive, DEFAULT_BACKEND.product(leave, ranks))
        ranks, before = moved + (1 - moved.sum()) * restart, ranks
        if alpha * np.abs(ranks - before).sum() <= tol * (1 - alpha):
            break
    return pd.Series(ranks[:, 0], hypergraph.nodes, name="pagerank")


def _halves(hypergraph: Hypergraph) -> tuple[CSR, CSR]:
    """The probabilities from nodes to hyperedges, and from hyperedges to nodes."""
    by_node = hypergraph._connecting_by_node
    leave = by_node.with_values(hypergraph.weights.take(by_node.indices))
    return _normalized(leave), _normalized(hypergraph._connecting)


def _normalized(rows: CSR) -> CSR:
    values = 1 if rows.values is None else rows.values
    return rows.with_values(values / np.repeat(rows.sums(), rows.lengths()))
