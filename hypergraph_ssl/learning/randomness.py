"""Random and arbitrary choices that come out alike in any order of the input."""

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import RandomState


def sklearn_seed(random_state: RandomState) -> int:
    """An integer seed, because scikit-learn takes no numpy Generator."""
    return int(np.random.default_rng(random_state).integers(2**31))


def id_hashes(nodes: pd.Index) -> np.ndarray:
    """A 64-bit unsigned integer for each id, the same in every process."""
    names = nodes.to_numpy()
    if names.dtype.kind != "i":
        names = np.array([str(name).encode(errors="replace") for name in names], object)
    return pd.util.hash_array(names, categorize=False)


def in_id_order(draws: np.ndarray, nodes: pd.Index) -> np.ndarray:
    """Random draws, one a node, dealt so that each id gets the same in any order of the nodes."""
    dealt = np.empty_like(draws)
    dealt[np.argsort(id_hashes(nodes))] = draws
    return dealt


def degree_keys(nodes: pd.Index, degrees: np.ndarray) -> np.ndarray:
    """Integers that sort the nodes by degree, and those of about equal degree by their ids.

    A key's upper 24 bits are the degree's, and its lower 40 bits are the id's hash.
    """
    # Floats that are not negative sort as their bit patterns do.
    bits = degrees.astype(np.float32).view(np.uint32).astype(np.uint64)
    # Dropping 8 bits hides rounding errors. Without the odd offset, a round degree such as 2.0
    # would sit exactly on the step between two keys.
    coarse_degrees = (bits + 77) >> 8
    return (coarse_degrees << 40) | (id_hashes(nodes) >> 24)
