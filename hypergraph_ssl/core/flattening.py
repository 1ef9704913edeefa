"""From a user's nested collections to flat arrays."""

import array
import contextlib
from collections.abc import Collection, Iterable, Mapping, Set
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.arrays import is_foreign_array, unwrap
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.types import Hyperedges, Id, IncidenceWeights, Pairs

_INT32_MAX = 2**31 - 1


class Groups(NamedTuple):
    """Collections of ids, such as hyperedges, in flat arrays."""

    ids: pd.Index  # of the groups themselves
    sizes: np.ndarray
    members: np.ndarray  # of one group after another, not yet checked


def flatten(groups: Hyperedges, *, in_order: bool = False, kind: str = "Hyperedge") -> Groups:
    """Collections of ids in flat arrays.

    With ``in_order``, the members' order matters, and so sets are refused. ``kind`` is what an
    error calls one collection.
    """
    is_data_frame = hasattr(type(groups), "columns")  # of any library
    if not is_data_frame:
        groups = unwrap(groups)
    foreign.refuse_graph(groups, "collections of node ids")
    if sp.issparse(groups):
        raise TypeError("For an incidence matrix, use Hypergraph.from_incidence.")
    if isinstance(groups, np.ndarray) and groups.ndim == 2:
        return _flatten_rows(groups)
    if is_data_frame or isinstance(groups, str | bytes) or not isinstance(groups, Iterable):
        raise TypeError(
            f"Expected collections of node ids, got a {type(groups).__name__}. For a file use "
            "read; for a DataFrame, from_table or from_pandas."
        )
    index, collections = _ids_and_collections(groups)
    plain_types = {list, tuple} if in_order else {list, tuple, set, frozenset}
    if not set(map(type, collections)) <= plain_types:
        collections = [
            _as_list(collection, in_order, kind, id)
            for collection, id in zip(collections, index, strict=True)
        ]
    sizes = np.fromiter(map(len, collections), np.int64, len(collections))
    return Groups(index, sizes, _concatenate(collections))


def flatten_pairs(pairs: Pairs, kind: str, meaning: str) -> np.ndarray:
    """The ids in pairs, one pair after another. Errors say that a ``kind`` holds ``meaning``."""
    numbers, sizes, items = flatten(pairs, in_order=True, kind=kind)
    is_pair = sizes == 2
    if not is_pair.all():
        bad = int(is_pair.argmin())
        raise ValueError(f"{kind} {numbers[bad]} has {sizes[bad]} items, not {meaning}.")
    return items


def split_pairs(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """(hyperedge, node) pairs as a column of hyperedges and a column of nodes."""
    items = flatten_pairs(pairs, "Pair", "(hyperedge, node)")
    return items[::2], items[1::2]


def flatten_weights(incidence_weights: IncidenceWeights, hyperedges: Groups) -> list[object]:
    """Incidence weights in one list, in step with the hyperedges' members, not yet checked."""
    weights = unwrap(incidence_weights)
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
    if any(map(is_foreign_array, set(map(type, groups)))):
        groups = list(map(unwrap, groups))
    flat: list[object] = []
    for edge, group, size in zip(edges, groups, sizes, strict=True):
        is_misleading = isinstance(group, Mapping | Set | str)
        if not isinstance(group, Collection) or is_misleading or len(group) != size:
            raise ValueError(
                f"Hyperedge {ids.show(edge)} needs a list of {size} incidence weights."
            )
        flat.extend(group)
    return flat


def has_ids(hyperedges: object) -> bool:
    """Whether hyperedges come with ids of their own."""
    # networkx's edge view is a mapping, but also a set of pairs, and that is how users mean it.
    return isinstance(hyperedges, Mapping | pd.Series) and not isinstance(hyperedges, Set)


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


def _as_list(collection: object, in_order: bool, kind: str, id: Id) -> list[Id]:
    members = unwrap(collection)
    if isinstance(members, np.ndarray) and members.ndim > 0:
        return members.tolist()
    if isinstance(members, str | bytes | Mapping) or not np.iterable(members):
        raise TypeError(
            f"{kind} {ids.show(id)} is the {type(members).__name__} {members!r:.60}, "
            "not a collection of node ids."
        )
    if in_order and not ids.has_order(members):
        raise TypeError(f"{kind} {ids.show(id)} is a set, but its order matters here; use a list.")
    return list(members)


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
