"""Result tables, written whole or not at all, with text that stays text."""

import csv
import datetime
import math
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.io.atomic import atomic_write
from hypergraph_ssl.io.tables import xlsx_cells
from hypergraph_ssl.io.tables.columns import (
    LIST_TYPES,
    ListText,
    as_objects,
    as_text,
    cell_text,
    free_name,
    with_distinct_names,
)
from hypergraph_ssl.io.tables.formulas import escape
from hypergraph_ssl.io.text import PathLike, suffix

EXTRAS = {".xlsx": ("openpyxl", "xlsx"), ".parquet": ("pyarrow", "parquet")}


def write_table(
    table: pd.DataFrame | pd.Series, path: PathLike, *, index: bool | None = None
) -> None:
    """Write a table as CSV, TSV, xlsx or Parquet. The write is atomic.

    Text that a spreadsheet would run as a formula stays text: xlsx types it as text, and CSV and
    TSV put an apostrophe before it. Numbers are left alone.

    Parameters
    ----------
    table
        A DataFrame, or a Series as one column.
    path
        The suffix gives the format.
    index
        Whether to write the index, as the first column. By default it is written unless it says
        nothing: it has no name and counts the rows from 0, or a column repeats it.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write_table(pd.DataFrame({"a": ["=1+1", "-2"]}), Path(folder, "out.csv"))
    ...     Path(folder, "out.csv").read_text().split()
    ['a', "'=1+1", '-2']
    """
    check_format(path)
    table = table.to_frame() if isinstance(table, pd.Series) else table
    if index or (index is None and _holds_ids(table)):
        table = _with_index_columns(table)
    with atomic_write(path) as file:
        if suffix(path) == ".xlsx":
            _write_xlsx(table, file)
        elif suffix(path) == ".parquet":
            _write_parquet(table, file)
        else:
            write_csv(table, file, "\t" if suffix(path) == ".tsv" else ",")


def check_format(path: PathLike) -> None:
    """Refuse a result file that could not be written, so that no work is spent on it."""
    if suffix(path) not in (".csv", ".tsv", "", *EXTRAS):
        raise ValueError(f"Cannot write {path}: a table ends in .csv, .tsv, .xlsx or .parquet.")
    if suffix(path) in EXTRAS:
        require(*EXTRAS[suffix(path)])


def check_target(path: PathLike, inputs: Iterable[PathLike | None]) -> None:
    """Refuse to write over an input, under any of its names, or where there is no folder."""
    target = Path(path).expanduser()
    if target.is_dir() or not target.parent.is_dir():
        cause = "it is a folder" if target.is_dir() else f"there is no folder {target.parent}"
        raise ValueError(f"Cannot write {path}: {cause}.")
    for source in (Path(source).expanduser() for source in inputs if source is not None):
        # Benson's layouts are read from several files in one folder.
        stem = re.sub(r"-(nverts|simplices)\.txt.*", "-", source.name)
        beside = source.parent.iterdir() if stem != source.name else []
        files = source.iterdir() if source.is_dir() else [source]
        for file in chain(files, (file for file in beside if file.name.startswith(stem))):
            if target.is_file() and file.exists() and os.path.samefile(target, file):
                raise ValueError(f"{path} is an input, and is never overwritten. Choose another.")


def _holds_ids(table: pd.DataFrame) -> bool:
    """Whether anything would be lost with the index."""
    index = table.index
    if index.nlevels > 1:
        return True
    if index.name is None:
        return not index.equals(pd.RangeIndex(len(table)))
    twins = (cells for name, cells in table.items() if name == index.name)
    return not any(index.equals(pd.Index(cells)) for cells in twins)


def _with_index_columns(table: pd.DataFrame) -> pd.DataFrame:
    names: list[str] = []
    for name in table.index.names:
        names.append(free_name("index" if name is None else str(name), [*table.columns, *names]))
    ids = table.index.to_frame(index=False, name=names if len(names) > 1 else names[0])
    return pd.concat([ids, table.reset_index(drop=True)], axis=1)


def write_csv(table: pd.DataFrame, file: IO[bytes], separator: str = ",") -> None:
    # The csv module quotes only the line-end characters that it writes, so it is given both.
    lines = SimpleNamespace(write=lambda line: file.write(line[:-2].encode() + b"\n"))
    writer = csv.writer(lines, delimiter=separator, lineterminator="\r\n")
    writer.writerow(escape(str(name)) for name in table.columns)
    writer.writerows(zip(*(map(escape, as_text(cells)) for _, cells in table.items()), strict=True))


def _write_parquet(table: pd.DataFrame, file: IO[bytes]) -> None:
    arrow = require("pyarrow", "parquet")

    def stored(column: pd.Series) -> Any:
        types = set(map(type, column.to_numpy())) if column.dtype == object else set()
        values = column
        if ListText in types:
            values = column.map(lambda cell: cell.items if isinstance(cell, ListText) else cell)
        if types <= {str, type(None)} or _is_uniform(values):
            with suppress(arrow.ArrowException, OverflowError, TypeError):
                return arrow.array(values, from_pandas=True)
        return arrow.array(as_text(column), mask=column.isna().to_numpy())

    table = with_distinct_names(table.set_axis(list(map(str, table.columns)), axis=1))
    columns = {name: stored(column) for name, column in table.items()}
    require("pyarrow.parquet").write_table(arrow.table(columns), file)


def _is_uniform(column: pd.Series) -> bool:
    """Whether the cells are of one kind. Arrow would make a date of a number among dates."""
    types = set(map(type, column.dropna()))
    numbers = (int, float, np.number)
    return (
        len(types) <= 1
        or all(issubclass(kind, str) for kind in types)
        or all(issubclass(kind, LIST_TYPES) for kind in types)
        or all(issubclass(kind, datetime.datetime) for kind in types)
        or all(issubclass(kind, numbers) and kind is not bool for kind in types)
    )


def _write_xlsx(table: pd.DataFrame, file: IO[bytes]) -> None:
    openpyxl = require("openpyxl", "xlsx")
    if len(table) >= 2**20 or table.shape[1] > 2**14:
        raise ValueError("An xlsx sheet holds 1,048,576 rows and 16,384 columns: write a .csv.")
    rows = list(_xlsx_rows(table))  # checked before the workbook opens its temporary file
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: Any) -> Any:
        if isinstance(value, str):
            value = openpyxl.cell.WriteOnlyCell(sheet, value)
            value.data_type = "s"
        return value

    for row in rows:
        sheet.append(list(map(cell, row)))
    book.save(file)


def _xlsx_rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    cells = zip(*(as_objects(column) for _, column in table.items()), strict=True)
    for number, row in enumerate(chain([table.columns], cells), 1):
        values = list(map(_xlsx_value, row))
        for name, value in zip(table.columns, values, strict=True):
            if isinstance(value, str) and len(value) > 32_767:
                raise ValueError(
                    f"Row {number:,} has over 32,767 characters in the column {name!r}, which an "
                    "xlsx cell cannot hold. Write a .csv or .parquet file instead."
                )
        yield values


def _xlsx_value(value: Any) -> Any:
    """The value itself where a spreadsheet holds it exactly, and otherwise its text."""
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if isinstance(value, int | float):
        exact = abs(value) < 10**15 if isinstance(value, int) else math.isfinite(value)
    else:
        timed = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
        exact = timed and value is not pd.NaT and getattr(value, "tzinfo", None) is None
        exact = exact and getattr(value, "year", 1900) >= 1900  # the first year of its calendar
    return value if exact else xlsx_cells.escape(cell_text(value)) or None
