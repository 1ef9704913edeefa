"""The graph at one level of the search, in the form that the loops take."""

from typing import NamedTuple

import numpy as np

from hypergraph_ssl._sparse.compilation import called_by_kernels
from hypergraph_ssl._sparse.csr import CSR

# A clique with more members is large: a node does not visit them, but reads the clique's tally.
MOST_VISITED = 32


class Rows(NamedTuple):
    """A `CSR` whose ``values`` are empty where all are 1."""

    offsets: np.ndarray
    indices: np.ndarray
    values: np.ndarray

    @staticmethod
    def of(matrix: CSR) -> "Rows":
        values = np.empty(0) if matrix.values is None else matrix.values.view()
        values.flags.writeable = False  # like the other arrays, so that one kernel serves both
        return Rows(unsigned(matrix.offsets), unsigned(matrix.indices), values)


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
    pairs: CSR, cliques: CSR, weights: np.ndarray, sizes: np.ndarray, volumes: np.ndarray
) -> Level:
    """A level from its links. All weights and values must be positive."""
    memberships = cliques.transposed()
    visits = np.minimum(cliques.lengths(), MOST_VISITED)
    costs = 1 + pairs.lengths() + memberships.with_values(None).to_scipy(bool) @ visits
    rows = Rows.of(pairs), Rows.of(cliques), Rows.of(memberships)
    large = np.flatnonzero(cliques.lengths() > MOST_VISITED)
    return Level(*rows, weights, sizes, volumes, costs, large)


def unsigned(indices: np.ndarray) -> np.ndarray:
    """A view that spares a kernel the test for negative indices."""
    return indices.view(np.uint32) if indices.dtype == np.int32 else indices


@called_by_kernels
def value_at(rows: Rows, entry: int) -> float:
    return rows.values[entry] if len(rows.values) else 1.0


@called_by_kernels
def is_large(cliques: Rows, clique: int) -> bool:
    return cliques.offsets[clique + 1] - cliques.offsets[clique] > MOST_VISITED
