"""Where the contents of a table of papers came from: another column, or a result of ours."""

import re
from collections import Counter
from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from hypergraph_ssl.bibliography.common_columns import COMMON, objects
from hypergraph_ssl.bibliography.vendors import EXPORTS, Field, column_key
from hypergraph_ssl.io.tables.cells import ITEM_SEPARATOR, as_text
from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.votes import is_majority

_LONG_COLUMNS = "title", "abstract", "references"
_MIN_CLASS_SIZE = 3  # two papers often end in the same keyword by chance
_TITLE_BASED_KEY = re.compile(r"\S+-[0-9a-f]{8}")


def without_repeats(papers: pd.DataFrame, keep: Collection[Hashable]) -> pd.DataFrame:
    """The table without the vendors' columns that a common one replaces, but for those to keep.

    These are the common columns' namesakes, and the long ones, which would double the memory.
    """
    kept = {"key", *COMMON, *papers.attrs["added_columns"], *keep}
    vendors_own = [name for name in papers.columns if name not in kept]
    repeats = {
        field.name
        for common in COMMON
        for field in _fields(papers, common)
        if field.pattern is None and (common in _LONG_COLUMNS or field.name == column_key(common))
    }
    papers = papers.drop(columns=[name for name in vendors_own if column_key(name) in repeats])
    # Scopus lists the references among the notes of RIS, and the other notes stay.
    for field in EXPORTS["RIS"].columns["references"]:
        if field.pattern and (tag := field.name.upper()) in vendors_own:
            notes = (cell and field.pattern.sub("", cell).strip() for cell in papers[tag])
            papers[tag] = pd.Series(objects(note or None for note in notes), papers.index, object)
    return papers


def holds_keywords(papers: pd.DataFrame, column: str) -> bool:
    """Whether the values in a column of the files went into ``keywords``."""
    return any(field.name == column_key(column) for field in _fields(papers, "keywords"))


def are_own_records(papers: pd.DataFrame) -> np.ndarray:
    """Which papers came from a file of `write_ris`, whose tag ID is the paper's key."""
    if "ID" not in papers.columns:
        return np.zeros(len(papers), bool)
    keys = (text.partition("~")[0] for text in as_text(papers["ID"]))
    pairs = zip(keys, papers["doi"], strict=True)
    return np.array([key == doi or bool(_TITLE_BASED_KEY.fullmatch(key)) for key, doi in pairs])


def without_written_classes(papers: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The papers without the classes that `write_ris` added to their keywords, and those classes.

    A class is a paper's last keyword, and is shared. Papers that were written without classes end
    in all sorts of keywords, which stand earlier in other papers.
    """
    rows = np.flatnonzero(are_own_records(papers))
    if len(rows) == 0 or "KW" not in papers.columns:
        return papers, []
    lists = [cell.split("\n") for cell in as_text(papers["KW"])[rows]]
    n_last = Counter(keywords[-1] for keywords in lists if keywords[-1])
    n_earlier = Counter(fold(keyword) for keywords in lists for keyword in keywords[:-1])
    classes = {name: count for name, count in n_last.items() if count > n_earlier[fold(name)]}
    n_sharing = sum(count for count in classes.values() if count >= _MIN_CLASS_SIZE)
    if not is_majority(n_sharing, len(rows)):
        return papers, []

    keywords = objects(papers["keywords"])
    for row, (*_, last) in zip(rows, lists, strict=True):
        if last in classes:
            written = {last, *last.split(ITEM_SEPARATOR)}
            keywords[row] = [keyword for keyword in keywords[row] if keyword not in written]
    return papers.assign(keywords=keywords), sorted(classes, key=lambda name: -classes[name])


def _fields(papers: pd.DataFrame, common: str) -> list[Field]:
    exports = (EXPORTS[file["format"]] for file in papers.attrs["files"])
    return [field for export in exports for field in export.columns.get(common, [])]
