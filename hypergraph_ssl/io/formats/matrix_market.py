"""Matrix Market files that hold the nodes x hyperedges incidence matrix."""

import contextlib
import re
from io import BytesIO

import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse as sp

from hypergraph_ssl.core import build
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.text import NUMBER, PathLike, read_text, unix_lines

_HEADER = re.compile(
    r"\s*%%MatrixMarket[ \t]+matrix[ \t]+(\w+)[ \t]+([\w-]+)[ \t]+([\w-]+)[ \t]*\n"
    r"(?:[ \t]*(?:%.*)?\n)*+[ \t]*(\d{1,18}(?:[ \t]+\d{1,18}){1,2})[ \t]*\n",
    re.IGNORECASE | re.ASCII,
)
# How many numbers make one value of each field.
_FIELDS = {"pattern": 0, "integer": 1, "unsigned-integer": 1, "real": 1, "double": 1, "complex": 2}
_WORDS = ("coordinate", "array"), tuple(_FIELDS), ("general", "symmetric", "hermitian")


def read(path: PathLike, encoding: str) -> Hypergraph:
    """scipy's reader is not used: it reads 2,5 as 2 and allocates whatever a header claims."""
    text = unix_lines(read_text(path, encoding)) + "\n"
    if not (header := _HEADER.match(text)):
        raise ValueError("A Matrix Market file starts with a %%MatrixMarket line, then its sizes.")
    layout, field, symmetry, sizes = map(str.lower, header.groups())
    if symmetry == "skew-symmetric":
        raise ValueError(
            "A skew-symmetric matrix has negative entries, and weights cannot be negative. "
            "Save its absolute values."
        )
    for word, choices in zip((layout, field, symmetry), _WORDS, strict=True):
        if word not in choices:
            raise ValueError(f"An incidence matrix is {' or '.join(choices)}, not {word[:20]}.")
    n, m, *stated = map(int, sizes.split())
    dense, mirrored = layout == "array", symmetry != "general"
    if dense == bool(stated) or (mirrored and n != m):
        raise ValueError(f"The sizes {sizes!r} do not suit a {symmetry} {layout} matrix.")
    count = stated[0] if stated else n * (n + 1) // 2 if mirrored else n * m
    width = max(_FIELDS[field], 1) if dense else 2 + _FIELDS[field]
    entries, lines = _entries(text[header.end() :], width, header[0].count("\n") + 1)
    if len(entries) != count:
        raise ValueError(f"The header promises {count:,} entries, but {len(entries):,} follow.")
    integers.check_claim(n, count, "rows")
    integers.check_claim(m, count, "columns")
    if field == "complex":
        if (imaginary := entries[:, -1] != 0).any():
            raise ValueError(
                f"Line {lines[imaginary.argmax()]:,} has a complex number, and weights are real. "
                "Save the absolute values or the real parts."
            )
        entries = entries[:, :-1]
    if dense:  # column by column; of a symmetric matrix, the lower triangle
        places = np.triu_indices(n) if mirrored else np.divmod(np.arange(count), max(n, 1))
        entries = np.column_stack([places[1] + 1, places[0] + 1, entries])[entries[:, 0] != 0]
    indices = entries[:, :2]
    if (outside := ((indices < 1) | (indices > [n, m]) | (np.floor(indices) != indices))).any():
        line = lines[outside.any(axis=1).argmax()]
        raise ValueError(f"Line {line:,} names no cell of a {n:,} x {m:,} matrix, counting from 1.")
    members, owners = indices.T.astype(np.int64) - 1
    weights = entries[:, 2] if entries.shape[1] > 2 else np.ones(len(entries), bool)
    if mirrored:
        off = members != owners
        members, owners = np.append(members, owners[off]), np.append(owners, members[off])
        weights = np.append(weights, weights[off])
    # As in scipy, the values of a cell that is listed twice add up.
    matrix = sp.csr_array((weights, (owners, members)), (m, n))
    nodes, edges = pd.RangeIndex(n), pd.RangeIndex(m)
    values = None if (matrix.data == 1).all() else matrix.data
    rows = build.pack(np.diff(matrix.indptr), matrix.indices, values, nodes, edges)
    return hypergraph_from_csr(rows, nodes, edges)


def _entries(body: str, width: int, first: int) -> tuple[np.ndarray, np.ndarray]:
    """A row of numbers for each line that has any, and the lines' numbers."""
    if (numbers := integers.parse_lines(body)) and np.isin(numbers[0], [0, width]).all():
        return numbers[1].reshape(-1, width), np.flatnonzero(numbers[0]) + first
    texts = (re.sub("%.*", "", body) if "%" in body else body).split("\n")
    lines = np.flatnonzero(list(map(bool, map(str.strip, texts))))
    with contextlib.suppress(ValueError):
        entries = np.loadtxt(texts, comments=None, ndmin=2) if len(lines) else np.zeros((0, width))
        if entries.shape == (len(lines), width):
            return entries, lines + first
    valid = re.compile(rf"[ \t]*{NUMBER}([ \t]+{NUMBER}){{{width - 1}}}[ \t]*").fullmatch
    bad = next(line for line in lines if not valid(texts[line]))
    raise ValueError(f"Line {bad + first:,} should have {width} numbers: {texts[bad][:60]!r}.")


def dump(hypergraph: Hypergraph, path: PathLike, lossy: bool) -> bytes:
    held = "hyperedge ids", "isolated nodes", "empty hyperedges", "incidence weights"
    lost, rows, places = losses.parts(hypergraph, *held), hypergraph.by_edge, []
    for kind, index, used in [
        ("node", hypergraph.nodes, rows.indices),
        ("hyperedge", hypergraph.edges, rows.entry_rows()),
    ]:
        integers.check_claim(len(index), len(used), f"{kind}s")
        numbers = losses.as_numbers(index, 0)
        places.append(used if numbers is None else numbers[used])
        lost += [f"{kind} ids"] * (numbers is None)
    losses.refuse(lost, "Matrix Market", lossy)
    values = np.ones(len(rows.indices)) if rows.values is None else rows.values
    matrix = sp.coo_array((values, places), (hypergraph.n_nodes, hypergraph.n_edges))
    field = "pattern" if rows.values is None else "real"
    file = BytesIO()
    scipy.io.mmwrite(file, matrix, " rows are nodes, columns hyperedges", field, symmetry="general")
    return file.getvalue()
