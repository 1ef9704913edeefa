"""The compiled loops of a `Sweep`. Importing this module loads numba.

Each variable that `load` fills holds a whole row of a block, so one pass serves all its classes.
No row of the matrices that they visit is empty.
"""

import numpy as np
from numpy import uintp

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl._sparse.simd import Lanes, fma, load, maximum, minimum, store, zeros

Array = np.ndarray


@kernel
def summarize_cliques(
    offsets: Array,
    members: Array,
    weights: Array,
    u: Array,
    sums: Array,
    maxima: Array,
    minima: Array,
    lanes: Lanes,
) -> None:
    """Fill in the weighted sum, the maximum and the minimum of u over each clique."""
    for clique in range(len(offsets) - 1):
        total = zeros(u, lanes)
        highest = lowest = load(u, members[offsets[clique]], lanes)
        for k in range(offsets[clique], offsets[clique + 1]):
            value = load(u, members[uintp(k)], lanes)
            total = fma(weights[uintp(k)], value, total)
            highest = maximum(highest, value)
            lowest = minimum(lowest, value)
        store(sums, clique, total)
        store(maxima, clique, highest)
        store(minima, clique, lowest)


@kernel
def sweep(
    offsets: Array,
    links: Array,
    weights: Array,
    sum_factors: Array,
    own_factors: Array,
    extreme_factor: float,
    cliques: tuple[Array, Array, Array] | None,
    free_rows: Array,
    u: Array,
    lanes: Lanes,
) -> None:
    """Set each free row of u to the right side of its `Equation`.

    A link leads to a row of the ``cliques``' sums, maxima and minima, or without those to a node.
    """
    for i in free_rows:
        own_value = load(u, i, lanes)
        total = zeros(u, lanes)
        # The extremes start from a value that is among them: a node belongs to its own cliques.
        highest = lowest = load(u, links[offsets[i]], lanes) if cliques is None else own_value
        for k in range(offsets[i], offsets[i + 1]):
            j = links[uintp(k)]
            if cliques is None:
                term = high = low = load(u, j, lanes)
            else:
                sums, maxima, minima = cliques
                term = load(sums, j, lanes)
                high = load(maxima, j, lanes)
                low = load(minima, j, lanes)
            total = fma(weights[uintp(k)], term, total)
            highest = maximum(highest, high)
            lowest = minimum(lowest, low)
        result = fma(own_factors[i], own_value, 0)
        result = fma(sum_factors[i], total, result)
        result = fma(extreme_factor, fma(1, highest, lowest), result)
        store(u, i, result)
