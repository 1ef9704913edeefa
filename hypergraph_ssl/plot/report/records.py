"""What a table or the nodes' attributes say about each node: its title, authors, year and DOI."""

import re
from dataclasses import dataclass
from urllib.parse import quote

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.internal import stored_node_attributes
from hypergraph_ssl.io.tables.cells import as_objects, as_text, cell_text
from hypergraph_ssl.io.tables.columns import fold_name
from hypergraph_ssl.learning.task import Data

_YEAR = re.compile(r"(?<!\d)(1\d|20|21)\d\d(?!\d)")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_MAX_CHARACTERS = 300  # of a text that is shown; a title is seldom half as long


@dataclass(frozen=True, eq=False)
class Records:
    """Cells in node order. A column that was not found is None."""

    nodes: pd.Index
    titles: np.ndarray | None
    authors: np.ndarray | None
    dois: np.ndarray | None
    years: np.ndarray  # NaN where there is none

    @property
    def plural(self) -> str:
        """What the page calls the nodes."""
        are_papers = self.titles is not None and (self.authors is not None or self.dois is not None)
        return "papers" if are_papers else "nodes"

    def shown_titles(self, rows: np.ndarray) -> list[str]:
        """The titles of some nodes, with the id in place of a blank one."""
        nodes = ids.as_array(self.nodes[rows])
        pairs = zip(_texts(self.titles, rows), nodes, strict=True)
        return [title or shortened(str(node)) for title, node in pairs]

    def bylines(self, rows: np.ndarray) -> list[str]:
        """Such as "2004 · Lee, K.; Wu, X."."""
        pairs = zip(
            as_text(self.years[rows].astype(object)), _texts(self.authors, rows), strict=True
        )
        return [" · ".join(filter(None, pair)) for pair in pairs]

    def links(self, rows: np.ndarray) -> list[str | None]:
        """The address of each node's DOI, if it has one."""
        matches = map(_DOI.search, _texts(self.dois, rows))
        return [
            match and f"https://doi.org/{quote(match[0], errors='replace')}" for match in matches
        ]


def find_records(data: Data, table: pd.DataFrame | None) -> Records:
    """Each column by its name in any letter case: from the table, or else from the attributes."""
    sources = [] if table is None else [(table, _rows_in(table, data.nodes))]
    if data.points is None:
        attributes = stored_node_attributes(
            data.graph if data.hypergraph is None else data.hypergraph
        )
        if attributes is not None:
            sources.append((attributes, np.arange(len(data.nodes))))

    def column(name: str) -> np.ndarray | None:
        for source, rows in sources:
            for position, found in enumerate(source.columns):
                if fold_name(found) == name:
                    return np.where(rows >= 0, as_objects(source.iloc[:, position])[rows], None)
        return None

    cells = column("year")
    years = np.full(len(data.nodes), np.nan) if cells is None else _years(cells)
    return Records(data.nodes, column("title"), column("authors"), column("doi"), years)


def shortened(text: str, limit: int = _MAX_CHARACTERS) -> str:
    """Text on one line, cut to so many characters."""
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _rows_in(table: pd.DataFrame, nodes: pd.Index) -> np.ndarray:
    """Each node's row in the table, or −1."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"table must be a DataFrame by node id, not a {type(table).__name__}.")
    rows = ids.find(ids.as_index(table.index, "row"), nodes)
    if rows.max() < 0:
        raise ValueError(
            f"The table must be indexed by node id, but has no row for any node, such as "
            f"{ids.show(nodes[0])}. Call set_index with its column of ids."
        )
    return rows


def _years(cells: np.ndarray) -> np.ndarray:
    """The year in each number, text or date, or NaN."""
    codes, texts = pd.factorize(as_text(cells))
    return np.array([float(match[0]) if match else np.nan for match in map(_YEAR.search, texts)])[
        codes
    ]


def _texts(cells: np.ndarray | None, rows: np.ndarray) -> list[str]:
    if cells is None:
        return [""] * len(rows)
    return [shortened(cell_text(cell)) for cell in cells[rows]]
