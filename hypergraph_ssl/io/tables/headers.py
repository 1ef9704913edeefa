"""Finding a table's header among its first rows, which may start with titles."""

import statistics
from collections.abc import Sequence

from hypergraph_ssl.io.tables.cells import cell_text, is_filled
from hypergraph_ssl.io.tables.columns import fold, fold_name
from hypergraph_ssl.io.tables.grid import Row
from hypergraph_ssl.io.tables.votes import is_majority, is_stray


def find_header(rows: Sequence[Row], expected: Sequence[str]) -> int:
    """The row with the expected names, or else the first that is too wide to be a title."""
    named = find_named_row(rows, expected)
    return _first_row_below_titles(rows) if named is None else named


def find_named_row(rows: Sequence[Row], expected: Sequence[str]) -> int | None:
    """The first row that holds all the expected column names, if there is one."""
    wanted = set(map(fold_name, expected))
    if not wanted:
        return None
    names = [{fold(cell_text(cell)) for cell in row} - {""} for row in rows]
    matches = [row for row, row_names in enumerate(names) if wanted <= row_names]
    if not matches:
        return None
    # A title may be just the name of a column, as "Authors" above a table of authors.
    first_wide = next((row for row, row_names in enumerate(names) if len(row_names) > 1), None)
    if first_wide is not None and first_wide in matches and _heads_wide_rows(rows, first_wide):
        return first_wide
    return matches[0]


def _first_row_below_titles(rows: Sequence[Row]) -> int:
    """The header, judged by each row's width: the number of cells up to its last filled one."""
    filled_columns = [[i for i, cell in enumerate(row) if is_filled(cell)] for row in rows]
    widths = {row: columns[-1] + 1 for row, columns in enumerate(filled_columns) if columns}
    if not widths:
        return 0
    usual_width = statistics.median_high(widths.values())
    max_width = max(widths.values())

    def is_title(row: int) -> bool:
        n_filled = len(filled_columns[row])
        if n_filled == 1 and widths[row] < max_width:
            return True
        is_above_blank_row = row + 1 < len(rows) and row + 1 not in widths
        is_half_empty = not is_majority(n_filled, usual_width)
        return widths[row] < usual_width and (is_half_empty or is_above_blank_row)

    first = min(widths)
    header = next(row for row in widths if not is_title(row))  # the widest row is never a title
    is_below_blank_row = header > first and header - 1 not in widths
    if usual_width > 1 or is_below_blank_row or _heads_wide_rows(rows, header):
        return header
    # In a table of one column, a wide row is an odd record, and those above it are no titles.
    return first


def _heads_wide_rows(rows: Sequence[Row], header: int) -> bool:
    """Whether more than a stray few of the rows below have several fields."""
    below = [row for row in rows[header + 1 :] if any(map(is_filled, row))]
    return not is_stray(sum(len(row) > 1 for row in below), len(below))
