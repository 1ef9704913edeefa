"""Edge lists: one hyperedge a line."""

import contextlib
import csv
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.csv_cells import join_lines, to_cells
from hypergraph_ssl.io.formats import edgelist_layout as layout
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.formats.edgelist_checks import Cells
from hypergraph_ssl.io.formulas import restore
from hypergraph_ssl.io.text import PathLike, parse_ids, read_text, suffix, unix_lines

_SPREADSHEETS = (".csv", ".tsv")
_DECLARATION = re.compile(r'(?:# )?"?sep=([^"\n])"?[\t;|,]*\n', re.IGNORECASE)
_COMMENT = re.compile(r"\n[ \t]*[#%]+(?![^\s#%]).*")


def read(path: PathLike, encoding: str, separator: str | None = None) -> Hypergraph:
    """The hypergraph of an edge list. Nothing is guessed once the separator is known."""
    text = unix_lines(read_text(path, encoding))
    if declared := _DECLARATION.match(text):
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    if separator is not None and not re.fullmatch(r'[^\w"\r\n]', separator):
        raise ValueError(f"The separator must be one character, such as ',', not {separator!r}.")
    if "#" in text or "%" in text:  # emptied, not removed: messages count lines
        text = _COMMENT.sub("\n", "\n" + text)[1:]
    if guessing := separator is None:
        text = layout.without_brackets(layout.without_heading(text))
        separator = layout.separator(text)
    gaps = separator + " " * guessing + "\t" * (separator == " ")
    if separator.isascii() and (numbers := integers.parse_lines(text, gaps)):
        sizes, members = numbers
        codes, nodes = ids.factorize(members)
    else:
        sizes, codes, names = _cells(text, separator)
        if guessing:
            codes, names = layout.merge_lookalikes(codes, names)
            Cells(sizes, codes, names).check(text, separator)
        if suffix(path) in _SPREADSHEETS and "'" in text:
            names = np.fromiter(map(restore, names), object, len(names))
        ranks, nodes = ids.factorize(parse_ids(names))
        codes = ranks[codes]
    sizes = sizes[sizes > 0]
    edges = pd.RangeIndex(len(sizes))
    return Hypergraph._from_rows(build.pack(sizes, codes, None, nodes, edges), nodes, edges)


def dump(hypergraph: Hypergraph, path: PathLike, lossy: bool) -> bytes:
    nodes, members = hypergraph.nodes, hypergraph.by_edge.indices
    sizes = hypergraph.sizes()[hypergraph.sizes() > 0]
    separator = "\t" if suffix(path) == ".tsv" else ","
    if nodes.dtype.kind == "i" and not (nodes < 0).any():
        losses.refuse(losses.parts(hypergraph), "An edge list", lossy)
        return integers.format_lines(sizes, nodes.to_numpy()[members], separator)
    texts, lost = losses.as_texts(nodes, "node")
    losses.refuse(losses.parts(hypergraph) + lost, "An edge list", lossy)
    quoted = to_cells(texts, protected=suffix(path) in _SPREADSHEETS)
    return f"# sep={separator}\n".encode() + join_lines(quoted, sizes, members, separator)


def _cells(text: str, separator: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The number of cells with text on each line, and those cells as codes into their names."""
    if separator == " ":
        text = text.replace("\t", " ")
    if '"' in text:
        cells = list(chain.from_iterable(_quoted_rows(text, separator)))
    else:
        cells = (text + "\n").replace("\n", f"{separator}\n{separator}").split(separator)
    codes, written = pd.factorize(np.array(cells, object))
    ends = np.flatnonzero((written == "\n")[codes])
    merged, names = pd.factorize(np.array([cell.strip() or None for cell in written], object))
    codes = merged[codes]
    return np.diff(np.cumsum(codes >= 0)[ends], prepend=0), codes[codes >= 0], names


def _quoted_rows(text: str, separator: str) -> Iterator[list[str]]:
    """The cells of each line, with a line feed as the last."""
    rows = csv.reader((text + "\n").split("\n"), delimiter=separator, skipinitialspace=True)
    number = 1
    with contextlib.suppress(csv.Error):
        for row in rows:
            if rows.line_num != number:
                break
            yield [*row, "\n"]
            number += 1
        else:
            return
    raise ValueError(f"Line {number:,} opens a quotation mark and does not close it.")
