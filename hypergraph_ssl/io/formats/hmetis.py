"""hMETIS files: a header, a line for each hyperedge, and perhaps a weight for each node."""

import re

import numpy as np
import pandas as pd

from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.formats import integers
from hypergraph_ssl.io.text import PathLike, read_text, unix_lines

FROM_ZERO = "% node ids are these numbers minus 1\n"


def read(path: PathLike, encoding: str) -> Hypergraph:
    text = unix_lines(read_text(path, encoding))
    first = 0 if text.startswith(FROM_ZERO) else 1
    sizes, values = integers.require_lines(re.sub("%.*", "", text))
    lines = np.flatnonzero(sizes) + 1
    sizes = sizes[lines - 1]
    if len(sizes) == 0 or sizes[0] not in (2, 3):
        raise ValueError("The first line must give the numbers of hyperedges and of nodes.")
    m, n, code = [*values[: sizes[0]].tolist(), 0][:3]
    if code not in (0, 1, 10, 11):
        raise ValueError(f"Line {lines[0]:,} has the weight code {code}, not 0, 1, 10 or 11.")
    lines, sizes, values = lines[1:], sizes[1:], values[sizes[0] :]
    if len(lines) != m + n * (code >= 10):
        weights = f" and {n:,} node weights" * (code >= 10)
        raise ValueError(
            f"The header promises {m:,} hyperedges{weights}, but {len(lines):,} lines follow."
        )
    integers.check_claim(n, len(values), "nodes")
    if (crowded := sizes[m:] > 1).any():
        raise ValueError(f"Line {lines[m + crowded.argmax()]:,} should hold one node's weight.")
    sizes, edge_weights = sizes[:m], None
    members, node_weights = np.split(values, [sizes.sum()])
    if code % 10:
        starts = np.cumsum(sizes) - sizes
        edge_weights, members, sizes = members[starts], np.delete(members, starts), sizes - 1
    if (outside := (members < 1) | (members > n)).any():
        line = lines[np.cumsum(sizes).searchsorted(outside.argmax(), "right")]
        raise ValueError(
            f"Line {line:,} has the node {members[outside.argmax()]}, but nodes are 1 to {n}."
        )
    nodes, edges = ids.wrap(np.arange(first, first + n)), pd.RangeIndex(m)
    return hypergraph_from_csr(
        build.pack(sizes, members - 1, None, nodes, edges),
        nodes,
        edges,
        ordered=True,
        weights=edge_weights,
        node_weights=node_weights if code >= 10 else None,
    )


def dump(hypergraph: Hypergraph, path: PathLike, lossy: bool) -> bytes:
    lost = losses.parts(hypergraph, "isolated nodes", "hyperedge weights", "node weights")
    comment, numbers = "", losses.as_numbers(hypergraph.nodes, 1)
    if numbers is None and (numbers := losses.as_numbers(hypergraph.nodes, 0)) is not None:
        comment, numbers = FROM_ZERO, numbers + 1
    if numbers is None:
        numbers = np.arange(hypergraph.n_nodes) + 1
        lost.append("node ids")
    filled = hypergraph.sizes() > 0
    edge_weights = _whole(hypergraph.weights[filled], "hyperedge", lost)
    node_weights = _whole(hypergraph.node_weights[np.argsort(numbers)], "node", lost)
    losses.refuse(lost, "hMETIS", lossy)
    sizes, values = hypergraph.sizes()[filled], numbers[hypergraph.by_edge.indices]
    integers.check_claim(len(numbers), len(values), "nodes")
    code = (edge_weights is not None) + 10 * (node_weights is not None)
    header = f"{comment}{len(sizes)} {len(numbers)}{f' {code}' if code else ''}\n"
    if edge_weights is not None:
        values, sizes = np.insert(values, np.cumsum(sizes) - sizes, edge_weights), sizes + 1
    if node_weights is not None:
        values, sizes = np.append(values, node_weights), np.append(sizes, np.ones_like(numbers))
    return header.encode() + integers.format_lines(sizes, values, " ")


def _whole(weights: np.ndarray, kind: str, lost: list[str]) -> np.ndarray | None:
    """The weights as integers, or None if there are none to write."""
    if ((weights % 1 != 0) | (weights >= 1e18)).any():
        lost.append(f"{kind} weights (not all are whole numbers below 10^18)")
        return None
    return weights.astype(np.int64) if (weights != 1).any() else None
