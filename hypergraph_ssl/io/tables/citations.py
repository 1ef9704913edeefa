"""Files of citation pairs."""

from pathlib import Path
from typing import Any

import numpy as np

from hypergraph_ssl.io.tables.columns import as_text, column_text, fold
from hypergraph_ssl.io.tables.reading import read_spaced
from hypergraph_ssl.io.tables.votes import is_stray
from hypergraph_ssl.io.text import parse_ids

HEADERS = ("citing", "cited"), ("source", "target"), ("from", "to")


def read_citations(path: Path, **options: Any) -> np.ndarray:
    """(citing, cited) pairs. Without a header the cited paper comes first, as in Cora's file."""
    table = read_spaced(path, expect=HEADERS[0], **options)
    names = {fold(str(name)) for name in table.columns}
    if header := next((pair for pair in HEADERS if names.issuperset(pair)), None):
        cells = np.column_stack([column_text(table, name) for name in header])
    else:
        table = read_spaced(path, header=False, **options)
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
    words = np.array([not text.isdigit() for text in pairs], bool)
    if not header and len(pairs) > 4 and words[:2].all() and is_stray(words[2:].sum(), len(pairs)):
        raise ValueError(f"{path.name} seems to have a header: name its columns citing and cited.")
    return parse_ids(pairs).reshape(-1, 2)
