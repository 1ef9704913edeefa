"""The incidence matrix in the form that a hypergraph keeps.

That form, ``by_edge``, is a `CSR` with a row for each hyperedge. The row lists the positions of
its members, ascending and each once. The values are the incidence weights, or None if all are 1.
An incidence is one entry: one node in one hyperedge.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import check_weights
from hypergraph_ssl.core.types import Id


def pack(
    sizes: np.ndarray, members: np.ndarray, weights: object, nodes: pd.Index, edges: pd.Index
) -> CSR:
    """``by_edge`` from each hyperedge's size and members, in any order and perhaps repeated.

    ``members`` holds valid positions, and is taken over and changed. ``weights`` is None or
    a user's, one for each member. The ids only serve the error messages.
    """
    offsets = np.zeros(len(sizes) + 1, index_type(len(members)))
    np.cumsum(sizes, out=offsets[1:])
    shape = len(edges), len(nodes)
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


def reweighted(by_edge: CSR, weights: object, nodes: pd.Index, edges: pd.Index) -> CSR:
    """With a user's incidence weights: one number, or one for each incidence."""
    describe = _describer(by_edge.offsets, by_edge.indices, nodes, edges)
    values = check_weights(weights, by_edge.nnz, "incidence weights", describe)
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


def owner_of(entry: int, sizes: np.ndarray) -> int:
    """The hyperedge that holds an entry of the list of all members."""
    return int(np.cumsum(sizes).searchsorted(entry, "right"))


def show_pair(edge: Id, node: Id) -> str:
    """An incidence as a message shows it."""
    return f"node {ids.show(node)} in hyperedge {ids.show(edge)}"


def _describer(
    offsets: np.ndarray, members: np.ndarray, nodes: pd.Index, edges: pd.Index
) -> ids.Describe:
    def describe(entry: int) -> str:
        return show_pair(edges[owner_of(entry, np.diff(offsets))], nodes[members[entry]])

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
