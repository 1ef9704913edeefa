"""Column names and cell values, compared as people mean them."""

import datetime
import difflib
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.core.ids import first_seen

LIST_TYPES = (list, tuple, set, frozenset, np.ndarray)


class ListText(str):
    """A list cell as text, "a; b". It keeps its items, so that none is ever split again."""

    items: list[str]


def tidy(text: str) -> str:
    """Text with single spaces inside and none around it."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """Text without differences of letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def find_column(table: pd.DataFrame, name: Hashable) -> int:
    """The position of a column: by its exact name, or else ignoring letter case and spacing."""
    if name in table.columns and isinstance(place := table.columns.get_loc(name), int):
        return place
    names = [fold(str(column)) for column in table.columns]
    wanted = fold(str(name))
    found = [i for i, column in enumerate(table.columns) if column == name]
    found = found or [i for i, column in enumerate(names) if column == wanted]
    if len(found) > 1:
        numbers = " and ".join(str(i + 1) for i in found)
        raise ValueError(f"Columns {numbers} are each called {name!r}: rename all but one.")
    if found:
        return found[0]
    near = difflib.get_close_matches(wanted, names) + [text for text in names if wanted in text]
    shown = [table.columns[names.index(text)] for text in dict.fromkeys(near or names)]
    listed = ", ".join(f"{column!r:.60}" for column in shown[:12]) + ", ..." * (len(shown) > 12)
    hint = f"Did you mean {listed}?" if near else f"The columns are {listed or 'missing'}."
    raise ValueError(f"There is no column {name!r}. {hint}")


def column_text(table: pd.DataFrame, name: Hashable) -> np.ndarray:
    """The cells of a named column, as strings."""
    return as_text(table.iloc[:, find_column(table, name)])


def as_objects(column: pd.Series) -> np.ndarray:
    """Cells as an object array."""
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind == "O":
        # By way of numpy, the integers of Arrow's lists could become floats.
        return np.fromiter(column, object, len(column))
    return column.astype(object).to_numpy()


def as_text(column: pd.Series | np.ndarray) -> np.ndarray:
    """Cells as an object array of strings; a missing value is the empty string."""
    cells = as_objects(column) if isinstance(column, pd.Series) else column
    if pd.api.types.infer_dtype(cells, skipna=False) == "string":
        return cells
    if pd.api.types.infer_dtype(cells) == "string":
        return np.where(pd.isna(cells), "", cells)
    return np.fromiter(map(cell_text, cells), object, len(cells))


def cell_text(value: Any) -> str:
    """A value as a spreadsheet shows it."""
    if isinstance(value, str):
        return value
    if isinstance(value, LIST_TYPES):
        return "; ".join(list_items(value))
    if pd.isna(value):
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def list_items(cell: Iterable[object]) -> list[str]:
    """The items of a list cell, as text."""
    if isinstance(cell, ListText):
        return cell.items
    items = list(map(cell_text, cell))
    return sorted(items) if isinstance(cell, set | frozenset) else items


def list_text(cell: Iterable[object]) -> ListText:
    items = list_items(cell)
    text = ListText("; ".join(items))
    text.items = items
    return text


def group_alike(cells: np.ndarray, key: Callable[[str], str]) -> tuple[np.ndarray, np.ndarray]:
    """Number strings by their key, as first seen: each one's number, and a name for each number.

    The name is the commonest spelling, with its spacing tidied.
    """
    codes, written = first_seen(cells)
    tidied, spellings = first_seen(np.fromiter(map(tidy, written), object, len(written)))
    codes = tidied[codes]
    groups, _ = first_seen(np.fromiter(map(key, spellings), object, len(spellings)))
    order = np.lexsort((-np.bincount(codes), groups))
    return groups[codes], spellings[order[np.diff(groups[order], prepend=-1) > 0]]


def free_name(name: str, taken: Iterable[Hashable]) -> str:
    """The name, numbered if a column already has it."""
    used = {fold(str(other)) for other in taken}
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(name for name in names if fold(name) not in used)


def with_distinct_names(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its repeated column names numbered."""
    names, used, numbers = list(table.columns), set(table.columns), count(2)
    for i in np.flatnonzero(table.columns.duplicated()):
        names[i] = next(new for number in numbers if (new := f"{names[i]}_{number}") not in used)
    return table.set_axis(names, axis=1)
