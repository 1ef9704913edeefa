"""Which of a table's columns the options name, and for what."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from hypergraph_ssl.cli.request import ALL_COLUMNS, Request, as_separator
from hypergraph_ssl.cli.result_columns import earlier_results
from hypergraph_ssl.io.tables.columns import find_column, fold, fold_name
from hypergraph_ssl.io.tables.records import row_ids

_ID_COLUMNS = ("id", "node")
# The last four are what pandas calls a stored index.
_NOT_COORDINATES = (*_ID_COLUMNS, "", "index", "unnamed: 0", "__index_level_0__")


@dataclass(frozen=True)
class ColumnRoles:
    """The columns that a run uses, as the table spells them."""

    link: list[Hashable]
    text: list[Hashable]
    feature: list[Hashable]
    label: Hashable | None
    row_key: Hashable | None  # by which a labels file names the rows
    node_id: Hashable | None  # the same, if it also gives the nodes their ids
    skipped_results: list[Hashable]  # those of an earlier run, which '*' left out

    @property
    def used(self) -> set[Hashable]:
        return {*self.link, *self.text, *self.feature, self.label, self.node_id} - {None}


def find_roles(table: pd.DataFrame, request: Request) -> ColumnRoles:
    """Match the options' names to the table's columns, and expand each '*'."""
    row_key = _find_row_key(table, request)
    node_id = _find_node_id(table, request, row_key)
    link = _named_columns(table, request.link)
    text = _named_columns(table, request.text)
    feature = _named_columns(table, request.feature)
    label = _spelling(table, request.label_column) if request.label_column else None
    if label in [*link, *text, *feature]:
        raise ValueError(f"The column {label!r} holds the labels: it cannot also be input.")

    skipped_results = []
    if ALL_COLUMNS in [*request.link, *request.text, *request.feature]:
        taken = {*link, *text, *feature, label, row_key if request.labels else node_id}
        if request.label:  # with --labels, the table may have the same column as that file
            taken |= {name for name in table.columns if fold_name(name) == fold(request.label)}
        skipped_results = [name for name in earlier_results(table) if name not in taken]
        taken.update(skipped_results)
        unused = [name for name in table.columns if name not in taken]
        if ALL_COLUMNS in request.link:
            link += unused
        if ALL_COLUMNS in request.text:
            text += unused
        if ALL_COLUMNS in request.feature:
            feature += [name for name in unused if fold_name(name) not in _NOT_COORDINATES]
    return ColumnRoles(link, text, feature, label, row_key, node_id, skipped_results)


def find_weights(
    table: pd.DataFrame, request: Request, link: Sequence[Hashable]
) -> dict[Hashable, float]:
    """The weight of each linked column."""
    given = {_spelling(table, name): weight for name, weight in request.weight}
    _check_linked("--weight", given, link)
    return {name: given.get(name, 1.0) for name in link}


def find_separators(
    table: pd.DataFrame, request: Request, link: list[Hashable]
) -> dict[Hashable, str | None]:
    """What --split gives each linked column, or None where the cells are to decide."""
    for_all = None
    by_column = {}
    for value in request.split:
        name, separator = _parse_split(value)
        if name is None:
            for_all = separator
        else:
            by_column[_spelling(table, name)] = separator
    _check_linked("--split", by_column, link)
    return {name: by_column.get(name, for_all) for name in link}


def _parse_split(value: str) -> tuple[str | None, str]:
    """The column, if there is one, and the separator in TEXT or COLUMN=TEXT."""
    # A column's name may hold "=" too, and so may the text.
    name, _, text = value.rpartition("=")
    if name.endswith("="):
        name, _, text = value.partition("=")
    if any(map(str.isalnum, name)):
        return name, as_separator(text)
    return None, as_separator(value)


def _check_linked(option: str, names: Iterable[Hashable], link: Sequence[Hashable]) -> None:
    for name in names:
        if name not in link:
            raise ValueError(f"{option} names {name!r}, which is not a --link column.")


def _find_row_key(table: pd.DataFrame, request: Request) -> Hashable | None:
    if request.id:
        return _spelling(table, request.id)
    if request.rows == "hyperedges":  # a labels file then names values, and not rows
        return None
    return next((name for name in table.columns if fold_name(name) in _ID_COLUMNS), None)


def _find_node_id(
    table: pd.DataFrame, request: Request, row_key: Hashable | None
) -> Hashable | None:
    """Ids that serve a labels file need be distinct only in the rows that it names."""
    if not request.labels or request.rows == "hyperedges":
        return row_key if request.id else None
    try:
        row_ids(table, row_key)
    except ValueError:
        return None
    return row_key


def _named_columns(table: pd.DataFrame, names: Sequence[str]) -> list[Hashable]:
    """The columns that an option names outright, each once."""
    spellings = (_spelling(table, name) for name in names if name != ALL_COLUMNS)
    return list(dict.fromkeys(spellings))


def _spelling(table: pd.DataFrame, name: str) -> Hashable:
    return table.columns[find_column(table, name)]
