"""Ids: any hashable values but None and NaN, held in a pandas Index."""

from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import index_type
from hypergraph_ssl._utils.arrays import unwrap, unwrap_items


def as_array(values: Iterable[Any]) -> np.ndarray:
    """Ids as a flat array: of integers if all are integers that fit, otherwise of objects."""
    values = unwrap(values)
    if isinstance(values, str | bytes):
        raise TypeError(f"Expected a collection of ids, not the string {values!r}.")
    if not np.iterable(values):
        raise TypeError(f"Expected a collection of ids, not {values!r}.")
    if isinstance(values, range) and max(abs(values.start), abs(values.stop)) < 2**63:
        return np.arange(values.start, values.stop, values.step)
    if isinstance(values, pd.Index | pd.Series):
        values = values.to_numpy(
            None if values.dtype.kind in "iu" and not values.hasnans else object
        )
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind != "M":
        if values.dtype.kind == "i":
            return values
        array = values.astype(object, copy=False)
    else:
        array = np.fromiter(values, object)
    kind = pd.api.types.infer_dtype(array, skipna=False)
    if kind in ("integer", "empty"):
        try:
            return array.astype(np.int64)
        except OverflowError:
            return array
    if kind != "string" and (unwrapped := unwrap_items(array)) is not array:
        return as_array(unwrapped)
    return array


def wrap(ids: np.ndarray) -> pd.Index:
    """An Index of ids that are known to be distinct, with their types untouched."""
    if ids.dtype.kind != "i":
        return pd.Index(ids.copy(), dtype=object, tupleize_cols=False, copy=False)
    if len(ids) == 0 or (ids[-1] == len(ids) - 1 and (ids == np.arange(len(ids))).all()):
        return pd.RangeIndex(len(ids))
    return pd.Index(ids.astype(np.int64), copy=False)  # pandas 2.2 ignores copy=True


def as_index(values: Iterable[Hashable], kind: str) -> pd.Index:
    """An Index of a user's ids, in their order. ``kind`` names them in errors."""
    if isinstance(values, range | pd.RangeIndex) and (values.start, values.step) == (0, 1):
        return pd.RangeIndex(len(values))
    index = wrap(as_array(values))
    if index.hasnans:
        raise ValueError(
            f"The {kind} at position {index.isna().argmax()} has None or NaN as its id."
        )
    if not index.is_unique:
        raise ValueError(f"The {kind} {show(index[index.duplicated()][0])} is listed twice.")
    return index


