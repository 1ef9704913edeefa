"""The class `DiHypergraph`. What it shares with `Hypergraph` is in `base`."""

from __future__ import annotations

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hypergraph_ssl.core import additions, build, flattening, ids, lookups, removals
from hypergraph_ssl.core.base import HypergraphBase
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.storage import Details
from hypergraph_ssl.core.types import (
    Attributes,
    DirectedHyperedges,
    Id,
    Ids,
    IncidenceWeights,
    Metadata,
    Triples,
    Weights,
)


class DiHypergraph(HypergraphBase):
    """An immutable, weighted hypergraph whose hyperedges each lead from a tail to a head.

    A node may be on both sides of a hyperedge, and either side may be empty. Ids, weights,
    attributes, edits and equality are as for `Hypergraph`. A hyperedge's *members* are the nodes
    on either side, each once: `members`, `sizes` and `degrees` count those.

    Parameters
    ----------
    hyperedges : iterable or mapping of (tail, head), default=()
        Two collections of node ids for each hyperedge. A mapping or Series gives the hyperedges
        their ids, which are otherwise 0, 1, 2, ...
    weights : float, array-like of shape (n_edges,) or mapping by id, optional
        The hyperedges' weights; by default 1.
    nodes : iterable of ids, optional
        All node ids in order, as for `Hypergraph`.
    incidence_weights : float, or sequences in the shape of ``hyperedges``, optional
        The weight of each node on each side, such as a reaction's coefficients; by default 1.
    node_weights : float, array-like of shape (n_nodes,) or mapping by id, optional
        As for `Hypergraph`.
    node_attributes, edge_attributes : DataFrame or mapping of columns, optional
        As for `Hypergraph`.
    metadata : mapping, optional
        Facts about the whole hypergraph.

    See Also
    --------
    DiHypergraph.from_triples : From (hyperedge, node, side) triples.
    HypergraphBuilder : From one node or hyperedge at a time.

    References
    ----------
    Gallo, Longo, Pallottino and Nguyen (1993). Directed hypergraphs and applications. Discrete
    Applied Mathematics 42.

    Examples
    --------
    >>> D = DiHypergraph({"r1": (["a", "b"], ["c"]), "r2": (["c"], ["a"])})
    >>> D
    <DiHypergraph: 3 nodes, 2 hyperedges of 2 to 3 nodes>
    >>> D.in_degrees(), D.out_degrees()
    (array([1, 0, 1]), array([1, 1, 1]))
    """

    # Building

    def __init__(
        self,
        hyperedges: DirectedHyperedges = (),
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
        self._storage = build.from_groups(
            hyperedges, nodes, details, incidence_weights, directed=True
        )

    @classmethod
    def from_triples(
        cls,
        triples: Triples,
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
        """Build from (hyperedge, node, side) triples.

        Parameters
        ----------
        triples : iterable of triples, or array of shape (n_triples, 3)
            The memberships. A side is "tail" or "head". A repeated triple counts once.
        weights, nodes, edges, incidence_weights, node_weights : optional
            As for `Hypergraph.from_pairs`.
        node_attributes, edge_attributes, incidence_attributes, metadata : optional
            As for `Hypergraph.from_pairs`.

        Returns
        -------
        DiHypergraph
            With these memberships.

        Examples
        --------
        >>> DiHypergraph.from_triples([("r", "a", "tail"), ("r", "b", "head")]).to_dict()
        {'r': (['a'], ['b'])}
        """
        details = Details(
            weights=weights,
            node_weights=node_weights,
            node_attributes=node_attributes,
            edge_attributes=edge_attributes,
            metadata=metadata,
        )
        storage = build.from_columns(
            flattening.split_memberships(triples, directed=True),
            nodes,
            edges,
            details,
            ordered=ids.has_order(nodes),
            incidence_weights=incidence_weights,
            incidence_attributes=incidence_attributes,
        )
        return cls._from_storage(storage)

    # Looking things up

    @property
    def tails(self) -> Hypergraph:
        """The tails alone, as a hypergraph with all the ids, weights and attributes."""
        return Hypergraph._from_storage(self._storage.tails)

    @property
    def heads(self) -> Hypergraph:
        """The heads alone, as a hypergraph with all the ids, weights and attributes."""
        return Hypergraph._from_storage(self._storage.heads)

    def tail(self, edge: Id) -> pd.Index:
        """The nodes that one hyperedge leads from.

        Parameters
        ----------
        edge : hashable
            The hyperedge's id. An unknown one is a KeyError.

        Returns
        -------
        pandas.Index
            Node ids, in node order.
        """
        return lookups.members(self._storage.tails, edge)

    def head(self, edge: Id) -> pd.Index:
        """The nodes that one hyperedge leads to.

        Parameters
        ----------
        edge : hashable
            The hyperedge's id. An unknown one is a KeyError.

        Returns
        -------
        pandas.Index
            Node ids, in node order.
        """
        return lookups.members(self._storage.heads, edge)

    def in_degrees(self, *, weighted: bool = False) -> np.ndarray:
        """The number of heads that hold each node.

        Parameters
        ----------
        weighted : bool, default=False
            Whether each counts by its hyperedge's weight times the node's incidence weight.

        Returns
        -------
        ndarray of shape (n_nodes,)
            In node order. For one node, use ``heads.degree(node)``.
        """
        return lookups.degrees(self._storage.heads, weighted)

    def out_degrees(self, *, weighted: bool = False) -> np.ndarray:
        """The number of tails that hold each node.

        Parameters
        ----------
        weighted : bool, default=False
            Whether each counts by its hyperedge's weight times the node's incidence weight.

        Returns
        -------
        ndarray of shape (n_nodes,)
            In node order. For one node, use ``tails.degree(node)``.
        """
        return lookups.degrees(self._storage.tails, weighted)

    def successors(self, node: Id) -> pd.Index:
        """The heads of the hyperedges whose tail holds one node. Weight 0 connects nothing.

        Parameters
        ----------
        node : hashable
            The node's id. An unknown one is a KeyError.

        Returns
        -------
        pandas.Index
            Node ids, in node order. The node is among them if it is on both sides of a hyperedge.
        """
        return lookups.successors(self._storage.tails, self._storage.heads, node)

    def predecessors(self, node: Id) -> pd.Index:
        """The tails of the hyperedges whose head holds one node. Weight 0 connects nothing.

        Parameters
        ----------
        node : hashable
            The node's id. An unknown one is a KeyError.

        Returns
        -------
        pandas.Index
            Node ids, in node order. The node is among them if it is on both sides of a hyperedge.
        """
        return lookups.successors(self._storage.heads, self._storage.tails, node)

    def find_edges(self, tail: Ids, head: Ids) -> pd.Index:
        """The hyperedges with exactly this tail and this head.

        Parameters
        ----------
        tail, head : iterable of ids
            Nodes, in any order.

        Returns
        -------
        pandas.Index
            Hyperedge ids, in hyperedge order. It is empty if there is none, or a node is unknown.
        """
        with_tail = lookups.find_edges(self._storage.tails, tail)
        with_head = lookups.find_edges(self._storage.heads, head)
        return self.edges.take(np.intersect1d(with_tail, with_head, assume_unique=True))

    def to_dict(self) -> dict[Id, tuple[list[Id], list[Id]]]:
        """The tail and the head of every hyperedge.

        Returns
        -------
        dict
            From each hyperedge's id to two lists of node ids, each in node order.
        """
        return lookups.to_dict(self._storage)

    def node_table(self) -> pd.DataFrame:
        """The nodes' degrees, weights and attributes.

        Returns
        -------
        DataFrame
            Indexed by id, with the columns ``in_degree``, ``out_degree``, ``weighted_in_degree``,
            ``weighted_out_degree``, ``weight`` and the attributes. An attribute with one of those
            names gets the suffix ``_attribute``.
        """
        degrees = {
            "in_degree": self.in_degrees(),
            "out_degree": self.out_degrees(),
            "weighted_in_degree": self.in_degrees(weighted=True),
            "weighted_out_degree": self.out_degrees(weighted=True),
        }
        return self._storage.nodes.table(degrees)

    def edge_table(self) -> pd.DataFrame:
        """The hyperedges' sizes, weights and attributes.

        Returns
        -------
        DataFrame
            Indexed by id, with the columns ``size``, ``tail_size``, ``head_size``, ``weight`` and
            the attributes. An attribute with one of those names gets the suffix ``_attribute``.
        """
        lengths = self._storage.by_side.lengths()
        sizes = {"size": self.sizes(), "tail_size": lengths[::2], "head_size": lengths[1::2]}
        return self._storage.edges.table(sizes)

    # The edits that name a side

    def add_edges(
        self,
        hyperedges: DirectedHyperedges,
        weights: Weights | None = None,
        attributes: Attributes | None = None,
        *,
        incidence_weights: IncidenceWeights | None = None,
    ) -> Self:
        """Add hyperedges, and any new nodes in them.

        Parameters
        ----------
        hyperedges : iterable or mapping of (tail, head)
            As for the class. Their ids are as for `Hypergraph.add_edges`.
        weights, attributes, incidence_weights : optional
            As for `Hypergraph.add_edges`.

        Returns
        -------
        DiHypergraph
            A new one, with these hyperedges after the present ones.
        """
        return self._from_storage(
            additions.add_edges(self._storage, hyperedges, weights, attributes, incidence_weights)
        )

    def add_members(self, triples: Triples) -> Self:
        """Add nodes to tails and heads.

        Parameters
        ----------
        triples : iterable of triples, or array of shape (n_triples, 3)
            Each is (hyperedge, node, "tail" or "head"). The hyperedges must exist.

        Returns
        -------
        DiHypergraph
            A new one, in which each new membership has the incidence weight 1.
        """
        return self._from_storage(additions.add_members(self._storage, triples))

    def remove_members(self, triples: Triples) -> Self:
        """Take nodes out of tails and heads.

        Parameters
        ----------
        triples : iterable of triples, or array of shape (n_triples, 3)
            Each is (hyperedge, node, "tail" or "head"). One that is no membership is a ValueError.

        Returns
        -------
        DiHypergraph
            A new one, which still has all nodes and hyperedges.
        """
        return self._from_storage(removals.remove_members(self._storage, triples))

    def reverse(self) -> Self:
        """Exchange each hyperedge's tail and head.

        Returns
        -------
        DiHypergraph
            A new one, with the same ids, weights and attributes.
        """
        return self._from_storage(self._storage.reversed())

    def to_undirected(self) -> Hypergraph:
        """Join each hyperedge's tail and head.

        Returns
        -------
        Hypergraph
            With the same ids, weights and attributes. A node on both sides becomes one member,
            with the larger of its incidence weights. Where its attributes differ, the tail's stand.

        Examples
        --------
        >>> DiHypergraph([(["a", "b"], ["b", "c"])]).to_undirected().to_dict()
        {0: ['a', 'b', 'c']}
        """
        return Hypergraph._from_storage(self._storage.undirected())
