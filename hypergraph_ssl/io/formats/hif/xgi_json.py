"""The JSON that xgi wrote before HIF, in which much of xgi-data is published."""

import logging
from typing import Any, Literal

import msgspec
import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.io.adapters.attribute_dicts import Described, hypergraph_from_dicts
from hypergraph_ssl.io.directions import AnyHypergraph, memberships_of

_logger = logging.getLogger(__name__)


class XgiFile(msgspec.Struct, rename="kebab"):
    """The members of each hyperedge, and the attributes, by id."""

    edge_dict: dict[str, list[str | int]]
    node_data: dict[str, dict[str, Any]] = {}
    edge_data: dict[str, dict[str, Any]] = {}
    hypergraph_data: dict[str, Any] = {}


class Part(msgspec.Struct, rename="kebab"):
    """Where one hypergraph of a collection is."""

    relative_path: str


class Collection(msgspec.Struct):
    """The list of a collection's files, which may be in either format."""

    type: Literal["collection"]
    datasets: dict[str, Part]


def from_xgi_file(file: XgiFile) -> AnyHypergraph:
    """All ids are strings, since JSON's keys are. As in xgi, "edge-dict" alone lists hyperedges."""
    edges = list(file.edge_dict)
    memberships = memberships_of(edges, list(file.edge_dict.values()), directed=False)
    members = ids.as_array(memberships.nodes)
    if pd.api.types.infer_dtype(members) != "string":
        members = np.fromiter(map(str, members.tolist()), object, len(members))
    nodes = dict.fromkeys([*file.node_data, *ids.first_seen(members)[1]])
    if n_unlisted := len(file.edge_data.keys() - file.edge_dict.keys()):
        _logger.warning("Skipped %d records of edge-data that edge-dict lacks.", n_unlisted)
    return hypergraph_from_dicts(
        memberships._replace(nodes=members),
        nodes,
        edges,
        about_nodes=Described([file.node_data.get(node, {}) for node in nodes]),
        about_edges=Described([file.edge_data.get(edge, {}) for edge in edges]),
        about_pairs=Described([]),
        metadata=file.hypergraph_data,
    )
