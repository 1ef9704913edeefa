"""Incidence tables in Parquet, whose columns have types."""

from __future__ import annotations

from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core.tables import same_column
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.attribute_dicts import as_column
from hypergraph_ssl.io.adapters.incidence_columns import role_of
from hypergraph_ssl.io.directions import AnyHypergraph
from hypergraph_ssl.io.formats.incidence.columns import from_file_columns, to_file_columns
from hypergraph_ssl.io.tables.reading import read_table

if TYPE_CHECKING:
    import pyarrow as pa


def read(path: PathLike) -> AnyHypergraph:
    """The values keep the types that the file gives them."""
    table = read_table(path, typed=True)
    return from_file_columns([(name, _from_arrow(cells)) for name, cells in table.items()])


def dump(hypergraph: AnyHypergraph, lossy: bool) -> bytes:
    """A column that Arrow cannot hold as it is becomes text, which is a loss."""
    arrow = require("pyarrow", "parquet")
    columns, lost = to_file_columns(hypergraph)
    arrays = {}
    for name, (values, positions) in columns.items():
        array = _to_arrow(values)
        if array is None:
            lost.append(_loss_as_text(name, values))
            array = arrow.array(values.map(str, na_action="ignore"), from_pandas=True)
        arrays[name] = array.take(arrow.array(positions, mask=positions < 0))
    losses.refuse(lost, "Parquet", lossy)
    file = BytesIO()
    require("pyarrow.parquet").write_table(arrow.table(arrays), file)
    return file.getvalue()


def _from_arrow(cells: pd.Series) -> pd.Series:
    """A column of an Arrow type as one of numbers or of Python's objects."""
    if cells.dtype.kind in "iuf" and not cells.hasnans:
        return pd.Series(cells.to_numpy())
    objects = require("pyarrow").array(cells).to_pylist()
    return as_column(np.fromiter(objects, object, len(objects)))


def _to_arrow(values: pd.Series) -> pa.Array | None:
    """The values as an Arrow array, or None if they would not come back the same."""
    arrow = require("pyarrow")
    try:
        array = arrow.array(values, from_pandas=True)
        if values.dtype != object or arrow.types.is_string(array.type):
            return array
        read_back = pd.Series(array.to_pylist(), dtype=object)
        return array if same_column(read_back, values) else None
    except (arrow.ArrowException, OverflowError, TypeError):
        return None


def _loss_as_text(name: str, values: pd.Series) -> str:
    """What is lost if a column is written as text. Ids that would merge are an error."""
    subject, content, attribute = role_of(name)
    if content != "id":
        return f"types of values in the {subject} attribute {attribute!r}"
    if not values.map(str).is_unique:
        raise ValueError(f"Two {subject} ids would be the same text. Write a HIF file.")
    return f"types of {subject} ids"
