"""Tables in the types that JSON has."""

import math
from collections.abc import Hashable

import pandas as pd

from hypergraph_ssl.io.tables.cells import as_objects
from hypergraph_ssl.io.tables.columns import with_distinct_names


def json_rows(table: pd.DataFrame) -> list[dict[Hashable, object]]:
    """One mapping from column to value for each row."""
    names = with_distinct_names(table).columns
    columns = [map(_json_value, as_objects(column)) for _, column in table.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _json_value(cell: object) -> object:
    if hasattr(cell, "tolist"):  # numpy's arrays and numbers
        cell = cell.tolist()
    if isinstance(cell, list | tuple):
        return list(map(_json_value, cell))
    if isinstance(cell, dict):
        return {str(name): _json_value(item) for name, item in cell.items()}
    if isinstance(cell, float) and math.isinf(cell):  # JSON has no infinity
        return str(cell)
    return None if pd.isna(cell) else cell
