"""A command's input once it is read: the data, features and labels that the library takes."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.hypergraph import Hypergraph

if TYPE_CHECKING:
    from hypergraph_ssl.learning.features import Features

# The column of `Source.features` with each row's texts, joined. A user's own may be called "text".
TEXT_FEATURE = "--text"


@dataclass(frozen=True)
class UserTable:
    """The user's own table, whose rows are the nodes, in their order."""

    frame: pd.DataFrame
    used_columns: set[Hashable]  # the inputs of this run, which no result may replace
    id_column: Hashable | None  # by which a labels file names the rows
    leading_columns: Sequence[Hashable] = ()  # those before new results; by default, all


@dataclass(frozen=True)
class Link:
    """How one column links a table's rows. The fields are those of ``--json``."""

    column: str
    values: int  # its distinct values
    shared: int  # those that are in several rows
    split: str  # what its cells were split at, in words


@dataclass(frozen=True)
class Search:
    """How the exports of a literature search were read. The fields are those of ``--json``."""

    files: list[dict[str, str | int]]  # each one's name, format and number of records
    duplicates: int
    conflicts: dict[str, int]  # by column, the papers whose duplicates disagree
    text_columns: list[str]


@dataclass(frozen=True)
class Source:
    """Everything that was read for one run."""

    data: Hypergraph | pd.DataFrame  # the DataFrame holds points, by node id
    table: UserTable | None = None
    features: pd.DataFrame | None = None
    labels: pd.Series | None = None
    notes: list[str] = field(default_factory=list)  # on what the readers skipped or chose
    links: list[Link] = field(default_factory=list)
    directed: DiHypergraph | None = None  # if the file is directed; `data` is then its undirected
    point_columns: pd.DataFrame | None = None  # the named features, if `data` was made of them
    search: Search | None = None  # if the input was read as a bibliography
    papers: pd.DataFrame | None = None  # the table of `read_bibliography`, by node id

    @property
    def nodes(self) -> pd.Index:
        return self.data.nodes if isinstance(self.data, Hypergraph) else self.data.index

    @property
    def unit(self) -> str:
        """What the summary calls the nodes."""
        if self.search is not None:
            return "papers"
        return "nodes" if self.table is None else "rows"

    @property
    def texts(self) -> pd.Series | None:
        return None if self.features is None else self.features.get(TEXT_FEATURE)

    def parsed_features(self) -> Features | None:
        """The features as the library holds them, so that several calls read the texts once."""
        from hypergraph_ssl.learning.task import Data

        return None if self.features is None else Data(self.data, self.features).features

    def as_hypergraph(self) -> Hypergraph | DiHypergraph:
        """The hypergraph with any directions, or for points that of their nearest neighbours."""
        if self.directed is not None:
            return self.directed
        if isinstance(self.data, Hypergraph):
            return self.data
        from hypergraph_ssl.geometry.graphs import knn_hypergraph

        return knn_hypergraph(self.data)
