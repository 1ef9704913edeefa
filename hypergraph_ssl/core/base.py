"""The methods that `Hypergraph` and `DiHypergraph` share. They do their work in other modules."""

from __future__ import annotations

from dataclasses import replace
from functools import update_wrapper
from types import FunctionType
from typing import Any, Self

import numpy as np
import pandas as pd

from hypergraph_ssl.core import additions, changes, comparisons, display, lookups, removals, tables
from hypergraph_ssl.core.container import NodeContainer
from hypergraph_ssl.core.storage import Storage, copy_metadata
from hypergraph_ssl.core.types import (
    Attributes,
    Id,
    Ids,
    Matching,
    Metadata,
    NewIds,
    Selection,
    Sizes,
    Weights,
)


class HypergraphBase(NodeContainer):
    """Ids, weights, attributes and edits. A hyperedge's members are its nodes on any side."""

    _storage: Storage

    def __init_subclass__(cls) -> None:
        # Python names a method's class when a call has a wrong argument. With its own copy of each
        # method, the class that it names is the one that the user knows.
        for name, method in vars(HypergraphBase).items():
            is_public = isinstance(method, FunctionType) and not name.startswith("_")
            if is_public and getattr(cls, name) is method:
                setattr(cls, name, _renamed(method, f"{cls.__qualname__}.{name}"))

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
    def node_attributes(self) -> pd.DataFrame:
        """A copy of the nodes' attributes, indexed by id."""
        return self._storage.nodes.attributes_for_user()

    @property
    def edge_attributes(self) -> pd.DataFrame:
        """A copy of the hyperedges' attributes, indexed by id."""
        return self._storage.edges.attributes_for_user()

    @property
    def incidence_attributes(self) -> pd.DataFrame:
        """A copy of the incidences' attributes, in the order of `incidence_table`."""
        index = pd.RangeIndex(self._storage.by_side.nnz)
        return tables.copy_for_user(self._storage.incidence_attributes, index)

    @property
    def metadata(self) -> dict[str, Any]:
        """A copy of the facts about the whole hypergraph."""
        return copy_metadata(self._storage.metadata)

    # Looking things up

    def sizes(self) -> np.ndarray:
        """The number of nodes in each hyperedge.

        Returns
        -------
        ndarray of int of shape (n_edges,)
            In hyperedge order.
        """
        return self._storage.by_edge.lengths()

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

    def degree(self, node: Id, *, weighted: bool = False) -> float:
        """The number of hyperedges at one node.

        Parameters
        ----------
        node : hashable
            The node's id. An unknown one is a KeyError.
        weighted : bool, default=False
            As for `degrees`.

        Returns
        -------
        int or float
            The node's entry of `degrees`.
        """
        return lookups.degree(self._storage, node, weighted)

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

    def incidence_table(self) -> pd.DataFrame:
        """The weight and the attributes of each membership.

        Returns
        -------
        DataFrame
            Indexed by ``edge`` and ``node``, and by ``side`` if directed, in the order of
            `to_dict`. An attribute named ``weight`` gets the suffix ``_attribute``.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> H = Hypergraph({"p": ["a", "b"]}).reweight(incidence_weights={("p", "b"): 3})
        >>> H.incidence_table()["weight"].to_dict()
        {('p', 'a'): 1.0, ('p', 'b'): 3.0}
        """
        return lookups.incidence_table(self._storage)

    def duplicates(self) -> dict[Id, Id]:
        """The hyperedges that `merge_duplicates` merges into an earlier one.

        Returns
        -------
        dict
            By the id of each hyperedge that repeats another, the id of the first, which stays.
            Like any dict it stands for its keys, so ``remove_edges`` of it drops the repeats.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph({"p": [1, 2], "q": [2, 3], "r": [2, 1]}).duplicates()
        {'r': 'p'}
        """
        return comparisons.duplicates(self._storage)

    # Adding and combining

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
        Hypergraph or DiHypergraph
            A new one, with these nodes too.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([["a", "b"]]).add_nodes(["c"]).degrees()
        array([1, 1, 0])
        """
        return self._from_storage(additions.add_nodes(self._storage, nodes, weights, attributes))

    def union(self, other: Self, *, renumber: bool = False) -> Self:
        """The nodes and hyperedges of two hypergraphs, matched by id.

        Parameters
        ----------
        other : Hypergraph or DiHypergraph
            Where its node weights, attributes or metadata differ from this one's, they give way.
        renumber : bool, default=False
            Whether to add all of the other's hyperedges under fresh ids. By default, a hyperedge
            whose id is in both counts once.

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one, with the other's new hyperedges after this one's.

        Raises
        ------
        ValueError
            If a hyperedge is in both with different members or weights.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([[0, 1]]).union(Hypergraph([[1, 2]]), renumber=True).to_dict()
        {0: [0, 1], 1: [1, 2]}
        """
        storage = additions.union(self._storage, self._storage_of(other), renumber)
        return self._from_storage(storage)

    def intersection(self, other: Self, *, by: Matching = "id") -> Self:
        """The nodes and hyperedges that another hypergraph has too.

        Parameters
        ----------
        other : Hypergraph or DiHypergraph
            Of the same class. Its weights and attributes do not count.
        by : {"id", "members"}, default="id"
            Whether hyperedges match by their ids, as in `union`, or by their members alone.
            By id, a hyperedge that is in both with different members is a ValueError.

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one, with this one's ids, order, weights and attributes.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> H = Hypergraph([[0, 1], [1, 2]])
        >>> H.intersection(Hypergraph([[2, 1]]), by="members").to_dict()
        {1: [1, 2]}
        """
        return self._from_storage(removals.intersection(self._storage, self._storage_of(other), by))

    def difference(self, other: Self, *, by: Matching = "id") -> Self:
        """Remove the hyperedges that another hypergraph has too.

        Parameters
        ----------
        other : Hypergraph or DiHypergraph
            Of the same class. Its weights and attributes do not count.
        by : {"id", "members"}, default="id"
            As for `intersection`.

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one, which still has all nodes.
        """
        return self._from_storage(removals.difference(self._storage, self._storage_of(other), by))

    def _storage_of(self, other: Self) -> Storage:
        """That of a hypergraph to be combined with this one."""
        if isinstance(other, HypergraphBase) and other._storage.directed == self._storage.directed:
            return other._storage
        if isinstance(other, HypergraphBase):
            raise TypeError(
                "A directed and an undirected hypergraph cannot be combined. To ignore the "
                "directions, convert the DiHypergraph with to_undirected()."
            )
        raise TypeError(
            f"Expected a {type(self).__name__}, got a {type(other).__name__}; see add_edges."
        )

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
        nodes, edges : iterable of ids, Boolean mask in order or Booleans by id, optional
            Those to keep; by default all.
        size : int or (int, int or None), optional
            A number of nodes, or an inclusive range ``(smallest, largest)``; None is no limit.
            It applies after trimming.
        trim : bool, default=False
            By default a hyperedge stays only if all its members do. With ``trim`` it stays if
            any does, and loses the others.

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one. What remains keeps its order.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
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
        nodes : iterable of ids, Boolean mask in order or Booleans by id
            Those to remove.
        with_edges : bool, default=False
            Whether to remove their hyperedges too. By default those shrink, and stay even if empty.

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one, without these nodes.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([[0, 1], [1, 2, 3]]).remove_nodes([3]).to_dict()
        {0: [0, 1], 1: [1, 2]}
        """
        return self._from_storage(removals.remove_nodes(self._storage, nodes, with_edges))

    def remove_edges(self, edges: Selection) -> Self:
        """Remove some hyperedges.

        Parameters
        ----------
        edges : iterable of ids, Boolean mask in order or Booleans by id
            Those to remove.

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one, which still has all nodes.
        """
        return self._from_storage(removals.remove_edges(self._storage, edges))

    def largest_component(self) -> Self:
        """The connected component with the most nodes; of several, the first.

        In a directed hypergraph, it is the largest weakly connected one.

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one, with those nodes and their hyperedges.

        See Also
        --------
        connected_components : The component of every node.
        """
        return self._from_storage(removals.largest_component(self._storage))

    def merge_duplicates(self) -> Self:
        """Merge the hyperedges that have the same members and incidence weights, side by side.

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one. A merged hyperedge has the id and attributes of the first, and the sum of
            their weights, so the clique expansion does not change.

        See Also
        --------
        Hypergraph.duplicates : Which hyperedges are merged into which.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([[1, 2], [2, 3], [2, 1]]).merge_duplicates().weights
        array([2., 1.])
        """
        return self._from_storage(removals.merge_duplicates(self._storage))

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
        Hypergraph or DiHypergraph
            A new one, in the same order.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([["a", "b"]]).relabel(nodes=str.upper, edges={0: "first"}).to_dict()
        {'first': ['A', 'B']}
        """
        return self._from_storage(changes.relabel(self._storage, nodes, edges))

    def reweight(
        self,
        weights: Weights | None = None,
        *,
        node_weights: Weights | None = None,
        incidence_weights: Weights | None = None,
    ) -> Self:
        """Change the weights.

        Parameters
        ----------
        weights : float, array-like of shape (n_edges,) or mapping by id, optional
            The hyperedges' new weights. A mapping may leave some out.
        node_weights : float, array-like of shape (n_nodes,) or mapping by id, optional
            The same for the nodes.
        incidence_weights : float, array-like of shape (n_incidences,) or mapping, optional
            The members' new weights: all in the order of `incidence_table`, or some by
            (hyperedge, node). In a directed hypergraph, that is (hyperedge, node, side).

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one, which keeps the weights that were not given.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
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
        *,
        incidences: Attributes | None = None,
    ) -> Self:
        """Add or change attributes and metadata.

        Parameters
        ----------
        nodes, edges : DataFrame or mapping of columns, optional
            As for the class. A column that exists is replaced, except that one given by id
            changes only those ids.
        metadata : mapping, optional
            Facts to add or replace.
        incidences : DataFrame or mapping of columns, optional
            The same for the memberships, whose order and ids are those of `incidence_table`.

        Returns
        -------
        Hypergraph or DiHypergraph
            A new one, which keeps its other attributes and metadata.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> H = Hypergraph([["a", "b"]]).with_attributes(nodes={"age": [30, 40]})
        >>> H.with_attributes(nodes={"age": {"b": 41}}).node_attributes["age"].tolist()
        [30, 41]
        """
        storage = changes.with_attributes(self._storage, nodes, edges, incidences, metadata)
        return self._from_storage(storage)

    # Python's protocols

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, HypergraphBase):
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
        if isinstance(getattr(type(self), name, None), property):
            raise AttributeError(
                f"A {type(self).__name__} is immutable, so {name} cannot be set. Edits such as "
                "reweight and relabel return a new one."
            )
        super().__setattr__(name, value)


def _renamed(function: FunctionType, qualified_name: str) -> FunctionType:
    """A copy of a function under another name."""
    copy = FunctionType(function.__code__, function.__globals__, argdefs=function.__defaults__)
    update_wrapper(copy, function)
    copy.__kwdefaults__ = function.__kwdefaults__
    copy.__qualname__ = qualified_name
    return copy
