"""Exports joined end to end, so that a header turns up again among the rows."""

import numpy as np

from hypergraph_ssl.io.tables.columns import cell_text

AROUND_A_NAME = '\ufeff" \t'  # a spreadsheet keeps the quotes that follow a byte-order mark


def repeated_headers(grid: np.ndarray, file: str, is_joined: bool = False) -> list[int]:
    """The rows that repeat the first. A header with other columns is an error.

    Under a header of numbers, a row like it may well be a record. So it may in a single column,
    unless the file is known to be joined.
    """
    header = _names(grid[0])
    words = {name.lower() for name in header if any(map(str.isalpha, name))}
    if not words or (len(header) < 2 and not is_joined):
        return []
    key = next(place for place, name in enumerate(header) if name.lower() in words)
    spellings, keys = _spellings(grid[0], words), grid[1:, key].tolist()
    if spellings.isdisjoint(keys):
        return []
    suspects = [row for row, cell in enumerate(keys, 1) if cell in spellings]
    cells = {row: _names(grid[row]) for row in suspects}
    repeats = [row for row in suspects if cells[row] == header]

    # The other rows that open with a column's name are headers only if all of them look so.
    others = [row for row in suspects if cells[row] != header]
    is_incidence = {"edge", "node"} <= words  # its ids can be any words
    if is_incidence or 2 * len(others) >= len(grid) - 1:
        return repeats
    if not all(_is_header(cells[row], words) for row in others):
        return repeats
    for row in others:
        if list(map(str.lower, cells[row])) != list(map(str.lower, header)):
            raise ValueError(
                f"{file} has a second header after data row {row - 1:,}, with other columns than "
                "the first or in another order, so they would shift. Give the joined exports the "
                "same columns."
            )
    return sorted(repeats + others)


def _names(row: np.ndarray) -> list[str]:
    names = [cell_text(cell).strip(AROUND_A_NAME) for cell in row]
    while names and not names[-1]:
        names.pop()
    return names


def _spellings(header: np.ndarray, words: set[str]) -> set[str]:
    """How a later header may write these names. Looking cells up is quicker than folding them."""
    names = {name for name in _names(header) if name.lower() in words}
    names |= {case(name) for name in names for case in (str.lower, str.upper, str.title)}
    forms = "{}", " {}", "{} ", " {} ", "\ufeff{}", '\ufeff"{}"'
    as_written = {cell for cell in map(cell_text, header) if cell.strip().lower() in words}
    return as_written | {form.format(name) for name in names for form in forms}


def _is_header(cells: list[str], words: set[str]) -> bool:
    """Whether most cells are column names. A single letter is as likely to be a value."""
    shared = {cell.lower() for cell in cells if len(cell) > 1} & words
    return len(shared) > 1 and 2 * len(shared) > len(cells)
