"""Incidence tables in CSV, TSV and Parquet: one row for each node of each hyperedge."""

import re
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.core.attributes import same_table
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.attribute_dicts import as_column
from hypergraph_ssl.io.adapters.pandas import from_pandas, layout, role, spread
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.tables.columns import as_text
from hypergraph_ssl.io.tables.csv_cells import (
    join_lines,
    parse_values,
    to_cells,
    with_decimal_points,
)
from hypergraph_ssl.io.tables.formulas import protect, restore
from hypergraph_ssl.io.tables.grid import SAMPLE
from hypergraph_ssl.io.tables.reading import read_table
from hypergraph_ssl.io.text import NUMBER, PathLike, parse_ids, read_text, suffix, unix_lines


def has_header(path: PathLike, encoding: str) -> bool:
    """Whether one of the first lines names the columns ``edge`` and ``node``."""
    return bool(_header(read_text(path, encoding)))


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    if suffix(path) == ".parquet":
        return _from_columns(
            [
                (name, _from_arrow(name, cells))
                for name, cells in read_table(path, typed=True).items()
            ]
        )
    names: list[str] = []
    if suffix(path) != ".xlsx":
        text = unix_lines(read_text(path, encoding))
        if (table := _integer_pairs(text)) is not None:
            return from_pandas(table)
        names = _header(text)
    table = read_table(
        path, expect=names or ["edge", "node"], separator=separator, encoding=encoding
    )
    return _from_columns(
        [(restore(name), _from_text(name, cells)) for name, cells in table.items()]
    )


def dump(hypergraph: Hypergraph, path: PathLike, lossy: bool) -> bytes:
    if suffix(path) == ".xlsx":
        raise ValueError("An incidence table is written as .csv, .tsv or .parquet.")
    lost = [
        "attribute names that are not plain text"
        for table in (hypergraph._node_table, hypergraph._edge_table, hypergraph._incidence_table)
        if table is not None and any(name != str(name).strip() or not name for name in table)
    ][:1]
    columns = {str(name): column for name, column in layout(hypergraph).items()}
    if suffix(path) == ".parquet":
        return _parquet(columns, lost, lossy)
    separator = "\t" if suffix(path) == ".tsv" else ","
    header = separator.join(to_cells(list(columns))) + "\n"
    if len(columns) == 2 and all(_is_plain(*column) for column in columns.values()):
        pairs = np.column_stack([cells.to_numpy()[rows] for cells, rows in columns.values()])
        sizes = np.full(len(pairs), 2)
        return header.encode() + integers.format_lines(sizes, pairs.ravel(), separator)
    texts, chosen = [""], []
    for name, (cells, rows) in columns.items():
        chosen.append(np.where(rows < 0, 0, rows + len(texts)))
        texts += _to_text(name, cells, lost)
    losses.refuse(lost, "CSV", lossy)
    sizes = np.full(len(chosen[0]), len(chosen))
    data = header.encode() + join_lines(texts, sizes, np.column_stack(chosen).ravel(), separator)
    if "edge" in texts and f"\n{header}".encode() in data:
        raise ValueError("The node 'node' of the hyperedge 'edge' would read as a second header.")
    return data


def _header(text: str) -> list[str]:
    """What the first lines call the columns of hyperedges and of nodes, if they have both."""
    for line in unix_lines(text[:100_000]).split("\n")[:SAMPLE]:
        if line.startswith("# sep="):  # an edge list
            break
        cells = [cell.strip('" ') for cell in re.split("[\t;|,]", line)]
        names = {role(cell)[0]: cell for cell in cells if role(cell)[1] == "id"}
        if len(names) == 2:
            return list(names.values())
    return []


def _integer_pairs(text: str) -> pd.DataFrame | None:
    """The table of a file that is two full columns of integers, without a string for each."""
    header, _, body = text.partition("\n")
    separator = "\t" if "\t" in header else ","
    names = header.split(separator)
    if sorted(names) != ["edge", "node"] or not (lines := integers.parse_lines(body, separator)):
        return None
    sizes, values = lines
    if ((sizes != 0) & (sizes != 2)).any() or 2 * body.count(separator) != len(values):
        return None
    return pd.DataFrame(values.reshape(-1, 2), columns=names)


def _from_columns(columns: list[tuple[str, pd.Series]]) -> Hypergraph:
    columns = [column for column in columns if not _is_row_number(*column)]
    table = pd.DataFrame({i: cells for i, (_, cells) in enumerate(columns)}, copy=False)
    return from_pandas(table.set_axis([name for name, _ in columns], axis=1))


