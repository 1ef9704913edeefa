"""To and from hypergraphx, which knows a hyperedge by its key.

A key is the sorted tuple of the members, or a pair of such for a tail and a head.
"""

from __future__ import annotations

from collections.abc import Hashable
from itertools import chain
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import stored_incidences
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.attribute_dicts import (
    Described,
    Dicts,
    are_equal,
    edge_dicts,
    hypergraph_from_dicts,
    incidence_dicts,
    node_dicts,
)
from hypergraph_ssl.io.directions import AnyHypergraph, check_any_hypergraph, memberships_of

if TYPE_CHECKING:
    import hypergraphx as hgx

_ID = "edge"  # hypergraphx's own HIF reader keeps a hyperedge's id under this name.
_RESERVED = [_ID]


@paused_collector()
def to_hypergraphx(
    hypergraph: Hypergraph | DiHypergraph, *, lossy: bool = False
) -> hgx.Hypergraph | hgx.DirectedHypergraph:
    """Convert a hypergraph to hypergraphx's.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        The ids in each hyperedge must be sortable.
    lossy : bool, default=False
        Whether to merge hyperedges with the same members, whose weights then add up, and to keep
        only the tail's incidence of a node on both sides. By default, what that would lose is a
        ValueError.

    Returns
    -------
    hypergraphx.Hypergraph or hypergraphx.DirectedHypergraph
        Attributes are its metadata. So are the weights of nodes and incidences, as "weight", and
        the hyperedges' ids, as "edge", unless they are 0, 1, 2, ...

    Examples
    --------
    >>> to_hypergraphx(Hypergraph([[1, 0]], weights=2)).get_weight((0, 1))  # doctest: +SKIP
    2.0
    """
    library = require("hypergraphx")
    check_any_hypergraph(hypergraph)
    keys = _keys(hypergraph)
    has_repeats = len(set(keys)) < len(keys)
    lost = ["repeated hyperedges"] if has_repeats else []
    about_pairs = _incidence_metadata(hypergraph, keys, lost)
    losses.refuse(lost, "hypergraphx", lossy)

    about_edges = edge_dicts(hypergraph, _RESERVED) or [{} for _ in keys]
    weights = [metadata.pop("weight", 1) for metadata in about_edges]
    if has_repeats or not ids.is_range(hypergraph.edges):
        for metadata, edge in zip(about_edges, hypergraph.edges.tolist(), strict=True):
            metadata[_ID] = edge

    is_weighted = has_repeats or any(weight != 1 for weight in weights)
    is_directed = isinstance(hypergraph, DiHypergraph)
    make = library.DirectedHypergraph if is_directed else library.Hypergraph
    result = make(weighted=is_weighted, metadata_policy="ignore")
    result.set_hypergraph_metadata(result.get_hypergraph_metadata() | hypergraph.metadata)
    nodes = hypergraph.nodes.tolist()
    result.add_nodes(
        nodes, dict(zip(nodes, node_dicts(hypergraph, _RESERVED), strict=False)) or None
    )
    result.add_edges(keys, weights, about_edges)
    for (key, node), metadata in about_pairs.items():
        result.set_incidence_metadata(key, node, metadata)
    return result


