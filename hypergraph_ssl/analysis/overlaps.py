"""Which hyperedges share nodes, or which nodes share hyperedges.

Both questions are one, asked of the incidence matrix or of its transpose. So the functions here
speak of vertices, the side that is asked about, and of the groups that hold them.
"""

from __future__ import annotations

from math import comb
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl._sparse.gram import gram, gram_steps
from hypergraph_ssl._utils.checks import check_choice, check_count
from hypergraph_ssl._utils.limits import MAX_ENTRIES
from hypergraph_ssl.analysis.inputs import accept_digraph, as_hypergraph
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import connecting_by_edge, connecting_by_node
from hypergraph_ssl.core.types import GraphLike, GraphOrHypergraph

Side: TypeAlias = Literal["nodes", "edges"]

MAX_STEPS = 1e11  # Any search of overlaps or paths would take many minutes beyond this.
_MAX_GROUP_PAIRS = 2e8  # Listing more would take over a few gigabytes.
_GROUP_PAIR_COST = 20  # Listing a pair of groups costs about this many steps of `gram`.


class Incidence(NamedTuple):
    """The incidences that connect, seen from the nodes or from the hyperedges."""

    ids: pd.Index  # of the vertices
    by_vertex: CSR
    by_group: CSR


class SearchGraph(NamedTuple):
    """Links without weights, whose first rows are the vertices'. A step follows one or two."""

    ids: pd.Index  # of the vertices
    links: CSR
    links_per_step: int


def incidence_from(data: GraphOrHypergraph, on: Side) -> Incidence:
    """The incidences with a user's choice of side as the vertices."""
    check_choice(on, "on", "nodes", "edges")
    hypergraph = as_hypergraph(data, named_links=on == "edges")
    by_edge = connecting_by_edge(hypergraph)
    by_node = connecting_by_node(hypergraph)
    if on == "nodes":
        return Incidence(hypergraph.nodes, by_vertex=by_node, by_group=by_edge)
    return Incidence(hypergraph.edges, by_vertex=by_edge, by_group=by_node)


def search_graph(data: Hypergraph | DiHypergraph | GraphLike, s: int, on: Side) -> SearchGraph:
    """The graph to search for s-walks. It is directed if the data is."""
    s = check_count(s, "s")
    data = accept_digraph(data, named_links=on == "edges")
    if isinstance(data, DiHypergraph) and s == 1:
        # A node leads on to the hyperedges whose tails hold it, and a hyperedge to its head.
        tails = incidence_from(data.tails, on)
        heads = incidence_from(data.heads, on)
        leaving, entering = (tails, heads) if on == "nodes" else (heads, tails)
        index, by_vertex, by_group = tails.ids, leaving.by_vertex, entering.by_group
    elif isinstance(data, DiHypergraph):
        raise TypeError(
            f"Directed walks need s=1, not {s}. To ignore the directions, convert the data "
            "with to_undirected()."
        )
    else:
        index, by_vertex, by_group = incidence_from(data, on)
    if s > 1:
        return SearchGraph(index, line_adjacency(by_vertex, by_group, s), links_per_step=1)
    # The star expansion is as small as the hypergraph, however large the overlaps.
    star = star_adjacency(by_vertex.with_values(None), by_group.with_values(None))
    return SearchGraph(index, star, links_per_step=2)


def star_adjacency(by_vertex: CSR, by_group: CSR) -> CSR:
    """The bipartite graph of the vertices and, numbered after them, the groups."""
    size = len(by_vertex) + len(by_group)
    lengths = np.concatenate([by_vertex.lengths(), by_group.lengths()])
    group_numbers = by_vertex.indices.astype(index_type(size)) + len(by_vertex)
    neighbors = np.concatenate([group_numbers, by_group.indices])
    weights = None
    if by_vertex.values is not None:
        weights = np.concatenate([by_vertex.values, by_group.entry_values()])
    return CSR.from_lengths(lengths, neighbors, weights, size)


def line_adjacency(by_vertex: CSR, by_group: CSR, s: int, *, counted: bool = False) -> CSR:
    """For each vertex, the others that share ``s`` or more groups with it.

    With ``counted``, the values say how many they share.
    """
    s = check_count(s, "s")
    by_vertex = by_vertex.with_values(None)
    by_group = by_group.with_values(None)
    if s == 1:
        return _sharing(by_vertex, by_group, 1, counted, s)

    n_groups = by_vertex.lengths()
    by_vertex = by_vertex.where(np.repeat(n_groups >= s, n_groups))
    by_group = by_vertex.transposed()

    # The work grows with the square of each group's size. Vertices that share s groups also share
    # s(s−1)/2 pairs of groups, and few vertices lie in both of a pair. So pairs can be far quicker.
    direct_steps = gram_steps(by_group)
    if gram_steps(by_vertex) < min(direct_steps / _GROUP_PAIR_COST, _MAX_GROUP_PAIRS):
        pairs_by_vertex = _group_pairs(by_vertex)
        by_pair = pairs_by_vertex.transposed()
        if gram_steps(by_pair) < direct_steps:
            adjacency = _sharing(pairs_by_vertex, by_pair, comb(s, 2), counted, s)
            if adjacency.values is None:
                return adjacency
            # This solves k(k−1)/2 = shared pairs for k, the number of shared groups.
            return adjacency.with_values((1 + np.sqrt(1 + 8 * adjacency.values)) / 2)
    return _sharing(by_vertex, by_group, s, counted, s)


def later_entries(entries: np.ndarray, row_ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many entries follow each of these in its row, and all those, one run after another."""
    n_later = row_ends - entries - 1
    run_starts = np.cumsum(n_later) - n_later
    return n_later, np.arange(n_later.sum()) + np.repeat(entries + 1 - run_starts, n_later)


def _sharing(by_vertex: CSR, by_column: CSR, min_shared: int, counted: bool, s: int) -> CSR:
    """The vertices that share so many columns, or an error about the s-line graph's size."""
    if gram_steps(by_column) <= MAX_STEPS:
        weights = np.ones(len(by_column)) if counted else None
        adjacency = gram(by_vertex, by_column, weights, min_shared)
        if adjacency is not None:
            return CSR.from_scipy(adjacency)
    raise ValueError(
        f"The {s}-line graph is too large: the limits are {MAX_ENTRIES // 2:,} links and "
        f"{MAX_STEPS:.0e} comparisons. Raise s, or remove the hubs. Components and distances "
        "at s=1 need no line graph."
    )


def _group_pairs(by_vertex: CSR) -> CSR:
    """The same rows, with a column for each pair of groups that some vertex lies in."""
    groups = by_vertex.indices
    lengths = by_vertex.lengths()
    # Each entry is the first of a pair with each of the later entries in its row.
    row_ends = np.repeat(by_vertex.offsets[1:], lengths)
    n_later, second_entries = later_entries(np.arange(by_vertex.nnz), row_ends)
    keys = np.repeat(groups.astype(np.int64) * by_vertex.n_columns, n_later)
    keys += groups[second_entries]
    columns, distinct = pd.factorize(keys)
    return CSR.from_lengths(lengths * (lengths - 1) // 2, columns, None, len(distinct))
