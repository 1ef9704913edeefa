"""Hypergraphs that hold every subset of their hyperedges: the downward closure and flag complex."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.special import comb

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.limits import MAX_ENTRIES
from hypergraph_ssl.analysis.inputs import as_hypergraph, on_same_nodes, undirected
from hypergraph_ssl.analysis.overlaps import later_entries
from hypergraph_ssl.core import incidence
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import connecting_by_edge
from hypergraph_ssl.core.redundancy import first_equal
from hypergraph_ssl.core.types import GraphOrHypergraph
from hypergraph_ssl.geometry.cliques import list_cliques

_MAX_SUBSET_MEMBERS = 100_000_000  # Finding the repeats among more would take over 3 GB.
_PAST_ANY_LIMIT = 64  # The subsets of up to so many nodes of a larger set are already too many.


def downward_closure(
    hypergraph: GraphOrHypergraph, max_size: int | None = None, min_size: int = 2
) -> Hypergraph:
    """Every subset of a hyperedge, once: the faces of the simplicial complex that they span.

    Parameters
    ----------
    hypergraph : Hypergraph, Graph or networkx.Graph
        Its weights count only in that weight 0 connects nothing.
    max_size : int, optional
        The number of nodes in the largest subsets; by default any.
    min_size : int, default=2
        That in the smallest. At 1, single nodes are hyperedges too.

    Returns
    -------
    Hypergraph
        On the same nodes. The hyperedges weigh 1, and are numbered by size and then by members.

    Raises
    ------
    ValueError
        If the distinct hyperedges' subsets of up to ``max_size`` nodes have over 100 million
        members, before their repeats are merged. One hyperedge of 24 nodes is enough for that.

    See Also
    --------
    Hypergraph.maximal : The reverse, which keeps the hyperedges that lie in no other.

    Examples
    --------
    >>> downward_closure(Hypergraph([[0, 1, 2], [1, 2]])).to_dict()
    {0: [0, 1], 1: [0, 2], 2: [1, 2], 3: [0, 1, 2]}
    """
    hypergraph = as_hypergraph(hypergraph)
    min_size = check_count(min_size, "min_size")
    members = connecting_by_edge(hypergraph).with_values(None)
    members = members.take(first_equal(members) == np.arange(len(members)))
    largest = int(members.lengths().max(initial=0))
    if max_size is not None:
        largest = min(largest, check_count(max_size, "max_size", min_size))
    n_members = _count_subset_members(members.lengths(), largest)
    if n_members > _MAX_SUBSET_MEMBERS:
        raise ValueError(
            f"The hyperedges' subsets would have over {_MAX_SUBSET_MEMBERS:,} members, the limit. "
            "Pass a smaller max_size, or leave out the largest hyperedges with restrict(size=...)."
        )
    levels = _distinct_subsets(members, largest)[min_size - 1 :]
    sizes = np.repeat(np.arange(len(levels)) + min_size, list(map(len, levels)))
    faces = np.concatenate([members.indices[:0], *(level.ravel() for level in levels)])
    return on_same_nodes(hypergraph, CSR.from_lengths(sizes, faces, None, hypergraph.n_nodes))


def flag_complex(graph: GraphOrHypergraph, max_size: int = 3) -> Hypergraph:
    """Every set of 2 to ``max_size`` nodes that are all neighbours: the clique complex.

    Parameters
    ----------
    graph : Graph, networkx.Graph or Hypergraph
        Its weights count only in that weight 0 connects nothing.
    max_size : int, default=3
        The number of nodes in the largest hyperedges, at least 2.

    Returns
    -------
    Hypergraph
        On the same nodes. The hyperedges weigh 1, and are numbered by size.

    Raises
    ------
    ValueError
        If the hyperedges would have over 300 million members in all. They are counted first.

    See Also
    --------
    from_cliques : The maximal cliques alone.

    Examples
    --------
    >>> flag_complex(Hypergraph([[0, 1], [1, 2], [0, 2]])).to_dict()
    {0: [0, 1], 1: [0, 2], 2: [1, 2], 3: [0, 1, 2]}
    """
    data = undirected(graph)
    max_size = check_count(max_size, "max_size", 2)
    too_large = ValueError(
        f"The cliques would have over {MAX_ENTRIES:,} members, the limit. Pass a smaller max_size, "
        "or use from_cliques for the maximal ones alone."
    )
    links = (data.skeleton((2, None), "sum") if isinstance(data, Hypergraph) else data).operator
    _, cliques, _ = links.adjacency_factors()
    if cliques is not None:  # One large clique is refused before it is expanded.
        largest = cliques.lengths().max(initial=0, keepdims=True)
        if _count_subset_members(largest, max_size) - largest[0] > MAX_ENTRIES:
            raise too_large

    # The search goes from each node to its later neighbours, so hubs must come last.
    adjacency = links.pair_weights().with_values(None)
    order = np.argsort(adjacency.lengths(), kind="stable").astype(adjacency.indices.dtype)
    try:
        found, _ = list_cliques(adjacency.take(order).transposed().take(order), max_size)
    except ValueError:
        raise too_large from None
    edges = pd.RangeIndex(len(found))
    members = incidence.pack(found.lengths(), order[found.indices], None, data.nodes, edges)
    return on_same_nodes(data, members)


def _count_subset_members(sizes: np.ndarray, max_size: int) -> float:
    """The members of all subsets, of up to ``max_size`` nodes, of sets of these sizes."""
    distinct, counts = np.unique(sizes, return_counts=True)
    subset_sizes = np.arange(min(max_size, _PAST_ANY_LIMIT) + 1)
    return float(counts @ comb(distinct[:, None], subset_sizes) @ subset_sizes)


def _distinct_subsets(members: CSR, max_size: int) -> list[np.ndarray]:
    """For each size from 1, the sorted array with a row for each subset of a hyperedge.

    A subset is a smaller one and a later member. The smaller one's number and that member
    make one integer, so repeats are found by sorting integers.
    """
    row_ends = np.repeat(members.offsets[1:], members.lengths())
    levels = [np.empty((1, 0), members.indices.dtype)]  # It starts from the empty set.
    # These two have an element for each subset of each hyperedge, repeats among them.
    last_entries = np.arange(members.nnz)
    numbers = np.zeros(members.nnz, np.int64)
    for size in range(1, max_size + 1):
        if size > 1:
            n_later, last_entries = later_entries(last_entries, row_ends[last_entries])
            numbers = np.repeat(numbers, n_later)
        keys = incidence.pair_keys(numbers, members.indices[last_entries], members.n_columns)
        distinct, numbers = np.unique(keys, return_inverse=True)
        smaller, last = np.divmod(distinct, members.n_columns)
        levels.append(np.column_stack([levels[-1][smaller], last.astype(members.indices.dtype)]))
    return levels[1:]
