"""Any input of the command, as the data, features and labels that the library takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.citations import read_citations
from hypergraph_ssl.io.columns import cell_text, column_text, find_column, fold
from hypergraph_ssl.io.files import implied_format, read
from hypergraph_ssl.io.formats.edgelist_checks import TableError
from hypergraph_ssl.io.labels import read_labels, tidy_labels
from hypergraph_ssl.io.list_cells import PLACEHOLDER
from hypergraph_ssl.io.points import as_numbers, read_npy, read_point_table
from hypergraph_ssl.io.records import from_table, row_ids
from hypergraph_ssl.io.results import with_columns
from hypergraph_ssl.io.tables import SUFFIXES, read_table
from hypergraph_ssl.io.text import ENCODING, suffix

ALL = "*"  # as a column: every column that has no other use
IMPLIED = {".npy": "points", ".cites": "citations", ".bib": "table", ".xlsx": "table"}
ID_COLUMNS = ("id", "node")
NOT_A_COORDINATE = (*ID_COLUMNS, "", "index", "unnamed: 0")
NOT_A_CLASS = ("na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "unknown")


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

    @property
    def nodes(self) -> pd.Index:
        return self.data.nodes if isinstance(self.data, Hypergraph) else self.data.index

    @property
    def texts(self) -> pd.Series | None:
        return None if self.features is None else self.features.get("text")

    def beside(self, found: pd.DataFrame, **names: str) -> pd.DataFrame:
        """Results by node id, after those nodes' rows (and then renamed) or after their ids."""
        if self.table is None:
            return found.rename_axis("node").reset_index()
        rows = self.table.iloc[ids.locate(self.nodes, found.index)]
        return with_columns(rows, {names.get(name, name): cells for name, cells in found.items()})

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
    split: str | None = None
    label: str | None = None
    labels: Path | None = None
    missing: Sequence[str] = ()
    keep_case: bool = False
    format: str | None = None
    citations: Any = None
    separator: str | None = None
    sheet: str | None = None
    encoding: str = ENCODING

    def load(self, typed: bool = True) -> Source:
        """Read the files. With ``typed``, a workbook's or Parquet file's types are kept."""
        self.separator, self.split = _character(self.separator), _character(self.split)
        format = self._format()
        options: dict[str, Any] = {
            "separator": self.separator,
            "sheet": self.sheet,
            "encoding": self.encoding,
        }
        if format == "citations" or self.citations:
            from hypergraph_ssl.io.networkx import from_citations

            pairs = read_citations(self.path, **options)
            source = Source(from_citations(pairs, self.citations or "both", closed=True))
        elif suffix(self.path) == ".npy":
            source = Source(pd.DataFrame(read_npy(self.path), copy=False))
        elif format == "points":
            self.feature = self.feature or [ALL]
            source = self._from_table(read_point_table(self.path, **options))
        elif format == "table":
            names = [*self.link, *self.text, *self.feature, self.id, self._label_column]
            expect = [name for name in names if name and name != ALL]
            source = self._from_table(read_table(self.path, expect=expect, typed=typed, **options))
        else:
            source = Source(self._hypergraph())
        used = {name: getattr(self, name) for name in ("link", "weight", "text", "id", "split")}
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
        if self.format is None and hypergraph.n_nodes and all(decimals):
            raise ValueError(
                f"{self.path.name} holds only decimals. Add --format points, or --format edgelist "
                "if they are node ids."
            )
        return hypergraph

    def _unlinked(self, table: pd.DataFrame) -> UnlinkedTableError:
        return UnlinkedTableError(
            f"Say what relates the rows of {self.path.name}, with --link, --text or --feature. "
            f"Its columns are {', '.join(map(repr, table.columns))[:2000]}. "
            "(For an edge list, add --format edgelist and --separator.)"
        )

    def _from_table(self, table: pd.DataFrame) -> Source:
        if table.empty:
            raise ValueError(f"{self.path.name} has a header but no rows.")
        if not (self.link or self.text or self.feature):
            raise self._unlinked(table)
        if self.rows == "hyperedges" and (self.text or self.feature or self._label_column):
            raise ValueError(
                "With --rows hyperedges the nodes are the linked values, which have no columns: "
                "give their labels with --labels, and leave out --text and --feature."
            )
        notes, id = list(table.attrs.get("notes", ())), self.id
        if self.labels and id is None and self.rows == "nodes":
            id = next((name for name in table.columns if fold(str(name)) in ID_COLUMNS), None)
            by = "row numbers, counted from 0" if id is None else f"the column {id!r}"
            notes.append(f"Labels were matched by {by}; --id names another column.")
        link, text, feature = self._columns(table, id)
        features = _features(table, row_ids(table, id), text, feature)
        if feature and not (link or text):
            return Source(features, table, notes=notes)
        weights = {table.columns[find_column(table, name)]: value for name, value in self.weight}
        if unlinked := weights.keys() - link:
            raise ValueError(f"--weight names {unlinked.pop()!r}, which is not a --link column.")
        weighted = {name: weights.get(name, 1.0) for name in link} if weights else link
        data = from_table(table, weighted, id=id, rows=self.rows, split=self.split)
        if self.rows == "hyperedges":
            return Source(data, notes=notes, links=_links(data.dual()))
        return Source(data, table, features, notes=notes, links=_links(data))

    def _columns(self, table: pd.DataFrame, id: str | None) -> list[list[Any]]:
        """The link, text and feature columns, as the table spells them."""

        def spelt(names: Sequence[str | None]) -> list[Any]:
            named = (name for name in names if name not in (None, ALL))
            return list(dict.fromkeys(table.columns[find_column(table, name)] for name in named))

        uses = self.link, self.text, self.feature
        named = [spelt(names) for names in uses]
        answer = spelt([self._label_column])
        if any(name in names for names in named for name in answer):
            raise ValueError(f"The column {answer[0]!r} holds the labels: it cannot also be input.")
        taken = {*answer, *spelt([id]), *(name for names in named for name in names)}
        rest = [name for name in table.columns if name not in taken]
        numbers = [name for name in rest if fold(str(name)) not in NOT_A_COORDINATE]
        return [
            names + others * (ALL in use)
            for names, use, others in zip(named, uses, (rest, rest, numbers), strict=True)
        ]

    def _labelled(self, source: Source) -> Source:
        options: dict[str, Any] = {"missing": self.missing, "keep_case": self.keep_case}
        if source.nodes.empty and (self.labels or self.label):
            raise ValueError(f"{self.path.name} is empty.")
        if self.labels:
            options.update(id=self.id, column=self.label, encoding=self.encoding)
            source.labels = read_labels(self.labels, source.data, **options)
            source.notes += [
                f"{self.labels.name}: {x}" for x in source.labels.attrs.get("notes", ())
            ]
        elif self.label:
            table = source.table
            if table is None:
                table = getattr(source.data, "node_attributes", pd.DataFrame())
            if table.columns.empty:
                raise ValueError(f"{self.path.name} has no columns: name a file with --labels.")
            column = pd.Series(column_text(table, self.label), source.nodes, object)
            source.labels = tidy_labels(column, **options)
        if (labels := source.labels) is None:
            return source
        if (written := labels.attrs["spellings"]) > (merged := labels.nunique()):
            source.notes.append(
                f"{written} spellings were read as {merged} classes; --keep-case parts them."
            )
        if len(labels) == len(source.nodes) and not self.missing:
            for name in (name for name in labels.unique() if fold(name) in NOT_A_CLASS):
                raise ValueError(
                    f"No label is blank, but {(labels == name).sum():,} are {name!r}. If that "
                    f"means no label, add --missing {name!r}; if it is a class, add --missing ''."
                )
        return source


def _features(
    table: pd.DataFrame, nodes: pd.Index, text: list[Any], numeric: list[Any]
) -> pd.DataFrame | None:
    """The columns of numbers, numbered, and then the texts joined in the column "text"."""
    features = pd.DataFrame(as_numbers(table, numeric), nodes)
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


def _character(text: str | None) -> str | None:
    """A separator as it can be typed in a shell."""
    return {"tab": "\t", "\\t": "\t", "space": " ", "\\n": "\n"}.get(text or "", text)


def _joined(cells: Sequence[str]) -> str:
    return " ".join(
        cell for cell in cells if not PLACEHOLDER.fullmatch(cell[:50].casefold())
    ).strip()
