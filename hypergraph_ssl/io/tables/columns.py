"""The names of columns, compared as people mean them."""

import difflib
import unicodedata
from collections.abc import Hashable, Iterable
from itertools import count

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.cells import as_text

_MAX_NAMES_LISTED = 12  # in a message


def tidy(text: str) -> str:
    """Text with single spaces inside and none around it."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """Text without differences of letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold_name(name: Hashable) -> str:
    """`fold` for a column's name, which need not be text."""
    return fold(str(name))


def find_column(table: pd.DataFrame, name: Hashable) -> int:
    """The position of a column: by its exact name, or else ignoring letter case and spacing."""
    if name in table.columns:
        position = table.columns.get_loc(name)
        if isinstance(position, int):  # a repeated name gives a slice or a mask
            return position
    positions = [i for i, column in enumerate(table.columns) if column == name]
    if not positions:
        folded = fold_name(name)
        positions = [i for i, column in enumerate(table.columns) if fold_name(column) == folded]
    if not positions:
        raise ValueError(f"There is no column {name!r}. {_suggestion(table.columns, name)}")
    if len(positions) > 1:
        numbers = " and ".join(str(position + 1) for position in positions)
        raise ValueError(f"Columns {numbers} are each called {name!r}: rename all but one.")
    return positions[0]


def _suggestion(columns: pd.Index, missing: Hashable) -> str:
    """A sentence with the names that are like a missing one, or else with all names."""
    names = list(map(fold_name, columns))
    wanted = fold_name(missing)
    similar = difflib.get_close_matches(wanted, names) + [name for name in names if wanted in name]
    shown = [columns[names.index(name)] for name in dict.fromkeys(similar or names)]
    listed = ", ".join(f"{column!r:.60}" for column in shown[:_MAX_NAMES_LISTED])
    if len(shown) > _MAX_NAMES_LISTED:
        listed += ", ..."
    return f"Did you mean {listed}?" if similar else f"The columns are {listed or 'missing'}."


def get_column(table: pd.DataFrame, name: Hashable) -> pd.Series:
    """The column that `find_column` finds, under the table's own spelling of its name."""
    return table.iloc[:, find_column(table, name)]


def column_text(table: pd.DataFrame, name: Hashable) -> np.ndarray:
    """The cells of a named column, as strings."""
    return as_text(get_column(table, name))


def free_name(name: str, taken: Iterable[Hashable]) -> str:
    """The name, numbered from 2 if a column already has it."""
    used = set(map(fold_name, taken))
    numbers = count(2)
    candidate = name
    while fold(candidate) in used:
        candidate = f"{name}_{next(numbers)}"
    return candidate


def with_distinct_names(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its repeated column names numbered."""
    names = list(table.columns)
    used = set(names)
    numbers = count(2)  # no number is given twice, so the new names cannot clash with each other
    for position in np.flatnonzero(table.columns.duplicated()):
        repeated = names[position]
        candidates = (f"{repeated}_{number}" for number in numbers)
        names[position] = next(name for name in candidates if name not in used)
    return table.set_axis(names, axis=1)
