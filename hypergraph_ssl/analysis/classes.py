"""A user's labels as a class number for each node."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from typing import TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import Labels
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.flattening import flatten

# The nodes' classes, by id or in node order; or each class's nodes.
NodeClasses: TypeAlias = Labels | Iterable[Hashable] | Iterable[Collection[Hashable]]

_GROUP_TYPES = (Set, list, np.ndarray, pd.Index)  # a tuple is a name, not a group of nodes


def class_codes(
    nodes: pd.Index, labels: NodeClasses, *, partial: bool = False
) -> tuple[np.ndarray, pd.Index]:
    """Each node's position among the classes, and the classes.

    A node without a label is an error, or with ``partial`` gets -1.
    """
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
    if np.iterable(labels):
        items: Collection = labels if isinstance(labels, Collection) else list(labels)
        if _are_groups(items, nodes):
            return _from_groups(list(items), nodes)
        if ids.has_order(labels):
            return np.arange(len(nodes)), ids.as_array(items)
    raise TypeError(f"Expected labels by node id or in node order, not a {type(labels).__name__}.")


def _are_groups(items: Collection, nodes: pd.Index) -> bool:
    """Whether the items are the classes' nodes, and not the nodes' classes."""
    if isinstance(items, np.ndarray) or not len(items):
        return False
    if not all(isinstance(item, _GROUP_TYPES) for item in items):
        return False
    # A frozenset can be a class too: then each node has one, and they are not one node each.
    could_be_classes = len(items) == len(nodes) and all(isinstance(i, frozenset) for i in items)
    return not could_be_classes or sorted(map(len, items)) == [1] * len(set(items))


def _from_groups(groups: list, nodes: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """The groups' members, and the number of each one's group."""
    _, sizes, members = flatten(groups, kind="Group")
    positions = ids.locate(nodes, members)
    is_repeated = np.bincount(positions, minlength=len(nodes)) > 1
    if is_repeated.any():
        node = ids.show(nodes[is_repeated.argmax()])
        raise ValueError(f"Node {node} is listed twice, but it can be in only one group.")
    return positions, np.repeat(np.arange(len(sizes)), sizes)
