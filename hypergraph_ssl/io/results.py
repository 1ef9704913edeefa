"""Result tables, written whole or not at all, with text that stays text."""

import csv
import datetime
import math
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
import pandas as pd

from hypergraph_ssl._optional import require
from hypergraph_ssl.io.atomic import atomic_write
from hypergraph_ssl.io.columns import as_text, cell_text, free_name, with_distinct_names
from hypergraph_ssl.io.formulas import escape
from hypergraph_ssl.io.text import PathLike, suffix

CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
EXTRAS = {".xlsx": ("openpyxl", "xlsx"), ".parquet": ("pyarrow", "parquet")}


def write_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table, without its index, as CSV, TSV, xlsx or Parquet. The write is atomic.

    Text that a spreadsheet would run as a formula stays text: xlsx types it as text, and CSV and
    TSV put an apostrophe before it. Numbers are left alone.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write_table(pd.DataFrame({"a": ["=1+1", "-2"]}), Path(folder, "out.csv"))
    ...     Path(folder, "out.csv").read_text().split()
    ['a', "'=1+1", '-2']
    """
    check_format(path)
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


def with_columns(table: pd.DataFrame, columns: dict[str, pd.Series]) -> pd.DataFrame:
    """The table followed by new columns, which are renamed rather than replace any."""
    added = {free_name(name, table.columns): cells.array for name, cells in columns.items()}
    return pd.concat([table, pd.DataFrame(added, table.index)], axis=1)


def write_csv(table: pd.DataFrame, file: IO[bytes], separator: str = ",") -> None:
    # The csv module quotes only the line-end characters that it writes, so it is given both.
    lines = SimpleNamespace(write=lambda line: file.write(line[:-2].encode() + b"\n"))
    writer = csv.writer(lines, delimiter=separator, lineterminator="\r\n")
    writer.writerow(escape(str(name)) for name in table.columns)
    writer.writerows(zip(*(map(escape, as_text(cells)) for _, cells in table.items()), strict=True))


def _write_parquet(table: pd.DataFrame, file: IO[bytes]) -> None:
    arrow = require("pyarrow", "parquet")

    def stored(column: pd.Series) -> Any:
        try:
            return arrow.array(column, from_pandas=True)
        except (arrow.ArrowException, OverflowError):  # a column of mixed types
            return arrow.array(as_text(column), mask=column.isna().to_numpy())

    columns = {str(name): stored(column) for name, column in with_distinct_names(table).items()}
    require("pyarrow.parquet").write_table(arrow.table(columns), file)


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
    cells = zip(*(column.astype(object) for _, column in table.items()), strict=True)
    for number, row in enumerate(chain([table.columns], cells), 1):
        values = list(map(_xlsx_value, row))
        for name, value in zip(table.columns, values, strict=True):
            if isinstance(value, str) and (len(value) > 32_767 or CONTROL.search(value)):
                cause = "over 32,767 characters" if len(value) > 32_767 else "a control character"
                raise ValueError(
                    f"Row {number:,} has {cause} in the column {name!r}, which an xlsx cell "
                    "cannot hold. Write a .csv or .parquet file instead."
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
    return value if exact else cell_text(value) or None
