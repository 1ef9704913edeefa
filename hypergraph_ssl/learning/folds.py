"""Splitting the known labels, alike in any order of the input."""

from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.learning.task import Known


def id_hashes(nodes: pd.Index) -> np.ndarray:
    """An unsigned integer for each id, the same in every process."""
    names = nodes.to_numpy()
    if names.dtype.kind != "i":
        names = np.array([str(name).encode(errors="replace") for name in names], object)
    return pd.util.hash_array(names, categorize=False)


def in_id_order(draws: np.ndarray, nodes: pd.Index) -> np.ndarray:
    """Random draws, one a node, dealt so that each id gets the same in any order of the nodes."""
    dealt = np.empty_like(draws)
    dealt[np.argsort(id_hashes(nodes))] = draws
    return dealt


def node_keys(nodes: pd.Index, degrees: np.ndarray) -> np.ndarray:
    """Integers that sort the nodes by degree, and those of about equal degree by their ids."""
    bits = degrees.astype(np.float32).view(np.uint32).astype(np.uint64)
    coarse = (bits + 77) >> 8  # the offset keeps round degrees away from a step
    return coarse << 40 | id_hashes(nodes) >> 24


def shuffled(known: Known, nodes: pd.Index, seed: Any) -> np.ndarray:
    """Positions in ``known.rows``, class by class, and at random within a class."""
    order = np.argsort(id_hashes(nodes[known.rows]))
    order = np.random.default_rng(seed).permutation(order)
    return order[np.argsort(known.codes[order], kind="stable")]


def deal(known: Known, order: np.ndarray, count: int) -> list[np.ndarray]:
    """Positions in ``known.rows``, ordered class by class, dealt into at most ``count`` folds.

    A class's only label is in no fold: nothing could predict it.
    """
    order = order[known.counts()[known.codes[order]] > 1]
    return [order[start::count] for start in range(min(count, len(order)))]


def thinned(items: np.ndarray, count: int) -> np.ndarray:
    """At most ``count`` of the items, evenly spaced."""
    return items if len(items) <= count else items[np.arange(count) * len(items) // count]
