"""Averaging values over the nodes' neighbours."""

import numpy as np

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl.solvers.operators import Operator


def smooth(laplacian: Operator, values: np.ndarray, share: float, steps: int) -> np.ndarray:
    """Repeat ``x = (1 − share) values + share (the mean of x over each node's neighbours)``.

    A node without neighbours keeps its values.
    """
    backend = DEFAULT_BACKEND
    degrees = laplacian.diagonal()
    step = np.divide(-share, degrees, out=np.zeros(len(degrees)), where=degrees > 0)

    def run(start: np.ndarray) -> np.ndarray:
        x = start
        for _ in range(steps):
            x = backend.combine(laplacian.apply(x, backend), share, x, row_scales=step)
            if share < 1:
                backend.combine(x, 1 - share, start, out=x)
        return x

    return backend.map_blocks(run, values)


def neighbor_means(laplacian: Operator, values: np.ndarray) -> np.ndarray:
    """Each node's weighted mean of its neighbours' values, or zeros if it has no neighbour."""
    means = smooth(laplacian, values, share=1, steps=1)
    means[laplacian.diagonal() == 0] = 0
    return means
