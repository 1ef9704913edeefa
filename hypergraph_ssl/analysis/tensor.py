"""A hypergraph's adjacency tensor A, which is never formed.

Its order r is the largest size. A hyperedge e shares the weight w(e)|e| equally among the r-tuples
that hold each of its members and no other node (Banerjee, Char and Mondal). So the form A xʳ is a
sum of one term for each hyperedge, and generating functions give that term without listing the
tuples (Aksoy, Amburg and Young).

Powers such as xʳ soon leave the range of floats, so vectors and terms are held as logarithms.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

from hypergraph_ssl._sparse.compilation import compiled
from hypergraph_ssl._sparse.csr import CSR

MAX_ORDER = 500  # The coefficients in `_sum_tuples` reach e to this power.
MAX_PRODUCT_STEPS = 2e10  # A product then takes seconds, and an eigenvector takes dozens of them.
_NEGLIGIBLE = 1e-100  # Smaller coefficients change no sum, and would slow the processor down.


class Terms(NamedTuple):
    """The hyperedges' terms of A xʳ.

    Attributes
    ----------
    logs : ndarray of shape (n_edges,)
        The logarithm of each term.
    multiplicities : CSR of shape (n_edges, n_nodes)
        How many of a tuple's r places each member takes, averaged over the term's tuples by their
        weights. So r xᵢ (A xʳ⁻¹)ᵢ is the sum of the terms, each times its multiplicity of i.
    """

    logs: np.ndarray
    multiplicities: CSR


class AdjacencyTensor:
    """The tensor of some hyperedges, none of which is empty or weighs 0."""

    def __init__(self, members: CSR, weights: np.ndarray) -> None:
        sizes = members.lengths()
        self.members = members
        self.order = int(sizes.max())
        if self.order > MAX_ORDER or self._steps(members) > MAX_PRODUCT_STEPS:
            raise ValueError(
                f"The adjacency tensor is too large, with the order {self.order:,}: the limits are "
                f"hyperedges of {MAX_ORDER} nodes, and {MAX_PRODUCT_STEPS:.0e} steps a product. "
                "Leave out the largest hyperedges with restrict(size=...), or use kind='clique'."
            )
        # Where x is all ones, the sum over a hyperedge's tuples counts them.
        distinct, size_numbers = np.unique(sizes, return_inverse=True)
        one_of_each = CSR.from_lengths(distinct, np.zeros(distinct.sum(), int), None, 1)
        log_counts = self._tuple_sums(one_of_each, np.zeros(1)).logs
        self.log_weights = np.log(weights)
        self.log_entries = self.log_weights + np.log(sizes) - log_counts[size_numbers]

    def terms(self, log_x: np.ndarray, edges: np.ndarray | None = None) -> Terms:
        """The terms of all hyperedges, or of those under a mask."""
        members = self.members if edges is None else self.members.take(edges)
        log_entries = self.log_entries if edges is None else self.log_entries[edges]
        log_sums, multiplicities = self._tuple_sums(members, log_x)
        return Terms(log_entries + log_sums, multiplicities)

    def adds_more_than(self, log_bound: float, log_x: np.ndarray) -> np.ndarray:
        """Which hyperedges could add more than a bound to an entry of A xʳ⁻¹."""
        members = self.members
        largest = np.maximum.reduceat(log_x.take(members.indices), members.offsets[:-1])
        return self.log_weights + (self.order - 1) * largest > log_bound

    def _steps(self, members: CSR) -> float:
        sizes = members.lengths()
        return float(sizes @ np.square(self.order - sizes + 1, dtype=float))

    def _tuple_sums(self, members: CSR, log_x: np.ndarray) -> Terms:
        logs = np.empty(len(members))
        multiplicities = np.empty(members.nnz)
        sum_tuples = compiled(_sum_tuples, self._steps(members))
        sum_tuples(members.offsets, log_x.take(members.indices), self.order, logs, multiplicities)
        return Terms(logs, members.with_values(multiplicities))


def _sum_tuples(
    offsets: np.ndarray,
    member_logs: np.ndarray,
    order: int,
    out_logs: np.ndarray,
    out_multiplicities: np.ndarray,
) -> None:
    """For each hyperedge, sum the products of x over its tuples, and divide by r!.

    With φ(z) = (exp(z) − 1)/z, that is Π xᵢ times the coefficient of tᵈ in Π φ(xᵢt), where
    d = r − |e| is the number of spare places. No coefficient is negative, so nothing cancels.
    """
    # A row holds the coefficients of one polynomial in t, up to the degree d.
    factors = np.empty((order, order))  # φ(zᵢt), where z is x scaled to the sum d
    before = np.empty((order, order))  # the product of the factors before each member's
    after = np.empty((order, order))
    z = np.empty(order)
    reciprocals = 1 / np.arange(1.0, order + 1)
    for edge in range(len(out_logs)):
        logs = member_logs[offsets[edge] : offsets[edge + 1]]
        multiplicities = out_multiplicities[offsets[edge] : offsets[edge + 1]]
        size = len(logs)
        spare = order - size
        out_logs[edge] = logs.sum()
        if spare == 0:
            multiplicities[:] = 1
            continue

        largest = logs.max()
        for i in range(size):
            z[i] = np.exp(logs[i] - largest)
        scale = spare / z[:size].sum()
        for i in range(size):
            z[i] *= scale
            coefficient = 1.0
            factors[i, 0] = coefficient
            for k in range(1, spare + 1):
                coefficient *= z[i] * reciprocals[k]
                if coefficient < _NEGLIGIBLE:
                    coefficient = 0.0
                factors[i, k] = coefficient

        for products, first, direction in (before, 0, 1), (after, size - 1, -1):
            products[first, : spare + 1] = 0
            products[first, 0] = 1
            for i in range(first, first + direction * (size - 1), direction):
                product = products[i + direction]
                factor = factors[i]
                product[: spare + 1] = 0
                for j in range(1 if i == first else spare + 1):
                    coefficient = products[i, j]
                    for k in range(spare + 1 - j):
                        product[uintp(j + k)] += coefficient * factor[uintp(k)]

        # These are the coefficients of tᵈ and tᵈ⁻¹ in the product of all factors.
        top = factors[0, 0] * after[0, spare]
        below_top = 0.0
        for k in range(spare):
            top += factors[0, spare - k] * after[0, k]
            below_top += factors[0, spare - 1 - k] * after[0, k]
        out_logs[edge] += np.log(top) + spare * (largest - np.log(scale))

        # Weighing each tuple by the places of i turns its factor into exp(zᵢt) = 1 + zᵢt φ(zᵢt).
        for i in range(size):
            without_i = 0.0
            for k in range(spare + 1):
                without_i += before[i, k] * after[i, spare - k]
            multiplicities[i] = (without_i + z[i] * below_top) / top
