"""From a table of records, such as papers, to a hypergraph."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl._utils.types import IdKey, PathLike
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.attributes import check_weights
from hypergraph_ssl.core.foreign import refuse_container
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.io.tables.cells import ListText, as_text
from hypergraph_ssl.io.tables.columns import find_column, get_column, with_distinct_names
from hypergraph_ssl.io.tables.formulas import restore
from hypergraph_ssl.io.tables.reading import read_table
from hypergraph_ssl.io.tables.values import column_values
from hypergraph_ssl.io.text import parse_ids

# One column, several, or a mapping from each to its weight.
LinkColumns: TypeAlias = Hashable | Iterable[Hashable] | Mapping[IdKey, float]

# One separator for all columns, or a mapping from some columns to theirs. None means a vote.
Separators: TypeAlias = str | Mapping[IdKey, str | None] | None


def from_table(
    table: pd.DataFrame | PathLike,
    link: LinkColumns,
    *,
    id: Hashable | None = None,
    rows: Literal["nodes", "hyperedges"] = "nodes",
    split: Separators = None,
) -> Hypergraph:
    """Link a table's rows by the values that they share.

    Each author, reference, keyword or category becomes a hyperedge of the rows that hold it.
    Spacing and letter case do not tell values apart, and placeholders such as "[No author name
    available]" link nothing. Names are not disambiguated: two people called "Li Y." are one, so
    link by a column of author ids where the export has one.

    Parameters
    ----------
    table : DataFrame, str or path-like
        The table, or a file for `read_table`. Its other columns become the rows' attributes.
    link : str, list of str or mapping of str to float
        One or more columns, or a mapping from column to the weight of its hyperedges, which
        `label` then keeps. A cell holds one value, a list, or text that lists several.
    id : str, optional
        The column of row ids. By default they are the table's index.
    rows : {"nodes", "hyperedges"}, default="nodes"
        What the rows become. With "hyperedges" the values are the nodes, so that authors can be
        labelled.
    split : str or mapping of str to str, optional
        What stands between a cell's values: one text for all columns, or a mapping from some
        columns to theirs; ``""`` keeps cells whole. By default it is what most of a column's
        cells show, and "Smith, J." is not cut at its comma.

    Returns
    -------
    Hypergraph
        The rows keep their order. A value has the attributes ``column`` and ``value``. Its id is
        the value, or ``"column: value"`` where several columns link. ``metadata["links"]`` tells
        how each column was split.

    Raises
    ------
    ValueError
        If a column is missing, or the row ids are blank or repeat.

    See Also
    --------
    read_table : Read a file as a table of text.
    tidy_labels : The known labels in a column.
    from_pandas : A hypergraph from a table with one row for each incidence.

    Examples
    --------
    >>> papers = pd.DataFrame({"Authors": ["Smith, J.; Lee, K.", "LEE, K.", "Wu, X.; Smith, J."]})
    >>> H = from_table(papers, "Authors")
    >>> H.edges.tolist(), H.members("Lee, K.").tolist()
    (['Smith, J.', 'Lee, K.', 'Wu, X.'], [0, 1])
    >>> from_table(papers, "Authors", rows="hyperedges").neighbors("Smith, J.").tolist()
    ['Lee, K.', 'Wu, X.']
    """
    check_choice(rows, "rows", "nodes", "hyperedges")
    refuse_container(link, "the names of columns to link by")
    if isinstance(link, Mapping) and rows == "hyperedges":
        raise ValueError("Columns can be weighted only where the rows are the nodes.")
    names = list(link) if isinstance(link, Iterable) and not isinstance(link, str) else [link]
    frame = _as_frame(table, names)
    positions = _find_link_columns(frame, names)
    given_weights = list(link.values()) if isinstance(link, Mapping) else 1.0
    weights = check_weights(given_weights, len(names), "weights", lambda i: f"column {names[i]!r}")
    separators = _separators_by_position(frame, positions, split)

    hypergraph = _link_rows(frame, positions, weights, separators, id, isinstance(link, Mapping))
    return hypergraph if rows == "nodes" else hypergraph.dual()


def _as_frame(table: pd.DataFrame | PathLike, link_names: list[Hashable]) -> pd.DataFrame:
    if isinstance(table, str | os.PathLike):
        return read_table(table, expect=[str(name) for name in link_names])
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Expected a DataFrame or a file's path, not a {type(table).__name__}.")
    return table


def _find_link_columns(table: pd.DataFrame, names: list[Hashable]) -> list[int]:
    positions = [find_column(table, name) for name in names]
    if len(set(positions)) < len(positions):
        repeated = next(position for position in positions if positions.count(position) > 1)
        raise ValueError(f"The column {table.columns[repeated]!r} is linked twice.")
    return positions


def _separators_by_position(
    table: pd.DataFrame, positions: list[int], split: Separators
) -> dict[int, str | None]:
    if isinstance(split, Mapping):
        separators = {find_column(table, name): separator for name, separator in split.items()}
    else:
        separators = dict.fromkeys(positions, split)
    if not all(isinstance(separator, str | None) for separator in separators.values()):
        raise TypeError(f"split must be text, or a mapping from column to text, not {split!r}.")
    return separators


def _link_rows(
    table: pd.DataFrame,
    positions: list[int],
    weights: np.ndarray,
    separators: dict[int, str | None],
    id: Hashable | None,
    is_weighted: bool,
) -> Hypergraph:
    """The hypergraph of the rows, with a hyperedge for each value in the linked columns."""
    columns = [column_values(table.iloc[:, i], separators.get(i)) for i in positions]
    column_names = table.columns[positions]
    n_values = [len(column.names) for column in columns]
    edge_columns = np.repeat(ids.as_array(column_names), n_values)
    edge_values = _concatenate([column.names for column in columns], object)
    edge_ids = edge_values if len(columns) == 1 else as_text(edge_columns) + ": " + edge_values

    sizes = _concatenate([column.members.lengths() for column in columns], np.int64)
    members = _concatenate([column.members.indices for column in columns], np.int32)
    nodes = row_ids(table, id)
    used_positions = positions if id is None else [*positions, find_column(table, id)]
    splits = {str(name): column.split for name, column in zip(column_names, columns, strict=True)}
    return hypergraph_from_csr(
        CSR.from_lengths(sizes, members, None, len(table)),
        nodes,
        ids.as_index(edge_ids, "value"),
        ordered=True,
        weights=np.repeat(weights, n_values),
        node_attributes=_attributes(table, used_positions).set_axis(nodes),
        edge_attributes={"column": edge_columns, "value": edge_values},
        metadata={"links": splits} | ({"links_are_weighted": True} if is_weighted else {}),
    )


def _concatenate(arrays: Sequence[np.ndarray], dtype_if_none: type) -> np.ndarray:
    return np.concatenate(arrays) if arrays else np.empty(0, dtype_if_none)


def _attributes(table: pd.DataFrame, used_positions: list[int]) -> pd.DataFrame:
    """The unused columns, with distinct names, and with plain strings as file formats expect."""
    is_unused = np.ones(table.shape[1], bool)
    is_unused[used_positions] = False
    attributes = with_distinct_names(table.iloc[:, is_unused]).copy(deep=False)
    for position, (_, column) in enumerate(attributes.items()):
        if column.dtype == object and ListText in set(map(type, column.to_numpy())):
            cells = [str(cell) if isinstance(cell, ListText) else cell for cell in column]
            attributes.isetitem(position, pd.Series(cells, attributes.index, object))
    return attributes


def row_ids(table: pd.DataFrame, id: Hashable | None) -> pd.Index:
    """The ids of a table's rows: those in a column, or else its index."""
    if id is None:
        if not table.index.is_unique:
            raise ValueError("The table's index repeats. Name an id column, or reset the index.")
        return ids.as_index(table.index, "row")

    column = get_column(table, id)
    texts = np.array([restore(text.strip()) for text in as_text(column)], object)
    is_blank = texts == ""
    if is_blank.any():
        raise ValueError(f"Data row {is_blank.argmax() + 1:,} has no id in the column {id!r}.")
    is_text = pd.api.types.infer_dtype(column) == "string"
    index = ids.wrap(parse_ids(texts) if is_text else ids.as_array(column))
    is_repeat = index.duplicated()
    if is_repeat.any():
        repeated = texts[is_repeat.argmax()]
        row_numbers = np.flatnonzero(texts == repeated) + 1
        raise ValueError(
            f"Data rows {row_numbers[0]:,} and {row_numbers[-1]:,} both have the id {repeated!r} "
            f"in the column {id!r}. Remove one, or name no id column."
        )
    return index
