"""Splitting a column's cells into the values that they list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hypergraph_ssl.core.ids import first_seen
from hypergraph_ssl.io.tables.cells import LIST_TYPES, ListText, as_text, list_items
from hypergraph_ssl.io.tables.formulas import restore
from hypergraph_ssl.io.tables.person_names import is_people_column, without_et_al
from hypergraph_ssl.io.tables.printed_lists import find_printed_lists
from hypergraph_ssl.io.tables.separators import find_splitter
from hypergraph_ssl.io.tables.splitters import stated_splitter

_LIST_CELL_TYPES = (*LIST_TYPES, ListText)
_LOOSE_ENDS = ";|, \t\r\n"  # at either end of a cell, these separate nothing


class SplitColumn(NamedTuple):
    """A column whose row i has the values ``lists[list_of_row[i]]``. Equal cells share a list."""

    lists: list[Sequence[str]]
    list_of_row: np.ndarray
    description: str  # what the cells were split at, in words; empty if they were not


def split_cells(cells: np.ndarray, folded_name: str, separator: str | None) -> SplitColumn:
    """Split text at the separator, or else as most cells show. Cells that are lists stay so."""
    if set(map(type, cells)).isdisjoint(_LIST_CELL_TYPES):
        return _split_texts(as_text(cells), folded_name, separator)

    is_list = np.array([isinstance(cell, _LIST_CELL_TYPES) for cell in cells])
    texts = _split_texts(as_text(cells[~is_list]), folded_name, separator)
    split_texts = (texts.lists[number] for number in texts.list_of_row)
    lists = [
        list_items(cell) if is_list_cell else next(split_texts)
        for cell, is_list_cell in zip(cells, is_list, strict=True)
    ]
    return SplitColumn(lists, np.arange(len(cells)), _beside_lists(texts.description))


def _split_texts(cells: np.ndarray, folded_name: str, separator: str | None) -> SplitColumn:
    codes, distinct = first_seen(cells)
    # A result file has an apostrophe before a cell such as "@ann; @bo".
    texts = list(map(restore, distinct.tolist()))
    if separator is not None:
        splitter = stated_splitter(separator)
        return SplitColumn(list(map(splitter.split, texts)), codes, splitter.description)

    if is_people_column(folded_name):
        texts = list(map(without_et_al, texts))
    texts = [text.strip(_LOOSE_ENDS) or text for text in texts]
    counts = _count_filled_cells(texts, codes)
    printed_lists = find_printed_lists(counts)
    for text in printed_lists:  # their commas say nothing about the other cells
        del counts[text]
    splitter = find_splitter(folded_name, counts)
    lists = [
        printed_lists[text] if text in printed_lists else splitter.split(text) for text in texts
    ]
    description = _beside_lists(splitter.description) if printed_lists else splitter.description
    return SplitColumn(lists, codes, description)


def _beside_lists(description: str) -> str:
    """How a column was split, if some cells were lists and the others were split like this."""
    if description.startswith("lists"):  # some were real lists, and some printed ones
        return description
    return f"lists or {description}" if description else "lists"


def _count_filled_cells(texts: list[str], codes: np.ndarray) -> dict[str, int]:
    """The number of rows that hold each text, where row i holds ``texts[codes[i]]``."""
    counts: dict[str, int] = {}
    for text, n_rows in zip(texts, np.bincount(codes).tolist(), strict=True):
        counts[text] = counts.get(text, 0) + n_rows
    counts.pop("", None)
    return counts
