"""From HIF to a hypergraph."""

import json
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io.adapters.attribute_dicts import Dicts, assemble
from hypergraph_ssl.io.formats.hif.schema import (
    MAX_DEPTH,
    NETWORK,
    REPEATS,
    Edge,
    File,
    Incidence,
    Node,
)
from hypergraph_ssl.io.text import PathLike, read_text

_CONSTANTS = {"NaN": None, "Infinity": np.inf, "-Infinity": -np.inf}
_NOT_NESTING = bytes(set(range(256)) - set(b'[]{}"'))


@paused_collector()
def read(path: PathLike, encoding: str) -> Hypergraph:
    return _build(_decode(read_text(path, encoding)))


def _decode(text: str) -> File:
    data = text.encode()
    if _depth(data) > MAX_DEPTH:
        raise ValueError(f"The JSON is nested more than {MAX_DEPTH} deep.")
    try:
        try:
            return msgspec.json.decode(data, type=File)
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError:  # json names the line, and takes the NaN that Python writes
            parsed = json.loads(text, parse_constant=_CONSTANTS.get)
            msgspec.json.encode(parsed)  # it also takes half of a surrogate pair
            return msgspec.convert(parsed, File)
    except msgspec.ValidationError as error:
        place = "" if " - at " in str(error) else " - at the top level"
        raise ValueError(f"Not valid HIF: {error}{place}.") from None
    except ValueError as error:
        raise ValueError(f"Not valid JSON: {error}.") from None


def _depth(data: bytes) -> int:
    """How deep the brackets outside strings nest, found before a parser recurses into them."""
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(data.translate(None, _NOT_NESTING).replace(b'""', b""), np.uint8)
    quotes = marks == ord('"')
    brackets = marks[~(np.logical_xor.accumulate(quotes) | quotes)]
    opens = (brackets == ord("[")) | (brackets == ord("{"))
    return int(np.cumsum(2 * opens.view(np.int8) - 1, dtype=np.int32).max(initial=0))


def _build(file: File) -> Hypergraph:
    pairs = file.incidences
    members, nodes, node_records = _items(file.nodes, pairs, "node", Node)
    owners, edges, edge_records = _items(file.edges, pairs, "edge", Edge)
    details = [_details(node_records), _details(edge_records), _details(pairs)]
    if details[2][0] or details[2][1] is not None:
        pairs, first = _merged(pairs, owners.astype(np.int64) * len(nodes) + members)
        owners, members, details[2] = owners[first], members[first], _details(pairs)
    network = {} if file.network == "undirected" else {NETWORK: file.network}
    return assemble(
        edges.to_numpy()[owners],
        nodes.to_numpy()[members],
        nodes,
        edges,
        (details[0][0], details[1][0], details[2][0]),
        file.metadata | network,
        weights=[weights for _, weights in details],
    )


def _items(
    records: list[Any], pairs: list[Incidence], key: str, blank: type
) -> tuple[np.ndarray, pd.Index, list[Any]]:
    """Each pair's position among the nodes (or hyperedges), their ids, and a record for each."""
    listed = _id_column(records, key, f"{key}s")
    used = _id_column(pairs, key, "incidences")
    codes, index = ids.factorize(np.concatenate([listed, used]))
    records, first = _merged(records, codes[: len(listed)])
    if len(records) == len(index):  # a complete list gives the order
        return np.argsort(codes[first])[codes[len(listed) :]], ids.wrap(listed[first]), records
    placed = [blank(0)] * len(index)
    for position, record in zip(codes[first].tolist(), records, strict=True):
        placed[position] = record
    return codes[len(listed) :], index, placed


def _id_column(records: list[Any], key: str, part: str) -> np.ndarray:
    column = ids.as_array(map(attrgetter(key), records))
    if column.dtype == object and float in set(map(type, column)):
        for i, value in enumerate(column):
            if isinstance(value, float) and not value.is_integer():
                raise ValueError(
                    f"Not valid HIF: Expected `int | str`, got {value} - at `$.{part}[{i}].{key}`."
                )
        return ids.as_array(int(value) if isinstance(value, float) else value for value in column)
    return column


def _merged(records: list[Any], keys: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """One record for each key, and where it stood. A repeat adds to it, or is kept aside."""
    repeated = pd.Index(keys).duplicated()
    first = np.flatnonzero(~repeated)
    if not repeated.any():
        return records, first
    kept = {int(keys[i]): records[i] for i in first}
    for i in np.flatnonzero(repeated):
        record, repeat = kept[int(keys[i])], records[i]
        old, new = _fields(record), _fields(repeat)
        attrs, more = old.pop("attrs", {}), new.pop("attrs", {})
        if all(a.get(k, v) == v for a, b in [(old, new), (attrs, more)] for k, v in b.items()):
            attrs.update(more)
            for name, value in new.items():
                setattr(record, name, value)
        elif isinstance(attrs.setdefault(REPEATS, []), list):
            attrs[REPEATS].append(_fields(repeat))
        else:
            raise ValueError(f"A repeated record cannot be kept: its attribute {REPEATS} is taken.")
        record.attrs = attrs
    return list(kept.values()), first


def _fields(record: Any) -> dict[str, Any]:
    """What a record says beside its ids."""
    fields = {name: getattr(record, name, None) for name in ("weight", "attrs", "direction")}
    return {name: value for name, value in fields.items() if value is not None and value == value}


def _details(records: list[Any]) -> tuple[Dicts, np.ndarray | None]:
    """The records' attributes and weights, where they have any."""
    weights = np.fromiter(map(attrgetter("weight"), records), float, len(records))
    directed = bool(records) and isinstance(records[0], Incidence)
    dicts: Dicts = ()
    if directed and any(map(attrgetter("direction"), records)):
        dicts = [_with_direction(record) for record in records]
    elif any(map(attrgetter("attrs"), records)):
        dicts = [record.attrs or {} for record in records]
    return dicts, None if np.isnan(weights).all() else weights


def _with_direction(pair: Incidence) -> dict[str, Any]:
    attrs = pair.attrs or {}
    if pair.direction is None or attrs.get("direction") == pair.direction:
        return attrs
    other = {"direction_": attrs["direction"]} if "direction" in attrs else {}
    return {**other, **attrs, "direction": pair.direction}
