"""From a user's nested collections to flat arrays."""

import array
import contextlib
from collections.abc import Collection, Iterable, Mapping, Set
from itertools import chain
from typing import NamedTuple, TypeGuard

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.arrays import is_foreign_array, unwrap
from hypergraph_ssl.core import foreign, ids, incidence
from hypergraph_ssl.core.container import NodeContainer
from hypergraph_ssl.core.types import Hyperedges, Id, Ids, IncidenceWeights, Pairs

_INT32_MAX = 2**31 - 1


class Groups(NamedTuple):
    """Collections of ids, such as hyperedges, in flat arrays."""

    ids: pd.Index  # of the groups themselves
    sizes: np.ndarray  # of each group, or of each one's tail and head
    members: np.ndarray  # of one group after another, not yet checked


class Memberships(NamedTuple):
    """Incidences as columns of ids, not yet checked."""

    edges: Ids
    nodes: Ids
    is_head: np.ndarray | None = None  # None if they are undirected


def flatten(
    groups: Hyperedges, *, in_order: bool = False, directed: bool = False, kind: str = "Hyperedge"
) -> Groups:
    """Collections of ids in flat arrays.

    With ``in_order``, the members' order matters, and so sets are refused. With ``directed``, each
    group is a (tail, head) of two collections. ``kind`` is what an error calls one group.
    """
    is_data_frame = hasattr(type(groups), "columns")  # of any library
    if not is_data_frame:
        groups = unwrap(groups)
    foreign.refuse_graph(groups, "collections of node ids")
    if sp.issparse(groups):
        raise TypeError("For an incidence matrix, use Hypergraph.from_incidence.")
    if isinstance(groups, np.ndarray) and groups.ndim == 2 and not directed:
        return _flatten_rows(groups)
    if is_data_frame or isinstance(groups, str | bytes) or not isinstance(groups, Iterable):
        raise TypeError(
            f"Expected collections of node ids, got a {type(groups).__name__}. For a file use "
            "read; for a DataFrame, from_table or from_pandas."
        )
    index, collections = _ids_and_collections(groups)
    if directed:
        collections = _sides(collections, index, "(tail, head)")

    def describe(row: int) -> str:
        return incidence.show_row(row, len(collections), index, kind)

    plain_types = {list, tuple} if in_order else {list, tuple, set, frozenset}
    if not set(map(type, collections)) <= plain_types:
        collections = [
            as_list(collection, in_order, describe, row)
            for row, collection in enumerate(collections)
        ]
    sizes = np.fromiter(map(len, collections), np.int64, len(collections))
    return Groups(index, sizes, _concatenate(collections))


def flatten_pairs(pairs: Pairs, kind: str, meaning: str, length: int = 2) -> np.ndarray:
    """The ids in pairs, or in tuples of another length, one after another.

    Errors say that a ``kind`` holds ``meaning``.
    """
    numbers, sizes, items = flatten(pairs, in_order=True, kind=kind)
    fits = sizes == length
    if not fits.all():
        bad = int(fits.argmin())
        raise ValueError(f"{kind} {numbers[bad]} has {sizes[bad]} items, not {meaning}.")
    return items


def split_memberships(memberships: Pairs, directed: bool) -> Memberships:
    """Pairs (hyperedge, node), or directed triples (hyperedge, node, side), as columns."""
    if not directed:
        items = flatten_pairs(memberships, "Pair", "(hyperedge, node)")
        return Memberships(items[::2], items[1::2])
    items = flatten_pairs(memberships, "Triple", "(hyperedge, node, side)", 3)
    sides = pd.Series(items[2::3], dtype=object)
    is_valid = sides.isin(incidence.SIDES)
    if not is_valid.all():
        bad = int(is_valid.argmin())
        raise ValueError(f"Triple {bad} has the side {ids.show(sides[bad])}, not 'tail' or 'head'.")
    return Memberships(items[::3], items[1::3], (sides == "head").to_numpy())


def flatten_weights(incidence_weights: IncidenceWeights, hyperedges: Groups) -> list[object]:
    """Incidence weights in one list, in step with the hyperedges' members, not yet checked."""
    weights = unwrap(incidence_weights)
    foreign.refuse_container(weights, "incidence weights")
    edges, sizes, members = hyperedges
    if isinstance(weights, Mapping | pd.Series):
        by_id = dict(weights.items())
        groups = [by_id.get(edge) for edge in edges]
    elif isinstance(weights, Iterable):
        groups = list(weights)
    else:
        return [weights] * len(members)
    if len(groups) != len(edges):
        raise ValueError(f"Got incidence weights for {len(groups):,} of {len(edges):,} hyperedges.")
    if len(sizes) > len(edges):
        groups = _sides(groups, edges, "incidence weights for (tail, head)")
    if any(map(is_foreign_array, set(map(type, groups)))):
        groups = list(map(unwrap, groups))
    flat: list[object] = []
    for row, (group, size) in enumerate(zip(groups, sizes, strict=True)):
        if not _is_sequence(group) or len(group) != size:
            owner = incidence.show_row(row, len(sizes), edges, "Hyperedge")
            raise ValueError(f"{owner} needs a list of {size} incidence weights.")
        flat.extend(group)
    return flat


