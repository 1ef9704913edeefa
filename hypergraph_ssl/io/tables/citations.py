"""Files of citation pairs."""

from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.cells import as_text
from hypergraph_ssl.io.tables.columns import column_text, fold_name
from hypergraph_ssl.io.tables.reading import FileOptions, read_spaced
from hypergraph_ssl.io.tables.votes import is_stray
from hypergraph_ssl.io.text import parse_ids

_HEADERS = ("citing", "cited"), ("source", "target"), ("from", "to")


def read_citations(path: Path, **options: Unpack[FileOptions]) -> np.ndarray:
    """(citing, cited) pairs. Without a header the cited paper comes first, as in Cora's file."""
    table = read_spaced(path, expect=_HEADERS[0], **options)
    header = _known_header(table)
    if header:
        citing, cited = header
        cells = np.column_stack([column_text(table, cited), column_text(table, citing)])
    else:
        table = read_spaced(path, header=False, **options)
        cells = np.column_stack([as_text(column) for _, column in table.items()])
        is_comment = np.array([text.startswith("#") for text in cells[:, 0]], bool)
        cells = cells[~is_comment]

    pairs = np.fliplr(_two_ids_a_row(cells, path))
    if not header and _starts_with_header(pairs):
        raise ValueError(f"{path.name} seems to have a header: name its columns citing and cited.")
    return parse_ids(pairs.ravel()).reshape(-1, 2)


def _known_header(table: pd.DataFrame) -> tuple[str, str] | None:
    names = set(map(fold_name, table.columns))
    return next((header for header in _HEADERS if names.issuperset(header)), None)


def _two_ids_a_row(cells: np.ndarray, path: Path) -> np.ndarray:
    """The two filled cells of each row. Any other number of them is an error."""
    texts = np.array([text.strip() for text in cells.ravel()], object).reshape(cells.shape)
    is_filled = texts != ""
    is_pair = is_filled.sum(axis=1) == 2
    if not is_pair.all():
        row = is_pair.argmin()
        line = " ".join(texts[row]).strip()
        raise ValueError(
            f"Citation {row + 1:,} of {path.name}, {line!r:.60}, is not two ids. Name "
            "the columns citing and cited, or start a line that is no citation with '#'."
        )
    return texts[is_filled].reshape(-1, 2)


def _starts_with_header(pairs: np.ndarray) -> bool:
    """Whether two words stand above several pairs of what are nearly all numbers."""
    if len(pairs) < 3 or any(text.isdigit() for text in pairs[0]):
        return False
    n_later_words = sum(not text.isdigit() for text in pairs[1:].ravel())
    return is_stray(n_later_words, pairs.size)
