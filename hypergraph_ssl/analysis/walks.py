"""The random walk on a hypergraph, and PageRank.

From a node, the walk picks a hyperedge in proportion to its weight, and then any member of it
in proportion to its incidence weight. That member may be the node itself.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_count, check_tolerance
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import as_weights
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.core.internal import connecting_by_edge, connecting_by_node
from hypergraph_ssl.core.types import Ids, Weights


def transition_matrix(hypergraph: Hypergraph) -> sp.csr_array:
    """The probabilities of one step of the random walk.

    Parameters
    ----------
    hypergraph : Hypergraph
        The walk picks a hyperedge by weight, and then a member by incidence weight, perhaps the
        node that it came from. A node with no hyperedge of positive weight stays where it is.

    Returns
    -------
    scipy.sparse.csr_array of shape (n_nodes, n_nodes)
        From each row's node to each column's.

    Raises
    ------
    ValueError
        If the matrix could have more than 300 million entries.

    See Also
    --------
    random_walks : Walks by these probabilities, without the matrix.
    pagerank : Where the walk spends its time, without the matrix.

    Examples
    --------
    >>> transition_matrix(Hypergraph([[0, 1], [1, 2]], weights=[3, 1])).toarray()[1]
    array([0.375, 0.5  , 0.125])
    """
    check_hypergraph(hypergraph)
    to_edges, to_nodes = _half_steps(hypergraph)
    n_routes = to_edges.with_values(None).to_scipy() @ to_nodes.lengths()
    check_entries(
        np.minimum(n_routes, hypergraph.n_nodes).sum(),
        "The transition matrix",
        "pagerank and random_walks work without it.",
    )
    matrix = to_edges.to_scipy() @ to_nodes.to_scipy()
    is_stuck = to_edges.lengths() == 0
    if is_stuck.any():
        matrix = matrix + sp.diags_array(is_stuck.astype(float), format="csr")
    return matrix


def random_walks(
    hypergraph: Hypergraph,
    starts: Ids | None = None,
    steps: int = 10,
    random_state: RandomState = None,
) -> np.ndarray:
    """One random walk from each start.

    Parameters
    ----------
    hypergraph : Hypergraph
        Its weights count as in `transition_matrix`.
    starts : iterable of ids, optional
        By default all nodes. Repeat a start for several walks from it.
    steps : int, default=10
        The length of each walk.
    random_state : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    ndarray of shape (n_starts, steps + 1)
        A row of node ids for each walk, beginning with its start.

    Examples
    --------
    >>> random_walks(Hypergraph([["a", "b"], ["c"]]), ["c"], steps=2).tolist()
    [['c', 'c', 'c']]
    """
    check_hypergraph(hypergraph)
    nodes = hypergraph.nodes
    origins = np.arange(len(nodes)) if starts is None else ids.locate(nodes, starts)
    steps = check_count(steps, "steps", 0)
    check_entries(len(origins) * steps, "The walks", "Take them in batches.")
    rng = np.random.default_rng(random_state)
    to_edges, to_nodes = _half_steps(hypergraph)
    edge_sampler = _RowSampler(to_edges, rng)
    node_sampler = _RowSampler(to_nodes, rng)

    visits = np.tile(origins, (steps + 1, 1))
    moving = np.flatnonzero(to_edges.lengths()[origins])  # The others stay at their starts.
    current = origins[moving]
    for step in range(1, steps + 1):
        current = node_sampler.draw(edge_sampler.draw(current))
        visits[step, moving] = current
    return nodes.to_numpy()[visits.T]


def pagerank(
    hypergraph: Hypergraph,
    alpha: float = 0.85,
    personalization: Weights | None = None,
    tol: float = 1e-10,
) -> pd.Series:
    """The long-run share of time at each node, for the random walk with restarts.

    Parameters
    ----------
    hypergraph : Hypergraph
        Its weights count as in `transition_matrix`.
    alpha : float, default=0.85
        The probability of a step, below 1. Otherwise the walk restarts, as it always does from a
        node with no hyperedge.
    personalization : array-like of shape (n_nodes,), or mapping for some ids, optional
        The weights with which the walk restarts at each node; by default all equal.
    tol : float, default=1e-10
        A bound on the sum of the absolute errors.

    Returns
    -------
    Series of shape (n_nodes,)
        By node id, with the sum 1.

    Examples
    --------
    >>> pagerank(Hypergraph([["a", "b"], ["b", "c"]])).round(2).to_dict()
    {'a': 0.26, 'b': 0.48, 'c': 0.26}
    """
    check_hypergraph(hypergraph)
    if not 0 <= alpha < 1:
        raise ValueError(f"alpha must be at least 0 and below 1, not {alpha}.")
    tol = check_tolerance(tol)
    restart = _restart_probabilities(personalization, hypergraph.nodes)
    to_edges, to_nodes = _half_steps(hypergraph)
    edges_from_nodes = to_edges.transposed()
    nodes_from_edges = to_nodes.transposed()

    # The error starts at 2 or less, and each step multiplies it by alpha or less. That bounds the
    # number of steps, and also bounds the error by the last change times alpha / (1 − alpha).
    max_steps = int(np.log(tol / 2) / np.log(max(alpha, tol / 2))) + 1
    ranks = restart
    for _ in range(max_steps):
        at_edges = DEFAULT_BACKEND.vector_product(edges_from_nodes, ranks)
        stepped = alpha * DEFAULT_BACKEND.vector_product(nodes_from_edges, at_edges)
        previous = ranks
        ranks = stepped + (1 - stepped.sum()) * restart
        if alpha * np.abs(ranks - previous).sum() <= tol * (1 - alpha):
            break
    return pd.Series(ranks, hypergraph.nodes, name="pagerank")


class _RowSampler:
    """Draws columns from the rows of a matrix of probabilities."""

    def __init__(self, probabilities: CSR, rng: np.random.Generator) -> None:
        self.probabilities = probabilities
        self.cumulative = np.append(0, np.cumsum(probabilities.entry_values()))
        self.rng = rng

    def draw(self, rows: np.ndarray) -> np.ndarray:
        """One column from each of these rows, none of which is empty."""
        offsets = self.probabilities.offsets
        targets = self.cumulative[offsets[rows]] + self.rng.random(len(rows))
        entries = self.cumulative.searchsorted(targets, "right") - 1
        # Rounding can leave a row's sum just below the target.
        last_entries = offsets[rows + 1] - 1
        return self.probabilities.indices[np.minimum(entries, last_entries)]


def _restart_probabilities(personalization: Weights | None, nodes: pd.Index) -> np.ndarray:
    is_by_id = isinstance(personalization, Mapping | pd.Series)
    defaults = np.zeros(len(nodes)) if is_by_id else None
    weights = as_weights(personalization, nodes, "node", defaults)
    if len(nodes) and not weights.any():
        raise ValueError("The personalization needs a positive weight for at least one node.")
    return weights / weights.sum()


def _half_steps(hypergraph: Hypergraph) -> tuple[CSR, CSR]:
    """The probabilities from nodes to hyperedges, and from hyperedges to nodes."""
    by_node = connecting_by_node(hypergraph)
    edge_weights = by_node.with_values(hypergraph.weights.take(by_node.indices))
    return _row_normalized(edge_weights), _row_normalized(connecting_by_edge(hypergraph))


def _row_normalized(matrix: CSR) -> CSR:
    values = 1 if matrix.values is None else matrix.values
    return matrix.with_values(values / np.repeat(matrix.sums(), matrix.lengths()))
