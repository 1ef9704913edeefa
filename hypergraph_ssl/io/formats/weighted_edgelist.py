"""A graph's edge list, as networkx writes it."""

import ast
import re
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.adapters.attribute_dicts import Described, from_dicts
from hypergraph_ssl.io.formats import lines

# Some text, a separator, and then "{}" or "{key: value}" up to the end of the line.
_LINE_WITH_DICT = re.compile(r"\s*+[^{\n]+[^\w\n{]\{(?:[^:\n]+: .+)?\}[ \t]*(?:\n|$)")
# One of the usual separators before any final spaces, or else the last character.
_SEPARATOR_AT_END = re.compile(rf"[{lines.SEPARATORS}](?= *$)|.$")
# numpy 2 prints its numbers as calls, such as np.float64(0.5).
_NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)\d+\(([^()]*)\)")


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    """Each line has two nodes, and then a weight, a dict of attributes or nothing."""
    text, declared = lines.load(path, encoding)
    separator = separator or declared
    if has_dicts(text):
        return from_text_with_dicts(text, separator)
    return from_cells(lines.split(text, separator or lines.guess_separator(text)))


def has_dicts(text: str) -> bool:
    """Whether the first line ends in a dict, as it does with networkx's default ``data=True``."""
    return bool(_LINE_WITH_DICT.match(text))


def from_cells(cells: lines.Cells) -> Hypergraph:
    """From lines of two nodes and a weight. A line without a weight weighs 1, as in networkx."""
    sizes, codes, names = cells
    lines.check_widths(sizes, [2, 3], "two nodes and a weight")
    weighted_lines = np.flatnonzero(sizes == 3)
    weight_cells = np.cumsum(sizes)[weighted_lines] - 1
    weights = np.ones(len(sizes))
    weights[weighted_lines] = lines.require_numbers(codes[weight_cells], names, weighted_lines)
    pairs = lines.as_ids(np.delete(codes, weight_cells), names).reshape(-1, 2)
    return Hypergraph(pairs, weights[sizes > 0])


def from_text_with_dicts(text: str, separator: str | None) -> Hypergraph:
    """The key "weight" of each line's dict gives the weight, and the others are attributes."""
    node_texts = []
    dict_texts = []
    for line in text.split("\n"):
        before, brace, after = line.partition("{")
        # A dict without nodes leaves its brace as a cell, so that the line is refused below.
        node_texts.append(before if before.strip() else brace)
        dict_texts.append(brace + after)
    if separator is None:  # It also stands between the second node and the dict.
        first_nodes = next(filter(None, node_texts))
        separator = _SEPARATOR_AT_END.findall(first_nodes)[0]
    sizes, codes, names = lines.split("\n".join(node_texts), separator)
    lines.check_widths(sizes, [2], f"two nodes divided by {separator!r} before its attributes")
    dicts = [_parse_dict(dict_texts[line], line + 1) for line in np.flatnonzero(sizes).tolist()]
    weights = [attributes.pop("weight", 1) for attributes in dicts]
    _, table = from_dicts(Described(dicts), pd.RangeIndex(len(dicts)))
    return Hypergraph(lines.as_ids(codes, names).reshape(-1, 2), weights, edge_attributes=table)


def _parse_dict(text: str, line_number: int) -> dict[str, Any]:
    """The dict at the end of a line, if there is one. Only literals are evaluated."""
    if text in ("", "{", "{}"):
        return {}
    try:
        attributes = ast.literal_eval(_NUMPY_NUMBER.sub(r"\1", text))
    except (SyntaxError, TypeError, ValueError, MemoryError, RecursionError):
        attributes = None
    if not isinstance(attributes, dict):
        raise ValueError(
            f"Line {line_number:,} ends in {text[:60]!r}, which is no dict of plain values. "
            "Write the graph with networkx's write_weighted_edgelist, or with data=False."
        )
    return attributes
