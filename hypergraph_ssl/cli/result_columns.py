"""The columns that the commands add to a table, and those that an earlier run left in it."""

import re
from collections.abc import Collection, Hashable, Sequence

import pandas as pd

from hypergraph_ssl.io.tables.columns import as_text, fold, free_name

LABEL_COLUMNS = ("predicted_label", "confidence", "label_source")
SUGGEST_COLUMNS = ("row", "predicted_label", "confidence", "gain")
OUR_OWN_NAMES = ("predicted_label", "label_source")  # the others could be anyone's


def result_names(
    table: pd.DataFrame, names: Sequence[str], inputs: Collection[Hashable]
) -> list[Hashable]:
    """What to call a command's new columns: as an earlier run did, or else by unused names.

    An earlier run's columns give way only if all are there and none is among the ``inputs``.
    """
    for earlier in _earlier_runs(table, names):
        if not any(name in inputs for name in earlier):
            return earlier
    return [free_name(name, table.columns) for name in names]


def with_columns(table: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """The table with the columns of ``found``, row by row: in their old places, or at the end."""
    table = table.reset_index(drop=True)
    for name, cells in found.items():
        table[name] = cells.array
    return table


def earlier_results(table: pd.DataFrame) -> list[Hashable]:
    """Every column that an earlier run seems to have written, even if others were deleted."""
    runs = _earlier_runs(table, LABEL_COLUMNS) + _earlier_runs(table, SUGGEST_COLUMNS)
    found = {name for run in runs for name in run}
    stems = ["", *map(_stem, table.columns), ""]
    for place, (name, cells) in enumerate(table.items()):
        before, stem, after = stems[place : place + 3]
        beside_ours = before == "predicted_label" or after == "label_source"
        if stem in OUR_OWN_NAMES or (stem == "confidence" and beside_ours):
            found.add(name)
        if stem == "cluster" and _numbers_clusters(cells):
            found.add(name)
    return [name for name in table.columns if name in found]


def _earlier_runs(table: pd.DataFrame, names: Sequence[str]) -> list[list[Hashable]]:
    """Each full set of these columns, the latest first.

    The search runs from the right, so it passes over a user's own "confidence", which stands to
    the left of the "confidence_2" that a run added.
    """
    if len(names) < 2:  # one name, such as "cluster", does not show who wrote the column
        return []
    runs: list[list[Hashable]] = []
    run: list[Hashable] = []
    for name in table.columns[~table.columns.duplicated(keep=False)][::-1]:
        if _stem(name) == names[-1]:
            run = [name]
        elif run and _stem(name) == names[-1 - len(run)]:
            run.insert(0, name)
        if len(run) == len(names):
            runs.append(run)
            run = []
    return runs


def _stem(name: Hashable) -> str:
    """A column's name without the number that `free_name` gave it."""
    return re.sub(r"_\d+$", "", fold(str(name)))


def _numbers_clusters(cells: pd.Series) -> bool:
    numbers = set(as_text(cells)) - {"-1", ""}
    return numbers == set(map(str, range(len(numbers))))
