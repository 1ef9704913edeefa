"""Exact searches in many dimensions, by a scan of all pairs. Importing this module loads numba.

Matrix products give a lower bound on every distance, with their rounding allowed for. Only the
pairs that pass this screen are measured, in double precision and from their differences.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils import threads
from hypergraph_ssl.geometry import search_kernels as kernels
from hypergraph_ssl.geometry.points import Points

T = TypeVar("T")

_QUERIES, _POINTS = 192, 512  # the sides of a tile of products, which stays in the cache


class Screen(NamedTuple):
    """``left[i] @ right[j] + own[i]`` is at most ``scale`` times a pair's squared distance."""

    queries: Any
    points: Any
    left: Any
    right: Any
    own: np.ndarray
    scale: float
    n: int


def nearest(points: Points, queries: Points, k: int) -> tuple[np.ndarray, np.ndarray]:
    screen, tile = _screen(points, points if queries is None else queries)
    m = len(screen.own)
    found, squares = np.zeros((m, k), np.int32), np.full((m, k), np.inf)
    _spread(
        lambda *span: kernels.nearest(screen, tile(), found, squares, queries is None, *span), m
    )
    squares.sort()  # tied neighbours are in order of position, whatever their last digits
    return found, np.sqrt(squares, out=squares)


class Balls:
    """The points within one radius."""

    def __init__(self, points: Points, eps: float) -> None:
        self.points, self.eps = points, eps

    def count(self, queries: Points) -> int:
        return sum(self._pairs(queries, lambda pairs: len(pairs[0]), step=8))

    def rows(self, queries: Points) -> CSR:
        parts = self._pairs(queries, lambda pairs: pairs)
        i, j, distances = map(np.concatenate, zip(*parts, strict=True))
        m = n = self.points.shape[0]
        if queries is None:
            i, j, distances = np.concatenate([i, j]), np.concatenate([j, i]), np.tile(distances, 2)
        else:
            m = queries.shape[0]
        return CSR.from_scipy(sp.coo_array((distances, (i, j)), (m, n)).tocsr())

    def _pairs(self, queries: Points, keep: Callable[[Any], T], step: int = _QUERIES) -> list[T]:
        screen, tile = _screen(self.points, self.points if queries is None else queries)
        search = partial(kernels.within, screen)
        return _spread(
            lambda *span: keep(search(tile(), self.eps, queries is None, *span)),
            len(screen.own),
            step,
        )


def arrays(points: Points) -> Any:
    """Points as the kernels take them: read-only, so that one compilation serves all."""
    if sp.issparse(points):
        return points.indptr.astype(np.int64), points.indices.astype(np.int32), points.data.copy()
    view = points.view()
    view.flags.writeable = False
    return view


def centred(points: np.ndarray, centre: np.ndarray, scale: float, out: np.ndarray) -> np.ndarray:
    """Write ``(points - centre) * scale`` to ``out``, and return its rows' squared lengths."""
    norms, step = np.empty(len(points)), 1 + 50_000 // points.shape[1]
    for start in range(0, len(points), step):
        part = slice(start, min(start + step, len(points)))
        out[part] = rows = (points[part] - centre) * scale
        norms[part] = np.einsum("ij,ij->i", rows, rows)
    return norms


def frame(points: np.ndarray, queries: np.ndarray) -> tuple[np.ndarray, float]:
    """A centre and a scale that bring all coordinates into [-1, 1]."""
    centre = np.median(points[:: 1 + len(points) // 100].astype(float), axis=0)
    ends = [end(rows, axis=0) for rows in (points, queries) for end in (np.min, np.max)]
    return centre, 1 / (np.abs(ends - centre).max() or 1)


def _spread(work: Callable[[int, int], T], m: int, step: int = _QUERIES) -> list[T]:
    """``work`` on each block of queries. The blocks do not depend on the number of threads."""
    count = threads.count()

    def share(thread: int, _: int) -> list[T]:
        return [
            work(first, min(first + step, m)) for first in range(thread * step, m, count * step)
        ]

    with threads.one_blas_thread():
        return [result for part in threads.run(share, range(count + 1)) for result in part]


def _screen(points: Points, queries: Points) -> tuple[Screen, Callable[[], np.ndarray]]:
    """The screen, and a maker of tiles for its products."""
    n, dimension = points.shape
    padded = -(-n // _POINTS) * _POINTS
    if sp.issparse(points):
        terms = max(np.diff(rows.indptr).max() for rows in (points, queries))
        shrink = 1 - (terms + 4) * 2.0**-51
        norms = np.full(padded, np.inf)
        norms[:n] = shrink * (points**2).sum(axis=1)
        own = shrink * (queries**2).sum(axis=1)
        columns = (*arrays((-2 * points).T.tocsr()), norms)
        asking = arrays(queries)
        return Screen(asking, arrays(points), asking, columns, own, 1.0, n), partial(
            np.empty, (1, padded)
        )
    centre, scale = frame(points, queries)
    shrink = 1 - (dimension + 4) * 2.0**-23
    left = np.ones((len(queries), dimension + 1), np.float32)
    right = np.zeros((padded, dimension + 1), np.float32)
    own = shrink * centred(queries, centre, scale, left[:, :-1]) - 1e-30  # products may underflow
    right[:n, -1] = shrink / 4 * centred(points, centre, -2 * scale, right[:, :-1])
    right[n:, -1] = 1e38
    screen = Screen(arrays(queries), arrays(points), left, right, own, scale**2, n)
    return screen, partial(np.empty, (_QUERIES, _POINTS), np.float32)
