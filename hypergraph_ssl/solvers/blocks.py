"""The default backend's operations as functions."""

import numpy as np

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND as _backend
from hypergraph_ssl._sparse.components import column_components, graph_components
from hypergraph_ssl._sparse.numba_backend import array_kernels_pay

WIDTH = _backend.block_width
empty, zeros, fit, pad = _backend.empty, _backend.zeros, _backend.width_for, _backend.pad
by_blocks, dots, descend = _backend.map_blocks, _backend.dots, _backend.cg_update
norms, rescale, is_compiled = _backend.group_norms, _backend.scale_groups, array_kernels_pay


def product(rows, y, factors=None, x=None) -> np.ndarray:  # type: ignore[no-untyped-def]
    if x is None:
        return _backend.product(rows, y, factors)
    return _backend.subtract_product(factors, x, rows, y)


def combine(x, b, y, out=None, factors=None) -> np.ndarray:  # type: ignore[no-untyped-def]
    return _backend.combine(x, b, y, row_scales=factors, out=out)


def components(rows, square=False) -> np.ndarray:  # type: ignore[no-untyped-def]
    return graph_components(rows) if square else column_components(rows)
