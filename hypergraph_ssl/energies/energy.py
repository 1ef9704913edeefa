"""Energies, and the algebra of the quadratic ones."""

from __future__ import annotations

import numbers
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.types import MatrixLike, NodeValues
from hypergraph_ssl.core import ids
from hypergraph_ssl.energies.custom import ProductFunction, as_operator
from hypergraph_ssl.energies.values import match, per_node
from hypergraph_ssl.solvers.operators import Operator, Permuted, Sum
from hypergraph_ssl.solvers.quadratic import QuadraticSolver, Solver
from hypergraph_ssl.solvers.spectral.powers import power


class BaseEnergy(ABC):
    """What `minimize` and `label` need of an energy, quadratic or not."""

    nodes: pd.Index

    @abstractmethod
    def __call__(self, values: NodeValues) -> float:
        """The energy of values in node order or by id, summed over their columns."""

    @abstractmethod
    def solver(self, solves: int = 1) -> Solver:
        """The solver of this energy, which works by row number. `Minimizer` wraps it, by id.

        Parameters
        ----------
        solves : int, default=1
            About how many problems will follow.

        Returns
        -------
        Solver
            Set up for so many problems.
        """


class Energy(BaseEnergy):
    """A quadratic energy vᵀAv. Energies add, scale by numbers and take matrix powers.

    Call an energy with values, by id or in node order, to get its value summed over their columns.

    Parameters
    ----------
    operator : array or sparse matrix of shape (n_nodes, n_nodes), or callable
        A, symmetric and positive semidefinite: a matrix, or a function that multiplies an array of
        shape (n_nodes, k) by it.
    nodes : iterable of hashable, optional
        The ids of its rows. A function needs them, and a matrix's default is 0, 1, 2, ...
    diagonal : mapping, Series or array of shape (n_nodes,), optional
        Of a function: A's diagonal or an estimate, which speeds up large solves.
    components : mapping, Series or array of shape (n_nodes,), optional
        Of a function: a number for each node, such that A couples only nodes with the same one.
        By default they are found by products, which is slow if there are very many.
        On each, A may vanish on the multiples of one vector without zeros, and on no others.

    Attributes
    ----------
    nodes : pandas.Index
        The node ids, in the order of the rows.

    Raises
    ------
    ValueError
        If A is not symmetric and positive semidefinite.

    See Also
    --------
    minimize : The values of least energy, under given conditions.

    Examples
    --------
    >>> variance = Energy(lambda v: v - v.mean(axis=0), nodes=["a", "b"])
    >>> (3 * variance)([0, 2])
    6.0
    """

    __array_ufunc__ = None  # so that a numpy number times an energy calls our __rmul__

    def __init__(
        self,
        operator: MatrixLike | ProductFunction | Operator,
        nodes: Iterable[Hashable] | None = None,
        *,
        diagonal: NodeValues | None = None,
        components: NodeValues | None = None,
    ) -> None:
        index = None if nodes is None else ids.as_index(nodes, "node")
        if not isinstance(operator, Operator):
            operator = as_operator(operator, index, diagonal, components)
        elif index is not None and len(index) != operator.size:
            raise ValueError(f"Expected {operator.size:,} nodes, got {len(index):,}.")
        self.operator: Operator = operator
        self.nodes = pd.RangeIndex(operator.size) if index is None else index

    def __call__(self, values: NodeValues) -> float:
        v = per_node(values, self.nodes, "values")
        return float(np.vdot(v, self.operator @ v))

    def apply(self, values: NodeValues) -> np.ndarray:
        """A @ values, which is half the gradient, without forming A.

        Parameters
        ----------
        values : mapping, Series, DataFrame or array of shape (n_nodes,) or (n_nodes, n_columns)
            By id or in node order.

        Returns
        -------
        ndarray of shape (n_nodes,) or (n_nodes, n_columns)
            In node order.
        """
        return self.operator @ per_node(values, self.nodes, "values")

    def matrix(self) -> sp.csr_array:
        """The explicit matrix A.

        Returns
        -------
        csr_array of shape (n_nodes, n_nodes)
            A new matrix, in node order.

        Raises
        ------
        ValueError
            If it could have more than 300 million entries.
        """
        return self.operator.sparse().copy()

    def operator_on(self, nodes: pd.Index) -> Operator:
        """A as a matrix-free operator, with its rows in another order.

        Parameters
        ----------
        nodes : pandas.Index
            The energy's own nodes, in the wanted order.

        Returns
        -------
        Operator
            It multiplies arrays with ``@``.
        """
        positions = match(self.nodes, nodes)
        return self.operator if positions is None else Permuted(self.operator, positions)

    def solver(self, solves: int = 1) -> QuadraticSolver:
        return QuadraticSolver(self.operator, solves)

    def __add__(self, other: Energy) -> Energy:
        if not isinstance(other, Energy):
            return NotImplemented
        terms = [(1.0, self.operator), (1.0, other.operator_on(self.nodes))]
        return _on_checked_nodes(Sum(terms), self.nodes)

    def __radd__(self, other: int) -> Energy:
        return self if other == 0 else NotImplemented  # the built-in `sum` starts from 0

    def __mul__(self, factor: float) -> Energy:
        if not isinstance(factor, numbers.Real):
            return NotImplemented
        if not 0 <= factor < np.inf:
            raise ValueError(f"An energy's factor must be finite and not negative, not {factor}.")
        return _on_checked_nodes(Sum([(float(factor), self.operator)]), self.nodes)

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Energy:
        return self * (1 / divisor)

    def __pow__(self, exponent: float) -> Energy:
        return _on_checked_nodes(power(self.operator, exponent), self.nodes)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {len(self.nodes):,} nodes>"


def _on_checked_nodes(operator: Operator, nodes: pd.Index) -> Energy:
    """An energy on another's nodes, which the constructor would check and copy again."""
    energy = Energy(operator)
    energy.nodes = nodes
    return energy
