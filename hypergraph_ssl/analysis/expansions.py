"""Graphs derived from a hypergraph: its star expansion and its s-line graphs."""

from itertools import repeat
from math import comb
from typing import Literal

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl._sparse.gram import gram, gram_steps
from hypergraph_ssl._utils.checks import check_choice, check_count
from hypergraph_ssl._utils.limits import MAX_ENTRIES
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.core.internal import graph_from_laplacian
from hypergraph_ssl.solvers.laplacians import PairLaplacian

Side = Literal["nodes", "edges"]

MAX_STEPS = 1e11  # of any search of overlaps or paths: many minutes
_MAX_PAIRS = 2e8  # ordered pairs of members: a few gigabytes


def star_expansion(hypergraph: Hypergraph) -> Graph:
    """The bipartite graph that joins each hyperedge to its members.

    Its vertices are ``("node", id)`` and then ``("edge", id)``. A link weighs its hyperedge's
    weight times its incidence weight.

    Examples
    --------
    >>> star_expansion(Hypergraph([[0, 1]])).nodes.tolist()
    [('node', 0), ('node', 1), ('edge', 0)]
    """
    check_hypergraph(hypergraph)
    spokes = hypergraph._connecting.to_scipy()
    spokes.data = spokes.data * np.repeat(hypergraph.weights, np.diff(spokes.indptr))
    names = [*zip(repeat("node"), hypergraph.nodes), *zip(repeat("edge"), hypergraph.edges)]
    rows = CSR.from_scipy(spokes)
    links = PairLaplacian(star(rows.transposed(), rows))
    return graph_from_laplacian(links, ids.wrap(np.fromiter(names, object)), ordered=False)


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
        If the graph would have more than 150 million links, or take 10¹¹ comparisons.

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
        lengths, shared = rows.lengths(), links.entry_values()
        unions = lengths[links.entry_rows()] + lengths[links.indices] - shared
        links = links.with_values(shared / unions)
    if on == "nodes":
        ordered, table = hypergraph.ordered, hypergraph._node_table
    else:
        ordered, table = ids.is_range(index), hypergraph._edge_table
    return graph_from_laplacian(PairLaplacian(links), index, ordered, table)


def sides(hypergraph: Hypergraph, on: Side) -> tuple[CSR, CSR, pd.Index]:
    """The incidences that connect, from this side and from the other, and this side's ids."""
    check_hypergraph(hypergraph)
    check_choice(on, "on", "nodes", "edges")
    by_edge, by_node = hypergraph._connecting, hypergraph._connecting_by_node
    if on == "nodes":
        return by_node, by_edge, hypergraph.nodes
    return by_edge, by_node, hypergraph.edges


def star(rows: CSR, columns: CSR) -> CSR:
    """The adjacency of a matrix's rows and, numbered after them, its columns."""
    size = len(rows) + len(columns)
    return CSR.from_lengths(
        np.concatenate([rows.lengths(), columns.lengths()]),
        np.concatenate([rows.indices.astype(index_type(size)) + len(rows), columns.indices]),
        None if rows.values is None else np.concatenate([rows.values, columns.entry_values()]),
        size,
    )


def overlaps(rows: CSR, columns: CSR, s: int, counted: bool = False) -> CSR:
    """For each row, the others that share ``s`` or more of its columns, and perhaps how many."""
    rows, columns, paired = rows.with_values(None), columns.with_values(None), False
    if check_count(s, "s", 1) > 1:
        rows = rows.where(np.repeat(rows.lengths() >= s, rows.lengths()))
        columns = rows.transposed()
        # Rows that share s columns share s(s−1)/2 pairs of columns, and pairs are rarely hubs.
        if gram_steps(rows) < min(gram_steps(columns) / 20, _MAX_PAIRS):
            pairs = _pairs(rows)
            if gram_steps(holders := pairs.transposed()) < gram_steps(columns):
                rows, columns, paired = pairs, holders, True
    links = None
    if gram_steps(columns) <= MAX_STEPS:
        least = comb(s, 2) if paired else s
        links = gram(rows, columns, np.ones(len(columns)) if counted else None, least)
    if links is None:
        raise ValueError(
            f"The {s}-line graph is too large: the limits are {MAX_ENTRIES // 2:,} links and "
            f"{MAX_STEPS:.0e} comparisons. Raise s, or remove the hubs. Components and distances "
            "at s=1 need no line graph."
        )
    if paired and counted:
        links.data = (1 + np.sqrt(1 + 8 * links.data)) / 2
    return CSR.from_scipy(links)


def _pairs(rows: CSR) -> CSR:
    """The same rows, with a column for each pair of columns that a row holds."""
    entries, lengths = np.arange(len(rows.indices)), rows.lengths()
    later = np.repeat(rows.offsets[1:], lengths) - entries - 1
    seconds = np.arange(later.sum()) - np.repeat(np.cumsum(later) - later - entries - 1, later)
    keys = np.repeat(rows.indices.astype(np.int64) * rows.n_columns, later) + rows.indices[seconds]
    codes, distinct = pd.factorize(keys)
    return CSR.from_lengths(lengths * (lengths - 1) // 2, codes, None, len(distinct))
