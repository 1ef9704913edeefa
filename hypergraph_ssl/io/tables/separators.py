"""What separates the values in a column's cells, by a vote of the rows.

A row votes for the one separator that its cell shows, and abstains if it shows none. Commas are
weaker than the marks of `splitters`: they often stand inside one value, so they count only in a
cell without a mark, and only in a column that lists things with them.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import partial

from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.commas import find_comma_splitter
from hypergraph_ssl.io.tables.person_names import (
    AND,
    ends_in_initial,
    is_people_column,
    split_names,
)
from hypergraph_ssl.io.tables.splitters import (
    BARS,
    COMMAS,
    KEEP_WHOLE,
    MARK_SPLITTERS,
    SEMICOLONS,
    Split,
    Splitter,
    commonest_mark,
)
from hypergraph_ssl.io.tables.votes import CellCounts, is_majority, most_rows_pass

# Scopus ends each reference with its year, and also puts semicolons between its authors.
_ENDS_IN_YEAR = re.compile(r"\(\d{4}\)$")
_REFERENCE_SPLITTER = Splitter("';' after a year", re.compile(r"(?<=\(\d{4}\));").split)


def find_splitter(folded_name: str, cells: CellCounts) -> Splitter:
    """The way to split that most rows of the column with this name show.

    >>> splitter = find_splitter("keywords", {"rivers, lakes": 30, "ice; snow": 1, "rain": 90})
    >>> splitter.description, splitter.split("rivers, lakes"), splitter.split("ice; snow")
    ("','", ['rivers', 'lakes'], ['ice', ' snow'])
    """
    lists_people = is_people_column(folded_name)
    marked_cells, unmarked_cells = _group_by_mark(cells, lists_people)
    votes = Counter({mark: sum(group.values()) for mark, group in marked_cells.items()})
    splitters = dict(MARK_SPLITTERS)
    splitters[COMMAS], votes[COMMAS] = _poll_commas(
        folded_name, unmarked_cells, marked_cells, best_mark_votes=max(votes.values())
    )
    [(winner, winning_votes)] = votes.most_common(1)
    if winning_votes == 0:
        return KEEP_WHOLE
    if "ref" in folded_name and most_rows_pass(_ENDS_IN_YEAR.search, cells):
        splitters[SEMICOLONS] = _REFERENCE_SPLITTER

    # Joined exports list values in several ways, so a close runner-up is a separator too.
    elected = [name for name, count in votes.most_common() if _is_close(count, winning_votes)]
    # A semicolon or bar is hardly ever part of a cell's only value, however few cells have one.
    separators = dict.fromkeys([*elected, SEMICOLONS, BARS])
    mark_splits = [splitters[name].split for name in separators if name != COMMAS and votes[name]]

    comma_split = splitters[COMMAS].split
    if winner == COMMAS and mark_splits:
        known = {fold(value) for cell in unmarked_cells for value in comma_split(cell)}
        mark_splits = [partial(_split_at_both, split, comma_split, known) for split in mark_splits]
    if COMMAS in elected:
        fallback = comma_split
    else:
        fallback = _split_initialled_names if lists_people else KEEP_WHOLE.split

    description = " or ".join(splitters[name].description for name in elected)
    return Splitter(description, partial(_split_by_first_that_applies, mark_splits, fallback))


def _is_close(votes: int, winning_votes: int) -> bool:
    """Whether a separator has over half as many votes as the winner."""
    return is_majority(votes, winning_votes)


def _group_by_mark(
    cells: CellCounts, lists_people: bool
) -> tuple[Mapping[str, CellCounts], CellCounts]:
    """The cells by their commonest mark, and the cells that have none."""
    marked: dict[str, dict[str, int]] = {mark: {} for mark in MARK_SPLITTERS}
    unmarked: dict[str, int] = {}
    for cell, n_rows in cells.items():
        mark = commonest_mark(cell, lists_people)
        group = unmarked if mark is None else marked[mark]
        group[cell] = n_rows
    return marked, unmarked


def _poll_commas(
    folded_name: str,
    unmarked_cells: CellCounts,
    marked_cells: Mapping[str, CellCounts],
    best_mark_votes: int,
) -> tuple[Splitter, int]:
    """How to split at commas and "and", and the number of rows that this would split."""
    cells = {
        cell: n_rows for cell, n_rows in unmarked_cells.items() if "," in cell or AND.search(cell)
    }
    if not _is_close(sum(cells.values()), best_mark_votes):  # they cannot even be a runner-up
        return KEEP_WHOLE, 0
    splitter = find_comma_splitter(folded_name, cells, marked_cells)
    if not splitter.description:
        return KEEP_WHOLE, 0
    return splitter, sum(n_rows for cell, n_rows in cells.items() if len(splitter.split(cell)) > 1)


def _split_by_first_that_applies(mark_splits: list[Split], fallback: Split, cell: str) -> list[str]:
    for split in mark_splits:
        values = split(cell)
        if len(values) > 1:
            return values
    return fallback(cell)


def _split_at_both(mark_split: Split, comma_split: Split, known: set[str], cell: str) -> list[str]:
    """Split at a mark, and then at commas wherever that gives a value ``known`` from other rows."""
    parts = mark_split(cell)
    if len(parts) == 1:
        return parts
    values = []
    for part in parts:
        pieces = comma_split(part)
        values += [part] if known.isdisjoint(map(fold, pieces)) else pieces
    return values


def _split_initialled_names(cell: str) -> list[str]:
    """The names of "Smith J., Lee K." or "Smith, J., Lee, K.", which cannot be misread."""
    names = split_names(cell, inverted=False)
    return names if all(map(ends_in_initial, names)) else [cell]
