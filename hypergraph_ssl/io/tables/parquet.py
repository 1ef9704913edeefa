"""Parquet files, read and written so that no value turns into another."""

from __future__ import annotations

import datetime
from contextlib import suppress
from pathlib import Path
from types import NoneType
from typing import IO, TYPE_CHECKING

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.io.tables.cells import LIST_TYPES, ListText, as_text
from hypergraph_ssl.io.tables.columns import with_distinct_names
from hypergraph_ssl.io.tables.grid import check_size
from hypergraph_ssl.io.text import read_bytes

if TYPE_CHECKING:
    import pyarrow

# Arrow can store the types of one of these families together without changing their meaning.
_TYPE_FAMILIES: list[tuple[type, ...]] = [
    (str,),
    LIST_TYPES,
    (datetime.datetime,),
    (int, float, np.number),
]


def read_parquet(path: Path) -> pd.DataFrame:
    """A file's table in Arrow's types, which keep integers whole beside missing values.

    A stored index comes back as a column.
    """
    arrow = require("pyarrow", "parquet")
    parquet = require("pyarrow.parquet", "parquet")
    data = read_bytes(path)
    try:
        file = parquet.ParquetFile(arrow.BufferReader(data))
        check_size(file.metadata.num_rows * file.metadata.num_columns)
        stored = file.read()
        stored.validate(full=True)
        table = stored.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
        _add_range_index(table, stored.schema)
    except (arrow.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise ValueError(f"Cannot read {path.name} as a Parquet file. {error}") from error
    table.attrs = {"notes": []}
    return table


def _add_range_index(table: pd.DataFrame, schema: pyarrow.Schema) -> None:
    """Restore a column of evenly spaced ids, of which pandas stores only the range."""
    metadata = schema.pandas_metadata or {}
    for index in metadata.get("index_columns", ()):
        is_range = isinstance(index, dict)  # any other index is listed by its column's name
        if is_range and index["name"] is not None and index["name"] not in table:
            ids = range(index["start"], index["stop"], index["step"])
            if len(ids) == len(table):
                table[index["name"]] = ids


def write_parquet(table: pd.DataFrame, file: IO[bytes]) -> None:
    """Write a table without its index. Its columns get distinct names, which are text."""
    arrow = require("pyarrow", "parquet")
    parquet = require("pyarrow.parquet", "parquet")
    table = with_distinct_names(table.set_axis(list(map(str, table.columns)), axis=1))
    columns = {name: _arrow_column(column) for name, column in table.items()}
    parquet.write_table(arrow.table(columns), file)


def _arrow_column(column: pd.Series) -> pyarrow.Array:
    """A column in its own type if Arrow has one for it, and otherwise as text."""
    arrow = require("pyarrow", "parquet")
    types = set(map(type, column.to_numpy())) if column.dtype == object else set()
    values = column
    if ListText in types:
        values = column.map(lambda cell: cell.items if isinstance(cell, ListText) else cell)
    if types <= {str, NoneType} or _is_of_one_kind(values):
        with suppress(arrow.ArrowException, OverflowError, TypeError):
            return arrow.array(values, from_pandas=True)
    return arrow.array(as_text(column), mask=column.isna().to_numpy())


def _is_of_one_kind(column: pd.Series) -> bool:
    """Whether the cells are of one kind. Arrow would make a date of a number among dates."""
    types = set(map(type, column.dropna()))
    if len(types) <= 1:
        return True
    if bool in types:  # Python counts it among the integers
        return False
    return any(all(issubclass(kind, family) for kind in types) for family in _TYPE_FAMILIES)
