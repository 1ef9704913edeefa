"""Matrix Market files that hold the nodes x hyperedges incidence matrix.

scipy writes them, but its reader is not used: it reads 2,5 as 2, and allocates whatever a header
claims.
"""

import contextlib
import re
from io import BytesIO
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse as sp

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core import incidence
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.directions import AnyHypergraph, undirected
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.text import NUMBER, read_text, unix_lines

_HEADER = re.compile(
    r"\s*%%MatrixMarket[ \t]+matrix[ \t]+(\w+)[ \t]+([\w-]+)[ \t]+([\w-]+)[ \t]*\n"
    r"(?:[ \t]*(?:%.*)?\n)*+"  # comments and blank lines
    r"[ \t]*(\d{1,18}(?:[ \t]+\d{1,18}){1,2})[ \t]*\n",  # two or three sizes
    re.IGNORECASE | re.ASCII,
)
_LAYOUTS = ("coordinate", "array")
_SYMMETRIES = ("general", "symmetric", "hermitian")
_NUMBERS_PER_VALUE = {
    "pattern": 0,
    "integer": 1,
    "unsigned-integer": 1,
    "real": 1,
    "double": 1,
    "complex": 2,
}


class _Header(NamedTuple):
    n_rows: int
    n_columns: int
    n_entries: int
    field: str
    is_dense: bool  # The entries are then only values, column by column.
    is_symmetric: bool  # The entries are then those of one triangle.

    @property
    def numbers_per_entry(self) -> int:
        per_value = _NUMBERS_PER_VALUE[self.field]
        return max(per_value, 1) if self.is_dense else 2 + per_value


def read(path: PathLike, encoding: str) -> Hypergraph:
    """Nodes and hyperedges are numbered from 0, as in scipy."""
    text = unix_lines(read_text(path, encoding)) + "\n"
    match = _HEADER.match(text)
    if not match:
        raise ValueError("A Matrix Market file starts with a %%MatrixMarket line, then its sizes.")
    header = _parse_header(*map(str.lower, match.groups()))
    first_line_number = match[0].count("\n") + 1
    entries, line_numbers = _parse_entries(
        text[match.end() :], header.numbers_per_entry, first_line_number
    )
    if len(entries) != header.n_entries:
        raise ValueError(
            f"The header promises {header.n_entries:,} entries, but {len(entries):,} follow."
        )
    integers.check_claim(header.n_rows, header.n_entries, "rows")
    integers.check_claim(header.n_columns, header.n_entries, "columns")
    if header.field == "complex":
        entries = _without_imaginary_parts(entries, line_numbers)

    if header.is_dense:
        rows, columns, weights = _dense_cells(entries[:, 0], header)
    else:
        rows, columns, weights = _listed_cells(entries, header, line_numbers)
    if header.is_symmetric:
        rows, columns, weights = _with_mirror_images(rows, columns, weights)
    # As in scipy, the values of a cell that is listed twice add up.
    by_column = sp.csr_array((weights, (columns, rows)), (header.n_columns, header.n_rows))
    nodes = pd.RangeIndex(header.n_rows)
    edges = pd.RangeIndex(header.n_columns)
    return hypergraph_from_csr(incidence.pack_matrix(by_column, nodes, edges), nodes, edges)


def dump(hypergraph: AnyHypergraph, path: PathLike, lossy: bool) -> bytes:
    """The coordinate layout, with values only if there are incidence weights."""
    lost = losses.extras_beyond(
        hypergraph, "hyperedge ids", "isolated nodes", "empty hyperedges", "incidence weights"
    )
    by_edge = undirected(hypergraph).by_edge
    rows = _coordinates(by_edge.indices, hypergraph.nodes, "node", lost)
    columns = _coordinates(by_edge.entry_rows(), hypergraph.edges, "hyperedge", lost)
    losses.refuse(lost, "Matrix Market", lossy)
    shape = hypergraph.n_nodes, hypergraph.n_edges
    matrix = sp.coo_array((by_edge.entry_values(), (rows, columns)), shape)
    field = "pattern" if by_edge.values is None else "real"
    file = BytesIO()
    scipy.io.mmwrite(file, matrix, " rows are nodes, columns hyperedges", field, symmetry="general")
    return file.getvalue()


