"""Weighted undirected graphs, explicit or factored."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.attributes import as_table, check_weights
from hypergraph_ssl.core.build import checked_csr
from hypergraph_ssl.solvers.laplacians import Laplacian, PairLaplacian

if TYPE_CHECKING:
    import networkx as nx


class Graph:
    """An immutable, weighted, undirected graph without self-loops.

    Parameters
    ----------
    adjacency
        A symmetric matrix of weights, sparse or dense. Its diagonal is ignored. Or a networkx
        graph, with its nodes in their order, their attributes, and each edge's ``weight``.
    nodes
        The ids of a matrix's rows; by default 0, 1, 2, ...
    node_attributes
        As for `Hypergraph`.

    Attributes
    ----------
    nodes : pandas.Index
    operator : Laplacian
        D − W for the solvers. A clique expansion's is applied through the incidence.
    ordered : bool
        As for `Hypergraph`.

    Examples
    --------
    >>> Graph([[0, 2], [2, 0]], nodes=["a", "b"]).laplacian().toarray()
    array([[ 2., -2.],
           [-2.,  2.]])
    """

    def __init__(
        self, adjacency: Any, nodes: Iterable[Hashable] | None = None, node_attributes: Any = None
    ) -> None:
        self.ordered = True
        if foreign.is_networkx(adjacency):
            if nodes is not None:
                raise ValueError("A networkx graph has its own node ids: leave out nodes.")
            if node_attributes is None:
                node_attributes = _networkx_attributes(adjacency)
            nodes = index = ids.as_index(adjacency, "node")
            # With shuffled integer ids, row i of an array could mean node i or the i-th node.
            self.ordered = index.dtype.kind != "i" or index.is_monotonic_increasing
            adjacency = _undirected_matrix(adjacency)
        matrix = checked_csr(adjacency, "adjacency matrix")
        n = matrix.shape[0]
        self.nodes = ids.as_index(range(n) if nodes is None else nodes, "node")
        if matrix.shape != (len(self.nodes),) * 2:
            raise ValueError(
                f"The adjacency matrix must be square with a row for each of {len(self.nodes):,} "
                f"nodes, but its shape is {matrix.shape}."
            )
        rows = CSR.from_scipy(_symmetric(matrix, self.nodes))
        if matrix.diagonal().any():
            rows = rows.where(rows.entry_rows() != rows.indices)
        self.operator: Laplacian = PairLaplacian(rows)
        self._node_table = as_table(node_attributes, self.nodes, "node")

    @classmethod
    def _from_operator(
        cls,
        operator: Laplacian,
        nodes: pd.Index,
        ordered: bool = True,
        node_table: pd.DataFrame | None = None,
    ) -> Graph:
        """For the library's own builders, whose weights and ids are already checked."""
        self = cls.__new__(cls)
        self.operator, self.nodes, self.ordered, self._node_table = (
            operator,
            nodes,
            ordered,
            node_table,
        )
        return self

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def node_attributes(self) -> pd.DataFrame:
        """A copy of the nodes' attributes, indexed by id."""
        return pd.DataFrame(self._node_table, self.nodes, copy=True)

    def degrees(self) -> np.ndarray:
        """The sum of the weights at each node."""
        return self.operator.degrees.copy()

    def adjacency(self) -> sp.csr_array:
        """The matrix of weights W, with a zero diagonal. Refused above 300 million entries."""
        return self.operator.adjacency()

    def laplacian(self, *, normalized: bool = False) -> sp.csr_array:
        """D − W, or D^(−1/2) (D − W) D^(−1/2), in which an isolated node's row is zero."""
        return (self.operator.normalized() if normalized else self.operator).sparse()

    def __repr__(self) -> str:
        return f"<Graph: {self.n_nodes:,} nodes, {self.operator.describe()}>"


def accept_networkx(data: Any) -> Any:
    """A networkx graph as a `Graph` without attributes, and anything else as it is."""
    return Graph(data, node_attributes={}) if foreign.is_networkx(data) else data


def _undirected_matrix(graph: nx.Graph) -> sp.csr_array:
    matrix = foreign.networkx_matrix(graph)
    if graph.is_directed() and (matrix != matrix.T).nnz:
        raise ValueError(
            "The networkx graph is directed, and a Graph is not. To ignore the directions, pass "
            "graph.to_undirected()."
        )
    return matrix


def _networkx_attributes(graph: nx.Graph) -> dict[Hashable, dict[Hashable, object]]:
    """Each node attribute's values by node."""
    columns: dict[Hashable, dict[Hashable, object]] = {}
    for node, attributes in graph.nodes(data=True):
        for name, value in attributes.items():
            columns.setdefault(name, {})[node] = value
    return columns


def _symmetric(matrix: sp.csr_array, nodes: pd.Index) -> sp.csr_array:
    """The matrix itself, once its weights are valid and symmetric up to rounding."""

    def pair(source: sp.csr_array, entry: int) -> str:
        row = source.indptr.searchsorted(entry, "right") - 1
        return f"the pair ({ids.show(nodes[row])}, {ids.show(nodes[source.indices[entry]])})"

    check_weights(matrix.data, matrix.nnz, "weights", lambda entry: pair(matrix, entry))
    mirror = matrix.T.tocsr()
    if all(
        np.array_equal(getattr(matrix, a), getattr(mirror, a))
        for a in ("indptr", "indices", "data")
    ):
        return matrix
    mean = (matrix + mirror) / 2
    if (uneven := abs(matrix - mirror) > 1e-6 * mean).nnz:
        raise ValueError(
            f"The adjacency matrix is not symmetric at {pair(uneven, 0)}. "
            "To average the two directions, pass (A + A.T) / 2."
        )
    return mean
