"""Labelling authors from their papers."""

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import Labels
from hypergraph_ssl.bibliography.common_columns import check_papers
from hypergraph_ssl.bibliography.links import author_values
from hypergraph_ssl.bibliography.paper_labels import labels_by_row
from hypergraph_ssl.learning.labelling import Labelling


def label_authors(papers: pd.DataFrame, labels: Labelling | Labels) -> pd.DataFrame:
    """Give each author the class that most of their papers have.

    Authors are matched across spellings, as in `from_bibliography`.

    Parameters
    ----------
    papers : DataFrame
        A table from `read_bibliography`.
    labels : Labelling, mapping or Series
        The papers' classes, by the table's index. With the result of `label`, a paper counts
        towards each class by its probability.

    Returns
    -------
    DataFrame of shape (n_authors, 3)
        By author, the most prolific first: the ``label``, that class's ``share`` of the author's
        labelled papers, and the number of all their ``papers``. The label is missing where none
        is labelled, or where two classes tie.

    See Also
    --------
    label : Label the papers.

    Examples
    --------
    >>> import pathlib, tempfile, hypergraph_ssl as hs
    >>> path = pathlib.Path(tempfile.mkdtemp(), "papers.csv")
    >>> _ = path.write_text("Title,Authors\\nRivers,Ito K.; Wen L.\\nLakes,Ken Ito\\n")
    >>> label_authors(hs.read_bibliography(path), {0: "water", 1: "water"})
             label  share  papers
    author
    Ken Ito  water    1.0       2
    Wen L.   water    1.0       1
    """
    check_papers(papers)
    by_row = labels_by_row(papers, labels)
    if isinstance(labels, Labelling):
        votes = labels.probabilities.reindex(papers.index).fillna(0.0)
    else:
        votes = pd.get_dummies(by_row, dtype=float)
    if votes.shape[1] == 0:
        raise ValueError("No paper has a label.")
    names, authorships = author_values(papers)
    totals = authorships @ votes.to_numpy()
    best = totals.max(axis=1)
    is_clear = (np.isclose(totals, best[:, None]).sum(axis=1) == 1) & (best > 0)
    codes = np.where(is_clear, totals.argmax(axis=1), -1)
    authors = pd.DataFrame(
        {
            "label": pd.Categorical.from_codes(codes, list(votes.columns)),
            "share": best / np.where(best > 0, totals.sum(axis=1), np.nan),
            "papers": np.diff(authorships.indptr).astype(np.int64),
        },
        pd.Index(names, name="author"),
    )
    return authors.sort_values(["papers", "author"], ascending=[False, True])
