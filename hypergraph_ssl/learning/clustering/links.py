"""The links that groups are found on, in a form that does not depend on the input's order."""

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.learning.affinity import Affinity, balancing_factor
from hypergraph_ssl.learning.clustering.leiden.level import Level, make_level
from hypergraph_ssl.solvers.laplacians.base import Links

_SINGLE = np.finfo(np.float32)


def links_of(affinity: Affinity) -> Links:
    """The data's own links, plus as much weight again between nodes with similar features."""
    links = affinity.original.links()
    similar = affinity.similar
    if similar is None:
        return links
    factor = balancing_factor(affinity.original, similar)
    pairs = links.pairs.to_scipy() + factor * similar.weights.to_scipy()
    return links._replace(pairs=CSR.from_scipy(pairs))


def order_of_ids(nodes: pd.Index) -> np.ndarray | None:
    """The nodes' positions in the order of their ids, or None if they are in that order."""
    if nodes.is_monotonic_increasing:
        return None
    try:
        return nodes.argsort()
    except TypeError:  # ids such as 1 and "a" have no order, but their spellings do
        return nodes.map(repr).argsort(kind="stable")


def canonical(links: Links, order: np.ndarray | None) -> Links:
    """The links among the nodes at these positions, which are whole components, or among all.

    In the order of the ids, a search on them goes alike however the input was arranged.
    """
    return _in_single_precision(links if order is None else _reordered(links, order))


def _reordered(links: Links, order: np.ndarray) -> Links:
    positions = np.full(len(links.pairs), -1, links.cliques.indices.dtype)
    positions[order] = np.arange(len(order))

    def renumbered(rows: CSR) -> CSR:
        return CSR(rows.offsets, positions[rows.indices], rows.values, len(order))

    is_kept = positions[links.cliques.indices[links.cliques.offsets[:-1]]] >= 0
    pairs, cliques = links.pairs.take(order), links.cliques.take(is_kept)
    return Links(renumbered(pairs), renumbered(cliques), links.weights[is_kept])


def _in_single_precision(links: Links) -> Links:
    """The links over their largest weight, `rounded`."""
    pairs, cliques, weights = links
    scale = max(weights.max(initial=0), pairs.entry_values().max(initial=0)) or 1.0
    if pairs.values is not None or scale != 1:
        pairs = pairs.with_values(rounded(pairs.entry_values() / scale))
    if cliques.values is not None:
        cliques = cliques.with_values(rounded(cliques.values))
    return Links(pairs, cliques, rounded(weights / scale))


def rounded(weights: np.ndarray) -> np.ndarray:
    """Positive weights with half their digits. Their sums are then exact, in any order."""
    return np.clip(weights, _SINGLE.tiny, _SINGLE.max).astype(np.float32).astype(float)


def first_level(links: Links) -> Level:
    """The level of the nodes themselves, whose volumes are their degrees."""
    pairs, cliques, weights = links
    if cliques.values is None:
        in_cliques = cliques.to_scipy(bool).T @ (weights * (cliques.lengths() - 1))
    else:
        owners = cliques.entry_rows()
        others = cliques.sums()[owners] - cliques.values
        terms = weights[owners] * cliques.values * others
        in_cliques = np.bincount(cliques.indices, terms, len(pairs))
    sizes = cliques.lengths().astype(float)
    return make_level(pairs, cliques, weights, sizes, pairs.sums() + in_cliques)
