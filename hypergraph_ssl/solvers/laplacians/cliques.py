"""The Laplacian of a sum of cliques, which is never expanded into pairs."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._sparse.gram import gram, gram_entries_bound, gram_steps
from hypergraph_ssl._utils.limits import MATRIX_FREE, too_many_entries
from hypergraph_ssl.solvers.laplacians.base import (
    AdjacencyFactors,
    Laplacian,
    Links,
    largest_over_smallest,
    steps_from,
)
from hypergraph_ssl.solvers.laplacians.reweighted import NodeMeans, NodeProducts
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator
from hypergraph_ssl.solvers.operators.differences import DifferenceForm

_MODERATE = 1e8  # factors and weight ratios within this of 1 are safe to apply around a product
_DENSE_INCIDENCE_ENTRIES = 1_000_000  # up to here, BLAS forms the dense matrix soonest


class CliqueLaplacian(Laplacian):
    """The Laplacian of cliques. A product is two passes over their members.

    Row e of ``cliques`` lists the members of one clique, with a value g for each. In it the pair
    (i, j) weighs ``weights[e] * g[i] * g[j]``.

    Attributes
    ----------
    kept
        A mask of the given cliques that join anything. All other attributes are about those.
    by_node
        The transpose of ``cliques``.
    """

    def __init__(self, cliques: CSR, weights: np.ndarray) -> None:
        if cliques.values is not None and not cliques.values.all():
            cliques = cliques.where(cliques.values > 0)
        self.kept = (weights > 0) & (cliques.lengths() > 1)
        self.cliques = cliques.take(self.kept)
        self.weights = weights[self.kept]
        self.by_node = self.cliques.transposed()
        self.size = cliques.n_columns
        self.cost = 2 * self.cliques.nnz + self.size
        self.weight_ratio = largest_over_smallest(self.weights)
        self.weight_ratio *= largest_over_smallest(self.cliques.values) ** 2

        totals = self.cliques.sums()
        self.loop_degrees = DEFAULT_BACKEND.vector_product(self.by_node, self.weights * totals)
        # Subtracting the self-loops from those would lose a degree that is small beside them.
        if self.by_node.values is None:
            self.degrees = DEFAULT_BACKEND.vector_product(self.by_node, self.weights * (totals - 1))
        else:
            others = totals[self.by_node.indices] - self.by_node.values
            links = self.by_node.with_values(self.by_node.values * others)
            self.degrees = DEFAULT_BACKEND.vector_product(links, self.weights)

    def _subtract_links(self, diagonal: np.ndarray, block: Block, backend: Backend) -> Block:
        clique_sums = backend.product(self.cliques, block, self.weights)
        return backend.subtract_product(diagonal, block, self.by_node, clique_sums)

    def _difference_form(self) -> DifferenceForm:
        """Each member less its clique's first, under the same cliques with no member in common."""
        cliques = self.cliques
        disjoint = CSR(cliques.offsets, np.arange(cliques.nnz), cliques.values, cliques.nnz)
        inner = CliqueLaplacian(disjoint, self.weights)
        inner.weight_ratio = 1.0  # no two of its weights meet in one sum
        first_members = cliques.indices[cliques.offsets[cliques.entry_rows()]]
        return DifferenceForm(cliques.indices, first_members, inner, self.size)

    @cached_property
    def null_space(self) -> NullSpace:
        return NullSpace(column_components(self.cliques), np.ones(self.size))

    def pair_weights(self) -> CSR:
        return CSR.from_scipy(self.adjacency())

    def adjacency(self) -> sp.csr_array:
        return self._expand(self.weights)

    def pairs(self) -> CSR:
        """The pattern of W."""
        return CSR.from_scipy(self._expand(None))

    def _expand(self, weights: np.ndarray | None) -> sp.csr_array:
        matrix = gram(self.by_node, self.cliques, weights)
        if matrix is None:
            advice = f"{MATRIX_FREE} Skeletons do too, with weights='sum' or 'clique'."
            raise too_many_entries(2 * self.max_pairs(), "The expanded graph", advice)
        return matrix

    def max_pairs(self) -> float:
        return gram_entries_bound(self.by_node, self.cliques) // 2

    def adjacency_factors(self) -> AdjacencyFactors:
        members = self.by_node.entry_values()
        weighted = members * self.weights[self.by_node.indices]
        self_loops = self.by_node.with_values(members * weighted).sums()
        return AdjacencyFactors(self.by_node.with_values(weighted), self.cliques, self_loops)

    def links(self) -> Links:
        return Links(CSR.empty(self.size, self.size), self.cliques, self.weights)

    def dense(self) -> np.ndarray:
        if self.size * len(self.cliques) > _DENSE_INCIDENCE_ENTRIES:
            return super().dense()
        incidence = self.cliques.to_scipy().toarray()
        matrix = -(incidence.T * self.weights) @ incidence
        np.fill_diagonal(matrix, self.degrees)
        return matrix

    def is_explicit(self) -> bool:
        return gram_steps(self.cliques) <= 2 * self.cost

    def jacobi_diagonal(self) -> np.ndarray:
        """The star expansion's degrees, which save about a sixth of the iterations."""
        return np.minimum(self.loop_degrees, 2 * self.degrees)

    def preconditioning_matrix(self) -> sp.csr_array:
        """The star expansion's Laplacian: eliminating its centres gives exactly this one."""
        totals = self.cliques.sums()
        spokes = sp.diags_array(self.weights * totals) @ self.cliques.to_scipy()
        nodes = sp.diags_array(self.loop_degrees)
        centres = sp.diags_array(self.weights * totals**2)
        return sp.block_array([[nodes, -spokes.T], [-spokes, centres]], format="csr")

    def with_component_factors(self, factors: np.ndarray) -> CliqueLaplacian:
        first_members = self.cliques.indices[self.cliques.offsets[:-1]]
        return CliqueLaplacian(self.cliques, self.weights * factors[first_members])

    def with_node_products(self, factors: np.ndarray) -> Operator:
        are_moderate = np.all((factors > 1 / _MODERATE) & (factors < _MODERATE))
        if are_moderate and self.weight_ratio < _MODERATE:
            return NodeProducts(self, factors)  # which needs no copy of the incidences
        # Each clique's values are scaled to sum to 1, so that single precision can hold them.
        values = self.cliques.entry_values() * factors[self.cliques.indices]
        totals = self.cliques.with_values(values).sums()
        shares = self.cliques.with_values(values / totals[self.cliques.entry_rows()])
        return CliqueLaplacian(shares, self.weights * totals**2)

    def with_node_means(self, factors: np.ndarray) -> Operator:
        return NodeMeans(self, factors)

    def hops(self, sources: np.ndarray) -> np.ndarray:
        """In the star expansion, an edge takes two steps."""
        return steps_from(sources, self.preconditioning_matrix())[: self.size] / 2

    def describe(self) -> str:
        return f"factored into {len(self.cliques):,} cliques"
