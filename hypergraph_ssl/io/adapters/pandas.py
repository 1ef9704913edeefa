"""To and from a DataFrame with one row for each node of each hyperedge."""

import re
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.io.tables.columns import find_column

PARTS = ("edge", "node", "incidence")
_NAME = re.compile(
    r"(?:hyper)?(edge|node)[ _]?(?:id|(weight))?|(?:incidence[ _]?)?(weight)", re.IGNORECASE
)


def to_pandas(hypergraph: Hypergraph) -> pd.DataFrame:
    """The incidence table, which holds all of a hypergraph but its metadata and node order.

    The columns are ``edge`` and ``node``; the incidence's ``weight``, ``edge_weight`` and
    ``node_weight`` unless all are 1; the incidence attributes; and each other attribute as
    ``edge.NAME`` or ``node.NAME``. An isolated node has a row without a hyperedge, and an empty
    hyperedge one without a node.

    Examples
    --------
    >>> to_pandas(Hypergraph({"p": ["ann", "bo"]}, weights=2))
      edge node  edge_weight
    0    p  ann          2.0
    1    p   bo          2.0
    """
    check_hypergraph(hypergraph)
    columns = {name: spread(values, rows) for name, (values, rows) in layout(hypergraph).items()}
    return pd.DataFrame(columns, copy=False)


def from_pandas(
    table: pd.DataFrame, edge: Hashable | None = None, node: Hashable | None = None
) -> Hypergraph:
    """The hypergraph of an incidence table, whose other columns are as `to_pandas` names them.

    Parameters
    ----------
    table
        One row for each node of each hyperedge. For one row a paper, see `from_table`.
    edge, node
        The columns of ids, if they are not called so.

    Examples
    --------
    >>> table = pd.DataFrame({"paper": [1, 1, 2], "author": ["ann", "bo", "bo"]})
    >>> from_pandas(table, edge="paper", node="author").sizes()
    array([2, 1])
    """
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Expected a DataFrame, not a {type(table).__name__}.")
    table = table.reset_index(drop=True)
    columns = _by_role(table, edge, node)
    owners, edges = _numbered(columns.pop(("edge", "id", None)), "hyperedge")
    members, nodes = _numbered(columns.pop(("node", "id", None)), "node")
    linked = np.flatnonzero((owners >= 0) & (members >= 0))
    pairs, keys = np.full(len(table), -1), np.zeros(0, np.int64)
    if any(part == "incidence" for part, _, _ in columns):
        codes = owners[linked].astype(np.int64) * len(nodes) + members[linked]
        keys, pairs[linked] = np.unique(codes, return_inverse=True)
    groups: dict[str, tuple[np.ndarray, int, Callable[[int], str]]] = {
        "edge": (owners, len(edges), lambda i: f"hyperedge {ids.show(edges[i])}"),
        "node": (members, len(nodes), lambda i: f"node {ids.show(nodes[i])}"),
        "incidence": (pairs, len(keys), lambda i: _pair(keys[i], edges, nodes)),
    }
    weights: dict[str, Any] = dict.fromkeys(PARTS)
    tables: dict[str, dict[Hashable, pd.Series]] = {part: {} for part in PARTS}
    for (part, kind, name), column in columns.items():
        values = _gathered(column, *groups[part])
        if kind == "weight":
            weights[part] = values.astype(object).where(values.notna(), 1).to_numpy()
        elif len(values):
            tables[part][name] = values
    if len(keys):
        owners, members = np.divmod(keys, len(nodes))
    else:
        order = linked[np.argsort(owners[linked], kind="stable")]
        owners, members = owners[order], members[order]
    sizes = np.bincount(owners, minlength=len(edges))
    return hypergraph_from_csr(
        build.pack(sizes, members, weights["incidence"], nodes, edges),
        nodes,
        edges,
        weights=weights["edge"],
        node_weights=weights["node"],
        edge_attributes={name: values.set_axis(edges) for name, values in tables["edge"].items()},
        node_attributes={name: values.set_axis(nodes) for name, values in tables["node"].items()},
        incidence_attributes=pd.DataFrame(tables["incidence"]) if tables["incidence"] else None,
    )


