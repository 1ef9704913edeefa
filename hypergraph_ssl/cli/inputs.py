"""Any input of the command, as the data, features and labels that the library takes."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.cli.known_labels import check_classes, row_keys
from hypergraph_ssl.cli.result_columns import (
    SUGGEST_COLUMNS,
    earlier_results,
    result_names,
    with_columns,
)
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.files import implied_format, read
from hypergraph_ssl.io.formats.edgelist_checks import TableError
from hypergraph_ssl.io.tables.citations import read_citations
from hypergraph_ssl.io.tables.columns import cell_text, column_text, find_column, fold
from hypergraph_ssl.io.tables.labels import read_labels, tidy_labels
from hypergraph_ssl.io.tables.list_cells import PLACEHOLDER
from hypergraph_ssl.io.tables.points import as_numbers, read_npy, read_point_table
from hypergraph_ssl.io.tables.reading import SUFFIXES, read_table, text_table
from hypergraph_ssl.io.tables.records import from_table, row_ids
from hypergraph_ssl.io.text import ENCODING, suffix

ALL = "*"  # as a column: every column that has no other use
IMPLIED = {".npy": "points", ".cites": "citations", ".bib": "table", ".xlsx": "table"}
TABLE_OPTIONS = ("link", "weight", "text", "id", "split", "decimal")
DECIMAL_MARKS = {"point": ".", "comma": ","}
ID_COLUMNS = ("id", "node")
NOT_A_COORDINATE = (*ID_COLUMNS, "", "index", "unnamed: 0", "__index_level_0__")


class UnlinkedTableError(ValueError):
    """The input is a table of records, but none of its columns was named."""


@dataclass
class Source:
    """What was read. ``table`` is the user's own, where its rows are the nodes."""

    data: Any
    table: pd.DataFrame | None = None
    features: pd.DataFrame | None = None
    labels: pd.Series | None = None
    notes: list[str] = field(default_factory=list)
    links: list[dict[str, Any]] = field(default_factory=list)
    inputs: set[Hashable] = field(default_factory=set)  # the table's columns that were used
    id: Hashable | None = None  # the column by which a labels file names the rows

    @property
    def nodes(self) -> pd.Index:
        return self.data.nodes if isinstance(self.data, Hypergraph) else self.data.index

    @property
    def texts(self) -> pd.Series | None:
        return None if self.features is None else self.features.get("text")

    @property
    def row_column(self) -> Hashable:
        """What `suggest` calls its column of row numbers."""
        assert self.table is not None
        return result_names(self.table, SUGGEST_COLUMNS, self.inputs)[0]

    def beside(self, found: pd.DataFrame, **names: str) -> pd.DataFrame:
        """Results by node id, after those nodes' rows (and then renamed) or after their ids."""
        if self.table is None:
            return found.rename_axis("node").reset_index()
        columns = result_names(self.table, [names.get(name, name) for name in found], self.inputs)
        rows = self.table.iloc[ids.locate(self.nodes, found.index)]
        return with_columns(rows, found.set_axis(columns, axis=1))

    def captions(self, rows: np.ndarray) -> list[str]:
        """How some of the table's rows begin, for a person to know them by."""
        assert self.table is not None
        lines = (" | ".join(map(cell_text, row)) for row in self.table.iloc[rows].to_numpy(object))
        return [repr(line[:60])[1:-1] for line in lines]


