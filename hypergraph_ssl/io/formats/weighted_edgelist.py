"""A graph's edge list as networkx writes it: two nodes, then a weight or a dict of attributes."""

import ast
import re

import numpy as np
import pandas as pd

from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.adapters.attribute_dicts import from_dicts
from hypergraph_ssl.io.formats import edgelist_layout as layout
from hypergraph_ssl.io.formats import lines
from hypergraph_ssl.io.text import PathLike

_LINE_WITH_DICT = re.compile(r"\s*+[^{\n]+[^\w\n{]\{(?:[^:\n]+: .+)?\}[ \t]*(?:\n|$)")
_SEPARATOR_AT_END = re.compile(rf"[{layout.SEPARATORS}](?= *$)|.$")
_NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)\d+\(([^()]*)\)")


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    text, declared = lines.load(path, encoding)
    separator = separator or declared
    if has_dicts(text):
        return from_text_with_dicts(text, separator)
    return from_cells(*lines.split(text, separator or layout.separator(text)))


def has_dicts(text: str) -> bool:
    """Whether the first line ends in a dict, as it does with networkx's default ``data=True``."""
    return bool(_LINE_WITH_DICT.match(text))


def from_cells(sizes: np.ndarray, codes: np.ndarray, names: np.ndarray) -> Hypergraph:
    """From the result of `lines.split`. A line without a weight weighs 1, as in networkx."""
    lines.check_widths(sizes, [2, 3], "two nodes and a weight")
    weighted = np.flatnonzero(sizes == 3)
    places = np.cumsum(sizes)[weighted] - 1
    weights = np.ones(len(sizes))
    weights[weighted] = lines.require_numbers(codes[places], names, weighted)
    pairs = lines.as_ids(np.delete(codes, places), names).reshape(-1, 2)
    return Hypergraph(pairs, weights[sizes > 0])


def from_text_with_dicts(text: str, separator: str | None) -> Hypergraph:
    """The key "weight" of each line's dict gives the weight, and the others are attributes."""
    parts = [line.partition("{") for line in text.split("\n")]
    heads = [head if head.strip() else brace for head, brace, _ in parts]  # a lone dict is a cell
    if separator is None:  # it also stands between the second node and the dict
        first = next(head for head in heads if head)
        separator = _SEPARATOR_AT_END.findall(first)[0]
    sizes, codes, names = lines.split("\n".join(heads), separator)
    lines.check_widths(sizes, [2], f"two nodes divided by {separator!r} before its attributes")
    dicts = [_parse_dict(parts[line][2], line) for line in np.flatnonzero(sizes).tolist()]
    weights = [attributes.pop("weight", 1) for attributes in dicts]
    _, table = from_dicts(dicts, pd.RangeIndex(len(dicts)))
    return Hypergraph(lines.as_ids(codes, names).reshape(-1, 2), weights, edge_attributes=table)


def _parse_dict(rest: str, line: int) -> dict[str, object]:
    """The dict whose text after the opening brace is ``rest``. Only literals are evaluated."""
    if rest in ("", "}"):
        return {}
    try:
        attributes = ast.literal_eval("{" + _NUMPY_NUMBER.sub(r"\1", rest))
    except (SyntaxError, TypeError, ValueError, MemoryError, RecursionError):
        attributes = None
    if not isinstance(attributes, dict):
        raise ValueError(
            f"Line {line + 1:,} ends in {'{' + rest[:60]!r}, which is no dict of plain values. "
            "Write the graph with networkx's write_weighted_edgelist, or with data=False."
        )
    return attributes
