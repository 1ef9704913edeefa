"""Energies, and the algebra of the quadratic ones."""

from __future__ import annotations

import numbers
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.core import ids
from hypergraph_ssl.energies.custom import as_operator
from hypergraph_ssl.energies.values import match, per_node
from hypergraph_ssl.solvers.operators import Operator, Permuted, Sum
from hypergraph_ssl.solvers.quadratic import QuadraticSolver, Solver
from hypergraph_ssl.solvers.spectral.powers import power


class BaseEnergy(ABC):
    """What `minimize` and `label` need of an energy, quadratic or not."""

    nodes: pd.Index

    @abstractmethod
    def __call__(self, values: Any) -> float:
        """The energy of values in node order or by id, summed over their columns."""

    @abstractmethod
    def solver(self, solves: int = 1) -> Solver:
        """The solver of this energy, set up for about so many problems."""


class Energy(BaseEnergy):
    """A quadratic energy vᵀAv. Energies add, scale by numbers and take matrix powers.

    Parameters
    ----------
    operator
        A, symmetric and positive semidefinite: a matrix, or a function that multiplies an
        n x k array by it.
    nodes
        The ids of its rows. A matrix's default is 0, 1, 2, ...
    diagonal
        Of a function: A's diagonal or an estimate, which speeds up large solves.
    components
        Of a function: a number for each node, such that A couples only nodes with the same one.
        By default they are found by products, which is slow if there are very many.
        On each, A may vanish on the multiples of one vector without zeros, and on no others.

    Examples
    --------
    >>> variance = Energy(lambda v: v - v.mean(axis=0), nodes=["a", "b"])
    >>> (3 * variance)([0, 2])
    6.0
    """

    __array_ufunc__ = None  # so that numpy's numbers multiply us, and not the other way round

    def __init__(
        self,
        operator: Any,
        nodes: Iterable[Hashable] | None = None,
        *,
        diagonal: Any = None,
        components: Any = None,
    ) -> None:
        index = None if nodes is None else ids.as_index(nodes, "node")
        if not isinstance(operator, Operator):
            operator = as_operator(operator, index, diagonal, components)
        elif index is not None and len(index) != operator.size:
            raise ValueError(f"Expected {operator.size:,} nodes, got {len(index):,}.")
        self.operator: Operator = operator
        self.nodes = pd.RangeIndex(operator.size) if index is None else index

    def __call__(self, values: Any) -> float:
        v = per_node(values, self.nodes, "values")
        return float(np.vdot(v, self.operator @ v))

    def apply(self, values: Any) -> np.ndarray:
        """A @ values, which is half the gradient, without forming A."""
        return self.operator @ per_node(values, self.nodes, "values")

    def matrix(self) -> sp.csr_array:
        """The explicit matrix A. Refused above 300 million entries."""
        return self.operator.sparse().copy()

    def solver(self, solves: int = 1) -> QuadraticSolver:
        return QuadraticSolver(self.operator, solves)

    def __add__(self, other: Energy) -> Energy:
        if not isinstance(other, Energy):
            return NotImplemented
        return self._with(Sum([(1.0, self.operator), (1.0, other.operator_on(self.nodes))]))

    def __radd__(self, other: int) -> Energy:
        return self if other == 0 else NotImplemented  # where sum() starts

    def __mul__(self, factor: float) -> Energy:
        if not isinstance(factor, numbers.Real):
            return NotImplemented
        if not 0 <= factor < np.inf:
            raise ValueError(f"An energy's factor must be finite and not negative, not {factor}.")
        return self._with(Sum([(float(factor), self.operator)]))

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Energy:
        return self * (1 / divisor)

    def __pow__(self, exponent: float) -> Energy:
        return self._with(power(self.operator, exponent))

    def operator_on(self, nodes: pd.Index) -> Operator:
        """The operator, with its rows in the order of the same ``nodes``."""
        places = match(self.nodes, nodes)
        return self.operator if places is None else Permuted(self.operator, places)

    def _with(self, operator: Operator) -> Energy:
        result = Energy.__new__(Energy)
        result.operator, result.nodes = operator, self.nodes
        return result

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {len(self.nodes):,} nodes>"
