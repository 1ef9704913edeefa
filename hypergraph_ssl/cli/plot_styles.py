"""The style options of the command ``plot``, as the arguments that pictures take."""

from contextlib import suppress

import numpy as np
import pandas as pd

from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.source import Source
from hypergraph_ssl.io.tables.columns import column_text, find_column, fold, fold_name
from hypergraph_ssl.io.tables.number_columns import as_numbers
from hypergraph_ssl.io.tables.values import is_placeholder
from hypergraph_ssl.learning.features.cells import written_numbers
from hypergraph_ssl.plot.subject import Drawable

_NODE_COLUMNS = ("names", "node_color", "node_size")
_EDGE_COLUMNS = ("edge_color", "edge_width")
_LENGTHS = ("node_size", "edge_width")


def style_arguments(
    styles: dict[str, str | bool], hypergraph: Drawable, source: Source, request: Request
) -> dict[str, object]:
    """A file's column becomes its values, and a length a number. The rest is for the picture."""
    arguments: dict[str, object] = dict(styles)
    for argument, style in styles.items():
        if argument in _NODE_COLUMNS:
            table = hypergraph.node_attributes if source.table is None else source.table.frame
            index = hypergraph.nodes
        elif argument in _EDGE_COLUMNS:
            table, index = hypergraph.edge_attributes, hypergraph.edges
        else:
            continue
        if fold_name(style) in map(fold_name, table.columns):
            name = table.columns[find_column(table, style)]
            cells = _cells(table, name, argument != "names", request.decimal_mark)
            arguments[argument] = pd.Series(cells, index, name=name)
        elif argument in _LENGTHS:
            with suppress(ValueError):
                arguments[argument] = float(style)
    return arguments


def _cells(table: pd.DataFrame, name: str, may_be_numbers: bool, decimal: str | None) -> np.ndarray:
    """Texts with gaps for blanks, or numbers if most cells are. Then any other text is an error."""
    texts = np.array([text.strip() for text in column_text(table, name)], object)
    is_gap = np.array([is_placeholder(fold(text)) for text in texts], bool)
    n_numbers = np.isfinite(written_numbers(texts[~is_gap])).sum()
    if not may_be_numbers or 2 * n_numbers <= (~is_gap).sum():
        texts[is_gap] = None
        return texts
    # A zero holds the place of each gap, so that an error names the right row.
    filled = pd.DataFrame({name: np.where(is_gap, "0", texts)})
    filled.attrs = table.attrs
    return np.where(is_gap, np.nan, as_numbers(filled, [name], decimal)[:, 0])
