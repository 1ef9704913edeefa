"""The links that groups are found on, in a form that does not depend on the input's order."""

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.clustering.leiden.level import Level, make_level
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.solvers.laplacians.base import Links

_SINGLE = np.finfo(np.float32)


def links_of(data: Data) -> Links:
    """The data's own links, plus as much weight again between nodes with similar features."""
    affinity = Affinity.of(data)
    links = affinity.original.links()
    similar = affinity.similar
    if similar is None or not similar.degrees.any():
        return links
    own_degrees = affinity.original.degrees
    factor = _mean_of_positive(own_degrees) / _mean_of_positive(similar.degrees)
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


def reordered(links: Links, order: np.ndarray) -> Links:
    """The links among the nodes at these positions, which must hold whole components."""
    positions = np.full(len(links.pairs), -1, links.cliques.indices.dtype)
    positions[order] = np.arange(len(order))

    def renumbered(rows: CSR) -> CSR:
        return CSR(rows.offsets, positions[rows.indices], rows.values, len(order))

    is_kept = positions[links.cliques.indices[links.cliques.offsets[:-1]]] >= 0
    pairs, cliques = links.pairs.take(order), links.cliques.take(is_kept)
    return Links(renumbered(pairs), renumbered(cliques), links.weights[is_kept])


def first_level(links: Links) -> Level:
    """The level of the nodes themselves, with weights whose largest is about 1."""
    pairs, cliques, weights = links
    scale = max(weights.max(initial=0), pairs.entry_values().max(initial=0)) or 1.0
    weights = rounded(weights / scale)
    if pairs.values is not None or scale != 1:
        pairs = pairs.with_values(rounded(pairs.entry_values() / scale))
    if cliques.values is None:
        shares = cliques.to_scipy(bool).T @ (weights * (cliques.lengths() - 1))
    else:
        values, owners = rounded(cliques.values), cliques.entry_rows()
        cliques = cliques.with_values(values)
        degrees = weights[owners] * values * (cliques.sums()[owners] - values)
        shares = np.bincount(cliques.indices, degrees, len(pairs))
    sizes = cliques.lengths().astype(float)
    return make_level(pairs, cliques, weights, sizes, pairs.sums() + shares)


def rounded(weights: np.ndarray) -> np.ndarray:
    """Positive weights with half their digits. Their sums are then exact, in any order."""
    return np.clip(weights, _SINGLE.tiny, _SINGLE.max).astype(np.float32).astype(float)


def _mean_of_positive(degrees: np.ndarray) -> float:
    return float(degrees[degrees > 0].mean()) if degrees.any() else 1.0