@dataclass
class Request:
    """The command's reading options, under their own names."""

    path: Path
    link: Sequence[str] = ()
    weight: Sequence[tuple[str, float]] = ()
    text: Sequence[str] = ()
    feature: Sequence[str] = ()
    id: str | None = None
    rows: Any = "nodes"
    split: Sequence[str] = ()
    decimal: str | None = None
    label: str | None = None
    labels: Path | None = None
    missing: Sequence[str] = ()
    keep_case: bool = False
    format: str | None = None
    citations: Any = None
    separator: str | None = None
    sheet: str | None = None
    encoding: str = ENCODING
    predicts: bool = False  # whether the command is for the rows that have no label

    def load(self, typed: bool = True) -> Source:
        """Read the files. With ``typed``, the nodes' attributes keep their types in the file."""
        self.separator = self.separator and _character(self.separator)
        format = self._format()
        options: dict[str, Any] = {
            "separator": self.separator,
            "sheet": self.sheet,
            "encoding": self.encoding,
        }
        names = [*self.link, *self.text, *self.feature, self.id, self._label_column]
        expect = [name for name in names if name and name != ALL]
        if format == "citations" or self.citations:
            from hypergraph_ssl.io.adapters.networkx import from_citations

            pairs = read_citations(self.path, **options)
            source = Source(from_citations(pairs, self.citations or "both", closed=True))
        elif suffix(self.path) == ".npy":
            source = Source(pd.DataFrame(read_npy(self.path), copy=False))
        elif format == "points":
            self.feature = self.feature or [ALL]
            table = read_point_table(self.path, expect, typed=True, **options)
            source = self._from_table(table, typed)
        elif format == "table":
            table = read_table(self.path, expect=expect, typed=True, **options)
            source = self._from_table(table, typed)
        else:
            source = Source(self._hypergraph())
        used = {name: getattr(self, name) for name in TABLE_OPTIONS}
        idle = [name for name, value in {**used, "rows": self.rows != "nodes"}.items() if value]
        if idle and source.table is None and format != "table":
            raise ValueError(f"--{idle[0]} is for tables, but {self.path.name} is not read as one.")
        return self._labelled(source)

    def use(self, table: pd.DataFrame) -> Source:
        """Like `load`, for a table that is already in memory."""
        return self._labelled(self._from_table(table))

    @property
    def _label_column(self) -> str | None:
        """The column of labels in the main file; with --labels, --label names one in that file."""
        return None if self.labels else self.label

    def _format(self) -> str | None:
        """The kind of input, or None where `read` is to find it."""
        if format := self.format or IMPLIED.get(suffix(self.path)):
            return format
        if self.link or self.text or self.feature:
            return "table"
        if self._label_column and suffix(self.path) in SUFFIXES:
            found = implied_format(self.path, self.encoding, self.separator)
            return found if found == "incidence" else "table"
        return None

    def _hypergraph(self) -> Hypergraph:
        try:
            hypergraph = read(self.path, self.format, self.encoding, separator=self.separator)
        except TableError:
            if self.format is not None:
                raise
            raise self._unlinked(read_table(self.path, encoding=self.encoding)) from None
        decimals = (re.fullmatch(r"-?\d*\.\d+(e.\d+)?", str(node)) for node in hypergraph.nodes)
        if self.format is None and 2 * sum(map(bool, decimals)) > hypergraph.n_nodes:
            raise ValueError(
                f"{self.path.name} holds decimals. Add --format points, or --format edgelist "
                "if they are node ids."
            )
        return hypergraph

    def _unlinked(self, table: pd.DataFrame) -> UnlinkedTableError:
        return UnlinkedTableError(
            f"Say what relates the rows of {self.path.name}, with --link, --text or --feature. "
            f"Its columns are {', '.join(map(repr, table.columns))[:2000]}. "
            "(For an edge list, add --format edgelist and --separator.)"
        )

    def _from_table(self, table: pd.DataFrame, typed: bool = True) -> Source:
        if table.empty:
            raise ValueError(f"{self.path.name} has a header but no rows.")
        if not (self.link or self.text or self.feature):
            raise self._unlinked(table)
        if self.rows == "hyperedges" and (self.text or self.feature or self._label_column):
            raise ValueError(
                "With --rows hyperedges the nodes are the linked values, which have no columns: "
                "give their labels with --labels, and leave out --text and --feature."
            )
        notes = list(table.attrs.get("notes", ()))
        key = self._id_column(table)
        id = key if self.id or self.labels else None
        link, text, feature = self._columns(table, id, notes)
        decimal = DECIMAL_MARKS.get(self.decimal or "")
        features = _features(table, row_ids(table, id), text, feature, decimal)
        inputs = {*link, *text, *feature, *_spelt(table, [id, self._label_column])}
        if feature and not (link or text):
            return Source(features, table, notes=notes, inputs=inputs, id=key)
        weights = {table.columns[find_column(table, name)]: value for name, value in self.weight}
        shared_split, splits = _splits(table, self.split)
        for option, named in ("weight", weights), ("split", splits):
            if unlinked := named.keys() - link:
                raise ValueError(
                    f"--{option} names {unlinked.pop()!r}, which is not a --link column."
                )
        data = from_table(
            table if typed else text_table(table),
            {name: weights.get(name, 1.0) for name in link} if weights else link,
            id=id,
            rows=self.rows,
            split={name: splits.get(name, shared_split) for name in link},
        )
        if self.rows == "hyperedges":
            return Source(data, notes=notes, links=_links(data.dual()))
        return Source(data, table, features, None, notes, _links(data), inputs, key)

    def _id_column(self, table: pd.DataFrame) -> Hashable | None:
        """The column by which a labels file names the rows, if the table has one."""
        if self.id or self.rows == "hyperedges":
            return self.id and table.columns[find_column(table, self.id)]
        return next((name for name in table.columns if fold(str(name)) in ID_COLUMNS), None)

    def _columns(self, table: pd.DataFrame, id: Hashable, notes: list[str]) -> list[list[Any]]:
        """The link, text and feature columns, as the table spells them."""
        uses = self.link, self.text, self.feature
        named = [_spelt(table, names) for names in uses]
        answer = _spelt(table, [self._label_column])
        if any(name in names for names in named for name in answer):
            raise ValueError(f"The column {answer[0]!r} holds the labels: it cannot also be input.")
        if not any(ALL in use for use in uses):
            return named
        taken = {*answer, id, *(name for names in named for name in names)}
        # With --labels, the table may have the same column of labels as that file.
        taken |= {name for name in table if self.label and fold(str(name)) == fold(self.label)}
        if results := [name for name in earlier_results(table) if name not in taken]:
            notes.append(f"'*' leaves out earlier results: {', '.join(map(repr, results))}.")
        rest = [name for name in table.columns if name not in taken and name not in results]
        numbers = [name for name in rest if fold(str(name)) not in NOT_A_COORDINATE]
        return [
            names + others * (ALL in use)
            for names, use, others in zip(named, uses, (rest, rest, numbers), strict=True)
        ]

    def _labelled(self, source: Source) -> Source:
        if source.nodes.empty and (self.labels or self.label):
            raise ValueError(f"{self.path.name} is empty.")
        if self.labels:
            source.labels = self._from_label_file(self.labels, source)
        elif self.label:
            table = source.table
            if table is None:
                table = getattr(source.data, "node_attributes", pd.DataFrame())
            if table.columns.empty:
                raise ValueError(f"{self.path.name} has no columns: name a file with --labels.")
            column = pd.Series(column_text(table, self.label), source.nodes, object)
            source.labels = tidy_labels(column, missing=self.missing, keep_case=self.keep_case)
        if (labels := source.labels) is None:
            return source
        if (written := labels.attrs["spellings"]) > (merged := labels.nunique()):
            source.notes.append(
                f"{written} spellings were read as {merged} classes; --keep-case parts them."
            )
        if not self.missing:
            check_classes(labels, len(source.nodes) - len(labels), self.label, self.predicts)
        return source

    def _from_label_file(self, path: Path, source: Source) -> pd.Series:
        data, id = source.data, self.id
        if source.table is not None:
            header = read_table(
                path, expect=[self.label or "label"], encoding=self.encoding
            ).columns
            column, keys, by = row_keys(header, source.table, source.id, source.row_column)
            data, id = pd.DataFrame(index=keys), column or self.id
            if not self.id or fold(id or "") != fold(self.id):
                source.notes.append(f"Labels were matched by {by}; --id names another column.")
        labels = read_labels(
            path,
            data,
            id=id,
            column=self.label,
            missing=self.missing,
            keep_case=self.keep_case,
            encoding=self.encoding,
        )
        source.notes += [f"{path.name}: {note}" for note in labels.attrs.get("notes", ())]
        if source.table is None:
            return labels
        return labels.set_axis(source.nodes.take(ids.locate(keys, labels.index)))


