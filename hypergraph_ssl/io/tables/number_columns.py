"""Columns of a table as a matrix of numbers."""

from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.cells import are_strings, as_objects, as_text, cell_text
from hypergraph_ssl.io.tables.columns import get_column
from hypergraph_ssl.io.tables.numerals import Numerals


class _TextCells(NamedTuple):
    """The cells of one column that hold their numbers as text."""

    rows: np.ndarray | slice
    numerals: Numerals


def as_numbers(
    table: pd.DataFrame, names: Sequence[Hashable], decimal: str | None = None
) -> np.ndarray:
    """The named columns as a matrix. A cell that is not a finite number is an error.

    ``decimal`` is the mark by which to read a cell such as "1.200"; by default other cells tell.
    """
    columns = [get_column(table, name) for name in names]
    numbers = np.empty((len(table), len(columns)))
    text_cells: dict[int, _TextCells] = {}
    for position, column in enumerate(columns):
        if column.dtype.kind in "biuf":
            numbers[:, position] = column.to_numpy(float, na_value=np.nan)
        else:
            text_cells[position] = _copy_stored_numbers(as_objects(column), numbers[:, position])

    # Semicolons separate the fields where the decimal mark is a comma, so they leave it in doubt.
    default_mark = None if table.attrs.get("separator") == ";" else "."
    all_numerals = [cells.numerals for cells in text_cells.values()]
    for position, (rows, numerals) in text_cells.items():
        mark = decimal or numerals.decimal_mark(all_numerals, default_mark)
        if mark is None:
            raise ValueError(
                f"The column {names[position]!r} has {numerals.ambiguous[0]!r}, whose mark may "
                "stand before decimals or between thousands. Name the decimal mark, with "
                "decimal='.' or decimal=','."
            )
        numbers[rows, position] = numerals.values(mark)

    is_finite = np.isfinite(numbers)
    if not is_finite.all():
        row, position = divmod(int(is_finite.argmin()), len(columns))
        raise ValueError(
            f"Data row {row + 1:,} has {cell_text(columns[position].iloc[row])!r:.60} in the "
            f"column {names[position]!r}, where a number such as 1234.5 is needed."
        )
    return numbers


def _copy_stored_numbers(cells: np.ndarray, out: np.ndarray) -> _TextCells:
    """Copy the cells that are numbers already, as a workbook's are, and return the others."""
    if are_strings(cells):
        return _TextCells(slice(None), Numerals(cells))
    is_number = np.array([isinstance(cell, int | float | Decimal) for cell in cells], bool)
    out[is_number] = cells[is_number]
    return _TextCells(~is_number, Numerals(as_text(cells[~is_number])))
