"""The class `HypergraphBuilder`, which checks each change and hands it to a `draft.Draft`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from math import floor
from typing import Generic, Literal, TypeVar, cast, overload

from numpy.typing import ArrayLike

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl._utils.types import IdKey
from hypergraph_ssl.core import flattening, foreign, ids
from hypergraph_ssl.core.attributes import check_weights
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.display import count
from hypergraph_ssl.core.draft import PLAIN, Detail, Draft, Members, checked_id
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.incidence import SIDES, show_pair
from hypergraph_ssl.core.types import Id, Ids, Side

Built = TypeVar("Built", Hypergraph, DiHypergraph)

_PLAIN_COLLECTIONS = (list, tuple, set, frozenset)
_LARGEST_WEIGHT = sys.float_info.max


class HypergraphBuilder(Generic[Built]):
    """Collects nodes and hyperedges one at a time, and then builds a hypergraph.

    A change takes time in proportion to what it touches, and one that is refused changes nothing.
    Nodes stand in the order of their arrival. If some arrived as members and all are integers,
    they ascend, as in `Hypergraph`.

    Parameters
    ----------
    start : Hypergraph or DiHypergraph, optional
        What to begin with; by default nothing.
    directed : bool, optional
        Whether to build a `DiHypergraph`. By default only if ``start`` is one.

    See Also
    --------
    Hypergraph.add_edges : Many changes at once, which is faster still.

    Examples
    --------
    >>> builder = HypergraphBuilder()
    >>> builder.add_edge(["ann", "bo"], weight=2)
    0
    >>> builder.add_edge(["bo", "cy", "di"], id="lunch")
    'lunch'
    >>> builder.remove_node("di")
    >>> builder.build().to_dict()
    {0: ['ann', 'bo'], 'lunch': ['bo', 'cy']}
    """

    @overload
    def __init__(self, start: Built) -> None: ...
    @overload
    def __init__(
        self: HypergraphBuilder[Hypergraph], *, directed: Literal[False] = ...
    ) -> None: ...
    @overload
    def __init__(self: HypergraphBuilder[DiHypergraph], *, directed: Literal[True]) -> None: ...
    def __init__(self, start: Built | None = None, *, directed: bool | None = None) -> None:
        if start is None:
            self._draft = Draft(bool(directed))
            self._next_id = 0
            return
        if not isinstance(start, Hypergraph | DiHypergraph):
            raise foreign.wrong_type(start, "a Hypergraph or a DiHypergraph to start from")
        if directed not in (None, start._storage.directed):
            raise foreign.wrong_type(start, "a DiHypergraph" if directed else "a Hypergraph")
        self._draft = Draft.from_storage(start._storage)
        self._next_id = int(ids.fresh(start.edges, 1)[0])

    @property
    def n_nodes(self) -> int:
        """The number of nodes so far."""
        return len(self._draft.numbers)

    @property
    def n_edges(self) -> int:
        """The number of hyperedges so far."""
        return len(self._draft.edges)

    def add_node(
        self,
        node: Id,
        weight: float | None = None,
        attributes: Mapping[IdKey, object] | None = None,
    ) -> None:
        """Add a node, or give a weight or attributes to one that is there.

        Parameters
        ----------
        node : hashable
            Its id.
        weight : float, optional
            By default 1, or the one that it has.
        attributes : mapping, optional
            Values by name, to add or replace.
        """
        node = checked_id(node, "node")
        details = self._draft.node_details
        if weight is not None or attributes is not None:
            details[node] = _updated(details.get(node), weight, attributes, "node", node)
        self._draft.number(node)

    def add_edge(
        self,
        members: Ids | Iterable[Ids],
        weight: float | None = None,
        attributes: Mapping[IdKey, object] | None = None,
        *,
        id: Id = None,
        incidence_weights: ArrayLike | Iterable[ArrayLike] | None = None,
    ) -> Id:
        """Add a hyperedge, and any new nodes in it.

        Parameters
        ----------
        members : iterable of ids, or (tail, head)
            Its nodes. A directed hyperedge has two collections of them.
        weight : float, optional
            By default 1.
        attributes : mapping, optional
            Values by name.
        id : hashable, optional
            By default the integer after the largest so far. One that is in use is a ValueError.
        incidence_weights : float, or sequences in the shape of ``members``, optional
            The weight of each member; by default 1.

        Returns
        -------
        hashable
            The hyperedge's id.
        """
        draft = self._draft
        edge = self._next_id if id is None else checked_id(id, "hyperedge")
        if edge in draft.edges:
            raise ValueError(f"There is already a hyperedge {ids.show(edge)}.")
        has_detail = weight is not None or attributes is not None
        detail = _updated(None, weight, attributes, "hyperedge", edge) if has_detail else None
        n_nodes = len(draft.numbers)
        try:
            keyed = self._keyed(edge, members, incidence_weights)
        except BaseException:
            draft.forget_nodes_after(n_nodes)
            raise
        if len(draft.numbers) > n_nodes:
            draft.ordered = False
        draft.add_members(edge, keyed)
        if detail:
            draft.edge_details[edge] = detail
        if id is None or ids.is_finite_number(edge):
            self._next_id = max(self._next_id, floor(cast(float, edge)) + 1)
        return edge

    def add_member(
        self,
        edge: Id,
        node: Id,
        side: Side | None = None,
        *,
        weight: float | None = None,
        attributes: Mapping[IdKey, object] | None = None,
    ) -> None:
        """Add a node to a hyperedge, or give a weight or attributes to its membership.

        Parameters
        ----------
        edge, node : hashable
            Their ids. The hyperedge must exist; the node need not.
        side : {"tail", "head"}, optional
            Needed if the hyperedge is directed, and only then.
        weight : float, optional
            The incidence weight; by default 1, or the one that it has.
        attributes : mapping, optional
            The membership's values by name, to add or replace.
        """
        draft = self._draft
        edge = _known(edge, draft.edges, "hyperedge")
        node = checked_id(node, "node")
        offset = self._offset(side)
        is_new = node not in draft.numbers
        detail = None if is_new else draft.edges[edge].get(draft.numbers[node] + offset)
        if weight is not None or attributes is not None:
            detail = _updated(detail, weight, attributes, "incidence", (edge, node))
        draft.add_members(edge, {draft.number(node) + offset: detail})
        if is_new:
            draft.ordered = False

    def remove_node(self, node: Id, *, with_edges: bool = False) -> None:
        """Remove a node.

        Parameters
        ----------
        node : hashable
            Its id. An unknown one is a ValueError.
        with_edges : bool, default=False
            Whether to remove its hyperedges too. By default those shrink, and stay even if empty.
        """
        self._draft.remove_node(_known(node, self._draft.numbers, "node"), with_edges)

    def remove_edge(self, edge: Id) -> None:
        """Remove a hyperedge. Its nodes stay.

        Parameters
        ----------
        edge : hashable
            Its id. An unknown one is a ValueError.
        """
        self._draft.remove_edge(_known(edge, self._draft.edges, "hyperedge"))

    def remove_member(self, edge: Id, node: Id, side: Side | None = None) -> None:
        """Take a node out of a hyperedge. Both stay.

        Parameters
        ----------
        edge, node : hashable
            Their ids. If the node is no member, that is a ValueError.
        side : {"tail", "head"}, optional
            Needed if the hyperedge is directed, and only then.
        """
        draft = self._draft
        edge = _known(edge, draft.edges, "hyperedge")
        key = draft.numbers[_known(node, draft.numbers, "node")] + self._offset(side)
        if key not in draft.edges[edge]:
            where = f" ({side})" if side else ""
            raise ValueError(f"Node {ids.show(node)} is not in hyperedge {ids.show(edge)}{where}.")
        draft.remove_member(edge, key)

    def build(self) -> Built:
        """Make the hypergraph. The builder can go on, and its later changes do not affect it.

        Returns
        -------
        Hypergraph or DiHypergraph
            With all that was added and not removed.
        """
        cls = DiHypergraph if self._draft.directed else Hypergraph
        return cast(Built, cls._from_storage(self._draft.to_storage()))

    def __repr__(self) -> str:
        counts = f"{count(self.n_nodes, 'node')}, {count(self.n_edges, 'hyperedge')}"
        return f"<HypergraphBuilder: {counts}{', directed' if self._draft.directed else ''}>"

    def _offset(self, side: Side | None) -> int:
        """What a side adds to a node's number, to make its key."""
        if self._draft.directed:
            check_choice(side, "side", *SIDES)
        elif side is not None:
            raise ValueError("An undirected hyperedge has no sides; see directed=True.")
        return int(side == "head")

    def _keyed(self, edge: Id, members: Iterable, weights: object) -> Members:
        """A new hyperedge's members by key. New nodes are added."""
        if not self._draft.directed:
            return self._keyed_side(edge, members, weights, 0)
        tail, head = flattening.as_sides(members, edge, "(tail, head)")
        tail_weights = head_weights = unwrap(weights)
        if isinstance(tail_weights, Iterable):
            meaning = "incidence weights for (tail, head)"
            tail_weights, head_weights = flattening.as_sides(tail_weights, edge, meaning)
        keyed = self._keyed_side(edge, tail, tail_weights, 0)
        return keyed | self._keyed_side(edge, head, head_weights, 1)

    def _keyed_side(self, edge: Id, nodes: Iterable, weights: object, offset: int) -> Members:
        if weights is not None or type(nodes) not in _PLAIN_COLLECTIONS:
            nodes = _as_list(edge, nodes, in_order=weights is not None)
        number = self._draft.number
        if weights is None:
            keyed: Members = {}
            for node in nodes:
                keyed[number(node) + offset] = None
            return keyed
        return self._weighted_side(edge, cast(list, nodes), weights, offset)

    def _weighted_side(self, edge: Id, nodes: list[Id], weights: object, offset: int) -> Members:
        def describe(position: int) -> str:
            return show_pair(edge, nodes[position])

        keyed: Members = {}
        checked = check_weights(weights, len(nodes), "incidence weights", describe)
        for position, detail in enumerate(map(Detail, checked.tolist())):
            if keyed.setdefault(self._draft.number(nodes[position]) + offset, detail) != detail:
                raise ValueError(f"Two different weights were given for {describe(position)}.")
        return keyed


def _as_list(edge: Id, nodes: object, in_order: bool) -> list[Id]:
    return flattening.as_list(nodes, in_order, lambda _: f"Hyperedge {ids.show(edge)}", 0)


def _known(id: Id, present: Mapping[Id, object], kind: str) -> Id:
    id = unwrap(id)
    if id not in present:
        raise ValueError(f"Unknown {kind} {ids.show(id)}.")
    return id


def _updated(
    detail: Detail | None,
    weight: float | None,
    attributes: Mapping[IdKey, object] | None,
    kind: str,
    id: Id,
) -> Detail:
    """With a user's weight and attributes, as far as they are given."""
    old_weight, old_attributes = detail or PLAIN
    if weight is None:
        weight = old_weight
    elif not (isinstance(weight, int | float) and 0 <= weight <= _LARGEST_WEIGHT):
        weight = check_weights(weight, 1, f"{kind} weights", lambda _: f"{kind} {ids.show(id)}")[0]
    if attributes is None:
        return Detail(weight, old_attributes)
    if not isinstance(attributes, Mapping):
        raise TypeError(f"The {kind} attributes must be a mapping from names to values.")
    return Detail(weight, {**old_attributes, **attributes})
