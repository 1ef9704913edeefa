"""What every graph Laplacian offers, however it stores its weights."""

from __future__ import annotations

from abc import abstractmethod
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.operators import Operator, Scaled
from hypergraph_ssl.solvers.operators.base import Product
from hypergraph_ssl.solvers.operators.differences import DifferenceForm

_DIFFERENCES_FROM_RATIO = 1e9  # from here on, Dx − Wx loses the faint weights to rounding
_DIFFERENCES_UP_TO_COST = 20_000_000  # each difference takes a row of memory


class AdjacencyFactors(NamedTuple):
    """W as ``outer @ inner - diag(self_loops)``; ``inner`` is None where it is the identity."""

    outer: CSR
    inner: CSR | None
    self_loops: np.ndarray


class Links(NamedTuple):
    """W as ``pairs`` plus cliques, in which (i, j) weighs ``weights[e] * g[i] * g[j]``."""

    pairs: CSR
    cliques: CSR
    weights: np.ndarray


class Laplacian(Operator):
    """D − W, for symmetric weights W that are not negative and have a zero diagonal.

    Attributes
    ----------
    degrees
        The diagonal of D.
    loop_degrees
        The same with the self-loops that the stored form of W has. They cancel in D − W.
    """

    degrees: np.ndarray
    loop_degrees: np.ndarray

    @abstractmethod
    def pair_weights(self) -> CSR:
        """W, pair by pair. Refused if it is too large."""

    @abstractmethod
    def max_pairs(self) -> float:
        """An upper bound on the number of linked pairs, found without listing them."""

    @abstractmethod
    def adjacency_factors(self) -> AdjacencyFactors:
        """W as it is stored."""

    @abstractmethod
    def links(self) -> Links:
        """W as the pairs and cliques that are stored."""

    @abstractmethod
    def preconditioning_matrix(self) -> sp.csr_array: ...

    @abstractmethod
    def with_component_factors(self, factors: np.ndarray) -> Laplacian:
        """The Laplacian of the weights f_i w_ij, for positive f that is constant on components."""

    @abstractmethod
    def with_node_products(self, factors: np.ndarray) -> Operator:
        """The Laplacian of the weights f_i f_j w_ij, for positive factors f."""

    @abstractmethod
    def with_node_means(self, factors: np.ndarray) -> Operator:
        """The Laplacian of the weights (f_i + f_j) w_ij / 2, for positive factors f."""

    @abstractmethod
    def hops(self, sources: np.ndarray) -> np.ndarray:
        """The fewest edges from each node to one of the sources."""

    @abstractmethod
    def describe(self) -> str:
        """A few words on how the weights are stored."""

    @abstractmethod
    def _subtract_links(self, diagonal: np.ndarray, block: Block, backend: Backend) -> Block:
        """``diagonal * x - W @ x``, where W has its self-loops."""

    @abstractmethod
    def _difference_form(self) -> DifferenceForm: ...

    def apply(self, block: Block, backend: Backend) -> Block:
        if self._needs_differences(block):
            return self._differences.apply(block, backend)
        return self._subtract_links(self.loop_degrees, block, backend)

    def shifted_product(self, shift: np.ndarray) -> Product:
        return partial(self._apply_with_diagonal, shift, self.loop_degrees + shift)

    def _apply_with_diagonal(
        self, shift: np.ndarray, diagonal: np.ndarray, block: Block, backend: Backend
    ) -> Block:
        if self._needs_differences(block):
            return self._apply_shifted(shift, block, backend)
        return self._subtract_links(diagonal, block, backend)

    def _needs_differences(self, block: Block) -> bool:
        is_uneven = self.weight_ratio > _DIFFERENCES_FROM_RATIO
        return is_uneven and self.cost < _DIFFERENCES_UP_TO_COST and block.dtype == np.float64

    @cached_property
    def _differences(self) -> DifferenceForm:
        return self._difference_form()

    def diagonal(self) -> np.ndarray:
        return self.degrees

    def adjacency(self) -> sp.csr_array:
        """W, as a new matrix."""
        return self.pair_weights().to_scipy().copy()

    def adjacency_product(self, x: np.ndarray) -> np.ndarray:
        """W @ x, for a vector or any number of columns."""
        self_loops = self.loop_degrees - self.degrees
        minus_product = partial(self._subtract_links, self_loops, backend=DEFAULT_BACKEND)
        return -DEFAULT_BACKEND.map_blocks(minus_product, x)

    def sparse(self) -> sp.csr_array:
        degrees = sp.diags_array(self.degrees, format="csr")
        return sp.csr_array(degrees - self.pair_weights().to_scipy())

    def inverse_root_degrees(self) -> np.ndarray:
        """The diagonal of D^(−1/2), with 1 for an isolated node."""
        return np.where(self.degrees > 0, self.degrees, 1) ** -0.5

    def normalized(self) -> Operator:
        """D^(−1/2) (D − W) D^(−1/2)."""
        return Scaled(self, self.inverse_root_degrees())


def largest_over_smallest(weights: np.ndarray | None) -> float:
    """The weight ratio of positive weights; None stands for ones."""
    if weights is None or len(weights) == 0:
        return 1.0
    return float(weights.max()) / float(weights.min())


def steps_from(sources: np.ndarray, links: sp.csr_array) -> np.ndarray:
    """The fewest links from each vertex to one of the sources."""
    from scipy.sparse.csgraph import dijkstra

    return dijkstra(abs(links), indices=sources, unweighted=True, min_only=True)
