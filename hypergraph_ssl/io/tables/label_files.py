"""The layout of a file of known labels: which column names the nodes, and which their classes.

Such a file may lack its header, have spaces between its columns, or have a single column.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl.io.tables.cells import as_text, cell_text
from hypergraph_ssl.io.tables.columns import column_text, fold, fold_name
from hypergraph_ssl.io.tables.reading import PARQUET_SUFFIXES, WORKBOOK_SUFFIXES, read_table
from hypergraph_ssl.io.tables.votes import is_majority
from hypergraph_ssl.io.tables.xlsx import read_sheet
from hypergraph_ssl.io.text import match_ids, read_text, suffix, unix_lines

_NODE_COLUMNS = ("node", "id", "node id", "node_id", "name", "paper", "author", "vertex", "index")
_LABEL_COLUMNS = ("label", "labels", "class", "topic", "category")
_BLANK_LINE_CHARACTERS = '\t;|, "'


class LabelColumns(NamedTuple):
    """The texts in a file of labels, and notes on the lines that were skipped."""

    nodes: np.ndarray | None  # None if the file has only labels, in node order
    labels: np.ndarray
    notes: list[str]


@dataclass(frozen=True)
class LabelFile:
    """A file of labels for some of these nodes."""

    path: Path
    encoding: str
    nodes: pd.Index

    def read(self, node_column: str | None, label_column: str | None) -> LabelColumns:
        """The file's two columns, under these names or under the usual ones."""
        expected = [node_column or "node", label_column or "label"]
        table = read_table(self.path, expect=expected, encoding=self.encoding)
        node_texts, labels = self._find_columns(table, node_column, label_column)
        # If the table's header turned out to be data, then so did any lines above it.
        notes = table.attrs["notes"] if len(labels) == len(table) else []
        if node_texts is None:
            labels = self._with_blank_lines(labels)
        return LabelColumns(node_texts, labels, notes)

    def _find_columns(
        self, table: pd.DataFrame, node_column: str | None, label_column: str | None
    ) -> tuple[np.ndarray | None, np.ndarray]:
        if table.shape[1] == 1:
            table = self._split_at_spaces(table)
        node_column, label_column = self._recognize_names(table, node_column, label_column)
        n_columns = table.shape[1]
        if n_columns > 2 or (node_column and label_column):
            node_texts = column_text(table, node_column or "node")
            return node_texts, column_text(table, label_column or "label")

        # Of two columns, one name tells both.
        if label_column:
            return _other_column(table, label_column), column_text(table, label_column)
        if node_column and n_columns == 2:
            node_texts = column_text(table, node_column)
            is_first = fold_name(table.columns[0]) == fold(node_column)
            return node_texts, as_text(table.iloc[:, 1 if is_first else 0])
        columns = self._columns_without_header(table)
        return columns[0] if len(columns) > 1 else None, columns[-1]

    def _recognize_names(
        self, table: pd.DataFrame, node_column: str | None, label_column: str | None
    ) -> tuple[str | None, str | None]:
        """The names of the two columns, each None unless it is given or is a usual one."""
        names = set(map(fold_name, table.columns))
        node_names = [node_column, *_NODE_COLUMNS] if node_column else _NODE_COLUMNS
        found_node = next((name for name in node_names if fold(name) in names), None)
        found_label = label_column or next((name for name in _LABEL_COLUMNS if name in names), None)

        is_certain = node_column or label_column or (found_node and found_label)
        if not is_certain and table.shape[1] == 2 and self._count_nodes([str(table.columns[0])]):
            return None, None  # a first row such as "7,class" is no header
        return found_node, found_label

    def _columns_without_header(self, table: pd.DataFrame) -> list[np.ndarray]:
        """The columns of a table whose supposed header is its first row of data."""
        if suffix(self.path) in PARQUET_SUFFIXES:  # its column names are never data
            return [as_text(column) for _, column in table.items()]
        if table.attrs.get("notes"):  # a line that was skipped as a title may be data too
            table = read_table(self.path, header=False, encoding=self.encoding)
            return [as_text(column) for _, column in table.items()]
        return [np.array([str(top), *as_text(column)], object) for top, column in table.items()]

    def _split_at_spaces(self, table: pd.DataFrame) -> pd.DataFrame:
        """One column as two if its lines are like "7 art", and not classes such as "fine art"."""
        lines = [str(table.columns[0]), *as_text(table.iloc[:, 0])]
        rows = list(map(_split_off_first_word, lines))
        n_with_label = sum(1 for _, label in rows if label)
        if n_with_label == 0:
            return table
        n_nodes_named = self._count_nodes(list({word for word, _ in rows}))
        names_nodes = is_majority(n_nodes_named, len(lines))
        # With too few lines for a label each, pairs are the only reading that can be right.
        must_be_pairs = len(lines) < len(self.nodes) and n_with_label == len(lines)
        if names_nodes or must_be_pairs:
            return pd.DataFrame(rows[1:], columns=list(rows[0]), dtype=object)
        return table

    def _count_nodes(self, texts: list[str]) -> int:
        return int(np.count_nonzero(match_ids(self.nodes, texts) >= 0))

    def _with_blank_lines(self, labels: np.ndarray) -> np.ndarray:
        """A single column with its blank lines put back, if there is then a line for each node."""
        if suffix(self.path) in PARQUET_SUFFIXES:  # no row of it was left out
            return labels
        is_filled = np.array([bool(line.strip(_BLANK_LINE_CHARACTERS)) for line in self._lines()])
        filled_lines = np.flatnonzero(is_filled)
        has_header = len(filled_lines) > len(labels)
        if has_header:
            header_line = filled_lines[-len(labels) - 1]
            is_filled = is_filled[header_line + 1 :]
        else:
            self._check_for_unknown_header(labels, is_filled)

        if len(is_filled) != len(self.nodes) or is_filled.sum() != len(labels):
            return labels
        with_blanks = np.full(len(self.nodes), "", object)
        with_blanks[is_filled] = labels
        return with_blanks

    def _check_for_unknown_header(self, labels: np.ndarray, is_filled: np.ndarray) -> None:
        """Refuse a column that may fit the nodes without its blanks, or without its first line."""
        n_nodes = len(self.nodes)
        has_inner_blanks = len(is_filled) > n_nodes and not is_filled[:n_nodes].all()
        if len(labels) == n_nodes and has_inner_blanks and labels[0] not in labels[1:]:
            raise ValueError(
                f"{self.path.name} has blank lines, and {labels[0]!r} may be a header, so its "
                "labels could shift. Call the column label, or delete the blank lines."
            )

    def _lines(self) -> list[str]:
        if suffix(self.path) in WORKBOOK_SUFFIXES:
            rows, _ = read_sheet(self.path)
            return ["".join(map(cell_text, row)) for row in rows]
        text = unix_lines(read_text(self.path, self.encoding))
        return text.removesuffix("\n").split("\n")


def _other_column(table: pd.DataFrame, name: str) -> np.ndarray | None:
    others = (column for other, column in table.items() if fold_name(other) != fold(name))
    return next(map(as_text, others), None)


def _split_off_first_word(line: str) -> tuple[str, str]:
    word, *remainder = line.split(maxsplit=1) or [""]
    return word, "".join(remainder)
