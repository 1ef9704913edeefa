"""To and from a DataFrame with one row for each node of each hyperedge."""

import logging
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids, incidence
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import dihypergraph_from_columns, hypergraph_from_csr
from hypergraph_ssl.core.storage import Details
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.io.adapters.attribute_dicts import are_equal
from hypergraph_ssl.io.adapters.incidence_columns import (
    Column,
    Role,
    columns_of,
    is_direction,
    role_of,
    side_codes,
)
from hypergraph_ssl.io.directions import check_any_hypergraph
from hypergraph_ssl.io.tables.columns import find_column

_logger = logging.getLogger(__name__)

_EDGE_IDS = Role("edge", "id")
_NODE_IDS = Role("node", "id")
_SIDES = Role("incidence", "side")
_EXACT_FLOAT_LIMIT = 2**53  # From here on, a float cannot hold every integer.


def to_pandas(hypergraph: Hypergraph | DiHypergraph) -> pd.DataFrame:
    """The incidence table, with one row for each node of each hyperedge.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        The table holds all of it but its metadata and node order.

    Returns
    -------
    DataFrame
        The columns are ``edge`` and ``node``; the incidence's ``weight``, ``edge_weight`` and
        ``node_weight`` unless all are 1; the incidence attributes; and each other attribute as
        ``edge.NAME`` or ``node.NAME``. An isolated node has a row without a hyperedge, and an
        empty hyperedge one without a node. A directed hypergraph also has ``direction``, which is
        "tail" or "head", and two rows for a node on both sides.

    See Also
    --------
    from_pandas : The reverse.

    Examples
    --------
    >>> to_pandas(Hypergraph({"p": ["ann", "bo"]}, weights=2))
      edge node  edge_weight
    0    p  ann          2.0
    1    p   bo          2.0
    """
    check_any_hypergraph(hypergraph)
    columns = {name: column.expanded() for name, column in columns_of(hypergraph).items()}
    return pd.DataFrame(columns, copy=False)


def from_pandas(
    table: pd.DataFrame,
    edge: Hashable | None = None,
    node: Hashable | None = None,
    *,
    direction: Hashable | None = None,
) -> Hypergraph | DiHypergraph:
    """The hypergraph of an incidence table.

    Parameters
    ----------
    table : DataFrame
        One row for each node of each hyperedge, with columns as `to_pandas` names them.
    edge, node : column name, optional
        The columns of ids, if they are not called so.
    direction : column name, optional
        The column that says "tail" or "head" for every incidence. By default it is the one called
        so, if that does; otherwise the hypergraph is undirected.

    Returns
    -------
    Hypergraph or DiHypergraph
        With the table's weights and attributes. A blank weight is 1.

    Raises
    ------
    ValueError
        If two rows disagree about one hyperedge, node or incidence.

    See Also
    --------
    from_table : For a table with one row for each paper or other record.

    Examples
    --------
    >>> table = pd.DataFrame({"paper": [1, 1, 2], "author": ["ann", "bo", "bo"]})
    >>> from_pandas(table, edge="paper", node="author").sizes()
    array([2, 1])
    """
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Expected a DataFrame, not a {type(table).__name__}.")
    columns = _columns_by_role(table.reset_index(drop=True), edge, node, direction)
    edge_of_row, edges = _number_ids(columns.pop(_EDGE_IDS), "hyperedge")
    node_of_row, nodes = _number_ids(columns.pop(_NODE_IDS), "node")
    is_pair = (edge_of_row >= 0) & (node_of_row >= 0)
    is_head = _pop_sides(columns, is_pair, required=direction is not None)
    pair_of_row, sides, members = _number_pairs(
        incidence.side_rows(edge_of_row, is_head), node_of_row, is_pair, len(nodes)
    )
    owners = sides if is_head is None else sides // 2

    about_edges = _Subjects(edge_of_row, len(edges), lambda i: f"hyperedge {ids.show(edges[i])}")
    about_nodes = _Subjects(node_of_row, len(nodes), lambda i: f"node {ids.show(nodes[i])}")
    about_pairs = _Subjects(
        pair_of_row, len(owners), lambda i: incidence.show_pair(edges[owners[i]], nodes[members[i]])
    )
    subjects = {"edge": about_edges, "node": about_nodes, "incidence": about_pairs}
    for role, column in columns.items():
        subjects[role.subject].add(role, column)

    details = Details(
        weights=about_edges.weights,
        node_weights=about_nodes.weights,
        edge_attributes=about_edges.table(edges),
        node_attributes=about_nodes.table(nodes),
    )
    pair_table = about_pairs.table(pd.RangeIndex(len(owners)))
    if is_head is None:
        sizes = np.bincount(owners, minlength=len(edges))
        by_edge = incidence.pack(sizes, members, about_pairs.weights, nodes, edges)
        return hypergraph_from_csr(
            by_edge, nodes, edges, incidence_attributes=pair_table, **details
        )
    return dihypergraph_from_columns(
        edges[owners],
        nodes[members],
        sides % 2,
        nodes,
        edges,
        ordered=False,
        incidence_weights=about_pairs.weights,
        incidence_attributes=pair_table,
        **details,
    )


