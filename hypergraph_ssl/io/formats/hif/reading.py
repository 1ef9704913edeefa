"""From HIF to a hypergraph."""

import logging
import math
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core import ids, incidence
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.flattening import Memberships
from hypergraph_ssl.io.adapters.attribute_dicts import Described, Dicts, hypergraph_from_dicts
from hypergraph_ssl.io.directions import AnyHypergraph
from hypergraph_ssl.io.formats.hif.decoding import Decoded, decode
from hypergraph_ssl.io.formats.hif.schema import (
    NETWORK_TYPE,
    REPEATS,
    File,
    Incidence,
    Node,
    Record,
    SomeRecord,
)
from hypergraph_ssl.io.formats.hif.xgi_json import Collection, XgiFile, from_xgi_file
from hypergraph_ssl.io.text import read_text

_logger = logging.getLogger(__name__)

_BLANK = Node(0)  # This stands for a node or hyperedge that has no record. Its id is never read.


@paused_collector()
def read(path: PathLike, encoding: str) -> AnyHypergraph:
    """From HIF, or from the JSON that xgi wrote before it."""
    return hypergraph_in(decode(read_text(path, encoding)))


def hypergraph_in(file: Decoded) -> AnyHypergraph:
    """The hypergraph of a decoded file."""
    if isinstance(file, Collection):
        paths = ", ".join(part.relative_path for part in file.datasets.values())
        raise ValueError(f"This only lists a collection's files. Read one of them: {paths}.")
    return from_xgi_file(file) if isinstance(file, XgiFile) else _from_hif(file)


def _from_hif(file: File) -> AnyHypergraph:
    """A node or hyperedge needs no record of its own, and may have several."""
    pairs = file.incidences
    members, nodes, about_nodes = _number_items(file.nodes, pairs, "node")
    owners, edges, about_edges = _number_items(file.edges, pairs, "edge")
    is_head = _sides(file)
    # Without sides, any directions that there are can only be attributes.
    describe_pairs = _describe_with_directions if is_head is None else _describe
    about_pairs = describe_pairs(pairs)
    # A repeated pair counts once in any case, so only one that says more needs merging.
    if about_pairs.dicts or about_pairs.weights is not None:
        keys = incidence.pair_keys(incidence.side_rows(owners, is_head), members, len(nodes))
        pairs, firsts = _merge_repeats(pairs, keys)
        owners = owners[firsts]
        members = members[firsts]
        is_head = None if is_head is None else is_head[firsts]
        about_pairs = describe_pairs(pairs)
    metadata = file.metadata
    if is_head is None and file.network_type in ("directed", "asc"):
        metadata = metadata | {NETWORK_TYPE: file.network_type}
    return hypergraph_from_dicts(
        Memberships(edges.to_numpy()[owners], nodes.to_numpy()[members], is_head),
        nodes,
        edges,
        about_nodes=about_nodes,
        about_edges=about_edges,
        about_pairs=about_pairs,
        metadata=metadata,
    )


def _sides(file: File) -> np.ndarray | None:
    """Whether each incidence is in a head, if the file holds a directed hypergraph."""
    if file.network_type in ("undirected", "asc"):
        return None
    directions = list(map(attrgetter("direction"), file.incidences))
    if file.network_type is None and not any(directions):
        return None
    if not all(directions):  # The schema allows this.
        _logger.warning(
            "$.incidences[%d] has no direction, so the hypergraph is read as undirected.",
            directions.index(None),
        )
        return None
    return np.array(directions, object) == "head"


def _number_items(
    records: Sequence[Record], pairs: list[Incidence], field: str
) -> tuple[np.ndarray, pd.Index, Described]:
    """For the field "node" or "edge": each pair's position, the ids, and what is said of them."""
    listed = _id_column(records, field, f"{field}s")
    used = _id_column(pairs, field, "incidences")
    codes, index = ids.factorize(np.concatenate([listed, used]))
    listed_codes, used_codes = np.split(codes, [len(listed)])
    records, firsts = _merge_repeats(records, listed_codes)
    record_codes = listed_codes[firsts]
    if len(records) == len(index):  # A complete list of records gives the order.
        position_of_code = np.argsort(record_codes)
        return position_of_code[used_codes], ids.wrap(listed[firsts]), _describe(records)
    in_order: list[Record] = [_BLANK] * len(index)
    for code, record in zip(record_codes.tolist(), records, strict=True):
        in_order[code] = record
    return used_codes, index, _describe(in_order)


