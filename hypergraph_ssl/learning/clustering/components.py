"""What clustering does with a graph that falls apart."""

import heapq

import numpy as np
import pandas as pd


def takes_part(components: np.ndarray, min_component: float, min_nodes: int) -> np.ndarray:
    """Whether each node's component is large enough. If too few are, all nodes take part."""
    if not 0 <= min_component <= 1:
        raise ValueError(f"min_component must be a share from 0 to 1, not {min_component}.")
    sizes = np.bincount(components)
    is_kept = (sizes >= min_component * sizes.max())[components]
    return is_kept if is_kept.sum() >= min_nodes else np.ones(len(components), bool)


def pack(components: np.ndarray, cluster_sizes: np.ndarray) -> np.ndarray:
    """A cluster for each node: the largest component first, each into the smallest cluster."""
    numbers, _ = pd.factorize(components)
    sizes = np.bincount(numbers)
    clusters = np.empty(len(sizes), int)
    heap = sorted((size, cluster) for cluster, size in enumerate(cluster_sizes.tolist()))
    for component in np.argsort(-sizes, kind="stable").tolist():
        cluster_size, cluster = heap[0]
        clusters[component] = cluster
        heapq.heapreplace(heap, (cluster_size + int(sizes[component]), cluster))
    return clusters[numbers]
