"""The command ``suggest``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import hypergraph_ssl as hs
from hypergraph_ssl.cli import options
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.run import Run

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from hypergraph_ssl.cli.source import UserTable

_PREVIEW_LENGTH = 60  # characters of a row, by which a person can recognise it


@click.command()
@options.input_file
@options.text
@options.known_labels
@options.table_output
@click.option("-n", "--count", type=click.IntRange(1), metavar="N", default=10, help="How many.")
@options.input_details
@options.seed
@options.reporting
def suggest(request: Request, run: Run, output: Path | None, count: int, seed: int) -> None:
    """List the rows or nodes that are best to label next.

    A table's rows are numbered from 0, as a file for --labels numbers them.

    \b
    Example:
      hypergraph-ssl suggest papers.csv --link Authors --text Title --label Topic -n 20
    """
    source = run.read(request, output, predicts=True)
    run.progress("Choosing")
    known = {} if source.labels is None else source.labels
    suggestions = hs.suggest(source.data, known, count, source.features, random_state=seed)
    suggestions = suggestions.round({"confidence": 4, "gain": 4})

    if source.table is None:
        shown = suggestions.rename_axis("node").reset_index()
    else:
        rows = source.nodes.get_indexer(suggestions.index)
        shown = _with_keys_and_previews(suggestions, source.table, rows)
        suggestions.insert(0, "row", rows)
    run.deliver(run.attach(suggestions, source), output, _listing(shown))


def _with_keys_and_previews(
    suggestions: pd.DataFrame, table: UserTable, rows: np.ndarray
) -> pd.DataFrame:
    """The suggestions after the keys that a labels file needs, and before how their rows begin."""
    from hypergraph_ssl.cli.result_columns import row_number_column
    from hypergraph_ssl.io.tables.cells import cell_text

    lines = (" | ".join(map(cell_text, row)) for row in table.frame.iloc[rows].to_numpy(object))
    shown = suggestions.assign(begins=[_escaped(line[:_PREVIEW_LENGTH]) for line in lines])
    if table.id_column is None:
        shown.insert(0, row_number_column(table), rows)
    else:
        row_ids = table.frame[table.id_column].array[rows]
        shown.insert(0, table.id_column, row_ids, allow_duplicates=True)
    return shown


def _escaped(text: str) -> str:
    """Text whose line ends and control characters cannot disturb a terminal."""
    return repr(text)[1:-1]


def _listing(shown: pd.DataFrame) -> str:
    if shown.empty:
        return "Everything has a label."
    return shown.astype(object).where(shown.notna(), "").to_string(index=False)
