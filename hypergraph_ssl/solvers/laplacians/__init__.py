"""Graph Laplacians D − W, with W stored pair by pair or as a sum of cliques."""

from hypergraph_ssl.solvers.laplacians.base import Laplacian
from hypergraph_ssl.solvers.laplacians.cliques import CliqueLaplacian
from hypergraph_ssl.solvers.laplacians.pairs import PairLaplacian

__all__ = ["CliqueLaplacian", "Laplacian", "PairLaplacian"]
