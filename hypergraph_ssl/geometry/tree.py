"""Exact searches on scipy's k-d tree, for few dimensions or few points."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.spatial import KDTree

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl._utils import threads
from hypergraph_ssl.geometry.points import TIE, Points

_CHUNK = 1 << 20  # coordinates subtracted at once
_QUERIES_FOR_THREADS = 2_000


def as_dense(points: Points) -> np.ndarray:
    return points.toarray() if sp.issparse(points) else points


def nearest(points: Points, queries: Points, k: int, box: Any) -> tuple[np.ndarray, np.ndarray]:
    points = as_dense(points)
    surplus = _surplus(points, k + 1)
    kept = np.flatnonzero(~surplus).astype(index_type(len(points)))
    tree = _tree(points[kept], box)
    if queries is not None:
        found, distances = _query(tree, as_dense(queries), k)
        return kept[found], distances
    positions, distances = np.empty((len(points), k), kept.dtype), np.empty((len(points), k))
    order = np.concatenate([kept[tree.indices], np.flatnonzero(surplus)])  # kind to the cache
    for own in np.array_split(order, 1 + len(points) * k // _CHUNK):
        found, lengths = _query(tree, points[own], k + 1)
        found = kept[found]
        # A point need not come first among its equals. Close the gap where it stands, if it does.
        is_before_own = np.logical_and.accumulate(found[:, :-1] != own[:, None], axis=1)
        positions[own] = np.where(is_before_own, found[:, :-1], found[:, 1:])
        distances[own] = lengths[:, 1:]
    return positions, distances


def _query(
    tree: KDTree, queries: np.ndarray, k: int, spare: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The positions and distances of the k nearest points, the earliest first among ties.

    The tree breaks ties as it likes, so it is asked for ``spare`` more, until all ties are seen.
    """
    asked = min(k + spare, tree.n)
    workers = threads.count() if len(queries) > _QUERIES_FOR_THREADS else 1
    distances, found = tree.query(queries, range(1, asked + 1), workers=workers)
    is_farther = distances[:, 1:] > distances[:, :-1] * (1 + TIE)
    tied = np.flatnonzero(~is_farther.all(axis=1))
    ranks = np.zeros((len(tied), asked), int)
    ranks[:, 1:] = is_farther[tied].cumsum(axis=1)
    found[tied] = np.sort(ranks * tree.n + found[tied]) % tree.n
    if asked < tree.n:
        unsettled = tied[ranks[:, k - 1] == ranks[:, -1]]
        step = 1 + _CHUNK // asked
        for start in range(0, len(unsettled), step):
            rows = unsettled[start : start + step]
            found[rows, :k] = _query(tree, queries[rows], k, spare=asked)[0]
    return found[:, :k], distances[:, :k]


def _surplus(points: np.ndarray, copies: int) -> np.ndarray:
    """A mask of equal points beyond so many copies, on which a tree would take quadratic time."""
    direction = np.sqrt(np.arange(points.shape[1]) + np.pi)
    keys = np.einsum("ij,j->i", points, direction)  # unlike BLAS, it rounds equal rows alike
    order, result = keys.argsort(), np.zeros(len(points), bool)
    if (keys[order[copies:]] == keys[order[:-copies]]).any():
        order = keys.argsort(kind="stable")  # the earliest copies stay
        starts = np.r_[True, (points[order[1:]] != points[order[:-1]]).any(axis=1)]
        places = np.arange(len(points))
        result[order] = places - np.maximum.accumulate(places * starts) >= copies
    return result


class Balls:
    """The points within one radius."""

    def __init__(self, points: Points, eps: float, box: Any) -> None:
        self.tree, self.eps, self.box = _tree(points, box), eps, box

    def count(self, queries: Points) -> int:
        return self.tree.count_neighbors(_tree(queries, self.box), self.eps)

    def rows(self, queries: Points) -> CSR:
        reach = self.eps * (1 + 1e-9)  # the distance itself decides, not the tree's bounds
        if queries is None:
            asking = self.tree
            i, j = self.tree.query_pairs(reach, output_type="ndarray").T.astype(np.int32)
            i, j = np.concatenate([i, j]), np.concatenate([j, i])
        else:
            asking = _tree(queries, self.box)
            pairs = asking.sparse_distance_matrix(self.tree, reach, output_type="ndarray")
            i, j = pairs["i"], pairs["j"]
        pattern = sp.coo_array((np.ones(len(i), bool), (j, i)), (self.tree.n, asking.n))
        pattern.has_canonical_format = True  # no pair repeats, and transposing sorts faster
        rows = CSR.from_scipy(pattern.tocsr()).transposed()
        distances = self._distances(asking.data, rows.entry_rows(), rows.indices)
        rows, inside = rows.with_values(distances), distances <= self.eps
        return rows if inside.all() else rows.where(inside)

    def _distances(self, queries: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        squares, step = np.empty(len(i)), 1 + _CHUNK // 16 // self.tree.m
        for start in range(0, len(i), step):
            part = slice(start, start + step)
            gaps = queries.take(i[part], axis=0) - self.tree.data.take(j[part], axis=0)
            if self.box is not None:
                gaps = np.minimum(abs(gaps), self.box - abs(gaps))
            squares[part] = np.einsum("ij,ij->i", gaps, gaps)
        return np.sqrt(squares, out=squares)


def _tree(points: Points, box: Any) -> KDTree:
    return KDTree(as_dense(points), leafsize=24, balanced_tree=False, boxsize=box)
