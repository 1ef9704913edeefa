"""Making one row of the records of one paper, so that nothing that a user typed is lost."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from hypergraph_ssl.bibliography.common_columns import COMMON, LISTS, objects
from hypergraph_ssl.io.tables.labels import loose_key

CONFLICTS = "conflicts"


def merge_records(
    columns: dict[str, np.ndarray], papers: np.ndarray, users: Collection[str]
) -> dict[str, int]:
    """Replace each column by one with a row for each paper, and count the conflicts by column.

    The fullest record stays, and the others fill its gaps. Where they disagree in a column that is
    among the ``users``, the cell is left blank, and the column `CONFLICTS` has the values.
    """
    counts = np.bincount(papers)
    is_repeated = counts[papers] > 1
    rows = np.flatnonzero(is_repeated)
    if len(rows) == 0:
        return {}
    rows = rows[np.lexsort((*_fullness(columns, rows), papers[rows]))]  # a paper's fullest is last
    kept = np.empty(len(counts), np.int64)
    kept[papers] = np.arange(len(papers))
    kept[papers[rows]] = rows

    conflicts = {name: _conflicts(columns[name], rows, papers) for name in columns if name in users}
    ids = _united(columns["ids"], rows, papers)
    # Names and their ids come from one record, since they must line up.
    authors = _filled(columns["authors"], kept, rows, papers)
    has_all_authors = _lengths(columns["author_ids"][rows]) >= _lengths(
        columns["authors"][authors[papers[rows]]]
    )
    with_ids = rows[has_all_authors]
    authors[papers[with_ids]] = with_ids
    for name, column in columns.items():
        is_of_authors = name in ("authors", "author_ids")
        columns[name] = column[authors if is_of_authors else _filled(column, kept, rows, papers)]
    columns["ids"][list(ids)] = objects(ids.values())

    for name, values_by_paper in conflicts.items():
        for paper, values in values_by_paper.items():
            columns[name][paper] = None
            notes = columns.setdefault(CONFLICTS, np.full(len(counts), None))
            note = f"{name}: {' or '.join(map(repr, values))}"
            notes[paper] = f"{notes[paper]}; {note}" if notes[paper] else note
    return dict(+Counter({name: len(found) for name, found in conflicts.items()}))


def _lengths(cells: np.ndarray) -> np.ndarray:
    return np.fromiter((len(cell) if cell else 0 for cell in cells), np.int64, len(cells))


def _fullness(columns: Mapping[str, np.ndarray], rows: np.ndarray) -> list[np.ndarray]:
    """Keys to sort by, the last foremost. The title breaks ties, as the files' order must not."""
    lengths = {name: _lengths(columns[name][rows]) for name in COMMON if name != "ids"}
    n_filled = np.sum([length > 0 for length in lengths.values()], axis=0)
    n_items = np.sum([lengths[name] for name in LISTS if name != "ids"], axis=0)
    n_characters = np.sum(list(lengths.values()), axis=0)
    texts = objects(f"{columns['title'][row]}{columns['authors'][row]}" for row in rows)
    return [np.unique(texts, return_inverse=True)[1], n_characters, n_items, n_filled]


def _filled(
    column: np.ndarray, kept: np.ndarray, rows: np.ndarray, papers: np.ndarray
) -> np.ndarray:
    """For each paper, the fullest of its records that fills a column."""
    filled = rows[column[rows].astype(bool)]
    chosen = kept.copy()
    chosen[papers[filled]] = filled
    return chosen


def _united(column: np.ndarray, rows: np.ndarray, papers: np.ndarray) -> dict[int, list[str]]:
    united: dict[int, dict[str, None]] = {}
    for row in rows[::-1]:
        united.setdefault(papers[row], {}).update(dict.fromkeys(column[row]))
    return {paper: list(values) for paper, values in united.items()}


def _conflicts(column: np.ndarray, rows: np.ndarray, papers: np.ndarray) -> dict[int, list[str]]:
    """The values of each paper that has several. Spellings of one class are one value."""
    values: dict[int, dict[str, str]] = {}
    for row in rows[column[rows].astype(bool)]:
        values.setdefault(papers[row], {})[loose_key(column[row])] = column[row]
    return {paper: sorted(found.values()) for paper, found in values.items() if len(found) > 1}
