"""How far a hyperedge counts as inside a class, in the hypergraph modularities."""

from typing import Literal, TypeAlias, TypeVar

import numpy as np
from scipy.special import bdtrc as binomial_tail

from hypergraph_ssl._sparse.compilation import called_by_kernels
from hypergraph_ssl.core.hypergraph import Hypergraph

CreditKind: TypeAlias = Literal["linear", "majority", "strict"]
Counts = TypeVar("Counts", float, np.ndarray)


@called_by_kernels
def credit(counts: Counts, sizes: Counts, is_strict: bool, is_linear: bool) -> Counts:
    """The credit of a hyperedge of this size, for a class that has so many of its members."""
    is_inside = counts == sizes if is_strict else 2 * counts > sizes
    return is_inside * (counts / sizes if is_linear else 1.0)


def weight_by_size(hypergraph: Hypergraph) -> np.ndarray:
    """The total weight of the hyperedges of each size. Empty ones do not count."""
    totals = np.bincount(hypergraph.sizes(), hypergraph.weights)
    totals[:1] = 0
    return totals


def expected_credit(totals: np.ndarray, shares: np.ndarray, kind: CreditKind) -> np.ndarray:
    """A class's mean weighted credit, if each member is in it with the probability in ``shares``.

    ``totals`` is the `weight_by_size`.
    """
    sizes = np.flatnonzero(totals)
    d, p = sizes[:, None], np.minimum(shares, 1)
    # A class's count c is binomial, and binomial_tail(k, d, p) is the probability that c > k.
    if kind == "strict":
        credits = p**d
    elif kind == "majority":
        credits = binomial_tail(d // 2, d, p)
    else:
        # This is the mean of c/d over c > d/2, since (c/d) B(c; d, p) = p B(c − 1; d − 1, p).
        credits = p * binomial_tail(d // 2 - 1, d - 1, p)
    return totals[sizes] @ credits