@paused_collector()
def from_hypergraphx(
    hypergraph: hgx.Hypergraph | hgx.DirectedHypergraph,
) -> Hypergraph | DiHypergraph:
    """Convert a hypergraph from any of hypergraphx's.

    Parameters
    ----------
    hypergraph : hypergraphx.Hypergraph, DirectedHypergraph, TemporalHypergraph or the like
        Its metadata become attributes, and so does each hyperedge's "time" or "layer".

    Returns
    -------
    Hypergraph or DiHypergraph
        A source is a tail, and a target a head. The hyperedges are 0, 1, 2, ..., unless each has
        its own id in the metadata "edge".

    Examples
    --------
    >>> import hypergraphx  # doctest: +SKIP
    >>> from_hypergraphx(hypergraphx.Hypergraph([(0, 1), (1, 2)]))  # doctest: +SKIP
    <Hypergraph: 3 nodes, 2 hyperedges of 2 nodes>
    """
    library = require("hypergraphx")
    prefix = _key_prefix(hypergraph, library)
    about_nodes = hypergraph.get_nodes(metadata=True)
    metadata_by_key = hypergraph.get_edges(metadata=True)
    keys = list(metadata_by_key)
    about_edges = list(map(dict, metadata_by_key.values()))
    directed = isinstance(hypergraph, library.DirectedHypergraph)
    sides = list(chain.from_iterable(keys)) if directed else list(keys)
    if prefix:
        sides = [members for _, members in keys]
        for metadata, (value, _) in zip(about_edges, keys, strict=True):
            if not are_equal(metadata.setdefault(prefix, value), value):
                raise ValueError(f"A hyperedge has another {prefix} in its metadata: rename that.")

    about_pairs = []
    if stored := hypergraph.get_all_incidences_metadata():
        owners = [key for key in keys for _ in range(2)] if directed else keys
        for key, members in zip(owners, sides, strict=True):
            about_pairs += [stored.get((key, node), {}) for node in members]

    # Its HIF reader keeps empty hyperedges apart from the others.
    empty = hypergraph.expose_data_structures().get("empty_edges", {})
    about_edges += [{_ID: name} | (metadata or {}) for name, metadata in empty.items()]
    sides += [()] * len(empty)
    weights = np.array([*hypergraph.get_weights(), *[np.nan] * len(empty)], float)

    edges = _pop_ids(about_edges)
    bookkeeping = {"weighted": hypergraph.is_weighted(), "type": type(hypergraph).__name__}
    return hypergraph_from_dicts(
        memberships_of(edges, sides, directed),
        about_nodes,
        edges,
        about_nodes=Described(list(about_nodes.values())),
        about_edges=Described(about_edges, weights),
        about_pairs=Described(about_pairs),
        metadata={
            name: value
            for name, value in hypergraph.get_hypergraph_metadata().items()
            if (name, value) not in bookkeeping.items()
        },
        reserved=_RESERVED,
    )


def _keys(hypergraph: AnyHypergraph) -> list[tuple]:
    try:
        if isinstance(hypergraph, DiHypergraph):
            pairs = hypergraph.to_dict().values()
            return [(tuple(sorted(tail)), tuple(sorted(head))) for tail, head in pairs]
        return [tuple(sorted(members)) for members in hypergraph.to_dict().values()]
    except TypeError as error:
        raise ValueError(f"hypergraphx needs ids that it can sort, but {error}.") from None


def _incidence_metadata(
    hypergraph: AnyHypergraph, keys: list[tuple], lost: list[str]
) -> dict[tuple[tuple, Hashable], dict]:
    """One dict for each key and node. If the node's two sides differ, that is added to ``lost``."""
    dicts = incidence_dicts(hypergraph, _RESERVED)
    if not dicts:
        return {}
    incidences = stored_incidences(hypergraph)
    nodes = hypergraph.nodes[incidences.nodes].tolist()
    by_pair: dict[tuple[tuple, Hashable], dict] = {}
    sides_differ = False
    for edge, node, values in zip(incidences.edges.tolist(), nodes, dicts, strict=True):
        first = by_pair.setdefault((keys[edge], node), values)
        sides_differ |= first is not values and not _are_same(first, values)
    if sides_differ and not lost:
        lost.append("two different incidences of a node on both sides")
    return by_pair


def _are_same(first: dict, second: dict) -> bool:
    return first.keys() == second.keys() and all(
        are_equal(first[key], second[key]) for key in first
    )


def _key_prefix(hypergraph: object, library: ModuleType) -> str | None:
    """What stands before the members in this class's keys, if anything."""
    if isinstance(hypergraph, library.Hypergraph | library.DirectedHypergraph):
        return None
    if isinstance(hypergraph, library.TemporalHypergraph):
        return "time"
    if isinstance(hypergraph, library.MultiplexHypergraph):
        return "layer"
    raise TypeError(f"Expected a hypergraph of hypergraphx, not a {type(hypergraph).__name__}.")


def _pop_ids(about_edges: Dicts) -> pd.Index:
    """The ids that the metadata hold, if they are valid, and otherwise 0, 1, 2, ..."""
    try:
        edges = ids.as_index([metadata[_ID] for metadata in about_edges], "hyperedge")
    except (KeyError, TypeError, ValueError):
        return pd.RangeIndex(len(about_edges))
    for metadata in about_edges:
        del metadata[_ID]
    return edges
