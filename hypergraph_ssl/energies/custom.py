"""Operators from a user's own matrix or function, with what can be found of their null spaces."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.components import graph_components
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.types import MatrixLike, NodeValues
from hypergraph_ssl.core.build import checked_csr
from hypergraph_ssl.energies.probing import find_components, mixes_components
from hypergraph_ssl.energies.values import finite, per_node
from hypergraph_ssl.solvers.errors import ConvergenceError
from hypergraph_ssl.solvers.lanczos import spectrum_range
from hypergraph_ssl.solvers.laplacians import PairLaplacian
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator, SparseMatrix
from hypergraph_ssl.solvers.operators.matrices import ZERO_ROW_SUM
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

ProductFunction: TypeAlias = Callable[[np.ndarray], ArrayLike]

_WRITE_OUT_NODES = 500  # up to here, a function is replaced by its matrix
_NULL_VECTOR_SEARCH = Settings(tol=1e-13, max_iterations=3_000)
_ROUNDING = 1e-12  # what a user's own arithmetic may leave of a zero, relative to the diagonal


class FunctionOperator(Operator):
    """An operator given by a function of 2-D float64 arrays, its diagonal and its null space."""

    def __init__(
        self, function: ProductFunction, diagonal: np.ndarray, null_space: NullSpace
    ) -> None:
        self.function = function
        self._diagonal = diagonal
        self.null_space = null_space
        self.size = len(diagonal)
        self.cost = 10 * self.size  # a guess: that of a typical sparse matrix

    def apply(self, block: Block, backend: Backend) -> Block:
        out = np.asarray(self.function(block.astype(float)))
        if out.shape != block.shape:
            raise ValueError(
                f"The product with an array of shape {block.shape} has shape {out.shape}."
            )
        return backend.pad(out, block.dtype)

    def diagonal(self) -> np.ndarray:
        return self._diagonal


def as_operator(
    given: MatrixLike | ProductFunction,
    nodes: pd.Index | None,
    diagonal: NodeValues | None,
    components: NodeValues | None,
) -> Operator:
    """The checked operator for the arguments of `Energy`."""
    if not callable(given):
        return _from_matrix(_checked_matrix(given, nodes))
    if nodes is None:
        raise ValueError("An energy given by a function needs nodes=.")
    if len(nodes) <= _WRITE_OUT_NODES:
        return _from_matrix(_checked_matrix(given(np.eye(len(nodes))), nodes))
    return _from_function(given, nodes, diagonal, components)


def _checked_matrix(given: MatrixLike, nodes: pd.Index | None) -> sp.csr_array:
    matrix = checked_csr(given, "energy's matrix")
    n = matrix.shape[0] if nodes is None else len(nodes)
    if matrix.shape != (n, n):
        raise ValueError(f"The energy's matrix must be {n:,} x {n:,}, not {matrix.shape}.")
    if not np.isfinite(matrix.data).all():
        raise ValueError("The energy's matrix has a NaN or infinite entry.")
    if n and abs(matrix - matrix.T).max() > 1e-9 * abs(matrix).max():
        raise ValueError("The energy's matrix is not symmetric.")
    has_entries = np.diff(matrix.indptr) > 0
    if (matrix.diagonal()[has_entries] <= 0).any():
        raise ValueError("The energy's matrix is not positive semidefinite.")
    return matrix


def _from_matrix(matrix: sp.csr_array) -> Operator:
    diagonal, row_sums = matrix.diagonal(), matrix.sum(axis=1)
    links = CSR.from_scipy(matrix).off_diagonal()
    if (links.entry_values() < 0).all() and (abs(row_sums) <= ZERO_ROW_SUM * diagonal).all():
        # As a Laplacian, it keeps the digits of faint weights.
        return PairLaplacian(links.with_values(-links.entry_values()))

    null = _constant_null_vectors(graph_components(links), row_sums, diagonal)
    trial = SparseMatrix(matrix, null)
    _check_semidefinite(trial, "matrix")
    # A component is definite if its diagonal dominates in every row, and strictly in one.
    surplus = 2 * diagonal - abs(matrix).sum(axis=1)
    dominates_strictly = null.components_with(surplus > _ROUNDING * diagonal)
    falls_short = null.components_with(surplus < -ZERO_ROW_SUM * diagonal)
    return SparseMatrix(matrix, _searched_null_space(trial, ~dominates_strictly | falls_short))


def _from_function(
    function: ProductFunction,
    nodes: pd.Index,
    given_diagonal: NodeValues | None,
    given_components: NodeValues | None,
) -> Operator:
    n = len(nodes)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (n, 4))
    images = finite(function(signs), "function's products", nodes)
    gram = signs.T @ images
    if np.abs(gram - gram.T).max() > 1e-8 * np.abs(gram).max() or gram.diagonal().min() < 0:
        raise ValueError("The energy's function is not symmetric and positive semidefinite.")

    if given_diagonal is None:  # Hutchinson's estimate of the trace, spread evenly
        diagonal = np.full(n, gram.diagonal().mean() / n)
    else:
        diagonal = _one_per_node(given_diagonal, nodes, "diagonal entries")
        if (diagonal < 0).any() or images[diagonal == 0].any():
            raise ValueError("The diagonal must be positive, or zero where the whole row is.")

    if given_components is None:
        components = find_components(function, n)
    else:
        numbers = _one_per_node(given_components, nodes, "components")
        components = np.unique(numbers, return_inverse=True)[1]
        if mixes_components(function, components, signs[:, :1], _ROUNDING * abs(images).max()):
            raise ValueError("The energy's function couples nodes of different components.")

    null = _constant_null_vectors(components, np.ravel(function(np.ones((n, 1)))), diagonal)
    trial = FunctionOperator(function, diagonal, null)
    _check_semidefinite(trial, "function")
    null = _searched_null_space(trial, np.ones(null.n_components, bool))
    return FunctionOperator(function, diagonal, null)


def _one_per_node(values: NodeValues, nodes: pd.Index, name: str) -> np.ndarray:
    array = per_node(values, nodes, name)
    if array.size != len(nodes):
        raise ValueError(f"The {name} must be one number a node, not of shape {array.shape}.")
    return array.ravel()


def _check_semidefinite(operator: Operator, kind: str) -> None:
    lowest, highest = spectrum_range(operator)
    if lowest < -1e-9 * highest:
        raise ValueError(f"The energy's {kind} is not positive semidefinite.")


def _constant_null_vectors(
    components: np.ndarray, row_sums: np.ndarray, diagonal: np.ndarray
) -> NullSpace:
    """Constants are null on the components whose rows all sum to zero."""
    n_nonzero_sums = np.bincount(components, np.abs(row_sums) > _ROUNDING * diagonal)
    return NullSpace(components, (n_nonzero_sums == 0)[components].astype(float))


def _searched_null_space(operator: Operator, may_be_singular: np.ndarray) -> NullSpace:
    """The operator's, with null vectors that are not constant, such as a normalised Laplacian's.

    If a component has a null vector without zeros, that is its minimiser with one value held at 1.
    Other null vectors are not sought here: each problem is checked for those that matter to it.
    """
    null = replace(operator.null_space, is_complete=not may_be_singular.any())
    components = null.components
    is_searched = may_be_singular & null.components_with(null.vector == 0)
    if not is_searched.any():
        return null
    is_held = ~is_searched[components]
    is_held[null.first_rows()] = True
    held_values = is_searched[components[is_held], None].astype(float)
    problem = Problem(Fixed(np.flatnonzero(is_held), held_values))
    try:
        v = QuadraticSolver(operator).solve(problem, _NULL_VECTOR_SEARCH).values[:, 0]
    except ConvergenceError:
        return null
    energies = np.bincount(components, v * (operator @ v))
    diagonal_energies = np.bincount(components, operator.diagonal() * v**2)
    has_zeros = null.components_with(abs(v) < 1e-11)
    is_null = (abs(energies) < ZERO_ROW_SUM * diagonal_energies) & ~has_zeros
    return replace(null, vector=np.where(is_null[components], v, null.vector))
