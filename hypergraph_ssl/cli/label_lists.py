"""Labels such as "A; B", which list several classes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.labels import tidy_labels
from hypergraph_ssl.io.tables.list_cells import split_cells
from hypergraph_ssl.io.tables.votes import is_majority

_MARK = "[;|]"  # unlike a comma, these are rare within the name of one class


def read_lists(labels: pd.Series, request: Request, can_list: bool) -> tuple[pd.Series, list[str]]:
    """The labels, each as a tuple of classes if they are lists, and notes on how they were read.

    ``can_list`` says whether the command has a use for several classes a node.
    """
    if request.multilabel is False or labels.empty:
        return labels, []
    has_marks = labels.str.contains(_MARK).any()
    # Without marks, commas are tried, as they are in a column of tags.
    column = split_cells(labels.to_numpy(), "" if has_marks else "tags", None)
    lists = [column.lists[number] for number in column.list_of_row]
    if request.multilabel:
        return _as_tuples(lists, labels.index, request), []

    several = labels[[len(parts) > 1 for parts in lists]]
    if several.empty:
        return labels, []
    found = f"Labels such as {several.iloc[0]!r:.60} (in all, {len(several):,})"
    are_lists = _are_parts_classes(column.lists, np.bincount(column.list_of_row), has_marks)
    if are_lists and can_list:
        note = f"{found} were read as several classes; --no-multilabel keeps each whole."
        return _as_tuples(lists, labels.index, request), [note]
    if are_lists:
        return labels, [f"{found} count as one class each here; only 'label' splits them."]
    if can_list and has_marks:
        return labels, [f"{found} were read as one class each; --multilabel splits them."]
    return labels, []


def has_lists(labels: pd.Series) -> bool:
    """Whether `read_lists` made tuples of these labels."""
    return not labels.empty and isinstance(labels.iloc[0], tuple)


def _are_parts_classes(lists: list[Sequence[str]], n_rows: np.ndarray, has_marks: bool) -> bool:
    """Whether most labels of several parts are lists, unlike "Health; general".

    Each part of a list is in some other label too. Between marks, it is enough that one part is a
    whole label elsewhere; between commas it is not, because of "Physics" and "Physics, applied".
    """
    sets = [frozenset(map(fold, parts)) for parts in lists]
    distinct = set(sets)
    n_sets_with = Counter(part for parts in distinct for part in parts)

    def is_list(parts: frozenset[str]) -> bool:
        stands_alone = any(frozenset([part]) in distinct for part in parts)
        return (has_marks and stands_alone) or all(n_sets_with[part] > 1 for part in parts)

    has_several = np.array([len(parts) > 1 for parts in sets])
    are_lists = has_several & list(map(is_list, sets))
    return is_majority(n_rows[are_lists].sum(), n_rows[has_several].sum())


def _as_tuples(lists: list[Sequence[str]], nodes: pd.Index, request: Request) -> pd.Series:
    """Each node's distinct classes, with their spellings merged. A blank part is no class."""
    parts = pd.Series(lists).explode()
    classes = tidy_labels(parts, missing=request.missing, keep_case=request.keep_case)
    by_position: dict[int, dict[str, None]] = {
        row: {} for row, each in enumerate(lists) if not each
    }
    for position, name in classes.items():
        by_position.setdefault(position, {})[name] = None
    tuples = pd.Series(list(map(tuple, by_position.values())), nodes[list(by_position)], object)
    tuples.attrs = classes.attrs
    return tuples
