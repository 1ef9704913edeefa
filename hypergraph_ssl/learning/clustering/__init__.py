"""Groups of nodes, found without labels."""

from hypergraph_ssl.learning.clustering.communities import communities
from hypergraph_ssl.learning.clustering.spectral import cluster, spectral_embedding

__all__ = ["cluster", "communities", "spectral_embedding"]
