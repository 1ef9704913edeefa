"""Files that pass for edge lists, but whose columns mean different things.

The members of a hyperedge are all alike, and each is listed once. A matrix, a bipartite edge list
and a graph with weights give themselves away by breaking that.
"""

from functools import cached_property

import numpy as np

from hypergraph_ssl.io.formats import lines
from hypergraph_ssl.io.formats.edgelist_checks import AS_IT_IS, MATRIX_ADVICE, TableError
from hypergraph_ssl.io.text import INTEGER

_WEIGHTS_ADVICE = "For two nodes and a weight on each line, name the format 'weighted_edgelist'."
_BIPARTITE_ADVICE = "For a node and a hyperedge on each line, name the format 'bipartite_edgelist'."


class Columns:
    """An edge list's cells, as codes into ``names``, which are texts or integers."""

    def __init__(self, sizes: np.ndarray, codes: np.ndarray, names: np.ndarray) -> None:
        self.sizes, self.codes, self.names = sizes[sizes > 0], codes, names
        self.width = int(self.sizes.max(initial=0))
        self.is_rectangular = bool((self.sizes == self.width).all())
        # networkx leaves out the third cell where an edge has no weight.
        self.is_graph = self.width == 3 and self.sizes.min() >= 2

    @cached_property
    def grid(self) -> np.ndarray:
        """The codes of the longest lines, as rows."""
        if self.is_rectangular:
            return self.codes.reshape(len(self.sizes), self.width)
        return self.codes[np.repeat(self.sizes == self.width, self.sizes)].reshape(-1, self.width)

    @cached_property
    def values(self) -> np.ndarray:
        """Each name as a number, or NaN."""
        return self.names if self.names.dtype.kind == "i" else lines.as_numbers(self.names)

    @cached_property
    def is_decimal(self) -> np.ndarray:
        """Whether each name is written as a float: with a point or a signed exponent."""
        decimal = np.zeros(len(self.names), bool)
        if self.names.dtype.kind != "i":
            numbers = np.flatnonzero(np.isfinite(self.values))
            decimal[numbers] = ["." in n or "e-" in n or "e+" in n for n in self.names[numbers]]
        return decimal

    @cached_property
    def has_repeats(self) -> bool:
        """Whether one of the longest lines has the same cell twice."""
        ascending = (self.grid[:, 1:] > self.grid[:, :-1]).all()
        return not ascending and not np.diff(np.sort(self.grid)).all()

    def are_sets_of_integers(self) -> bool:
        """Whether all cells are integers, and `has_repeats` finds none twice."""
        if self.names.dtype == object and not all(map(INTEGER.fullmatch, self.names)):
            return False
        return not self.has_repeats

    def has_weights(self) -> bool:
        """Whether this is a graph, with decimals in the third column and nowhere else."""
        if not self.is_graph or 2 * len(self.grid) < len(self.sizes):
            return False
        third = self.grid[:, 2]
        decimals = np.count_nonzero(self.is_decimal[third])
        only_there = decimals == np.count_nonzero(self.is_decimal[self.codes])
        return bool(decimals and only_there and np.isfinite(self.values[third]).all())

    def refuse_matrix(self) -> None:
        """Refuse rows of numbers that are mostly zeros and ones, with or without ids."""
        body_is_even = len(self.sizes) > 1 and (self.sizes[1:] == self.width).all()
        if not body_is_even or self.width < 2 or self.sizes[0] < self.width - 1:
            return
        has_header = np.isnan(self.values[self.codes[self.sizes[0] - 1]])
        grid = self.grid[1:] if has_header and self.is_rectangular else self.grid
        if np.isnan(self.values[grid[:, 0]]).any():
            grid = grid[:, 1:]
        if self._is_matrix(grid):
            advice = f"{MATRIX_ADVICE} {_WEIGHTS_ADVICE}" if self.width == 3 else MATRIX_ADVICE
            raise (TableError if has_header else ValueError)(
                "The lines look like the rows of a matrix, not like lists of nodes. "
                f"{advice} {AS_IT_IS}"
            )

    def refuse_unlike_columns(self) -> None:
        """Refuse a column that seems to hold weights, attributes or hyperedges."""
        if not (self.is_rectangular or self.is_graph) or self.width < 2 or len(self.grid) < 2:
            return
        if self._has_columns_of_two_kinds():
            doubt = "One column holds only numbers, and another something else"
        elif self.width == 2 and self._is_grouped_by_second():
            doubt = "The lines are grouped by their second cell, which may be a hyperedge's id"
        elif self.width > 2 and self.is_rectangular and self._third_is_unlike_nodes():
            doubt = "The third column looks more like weights than like nodes"
        else:
            return
        advice = _BIPARTITE_ADVICE if self.width == 2 else _WEIGHTS_ADVICE
        raise ValueError(f"{doubt}. {advice} {AS_IT_IS}")

    def _is_matrix(self, grid: np.ndarray) -> bool:
        if len(grid) < 2 or grid.shape[1] < 2:
            return False
        is_binary = (self.values == 0) | (self.values == 1)
        if is_binary[grid[0]].all() and is_binary[grid].all():
            return True
        if grid.shape[1] < 3 or not (self.has_repeats or self.is_decimal[grid[:, 0]].any()):
            return False
        if np.isnan(self.values)[grid].any():
            return False
        rows_with_zero = np.count_nonzero((self.values == 0)[grid].any(axis=1))
        # The first line and the first column may be numbers that pandas gave as ids.
        return bool(2 * rows_with_zero >= len(grid) or is_binary[grid[1:, 1:]].all())

    def _has_columns_of_two_kinds(self) -> bool:
        """Whether the columns differ in kind: words, whole numbers or fractions."""
        if self.names.dtype.kind == "i" or not (is_number := np.isfinite(self.values)).any():
            return False
        share_of_numbers = is_number[self.grid].mean(axis=0)
        numbers, words = share_of_numbers == 1, share_of_numbers < 0.5
        has_fractions = (self.values > np.floor(self.values))[self.grid].any(axis=0)
        kinds = words, numbers & has_fractions, numbers & ~has_fractions
        return sum(kind.any() for kind in kinds) > 1

    def _is_grouped_by_second(self) -> bool:
        """xgi lists each hyperedge's members together; a graph is listed by its first column."""
        first, second = _run_lengths(self.grid[:, 0]), _run_lengths(self.grid[:, 1])
        is_grouped = len(second) == _count_distinct(self.grid[:, 1])
        return is_grouped and len(second) < len(first) and int((second > 1).sum()) > 1

    def _third_is_unlike_nodes(self) -> bool:
        """Whether it has only a few numbers, or repeats a node in lines grouped as a graph's."""
        if np.isnan(self.values[self.grid[:, 2]]).any():
            return False
        first, second, third = map(_count_distinct, self.grid.T[:3])
        if 4 * third <= min(first, second):
            return True
        is_grouped = len(_run_lengths(self.grid[:, 0])) == first
        return is_grouped and self.width == 3 and len(self.grid) > 2 and self.has_repeats


def _run_lengths(codes: np.ndarray) -> np.ndarray:
    """The length of each stretch of equal codes."""
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    return np.diff(starts, append=len(codes))


def _count_distinct(codes: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(codes)))