def _is_row_number(name: str, cells: pd.Series) -> bool:
    """Whether a column is the nameless index that pandas and R save with a table."""
    return name in ("", "__index_level_0__") and cells.dtype.kind == "i" and cells.is_unique


def _from_text(name: str, column: pd.Series) -> pd.Series:
    kind = role(name)[1]
    if kind == "attribute":
        return parse_values(column.to_numpy(object, na_value=""))
    codes, distinct = pd.factorize(column.to_numpy(object))
    texts = np.array([restore(text.strip()) for text in distinct], object)
    filled = texts != ""
    values = parse_ids(texts[filled]) if kind == "id" else _weights(name, texts[filled])
    positions = np.append(np.where(filled, np.cumsum(filled) - 1, -1), -1)
    return spread(pd.Series(values, dtype=values.dtype), positions[codes])


def _weights(name: str, texts: np.ndarray) -> np.ndarray:
    texts = with_decimal_points(texts)
    for text in texts:
        if not re.fullmatch(NUMBER, text):
            raise ValueError(
                f"The column {name!r} has {text[:40]!r}. Write weights as plain numbers, such as "
                "1234.5, and leave a cell blank for 1."
            )
    return texts.astype(float)


def _from_arrow(name: str, column: pd.Series) -> pd.Series:
    if column.dtype.kind in "iuf" and not column.hasnans:
        return pd.Series(column.to_numpy())
    cells = np.fromiter(require("pyarrow").array(column).to_pylist(), object, len(column))
    return as_column(cells)


def _is_plain(cells: pd.Series, rows: np.ndarray) -> bool:
    return cells.dtype.kind == "i" and not (cells < 0).any() and rows.min(initial=0) >= 0


def _to_text(name: str, cells: pd.Series, lost: list[str]) -> Any:
    part, kind, attribute = role(name)
    if kind == "weight" or (kind == "id" and cells.dtype.kind == "i"):
        return map(repr, cells.tolist())
    if kind == "id":
        names, changed = losses.as_texts(pd.Index(cells, dtype=object, tupleize_cols=False), part)
        lost += changed
        return to_cells(names)
    texts = as_text(cells) if cells.dtype.kind != "f" else _floats(cells)
    texts = np.fromiter(map(protect, texts), object, len(texts))
    if "\0" in "".join(texts):
        raise ValueError(f"A text file cannot hold the NUL character in the column {name!r}.")
    if not same_table(parse_values(texts).to_frame(0), cells.mask(texts == "").to_frame(0)):
        lost.append(f"types of values in the {part} attribute {attribute!r}")
    return to_cells(texts.tolist(), protected=False)


def _floats(cells: pd.Series) -> Any:
    return ["" if pd.isna(value) else repr(value) for value in cells.tolist()]


def _parquet(
    columns: dict[str, tuple[pd.Series, np.ndarray]], lost: list[str], lossy: bool
) -> bytes:
    arrow, arrays = require("pyarrow", "parquet"), {}
    for name, (cells, rows) in columns.items():
        part, kind, attribute = role(name)
        if (stored := _to_arrow(cells)) is None:
            if kind == "id" and not cells.map(str).is_unique:
                raise ValueError(f"Two {part} ids would be the same text. Write a HIF file.")
            what = (
                f"{part} ids" if kind == "id" else f"values in the {part} attribute {attribute!r}"
            )
            lost.append(f"types of {what}")
            stored = arrow.array(cells.map(str, na_action="ignore"), from_pandas=True)
        arrays[name] = stored.take(arrow.array(rows, mask=rows < 0))
    losses.refuse(lost, "Parquet", lossy)
    file = BytesIO()
    require("pyarrow.parquet").write_table(arrow.table(arrays), file)
    return file.getvalue()


def _to_arrow(cells: pd.Series) -> Any:
    """The cells as an Arrow array, or None if they would not come back the same."""
    arrow = require("pyarrow")
    try:
        stored = arrow.array(cells, from_pandas=True)
        if cells.dtype != object or arrow.types.is_string(stored.type):
            return stored
        back = pd.Series(stored.to_pylist(), dtype=object)
        return stored if same_table(back.to_frame(0), cells.to_frame(0)) else None
    except (arrow.ArrowException, OverflowError, TypeError):
        return None
