"""From rows of cells to a grid, and the header among its first rows."""

import statistics
from collections.abc import Sequence
from typing import Any

import numpy as np

from hypergraph_ssl.io.columns import as_text, cell_text, fold

SAMPLE = 50  # the header is among this many first rows
MAX_CELLS = 200_000_000

Row = Sequence[Any]


def named_row(rows: Sequence[Row], columns: Sequence[str]) -> int | None:
    """The first row that holds all the expected column names."""
    wanted = {fold(str(name)) for name in columns}
    found = (i for i, row in enumerate(rows) if wanted <= {fold(cell_text(cell)) for cell in row})
    return next(found, None) if wanted else None


def header_row(rows: Sequence[Row], columns: Sequence[str]) -> int:
    """The row with the expected names, or else the first that is too wide to be a title."""
    if (named := named_row(rows, columns)) is not None:
        return named
    filled = [[i for i, cell in enumerate(row) if cell_text(cell).strip()] for row in rows]
    extents = [places[-1] + 1 for places in filled if places] or [0]
    usual, widest = statistics.median_high(extents), max(extents)
    for i, places in enumerate(filled):
        if not places:
            continue
        count, extent = len(places), places[-1] + 1
        set_apart = filled[i + 1 : i + 2] == [[]]
        lone = count == 1 and extent < widest
        if not (lone or (extent < usual and (2 * count <= usual or set_apart))):
            return i
    return 0


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(f"The table has more than {MAX_CELLS:,} cells, which is the limit.")


def as_grid(cells: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of the given lengths padded to one width, and which of them hold anything."""
    width = max(int(lengths.max(initial=0)), 1)
    check_size(width * len(lengths))
    if len(cells) == width * len(lengths):
        grid = cells.reshape(len(lengths), width)
    else:
        grid = np.full((len(lengths), width), "", object)
        grid[np.arange(width) < lengths[:, None]] = cells
    filled = is_filled(grid[:, 0])
    for row in np.flatnonzero(~filled & (lengths > 1)):
        filled[row] = any(cell_text(cell).strip() for cell in grid[row, : lengths[row]])
    return grid, filled


def is_filled(cells: np.ndarray) -> np.ndarray:
    return np.fromiter(map(bool, map(str.strip, as_text(cells))), bool, len(cells))
