"""From a user's hyperedges to checked incidence arrays."""

import array
import contextlib
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Set
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl._utils.arrays import is_foreign_array, unwrap
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.attributes import check_weights


def from_groups(
    hyperedges: Any, nodes: Iterable[Hashable] | None, weights: Any
) -> tuple[CSR, pd.Index, pd.Index]:
    """The rows, the node ids and the hyperedge ids of collections of members."""
    if foreign.graph_library(hyperedges):
        hyperedges = _networkx_pairs(hyperedges)
    edges, sizes, members = flatten(hyperedges, in_order=weights is not None)
    if weights is not None:
        weights = flatten_weights(unwrap(weights), sizes, edges)

    def place(i: int) -> str:
        return f"Hyperedge {ids.show(edges[np.cumsum(sizes).searchsorted(i, 'right')])}"

    members, index = number(members, nodes, "node", place)
    return pack(sizes, members, weights, index, edges), index, edges


def split_pairs(pairs: Any) -> tuple[np.ndarray, np.ndarray]:
    """(hyperedge, node) pairs as two columns."""
    numbers, sizes, flat = flatten(pairs, in_order=True, kind="Pair")
    if (sizes != 2).any():
        bad = int((sizes != 2).argmax())
        raise ValueError(f"Pair {numbers[bad]} has {sizes[bad]} items, not (hyperedge, node).")
    return flat[::2], flat[1::2]


def flatten(
    hyperedges: Any, in_order: bool = False, kind: str = "Hyperedge"
) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    """The hyperedges' ids, their sizes, and all their members in one array.

    Sets are refused where the members' order matters.
    """
    is_table = hasattr(type(hyperedges), "columns")  # a DataFrame of any library
    hyperedges = hyperedges if is_table else unwrap(hyperedges)
    foreign.refuse_graph(hyperedges, "collections of node ids")
    if sp.issparse(hyperedges):
        raise TypeError("For an incidence matrix, use Hypergraph.from_incidence.")
    if isinstance(hyperedges, np.ndarray) and hyperedges.ndim == 2:
        if hyperedges.dtype.kind not in "iuUO":
            raise TypeError(
                f"An array of hyperedges holds node ids, not {hyperedges.dtype} values. For an "
                "incidence matrix use Hypergraph.from_incidence; for points, knn_hypergraph."
            )
        count, size = hyperedges.shape
        numeric = hyperedges.dtype.kind in "iu" and count > 0
        if numeric and size > 2 and all(((a >> 1) == 0).all() for a in (hyperedges[0], hyperedges)):
            raise ValueError(
                "This array holds only 0 and 1, but a row lists a hyperedge's node ids. For an "
                "incidence matrix use Hypergraph.from_incidence."
            )
        return pd.RangeIndex(count), np.full(count, size), ids.as_array(np.ravel(hyperedges))
    if is_table or isinstance(hyperedges, str | bytes) or not isinstance(hyperedges, Iterable):
        raise TypeError(
            f"Expected collections of node ids, got a {type(hyperedges).__name__}. For a file use "
            "read; for a DataFrame, from_table or from_pandas."
        )
    if is_named(hyperedges):
        named: Any = hyperedges
        edges = ids.as_index(named.keys(), "hyperedge")
        groups = list(named.values() if isinstance(named, Mapping) else named)
    else:
        groups = hyperedges if isinstance(hyperedges, list) else list(hyperedges)
        edges = pd.RangeIndex(len(groups))
    plain = {list, tuple} if in_order else {list, tuple, set, frozenset}
    if not set(map(type, groups)) <= plain:
        groups = [
            _collection(group, in_order, kind, edge)
            for group, edge in zip(groups, edges, strict=True)
        ]
    return edges, np.fromiter(map(len, groups), np.int64, len(groups)), _members(groups)


def is_named(hyperedges: Any) -> bool:
    """Whether hyperedges come with ids. networkx's edge view is a mapping, but lists pairs."""
    return isinstance(hyperedges, Mapping | pd.Series) and not isinstance(hyperedges, Set)


def flatten_weights(weights: Any, sizes: np.ndarray, edges: pd.Index) -> list[float]:
    """Incidence weights, given in the shape of the hyperedges, in one list."""
    if isinstance(weights, Mapping | pd.Series):
        weights = dict(weights.items())
        groups = [weights.get(edge) for edge in edges]
    elif isinstance(weights, Iterable):
        groups = list(weights)
    else:
        return [weights] * sizes.sum()
    if len(groups) != len(sizes):
        raise ValueError(f"Got incidence weights for {len(groups):,} of {len(sizes):,} hyperedges.")
    if any(map(is_foreign_array, set(map(type, groups)))):
        groups = list(map(unwrap, groups))
    for edge, group, size in zip(edges, groups, sizes, strict=True):
        in_order = isinstance(group, Collection) and not isinstance(group, Mapping | Set | str)
        if not in_order or len(group) != size:
            raise ValueError(
                f"Hyperedge {ids.show(edge)} needs a list of {size} incidence weights."
            )
    return list(chain.from_iterable(groups))


