"""Arithmetic on blocks: C-contiguous float arrays of 1, 2, 4, 8 or 16 columns.

Each function runs a compiled, threaded kernel, but only once this process has met enough work
to repay loading it. Until then numpy and scipy serve, so small problems never wait for a compiler.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.solvers import threads
from hypergraph_ssl.solvers.rows import Rows, index_type

WIDTH = 16
COMPILE_FROM = 500_000_000  # multiplications done without the kernels, the next 20 calls included
_WORTH_A_KERNEL = 4_000  # multiplications in one call
_BYTES_A_THREAD = 1_500_000  # below this, waking a thread costs more than it saves
_CACHE_BYTES = 12_000_000  # above this, rows are fetched ahead of their use
_SHORT_ROW = 8  # entries, on average, below which guessing where a row ends dominates
_KERNELS = "hypergraph_ssl.solvers.kernels"
_uncompiled = 0


def empty(n: int, width: int, dtype: Any = float) -> np.ndarray:
    """A block that starts on a cache line, so that no row straddles two."""
    size = n * width * np.dtype(dtype).itemsize
    if size < 16_384:
        return np.empty((n, width), dtype)
    memory = np.empty(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(n, width)


def zeros(n: int, width: int, dtype: Any = float) -> np.ndarray:
    block = empty(n, width, dtype)
    block.fill(0)
    return block


def fit(count: int) -> int:
    """The width of the narrowest block with room for so many columns."""
    return 1 << max(count - 1, 0).bit_length()


def pad(columns: np.ndarray, dtype: Any = float) -> np.ndarray:
    """A new block with up to `WIDTH` given columns, and zeros after them."""
    n, count = columns.shape
    block = (empty if count == fit(count) else zeros)(n, fit(count), dtype)
    block[:, :count] = columns
    return block


def by_blocks(function: Callable[[np.ndarray], np.ndarray], x: np.ndarray) -> np.ndarray:
    """Apply a function of blocks to a vector or to any number of columns."""
    columns = x[:, None] if x.ndim == 1 else x
    out = np.empty(columns.shape, np.float32 if x.dtype == np.float32 else float)
    for start in range(0, columns.shape[1], WIDTH):
        part = columns[:, start : start + WIDTH]
        out[:, start : start + WIDTH] = function(pad(part, out.dtype))[:, : part.shape[1]]
    return out.reshape(x.shape)


def product(
    rows: Rows, y: np.ndarray, factors: np.ndarray | None = None, x: np.ndarray | None = None
) -> np.ndarray:
    """``rows @ y``, times a factor a row if given; with ``x``, ``factors * x - rows @ y``."""
    if len(y) != rows.n_columns:
        raise ValueError(f"Expected a block of {rows.n_columns:,} rows, got {len(y):,}.")
    entries = len(rows.indices) + len(rows)
    if not (kernels := _kernels(entries * y.shape[1])):
        out = rows.plain @ y
        if factors is not None:
            out = factors[:, None] * out if x is None else factors[:, None] * x - out
        return out.astype(y.dtype, copy=False)
    out = empty(len(rows), y.shape[1], y.dtype)
    values = rows.single if y.dtype == np.float32 else rows.values
    short = len(rows.indices) < _SHORT_ROW * len(rows)
    far = y.nbytes > _CACHE_BYTES / (4 if short else 1)  # a long row overlaps its own loads
    order = rows.schedule if short and not far else rows.indices[:0]
    work = partial(
        kernels.product,
        rows.offsets,
        rows.indices,
        values,
        y,
        factors,
        x,
        out,
        order,
        far,
        _lanes(y),
    )
    threads.run(work, threads.balanced(rows.offsets, _parts(entries * 32)))
    return out


def combine(
    x: np.ndarray,
    b: Any,
    y: np.ndarray,
    out: np.ndarray | None = None,
    factors: np.ndarray | None = None,
) -> np.ndarray:
    """``factors * x + b * y``, with a factor a row and ``b`` a number or one a column."""
    out = empty(len(x), x.shape[1], x.dtype) if out is None else out
    if not (kernels := _kernels(x.size)):
        return np.add(x if factors is None else factors[:, None] * x, b * y, out=out)
    _sweep(partial(kernels.combine, factors, x, _row(b, x), y, out), x)
    return out


def dots(x: np.ndarray, y: np.ndarray, factors: np.ndarray | None = None) -> np.ndarray:
    """The sum of ``factors * x * y`` in each column."""
    if not (kernels := _kernels(x.size)):
        return np.einsum("ij,ij->j", x if factors is None else factors[:, None] * x, y, dtype=float)
    return _total(_sweep(partial(kernels.dots, factors, x, y), x))


def descend(
    x: np.ndarray,
    p: np.ndarray,
    r: np.ndarray,
    q: np.ndarray,
    alpha: np.ndarray,
    factors: np.ndarray,
) -> np.ndarray:
    """In one pass, ``x += alpha * p`` and ``r -= alpha * q``. Returns ``dots(r, r, factors)``."""
    if not (kernels := _kernels(x.size)):
        x += alpha * p
        r -= alpha * q
        return dots(r, r, factors)
    return _total(_sweep(partial(kernels.descend, x, p, r, q, _row(alpha, x), factors), x))


def norms(x: np.ndarray, factors: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """The norm of ``factors * x`` in each group of rows and each column."""
    out = np.zeros((n_groups, x.shape[1]), x.dtype)
    if kernels := _kernels(x.size):
        kernels.squares(factors, x, groups, out, _lanes(x))
    else:
        np.add.at(out, groups, (factors[:, None] * x) ** 2)
    return np.sqrt(out, out=out)


def rescale(x: np.ndarray, factors: np.ndarray, groups: np.ndarray) -> None:
    """Multiply each row, in place, by its group's row of factors."""
    if kernels := _kernels(x.size):
        kernels.rescale(x, factors, groups, _lanes(x))
    else:
        x *= factors[groups]


