"""Random hypergraphs whose hyperedges are drawn independently, each with a given size."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.analysis.generators.degree_corrected import draw_partition
from hypergraph_ssl.core.attributes import check_weights
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr

# Given hyperedges' positions, this draws one member for each.
DrawMembers: TypeAlias = Callable[[np.ndarray], np.ndarray]

# Given hyperedges' positions and their one size, this draws a sorted row of members for each.
DrawEdges: TypeAlias = Callable[[np.ndarray, int], np.ndarray]

_MEMBERS_PER_BATCH = 1_000_000  # This bounds the memory of the temporary arrays.


def random_hypergraph(
    n_nodes: int, n_edges: int, size: ArrayLike = 3, random_state: RandomState = None
) -> Hypergraph:
    """Independent hyperedges, each uniform among the sets of its size. They may repeat.

    Parameters
    ----------
    n_nodes, n_edges : int
        The numbers of nodes and of hyperedges.
    size : int or array-like of shape (n_edges,), default=3
        The number of nodes in each hyperedge.
    random_state : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    Hypergraph
        On the nodes 0, 1, 2, ...

    See Also
    --------
    erdos_renyi : With a probability for each size, and no repeats.

    Examples
    --------
    >>> random_hypergraph(100, 40, size=3, random_state=0)
    <Hypergraph: 100 nodes, 40 hyperedges of 3 nodes>
    """
    n_nodes, n_edges = _checked_counts(n_nodes, n_edges)
    sizes = _checked_sizes(size, n_edges, largest=n_nodes, reason="there are only")
    rng = np.random.default_rng(random_state)
    return _as_hypergraph(uniform_hyperedges(n_nodes, sizes, rng))


def uniform_hyperedges(n_nodes: int, sizes: np.ndarray, rng: np.random.Generator) -> CSR:
    """A sorted row for each of these sizes, uniform among the sets of that size."""

    def draw_members(edges: np.ndarray) -> np.ndarray:
        return rng.integers(n_nodes, size=len(edges))

    def draw_edges(edges: np.ndarray, size: int) -> np.ndarray:
        if 2 * size <= n_nodes:
            return _draw_distinct(draw_members, edges, size)
        # Most draws would be repeats, so each hyperedge takes the start of a permutation.
        permutations = rng.permuted(np.tile(np.arange(n_nodes), (len(edges), 1)), axis=1)
        return np.sort(permutations[:, :size])

    return _generate(n_nodes, sizes, draw_edges)


def planted_partition(
    n_nodes: int,
    n_edges: int,
    size: ArrayLike = 3,
    n_classes: int = 2,
    purity: float = 0.8,
    random_state: RandomState = None,
    *,
    propensities: ArrayLike | None = None,
) -> tuple[Hypergraph, pd.Series]:
    """A hypergraph with hidden classes, and each node's class.

    The nodes are dealt at random into classes of equal size, and each hyperedge picks a class.

    Parameters
    ----------
    n_nodes, n_edges : int
        The numbers of nodes and of hyperedges.
    size : int or array-like of shape (n_edges,), default=3
        The number of nodes in each hyperedge.
    n_classes : int, default=2
        The number of classes.
    purity : float, default=0.8
        The probability that a member is drawn from its hyperedge's class, and not from all nodes.
    random_state : int or numpy.random.Generator, optional
        The seed.
    propensities : array-like of shape (n_nodes,), optional
        The degree correction: expected degrees, up to a common factor. Nodes are drawn in
        proportion to them, and classes in proportion to their sums. A node with 0 joins nothing.
        No node joins a hyperedge twice, so the largest degrees fall short.

    Returns
    -------
    hypergraph : Hypergraph
        On the nodes 0, 1, 2, ...
    classes : Series of shape (n_nodes,)
        Each node's class, numbered from 0.

    Examples
    --------
    >>> H, classes = planted_partition(90, 200, n_classes=3, purity=1, random_state=0)
    >>> classes[H.members(0)].nunique()
    1
    >>> H, classes = planted_partition(90, 200, propensities=[0] * 10 + [1, 5] * 40)
    >>> int(H.degrees()[:10].sum())
    0
    """
    if not 0 <= purity <= 1:
        raise ValueError(f"purity must lie between 0 and 1, not {purity}.")
    n_nodes, n_edges = _checked_counts(n_nodes, n_edges)
    n_classes = check_count(n_classes, "n_classes")
    rng = np.random.default_rng(random_state)
    if propensities is None:
        sizes = _checked_sizes(size, n_edges, n_nodes // n_classes, "the smallest class has only")
        hypergraph, classes = _draw_plain_partition(n_nodes, sizes, n_classes, purity, rng)
    else:
        propensities = check_weights(propensities, n_nodes, "propensities", "node {}".format)
        largest = int(np.count_nonzero(propensities)) // n_classes
        reason = "without the nodes of propensity 0 the smallest class has only"
        sizes = _checked_sizes(size, n_edges, largest, reason)
        hypergraph, classes = draw_partition(propensities, sizes, n_classes, purity, rng)
    return hypergraph, pd.Series(classes, name="label")


def _draw_plain_partition(
    n_nodes: int, sizes: np.ndarray, n_classes: int, purity: float, rng: np.random.Generator
) -> tuple[Hypergraph, np.ndarray]:
    """The hypergraph and each node's class, where all nodes are equally likely."""
    # Each class is one stretch of the shuffled nodes.
    shuffled = rng.permutation(n_nodes).astype(index_type(n_nodes))
    class_offsets = np.arange(n_classes + 1) * n_nodes // n_classes
    class_sizes = np.diff(class_offsets)
    node_classes = np.empty(n_nodes, np.int64)
    node_classes[shuffled] = np.repeat(np.arange(n_classes), class_sizes)
    edge_classes = rng.integers(n_classes, size=len(sizes))

    def draw_members(edges: np.ndarray) -> np.ndarray:
        classes = edge_classes[edges]
        uniform = rng.random(len(edges))
        in_class = class_offsets[classes] + (uniform * class_sizes[classes]).astype(np.int64)
        anywhere = (uniform * n_nodes).astype(np.int64)
        is_pure = rng.random(len(edges)) < purity
        return shuffled[np.where(is_pure, in_class, anywhere)]

    by_edge = _generate(n_nodes, sizes, partial(_draw_distinct, draw_members))
    return _as_hypergraph(by_edge), node_classes


