"""Symmetric positive semidefinite operators, and the algebra that keeps them matrix-free."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, reduce
from operator import and_

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.null_space import NullSpace

MATRIX_FREE = "Energies, minimize and label work without this matrix."
_STENCIL = 30  # entries a row up to which a matrix may be a penalty on differences

Root = tuple["Operator", float, np.ndarray | float]  # A, p and the diagonal of S, for S Aᵖ S


class Operator(ABC):
    """A symmetric positive semidefinite matrix, known by its products."""

    size: int
    cost: int  # entries read by one product
    order: float = 1.0  # the highest power in it
    contrast: float = 1.0  # the largest coupling over the smallest

    @abstractmethod
    def apply(self, block: np.ndarray) -> np.ndarray:
        """The product with a block (see `blocks`), as a new block of the same precision."""

    @abstractmethod
    def diagonal(self) -> np.ndarray:
        """The diagonal, or an estimate within a modest factor; zero only for a zero row."""

    def pivots(self) -> np.ndarray:
        """What Jacobi's preconditioner divides by."""
        return self.diagonal()

    def growth(self) -> np.ndarray:
        """About the factor by which each diagonal entry grows with each further power."""
        return self.diagonal()

    @abstractmethod
    def _null_space(self) -> NullSpace: ...

    @cached_property
    def null_space(self) -> NullSpace:
        return self._null_space()

    def __matmul__(self, x: np.ndarray) -> np.ndarray:
        """The product with a vector or any number of columns."""
        if len(x) != self.size:
            raise ValueError(f"Expected {self.size:,} rows, got {len(x):,}.")
        return blocks.by_blocks(self.apply, x)

    def dense(self) -> np.ndarray:
        check_entries(self.size**2, "The dense matrix", MATRIX_FREE)
        return self @ np.eye(self.size)

    def sparse(self) -> sp.csr_array:
        return sp.csr_array(self.dense())

    def sketch(self) -> sp.csr_array | None:
        """A sparse matrix to build a preconditioner from, if there is one.

        It may have extra rows after ours. Eliminating them leaves a matrix that is like
        this operator on smooth vectors, and whose null vectors are constant on components.
        """
        return None

    def root(self) -> Root | None:
        """What this operator is a power of, if it is one."""
        return None

    def pattern(self) -> CSR | None:
        """If all couplings are stored as pairs, the most numerous; `reordered` then works."""
        return None

    def reordered(self, places: np.ndarray) -> Operator:
        """The operator with its row i moved to ``places[i]``."""
        return Permuted(self, places)

    def shifted(self, shift: np.ndarray) -> Operator:
        """This operator plus a diagonal matrix."""
        return Sum([(1.0, self), (1.0, Diagonal(shift))])

    def power(self, exponent: float) -> Operator:
        if not 0 < exponent < np.inf:
            raise ValueError(f"A power must be positive and finite, not {exponent}.")
        if exponent != int(exponent):
            from hypergraph_ssl.solvers.real_powers import real_power

            return real_power(self, exponent)
        return self if exponent == 1 else Power(self, int(exponent))


class Diagonal(Operator):
    def __init__(self, entries: np.ndarray) -> None:
        self.entries, self.size, self.cost = entries, len(entries), len(entries)

    def apply(self, block: np.ndarray) -> np.ndarray:
        return blocks.combine(block, 0, block, factors=self.entries)

    def diagonal(self) -> np.ndarray:
        return self.entries

    def _null_space(self) -> NullSpace:
        return NullSpace(np.arange(self.size), (self.entries == 0).astype(float))

    def sparse(self) -> sp.csr_array:
        return sp.diags_array(self.entries, format="csr")

    sketch = sparse