@dataclass
class _Subjects:
    """Collects what a table's columns say about its hyperedges, its nodes or its incidences."""

    subject_of_row: np.ndarray  # It is -1 where a row is about none.
    count: int
    describe: ids.Describe
    weights: np.ndarray | None = None
    attributes: dict[Hashable, pd.Series] = field(default_factory=dict)

    def add(self, role: Role, column: pd.Series) -> None:
        """Take in a column of weights or of an attribute."""
        values = self._one_value_each(column)
        if role.content == "weight":
            self.weights = values.astype(object).where(values.notna(), 1).to_numpy()
        elif self.count:
            self.attributes[role.attribute] = values

    def table(self, index: pd.Index) -> Table:
        """The attributes so far."""
        return pd.DataFrame(self.attributes).set_axis(index) if self.attributes else None

    def _one_value_each(self, column: pd.Series) -> pd.Series:
        """Each subject's value, on which its rows must agree unless they are blank."""
        rows = np.flatnonzero(column.notna())
        subjects = self.subject_of_row[rows]
        if subjects.min(initial=0) < 0:
            stray = column.iloc[rows[subjects.argmin()]]
            raise ValueError(
                f"The column {column.name!r} has {ids.show(stray):.60} in a row without the "
                "hyperedge or node that it is about."
            )
        chosen_rows = np.full(self.count, -1)
        chosen_rows[subjects] = rows
        other_rows = rows[rows != chosen_rows[subjects]]
        self._check_agreement(column, other_rows, chosen_rows[self.subject_of_row[other_rows]])
        return Column(column, chosen_rows).expanded()

    def _check_agreement(self, column: pd.Series, rows: np.ndarray, partners: np.ndarray) -> None:
        cells = column.to_numpy()
        if cells.dtype == object:
            agrees = np.fromiter(map(are_equal, cells[rows], cells[partners]), bool, len(rows))
        else:
            agrees = cells[rows] == cells[partners]
        if not agrees.all():
            row = rows[agrees.argmin()]
            partner = partners[agrees.argmin()]
            raise ValueError(
                f"The column {column.name!r} gives {self.describe(self.subject_of_row[row])} both "
                f"{ids.show(cells[row]):.60} and {ids.show(cells[partner]):.60}."
            )


def _columns_by_role(
    table: pd.DataFrame, edge: Hashable | None, node: Hashable | None, direction: Hashable | None
) -> dict[Role, pd.Series]:
    roles = [role_of(name) for name in table.columns]
    if direction is None:
        direction = next(filter(is_direction, table.columns), None)
    if direction is not None:
        roles[find_column(table, direction)] = _SIDES
    for id_role, name in (_EDGE_IDS, edge), (_NODE_IDS, node):
        if name is None and id_role in roles:
            continue
        # The named column holds the ids, and any other that would have is a plain attribute.
        for position, role in enumerate(roles):
            if role == id_role:
                roles[position] = Role("incidence", "attribute", table.columns[position])
        roles[find_column(table, id_role.subject if name is None else name)] = id_role

    columns: dict[Role, pd.Series] = {}
    for role, (name, column) in zip(roles, table.items(), strict=True):
        if role in columns:
            raise ValueError(f"The columns {columns[role].name!r} and {name!r} mean the same.")
        columns[role] = column
    if _EDGE_IDS not in columns or _NODE_IDS not in columns:
        raise ValueError("Hyperedges and nodes need a column each.")
    return columns


def _pop_sides(
    columns: dict[Role, pd.Series], is_pair: np.ndarray, required: bool
) -> np.ndarray | None:
    """Whether each row is in a head. A column that leaves a side open is a plain attribute."""
    if _SIDES not in columns:
        return None
    column = columns.pop(_SIDES)
    codes = side_codes(column)
    lacks_side = is_pair & (codes < 0)
    if not lacks_side.any():
        return codes == 1
    row = lacks_side.argmax()
    fault = f"Row {row} has {ids.show(column[row]):.60} in {column.name!r}, not 'tail' or 'head'."
    if required or role_of(column.name) in columns:
        raise ValueError(fault)
    if (codes >= 0).any():
        _logger.warning("%s So the hypergraph is read as undirected.", fault)
    columns[role_of(column.name)] = column
    return None


def _number_ids(column: pd.Series, kind: str) -> tuple[np.ndarray, pd.Index]:
    """Each row's position among the ids, or -1 where it is blank; and the ids."""
    is_filled = column.notna().to_numpy()
    filled = column if is_filled.all() else column[is_filled]
    if _are_integers_as_floats(filled):
        filled = filled.astype(np.int64)
    codes, index = ids.number(ids.as_array(filled), None, kind, lambda i: f"Row {filled.index[i]}")
    positions = np.full(len(column), -1, codes.dtype)
    positions[is_filled] = codes
    return positions, index


def _are_integers_as_floats(values: pd.Series) -> bool:
    """pandas turns a column of integers into such floats as soon as it has a blank."""
    if values.dtype.kind != "f":
        return False
    return (values % 1 == 0).all() and (values.abs() < _EXACT_FLOAT_LIMIT).all()


def _number_pairs(
    side_of_row: np.ndarray, node_of_row: np.ndarray, is_pair: np.ndarray, n_nodes: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's position among the incidences, or -1; and each incidence's side and node.

    Sides are numbered as by `incidence.side_rows`: an undirected hyperedge is its only side.
    """
    keys = incidence.pair_keys(side_of_row[is_pair], node_of_row[is_pair], n_nodes)
    pair_of_row = np.full(len(is_pair), -1)
    distinct_keys, pair_of_row[is_pair] = np.unique(keys, return_inverse=True)
    sides, members = np.divmod(distinct_keys, n_nodes)
    return pair_of_row, sides, members
