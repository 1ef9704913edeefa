"""Sums, powers and scalings of operators, applied without forming a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import and_

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._utils.limits import MATRIX_FREE, check_entries
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators.base import Operator, PowerForm, Wrapper, moved

_MAX_WEIGHT_RATIO = 1e30  # a larger one changes no decision, and its powers could overflow
_SMOOTH_EIGENVALUE = 0.1  # of the median diagonal entry; typical of what a coarse level corrects


class Diagonal(Operator):
    """A diagonal matrix."""

    def __init__(self, entries: np.ndarray) -> None:
        self.entries = entries
        self.size = self.cost = len(entries)

    def apply(self, block: Block, backend: Backend) -> Block:
        return backend.scale_rows(block, self.entries)

    def diagonal(self) -> np.ndarray:
        return self.entries

    @cached_property
    def null_space(self) -> NullSpace:
        return NullSpace(np.arange(self.size), (self.entries == 0).astype(float))

    def sparse(self) -> sp.csr_array:
        return sp.diags_array(self.entries, format="csr")

    def is_explicit(self) -> bool:
        return True

    def preconditioning_matrix(self) -> sp.csr_array:
        return self.sparse()


class Sum(Operator):
    """A sum of (coefficient, operator) terms, with coefficients that are not negative."""

    def __init__(self, terms: Sequence[tuple[float, Operator]]) -> None:
        self.size = terms[0][1].size
        self.terms = _flattened(terms) or [(1.0, Diagonal(np.zeros(self.size)))]
        self.cost = sum(term.cost for _, term in self.terms)
        self.highest_power = max(term.highest_power for _, term in self.terms)
        self.n_products = max(term.n_products for _, term in self.terms)
        self.weight_ratio = max(term.weight_ratio for _, term in self.terms)
        if len(self.terms) > 1:  # a faint term may be all that joins two parts
            sizes = [c * term.diagonal().max(initial=0) for c, term in self.terms]
            self.weight_ratio *= max(sizes) / min(filter(None, sizes), default=1)

    def apply(self, block: Block, backend: Backend) -> Block:
        (coefficient, first), *others = self.terms
        out = first.apply(block, backend)
        if coefficient != 1:
            out *= out.dtype.type(coefficient)
        for coefficient, term in others:
            backend.combine(out, coefficient, term.apply(block, backend), out=out)
        return out

    def diagonal(self) -> np.ndarray:
        return reduce(np.add, (c * term.diagonal() for c, term in self.terms))

    def jacobi_diagonal(self) -> np.ndarray:
        return reduce(np.add, (c * term.jacobi_diagonal() for c, term in self.terms))

    @cached_property
    def null_space(self) -> NullSpace:
        return reduce(and_, (term.null_space for _, term in self.terms))

    def dense(self) -> np.ndarray:
        return reduce(np.add, (c * term.dense() for c, term in self.terms))

    def sparse(self) -> sp.csr_array:
        return sp.csr_array(sum(c * term.sparse() for c, term in self.terms))

    def is_explicit(self) -> bool:
        return all(term.is_explicit() for _, term in self.terms)

    def preconditioning_matrix(self) -> sp.csr_array | None:
        """The terms share our rows, and each keeps its own extra rows."""
        parts = []
        n_rows = self.size
        for coefficient, term in self.terms:
            matrix = term.preconditioning_matrix()
            if matrix is None:
                return None
            n_extra = matrix.shape[0] - self.size
            positions = np.concatenate([np.arange(self.size), n_rows + np.arange(n_extra)])
            parts.append((coefficient * matrix, positions))
            n_rows += n_extra
        return sp.csr_array(sum(moved(matrix, positions, n_rows) for matrix, positions in parts))

    def as_power(self) -> PowerForm | None:
        (coefficient, first), *others = self.terms
        return None if others else _scaled_power(first, coefficient**0.5)


class Shifted(Sum):
    """An operator plus a diagonal matrix, in one pass where the operator can do that."""

    def __init__(self, base: Operator, shift: np.ndarray) -> None:
        # Unlike in any other sum, the diagonal may be negative, and it couples no rows.
        self.terms = [(1.0, base), (1.0, Diagonal(shift))]
        self.size = base.size
        self.cost = base.cost
        self.highest_power = base.highest_power
        self.n_products = base.n_products
        self.weight_ratio = base.weight_ratio
        self._product = base.shifted_product(shift)

    def apply(self, block: Block, backend: Backend) -> Block:
        return self._product(block, backend)


class PowerOf(Operator):
    """What integer and real powers have in common."""

    def __init__(self, base: Operator, exponent: float) -> None:
        self.base = base
        self.exponent = exponent
        self.size = base.size
        self.highest_power = base.highest_power * exponent
        log_ratio = min(exponent * np.log(base.weight_ratio), np.log(_MAX_WEIGHT_RATIO))
        self.weight_ratio = float(np.exp(log_ratio))

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal() ** self.exponent

    @cached_property
    def null_space(self) -> NullSpace:
        return self.base.null_space

    def as_power(self) -> PowerForm:
        return PowerForm(self.base, self.exponent)

    def preconditioning_matrix(self) -> sp.csr_array | None:
        """The base's, scaled to agree with the power on a typical smooth vector."""
        if self.exponent <= 0.5:  # so low a power is more like its diagonal than like its base
            return None
        matrix = self.base.preconditioning_matrix()
        diagonal = self.base.diagonal()
        if matrix is None or not diagonal.any():
            return matrix
        eigenvalue = _SMOOTH_EIGENVALUE * np.median(diagonal[diagonal > 0])
        return matrix * eigenvalue ** (self.exponent - 1)