def layout(hypergraph: Hypergraph) -> dict[Hashable, tuple[pd.Series, np.ndarray]]:
    """Each column of the incidence table: its distinct cells, and the one in each row or -1."""
    rows = hypergraph.by_edge
    empty, isolated = np.flatnonzero(rows.lengths() == 0), np.flatnonzero(hypergraph.degrees() == 0)
    places = np.append(rows.offsets[empty], np.full(len(isolated), len(rows.indices)))
    owners = np.insert(rows.entry_rows(), places, np.append(empty, np.full(len(isolated), -1)))
    members = np.insert(rows.indices, places, np.append(np.full(len(empty), -1), isolated))
    pairs = np.insert(np.arange(len(rows.indices)), places, -1)
    columns: dict[Hashable, tuple[pd.Series, np.ndarray]] = {
        "edge": (pd.Series(hypergraph.edges, dtype=hypergraph.edges.dtype), owners),
        "node": (pd.Series(hypergraph.nodes, dtype=hypergraph.nodes.dtype), members),
    }
    for part, name, weights, table, where in [
        ("incidence", "weight", rows.values, hypergraph._incidence_table, pairs),
        ("edge", "edge_weight", hypergraph.weights, hypergraph._edge_table, owners),
        ("node", "node_weight", hypergraph.node_weights, hypergraph._node_table, members),
    ]:
        if weights is not None and (weights != 1).any():
            columns[name] = pd.Series(weights), where
        for title, cells in () if table is None else table.items():
            bare = role(title) == (part, "attribute", title)
            if (title := title if bare else f"{part}.{title}") in columns:
                raise ValueError(f"Two attributes would share the column {title!r}: rename one.")
            columns[title] = cells, where
    return columns


def role(name: Hashable) -> tuple[str, str, Hashable]:
    """Whom a column is about; whether it holds an id, weight or attribute; and which attribute."""
    if isinstance(name, str):
        if match := _NAME.fullmatch(name.strip()):
            kind = "weight" if match[2] or match[3] else "id"
            return (match[1] or "incidence").lower(), kind, None
        part, dot, attribute = name.partition(".")
        if dot and part.lower() in PARTS:
            return part.lower(), "attribute", attribute
    return "incidence", "attribute", name


def spread(values: pd.Series, rows: np.ndarray) -> pd.Series:
    """The values at these positions, missing at -1; integers stay integers."""
    if values.dtype.kind in "iub" and rows.min(initial=0) < 0:
        values = values.convert_dtypes()
    return pd.Series(values.array.take(rows, allow_fill=True), dtype=values.dtype, copy=False)


def _by_role(
    table: pd.DataFrame, edge: Hashable | None, node: Hashable | None
) -> dict[tuple[str, str, Hashable], pd.Series]:
    roles = [role(name) for name in table.columns]
    for part, name in ("edge", edge), ("node", node):
        key: tuple[str, str, Hashable] = (part, "id", None)
        if name is not None or key not in roles:
            chosen = find_column(table, part if name is None else name)
            roles = [
                key if i == chosen else ("incidence", "attribute", title) if old == key else old
                for i, (old, title) in enumerate(zip(roles, table.columns, strict=True))
            ]
    columns: dict[tuple[str, str, Hashable], pd.Series] = {}
    for key, (name, column) in zip(roles, table.items(), strict=True):
        if key in columns:
            raise ValueError(f"The columns {columns[key].name!r} and {name!r} mean the same.")
        columns[key] = column
    if ("edge", "id", None) not in columns or ("node", "id", None) not in columns:
        raise ValueError("Hyperedges and nodes need a column each.")
    return columns


def _numbered(column: pd.Series, kind: str) -> tuple[np.ndarray, pd.Index]:
    """Each row's position among the ids, or -1 where it has none."""
    filled = column.notna().to_numpy()
    present = column if filled.all() else column[filled]
    if column.dtype.kind == "f" and (present % 1 == 0).all() and (present.abs() < 2**53).all():
        present = present.astype(np.int64)  # pandas turns integers with gaps into floats
    found, index = build.number(
        ids.as_array(present), None, kind, lambda i: f"Row {present.index[i]}"
    )
    codes = np.full(len(column), -1, found.dtype)
    codes[filled] = found
    return codes, index


def _pair(key: int, edges: pd.Index, nodes: pd.Index) -> str:
    edge, node = divmod(key, len(nodes))
    return f"node {ids.show(nodes[node])} in hyperedge {ids.show(edges[edge])}"


def _gathered(
    column: pd.Series, codes: np.ndarray, count: int, owner: Callable[[int], str]
) -> pd.Series:
    """The one value that each owner has in its rows."""
    filled = np.flatnonzero(column.notna())
    if len(stray := filled[codes[filled] < 0]):
        value = column.iloc[stray[0]]
        raise ValueError(
            f"The column {column.name!r} has {ids.show(value):.60} in a row without the "
            "hyperedge or node that it is about."
        )
    chosen = np.full(count, -1)
    chosen[codes[filled]] = filled
    cells, kept = column.to_numpy(), chosen[codes[filled]]
    others, kept = filled[filled != kept], kept[filled != kept]
    if cells.dtype == object:
        same = np.fromiter(map(_same, cells[others], cells[kept]), bool, len(others))
    else:
        same = cells[others] == cells[kept]
    if not same.all():
        first, second = others[same.argmin()], kept[same.argmin()]
        raise ValueError(
            f"The column {column.name!r} gives {owner(codes[first])} both "
            f"{ids.show(cells[first]):.60} and {ids.show(cells[second]):.60}."
        )
    return spread(column, chosen)


def _same(a: Any, b: Any) -> bool:
    return a is b or bool(np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b)
