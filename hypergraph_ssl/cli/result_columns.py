"""The columns that the commands add to a table, and those that an earlier run left in it."""

import re
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from hypergraph_ssl.cli.source import UserTable
from hypergraph_ssl.io.tables.cells import as_text
from hypergraph_ssl.io.tables.columns import fold_name, free_name

# Beside a user's own columns, "label" and "source" would be too vague.
_NAMES_IN_A_TABLE = {"label": "predicted_label", "source": "label_source"}

# What each command adds to a table, in this order.
_LABEL_COLUMNS = ("predicted_label", "confidence", "label_source")
_SUGGEST_COLUMNS = ("row", "predicted_label", "confidence", "gain")


def with_results(table: UserTable, rows: np.ndarray, results: pd.DataFrame) -> pd.DataFrame:
    """These rows of the table with their results: in an earlier run's columns, or at the end."""
    names = _result_names(table, [_NAMES_IN_A_TABLE.get(name, name) for name in results.columns])
    extended = table.frame.iloc[rows].reset_index(drop=True)
    for name, (_, column) in zip(names, results.items(), strict=True):
        extended[name] = column.array
    return extended


def row_number_column(table: UserTable) -> Hashable:
    """What `suggest` calls its column of row numbers beside this table."""
    return _result_names(table, _SUGGEST_COLUMNS)[0]


def earlier_results(table: pd.DataFrame) -> list[Hashable]:
    """Every column that an earlier run seems to have written, even if others were deleted."""
    runs = _earlier_runs(table, _LABEL_COLUMNS) + _earlier_runs(table, _SUGGEST_COLUMNS)
    results = {name for run in runs for name in run}
    stems = list(map(_stem, table.columns))
    previous_stems = ["", *stems]
    next_stems = [*stems[1:], ""]
    for position, (name, column) in enumerate(table.items()):
        # Two of the names are ours alone, but "confidence" and "cluster" could be anyone's.
        if stems[position] == "confidence":
            follows_ours = previous_stems[position] == "predicted_label"
            is_result = follows_ours or next_stems[position] == "label_source"
        elif stems[position] == "cluster":
            is_result = _holds_cluster_numbers(column)
        else:
            is_result = stems[position] in _NAMES_IN_A_TABLE.values()
        if is_result:
            results.add(name)
    return [name for name in table.columns if name in results]


def _result_names(table: UserTable, names: Sequence[str]) -> list[Hashable]:
    """What to call a command's new columns: as an earlier run did, or else by unused names.

    An earlier run's columns give way only if all are there and none is an input of this run.
    """
    for run in _earlier_runs(table.frame, names):
        if table.used_columns.isdisjoint(run):
            return run
    return [free_name(name, table.frame.columns) for name in names]


def _earlier_runs(table: pd.DataFrame, names: Sequence[str]) -> list[list[Hashable]]:
    """Each full set of columns with these names, in their order. The latest comes first.

    The search runs from the right, so it passes over a user's own "confidence", which stands to
    the left of the "confidence_2" that a run added.
    """
    if len(names) < 2:  # one name, such as "cluster", does not show who wrote the column
        return []
    wanted = list(reversed(names))
    runs = []
    matched: list[Hashable] = []
    unrepeated = table.columns[~table.columns.duplicated(keep=False)]
    for name in reversed(unrepeated):
        if _stem(name) == wanted[0]:
            matched = [name]
        elif _stem(name) == wanted[len(matched)]:
            matched.append(name)
        if len(matched) == len(wanted):
            runs.append(list(reversed(matched)))
            matched = []
    return runs


def _stem(name: Hashable) -> str:
    """A column's name without the number that `free_name` gave it."""
    return re.sub(r"_\d+$", "", fold_name(name))


def _holds_cluster_numbers(column: pd.Series) -> bool:
    """Whether the cells count from 0 without a gap, apart from -1 and blanks."""
    numbers = set(as_text(column)) - {"-1", ""}
    return numbers == set(map(str, range(len(numbers))))
