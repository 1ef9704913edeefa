"""Splitting the known labels, alike in any order of the input."""

import numpy as np
import pandas as pd

from hypergraph_ssl.learning.task import Known


def node_keys(nodes: pd.Index, degrees: np.ndarray) -> np.ndarray:
    """Integers that sort the nodes by degree, and those of equal degree by a hash of their ids."""
    names = nodes.to_numpy()
    if names.dtype.kind != "i":
        names = np.array([str(name).encode(errors="replace") for name in names], object)
    coarse = degrees.astype(np.float32).view(np.uint32).astype(np.uint64) + 77 >> 8
    return coarse << 40 | pd.util.hash_array(names, categorize=False) >> 24


def deal(known: Known, keys: np.ndarray, count: int) -> list[np.ndarray]:
    """Positions in ``known.rows``, dealt class by class into at most ``count`` folds.

    A class's only label is in no fold: nothing could predict it.
    """
    order = np.lexsort((keys[known.rows], known.codes))
    order = order[known.counts()[known.codes[order]] > 1]
    return [order[start::count] for start in range(min(count, len(order)))]


def thinned(items: np.ndarray, count: int) -> np.ndarray:
    """At most ``count`` of the items, evenly spaced."""
    return items if len(items) <= count else items[np.arange(count) * len(items) // count]
