"""Edge lists: one hyperedge a line."""

import logging

import numpy as np
import pandas as pd

from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.formats import edgelist_layout as layout
from hypergraph_ssl.io.formats import integers, lines, weighted_edgelist
from hypergraph_ssl.io.formats.edgelist_checks import Cells
from hypergraph_ssl.io.formats.edgelist_columns import Columns
from hypergraph_ssl.io.tables.csv_cells import join_lines, to_cells
from hypergraph_ssl.io.tables.formulas import restore
from hypergraph_ssl.io.text import PathLike, parse_ids, suffix

_SPREADSHEETS = (".csv", ".tsv")
_logger = logging.getLogger(__name__)


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    """Once the separator is known, every cell is a node, but for the dicts of networkx."""
    text, declared = lines.load(path, encoding)
    if declared is None and weighted_edgelist.has_dicts(text):
        return weighted_edgelist.from_text_with_dicts(text, separator)
    separator = declared if separator is None else separator
    if guessing := separator is None:
        text = layout.without_brackets(layout.without_heading(text))
        separator = layout.separator(text)
    sizes, codes, names = _cells(text, separator, guessing)
    columns = Columns(sizes, codes, names)
    # Integer ids are written without a declared separator, and such a file must open as it is.
    has_our_separator = separator in (",", _written_separator(path))
    if guessing and not (has_our_separator and columns.are_sets_of_integers()):
        columns.refuse_matrix()
        if columns.has_weights():
            _logger.info("%s is read as a graph, with weights in its third column.", path)
            return weighted_edgelist.from_cells(sizes, codes, names)
        if names.dtype == object:
            Cells(sizes, codes, names).check(text, separator)
        columns.refuse_unlike_columns()
    if names.dtype == object:
        if suffix(path) in _SPREADSHEETS and "'" in text:
            names = np.fromiter(map(restore, names), object, len(names))
        ranks, nodes = ids.factorize(parse_ids(names))
        codes = ranks[codes]
    else:
        nodes = ids.wrap(names)
    sizes = sizes[sizes > 0]
    edges = pd.RangeIndex(len(sizes))
    return hypergraph_from_csr(build.pack(sizes, codes, None, nodes, edges), nodes, edges)


def dump(hypergraph: Hypergraph, path: PathLike, lossy: bool) -> bytes:
    nodes, members = hypergraph.nodes, hypergraph.by_edge.indices
    sizes = hypergraph.sizes()[hypergraph.sizes() > 0]
    separator = _written_separator(path)
    if nodes.dtype.kind == "i" and not (nodes < 0).any():
        losses.refuse(losses.parts(hypergraph), "An edge list", lossy)
        return integers.format_lines(sizes, nodes.to_numpy()[members], separator)
    texts, lost = losses.as_texts(nodes, "node")
    losses.refuse(losses.parts(hypergraph) + lost, "An edge list", lossy)
    quoted = to_cells(texts, protected=suffix(path) in _SPREADSHEETS)
    return f"# sep={separator}\n".encode() + join_lines(quoted, sizes, members, separator)


def _written_separator(path: PathLike) -> str:
    return "\t" if suffix(path) == ".tsv" else ","


def _cells(text: str, separator: str, guessing: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As `lines.split`, but the names are ascending integers if the text has nothing else."""
    lines.check_separator(separator)
    gaps = separator + " " * guessing + "\t" * (separator == " ")
    if separator.isascii() and (numbers := integers.parse_lines(text, gaps)):
        sizes, members = numbers
        codes, nodes = ids.factorize(members)
        return sizes, codes, nodes.to_numpy()
    sizes, codes, names = lines.split(text, separator)
    if guessing:
        codes, names = layout.merge_lookalikes(codes, names)
    return sizes, codes, names