def first_seen(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number objects as first seen: each one's number, and the distinct ones."""
    # The None keeps pandas on Python's hashing; its string table cuts text at a NUL.
    codes, distinct = pd.factorize(np.append(values, np.array([None])))
    return codes[:-1], distinct


def factorize(ids: np.ndarray) -> tuple[np.ndarray, pd.Index]:
    """Number ids: ascending if all are integers, otherwise as first seen. None and NaN get -1."""
    if ids.dtype.kind != "i":
        codes, uniques = first_seen(ids)
        kind = pd.api.types.infer_dtype(uniques)
        if kind != "string" and unwrap_items(uniques) is not uniques:
            return factorize(as_array(ids))
        if kind != "integer" or codes.min() < 0:
            return codes, wrap(uniques)
        ranks, uniques = pd.factorize(as_array(uniques), sort=True)
        return ranks[codes], wrap(uniques)
    if len(ids) == 0 or ids.min() < 0 or ids.max() > 4 * len(ids):
        codes, uniques = pd.factorize(ids, sort=True)
        return codes, wrap(uniques)
    seen = np.zeros(int(ids.max()) + 1, bool)  # small integers need no hashing
    seen[ids] = True
    index = index_type(len(seen))
    if seen.all():
        return ids.astype(index), pd.RangeIndex(len(seen))
    return (np.cumsum(seen, dtype=index) - 1)[ids], wrap(np.flatnonzero(seen))


def find(index: pd.Index, ids: Iterable[Hashable]) -> np.ndarray:
    """The position of each id in the index, or -1."""
    array = as_array(ids)
    if array.dtype.kind == "i" and is_range(index):
        return np.where((array >= 0) & (array < len(index)), array, np.int8(-1))
    return index.get_indexer(pd.Index(array, dtype=array.dtype, tupleize_cols=False, copy=False))


def locate(index: pd.Index, ids: Iterable[Hashable], kind: str = "node") -> np.ndarray:
    """The position of each id in the index; an unknown id is an error that names it."""
    array = as_array(ids)
    positions = find(index, array)
    if len(missing := array[positions < 0]):
        others = f" (and {len(missing) - 1:,} more)" if len(missing) > 1 else ""
        twins = index[index.astype(str) == str(missing[0])]
        hint = f" There is a {kind} {show(twins[0])}, of another type." if len(twins) else ""
        raise ValueError(f"Unknown {kind} {show(missing[0])}{others}.{hint}")
    return positions


def position(index: pd.Index, id: Hashable, kind: str = "node") -> int:
    """The position of one id, or a KeyError."""
    id = unwrap(id)
    if id not in index:
        raise KeyError(f"Unknown {kind} {show(id)}.")
    return int(index.get_loc(id))


def select(index: pd.Index, chosen: Any, kind: str) -> tuple[np.ndarray, bool]:
    """The mask of some ids, and whether they came in the index's order.

    They may also come as a mask in order, or as a Boolean Series by id.
    """
    chosen = unwrap(chosen)
    if not np.iterable(chosen):
        raise TypeError(f"Expected a collection of {kind} ids or a mask, got {chosen!r}.")
    if not isinstance(chosen, str | bytes | range | np.ndarray | pd.Index | pd.Series):
        chosen = as_array(chosen)
    mask = np.zeros(len(index), bool)
    if isinstance(chosen, range) or pd.api.types.infer_dtype(chosen) != "boolean":
        places = locate(index, chosen, kind)
        mask[places] = True
        return mask, bool((np.diff(places) > 0).all())
    if len(chosen) != len(index):
        raise ValueError(f"The mask has {len(chosen):,} values for {len(index):,} {kind}s.")
    by_id = isinstance(chosen, pd.Series) and not chosen.index.equals(index)
    rows = locate(index, as_index(chosen.index, kind), kind) if by_id else slice(None)
    mask[rows] = pd.array(chosen, "boolean").to_numpy(bool, na_value=False)
    return mask, True


def take(index: pd.Index, positions: np.ndarray) -> pd.Index:
    """The ids at some distinct positions."""
    return wrap(positions if is_range(index) else as_array(index.to_numpy()[positions]))


def unite(index: pd.Index, others: pd.Index) -> tuple[pd.Index, np.ndarray]:
    """The index followed by the other ids that it lacks, and the position of each other id."""
    positions = find(index, others).astype(np.int64)
    new = positions < 0
    positions[new] = np.arange(len(index), len(index) + new.sum())
    if not new.any():
        return index, positions
    return wrap(as_array(np.concatenate([index.to_numpy(), others.to_numpy()[new]]))), positions


def fresh(index: pd.Index, count: int) -> pd.Index:
    """Unused ids: the integers from 0, or from just above every number in the index."""
    if index.dtype.kind == "i" and len(index):
        largest = index.max()
    else:
        largest = max((id for id in index if isinstance(id, Real) and id < np.inf), default=-1)
    start = int(max(largest, -1)) + 1
    return wrap(as_array(range(start, start + count)))


def has_order(values: Any) -> bool:
    """Whether these values were given, and in an order that the user can know."""
    return values is not None and not isinstance(values, set | frozenset)


def is_range(index: pd.Index) -> bool:
    """Whether the ids are 0, 1, 2, ... in this order."""
    if len(index) == 0 or index.dtype.kind != "i" or index[-1] != len(index) - 1:
        return len(index) == 0
    return index.equals(pd.RangeIndex(len(index)))


def show(id: Hashable) -> str:
    """An id as a message shows it."""
    return repr(id.item() if isinstance(id, np.generic) else id)
