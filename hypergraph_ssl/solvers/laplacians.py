"""Graph Laplacians D − W, with W explicit or a sum of cliques."""

from __future__ import annotations

import copy
from abc import abstractmethod
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._sparse.gram import gram, gram_steps
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import MATRIX_FREE, Diagonal, Operator, Scaled, Sum

_DELICATE = 1e9  # contrast from which D x − W x loses the faint weights to rounding
_DIFFERENCES_UP_TO = 20_000_000  # entries, since differences take a row of memory each


class Laplacian(Operator):
    """D − W for symmetric weights W that are not negative, with a zero diagonal."""

    degrees: np.ndarray
    _own: np.ndarray  # the factor of a row's own value in a product

    @abstractmethod
    def adjacency(self) -> sp.csr_array:
        """W, as a new matrix."""

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def _product(self, block: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _ends(self) -> tuple[np.ndarray, np.ndarray, Operator]:
        """Nodes a and b and an operator K, such that our energy is K's of ``x[a] − x[b]``."""

    def apply(self, block: np.ndarray) -> np.ndarray:
        if not self._needs_differences(block):
            return self._product(block)
        subtract, inner, collect = self._differences
        return blocks.product(collect, inner.apply(blocks.product(subtract, block)))

    def _needs_differences(self, block: np.ndarray) -> bool:
        return self.contrast > _DELICATE and self.cost < _DIFFERENCES_UP_TO and block.itemsize == 8

    @cached_property
    def _differences(self) -> tuple[CSR, Operator, CSR]:
        a, b, inner = self._ends()
        ends, signs = np.column_stack([a, b]).ravel(), np.tile([1, -1], len(a))
        subtract = CSR.from_lengths(np.full(len(a), 2), ends, signs, self.size)
        subtract = subtract.where(np.repeat(a != b, 2))
        return subtract, inner, subtract.transposed()

    def diagonal(self) -> np.ndarray:
        return self.degrees

    def sparse(self) -> sp.csr_array:
        return sp.csr_array(sp.diags_array(self.degrees, format="csr") - self.adjacency())

    def shifted(self, shift: np.ndarray) -> Operator:
        return _Shifted(self, shift)

    def normalized(self) -> Operator:
        """D^(−1/2) (D − W) D^(−1/2)."""
        return Scaled(self, np.where(self.degrees > 0, self.degrees, 1) ** -0.5)

    def spread(self, x: np.ndarray) -> np.ndarray:
        """W @ x."""
        return -blocks.by_blocks(_Shifted(self, -self.degrees).fused._product, x)


class _Shifted(Sum):
    """A Laplacian plus a diagonal, in one pass."""

    def __init__(self, base: Laplacian, shift: np.ndarray) -> None:
        self.terms = [(1.0, base), (1.0, Diagonal(shift))]
        self.size, self.cost, self.contrast = base.size, base.cost, base.contrast
        self.fused = copy.copy(base)
        self.fused._own = base._own + shift

    def apply(self, block: np.ndarray) -> np.ndarray:
        delicate = self.fused._needs_differences(block)
        return super().apply(block) if delicate else self.fused._product(block)


class PairLaplacian(Laplacian):
    """The Laplacian of explicit weights: symmetric, positive and off the diagonal."""

    def __init__(self, weights: CSR) -> None:
        self.weights = weights
        self.size, self.cost = len(weights), len(weights.indices) + len(weights)
        self.degrees = self._own = weights.sums()
        self.contrast = _contrast(weights.values)

    def _product(self, block: np.ndarray) -> np.ndarray:
        return blocks.product(self.weights, block, self._own, block)

    def _ends(self) -> tuple[np.ndarray, np.ndarray, Operator]:
        upper = sp.triu(self.weights.to_scipy())
        return upper.row, upper.col, Diagonal(upper.data)

    def _null_space(self) -> NullSpace:
        return NullSpace(blocks.components(self.weights, square=True), np.ones(self.size))

    def adjacency(self) -> sp.csr_array:
        return self.weights.to_scipy().copy()

    def dense(self) -> np.ndarray:
        check_entries(self.size**2, "The dense matrix", MATRIX_FREE)
        matrix = -self.weights.to_scipy().toarray()
        np.fill_diagonal(matrix, self.degrees)
        return matrix

    def sketch(self) -> sp.csr_array:
        return self.sparse()

    def growth(self) -> np.ndarray:
        """diag(L²) / diag(L)."""
        values = self.weights.values
        squares = self.weights.with_values(None if values is None else values**2).sums()
        return self.degrees + squares / np.where(self.degrees > 0, self.degrees, 1)

    def pattern(self) -> CSR:
        return self.weights

    def reordered(self, places: np.ndarray) -> Operator:
        rows = self.weights.take(np.argsort(places))
        return PairLaplacian(CSR(rows.offsets, places.take(rows.indices), rows.values, self.size))

    def describe(self) -> str:
        return f"{len(self.weights.indices) // 2:,} edges"


class CliqueLaplacian(Laplacian):
    """The Laplacian of cliques, never expanded: a product is two passes over their members.

    In the row e of ``groups``, with values g, the pair (i, j) weighs ``weights[e] * g[i] * g[j]``.
    Rows that join nothing are dropped.
    """

    def __init__(self, groups: CSR, weights: np.ndarray) -> None:
        if groups.values is not None and not groups.values.all():
            groups = groups.where(groups.values > 0)
        self.kept = (weights > 0) & (groups.lengths() > 1)
        self.groups, self.weights = groups.take(self.kept), weights[self.kept]
        self.by_node = self.groups.transposed()
        self.size = groups.n_columns
        self.cost = 2 * len(self.groups.indices) + self.size
        self.contrast = _contrast(self.weights) * _contrast(self.groups.values) ** 2
        totals, values = self.groups.sums(), self.by_node.values
        self._own = self._gather(self.by_node, self.weights * totals)
        if values is None:
            self.degrees = self._gather(self.by_node, self.weights * (totals - 1))
        else:
            others = totals[self.by_node.indices] - values
            self.degrees = self._gather(self.by_node.with_values(values * others), self.weights)

    @staticmethod
    def _gather(rows: CSR, vector: np.ndarray) -> np.ndarray:
        return blocks.product(rows, vector.reshape(-1, 1))[:, 0]

    def _product(self, block: np.ndarray) -> np.ndarray:
        totals = blocks.product(self.groups, block, self.weights)
        return blocks.product(self.by_node, totals, self._own, block)

    def pivots(self) -> np.ndarray:
        """The star expansion's degrees, which save about a sixth of the iterations."""
        return np.minimum(self._own, 2 * self.degrees)

    def _ends(self) -> tuple[np.ndarray, np.ndarray, Operator]:
        groups, count = self.groups, len(self.groups.indices)
        apart = CliqueLaplacian(
            CSR(groups.offsets, np.arange(count), groups.values, count), self.weights
        )
        apart.contrast = 1.0  # no two of these cliques meet
        return groups.indices, groups.indices[groups.offsets[groups.entry_rows()]], apart

    def _null_space(self) -> NullSpace:
        return NullSpace(blocks.components(self.groups), np.ones(self.size))

    def adjacency(self) -> sp.csr_array:
        if blocks.is_compiled(int(gram_steps(self.groups))):
            matrix = gram(self.by_node, self.groups, self.weights)
            if matrix is not None:  # otherwise too large, which _expand explains
                return matrix
        weighted = self.by_node.to_scipy()
        weighted.data = weighted.data * self.weights[weighted.indices]
        return self._expand(weighted, self.groups.to_scipy())

    def pairs(self) -> CSR:
        """The pattern of W."""
        left, right = (
            rows.with_values(None).to_scipy(bool) for rows in (self.by_node, self.groups)
        )
        return CSR.from_scipy(self._expand(left, right))

    def _expand(self, left: sp.csr_array, right: sp.csr_array) -> sp.csr_array:
        reach = self._gather(self.by_node.with_values(None), self.groups.lengths().astype(float))
        check_entries(
            np.minimum(reach, np.count_nonzero(reach)).sum(),
            "The expanded graph",
            f"{MATRIX_FREE} Skeletons do too, with weights='sum' or 'clique'.",
        )
        matrix = left @ right
        linked = np.flatnonzero(reach)
        matrix[linked, linked] = 0
        matrix.eliminate_zeros()
        return matrix.T.tocsr()  # the same matrix, sorted in linear time

    def dense(self) -> np.ndarray:
        if self.size * len(self.groups) > 1_000_000:
            return super().dense()
        groups = self.groups.to_scipy().toarray()
        matrix = -(groups.T * self.weights) @ groups
        np.fill_diagonal(matrix, self.degrees)
        return matrix

    def sketch(self) -> sp.csr_array:
        """The star expansion: eliminating its centres gives exactly this Laplacian."""
        totals = self.groups.sums()
        spokes = sp.diags_array(self.weights * totals) @ self.groups.to_scipy()
        centres = sp.diags_array(self.weights * totals**2)
        return sp.block_array(
            [[sp.diags_array(self._own), -spokes.T], [-spokes, centres]], format="csr"
        )

    def describe(self) -> str:
        return f"factored into {len(self.groups):,} cliques"


def _contrast(weights: np.ndarray | None) -> float:
    return (
        1.0 if weights is None or len(weights) == 0 else float(weights.max()) / float(weights.min())
    )
