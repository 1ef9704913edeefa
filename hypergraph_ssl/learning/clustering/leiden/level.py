"""The graph at one level of the search, in the form that the loops take."""

from typing import NamedTuple

import numpy as np

from hypergraph_ssl._sparse.compilation import called_by_kernels
from hypergraph_ssl._sparse.csr import CSR

# A clique with more members is large: a node does not visit them, but reads the clique's tally.
MOST_VISITED = 32
LEAST_WEIGHT = float(np.finfo(np.float32).tiny)


class Rows(NamedTuple):
    """A `CSR` with ``values`` in single precision, which are empty where all are 1.

    Sums of such values in double precision are exact, and so the same in any order.
    """

    offsets: np.ndarray
    indices: np.ndarray
    values: np.ndarray

    @staticmethod
    def of(matrix: CSR) -> "Rows":
        values = in_single_precision(np.empty(0) if matrix.values is None else matrix.values)
        return Rows(unsigned(matrix.offsets), unsigned(matrix.indices), values)

    def sums(self) -> np.ndarray:
        lengths = np.diff(self.offsets)
        if not len(self.values):
            return lengths.astype(float)
        totals = np.zeros(len(lengths))
        starts = self.offsets[:-1][lengths > 0]
        totals[lengths > 0] = np.add.reduceat(self.values, starts, dtype=float)
        return totals


class Level(NamedTuple):
    """Nodes joined by pairs and by cliques. Each node stands for some nodes of the input.

    Attributes
    ----------
    pairs
        Symmetric weights, without a diagonal.
    cliques, memberships
        Each clique's members with a value g for each, and the transpose.
    weights
        In clique e, the pair (i, j) weighs ``weights[e] * g[i] * g[j]``.
    sizes
        The number of members that each clique had in the input.
    volumes
        For each node, the total degree of the nodes that it stands for.
    costs
        For each node, the steps that it takes to sum its links.
    large
        The large cliques.
    """

    pairs: Rows
    cliques: Rows
    memberships: Rows
    weights: np.ndarray
    sizes: np.ndarray
    volumes: np.ndarray
    costs: np.ndarray
    large: np.ndarray


def make_level(
    pairs: Rows, cliques: CSR, weights: np.ndarray, sizes: np.ndarray, volumes: np.ndarray
) -> Level:
    """A level from its links. All weights and values must be positive."""
    memberships = cliques.transposed()
    visits = np.minimum(cliques.lengths(), MOST_VISITED)
    costs = 1 + np.diff(pairs.offsets) + memberships.with_values(None).to_scipy(bool) @ visits
    rows = pairs, Rows.of(cliques), Rows.of(memberships)
    large = np.flatnonzero(cliques.lengths() > MOST_VISITED)
    return Level(*rows, weights, sizes, volumes, costs, large)


def in_single_precision(weights: np.ndarray) -> np.ndarray:
    """Positive weights as float32, still positive and finite."""
    return np.clip(weights, LEAST_WEIGHT, np.finfo(np.float32).max).astype(np.float32)


def unsigned(indices: np.ndarray) -> np.ndarray:
    """A read-only view that spares a kernel the test for negative indices."""
    view = indices.view(np.uint32 if indices.itemsize == 4 else np.int64)
    view.flags.writeable = False  # like those of a CSR, so that one kernel serves all
    return view


@called_by_kernels
def value_at(rows: Rows, entry: int) -> float:
    return np.float64(rows.values[entry]) if len(rows.values) else 1.0


@called_by_kernels
def is_large(cliques: Rows, clique: int) -> bool:
    return cliques.offsets[clique + 1] - cliques.offsets[clique] > MOST_VISITED
