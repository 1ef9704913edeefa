"""The nodes x hyperedges matrix as text, as numpy, pandas and xgi save it."""

import numpy as np

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.formats import lines


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    """The first line and column hold ids if they have words, or if the corner is empty."""
    text, declared = lines.load(path, encoding)
    separator = separator or declared or lines.guess_separator(text)
    sizes, codes, names = lines.split(text, separator)
    filled_lines = np.flatnonzero(sizes)
    if len(filled_lines) == 0:
        return Hypergraph()
    is_word = np.isnan(lines.as_numbers(names))
    first_line = codes[: sizes[filled_lines[0]]]
    width = sizes[filled_lines[:2]].max()
    has_empty_corner = len(first_line) == width - 1

    has_header = has_empty_corner or is_word[first_line[-1]]
    if has_header:  # From here on, it counts as a blank line.
        sizes[filled_lines[0]] = 0
        filled_lines = filled_lines[1:]
        codes = codes[len(first_line) :]
    lines.check_widths(sizes, [width], f"{width:,}; a matrix has 0 in its empty cells")
    grid = codes.reshape(-1, width)

    nodes = None
    if has_empty_corner or is_word[grid[:, 0]].any():
        nodes = lines.as_ids(grid[:, 0], names)
        grid = grid[:, 1:]
    matrix = lines.require_numbers(grid, names, filled_lines)

    edges = None
    if has_header:
        n_corner_cells = len(first_line) - matrix.shape[1]
        edges = lines.as_ids(first_line[n_corner_cells:], names)
    else:
        _refuse_possible_ids(matrix[0], matrix[1:], "line")
    if nodes is None:
        _refuse_possible_ids(matrix[:, 0], matrix[:, 1:], "column")
    return Hypergraph.from_incidence(matrix, nodes=nodes, edges=edges)


def _refuse_possible_ids(first: np.ndarray, others: np.ndarray, line_or_column: str) -> None:
    """Numbers that count up, or stand out from zeros and ones, are likelier ids than weights."""
    if len(first) < 3 or len(np.unique(first)) < len(first):
        return
    counts_up = (first[1:] == first[:-1] + 1).all()
    if counts_up or np.isin(others, [0, 1]).all():
        raise ValueError(
            f"The numbers in the first {line_or_column} all differ, so they may be ids or weights. "
            "Save the matrix with both its header and its index, under an empty corner; or load "
            "it with pandas or numpy, and pass it to Hypergraph.from_incidence."
        )
