"""Where the contents of a table of papers came from: another column, or a result of ours."""

import re
from collections import Counter
from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from hypergraph_ssl.bibliography.common_columns import COMMON, objects
from hypergraph_ssl.bibliography.vendors import EXPORTS, Field, column_key
from hypergraph_ssl.io.tables.cells import as_text

CLASS_TAG = "C8"  # the custom field of RIS in which `write_ris` notes the class

_LONG_COLUMNS = "title", "abstract", "references"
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

    The largest class is first. Other programs' files may use the class's tag for anything.
    """
    if CLASS_TAG not in papers.columns:
        return papers, []
    classes = as_text(papers[CLASS_TAG])
    rows = np.flatnonzero(are_own_records(papers) & (classes != ""))
    keywords = objects(papers["keywords"])
    for row in rows:
        written = {classes[row], *map(str.strip, classes[row].split(";"))}
        keywords[row] = [keyword for keyword in keywords[row] if keyword not in written]
    largest_first = [name for name, _ in Counter(classes[rows]).most_common()]
    return papers.assign(keywords=keywords), largest_first


def _fields(papers: pd.DataFrame, common: str) -> list[Field]:
    exports = (EXPORTS[file["format"]] for file in papers.attrs["files"])
    return [field for export in exports for field in export.columns.get(common, [])]
