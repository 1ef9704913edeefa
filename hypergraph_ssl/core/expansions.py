"""The Laplacians of the graphs in which each hyperedge is a clique."""

import numpy as np

from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.core.removals import in_size_range
from hypergraph_ssl.core.storage import Storage
from hypergraph_ssl.core.types import Sizes, SkeletonWeights
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian, Laplacian, PairLaplacian


def clique_laplacian(storage: Storage) -> CliqueLaplacian:
    """That of the clique expansion, in factored form."""
    return CliqueLaplacian(storage.by_edge, _weights_over_sizes(storage))


def skeleton_laplacian(storage: Storage, size: Sizes, weights: SkeletonWeights) -> Laplacian:
    """That of the pairs inside the hyperedges of some sizes."""
    check_choice(weights, "weights", "binary", "sum", "clique")
    is_chosen = in_size_range(storage.by_edge.lengths(), size)
    pair_weights = _weights_over_sizes(storage) if weights == "clique" else storage.edges.weights
    cliques = CliqueLaplacian(storage.by_edge, np.where(is_chosen, pair_weights, 0))
    return PairLaplacian(cliques.pairs()) if weights == "binary" else cliques


def _weights_over_sizes(storage: Storage) -> np.ndarray:
    """w(e)/|e| for each hyperedge that is not empty."""
    return storage.edges.weights / np.maximum(storage.by_edge.lengths(), 1)
