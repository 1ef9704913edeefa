"""B diag(weights) Bᵀ as an array, for few nodes in many small groups."""

import numpy as np
from numpy import uintp

from hypergraph_ssl._sparse.compilation import compiled
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._sparse.gram import gram_steps
from hypergraph_ssl.solvers import blocks

_FEW_NODES = 1_000  # whose matrix stays in the cache


def suits(groups: CSR) -> bool:
    """Whether the array is smaller than the groups, and quicker to fill than by products."""
    n, entries = groups.n_columns, len(groups.indices)
    small = n <= _FEW_NODES and n**2 < 2 * entries
    return small and groups.values is None and 4 * gram_steps(groups) < n * entries


def pair_sums(groups: CSR, weights: np.ndarray) -> np.ndarray:
    """The total weight of the groups that hold both of two nodes; zero on the diagonal."""
    if not blocks.is_compiled(int(gram_steps(groups))):
        sums = ((groups.to_scipy().T * weights) @ groups.to_scipy()).toarray()
        np.fill_diagonal(sums, 0)
        return sums
    sums = np.zeros((groups.n_columns, groups.n_columns))
    compiled(_add_pairs, np.inf)(groups.offsets, groups.indices, weights, sums)
    return sums + sums.T


def _add_pairs(
    offsets: np.ndarray, members: np.ndarray, weights: np.ndarray, sums: np.ndarray
) -> None:
    for group in range(len(weights)):
        weight, stop = weights[group], uintp(offsets[group + 1])
        for i in range(uintp(offsets[group]), stop):
            row = uintp(members[i])
            for k in range(i + uintp(1), stop):
                sums[row, uintp(members[k])] += weight