def _parse_header(layout: str, field: str, symmetry: str, sizes: str) -> _Header:
    if symmetry == "skew-symmetric":
        raise ValueError(
            "A skew-symmetric matrix has negative entries, and weights cannot be negative. "
            "Save its absolute values."
        )
    for word, choices in (layout, _LAYOUTS), (field, _NUMBERS_PER_VALUE), (symmetry, _SYMMETRIES):
        if word not in choices:
            raise ValueError(f"An incidence matrix is {' or '.join(choices)}, not {word[:20]}.")
    is_dense = layout == "array"
    is_symmetric = symmetry != "general"
    numbers = list(map(int, sizes.split()))
    n_rows, n_columns = numbers[:2]
    if len(numbers) != (2 if is_dense else 3) or (is_symmetric and n_rows != n_columns):
        raise ValueError(f"The sizes {sizes!r} do not suit a {symmetry} {layout} matrix.")
    if not is_dense:
        n_entries = numbers[2]
    elif is_symmetric:
        n_entries = n_rows * (n_rows + 1) // 2
    else:
        n_entries = n_rows * n_columns
    return _Header(n_rows, n_columns, n_entries, field, is_dense, is_symmetric)


def _parse_entries(body: str, width: int, first_line_number: int) -> tuple[np.ndarray, np.ndarray]:
    """A row of ``width`` numbers for each line that has any, and those lines' numbers."""
    whole = integers.parse_lines(body)  # Where it applies, it is four times as fast as loadtxt.
    if whole is not None and np.isin(whole.sizes, [0, width]).all():
        return whole.values.reshape(-1, width), np.flatnonzero(whole.sizes) + first_line_number

    lines = re.sub("%.*", "", body).split("\n")
    filled = np.flatnonzero(list(map(bool, map(str.strip, lines))))
    if len(filled) == 0:  # loadtxt would warn.
        return np.zeros((0, width)), filled
    with contextlib.suppress(ValueError):
        entries = np.loadtxt(lines, comments=None, ndmin=2)
        if entries.shape == (len(filled), width):
            return entries, filled + first_line_number
    valid = re.compile(rf"[ \t]*{NUMBER}([ \t]+{NUMBER}){{{width - 1}}}[ \t]*")
    bad = next(line for line in filled if not valid.fullmatch(lines[line]))
    raise ValueError(
        f"Line {bad + first_line_number:,} should have {width} numbers: {lines[bad][:60]!r}."
    )


def _without_imaginary_parts(entries: np.ndarray, line_numbers: np.ndarray) -> np.ndarray:
    is_complex = entries[:, -1] != 0
    if is_complex.any():
        raise ValueError(
            f"Line {line_numbers[is_complex.argmax()]:,} has a complex number, and weights are "
            "real. Save the absolute values or the real parts."
        )
    return entries[:, :-1]


def _dense_cells(values: np.ndarray, header: _Header) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and values of the cells that are not 0."""
    if header.is_symmetric:
        # The lower triangle by columns is the upper triangle by rows, transposed.
        columns, rows = np.triu_indices(header.n_rows)
    else:
        columns, rows = np.divmod(np.arange(len(values)), max(header.n_rows, 1))
    is_member = values != 0
    return rows[is_member], columns[is_member], values[is_member]


def _listed_cells(
    entries: np.ndarray, header: _Header, line_numbers: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and values of all entries, those of the value 0 too."""
    places = entries[:, :2]
    is_whole = np.floor(places) == places
    is_valid = is_whole & (places >= 1) & (places <= [header.n_rows, header.n_columns])
    if not is_valid.all():
        line = line_numbers[is_valid.all(axis=1).argmin()]
        raise ValueError(
            f"Line {line:,} names no cell of a {header.n_rows:,} x {header.n_columns:,} matrix, "
            "counting from 1."
        )
    rows, columns = places.T.astype(np.int64) - 1
    # A pattern's values are Boolean, so that a cell which is listed twice still weighs 1.
    values = np.ones(len(entries), bool) if header.field == "pattern" else entries[:, 2]
    return rows, columns, values


def _with_mirror_images(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    off_diagonal = rows != columns
    return (
        np.append(rows, columns[off_diagonal]),
        np.append(columns, rows[off_diagonal]),
        np.append(values, values[off_diagonal]),
    )


def _coordinates(positions: np.ndarray, index: pd.Index, kind: str, lost: list[str]) -> np.ndarray:
    """The ids at these positions if all are from 0 to n − 1. Otherwise the ids are ``lost``."""
    integers.check_claim(len(index), len(positions), f"{kind}s")  # Or it could not be read.
    if losses.are_consecutive(index, first=0):
        return index.to_numpy(np.int64)[positions]
    lost.append(f"{kind} ids")
    return positions
