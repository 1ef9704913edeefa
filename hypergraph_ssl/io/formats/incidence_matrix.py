"""The nodes x hyperedges matrix as text, as numpy, pandas and xgi save it."""

import numpy as np

from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.formats import edgelist_layout as layout
from hypergraph_ssl.io.formats import lines
from hypergraph_ssl.io.text import PathLike


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    """The first line and column hold ids if they have words, or if the corner is empty."""
    text, declared = lines.load(path, encoding)
    sizes, codes, names = lines.split(text, separator or declared or layout.separator(text))
    rows = np.flatnonzero(sizes)
    if len(rows) == 0:
        return Hypergraph()
    is_word = np.isnan(lines.as_numbers(names))
    first_line, width = codes[: sizes[rows[0]]], sizes[rows[:2]].max()
    has_empty_corner = len(first_line) == width - 1
    has_header = has_empty_corner or is_word[first_line[-1]]
    if has_header:
        sizes[rows[0]] = 0
        rows, codes = rows[1:], codes[len(first_line) :]
    lines.check_widths(sizes, [width], f"{width:,}; a matrix has 0 in its empty cells")
    grid = codes.reshape(-1, width)
    nodes = edges = None
    if has_empty_corner or is_word[grid[:, 0]].any():
        nodes, grid = lines.as_ids(grid[:, 0], names), grid[:, 1:]
    matrix = lines.require_numbers(grid, names, rows)
    if has_header:
        edges = lines.as_ids(first_line[len(first_line) - grid.shape[1] :], names)
    else:
        _refuse_possible_ids(matrix[0], matrix[1:], "line")
    if nodes is None:
        _refuse_possible_ids(matrix[:, 0], matrix[:, 1:], "column")
    return Hypergraph.from_incidence(matrix, nodes=nodes, edges=edges)


def _refuse_possible_ids(values: np.ndarray, rest: np.ndarray, part: str) -> None:
    """Numbers that count up, or stand out from zeros and ones, are likelier ids than weights."""
    if len(values) < 3 or len(np.unique(values)) < len(values):
        return
    if (values[1:] == values[:-1] + 1).all() or np.isin(rest, [0, 1]).all():
        raise ValueError(
            f"The numbers in the first {part} all differ, so they may be ids or weights. Save the "
            "matrix with both its header and its index, under an empty corner; or load it with "
            "pandas or numpy, and pass it to Hypergraph.from_incidence."
        )
