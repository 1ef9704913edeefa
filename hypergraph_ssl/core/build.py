"""From a user's hyperedges to checked incidence arrays."""

import array
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import check_weights
from hypergraph_ssl.solvers.rows import Rows, index_type


def flatten(hyperedges: Any) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    """The hyperedges' ids, their sizes, and all their members in one array."""
    if isinstance(hyperedges, np.ndarray) and hyperedges.ndim == 2:
        if hyperedges.dtype.kind not in "iuUO":
            raise TypeError(
                f"An array of hyperedges holds node ids, not {hyperedges.dtype} values. For an "
                "incidence matrix use Hypergraph.from_incidence; for points, knn_hypergraph."
            )
        count, size = hyperedges.shape
        return pd.RangeIndex(count), np.full(count, size), ids.as_array(np.ravel(hyperedges))
    if isinstance(hyperedges, str | bytes | pd.DataFrame) or not isinstance(hyperedges, Iterable):
        raise TypeError(
            f"Expected collections of node ids, got a {type(hyperedges).__name__}. For a file use "
            "read; for a DataFrame, from_table or from_pandas."
        )
    if isinstance(hyperedges, Mapping | pd.Series):
        edges = ids.as_index(hyperedges.keys(), "hyperedge")
        groups = list(hyperedges.values() if isinstance(hyperedges, Mapping) else hyperedges)
    else:
        groups = hyperedges if isinstance(hyperedges, list) else list(hyperedges)
        edges = pd.RangeIndex(len(groups))
    if not set(map(type, groups)) <= {list, tuple, set, frozenset}:
        groups = [_collection(group, edge) for group, edge in zip(groups, edges, strict=True)]
    return edges, np.fromiter(map(len, groups), np.int64, len(groups)), _members(groups)


def flatten_weights(weights: Any, sizes: np.ndarray, edges: pd.Index) -> list[float]:
    """Incidence weights, given in the shape of the hyperedges, in one list."""
    groups = [weights[edge] for edge in edges] if isinstance(weights, Mapping) else list(weights)
    if len(groups) != len(sizes):
        raise ValueError(f"Got incidence weights for {len(groups):,} of {len(sizes):,} hyperedges.")
    for edge, group, size in zip(edges, groups, sizes, strict=True):
        if not isinstance(group, Collection) or len(group) != size:
            raise ValueError(f"Hyperedge {ids.show(edge)} needs {size} incidence weights.")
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
    if seen.equals(index):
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
) -> Rows:
    """Rows of ascending, distinct members. Takes over ``members``, which are positions."""
    offsets = np.zeros(len(sizes) + 1, index_type(len(members)))
    np.cumsum(sizes, out=offsets[1:])
    if weights is None:
        matrix = sp.csr_array(
            (np.ones(len(members), bool), members, offsets), (len(edges), len(nodes))
        )
        matrix.sum_duplicates()
        return Rows.from_csr(matrix)

    def owner(i: int) -> str:
        edge = edges[offsets.searchsorted(i, "right") - 1]
        return f"node {ids.show(nodes[members[i]])} in hyperedge {ids.show(edge)}"

    values = check_weights(weights, len(members), "incidence weights", owner).copy()
    matrix = sp.csr_array((values, members, offsets), (len(edges), len(nodes)))
    matrix.sort_indices()
    rows, members = Rows.from_csr(matrix), matrix.indices
    repeated = (np.diff(rows.indices, prepend=-1) == 0) & (np.diff(rows.owners(), prepend=-1) == 0)
    if (clash := repeated & (np.diff(matrix.data, prepend=0) != 0)).any():
        raise ValueError(f"Two different weights were given for {owner(int(clash.argmax()))}.")
    rows = rows.where(~repeated)
    return rows.with_values(None) if (matrix.data == 1).all() else rows


def checked_csr(matrix: Any, name: str) -> sp.csr_array:
    """A float copy of a user's matrix, with valid indices and no duplicates or stored zeros."""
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


def _collection(group: Any, edge: Hashable) -> Collection[Hashable]:
    if isinstance(group, str | bytes | Mapping) or not isinstance(group, Iterable):
        raise TypeError(
            f"Hyperedge {ids.show(edge)} is the {type(group).__name__} {group!r:.60}, "
            "not a collection of node ids."
        )
    return group.tolist() if isinstance(group, np.ndarray) else list(group)


def _members(groups: list[Collection[Hashable]]) -> np.ndarray:
    try:  # unlike numpy, the array module takes integers and nothing else
        return np.frombuffer(array.array("q", chain.from_iterable(groups)), np.int64)  # type: ignore
    except (TypeError, OverflowError):
        return np.fromiter(chain.from_iterable(groups), object)