def number(
    values: np.ndarray, given: Iterable[Hashable] | None, kind: str, place: Callable[[int], str]
) -> tuple[np.ndarray, pd.Index]:
    """Positions for ids, among the ``given`` ones if any; ``place`` says where a bad id stands."""
    try:
        codes, index = ids.factorize(values)
    except TypeError:
        bad = next(i for i, value in enumerate(values) if not pd.api.types.is_hashable(value))
        raise TypeError(f"{place(bad)} has the unhashable {kind} {values[bad]!r}.") from None
    if len(codes) and codes.min() < 0:
        raise ValueError(f"{place(int(codes.argmin()))} has None or NaN as a {kind}.")
    if given is None:
        return codes, index
    seen, index = index, ids.as_index(given, kind)
    if seen.dtype == index.dtype == np.int64 and seen.equals(index):
        return codes, index
    positions = ids.find(index, seen)
    if len(positions) and positions.min() < 0:
        bad = int((codes == positions.argmin()).argmax())
        raise ValueError(
            f"{place(bad)} has the {kind} {ids.show(values[bad])}, "
            f"which is not among the given {kind}s."
        )
    return positions.astype(index_type(len(index)))[codes], index


def pack(
    sizes: np.ndarray, members: np.ndarray, weights: Any, nodes: pd.Index, edges: pd.Index
) -> CSR:
    """Rows of ascending, distinct members. Takes over ``members``, which are positions."""
    offsets = np.zeros(len(sizes) + 1, index_type(len(members)))
    np.cumsum(sizes, out=offsets[1:])
    if weights is None:
        matrix = sp.csr_array(
            (np.ones(len(members), bool), members, offsets), (len(edges), len(nodes))
        )
        matrix.sum_duplicates()
        return CSR.from_scipy(matrix)
    owner = describer(offsets, members, nodes, edges)
    values = check_weights(weights, len(members), "incidence weights", owner).copy()
    matrix = sp.csr_array((values, members, offsets), (len(edges), len(nodes)))
    matrix.sort_indices()
    rows, owner = CSR.from_scipy(matrix), describer(offsets, matrix.indices, nodes, edges)
    repeated = (np.diff(rows.indices, prepend=-1) == 0) & (
        np.diff(rows.entry_rows(), prepend=-1) == 0
    )
    if (clash := repeated & (np.diff(matrix.data, prepend=0) != 0)).any():
        raise ValueError(f"Two different weights were given for {owner(int(clash.argmax()))}.")
    return without_ones(rows.where(~repeated))


def without_ones(rows: CSR) -> CSR:
    """The same rows, with no values if all are 1."""
    return rows.with_values(None) if rows.values is not None and (rows.values == 1).all() else rows


def describer(
    offsets: np.ndarray, members: np.ndarray, nodes: pd.Index, edges: pd.Index
) -> Callable[[int], str]:
    """A function that names the incidence at a position."""

    def describe(i: int) -> str:
        edge = edges[offsets.searchsorted(i, "right") - 1]
        return f"node {ids.show(nodes[members[i]])} in hyperedge {ids.show(edge)}"

    return describe


def checked_csr(matrix: Any, name: str) -> sp.csr_array:
    """A float copy of a user's matrix, with valid indices and no duplicates or stored zeros."""
    matrix = unwrap(matrix)
    foreign.refuse_graph(matrix, f"the {name}")
    if np.ndim(matrix) != 2:
        raise ValueError(f"The {name} must have two dimensions, not {np.ndim(matrix)}.")
    if sp.issparse(matrix):
        matrix = matrix.copy()
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    else:
        matrix = np.asarray(matrix)
    if matrix.dtype.kind not in "biuf":
        raise TypeError(f"The {name} must hold real numbers, not {matrix.dtype} values.")
    result = sp.csr_array(matrix.astype(float, copy=False))
    result.sum_duplicates()
    result.eliminate_zeros()
    return result


def _networkx_pairs(view: Any) -> list[tuple[Hashable, Hashable]]:
    """The pairs in networkx's ``graph.edges``. No other object of a graph library lists members."""
    name = type(view).__name__
    if foreign.graph_library(view) != "networkx" or not name.endswith(("EdgeView", "EdgeDataView")):
        raise foreign.wrong_type(view, "collections of node ids")
    pairs = list(view() if callable(view) else view)  # the call leaves out a multigraph's keys
    if pairs and len(pairs[0]) != 2:
        raise TypeError(
            "These edges come with their data or keys, which would be taken for nodes. Pass "
            "graph.edges, and any weights as weights=."
        )
    return pairs


def _collection(group: Any, in_order: bool, kind: str, id: Hashable) -> Collection[Hashable]:
    group = unwrap(group)
    if isinstance(group, np.ndarray) and group.ndim:
        return group.tolist()
    if isinstance(group, str | bytes | Mapping) or not np.iterable(group):
        raise TypeError(
            f"{kind} {ids.show(id)} is the {type(group).__name__} {group!r:.60}, "
            "not a collection of node ids."
        )
    if in_order and not ids.has_order(group):
        raise TypeError(f"{kind} {ids.show(id)} is a set, but its order matters here; use a list.")
    return list(group)


def _members(groups: list[Collection[Hashable]]) -> np.ndarray:
    for code in "Iq":  # unlike numpy, the array module takes integers and nothing else
        with contextlib.suppress(TypeError, OverflowError):
            members = np.asarray(array.array(code, chain.from_iterable(groups)))  # type: ignore
            if code == "I" and members.max(initial=0) < 2**31:
                return members.view(np.int32)
            return members.astype(np.int64, copy=False).view(np.int64)
    return np.fromiter(chain.from_iterable(groups), object)
