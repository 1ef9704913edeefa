"""The columns that the commands add to a table, and those that an earlier run left in it."""

import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import takewhile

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
_FIND_COLUMNS = ("row", "score")

PROBABILITY = "probability_"  # and then the class
ANSWER = "label"  # the column that `suggest` leaves empty, for the user to fill in


def with_results(
    table: UserTable, rows: np.ndarray, results: pd.DataFrame
) -> tuple[pd.DataFrame, bool]:
    """These rows of the table with their results, and whether those replace an earlier run's."""
    is_probability = results.columns.str.startswith(PROBABILITY)
    wanted = [_NAMES_IN_A_TABLE.get(name, name) for name in results.columns[~is_probability]]
    names = _result_names(table, wanted)
    kept = table.frame.iloc[rows].reset_index(drop=True)
    results = results.reset_index(drop=True)
    new = results.loc[:, ~is_probability].set_axis(names, axis=1)

    replaces = names[-1] in kept.columns
    if replaces:  # the probabilities of an earlier run would contradict the new labels
        stale = _probabilities_after(kept, names[-1])
        kept = kept.drop(columns=[name for name in stale if name not in table.used_columns])
        kept = kept.assign(**new)
        new = new.iloc[:, :0]
        end = list(kept.columns).index(names[-1]) + 1
    else:
        end = int(kept.columns.isin(table.leading_columns or kept.columns).sum())
    probabilities = results.loc[:, is_probability]
    probabilities = probabilities.rename(columns=lambda name: free_name(name, kept.columns))
    parts = [kept.iloc[:, :end], new, probabilities, kept.iloc[:, end:]]
    return pd.concat(parts, axis=1), replaces


def are_suggestions(columns: Iterable[Hashable]) -> bool:
    """Whether a table with these columns is one that `suggest` wrote to be filled in."""
    stems = set(map(_stem, columns))
    names_rows = not stems.isdisjoint(["key", "row", "node"])
    has_guesses = stems.issuperset(_SUGGEST_COLUMNS[1:])
    return ANSWER in stems and names_rows and (has_guesses or _FIND_COLUMNS[-1] in stems)


def row_number_column(table: UserTable) -> Hashable:
    """What `suggest` calls its column of row numbers beside this table."""
    return _result_names(table, _SUGGEST_COLUMNS)[0]


def earlier_results(table: pd.DataFrame) -> list[Hashable]:
    """Every column that an earlier run seems to have written, even if others were deleted."""
    layouts = _LABEL_COLUMNS, _SUGGEST_COLUMNS, (*_FIND_COLUMNS, ANSWER)
    results = {name for names in layouts for run in _earlier_runs(table, names) for name in run}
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
        elif stems[position] == ANSWER:
            is_result = previous_stems[position] == "gain" and are_suggestions(table.columns)
        else:
            is_result = stems[position] in _NAMES_IN_A_TABLE.values()
        if is_result:
            results.update([name, *_probabilities_after(table, name)])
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
    if len(names) < 3:  # "cluster", or "row" and "score", do not show who wrote the columns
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


def _probabilities_after(table: pd.DataFrame, name: Hashable) -> list[Hashable]:
    """The columns of probabilities that directly follow a column."""
    later = table.columns[list(table.columns).index(name) + 1 :]
    return list(takewhile(lambda each: fold_name(each).startswith(PROBABILITY), later))


def _stem(name: Hashable) -> str:
    """A column's name without the number that `free_name` gave it."""
    return re.sub(r"_\d+$", "", fold_name(name))


def _holds_cluster_numbers(column: pd.Series) -> bool:
    """Whether the cells count from 0 without a gap, apart from -1 and blanks."""
    numbers = set(as_text(column)) - {"-1", ""}
    return numbers == set(map(str, range(len(numbers))))
