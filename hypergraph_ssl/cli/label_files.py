"""One file of ``--labels``: which columns hold its labels, and how it names the nodes."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl.bibliography.lookup import NAME_COLUMNS, find_papers
from hypergraph_ssl.cli.papers_input import papers_by_node
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.result_columns import ANSWER, are_suggestions, row_number_column
from hypergraph_ssl.cli.source import Source, UserTable
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.tables.cells import are_filled
from hypergraph_ssl.io.tables.columns import column_text, fold, fold_name
from hypergraph_ssl.io.tables.label_files import LabelFile
from hypergraph_ssl.io.tables.labels import read_labels, tidy_labels
from hypergraph_ssl.io.tables.reading import read_table
from hypergraph_ssl.io.tables.records import row_ids

_MAX_LISTED = 3


class _RowKeys(NamedTuple):
    """How a labels file names the rows of a table."""

    column: str | None  # in that file; None leaves it to `read_labels` to find
    table_column: str | None  # None if the rows are named by their numbers


@dataclass(frozen=True)
class LabelsFile:
    """A file of labels, whose header has been read."""

    path: Path
    table: pd.DataFrame
    request: Request
    encoding: str

    @classmethod
    def open(cls, path: Path, request: Request) -> LabelsFile:
        encoding = request.labels_encoding or request.encoding
        try:
            table = read_table(path, expect=[request.label or ANSWER], encoding=encoding)
        except ValueError as error:  # the exports may well have another encoding than this file
            raise ValueError(str(error).replace(" encoding=.", " --labels-encoding.")) from None
        return cls(path, table, request, encoding)

    @property
    def owns_label_column(self) -> bool:
        """Whether ``--label`` names a column of this file that is no copy of the input's."""
        return self._has(self.request.label) and not are_suggestions(self.table.columns)

    def read(self, source: Source) -> list[pd.Series]:
        """The labels in each column that holds any, by node id, with notes in ``attrs``."""
        columns = [self.request.label if self._has(self.request.label) else None]
        if columns[0] and are_suggestions(self.table.columns) and fold(columns[0]) != ANSWER:
            columns.append(ANSWER)  # the user may have typed into either
        return [self._read_column(source, column) for column in columns]

    def _has(self, name: object) -> bool:
        return name is not None and fold_name(name) in map(fold_name, self.table.columns)

    @property
    def _name_columns(self) -> list[str]:
        return [name for name in NAME_COLUMNS if self._has(name)]

    def _read_column(self, source: Source, column: str | None) -> pd.Series:
        if source.table is None:
            return self._by_id(source.data, self.request.id, column)
        if source.papers is not None and not self._uses_id_column(source.table):
            return self._by_paper(source.papers, column)
        try:
            return self._by_row(source, source.table, column)
        except ValueError:
            papers = papers_by_node(source, self.request) if self._name_columns else None
            if papers is None:
                raise
        return self._by_paper(papers, column)

    def _uses_id_column(self, table: UserTable) -> bool:
        """Whether this file names papers by a column of their table, and not by their keys."""
        if table.id_column is None or not (self._has(table.id_column) or self._has("node")):
            return False
        return bool(self.request.id or not self._name_columns)

    def _by_id(
        self, data: Hypergraph | pd.DataFrame, id_column: str | None, column: str | None
    ) -> pd.Series:
        labels = read_labels(
            self.path,
            data,
            id=id_column,
            column=column,
            missing=self.request.missing,
            keep_case=self.request.keep_case,
            encoding=self.encoding,
        )
        notes = labels.attrs.get("notes", ())
        labels.attrs["notes"] = [f"{self.path.name}: {note}" for note in notes]
        return labels

    def _by_row(self, source: Source, table: UserTable, column: str | None) -> pd.Series:
        id_column, table_column = self._find_row_keys(table)
        id_column = id_column or self.request.id
        if table_column is None:
            rows = np.arange(len(table.frame))
            keys, repeated = pd.RangeIndex(len(rows)), pd.Index([])
        else:
            rows, keys, repeated = _distinct_keys(table.frame, table_column)
        labels = self._by_id(pd.DataFrame(index=keys), id_column, column)
        if len(unclear := labels.index.intersection(repeated)):
            raise ValueError(
                f"{self.path.name} labels {ids.show(unclear[0])}, but several rows have that in "
                f"the column {table_column!r}. Make them differ, or name the rows in another way."
            )

        is_as_asked = self.request.id and fold_name(id_column) == fold(self.request.id)
        if not is_as_asked:
            way = f"the column {table_column!r}" if table_column else "row numbers, counted from 0"
            note = f"Labels were matched by {way}; --id names another column."
            labels.attrs["notes"].insert(0, note)
        return labels.set_axis(source.nodes.take(rows[ids.locate(keys, labels.index)]))

    def _find_row_keys(self, table: UserTable) -> _RowKeys:
        id_column = None if table.id_column is None else str(table.id_column)
        if self._has(id_column):
            return _RowKeys(id_column, id_column)
        if self._has("node"):
            return _RowKeys(None, id_column)
        number_column = row_number_column(table)
        if self._has(number_column):  # the file was made from the output of `suggest`
            return _RowKeys(str(number_column), None)
        if self._has("row"):  # the table has a column of that name itself
            return _RowKeys("row", "row")
        return _RowKeys(None, id_column)

    def _by_paper(self, papers: pd.DataFrame, column: str | None) -> pd.Series:
        name_column = next(iter(self._name_columns), None)
        if name_column is None and (self.table.shape[1] != 2 or self._has("row")):
            raise ValueError(
                f"{self.path.name} must name its papers in a column called doi, title or key. "
                f"Its columns are {', '.join(map(repr, self.table.columns)):.500}."
            )
        file = LabelFile(self.path, self.encoding, papers.index)
        try:
            first_names, texts, notes = file.read(name_column, column)
            labels = tidy_labels(
                texts, missing=self.request.missing, keep_case=self.request.keep_case
            )
            names = {name: column_text(self.table, name) for name in self._name_columns}
            named = pd.DataFrame(names) if names else pd.DataFrame({"key": first_names})
            labelled = named.loc[labels.index]
            found = find_papers(papers, labelled, strict=False)
        except ValueError as error:
            raise ValueError(f"{self.path.name}: {error}") from None
        self._check_all_found(labelled.drop(found.index))
        labels.attrs["notes"] = [f"{self.path.name}: {note}" for note in notes]
        return labels.set_axis(pd.Index(found))

    def _check_all_found(self, unknown: pd.DataFrame) -> None:
        if unknown.empty:
            return
        rows = unknown.head(_MAX_LISTED).to_numpy()
        listed = ", ".join(f"{next(filter(None, row), '')!r:.120}" for row in rows)
        raise ValueError(
            f"Labelled papers in {self.path.name} that are not in the input: {len(unknown):,} "
            f"({listed}{', ...' if len(unknown) > len(rows) else ''}). Add their export, mend "
            "their DOI, title or key, or delete their labels."
        )


def _distinct_keys(table: pd.DataFrame, column: str) -> tuple[np.ndarray, pd.Index, pd.Index]:
    """The first row with each id in a column, those ids, and the ones that other rows repeat."""
    cells = column_text(table, column)
    texts = pd.Index([text.strip() for text in cells], dtype=object)
    rows = np.flatnonzero(are_filled(cells) & ~texts.duplicated())
    keys = row_ids(table.iloc[rows], column)
    return rows, keys, keys[texts.duplicated(keep=False)[rows]]
