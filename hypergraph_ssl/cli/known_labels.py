"""A command's known labels, from a column or a file, and classes that may mean "no label"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hypergraph_ssl.cli.label_lists import read_lists
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.result_columns import row_number_column
from hypergraph_ssl.cli.source import Source, UserTable
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.tables.columns import column_text, fold, fold_name
from hypergraph_ssl.io.tables.labels import read_labels, tidy_labels
from hypergraph_ssl.io.tables.reading import read_table
from hypergraph_ssl.io.tables.records import row_ids
from hypergraph_ssl.io.tables.votes import is_stray

_WORDS_FOR_NO_LABEL = ("na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "unknown")
_MINUS_ONE = re.compile(r"[-−]1([.,]0+)?")  # scikit-learn's mark for a row without a label
_PLUS_ONE = ("1", "+1", "1.0")


class _RowKeys(NamedTuple):
    """How a labels file names the rows of a table."""

    column: str | None  # in that file; None leaves it to `read_labels` to find
    keys: pd.Index  # one for each row of the table
    description: str


def with_known_labels(
    source: Source, request: Request, predicts: bool = False, can_list: bool = False
) -> Source:
    """The source with the labels that the request names, if it names any.

    ``predicts`` says whether the command is about the nodes that have no label, and ``can_list``
    whether it has a use for several classes a node.
    """
    if not request.names_labels:
        return source
    if source.nodes.empty:
        raise ValueError(f"{request.path.name} is empty.")
    if request.labels:
        labels, notes = _labels_from_file(request.labels, source, request)
    else:
        labels = _labels_from_column(source, request)
        notes = []
    labels, notes_on_lists = read_lists(labels, request, can_list)
    notes += notes_on_lists
    mentions = labels.explode()

    n_spellings = labels.attrs["spellings"]
    n_classes = mentions.nunique()
    if n_spellings > n_classes:
        notes.append(
            f"{n_spellings} spellings were read as {n_classes} classes; --keep-case parts them."
        )
    if not request.missing:
        n_blank = len(source.nodes) - len(labels)
        _check_classes(mentions, n_blank, request.label, predicts)
    return replace(source, labels=labels, notes=source.notes + notes)


def match_priors(priors: Sequence[tuple[str, float]], labels: pd.Series) -> dict[str, float]:
    """The shares of --priors, by the classes' own spellings. One class may take the remainder."""
    classes = labels.unique().tolist()
    by_spelling = {fold(name): name for name in classes} | {name: name for name in classes}
    shares: dict[str, float] = {}
    for text, share in priors:
        name = by_spelling.get(text, by_spelling.get(fold(text)))
        if name is None:
            raise ValueError(f"--priors names {text!r}, but no known label is of that class.")
        if name in shares:
            raise ValueError(f"--priors names {text!r} twice.")
        shares[name] = share

    unnamed = [name for name in classes if name not in shares]
    remainder = 1 - sum(shares.values())
    if len(unnamed) > 1 or (unnamed and remainder <= 0):
        raise ValueError(
            f"--priors gives {unnamed[0]!r} no share. Name every class, or all but one with "
            "shares that sum to less than 1."
        )
    return shares | dict.fromkeys(unnamed, remainder)


def _labels_from_column(source: Source, request: Request) -> pd.Series:
    if source.table is not None:
        columns = source.table.frame
    elif isinstance(source.data, Hypergraph):
        columns = source.data.node_attributes
    else:
        columns = pd.DataFrame()
    if columns.columns.empty:
        raise ValueError(f"{request.path.name} has no columns: name a file with --labels.")
    column = pd.Series(column_text(columns, request.label), source.nodes, object)
    return tidy_labels(column, missing=request.missing, keep_case=request.keep_case)


def _labels_from_file(path: Path, source: Source, request: Request) -> tuple[pd.Series, list[str]]:
    """The labels by node id, and notes on how the file was read."""
    if source.table is None:
        return _read_label_file(path, source.data, request.id, request)

    label_file = read_table(path, expect=[request.label or "label"], encoding=request.encoding)
    column, keys, description = _find_row_keys(label_file.columns, source.table)
    column = column or request.id
    labels, notes = _read_label_file(path, pd.DataFrame(index=keys), column, request)
    is_as_asked = request.id and fold_name(column) == fold(request.id)
    if not is_as_asked:
        notes.insert(0, f"Labels were matched by {description}; --id names another column.")
    rows = ids.locate(keys, labels.index)
    return labels.set_axis(source.nodes.take(rows)), notes


def _read_label_file(
    path: Path, data: Hypergraph | pd.DataFrame, id_column: str | None, request: Request
) -> tuple[pd.Series, list[str]]:
    labels = read_labels(
        path,
        data,
        id=id_column,
        column=request.label,
        missing=request.missing,
        keep_case=request.keep_case,
        encoding=request.encoding,
    )
    return labels, [f"{path.name}: {note}" for note in labels.attrs.get("notes", ())]


def _find_row_keys(header: pd.Index, table: UserTable) -> _RowKeys:
    """How a labels file with this header names the rows: by their ids or by their numbers."""
    names = set(map(fold_name, header))
    by_number = _RowKeys(None, pd.RangeIndex(len(table.frame)), "row numbers, counted from 0")
    default = by_number
    if table.id_column is not None:
        keys = row_ids(table.frame, table.id_column)
        default = _RowKeys(None, keys, f"the column {table.id_column!r}")
        if fold_name(table.id_column) in names:
            return default._replace(column=str(table.id_column))
    if "node" in names:
        return default

    number_column = row_number_column(table)
    if fold_name(number_column) in names:  # the file was made from the output of `suggest`
        return by_number._replace(column=str(number_column))
    if "row" in names:  # the table has a column of that name itself
        return _RowKeys("row", row_ids(table.frame, "row"), "the column 'row'")
    return default


def _check_classes(labels: pd.Series, n_blank: int, column: str | None, predicts: bool) -> None:
    """Refuse a class such as NA or -1 that stands where blank labels would."""
    counts = labels.value_counts()
    # Where nothing is to be predicted, -1 is a class beside +1, or among clusters.
    is_signed = len(counts) == 2 and any(name in counts for name in _PLUS_ONE)
    is_minus_one_a_class = not predicts and (is_signed or fold(column or "") == "cluster")
    for name, count in counts.items():
        if _MINUS_ONE.fullmatch(name):
            may_mean_no_label = not is_minus_one_a_class
        else:
            may_mean_no_label = fold(name) in _WORDS_FOR_NO_LABEL
        if may_mean_no_label and is_stray(n_blank, n_blank + count):
            opening = "Hardly any" if n_blank else "No"
            raise ValueError(
                f"{opening} label is blank, but {count:,} are {name!r}. If that means no label, "
                f"add --missing {name!r}; if it is a class, add --missing ''."
            )
