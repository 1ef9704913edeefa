"""The incidence matrix in the form that a hypergraph keeps.

That form, ``by_edge``, is a `CSR` with a row for each hyperedge. The row lists the positions of
its members, ascending and each once. The values are the incidence weights, or None if all are 1.
An incidence is one entry: one node in one hyperedge.

A directed hypergraph keeps ``by_side``, the same form with two rows for each hyperedge: its tail,
and then its head. An undirected hyperedge has one side, so there ``by_side`` is ``by_edge``.
The functions here take either.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import check_weights
from hypergraph_ssl.core.types import Id

SIDES = ("tail", "head")


def pack(
    sizes: np.ndarray, members: np.ndarray, weights: object, nodes: pd.Index, edges: pd.Index
) -> CSR:
    """``by_edge`` from each hyperedge's size and members, in any order and perhaps repeated.

    ``members`` holds valid positions, and is taken over and changed. ``weights`` is None or
    a user's, one for each member. The ids only serve the error messages.
    """
    offsets = np.zeros(len(sizes) + 1, index_type(len(members)))
    np.cumsum(sizes, out=offsets[1:])
    shape = len(sizes), len(nodes)
    if weights is None:
        pattern = sp.csr_array((np.ones(len(members), bool), members, offsets), shape)
        pattern.sum_duplicates()
        return CSR.from_scipy(pattern)
    describe = _describer(offsets, members, nodes, edges)
    values = check_weights(weights, len(members), "incidence weights", describe)
    matrix = sp.csr_array((values.copy(), members, offsets), shape)
    matrix.sort_indices()
    return without_ones(_without_repeats(CSR.from_scipy(matrix), nodes, edges))


def pack_matrix(matrix: sp.csr_array | sp.csc_array, nodes: pd.Index, edges: pd.Index) -> CSR:
    """`pack` for a scipy matrix that is compressed by hyperedge, and whose values are weights."""
    weights = None if (matrix.data == 1).all() else matrix.data
    return pack(np.diff(matrix.indptr), matrix.indices, weights, nodes, edges)


def reweighted(
    by_edge: CSR, weights: object, entries: np.ndarray | None, nodes: pd.Index, edges: pd.Index
) -> CSR:
    """With a user's incidence weights for some entries, or for all: one number, or one each."""
    chosen = np.arange(by_edge.nnz) if entries is None else entries
    describe = _describer(by_edge.offsets, by_edge.indices, nodes, edges)
    values = by_edge.entry_values().copy()
    values[chosen] = check_weights(
        weights, len(chosen), "incidence weights", lambda i: describe(chosen[i])
    )
    return without_ones(by_edge.with_values(values))


def without_ones(by_edge: CSR) -> CSR:
    """The same matrix, with no values if all are 1."""
    if by_edge.values is not None and (by_edge.values == 1).all():
        return by_edge.with_values(None)
    return by_edge


def pair_keys(owners: np.ndarray, members: np.ndarray, n_nodes: int) -> np.ndarray:
    """One number for each pair of a hyperedge's and a node's position.

    The numbers ascend in the order of ``by_edge``, and ``divmod(key, n_nodes)`` gives the pair.
    """
    return owners.astype(np.int64) * n_nodes + members


def keys_of(by_edge: CSR) -> np.ndarray:
    """The `pair_keys` of all incidences."""
    return pair_keys(by_edge.entry_rows(), by_edge.indices, by_edge.n_columns)


def side_rows(owners: np.ndarray, is_head: np.ndarray | None) -> np.ndarray:
    """The rows of ``by_side`` for some sides of hyperedges. None means that they are undirected."""
    return owners if is_head is None else 2 * owners.astype(np.int64) + is_head


def stack(top: CSR, bottom: CSR) -> CSR:
    """The rows of one matrix, and then those of another."""
    bottom_offsets = bottom.offsets[1:].astype(index_type(top.nnz + bottom.nnz)) + top.nnz
    offsets = np.concatenate([top.offsets, bottom_offsets])
    values = None
    if top.values is not None or bottom.values is not None:
        values = np.concatenate([top.entry_values(), bottom.entry_values()])
    return CSR(offsets, np.concatenate([top.indices, bottom.indices]), values, top.n_columns)


def entries_of(matrix: CSR, rows: np.ndarray) -> np.ndarray:
    """The entries of one of these rows after another's, in time that the others do not add to."""
    stops = matrix.offsets[rows + 1]
    sizes = stops - matrix.offsets[rows]
    # How far each row's entries stand in the matrix from their places in the result.
    shifts = (stops - sizes.cumsum()).repeat(sizes)
    return np.arange(len(shifts)) + shifts


def joined_sides(by_side: CSR) -> CSR:
    """A directed ``by_side`` as ``by_edge``. A node on both sides has its larger weight."""
    offsets = by_side.offsets[::2]
    shape = len(offsets) - 1, by_side.n_columns
    pattern = sp.csr_array((np.ones(by_side.nnz, bool), by_side.indices, offsets), shape, copy=True)
    pattern.sum_duplicates()
    by_edge = CSR.from_scipy(pattern)
    if by_side.values is None:
        return by_edge
    weights = np.zeros(by_edge.nnz)
    np.maximum.at(weights, joined_entries(by_side, by_edge), by_side.values)
    return without_ones(by_edge.with_values(weights))


def joined_entries(by_side: CSR, by_edge: CSR) -> np.ndarray:
    """For each entry of a directed ``by_side``, the one that it became in `joined_sides`."""
    keys = pair_keys(by_side.entry_rows() // 2, by_side.indices, by_side.n_columns)
    return keys_of(by_edge).searchsorted(keys)


def owner_of(entry: int, sizes: np.ndarray) -> int:
    """The hyperedge that holds an entry of the list of all members."""
    return int(np.cumsum(sizes).searchsorted(entry, "right"))


def show_pair(edge: Id, node: Id) -> str:
    """An incidence as a message shows it."""
    return f"node {ids.show(node)} in hyperedge {ids.show(edge)}"


def show_row(row: int, n_rows: int, edges: pd.Index, noun: str = "hyperedge") -> str:
    """A row of ``by_side`` as a message shows it."""
    if n_rows == len(edges):
        return f"{noun} {ids.show(edges[row])}"
    edge, side = divmod(row, 2)
    return f"{noun} {ids.show(edges[edge])} ({SIDES[side]})"


def _describer(
    offsets: np.ndarray, members: np.ndarray, nodes: pd.Index, edges: pd.Index
) -> ids.Describe:
    def describe(entry: int) -> str:
        sizes = np.diff(offsets)
        row = show_row(owner_of(entry, sizes), len(sizes), edges)
        return f"node {ids.show(nodes[members[entry]])} in {row}"

    return describe


def _without_repeats(by_edge: CSR, nodes: pd.Index, edges: pd.Index) -> CSR:
    """Sorted, weighted rows with each member once. A repeat must have the same weight."""
    same_node = np.diff(by_edge.indices, prepend=-1) == 0
    same_edge = np.diff(by_edge.entry_rows(), prepend=-1) == 0
    is_repeat = same_node & same_edge
    conflicts = is_repeat & (np.diff(by_edge.entry_values(), prepend=0) != 0)
    if conflicts.any():
        describe = _describer(by_edge.offsets, by_edge.indices, nodes, edges)
        pair = describe(int(conflicts.argmax()))
        raise ValueError(f"Two different weights were given for {pair}.")
    return by_edge.where(~is_repeat)