def components(rows: Rows, square: bool = False) -> np.ndarray:
    """Number the sets of columns that rows join, as first met; if ``square``, row i holds i too."""
    n, entries = rows.n_columns, len(rows.indices)
    if kernels := _kernels(entries):
        parents = np.arange(n, dtype=index_type(n))
        kernels.components(rows.offsets, rows.indices, parents, square)
        return parents
    from scipy.sparse.csgraph import connected_components

    offsets = rows.offsets if square else np.concatenate([np.zeros(n, np.int32), rows.offsets])
    size = len(offsets) - 1
    links = sp.csr_array((np.ones(entries), rows.indices.copy(), offsets.copy()), (size, size))
    return connected_components(links, directed=False)[1][:n]


def is_compiled(multiplications: int) -> bool:
    """Whether a call of this size runs a kernel."""
    due = _KERNELS in sys.modules or _uncompiled + 20 * multiplications >= COMPILE_FROM
    return due and multiplications >= _WORTH_A_KERNEL


def _kernels(multiplications: int) -> Any:
    global _uncompiled
    if not is_compiled(multiplications):
        _uncompiled += multiplications
        return None
    import hypergraph_ssl.solvers.kernels as kernels

    return kernels


def _lanes(block: np.ndarray) -> tuple[int, ...]:
    if not block.flags.c_contiguous or block.shape[1] not in (1, 2, 4, 8, 16):
        raise ValueError(f"An array of shape {block.shape} is not a block; see blocks.pad.")
    return (0,) * block.shape[1]


def _row(values: Any, block: np.ndarray) -> np.ndarray:
    row = np.empty((1, block.shape[1]), block.dtype)
    row[0] = values
    return row


def _sweep(kernel: Callable[..., Any], block: np.ndarray) -> list[Any]:
    """Run a kernel over all the rows of a block."""
    bounds = threads.even(len(block), _parts(block.nbytes))
    return threads.run(partial(kernel, _lanes(block)), bounds)


def _total(sums: list[np.ndarray]) -> np.ndarray:
    return np.add.reduce(np.concatenate(sums), dtype=float)


def _parts(n_bytes: int) -> int:
    return min(threads.count(), n_bytes // _BYTES_A_THREAD) if n_bytes >= 2 * _BYTES_A_THREAD else 1