def _checked_counts(n_nodes: int, n_edges: int) -> tuple[int, int]:
    n_nodes = check_count(n_nodes, "n_nodes", 0)
    n_edges = check_count(n_edges, "n_edges", 0)
    check_entries(max(n_edges, n_nodes), "The hypergraph", "Ask for less.")
    return n_nodes, n_edges


def _checked_sizes(size: ArrayLike, n_edges: int, largest: int, reason: str) -> np.ndarray:
    """Each hyperedge's size. In an error, ``reason`` says why none may pass ``largest``."""
    sizes = np.asarray(size)
    are_integers = sizes.size == 0 or sizes.dtype.kind in "iu"
    if not are_integers or sizes.shape not in ((), (n_edges,)):
        raise ValueError(f"size must be a whole number, or {n_edges:,} of them: one a hyperedge.")
    sizes = np.broadcast_to(sizes.astype(np.int64), n_edges)
    check_count(sizes.min(initial=0), "size", 0)
    if sizes.max(initial=0) > largest:
        raise ValueError(f"A hyperedge is to have {sizes.max():,} nodes, but {reason} {largest:,}.")
    check_entries(sizes.sum(), "The incidence", "Ask for fewer or smaller hyperedges.")
    return sizes


def _generate(n_nodes: int, sizes: np.ndarray, draw_edges: DrawEdges) -> CSR:
    """Draw the hyperedges in batches of one size, since those fill a rectangular array."""
    starts = np.cumsum(sizes) - sizes
    members = np.empty(sizes.sum(), index_type(n_nodes))
    edges_by_size = CSR.from_groups(sizes, sizes.max(initial=0) + 1)
    for size in np.flatnonzero(edges_by_size.lengths()).tolist():
        if size == 0:
            continue
        edges = edges_by_size[size]
        batch_length = max(_MEMBERS_PER_BATCH // size, 1)
        for first in range(0, len(edges), batch_length):
            batch = edges[first : first + batch_length]
            members[starts[batch, None] + np.arange(size)] = draw_edges(batch, size)
    return CSR.from_lengths(sizes, members, None, n_nodes)


def _as_hypergraph(by_edge: CSR) -> Hypergraph:
    nodes = pd.RangeIndex(by_edge.n_columns)
    return hypergraph_from_csr(by_edge, nodes, pd.RangeIndex(len(by_edge)))


def _draw_distinct(draw_members: DrawMembers, edges: np.ndarray, size: int) -> np.ndarray:
    """A sorted row of members for each hyperedge. Repeats are drawn again until none is left."""
    members = np.sort(draw_members(np.repeat(edges, size)).reshape(-1, size))
    pending = np.arange(len(edges))
    rows = members  # Those of the pending hyperedges.
    while True:
        is_repeat = rows[:, 1:] == rows[:, :-1]
        if not is_repeat.any():
            return members
        has_repeat = is_repeat.any(axis=1)
        pending = pending[has_repeat]
        rows = rows[has_repeat]
        row, column = np.nonzero(is_repeat[has_repeat])
        rows[row, column] = draw_members(edges[pending[row]])
        rows.sort()
        members[pending] = rows
