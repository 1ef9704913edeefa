"""One run of a command: reading its input, showing progress, and reporting."""

from __future__ import annotations

import json
import math
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import hypergraph_ssl as hs

if TYPE_CHECKING:
    import pandas as pd

    from hypergraph_ssl.cli.inputs import Source


@dataclass
class Run:
    """Collects each fact twice: as a line for people, and as a value for ``--json``."""

    as_json: bool
    quiet: bool
    output: Path | None = None
    lines: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)

    def progress(self, text: str) -> None:
        if not self.quiet:
            click.echo(f"{text}...", err=True)

    def tell(self, line: str | None, **facts: Any) -> None:
        self.lines += [line] if line else []
        self.facts.update(facts)

    def read(
        self, options: dict[str, Any], *, writes_table: bool = True, needs_labels: bool = False
    ) -> Source:
        """Check the output's name, then read the input and tell what it held."""
        if needs_labels and not (options["label"] or options["labels"]):
            raise click.UsageError("Name the known labels, with --label COLUMN or --labels FILE.")
        from hypergraph_ssl.cli.inputs import Request
        from hypergraph_ssl.io.tables.results import check_format, check_target

        request = Request(**{name: value for name, value in options.items() if value is not None})
        if self.output:
            check_target(self.output, [request.path, request.labels])
            if writes_table:
                check_format(self.output)
        self.progress(f"Reading {request.path}")
        source = request.load(typed=writes_table)
        self.describe(source, f"Read {request.path.name}")
        if needs_labels and not self.facts["given"]:
            raise ValueError("No label is filled in. Give at least one for each class.")
        return source

    def describe(self, source: Source, opening: str) -> None:
        data, count = source.data, len(source.nodes)
        if isinstance(data, hs.Hypergraph):
            held = f"{count:,} nodes, {data.n_edges:,} hyperedges"
            self.tell(None, nodes=count, hyperedges=data.n_edges)
        else:
            held = f"{count:,} points in {data.shape[1]:,} dimensions"
            self.tell(None, nodes=count, dimensions=data.shape[1])
        if source.table is not None and isinstance(data, hs.Hypergraph):
            held = f"{count:,} rows, {source.table.shape[1]:,} columns"
        self.tell(f"{opening}: {held}.", notes=source.notes, links=source.links)
        self.lines += [f"  {note}" for note in source.notes]
        for link in source.links:
            split = f", split at {link['split']}" if link["split"] else ""
            self.tell(
                f"Linked by {link['column']!r}{split}: {link['values']:,} values, "
                f"{link['shared']:,} of them in several rows."
            )
        if source.texts is not None:
            written = int((source.texts != "").sum())
            self.tell(f"Text: in {written:,} rows.", with_text=written)
        if source.labels is not None:
            counts = source.labels.value_counts()
            listed = ", ".join(f"{name!r:.40} {n:,}" for name, n in counts.head(10).items())
            self.tell(
                f"Known labels: {counts.sum():,}, in {len(counts):,} "
                f"class{'es' * (len(counts) != 1)} ({listed}{', ...' * (len(counts) > 10)}).",
                given=int(counts.sum()),
                classes=counts.to_dict(),
            )

    def results(self, source: Source, found: pd.DataFrame, /, **names: str) -> pd.DataFrame:
        """The results beside their rows or nodes, with a word on any columns that they replace."""
        table = source.beside(found, **names)
        if source.table is not None and table.shape[1] == source.table.shape[1]:
            self.tell("Replaced the result columns of an earlier run.", replaced=True)
        return table

    def finish(self, table: pd.DataFrame | None = None, shown: str | None = None) -> None:
        """Deliver the table, if any, and the summary. ``shown`` stands for it on a screen."""
        piped = False
        if table is not None:
            from hypergraph_ssl.io.tables.results import write_csv, write_table

            if self.output:
                self.progress(f"Writing {self.output}")
                write_table(table, self.output)
            elif self.as_json:
                self.tell(None, rows=records(table))
            elif piped := shown is None:
                write_csv(table, sys.stdout.buffer)
                sys.stdout.buffer.flush()
        self.tell(shown)
        if self.output:
            self.tell(f"Wrote {self.output}.", output=str(self.output))
        if self.as_json:
            click.echo(json.dumps(self.facts, indent=2, default=str))
        elif not (piped and self.quiet):
            click.echo("\n".join(self.lines), err=piped)


def records(table: pd.DataFrame) -> list[dict[str, object]]:
    """A table's rows, in the types that JSON has."""
    import pandas as pd

    from hypergraph_ssl.io.tables.columns import as_objects, with_distinct_names

    def plain(cell: object) -> object:
        cell = cell.tolist() if hasattr(cell, "tolist") else cell
        if isinstance(cell, list | tuple):
            return list(map(plain, cell))
        if isinstance(cell, dict):
            return {str(name): plain(item) for name, item in cell.items()}
        if isinstance(cell, float) and math.isinf(cell):
            return str(cell)
        return None if pd.isna(cell) else cell

    names = with_distinct_names(table).columns
    columns = (map(plain, as_objects(cells)) for _, cells in table.items())
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
