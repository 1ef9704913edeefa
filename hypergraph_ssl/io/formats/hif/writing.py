"""From a hypergraph to HIF. Each function adds what JSON cannot hold to the list ``lost``."""

import datetime
import math
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.incidence import SIDES
from hypergraph_ssl.core.internal import stored_incidences
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.attribute_dicts import (
    Dicts,
    edge_dicts,
    incidence_dicts,
    node_dicts,
)
from hypergraph_ssl.io.directions import AnyHypergraph, side_names
from hypergraph_ssl.io.formats.hif.schema import (
    MAX_DEPTH,
    NETWORK_TYPE,
    REPEATS,
    Edge,
    Incidence,
    Node,
    SomeRecord,
)

_JSON_SCALARS = {str, int, bool, type(None)}

# How deep these dicts are nested in the file, whose outermost object has the depth 1.
_METADATA_DEPTH = 2
_ATTRS_DEPTH = 4


@paused_collector()
def dump(hypergraph: AnyHypergraph, path: PathLike, lossy: bool) -> bytes:
    """Every node and hyperedge gets a record, so that the file keeps their order."""
    lost: list[str] = []
    node_ids = _json_ids(hypergraph.nodes, "node", lost)
    edge_ids = _json_ids(hypergraph.edges, "hyperedge", lost)
    metadata = _json_object(hypergraph.metadata, lost, _METADATA_DEPTH)

    owners, members, is_head, _ = stored_incidences(hypergraph)
    nodes = list(map(Node, node_ids.tolist()))
    edges = list(map(Edge, edge_ids.tolist()))
    pairs = list(map(Incidence, edge_ids[owners].tolist(), node_ids[members].tolist()))
    if is_head is not None:
        for pair, side in zip(pairs, side_names(is_head), strict=True):
            pair.direction = side
    _fill_in(nodes, node_dicts(hypergraph), lost)
    _fill_in(edges, edge_dicts(hypergraph), lost)
    _fill_in(pairs, incidence_dicts(hypergraph), lost)
    losses.refuse(list(dict.fromkeys(lost)), "HIF", lossy)

    network_type = "undirected" if is_head is None else "directed"
    if is_head is None and metadata.get(NETWORK_TYPE) in ("directed", "asc"):
        network_type = metadata.pop(NETWORK_TYPE)
    file = {
        NETWORK_TYPE: network_type,
        "metadata": metadata,
        "nodes": nodes,
        "edges": edges,
        "incidences": pairs,
    }
    return msgspec.json.encode(file) + b"\n"


def _json_ids(index: pd.Index, kind: str, lost: list[str]) -> np.ndarray:
    """Ids as objects that are integers or strings."""
    values = index.to_numpy(object)
    if index.dtype.kind == "i" or set(map(type, values)) <= {int, str}:
        return values
    written = [int(id) if pd.api.types.is_integer(id) else str(id) for id in values]
    changed = [old for old, new in zip(values, written, strict=True) if old != new]
    if changed:
        lost.append(losses.changed_id_types(kind, changed[0]))
    return ids.as_index(written, kind).to_numpy(object)


def _fill_in(records: list[SomeRecord], dicts: Dicts, lost: list[str]) -> None:
    """Give the records their attributes, and append the repeats that the reader had set aside."""
    repeats = []
    for record, attrs in zip(records, dicts, strict=False):
        # A dict of just a weight is fit for JSON already. Passing it by halves the time.
        if attrs and not (len(attrs) == 1 and "weight" in attrs):
            attrs = _json_object(attrs, lost, _ATTRS_DEPTH)
        record.attrs = attrs
        if "weight" in attrs:  # xgi reads it among the attributes, and HyperNetX beside the ids.
            record.weight = attrs["weight"]
        if (
            isinstance(record, Incidence)
            and not record.direction
            and attrs.get("direction") in SIDES
        ):
            record.direction = attrs.pop("direction")
        if attrs.get(REPEATS):
            repeats += _pop_repeats(record)
    records += repeats


def _pop_repeats(record: SomeRecord) -> list[SomeRecord]:
    """The attribute `REPEATS` as records. If it holds no valid ones, it stays an attribute."""
    id_fields = {name: getattr(record, name) for name in ("edge", "node") if hasattr(record, name)}
    try:
        repeats = [
            msgspec.convert(fields | id_fields, type(record)) for fields in record.attrs[REPEATS]
        ]
    except (TypeError, msgspec.ValidationError):
        return []
    del record.attrs[REPEATS]
    return repeats


def _json_object(values: Mapping[Any, object], lost: list[str], depth: int) -> dict[str, Any]:
    """A dict at this depth of the file, with text as keys and JSON's types as values."""
    if not all(isinstance(name, str) for name in values):
        lost.append("attribute names that are not strings")
    return {str(name): _json_value(value, lost, depth + 1) for name, value in values.items()}


def _json_value(value: object, lost: list[str], depth: int) -> object:
    """A value in JSON's types: any collection becomes a list, and a date its ISO text."""
    if type(value) in _JSON_SCALARS:
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float):
        if math.isinf(value):
            lost.append("infinite attribute values")
        return float(value)
    if isinstance(value, np.ndarray | np.number | np.bool_):
        plain = value.tolist()
        if isinstance(plain, np.floating):  # tolist leaves a long double as it is.
            return float(plain)
        return _json_value(plain, lost, depth)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if depth > MAX_DEPTH:
        raise ValueError(f"An attribute is nested too deep for HIF: the limit is {MAX_DEPTH}.")
    if isinstance(value, dict):
        return _json_object(value, lost, depth)
    if isinstance(value, list | tuple | set | frozenset):
        return [_json_value(item, lost, depth + 1) for item in value]
    lost.append(f"attribute values of the type {type(value).__name__}")
    return str(value)
