"""The columns of an incidence table: what their names mean, and what a hypergraph puts in them."""

import re
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl.core.incidence import SIDES
from hypergraph_ssl.core.internal import (
    Incidences,
    stored_edge_attributes,
    stored_incidence_attributes,
    stored_incidences,
    stored_node_attributes,
)
from hypergraph_ssl.io.directions import AnyHypergraph

SUBJECTS = ("edge", "node", "incidence")

_ID_NAME = re.compile(r"(?:hyper)?(edge|node)[ _]?(?:id)?", re.IGNORECASE)
_WEIGHT_NAME = re.compile(r"(?:hyper)?(edge|node)[ _]?weight", re.IGNORECASE)
_INCIDENCE_WEIGHT_NAME = re.compile(r"(?:incidence[ _]?)?weight", re.IGNORECASE)

DIRECTION = "direction"


class Role(NamedTuple):
    """What a column holds."""

    subject: str  # one of SUBJECTS
    content: str  # "id", "weight", "side" or "attribute"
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


def is_direction(name: Hashable) -> bool:
    """Whether a column of this name may give each incidence's side, in place of an attribute."""
    return isinstance(name, str) and name.strip().lower() == DIRECTION


def side_codes(column: pd.Series) -> np.ndarray:
    """0 for "tail" and 1 for "head", in any letter case, and -1 for anything else."""
    codes, distinct = pd.factorize(column.astype(str), use_na_sentinel=False)
    return pd.Index(SIDES).get_indexer([str(text).strip().lower() for text in distinct])[codes]


def columns_of(hypergraph: AnyHypergraph) -> dict[Hashable, Column]:
    """Each column of a hypergraph's incidence table, by name."""
    incidences = stored_incidences(hypergraph)
    positions = _positions_by_row(hypergraph, incidences)
    columns: dict[Hashable, Column] = {}
    for subject, index in ("edge", hypergraph.edges), ("node", hypergraph.nodes):
        columns[subject] = Column(pd.Series(index, dtype=index.dtype), positions[subject])
    if incidences.is_head is not None:
        sides = pd.Series(SIDES)
        codes = np.append(incidences.is_head, -1)[positions["incidence"]]
        columns[DIRECTION] = Column(sides, codes)
    for subject, weight_name, weights, table in [
        ("incidence", "weight", incidences.weights, stored_incidence_attributes(hypergraph)),
        ("edge", "edge_weight", hypergraph.weights, stored_edge_attributes(hypergraph)),
        ("node", "node_weight", hypergraph.node_weights, stored_node_attributes(hypergraph)),
    ]:
        if weights is not None and (weights != 1).any():
            columns[weight_name] = Column(pd.Series(weights), positions[subject])
        if table is None:
            continue
        for attribute, values in table.items():
            name = attribute_column_name(subject, attribute)
            if is_direction(name) and (incidences.is_head is not None or _could_be_sides(values)):
                name = f"{subject}.{name}"
            if name in columns:
                raise ValueError(f"Two attributes would share the column {name!r}: rename one.")
            columns[name] = Column(values, positions[subject])
    return columns


def attribute_column_name(subject: str, attribute: Hashable) -> Hashable:
    """An attribute's own name if that would be read correctly, and otherwise with a prefix."""
    is_understood = role_of(attribute) == Role(subject, "attribute", attribute)
    return attribute if is_understood else f"{subject}.{attribute}"


def _could_be_sides(values: pd.Series) -> bool:
    return values.empty or bool((side_codes(values) >= 0).any())


def _positions_by_row(hypergraph: AnyHypergraph, incidences: Incidences) -> dict[str, np.ndarray]:
    """For each subject, which one each row is about, or -1.

    There is a row for each incidence. An empty hyperedge has one in its place among them, and
    the isolated nodes have theirs at the end.
    """
    n_incidences = len(incidences.nodes)
    empty = np.flatnonzero(hypergraph.sizes() == 0)
    isolated = np.flatnonzero(hypergraph.degrees() == 0)
    places = np.append(incidences.edges.searchsorted(empty), np.full(len(isolated), n_incidences))
    extra_edges = np.append(empty, np.full(len(isolated), -1))
    extra_nodes = np.append(np.full(len(empty), -1), isolated)
    return {
        "edge": np.insert(incidences.edges, places, extra_edges),
        "node": np.insert(incidences.nodes, places, extra_nodes),
        "incidence": np.insert(np.arange(n_incidences), places, -1),
    }
