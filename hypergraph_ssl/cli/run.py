"""One run of a command: reading its input, showing progress, and delivering its results."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.summary import Summary

if TYPE_CHECKING:
    import pandas as pd

    from hypergraph_ssl.cli.source import Source


@dataclass
class Run:
    """What a command shows while it works, and the summary that it prints at the end."""

    as_json: bool
    quiet: bool
    summary: Summary = field(default_factory=Summary)
    is_stdout_taken: bool = False  # by a result

    def progress(self, activity: str) -> None:
        if not self.quiet:
            click.echo(f"{activity}...", err=True)

    def read(
        self,
        request: Request,
        output: Path | None = None,
        *,
        writes_table: bool = True,
        needs_labels: bool = False,
        predicts: bool = False,
        can_list: bool = False,
        uses_directions: bool = False,
    ) -> Source:
        """Check that the output can be written, then read the input and describe it.

        Parameters
        ----------
        writes_table
            Whether the output is a table, in which the input's cells keep their types.
        needs_labels
            Whether the command cannot work without known labels.
        predicts
            Whether the command is about the nodes that have no label.
        can_list
            Whether the command has a use for labels that list several classes.
        uses_directions
            Whether the command tells a directed hyperedge's tail from its head.
        """
        if needs_labels and not request.names_labels:
            raise click.UsageError(
                "Name the known labels, with --label COLUMN or --labels FILE. If there are none "
                "yet, 'suggest' with --output writes such a file to fill in."
            )
        from hypergraph_ssl.cli.description import describe
        from hypergraph_ssl.cli.inputs import read_input
        from hypergraph_ssl.cli.known_labels import with_known_labels
        from hypergraph_ssl.cli.targets import check_target
        from hypergraph_ssl.io.tables.results import check_format

        if output:
            check_target(output, [*request.paths, *request.labels])
            if writes_table:
                check_format(output)
        self.progress(f"Reading {', '.join(map(str, request.paths))}")
        source = read_input(request, typed=writes_table)
        if not writes_table:  # a hypergraph or a picture is made of the links alone
            source = replace(source, features=None)
        source = with_known_labels(source, request, predicts, can_list)
        if needs_labels and (source.labels is None or source.labels.empty):
            raise ValueError("No label is filled in. Give at least one for each class.")
        describe(source, f"Read {request.name}", self.summary)
        if source.directed is not None and not uses_directions:
            self.summary.say(
                "Directions are ignored: this uses the undirected hypergraph.",
                directions_ignored=True,
            )
        return source

    def attach(self, results: pd.DataFrame, source: Source) -> pd.DataFrame:
        """Results by node id, after those nodes' rows of the user's table, or after their ids."""
        from hypergraph_ssl.cli.result_columns import with_results

        if source.table is None:
            return results.rename_axis("node").reset_index()
        rows = source.nodes.get_indexer(results.index)
        table, replaces = with_results(source.table, rows, results)
        if replaces:
            self.summary.say("Replaced the result columns of an earlier run.", replaced=True)
        return table

    def deliver(self, table: pd.DataFrame, output: Path | None, listing: str | None = None) -> None:
        """Write a result, and finish.

        A ``listing`` is shown in any case, and on standard output it stands in for the table.
        """
        if listing is not None:
            self.summary.say(listing)
        if listing is None or output or self.as_json:
            self.write(table, output)
        self.finish()

    def write(self, table: pd.DataFrame, output: Path | None) -> None:
        """Write a result to the output, or else to standard output."""
        from hypergraph_ssl.io.tables.results import write_csv, write_table

        if output:
            with self.writing(output):
                write_table(table, output)
        elif self.as_json:
            self.summary.record_table("rows", table)
        else:
            write_csv(table, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            self.is_stdout_taken = True

    @contextmanager
    def writing(self, path: Path, fact: str = "output") -> Iterator[None]:
        """Show that a file is being written, and then add it to the summary."""
        self.progress(f"Writing {path}")
        yield
        self.summary.say(f"Wrote {path}.", **{fact: str(path)})

    def finish(self, written: Path | None = None) -> None:
        """Print the summary, which ends with the file that was ``written``."""
        if written:
            self.summary.say(f"Wrote {written}.", output=str(written))
        if self.as_json:
            click.echo(json.dumps(self.summary.facts, indent=2, default=str))
        elif not self.is_stdout_taken:
            click.echo(self.summary.text)
        elif not self.quiet:  # the summary then goes with the progress
            click.echo(self.summary.text, err=True)
