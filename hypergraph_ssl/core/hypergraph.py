"""The hypergraph itself."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.attributes import as_table, as_weights, same_table
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian, PairLaplacian
from hypergraph_ssl.solvers.rows import Rows

Sizes = int | tuple[int, int | None]


class Hypergraph:
    """An immutable, weighted, undirected hypergraph.

    Parameters
    ----------
    hyperedges
        Collections of node ids: an iterable of them, a mapping from hyperedge id to them, or
        the rows of a 2-D array. A node repeated in a hyperedge counts once.
    weights
        Of the hyperedges: one number, a sequence in order, or a mapping by id. The default is 1.
    nodes
        All node ids in order, isolated ones too. By default they ascend if all are integers,
        and otherwise stand as first seen.
    incidence_weights
        Of each member within its hyperedge, in the shape of ``hyperedges``.
    node_weights
        Like ``weights``. They are carried through files and become the dual's hyperedge
        weights; no energy uses them.
    node_attributes, edge_attributes
        A DataFrame indexed by id, or a mapping of columns, each in order or by id.
    metadata
        Facts about the whole hypergraph.

    Attributes
    ----------
    nodes, edges : pandas.Index
        The ids.
    weights, node_weights : numpy.ndarray
    by_edge, by_node : Rows
        The read-only incidence arrays: ascending positions, with any incidence weights.
    ordered : bool
        Whether the user knows the node order, so that arrays without ids can follow it.

    Examples
    --------
    >>> H = Hypergraph([["ann", "bo", "cy"], ["cy", "di"]], weights=[2, 1])
    >>> H
    <Hypergraph: 4 nodes, 2 hyperedges of 2 to 3 nodes, weighted>
    >>> H.neighbors("cy").tolist()
    ['ann', 'bo', 'di']
    """

    def __init__(
        self,
        hyperedges: Any = (),
        weights: Any = None,
        nodes: Iterable[Hashable] | None = None,
        *,
        incidence_weights: Any = None,
        node_weights: Any = None,
        node_attributes: Any = None,
        edge_attributes: Any = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        if sp.issparse(hyperedges):
            raise TypeError("For an incidence matrix, use Hypergraph.from_incidence.")
        edges, sizes, members = build.flatten(hyperedges)
        if incidence_weights is not None:
            incidence_weights = build.flatten_weights(incidence_weights, sizes, edges)

        def place(i: int) -> str:
            return f"Hyperedge {ids.show(edges[np.cumsum(sizes).searchsorted(i, 'right')])}"

        members, index = build.number(members, nodes, "node", place)
        self._assemble(
            build.pack(sizes, members, incidence_weights, index, edges),
            index,
            edges,
            ordered=nodes is not None,
            weights=weights,
            node_weights=node_weights,
            node_attributes=node_attributes,
            edge_attributes=edge_attributes,
            metadata=metadata,
        )

    def _assemble(
        self,
        by_edge: Rows,
        nodes: pd.Index,
        edges: pd.Index,
        *,
        ordered: bool = False,
        weights: Any = None,
        node_weights: Any = None,
        node_attributes: Any = None,
        edge_attributes: Any = None,
        incidence_attributes: pd.DataFrame | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        self.by_edge, self.nodes, self.edges = by_edge, nodes, edges
        self.ordered = ordered or ids.is_range(nodes)
        self.weights = as_weights(weights, edges, "hyperedge")
        self.node_weights = as_weights(node_weights, nodes, "node")
        self._node_table = as_table(node_attributes, nodes, "node")
        self._edge_table = as_table(edge_attributes, edges, "hyperedge")
        incidences = pd.RangeIndex(len(by_edge.indices))
        self._incidence_table = as_table(incidence_attributes, incidences, "incidence")
        self._metadata = copy.deepcopy(dict(metadata or {}))

    @classmethod
    def _from_rows(cls, by_edge: Rows, nodes: pd.Index, edges: pd.Index, **rest: Any) -> Hypergraph:
        """For the library's own builders, whose rows and ids are already checked."""
        self = cls.__new__(cls)
        self._assemble(by_edge, nodes, edges, **rest)
        return self

    @classmethod
    def from_pairs(
        cls,
        pairs: Iterable[tuple[Hashable, Hashable]],
        weights: Any = None,
        nodes: Iterable[Hashable] | None = None,
        edges: Iterable[Hashable] | None = None,
        **details: Any,
    ) -> Hypergraph:
        """Build from (hyperedge, node) pairs.

        ``edges`` does for hyperedges what ``nodes`` does for nodes. The other arguments are the
        class's, but ``incidence_weights`` has one number a pair, and a DataFrame of
        ``incidence_attributes`` may have one row a pair.

        Examples
        --------
        >>> Hypergraph.from_pairs([("p1", "ann"), ("p1", "bo"), ("p2", "bo")]).sizes()
        array([2, 1])
        """
        numbers, sizes, flat = build.flatten(pairs)
        if (sizes != 2).any():
            bad = int((sizes != 2).argmax())
            raise ValueError(f"Pair {numbers[bad]} has {sizes[bad]} items, not (hyperedge, node).")
        return cls._from_columns(flat[::2], flat[1::2], nodes, edges, weights=weights, **details)

    @classmethod
    def _from_columns(
        cls,
        edge_column: Iterable[Hashable],
        node_column: Iterable[Hashable],
        nodes: Iterable[Hashable] | None = None,
        edges: Iterable[Hashable] | None = None,
        *,
        incidence_weights: Any = None,
        incidence_attributes: pd.DataFrame | None = None,
        **rest: Any,
    ) -> Hypergraph:
        """`from_pairs`, with the pairs as two columns."""
        place = "Pair {}".format
        owners, edge_index = build.number(ids.as_array(edge_column), edges, "hyperedge", place)
        members, node_index = build.number(ids.as_array(node_column), nodes, "node", place)
        grouped = Rows.grouping(owners, len(edge_index))
        if incidence_weights is not None:
            if np.shape(incidence_weights) != members.shape:
                raise ValueError(f"Expected {len(members):,} incidence weights, one a pair.")
            incidence_weights = np.asarray(incidence_weights)[grouped.indices]
        rows = build.pack(
            grouped.lengths(), members[grouped.indices], incidence_weights, node_index, edge_index
        )
        if incidence_attributes is not None:
            if len(incidence_attributes) != len(members):
                raise ValueError(f"Expected {len(members):,} rows of incidence attributes.")
            keys = owners.astype(np.int64) * len(node_index) + members
            first = np.unique(keys, return_index=True)[1]
            rest["incidence_attributes"] = incidence_attributes.iloc[first].reset_index(drop=True)
        return cls._from_rows(
            rows, node_index, edge_index, **{"ordered": nodes is not None, **rest}
        )

    @classmethod
    def from_incidence(
        cls,
        matrix: Any,
        weights: Any = None,
        nodes: Iterable[Hashable] | None = None,
        edges: Iterable[Hashable] | None = None,
        **details: Any,
    ) -> Hypergraph:
        """Build from a nodes x hyperedges matrix, whose entries are the incidence weights.

        Examples
        --------
        >>> Hypergraph.from_incidence([[1, 0], [1, 1], [0, 1]], nodes=["a", "b", "c"]).degrees()
        array([1, 2, 1])
        """
        columns = build.checked_csr(matrix, "incidence matrix").tocsc()
        n, m = columns.shape
        node_index = ids.as_index(range(n) if nodes is None else nodes, "node")
        edge_index = ids.as_index(range(m) if edges is None else edges, "hyperedge")
        if (len(node_index), len(edge_index)) != (n, m):
            raise ValueError(
                f"The incidence matrix is {n:,} x {m:,}, but there are {len(node_index):,} nodes "
                f"(rows) and {len(edge_index):,} hyperedges (columns)."
            )
        values = None if (columns.data == 1).all() else columns.data
        rows = build.pack(np.diff(columns.indptr), columns.indices, values, node_index, edge_index)
        return cls._from_rows(
            rows, node_index, edge_index, ordered=True, weights=weights, **details
        )

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_edges(self) -> int:
        return len(self.edges)

    @cached_property
    def by_node(self) -> Rows:
        return self.by_edge.transposed()

    @property
    def node_attributes(self) -> pd.DataFrame:
        """A copy of the nodes' attributes, indexed by id."""
        return _copy(self._node_table, self.nodes)

    @property
    def edge_attributes(self) -> pd.DataFrame:
        """A copy of the hyperedges' attributes, indexed by id."""
        return _copy(self._edge_table, self.edges)

    @property
    def incidence_attributes(self) -> pd.DataFrame:
        """A copy of the incidences' attributes, by hyperedge and then by node."""
        return _copy(self._incidence_table, pd.RangeIndex(len(self.by_edge.indices)))

    @property
    def metadata(self) -> dict[str, Any]:
        """A copy of the facts about the whole hypergraph."""
        return copy.deepcopy(self._metadata)

    def incidence(self) -> sp.csr_array:
        """The nodes x hyperedges matrix of incidence weights."""
        return self.by_node.csr().copy()

    def sizes(self) -> np.ndarray:
        """The number of nodes in each hyperedge."""
        return self.by_edge.lengths()

    def degrees(self, weighted: bool = False) -> np.ndarray:
        """The number of hyperedges at each node, or the sum of weight times incidence weight."""
        if weighted:
            return self.by_edge.csr().T @ self.weights
        return np.bincount(self.by_edge.indices, minlength=self.n_nodes)

    def members(self, edge: Hashable) -> pd.Index:
        """The nodes of one hyperedge, in node order."""
        return self.nodes.take(self.by_edge[ids.position(self.edges, edge, "hyperedge")])

    def edges_of(self, node: Hashable) -> pd.Index:
        """The hyperedges that hold one node."""
        return self.edges.take(self.by_node[ids.position(self.nodes, node)])

    def neighbors(self, node: Hashable) -> pd.Index:
        """The other nodes that share a hyperedge of positive weight with one node."""
        own = ids.position(self.nodes, node)
        links = self._links
        edges = links.by_node[own]
        found = np.unique(links.groups.take(edges).indices)
        return self.nodes.take(found[found != own])

    def dual(self) -> Hypergraph:
        """The hypergraph with nodes and hyperedges exchanged, with their weights and attributes."""
        table = self._incidence_table
        if table is not None:
            table = table.iloc[np.argsort(self.by_edge.indices, kind="stable")]
            table = table.reset_index(drop=True)
        dual = self._from_rows(
            self.by_node,
            self.edges,
            self.nodes,
            weights=self.node_weights,
            node_weights=self.weights,
            node_attributes=self._edge_table,
            edge_attributes=self._node_table,
            incidence_attributes=table,
            metadata=self._metadata,
        )
        dual.by_node = self.by_edge
        return dual

    def clique_expansion(self) -> Graph:
        """The graph in which a pair weighs the sum of w(e)/|e| over the hyperedges that hold it.

        Incidence weights multiply each term. The graph stays factored, as small as the
        hypergraph, until its matrix is asked for.

        Examples
        --------
        >>> Hypergraph([[0, 1], [0, 1, 2, 3]]).clique_expansion().adjacency().toarray()[0]
        array([0.  , 0.75, 0.25, 0.25])
        """
        return Graph._from_operator(self._links, self.nodes, self.ordered, self._node_table)

    def skeleton(
        self, size: Sizes, weights: Literal["binary", "sum", "clique"] = "binary"
    ) -> Graph:
        """The graph of the pairs inside hyperedges of a given size.

        Parameters
        ----------
        size
            A number of nodes, or an inclusive range ``(smallest, largest)``; None is no limit.
        weights
            A pair weighs 1 ("binary"), the sum of w(e) ("sum"), or the sum of w(e)/|e|
            ("clique"). The last two stay factored, so they suit huge hyperedges.

        Examples
        --------
        >>> Hypergraph([[0, 1], [1, 2, 3]]).skeleton(size=3).degrees()
        array([0., 2., 2., 2.])
        """
        if weights not in ("binary", "sum", "clique"):
            raise ValueError(f"weights must be 'binary', 'sum' or 'clique', not {weights!r}.")
        smallest, largest = size if isinstance(size, tuple | list) else (size, size)
        if not isinstance(smallest, int | np.integer) or not 0 <= smallest <= (largest or smallest):
            raise ValueError(
                f"size must be a number of nodes or (smallest, largest), not {size!r}."
            )
        sizes = self.sizes()
        chosen = (sizes >= smallest) & (sizes <= (np.inf if largest is None else largest))
        divisor = np.maximum(sizes, 1) if weights == "clique" else 1
        links = CliqueLaplacian(self.by_edge, chosen * self.weights / divisor)
        operator = PairLaplacian(links.pairs()) if weights == "binary" else links
        return Graph._from_operator(operator, self.nodes, self.ordered, self._node_table)

    @cached_property
    def _links(self) -> CliqueLaplacian:
        return CliqueLaplacian(self.by_edge, self.weights / np.maximum(self.sizes(), 1))

    def __eq__(self, other: object) -> bool:
        """Equal ids, members, weights and attributes, in any order. Metadata does not count."""
        if not isinstance(other, Hypergraph):
            return NotImplemented
        nodes, edges = ids.find(self.nodes, other.nodes), ids.find(self.edges, other.edges)
        counts = [(h.n_nodes, h.n_edges, len(h.by_edge.indices)) for h in (self, other)]
        if counts[0] != counts[1] or (nodes < 0).any() or (edges < 0).any():
            return False
        mine, theirs = self.by_edge, other.by_edge
        keys = edges.astype(np.int64)[theirs.owners()] * self.n_nodes + nodes[theirs.indices]
        order = np.argsort(keys, kind="stable")
        return (
            np.array_equal(
                keys[order], mine.owners().astype(np.int64) * self.n_nodes + mine.indices
            )
            and np.array_equal(mine.csr().data, theirs.csr().data[order])
            and np.array_equal(self.weights[edges], other.weights)
            and np.array_equal(self.node_weights[nodes], other.node_weights)
            and same_table(self.node_attributes.iloc[nodes], other.node_attributes)
            and same_table(self.edge_attributes.iloc[edges], other.edge_attributes)
            and same_table(self.incidence_attributes, other.incidence_attributes.iloc[order])
        )

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in vars(self).items() if name not in ("by_node", "_links")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.weights.flags.writeable = self.node_weights.flags.writeable = False

    def __repr__(self) -> str:
        text = f"{self.n_nodes:,} nodes, {self.n_edges:,} hyperedges"
        if self.n_edges:
            low, high = self.sizes().min(), self.sizes().max()
            text += f" of {low:,} nodes" if low == high else f" of {low:,} to {high:,} nodes"
        weighted = (self.weights != 1).any() or self.by_edge.values is not None
        return f"<Hypergraph: {text}{', weighted' if weighted else ''}>"


def _copy(table: pd.DataFrame | None, index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(index=index) if table is None else table.copy()