def _spelt(table: pd.DataFrame, names: Sequence[Hashable]) -> list[Any]:
    """The named columns, as the table spells them."""
    named = (name for name in names if name not in (None, ALL))
    return list(dict.fromkeys(table.columns[find_column(table, name)] for name in named))


def _splits(table: pd.DataFrame, given: Sequence[str]) -> tuple[str | None, dict[Hashable, str]]:
    """Each --split, which is TEXT or COLUMN=TEXT: the text for all columns, and those by column."""
    shared, by_column = None, {}
    for option in given:
        # A column's name may hold "=" too, and so may the text.
        name, equals, text = option.rpartition("=")
        if name.endswith("="):
            name, equals, text = option.partition("=")
        if equals and any(map(str.isalnum, name)):
            by_column[table.columns[find_column(table, name)]] = _character(text)
        else:
            shared = _character(option)
    return shared, by_column


def _features(
    table: pd.DataFrame, nodes: pd.Index, text: list[Any], numeric: list[Any], decimal: str | None
) -> pd.DataFrame | None:
    """The columns of numbers, numbered, and then the texts joined in the column "text"."""
    features = pd.DataFrame(as_numbers(table, numeric, decimal), nodes)
    if text:
        texts = zip(*(column_text(table, name) for name in text), strict=True)
        features["text"] = pd.Series(list(map(_joined, texts)), nodes, object)
    return features if text or numeric else None


def _links(hypergraph: Hypergraph) -> list[dict[str, Any]]:
    """For each linking column: its values, those that link any rows, and how it was split."""
    columns, shared = hypergraph.edge_attributes["column"].to_numpy(), hypergraph.sizes() > 1
    return [
        {
            "column": name,
            "values": int((columns == name).sum()),
            "shared": int(shared[columns == name].sum()),
            "split": split,
        }
        for name, split in hypergraph.metadata["links"].items()
    ]


def _character(text: str) -> str:
    """A separator as it can be typed in a shell."""
    return {"tab": "\t", "\\t": "\t", "space": " ", "\\n": "\n"}.get(text, text)


def _joined(cells: Sequence[str]) -> str:
    return " ".join(
        cell for cell in cells if not PLACEHOLDER.fullmatch(cell[:50].casefold())
    ).strip()
