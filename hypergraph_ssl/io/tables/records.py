"""From a table of records, such as papers, to a hypergraph."""

import os
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import check_weights
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.io.tables.columns import ListText, as_text, find_column, with_distinct_names
from hypergraph_ssl.io.tables.formulas import restore
from hypergraph_ssl.io.tables.list_cells import column_values
from hypergraph_ssl.io.tables.reading import read_table
from hypergraph_ssl.io.text import PathLike, parse_ids


def from_table(
    table: pd.DataFrame | PathLike,
    link: str | Sequence[Hashable] | Mapping[Hashable, float],
    *,
    id: Hashable | None = None,
    rows: Literal["nodes", "hyperedges"] = "nodes",
    split: str | Mapping[Hashable, str | None] | None = None,
) -> Hypergraph:
    """Link a table's rows by the values that they share.

    Each author, reference, keyword or category becomes a hyperedge of the rows that hold it.
    Spacing and letter case do not tell values apart, and placeholders such as "[No author name
    available]" link nothing. Names are not disambiguated: two people called "Li Y." are one, so
    link by a column of author ids where the export has one.

    Parameters
    ----------
    table
        A DataFrame, or a file for `read_table`. Its other columns become the rows' attributes.
    link
        One or more columns, or a mapping from column to the weight of its hyperedges. A cell
        holds one value, a list, or text that lists several.
    id
        The column of row ids. By default they are the table's index.
    rows
        With "hyperedges", the values are the nodes, so that authors can be labelled.
    split
        What stands between a cell's values: one text for all columns, or a mapping from some
        columns to theirs; ``""`` keeps cells whole. By default it is what most of a column's
        cells show, and "Smith, J." is not cut at its comma.

    Returns
    -------
    Hypergraph
        The rows keep their order. A value has the attributes ``column`` and ``value``. Its id is
        the value, or ``"column: value"`` where several columns link. ``metadata["links"]`` tells
        how each column was split.

    Examples
    --------
    >>> papers = pd.DataFrame({"Authors": ["Smith, J.; Lee, K.", "LEE, K.", "Wu, X.; Smith, J."]})
    >>> H = from_table(papers, "Authors")
    >>> H.edges.tolist(), H.members("Lee, K.").tolist()
    (['Smith, J.', 'Lee, K.', 'Wu, X.'], [0, 1])
    >>> from_table(papers, "Authors", rows="hyperedges").neighbors("Smith, J.").tolist()
    ['Lee, K.', 'Wu, X.']
    """
    names = list(link) if pd.api.types.is_list_like(link) else [link]
    check_choice(rows, "rows", "nodes", "hyperedges")
    if isinstance(link, Mapping) and rows == "hyperedges":
        raise ValueError("Columns can be weighted only where the rows are the nodes.")
    if isinstance(table, str | os.PathLike):
        table = read_table(table, expect=[str(name) for name in names])
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Expected a DataFrame or a file's path, not a {type(table).__name__}.")
    places = [find_column(table, name) for name in names]
    if len(set(places)) < len(places):
        twice = next(place for place in places if places.count(place) > 1)
        raise ValueError(f"The column {table.columns[twice]!r} is linked twice.")
    given: Any = list(link.values()) if isinstance(link, Mapping) else 1.0
    weights = check_weights(given, len(names), "weights", lambda i: f"column {names[i]!r}")
    if isinstance(split, Mapping):
        splits: Mapping[int, str | None] = {find_column(table, k): v for k, v in split.items()}
    else:
        splits = dict.fromkeys(places, split)
    if not all(isinstance(text, str | None) for text in splits.values()):
        raise TypeError(f"split must be text, or a mapping from column to text, not {split!r}.")

    found = [column_values(table.iloc[:, place], splits.get(place)) for place in places]
    counts = [len(values.names) for values in found]
    columns = np.repeat(ids.as_array(table.columns[places]), counts)
    texts = np.concatenate([np.empty(0, object), *(values.names for values in found)])
    edges = texts if len(found) == 1 else as_text(columns) + ": " + texts
    none = np.empty(0, np.int32)
    members = CSR.from_lengths(
        np.concatenate([none, *(values.rows.lengths() for values in found)]),
        np.concatenate([none, *(values.rows.indices for values in found)]),
        None,
        len(table),
    )
    used = {*places, *([] if id is None else [find_column(table, id)])}
    others = with_distinct_names(table.iloc[:, [i not in used for i in range(table.shape[1])]])
    nodes = row_ids(table, id)
    links = {
        str(table.columns[place]): values.split for place, values in zip(places, found, strict=True)
    }
    hypergraph = hypergraph_from_csr(
        members,
        nodes,
        ids.as_index(edges, "value"),
        ordered=True,
        weights=np.repeat(weights, counts),
        node_attributes=_with_plain_text(others).set_axis(nodes),
        edge_attributes={"column": columns, "value": texts},
        metadata={"links": links},
    )
    return hypergraph if rows == "nodes" else hypergraph.dual()


def _with_plain_text(table: pd.DataFrame) -> pd.DataFrame:
    """The table with ordinary strings for its `ListText` cells, as file formats expect."""
    table = table.copy(deep=False)
    for place, (_, column) in enumerate(table.items()):
        if column.dtype == object and ListText in set(map(type, column.to_numpy())):
            cells = [str(cell) if isinstance(cell, ListText) else cell for cell in column]
            table.isetitem(place, pd.Series(cells, table.index, object))
    return table


def row_ids(table: pd.DataFrame, id: Hashable | None) -> pd.Index:
    """The ids of a table's rows: those in a column, or else its index."""
    if id is None:
        if not table.index.is_unique:
            raise ValueError("The table's index repeats. Name an id column, or reset the index.")
        return ids.as_index(table.index, "row")
    column = table.iloc[:, find_column(table, id)]
    texts = np.array([restore(text.strip()) for text in as_text(column)], object)
    if (blank := texts == "").any():
        raise ValueError(f"Data row {blank.argmax() + 1:,} has no id in the column {id!r}.")
    written = pd.api.types.infer_dtype(column) == "string"
    index = ids.wrap(parse_ids(texts) if written else ids.as_array(column))
    if (repeated := index.duplicated()).any():
        first, second = np.flatnonzero(texts == texts[repeated.argmax()])[[0, -1]] + 1
        raise ValueError(
            f"Data rows {first:,} and {second:,} both have the id {texts[first - 1]!r} in the "
            f"column {id!r}. Remove one, or name no id column."
        )
    return index
