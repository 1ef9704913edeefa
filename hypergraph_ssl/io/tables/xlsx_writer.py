"""Writing a table as an Excel workbook, in which text stays text."""

import datetime
import math
from collections.abc import Iterator
from itertools import chain
from typing import IO

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.io.tables.cells import as_objects, cell_text
from hypergraph_ssl.io.tables.xlsx import MAX_ROWS
from hypergraph_ssl.io.tables.xlsx_cells import escape

# These are the limits of the format and of Excel.
_MAX_COLUMNS = 2**14
_MAX_CELL_LENGTH = 32_767
_MAX_DIGITS = 15
_FIRST_YEAR = 1900


def write_xlsx(table: pd.DataFrame, file: IO[bytes]) -> None:
    """Write a table as one sheet, without its index."""
    openpyxl = require("openpyxl", "xlsx")
    if len(table) + 1 > MAX_ROWS or table.shape[1] > _MAX_COLUMNS:
        raise ValueError(
            f"An xlsx sheet holds {MAX_ROWS:,} rows and {_MAX_COLUMNS:,} columns: write a .csv."
        )
    rows = list(_checked_rows(table))  # before the workbook opens its temporary file
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def as_cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        cell = openpyxl.cell.WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # otherwise "=1+1" would become a formula
        return cell

    for row in rows:
        sheet.append(list(map(as_cell, row)))
    book.save(file)


def _checked_rows(table: pd.DataFrame) -> Iterator[list[object]]:
    """The header and the rows, as the values to store."""
    records = zip(*(as_objects(column) for _, column in table.items()), strict=True)
    for number, row in enumerate(chain([table.columns], records), start=1):
        values = list(map(_stored_value, row))
        for name, value in zip(table.columns, values, strict=True):
            if isinstance(value, str) and len(value) > _MAX_CELL_LENGTH:
                raise ValueError(
                    f"Row {number:,} has over {_MAX_CELL_LENGTH:,} characters in the column "
                    f"{name!r}, which an xlsx cell cannot hold. Write a .csv or .parquet file "
                    "instead."
                )
        yield values


def _stored_value(value: object) -> object:
    """The value itself where a spreadsheet holds it exactly, and otherwise its text or None."""
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if _is_held_exactly(value):
        return value
    return escape(cell_text(value)) or None


def _is_held_exactly(value: object) -> bool:
    if isinstance(value, int):
        return abs(value) < 10**_MAX_DIGITS
    if isinstance(value, float):
        return math.isfinite(value)
    if value is pd.NaT or getattr(value, "tzinfo", None) is not None:
        return False
    if isinstance(value, datetime.date):
        return value.year >= _FIRST_YEAR
    return isinstance(value, datetime.time | datetime.timedelta)
