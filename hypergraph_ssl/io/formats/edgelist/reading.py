"""From an edge list to a hypergraph."""

import logging
import re

import numpy as np

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_members
from hypergraph_ssl.io.formats import integers, lines, weighted_edgelist
from hypergraph_ssl.io.formats.edgelist.cell_checks import check_cells
from hypergraph_ssl.io.formats.edgelist.column_checks import Columns
from hypergraph_ssl.io.formats.edgelist.writing import opens_in_spreadsheet, separator_for
from hypergraph_ssl.io.formats.headings import without_heading
from hypergraph_ssl.io.formats.lines import Cells
from hypergraph_ssl.io.tables.columns import tidy
from hypergraph_ssl.io.tables.formulas import restore
from hypergraph_ssl.io.text import parse_ids

_logger = logging.getLogger(__name__)

# What is left of a line of several tuples, "(0, 1), (1, 2)", without its outer brackets.
_INSIDE_OF_TUPLES = re.compile(r"^[^()\n]*\)\W*\(", re.MULTILINE)
# A whole cell in single quotation marks.
_SINGLE_QUOTED = re.compile(r"""(?:^|(?<=,)) ?'([^'"\n]*)'(?=,|$)""", re.MULTILINE)


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    """Once the separator is known, every cell is a node, but for the dicts of networkx."""
    text, declared = lines.load(path, encoding)
    if declared is None and weighted_edgelist.has_dicts(text):
        return weighted_edgelist.from_text_with_dicts(text, separator)
    if separator is None:
        separator = declared
    if separator is None:
        return _read_by_guessing(text, path)
    lines.check_separator(separator)
    cells = _integer_cells(text, separator) or lines.split(text, separator)
    return _as_hypergraph(cells, text, path)


def _read_by_guessing(text: str, path: PathLike) -> Hypergraph:
    """Work out the layout, and refuse a file that could be misread."""
    text = _without_brackets(without_heading(text))
    separator = lines.guess_separator(text)
    cells = _integer_cells(text, separator + " ") or _merge_lookalikes(lines.split(text, separator))
    columns = Columns(cells)
    # Integer ids are written without a declared separator, and such a file must open as it is.
    if separator in (",", separator_for(path)) and columns.are_sets_of_integers():
        return _as_hypergraph(cells, text, path)
    columns.refuse_matrix()
    if columns.are_weighted_pairs():
        _logger.info("%s is read as a graph, with weights in its third column.", path)
        return weighted_edgelist.from_cells(cells)
    if cells.names.dtype == object:
        check_cells(cells, text, separator)
    columns.refuse_unlike_columns()
    return _as_hypergraph(cells, text, path)


def _integer_cells(text: str, separators: str) -> Cells | None:
    """Cells whose names are ascending integers, if the text has nothing else.

    This is about ten times as fast as `lines.split`, which makes a string of each cell.
    """
    if not separators.isascii():
        return None
    if separators.startswith(" "):
        separators += "\t"
    numbers = integers.parse_lines(text, separators)
    if numbers is None:
        return None
    codes, distinct = ids.factorize(numbers.values)
    return Cells(numbers.sizes, codes, distinct.to_numpy())


def _as_hypergraph(cells: Cells, text: str, path: PathLike) -> Hypergraph:
    sizes, codes, names = cells
    sizes = sizes[sizes > 0]
    if names.dtype != object:
        return hypergraph_from_members(sizes, codes, ids.wrap(names))
    if opens_in_spreadsheet(path) and "'" in text:
        names = np.fromiter(map(restore, names), object, len(names))
    positions, nodes = ids.factorize(parse_ids(names))
    return hypergraph_from_members(sizes, positions[codes], nodes)


def _without_brackets(text: str) -> str:
    """Lines such as ``[1, 2]`` or ``{'a', 'b'}``, as Python prints them, without the brackets."""
    if not text.lstrip().startswith(("[", "{", "(")):
        return text
    stripped = [line.strip().rstrip(",") for line in text.split("\n")]
    if any(line[0] + line[-1] not in ("[]", "{}", "()") for line in stripped if line):
        return text
    inside = "\n".join(line[1:-1] for line in stripped)
    if _INSIDE_OF_TUPLES.search(inside):
        return text
    return _SINGLE_QUOTED.sub(r'"\1"', inside)


def _merge_lookalikes(cells: Cells) -> Cells:
    """Names that differ only in spacing or Unicode form take the first one's spelling."""
    joined = "".join(cells.names)
    if joined.isascii() and "  " not in joined:
        return cells
    new_codes, _ = ids.first_seen(np.array(list(map(tidy, cells.names)), object))
    _, first_spellings = np.unique(new_codes, return_index=True)
    return Cells(cells.sizes, new_codes[cells.codes], cells.names[first_spellings])
