"""Mending Scopus exports whose rows are longer than their header.

Scopus writes as many "Funding Text" columns as a batch needs, so joined batches differ in width.
"""

import re

import numpy as np

from hypergraph_ssl.io.tables.columns import fold

_FUNDING_COLUMN = re.compile(r"funding text \d+")
_EID_PREFIX = "2-s2.0-"


def has_unnamed_funding_columns(grid: np.ndarray, lengths: np.ndarray) -> bool:
    """Whether the extra fields are funding texts: each row's EID has moved by just their number."""
    names = [fold(name) for name in grid[0]]
    funding = _funding_columns(grid)
    if not funding or "eid" not in names[funding[-1] :]:
        return False
    long_rows = np.flatnonzero(lengths > lengths[0])
    n_extra_fields = lengths[long_rows] - lengths[0]
    eids = grid[long_rows, names.index("eid") + n_extra_fields]
    return all(eid.strip().startswith(_EID_PREFIX) for eid in eids)


def with_funding_columns(grid: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The grid with as many funding columns as its longest row needs."""
    funding = _funding_columns(grid)
    header_length = lengths[0]
    n_added = lengths.max() - header_length
    funding_stop = funding[-1] + 1
    n_later_columns = header_length - funding_stop

    widened = np.full((len(grid), header_length + n_added), "", object)
    for length in np.unique(lengths):
        rows = lengths == length
        stop = funding_stop + max(length - header_length, 0)  # of these rows' own funding texts
        widened[rows, :stop] = grid[rows, :stop]
        widened[rows, funding_stop + n_added :] = grid[rows, stop : stop + n_later_columns]
    for added in range(n_added):
        widened[0, funding_stop + added] = f"Funding Text {len(funding) + added + 1}"
    return widened


def _funding_columns(grid: np.ndarray) -> list[int]:
    return [i for i, name in enumerate(grid[0]) if _FUNDING_COLUMN.fullmatch(fold(name))]
