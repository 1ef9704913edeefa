"""Values as the cells of delimited text, and back."""

import math
import re

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.io.adapters.attribute_dicts import as_column
from hypergraph_ssl.io.tables.formulas import protect, restore
from hypergraph_ssl.io.tables.numerals import Numerals
from hypergraph_ssl.io.text import INTEGER

_BOOLEANS = {"True": True, "TRUE": True, "False": False, "FALSE": False}

# A cell is quoted if it holds a mark that any reader might split at, or starts like a comment.
_SPLITTING_MARKS = '"\r\n\t;|,'
_COMMENT_MARKS = "#%"
_NEEDS_QUOTES = re.compile(f"^[{_COMMENT_MARKS}]|[{_SPLITTING_MARKS}]")


def to_cells(texts: list[str], protected: bool = True) -> list[str]:
    """Texts with the quotation marks that they need, and by default safe in a spreadsheet."""
    if protected:
        texts = list(map(protect, texts))
    # Usually no text needs quotes, and one search of them all shows that several times faster.
    joined = "".join(texts)
    if not any(mark in joined for mark in _SPLITTING_MARKS + _COMMENT_MARKS):
        return texts
    return [
        '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
        for text in texts
    ]


def join_lines(cells: list[str], sizes: np.ndarray, chosen: np.ndarray, separator: str) -> bytes:
    """The text of ``cells[i] for i in chosen``, cut into lines of these sizes.

    No line may be empty, and no cell may hold a NUL.

    >>> join_lines(["a", "bc"], np.array([2, 1]), np.array([0, 1, 1]), ",")
    b'a,bc\\nbc\\n'
    """
    # Each cell's bytes and a closing NUL form a row of a sparse matrix. Taking rows of that copies
    # texts of any length in one pass.
    encoded = np.frombuffer("\0".join([*cells, ""]).encode(), np.uint8)
    offsets = np.append(0, np.flatnonzero(encoded == 0) + 1)
    no_columns = np.zeros(len(encoded), np.int32)
    selected = sp.csr_array((encoded, no_columns, offsets), (len(cells), 1))[chosen]

    cell_ends = selected.indptr[1:] - 1
    line_ends = cell_ends[np.cumsum(sizes) - 1]
    selected.data[cell_ends] = ord(separator)
    selected.data[line_ends] = ord("\n")
    return selected.data.tobytes()


def parse_values(texts: np.ndarray) -> pd.Series:
    """Numbers or truth values if every cell is one as Python prints it, and otherwise text.

    >>> parse_values(np.array(["1", "", "2.5"], object)).tolist()
    [1, None, 2.5]
    """
    codes, distinct = pd.factorize(texts)
    values: list[object]
    try:
        values = [_parse_value(text) if text else None for text in distinct]
    except ValueError:
        values = [restore(text) or None for text in distinct]
    column = as_column(np.fromiter(values, object, len(values)))
    return column.iloc[codes].reset_index(drop=True)


def _parse_value(text: str) -> bool | int | float:
    """The value that Python prints as exactly this text, so that "1.50" and "007" are none."""
    if text in _BOOLEANS:
        return _BOOLEANS[text]
    if INTEGER.fullmatch(text):
        return int(text)
    number = float(text)
    if repr(number) != text or not math.isfinite(number):
        raise ValueError(f"{text!r} is not a number as Python prints it.")
    return number


def with_decimal_points(texts: np.ndarray) -> np.ndarray:
    """A column of numbers with decimal points, and with no marks between thousands."""
    numerals = Numerals(texts)
    decimal = numerals.decimal_mark()
    if decimal is None:
        raise ValueError(
            f"The mark in {numerals.ambiguous[0]!r} may stand before decimals or between "
            "thousands. Write plain numbers, such as 1200 or 1.2."
        )
    return numerals.normalized(decimal)
