"""The links that groups are found on, in a form that does not depend on the input's order."""

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.learning.affinity import Affinity, balancing_factor
from hypergraph_ssl.learning.clustering.leiden.level import (
    Level,
    Rows,
    in_single_precision,
    make_level,
)
from hypergraph_ssl.solvers.laplacians.base import Links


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
    """The nodes' positions in the order of their ids, or None if they are in that order.

    A search in that order goes alike, however the input was arranged.
    """
    if nodes.is_monotonic_increasing:
        return None
    try:
        return nodes.argsort()
    except TypeError:  # ids such as 1 and "a" have no order, but their spellings do
        return nodes.map(repr).argsort(kind="stable")


def reordered(links: Links, order: np.ndarray) -> Links:
    """The links among the nodes at these positions, which are whole components."""
    positions = np.full(len(links.pairs), -1, links.cliques.indices.dtype)
    positions[order] = np.arange(len(order))

    def renumbered(rows: CSR) -> CSR:
        return CSR(rows.offsets, positions[rows.indices], rows.values, len(order))

    is_kept = positions[links.cliques.indices[links.cliques.offsets[:-1]]] >= 0
    pairs, cliques = links.pairs.take(order), links.cliques.take(is_kept)
    return Links(renumbered(pairs), renumbered(cliques), links.weights[is_kept])


def first_level(links: Links) -> Level:
    """The level of the nodes themselves, with their degrees as volumes, in `unit_of` weight."""
    pairs, cliques, weights = links
    unit = unit_of(links)
    if pairs.values is not None or unit != 1:
        pairs = pairs.with_values(pairs.entry_values() / unit)
    weights = in_single_precision(weights / unit).astype(float)
    if cliques.values is None:
        in_cliques = cliques.to_scipy(bool).T @ (weights * (cliques.lengths() - 1))
    else:
        values, owners = in_single_precision(cliques.values), cliques.entry_rows()
        others = cliques.with_values(values).sums()[owners] - values
        in_cliques = np.bincount(cliques.indices, weights[owners] * values * others, len(pairs))
    rows = Rows.of(pairs)
    sizes = cliques.lengths().astype(float)
    return make_level(rows, cliques, weights, sizes, rows.sums() + in_cliques)


def unit_of(links: Links) -> float:
    """The largest weight of a pair or a clique, or 1 if there is none."""
    return max(links.weights.max(initial=0), links.pairs.entry_values().max(initial=0)) or 1.0
