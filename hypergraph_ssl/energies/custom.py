"""Operators from a user's own matrix or function."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core.build import checked_csr
from hypergraph_ssl.energies.values import finite, per_node
from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.eigen.chebyshev import ritz_values
from hypergraph_ssl.solvers.laplacians import PairLaplacian
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Matrix, Operator
from hypergraph_ssl.solvers.quadratic import ConvergenceError, QuadraticSolver

_WRITE_OUT = 500  # nodes up to which a function is replaced by its matrix
_MAX_PROBES = 2_000_000_000  # entries of products, in the search for a function's components
_SEARCH = 3_000  # iterations in the search for a null vector that is not constant


class Function(Operator):
    """An operator given by a function of 2-D float64 arrays, its diagonal and its null space."""

    def __init__(
        self,
        function: Callable[[np.ndarray], np.ndarray],
        diagonal: np.ndarray,
        null_space: NullSpace,
    ) -> None:
        self.function, self._diagonal, self._null = function, diagonal, null_space
        self.size, self.cost = len(diagonal), 10 * len(diagonal)

    def apply(self, block: np.ndarray) -> np.ndarray:
        out = np.asarray(self.function(block.astype(float)))
        if out.shape != block.shape:
            raise ValueError(
                f"The product with an array of shape {block.shape} has shape {out.shape}."
            )
        return blocks.pad(out, block.dtype)

    def diagonal(self) -> np.ndarray:
        return self._diagonal

    def _null_space(self) -> NullSpace:
        return self._null


def as_operator(given: Any, nodes: pd.Index | None, diagonal: Any, components: Any) -> Operator:
    if callable(given) and nodes is not None:
        if len(nodes) > _WRITE_OUT:
            return _from_function(given, nodes, diagonal, components)
        given = given(np.eye(len(nodes)))
    matrix = checked_csr(given, "energy's matrix")
    n = matrix.shape[0] if nodes is None else len(nodes)
    if matrix.shape != (n, n):
        raise ValueError(f"The energy's matrix must be {n:,} x {n:,}, not {matrix.shape}.")
    if not np.isfinite(matrix.data).all():
        raise ValueError("The energy's matrix has a NaN or infinite entry.")
    if n and abs(matrix - matrix.T).max() > 1e-9 * abs(matrix).max():
        raise ValueError("The energy's matrix is not symmetric.")
    if ((matrix.diagonal() <= 0) & (np.diff(matrix.indptr) > 0)).any():
        raise ValueError("The energy's matrix is not positive semidefinite.")
    rows = CSR.from_scipy(matrix)
    links = rows.where(rows.entry_rows() != rows.indices).to_scipy().copy()
    if (links.data < 0).all() and (abs(rows.sums()) <= 1e-14 * matrix.diagonal()).all():
        return PairLaplacian(CSR.from_scipy(-links))  # which keeps the digits of faint weights
    return _from_matrix(matrix)


def _from_matrix(matrix: sp.csr_array) -> Operator:
    components, diagonal = blocks.components(CSR.from_scipy(matrix), square=True), matrix.diagonal()
    null = _constants(components, matrix.sum(axis=1), diagonal)
    trial = _semidefinite(Matrix(matrix, null), "matrix")
    # A component whose diagonal dominates, and somewhere strictly, is definite.
    slack = 2 * diagonal - abs(matrix).sum(axis=1)
    definite = null.touched(slack > 1e-12 * diagonal) & ~null.touched(slack < -1e-14 * diagonal)
    return Matrix(matrix, _completed(trial, ~definite))


def _from_function(
    function: Callable[[np.ndarray], np.ndarray], nodes: pd.Index, diagonal: Any, components: Any
) -> Operator:
    n = len(nodes)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (n, 4))
    images = finite(function(signs), "function's products", nodes)
    gram = signs.T @ images
    if np.abs(gram - gram.T).max() > 1e-8 * np.abs(gram).max() or gram.diagonal().min() < 0:
        raise ValueError("The energy's function is not symmetric and positive semidefinite.")
    if diagonal is None:
        diagonal = np.full(n, gram.diagonal().mean() / n)
    else:
        diagonal = _column(diagonal, nodes, "diagonal entries")
        if (diagonal < 0).any() or images[diagonal == 0].any():
            raise ValueError("The diagonal must be positive, or zero where the whole row is.")
    if components is None:
        groups = _components(function, n)
    else:
        groups = np.unique(_column(components, nodes, "components"), return_inverse=True)[1]
        bits = groups[:, None] >> np.arange(int(groups.max()).bit_length() + 1) & 1
        leaks = np.asarray(function(signs[:, :1] * bits))[bits == 0]
        if abs(leaks).max() > 1e-12 * abs(images).max():
            raise ValueError("The energy's function couples nodes of different components.")
    null = _constants(groups, np.ravel(function(np.ones((n, 1)))), diagonal)
    trial = _semidefinite(Function(function, diagonal, null), "function")
    return Function(function, diagonal, _completed(trial, np.ones(null.count, bool)))


def _column(values: Any, nodes: pd.Index, name: str) -> np.ndarray:
    if (array := per_node(values, nodes, name)).size != len(nodes):
        raise ValueError(f"The {name} must be one number a node, not of shape {array.shape}.")
    return array.ravel()


def _semidefinite(operator: Operator, kind: str) -> Operator:
    if (values := ritz_values(operator))[0] < -1e-9 * values[-1]:
        raise ValueError(f"The energy's {kind} is not positive semidefinite.")
    return operator


def _components(function: Callable[[np.ndarray], np.ndarray], n: int) -> np.ndarray:
    """Flood from a few nodes in turn, which finds the large components; probe the other nodes."""
    rng, groups, spent = np.random.default_rng(0), np.full(n, -1), 0

    def spend(entries: int) -> None:
        nonlocal spent
        if (spent := spent + entries) > _MAX_PROBES:
            raise ValueError("The function's components take too long to find: pass components=.")

    def touched(x: np.ndarray) -> np.ndarray:
        return (np.asarray(function(x)) != 0) | (x != 0)

    values = rng.uniform(1, 2, (n, 1))
    for seed in rng.integers(n, size=8):
        if groups[seed] < 0:
            reached, size = np.arange(n)[:, None] == seed, 0
            while size < (size := int(reached.sum())):
                spend(n)
                reached = touched(values * reached)
            groups[reached[:, 0]] = seed
    rest = np.flatnonzero(groups < 0)
    spend(n * len(rest))
    groups[rest] = rest
    links = [sp.csr_array((np.ones(n, bool), groups, np.arange(n + 1)), (n, n))]
    links[0] += sp.eye_array(n, dtype=bool, format="csr")
    for start in range(0, len(rest), blocks.WIDTH):
        spikes = np.arange(n)[:, None] == rest[start : start + blocks.WIDTH]
        links.append(sp.csr_array(touched(spikes.astype(float)).T))
    return blocks.components(CSR.from_scipy(sp.vstack(links, format="csr")))


def _constants(components: np.ndarray, row_sums: np.ndarray, diagonal: np.ndarray) -> NullSpace:
    """Constants are null on the components whose rows all sum to zero."""
    definite = np.bincount(components, np.abs(row_sums) > 1e-12 * diagonal) > 0
    return NullSpace(components, (~definite[components]).astype(float))


def _completed(operator: Operator, doubtful: np.ndarray) -> NullSpace:
    """Add the null vectors that are not constant, such as a normalised Laplacian's.

    In each ``doubtful`` component, the minimiser with one value held at 1 is null if any is.
    """
    null = replace(operator.null_space, complete=not doubtful.any())
    components, diagonal = null.components, operator.diagonal()
    doubtful = doubtful & null.touched(null.vector == 0)
    if not doubtful.any():
        return null
    held = ~doubtful[components]
    held[np.unique(components, return_index=True)[1]] = True
    fixed = np.flatnonzero(held), doubtful[components[held], None].astype(float)
    try:
        v = QuadraticSolver(operator).solve(fixed, tol=1e-13, max_iterations=_SEARCH).values[:, 0]
    except ConvergenceError:  # each problem is then checked for what was not found here
        return null
    energies, scales = (np.bincount(components, v * x) for x in (operator @ v, diagonal * v))
    found = (abs(energies) < 1e-14 * scales) & ~null.touched(abs(v) < 1e-11)
    return replace(null, vector=np.where(found[components], v, null.vector))
