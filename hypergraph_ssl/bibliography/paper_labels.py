"""The papers' classes, in the order of their table."""

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import Labels
from hypergraph_ssl.core import ids
from hypergraph_ssl.io.tables.records import row_ids
from hypergraph_ssl.learning.labelling import Labelling


def labels_by_row(papers: pd.DataFrame, labels: Labelling | Labels) -> np.ndarray:
    """Each row's class, or None. Labels of papers that the table leaves out are ignored."""
    given = labels.labels if isinstance(labels, Labelling) else pd.Series(labels, dtype=object)
    given = given.dropna()
    rows = ids.find(row_ids(papers, None), given.index)
    if len(rows) > 0 and len(papers) > 0 and (rows < 0).all():
        raise ValueError(
            f"The labels must be by the table's index, which has no {ids.show(given.index[0])}. "
            "find_papers turns keys, DOIs and titles into that."
        )
    by_row = np.full(len(papers), None)
    by_row[rows[rows >= 0]] = given.to_numpy(object)[rows >= 0]
    return by_row
