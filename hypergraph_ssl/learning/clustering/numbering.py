"""Groups as a result: numbered by size, and indexed by node id."""

import numpy as np
import pandas as pd

SET_ASIDE = -1  # the group of a node that takes no part


def numbered_by_size(
    groups: np.ndarray, positions: np.ndarray | None, nodes: pd.Index, name: str
) -> pd.Series:
    """The groups of the nodes at these positions, or of all. Other nodes are set aside.

    The largest group is 0. Of equal ones, the first met comes first.
    """
    as_first_met, _ = pd.factorize(groups)
    largest_first = np.argsort(-np.bincount(as_first_met), kind="stable")
    ranks = np.argsort(largest_first)
    numbers = np.full(len(nodes), SET_ASIDE)
    numbers[slice(None) if positions is None else positions] = ranks[as_first_met]
    return pd.Series(numbers, nodes, name=name)
