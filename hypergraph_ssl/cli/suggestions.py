"""What `suggest` chose: as a listing to read, and as a table to fill in."""

import numpy as np
import pandas as pd

from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.result_columns import ANSWER, row_number_column
from hypergraph_ssl.cli.run import Run
from hypergraph_ssl.cli.source import Source, UserTable
from hypergraph_ssl.io.tables.cells import as_text, cell_text
from hypergraph_ssl.io.tables.columns import fold, fold_name, free_name

_PREVIEW_LENGTH = 60  # characters of a row, by which a person can recognise it
_MAX_CELL_LENGTH = 30_000  # characters; a spreadsheet holds few more
# What a person reads to label a paper.
_PAPER_COLUMNS = ["key", "title", "abstract", "keywords", "authors", "year", "source", "doi"]
_GUESS = {"label": "predicted_label"}


def listing(chosen: pd.DataFrame, source: Source) -> str:
    """A line for each suggestion, which starts with the name that a labels file gives it."""
    if chosen.empty:
        return "Everything has a label."
    chosen = chosen.dropna(axis=1, how="all")  # without known labels, there are no guesses
    if source.table is None:
        shown = chosen.rename_axis("node").reset_index()
    elif source.search is not None:
        papers = source.table.frame.loc[chosen.index]
        titles = pd.Series(map(_preview, as_text(papers["title"])), chosen.index)
        shown = chosen.assign(title=titles.str.ljust(titles.str.len().max()))
        shown.insert(0, "key", papers["key"])
    else:
        shown = _with_keys_and_previews(chosen, source.table, _rows(chosen, source))
    text = shown.astype(object).where(shown.notna(), "").to_string(index=False)
    return "\n".join(map(str.rstrip, text.split("\n")))


def table(chosen: pd.DataFrame, source: Source, run: Run) -> pd.DataFrame:
    """The suggestions, after what the input says of each."""
    if source.table is None:
        return run.attach(chosen, source)
    if source.search is not None:
        papers = source.table.frame.loc[chosen.index, _PAPER_COLUMNS]
        return papers.join(chosen.rename(columns=_GUESS)).reset_index(drop=True)
    numbered = chosen.copy()
    numbered.insert(0, "row", _rows(chosen, source))
    return run.attach(numbered, source)


def worksheet(chosen: pd.DataFrame, source: Source, request: Request, run: Run) -> pd.DataFrame:
    """That table with an empty column of labels, and no other that could be taken for it."""
    sheet = table(chosen if source.table else chosen.rename(columns=_GUESS), source, run)
    if source.search is not None:
        # A list of thousands of authors is of no use here, and would not fit a workbook.
        for name in "abstract", "keywords", "authors":
            sheet[name] = [text[:_MAX_CELL_LENGTH] for text in as_text(sheet[name])]
        sheet.insert(1, ANSWER, None)
        return sheet

    namesakes = [name for name in sheet.columns if fold_name(name) == ANSWER]
    if fold(request.label or "") == ANSWER:  # it has no label in these rows
        sheet = sheet.drop(columns=namesakes)
    else:
        sheet = sheet.rename(columns={name: free_name(ANSWER, sheet.columns) for name in namesakes})
    return sheet.assign(**{ANSWER: None})


def _rows(chosen: pd.DataFrame, source: Source) -> np.ndarray:
    return source.nodes.get_indexer(chosen.index)


def _with_keys_and_previews(
    chosen: pd.DataFrame, table: UserTable, rows: np.ndarray
) -> pd.DataFrame:
    """The suggestions after the keys that a labels file needs, and before how their rows begin."""
    lines = (" | ".join(map(cell_text, row)) for row in table.frame.iloc[rows].to_numpy(object))
    shown = chosen.assign(begins=list(map(_preview, lines)))
    if table.id_column is None:
        shown.insert(0, row_number_column(table), rows)
    else:
        row_ids = table.frame[table.id_column].array[rows]
        shown.insert(0, table.id_column, row_ids, allow_duplicates=True)
    return shown


def _preview(text: str) -> str:
    """The start of a text, whose line ends and control characters cannot disturb a terminal."""
    return repr(text[:_PREVIEW_LENGTH])[1:-1]
