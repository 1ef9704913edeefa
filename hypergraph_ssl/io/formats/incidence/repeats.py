"""Directed tables as release 0.1.0 wrote them, with one row for a node on both sides.

The row is about one side, and its attribute `REPEATS` holds the HIF record of the other.
"""

import ast

import msgspec
import numpy as np
import pandas as pd

from hypergraph_ssl.io.adapters.attribute_dicts import Described, from_dicts
from hypergraph_ssl.io.adapters.incidence_columns import DIRECTION, attribute_column_name
from hypergraph_ssl.io.formats.hif.schema import REPEATS, Incidence


def with_both_sides(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a row of its own for each such record."""
    if not table.columns.is_unique or not {"edge", "node", DIRECTION, REPEATS} <= set(table):
        return table
    records = {}
    for row, cell in table[REPEATS].dropna().items():
        record = _only_record(cell)
        if record is not None and record.direction != table[DIRECTION][row]:
            records[row] = record
    if not records:
        return table

    added = table.loc[list(records), ["edge", "node"]]
    added[DIRECTION] = [record.direction for record in records.values()]
    dicts = [record.attrs or {} for record in records.values()]
    given_weights = np.array([record.weight for record in records.values()])
    weights, attributes = from_dicts(Described(dicts, given_weights), added.index)
    if weights is not None:
        added["weight"] = weights
    if attributes is not None:
        for name, values in attributes.items():
            added[attribute_column_name("incidence", name)] = values

    others = table[REPEATS].drop(list(records)).dropna()
    table = table.drop(columns=REPEATS) if others.empty else table.assign(**{REPEATS: others})
    # As objects, integers are not rounded where the new rows leave gaps.
    return pd.concat(
        [table.astype(object), added.astype(object)], ignore_index=True
    ).infer_objects()


def _only_record(cell: object) -> Incidence | None:
    """The record in a list of one, or in the text that CSV makes of that, if it has a side."""
    try:
        repeats = [ast.literal_eval(cell)] if isinstance(cell, str) else cell
        (fields,) = msgspec.convert(repeats, list[dict[str, object]])
        given = {name: value for name, value in fields.items() if value is not None}
        record = msgspec.convert(given | {"edge": 0, "node": 0}, Incidence)
    except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError, msgspec.MsgspecError):
        return None
    return record if record.direction else None
