"""hMETIS files: a header, a line for each hyperedge, and perhaps a line for each node's weight.

The header gives the numbers of hyperedges and of nodes, and perhaps a weight code. Nodes are
numbered from 1. If hyperedges have weights, each one's line starts with its weight.
"""

import re
from typing import NamedTuple

import numpy as np

from hypergraph_ssl._utils.types import PathLike
from hypergraph_ssl.core import ids, incidence
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_members
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.directions import AnyHypergraph, undirected
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.text import read_text, unix_lines

# To other programs this first line is a comment. It lets the nodes 0, 1, 2, ... keep their ids.
_FROM_ZERO = "% node ids are these numbers minus 1\n"

# The weight code is the sum of those that apply.
_EDGE_WEIGHTS = 1
_NODE_WEIGHTS = 10
_BOTH_WEIGHTS = _EDGE_WEIGHTS + _NODE_WEIGHTS


class _Header(NamedTuple):
    n_edges: int
    n_nodes: int
    weight_code: int = 0

    @property
    def has_edge_weights(self) -> bool:
        return self.weight_code in (_EDGE_WEIGHTS, _BOTH_WEIGHTS)

    @property
    def has_node_weights(self) -> bool:
        return self.weight_code in (_NODE_WEIGHTS, _BOTH_WEIGHTS)


def read(path: PathLike, encoding: str) -> Hypergraph:
    """The nodes keep the file's numbers, unless its first line says to subtract 1."""
    text = unix_lines(read_text(path, encoding))
    sizes, values = integers.require_lines(re.sub("%.*", "", text))
    line_numbers = np.flatnonzero(sizes) + 1
    sizes = sizes[sizes > 0]
    if len(sizes) == 0 or sizes[0] not in (2, 3):
        raise ValueError("The first line must give the numbers of hyperedges and of nodes.")
    header_values, values = np.split(values, [sizes[0]])
    header = _Header(*header_values.tolist())
    _check_header(header, line_numbers[0], n_lines=len(sizes) - 1, n_values=len(values))

    edge_lines, node_lines = np.split(line_numbers[1:], [header.n_edges])
    edge_sizes, node_line_sizes = np.split(sizes[1:], [header.n_edges])
    if (node_line_sizes > 1).any():
        line = node_lines[(node_line_sizes > 1).argmax()]
        raise ValueError(f"Line {line:,} should hold one node's weight.")
    members, node_weights = np.split(values, [edge_sizes.sum()])
    edge_weights = None
    if header.has_edge_weights:
        starts = np.cumsum(edge_sizes) - edge_sizes
        edge_weights = members[starts]
        members = np.delete(members, starts)
        edge_sizes = edge_sizes - 1
    _check_members(members, edge_sizes, edge_lines, header.n_nodes)

    first_id = 0 if text.startswith(_FROM_ZERO) else 1
    return hypergraph_from_members(
        edge_sizes,
        members - 1,
        ids.wrap(np.arange(first_id, first_id + header.n_nodes)),
        ordered=True,
        weights=edge_weights,
        node_weights=node_weights if header.has_node_weights else None,
    )


def dump(hypergraph: AnyHypergraph, path: PathLike, lossy: bool) -> bytes:
    """Weights are written only if some differ from 1."""
    lost = losses.extras_beyond(hypergraph, "isolated nodes", "hyperedge weights", "node weights")
    hypergraph = undirected(hypergraph)
    comment = ""
    if losses.are_consecutive(hypergraph.nodes, first=1):
        node_numbers = hypergraph.nodes.to_numpy(np.int64)
    elif losses.are_consecutive(hypergraph.nodes, first=0):
        node_numbers = hypergraph.nodes.to_numpy(np.int64) + 1
        comment = _FROM_ZERO
    else:
        node_numbers = np.arange(hypergraph.n_nodes) + 1
        lost.append("node ids")
    sizes = hypergraph.sizes()
    edge_weights = _whole_weights(hypergraph.weights[sizes > 0], "hyperedge", lost)
    node_weights = _whole_weights(hypergraph.node_weights[np.argsort(node_numbers)], "node", lost)
    losses.refuse(lost, "hMETIS", lossy)

    sizes = sizes[sizes > 0]
    values = node_numbers[hypergraph.by_edge.indices]
    integers.check_claim(hypergraph.n_nodes, len(values), "nodes")  # Or it could not be read.
    header = f"{comment}{len(sizes)} {hypergraph.n_nodes}"
    weight_code = 0
    if edge_weights is not None:
        weight_code += _EDGE_WEIGHTS
        values = np.insert(values, np.cumsum(sizes) - sizes, edge_weights)
        sizes = sizes + 1
    if node_weights is not None:
        weight_code += _NODE_WEIGHTS
        values = np.append(values, node_weights)
        sizes = np.append(sizes, np.ones_like(node_weights))
    if weight_code:
        header += f" {weight_code}"
    return f"{header}\n".encode() + integers.format_lines(sizes, values, " ")


def _check_header(header: _Header, line_number: int, n_lines: int, n_values: int) -> None:
    """Refuse a header that is invalid, or at odds with the lines and values below it."""
    if header.weight_code not in (0, _EDGE_WEIGHTS, _NODE_WEIGHTS, _BOTH_WEIGHTS):
        raise ValueError(
            f"Line {line_number:,} has the weight code {header.weight_code}, not 0, 1, 10 or 11."
        )
    n_expected = header.n_edges
    promised = f"{header.n_edges:,} hyperedges"
    if header.has_node_weights:
        n_expected += header.n_nodes
        promised += f" and {header.n_nodes:,} node weights"
    if n_lines != n_expected:
        raise ValueError(f"The header promises {promised}, but {n_lines:,} lines follow.")
    integers.check_claim(header.n_nodes, n_values, "nodes")


def _check_members(
    members: np.ndarray, sizes: np.ndarray, line_numbers: np.ndarray, n_nodes: int
) -> None:
    is_unknown = (members < 1) | (members > n_nodes)
    if is_unknown.any():
        bad = int(is_unknown.argmax())
        line = line_numbers[incidence.owner_of(bad, sizes)]
        raise ValueError(
            f"Line {line:,} has the node {members[bad]}, but nodes are 1 to {n_nodes}."
        )


def _whole_weights(weights: np.ndarray, kind: str, lost: list[str]) -> np.ndarray | None:
    """The weights as integers, or None if all are 1 or if they must be added to ``lost``."""
    if (weights % 1 != 0).any() or (weights >= integers.MAX_VALUE).any():
        lost.append(f"{kind} weights (not all are whole numbers below 10^18)")
        return None
    return weights.astype(np.int64) if (weights != 1).any() else None
