"""Fetching what the next nodes will read, on levels that are too large for the caches."""

import numpy as np

from hypergraph_ssl._sparse.compilation import called_by_kernels, prefetch
from hypergraph_ssl.learning.clustering.leiden.level import Level

_FROM_NODES = 300_000  # with fewer, looking ahead costs more than it saves


@called_by_kernels
def look_ahead(
    level: Level, nodes: np.ndarray, i: int, groups: np.ndarray, by_group: tuple[np.ndarray, ...]
) -> None:
    """Before node i has its turn, fetch for the next four, each one step further on its way."""
    if len(groups) < _FROM_NODES or i + 4 >= len(nodes):
        return
    offsets, neighbors, values = level.pairs
    prefetch(offsets, nodes[i + 4])
    prefetch(neighbors, offsets[nodes[i + 3]])
    prefetch(neighbors, offsets[nodes[i + 3] + 1])
    prefetch(values, offsets[nodes[i + 3]])
    for entry in range(offsets[nodes[i + 2]], offsets[nodes[i + 2] + 1]):
        prefetch(groups, neighbors[entry])
    for entry in range(offsets[nodes[i + 1]], offsets[nodes[i + 1] + 1]):
        group = groups[neighbors[entry]]
        for array in by_group:
            prefetch(array, group)
