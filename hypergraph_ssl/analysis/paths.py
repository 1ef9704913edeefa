"""Components, distances and centralities along s-walks.

An s-walk on nodes steps between nodes that share at least s hyperedges, and one on hyperedges
between those that share at least s nodes. Steps are counted, not weighed.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse import csgraph

from hypergraph_ssl._sparse.components import column_components, graph_components
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.analysis.expansions import MAX_STEPS, Side, overlaps, sides, star
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph

_BATCH = 64  # vertices of small components that are searched together
_SAMPLED_ABOVE = 128  # vertices in a component
_DISTANCES = 4_000_000  # held at once


def s_components(hypergraph: Hypergraph, s: int = 1, on: Side = "nodes") -> pd.Series:
    """The s-connected component of each node or hyperedge, numbered as first met.

    Examples
    --------
    >>> s_components(Hypergraph([[0, 1, 2], [1, 2, 3], [3, 4]]), s=2, on="edges").tolist()
    [0, 0, 1]
    """
    rows, columns, index = sides(hypergraph, on)
    labels = column_components(columns) if s == 1 else graph_components(overlaps(rows, columns, s))
    return pd.Series(labels, index, np.int64, name="component")


def s_distances(
    hypergraph: Hypergraph,
    sources: Iterable[Hashable] | None = None,
    s: int = 1,
    on: Side = "nodes",
) -> pd.DataFrame:
    """The fewest steps of an s-walk from each source (a column) to everything (the rows).

    The default sources are all nodes, or all hyperedges. Where no walk leads, it is infinite.

    Examples
    --------
    >>> s_distances(Hypergraph([["a", "b", "c"], ["c", "d"], ["e"]]), ["a"])["a"].tolist()
    [0.0, 1.0, 1.0, 2.0, inf]
    """
    rows, columns, index = sides(hypergraph, on)
    kind = "node" if on == "nodes" else "hyperedge"
    starts = np.arange(len(index)) if sources is None else ids.locate(index, sources, kind)
    check_entries(len(starts) * len(index), "The table of distances", "Pass fewer sources.")
    # At s = 1, two steps in the star expansion make one, and no hub is expanded.
    links, stride = (star(rows, columns), 2) if s == 1 else (overlaps(rows, columns, s), 1)
    table = np.empty((len(starts), len(index)))
    for part, distances in _searches(links.with_values(None).to_scipy(), starts):
        table[part] = distances[:, : len(index)] / stride
    return pd.DataFrame(table.T, index, index[starts], copy=False)


def s_closeness(hypergraph: Hypergraph, s: int = 1, on: Side = "nodes") -> pd.Series:
    """One over the mean s-distance to the rest of the component; 0 for a loner.

    Like `s_harmonic` and `s_eccentricity`, it searches each component once from every vertex.

    Examples
    --------
    >>> s_closeness(Hypergraph([[0, 1], [1, 2]])).round(2).tolist()
    [0.67, 1.0, 0.67]
    """

    def closeness(distances: np.ndarray) -> np.ndarray:
        return np.count_nonzero(distances, axis=1) / distances.sum(axis=1)

    return _from_distances(hypergraph, s, on, closeness).rename("closeness")


def s_harmonic(hypergraph: Hypergraph, s: int = 1, on: Side = "nodes") -> pd.Series:
    """The sum of one over the s-distance to each of the others.

    Examples
    --------
    >>> s_harmonic(Hypergraph([[0, 1], [1, 2]])).tolist()
    [1.5, 2.0, 1.5]
    """

    def harmonic(distances: np.ndarray) -> np.ndarray:
        return np.reciprocal(distances, out=distances, where=distances > 0).sum(axis=1)

    return _from_distances(hypergraph, s, on, harmonic).rename("harmonic")


def s_eccentricity(hypergraph: Hypergraph, s: int = 1, on: Side = "nodes") -> pd.Series:
    """The greatest s-distance within the component. Its maximum is the s-diameter.

    Examples
    --------
    >>> s_eccentricity(Hypergraph([[0, 1], [1, 2]])).tolist()
    [2, 1, 2]
    """
    farthest = _from_distances(hypergraph, s, on, lambda distances: distances.max(axis=1))
    return farthest.astype(np.int64).rename("eccentricity")


def s_betweenness(
    hypergraph: Hypergraph,
    s: int = 1,
    on: Side = "nodes",
    samples: int | None = None,
    random_state: int | np.random.Generator | None = None,
) -> pd.Series:
    """The share of shortest s-walks that pass through each vertex, averaged over all other pairs.

    networkx searches each component from every vertex. With ``samples`` it starts from only that
    many in a component of over 128 vertices, which gives an unbiased estimate.

    Examples
    --------
    >>> s_betweenness(Hypergraph([[0, 1], [1, 2]])).tolist()
    [0.0, 1.0, 0.0]
    """
    import networkx as nx

    if samples is not None:
        check_count(samples, "samples", 1)
    rng = np.random.default_rng(random_state)
    index, batches = _batches(hypergraph, s, on, smallest=3, samples=samples)
    scores = np.zeros(len(index))
    for vertices, links in batches:
        upper = sp.triu(links, format="coo")
        whole = nx.Graph(zip(upper.row.tolist(), upper.col.tolist(), strict=True))
        for part in nx.connected_components(whole):
            size = len(part)
            graph = whole if size == len(whole) else nx.Graph(whole.edges(part))
            if 2 * graph.number_of_edges() == size * (size - 1):  # nothing lies between in a clique
                continue
            sources = sorted(part)
            if samples is not None and size > max(samples, _SAMPLED_ABOVE):
                sources = np.sort(rng.choice(sources, samples, replace=False)).tolist()
            found = nx.betweenness_centrality_subset(graph, sources, part)
            scores[vertices[list(found)]] = np.fromiter(found.values(), float) * size / len(sources)
    pairs = max((len(index) - 1) * (len(index) - 2) / 2, 1)
    return pd.Series(scores / pairs, index, name="betweenness")


def _from_distances(
    hypergraph: Hypergraph, s: int, on: Side, score: Callable[[np.ndarray], np.ndarray]
) -> pd.Series:
    """Score each vertex from its row of distances, in which 0 also stands for no walk."""
    index, batches = _batches(hypergraph, s, on, smallest=2)
    scores = np.zeros(len(index))
    for vertices, links in batches:
        for part, distances in _searches(links, np.arange(len(vertices))):
            distances[np.isinf(distances)] = 0
            scores[vertices[part]] = score(distances)
    return pd.Series(scores, index)


def _batches(
    hypergraph: Hypergraph, s: int, on: Side, smallest: int, samples: int | None = None
) -> tuple[pd.Index, Iterator[tuple[np.ndarray, sp.csr_array]]]:
    """The line graph in pieces that no link joins, without the components below a size."""
    rows, columns, index = sides(hypergraph, on)
    links = overlaps(rows, columns, s)
    labels = graph_components(links)
    sizes = np.bincount(labels)[labels]
    if np.minimum(sizes, samples or np.inf) @ links.lengths() > MAX_STEPS:
        raise ValueError(
            f"Searching from every vertex would follow over {MAX_STEPS:.0e} links, the limit. "
            "Raise s, give s_distances a few sources, or give s_betweenness some samples."
        )
    order = np.lexsort((labels, sizes))[np.count_nonzero(sizes < smallest) :]
    matrix = links.to_scipy()[order][:, order]
    firsts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    cuts = firsts[(np.diff(firsts // _BATCH, prepend=-1) > 0) | (sizes[order[firsts]] > _BATCH)]
    return index, ((order[a:b], matrix[a:b, a:b]) for a, b in pairwise([*cuts, len(order)]))


def _searches(links: sp.csr_array, starts: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """The distances from some vertices, a few rows at a time."""
    links = links.copy()  # csgraph refuses read-only arrays
    step = max(_DISTANCES // max(links.shape[0], 1), 1)
    for first in range(0, len(starts), step):
        part = slice(first, first + step)
        yield part, csgraph.dijkstra(links, indices=starts[part])
