"""Tables as people save them: CSV, TSV, xlsx, Parquet and BibTeX."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.io.tables.columns import as_objects, as_text, cell_text, list_text
from hypergraph_ssl.io.tables.delimited import read_delimited
from hypergraph_ssl.io.tables.grid import SAMPLE, check_size, is_filled
from hypergraph_ssl.io.tables.totals import without_totals
from hypergraph_ssl.io.tables.votes import is_stray
from hypergraph_ssl.io.tables.xlsx import read_xlsx
from hypergraph_ssl.io.text import ENCODING, PathLike, read_bytes, suffix

WORKBOOKS, PARQUET = (".xlsx", ".xlsm"), (".parquet", ".pq")
SUFFIXES = (".csv", ".tsv", ".tab", *WORKBOOKS, *PARQUET, ".bib")


def read_table(
    path: PathLike,
    *,
    expect: Sequence[str] = (),
    header: bool = True,
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str = ENCODING,
    typed: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, Parquet or BibTeX file, with every cell as text.

    Cells stay as written, so ``007`` and ``NA`` survive, and an empty cell is None. Blank rows,
    a title above the header, repeats of the header and totals under the table are left out;
    ``attrs["notes"]`` tells of the last three. A row with more fields than the header is an
    error that names its line. A Parquet list reads as "a; b", but `from_table` and `write_table`
    still know its items.

    Parameters
    ----------
    path
        The suffix gives the format; any other suffix means delimited text.
    expect
        Names of columns that should be there. They settle the header's row, the separator and
        the sheet, which are otherwise found from the layout. All columns are read either way.
    header
        Whether the table has one. Without it, the columns are numbered.
    separator
        By default a comma, tab, semicolon or bar: whichever splits the first rows evenly.
    sheet
        Of a workbook; by default the first that holds anything.
    encoding
        Of a text file.
    typed
        Keep the numbers, dates and lists of an xlsx or Parquet file.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp(), "papers.csv")
    >>> _ = path.write_text("My papers\\n\\nid;Authors\\n007;Smith, J.\\nNA;Lee, K.\\n")
    >>> read_table(path)
        id    Authors
    0  007  Smith, J.
    1   NA    Lee, K.
    """
    path = Path(path).expanduser()
    expect = [expect] if isinstance(expect, str) else list(expect)
    kind = suffix(path)
    if separator is not None and (len(separator) != 1 or separator in '\r\n"'):
        raise ValueError(f"The separator must be one character, not {separator!r}.")
    if kind in (".xls", ".ods", ".numbers"):
        raise ValueError(f"Cannot read {kind} files: save {path.name} as xlsx or CSV.")
    if kind == ".bib":
        from hypergraph_ssl.io.tables.bibtex import read_bibtex

        return read_bibtex(path, encoding)
    if kind in PARQUET:
        table = _read_parquet(path)
    elif kind in WORKBOOKS:
        table = _frame(*read_xlsx(path, expect, header, sheet), header, path)
    else:
        grid, notes, separator = read_delimited(path, expect, header, separator, encoding)
        table = _frame(grid, notes, header, path)
        table.attrs["separator"] = separator
        return table
    return table if typed else text_table(table)


def read_spaced(path: PathLike, **options: Any) -> pd.DataFrame:
    """`read_table`, split at spaces if no other separator makes columns."""
    table = read_table(path, **options)
    if options.get("separator") is not None or "separator" not in table.attrs:
        return table
    split_rows = table.iloc[:SAMPLE, 1:].notna().any(axis=1)
    if not is_stray(split_rows.sum(), len(split_rows)) or (table.empty and table.shape[1] > 1):
        return table
    return read_table(path, **{**options, "separator": " "})


def text_table(table: pd.DataFrame) -> pd.DataFrame:
    """The same table with every cell as text."""
    columns = {i: _blanked(_texts(column)) for i, (_, column) in enumerate(table.items())}
    result = pd.DataFrame(columns, table.index, dtype=object).set_axis(table.columns, axis=1)
    result.attrs = dict(table.attrs)
    return result


def _texts(column: pd.Series) -> np.ndarray:
    if column.dtype.type is not list:
        return as_text(column)
    cells = (list_text(cell) if isinstance(cell, list) else "" for cell in as_objects(column))
    return np.fromiter(cells, object, len(column))


def _blanked(cells: np.ndarray) -> np.ndarray:
    empty = cells == ""
    return np.where(empty, np.array(None), cells) if empty.any() else cells


def _frame(grid: np.ndarray, notes: list[str], header: bool, path: Path) -> pd.DataFrame:
    if len(grid) == 0:
        raise ValueError(f"{path.name} is empty.")
    used = [i for i, top in enumerate(is_filled(grid[0])) if top or is_filled(grid[:, i]).any()]
    if len(used) < grid.shape[1]:
        grid = grid[:, used]
    names = None
    if header:
        names = [cell_text(name).strip() for name in grid[0]]
        grid, about_totals = without_totals(names, grid[1:])
        notes += about_totals
    table = pd.DataFrame(_blanked(grid), columns=names, dtype=object, copy=False)
    table.attrs["notes"] = notes
    return table


def _read_parquet(path: Path) -> pd.DataFrame:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    data = read_bytes(path)
    try:
        source = parquet.ParquetFile(arrow.BufferReader(data))
        check_size(source.metadata.num_rows * source.metadata.num_columns)
        stored = source.read()
        stored.validate(full=True)
        # Arrow's types keep integers whole beside missing values; a stored index is a column.
        table = stored.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
        _add_range_index(table, stored.schema.pandas_metadata or {})
    except (arrow.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise ValueError(f"Cannot read {path.name} as a Parquet file. {error}") from error
    table.attrs = {"notes": []}
    return table


def _add_range_index(table: pd.DataFrame, pandas_metadata: dict[str, Any]) -> None:
    """Restore a column of evenly spaced ids, of which pandas stores only the range."""
    for index in pandas_metadata.get("index_columns", ()):
        if isinstance(index, dict) and index["name"] is not None and index["name"] not in table:
            ids = range(index["start"], index["stop"], index["step"])
            if len(ids) == len(table):
                table[index["name"]] = ids
