"""Deciding by most of a column's cells, so that a few odd ones change nothing."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

CellCounts: TypeAlias = Mapping[str, int]  # each distinct cell, and the number of rows that hold it


def is_stray(count: float, total: float) -> bool:
    """Whether ``count`` cells among ``total`` are exceptions: a tenth at most, or one in five.

    >>> is_stray(10, 100), is_stray(11, 100), is_stray(1, 5), is_stray(1, 4)
    (True, False, True, False)
    """
    return 10 * count <= total or (count == 1 and total >= 5)


def is_majority(count: float, total: float) -> bool:
    """Whether ``count`` is more than half of ``total``."""
    return 2 * count > total


def most_rows_pass(test: Callable[[str], object], cells: CellCounts) -> bool:
    """Whether the cells of more than half the rows pass a test."""
    n_passed = sum(n_rows for cell, n_rows in cells.items() if test(cell))
    return is_majority(n_passed, sum(cells.values()))
