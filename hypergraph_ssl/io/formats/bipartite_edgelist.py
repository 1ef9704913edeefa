"""Bipartite edge lists, as xgi writes them."""

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_columns
from hypergraph_ssl.io.formats import lines
from hypergraph_ssl.io.formats.headings import without_heading


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    """Each line has a node and then a hyperedge."""
    text, declared = lines.load(path, encoding)
    separator = separator or declared
    if separator is None:
        text = without_heading(text)
        separator = lines.guess_separator(text)
    sizes, codes, names = lines.split(text, separator)
    lines.check_widths(sizes, [2], "a node and a hyperedge")
    node_column = lines.as_ids(codes[::2], names)
    edge_column = lines.as_ids(codes[1::2], names)
    return hypergraph_from_columns(edge_column, node_column)
