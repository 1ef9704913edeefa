"""Incidence tables whose cells are text: CSV and TSV, and xlsx as it is read."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core.tables import same_column
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.incidence_columns import Column, role_of
from hypergraph_ssl.io.adapters.pandas import from_pandas
from hypergraph_ssl.io.directions import AnyHypergraph
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.formats.incidence.columns import from_file_columns, to_file_columns
from hypergraph_ssl.io.formats.lines import SEPARATORS
from hypergraph_ssl.io.tables.columns import as_text
from hypergraph_ssl.io.tables.csv_cells import (
    join_lines,
    parse_values,
    to_cells,
    with_decimal_points,
)
from hypergraph_ssl.io.tables.formulas import protect, restore
from hypergraph_ssl.io.tables.grid import SAMPLE
from hypergraph_ssl.io.tables.reading import parse_table, read_table
from hypergraph_ssl.io.text import NUMBER, parse_ids, read_text, suffix, unix_lines

_SAMPLE_CHARACTERS = 100_000  # The header is looked for in no more of the text than this.


def has_header(path: PathLike, encoding: str) -> bool:
    """Whether one of a text file's first lines names the columns of hyperedges and of nodes."""
    return bool(_id_column_names(read_text(path, encoding)))


def read(path: PathLike, encoding: str, separator: str | None) -> AnyHypergraph:
    """Each column's name says whether its texts are ids, weights or attributes."""
    expected = ["edge", "node"]
    if suffix(path) == ".xlsx":
        table = read_table(path, expect=expected)
    else:
        as_saved = read_text(path, encoding)
        text = unix_lines(as_saved)
        pairs = _read_integer_pairs(text)
        if pairs is not None:
            return from_pandas(pairs)
        expected = _id_column_names(text) or expected
        # We quote what we write, and an attribute may hold any tabs and line ends.
        name = Path(path).name
        table = parse_table(as_saved, name, expected, separator=separator, trusts_quotes=True)
    return from_file_columns(
        [(restore(name), _parse(name, cells)) for name, cells in table.items()]
    )


def dump(hypergraph: AnyHypergraph, separator: str, lossy: bool) -> bytes:
    """A header, and a line for each row."""
    columns, lost = to_file_columns(hypergraph)
    header = (separator.join(to_cells(list(columns))) + "\n").encode()
    line_sizes = np.full(len(columns["edge"].positions), len(columns))
    if len(columns) == 2 and all(map(_is_full_of_plain_integers, columns.values())):
        # This is four times as fast as making a string of each id.
        pairs = [values.to_numpy()[positions] for values, positions in columns.values()]
        return header + integers.format_lines(line_sizes, np.column_stack(pairs).ravel(), separator)

    # Each value is made into a cell once. The rows are then given as positions among the cells.
    cells = [""]
    cell_positions = []
    for name, (values, positions) in columns.items():
        cell_positions.append(np.where(positions < 0, 0, positions + len(cells)))
        cells += _format(name, values, lost)
    losses.refuse(lost, "CSV", lossy)
    data = header + join_lines(
        cells, line_sizes, np.column_stack(cell_positions).ravel(), separator
    )
    if "edge" in cells and b"\n" + header in data:
        raise ValueError("The node 'node' of the hyperedge 'edge' would read as a second header.")
    return data


def _id_column_names(text: str) -> list[str]:
    """What the first lines call the columns of hyperedges and of nodes, if they have both."""
    for line in unix_lines(text[:_SAMPLE_CHARACTERS]).split("\n")[:SAMPLE]:
        if line.startswith("# sep="):  # This starts an edge list.
            break
        cells = [cell.strip('" ') for cell in re.split(f"[{SEPARATORS}]", line)]
        names = {role_of(cell).subject: cell for cell in cells if role_of(cell).content == "id"}
        if len(names) == 2:
            return list(names.values())
    return []


def _read_integer_pairs(text: str) -> pd.DataFrame | None:
    """The table, if the file is just two full columns of integers.

    This is ten times as fast as `read_table`, which makes a string of each cell.
    """
    header, _, body = text.partition("\n")
    separator = "\t" if "\t" in header else ","
    names = header.split(separator)
    if sorted(names) != ["edge", "node"]:
        return None
    numbers = integers.parse_lines(body, separator)
    if numbers is None or not ((numbers.sizes == 0) | (numbers.sizes == 2)).all():
        return None
    pairs = numbers.values.reshape(-1, 2)
    has_empty_cells = body.count(separator) != len(pairs)
    return None if has_empty_cells else pd.DataFrame(pairs, columns=names)


def _parse(name: str, cells: pd.Series) -> pd.Series:
    """A column's texts as its values."""
    content = role_of(name).content
    if content == "attribute":
        return parse_values(cells.to_numpy(object, na_value=""))
    codes, distinct = pd.factorize(cells.to_numpy(object))
    texts = np.array([restore(text.strip()) for text in distinct], object)
    is_filled = texts != ""
    filled = texts[is_filled]
    values = parse_ids(filled) if content == "id" else _parse_weights(name, filled)
    position_of_code = np.where(is_filled, np.cumsum(is_filled) - 1, -1)
    positions = np.append(position_of_code, -1)[codes]  # A missing cell's code, -1, stays so.
    return Column(pd.Series(values, dtype=values.dtype), positions).expanded()


def _parse_weights(name: str, texts: np.ndarray) -> np.ndarray:
    texts = with_decimal_points(texts)
    for text in texts:
        if not re.fullmatch(NUMBER, text):
            raise ValueError(
                f"The column {name!r} has {text[:40]!r}. Write weights as plain numbers, such as "
                "1234.5, and leave a cell blank for 1."
            )
    return texts.astype(float)


def _is_full_of_plain_integers(column: Column) -> bool:
    """Whether no cell is blank, and each is an integer that is not negative."""
    values, positions = column
    return values.dtype.kind == "i" and not (values < 0).any() and positions.min(initial=0) >= 0


def _format(name: str, values: pd.Series, lost: list[str]) -> list[str]:
    """A column's values as cells. Whatever would not come back is added to ``lost``."""
    subject, content, attribute = role_of(name)
    if content == "weight" or (content == "id" and values.dtype.kind == "i"):
        return list(map(repr, values.tolist()))
    if content == "id":
        index = pd.Index(values, dtype=object, tupleize_cols=False)
        id_texts, lost_types = losses.ids_as_texts(index, subject)
        lost += lost_types
        return to_cells(id_texts)
    texts = np.fromiter(map(protect, _attribute_texts(values)), object, len(values))
    if "\0" in "".join(texts):
        raise ValueError(f"A text file cannot hold the NUL character in the column {name!r}.")
    # An empty string is read as a missing value, which does not count as a loss.
    if not same_column(parse_values(texts), values.mask(texts == "")):
        lost.append(f"types of values in the {subject} attribute {attribute!r}")
    return to_cells(texts.tolist(), protected=False)


def _attribute_texts(values: pd.Series) -> np.ndarray | list[str]:
    """As a spreadsheet shows them, but floats as Python prints them, so that 1.0 stays a float."""
    if values.dtype.kind != "f":
        return as_text(values)
    return ["" if pd.isna(value) else repr(value) for value in values.tolist()]
