"""A start for the search where merging neighbours has found little more than chance.

In a large, sparse input with a few wide groups, each merge rests on one link, and so each level's
communities are less pure than the last. A random walk amplifies the trace of the groups that they
keep, as in the power method.
"""

import numpy as np

from hypergraph_ssl.learning.clustering.leiden.level import without_gaps
from hypergraph_ssl.learning.smoothing import smooth
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian, PairLaplacian
from hypergraph_ssl.solvers.laplacians.base import Links
from hypergraph_ssl.solvers.operators import Sum

_N_GROUPS = 8
_STEPS = 24
_MANY = 32  # communities
_LOW_MODULARITY = 0.5


def looks_like_chance(volumes: np.ndarray, modularity: float) -> bool:
    """Whether communities of these volumes are many, and yet have a low modularity."""
    shares = volumes / volumes.sum()
    return modularity < _LOW_MODULARITY and bool(shares @ shares < 1 / _MANY)


def walk_start(links: Links, communities: np.ndarray) -> np.ndarray:
    """Deal the communities into a few groups, and join the nodes whose walks favour the same."""
    terms = PairLaplacian(links.pairs), CliqueLaplacian(links.cliques, links.weights)
    laplacian = Sum([(1.0, term) for term in terms if term.degrees.any()])
    degrees = laplacian.diagonal()
    dealt = communities % _N_GROUPS
    chance = np.bincount(dealt, degrees, _N_GROUPS) / degrees.sum()
    surplus = np.subtract(dealt[:, None] == np.arange(_N_GROUPS), chance, dtype=np.float32)
    is_ahead = smooth(laplacian, surplus, share=1, steps=_STEPS) > 0
    return without_gaps(is_ahead @ 2 ** np.arange(_N_GROUPS))
