"""From rows of cells to a rectangular grid, within a limit on its size."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from hypergraph_ssl.io.tables.cells import are_filled, is_filled

SAMPLE = 50  # rows from which a table's layout is judged; the header is among them
MAX_CELLS = 200_000_000  # their pointers alone take 1.6 GB

Row: TypeAlias = Sequence[object]


def check_size(n_cells: int) -> None:
    """Refuse a table of too many cells."""
    if n_cells > MAX_CELLS:
        raise ValueError(f"The table has more than {MAX_CELLS:,} cells, which is the limit.")


def as_grid(cells: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of these lengths, padded with "" to one width, and a mask of those that hold anything.

    ``cells`` has the cells of one row after another.
    """
    n_rows = len(lengths)
    width = int(lengths.max(initial=1))
    check_size(n_rows * width)
    if len(cells) == n_rows * width:
        grid = cells.reshape(n_rows, width)
    else:
        grid = np.full((n_rows, width), "", object)
        grid[np.arange(width) < lengths[:, None]] = cells

    # The first cell settles nearly every row, so only the others are searched.
    is_row_filled = are_filled(grid[:, 0])
    for row in np.flatnonzero(~is_row_filled & (lengths > 1)):
        is_row_filled[row] = any(map(is_filled, grid[row, : lengths[row]]))
    return grid, is_row_filled
