"""A table of records as a command's input: a hypergraph of its rows, or points."""

from pathlib import Path

import pandas as pd

from hypergraph_ssl.cli.column_roles import find_roles, find_separators, find_weights
from hypergraph_ssl.cli.feature_columns import as_points, feature_table
from hypergraph_ssl.cli.request import Request
from hypergraph_ssl.cli.source import Link, Source, UserTable
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.tables.number_columns import as_numbers
from hypergraph_ssl.io.tables.reading import text_table
from hypergraph_ssl.io.tables.records import from_table, row_ids


class UnlinkedTableError(ValueError):
    """The input is a table of records, but none of its columns was named."""

    def __init__(self, path: Path, table: pd.DataFrame) -> None:
        columns = ", ".join(map(repr, table.columns))
        super().__init__(
            f"Say what relates the rows of {path.name}, with --link, --text or --feature. "
            f"Its columns are {columns:.2000}. "
            "(For an edge list, add --format edgelist and --separator.)"
        )


def source_from_table(table: pd.DataFrame, request: Request, typed: bool = True) -> Source:
    """The data and features in a table. Unless ``typed``, the nodes' attributes become text."""
    _check_request(table, request)
    roles = find_roles(table, request)
    notes = list(table.attrs.get("notes", ()))
    if roles.skipped_results:
        skipped = ", ".join(map(repr, roles.skipped_results))
        notes.append(f"'*' leaves out earlier results: {skipped}.")
    user_table = UserTable(table, roles.used, roles.row_key)
    decimal = request.decimal_mark
    has_features_alone = roles.feature and not (roles.link or roles.text)
    if has_features_alone and request.format == "points":
        coordinates = as_numbers(table, roles.feature, decimal)
        points = pd.DataFrame(coordinates, row_ids(table, roles.node_id))
        named = points.set_axis(roles.feature, axis=1)
        return Source(points, user_table, notes=notes, point_columns=named)

    features, feature_notes = feature_table(table, roles, decimal)
    notes += feature_notes
    if has_features_alone and (points := as_points(features, request.names_labels)) is not None:
        return Source(points, user_table, notes=notes, point_columns=features)

    weights = find_weights(table, request, roles.link)
    hypergraph = from_table(
        table if typed else text_table(table),
        link=weights if request.weight else roles.link,
        id=roles.node_id,
        rows=request.rows,
        split=find_separators(table, request, roles.link),
    )
    if request.rows == "hyperedges":
        return Source(hypergraph, notes=notes, links=_links(hypergraph.dual()))
    return Source(hypergraph, user_table, features, notes=notes, links=_links(hypergraph))


def _check_request(table: pd.DataFrame, request: Request) -> None:
    if table.empty:
        raise ValueError(f"{request.path.name} has a header but no rows.")
    if not request.relates_rows:
        raise UnlinkedTableError(request.path, table)
    if request.rows == "hyperedges" and (request.text or request.feature or request.label_column):
        raise ValueError(
            "With --rows hyperedges the nodes are the linked values, which have no columns: "
            "give their labels with --labels, and leave out --text and --feature."
        )


def _links(hypergraph: Hypergraph) -> list[Link]:
    """How each column links the rows, which are the hypergraph's nodes."""
    edge_columns = hypergraph.edge_attributes["column"].to_numpy()
    is_shared = hypergraph.sizes() > 1
    links = []
    for name, split in hypergraph.metadata["links"].items():
        is_of_column = edge_columns == name
        n_values = int(is_of_column.sum())
        n_shared = int(is_shared[is_of_column].sum())
        links.append(Link(name, n_values, n_shared, split))
    return links
