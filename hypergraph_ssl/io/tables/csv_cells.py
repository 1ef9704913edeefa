"""Values as the cells of delimited text, and back."""

import re

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.io.adapters.attribute_dicts import as_column
from hypergraph_ssl.io.tables.formulas import protect, restore
from hypergraph_ssl.io.tables.numerals import Numerals
from hypergraph_ssl.io.text import INTEGER

_TRUTH = {"True": True, "TRUE": True, "False": False, "FALSE": False}
_SPECIAL = re.compile('^[#%]|["\r\n\t;|,]')


def to_cells(texts: list[str], protected: bool = True) -> list[str]:
    """Texts with the quotation marks that they need, and by default safe in a spreadsheet."""
    joined = "\0" + "\0".join(texts)
    if protected and re.search(r"\0[^\w\0]", joined):
        texts = list(map(protect, texts))
    if not any(mark in joined for mark in ['"', *"\r\n\t;|,", "\0#", "\0%"]):
        return texts
    return [
        '"' + text.replace('"', '""') + '"' if _SPECIAL.search(text) else text for text in texts
    ]


def join_lines(cells: list[str], sizes: np.ndarray, chosen: np.ndarray, separator: str) -> bytes:
    """Lines of these sizes, none empty, of the chosen cells. No cell may hold a NUL.

    >>> join_lines(["a", "bc"], np.array([2, 1]), np.array([0, 1, 1]), ",")
    b'a,bc\\nbc\\n'
    """
    source = np.frombuffer("\0".join([*cells, ""]).encode(), np.uint8)
    offsets = np.append(0, np.flatnonzero(source == 0) + 1)
    # As the rows of a sparse matrix, texts of any length are copied in one pass.
    rows = sp.csr_array((source, np.zeros(len(source), np.int32), offsets), (len(cells), 1))[chosen]
    rows.data[rows.indptr[1:] - 1] = ord(separator)
    rows.data[rows.indptr[np.cumsum(sizes)] - 1] = ord("\n")
    return rows.data.tobytes()


def parse_values(texts: np.ndarray) -> pd.Series:
    """Numbers or truth values if every cell is one as Python prints it, and otherwise text.

    >>> parse_values(np.array(["1", "", "2.5"], object)).tolist()
    [1, None, 2.5]
    """
    codes, distinct = pd.factorize(texts)
    values: list[object]
    try:
        values = [_value(text) if text else None for text in distinct]
    except ValueError:
        values = [restore(text) or None for text in distinct]
    column = as_column(np.fromiter(values, object, len(values)))
    return column.iloc[codes].reset_index(drop=True)


def with_decimal_points(texts: np.ndarray) -> np.ndarray:
    """A column of numbers with decimal points, and with no marks between thousands."""
    column = Numerals(texts)
    if (decimal := column.decimal_mark()) is None:
        raise ValueError(
            f"The mark in {column.doubtful[0]!r} may stand before decimals or between thousands. "
            "Write plain numbers, such as 1200 or 1.2."
        )
    return column.plain(decimal)


def _value(text: str) -> bool | int | float:
    if text in _TRUTH:
        return _TRUTH[text]
    if INTEGER.fullmatch(text):
        return int(text)
    if repr(number := float(text)) != text or not np.isfinite(number):
        raise ValueError(text)
    return number
