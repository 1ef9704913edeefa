"""Whether a column's commas stand between its values, or inside them as in "Paris, France"."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TypeAlias

from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.person_names import (
    AND,
    comma_pieces,
    ends_in_initial,
    is_people_column,
    name_pieces,
    split_names,
)
from hypergraph_ssl.io.tables.splitters import COMMAS, KEEP_WHOLE, MARK_SPLITTERS, Split, Splitter
from hypergraph_ssl.io.tables.votes import CellCounts, is_majority, is_stray, most_rows_pass

# Each cell that has several pieces between commas, and the number of rows that hold it.
_PieceCounts: TypeAlias = list[tuple[list[str], int]]

_TAG_COLUMN = re.compile(r"keyword|\btags?\b|\bids\b|members|terms")


def is_tag_column(folded_name: str) -> bool:
    """Whether a column's name says that its cells are lists, as of keywords."""
    return bool(_TAG_COLUMN.search(folded_name))


def find_comma_splitter(
    folded_name: str, cells: CellCounts, marked_cells: Mapping[str, CellCounts]
) -> Splitter:
    """How to split cells that hold a comma or "and": as people, as a plain list, or not at all.

    ``marked_cells`` are the column's cells that hold a mark, by that mark.
    """
    if is_people_column(folded_name) or most_rows_pass(_has_initials, cells):
        return _people_splitter(cells, marked_cells)
    if is_tag_column(folded_name) or _are_interchangeable(_in_pieces(cells.items(), comma_pieces)):
        return Splitter(COMMAS, comma_pieces)
    return KEEP_WHOLE


def _has_initials(cell: str) -> bool:
    return any(map(ends_in_initial, comma_pieces(cell)))


def _people_splitter(cells: CellCounts, marked_cells: Mapping[str, CellCounts]) -> Splitter:
    parts = ((part, n_rows) for cell, n_rows in cells.items() for part in AND.split(cell))
    inverted = _are_inverted(_in_pieces(parts, name_pieces), _count_inverted_lists(marked_cells))
    split = partial(split_names, inverted=inverted)
    separators = []
    if any(map(AND.search, cells)):
        separators.append("'and'")
    if any(len(split(cell)) > len(AND.split(cell)) for cell in cells):
        separators.append(COMMAS)
    return Splitter(" and ".join(separators), split)


def _in_pieces(texts: Iterable[tuple[str, int]], split: Split) -> _PieceCounts:
    all_pieces = ((split(text), n_rows) for text, n_rows in texts)
    return [(pieces, n_rows) for pieces, n_rows in all_pieces if len(pieces) > 1]


def _count_rows(cells: _PieceCounts) -> int:
    return sum(n_rows for _, n_rows in cells)


def _are_interchangeable(cells: _PieceCounts) -> bool:
    """Whether pieces turn up both first and later, as a list's do and "Paris, France"'s do not."""
    first: Counter[str] = Counter()
    later: Counter[str] = Counter()
    for pieces, n_rows in cells:
        first[fold(pieces[0])] += n_rows
        for piece in pieces[1:]:
            later[fold(piece)] += n_rows
    both = first & later
    is_over_a_quarter_of_pieces = 4 * len(both) > len(first)
    return is_over_a_quarter_of_pieces and not is_stray(both.total(), first.total())


def _count_inverted_lists(marked_cells: Mapping[str, CellCounts]) -> int:
    """The number of rows like "Smith, John; Lee, Kim", in which most names hold a comma."""
    return sum(
        n_rows
        for mark, cells in marked_cells.items()
        for cell, n_rows in cells.items()
        if is_majority(cell.count(","), len(MARK_SPLITTERS[mark].split(cell)))
    )


def _are_inverted(cells: _PieceCounts, n_inverted_lists: int) -> bool:
    """Whether commas stand inside names, as in "Smith, John", and not only between them."""
    n_rows = _count_rows(cells)
    unlike = [(pieces, count) for pieces, count in cells if not _looks_inverted(pieces)]
    if not is_stray(n_inverted_lists, n_inverted_lists + n_rows):
        # Other rows show the style, and it holds here unless these rows are plainly lists.
        return not _are_interchangeable(unlike)

    n_unpaired = sum(count for pieces, count in cells if len(pieces) % 2 == 1)
    n_alike = n_rows - _count_rows(unlike)
    if not is_stray(n_unpaired, n_rows) or not is_majority(n_alike, n_rows):
        return False
    first_pairs = [(pieces[:2], count) for pieces, count in cells]
    return not _are_interchangeable(first_pairs)


def _looks_inverted(pieces: list[str]) -> bool:
    """Whether the pieces pair up, and the first pair has a single word, which is no full name."""
    return len(pieces) % 2 == 0 and any(" " not in piece for piece in pieces[:2])
