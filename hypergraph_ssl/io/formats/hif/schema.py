"""HIF's schema as classes: decoding checks a file against them."""

import math
from typing import Any, Literal

import msgspec

MAX_DEPTH = 100
REPEATS = "hif_repeats"  # the attribute that keeps later, conflicting records of the same item
NETWORK = "network-type"

_NO_ATTRS: Any = None  # a default that the schema does not allow in a file
_NO_DIRECTION: Any = None


class _Record(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A JSON object with no other fields than its class's."""


class Node(_Record):
    node: int | str | float  # the schema counts 1.0 as an integer
    weight: float = math.nan
    attrs: dict[str, Any] = _NO_ATTRS


class Edge(_Record):
    edge: int | str | float
    weight: float = math.nan
    attrs: dict[str, Any] = _NO_ATTRS


class Incidence(_Record):
    edge: int | str | float
    node: int | str | float
    weight: float = math.nan
    attrs: dict[str, Any] = _NO_ATTRS
    direction: Literal["head", "tail"] = _NO_DIRECTION


class File(_Record, rename={"network": NETWORK}):
    incidences: list[Incidence]
    nodes: list[Node] = []
    edges: list[Edge] = []
    metadata: dict[str, Any] = {}
    network: Literal["undirected", "directed", "asc"] = "undirected"
