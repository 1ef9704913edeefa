"""What the columns of an incidence table have in common in every kind of file."""

import pandas as pd

from hypergraph_ssl.core.internal import (
    stored_edge_attributes,
    stored_incidence_attributes,
    stored_node_attributes,
)
from hypergraph_ssl.io.adapters.incidence_columns import Column, columns_of
from hypergraph_ssl.io.adapters.pandas import from_pandas
from hypergraph_ssl.io.directions import AnyHypergraph
from hypergraph_ssl.io.formats.incidence.repeats import with_both_sides

_INDEX_NAMES = ("", "__index_level_0__")  # under which pandas and R save a table's row numbers


def from_file_columns(columns: list[tuple[str, pd.Series]]) -> AnyHypergraph:
    """The hypergraph of named columns, apart from any of row numbers."""
    kept = [(name, values) for name, values in columns if not _is_row_number(name, values)]
    # The names are set afterwards, so that `from_pandas` sees any that is repeated.
    table = pd.DataFrame({i: values for i, (_, values) in enumerate(kept)}, copy=False)
    return from_pandas(with_both_sides(table.set_axis([name for name, _ in kept], axis=1)))


def to_file_columns(hypergraph: AnyHypergraph) -> tuple[dict[str, Column], list[str]]:
    """The columns by their names as text, and the loss if such a name would come back changed."""
    tables = [
        stored_node_attributes(hypergraph),
        stored_edge_attributes(hypergraph),
        stored_incidence_attributes(hypergraph),
    ]
    names = [name for table in tables if table is not None for name in table]
    are_plain = all(isinstance(name, str) and name and name == name.strip() for name in names)
    lost = [] if are_plain else ["attribute names that are not plain text"]
    return {str(name): column for name, column in columns_of(hypergraph).items()}, lost


def _is_row_number(name: str, values: pd.Series) -> bool:
    return name in _INDEX_NAMES and values.dtype.kind == "i" and values.is_unique
