"""Files of points, and columns of numbers."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.io.columns import as_text, find_column
from hypergraph_ssl.io.csv_cells import with_decimal_points
from hypergraph_ssl.io.tables import read_spaced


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


def read_point_table(path: Path, **options: Any) -> pd.DataFrame:
    """A table of coordinates. A first row of numbers is a point, not a header."""
    table = read_spaced(path, **options)
    if pd.to_numeric(pd.Series(table.columns, dtype=object), errors="coerce").isna().any():
        return table
    return read_spaced(path, header=False, **options)


def as_numbers(table: pd.DataFrame, columns: Sequence[Hashable]) -> np.ndarray:
    """The named columns as a matrix. A cell that is not a finite number is an error."""
    numbers = np.empty((len(table), len(columns)))
    for i, name in enumerate(columns):
        column = table.iloc[:, find_column(table, name)]
        if column.dtype.kind in "biuf":
            numbers[:, i] = column.to_numpy(float, na_value=np.nan)
        else:
            numbers[:, i] = pd.to_numeric(with_decimal_points(as_text(column)), errors="coerce")
        if not (finite := np.isfinite(numbers[:, i])).all():
            row = finite.argmin()
            raise ValueError(
                f"Data row {row + 1:,} has {as_text(column)[row]!r:.60} in the "
                f"column {name!r}, where a number such as 1234.5 is needed."
            )
    return numbers