def _id_column(records: Sequence[Record], field: str, list_name: str) -> np.ndarray:
    """The ids in one field of a list of records. A whole float becomes an integer."""
    column = ids.as_array(map(attrgetter(field), records))
    if column.dtype != object or float not in set(map(type, column)):
        return column
    for i, id in enumerate(column):
        if isinstance(id, float) and not id.is_integer():
            raise ValueError(
                f"Not valid HIF: Expected `int | str`, got {id} - at `$.{list_name}[{i}].{field}`."
            )
    return ids.as_array(int(id) if isinstance(id, float) else id for id in column)


def _merge_repeats(
    records: Sequence[SomeRecord], keys: np.ndarray
) -> tuple[list[SomeRecord], np.ndarray]:
    """The first record for each key, with the later ones merged into it; and where each stood."""
    is_repeat = pd.Index(keys).duplicated()
    firsts = np.flatnonzero(~is_repeat)
    if not is_repeat.any():
        return list(records), firsts
    first_by_key = {int(keys[i]): records[i] for i in firsts.tolist()}
    for i in np.flatnonzero(is_repeat).tolist():
        _merge(first_by_key[int(keys[i])], records[i])
    return list(first_by_key.values()), firsts


def _merge(record: Record, repeat: Record) -> None:
    """Add what a repeat says to a record. If they conflict, keep the repeat as an attribute."""
    attrs = record.attrs or {}
    new_attrs = repeat.attrs or {}
    new_fields = _given_fields(repeat)
    new_fields.pop("attrs", None)
    if _agree(_given_fields(record), new_fields) and _agree(attrs, new_attrs):
        attrs.update(new_attrs)
        for name, value in new_fields.items():
            setattr(record, name, value)
    else:
        repeats = attrs.setdefault(REPEATS, [])
        if not isinstance(repeats, list):
            raise ValueError(f"A repeated record cannot be kept: its attribute {REPEATS} is taken.")
        repeats.append(_given_fields(repeat))
    record.attrs = attrs


def _agree(first: dict[str, Any], second: dict[str, Any]) -> bool:
    """Whether two dicts have equal values under the keys that they share."""
    return all(first[key] == value for key, value in second.items() if key in first)


def _given_fields(record: Record) -> dict[str, Any]:
    """What a record says beside its ids."""
    fields: dict[str, Any] = {}
    if not math.isnan(record.weight):
        fields["weight"] = record.weight
    if record.attrs is not None:
        fields["attrs"] = record.attrs
    if isinstance(record, Incidence) and record.direction is not None:
        fields["direction"] = record.direction
    return fields


def _describe(records: Sequence[Record]) -> Described:
    """The records' attributes and weights, where they have any."""
    dicts: Dicts = []
    if any(map(attrgetter("attrs"), records)):
        dicts = [record.attrs or {} for record in records]
    weights = np.fromiter(map(attrgetter("weight"), records), float, len(records))
    return Described(dicts, None if np.isnan(weights).all() else weights)


def _describe_with_directions(pairs: Sequence[Incidence]) -> Described:
    """`_describe`, with each direction as an attribute."""
    described = _describe(pairs)
    if not any(map(attrgetter("direction"), pairs)):
        return described
    return Described([_attrs_with_direction(pair) for pair in pairs], described.weights)


def _attrs_with_direction(pair: Incidence) -> dict[str, Any]:
    """An attribute that is itself called "direction", and differs, gets an underscore."""
    attrs = pair.attrs or {}
    if pair.direction is None or attrs.get("direction") == pair.direction:
        return attrs
    displaced = {"direction_": attrs["direction"]} if "direction" in attrs else {}
    return displaced | attrs | {"direction": pair.direction}
