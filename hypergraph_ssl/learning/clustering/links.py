"""The links that groups are found on, in a form that does not depend on the input's order."""

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.learning.affinity import Affinity, balancing_factor
from hypergraph_ssl.solvers.laplacians.base import Links


def links_of(affinity: Affinity, trust: float) -> Links:
    """The data's own links, plus ``trust`` times as much weight between similar features."""
    links = affinity.original.links()
    similar = affinity.similar
    if similar is None:
        return links
    factor = trust * balancing_factor(affinity.original, similar)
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


def reordered(links: Links, order: np.ndarray | None) -> Links:
    """The links among the nodes at these positions, which are whole components, or among all."""
    if order is None:
        return links
    positions = np.full(len(links.pairs), -1, links.cliques.indices.dtype)
    positions[order] = np.arange(len(order))

    def renumbered(rows: CSR) -> CSR:
        return CSR(rows.offsets, positions[rows.indices], rows.values, len(order))

    is_kept = positions[links.cliques.indices[links.cliques.offsets[:-1]]] >= 0
    pairs, cliques = links.pairs.take(order), links.cliques.take(is_kept)
    return Links(renumbered(pairs), renumbered(cliques), links.weights[is_kept])
