"""The planted partition whose nodes are drawn in proportion to their propensities.

Drawing again after each repeat would never end if a few nodes held nearly all the propensity. So
members come from a sum tree, from which a node is taken out once it repeats.

The tree is an array in which position i holds the sum of its children, 2i and 2i + 1. The root is
position 1, the leaves are the nodes, and each class is a subtree.
"""

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.compilation import called_by_kernels, compiled
from hypergraph_ssl._sparse.csr import index_type
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_members

_ROOT = 1
_LEAST_SHARE = 1e-250  # A smaller positive share of the largest propensity could underflow.


def draw_partition(
    propensities: np.ndarray,
    sizes: np.ndarray,
    n_classes: int,
    purity: float,
    rng: np.random.Generator,
) -> tuple[Hypergraph, np.ndarray]:
    """The hypergraph and each node's class.

    No size may pass the number of positive propensities divided by ``n_classes``.
    """
    n_nodes = len(propensities)
    nodes = pd.RangeIndex(n_nodes)
    # Dealing out the nodes of propensity 0 last gives each class as many of the others.
    shuffled = rng.permutation(n_nodes)
    shuffled = shuffled[np.argsort(propensities[shuffled] == 0, kind="stable")]
    places, node_classes = np.empty((2, n_nodes), np.int64)
    places[shuffled], node_classes[shuffled] = np.divmod(np.arange(n_nodes), n_classes)
    if not sizes.any():
        return hypergraph_from_members(sizes, np.empty(0, np.int32), nodes), node_classes

    first_class_root = _next_power_of_two(n_classes)
    class_width = _next_power_of_two(int(places.max()) + 1)
    leaves = (first_class_root + node_classes) * class_width + places
    tree = _sum_tree(propensities, leaves, first_class_root * class_width)

    # Only if a class gets hyperedges in proportion to its sum do degrees follow the propensities.
    class_shares = tree[first_class_root : first_class_root + n_classes] / tree[_ROOT]
    edge_roots = first_class_root + rng.choice(n_classes, len(sizes), p=class_shares)
    draw_leaves = compiled(_draw_leaves, sizes.sum() * np.log2(len(tree)))
    drawn = draw_leaves(tree, sizes, edge_roots, float(purity), rng)

    node_at = np.empty(len(tree), index_type(n_nodes))
    node_at[leaves] = np.arange(n_nodes)
    return hypergraph_from_members(sizes, node_at[drawn], nodes), node_classes


def _next_power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def _sum_tree(propensities: np.ndarray, leaves: np.ndarray, n_leaves: int) -> np.ndarray:
    tree = np.zeros(2 * n_leaves)
    shares = np.maximum(propensities / propensities.max(), _LEAST_SHARE)
    tree[leaves] = np.where(propensities > 0, shares, 0)
    level = n_leaves  # The first position on a level is also its length.
    while level > _ROOT:
        tree[level // 2 : level] = tree[level : 2 * level : 2] + tree[level + 1 : 2 * level : 2]
        level //= 2
    return tree


def _draw_leaves(
    tree: np.ndarray,
    sizes: np.ndarray,
    edge_roots: np.ndarray,
    purity: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """The distinct leaves of one hyperedge after another's, in at most two draws for each."""
    remaining = tree.copy()  # without the leaves that have repeated in this hyperedge
    is_member = np.zeros(len(tree), np.bool_)
    drawn = np.empty(sizes.sum(), np.int64)
    n_drawn = 0
    for edge in range(len(sizes)):
        class_root = edge_roots[edge]
        start = n_drawn
        while n_drawn < start + sizes[edge]:
            in_class = purity * (remaining[class_root] / tree[class_root])
            anywhere = (1 - purity) * (remaining[_ROOT] / tree[_ROOT])
            root = class_root if rng.random() < in_class / (in_class + anywhere) else _ROOT
            leaf = _descend(remaining, root, rng.random() * remaining[root])
            if is_member[leaf]:
                _set_leaf(remaining, leaf, 0.0)
            else:
                is_member[leaf] = True
                drawn[n_drawn] = leaf
                n_drawn += 1
        for leaf in drawn[start:n_drawn]:
            is_member[leaf] = False
            if remaining[leaf] == 0:
                _set_leaf(remaining, leaf, tree[leaf])
    return drawn


@called_by_kernels
def _descend(tree: np.ndarray, position: int, target: float) -> int:
    """The leaf under a position at which the running sum passes ``target``."""
    while 2 * position < len(tree):
        left = tree[2 * position]
        # Rounding must not lead into a subtree whose sum is 0.
        goes_right = (target >= left) & (tree[2 * position + 1] > 0)
        target -= left * goes_right
        position = 2 * position + goes_right
    return position


@called_by_kernels
def _set_leaf(tree: np.ndarray, position: int, value: float) -> None:
    """The sums are formed anew, since subtracting a large leaf would lose the small ones."""
    tree[position] = value
    while position > _ROOT:
        position //= 2
        tree[position] = tree[2 * position] + tree[2 * position + 1]
