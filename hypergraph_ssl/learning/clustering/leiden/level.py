"""The graph at one level of the search, in the form that the loops take."""

from typing import NamedTuple

import numpy as np

from hypergraph_ssl._sparse.compilation import called_by_kernels
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.laplacians.base import Links

# A node visits the members of its cliques. If those have more than this on average, each such
# clique is *large*, and a node reads its tally instead.
MOST_VISITED = 32
LEAST_WEIGHT = float(np.finfo(np.float32).tiny)


class Rows(NamedTuple):
    """A `CSR` with ``values`` in single precision, which are empty where all are 1.

    Sums of such values in double precision are exact, and so the same in any order, as long as
    the values span less than about eight orders of magnitude.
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
        The number of members that each clique had in the input. Its hyperedge weighs
        ``weights * sizes``.
    volumes
        For each node, the total degree of the nodes that it stands for.
    costs
        For each node, the steps that it takes to sum its links.
    most_visited, large
        The most members that a clique may have without being large, and the large cliques.
    """

    pairs: Rows
    cliques: Rows
    memberships: Rows
    weights: np.ndarray
    sizes: np.ndarray
    volumes: np.ndarray
    costs: np.ndarray
    most_visited: int
    large: np.ndarray


def first_level(links: Links) -> Level:
    """The level of the nodes themselves, with their degrees as volumes, in `unit_of` weight."""
    pairs, cliques, weights = links
    unit = unit_of(links)
    if pairs.values is not None or unit != 1:
        pairs = pairs.with_values(pairs.entry_values() / unit)
    weights = in_single_precision(weights / unit).astype(float)
    if cliques.values is None:
        in_cliques = cliques.to_scipy(bool).T @ (weights * (cliques.lengths() - 1))
    else:
        values, owners = in_single_precision(cliques.values), cliques.entry_rows()
        others = cliques.with_values(values).sums()[owners] - values
        in_cliques = np.bincount(cliques.indices, weights[owners] * values * others, len(pairs))
    rows = Rows.of(pairs)
    sizes = cliques.lengths().astype(float)
    return make_level(rows, cliques, weights, sizes, rows.sums() + in_cliques)


def unit_of(links: Links) -> float:
    """The largest weight of a pair or a clique, or 1 if there is none."""
    return max(links.weights.max(initial=0), links.pairs.entry_values().max(initial=0)) or 1.0


def make_level(
    pairs: Rows, cliques: CSR, weights: np.ndarray, sizes: np.ndarray, volumes: np.ndarray
) -> Level:
    """A level from its links. All weights and values must be positive."""
    memberships = cliques.transposed()
    lengths = cliques.lengths()
    can_visit_all = lengths @ lengths <= MOST_VISITED * (cliques.nnz + len(pairs.indices))
    most_visited = len(volumes) if can_visit_all else MOST_VISITED
    visits = np.minimum(lengths, most_visited)
    costs = 1 + np.diff(pairs.offsets) + memberships.with_values(None).to_scipy(bool) @ visits
    rows = pairs, Rows.of(cliques), Rows.of(memberships)
    large = np.flatnonzero(lengths > most_visited)
    return Level(*rows, weights, sizes, volumes, costs, most_visited, large)


def in_single_precision(weights: np.ndarray) -> np.ndarray:
    """Positive weights as float32, still positive and finite."""
    return np.clip(weights, LEAST_WEIGHT, np.finfo(np.float32).max).astype(np.float32)


def without_gaps(numbers: np.ndarray) -> np.ndarray:
    """The numbers' ranks among the distinct ones."""
    is_used = np.zeros(numbers.max() + 1, bool)
    is_used[numbers] = True
    return (np.cumsum(is_used, dtype=np.uint32) - np.uint32(1))[numbers]


def unsigned(indices: np.ndarray) -> np.ndarray:
    """A read-only view that spares a kernel the test for negative indices."""
    view = indices.view(np.uint32 if indices.itemsize == 4 else np.int64)
    view.flags.writeable = False  # like those of a CSR, so that one kernel serves all
    return view


@called_by_kernels
def value_at(rows: Rows, entry: int) -> float:
    return np.float64(rows.values[entry]) if len(rows.values) else 1.0


@called_by_kernels
def is_large(level: Level, clique: int) -> bool:
    return level.cliques.offsets[clique + 1] - level.cliques.offsets[clique] > level.most_visited
