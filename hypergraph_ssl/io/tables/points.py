"""Files of points, and columns of numbers."""

import re
from collections.abc import Hashable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.columns import as_objects, as_text, cell_text, find_column, fold
from hypergraph_ssl.io.tables.grid import SAMPLE
from hypergraph_ssl.io.tables.numerals import Numerals
from hypergraph_ssl.io.tables.reading import PARQUET, read_spaced
from hypergraph_ssl.io.text import suffix

NO_NUMBER = ("na", "n/a", "#n/a", "null", "?", "-")


def read_npy(path: Path) -> np.ndarray:
    try:  # mapped, so that a false header cannot claim more memory than the file has
        points = np.lib.format.open_memmap(path, "r")
    except Exception as error:  # numpy passes on whatever parsing the header raises
        raise ValueError(f"Cannot read {path.name} as a numpy array of numbers: {error}") from None
    if points.ndim != 2 or points.dtype.kind not in "biuf" or not points.size:
        raise ValueError(
            f"{path.name} holds {points.dtype} values of shape {points.shape}, but points are "
            "numbers in two dimensions, one row a point."
        )
    return np.array(points)


def read_point_table(path: Path, expect: Sequence[str], **options: Any) -> pd.DataFrame:
    """A table of coordinates. A first row of numbers is a point, not a header."""
    table = read_spaced(path, **options)
    names = [str(name) for name in table.columns]
    is_expected = any(fold(name) in map(fold, names) and not name.isdigit() for name in expect)
    if suffix(path) in PARQUET or is_expected or _is_header(names):
        return table
    counts_columns = len(names) > 1 and names == list(map(str, range(len(names))))
    if counts_columns and _mostly_fractions(as_text(table.iloc[:SAMPLE].to_numpy(object).ravel())):
        raise ValueError(
            f"The first row of {path.name} counts from 0, so it may be a header or a point. "
            "Give the columns names, or write its 0 as 0.0 if it is a point."
        )
    return read_spaced(path, header=False, **options)


def _is_header(names: list[str]) -> bool:
    """Whether a first row has a word, or the blank corner of an index, and few decimals."""
    cells = np.array(names, object)
    words = cells[np.isnan(Numerals(cells).values("."))]
    has_word = any(fold(word) not in ("", "nan", *NO_NUMBER) for word in words)
    return (has_word or not names[0]) and not _mostly_fractions(cells)


def _mostly_fractions(texts: np.ndarray) -> bool:
    fractions = sum(bool(re.fullmatch(r" *[-+]?\d*[.,]\d+([eE][-+]?\d+)? *", x)) for x in texts)
    return 2 * fractions > len(texts)


def as_numbers(
    table: pd.DataFrame, columns: Sequence[Hashable], decimal: str | None = None
) -> np.ndarray:
    """The named columns as a matrix. A cell that is not a finite number is an error.

    ``decimal`` is the mark by which to read a cell such as "1.200"; by default other cells tell.
    """
    numbers = np.empty((len(table), len(columns)))
    written: dict[int, tuple[np.ndarray | slice, Numerals]] = {}
    chosen = [table.iloc[:, find_column(table, name)] for name in columns]
    for i, column in enumerate(chosen):
        if column.dtype.kind in "biuf":
            numbers[:, i] = column.to_numpy(float, na_value=np.nan)
            continue
        cells = as_objects(column)
        if pd.api.types.infer_dtype(cells, skipna=False) == "string":
            written[i] = slice(None), Numerals(cells)
        else:  # a workbook's numbers have no marks to read, even beside numbers typed as text
            stored = np.array([isinstance(cell, int | float | Decimal) for cell in cells], bool)
            numbers[stored, i] = cells[stored]
            written[i] = ~stored, Numerals(as_text(cells[~stored]))

    # Semicolons separate the fields where the decimal mark is a comma, so they leave it in doubt.
    usual = None if table.attrs.get("separator") == ";" else "."
    all_numerals = [numerals for _, numerals in written.values()]
    for i, (rows, numerals) in written.items():
        if (mark := decimal or numerals.decimal_mark(all_numerals, usual)) is None:
            raise ValueError(
                f"The column {columns[i]!r} has {numerals.doubtful[0]!r}, whose mark may stand "
                "before decimals or between thousands. Name the decimal mark, with --decimal "
                "point or --decimal comma."
            )
        numbers[rows, i] = numerals.values(mark)
    if not (finite := np.isfinite(numbers)).all():
        row, i = divmod(int(finite.argmin()), len(columns))
        raise ValueError(
            f"Data row {row + 1:,} has {cell_text(chosen[i].iloc[row])!r:.60} in the "
            f"column {columns[i]!r}, where a number such as 1234.5 is needed."
        )
    return numbers
