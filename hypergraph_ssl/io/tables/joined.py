"""Exports joined end to end, so that a header turns up again among the rows."""

import numpy as np

from hypergraph_ssl.io.tables.cells import cell_text
from hypergraph_ssl.io.tables.votes import is_majority

# A spreadsheet keeps the quotes that follow a byte-order mark.
_AROUND_A_NAME = '\ufeff" \t'
_FORMS_OF_A_NAME = "{}", " {}", "{} ", " {} ", "\ufeff{}", '\ufeff"{}"'


def find_repeated_headers(
    grid: np.ndarray, file_name: str, is_joined: bool = False
) -> tuple[list[int], list[str]]:
    """The rows that repeat the first, and a note on them. A header with other columns is an error.

    Under a header of numbers, a row like it may well be a record. So it may in a single column,
    unless the file ``is_joined`` for certain.
    """
    header = _names(grid[0])
    words = {name.lower() for name in header if any(map(str.isalpha, name))}
    if not words or (len(header) == 1 and not is_joined):
        return [], []

    suspects = {row: _names(grid[row]) for row in _rows_opening_with_a_name(grid, words)}
    repeats = [row for row, names in suspects.items() if names == header]
    variants = {row: names for row, names in suspects.items() if names != header}
    if _are_headers(list(variants.values()), words, n_rows=len(grid) - 1):
        for row, names in variants.items():
            if list(map(str.lower, names)) != list(map(str.lower, header)):
                raise ValueError(
                    f"{file_name} has a second header after data row {row - 1:,}, with other "
                    "columns than the first or in another order, so they would shift. Give the "
                    "joined exports the same columns."
                )
        repeats = list(suspects)
    return repeats, [f"Repeats of the header skipped: {len(repeats):,}."] if repeats else []


def _names(row: np.ndarray) -> list[str]:
    """A row's cells as column names, without the blank ones at its end."""
    names = [cell_text(cell).strip(_AROUND_A_NAME) for cell in row]
    while names and not names[-1]:
        names.pop()
    return names


def _rows_opening_with_a_name(grid: np.ndarray, words: set[str]) -> list[int]:
    """The later rows that hold any of the header's words below the first of those words."""
    header = _names(grid[0])
    column = next(i for i, name in enumerate(header) if name.lower() in words)

    # Looking each cell up among the likely spellings is much quicker than folding it.
    names = {name for name in header if name.lower() in words}
    names |= {recase(name) for name in names for recase in (str.lower, str.upper, str.title)}
    spellings = {form.format(name) for name in names for form in _FORMS_OF_A_NAME}
    spellings |= {text for text in map(cell_text, grid[0]) if text.strip().lower() in words}
    cells = grid[1:, column].tolist()
    return [row for row, cell in enumerate(cells, start=1) if cell in spellings]


def _are_headers(rows: list[list[str]], words: set[str], n_rows: int) -> bool:
    """Whether rows that differ from the header are headers too: a minority, and all look so."""
    is_incidence_table = {"edge", "node"} <= words  # its ids can be any words
    is_minority = 2 * len(rows) < n_rows
    if is_incidence_table or not is_minority:
        return False
    return all(_is_mostly_names(row, words) for row in rows)


def _is_mostly_names(row: list[str], words: set[str]) -> bool:
    """Whether most cells are column names. A single letter is as likely to be a value."""
    names = {cell.lower() for cell in row if len(cell) > 1} & words
    return len(names) > 1 and is_majority(len(names), len(row))
