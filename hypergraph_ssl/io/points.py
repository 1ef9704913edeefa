"""Point clouds and citation pairs: files that may have no header and only spaces in between."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.io.columns import as_text, column_text, find_column, fold
from hypergraph_ssl.io.tables import read_table
from hypergraph_ssl.io.text import parse_ids

CITATION_HEADERS = ("citing", "cited"), ("source", "target"), ("from", "to")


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
    table, options = _spaced(path, options)
    if pd.to_numeric(pd.Series(table.columns, dtype=object), errors="coerce").isna().any():
        return table
    return _spaced(path, {**options, "header": False})[0]


def as_numbers(table: pd.DataFrame, columns: Sequence[Hashable]) -> np.ndarray:
    """The named columns as a matrix. A cell that is not a finite number is an error."""
    numbers = np.empty((len(table), len(columns)))
    for i, name in enumerate(columns):
        column = table.iloc[:, find_column(table, name)]
        if column.dtype.kind in "biuf":
            numbers[:, i] = column.to_numpy(float, na_value=np.nan)
        else:
            numbers[:, i] = pd.to_numeric(as_text(column), errors="coerce")
        if not (finite := np.isfinite(numbers[:, i])).all():
            row = finite.argmin()
            raise ValueError(
                f"Data row {row + 1:,} has {as_text(column)[row]!r:.60} in the "
                f"column {name!r}, where a number such as 1234.5 is needed."
            )
    return numbers


def read_citations(path: Path, **options: Any) -> np.ndarray:
    """(citing, cited) pairs. Without a header the cited paper comes first, as in Cora's file."""
    table, options = _spaced(path, {**options, "expect": CITATION_HEADERS[0]})
    names = {fold(str(name)) for name in table.columns}
    if header := next((pair for pair in CITATION_HEADERS if names.issuperset(pair)), None):
        cells = np.column_stack([column_text(table, name) for name in header])
    else:
        table = read_table(path, **{**options, "header": False})
        cells = np.column_stack([as_text(column) for _, column in table.items()])
        cells = cells[[not text.startswith("#") for text in cells[:, 0]], ::-1]
    texts = np.array([text.strip() for text in cells.ravel()], object).reshape(cells.shape)
    if (bad := (texts != "").sum(axis=1) != 2).any():
        line = " ".join(texts[bad.argmax(), ::-1]).strip()
        raise ValueError(
            f"Citation {bad.argmax() + 1:,} of {path.name}, {line!r:.60}, is not two ids. Name "
            "the columns citing and cited, or start a line that is no citation with '#'."
        )
    pairs = texts[texts != ""]
    if len(pairs) > 4 and all(map(str.isdigit, pairs[2:])) and not any(map(str.isdigit, pairs[:2])):
        raise ValueError(f"{path.name} seems to have a header: name its columns citing and cited.")
    return parse_ids(pairs).reshape(-1, 2)


def _spaced(path: Path, options: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, split at spaces if nothing else splits it, and the options that read it."""
    table = read_table(path, **options)
    if table.shape[1] == 1 and options.get("separator") is None:
        options = {**options, "separator": " "}
        table = read_table(path, **options)
    return table, options
