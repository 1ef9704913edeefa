"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from hypergraph_ssl._optional import require
from hypergraph_ssl.io.columns import fold
from hypergraph_ssl.io.grid import SAMPLE, as_grid, check_size, header_row, named_row

MAX_UNPACKED = 2_000_000_000  # bytes


def read_xlsx(
    path: Path, columns: Sequence[str], header: bool, sheet: str | None
) -> tuple[np.ndarray, list[str]]:
    """One sheet's cells from the header down, and notes on what was skipped."""
    openpyxl = require("openpyxl", "xlsx")
    with open(path, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        try:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED:
                raise ValueError(f"It unpacks to more than {MAX_UNPACKED:,} bytes, the limit.")
            book = openpyxl.load_workbook(file, read_only=True)
            title = _choose(book.worksheets, columns, sheet)
            rows = _rows(book[title])
            if any(map(_is_formula, chain.from_iterable(rows))):
                results = _rows(openpyxl.load_workbook(file, True, data_only=True)[title])
                rows = [list(map(_shown, *pair)) for pair in zip(rows, results, strict=True)]
        except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
            raise ValueError(f"Cannot read {path.name} as an xlsx workbook. {error}") from error
    notes = [f"Read the sheet {title!r}."] if len(book.worksheets) > 1 else []
    start = header_row(rows[:SAMPLE], columns) if header else 0
    if titles := sum(any(cell is not None for cell in row) for row in rows[:start]):
        notes.append(f"Rows skipped above the header: {titles}.")
    rows = rows[start:]
    cells = np.fromiter(("" if cell is None else cell for row in rows for cell in row), object)
    grid, filled = as_grid(cells, np.fromiter(map(len, rows), np.int64))
    return grid[filled], notes


def _choose(sheets: list[Any], columns: Sequence[str], name: str | None) -> str:
    """The named sheet, or else the first with the expected columns, or with anything."""
    if name is not None:
        for sheet in sheets:
            if fold(sheet.title) == fold(name):
                return sheet.title
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        raise ValueError(f"There is no sheet {name!r}. The sheets are {titles}.")

    def merit(sheet: Any) -> tuple[bool, ...]:
        rows = _rows(sheet, SAMPLE)
        filled = any(cell is not None for row in rows for cell in row)
        return named_row(rows, columns) is not None, filled, sheet.sheet_state == "visible"

    return max(sheets, key=merit).title


def _rows(sheet: Any, limit: int = 1_048_576) -> list[Sequence[Any]]:
    sheet.reset_dimensions()  # some programs state them wrongly, which would cut rows off
    rows, cells = [], 0
    for row in islice(sheet.iter_rows(values_only=True), limit):
        rows.append(row)
        check_size(cells := cells + len(row))
    return rows


def _is_formula(cell: Any) -> bool:
    return cell.startswith("=") if isinstance(cell, str) else hasattr(cell, "ref")


def _shown(cell: Any, result: Any) -> Any:
    """A formula's last result. One that no spreadsheet has computed yet is taken as text."""
    return result if result is not None or not _is_formula(cell) else getattr(cell, "text", cell)