class Matrix(Operator):
    """An explicit sparse matrix, with what is known of its null space."""

    def __init__(self, matrix: sp.csr_array, null_space: NullSpace) -> None:
        self.rows, self._null = CSR.from_scipy(matrix), null_space
        self.size, self.cost = matrix.shape[0], matrix.nnz + matrix.shape[0]
        if matrix.nnz:
            self.contrast = float(np.abs(matrix.data).max()) / float(np.abs(matrix.data).min())

    def apply(self, block: np.ndarray) -> np.ndarray:
        if block.dtype == np.float32 or self._differences is None:
            return blocks.product(self.rows, block)
        subtract, collect, row_sums = self._differences
        return blocks.product(collect, blocks.product(subtract, block), row_sums, block)

    @cached_property
    def _differences(self) -> tuple[CSR, CSR, np.ndarray] | None:
        """A penalty on differences, as (Ax)ᵢ = xᵢ Σⱼ aᵢⱼ − Σⱼ aᵢⱼ (xᵢ − xⱼ); otherwise None.

        On a smooth x the plain sum cancels almost wholly, but the differences are exact.
        """
        row_sums = self.rows.sums()
        is_balanced = np.abs(row_sums) <= 1e-14 * self.diagonal()
        if 2 * is_balanced.sum() < self.size or self.cost > _STENCIL * self.size:
            return None
        upper = sp.triu(self.rows.to_scipy(), 1)
        ends = np.column_stack([upper.row, upper.col]).ravel()
        signs = np.tile([1, -1], upper.nnz)
        subtract = CSR.from_lengths(np.full(upper.nnz, 2), ends, signs, self.size)
        collect = subtract.with_values(signs * upper.data.repeat(2)).transposed()
        return subtract, collect, np.where(is_balanced, 0, row_sums)

    def diagonal(self) -> np.ndarray:
        return self.rows.to_scipy().diagonal()

    def _null_space(self) -> NullSpace:
        return self._null

    def sparse(self) -> sp.csr_array:
        return self.rows.to_scipy()

    def sketch(self) -> sp.csr_array | None:
        matrix = self.rows.to_scipy()
        dominant = (abs(matrix).sum(axis=1) <= 2.0001 * matrix.diagonal()).all()
        return matrix if dominant else None  # the multilevel smoother needs that


class Sum(Operator):
    """A sum of operators with coefficients that are not negative."""

    def __init__(self, terms: Sequence[tuple[float, Operator]]) -> None:
        self.size = terms[0][1].size
        self.terms: list[tuple[float, Operator]] = []
        for c, term in terms:
            inner = term.terms if isinstance(term, Sum) else [(1.0, term)]
            self.terms += [(c * d, part) for d, part in inner if c > 0]
        self.terms = self.terms or [(1.0, Diagonal(np.zeros(self.size)))]
        self.cost = sum(term.cost for _, term in self.terms)
        self.order = max(term.order for _, term in self.terms)
        self.contrast = max(term.contrast for _, term in self.terms)
        if len(self.terms) > 1:  # a faint term may be all that joins two parts
            scales = [c * term.diagonal().max(initial=0) for c, term in self.terms]
            self.contrast *= max(scales) / min(filter(None, scales), default=1)

    def apply(self, block: np.ndarray) -> np.ndarray:
        (c, term), *others = self.terms
        out = term.apply(block)
        if c != 1:
            out *= out.dtype.type(c)
        for c, term in others:
            blocks.combine(out, c, term.apply(block), out)
        return out

    def diagonal(self) -> np.ndarray:
        return reduce(np.add, (c * term.diagonal() for c, term in self.terms))

    def pivots(self) -> np.ndarray:
        return reduce(np.add, (c * term.pivots() for c, term in self.terms))

    def _null_space(self) -> NullSpace:
        return reduce(and_, (term.null_space for _, term in self.terms))

    def dense(self) -> np.ndarray:
        return reduce(np.add, (c * term.dense() for c, term in self.terms))

    def sparse(self) -> sp.csr_array:
        return sp.csr_array(sum(c * term.sparse() for c, term in self.terms))

    def sketch(self) -> sp.csr_array | None:
        parts, total = [], self.size
        for c, term in self.terms:
            if (part := term.sketch()) is None:
                return None
            extra = part.shape[0] - self.size
            parts.append((c * part, np.r_[: self.size, total : total + extra]))
            total += extra
        return sp.csr_array(sum(_moved(part, places, total) for part, places in parts))

    def root(self) -> Root | None:
        (c, term), *others = self.terms
        return None if others else _scaled_root(term, c**0.5)

    def pattern(self) -> CSR | None:
        found = [rows for _, term in self.terms if (rows := term.pattern()) is not None]
        return (
            max(found, key=lambda rows: len(rows.indices))
            if len(found) == len(self.terms)
            else None
        )

    def reordered(self, places: np.ndarray) -> Operator:
        return Sum([(c, term.reordered(places)) for c, term in self.terms])

    def power(self, exponent: float) -> Operator:
        if len(self.terms) > 1:
            return super().power(exponent)
        c, term = self.terms[0]
        powered = term.power(exponent)
        return Sum([(c**exponent, powered)])


