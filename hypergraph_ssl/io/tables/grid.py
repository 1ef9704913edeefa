"""From rows of cells to a grid, and the header among its first rows."""

import statistics
from collections.abc import Sequence
from typing import Any

import numpy as np

from hypergraph_ssl.io.tables.columns import as_text, cell_text, fold
from hypergraph_ssl.io.tables.votes import is_stray

SAMPLE = 50  # the header is among this many first rows
MAX_CELLS = 200_000_000

Row = Sequence[Any]


def named_row(rows: Sequence[Row], columns: Sequence[str]) -> int | None:
    """The first row that holds all the expected column names."""
    wanted = {fold(str(name)) for name in columns}
    if not wanted:
        return None
    filled = {i: {fold(cell_text(cell)) for cell in row} - {""} for i, row in enumerate(rows)}
    named = [i for i, cells in filled.items() if wanted <= cells]
    # A title may be just the name of a column, as "Authors" above a table of authors.
    wide = [i for i in named if len(filled[i]) > 1]
    if wide and not any(len(filled[i]) > 1 for i in range(wide[0])):
        return wide[0] if _heads_wide_rows(rows, wide[0]) else named[0]
    return named[0] if named else None


def header_row(rows: Sequence[Row], columns: Sequence[str]) -> int:
    """The row with the expected names, or else the first that is too wide to be a title."""
    if (named := named_row(rows, columns)) is not None:
        return named
    filled = [[i for i, cell in enumerate(row) if cell_text(cell).strip()] for row in rows]
    extents = [places[-1] + 1 for places in filled if places] or [0]
    usual, widest = statistics.median_high(extents), max(extents)
    first = next((i for i, places in enumerate(filled) if places), 0)
    for i, places in enumerate(filled):
        if not places:
            continue
        count, extent = len(places), places[-1] + 1
        set_apart = filled[i + 1 : i + 2] == [[]]
        lone = count == 1 and extent < widest
        if not (lone or (extent < usual and (2 * count <= usual or set_apart))):
            # In a table of one column, a wide row is an odd record, and those above are no titles.
            after_gap = i > first and not filled[i - 1]
            return i if usual > 1 or after_gap or _heads_wide_rows(rows, i) else first
    return 0


def _heads_wide_rows(rows: Sequence[Row], header: int) -> bool:
    """Whether more than a stray few of the rows below have several fields."""
    below = [row for row in rows[header + 1 :] if any(cell_text(cell).strip() for cell in row)]
    return not is_stray(sum(len(row) > 1 for row in below), len(below))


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
