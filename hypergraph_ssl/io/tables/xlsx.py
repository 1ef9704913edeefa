"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.grid import SAMPLE, as_grid, check_size, header_row, named_row
from hypergraph_ssl.io.tables.joined import repeated_headers
from hypergraph_ssl.io.tables.xlsx_cells import as_shown, code_pattern, unescape

MAX_UNPACKED = 2_000_000_000  # bytes


def read_xlsx(
    path: Path, columns: Sequence[str], header: bool, sheet: str | None
) -> tuple[np.ndarray, list[str]]:
    """One sheet's cells from the header down, and notes on what was skipped."""
    rows, notes = read_sheet(path, columns, sheet)
    start = header_row(rows[:SAMPLE], columns) if header else 0
    if titles := sum(any(cell is not None for cell in row) for row in rows[:start]):
        notes.append(f"Rows skipped above the header: {titles}.")
    rows = rows[start:]
    cells = np.fromiter(("" if cell is None else cell for row in rows for cell in row), object)
    grid, filled = as_grid(cells, np.fromiter(map(len, rows), np.int64))
    grid = grid[filled]
    if header and len(grid) and (repeats := repeated_headers(grid, path.name)):
        grid = np.delete(grid, repeats, axis=0)
        notes.append(f"Repeats of the header skipped: {len(repeats):,}.")
    return grid, notes


def read_sheet(
    path: Path, columns: Sequence[str] = (), sheet: str | None = None
) -> tuple[list[Sequence[Any]], list[str]]:
    """Every row of one sheet, and a note of its name if there are others."""
    require("openpyxl", "xlsx")
    with open(path, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        try:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED:
                raise ValueError(f"It unpacks to more than {MAX_UNPACKED:,} bytes, the limit.")
            book = _open(file, results=False)
            title = _choose(book.worksheets, columns, sheet)
            rows = _rows(book[title])
            if any(map(_is_formula, chain.from_iterable(rows))):
                results = _rows(_open(file, results=True)[title])
                rows = [list(map(_shown, *pair)) for pair in zip(rows, results, strict=True)]
        except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
            raise ValueError(f"Cannot read {path.name} as an xlsx workbook. {error}") from error
    return rows, [f"Read the sheet {title!r}."] if len(book.worksheets) > 1 else []


def _open(file: IO[bytes], results: bool) -> Any:
    """A workbook with its formulas or their ``results``, and with its text still escaped."""
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    class Reader(ExcelReader):
        # openpyxl's own undoes one escape, "_x005F_", after which the others cannot be told
        # from text that only looks like them.
        def read_strings(self) -> None:
            if (part := self.package.find(SHARED_STRINGS)) is None:
                return
            with self.archive.open(part.PartName[1:]) as source:
                for _, node in iterparse(source):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()

    reader = Reader(file, read_only=True, data_only=results)
    reader.read()
    return reader.wb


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
    # Bare values are quicker to read than cells, which only codes and formulas' results need.
    if sheet.parent.data_only or any(map(code_pattern, sheet.parent._number_formats)):
        values = (list(map(_value, row)) for row in sheet.iter_rows())
    else:
        values = sheet.iter_rows(values_only=True)
    rows: list[Sequence[Any]] = []
    cells = 0
    for row in islice(values, limit):
        rows.append([unescape(x) if isinstance(x, str) and "_x" in x else x for x in row])
        check_size(cells := cells + len(row))
    return rows


def _value(cell: Any) -> object:
    if cell.value is None:
        return "" if cell.data_type == "str" else None  # a formula's result may be empty text
    return as_shown(cell.value, cell.number_format) if cell.data_type == "n" else cell.value


def _is_formula(cell: Any) -> bool:
    return cell.startswith("=") if isinstance(cell, str) else hasattr(cell, "ref")


def _shown(cell: Any, result: Any) -> Any:
    """A formula's last result. One that no spreadsheet has computed yet is taken as text."""
    return result if result is not None or not _is_formula(cell) else getattr(cell, "text", cell)
