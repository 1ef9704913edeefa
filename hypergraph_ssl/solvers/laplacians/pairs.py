"""The Laplacian of weights that are stored pair by pair."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.components import graph_components
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.limits import MATRIX_FREE, check_entries
from hypergraph_ssl.solvers.laplacians.base import (
    AdjacencyFactors,
    Laplacian,
    Links,
    largest_over_smallest,
    steps_from,
)
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Diagonal
from hypergraph_ssl.solvers.operators.differences import DifferenceForm


class PairLaplacian(Laplacian):
    """The Laplacian of explicit weights, which are symmetric, positive and off the diagonal."""

    def __init__(self, weights: CSR) -> None:
        self.weights = weights
        self.size = len(weights)
        self.cost = weights.nnz + self.size
        self.degrees = self.loop_degrees = weights.sums()
        self.weight_ratio = largest_over_smallest(weights.values)

    def _subtract_links(self, diagonal: np.ndarray, block: Block, backend: Backend) -> Block:
        return backend.subtract_product(diagonal, block, self.weights, block)

    def _difference_form(self) -> DifferenceForm:
        upper = sp.triu(self.weights.to_scipy())
        return DifferenceForm(upper.row, upper.col, Diagonal(upper.data), self.size)

    @cached_property
    def null_space(self) -> NullSpace:
        return NullSpace(graph_components(self.weights), np.ones(self.size))

    def pair_weights(self) -> CSR:
        return self.weights

    def max_pairs(self) -> float:
        return self.weights.nnz // 2

    def adjacency_factors(self) -> AdjacencyFactors:
        return AdjacencyFactors(self.weights, None, np.zeros(self.size))

    def links(self) -> Links:
        return Links(self.weights, CSR.empty(0, self.size), np.empty(0))

    def dense(self) -> np.ndarray:
        check_entries(self.size**2, "The dense matrix", MATRIX_FREE)
        matrix = -self.weights.to_scipy().toarray()
        np.fill_diagonal(matrix, self.degrees)
        return matrix

    def is_explicit(self) -> bool:
        return True

    def preconditioning_matrix(self) -> sp.csr_array:
        return self.sparse()

    def diagonal_growth(self) -> np.ndarray:
        """Exactly diag(L²) / diag(L)."""
        values = self.weights.values
        squares = self.weights.with_values(None if values is None else values**2).sums()
        return self.degrees + squares / np.where(self.degrees > 0, self.degrees, 1)

    def with_weights(self, values: np.ndarray) -> PairLaplacian:
        """The Laplacian of the same pairs, with another positive weight for each entry."""
        result = PairLaplacian(self.weights.with_values(values))
        result.null_space = self.null_space
        return result

    def with_component_factors(self, factors: np.ndarray) -> PairLaplacian:
        return self.with_weights(self.weights.entry_values() * self._at_rows(factors))

    def with_node_products(self, factors: np.ndarray) -> PairLaplacian:
        products = self._at_rows(factors) * factors.take(self.weights.indices)
        return self.with_weights(self.weights.entry_values() * products)

    def with_node_means(self, factors: np.ndarray) -> PairLaplacian:
        halves = factors / 2
        means = self._at_rows(halves) + halves.take(self.weights.indices)
        return self.with_weights(self.weights.entry_values() * means)

    def _at_rows(self, factors: np.ndarray) -> np.ndarray:
        """The factor of each entry's row."""
        return factors.repeat(self.weights.lengths())

    def hops(self, sources: np.ndarray) -> np.ndarray:
        return steps_from(sources, self.weights.to_scipy())

    def describe(self) -> str:
        return f"{self.weights.nnz // 2:,} edges"
