"""Files of points: numpy arrays, and tables that may lack a header."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.cells import as_text
from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.grid import SAMPLE
from hypergraph_ssl.io.tables.numerals import Numerals
from hypergraph_ssl.io.tables.reading import PARQUET_SUFFIXES, FileOptions, read_spaced
from hypergraph_ssl.io.tables.votes import is_majority
from hypergraph_ssl.io.text import suffix

_MISSING_NUMBERS = ("", "nan", "na", "n/a", "#n/a", "null", "?", "-")
_FRACTION = re.compile(r" *[-+]?\d*[.,]\d+([eE][-+]?\d+)? *")


def read_npy(path: Path) -> np.ndarray:
    """The points in a .npy file, one a row."""
    try:
        # A mapped file's header cannot claim more memory than the file has.
        points = np.lib.format.open_memmap(path, "r")
    except Exception as error:  # numpy passes on whatever parsing the header raises
        raise ValueError(f"Cannot read {path.name} as a numpy array of numbers: {error}") from None
    if points.ndim != 2 or points.dtype.kind not in "biuf" or points.size == 0:
        raise ValueError(
            f"{path.name} holds {points.dtype} values of shape {points.shape}, but points are "
            "numbers in two dimensions, one row a point."
        )
    return np.array(points)


def read_point_table(
    path: Path, expect: Sequence[str], **options: Unpack[FileOptions]
) -> pd.DataFrame:
    """A table of coordinates, in its stored types. A first row of numbers is a point.

    The first row is a header in any case if it holds one of the names that we ``expect``.
    """
    table = read_spaced(path, typed=True, **options)
    first_row = [str(name) for name in table.columns]
    expected_words = {fold(name) for name in expect if not name.isdigit()}
    has_expected_name = not expected_words.isdisjoint(map(fold, first_row))
    if suffix(path) in PARQUET_SUFFIXES or has_expected_name or _looks_like_header(first_row):
        return table

    # This is what pandas writes above columns that have no names.
    counts_from_zero = len(first_row) > 1 and first_row == list(map(str, range(len(first_row))))
    first_cells = as_text(table.iloc[:SAMPLE].to_numpy(object).ravel())
    if counts_from_zero and _are_mostly_fractions(first_cells):
        raise ValueError(
            f"The first row of {path.name} counts from 0, so it may be a header or a point. "
            "Give the columns names, or write its 0 as 0.0 if it is a point."
        )
    return read_spaced(path, header=False, typed=True, **options)


def _looks_like_header(row: list[str]) -> bool:
    """Whether a row has a word, or the blank corner above an index, and few fractions."""
    cells = np.array(row, object)
    non_numbers = cells[np.isnan(Numerals(cells).values("."))]
    has_word = any(fold(text) not in _MISSING_NUMBERS for text in non_numbers)
    has_blank_corner = row[0] == ""
    return (has_word or has_blank_corner) and not _are_mostly_fractions(cells)


def _are_mostly_fractions(texts: np.ndarray) -> bool:
    n_fractions = sum(1 for text in texts if _FRACTION.fullmatch(text))
    return is_majority(n_fractions, len(texts))
