"""The hypergraph itself: its other constructors, its dual and its graphs."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.core import build, display, foreign, ids
from hypergraph_ssl.core.additions import Additions
from hypergraph_ssl.core.attributes import as_table
from hypergraph_ssl.core.changes import Changes
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.removals import Sizes, in_range
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian, PairLaplacian


class Hypergraph(Additions, Changes):
    """An immutable, weighted, undirected hypergraph. Each edit returns a new one.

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
    by_edge, by_node : CSR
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
        class's, but ``incidence_weights`` has one number a pair, and ``incidence_attributes``,
        a DataFrame or a mapping of columns, has one row a pair.

        Examples
        --------
        >>> Hypergraph.from_pairs([("p1", "ann"), ("p1", "bo"), ("p2", "bo")]).sizes()
        array([2, 1])
        """
        return cls._from_columns(
            *build.split_pairs(pairs), nodes, edges, weights=weights, **details
        )

    @classmethod
    def _from_columns(
        cls,
        edge_column: Iterable[Hashable],
        node_column: Iterable[Hashable],
        nodes: Iterable[Hashable] | None = None,
        edges: Iterable[Hashable] | None = None,
        *,
        incidence_weights: Any = None,
        incidence_attributes: pd.DataFrame | Mapping[Hashable, object] | None = None,
        **rest: Any,
    ) -> Hypergraph:
        """`from_pairs`, with the pairs as two columns."""
        place = "Pair {}".format
        owners, edge_index = build.number(ids.as_array(edge_column), edges, "hyperedge", place)
        members, node_index = build.number(ids.as_array(node_column), nodes, "node", place)
        grouped = CSR.from_groups(owners, len(edge_index))
        if incidence_weights is not None:
            incidence_weights = unwrap(incidence_weights)
            if np.shape(incidence_weights) != members.shape:
                raise ValueError(f"Expected {len(members):,} incidence weights, one a pair.")
            incidence_weights = np.asarray(incidence_weights)[grouped.indices]
        rows = build.pack(
            grouped.lengths(), members[grouped.indices], incidence_weights, node_index, edge_index
        )
        if not isinstance(incidence_attributes, pd.DataFrame):
            incidence_attributes = as_table(
                incidence_attributes, pd.RangeIndex(len(members)), "pair"
            )
        if incidence_attributes is not None:
            if len(incidence_attributes) != len(members):
                raise ValueError(f"Expected {len(members):,} rows of incidence attributes.")
            keys = owners.astype(np.int64) * len(node_index) + members
            first = np.unique(keys, return_index=True)[1]
            rest["incidence_attributes"] = incidence_attributes.iloc[first].reset_index(drop=True)
        return cls._from_rows(
            rows, node_index, edge_index, **{"ordered": ids.has_order(nodes), **rest}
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

        A DataFrame's index and columns are the default ids.

        Examples
        --------
        >>> Hypergraph.from_incidence([[1, 0], [1, 1], [0, 1]], nodes=["a", "b", "c"]).degrees()
        array([1, 2, 1])
        """
        if isinstance(matrix, pd.DataFrame):
            nodes = matrix.index if nodes is None else nodes
            edges = matrix.columns if edges is None else edges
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

    def dual(self) -> Hypergraph:
        """The hypergraph with nodes and hyperedges exchanged, with their weights and attributes."""
        table = self._incidence_table
        if table is not None:
            table = table.iloc[np.argsort(self.by_edge.indices, kind="stable")]
            table = table.reset_index(drop=True)
        dual = self._replace(
            by_edge=self.by_node,
            nodes=self.edges,
            edges=self.nodes,
            ordered=False,
            weights=self.node_weights,
            node_weights=self.weights,
            _node_table=self._edge_table,
            _edge_table=self._node_table,
            _incidence_table=table,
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
        check_choice(weights, "weights", "binary", "sum", "clique")
        sizes = self.sizes()
        divisor = np.maximum(sizes, 1) if weights == "clique" else 1
        links = CliqueLaplacian(self.by_edge, in_range(sizes, size) * self.weights / divisor)
        operator = PairLaplacian(links.pairs()) if weights == "binary" else links
        return Graph._from_operator(operator, self.nodes, self.ordered, self._node_table)

    @cached_property
    def _links(self) -> CliqueLaplacian:
        return CliqueLaplacian(self.by_edge, self.weights / np.maximum(self.sizes(), 1))

    def __repr__(self) -> str:
        return f"<{display.headline(self)}>"

    def _repr_html_(self) -> str:
        return display.html(self)


def check_hypergraph(value: Any) -> None:
    """Refuse anything else, such as a graph or another library's hypergraph."""
    if not isinstance(value, Hypergraph):
        raise foreign.wrong_type(value, "a Hypergraph first")
