"""Other libraries' arrays, such as PyTorch's tensors, recognised without importing them."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

PANDAS_TYPES = (pd.Series, pd.DataFrame, pd.Index, pd.api.extensions.ExtensionArray)


@lru_cache
def is_foreign_array(kind: type) -> bool:
    """Whether a type offers numpy's array protocol, and is neither numpy's nor pandas's."""
    return hasattr(kind, "__array__") and not issubclass(
        kind, (np.ndarray, np.generic, *PANDAS_TYPES)
    )


def unwrap(value: Any) -> Any:
    """Another library's array as numpy's, or as a number if it has no axes. All else is unchanged.

    Iterating over such an array is never right: a tensor's elements are tensors, which hash by
    identity, so that equal labels or ids would all differ.
    """
    kind: type = type(value)
    if not is_foreign_array(kind):
        return value
    if getattr(value, "requires_grad", False):
        value = value.detach()
    array = np.asarray(value)
    return array if array.ndim else array.item()


def unwrap_items(items: np.ndarray) -> np.ndarray:
    """An array of objects with each one unwrapped, or the same array if none needs it."""
    if not any(map(is_foreign_array, set(map(type, items)))):
        return items
    return np.fromiter(map(unwrap, items), object, len(items))


def as_floats(values: Any) -> np.ndarray:
    """Numbers or rows as floats, from an array of any library or from a list of its items."""
    if isinstance(values, list | tuple) and values and unwrap(values[0]) is not values[0]:
        values = list(map(unwrap, values))
    return np.asarray(unwrap(values), float)