class Power(PowerOf):
    """An integer power, applied by repeated products."""

    exponent: int

    def __init__(self, base: Operator, exponent: int) -> None:
        super().__init__(base, exponent)
        self.cost = base.cost * exponent
        self.n_products = base.n_products * exponent

    def apply(self, block: Block, backend: Backend) -> Block:
        for _ in range(self.exponent):
            block = self.base.apply(block, backend)
        return block

    def jacobi_diagonal(self) -> np.ndarray:
        return self.base.jacobi_diagonal() * self.base.diagonal_growth() ** (self.exponent - 1)

    def dense(self) -> np.ndarray:
        return np.linalg.matrix_power(self.base.dense(), self.exponent)

    def sparse(self) -> sp.csr_array:
        result = base = self.base.sparse()
        components = self.null_space.components
        component_sizes = np.bincount(components)[components]
        for _ in range(self.exponent - 1):
            row_lengths = (base != 0) @ np.diff(result.indptr).astype(float)
            entries = np.minimum(row_lengths, component_sizes).sum()
            check_entries(entries, "The matrix power", MATRIX_FREE)
            result = base @ result
        return result


class Scaled(Wrapper):
    """S A S, for a diagonal matrix S without zeros."""

    def __init__(self, base: Operator, scale: np.ndarray) -> None:
        super().__init__(base)
        self.scale = scale

    def apply(self, block: Block, backend: Backend) -> Block:
        out = self.base.apply(backend.scale_rows(block, self.scale), backend)
        return backend.scale_rows(out, self.scale, out=out)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal() * self.scale**2

    @cached_property
    def null_space(self) -> NullSpace:
        null = self.base.null_space
        return replace(null, vector=null.vector / self.scale)

    def dense(self) -> np.ndarray:
        return self.scale[:, None] * self.base.dense() * self.scale

    def sparse(self) -> sp.csr_array:
        return _scaled_matrix(self.base.sparse(), self.scale)

    def preconditioning_matrix(self) -> sp.csr_array | None:
        matrix = self.base.preconditioning_matrix()
        if matrix is None:
            return None
        n_extra = matrix.shape[0] - self.size
        return _scaled_matrix(matrix, np.concatenate([self.scale, np.ones(n_extra)]))

    def as_power(self) -> PowerForm | None:
        return _scaled_power(self.base, self.scale)


def _flattened(terms: Sequence[tuple[float, Operator]]) -> list[tuple[float, Operator]]:
    """The terms with inner sums multiplied out, less those with a coefficient of zero."""
    result = []
    for coefficient, term in terms:
        if coefficient > 0:
            inner_terms = term.terms if isinstance(term, Sum) else [(1.0, term)]
            result += [(coefficient * inner, part) for inner, part in inner_terms]
    return result


def _scaled_power(operator: Operator, scale: np.ndarray | float) -> PowerForm | None:
    power = operator.as_power()
    return None if power is None else power._replace(scale=power.scale * scale)


def _scaled_matrix(matrix: sp.csr_array, scale: np.ndarray) -> sp.csr_array:
    factors = np.repeat(scale, np.diff(matrix.indptr)) * scale[matrix.indices]
    return sp.csr_array((matrix.data * factors, matrix.indices, matrix.indptr), matrix.shape)
