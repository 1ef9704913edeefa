"""Labels such as "A; B", which list several classes."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.labels import tidy_labels
from hypergraph_ssl.io.tables.list_cells import SplitColumn, split_cells
from hypergraph_ssl.io.tables.votes import is_majority

_MARK = re.compile("[;|]")  # unlike a comma, these are rare within the name of one class


def read_lists(labels: pd.Series, request: Request, can_list: bool) -> tuple[pd.Series, list[str]]:
    """The labels, each as a tuple of classes if they are lists, and notes on how they were read.

    ``can_list`` says whether the command has a use for several classes a node.
    """
    if request.multilabel is False or labels.empty:
        return labels, []
    has_marks = any(map(_MARK.search, labels.unique()))
    # Without marks, commas are tried, as they are in a column of tags.
    column = split_cells(labels.to_numpy(), "" if has_marks else "tags", None)
    if request.multilabel:
        return _as_tuples(column, labels.index, request), []

    has_several = np.array([len(parts) > 1 for parts in column.lists])
    several = labels[has_several[column.list_of_row]]
    if several.empty:
        return labels, []
    found = f"Labels such as {several.iloc[0]!r:.60} ({len(several):,} in all)"
    are_printed_lists = column.description.startswith("lists")
    are_lists = are_printed_lists or _are_parts_classes(column, has_marks)
    if are_lists and can_list:
        note = f"{found} were read as several classes; --no-multilabel keeps each whole."
        return _as_tuples(column, labels.index, request), [note]
    if are_lists:
        return labels, [f"{found} count as one class each here; only 'label' splits them."]
    if can_list and has_marks:
        return labels, [f"{found} were read as one class each; --multilabel splits them."]
    return labels, []


def has_lists(labels: pd.Series) -> bool:
    """Whether `read_lists` made tuples of these labels."""
    return not labels.empty and isinstance(labels.iloc[0], tuple)


def _are_parts_classes(column: SplitColumn, has_marks: bool) -> bool:
    """Whether most labels of several parts are lists, unlike "Health; general".

    Each part of a list is in some other label too. Between marks, it is enough that one part is a
    whole label elsewhere; between commas it is not, because of "Physics" and "Physics, applied".
    """
    sets = [frozenset(map(fold, parts)) for parts in column.lists]
    distinct = set(sets)
    n_sets_with = Counter(part for parts in distinct for part in parts)

    def is_list(parts: frozenset[str]) -> bool:
        stands_alone = any(frozenset([part]) in distinct for part in parts)
        return (has_marks and stands_alone) or all(n_sets_with[part] > 1 for part in parts)

    has_several = np.array([len(parts) > 1 for parts in sets])
    are_lists = has_several & list(map(is_list, sets))
    n_rows = np.bincount(column.list_of_row)
    return is_majority(n_rows[are_lists].sum(), n_rows[has_several].sum())


def _as_tuples(column: SplitColumn, nodes: pd.Index, request: Request) -> pd.Series:
    """Each node's distinct classes, with their spellings merged.

    An empty list is a label, but a list whose parts all mean "no label" is not.
    """
    lists = [column.lists[number] for number in column.list_of_row]
    parts = pd.Series(lists).explode()
    names = tidy_labels(parts, missing=request.missing, keep_case=request.keep_case)
    by_row: dict[int, set[str]] = {row: set() for row, each in enumerate(lists) if not each}
    for row, name in names.items():
        by_row.setdefault(row, set()).add(name)
    tuples = pd.Series(
        [tuple(sorted(each)) for each in by_row.values()], nodes[list(by_row)], object
    )
    tuples.attrs = names.attrs
    return tuples