def has_ids(hyperedges: object) -> bool:
    """Whether hyperedges come with ids of their own."""
    # networkx's edge view is a mapping, but also a set of pairs, and that is how users mean it.
    return isinstance(hyperedges, Mapping | pd.Series) and not isinstance(hyperedges, Set)


def as_list(collection: object, in_order: bool, describe: ids.Describe, row: int) -> list[Id]:
    """One collection of ids as a list. In an error, ``describe(row)`` names it."""
    members = unwrap(collection)
    if isinstance(members, np.ndarray) and members.ndim > 0:
        return members.tolist()
    if isinstance(members, str | bytes | Mapping | NodeContainer) or not np.iterable(members):
        raise TypeError(
            f"{describe(row)} is the {type(members).__name__} {members!r:.60}, "
            "not a collection of node ids."
        )
    if in_order and not ids.has_order(members):
        raise TypeError(f"{describe(row)} is a set, but its order matters here; use a list.")
    return list(members)


def as_sides(pair: object, edge: Id, meaning: str) -> Collection:
    """What a user gave for one hyperedge's tail and head, once it is found to be two things."""
    pair = unwrap(pair)
    if not _is_sequence(pair) or len(pair) != 2:
        raise ValueError(f"Hyperedge {ids.show(edge)} needs {meaning}, not {pair!r:.60}.")
    return pair


def _flatten_rows(rows: np.ndarray) -> Groups:
    """The rows of a 2-D array, unless it is likelier an incidence matrix or a table of points."""
    if rows.dtype.kind not in "iuUO":
        raise TypeError(
            f"An array of hyperedges holds node ids, not {rows.dtype} values. For an "
            "incidence matrix use Hypergraph.from_incidence; for points, knn_hypergraph."
        )
    count, size = rows.shape
    is_binary = rows.dtype.kind in "iu" and rows.size and rows.max() <= 1 and rows.min() >= 0
    if is_binary and size > 2:  # As ids, these would repeat in every row.
        raise ValueError(
            "This array holds only 0 and 1, but a row lists a hyperedge's node ids. For an "
            "incidence matrix use Hypergraph.from_incidence."
        )
    return Groups(pd.RangeIndex(count), np.full(count, size), ids.as_array(np.ravel(rows)))


def _ids_and_collections(groups: Hyperedges) -> tuple[pd.Index, list]:
    """The groups' ids, by default 0, 1, 2, ..., and the groups, which may still be anything."""
    if isinstance(groups, pd.Series):
        return ids.as_index(groups.index, "hyperedge"), list(groups)
    if isinstance(groups, Mapping) and has_ids(groups):
        return ids.as_index(groups.keys(), "hyperedge"), list(groups.values())
    collections = groups if isinstance(groups, list) else list(groups)
    return pd.RangeIndex(len(collections)), collections


def _is_sequence(value: object) -> TypeGuard[Collection]:
    """Whether a value is a collection whose items come in an order that the user gave."""
    is_misleading = isinstance(value, Mapping | Set | str | bytes | NodeContainer)
    return isinstance(value, Collection) and not is_misleading


def _sides(pairs: list, edges: pd.Index, meaning: str) -> list:
    """The tail and the head of one directed hyperedge after another's."""
    are_plain = set(map(type, pairs)) <= {list, tuple} and set(map(len, pairs)) <= {2}
    if not are_plain:
        pairs = [as_sides(pair, edge, meaning) for pair, edge in zip(pairs, edges, strict=True)]
    return list(chain.from_iterable(pairs))


def _concatenate(collections: list[Collection]) -> np.ndarray:
    """All members in one array: of int32 or int64 if they fit, and otherwise of objects."""
    # Unlike numpy, the array module takes integers and nothing else. It is quickest with the
    # unsigned 32-bit type "I", which also takes half the memory of "q".
    with contextlib.suppress(TypeError, OverflowError):
        unsigned = np.asarray(array.array("I", chain.from_iterable(collections)))
        if unsigned.max(initial=0) <= _INT32_MAX:
            return unsigned.view(np.int32)
        return unsigned.astype(np.int64)
    with contextlib.suppress(TypeError, OverflowError):
        return np.asarray(array.array("q", chain.from_iterable(collections))).view(np.int64)
    return np.fromiter(chain.from_iterable(collections), object)
