"""Random hypergraphs on the nodes 0, 1, 2, ..., in time and memory linear in their size."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.compilation import compiled
from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.core import build
from hypergraph_ssl.core.attributes import check_weights
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr

RandomState = int | np.random.Generator | None

_BATCH = 1_000_000  # members drawn at once


def random_hypergraph(
    n_nodes: int, n_edges: int, size: Any = 3, random_state: RandomState = None
) -> Hypergraph:
    """Independent hyperedges, each uniform among the sets of its size.

    ``size`` is one number, or one for each hyperedge. Hyperedges may repeat.

    Examples
    --------
    >>> random_hypergraph(100, 40, size=3, random_state=0)
    <Hypergraph: 100 nodes, 40 hyperedges of 3 nodes>
    """
    rng = np.random.default_rng(random_state)
    n_nodes, n_edges = check_count(n_nodes, "n_nodes", 0), check_count(n_edges, "n_edges", 0)
    sizes = _sizes(size, n_nodes, n_edges, n_nodes, "there are only")

    def draw(edges: np.ndarray, size: int) -> np.ndarray:
        if 2 * size > n_nodes:  # repeats would be the rule
            orders = rng.permuted(np.tile(np.arange(n_nodes), (len(edges), 1)), axis=1)
            return np.sort(orders[:, :size])
        return _distinct(edges, size, lambda owners: rng.integers(n_nodes, size=len(owners)))

    return _by_size(n_nodes, sizes, draw)


def planted_partition(
    n_nodes: int,
    n_edges: int,
    size: Any = 3,
    n_classes: int = 2,
    purity: float = 0.8,
    random_state: RandomState = None,
) -> tuple[Hypergraph, pd.Series]:
    """A hypergraph with hidden classes, and each node's class.

    The nodes are dealt at random into classes of equal size, and each hyperedge picks a class.
    A member comes from that class with probability ``purity``, and otherwise from all nodes.
    ``size`` is one number, or one for each hyperedge.

    Examples
    --------
    >>> H, classes = planted_partition(90, 200, n_classes=3, purity=1, random_state=0)
    >>> classes[H.members(0)].nunique()
    1
    """
    if not 0 <= purity <= 1:
        raise ValueError(f"purity must lie between 0 and 1, not {purity}.")
    n_nodes, n_edges = check_count(n_nodes, "n_nodes", 0), check_count(n_edges, "n_edges", 0)
    n_classes = check_count(n_classes, "n_classes", 1)
    sizes = _sizes(size, n_nodes, n_edges, n_nodes // n_classes, "the smallest class has only")
    rng = np.random.default_rng(random_state)
    dealt = rng.permutation(n_nodes).astype(index_type(n_nodes))
    bounds = np.arange(n_classes + 1) * n_nodes // n_classes
    counts = np.diff(bounds)
    homes = rng.integers(n_classes, size=n_edges)

    def sample(owners: np.ndarray) -> np.ndarray:
        home, share = homes[owners], rng.random(len(owners))
        inside = bounds[home] + (share * counts[home]).astype(np.int64)
        anywhere = (share * n_nodes).astype(np.int64)
        return dealt[np.where(rng.random(len(owners)) < purity, inside, anywhere)]

    classes = np.empty(n_nodes, np.int64)
    classes[dealt] = np.repeat(np.arange(n_classes), counts)
    hypergraph = _by_size(n_nodes, sizes, lambda edges, size: _distinct(edges, size, sample))
    return hypergraph, pd.Series(classes, name="label")


def chung_lu(degrees: Any, sizes: Any, random_state: RandomState = None) -> Hypergraph:
    """A hypergraph with about these degrees and sizes, which need not be whole numbers.

    Node i joins hyperedge e a Poisson number of times, with mean ``degrees[i] * sizes[e] /
    sum(degrees)``. Repeats count once, so the largest degrees and sizes fall a little short.

    Examples
    --------
    >>> chung_lu([3] * 40, [4] * 30, random_state=0).n_edges
    30
    """
    degrees, sizes = _margins(degrees, sizes)
    rng = np.random.default_rng(random_state)
    sizes = rng.poisson(sizes)
    total = sizes.sum()
    degrees = rng.multinomial(total, degrees / degrees.sum()) if total else 0 * degrees
    return _from_members(len(degrees), sizes, _shuffled_stubs(degrees, rng))


def configuration_model(degrees: Any, sizes: Any, random_state: RandomState = None) -> Hypergraph:
    """A random hypergraph with exactly these degrees and sizes.

    Memberships are matched at random, and a node that lands twice in a hyperedge is then swapped
    out. The result is close to uniform where such repeats are rare.

    Examples
    --------
    >>> H = configuration_model([2, 2, 1, 1], [3, 3], random_state=0)
    >>> H.degrees(), H.sizes()
    (array([2, 2, 1, 1]), array([3, 3]))
    """
    degrees, sizes = _margins(degrees, sizes)
    if (degrees % 1).any() or (sizes % 1).any():
        raise ValueError("Degrees and sizes must be whole numbers; chung_lu takes expected ones.")
    degrees, sizes = degrees.astype(np.int64), sizes.astype(np.int64)
    # Gale and Ryser: the k largest hyperedges can draw on each node at most k times.
    at_least = np.bincount(np.minimum(degrees, len(sizes)), minlength=len(sizes) + 1)[:0:-1]
    if (np.cumsum(np.sort(sizes)[::-1]) > np.cumsum(np.cumsum(at_least)[::-1])).any():
        raise ValueError("No hypergraph has these degrees and sizes: a node would have to repeat.")
    rng = np.random.default_rng(random_state)
    members = _shuffled_stubs(degrees, rng)
    bases = np.repeat(np.arange(len(sizes)) * len(degrees), sizes)
    if not compiled(_swap_out_repeats, len(members))(members, bases, rng):
        raise ValueError("These degrees and sizes leave too little freedom; try chung_lu.")
    return _from_members(len(degrees), sizes, members)


def _sizes(size: Any, n_nodes: int, n_edges: int, largest: int, reason: str) -> np.ndarray:
    check_entries(max(n_edges, n_nodes), "The hypergraph", "Ask for less.")
    sizes = np.asarray(size)
    if (sizes.size and sizes.dtype.kind not in "iu") or sizes.shape not in ((), (n_edges,)):
        raise ValueError(f"size must be a whole number, or {n_edges:,} of them: one a hyperedge.")
    sizes = np.broadcast_to(sizes.astype(np.int64), n_edges)
    check_count(sizes.min(initial=0), "size", 0)
    if sizes.max(initial=0) > largest:
        raise ValueError(f"A hyperedge is to have {sizes.max():,} nodes, but {reason} {largest:,}.")
    check_entries(sizes.sum(), "The incidence", "Ask for fewer or smaller hyperedges.")
    return sizes


def _by_size(n: int, sizes: np.ndarray, draw: Callable[[np.ndarray, int], Any]) -> Hypergraph:
    """Fill the hyperedges from ``draw(edges, size)``, which gives a sorted row for each."""
    starts = np.cumsum(sizes) - sizes
    members = np.empty(sizes.sum(), index_type(n))
    groups = CSR.from_groups(sizes, sizes.max(initial=0) + 1)
    for size in (np.flatnonzero(groups.lengths()[1:]) + 1).tolist():
        step = max(_BATCH // size, 1)
        for first in range(0, len(groups[size]), step):
            edges = groups[size][first : first + step]
            members[starts[edges, None] + np.arange(size)] = draw(edges, size)
    rows = CSR.from_lengths(sizes, members, None, n)
    return hypergraph_from_csr(rows, pd.RangeIndex(n), pd.RangeIndex(len(sizes)))


def _distinct(edges: np.ndarray, size: int, sample: Callable[[np.ndarray], Any]) -> np.ndarray:
    """Sorted rows of distinct members; ``sample`` gives one for each hyperedge that it is given."""
    block = rows = np.sort(sample(np.repeat(edges, size)).reshape(-1, size))
    pending = np.arange(len(edges))
    while (repeats := rows[:, 1:] == rows[:, :-1]).any():
        faulty = repeats.any(axis=1)
        rows, pending = rows[faulty], pending[faulty]
        row, column = np.nonzero(repeats[faulty])
        rows[row, column] = sample(edges[pending[row]])
        block[pending] = rows = np.sort(rows)
    return block


def _margins(degrees: Any, sizes: Any) -> tuple[np.ndarray, np.ndarray]:
    degrees, sizes = unwrap(degrees), unwrap(sizes)
    degrees = check_weights(degrees, len(degrees), "degrees", "node {}".format)
    sizes = check_weights(sizes, len(sizes), "sizes", "hyperedge {}".format)
    if not np.isclose(degrees.sum(), sizes.sum(), rtol=1e-9):
        raise ValueError(
            f"The degrees sum to {degrees.sum():,.10g} and the sizes to {sizes.sum():,.10g}, "
            "but both must count the same memberships."
        )
    check_entries(sizes.sum(), "The incidence", "Ask for fewer or smaller hyperedges.")
    return degrees, sizes


def _shuffled_stubs(degrees: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.permutation(np.repeat(np.arange(len(degrees)), degrees.astype(np.int64)))


def _from_members(n: int, sizes: np.ndarray, members: np.ndarray) -> Hypergraph:
    nodes, edges = pd.RangeIndex(n), pd.RangeIndex(len(sizes))
    return hypergraph_from_csr(build.pack(sizes, members, None, nodes, edges), nodes, edges)


def _swap_out_repeats(members: np.ndarray, bases: np.ndarray, rng: np.random.Generator) -> bool:
    """Whether all repeats could be removed. ``bases + members`` names each membership."""
    counts = {-1: 0}
    for key in bases + members:
        counts[key] = counts[key] + 1 if key in counts else 1
    tries = 200 * len(members) + 1_000_000
    for i in range(len(members)):
        while counts[bases[i] + members[i]] > 1:
            tries -= 1
            if tries < 0:
                return False
            j = int(rng.random() * len(members))
            if bases[j] + members[i] in counts:
                continue
            nodes = members[i], members[j]
            for slot in j, i:
                old, new = bases[slot] + members[slot], bases[slot] + nodes[int(slot == i)]
                counts[old] -= 1
                if counts[old] == 0:
                    counts.pop(old)
                counts[new] = counts[new] + 1 if new in counts else 1
                members[slot] = new - bases[slot]
    return True
