"""Weighted undirected graphs, explicit or factored."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.types import MatrixLike
from hypergraph_ssl.core import foreign, ids, tables
from hypergraph_ssl.core.attributes import as_table, check_weights
from hypergraph_ssl.core.build import checked_csr
from hypergraph_ssl.core.container import NodeContainer
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.core.types import Attributes, Ids
from hypergraph_ssl.solvers.laplacians import Laplacian, PairLaplacian

if TYPE_CHECKING:
    import networkx as nx

T = TypeVar("T")

# The share by which a pair's two weights may differ. It allows for rounding in single precision.
_SYMMETRY_TOLERANCE = 1e-6


class Graph(NodeContainer):
    """An immutable, weighted, undirected graph without self-loops.

    ``len``, ``in`` and iteration are about its nodes.

    Parameters
    ----------
    adjacency : {array-like, sparse matrix} of shape (n_nodes, n_nodes), or networkx.Graph
        A symmetric matrix of weights, whose diagonal is ignored. Or a networkx graph, with its
        nodes in their order, their attributes, and each edge's ``weight``.
    nodes : iterable of ids, optional
        The ids of a matrix's rows; by default 0, 1, 2, ...
    node_attributes : DataFrame or mapping of columns, optional
        As for `Hypergraph`.

    Attributes
    ----------
    operator : Laplacian
        D − W for the solvers. A clique expansion's is applied through the incidence matrix.
    ordered : bool
        Whether the user can know the node order, so that arrays without ids can follow it.

    Raises
    ------
    ValueError
        If the matrix is not square or not symmetric, or a weight is negative or not finite.

    See Also
    --------
    Hypergraph.clique_expansion : The graph of a hypergraph.
    knn_graph : The graph of a point cloud.

    Examples
    --------
    >>> Graph([[0, 2], [2, 0]], nodes=["a", "b"]).laplacian().toarray()
    array([[ 2., -2.],
           [-2.,  2.]])
    """

    operator: Laplacian
    ordered: bool
    _nodes: pd.Index
    _node_table: Table

    def __init__(
        self,
        adjacency: MatrixLike | nx.Graph,
        nodes: Ids | None = None,
        node_attributes: Attributes | None = None,
    ) -> None:
        self.ordered = True
        if foreign.is_networkx(adjacency):
            if nodes is not None:
                raise ValueError("A networkx graph has its own node ids: leave out nodes.")
            if node_attributes is None:
                node_attributes = foreign.networkx_attributes(adjacency)
            nodes = ids.as_index(adjacency, "node")
            self.ordered = not _are_shuffled_integers(nodes)
            adjacency = _undirected_matrix(adjacency)
        matrix = checked_csr(adjacency, "adjacency matrix")
        self._nodes = ids.as_index(range(matrix.shape[0]) if nodes is None else nodes, "node")
        self.operator = PairLaplacian(_checked_weights(matrix, self.nodes))
        self._node_table = as_table(node_attributes, self.nodes, "node")

    @classmethod
    def _from_laplacian(
        cls, operator: Laplacian, nodes: pd.Index, ordered: bool, node_table: Table
    ) -> Graph:
        """From parts that are already checked."""
        graph = cls.__new__(cls)
        graph.operator = operator
        graph._nodes = nodes
        graph.ordered = ordered
        graph._node_table = node_table
        return graph

    @property
    def nodes(self) -> pd.Index:
        """The node ids."""
        return self._nodes

    @property
    def node_attributes(self) -> pd.DataFrame:
        """A copy of the nodes' attributes, indexed by id."""
        return tables.copy_for_user(self._node_table, self.nodes)

    def degrees(self) -> np.ndarray:
        """The sum of the weights at each node.

        Returns
        -------
        ndarray of shape (n_nodes,)
            In node order.
        """
        return self.operator.degrees.copy()

    def adjacency(self) -> sp.csr_array:
        """The matrix of weights, W.

        Returns
        -------
        scipy.sparse.csr_array of shape (n_nodes, n_nodes)
            A new, symmetric matrix with a zero diagonal.

        Raises
        ------
        ValueError
            If a factored graph could have more than 300 million entries.
        """
        return self.operator.adjacency()

    def laplacian(self, *, normalized: bool = False) -> sp.csr_array:
        """The Laplacian D − W, where D is the diagonal matrix of the degrees.

        Parameters
        ----------
        normalized : bool, default=False
            Whether to return D^(−1/2) (D − W) D^(−1/2), in which an isolated node's row is zero.

        Returns
        -------
        scipy.sparse.csr_array of shape (n_nodes, n_nodes)
            A new, symmetric matrix.

        Raises
        ------
        ValueError
            If a factored graph could have more than 300 million entries.
        """
        operator = self.operator.normalized() if normalized else self.operator
        return operator.sparse()

    def __repr__(self) -> str:
        return f"<Graph: {self.n_nodes:,} nodes, {self.operator.describe()}>"


def accept_networkx(data: T) -> T | Graph:
    """A networkx graph as a `Graph` without attributes, and anything else as it is."""
    return Graph(data, node_attributes={}) if foreign.is_networkx(data) else data


def _are_shuffled_integers(nodes: pd.Index) -> bool:
    """If so, row i of a user's array could mean the node i as well as the i-th node."""
    return nodes.dtype.kind == "i" and not nodes.is_monotonic_increasing


def _undirected_matrix(graph: nx.Graph) -> sp.csr_array:
    matrix = foreign.networkx_matrix(graph)
    if graph.is_directed() and (matrix != matrix.T).nnz:
        raise ValueError(
            "The networkx graph is directed, and a Graph is not. To ignore the directions, pass "
            "graph.to_undirected()."
        )
    return matrix


def _checked_weights(matrix: sp.csr_array, nodes: pd.Index) -> CSR:
    """A user's adjacency matrix as valid, exactly symmetric weights off the diagonal."""
    if matrix.shape != (len(nodes), len(nodes)):
        raise ValueError(
            f"The adjacency matrix must be square with a row for each of {len(nodes):,} "
            f"nodes, but its shape is {matrix.shape}."
        )
    check_weights(
        matrix.data, matrix.nnz, "weights", lambda entry: _show_pair(matrix, entry, nodes)
    )
    weights = CSR.from_scipy(_symmetrized(matrix, nodes))
    return weights.off_diagonal() if matrix.diagonal().any() else weights


def _symmetrized(matrix: sp.csr_array, nodes: pd.Index) -> sp.csr_array:
    """The mean of a matrix and its transpose, which may differ only by rounding."""
    transposed = matrix.T.tocsr()
    is_symmetric = (
        np.array_equal(matrix.indptr, transposed.indptr)
        and np.array_equal(matrix.indices, transposed.indices)
        and np.array_equal(matrix.data, transposed.data)
    )
    if is_symmetric:
        return matrix
    mean = (matrix + transposed) / 2
    differs = abs(matrix - transposed) > _SYMMETRY_TOLERANCE * mean
    if differs.nnz:
        raise ValueError(
            f"The adjacency matrix is not symmetric at {_show_pair(differs, 0, nodes)}. "
            "To average the two directions, pass (A + A.T) / 2."
        )
    return mean


def _show_pair(matrix: sp.csr_array, entry: int, nodes: pd.Index) -> str:
    row = matrix.indptr.searchsorted(entry, "right") - 1
    column = matrix.indices[entry]
    return f"the pair ({ids.show(nodes[row])}, {ids.show(nodes[column])})"
