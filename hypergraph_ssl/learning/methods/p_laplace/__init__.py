"""The game-theoretic p-Laplacian: its equation as a `sweep`, and the `fixed_point` of that."""

from hypergraph_ssl.learning.methods.p_laplace.method import PLaplace

__all__ = ["PLaplace"]
