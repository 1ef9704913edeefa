"""The compiled loop of sparse label propagation. Importing this module loads numba."""

import numpy as np

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl._sparse.simd import Lanes, fma, load, maximum, minimum, multiply, store

Array = np.ndarray


@kernel
def dual_step(
    first: Array,
    second: Array,
    weights: Array,
    scaled_v: Array,
    z: Array,
    divergence: Array,
    lanes: Lanes,
) -> None:
    """`PrimalDual._dual_step` in one pass over the pairs. With a factor ±1, `fma` only adds."""
    for pair in range(len(weights)):
        i = first[pair]
        j = second[pair]
        difference = fma(-1, load(scaled_v, j, lanes), load(scaled_v, i, lanes))
        moved = fma(1, difference, load(z, pair, lanes))
        clipped = minimum(maximum(moved, -1), 1)
        store(z, pair, clipped)
        flow = multiply(weights[pair], clipped)
        store(divergence, i, fma(1, flow, load(divergence, i, lanes)))
        store(divergence, j, fma(-1, flow, load(divergence, j, lanes)))
