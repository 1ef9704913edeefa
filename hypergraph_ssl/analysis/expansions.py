"""Graphs derived from a hypergraph: its star expansion and its s-line graphs."""

from itertools import repeat
from typing import Literal

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import check_choice, check_count
from hypergraph_ssl.core.compiled import compiled
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.solvers import threads
from hypergraph_ssl.solvers.laplacians import PairLaplacian
from hypergraph_ssl.solvers.rows import MAX_ENTRIES, Rows, index_type

Side = Literal["nodes", "edges"]


def star_expansion(hypergraph: Hypergraph) -> Graph:
    """The bipartite graph that joins each hyperedge to its members.

    Its vertices are ``("node", id)`` and then ``("edge", id)``. A link weighs its hyperedge's
    weight times its incidence weight.

    Examples
    --------
    >>> star_expansion(Hypergraph([[0, 1]])).nodes.tolist()
    [('node', 0), ('node', 1), ('edge', 0)]
    """
    spokes = hypergraph._connecting.csr()
    spokes.data = spokes.data * np.repeat(hypergraph.weights, np.diff(spokes.indptr))
    names = [*zip(repeat("node"), hypergraph.nodes), *zip(repeat("edge"), hypergraph.edges)]
    rows = Rows.from_csr(spokes)
    links = PairLaplacian(star(rows.transposed(), rows))
    return Graph._from_operator(links, ids.wrap(np.fromiter(names, object)), ordered=False)


def line_graph(
    hypergraph: Hypergraph,
    s: int = 1,
    weights: Literal["binary", "overlap", "jaccard"] = "binary",
    on: Side = "edges",
) -> Graph:
    """The graph that joins the hyperedges which share at least ``s`` nodes.

    Parameters
    ----------
    hypergraph
        Its weights count only in that weight 0 connects nothing.
    s
        The least overlap.
    weights
        A link weighs 1, the size of the overlap, or that over the size of the union.
    on
        With "nodes", the graph joins the nodes which share at least ``s`` hyperedges.

    Raises
    ------
    ValueError
        If the graph would have more than 150 million links.

    Examples
    --------
    >>> H = Hypergraph([[0, 1, 2], [1, 2, 3], [3, 4]])
    >>> line_graph(H, s=2, weights="jaccard").adjacency().toarray()
    array([[0. , 0.5, 0. ],
           [0.5, 0. , 0. ],
           [0. , 0. , 0. ]])
    """
    check_choice(weights, "weights", "binary", "overlap", "jaccard")
    rows, columns, index = sides(hypergraph, on)
    links = overlaps(rows, columns, s, counted=weights != "binary")
    if weights == "jaccard":
        lengths, shared = rows.lengths(), links.csr().data
        unions = lengths[links.owners()] + lengths[links.indices] - shared
        links = links.with_values(shared / unions)
    if on == "nodes":
        ordered, table = hypergraph.ordered, hypergraph._node_table
    else:
        ordered, table = ids.is_range(index), hypergraph._edge_table
    return Graph._from_operator(PairLaplacian(links), index, ordered, table)


def sides(hypergraph: Hypergraph, on: Side) -> tuple[Rows, Rows, pd.Index]:
    """The incidences that connect, from this side and from the other, and this side's ids."""
    check_choice(on, "on", "nodes", "edges")
    by_edge, by_node = hypergraph._connecting, hypergraph._connecting_by_node
    if on == "nodes":
        return by_node, by_edge, hypergraph.nodes
    return by_edge, by_node, hypergraph.edges


def star(rows: Rows, columns: Rows) -> Rows:
    """The adjacency of a matrix's rows and, numbered after them, its columns."""
    size = len(rows) + len(columns)
    return Rows.from_lengths(
        np.concatenate([rows.lengths(), columns.lengths()]),
        np.concatenate([rows.indices.astype(index_type(size)) + len(rows), columns.indices]),
        None if rows.values is None else np.concatenate([rows.values, columns.csr().data]),
        size,
    )


def overlaps(rows: Rows, columns: Rows, s: int, counted: bool = False) -> Rows:
    """For each row, the others that share ``s`` or more of its columns, and perhaps how many."""
    if check_count(s, "s", 1) > 1 and (short := rows.lengths() < s).any():
        rows = rows.where(np.repeat(~short, rows.lengths()))
        columns = rows.transposed()
    n, lengths = len(rows), columns.lengths().astype(float)
    loop = compiled(_overlaps, lengths @ lengths)
    arrays = rows.offsets, rows.indices, columns.offsets, columns.indices, s
    # Each thread counts how often it meets every row, and so knows where to write later.
    parts = min(threads.count(), 8, 1 + int(lengths @ lengths) // 500_000)
    bounds = sorted(set(threads.balanced(rows.offsets, parts))) if n else [0, 0]
    places = {start: np.zeros(n, np.int64) for start in bounds[:-1]}

    def visit(indices: np.ndarray, counts: np.ndarray) -> int:
        return sum(
            threads.run(lambda a, b: loop(*arrays, a, b, places[a], indices, counts), bounds)
        )

    longest = lengths.max(initial=0) if s == 1 else 0
    if (
        longest * (longest - 1) > MAX_ENTRIES
        or visit(np.empty(0, np.int32), np.empty(0)) > MAX_ENTRIES
    ):
        raise ValueError(
            f"The {s}-line graph would have more than {MAX_ENTRIES // 2:,} links. Raise s, or "
            "remove the hubs; components and distances at s=1 need no line graph."
        )
    offsets = np.concatenate([[0], np.cumsum(sum(places.values()))])
    starts = offsets[:-1]
    for start, met in places.items():
        places[start], starts = starts.copy(), starts + met
    indices, counts = np.empty(offsets[-1], np.int32), np.empty(offsets[-1] * counted)
    visit(indices, counts)
    return Rows(offsets, indices, counts if counted else None, n)


def _overlaps(
    offsets: np.ndarray,
    members: np.ndarray,
    starts: np.ndarray,
    holders: np.ndarray,
    s: int,
    start: int,
    stop: int,
    places: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
) -> int:
    """Enter each row in the lists of those that it overlaps, which thus come out sorted."""
    shared, met = np.zeros(len(places), np.int32), np.empty(len(places) + 1, np.int32)
    total = 0
    for row in range(start, stop):
        # An overlap of two or more is also met without the commonest member, whose list is long.
        hub, longest, n_met = -1, 64, 0
        for member in members[offsets[row] : offsets[row + 1]]:
            if s > 1 and starts[member + 1] - starts[member] > longest:
                hub, longest = member, starts[member + 1] - starts[member]
        for member in members[offsets[row] : offsets[row + 1]]:
            if member != hub:
                for other in holders[starts[member] : starts[member + 1]]:
                    met[n_met] = other
                    n_met += shared[other] == 0
                    shared[other] += 1
        for other in met[:n_met]:
            overlap, shared[other] = shared[other], 0
            if hub >= 0 and overlap >= s - 1:
                theirs = members[offsets[other] : offsets[other + 1]]
                overlap += theirs[np.searchsorted(theirs[:-1], hub)] == hub
            if overlap >= s and other != row:
                if len(indices):
                    indices[places[other]] = row
                if len(counts):
                    counts[places[other]] = overlap
                places[other] += 1
                total += 1
        if total > MAX_ENTRIES:
            break
    return total
