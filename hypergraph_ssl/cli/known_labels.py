"""The known labels of a command: which rows a file names, and classes that may mean "no label"."""

import re
from collections.abc import Hashable

import pandas as pd

from hypergraph_ssl.io.tables.columns import fold
from hypergraph_ssl.io.tables.records import row_ids
from hypergraph_ssl.io.tables.votes import is_stray

NOT_A_CLASS = ("na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "unknown")
MINUS_ONE = re.compile(r"[-−]1([.,]0+)?")  # scikit-learn's mark for a row without a label


def row_keys(
    header: pd.Index, table: pd.DataFrame, id: Hashable | None, row_column: Hashable
) -> tuple[str | None, pd.Index, str]:
    """How a labels file with this header names the rows of a table.

    ``id`` is the table's column of ids, and ``row_column`` is what `suggest` calls its numbers.

    Returns
    -------
    tuple
        The file's column of rows, if it is one of those two; each row's key; and the keys in words.
    """
    names = {fold(str(name)) for name in header}
    by_number = pd.RangeIndex(len(table)), "row numbers, counted from 0"
    by_id = by_number if id is None else (row_ids(table, id), f"the column {id!r}")
    if id is not None and fold(str(id)) in names:
        return str(id), *by_id
    if "node" not in names:
        if fold(str(row_column)) in names:
            return str(row_column), *by_number
        if "row" in names:  # the table has a column of that name itself
            return "row", row_ids(table, "row"), "the column 'row'"
    return None, *by_id


def check_classes(labels: pd.Series, blanks: int, column: str | None, predicts: bool) -> None:
    """Refuse a class such as NA or -1 that stands where blank labels would."""
    counts = labels.value_counts()
    # Where nothing is to be predicted, -1 is a class beside +1, or among clusters.
    is_signed = len(counts) == 2 and any(name in counts for name in ("1", "+1", "1.0"))
    minus_one_is_class = not predicts and (is_signed or fold(column or "") == "cluster")
    for name, count in counts.items():
        suspect = not minus_one_is_class if MINUS_ONE.fullmatch(name) else fold(name) in NOT_A_CLASS
        if suspect and is_stray(blanks, blanks + count):
            opening = "Hardly any" if blanks else "No"
            raise ValueError(
                f"{opening} label is blank, but {count:,} are {name!r}. If that means no label, "
                f"add --missing {name!r}; if it is a class, add --missing ''."
            )
