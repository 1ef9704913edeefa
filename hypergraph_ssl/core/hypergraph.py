"""The class `Hypergraph`. Its methods are documented here, and do their work in other modules."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.types import MatrixLike
from hypergraph_ssl.core import (
    additions,
    build,
    changes,
    display,
    expansions,
    flattening,
    foreign,
    ids,
    lookups,
    removals,
    tables,
)
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.storage import Details, Storage, copy_metadata
from hypergraph_ssl.core.types import (
    Attributes,
    Hyperedges,
    Id,
    Ids,
    IncidenceWeights,
    Metadata,
    NewIds,
    Pairs,
    Selection,
    Sizes,
    SkeletonWeights,
    Weights,
)
from hypergraph_ssl.solvers.laplacians import Laplacian


class Hypergraph:
    """An immutable, weighted, undirected hypergraph. Each edit returns a new one.

    Ids are any hashable values but None and NaN. Weights are finite and not negative. Two
    hypergraphs are equal if their ids, members, weights and attributes are, in any order.

    Parameters
    ----------
    hyperedges : iterable of collections, mapping of collections, or 2-D array, default=()
        The node ids in each hyperedge. A mapping or Series gives the hyperedges their ids, which
        are otherwise 0, 1, 2, ... A node repeated in a hyperedge counts once.
    weights : float, array-like of shape (n_edges,) or mapping by id, optional
        The hyperedges' weights; by default 1.
    nodes : iterable of ids, optional
        All node ids in order, isolated ones too. By default they ascend if all are integers,
        and otherwise stand as first seen.
    incidence_weights : float, or sequences in the shape of ``hyperedges``, optional
        The weight of each member within its hyperedge; by default 1.
    node_weights : float, array-like of shape (n_nodes,) or mapping by id, optional
        By default 1. They are carried through files and become the dual's hyperedge weights;
        no energy uses them.
    node_attributes, edge_attributes : DataFrame or mapping of columns, optional
        A DataFrame is indexed by id. A column is one value, a sequence in order, or a mapping
        or Series by id.
    metadata : mapping, optional
        Facts about the whole hypergraph.

    See Also
    --------
    Hypergraph.from_pairs : From (hyperedge, node) pairs.
    Hypergraph.from_incidence : From an incidence matrix.
    read : From a file.

    Examples
    --------
    >>> H = Hypergraph([["ann", "bo", "cy"], ["cy", "di"]], weights=[2, 1])
    >>> H
    <Hypergraph: 4 nodes, 2 hyperedges of 2 to 3 nodes, weighted>
    >>> H.neighbors("cy").tolist()
    ['ann', 'bo', 'di']
    """

    _storage: Storage

    # Building

    def __init__(
        self,
        hyperedges: Hyperedges = (),
        weights: Weights | None = None,
        nodes: Ids | None = None,
        *,
        incidence_weights: IncidenceWeights | None = None,
        node_weights: Weights | None = None,
        node_attributes: Attributes | None = None,
        edge_attributes: Attributes | None = None,
        metadata: Metadata | None = None,
    ) -> None:
        details = Details(
            weights=weights,
            node_weights=node_weights,
            node_attributes=node_attributes,
            edge_attributes=edge_attributes,
            metadata=metadata,
        )
        self._storage = build.from_groups(hyperedges, nodes, details, incidence_weights)

    @classmethod
    def from_pairs(
        cls,
        pairs: Pairs,
        weights: Weights | None = None,
        nodes: Ids | None = None,
        edges: Ids | None = None,
        *,
        incidence_weights: ArrayLike | None = None,
        node_weights: Weights | None = None,
        node_attributes: Attributes | None = None,
        edge_attributes: Attributes | None = None,
        incidence_attributes: Attributes | None = None,
        metadata: Metadata | None = None,
    ) -> Self:
        """Build from (hyperedge, node) pairs.

        Parameters
        ----------
        pairs : iterable of pairs of ids, or array of shape (n_pairs, 2)
            The memberships. A repeated pair counts once.
        weights : float, array-like of shape (n_edges,) or mapping by id, optional
            The hyperedges' weights; by default 1.
        nodes, edges : iterable of ids, optional
            All ids in order, those in no pair too. By default they ascend if all are integers,
            and otherwise stand as first seen.
        incidence_weights : array-like of shape (n_pairs,), optional
            The weight of each membership; by default 1.
        node_weights : float, array-like of shape (n_nodes,) or mapping by id, optional
            As for the class.
        node_attributes, edge_attributes : DataFrame or mapping of columns, optional
            As for the class.
        incidence_attributes : DataFrame or mapping of columns, optional
            One row for each pair, in order. A repeated pair keeps its first row.
        metadata : mapping, optional
            Facts about the whole hypergraph.

        Returns
        -------
        Hypergraph
            With these memberships.

        See Also
        --------
        from_pandas : From a table with one row for each pair.

        Examples
        --------
        >>> Hypergraph.from_pairs([("p1", "ann"), ("p1", "bo"), ("p2", "bo")]).sizes()
        array([2, 1])
        """
        edge_column, node_column = flattening.split_pairs(pairs)
        details = Details(
            weights=weights,
            node_weights=node_weights,
            node_attributes=node_attributes,
            edge_attributes=edge_attributes,
            metadata=metadata,
        )
        storage = build.from_columns(
            edge_column,
            node_column,
            nodes,
            edges,
            details,
            ordered=ids.has_order(nodes),
            incidence_weights=incidence_weights,
            incidence_attributes=incidence_attributes,
        )
        return cls._from_storage(storage)

    @classmethod
    def from_incidence(
        cls,
        matrix: MatrixLike,
        weights: Weights | None = None,
        nodes: Ids | None = None,
        edges: Ids | None = None,
        *,
        node_weights: Weights | None = None,
        node_attributes: Attributes | None = None,
        edge_attributes: Attributes | None = None,
        incidence_attributes: Attributes | None = None,
        metadata: Metadata | None = None,
    ) -> Self:
        """Build from a nodes x hyperedges matrix.

        Parameters
        ----------
        matrix : {array-like, sparse matrix, DataFrame} of shape (n_nodes, n_edges)
            The incidence weights, with 0 for a node that is no member. It is never transposed.
        weights : float, array-like of shape (n_edges,) or mapping by id, optional
            The hyperedges' weights; by default 1.
        nodes, edges : iterable of ids, optional
            The ids of the rows and of the columns; by default a DataFrame's own, or 0, 1, 2, ...
        node_weights : float, array-like of shape (n_nodes,) or mapping by id, optional
            As for the class.
        node_attributes, edge_attributes : DataFrame or mapping of columns, optional
            As for the class.
        incidence_attributes : DataFrame or mapping of columns, optional
            One row for each entry that is not 0, going down one column after another.
        metadata : mapping, optional
            Facts about the whole hypergraph.

        Returns
        -------
        Hypergraph
            Whose `incidence` is this matrix.

        Examples
        --------
        >>> Hypergraph.from_incidence([[1, 0], [1, 1], [0, 1]], nodes=["a", "b", "c"]).degrees()
        array([1, 2, 1])
        """
        details = Details(
            weights=weights,
            node_weights=node_weights,
            node_attributes=node_attributes,
            edge_attributes=edge_attributes,
            metadata=metadata,
        )
        storage = build.from_matrix(matrix, nodes, edges, details, incidence_attributes)
        return cls._from_storage(storage)

    @classmethod
    def _from_storage(cls, storage: Storage) -> Self:
        hypergraph = cls.__new__(cls)
        hypergraph._storage = storage
        return hypergraph

    # What it holds

    @property
    def nodes(self) -> pd.Index:
        """The node ids."""
        return self._storage.nodes.ids

    @property
    def edges(self) -> pd.Index:
        """The hyperedge ids."""
        return self._storage.edges.ids

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return len(self._storage.nodes)

    @property
    def n_edges(self) -> int:
        """The number of hyperedges."""
        return len(self._storage.edges)

    @property
    def weights(self) -> np.ndarray:
        """The hyperedges' weights, read-only."""
        return self._storage.edges.weights

    @property
    def node_weights(self) -> np.ndarray:
        """The nodes' weights, read-only."""
        return self._storage.nodes.weights

    @property
    def ordered(self) -> bool:
        """Whether the user can know the node order, so that arrays without ids can follow it."""
        return self._storage.ordered

    @property
    def by_edge(self) -> CSR:
        """Read-only sparse rows: the ascending positions of each hyperedge's nodes.

        The values are the incidence weights, or None for all ones.
        """
        return self._storage.by_edge

    @property
    def by_node(self) -> CSR:
        """The transpose of `by_edge`: the positions of each node's hyperedges."""
        return self._storage.by_node

    @property
    def node_attributes(self) -> pd.DataFrame:
        """A copy of the nodes' attributes, indexed by id."""
        return self._storage.nodes.attributes_for_user()

    @property
    def edge_attributes(self) -> pd.DataFrame:
        """A copy of the hyperedges' attributes, indexed by id."""
        return self._storage.edges.attributes_for_user()

    @property
    def incidence_attributes(self) -> pd.DataFrame:
        """A copy of the incidences' attributes, by hyperedge and then by node."""
        index = pd.RangeIndex(self.by_edge.nnz)
        return tables.copy_for_user(self._storage.incidence_attributes, index)

    @property
    def metadata(self) -> dict[str, Any]:
        """A copy of the facts about the whole hypergraph."""
        return copy_metadata(self._storage.metadata)

    # Looking things up

    def incidence(self) -> sp.csr_array:
        """The incidence matrix.

        Returns
        -------
        scipy.sparse.csr_array of shape (n_nodes, n_edges)
            A new matrix of the incidence weights.
        """
        return self.by_node.to_scipy().copy()

    def sizes(self) -> np.ndarray:
        """The number of nodes in each hyperedge.

        Returns
        -------
        ndarray of int of shape (n_edges,)
            In hyperedge order.
        """
        return self.by_edge.lengths()

    def degrees(self, *, weighted: bool = False) -> np.ndarray:
        """The number of hyperedges at each node.

        Parameters
        ----------
        weighted : bool, default=False
            Whether each hyperedge counts by its weight times the node's incidence weight.

        Returns
        -------
        ndarray of shape (n_nodes,)
            In node order.
        """
        return lookups.degrees(self._storage, weighted)

    def members(self, edge: Id) -> pd.Index:
        """The nodes of one hyperedge.

        Parameters
        ----------
        edge : hashable
            The hyperedge's id. An unknown one is a KeyError.

        Returns
        -------
        pandas.Index
            Node ids, in node order.
        """
        return lookups.members(self._storage, edge)

    def edges_of(self, node: Id) -> pd.Index:
        """The hyperedges that hold one node.

        Parameters
        ----------
        node : hashable
            The node's id. An unknown one is a KeyError.

        Returns
        -------
        pandas.Index
            Hyperedge ids, in hyperedge order.
        """
        return lookups.edges_of(self._storage, node)

    def neighbors(self, node: Id) -> pd.Index:
        """The other nodes that share a hyperedge with one node. Weight 0 connects nothing.

        Parameters
        ----------
        node : hashable
            The node's id. An unknown one is a KeyError.

        Returns
        -------
        pandas.Index
            Node ids, in node order.
        """
        return lookups.neighbors(self._storage, node)

    def to_dict(self) -> dict[Id, list[Id]]:
        """The members of every hyperedge.

        Returns
        -------
        dict
            From each hyperedge's id to a list of node ids, in node order.
        """
        return lookups.to_dict(self._storage)

    def node_table(self) -> pd.DataFrame:
        """The nodes' degrees, weights and attributes.

        Returns
        -------
        DataFrame
            Indexed by id, with the columns ``degree``, ``weighted_degree``, ``weight`` and the
            attributes. An attribute with one of those names gets the suffix ``_attribute``.

        Examples
        --------
        >>> Hypergraph([["a", "b"], ["b"]], weights=[2, 3]).node_table()
           degree  weighted_degree  weight
        a       1              2.0     1.0
        b       2              5.0     1.0
        """
        degrees = {"degree": self.degrees(), "weighted_degree": self.degrees(weighted=True)}
        return self._storage.nodes.table(degrees)

    def edge_table(self) -> pd.DataFrame:
        """The hyperedges' sizes, weights and attributes.

        Returns
        -------
        DataFrame
            Indexed by id, with the columns ``size``, ``weight`` and the attributes. An attribute
            with one of those names gets the suffix ``_attribute``.
        """
        return self._storage.edges.table({"size": self.sizes()})

    # Adding

    def add_nodes(
        self, nodes: Ids, weights: Weights | None = None, attributes: Attributes | None = None
    ) -> Self:
        """Add isolated nodes, after the present ones.

        Parameters
        ----------
        nodes : iterable of ids
            The new nodes. An id that is in use is a ValueError.
        weights : float, array-like of shape (n_new,) or mapping by id, optional
            Their weights; by default 1.
        attributes : DataFrame or mapping of columns, optional
            Their attributes.

        Returns
        -------
        Hypergraph
            A new one, with these nodes too.

        Examples
        --------
        >>> Hypergraph([["a", "b"]]).add_nodes(["c"]).degrees()
        array([1, 1, 0])
        """
        return self._from_storage(additions.add_nodes(self._storage, nodes, weights, attributes))

    def add_edges(
        self,
        hyperedges: Hyperedges,
        weights: Weights | None = None,
        attributes: Attributes | None = None,
        *,
        incidence_weights: IncidenceWeights | None = None,
    ) -> Self:
        """Add hyperedges, and any new nodes in them.

        Parameters
        ----------
        hyperedges : iterable of collections, mapping of collections, or 2-D array
            As for the class. A mapping gives their ids, and one that is in use is a ValueError.
            Otherwise they get the integers after the largest in use.
        weights : float, array-like of shape (n_new,) or mapping by id, optional
            Their weights; by default 1.
        attributes : DataFrame or mapping of columns, optional
            Their attributes.
        incidence_weights : float, or sequences in the shape of ``hyperedges``, optional
            The weight of each member; by default 1.

        Returns
        -------
        Hypergraph
            A new one, with these hyperedges after the present ones.

        Examples
        --------
        >>> Hypergraph({7: ["a", "b"]}).add_edges([["b", "c"]]).to_dict()
        {7: ['a', 'b'], 8: ['b', 'c']}
        """
        return self._from_storage(
            additions.add_edges(self._storage, hyperedges, weights, attributes, incidence_weights)
        )

    def add_members(self, pairs: Pairs) -> Self:
        """Add nodes to hyperedges.

        Parameters
        ----------
        pairs : iterable of pairs of ids, or array of shape (n_pairs, 2)
            Each is (hyperedge, node). The hyperedges must exist; the nodes need not.

        Returns
        -------
        Hypergraph
            A new one, in which each new membership has the incidence weight 1.

        Examples
        --------
        >>> Hypergraph({"p": ["a"]}).add_members([("p", "b")]).to_dict()
        {'p': ['a', 'b']}
        """
        return self._from_storage(additions.add_members(self._storage, pairs))

    def union(self, other: Hypergraph, *, renumber: bool = False) -> Self:
        """The nodes and hyperedges of two hypergraphs, matched by id.

        Parameters
        ----------
        other : Hypergraph
            Where its node weights, attributes or metadata differ from this one's, they give way.
        renumber : bool, default=False
            Whether to add all of the other's hyperedges under fresh ids. By default, a hyperedge
            whose id is in both counts once.

        Returns
        -------
        Hypergraph
            A new one, with the other's new hyperedges after this one's.

        Raises
        ------
        ValueError
            If a hyperedge is in both with different members or weights.

        Examples
        --------
        >>> Hypergraph([[0, 1]]).union(Hypergraph([[1, 2]]), renumber=True).to_dict()
        {0: [0, 1], 1: [1, 2]}
        """
        if not isinstance(other, Hypergraph):
            raise TypeError(f"Expected a Hypergraph, got a {type(other).__name__}; see add_edges.")
        return self._from_storage(additions.union(self._storage, other._storage, renumber))

    # Removing

    def restrict(
        self,
        nodes: Selection | None = None,
        edges: Selection | None = None,
        size: Sizes | None = None,
        *,
        trim: bool = False,
    ) -> Self:
        """The sub-hypergraph on some nodes, hyperedges or sizes.

        Parameters
        ----------
        nodes, edges : iterable of ids, Boolean mask in order or Boolean Series by id, optional
            Those to keep; by default all.
        size : int or (int, int or None), optional
            A number of nodes, or an inclusive range ``(smallest, largest)``; None is no limit.
            It applies after trimming.
        trim : bool, default=False
            By default a hyperedge stays only if all its members do. With ``trim`` it stays if
            any does, and loses the others.

        Returns
        -------
        Hypergraph
            A new one. What remains keeps its order.

        Examples
        --------
        >>> H = Hypergraph([[0, 1], [1, 2, 3]])
        >>> H.restrict(nodes=[0, 1, 2]).to_dict()
        {0: [0, 1]}
        >>> H.restrict(nodes=[0, 1, 2], trim=True).to_dict()
        {0: [0, 1], 1: [1, 2]}
        """
        return self._from_storage(removals.restrict(self._storage, nodes, edges, size, trim))

    def remove_nodes(self, nodes: Selection, *, with_edges: bool = False) -> Self:
        """Remove some nodes.

        Parameters
        ----------
        nodes : iterable of ids, Boolean mask in order or Boolean Series by id
            Those to remove.
        with_edges : bool, default=False
            Whether to remove their hyperedges too. By default those shrink, and stay even if empty.

        Returns
        -------
        Hypergraph
            A new one, without these nodes.

        Examples
        --------
        >>> Hypergraph([[0, 1], [1, 2, 3]]).remove_nodes([3]).to_dict()
        {0: [0, 1], 1: [1, 2]}
        """
        return self._from_storage(removals.remove_nodes(self._storage, nodes, with_edges))

    def remove_edges(self, edges: Selection) -> Self:
        """Remove some hyperedges.

        Parameters
        ----------
        edges : iterable of ids, Boolean mask in order or Boolean Series by id
            Those to remove.

        Returns
        -------
        Hypergraph
            A new one, which still has all nodes.
        """
        return self._from_storage(removals.remove_edges(self._storage, edges))

    def remove_members(self, pairs: Pairs) -> Self:
        """Take nodes out of hyperedges.

        Parameters
        ----------
        pairs : iterable of pairs of ids, or array of shape (n_pairs, 2)
            Each is (hyperedge, node). One that is no membership is a ValueError.

        Returns
        -------
        Hypergraph
            A new one, which still has all nodes and hyperedges.
        """
        return self._from_storage(removals.remove_members(self._storage, pairs))

    def largest_component(self) -> Self:
        """The connected component with the most nodes; of several, the first.

        Returns
        -------
        Hypergraph
            A new one, with those nodes and their hyperedges.

        See Also
        --------
        connected_components : The component of every node.
        """
        return self._from_storage(removals.largest_component(self._storage))

    def merge_duplicates(self) -> Self:
        """Merge the hyperedges that have the same members and incidence weights.

        Returns
        -------
        Hypergraph
            A new one. A merged hyperedge has the id and attributes of the first, and the sum of
            their weights, so the clique expansion does not change.

        Examples
        --------
        >>> Hypergraph([[1, 2], [2, 3], [2, 1]]).merge_duplicates().weights
        array([2., 1.])
        """
        return self._from_storage(removals.merge_duplicates(self._storage))

    def maximal(self) -> Self:
        """Remove the hyperedges that lie inside a larger one, whatever their weights.

        Returns
        -------
        Hypergraph
            A new one. Equal hyperedges stay or go together.

        Examples
        --------
        >>> Hypergraph([[0, 1], [0, 1, 2], [2, 3]]).maximal().edges.tolist()
        [1, 2]
        """
        return self._from_storage(removals.maximal(self._storage))

    # Changing ids, weights and attributes

    def relabel(self, nodes: NewIds | None = None, edges: NewIds | None = None) -> Self:
        """Change the ids, which must stay distinct.

        Parameters
        ----------
        nodes, edges : mapping, callable or iterable of ids, optional
            A mapping from some old ids to new ones, a function of the old id, or all the new
            ids in order, such as ``range(H.n_nodes)``.

        Returns
        -------
        Hypergraph
            A new one, in the same order.

        Examples
        --------
        >>> Hypergraph([["a", "b"]]).relabel(nodes=str.upper, edges={0: "first"}).to_dict()
        {'first': ['A', 'B']}
        """
        return self._from_storage(changes.relabel(self._storage, nodes, edges))

    def reweight(
        self,
        weights: Weights | None = None,
        *,
        node_weights: Weights | None = None,
        incidence_weights: ArrayLike | None = None,
    ) -> Self:
        """Change the weights.

        Parameters
        ----------
        weights : float, array-like of shape (n_edges,) or mapping by id, optional
            The hyperedges' new weights. A mapping may leave some out.
        node_weights : float, array-like of shape (n_nodes,) or mapping by id, optional
            The same for the nodes.
        incidence_weights : float or array-like of shape (n_incidences,), optional
            The members' new weights, in the order of `to_dict`.

        Returns
        -------
        Hypergraph
            A new one, which keeps the weights that were not given.

        Examples
        --------
        >>> H = Hypergraph([[0, 1], [0, 1, 2, 3]])
        >>> H.reweight(1 / H.sizes()).weights, H.reweight({1: 5}).weights
        (array([0.5 , 0.25]), array([1., 5.]))
        """
        return self._from_storage(
            changes.reweight(self._storage, weights, node_weights, incidence_weights)
        )

    def with_attributes(
        self,
        nodes: Attributes | None = None,
        edges: Attributes | None = None,
        metadata: Metadata | None = None,
    ) -> Self:
        """Add or change attributes and metadata.

        Parameters
        ----------
        nodes, edges : DataFrame or mapping of columns, optional
            As for the class. A column that exists is replaced, except that one given by id
            changes only those ids.
        metadata : mapping, optional
            Facts to add or replace.

        Returns
        -------
        Hypergraph
            A new one, which keeps its other attributes and metadata.

        Examples
        --------
        >>> H = Hypergraph([["a", "b"]]).with_attributes(nodes={"age": [30, 40]})
        >>> H.with_attributes(nodes={"age": {"b": 41}}).node_attributes["age"].tolist()
        [30, 41]
        """
        return self._from_storage(changes.with_attributes(self._storage, nodes, edges, metadata))

    # The dual and the graphs

    def dual(self) -> Self:
        """Exchange nodes and hyperedges.

        Returns
        -------
        Hypergraph
            A new one. Weights and attributes follow their ids.
        """
        return self._from_storage(self._storage.dual())

    def clique_expansion(self) -> Graph:
        """The graph in which a pair weighs the sum of w(e)/|e| over the hyperedges that hold it.

        Each term is multiplied by the pair's two incidence weights.

        Returns
        -------
        Graph
            On the same nodes. It stays factored, as small as the hypergraph, until its matrix
            is asked for.

        See Also
        --------
        Hypergraph.skeleton : The same for some sizes of hyperedge, or with other weights.

        Examples
        --------
        >>> Hypergraph([[0, 1], [0, 1, 2, 3]]).clique_expansion().adjacency().toarray()[0]
        array([0.  , 0.75, 0.25, 0.25])
        """
        return self._graph(self._clique_laplacian)

    def skeleton(self, size: Sizes, weights: SkeletonWeights = "binary") -> Graph:
        """The graph of the pairs inside hyperedges of a given size.

        Parameters
        ----------
        size : int or (int, int or None)
            A number of nodes, or an inclusive range ``(smallest, largest)``; None is no limit.
        weights : {"binary", "sum", "clique"}, default="binary"
            A pair weighs 1, the sum of w(e), or the sum of w(e)/|e|. The last two stay factored,
            so they suit huge hyperedges.

        Returns
        -------
        Graph
            On the same nodes.

        Raises
        ------
        ValueError
            If a binary skeleton could have more than 300 million entries.

        Examples
        --------
        >>> Hypergraph([[0, 1], [1, 2, 3]]).skeleton(size=3).degrees()
        array([0., 2., 2., 2.])
        """
        return self._graph(expansions.skeleton_laplacian(self._storage, size, weights))

    @cached_property
    def _clique_laplacian(self) -> Laplacian:
        return expansions.clique_laplacian(self._storage)

    def _graph(self, laplacian: Laplacian) -> Graph:
        nodes = self._storage.nodes
        return Graph._from_laplacian(laplacian, nodes.ids, self.ordered, nodes.attributes)

    # Python's protocols

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Hypergraph):
            return NotImplemented
        return self._storage.equals(other._storage)

    def __repr__(self) -> str:
        return f"<{display.headline(self._storage)}>"

    def _repr_html_(self) -> str:
        return display.html(self._storage)

    def __getstate__(self) -> dict[str, Storage]:
        # Copies and pickles leave out the cached values, which can be as large as the rest.
        return {"_storage": replace(self._storage)}

    def __setattr__(self, name: str, value: object) -> None:
        if isinstance(vars(Hypergraph).get(name), property):
            raise AttributeError(
                f"A Hypergraph is immutable, so {name} cannot be set. Edits such as reweight and "
                "relabel return a new one."
            )
        super().__setattr__(name, value)


def check_hypergraph(value: object) -> None:
    """Refuse anything else, such as a graph or another library's hypergraph."""
    if not isinstance(value, Hypergraph):
        raise foreign.wrong_type(value, "a Hypergraph first")
