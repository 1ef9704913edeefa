"""A user's labels as a class number for each node."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import Labels
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph

# The nodes' classes, by id or in node order.
NodeClasses: TypeAlias = Labels | Iterable[Hashable]


def class_codes(
    hypergraph: Hypergraph, labels: NodeClasses, *, partial: bool = False
) -> tuple[np.ndarray, pd.Index]:
    """Each node's position among the classes, and the classes.

    A node without a label is an error, or with ``partial`` gets -1.
    """
    check_hypergraph(hypergraph)
    nodes = hypergraph.nodes
    positions, values = _positions_and_values(unwrap(labels), nodes)
    if len(values) != len(positions):
        raise ValueError(f"Got {len(values):,} labels for {len(nodes):,} nodes.")
    codes = np.full(len(nodes), -1)
    codes[positions], classes = ids.factorize(values)
    if not partial and codes.min(initial=0) < 0:
        raise ValueError(
            f"Node {ids.show(nodes[codes.argmin()])} has no label. Label every node, or first "
            "restrict the hypergraph to the labelled ones."
        )
    return codes, classes


def _positions_and_values(labels: NodeClasses, nodes: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """The nodes that the labels are about, and the labels as an array."""
    foreign.refuse_view(labels, "labels")
    if isinstance(labels, Mapping | pd.Series):
        positions = ids.locate(nodes, ids.as_index(labels.keys(), "node"))
        if isinstance(labels, pd.Series):
            # Beside a gap, integer classes would become floats.
            return positions[labels.notna()], ids.as_array(labels.dropna())
        return positions, ids.as_array(labels.values())
    if np.iterable(labels) and ids.has_order(labels):
        return np.arange(len(nodes)), ids.as_array(labels)
    raise TypeError(f"Expected labels by node id or in node order, not a {type(labels).__name__}.")
