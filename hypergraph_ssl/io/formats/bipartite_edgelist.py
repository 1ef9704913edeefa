"""Bipartite edge lists as xgi writes them: a node and then a hyperedge on each line."""

from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_columns
from hypergraph_ssl.io.formats import edgelist_layout as layout
from hypergraph_ssl.io.formats import lines
from hypergraph_ssl.io.text import PathLike


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    text, declared = lines.load(path, encoding)
    separator = separator or declared
    if separator is None:
        text = layout.without_heading(text)
        separator = layout.separator(text)
    sizes, codes, names = lines.split(text, separator)
    lines.check_widths(sizes, [2], "a node and a hyperedge")
    nodes, edges = lines.as_ids(codes[::2], names), lines.as_ids(codes[1::2], names)
    return hypergraph_from_columns(edges, nodes)
