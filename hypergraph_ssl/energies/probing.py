"""The connected components of a matrix that is known only by its products."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from hypergraph_ssl._sparse.backend import spans
from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl._sparse.csr import CSR

_MAX_ENTRIES = 2_000_000_000  # of all the products in one search
_FLOODS = 8  # enough to meet every large component
_COLUMNS_PER_PRODUCT = 16


def find_components(function: Callable[[np.ndarray], ArrayLike], n: int) -> np.ndarray:
    """Flood from a few random nodes, and then read the column of each node that is left."""
    rng = np.random.default_rng(0)
    values = rng.uniform(1, 2, (n, 1))  # random, so that no sum cancels
    seeds = np.full(n, -1)
    n_products = 0
    for seed in rng.integers(n, size=_FLOODS):
        if seeds[seed] < 0:
            reached, earlier = np.arange(n)[:, None] == seed, np.zeros((n, 1), bool)
            while (reached != earlier).any():
                n_products += 1
                _check_budget(n_products * n)
                earlier, reached = reached, _touched(function, values * reached)
            seeds[reached[:, 0]] = seed

    # Each row of these matrices lists nodes that belong together.
    left = np.flatnonzero(seeds < 0)
    _check_budget((n_products + len(left)) * n)
    seeds[left] = left
    groups = [CSR.from_groups(seeds, n).to_scipy(bool)]
    for part in spans(len(left), _COLUMNS_PER_PRODUCT):
        spikes = np.arange(n)[:, None] == left[part]
        groups.append(sp.csr_array(_touched(function, spikes.astype(float)).T))
    return column_components(CSR.from_scipy(sp.vstack(groups, format="csr")))


def mixes_components(
    function: Callable[[np.ndarray], ArrayLike],
    components: np.ndarray,
    values: np.ndarray,
    threshold: float,
) -> bool:
    """Whether a column of ``values`` leaks from one supposed component into another.

    Any two components differ in some binary digit of their numbers, so one product a digit tells.
    """
    places = np.arange(int(components.max()).bit_length() + 1)
    digits = (components[:, None] >> places) & 1
    leaks = np.asarray(function(values * digits))[digits == 0]
    return bool(abs(leaks).max() > threshold)


def _touched(function: Callable[[np.ndarray], ArrayLike], x: np.ndarray) -> np.ndarray:
    return (np.asarray(function(x)) != 0) | (x != 0)


def _check_budget(entries: int) -> None:
    if entries > _MAX_ENTRIES:
        raise ValueError("The function's components take too long to find: pass components=.")
