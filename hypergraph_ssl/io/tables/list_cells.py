"""Columns whose cells list several values: which rows hold each, and which values are the same."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core.ids import first_seen
from hypergraph_ssl.io.tables.columns import (
    LIST_TYPES,
    ListText,
    as_objects,
    as_text,
    fold,
    group_alike,
    list_items,
)
from hypergraph_ssl.io.tables.formulas import restore
from hypergraph_ssl.io.tables.person_names import name_key, names_people, without_et_al
from hypergraph_ssl.io.tables.separators import TAGS, find_splitter, stated_splitter
from hypergraph_ssl.io.tables.votes import is_stray

PLACEHOLDER = re.compile(r"\[?(no [a-z ]{1,30} available|anonymous)\]?|.*/a9999999999|")
ABSENT = {"?", "-", "--", "n/a", "nan", "none", "null", "unknown", "anon", "et al", "others"}
LOOSE_ENDS = ";|, \t\r\n"  # at either end of a cell, these separate nothing


@dataclass
class Values:
    """The distinct values of a column, and the rows that hold each."""

    names: np.ndarray
    rows: CSR
    split: str  # what the cells were split at, in words; empty if they were not


def column_values(column: pd.Series, separator: str | None) -> Values:
    """Split a column's cells, merge the spellings of each value, and drop placeholders."""
    name = fold(str(column.name))
    people = names_people(name)
    lists, owners, split = _split_cells(as_objects(column), name, separator)
    lengths = np.fromiter(map(len, lists), np.int64, len(lists))
    key = name_key if people else _key
    codes, names = group_alike(np.fromiter(chain.from_iterable(lists), object), key)
    matrix = CSR.from_lengths(lengths, codes, None, len(names)).to_scipy(bool)[owners].T.tocsr()
    matrix.sum_duplicates()
    rows = CSR.from_scipy(matrix)

    lowered = [text.casefold() for text in names]
    kept = np.array([not PLACEHOLDER.fullmatch(text) for text in lowered], bool)
    absent = np.array([text.rstrip(".") in ABSENT for text in lowered], bool)
    several = lengths[owners] > 1
    # R writes NA for an empty cell. Where it mostly stands beside other values, it is an id.
    for value in np.flatnonzero(names == "NA"):
        absent[value] = several[matrix[[value]].indices].mean() < 0.5
    # Among categories, "none" and "?" are categories too, even if an odd cell was split.
    filled = (matrix.T @ (kept & ~absent)).sum()
    if people or separator or TAGS.search(name) or not is_stray(several.sum(), filled):
        kept &= ~absent
    return Values(names[kept], rows.take(kept), split)


def _split_cells(
    cells: np.ndarray, name: str, separator: str | None
) -> tuple[list[Sequence[str]], np.ndarray, str]:
    """Lists of values, the number of each row's list, and what the cells were split at."""
    list_types = (*LIST_TYPES, ListText)
    if set(map(type, cells)).isdisjoint(list_types):
        return _split_texts(as_text(cells), name, separator)
    is_list = np.array([isinstance(cell, list_types) for cell in cells])
    cut, owners, split = _split_texts(as_text(cells[~is_list]), name, separator)
    texts = (cut[owner] for owner in owners)
    lists = [
        list_items(cell) if listed else next(texts)
        for cell, listed in zip(cells, is_list, strict=True)
    ]
    return lists, np.arange(len(cells)), f"lists or {split}" if split else "lists"


def _split_texts(
    cells: np.ndarray, name: str, separator: str | None
) -> tuple[list[Sequence[str]], np.ndarray, str]:
    owners, distinct = first_seen(cells)
    # A result file has an apostrophe before a cell such as "@ann; @bo".
    texts = [restore(text) if text[:1] == "'" else text for text in distinct.tolist()]
    if separator is not None:
        splitter = stated_splitter(separator)
    else:
        if names_people(name):
            texts = list(map(without_et_al, texts))
        texts = [text.strip(LOOSE_ENDS) or text for text in texts]
        votes: dict[str, int] = {}
        for text, rows in zip(texts, np.bincount(owners).tolist(), strict=True):
            votes[text] = votes.get(text, 0) + rows
        votes.pop("", None)
        splitter = find_splitter(name, votes)
    return list(map(splitter.cut, texts)), owners, splitter.description


def _key(text: str) -> str:
    return fold(text).replace(", ", ",").replace(" ,", ",").replace(". ", ".")