class Power(Operator):
    """An integer power, applied by repeated products."""

    def __init__(self, base: Operator, exponent: int) -> None:
        self.base, self.exponent = base, exponent
        self.size, self.cost, self.order = base.size, base.cost * exponent, base.order * exponent
        self.contrast = min(base.contrast, 1e30 ** (1 / exponent)) ** exponent

    def apply(self, block: np.ndarray) -> np.ndarray:
        for _ in range(self.exponent):
            block = self.base.apply(block)
        return block

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal() ** self.exponent

    def pivots(self) -> np.ndarray:
        return self.base.pivots() * self.base.growth() ** (self.exponent - 1)

    def _null_space(self) -> NullSpace:
        return self.base.null_space

    def root(self) -> Root:
        return self.base, self.exponent, 1.0

    def pattern(self) -> CSR | None:
        return self.base.pattern()

    def reordered(self, places: np.ndarray) -> Operator:
        return Power(self.base.reordered(places), self.exponent)

    def dense(self) -> np.ndarray:
        return np.linalg.matrix_power(self.base.dense(), self.exponent)

    def sparse(self) -> sp.csr_array:
        result = base = self.base.sparse()
        largest = np.bincount(self.null_space.components)[self.null_space.components]
        for _ in range(self.exponent - 1):
            reach = (base != 0) @ np.diff(result.indptr).astype(float)
            check_entries(np.minimum(reach, largest).sum(), "The matrix power", MATRIX_FREE)
            result = base @ result
        return result

    def sketch(self) -> sp.csr_array | None:
        return power_sketch(self.base, self.exponent)


class Scaled(Operator):
    """S A S, for a diagonal matrix S without zeros."""

    def __init__(self, base: Operator, scale: np.ndarray) -> None:
        self.base, self.scale, self.order = base, scale, base.order
        self.size, self.cost, self.contrast = base.size, base.cost + base.size, base.contrast

    def apply(self, block: np.ndarray) -> np.ndarray:
        out = self.base.apply(blocks.combine(block, 0, block, factors=self.scale))
        return blocks.combine(out, 0, out, out, self.scale)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal() * self.scale**2

    def _null_space(self) -> NullSpace:
        null = self.base.null_space
        return NullSpace(null.components, null.vector / self.scale, null.complete)

    def dense(self) -> np.ndarray:
        return self.scale[:, None] * self.base.dense() * self.scale

    def sparse(self) -> sp.csr_array:
        return _rescaled(self.base.sparse(), self.scale)

    def root(self) -> Root | None:
        return _scaled_root(self.base, self.scale)

    def sketch(self) -> sp.csr_array | None:
        if (sketch := self.base.sketch()) is None:
            return None
        return _rescaled(sketch, np.r_[self.scale, np.ones(sketch.shape[0] - self.size)])


class Permuted(Operator):
    """An operator whose row i has moved to ``places[i]``."""

    def __init__(self, base: Operator, places: np.ndarray) -> None:
        self.base, self.places, self.origins = base, places, np.argsort(places)
        self.order = base.order
        self.size, self.cost, self.contrast = base.size, base.cost + base.size, base.contrast

    def apply(self, block: np.ndarray) -> np.ndarray:
        return self.base.apply(block.take(self.places, axis=0)).take(self.origins, axis=0)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal()[self.origins]

    def _null_space(self) -> NullSpace:
        null = self.base.null_space
        return NullSpace(null.components[self.origins], null.vector[self.origins], null.complete)

    def sparse(self) -> sp.csr_array:
        return _moved(self.base.sparse(), self.places, self.size)

    def sketch(self) -> sp.csr_array | None:
        if (sketch := self.base.sketch()) is None:
            return None
        total = sketch.shape[0]
        return _moved(sketch, np.r_[self.places, self.size : total], total)


def power_sketch(base: Operator, exponent: float) -> sp.csr_array | None:
    """A power is flatter than its base on smooth vectors: match them low in the spectrum."""
    sketch, diagonal = base.sketch(), base.diagonal()
    if sketch is None or not diagonal.any():
        return sketch
    return sketch * (0.1 * np.median(diagonal[diagonal > 0])) ** (exponent - 1)


def _scaled_root(operator: Operator, scale: np.ndarray | float) -> Root | None:
    root = operator.root()
    return root and (root[0], root[1], root[2] * scale)


def _moved(matrix: sp.csr_array, places: np.ndarray, size: int) -> sp.csr_array:
    if len(places) == size and (np.diff(places) == 1).all():
        return matrix
    entries = matrix.tocoo()
    return sp.csr_array((entries.data, (places[entries.row], places[entries.col])), (size, size))


def _rescaled(matrix: sp.csr_array, scale: np.ndarray) -> sp.csr_array:
    values = matrix.data * (np.repeat(scale, np.diff(matrix.indptr)) * scale[matrix.indices])
    return sp.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
