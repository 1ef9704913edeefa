"""Reading Excel workbooks."""

from __future__ import annotations

import warnings
import zipfile
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.grid import SAMPLE, Row, as_grid, check_size
from hypergraph_ssl.io.tables.headers import find_header, find_named_row
from hypergraph_ssl.io.tables.joined import find_repeated_headers
from hypergraph_ssl.io.tables.xls import is_xls, read_xls_sheet
from hypergraph_ssl.io.tables.xlsx_cells import as_shown, unescape

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

MAX_UNPACKED = 2_000_000_000  # bytes
MAX_ROWS = 2**20  # the format's own limit


def read_xlsx(
    path: Path, expected: Sequence[str], has_header: bool, sheet: str | None
) -> tuple[np.ndarray, list[str]]:
    """One sheet's cells from the header down, and notes on what was skipped."""
    rows, notes = read_sheet(path, expected, sheet)
    header = find_header(rows[:SAMPLE], expected) if has_header else 0
    n_titles = sum(map(_holds_anything, rows[:header]))
    if n_titles:
        notes.append(f"Rows skipped above the header: {n_titles}.")

    rows = rows[header:]
    cells = np.fromiter(("" if cell is None else cell for row in rows for cell in row), object)
    lengths = np.fromiter(map(len, rows), np.int64)
    grid, is_row_filled = as_grid(cells, lengths)
    grid = grid[is_row_filled]
    if has_header and len(grid) > 0:
        repeats, repeat_notes = find_repeated_headers(grid, path.name)
        grid = np.delete(grid, repeats, axis=0)
        notes += repeat_notes
    return grid, notes


def read_sheet(
    path: Path, expected: Sequence[str] = (), sheet: str | None = None
) -> tuple[list[Row], list[str]]:
    """Every row of one sheet, and a note of its name if there are others."""
    if is_xls(path):
        return read_xls_sheet(path, expected, sheet)
    require("openpyxl", "xlsx")
    with open(path, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they are about styles and extensions, which are not read
        try:
            _check_unpacked_size(file)
            book = _open_workbook(file, computed=False)
            title = _choose_sheet(book.worksheets, expected, sheet).title
            rows = _read_rows(book[title])
            if any(map(_is_formula, chain.from_iterable(rows))):
                computed_rows = _read_rows(_open_workbook(file, computed=True)[title])
                rows = [
                    list(map(_formula_result, row, computed_row))
                    for row, computed_row in zip(rows, computed_rows, strict=True)
                ]
        except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
            raise ValueError(f"Cannot read {path.name} as an xlsx workbook. {error}") from error
    notes = [f"Read the sheet {title!r}."] if len(book.worksheets) > 1 else []
    return rows, notes


def _check_unpacked_size(file: IO[bytes]) -> None:
    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED:
        raise ValueError(f"It unpacks to more than {MAX_UNPACKED:,} bytes, the limit.")


def _open_workbook(file: IO[bytes], computed: bool) -> Workbook:
    """A workbook with its formulas or their ``computed`` results, and its text still escaped."""
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    class EscapeKeepingReader(ExcelReader):
        # openpyxl's own method undoes one escape, "_x005F_", after which the others cannot be
        # told from text that only looks like them.
        def read_strings(self) -> None:
            part = self.package.find(SHARED_STRINGS)
            if part is None:
                return
            with self.archive.open(part.PartName.removeprefix("/")) as source:
                for _, element in iterparse(source):
                    if element.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(Text.from_tree(element).content)
                        element.clear()

    reader = EscapeKeepingReader(file, read_only=True, data_only=computed)
    reader.read()
    return reader.wb


def _choose_sheet(
    sheets: list[ReadOnlyWorksheet], expected: Sequence[str], name: str | None
) -> ReadOnlyWorksheet:
    """The named sheet, or else the first with the expected columns, or with anything."""
    if name is not None:
        for sheet in sheets:
            if fold(sheet.title) == fold(name):
                return sheet
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        raise ValueError(f"There is no sheet {name!r}. The sheets are {titles}.")

    def merit(sheet: ReadOnlyWorksheet) -> tuple[bool, bool, bool]:
        rows = _read_rows(sheet, SAMPLE)
        has_expected_names = find_named_row(rows, expected) is not None
        return has_expected_names, any(map(_holds_anything, rows)), sheet.sheet_state == "visible"

    return max(sheets, key=merit)


def _holds_anything(row: Row) -> bool:
    return any(cell is not None for cell in row)


def _read_rows(sheet: ReadOnlyWorksheet, max_rows: int = MAX_ROWS) -> list[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly, which would cut rows off
    rows: list[Row] = []
    n_cells = 0
    for cells in islice(sheet.iter_rows(), max_rows):
        n_cells += len(cells)
        check_size(n_cells)
        rows.append(list(map(_cell_value, cells)))
    return rows


def _cell_value(cell: ReadOnlyCell) -> object:
    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if value is None:
        is_empty_formula_result = cell.data_type == "str"
        return "" if is_empty_formula_result else None
    return as_shown(value, cell.number_format) if cell.data_type == "n" else value


def _is_formula(value: object) -> bool:
    """Whether a value is a formula's text, or openpyxl's object for a formula over a range."""
    return value.startswith("=") if isinstance(value, str) else hasattr(value, "ref")


def _formula_result(value: object, computed: object) -> object:
    """A cell's last computed value. A formula that nothing has computed yet is taken as text."""
    if computed is None and _is_formula(value):
        return getattr(value, "text", value)
    return computed
