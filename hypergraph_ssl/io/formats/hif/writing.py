"""From a hypergraph to HIF."""

import contextlib
import datetime
import math
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.attribute_dicts import Dicts, to_dicts
from hypergraph_ssl.io.formats.hif.schema import MAX_DEPTH, NETWORK, REPEATS, Edge, Incidence, Node
from hypergraph_ssl.io.text import PathLike

_SCALARS = {str, int, bool, type(None)}


@paused_collector()
def dump(hypergraph: Hypergraph, path: PathLike, lossy: bool) -> bytes:
    lost: list[str] = []
    nodes, edges = _ids(hypergraph.nodes, "node", lost), _ids(hypergraph.edges, "hyperedge", lost)
    rows = hypergraph.by_edge
    pairs = edges[rows.entry_rows()].tolist(), nodes[rows.indices].tolist()
    metadata = _plain(hypergraph.metadata, lost, 2)
    parts = {
        "nodes": _records(
            Node, [nodes.tolist()], to_dicts(hypergraph._node_table, hypergraph.node_weights), lost
        ),
        "edges": _records(
            Edge, [edges.tolist()], to_dicts(hypergraph._edge_table, hypergraph.weights), lost
        ),
        "incidences": _records(
            Incidence, pairs, to_dicts(hypergraph._incidence_table, rows.values), lost
        ),
    }
    losses.refuse(list(dict.fromkeys(lost)), "HIF", lossy)
    network = "undirected"
    if metadata.get(NETWORK) in ("directed", "asc"):
        network = metadata.pop(NETWORK)
    elif "direction" in hypergraph.incidence_attributes and parts["incidences"]:
        network = "directed" if all(pair.direction for pair in parts["incidences"]) else network
    return msgspec.json.encode({NETWORK: network, "metadata": metadata, **parts}) + b"\n"


def _ids(index: pd.Index, kind: str, lost: list[str]) -> np.ndarray:
    """Ids as objects that are integers or strings."""
    values = index.to_numpy(object)
    if index.dtype.kind == "i" or set(map(type, values)) <= {int, str}:
        return values
    written = [int(id) if pd.api.types.is_integer(id) else str(id) for id in values]
    changed = [old for old, new in zip(values, written, strict=True) if old != new]
    lost += [f"types of {kind} ids (such as {ids.show(id)})" for id in changed[:1]]
    return ids.as_index(written, kind).to_numpy(object)


def _records(kind: Any, keys: Sequence[list[Any]], dicts: Dicts, lost: list[str]) -> list[Any]:
    """Weights stand both beside the ids, for HyperNetX, and among the attributes, for xgi."""
    records = list(map(kind, *keys))
    repeats = []
    for i, values in enumerate(dicts):
        record = records[i]
        record.attrs = attrs = (
            values if len(values) == ("weight" in values) else _plain(values, lost)
        )
        if "weight" in attrs:
            record.weight = attrs["weight"]
        if kind is Incidence and attrs.get("direction") in ("head", "tail"):
            record.direction = attrs.pop("direction")
        if attrs.get(REPEATS):
            item = {name: getattr(record, name) for name in kind.__struct_fields__[: len(keys)]}
            with contextlib.suppress(TypeError, msgspec.ValidationError):  # just an attribute
                repeats += [msgspec.convert(fields | item, kind) for fields in attrs[REPEATS]]
                del attrs[REPEATS]
    return records + repeats


def _plain(value: Any, lost: list[str], depth: int = 4) -> Any:
    """A value in JSON's types: any collection becomes a list, and a date its ISO text."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float):
        if math.isinf(value):
            lost.append("infinite attribute values")
        return float(value)
    if isinstance(value, np.ndarray | np.number | np.bool_):
        value = value.tolist()
        return float(value) if isinstance(value, np.floating) else _plain(value, lost, depth)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if depth > MAX_DEPTH:
        raise ValueError(f"An attribute is nested too deep for HIF: the limit is {MAX_DEPTH}.")
    if isinstance(value, dict):
        if not all(isinstance(name, str) for name in value):
            lost.append("attribute names that are not strings")
        return {str(name): _plain(item, lost, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(item, lost, depth + 1) for item in value]
    lost.append(f"attribute values of the type {type(value).__name__}")
    return str(value)
