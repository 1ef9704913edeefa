"""HIF's schema as classes: decoding checks a file against them."""

import math
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec

MAX_DEPTH = 100  # Parsers recurse into nested values, and so could overflow the stack.
REPEATS = "hif_repeats"  # This attribute keeps later, conflicting records of the same item.
NETWORK_TYPE = "network-type"

# The default of a field that a file may leave out, but may not set to null.
_ABSENT: Any = None

# The schema allows integers and strings, and counts 1.0 as an integer.
JsonId: TypeAlias = int | str | float


class _Object(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A JSON object with no other fields than its class's. An absent weight is NaN."""


class Node(_Object):
    node: JsonId
    weight: float = math.nan
    attrs: dict[str, Any] = _ABSENT


class Edge(_Object):
    edge: JsonId
    weight: float = math.nan
    attrs: dict[str, Any] = _ABSENT


class Incidence(_Object):
    edge: JsonId
    node: JsonId
    weight: float = math.nan
    attrs: dict[str, Any] = _ABSENT
    direction: Literal["head", "tail"] = _ABSENT


class File(_Object, rename={"network_type": NETWORK_TYPE}):
    incidences: list[Incidence]
    nodes: list[Node] = []
    edges: list[Edge] = []
    metadata: dict[str, Any] = {}
    network_type: Literal["undirected", "directed", "asc"] = _ABSENT


Record: TypeAlias = Node | Edge | Incidence
SomeRecord = TypeVar("SomeRecord", bound=Record)
