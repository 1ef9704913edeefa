"""Random hypergraphs with given degrees and sizes.

Both models list each node as often as its degree, shuffle that list of stubs, and cut it into
hyperedges.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hypergraph_ssl._sparse.csr import index_type
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.analysis.generators.stubs import swap_out_repeats
from hypergraph_ssl.core.attributes import check_weights
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_members


def chung_lu(degrees: ArrayLike, sizes: ArrayLike, random_state: RandomState = None) -> Hypergraph:
    """A random hypergraph with about these degrees and sizes.

    Node i joins hyperedge e a Poisson number of times, with mean ``degrees[i] * sizes[e] /
    sum(degrees)``. Repeats count once, so the largest degrees and sizes fall a little short.

    Parameters
    ----------
    degrees : array-like of shape (n_nodes,)
        The expected degrees, which need not be whole numbers.
    sizes : array-like of shape (n_edges,)
        The expected sizes, with the same sum.
    random_state : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    Hypergraph
        On the nodes 0, 1, 2, ...

    See Also
    --------
    configuration_model : With exactly these degrees and sizes.

    Examples
    --------
    >>> chung_lu([3] * 40, [4] * 30, random_state=0).n_edges
    30
    """
    mean_degrees, mean_sizes = _checked_sequences(degrees, sizes)
    rng = np.random.default_rng(random_state)
    drawn_sizes = rng.poisson(mean_sizes)
    if drawn_sizes.any():
        drawn_degrees = rng.multinomial(drawn_sizes.sum(), mean_degrees / mean_degrees.sum())
    else:
        drawn_degrees = np.zeros(len(mean_degrees), np.int64)
    members = _shuffled_stubs(drawn_degrees, rng)
    return hypergraph_from_members(drawn_sizes, members, pd.RangeIndex(len(mean_degrees)))


def configuration_model(
    degrees: ArrayLike, sizes: ArrayLike, random_state: RandomState = None
) -> Hypergraph:
    """A random hypergraph with exactly these degrees and sizes.

    Memberships are matched at random, and a node that lands twice in a hyperedge is then swapped
    out. The result is close to uniform where such repeats are rare.

    Parameters
    ----------
    degrees : array-like of int of shape (n_nodes,)
        The number of hyperedges at each node.
    sizes : array-like of int of shape (n_edges,)
        The number of nodes in each hyperedge, with the same sum.
    random_state : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    Hypergraph
        On the nodes 0, 1, 2, ...

    Raises
    ------
    ValueError
        If no hypergraph has these degrees and sizes, or so few do that the swaps find none.

    See Also
    --------
    chung_lu : With these degrees and sizes on average.
    shuffle : With a given hypergraph's degrees, sizes and ids, however dense it is.

    Examples
    --------
    >>> H = configuration_model([2, 2, 1, 1], [3, 3], random_state=0)
    >>> H.degrees(), H.sizes()
    (array([2, 2, 1, 1]), array([3, 3]))
    """
    degrees, sizes = _checked_sequences(degrees, sizes)
    if (degrees % 1).any() or (sizes % 1).any():
        raise ValueError("Degrees and sizes must be whole numbers; chung_lu takes expected ones.")
    degrees = degrees.astype(np.int64)
    sizes = sizes.astype(np.int64)
    if not _is_realizable(degrees, sizes):
        raise ValueError("No hypergraph has these degrees and sizes: a node would have to repeat.")
    rng = np.random.default_rng(random_state)
    members = _shuffled_stubs(degrees, rng)
    if not swap_out_repeats(sizes, members, rng):
        raise ValueError(
            "These degrees and sizes leave too little freedom; "
            "try chung_lu, or shuffle a hypergraph that has them."
        )
    return hypergraph_from_members(sizes, members, pd.RangeIndex(len(degrees)))


def _checked_sequences(degrees: ArrayLike, sizes: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """A user's degrees and sizes as floats."""
    degrees = check_weights(degrees, len(unwrap(degrees)), "degrees", "node {}".format)
    sizes = check_weights(sizes, len(unwrap(sizes)), "sizes", "hyperedge {}".format)
    if not np.isclose(degrees.sum(), sizes.sum(), rtol=1e-9):
        raise ValueError(
            f"The degrees sum to {degrees.sum():,.10g} and the sizes to {sizes.sum():,.10g}, "
            "but both must count the same memberships."
        )
    check_entries(sizes.sum(), "The incidence", "Ask for fewer or smaller hyperedges.")
    return degrees, sizes


def _is_realizable(degrees: np.ndarray, sizes: np.ndarray) -> bool:
    """Gale and Ryser's test: the k largest hyperedges can draw on each node at most k times."""
    n_edges = len(sizes)
    n_with_degree = np.bincount(np.minimum(degrees, n_edges), minlength=n_edges + 1)
    n_with_at_least = np.cumsum(n_with_degree[::-1])[::-1]
    # Both are for k = 1, 2, ..., and the supply is the sum of min(degree, k) over the nodes.
    supply = np.cumsum(n_with_at_least[1:])
    demand = np.cumsum(np.sort(sizes)[::-1])
    return bool((demand <= supply).all())


def _shuffled_stubs(degrees: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    nodes = np.arange(len(degrees), dtype=index_type(len(degrees)))
    return rng.permutation(np.repeat(nodes, degrees))
