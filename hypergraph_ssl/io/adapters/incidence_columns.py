"""The columns of an incidence table: what their names mean, and what a hypergraph puts in them."""

import re
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import (
    stored_edge_attributes,
    stored_incidence_attributes,
    stored_node_attributes,
)

SUBJECTS = ("edge", "node", "incidence")

_ID_NAME = re.compile(r"(?:hyper)?(edge|node)[ _]?(?:id)?", re.IGNORECASE)
_WEIGHT_NAME = re.compile(r"(?:hyper)?(edge|node)[ _]?weight", re.IGNORECASE)
_INCIDENCE_WEIGHT_NAME = re.compile(r"(?:incidence[ _]?)?weight", re.IGNORECASE)


class Role(NamedTuple):
    """What a column holds."""

    subject: str  # one of SUBJECTS
    content: str  # "id", "weight" or "attribute"
    attribute: Hashable = None  # its name


class Column(NamedTuple):
    """A column whose values stand once for each subject, however many rows repeat them."""

    values: pd.Series
    positions: np.ndarray  # For each row, its value's position, or -1 for a blank.

    def expanded(self) -> pd.Series:
        """With a value for each row. Integers stay integers beside blanks."""
        values = self.values
        if values.dtype.kind in "iub" and self.positions.min(initial=0) < 0:
            values = values.convert_dtypes()
        cells = values.array.take(self.positions, allow_fill=True)
        return pd.Series(cells, dtype=values.dtype, copy=False)


def role_of(name: Hashable) -> Role:
    """What a column with this name holds."""
    if isinstance(name, str):
        if match := _ID_NAME.fullmatch(name.strip()):
            return Role(match[1].lower(), "id")
        if match := _WEIGHT_NAME.fullmatch(name.strip()):
            return Role(match[1].lower(), "weight")
        if _INCIDENCE_WEIGHT_NAME.fullmatch(name.strip()):
            return Role("incidence", "weight")
        prefix, dot, attribute = name.partition(".")
        if dot and prefix.lower() in SUBJECTS:
            return Role(prefix.lower(), "attribute", attribute)
    return Role("incidence", "attribute", name)


def columns_of(hypergraph: Hypergraph) -> dict[Hashable, Column]:
    """Each column of a hypergraph's incidence table, by name."""
    positions = _positions_by_row(hypergraph)
    columns: dict[Hashable, Column] = {}
    for subject, index in ("edge", hypergraph.edges), ("node", hypergraph.nodes):
        columns[subject] = Column(pd.Series(index, dtype=index.dtype), positions[subject])
    for subject, weight_name, weights, table in [
        ("incidence", "weight", hypergraph.by_edge.values, stored_incidence_attributes(hypergraph)),
        ("edge", "edge_weight", hypergraph.weights, stored_edge_attributes(hypergraph)),
        ("node", "node_weight", hypergraph.node_weights, stored_node_attributes(hypergraph)),
    ]:
        if weights is not None and (weights != 1).any():
            columns[weight_name] = Column(pd.Series(weights), positions[subject])
        if table is None:
            continue
        for attribute, values in table.items():
            name = _column_name(subject, attribute)
            if name in columns:
                raise ValueError(f"Two attributes would share the column {name!r}: rename one.")
            columns[name] = Column(values, positions[subject])
    return columns


def _column_name(subject: str, attribute: Hashable) -> Hashable:
    """An attribute's own name if that would be read correctly, and otherwise with a prefix."""
    is_understood = role_of(attribute) == Role(subject, "attribute", attribute)
    return attribute if is_understood else f"{subject}.{attribute}"


def _positions_by_row(hypergraph: Hypergraph) -> dict[str, np.ndarray]:
    """For each subject, which one each row is about, or -1.

    There is a row for each incidence. An empty hyperedge has one in its place among them, and
    the isolated nodes have theirs at the end.
    """
    by_edge = hypergraph.by_edge
    empty = np.flatnonzero(by_edge.lengths() == 0)
    isolated = np.flatnonzero(hypergraph.degrees() == 0)
    places = np.append(by_edge.offsets[empty], np.full(len(isolated), by_edge.nnz))
    extra_edges = np.append(empty, np.full(len(isolated), -1))
    extra_nodes = np.append(np.full(len(empty), -1), isolated)
    return {
        "edge": np.insert(by_edge.entry_rows(), places, extra_edges),
        "node": np.insert(by_edge.indices, places, extra_nodes),
        "incidence": np.insert(np.arange(by_edge.nnz), places, -1),
    }
