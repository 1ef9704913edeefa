"""Which hyperedges are the same, within one hypergraph or between two."""

import numpy as np

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.core import ids, incidence, redundancy
from hypergraph_ssl.core.storage import Storage
from hypergraph_ssl.core.types import Id, Matching


def first_equal(storage: Storage) -> np.ndarray:
    """For each hyperedge, the first with the same members and incidence weights on each side."""
    return _first_equal(storage.by_side, storage.directed)


def duplicates(storage: Storage) -> dict[Id, Id]:
    """The id of the first equal hyperedge, by the id of each one that repeats it."""
    originals = first_equal(storage)
    repeats = np.flatnonzero(originals != np.arange(len(originals)))
    edges = storage.edges.ids
    return dict(zip(edges.take(repeats), edges.take(originals[repeats]), strict=True))


def shared_edges(first: Storage, second: Storage, by: Matching) -> np.ndarray:
    """Which of the first's hyperedges the second has too, whatever their weights."""
    check_choice(by, "by", "id", "members")
    all_nodes, positions = ids.unite(first.nodes.ids, second.nodes.ids)
    ours = CSR(first.by_side.offsets, first.by_side.indices, None, len(all_nodes))
    members = positions[second.by_side.indices]
    theirs = incidence.pack(second.by_side.lengths(), members, None, all_nodes, second.edges.ids)
    # With the second's hyperedges on top, each that it has is the first of its kind.
    originals = _first_equal(incidence.stack(theirs, ours), first.directed)
    their_originals, our_originals = np.split(originals, [len(second.edges)])
    if by == "members":
        return our_originals < len(second.edges)

    namesakes = ids.find(second.edges.ids, first.edges.ids)
    is_shared = namesakes >= 0
    differs = our_originals[is_shared] != their_originals[namesakes[is_shared]]
    if differs.any():
        edge = first.edges.ids[is_shared][differs.argmax()]
        raise ValueError(
            f"Hyperedge {ids.show(edge)} has other members in the second hypergraph. To match "
            'hyperedges whatever their ids, pass by="members".'
        )
    return is_shared


def _first_equal(by_side: CSR, directed: bool) -> np.ndarray:
    if not directed:
        return redundancy.first_equal(by_side)
    # Each hyperedge becomes one row, in which the head has columns of its own.
    is_head = by_side.entry_rows() % 2
    columns = incidence.pair_keys(is_head, by_side.indices, by_side.n_columns)
    by_edge = CSR(by_side.offsets[::2], columns, by_side.values, 2 * by_side.n_columns)
    return redundancy.first_equal(by_edge)
