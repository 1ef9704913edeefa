"""What a table or the nodes' attributes say about each node: its title, authors, year and DOI."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.internal import stored_node_attributes
from hypergraph_ssl.io.tables.cells import as_objects, as_text, cell_text
from hypergraph_ssl.io.tables.columns import fold_name
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.plot.report.text import doi_link, shortened

_YEAR = re.compile(r"(?<!\d)(1\d|20|21)\d\d(?!\d)")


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
        pairs = zip(_texts(self.years, rows), _texts(self.authors, rows), strict=True)
        return [" · ".join(filter(None, pair)) for pair in pairs]

    def links(self, rows: np.ndarray) -> list[str | None]:
        """The address of each node's DOI, if it has one."""
        return list(map(doi_link, _texts(self.dois, rows)))

    def title_at(self, link: str | None) -> str | None:
        """The title of the node whose DOI has this address, if there is one."""
        if link is None or link not in self._rows_by_link:
            return None
        return _texts(self.titles, np.array([self._rows_by_link[link]]))[0]

    @cached_property
    def _rows_by_link(self) -> dict[str | None, int]:
        return {link: row for row, link in enumerate(self.links(np.arange(len(self.nodes))))}


def find_records(data: Data, table: pd.DataFrame | None) -> Records:
    """Each column by its name in any letter case: from the table, or else from the attributes."""
    sources = [] if table is None else [(table, _rows_in(table, data.nodes))]
    if data.points is None:
        given = data.graph if data.hypergraph is None else data.hypergraph
        attributes = stored_node_attributes(given)
        if attributes is not None:
            sources.append((attributes, np.arange(len(data.nodes))))

    def column(name: str) -> np.ndarray | None:
        for source, rows in sources:
            for position, found in enumerate(source.columns):
                if fold_name(found) == name:
                    cells = as_objects(source.iloc[:, position])[rows]
                    cells[rows < 0] = None
                    return cells
        return None

    cells = column("year")
    years = np.full(len(data.nodes), np.nan) if cells is None else _years(cells)
    return Records(data.nodes, column("title"), column("authors"), column("doi"), years)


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
    years = [float(match[0]) if match else np.nan for match in map(_YEAR.search, texts)]
    return np.array(years)[codes]


def _texts(cells: np.ndarray | None, rows: np.ndarray) -> list[str]:
    if cells is None:
        return [""] * len(rows)
    return [shortened(cell_text(cell)) for cell in cells[rows]]
