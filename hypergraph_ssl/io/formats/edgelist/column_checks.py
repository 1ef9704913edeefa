"""Files that pass for edge lists, but whose columns mean different things.

The members of a hyperedge are all alike, and each is listed once. A matrix, a bipartite edge list
and a graph with weights give themselves away by breaking that.
"""

from functools import cached_property

import numpy as np

from hypergraph_ssl.io.formats import lines
from hypergraph_ssl.io.formats.errors import (
    BIPARTITE_ADVICE,
    MATRIX_ADVICE,
    SEPARATOR_ADVICE,
    WEIGHTS_ADVICE,
    TableError,
)
from hypergraph_ssl.io.text import INTEGER

# A third column passes for weights if each of the first two has so many times its distinct values.
_NODES_PER_WEIGHT = 4


class Columns:
    """An edge list's cells, seen as the columns of its longest lines.

    The cells' names are texts, or integers if the file has nothing else.
    """

    def __init__(self, cells: lines.Cells) -> None:
        self.sizes = cells.sizes[cells.sizes > 0]
        self.codes = cells.codes
        self.names = cells.names
        self.has_texts = cells.names.dtype == object
        self.width = int(self.sizes.max(initial=0))
        self.is_rectangular = bool((self.sizes == self.width).all())
        # networkx leaves out the third cell where an edge has no weight.
        self.has_graph_shape = self.width == 3 and self.sizes.min() >= 2

    @cached_property
    def grid(self) -> np.ndarray:
        """The codes of the longest lines, as rows."""
        if self.is_rectangular:
            return self.codes.reshape(len(self.sizes), self.width)
        in_longest_line = np.repeat(self.sizes == self.width, self.sizes)
        return self.codes[in_longest_line].reshape(-1, self.width)

    @cached_property
    def values(self) -> np.ndarray:
        """Each name as a number, or NaN."""
        return lines.as_numbers(self.names) if self.has_texts else self.names

    @cached_property
    def is_decimal(self) -> np.ndarray:
        """Whether each name is written as a float: with a point or a signed exponent."""
        is_decimal = np.zeros(len(self.names), bool)
        if self.has_texts:
            is_number = np.isfinite(self.values)
            is_decimal[is_number] = [
                "." in name or "e-" in name or "e+" in name for name in self.names[is_number]
            ]
        return is_decimal

    @cached_property
    def has_repeats(self) -> bool:
        """Whether one of the longest lines has the same cell twice."""
        ascending = np.sort(self.grid)
        return bool((ascending[:, 1:] == ascending[:, :-1]).any())

    def are_sets_of_integers(self) -> bool:
        """Whether all cells are integers, and `has_repeats` finds none twice."""
        if self.has_texts and not all(map(INTEGER.fullmatch, self.names)):
            return False
        return not self.has_repeats

    def are_weighted_pairs(self) -> bool:
        """Whether at least half the lines have a third cell, and only those are decimals."""
        if not self.has_graph_shape or 2 * len(self.grid) < len(self.sizes):
            return False
        third_column = self.grid[:, 2]
        if not np.isfinite(self.values[third_column]).all():
            return False
        n_decimals_there = np.count_nonzero(self.is_decimal[third_column])
        n_decimals = np.count_nonzero(self.is_decimal[self.codes])
        return bool(n_decimals > 0 and n_decimals_there == n_decimals)

    def refuse_matrix(self) -> None:
        """Refuse rows of numbers that are mostly zeros and ones, with or without ids."""
        if len(self.sizes) < 2 or self.width < 2:
            return
        # Only a header may be short, by the empty corner above the rows' ids.
        if self.sizes[0] < self.width - 1 or (self.sizes[1:] != self.width).any():
            return
        is_word = np.isnan(self.values)
        has_header = is_word[self.codes[self.sizes[0] - 1]]  # by the last cell of the first line
        entries = self.grid
        if has_header and self.is_rectangular:  # A short header is not in the grid anyway.
            entries = entries[1:]
        if is_word[entries[:, 0]].any():
            entries = entries[:, 1:]
        if self._are_matrix_entries(entries):
            advice = f"{MATRIX_ADVICE} {WEIGHTS_ADVICE}" if self.width == 3 else MATRIX_ADVICE
            error = TableError if has_header else ValueError
            raise error(
                "The lines look like the rows of a matrix, not like lists of nodes. "
                f"{advice} {SEPARATOR_ADVICE}"
            )

    def refuse_unlike_columns(self) -> None:
        """Refuse a column that seems to hold weights, attributes or hyperedges."""
        has_columns = self.is_rectangular or self.has_graph_shape
        if not has_columns or self.width < 2 or len(self.grid) < 2:
            return
        if self._has_columns_of_two_kinds():
            sign = "One column holds only numbers, and another something else"
        elif self.width == 2 and self._is_grouped_by_second():
            sign = "The lines are grouped by their second cell, which may be a hyperedge's id"
        elif self.width > 2 and self.is_rectangular and self._third_is_unlike_nodes():
            sign = "The third column looks more like weights than like nodes"
        else:
            return
        advice = BIPARTITE_ADVICE if self.width == 2 else WEIGHTS_ADVICE
        raise ValueError(f"{sign}. {advice} {SEPARATOR_ADVICE}")

    def _are_matrix_entries(self, entries: np.ndarray) -> bool:
        n_rows, n_columns = entries.shape
        if n_rows < 2 or n_columns < 2:
            return False
        is_zero = self.values == 0
        is_binary = is_zero | (self.values == 1)
        if is_binary[entries].all():
            return True
        # Other numbers could be nodes, unless they repeat within a line or are decimals.
        is_unlike_nodes = self.has_repeats or self.is_decimal[entries[:, 0]].any()
        if n_columns < 3 or not is_unlike_nodes or np.isnan(self.values)[entries].any():
            return False
        n_rows_with_zero = np.count_nonzero(is_zero[entries].any(axis=1))
        # The first line and the first column may be numbers that pandas gave as ids.
        return bool(2 * n_rows_with_zero >= n_rows or is_binary[entries[1:, 1:]].all())

    def _has_columns_of_two_kinds(self) -> bool:
        """Whether the columns differ in kind: words, whole numbers or fractions."""
        is_number = np.isfinite(self.values)
        if not self.has_texts or not is_number.any():
            return False
        share_of_numbers = is_number[self.grid].mean(axis=0)
        holds_words = share_of_numbers < 0.5
        holds_numbers = share_of_numbers == 1
        has_fraction = (self.values > np.floor(self.values))[self.grid].any(axis=0)
        kinds = holds_words, holds_numbers & has_fraction, holds_numbers & ~has_fraction
        return sum(columns.any() for columns in kinds) > 1

    def _is_grouped_by_second(self) -> bool:
        """xgi lists each hyperedge's members together; a graph is listed by its first column."""
        first, second = self.grid.T
        second_runs = _run_lengths(second)
        return (
            _is_grouped(second)
            and len(second_runs) < len(_run_lengths(first))
            and int(np.count_nonzero(second_runs > 1)) > 1
        )

    def _third_is_unlike_nodes(self) -> bool:
        """Whether it has only a few numbers, or repeats a node in lines grouped as a graph's."""
        first, second, third = self.grid.T[:3]
        if np.isnan(self.values[third]).any():
            return False
        n_nodes = min(_count_distinct(first), _count_distinct(second))
        if _NODES_PER_WEIGHT * _count_distinct(third) <= n_nodes:
            return True
        return self.width == 3 and len(self.grid) > 2 and _is_grouped(first) and self.has_repeats


def _is_grouped(codes: np.ndarray) -> bool:
    """Whether equal codes always stand together."""
    return len(_run_lengths(codes)) == _count_distinct(codes)


def _run_lengths(codes: np.ndarray) -> np.ndarray:
    """The length of each stretch of equal codes."""
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    return np.diff(starts, append=len(codes))


def _count_distinct(codes: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(codes)))
